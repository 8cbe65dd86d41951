//! What has become of the findings of an earlier run.

use anyhow::Result;
use hakofuzz_engines::Halt;
use hakofuzz_triage::{DEFAULT_BUDGET, Effort};
use rayon::prelude::*;

use super::answer::{Answer, Status};
use super::replay::Retest;
use crate::campaign::Campaign;
use crate::results::{Changes, Earlier, Record, Results};

/// Compares the results of a campaign with an earlier run, including what that run had left from before. A bug that
/// was not hit again is gone only if a retest says that it is fixed.
pub fn changes_since(campaign: &Campaign, previous: &Record, now: &Results) -> Result<Changes> {
    let earlier = previous.unresolved();
    let new = now.findings.keys().filter(|id| !earlier.contains_key(*id)).cloned().collect();
    let effort = Effort { budget: campaign.budget.or(Some(DEFAULT_BUDGET)), deadline: None, ..campaign.effort() };
    let is_all_hit = earlier.keys().all(|id| now.findings.contains_key(id));
    let has_chosen_modes = campaign.engines.iter().any(|engine| engine.configuration().mode.is_some());
    let in_other_modes =
        if is_all_hit || has_chosen_modes { Vec::new() } else { campaign.in_other_modes(&Retest::MODES)? };
    let engines: Vec<_> = campaign.engines.iter().copied().chain(in_other_modes.iter().map(Box::as_ref)).collect();
    let retest = Retest { engines: &engines, waivers: campaign.waivers, effort };
    let answer = |(id, finding): (String, Earlier)| {
        let is_hit = now.findings.contains_key(&id);
        let answer = if is_hit { Answer::new(Status::Open, "it was found again") } else { retest.answer(&finding)? };
        Ok((id, finding, answer))
    };
    let answers: Vec<_> =
        Campaign::pool(campaign.jobs)?.install(|| earlier.into_par_iter().map(answer).collect::<Result<_, Halt>>())?;

    let mut changes = Changes { new, ..Changes::default() };
    for (id, mut finding, answer) in answers {
        if let Some((source, configuration)) = answer.remaining {
            changes.partly_fixed.insert(id.clone());
            finding.examples.push(std::mem::replace(&mut finding.source, source));
            finding.configurations = vec![configuration];
        }
        let home = match answer.status {
            Status::Fixed => &mut changes.gone,
            Status::Refused => &mut changes.refused,
            Status::Unknown => &mut changes.inconclusive,
            Status::PartlyFixed | Status::Open => &mut changes.open,
        };
        home.insert(id, finding);
    }
    Ok(changes)
}
