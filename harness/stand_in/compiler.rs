//! The stand-in's three stages, each of which can have a bug.

use std::process::ExitCode;

use hakofuzz::ir::Op;
use hakofuzz::ir::mir::{Interpreter, Module, PhiOrder};
use hakofuzz::lang::Program;
use hakofuzz::lowering::faults::Fault;
use hakofuzz::lowering::{Allocator, Analysis, Lowerer};
use hakofuzz::oracles::ssa;
use hakofuzz::runtime::{BinOp, Limit, Limits, Trap};

use crate::boxes::Unboxed;

#[derive(clap::Args)]
pub struct Compiler {
    /// A fault of the lowering
    #[arg(long)]
    fault: Option<String>,
    /// The optimiser hides that fault
    #[arg(long)]
    hidden: bool,
    /// The optimiser swaps the operands of `-`
    #[arg(long)]
    bad_optimizer: bool,
    /// The VM assigns PHIs in turn
    #[arg(long)]
    sequential_phis: bool,
    /// It has no flag that writes invalid MIR
    #[arg(long)]
    pub old: bool,
}

impl Compiler {
    pub fn compile(&self, program: &Program, optimises: bool) -> anyhow::Result<Module> {
        let fault = self.fault.as_deref().filter(|_| !(self.hidden && optimises));
        let mut lowerer =
            Lowerer::new(Allocator::JoinSpace, fault.map(|name| Fault::named(name).expect("a known fault")));
        let unboxed = Unboxed::of(program)?;
        lowerer.lower(&unboxed.program, &Analysis::of(&unboxed.program))?;
        let mut mir = unboxed.restore(program, &lowerer.lowered().mir);
        if optimises && ssa::check(&mir).is_empty() {
            mir.simplify();
        }
        for inst in mir.functions.iter_mut().flat_map(|function| function.blocks.iter_mut().flatten()) {
            if let (Op::Binary(BinOp::Sub, a, b), true) = (inst.op, optimises && self.bad_optimizer) {
                inst.op = Op::Binary(BinOp::Sub, b, a);
            }
        }
        Ok(mir)
    }

    pub fn run(&self, mir: &Module) -> ExitCode {
        // Hakorune counts steps for each call, and we for the whole run.
        let steps = std::env::var("HAKO_VM_MAX_STEPS").ok().and_then(|steps| steps.parse().ok()).unwrap_or(1_000_000);
        let mut interpreter = Interpreter::default();
        interpreter.phi_order = if self.sequential_phis { PhiOrder::Sequential } else { PhiOrder::Parallel };
        let outcome = interpreter.run(mir, &[], Limits { fuel: steps * mir.functions.len() as u64, ..Limits::DEFAULT });
        print!("{}", outcome.output);
        let error = match outcome.end {
            Ok(result) => return result.exit_code().into(),
            Err(Trap::DivisionByZero) => "Division by zero".to_owned(),
            Err(Trap::Type) => "Type error: unsupported operands".to_owned(),
            Err(Trap::Limit(Limit::Depth)) => "vm call stack depth exceeded".to_owned(),
            Err(Trap::Limit(_)) => format!("vm step budget exceeded (max_steps={steps})"),
            Err(trap) => format!("Invalid value: {trap}"),
        };
        crate::fail(format_args!("[vm/error] {error}"))
    }
}
