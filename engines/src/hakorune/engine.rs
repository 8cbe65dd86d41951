//! The binary as an engine.

use std::path::Path;

use enumset::EnumSet;
use hakofuzz_lang::Home;

use super::binary::{Binary, MirFlag};
use super::invoke::{File, Invoker, LOAD_MIR, MIR_FILE, NO_OPTIMIZE, NO_PLUGINS};
use super::messages::Chatter;
use super::mode::Mode;
use super::{batch, home, routes};
use crate::coverage::Layout;
use crate::sandbox::{Executable, MemoryLimit, Status};
use crate::{
    Capabilities, Configuration, Counters, Demonstration, Engine, Halt, Outcome, Reply, Route, Session, Settings,
    SourceMap, Stage, Subset, Unit, probe,
};

/// The exit code for a flag that the binary does not know.
const USAGE_ERROR: u8 = 2;

/// A Hakorune binary in one mode.
#[derive(Debug, Clone)]
pub struct Hakorune(pub(super) Binary);

impl Hakorune {
    /// The name of the target in findings and stored files.
    pub const NAME: &str = "hakorune";

    /// Checks that a binary can run a trivial program in each mode, and finds out what it can do. A bare name is
    /// looked for in the current folder, and then on the `PATH`.
    pub fn probe(path: &Path, modes: &[Mode], settings: &Settings) -> Result<Vec<Self>, Halt> {
        let is_here = path.components().count() == 1 && path.is_file();
        let path = if is_here { Path::new(".").join(path) } else { path.to_owned() };
        let executable = Executable::find(&path, std::env::var_os("PATH").as_deref())?;
        modes.iter().map(|&mode| probe_mode(&executable, mode, settings).map(Self)).collect()
    }
}

fn probe_mode(executable: &Executable, mode: Mode, settings: &Settings) -> Result<Binary, Halt> {
    let untried = Binary {
        executable: executable.clone(),
        mode,
        settings: settings.clone(),
        memory: MemoryLimit::AddressSpace,
        chatter: Chatter::default(),
        mir_flag: None,
    };
    let file = File::from(&probe::unit());
    let (memory, finished) = probe::find_memory_limit(
        format!("{} in {mode} mode", executable.given.display()),
        |memory| Ok(Invoker::new(&Binary { memory, ..untried.clone() })?.produce(&file, Stage::Run)?.finished),
        |finished| finished.stdout == probe::OUTPUT && finished.status == Status::Exited(probe::EXIT_CODE),
    )?;
    let binary = Binary { memory, chatter: Chatter::of(&finished.stderr), ..untried };
    let mir_flag = find_mir_flag(&Invoker::new(&binary)?, &file)?;
    Ok(Binary { mir_flag, ..binary })
}

/// The best flag that writes MIR, or else one that the binary knows and that fails.
fn find_mir_flag(invoker: &Invoker, file: &File) -> Result<Option<MirFlag>, Halt> {
    let mut failing = None;
    for flag in [MirFlag::Unverified, MirFlag::Verified] {
        let answer = invoker.emit(file, Stage::Lowered, flag)?;
        if let Outcome::Mir(_) = answer.outcome {
            return Ok(Some(flag));
        }
        let is_unknown =
            answer.finished.status == Status::Exited(USAGE_ERROR) || answer.finished.stdout == probe::OUTPUT;
        if !is_unknown {
            failing.get_or_insert(flag);
        }
    }
    Ok(failing)
}

impl Engine for Hakorune {
    fn configuration(&self) -> Configuration {
        let mode = (self.0.mode != Mode::Default).then(|| self.0.mode.to_string());
        Configuration { target: Self::NAME.to_owned(), mode }
    }

    fn describe(&self) -> String {
        format!("hakorune (binary {:012x}, {} mode)", self.0.executable.hash >> 16, self.0.mode)
    }

    fn capabilities(&self) -> Capabilities {
        let Binary { mode, mir_flag, .. } = self.0;
        let (mir, runs) = match mode {
            Mode::NoOptimize => (Stage::Lowered.into(), Stage::Run.into()),
            _ => (Stage::Lowered | Stage::Optimised, Stage::Run | Stage::RunUnoptimised),
        };
        let withheld = if mir_flag.is_some() { EnumSet::empty() } else { mir };
        Capabilities {
            subset: Subset::Whole,
            stages: (mir | runs) - withheld,
            withheld,
            shows_invalid_mir: mir_flag == Some(MirFlag::Unverified),
            batches: true,
            is_deterministic: false,
            mode_changes_lowering: mode.changes_lowering(),
        }
    }

    fn in_mode(&self, mode: Mode) -> Result<Option<Box<dyn Engine>>, Halt> {
        match probe_mode(&self.0.executable, mode, &self.0.settings) {
            Ok(binary) => Ok(Some(Box::new(Self(binary)))),
            Err(Halt::Unfit { .. }) => Ok(None),
            Err(halt) => Err(halt),
        }
    }

    fn session(&self) -> Result<Box<dyn Session + '_>, Halt> {
        Ok(Box::new(Invoker::new(&self.0)?))
    }

    fn command(&self, shown: Demonstration, home: Option<Home>) -> Vec<String> {
        let Binary { executable, mode, .. } = &self.0;
        let binary = executable.given.to_string_lossy();
        let (Demonstration::Stage(stage) | Demonstration::Verifier(stage) | Demonstration::Listing(stage)) = shown;
        let mut words = vec!["env".to_owned()];
        words.extend([NO_PLUGINS].iter().chain(mode.env()).map(|(name, value)| format!("{name}={value}")));
        words.extend(home::assignments(home));
        if shown == Demonstration::Stage(Stage::Run) && *mode == Mode::RoundTrip {
            let write: &str = MirFlag::Verified.into();
            let script = format!(r#""$0" {write} {MIR_FILE} "$1" && "$0" {LOAD_MIR} {MIR_FILE}"#);
            words.extend(["sh".to_owned(), "-c".to_owned(), script]);
        }
        words.push(binary.into_owned());
        if matches!(stage, Stage::Lowered | Stage::RunUnoptimised) || *mode == Mode::NoOptimize {
            words.push(NO_OPTIMIZE.to_owned());
        }
        let flags: &[&str] = match shown {
            Demonstration::Stage(Stage::Run | Stage::RunUnoptimised | Stage::Executable) => &[],
            Demonstration::Stage(_) => &[self.0.mir_flag_for(home).into(), MIR_FILE],
            Demonstration::Verifier(_) => &["--verify"],
            Demonstration::Listing(_) => &["--dump-mir"],
        };
        words.extend(flags.iter().map(|&flag| flag.to_owned()));
        words
    }
}

impl Session for Invoker<'_> {
    fn produce(&mut self, stage: Stage, units: &[Unit], receive: &mut dyn FnMut(Reply)) -> Result<(), Halt> {
        batch::produce(self, stage, units, receive)
    }

    fn routes(&mut self, unit: &Unit) -> Result<Vec<Route>, Halt> {
        routes::of_loops(self, unit)
    }

    fn counters(&mut self, stage: Stage, unit: &Unit) -> Result<Option<Counters>, Halt> {
        Invoker::produce(self, &File::from(unit), stage)?;
        Ok(self.profile().and_then(|profile| Counters::read(&profile)))
    }

    fn source_map(&mut self) -> Result<Option<SourceMap>, Halt> {
        // The binary may be a script that starts the compiler. With this, the loader names each program that it starts.
        let finished = self.run(&File::from(&probe::unit()), Mode::Default, &[], &[("LD_SHOW_AUXV", "1")])?.finished;
        let Some(layout) = self.profile().and_then(|profile| Layout::read(&profile)) else { return Ok(None) };
        let started = finished.stdout.lines().filter_map(|line| line.strip_prefix("AT_EXECFN:"));
        let mut programs =
            [&*self.binary.executable.path].into_iter().chain(started.map(|path| Path::new(path.trim())));
        Ok(programs.find_map(|program| SourceMap::read(program, &layout)))
    }

    fn planner_rules(&mut self, unit: &Unit) -> Result<Vec<String>, Halt> {
        routes::planner_rules(self, unit)
    }
}
