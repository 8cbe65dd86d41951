//! Takes programs through the stages of an external compiler, asking for no more than their verdicts need.

use hakofuzz_engines::{Capabilities, Halt, Obstacle, Outcome, Reply, Session, Stage, Unit};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Doubt;

use crate::inspection::Inspection;
use crate::trial::{RunResult, Trial};
use crate::{Depth, Judgement, Observations};

/// Whether another try, with more time, may end differently.
fn may_be_chance(outcome: &Outcome) -> bool {
    matches!(
        outcome,
        Outcome::Unable(Obstacle::Timeout | Obstacle::Killed(_) | Obstacle::NoMir(_) | Obstacle::MalformedMir(_))
    )
}

/// What `read` makes of the reply for each unit, in order. A unit that met bad luck is tried again, alone.
pub(crate) fn ask<T>(
    session: &mut dyn Session,
    stage: Stage,
    units: &[Unit],
    mut read: impl FnMut(Reply) -> T,
) -> Result<Vec<T>, Halt> {
    let mut answers: Vec<Option<T>> = units.iter().map(|_| None).collect();
    session.produce(stage, units, &mut |reply| {
        let position = reply.unit;
        if !may_be_chance(&reply.outcome) {
            answers[position] = Some(read(reply));
        }
    })?;
    for (position, (unit, answer)) in units.iter().zip(&mut answers).enumerate() {
        if answer.is_none() {
            let again = Unit { invocation: None, budget: unit.budget.patient(), ..unit.clone() };
            session.produce(stage, &[again], &mut |reply| *answer = Some(read(Reply { unit: position, ..reply })))?;
        }
    }
    Ok(answers.into_iter().map(|answer| answer.expect("an engine answers for each unit")).collect())
}

/// Judges each case, whose unit stands at the same position.
pub(crate) fn judge_all(
    session: &mut dyn Session,
    capabilities: Capabilities,
    cases: &[(&Case, Depth)],
    units: &[Unit],
    seen: &mut Observations,
) -> Result<Vec<Judgement>, Halt> {
    let mut trials = ask(session, Stage::Run, units, |reply| {
        let (case, depth) = cases[reply.unit];
        Trial::new(case, depth, RunResult::of(case, reply.outcome), reply.batch)
    })?;

    for stage in [Stage::Lowered, Stage::Optimised] {
        let open: Vec<_> = (0..trials.len()).filter(|&index| trials[index].wants_mir()).collect();
        if capabilities.withheld.contains(stage) {
            open.iter().for_each(|&index| trials[index].add(stage, Inspection::unknown(Doubt::MirWithheld)));
        } else if capabilities.stages.contains(stage) {
            let asked: Vec<_> = open.iter().map(|&index| units[index].clone()).collect();
            let inspections =
                ask(session, stage, &asked, |reply| Inspection::of(cases[open[reply.unit]].0, reply.outcome))?;
            for (index, inspection) in open.into_iter().zip(inspections) {
                if let (Stage::Lowered, None, Some(mir)) = (stage, &inspection.wrong, &inspection.mir) {
                    seen.observe_phis(mir);
                }
                trials[index].add(stage, inspection);
            }
        }
    }

    if capabilities.stages.contains(Stage::RunUnoptimised) {
        for trial in trials.iter_mut().filter(|trial| trial.may_be_hidden()) {
            let (case, unit) = (trial.case, [Unit::alone(trial.case)]);
            let results = ask(session, Stage::RunUnoptimised, &unit, |reply| RunResult::of(case, reply.outcome))?;
            results.into_iter().for_each(|result| trial.add_unoptimised(result));
        }
    }
    Ok(trials.into_iter().map(Trial::conclude).collect())
}
