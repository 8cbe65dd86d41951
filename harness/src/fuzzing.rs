//! The logic of the cargo-fuzz targets, which `cargo test` also runs. Each gives an error where it finds a bug.

use arbitrary::Unstructured;
use hakofuzz_core::Limits;
use hakofuzz_engines::BuiltIn;
use hakofuzz_generate::Generator;
use hakofuzz_ir::analysis::{Cfg, Structure, Types};
use hakofuzz_ir::json::{self, JsonError};
use hakofuzz_ir::mir::{Interpreter, Module};
use hakofuzz_judge::Judge;
use hakofuzz_lang::Case;
use hakofuzz_lowering::faults::Fault;
use hakofuzz_oracles::ssa::{self, Rule};

const LIMITS: Limits = Limits { fuel: 2_000, memory: 1 << 16 };

/// The program that the differential target makes of some bytes.
pub fn program_of(bytes: &[u8]) -> Case {
    let mut case = Case::default();
    Generator::default().generate(&mut Unstructured::new(bytes), &[], &mut case);
    case
}

fn judge(case: &Case, fault: Option<&'static Fault>) -> Result<(), String> {
    let engine = BuiltIn { fault };
    let verdict = Judge::new(&engine).and_then(|mut judge| judge.examine(case)).map_err(|halt| halt.to_string())?;
    match verdict.failure() {
        Some(failure) => {
            let lowering = failure.lowering.unwrap_or("both lowerings");
            Err(format!(
                "{lowering}: {}: {}
{}",
                failure.lead.oracle(),
                failure.lead,
                case.source()
            ))
        }
        None => Ok(()),
    }
}

/// Generates a program, and puts both lowerings of it before every oracle.
pub fn differential(bytes: &[u8], fault: Option<&'static Fault>) -> Result<(), String> {
    judge(&program_of(bytes), fault)
}

/// Parses a text. If it is a program, its printed form must mean the same, and both lowerings must agree with it.
pub fn source(text: &str) -> Result<(), String> {
    let case = match Case::parse(text.to_owned(), LIMITS) {
        Ok(case) => case,
        Err(error) if error.render("input", text).contains("input") => return Ok(()),
        Err(error) => return Err(format!("the message for {error:?} does not name the file")),
    };
    let printed = case.program.to_string();
    match Case::parse(printed.clone(), LIMITS) {
        // Parentheses that the printer adds can take a program past the nesting limit.
        Err(error) if error.kind == hakofuzz_lang::ParseErrorKind::Limit => {}
        Err(error) => return Err(format!("the printed program does not parse: {error}\n{printed}")),
        Ok(again) if again.expected() != case.expected() => {
            return Err(format!("the printed program means something else:\n{printed}"));
        }
        Ok(_) => {}
    }
    if case.incomparable().is_some() { Ok(()) } else { judge(&case, None) }
}

/// Reads MIR JSON. Whatever is accepted must survive every analysis, and being written and read again.
pub fn mir_json(text: &str) -> Result<(), String> {
    let Some(module) = analyse(json::read_mir(text)) else { return Ok(()) };
    let again =
        json::read_mir(&json::write_mir(&module)).map_err(|error| format!("our own MIR JSON is rejected: {error}"))?;
    let sizes = |module: &Module| module.functions.iter().map(|function| function.insts().count()).collect::<Vec<_>>();
    if sizes(&module) == sizes(&again) {
        Ok(())
    } else {
        Err("instructions are lost when MIR is written and read again".to_owned())
    }
}

/// Reads JoinIR JSON. Whatever is accepted must survive every analysis, and every block of it must be terminated.
pub fn joinir_json(text: &str) -> Result<(), String> {
    let violations = analyse(json::read_joinir(text)).map_or_default(|module| ssa::check(&module));
    let malformed = violations
        .into_iter()
        .find(|defect| matches!(defect.rule, Rule::NoTerminator | Rule::EarlyTerminator | Rule::MisplacedPhi(_)));
    malformed.map_or(Ok(()), |defect| Err(format!("the conversion to MIR is malformed: {defect}")))
}

fn analyse(read: Result<Module, JsonError>) -> Option<Module> {
    let module = read.ok()?;
    for function in module.functions.iter() {
        Structure::of(function, &Cfg::of(function));
        Types::of(function).conflicts(function);
    }
    ssa::check(&module);
    module.to_dot();
    Interpreter::default().run(&module, &[], LIMITS);
    Some(module)
}
