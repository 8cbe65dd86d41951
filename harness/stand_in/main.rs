//! A stand-in for Hakorune, so that everything which needs a binary is tested without one.
//!
//! `stand-in [OPTIONS] -- ARGS` takes Hakorune's own ARGS and variables, compiles with a built-in lowering, and runs
//! the MIR in our interpreter. The OPTIONS say how it goes wrong.

mod boxes;
mod compiler;
mod misbehaviour;
mod native;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use hakofuzz::sources::{Resolver, Source};

use compiler::Compiler;
use misbehaviour::{Act, Misbehaviour};

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    compiler: Compiler,
    #[command(flatten)]
    misbehaviour: Misbehaviour,
    /// Stand in for a part of the native route, in place of the compiler
    #[arg(long)]
    part: Option<native::Part>,
    /// A bug of the back end
    #[arg(long)]
    bug: Vec<native::Bug>,
    #[arg(last = true)]
    args: Vec<String>,
}

/// The part of Hakorune's command line that hakofuzz uses.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct Request {
    file: Option<PathBuf>,
    #[arg(long)]
    no_optimize: bool,
    #[arg(long)]
    emit_mir_json: Option<PathBuf>,
    #[arg(long)]
    emit_mir_json_minimal: Option<PathBuf>,
    #[arg(long)]
    mir_json_file: Option<PathBuf>,
}

fn fail(message: impl std::fmt::Display) -> ExitCode {
    eprintln!("{message}");
    ExitCode::FAILURE
}

fn main() -> anyhow::Result<ExitCode> {
    let Options { compiler, misbehaviour, part, bug, args } = Options::parse();
    if let Some(part) = part {
        return part.play(&bug, &args);
    }
    let request = Request::parse_from(args);
    if request.emit_mir_json_minimal.is_some() && compiler.old {
        return Ok(ExitCode::from(2));
    }
    if let Some(path) = &request.mir_json_file {
        return Ok(compiler.run(&hakofuzz::ir::json::read_mir(&std::fs::read_to_string(path)?)?));
    }
    let root = std::env::var_os("HAKO_ROOT").map_or_else(|| ".".into(), PathBuf::from);
    let read = Source::read(&request.file.unwrap_or_default(), &Resolver::rooted_at(&root)?)?;
    if request.emit_mir_json_minimal.is_some() && read.has_imports() {
        return Ok(fail("this flag resolves no imports"));
    }
    let Ok(program) = read.program() else { return Ok(fail("Parse error in program.hako")) };
    let out = request.emit_mir_json.as_ref().or(request.emit_mir_json_minimal.as_ref());
    if std::env::var_os("HAKO_JOINIR_STRICT").is_some() {
        program.methods.keys().for_each(|id| eprintln!("[phase132/gate] '{}'", program.show_method(id)));
    }
    let act = misbehaviour.act_for(&read.text, out.is_some())?;
    if let Some(exit) = act.and_then(|act| act.before_compiling(program, &misbehaviour)) {
        return Ok(exit);
    }
    let mut mir = compiler.compile(program, !request.no_optimize)?;
    if let Some(act) = act {
        act.corrupt(&mut mir, program, &misbehaviour);
    }
    let Some(out) = out else { return Ok(compiler.run(&mir)) };
    if let (Some(_), Some(defect)) = (&request.emit_mir_json, hakofuzz::oracles::ssa::check(&mir).first()) {
        return Ok(fail(format_args!("[emit-mir/direct-verify] route=mir detail={}", defect.rule)));
    }
    let json = hakofuzz::ir::json::write_mir(&mir);
    std::fs::write(out, if act == Some(Act::MalformedMir) { &json[..json.len() / 2] } else { &json })?;
    Ok(ExitCode::SUCCESS)
}
