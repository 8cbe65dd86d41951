//! Any command that runs a `.hako` file. It has no stage but the run, and its exit code need not be the result.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use hakofuzz_lang::Home;
use serde::Deserialize;

use crate::hakorune::{Chatter, STEP_BUDGET, home, read_run};
use crate::sandbox::{Executable, Finished, MemoryLimit, PROGRAM, Sandbox, Status};
use crate::{
    Capabilities, Configuration, Demonstration, Ending, Engine, Halt, Outcome, Reply, Run, Session, Settings, Stage,
    Subset, Unit, probe,
};

const FILE: &str = "{file}";

/// A command, as `hakofuzz.toml` gives it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandSpec {
    /// The program: a name on the `PATH`, or a path.
    pub command: String,
    /// Its arguments. The file to run goes in place of `{file}`, or last.
    #[serde(default)]
    pub args: Vec<String>,
    /// Variables of its environment.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// Texts on stderr that mean a refusal, besides Hakorune's own.
    #[serde(default)]
    pub refusals: Vec<String>,
}

/// A configured command.
#[derive(Debug)]
pub struct CommandEngine {
    name: String,
    spec: CommandSpec,
    executable: Executable,
    settings: Settings,
    memory: MemoryLimit,
    chatter: Chatter,
}

impl CommandEngine {
    /// Checks that a command can run a trivial program. A command with a `/` is relative to `folder`.
    pub fn probe(name: &str, spec: CommandSpec, folder: &Path, settings: &Settings) -> Result<Self, Halt> {
        let program = if spec.command.contains('/') { folder.join(&spec.command) } else { spec.command.clone().into() };
        let search_path = spec.env.get("PATH").map(OsString::from).or_else(|| std::env::var_os("PATH"));
        let executable = Executable::find(&program, search_path.as_deref())?;
        let (memory, finished) = probe::find_memory_limit(
            format!("the target {name}"),
            |memory| run(&spec, &Sandbox::new(&executable, settings, memory)?, &probe::unit()),
            |finished| finished.stdout == probe::OUTPUT && matches!(finished.status, Status::Exited(..128)),
        )?;
        let chatter = Chatter::of(&finished.stderr);
        Ok(Self { name: name.to_owned(), spec, executable, settings: settings.clone(), memory, chatter })
    }

    fn read(&self, finished: Finished, unit: &Unit) -> Outcome<'static> {
        let mut outcome = read_run(&finished, &[unit.program], &self.chatter);
        let has_died = matches!(outcome, Outcome::Ran(Run { ending: Ending::Broke(_), .. }) | Outcome::Unable(_));
        let declined = self.spec.refusals.iter().find(|text| finished.stderr.contains(*text));
        if let (Some(text), Status::Exited(1..128), false) = (declined, finished.status, has_died) {
            return Outcome::Refused(text.clone());
        }
        if let Outcome::Ran(run) = &mut outcome {
            match run.ending {
                Ending::Exited(0) => run.ending = Ending::Finished,
                Ending::Exited(code) => run.ending = Ending::Quit(code),
                _ => {}
            }
        }
        outcome
    }
}

fn arguments(spec: &CommandSpec) -> impl Iterator<Item = &str> {
    let names_the_file = spec.args.iter().any(|arg| arg.contains(FILE));
    spec.args.iter().map(String::as_str).chain((!names_the_file).then_some(FILE))
}

fn run(spec: &CommandSpec, sandbox: &Sandbox, unit: &Unit) -> Result<Finished, Halt> {
    sandbox.prepare(&unit.source())?;
    let file = unit.home.map_or_else(|| sandbox.path(PROGRAM), |home| home.file.to_owned());
    let mut command = sandbox.command();
    command.args(arguments(spec).map(|arg| arg.replace(FILE, &file.to_string_lossy())));
    command.envs(unit.home.into_iter().flat_map(home::variables));
    command.env(STEP_BUDGET, unit.budget.steps.to_string()).envs(&spec.env);
    sandbox.run(command, unit.budget)
}

impl Engine for CommandEngine {
    fn configuration(&self) -> Configuration {
        Configuration::plain(&self.name)
    }

    fn fingerprint(&self) -> Option<u64> {
        let CommandSpec { args, env, refusals, .. } = &self.spec;
        let settings = format!("{args:?} {env:?} {refusals:?}");
        Some(xxhash_rust::xxh3::xxh3_64_with_seed(settings.as_bytes(), self.executable.hash))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { subset: Subset::Whole, stages: Stage::Run.into(), ..Capabilities::default() }
    }

    fn session(&self) -> Result<Box<dyn Session + '_>, Halt> {
        Ok(Box::new(CommandSession {
            engine: self,
            sandbox: Sandbox::new(&self.executable, &self.settings, self.memory)?,
        }))
    }

    fn command(&self, _: Demonstration, home: Option<Home>) -> Vec<String> {
        let mut words = vec!["env".to_owned()];
        words.extend(home::assignments(home));
        words.extend(self.spec.env.iter().map(|(name, value)| format!("{name}={value}")));
        words.push(self.executable.path.to_string_lossy().into_owned());
        words.extend(arguments(&self.spec).map(String::from));
        words
    }
}

struct CommandSession<'a> {
    engine: &'a CommandEngine,
    sandbox: Sandbox<'a>,
}

impl Session for CommandSession<'_> {
    fn produce(&mut self, _: Stage, units: &[Unit], receive: &mut dyn FnMut(Reply)) -> Result<(), Halt> {
        for (position, unit) in units.iter().enumerate() {
            let finished = run(&self.engine.spec, &self.sandbox, unit)?;
            receive(Reply::alone(position, self.engine.read(finished, unit)));
        }
        Ok(())
    }
}
