//! With an instrumented build: regroups the findings by what they run, and names their suspects.

use std::collections::BTreeMap;

use hakofuzz_engines::Halt;
use hakofuzz_triage::{Effort, Grouping};
use rayon::prelude::*;

use crate::locate::{Locator, Unlocated};
use crate::results::Record;
use crate::text::some_of;

/// Stores the trace of each variant, which grouping then goes by.
pub(super) fn trace(locator: &Locator, record: &mut Record) -> Result<(), Halt> {
    let traced = record.progress.ungrouped().findings.into_par_iter();
    let traces: BTreeMap<_, _> =
        traced.map(|(id, variant)| Ok((id, locator.trace(&variant)?))).collect::<Result<_, Halt>>()?;
    for (id, variant) in record.progress.settled.findings.iter_mut().chain(&mut record.progress.rest.findings) {
        variant.trace.clone_from(&traces[id]);
    }
    Ok(())
}

/// Adds suspects to the account of each finding, the most harmful first, or says why it has none.
pub(super) fn name_suspects(locator: &Locator, record: &mut Record, effort: Effort) -> Result<(), Halt> {
    let (variants, results) = (record.progress.ungrouped().findings, record.results());
    let grouping = Grouping::of(&variants);
    let mut ids: Vec<_> = results.ranked().into_iter().map(|(id, _)| id).collect();
    ids.retain(|id| record.explanations.contains_key(*id));
    let locate = |id| match effort.check() {
        Ok(()) => Ok((id, locator.suspects(&grouping.variants(id))?)),
        Err(_) => Ok((id, Err(Unlocated::Late))),
    };
    let located: BTreeMap<_, _> = ids.into_iter().par_bridge().map(locate).collect::<Result<_, Halt>>()?;
    let mut unlocated = BTreeMap::<_, Vec<_>>::new();
    for (id, suspects) in located {
        match (suspects, record.explanations.get_mut(id)) {
            (Ok(suspects), Some(account)) => account.suspects = suspects,
            (Err(reason), _) => unlocated.entry(reason).or_default().push(id),
            (Ok(_), None) => unreachable!("only findings with an account are located"),
        }
    }
    record.unlocated =
        unlocated.iter().map(|(reason, ids)| format!("No suspects for {}: {reason}.", some_of(ids))).collect();
    Ok(())
}
