//! Stand-ins for the native back end, for the host that hakofuzz links, and for the `cc` that links it.
//!
//! Their "LLVM IR" is a line that names the back end's bugs, and then the MIR JSON. An executable is a script that runs
//! that in our interpreter.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use hakofuzz::ir::Op;
use hakofuzz::ir::json::read_mir;
use hakofuzz::ir::mir::{Interpreter, Module};
use hakofuzz::runtime::{BinOp, Limits, Trap, UnOp};
use rustix::process::{Signal, getpid, kill_process};

use crate::fail;

const INVALID: &str =
    "program.ll:7:3: error: '%r9' defined with type 'i1' but expected 'i64'\n  %r4 = sdiv i64 %r9, 2\n";

/// The program to stand in for.
#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Part {
    Driver,
    Cc,
    Host,
    Executable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum Bug {
    /// Numbers come out after all else, unless stdout is flushed by the line
    HoldsNumbers,
    /// Booleans print as 1 and 0
    NumbersForBooleans,
    /// `%` multiplies
    WrongRemainder,
    /// The same, in the host alone
    WrongInTheHost,
    /// `/` gives invalid IR
    InvalidDivision,
    /// Unary minus is refused
    RefusesNegation,
    /// `%` kills the host
    KillsTheHost,
}

/// The part of `ny-llvmc`'s command line that hakofuzz uses.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct Request {
    #[arg(long = "in")]
    mir: PathBuf,
    #[arg(long)]
    emit: String,
    #[arg(long)]
    out: PathBuf,
    #[arg(long)]
    nyrt: Option<PathBuf>,
}

struct Ir {
    bugs: Vec<Bug>,
    mir: Module,
}

impl Ir {
    fn of(text: &str) -> Result<Self> {
        let (bugs, mir) = text.split_once('\n').unwrap_or_default();
        Ok(Self { bugs: serde_json::from_str(bugs)?, mir: read_mir(mir)? })
    }

    fn meets(&self, bug: Bug, is_its_cause: fn(Op) -> bool) -> bool {
        let mut insts = self.mir.functions.iter().flat_map(|function| function.insts());
        self.bugs.contains(&bug) && insts.any(|(_, inst)| is_its_cause(inst.op))
    }

    fn is_invalid(&self) -> bool {
        self.meets(Bug::InvalidDivision, |op| matches!(op, Op::Binary(BinOp::Div, ..)))
    }

    /// Its output, and its exit code unless it dies of a division by zero.
    fn run(&self, is_line_buffered: bool, is_hosted: bool) -> (String, Option<u8>) {
        let (has, mut mir) = (|bug| self.bugs.contains(&bug), self.mir.clone());
        let multiplies = has(Bug::WrongRemainder) || (is_hosted && has(Bug::WrongInTheHost));
        for inst in mir.functions.iter_mut().flat_map(|function| function.blocks.iter_mut().flatten()) {
            if let (Op::Binary(BinOp::Rem, a, b), true) = (inst.op, multiplies) {
                inst.op = Op::Binary(BinOp::Mul, a, b);
            }
        }
        let mut interpreter = Interpreter::default();
        let outcome = interpreter.run(&mir, &[], Limits { fuel: 100_000, ..Limits::DEFAULT });
        let printed = |line| match line {
            "true\n" if has(Bug::NumbersForBooleans) => "1\n",
            "false\n" if has(Bug::NumbersForBooleans) => "0\n",
            other => other,
        };
        let mut lines: Vec<_> = outcome.output.split_inclusive('\n').map(printed).collect();
        if has(Bug::HoldsNumbers) && !is_line_buffered {
            lines.sort_by_key(|line| line.trim_end().parse::<i64>().is_ok());
        }
        let survives = outcome.end != Err(Trap::DivisionByZero);
        (lines.concat(), survives.then(|| outcome.end.map_or(1, |result| result.exit_code())))
    }
}

impl Part {
    pub fn play(self, bugs: &[Bug], args: &[String]) -> Result<ExitCode> {
        match self {
            Self::Driver => return drive(bugs, &Request::parse_from(args)),
            Self::Cc if args.iter().any(|arg| arg == "host") => write_script(Path::new("host"), "host", "")?,
            Self::Cc => {}
            Self::Host => serve()?,
            Self::Executable => {
                let ir = Ir::of(&fs::read_to_string(Path::new(&args[0]).with_extension("ll"))?)?;
                let (output, code) = ir.run(std::env::var_os("_STDBUF_O").is_some(), false);
                print!("{output}");
                match code {
                    Some(code) => return Ok(code.into()),
                    None => kill_process(getpid(), Signal::FPE)?,
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn write_script(path: &Path, part: &str, args: &str) -> Result<()> {
    fs::write(path, format!("#!/bin/sh\nexec '{}' --part {part} -- {args}\n", std::env::current_exe()?.display()))?;
    Ok(fs::set_permissions(path, Permissions::from_mode(0o755))?)
}

fn drive(bugs: &[Bug], request: &Request) -> Result<ExitCode> {
    let text = format!("{}\n{}", serde_json::to_string(bugs)?, fs::read_to_string(&request.mir)?);
    let ir = Ir::of(&text)?;
    if ir.meets(Bug::RefusesNegation, |op| matches!(op, Op::Unary(UnOp::Neg, _))) {
        fs::write(format!("/tmp/hako_pure_gen_{}.ll", std::process::id()), "")?;
        eprintln!("[llvm-pure/unsupported-shape] first_block=- first_inst=- first_op=unop reason=unknown_op");
    } else if std::env::var_os("NYASH_NY_LLVM_OPT_TOOL").is_some_and(|opt| opt == "false") {
        fs::write(std::env::var("NYASH_LLVM_DUMP_IR")?, text)?;
    } else if ir.is_invalid() {
        INVALID.lines().for_each(|line| eprintln!("[llvm-mem2reg/error] {line}"));
    } else {
        fs::write(request.out.with_extension("ll"), text)?;
        write_script(&request.out, "executable", r#""$0""#)?;
        return Ok(ExitCode::SUCCESS);
    }
    Ok(fail("Caused by:\n    unsupported pure shape for current backend recipe"))
}

/// The protocol of `host.c`.
fn serve() -> Result<()> {
    for _request in std::io::stdin().lines() {
        let ir = Ir::of(&fs::read_to_string("program.ll")?)?;
        if ir.meets(Bug::KillsTheHost, |op| matches!(op, Op::Binary(BinOp::Rem, ..))) {
            std::process::abort();
        } else if ir.is_invalid() {
            fs::write("llvm.err", INVALID)?;
            println!("invalid");
            continue;
        }
        let mut reply = "ran".to_owned();
        for (name, is_line_buffered) in [("plain", false), ("lines", true)] {
            let (output, code) = ir.run(is_line_buffered, true);
            fs::write(format!("{name}.out"), output)?;
            fs::write(format!("{name}.err"), "")?;
            reply += &format!(" {}", code.map_or(Signal::FPE.as_raw(), |code| i32::from(code) << 8));
        }
        println!("{reply}");
    }
    Ok(())
}
