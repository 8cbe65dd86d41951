//! Failures that vanish when their program is printed again, as those of a parser do.

use hakofuzz_judge::Depth;
use hakofuzz_lang::Case;
use hakofuzz_reduce::{Predicate, without_lines};

use crate::same_bug::{SameBug, Spent};
use crate::signature::Layout;

/// Whether the compiler is right with this text of a program, or else with the printer's.
fn passes(predicate: &mut SameBug, case: &Case, written: Option<String>) -> Result<bool, Spent> {
    let rewritten = Case { written, ..case.clone() };
    Ok(predicate.subjects[0].head.judge_like(&rewritten, Depth::Full, predicate.like)?.failure().is_none())
}

/// If the failure of a program depends on its layout, notes on what, and takes from its text the lines that it can.
pub(crate) fn reduce(predicate: &mut SameBug, case: &mut Case, layout: &mut Option<Layout>) -> Result<(), Spent> {
    if case.is_as_printed() || !passes(predicate, case, None)? {
        return Ok(());
    }
    let indented = case.source().lines().map(|line| format!(" {line}\n")).collect();
    *layout = Some(if passes(predicate, case, Some(indented))? { Layout::Margin } else { Layout::Other });
    // A mechanism would fit only by chance.
    predicate.is_loose = true;
    predicate.evidence.mechanisms = Default::default();
    without_lines(&case.clone(), |candidate| {
        let holds = predicate.first_that_holds(&[candidate])?.is_some() && passes(predicate, candidate, None)?;
        if holds {
            case.clone_from(candidate);
        }
        Ok(holds)
    })
    .map(drop)
}
