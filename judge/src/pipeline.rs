//! Takes programs through the stages of an external compiler, asking for no more than their verdicts need.

use hakofuzz_engines::{Capabilities, Halt, Obstacle, Outcome, Reply, Session, Stage, Unit};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Doubt;

use crate::inspection::Inspection;
use crate::run_result::RunResult;
use crate::trial::Trial;
use crate::{Depth, Observations, Screened};

/// Whether another try, with more time, may end differently. An engine has tried a whole batch again by itself.
fn may_be_chance(reply: &Reply) -> bool {
    use Obstacle::{Killed, MalformedMir, NoMir, Timeout};
    reply.batch.is_none() && matches!(reply.outcome, Outcome::Unable(Timeout | Killed(_) | NoMir(_) | MalformedMir(_)))
}

/// Hands `take` the reply for each unit, in any order. A unit that met bad luck is tried again, alone.
fn ask(session: &mut dyn Session, stage: Stage, units: &[Unit], mut take: impl FnMut(Reply)) -> Result<(), Halt> {
    let mut unlucky = Vec::new();
    session.produce(stage, units, &mut |reply| {
        if may_be_chance(&reply) { unlucky.push(reply.unit) } else { take(reply) }
    })?;
    for position in unlucky {
        let unit = &units[position];
        let again = Unit { invocation: None, budget: unit.budget.patient(), ..unit.clone() };
        session.produce(stage, &[again], &mut |reply| take(Reply { unit: position, ..reply }))?;
    }
    Ok(())
}

/// What `read` makes of the reply for a program in a file of its own.
pub(crate) fn ask_alone<T>(
    session: &mut dyn Session,
    stage: Stage,
    case: &Case,
    read: impl Fn(Reply) -> T,
) -> Result<T, Halt> {
    let mut answer = None;
    ask(session, stage, &[Unit::alone(case)], |reply| answer = Some(read(reply)))?;
    Ok(answer.expect("an engine answers for each unit"))
}

/// Judges each case, whose unit stands at the same position.
pub(crate) fn judge_all(
    session: &mut dyn Session,
    capabilities: Capabilities,
    cases: &[(&Case, Depth)],
    units: &[Unit],
    seen: &mut Observations,
) -> Screened {
    let mut trials: Vec<_> = cases.iter().map(|_| None).collect();
    let stage = capabilities.run();
    let ran = ask(session, stage, units, |reply| {
        let (position, (case, depth)) = (reply.unit, cases[reply.unit]);
        trials[position] = Some(Trial::new(case, depth, stage, reply));
    });
    let halt =
        ran.and_then(|()| inspect(session, capabilities, trials.iter_mut().flatten().collect(), units, seen)).err();
    let conclude = |trial: Trial| if halt.is_some() { trial.conclude_early() } else { Some(trial.conclude()) };
    Screened { judgements: trials.into_iter().map(|trial| trial.and_then(conclude)).collect(), halt }
}

/// Adds the further stages that the trials need, each of which has its unit at the same position.
fn inspect(
    session: &mut dyn Session,
    capabilities: Capabilities,
    mut trials: Vec<&mut Trial>,
    units: &[Unit],
    seen: &mut Observations,
) -> Result<(), Halt> {
    if capabilities.is_native() {
        // The back end sees nothing but the optimised MIR, which is at hand. Where that will do, no other need be written.
        inspect_stage(session, Stage::Optimised, &mut trials, units, |trial, inspection| {
            trial.add_if_blameless(Stage::Optimised, inspection);
        })?;
    }
    for stage in [Stage::Lowered, Stage::Optimised] {
        if capabilities.withheld.contains(stage) {
            for trial in trials.iter_mut().filter(|trial| trial.wants_mir()) {
                trial.add(stage, Inspection::unknown(Doubt::MirWithheld));
            }
        } else if capabilities.stages.contains(stage) {
            inspect_stage(session, stage, &mut trials, units, |trial, inspection| {
                if let (Stage::Lowered, None, Some(mir)) = (stage, &inspection.wrong, &inspection.mir) {
                    seen.observe_phis(mir);
                }
                trial.add(stage, inspection);
            })?;
        }
    }
    let stage = Stage::RunUnoptimised;
    if capabilities.stages.contains(stage) {
        for trial in trials.into_iter().filter(|trial| trial.may_be_hidden()) {
            let result = ask_alone(session, stage, trial.case, |reply| RunResult::of(trial.case, stage, reply))?;
            trial.add_unoptimised(result);
        }
    }
    Ok(())
}

/// Hands `take` each trial that wants more MIR, with that of one stage.
fn inspect_stage(
    session: &mut dyn Session,
    stage: Stage,
    trials: &mut [&mut Trial],
    units: &[Unit],
    mut take: impl FnMut(&mut Trial, Inspection),
) -> Result<(), Halt> {
    let open: Vec<_> = (0..trials.len()).filter(|&index| trials[index].wants_mir()).collect();
    let asked: Vec<_> = open.iter().map(|&index| units[index].clone()).collect();
    ask(session, stage, &asked, |reply| {
        let trial = &mut trials[open[reply.unit]];
        trial.batch = trial.batch.take().or(reply.batch);
        let inspection = Inspection::of(trial.case, reply.outcome);
        take(trial, inspection);
    })
}
