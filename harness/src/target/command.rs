//! Targets named in `hakofuzz.toml`: any command that runs a `.hako` file, judged on its output alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::hakorune::reply::{Ending, PROBE, Reply};
use super::process::{self, Bounds, PROGRAM, Sandbox, Status};
use super::{Depth, Observations, Session, Target};
use crate::generate::Profile;
use crate::input::{self, BadInput};
use crate::{Blame, Case, Failure, Verdict};

/// The contents of `hakofuzz.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    format: Option<u32>,
    #[serde(default)]
    targets: BTreeMap<String, Entry>,
    #[serde(skip)]
    path: PathBuf,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    command: String,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// Texts on stderr that mean a refusal, besides Hakorune's own.
    #[serde(default)]
    refusals: Vec<String>,
}

impl Config {
    /// Reads a configuration file.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let config: Self = input::read_toml(path, input::MAX_SOURCE)?;
        crate::check_format(path, config.format.unwrap_or(crate::FORMAT))?;
        Ok(Self { path: path.to_owned(), ..config })
    }

    /// The target with this name, once it has run a probe program. A command with a `/` is relative to the file.
    pub fn target(&self, name: &str, timeout: Duration) -> Result<CommandTarget> {
        let known = || self.targets.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let missing =
            || BadInput::at(&self.path, format_args!("there is no [targets.{name}]; the file has: {}", known()));
        let entry = self.targets.get(name).ok_or_else(missing)?.clone();
        let program = match entry.command.contains('/') {
            true => std::path::absolute(self.path.with_file_name("").join(&entry.command))?,
            false => entry.command.clone().into(),
        };
        let target = CommandTarget { name: name.to_owned(), program, entry, timeout };
        let reply = target.run(&Sandbox::new()?, &PROBE)?;
        if reply.violation(&PROBE).is_some() {
            bail!("the target {name} cannot run a trivial program: {}", reply.summary());
        }
        Ok(target)
    }
}

/// A configured command.
#[derive(Debug)]
pub struct CommandTarget {
    name: String,
    program: PathBuf,
    entry: Entry,
    timeout: Duration,
}

impl CommandTarget {
    fn args(&self) -> impl Iterator<Item = &str> {
        let args = self.entry.args.iter().map(String::as_str);
        args.clone().chain((!args.into_iter().any(|arg| arg.contains("{file}"))).then_some("{file}"))
    }

    fn run(&self, sandbox: &Sandbox, case: &Case) -> Result<Reply> {
        sandbox.prepare(&case.source())?;
        let file = sandbox.path(PROGRAM);
        let mut command = sandbox.command(&self.program);
        command.args(self.args().map(|arg| arg.replace("{file}", &file.to_string_lossy()))).envs(&self.entry.env);
        let finished =
            process::run(&mut command, Bounds { time: self.timeout, stdout: 2 * case.output.len() + (1 << 16) })?;
        let failed = matches!(finished.status, Status::Ended(status) if !status.success());
        let refusal = self.entry.refusals.iter().find(|text| failed && finished.stderr.contains(*text));
        let mut reply = Reply::read(finished);
        match (refusal, &reply.ending, &case.end) {
            (Some(text), ..) => reply.ending = Ending::Refused(text.clone()),
            (None, Ending::Exit(_), Ok(result)) => reply.ending = Ending::Exit(result.exit_code()),
            _ => {}
        }
        Ok(reply)
    }
}

impl Target for CommandTarget {
    fn describe(&self) -> String {
        self.name.clone()
    }

    fn profile(&self) -> Profile {
        Profile::Hakorune
    }

    fn session(&self) -> Result<Box<dyn Session + '_>> {
        Ok(Box::new((self, Sandbox::new()?)))
    }
}

impl Session for (&CommandTarget, Sandbox) {
    fn judge(&mut self, case: &Case, _: Depth, _: &mut Observations) -> Result<Verdict> {
        let reply = self.0.run(&self.1, case)?;
        if case.end.is_err() && matches!(reply.ending, Ending::Exit(_)) && reply.output == case.output {
            return Ok(Verdict::Agreed(None));
        }
        Ok(reply.without_comparison(case).unwrap_or_else(|| {
            reply.failure(case, &self.0.name, Blame::Unknown).map_or(Verdict::Agreed(None), Verdict::from)
        }))
    }

    fn command(&self, _: &Failure) -> Vec<String> {
        let env = self.0.entry.env.iter().map(|(name, value)| format!("{name}={value}"));
        let program = self.0.program.to_string_lossy().into_owned();
        ["env".to_owned()].into_iter().chain(env).chain([program]).chain(self.0.args().map(String::from)).collect()
    }
}
