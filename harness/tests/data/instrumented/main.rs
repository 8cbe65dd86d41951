//! A front for the stand-in that is worth instrumenting: it has code for each stage, and for some constructs.
//!
//! `front STAND-IN ARGS` does its own work on the program, and then lets the stand-in do the real work.

mod machine;
mod printing;
mod remainder;

use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let source = std::fs::read_to_string("program.hako").unwrap_or_default();
    // The branches here run as seldom as what they call, which must outweigh them by its size.
    let mut work = printing::lower(&source);
    if source.contains('%') {
        work += remainder::lower(&source);
    }
    let is_a_run = !args.iter().any(|arg| arg.starts_with("--emit"));
    if is_a_run && source.contains('%') {
        work += machine::divide(&source);
    }
    std::hint::black_box(work);
    let status = Command::new(&args[0]).args(&args[1..]).status().unwrap();
    ExitCode::from(status.code().unwrap_or(1) as u8)
}
