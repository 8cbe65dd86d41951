//! Runs a finding's own program again, and starts the hunt if that is right.

use hakofuzz_engines::{Configuration, Engine, Halt, Mode};
use hakofuzz_judge::{Judge, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::gate::{MirCheck, Waivers};
use hakofuzz_triage::{Effort, TRIES_TO_CLEAR};

use super::answer::{Answer, Status};
use super::hunt::Hunt;
use crate::results::Earlier;
use crate::sources::stands_alone;

/// The compilers that findings are tried on. Its work is shared out on the current thread pool.
pub struct Retest<'a> {
    /// One for each configuration.
    pub engines: &'a [&'a dyn Engine],
    /// What is let pass.
    pub waivers: Waivers,
    /// The bounds on each reduction.
    pub effort: Effort<'a>,
}

impl Retest<'_> {
    /// The modes in which a bug is looked for besides its own, unless the user chooses.
    pub const MODES: [Mode; 3] = [Mode::Default, Mode::NoOptimize, Mode::PlannerRequired];

    /// What has become of a finding.
    pub fn answer(&self, finding: &Earlier) -> Result<Answer, Halt> {
        let Some(case) = stands_alone(&finding.source) else {
            return Ok(Answer::new(
                Status::Unknown,
                "its program needs other files, or the reference cannot run it; use `check`",
            ));
        };
        if finding.configurations.is_empty() && !self.engines[0].capabilities().is_external() {
            return Ok(Answer::new(Status::Unknown, "nothing says which compiler failed it; name one by --hakorune"));
        }
        let showed_it = |engine: &&dyn Engine| {
            finding.configurations.is_empty() || finding.configurations.contains(&engine.configuration())
        };
        let (own, others): (Vec<_>, Vec<_>) = self.engines.iter().copied().partition(showed_it);
        let mut answers =
            own.iter().map(|&engine| self.replay(engine, &case, finding)).collect::<Result<Vec<_>, _>>()?;
        let is_tested =
            |configuration: &&Configuration| own.iter().any(|engine| engine.configuration() == **configuration);
        if let Some(missing) = finding.configurations.iter().find(|configuration| !is_tested(configuration)) {
            answers.push(Answer::new(Status::Unknown, format_args!("it was found on {missing}, which is not tested")));
        }
        match answers.into_iter().max_by_key(|answer| answer.status) {
            Some(worst) if worst.status != Status::Fixed => Ok(worst),
            _ => Hunt::new(finding, &case, self.effort).on(&own, &others),
        }
    }

    fn replay(&self, engine: &dyn Engine, case: &Case, finding: &Earlier) -> Result<Answer, Halt> {
        let mut judge = Judge::new(engine)?;
        let mut judgement = judge.provoke(case, TRIES_TO_CLEAR)?;
        // Upstream's own route has the last word, unless it may have missed a failure that comes and goes.
        let is_flaky = finding.signature.as_ref().is_some_and(|signature| signature.flaky);
        let has_flaked = is_flaky && matches!(judgement.verdict, Verdict::Failed(_));
        if !has_flaked && let Some(verdict) = judge.confirm(case)? {
            judgement.verdict = verdict;
        }
        let has_lost_a_check = judgement.side().mir == MirCheck::Missed && !self.waivers.unchecked_mir;
        let lost_check = if has_lost_a_check { judgement.missed_check() } else { None };
        Ok(match (&judgement.verdict, lost_check) {
            (Verdict::Failed(failure), _)
                if finding.signature.as_ref().is_some_and(|it| it.is_cured_but_for(failure)) =>
            {
                Answer::new(Status::Fixed, "its program has the right values")
            }
            (Verdict::Failed(failure), _) => {
                Answer::new(Status::Open, format_args!("its program still fails: {}", failure.lead))
            }
            (Verdict::Refused(reason), _) => {
                let status = if finding.oracle() == Some(Oracle::Refusal) { Status::Open } else { Status::Refused };
                Answer::new(status, format_args!("its program is refused: {reason}"))
            }
            (Verdict::Inconclusive(doubt), _) => Answer::new(Status::Unknown, doubt),
            (Verdict::Agreed { .. }, Some(doubt)) => {
                Answer::new(Status::Unknown, format_args!("its MIR could not be checked: {doubt}"))
            }
            (Verdict::Agreed { .. }, None) if finding.is_hidden && judgement.side().mir.is_lacking() => {
                Answer::new(Status::Unknown, "only its MIR showed it, and that could not be checked")
            }
            (Verdict::Agreed { .. }, None) => Answer::new(Status::Fixed, "its program is right"),
        })
    }
}
