//! One worker's way from a unit to the run of its executable.

use std::fs;
use std::process::Command;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::backend::{Backend, RUN_ENV};
use super::messages::{invalid_ir, read_execution, read_failure};
use super::shortcut::{Host, Hosted, MODULE, Shortcut};
use super::toolchain::{OPT, Toolchain};
use crate::hakorune::binary::{Binary, MirFlag};
use crate::hakorune::invoke::{File, Invoker, MIR_FILE};
use crate::sandbox::{Executable, Sandbox, Status};
use crate::{Ending, Halt, Obstacle, Outcome, Reply, Route, Run, Session, Stage, Unit};

pub(super) const EXECUTABLE: &str = "program";

/// What became of a unit.
struct Runs {
    plain: Outcome<'static>,
    /// The same with C's stdout flushed after each line, if it ran so.
    line_buffered: Option<Outcome<'static>>,
}

impl From<Outcome<'static>> for Runs {
    fn from(plain: Outcome<'static>) -> Self {
        Self { plain, line_buffered: None }
    }
}

pub(super) struct NativeSession<'a> {
    backend: &'a Backend,
    toolchain: &'a Toolchain,
    /// It comes before the front end, in whose folder it runs.
    host: Option<Host<'a>>,
    front: Invoker<'a>,
    /// The MIR that the last executables were made from, by their source.
    compiled: FxHashMap<String, Outcome<'static>>,
}

impl<'a> NativeSession<'a> {
    pub fn new(
        binary: &'a Binary,
        backend: &'a Backend,
        toolchain: &'a Toolchain,
        shortcut: Option<&'a Shortcut>,
    ) -> Result<Self, Halt> {
        let (host, front) = (shortcut.map(Host::new), Invoker::new(binary)?);
        Ok(Self { backend, toolchain, host, front, compiled: FxHashMap::default() })
    }

    /// Writes the MIR that the back end is given.
    fn optimised(&self, unit: &Unit) -> Result<Outcome<'static>, Halt> {
        Ok(self.front.emit(&File::from(unit), Stage::Optimised, MirFlag::Verified)?.outcome)
    }

    fn execute(&mut self, unit: &Unit) -> Result<Runs, Halt> {
        self.backend.check_unchanged()?;
        match self.optimised(unit)? {
            Outcome::InvalidMir { gist, .. } => {
                return Ok(Outcome::Refused(format!("its own verifier rejects the MIR: {gist}")).into());
            }
            // The back end may be able to read what we cannot.
            mir @ (Outcome::Mir(_) | Outcome::Unable(Obstacle::MalformedMir(_))) => {
                if unit.home.is_none() {
                    self.compiled.insert(unit.source().into_owned(), mir);
                }
            }
            other => return Ok(other.into()),
        }
        let by_shortcut = if unit.takes_no_shortcut { None } else { self.in_the_host(unit)? };
        by_shortcut.map_or_else(|| self.linked(unit), Ok)
    }

    fn driver(&self, emit: &str) -> Command {
        let mut command = self.front.sandbox.command_of(&self.backend.driver);
        command.args(["--in", MIR_FILE, "--emit", emit, "--out", EXECUTABLE]);
        command.envs(Backend::variables(&self.backend.folder, self.toolchain)).env("NYASH_LLVM_ROUTE_TRACE", "1");
        command
    }

    /// The CPU time that an executable gets, and whether that is more than any faithful run takes.
    fn cpu_time(&self, unit: &Unit, margin: u32) -> (Duration, bool) {
        let most = self.front.binary.settings.timeout * unit.budget.patience / 4;
        match unit.budget.native_time.map(|ample| ample * margin) {
            Some(ample) if ample <= most => (ample, true),
            _ => (most, false),
        }
    }

    /// The shortcut. None if it tells nothing.
    fn in_the_host(&mut self, unit: &Unit) -> Result<Option<Runs>, Halt> {
        let (mut command, (cpu, is_ample)) = (self.driver("obj"), self.cpu_time(unit, 1));
        let (Some(host), sandbox) = (&mut self.host, &self.front.sandbox) else { return Ok(None) };
        // The shim parses the MIR some twenty times, and half of it is indentation.
        let mir: String = mir_json(sandbox).lines().map(str::trim_start).collect();
        sandbox.write(MIR_FILE, &mir)?;
        // When `opt` fails, the shim saves the IR that it has written.
        command.envs([(OPT, "false"), ("NYASH_LLVM_DUMP_IR", MODULE)]).envs(host.shortcut.preload());
        let finished = sandbox.run_of(&self.backend.driver, command, unit.budget, None)?;
        sandbox.check_room(&finished)?;
        if finished.status != Status::Exited(1) || !sandbox.path(MODULE).exists() {
            let failure = read_failure(&finished, unit, &mir);
            return Ok(matches!(failure, Outcome::Refused(_)).then(|| failure.into()));
        }
        let read = |finished| read_execution(&finished, unit, is_ample);
        let runs = match host.run(sandbox, unit.budget, cpu)? {
            Some(Hosted::Invalid(message)) => Outcome::Broke(invalid_ir(&message)).into(),
            Some(Hosted::Ran { plain, line_buffered }) => {
                Runs { plain: read(plain), line_buffered: line_buffered.map(read) }
            }
            None => return Ok(None),
        };
        // More time is what a linked executable gets.
        Ok(if matches!(runs.plain, Outcome::Unable(_)) { None } else { Some(runs) })
    }

    /// Upstream's own route.
    fn linked(&self, unit: &Unit) -> Result<Runs, Halt> {
        let (sandbox, mut command) = (&self.front.sandbox, self.driver("exe"));
        command.arg("--nyrt").arg(&self.backend.folder);
        let finished = sandbox.run_of(&self.backend.driver, command, unit.budget.patient(), None)?;
        if finished.status != Status::Exited(0) || !sandbox.path(EXECUTABLE).exists() {
            sandbox.check_room(&finished)?;
            return Ok(read_failure(&finished, unit, &mir_json(sandbox)).into());
        }
        let executable = Executable::find(&sandbox.path(EXECUTABLE), None)?;
        let (cpu, is_ample) = self.cpu_time(unit, 4);
        let run = |program: &Executable, args: &[&str]| {
            let mut command = sandbox.command_of(program);
            command.args(args).envs(RUN_ENV);
            Ok::<_, Halt>(read_execution(&sandbox.run_of(program, command, unit.budget, Some(cpu))?, unit, is_ample))
        };
        let plain = run(&executable, &[])?;
        let line_buffered = match plain {
            Outcome::Ran(Run { ending: Ending::Endless, .. }) | Outcome::Unable(_) => None,
            _ => Some(run(&self.toolchain.stdbuf, &["-oL", &format!("./{EXECUTABLE}")])?),
        };
        Ok(Runs { plain, line_buffered })
    }
}

/// The MIR that the front end has left in its folder.
fn mir_json(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.path(MIR_FILE)).unwrap_or_default()
}

impl Session for NativeSession<'_> {
    fn produce(&mut self, stage: Stage, units: &[Unit], receive: &mut dyn FnMut(Reply)) -> Result<(), Halt> {
        if stage == Stage::Lowered {
            return Session::produce(&mut self.front, stage, units, receive);
        } else if stage == Stage::Executable {
            self.compiled.clear();
        }
        for (position, unit) in units.iter().enumerate() {
            let Runs { plain, line_buffered } = match stage {
                Stage::Executable => self.execute(unit)?,
                _ if let Some(mir) = self.compiled.remove(&*unit.source()) => mir.into(),
                _ => self.optimised(unit)?.into(),
            };
            let line_buffered = if let Some(Outcome::Ran(run)) = line_buffered { Some(run) } else { None };
            receive(Reply { line_buffered, ..Reply::alone(position, plain) });
        }
        Ok(())
    }

    fn routes(&mut self, unit: &Unit) -> Result<Vec<Route>, Halt> {
        self.front.routes(unit)
    }
}
