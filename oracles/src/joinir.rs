//! JoinIR: the program gives the reference's outcome when each outermost loop is run as JoinIR, directly.
//!
//! Code outside loops runs in the reference evaluator, and nothing is merged. So a wrong output that this oracle
//! also sees comes from the lowering to JoinIR, and one that it does not see comes from the merge.

use hakofuzz_core::{Heap, Limit, Limits, Trap, Value};
use hakofuzz_engines::Run;
use hakofuzz_ir::joinir::Interpreter;
use hakofuzz_lang::{Evaluator, Flow, Hooks, MethodId, Program, StmtId, VarId};
use hakofuzz_lowering::{EXIT, Fragment, Lowered};
use rustc_hash::FxHashMap;

use crate::output::{self, Difference};

/// The rule.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// JoinIR means what its loop means.
    #[error("with its loops run as JoinIR, the program {0}")]
    JoinirDisagrees(Difference),
}

/// Runs the program with its loops as JoinIR, within `limits`, and compares that with the reference.
pub fn check(program: &Program, lowered: &Lowered, expected: &Run, limits: Limits) -> Option<Rule> {
    let fragments = lowered.fragments.iter().map(|fragment| (fragment.stmt, fragment)).collect();
    let mut loops = Loops { program, fragments, fuel: limits.fuel, depth: 0 };
    let mut evaluator = Evaluator::default();
    let run = evaluator.run(program, &[], limits, &mut loops).into();
    output::compare(expected, &run).difference().map(Rule::JoinirDisagrees)
}

struct Loops<'a> {
    program: &'a Program,
    fragments: FxHashMap<StmtId, &'a Fragment>,
    fuel: u64,
    depth: usize,
}

impl Hooks for Loops<'_> {
    fn enter(&mut self, stmt: StmtId, frame: &mut [Value], heap: &mut Heap) -> Option<Result<Flow, Trap>> {
        let fragment = *self.fragments.get(&stmt)?;
        self.depth += 1;
        let flow = if self.depth > Limits::DEPTH { Err(Limit::Depth.into()) } else { self.run(fragment, frame, heap) };
        self.depth -= 1;
        Some(flow)
    }
}

impl Loops<'_> {
    fn run(&mut self, fragment: &Fragment, frame: &mut [Value], heap: &mut Heap) -> Result<Flow, Trap> {
        let (program, fuel) = (self.program, self.fuel);
        let slot = |var: VarId| program[var].slot as usize;
        let mut interpreter = Interpreter::default();
        for binding in &fragment.boundary.condition_bindings {
            interpreter.bind(binding.join_value, frame[slot(binding.var)]);
        }
        let args: Vec<_> = fragment.plan.carriers.iter().map(|&var| frame[slot(var)]).collect();
        let (last, result) = interpreter.run(&fragment.joinir, &args, heap, fuel, |callee, args, heap| {
            Evaluator::call(program, MethodId::from_u32(callee.0), args, heap, fuel, self)
        })?;
        if last != EXIT {
            return Ok(Flow::Return(result));
        }
        for (&var, &param) in fragment.plan.carriers.iter().zip(&fragment.joinir[EXIT].params) {
            frame[slot(var)] = interpreter.read(param)?;
        }
        Ok(Flow::Next)
    }
}
