//! The command line. Each command has a file.

mod analyze;
mod audit;
mod bisect;
mod check;
mod conclude;
mod console;
mod distil;
mod eval;
mod faults;
mod gate;
mod generate;
mod lower;
mod options;
mod own_command;
mod promote;
mod reduce;
mod report;
mod retest;
mod run;
mod targets;

use std::path::PathBuf;

use anyhow::Result;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use hakofuzz::input::BadInput;

use console::{Exit, print, say};

const EXAMPLES: &str = "\
Examples:
  hakofuzz audit src/ --hakorune ./hakorune          find the methods of your code that are miscompiled
  hakofuzz run                                       fuzz the two built-in lowerings
  hakofuzz run --hakorune ./hakorune --time 1m       find bugs in a Hakorune binary
  hakofuzz check tests/ --hakorune ./hakorune        judge your own programs
  hakofuzz reduce bug.hako --hakorune ./hakorune     print the smallest program with the same bug
  hakofuzz retest FINDING --hakorune ./hakorune      say whether a bug is fixed, all of it
  hakofuzz gate --hakorune ./head --base ./base      fail if HEAD has a bug that BASE lacks

Exit codes: 0 clean, 1 findings, 2 bad usage or input, 3 the harness could not do its job.";

/// Differential fuzzer for the loop and `if` lowering of the Hakorune compiler.
#[derive(Debug, Parser)]
#[command(name = "hakofuzz", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show each process that is run; twice, also each step of a reduction
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

#[derive(Debug, Subcommand)]
enum Command {
    Audit(audit::Args),
    Run(run::Args),
    Check(check::Args),
    Gate(gate::Args),
    Retest(retest::Args),
    Reduce(reduce::Args),
    Report(report::Args),
    Faults(faults::Args),
    Gen(generate::Args),
    Eval(eval::Args),
    Lower(lower::Args),
    Analyze(analyze::Args),
    Promote(promote::Args),
    Distil(distil::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// The name of a command that writes results, and the folder that was named for them.
    fn destination(&self) -> Option<(&'static str, PathBuf)> {
        match self {
            Self::Run(args) => Some(("run", args.output.out.clone()?)),
            Self::Audit(args) => Some(("audit", args.output.out.clone()?)),
            Self::Check(args) => Some(("check", args.output.out.clone()?)),
            Self::Gate(args) => Some(("gate", args.output.out.clone()?)),
            _ => None,
        }
    }
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Audit(args) => args.run(),
        Command::Run(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Gate(args) => args.run(),
        Command::Retest(args) => args.run(),
        Command::Distil(args) => args.run(),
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

/// `git bisect run` takes the usual code of a usage error for a bad commit.
fn usage_error(error: &clap::Error) -> Exit {
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        _ = error.print();
        return Exit::Clean;
    }
    say(error.render().to_string().trim_end());
    let meant = error.get(ContextKind::SuggestedArg).map(ToString::to_string);
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).chain(meant);
    if words.any(|word| word.starts_with('-') && word.contains("bisect")) { Exit::Abort } else { Exit::BadInput }
}

/// Runs the command that the process was started with.
pub fn main() -> Exit {
    let Cli { command, verbose } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage_error(&error),
    };
    console::start_log(verbose);
    let destination = command.destination();
    dispatch(command).unwrap_or_else(|error| {
        say(format_args!("error: {error:#}"));
        if error.is::<BadInput>() {
            return Exit::BadInput;
        }
        if let Some((command, dir)) = destination {
            conclude::record_failure_to_start(command, &dir, &error);
        }
        Exit::Unable
    })
}
