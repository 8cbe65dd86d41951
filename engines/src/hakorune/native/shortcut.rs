//! The host, which compiles modules of LLVM IR into its own memory and runs them. `host.c` has the protocol.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::Signal;

use super::backend::{Backend, RUN_ENV};
use super::toolchain::{GET_CC, Toolchain};
use crate::sandbox::{Executable, Finished, MemoryLimit, Sandbox, Server, Status, Workspace};
use crate::{Budget, Halt, Settings, probe};

/// The file from which the host takes a module.
pub(super) const MODULE: &str = "program.ll";

/// The host exports the runtime's C functions. Without its Rust ones, most of the archive need not be linked.
const EXPORTS: &str = "{ local: _ZN*; _R*; anon.*; };\n";
/// LLVM's levels of optimisation.
const UNOPTIMISED: u8 = 0;
const AS_UPSTREAM: u8 = 3;
/// A host is replaced after this many modules, since LLVM does not free all that it takes for one.
const MODULES_OF_A_HOST: usize = 2_000;

/// What has been built for the shortcut. It is removed when this is dropped.
#[derive(Debug)]
pub(super) struct Shortcut {
    host: Executable,
    /// The library that makes the driver quicker.
    preload: PathBuf,
    _workspace: Workspace,
}

/// What the host made of a module.
pub(super) enum Hosted {
    /// LLVM rejects it, in these words.
    Invalid(String),
    /// It ran as it is, and again with C's stdout flushed after each line if that could differ.
    Ran { plain: Finished, line_buffered: Option<Finished> },
}

impl Shortcut {
    /// Links the host with the back end's runtime and this `libLLVM`.
    pub fn build(backend: &Backend, toolchain: &Toolchain, llvm: &Path, settings: &Settings) -> Result<Self, Halt> {
        let sandbox = Sandbox::new(&toolchain.cc, settings, MemoryLimit::AddressSpace)?;
        let sources =
            [("host.c", include_str!("host.c")), ("preload.c", include_str!("preload.c")), ("exports", EXPORTS)];
        sources.into_iter().try_for_each(|(name, text)| sandbox.write(name, text))?;

        let (mut preload, mut host) = (sandbox.command(), sandbox.command());
        preload.args(["-shared", "-fPIC", "-o", "preload.so", "preload.c"]);
        host.args(["-no-pie", "-s", "-rdynamic", "-o", "host", "host.c"]);
        host.args(["-Wl,--gc-sections,--version-script=exports,--allow-shlib-undefined", "-Wl,--whole-archive"]);
        host.arg(&backend.runtime.path).arg("-Wl,--no-whole-archive").arg(llvm);
        host.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(llvm.with_file_name("")).args(["-ldl", "-lpthread", "-lm"]);
        for command in [preload, host] {
            let built = sandbox.run(command, probe::unit().budget.patient())?;
            if built.status != Status::Exited(0) {
                sandbox.check_room(&built)?;
                let problem =
                    format!("`cc` cannot link the runtime with LLVM ({}): {:.600}", built.status, built.stderr.trim());
                return Err(Halt::NoTool { problem, advice: GET_CC });
            }
        }
        let (host, preload) = (Executable::find(&sandbox.path("host"), None)?, sandbox.path("preload.so"));
        Ok(Self { host, preload, _workspace: sandbox.into_workspace() })
    }

    /// The variable that loads the library into the driver. The loader cannot take a path with a space or a colon.
    pub fn preload(&self) -> Option<(&'static str, &Path)> {
        (!self.preload.to_string_lossy().contains([' ', ':'])).then_some(("LD_PRELOAD", &self.preload))
    }
}

/// One worker's host, which is started when it is needed.
pub(super) struct Host<'a> {
    pub shortcut: &'a Shortcut,
    server: Option<Server>,
    modules: usize,
}

impl<'a> Host<'a> {
    pub fn new(shortcut: &'a Shortcut) -> Self {
        Self { shortcut, server: None, modules: 0 }
    }

    /// Runs the module in the sandbox with this much CPU time. None if the host cannot, for whatever reason.
    pub fn run(&mut self, sandbox: &Sandbox, budget: Budget, cpu: Duration) -> Result<Option<Hosted>, Halt> {
        // Optimising takes two thirds of LLVM's time. In what the back end writes, it only decides whether an operation
        // that traps is carried out at all.
        match self.run_at(UNOPTIMISED, sandbox, budget, cpu)? {
            Some(Hosted::Ran { plain: Finished { status: Status::Signalled(signal), .. }, .. })
                if signal != Signal::XCPU.as_raw() =>
            {
                self.run_at(AS_UPSTREAM, sandbox, budget, cpu)
            }
            hosted => Ok(hosted),
        }
    }

    fn run_at(&mut self, level: u8, sandbox: &Sandbox, budget: Budget, cpu: Duration) -> Result<Option<Hosted>, Halt> {
        self.modules += 1;
        let mut server = match self.server.take().filter(|_| !self.modules.is_multiple_of(MODULES_OF_A_HOST)) {
            Some(server) => server,
            None => {
                let mut command = sandbox.command_of(&self.shortcut.host);
                command.envs(RUN_ENV);
                sandbox.serve(&self.shortcut.host, &command)?
            }
        };
        let request = format!("{level} {} {}", cpu.as_micros(), budget.output + 1);
        let Some(reply) = sandbox.ask(&mut server, &request, budget)? else { return Ok(None) };
        self.server = Some(server);
        let text = |name: &str| Some(String::from_utf8_lossy_owned(fs::read(sandbox.path(name)).ok()?));
        let finished = |name: &str, status: &str| {
            let (stdout, stderr) = (text(&format!("{name}.out"))?, text(&format!("{name}.err"))?);
            let status = status_of(ExitStatus::from_raw(status.parse().ok()?), stdout.len() > budget.output);
            Some(Finished { stdout, stderr, status })
        };
        Ok(match reply.split_whitespace().collect::<Vec<_>>()[..] {
            ["invalid"] => text("llvm.err").map(Hosted::Invalid),
            ["ran", plain] => finished("plain", plain).map(|plain| Hosted::Ran { plain, line_buffered: None }),
            ["ran", plain, lines] => {
                let both = finished("plain", plain).zip(finished("lines", lines));
                both.map(|(plain, lines)| Hosted::Ran { plain, line_buffered: Some(lines) })
            }
            _ => None,
        })
    }
}

/// The status that a process would have had with its streams on pipes, and with a limit on CPU time in place of a timer.
fn status_of(status: ExitStatus, is_flooded: bool) -> Status {
    match status.signal() {
        _ if is_flooded => Status::FloodedStdout,
        None => Status::Exited(status.code().unwrap_or_default() as u8),
        Some(signal) if signal == Signal::XFSZ.as_raw() => Status::FloodedStderr,
        Some(signal) if signal == Signal::PROF.as_raw() => Status::Signalled(Signal::XCPU.as_raw()),
        Some(signal) => Status::Signalled(signal),
    }
}
