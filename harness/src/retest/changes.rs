//! What has become of the findings of an earlier run.

use anyhow::Result;
use hakofuzz_engines::{Engine, Halt};
use hakofuzz_triage::{DEFAULT_BUDGET, Effort, Finding, Findings, Grouping};
use rayon::prelude::*;

use super::answer::{Answer, Status};
use super::replay::Retest;
use crate::campaign::Campaign;
use crate::results::{Changes, Earlier, Record};
use crate::sources::stands_alone;

/// The id of the finding in the `grouping` of a campaign that an earlier finding's program now belongs to.
fn id_now(campaign: &Campaign, earlier: &Earlier, grouping: &Grouping, effort: Effort) -> Result<Option<String>, Halt> {
    let showed_it = |engine: &&&dyn Engine| earlier.configurations.contains(&engine.configuration());
    let (Some(&engine), Some(case)) = (campaign.engines.iter().find(showed_it), stands_alone(&earlier.source)) else {
        return Ok(None);
    };
    let finding = Finding::of_program(engine, &case, effort)?;
    Ok(finding.and_then(|finding| grouping.id_for(&finding).map(str::to_owned)))
}

/// Compares the `variants` that a campaign found with an earlier run, including what that run had left from before.
/// Findings are matched by their ids, or else by their programs. One that was not hit again is gone only if a retest
/// says that it is fixed.
pub fn changes_since(campaign: &Campaign, previous: &Record, variants: &Findings) -> Result<Changes> {
    let grouping = Grouping::of(variants);
    let (earlier, now) = (previous.unresolved(), grouping.findings());
    let effort = Effort { budget: campaign.budget.or(Some(DEFAULT_BUDGET)), deadline: None, ..campaign.effort() };
    let is_all_hit = earlier.keys().all(|id| now.contains_key(id));
    let has_chosen_modes = campaign.engines.iter().any(|engine| engine.configuration().mode.is_some());
    let in_other_modes =
        if is_all_hit || has_chosen_modes { Vec::new() } else { campaign.in_other_modes(&Retest::MODES)? };
    let engines: Vec<_> = campaign.engines.iter().copied().chain(in_other_modes.iter().map(Box::as_ref)).collect();
    let retest = Retest { engines: &engines, waivers: campaign.waivers, effort };
    let answer = |(id, finding): (String, Earlier)| {
        let hit = if now.contains_key(&id) { Some(id.clone()) } else { id_now(campaign, &finding, &grouping, effort)? };
        let answer =
            if hit.is_some() { Answer::new(Status::Open, "it was found again") } else { retest.answer(&finding)? };
        Ok((id, hit, finding, answer))
    };
    let answers: Vec<_> =
        Campaign::pool(campaign.jobs)?.install(|| earlier.into_par_iter().map(answer).collect::<Result<_, Halt>>())?;

    let mut changes = Changes { new: now.keys().cloned().collect(), ..Changes::default() };
    for (mut id, hit, mut finding, answer) in answers {
        if let Some(hit) = hit {
            changes.new.remove(&hit);
            if hit != id {
                changes.renamed.insert(std::mem::replace(&mut id, hit.clone()), hit);
            }
        }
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
