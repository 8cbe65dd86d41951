//! The back end as an engine.

use std::path::Path;

use hakofuzz_lang::Home;

use super::backend::{Backend, DRIVER, RUN_ENV};
use super::session::{EXECUTABLE, NativeSession};
use super::shortcut::Shortcut;
use super::toolchain::Toolchain;
use crate::hakorune::binary::MirFlag;
use crate::hakorune::home;
use crate::hakorune::invoke::MIR_FILE;
use crate::sandbox::stack_limit;
use crate::{
    Capabilities, Configuration, Demonstration, Ending, Engine, Hakorune, Halt, Mode, Obstacle, Outcome, Session,
    Settings, Stage, probe,
};

/// The usual size of a stack, in bytes, of which the shim takes 7.6 MiB.
const SHIMS_STACK: u64 = 8_000 << 10;
const MEND_THE_TOOLS: &str =
    "See that `opt` and `llc` work, and that `cc` can link: Debian has them in llvm-19, gcc and libc6-dev";

/// A Hakorune binary in its default mode, with a back end that makes executables of its MIR.
#[derive(Debug)]
pub struct Native {
    front: Hakorune,
    backend: Backend,
    toolchain: Toolchain,
    /// None if LLVM has no shared library.
    shortcut: Option<Shortcut>,
}

impl Native {
    /// Its name and mode in findings and stored files. A bug of the front end is the same bug here as on the VM.
    pub fn configuration() -> Configuration {
        Configuration { target: Hakorune::NAME.to_owned(), mode: Some("native".to_owned()) }
    }

    /// Whether a folder is meant to hold a back end, since it has at least one of its files.
    pub fn is_in(folder: &Path) -> bool {
        Backend::is_begun_in(folder)
    }

    /// Finds the tools, and checks that a binary and the back end in a folder make a right executable of a trivial program.
    pub fn probe(binary: &Path, folder: &Path, settings: &Settings) -> Result<Self, Halt> {
        if stack_limit().is_some_and(|size| size < SHIMS_STACK) {
            let problem = "the back end needs nearly 8 MiB of stack, and would die".to_owned();
            return Err(Halt::NoTool { problem, advice: "Give it that by `ulimit -s 8192`" });
        }
        let (backend, toolchain) = (Backend::in_folder(folder)?, Toolchain::find(settings)?);
        let front = Hakorune::probe(binary, &[Mode::Default], settings)?.remove(0);
        let native = Self { front, backend, toolchain, shortcut: None };
        let build = |llvm| Shortcut::build(&native.backend, &native.toolchain, llvm, settings);
        let (linked, shortcut) = std::thread::scope(|scope| {
            let linked = scope.spawn(|| native.run_the_probe());
            let shortcut = native.toolchain.llc.library.as_deref().map(build).transpose();
            (linked.join().expect("the probe does not panic"), shortcut)
        });
        let native = Self { shortcut: linked.and(shortcut)?, ..native };
        if native.shortcut.is_some() {
            native.run_the_probe()?;
        }
        Ok(native)
    }

    fn run_the_probe(&self) -> Result<(), Halt> {
        let mut outcome = None;
        self.session()?
            .produce(Stage::Executable, &[probe::unit()], &mut |reply| outcome = reply.outcome.into_owned())?;
        let reply = match outcome.expect("an engine answers for each unit") {
            Outcome::Ran(run) if run.output == probe::OUTPUT && run.ending == Ending::Exited(probe::EXIT_CODE) => {
                return Ok(());
            }
            Outcome::Unable(failure @ Obstacle::NoExecutable(_)) => {
                return Err(Halt::NoTool {
                    problem: format!("for a trivial program, {failure}"),
                    advice: MEND_THE_TOOLS,
                });
            }
            Outcome::Ran(run) => format!("{}; stdout {:?}", run.ending, format!("{:.300}", run.output)),
            Outcome::Refused(reason) => format!("a refusal: {reason}"),
            Outcome::Broke(breakage) => format!("a compiler that {breakage}"),
            Outcome::Unable(obstacle) => format!("nothing, since {obstacle}"),
            other => unreachable!("{other:?} is no outcome of a run"),
        };
        Err(Halt::Unfit { compiler: format!("the back end in {}", self.backend.given.display()), reply })
    }
}

impl Engine for Native {
    fn configuration(&self) -> Configuration {
        Self::configuration()
    }

    fn describe(&self) -> String {
        let (binary, backend) = (self.front.0.executable.hash >> 16, self.backend.hash() >> 16);
        let pace = if self.shortcut.is_some() { "" } else { " without libLLVM, so that each program is linked" };
        format!(
            "hakorune (binary {binary:012x}, native mode, back end {backend:012x}, LLVM {}{pace})",
            self.toolchain.llc.version
        )
    }

    /// That of the back end alone.
    fn fingerprint(&self) -> Option<u64> {
        Some(self.backend.hash())
    }

    fn capabilities(&self) -> Capabilities {
        let front = self.front.capabilities();
        let mir = front.stages & (Stage::Lowered | Stage::Optimised);
        Capabilities { stages: mir | Stage::Executable, batches: false, ..front }
    }

    fn session(&self) -> Result<Box<dyn Session + '_>, Halt> {
        Ok(Box::new(NativeSession::new(&self.front.0, &self.backend, &self.toolchain, self.shortcut.as_ref())?))
    }

    fn command(&self, shown: Demonstration, home: Option<Home>) -> Vec<String> {
        if !matches!(shown, Demonstration::Stage(Stage::Run | Stage::Executable)) {
            return self.front.command(shown, home);
        }
        let Backend { given, .. } = &self.backend;
        let mut words = vec!["env".to_owned()];
        words.extend(RUN_ENV.map(|(name, value)| format!("{name}={value}")));
        words.extend(
            Backend::variables(given, &self.toolchain).map(|(name, value)| format!("{name}={}", value.display())),
        );
        words.extend(home::assignments(home));
        let write: &str = MirFlag::Verified.into();
        let steps = [
            format!(r#""$0" {write} {MIR_FILE} "$2" >&2"#),
            format!(r#""$1/{DRIVER}" --in {MIR_FILE} --emit exe --nyrt "$1" --out {EXECUTABLE} >&2"#),
            // On a terminal, C's stdout is flushed after each line.
            format!("{{ ./{EXECUTABLE} > output.txt; code=$?; cat output.txt; exit $code; }}"),
        ];
        words.extend(["sh".to_owned(), "-c".to_owned(), steps.join(" && ")]);
        words.extend([&self.front.0.executable.given, given].map(|path| path.to_string_lossy().into_owned()));
        words
    }
}
