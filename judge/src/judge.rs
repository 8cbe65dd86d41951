//! One worker's judge of one engine.

use std::time::{Duration, Instant};

use hakofuzz_engines::{
    Capabilities, Counters, Ending, Engine, Halt, Outcome, Reply, Route, Run, Session, Stage, Unit,
};
use hakofuzz_ir::mir::PhiOrder;
use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::{Blame, Health};
use hakofuzz_oracles::output;
use hakofuzz_oracles::{Doubt, Violation};

use crate::in_process::InProcess;
use crate::inspection::{Inspection, expected, interpret};
use crate::{Depth, Failure, Judgement, Observations, Screened, Verdict, Visibility, pipeline};

/// How long a program that passes is tried again.
const TIME_TO_PROVOKE: Duration = Duration::from_secs(20);

/// All that a process shows of a run.
#[derive(PartialEq, Eq)]
pub(crate) struct Transcript {
    pub output: String,
    pub exit_code: u8,
}

/// Judges programs on one engine. An error means that the work cannot go on; a wrong program is a [`Verdict`].
pub struct Judge<'e> {
    engine: &'e dyn Engine,
    capabilities: Capabilities,
    session: Box<dyn Session + 'e>,
    in_process: InProcess,
}

impl<'e> Judge<'e> {
    /// Opens a session of the engine.
    pub fn new(engine: &'e dyn Engine) -> Result<Self, Halt> {
        Ok(Self {
            engine,
            capabilities: engine.capabilities(),
            session: engine.session()?,
            in_process: InProcess::default(),
        })
    }

    /// The engine.
    pub fn engine(&self) -> &'e dyn Engine {
        self.engine
    }

    /// Judges several programs as fast as it can. They may share processes.
    pub fn screen(&mut self, cases: &[(&Case, Depth)], seen: &mut Observations) -> Screened {
        if self.capabilities.is_external() && cases.iter().all(|(case, _)| case.incomparable().is_none()) {
            let unit = if self.capabilities.batches { Unit::shareable } else { Unit::alone };
            let units: Vec<_> = cases.iter().map(|(case, _)| unit(case)).collect();
            return pipeline::judge_all(&mut *self.session, self.capabilities, cases, &units, seen);
        }
        let mut screened = Screened { judgements: Vec::with_capacity(cases.len()), halt: None };
        for &(case, depth) in cases {
            match self.observe(case, depth, seen) {
                Ok(judgement) => screened.judgements.push(Some(judgement)),
                Err(halt) => {
                    screened.judgements.resize(cases.len(), None);
                    return Screened { halt: Some(halt), ..screened };
                }
            }
        }
        screened
    }

    /// The verdicts of [`Self::screen`] at one depth, in the order of the programs.
    pub fn verdicts(&mut self, cases: &[Case], depth: Depth) -> Result<Vec<Verdict>, Halt> {
        let asked: Vec<_> = cases.iter().map(|case| (case, depth)).collect();
        let judgements = self.screen(&asked, &mut Observations::default()).complete()?;
        Ok(judgements.into_iter().map(|judgement| judgement.verdict).collect())
    }

    /// Those of some programs whose run is right. They may share processes.
    pub fn right_ones(&mut self, cases: Vec<Case>) -> Result<Vec<Case>, Halt> {
        let verdicts = self.verdicts(&cases, Depth::Run)?;
        let judged = cases.into_iter().zip(verdicts);
        Ok(judged.filter(|(_, verdict)| verdict.is_agreed()).map(|(case, _)| case).collect())
    }

    /// Judges one program alone, and measures its artefacts.
    fn observe(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Judgement, Halt> {
        if let Some(reason) = case.incomparable() {
            return Ok(Verdict::Inconclusive(reason.into()).into());
        }
        let Self { session, capabilities, in_process, .. } = self;
        // The generator keeps to the subset by itself.
        if case.written.is_some()
            && let Some(feature) = capabilities.subset.lacks(&case.program)
        {
            return Ok(Verdict::Inconclusive(Doubt::BeyondEngine(feature)).into());
        }
        if !capabilities.is_external() {
            return Ok(in_process.judge(&mut **session, capabilities.is_deterministic, case, depth, seen)?.into());
        }
        self.judge_unit(case, depth, Unit::alone(case), seen)
    }

    /// Takes the unit of one program through the stages of an external engine.
    fn judge_unit(
        &mut self,
        case: &Case,
        depth: Depth,
        unit: Unit,
        seen: &mut Observations,
    ) -> Result<Judgement, Halt> {
        let screened = pipeline::judge_all(&mut *self.session, self.capabilities, &[(case, depth)], &[unit], seen);
        Ok(screened.complete()?.remove(0))
    }

    /// Judges one program alone.
    pub fn judge(&mut self, case: &Case, depth: Depth) -> Result<Judgement, Halt> {
        self.observe(case, depth, &mut Observations::default())
    }

    /// The verdict of every oracle on one program.
    pub fn examine(&mut self, case: &Case) -> Result<Verdict, Halt> {
        Ok(self.judge(case, Depth::Full)?.verdict)
    }

    /// The same, with no shortcut in how the program is built and run. None if the engine never takes one.
    pub fn confirm(&mut self, case: &Case) -> Result<Option<Verdict>, Halt> {
        if !self.capabilities.is_native() || case.incomparable().is_some() {
            return Ok(None);
        }
        let unit = Unit { takes_no_shortcut: true, ..Unit::alone(case) };
        Ok(Some(self.judge_unit(case, Depth::Full, unit, &mut Observations::default())?.verdict))
    }

    /// The verdict of every oracle, tried again while it passes: up to `tries` times in all, and for a while at most.
    pub fn provoke(&mut self, case: &Case, tries: usize) -> Result<Judgement, Halt> {
        let start = Instant::now();
        let mut judgement = self.judge(case, Depth::Full)?;
        let tries = if self.capabilities.is_deterministic { 1 } else { tries };
        for _ in 1..tries {
            if !judgement.verdict.is_agreed() || start.elapsed() > TIME_TO_PROVOKE {
                break;
            }
            judgement = self.judge(case, Depth::Full)?;
        }
        Ok(judgement)
    }

    /// The failure of refusing a program that was right before. It is the back end's if that was given MIR.
    pub fn new_refusal(&mut self, case: &Case, reason: String) -> Result<Failure, Halt> {
        let is_mir = |reply: Reply| matches!(reply.outcome, Outcome::Mir(_));
        let was_given_mir =
            self.capabilities.is_native() && pipeline::ask_alone(&mut *self.session, Stage::Optimised, case, is_mir)?;
        Ok(Failure::newly_refused(reason, if was_given_mir { Blame::Backend } else { Blame::Lowering }))
    }

    /// Judges a program to a depth, and counts a refusal as a failure if `like` is one.
    pub fn judge_like(&mut self, case: &Case, depth: Depth, like: &Failure) -> Result<Verdict, Halt> {
        Ok(match (self.judge(case, depth)?.verdict, &like.lead) {
            (Verdict::Refused(reason), Violation::NewlyRefused(_)) => self.new_refusal(case, reason)?.into(),
            (verdict, _) => verdict,
        })
    }

    /// Judges a program only as far as is needed to see whether it fails `like` another. Where one stage's MIR
    /// shows that, nothing is run, so the answer is likely and not sure.
    pub fn retest(&mut self, case: &Case, like: &Failure) -> Result<Verdict, Halt> {
        let Capabilities { stages, shows_invalid_mir, .. } = self.capabilities;
        if !(self.capabilities.is_external() && shows_invalid_mir && like.shows_in_mir()) {
            let depth = if self.capabilities.is_external() { Depth::to_blame(like) } else { Depth::Full };
            return self.judge_like(case, depth, like);
        }
        let stage = if like.blame == Blame::Vm && stages.contains(Stage::Optimised) {
            Stage::Optimised
        } else {
            Stage::Lowered
        };
        let seen = pipeline::ask_alone(&mut *self.session, stage, case, |reply| Inspection::of(case, reply.outcome))?;
        Ok(foresee(case, seen, like))
    }

    /// What a program does on an external engine, if it comes to an end by itself.
    pub(crate) fn transcript(&mut self, case: &Case) -> Result<Option<Transcript>, Halt> {
        pipeline::ask_alone(&mut *self.session, self.capabilities.run(), case, |reply| match reply.outcome {
            Outcome::Ran(Run { output, ending: Ending::Complained { .. } }) if output.is_empty() => None,
            Outcome::Ran(Run { output, ending: Ending::Exited(code) | Ending::Complained { code, .. } }) => {
                Some(Transcript { output: output.into_owned(), exit_code: code })
            }
            _ => None,
        })
    }

    /// The route of each outermost loop of a program, in order, as far as the engine tells.
    pub fn routes(&mut self, case: &Case) -> Result<Vec<Route>, Halt> {
        self.session.routes(&Unit::alone(case))
    }

    /// What runs inside the compiler when it takes a program to a stage, if it was built to count that.
    pub fn counters(&mut self, stage: Stage, case: &Case) -> Result<Option<Counters>, Halt> {
        self.session.counters(stage, &Unit::alone(case))
    }

    /// The rules of the compiler's planner that a program meets, as far as the engine tells.
    pub fn planner_rules(&mut self, case: &Case) -> Result<Vec<String>, Halt> {
        self.session.planner_rules(&Unit::alone(case))
    }
}

/// The verdict that one stage's MIR suggests, for a program that may fail `like` another.
fn foresee(case: &Case, seen: Inspection, like: &Failure) -> Verdict {
    let agreed = Verdict::Agreed { shape: None };
    match (seen.health, &seen.mir) {
        (Health::Unknown, _) => seen.doubt.map_or(agreed, Verdict::Inconclusive),
        (Health::Right | Health::Latent, Some(mir)) if like.blame == Blame::Vm => {
            let run = interpret(case, mir, PhiOrder::Sequential);
            let Some(difference) = output::compare(&expected(case), &run).difference() else { return agreed };
            let failure = Failure::new(Blame::Vm, Visibility::InRun, difference.into());
            Failure { wrong: Some(run), phi_order: PhiOrder::Sequential, ..failure }.into()
        }
        (health, _) => {
            let visibility = match (health, like.visibility) {
                (Health::Wrong, Visibility::InRun | Visibility::InIr) => Visibility::InRun,
                (Health::Wrong, hidden) => hidden,
                _ => Visibility::InIr,
            };
            seen.into_failure(Blame::Lowering, visibility).map_or(agreed, Verdict::from)
        }
    }
}
