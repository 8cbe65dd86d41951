//! A program that passes, and is so like a failing one that the difference says something.
//!
//! Most edits that cure a program merely keep its faulty code from running, or its wrong value from being seen.

use hakofuzz_engines::Halt;
use hakofuzz_judge::{Depth, Failure, Judge, Visibility};
use hakofuzz_lang::{Case, Expr, ExprId, Stmt, shape};
use hakofuzz_reduce::Execution;
use rustc_hash::FxHashSet;

use crate::effort::Effort;
use crate::family::Family;
use crate::mechanism::Mechanism;
use crate::needs::Need;
use crate::signature::Signature;

/// How many neighbours are tried among those that the mechanism could affect, and among the others.
const MAX_TELLING: usize = 8;
const MAX_OTHERS: usize = 24;
const MAX_STATEMENTS: usize = 100;

/// How much of a program runs.
#[derive(Debug, Clone, Copy, Default)]
struct Activity {
    /// The loops whose bodies run.
    loops: usize,
    /// The `break`s and `continue`s that are taken.
    exits: usize,
    /// The `print`s that run.
    prints: usize,
    /// The `print`s and `return`s that run, and show more than a constant.
    observations: usize,
    /// The different constants. With fewer, a wrong value may be the right one by luck.
    constants: usize,
    /// The statements and expressions that never run.
    idle: usize,
}

impl Activity {
    fn of(case: &Case) -> Self {
        let (program, execution) = (&case.program, Execution::of(case));
        let mut constants = FxHashSet::default();
        program.walk_exprs(&mut |expr| {
            if let Expr::Literal(_) = program[expr] {
                constants.insert(program.show_expr(expr).to_string());
            }
        });
        let mut activity = Self { constants: constants.len(), ..Self::default() };
        for site in shape::sites(program) {
            let has_run = execution.ran(site.stmt);
            activity.prints += usize::from(has_run && matches!(program[site.stmt], Stmt::Print(_)));
            match program[site.stmt] {
                Stmt::Loop(_, body, _) => activity.loops += usize::from(execution.entered(body)),
                Stmt::Break | Stmt::Continue => activity.exits += usize::from(has_run),
                Stmt::Print(value) | Stmt::Return(Some(value)) if !matches!(program[value], Expr::Literal(_)) => {
                    activity.observations += usize::from(has_run);
                }
                _ => {}
            }
            let is_idle = |expr: &ExprId| !execution.evaluated(*expr) && !matches!(program[*expr], Expr::Literal(_));
            let idle_exprs = shape::exprs_of(program, site.stmt).into_iter().filter(is_idle).count();
            activity.idle += if has_run { idle_exprs } else { 1 };
        }
        activity
    }

    /// Whether a neighbour with this activity still runs what the `failing` program does.
    fn keeps_up_with(self, failing: Self) -> bool {
        let counts = |it: Self| [it.loops, it.exits, it.prints, it.observations, it.constants];
        counts(self).into_iter().zip(counts(failing)).all(|(own, theirs)| own >= theirs) && self.idle <= failing.idle
    }
}

/// The programs one edit away that still run the loops and exits of a program, show what it shows, and leave no more
/// of it idle.
pub fn running_neighbours(case: &Case) -> Vec<Case> {
    if case.program.statement_count() > MAX_STATEMENTS {
        return Vec::new();
    }
    let (own, mut neighbours) = (Activity::of(case), hakofuzz_reduce::neighbours(case));
    neighbours.retain(|near| Activity::of(near).keeps_up_with(own));
    neighbours
}

/// The closest of those that passes, and still has the constructs that the bug needs. Where a mechanism explains the
/// failure, it must be able to show in the neighbour.
pub(crate) fn passing(
    judge: &mut Judge,
    case: &Case,
    failure: &Failure,
    signature: &Signature,
    effort: Effort,
) -> Result<Option<String>, Halt> {
    let (mechanism, needs) = (signature.traits.mechanisms.only_first(), Family::of(signature).needs);
    let neighbours = running_neighbours(case).into_iter().filter(|near| Need::are_all_in(&needs, near, failure.blame));
    let (telling, mut others): (Vec<_>, Vec<_>) = neighbours.partition(|near| mechanism.could_affect(near));
    if mechanism.first().is_some_and(Mechanism::is_specific) {
        others.clear();
    }
    let mut passes = |near: &Case, depth| judge.judge(near, depth).map(|judgement| judgement.verdict.is_agreed());
    for near in telling.iter().take(MAX_TELLING).chain(others.iter().take(MAX_OTHERS)) {
        if effort.check().is_err() {
            break;
        }
        if (failure.visibility != Visibility::InRun || passes(near, Depth::Run)?) && passes(near, Depth::Full)? {
            return Ok(near.written.clone());
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::Limits;

    use super::*;

    #[test]
    fn a_neighbour_runs_the_loop_and_takes_the_exit() {
        let activity =
            |body: &str| Activity::of(&Case::parse(format!("  local i = 0 {body}"), Limits::DEFAULT).unwrap());
        let failing = activity("loop(i < 1) { i = 1 if i > 0 { break } } print(i)");
        let neighbours = [
            ("loop(i < 1) { i = 1 break } print(i)", true),
            ("loop(i < 1) { i = 0 if i < 1 { break } } print(i)", true),
            ("loop(i < 0) { i = 1 if i > 0 { break } } print(i)", false),
            ("loop(i < 1) { i = 1 if i > 1 { break } } print(i)", false),
            ("loop(i < 1) { i = 1 } print(i)", false),
            ("loop(i < 1) { break i = 1 } print(i)", false),
            ("i = 1 print(i)", false),
            ("loop(i < 1) { i = 1 break } print(0)", false),
        ];
        for (body, keeps_up) in neighbours {
            assert_eq!(activity(body).keeps_up_with(failing), keeps_up, "{body}");
        }
    }
}
