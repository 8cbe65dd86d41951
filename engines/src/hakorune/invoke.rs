//! One process of the binary: run a text, or write its MIR.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::process::Command;

use hakofuzz_ir::json::read_mir;
use hakofuzz_lang::{Home, Program};

use super::binary::{Binary, MirFlag};
use super::messages::read_run;
use super::mode::Mode;
use super::wording::{gist, line_after};
use super::{home, trace};
use crate::sandbox::{Finished, PROGRAM, Sandbox, Status};
use crate::{Breakage, Budget, Ending, Halt, Mir, Obstacle, Outcome, Run, Stage, Unit};

/// The variable that bounds the steps of the VM.
pub(crate) const STEP_BUDGET: &str = "HAKO_VM_MAX_STEPS";
pub(super) const NO_PLUGINS: (&str, &str) = ("NYASH_DISABLE_PLUGINS", "1");
pub(super) const NO_OPTIMIZE: &str = "--no-optimize";
pub(super) const LOAD_MIR: &str = "--mir-json-file";
pub(super) const MIR_FILE: &str = "mir.json";
const PROFILE: &str = "run.profraw";

/// The text of one file, with the programs that it holds.
pub(super) struct File<'a> {
    pub source: Cow<'a, str>,
    pub home: Option<Home<'a>>,
    pub programs: Vec<&'a Program>,
    pub budget: Budget,
}

impl<'a> From<&Unit<'a>> for File<'a> {
    fn from(unit: &Unit<'a>) -> Self {
        Self { source: unit.source(), home: unit.home, programs: vec![unit.program], budget: unit.budget }
    }
}

/// What a process did, as it came and as it is understood.
pub(super) struct Answer {
    pub outcome: Outcome<'static>,
    pub finished: Finished,
}

pub(super) struct Invoker<'a> {
    pub binary: &'a Binary,
    pub sandbox: Sandbox<'a>,
}

impl<'a> Invoker<'a> {
    pub fn new(binary: &'a Binary) -> Result<Self, Halt> {
        Ok(Self { binary, sandbox: Sandbox::new(&binary.executable, &binary.settings, binary.memory)? })
    }

    fn command(&self, file: &File, mode: Mode) -> Command {
        let mut command = self.sandbox.command();
        // With any other root, a binary that lies in a checkout prepends library boxes to the program.
        command.env(home::ROOT, self.sandbox.path("")).envs(file.home.into_iter().flat_map(home::variables));
        command.envs([NO_PLUGINS, ("LLVM_PROFILE_FILE", PROFILE)]).envs(mode.env().iter().copied());
        command.env(STEP_BUDGET, file.budget.steps.to_string());
        // Much of a short run goes to page faults and to the slow paths of malloc. Huge pages pay for larger files.
        let huge_pages = u8::from(file.source.len() > 1500);
        command.env(
            "GLIBC_TUNABLES",
            format!("glibc.malloc.top_pad=4194304:glibc.malloc.tcache_count=2000:glibc.malloc.hugetlb={huge_pages}"),
        );
        command
    }

    fn answer(&self, command: Command, file: &File) -> Result<Answer, Halt> {
        let finished = self.sandbox.run(command, file.budget)?;
        Ok(Answer { outcome: read_run(&finished, &file.programs, &self.binary.chatter), finished })
    }

    /// Takes a file to a stage, in the binary's mode.
    pub fn produce(&self, file: &File, stage: Stage) -> Result<Answer, Halt> {
        match (stage, self.binary.mode) {
            (Stage::Lowered | Stage::Optimised, _) => self.emit(file, stage, self.binary.mir_flag_for(file.home)),
            (Stage::Run, Mode::RoundTrip) => self.run_from_json(file),
            (Stage::Run, Mode::NoOptimize) | (Stage::RunUnoptimised, _) => {
                self.run(file, self.binary.mode.lowering_only(), &[NO_OPTIMIZE], &[])
            }
            (Stage::Run, mode) => self.run(file, mode, &[], &[]),
            (Stage::Executable, _) => unreachable!("a binary alone is not asked for an executable"),
        }
    }

    /// Runs a file from its source, with further flags and variables.
    pub fn run(&self, file: &File, mode: Mode, flags: &[&str], env: &[(&str, &str)]) -> Result<Answer, Halt> {
        self.sandbox.prepare(&file.source)?;
        let mut command = self.command(file, mode);
        command.envs(env.iter().copied()).args(flags).arg(file.home.map_or(Path::new(PROGRAM), |home| home.file));
        self.answer(command, file)
    }

    /// The profile that the last process left, if the binary is instrumented.
    pub fn profile(&self) -> Option<Vec<u8>> {
        fs::read(self.sandbox.path(PROFILE)).ok()
    }

    fn run_from_json(&self, file: &File) -> Result<Answer, Halt> {
        let mut written = self.run(file, Mode::RoundTrip, &[MirFlag::Verified.into(), MIR_FILE], &[])?;
        if written.finished.status != Status::Exited(0) || !self.sandbox.path(MIR_FILE).exists() {
            self.sandbox.check_room(&written.finished)?;
            if let Outcome::Ran(Run { ending: Ending::Exited(_) | Ending::Complained { .. }, .. }) = written.outcome {
                written.outcome = Outcome::Refused("it writes no MIR JSON for this program".to_owned());
            }
            return Ok(written);
        }
        let mut command = self.command(file, Mode::RoundTrip);
        command.args([LOAD_MIR, MIR_FILE]);
        self.answer(command, file)
    }

    /// Compiles a file to the MIR of a stage.
    pub fn emit(&self, file: &File, stage: Stage, flag: MirFlag) -> Result<Answer, Halt> {
        let Answer { outcome, finished } = match stage {
            Stage::Lowered => self.run(file, self.binary.mode, &[NO_OPTIMIZE, flag.into(), MIR_FILE], &trace::ENV)?,
            _ => self.run(file, self.binary.mode, &[flag.into(), MIR_FILE], &[])?,
        };
        let outcome = match outcome {
            _ if let Some(message) = verifier_objection(&finished.stderr) => {
                Outcome::InvalidMir { message: message.to_owned(), gist: gist(message) }
            }
            Outcome::Ran(Run { ending: Ending::Exited(0), .. }) => self.written_mir(file, &finished),
            Outcome::Ran(Run { ending: Ending::Broke(breakage), .. }) => Outcome::Broke(breakage),
            Outcome::Ran(run) => Outcome::Unable(Obstacle::NoMir(run.ending.to_string())),
            // Nothing runs here, so the stack is the compiler's own.
            Outcome::Unable(Obstacle::OutOfStack) => Outcome::Broke(Breakage::StackOverflow),
            other => other,
        };
        if !matches!(outcome, Outcome::Mir(_) | Outcome::InvalidMir { .. }) {
            self.sandbox.check_room(&finished)?;
        }
        Ok(Answer { outcome, finished })
    }

    fn written_mir(&self, file: &File, finished: &Finished) -> Outcome<'static> {
        let Ok(bytes) = fs::read(self.sandbox.path(MIR_FILE)) else {
            return Outcome::Unable(Obstacle::NoMir(finished.status.to_string()));
        };
        match read_mir(&String::from_utf8_lossy(&bytes)) {
            Ok(module) if module.entry.is_none() && file.programs.iter().any(|program| program.entry.is_some()) => {
                Outcome::Unable(Obstacle::MalformedMir("it has no `main`".to_owned()))
            }
            Ok(module) => {
                Outcome::Mir(Mir { routes: trace::families(&finished.stderr, &module), module: Cow::Owned(module) })
            }
            Err(error) => {
                let cause = error.cause.split(" at line ").next().unwrap_or_default();
                Outcome::Unable(Obstacle::MalformedMir(format!("{cause:.120}")))
            }
        }
    }
}

fn verifier_objection(stderr: &str) -> Option<&str> {
    stderr.lines().filter(|line| line.contains("direct-verify")).find_map(|line| line_after(line, "detail="))
}
