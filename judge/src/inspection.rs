//! What the MIR of one stage of an external compiler says about a program.

use hakofuzz_core::Trap;
use hakofuzz_engines::{Ending, ErrorKind, Mir, Outcome, Run, RunError};
use hakofuzz_ir::mir::{Interpreter, Module, PhiOrder};
use hakofuzz_ir::{Op, Unmodelled};
use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::{Blame, Health};
use hakofuzz_oracles::{Doubt, Violation, output, ssa};

use crate::{Failure, Visibility};

/// One stage's MIR, after the oracles have seen it.
#[derive(Debug)]
pub(crate) struct Inspection {
    pub health: Health,
    /// The lead first.
    pub violations: Vec<Violation>,
    /// Its run in our interpreter, if that is wrong.
    pub wrong: Option<Run<'static>>,
    pub mir: Option<Module>,
    pub routes: Vec<String>,
    /// Why its health is unknown.
    pub doubt: Option<Doubt>,
}

/// The right run, as far as a process can show it.
pub(crate) fn expected(case: &Case) -> Run<'_> {
    output::seen_from_outside(case.expected().into(), case.usage.returned)
}

pub(crate) fn interpret(case: &Case, mir: &Module, phi_order: PhiOrder) -> Run<'static> {
    let mut interpreter = Interpreter::default();
    interpreter.phi_order = phi_order;
    Run::from(interpreter.run(mir, &[], case.lowered_limits())).into_owned()
}

impl Inspection {
    fn without_mir(health: Health, violations: Vec<Violation>) -> Self {
        Self { health, violations, wrong: None, mir: None, routes: Vec::new(), doubt: None }
    }

    pub fn unknown(doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..Self::without_mir(Health::Unknown, Vec::new()) }
    }

    pub fn wrong(violation: Violation) -> Self {
        Self::without_mir(Health::Wrong, vec![violation])
    }

    pub fn of(case: &Case, outcome: Outcome) -> Self {
        match outcome {
            Outcome::Mir(mir) if !case.is_evaluated() => Self::of_rules_alone(mir),
            Outcome::Mir(mir) => Self::of_mir(case, mir),
            Outcome::InvalidMir { message, gist } => Self::wrong(Violation::VerifierRejects { message, gist }),
            Outcome::Broke(breakage) => Self::wrong(breakage.into()),
            Outcome::Refused(reason) => Self::unknown(Doubt::MirRefused(reason)),
            Outcome::Unable(obstacle) => Self::unknown(obstacle.into()),
            Outcome::Ran(_) | Outcome::Lowerings(_) => {
                unreachable!("an engine answers for the stage that it is asked for")
            }
        }
    }

    /// The reference does not model all of the program, so the interpreter is not trusted with its MIR either.
    fn of_rules_alone(Mir { module, routes }: Mir) -> Self {
        let violations: Vec<Violation> = ssa::check(&module).into_iter().map(Violation::from).collect();
        let health = if violations.is_empty() { Health::Right } else { Health::Latent };
        Self { health, violations, wrong: None, mir: Some(module.into_owned()), routes, doubt: None }
    }

    fn of_mir(case: &Case, Mir { module, routes }: Mir) -> Self {
        let run = interpret(case, &module, PhiOrder::Parallel);
        let trap = match run.ending {
            Ending::Failed(RunError { kind: ErrorKind::Trap(trap), .. }) => Some(trap),
            _ => None,
        };
        if trap == Some(Trap::UnknownOp)
            && let Some(op) = unmodelled(&module)
        {
            return Self::unknown(Doubt::UnknownOp(op.clone()));
        }
        let mut defects = ssa::check(&module);
        defects.sort_by_key(|defect| !trap.is_some_and(|trap| defect.rule.explains(trap)));
        let mut violations: Vec<Violation> = defects.into_iter().map(Violation::from).collect();
        let (health, wrong) = match output::compare(&expected(case), &run).difference() {
            None if violations.is_empty() => (Health::Right, None),
            None => (Health::Latent, None),
            Some(difference) => {
                // Broken SSA leads only if the run trips over it, so that a harmless slip cannot stand for a wrong value.
                let has_tripped = matches!(trap, Some(Trap::Undefined(_) | Trap::Malformed));
                violations.insert(if has_tripped { violations.len() } else { 0 }, difference.into());
                (Health::Wrong, Some(run))
            }
        };
        Self { health, violations, wrong, mir: Some(module.into_owned()), routes, doubt: None }
    }

    /// The failure that it shows, if it has any violation.
    pub fn into_failure(self, blame: Blame, visibility: Visibility) -> Option<Failure> {
        let mut violations = self.violations.into_iter();
        let failure = Failure::new(blame, visibility, violations.next()?);
        Some(Failure { others: violations.collect(), wrong: self.wrong, mir: self.mir, routes: self.routes, ..failure })
    }
}

/// The operation to name for a module whose run has reached one that is not modelled: the first that it has.
fn unmodelled(module: &Module) -> Option<&Unmodelled> {
    let insts = module.functions.iter().flat_map(|function| function.insts());
    let mut ops = insts.filter_map(|(_, inst)| match inst.op {
        Op::Unknown(index, _) => Some(&module.unknown[index as usize]),
        _ => None,
    });
    ops.next()
}
