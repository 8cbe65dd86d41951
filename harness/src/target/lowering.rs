//! A target made from any function that lowers a program to MIR.

use anyhow::Result;
use hakofuzz_ir::mir::{Interpreter, Module};
use hakofuzz_lang::Program;
use hakofuzz_oracles::{Violation, output, ssa, types};

use super::{Depth, Observations, Session, Target, panics};
use crate::{Blame, Case, Failure, Run, Verdict};

/// Puts a lowering before the output, SSA and type oracles. It refuses a program by returning the reason.
pub struct Lowering<F> {
    name: String,
    lower: F,
}

impl<F: Fn(&Program) -> Result<Module, String> + Sync> Lowering<F> {
    /// A target with this name.
    pub fn new(name: &str, lower: F) -> Self {
        Self { name: name.to_owned(), lower }
    }
}

impl<F: Fn(&Program) -> Result<Module, String> + Sync> Target for Lowering<F> {
    fn describe(&self) -> String {
        self.name.clone()
    }

    fn session(&self) -> Result<Box<dyn Session + '_>> {
        Ok(Box::new((self, MirJudge::default())))
    }
}

impl<F: Fn(&Program) -> Result<Module, String> + Sync> Session for (&Lowering<F>, MirJudge) {
    fn judge(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Verdict> {
        let (Lowering { name, lower }, judge) = self;
        let mir = match panics::catch(|| lower(&case.program)) {
            Ok(Ok(mir)) => mir,
            Ok(Err(reason)) => return Ok(Verdict::Refused(reason)),
            Err(panic) => return Ok(Failure::new(name, Blame::Lowering, panic).into()),
        };
        mir.functions.iter().for_each(|function| seen.phis.observe(function));
        let mut violations = Vec::new();
        let wrong = judge.judge(case, &mir, depth, &mut violations);
        Ok(failure(name, violations, wrong, &mir).map_or(Verdict::Agreed(None), Verdict::from))
    }

    fn command(&self, _: &Failure) -> Vec<String> {
        Vec::new()
    }
}

/// The oracles that need only MIR.
#[derive(Debug, Default)]
pub(super) struct MirJudge {
    ssa: ssa::Checker,
    interpreter: Interpreter,
}

impl MirJudge {
    /// Appends to `violations`, and gives the run if it is wrong.
    pub fn judge(&mut self, case: &Case, mir: &Module, depth: Depth, violations: &mut Vec<Violation>) -> Option<Run> {
        violations.append(&mut self.ssa.check(mir));
        if depth == Depth::Full {
            violations.extend(types::check(mir, case.lowered_limits()));
        }
        let outcome = self.interpreter.run(mir, &[], case.lowered_limits());
        violations.push(output::check(&case.expected(), &outcome)?);
        Some(outcome.into())
    }
}

/// The failure of a lowering, if there is any violation.
pub(super) fn failure(
    target: &str,
    mut violations: Vec<Violation>,
    wrong: Option<Run>,
    mir: &Module,
) -> Option<Failure> {
    violations.sort_by_key(|violation| violation.oracle);
    let mut violations = violations.into_iter();
    let failure = Failure::new(target, Blame::Lowering, violations.next()?);
    let shown = wrong.as_ref().map(|run| (run.output.clone(), output::show_end(&run.end)));
    Some(Failure { others: violations.collect(), wrong, shown, mir: Some(mir.clone()), ..failure })
}
