//! One process of the binary: run a text, or write its MIR.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use hakofuzz_ir::json::read_mir;
use hakofuzz_ir::mir::Module;

use super::reply::{Ending, Reply};
use super::routes::Trace;
use super::{Hakorune, Mode};
use crate::Case;
use crate::input::{MAX_JSON, read_bytes};
use crate::target::process::{self, Bounds, PROGRAM, Sandbox};

const MIR_FILE: &str = "mir.json";

/// Which MIR to write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Lowered,
    Optimised,
}

/// The result of asking for MIR.
#[derive(Debug, Clone)]
pub(super) enum Emitted {
    Mir(Module, Trace),
    /// The verifier's first objection.
    Rejected(String),
    /// No MIR, and how the process ended instead.
    Nothing(Ending),
}

pub(super) struct Invoker<'a> {
    pub binary: &'a Hakorune,
    pub sandbox: Sandbox,
}

impl Invoker<'_> {
    fn command_for(&self, mode: Mode, source: &str) -> Command {
        let mut command = self.sandbox.command(&self.binary.path);
        // With any other root, a binary that lies in a checkout prepends library boxes to the program.
        command
            .env("HAKO_ROOT", self.sandbox.path(""))
            .env("NYASH_DISABLE_PLUGINS", "1")
            .envs(mode.env().iter().copied());
        // Much of a short run goes to page faults and to the slow paths of malloc. Huge pages pay for larger files.
        let huge_pages = u8::from(source.len() > 1500);
        command.env(
            "GLIBC_TUNABLES",
            format!("glibc.malloc.top_pad=4194304:glibc.malloc.tcache_count=2000:glibc.malloc.hugetlb={huge_pages}"),
        );
        command
    }

    /// Runs a text that holds the programs `cases`.
    pub fn run(&self, source: &str, cases: &[&Case], mode: Mode) -> Result<Reply> {
        self.run_with(source, cases, mode, &[])
    }

    /// The same, with more variables in the environment.
    pub fn run_with(&self, source: &str, cases: &[&Case], mode: Mode, env: &[(&str, &str)]) -> Result<Reply> {
        let steps = cases.iter().map(|case| case.lowered_limits().fuel).max().unwrap_or_default();
        let fuel: u64 = cases.iter().map(|case| case.usage.fuel).sum();
        let bounds = Bounds {
            time: self.binary.timeout + Duration::from_micros(20 * fuel),
            stdout: cases.iter().map(|case| 2 * case.output.len() + (1 << 14)).sum(),
        };
        self.sandbox.prepare(source)?;
        let mut command = self.command_for(mode, source);
        command.env("HAKO_VM_MAX_STEPS", steps.to_string()).envs(env.iter().copied());
        match mode {
            Mode::NoOptimize => command.args(["--no-optimize", PROGRAM]),
            Mode::RoundTrip => {
                let mut written = Reply::read(process::run(
                    self.command_for(mode, source).args(["--emit-mir-json", MIR_FILE, PROGRAM]),
                    bounds,
                )?);
                if !self.sandbox.path(MIR_FILE).exists() {
                    if let Ending::Exit(_) = written.ending {
                        written.ending = Ending::Refused("it writes no MIR JSON for this program".to_owned());
                    }
                    return Ok(written);
                }
                command.args(["--mir-json-file", MIR_FILE])
            }
            _ => command.arg(PROGRAM),
        };
        Ok(Reply::read(process::run(&mut command, bounds)?))
    }

    /// Compiles a text to MIR.
    pub fn emit(&self, source: &str, stage: Stage) -> Result<Emitted> {
        self.sandbox.prepare(source)?;
        let mut command = self.command_for(self.binary.mode, source);
        if stage == Stage::Lowered {
            command.arg("--no-optimize").envs(Trace::ENV);
        }
        command.args([
            if self.binary.writes_invalid_mir { "--emit-mir-json-minimal" } else { "--emit-mir-json" },
            MIR_FILE,
            PROGRAM,
        ]);
        let reply = Reply::read(process::run(&mut command, Bounds { time: self.binary.timeout, stdout: 1 << 16 })?);
        if let Some(line) = reply.stderr.lines().find(|line| line.contains("direct-verify") && line.contains("detail="))
        {
            return Ok(Emitted::Rejected(line.split_once("detail=").unwrap_or_default().1.to_owned()));
        }
        let (Ending::Exit(0), Ok(bytes)) = (&reply.ending, read_bytes(&self.sandbox.path(MIR_FILE), MAX_JSON)) else {
            return Ok(Emitted::Nothing(reply.ending));
        };
        Ok(match read_mir(&String::from_utf8_lossy(&bytes)) {
            Ok(mir) => Emitted::Mir(mir, Trace::read(&reply.stderr)),
            Err(error) => Emitted::Nothing(Ending::Refused(format!("its MIR JSON is malformed: {}", error.cause))),
        })
    }
}
