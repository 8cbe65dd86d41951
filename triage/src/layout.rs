//! Failures that vanish when their program is printed again, as those of a parser do.

use hakofuzz_judge::Depth;
use hakofuzz_lang::Case;
use hakofuzz_reduce::{Predicate, without_lines};

use crate::evidence::Evidence;
use crate::same_bug::{SameBug, Spent};
use crate::signature::Layout;

/// Whether the failure is gone from this text of a program, or else from the printer's. Another may be left.
fn passes(predicate: &mut SameBug, case: &Case, written: Option<String>) -> Result<bool, Spent> {
    let rewritten = Case { written, ..case.clone() };
    let head = &mut predicate.subjects[0].head;
    let failure = head.judge_like(&rewritten, Depth::Full, predicate.like)?.failure();
    Ok(failure.is_none_or(|failure| !Evidence::undiagnosed(head.engine(), &failure).is_akin_to(&predicate.evidence)))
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
