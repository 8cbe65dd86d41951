//! The command line. Each command has a file; results go to stdout, and progress and messages to stderr.

mod analyze;
mod check;
mod conclude;
mod eval;
mod faults;
mod gate;
mod generate;
mod lower;
mod options;
mod promote;
mod reduce;
mod report;
mod run;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::input::BadInput;

const EXAMPLES: &str = "\
Examples:
  hakofuzz run                                       fuzz the two built-in lowerings
  hakofuzz run --hakorune ./hakorune --time 1m       find bugs in a Hakorune binary
  hakofuzz check tests/ --hakorune ./hakorune        judge your own programs
  hakofuzz reduce bug.hako --hakorune ./hakorune     print the smallest program with the same bug
  hakofuzz gate --hakorune ./head --base ./base      fail if HEAD has a bug that BASE lacks

Exit codes: 0 clean, 1 findings, 2 bad usage or input, 3 the harness could not do its job.";

/// Differential fuzzer for the loop and `if` lowering of the Hakorune compiler.
#[derive(Debug, Parser)]
#[command(name = "hakofuzz", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Gate(gate::Args),
    Reduce(reduce::Args),
    Report(report::Args),
    Faults(faults::Args),
    Gen(generate::Args),
    Eval(eval::Args),
    Lower(lower::Args),
    Analyze(analyze::Args),
    Promote(promote::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// How a command ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    Findings = 1,
    BadInput = 2,
    Unable = 3,
    /// What `git bisect run` takes for "skip this commit".
    Skip = 125,
}

/// Writes to stdout. A reader that has gone away is no error, and does not change the exit code.
fn print(text: impl std::fmt::Display) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write to stdout"))
        }
        _ => Ok(()),
    }
}

/// Writes a line to stderr, if anyone is there to read it.
fn say(text: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{}", crate::report::printable(&text.to_string()));
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Run(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Gate(args) => args.run(),
        Command::Reduce(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Faults(args) => args.run(),
        Command::Gen(args) => args.run(),
        Command::Eval(args) => args.run(),
        Command::Lower(args) => args.run(),
        Command::Analyze(args) => args.run(),
        Command::Promote(args) => args.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hakofuzz", &mut script);
            print(String::from_utf8_lossy(&script)).map(|()| Exit::Clean)
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    // The stack is our own, so that the nesting limit holds under any `ulimit -s`.
    let exit = stacker::grow(options::STACK, || dispatch(command)).unwrap_or_else(|error| {
        say(format_args!("error: {error:#}"));
        if error.is::<BadInput>() { Exit::BadInput } else { Exit::Unable }
    });
    ExitCode::from(exit as u8)
}
