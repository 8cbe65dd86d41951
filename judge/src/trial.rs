//! One program on its way through the stages of an external compiler, and the verdict that follows from them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use hakofuzz_engines::{Breakage, Ending, ErrorKind, Reply, Run, Stage};
use hakofuzz_ir::Unmodelled;
use hakofuzz_ir::mir::{Module, PhiOrder};
use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::{Blame, Health, first_wrong_stage};
use hakofuzz_oracles::output::{self, Agreement};
use hakofuzz_oracles::{Doubt, Oracle, Violation, ssa};

use crate::inspection::{Inspection, interpret};
use crate::run_result::RunResult;
use crate::{Depth, Failure, Judgement, Verdict, Visibility};

#[derive(Debug)]
pub(crate) struct Trial<'a> {
    pub case: &'a Case,
    depth: Depth,
    /// The stage of the run.
    ran: Stage,
    run: RunResult,
    /// The first file that it shared with other programs, at any stage.
    pub batch: Option<Arc<str>>,
    /// The stages so far, in order. Only the last can be wrong or unknown.
    stages: Vec<(Stage, Inspection)>,
    /// The run without the optimiser, if that is wrong where the plain run is right.
    unoptimised: Option<Run<'static>>,
}

impl<'a> Trial<'a> {
    /// Starts from the reply for the stage at which the program `ran`.
    pub fn new(case: &'a Case, depth: Depth, ran: Stage, mut reply: Reply) -> Self {
        let (batch, run) = (reply.batch.take(), RunResult::of(case, ran, reply));
        Self { case, depth, ran, run, batch, stages: Vec::new(), unoptimised: None }
    }

    /// Whether the MIR of the next stage is needed.
    pub fn wants_mir(&self) -> bool {
        let is_passed = |(stage, seen): &(Stage, Inspection)| {
            *stage != Stage::Optimised && matches!(seen.health, Health::Right | Health::Latent)
        };
        self.stages.iter().all(is_passed)
            && match self.run {
                RunResult::Right(_) => self.depth == Depth::Full,
                RunResult::Wrong(..) => self.depth != Depth::Run,
                RunResult::Obstructed(_) => self.case.is_evaluated(),
                RunResult::Settled(_) => false,
            }
    }

    /// Takes in a stage out of its turn, if nothing can be held against it or those before it.
    pub fn add_if_blameless(&mut self, stage: Stage, seen: Inspection) {
        let is_wrong = matches!(self.run, RunResult::Wrong(..));
        if seen.health == Health::Right || (seen.health == Health::Latent && is_wrong && !self.is_undone_by(&seen)) {
            self.stages.push((stage, seen));
        }
    }

    /// Whether a verifier stopped the run, and the MIR is invalid in a way that no later stage can be expected to mend.
    fn is_undone_by(&self, seen: &Inspection) -> bool {
        let is_harmless = |violation: &Violation| {
            matches!(violation, Violation::Ssa(ssa::Defect { rule: ssa::Rule::PhiInputRepeated { .. }, .. }))
        };
        self.run.is_stopped_by_a_verifier() && seen.health == Health::Latent && !seen.violations.iter().all(is_harmless)
    }

    /// Takes in a stage, set right by what only the compiler's own run can tell.
    pub fn add(&mut self, stage: Stage, mut seen: Inspection) {
        let lacks_a_function = matches!(seen.doubt, Some(Doubt::UnknownOp(Unmodelled::MissingFunction(_))));
        let runs_wrongly = seen.violations.first().is_some_and(|lead| lead.oracle() == Oracle::Output);
        let goes_past_its_trap =
            self.case.end.is_err() && seen.wrong.as_ref().is_some_and(|run| run.output.starts_with(&self.case.output));
        let missing_extern = self.run.error().and_then(|error| error.missing_extern.as_deref());
        let calls_it = missing_extern.is_some_and(|name| match &seen.doubt {
            Some(Doubt::UnknownOp(Unmodelled::Extern(called))) => called == name,
            _ => seen.mir.as_ref().is_some_and(|mir| mir.calls_extern(name)),
        });
        match (&self.run, self.run.error().map(|error| error.kind)) {
            // MIR is right only if the VM that it is made for can run it.
            (RunResult::Wrong(_, symptom), _) if calls_it && seen.health != Health::Wrong => {
                seen = Inspection { mir: seen.mir, ..Inspection::wrong(symptom.clone()) };
            }
            (RunResult::Wrong(_, symptom), Some(ErrorKind::MissingFunction)) if lacks_a_function => {
                seen = Inspection::wrong(symptom.clone());
            }
            (RunResult::Wrong(_, symptom), Some(ErrorKind::LogicOnIntegers)) if seen.health != Health::Wrong => {
                seen = Inspection { mir: seen.mir, ..Inspection::wrong(symptom.clone()) };
            }
            _ if self.is_undone_by(&seen) => seen.health = Health::Wrong,
            // No MIR, however wrong, excuses a VM that dies. Endless recursion is the exception.
            (RunResult::Wrong(_, Violation::Broke(breakage)), _)
                if self.ran == Stage::Run && seen.wrong.is_some() && *breakage != Breakage::StackOverflow =>
            {
                seen.health = Health::Latent;
            }
            _ if stage == Stage::Optimised && runs_wrongly && goes_past_its_trap => {
                self.run = RunResult::Settled(Verdict::Inconclusive(Doubt::RemovedTrap));
            }
            _ => {}
        }
        self.stages.push((stage, seen));
    }

    /// Whether the run is right although the unoptimised MIR is wrong, so that the optimiser may be hiding that.
    pub fn may_be_hidden(&self) -> bool {
        matches!((&self.run, &self.stages[..]), (RunResult::Right(_), [(Stage::Lowered, seen)]) if seen.health == Health::Wrong)
    }

    pub fn add_unoptimised(&mut self, result: RunResult) {
        if let RunResult::Wrong(run, _) = result {
            self.unoptimised = Some(run);
        }
    }

    /// What can be said if no further stage can be had. A wrong run is a failure even so.
    pub fn conclude_early(mut self) -> Option<Judgement> {
        if self.may_be_hidden() || self.wants_mir() {
            let RunResult::Wrong(..) = self.run else { return None };
            let stage = if self.stages.is_empty() { Stage::Lowered } else { Stage::Optimised };
            self.stages.push((stage, Inspection::unknown(Doubt::Unfinished)));
        }
        Some(self.conclude())
    }

    pub fn conclude(mut self) -> Judgement {
        self.discount_what_no_run_shows();
        let run_health = match self.run {
            RunResult::Right(_) => Health::Right,
            RunResult::Wrong(..) => Health::Wrong,
            RunResult::Obstructed(_) => Health::Unknown,
            RunResult::Settled(verdict) => return verdict.into(),
        };
        let mut healths: Vec<_> = self.stages.iter().map(|(stage, seen)| (*stage, seen.health)).collect();
        healths.push((self.ran, run_health));
        let mir = self.stages.last().map(|(_, seen)| seen.doubt.clone().map_or(Ok(()), Err));
        let batch = self.batch.take();
        let mut verdict = match first_wrong_stage(&healths) {
            // Its MIR was not run, so any stage may be at fault.
            Some((stage, _))
                if stage == self.ran && !self.case.is_evaluated() && !self.run.is_stopped_by_a_verifier() =>
            {
                self.run_at_fault(Blame::Unknown)
            }
            Some((stage, blame)) if stage == self.ran => self.run_at_fault(blame),
            Some((stage, blame)) => self.mir_at_fault(stage, blame),
            None => match self.run {
                RunResult::Obstructed(obstacle) => Verdict::Inconclusive(obstacle.into()),
                _ => Verdict::Agreed { shape: self.stages.last().and_then(|(_, seen)| seen.mir.as_ref()).map(shape) },
            },
        };
        if let Verdict::Failed(failure) = &mut verdict {
            failure.batch = batch;
            failure.awaits_blame =
                failure.blame == Blame::Unknown && matches!(&mir, Some(Err(doubt)) if doubt.kind().is_of_the_moment());
        }
        Judgement { verdict, mir }
    }

    /// MIR that is wrong in our interpreter alone proves nothing, beyond the static rules that it breaks.
    fn discount_what_no_run_shows(&mut self) {
        let (RunResult::Right(_), None, Some((_, seen))) = (&self.run, &self.unoptimised, self.stages.last_mut())
        else {
            return;
        };
        if seen.health == Health::Wrong {
            seen.violations.retain(|violation| violation.oracle() != Oracle::Output);
            (seen.health, seen.wrong) = (Health::Latent, None);
            if seen.violations.is_empty() {
                *seen = Inspection::unknown(Doubt::MirDisagrees);
            }
        }
    }

    fn run_at_fault(mut self, blame: Blame) -> Verdict {
        let RunResult::Wrong(run, symptom) = self.run else { unreachable!("the run is the wrong stage") };
        let (mir, broken_rules) = self.stages.pop().map_or_default(|(_, seen)| (seen.mir, seen.violations));
        let others = if self.case.is_evaluated() { Vec::new() } else { broken_rules };
        let is_sequential = blame == Blame::Vm
            && mir.as_ref().is_some_and(|mir| {
                let in_turn = interpret(self.case, mir, PhiOrder::Sequential);
                output::compare(&output::seen_from_outside(in_turn, self.case.usage.returned), &run) == Agreement::Same
            });
        let phi_order = if is_sequential { PhiOrder::Sequential } else { PhiOrder::Parallel };
        let failure = Failure::new(blame, Visibility::InRun, symptom);
        Failure { others, wrong: Some(run.clone()), shown: Some(run), mir, phi_order, ..failure }.into()
    }

    fn mir_at_fault(self, stage: Stage, blame: Blame) -> Verdict {
        let (_, seen) = self.stages.into_iter().find(|(seen, _)| *seen == stage).expect("the stage was inspected");
        let mut failure = seen.into_failure(blame, Visibility::InRun).expect("a faulty stage has a violation");
        match (self.run, self.unoptimised) {
            (RunResult::Wrong(run, symptom), _) => {
                failure.others.retain(|violation| violation.oracle() != Oracle::Output);
                if symptom.to_string() != failure.lead.to_string() {
                    failure.others.push(symptom);
                }
                failure.wrong.get_or_insert_with(|| run.clone());
                failure.shown = Some(run);
            }
            (RunResult::Right(_), Some(unoptimised)) => {
                failure.visibility = Visibility::WithoutOptimiser;
                failure.wrong.get_or_insert_with(|| unoptimised.clone());
                failure.shown = Some(unoptimised);
            }
            (RunResult::Right(run), None) => (failure.visibility, failure.shown) = (Visibility::InIr, Some(run)),
            // A run that was cut short counts only if the MIR shows that it could never have ended well.
            (RunResult::Obstructed(obstacle), _) => match (&failure.lead, &failure.wrong) {
                (Violation::Broke(breakage), _) => {
                    failure.shown = Some(Run::silent(Ending::Broke(breakage.clone())));
                    failure.wrong.clone_from(&failure.shown);
                }
                (_, Some(Run { ending: Ending::Endless, .. })) => failure.shown.clone_from(&failure.wrong),
                _ => return Verdict::Inconclusive(obstacle.into()),
            },
            (RunResult::Settled(verdict), _) => return verdict,
        }
        failure.into()
    }
}

/// A number for the control flow of a module, and for where it has PHIs.
fn shape(mir: &Module) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for function in mir.functions.iter() {
        function.block_ids().for_each(|block| function.successors(block).hash(&mut hasher));
        let mut merges: Vec<_> = function.phis().map(|(block, ..)| block).collect();
        merges.dedup();
        merges.hash(&mut hasher);
    }
    hasher.finish()
}
