//! Verdicts on engines that only lower. Their MIR is run in our interpreter, and results are compared exactly.

use hakofuzz_engines::{Attempt, Halt, Outcome, Run, Session, Stage, Unit};
use hakofuzz_ir::mir::{Interpreter, Module};
use hakofuzz_lang::Case;
use hakofuzz_lowering::Allocator;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_oracles::{Violation, boundary, determinism, equivalence, joinir, output, ownership, regions, ssa, types};

use crate::{Depth, Failure, Observations, Verdict, Visibility};

/// What the oracles have against one lowering.
#[derive(Default)]
struct Objections {
    violations: Vec<Violation>,
    wrong: Option<Run<'static>>,
}

impl Objections {
    fn add(&mut self, rules: impl IntoIterator<Item = impl Into<Violation>>) {
        self.violations.extend(rules.into_iter().map(Into::into));
    }

    fn is_empty(&self) -> bool {
        self.violations.is_empty()
    }

    fn into_failure(mut self, mir: Option<&Module>) -> Option<Failure> {
        self.violations.sort_by_key(Violation::oracle);
        let mut violations = self.violations.into_iter();
        let lead = violations.next()?;
        let shows = self.wrong.is_some() || matches!(lead, Violation::Broke(_));
        let failure = Failure::new(Blame::Lowering, if shows { Visibility::InRun } else { Visibility::InIr }, lead);
        Some(Failure { others: violations.collect(), wrong: self.wrong, mir: mir.cloned(), ..failure })
    }
}

/// The oracles, with the tables that they reuse from one program to the next.
#[derive(Debug, Default)]
pub(crate) struct InProcess {
    ssa: ssa::Checker,
    regions: regions::Checker,
    interpreter: Interpreter,
}

impl InProcess {
    /// Judges one program. An engine that `is_deterministic` is held to that.
    pub fn judge(
        &mut self,
        session: &mut dyn Session,
        is_deterministic: bool,
        case: &Case,
        depth: Depth,
        seen: &mut Observations,
    ) -> Result<Verdict, Halt> {
        let unit = [Unit::alone(case)];
        let mut earlier = Vec::new();
        if is_deterministic && depth == Depth::Full {
            session.produce(Stage::Lowered, &unit, &mut |reply| match reply.outcome {
                Outcome::Lowerings(attempts) => earlier.extend(attempts.map(|attempt| attempt.lowered.mir.clone())),
                Outcome::Mir(mir) => earlier.push(mir.module.into_owned()),
                _ => {}
            })?;
        }
        let mut verdict = None;
        session.produce(Stage::Lowered, &unit, &mut |reply| {
            verdict = Some(self.verdict_on(reply.outcome, &earlier, case, depth, seen));
        })?;
        match verdict.expect("an engine answers for each unit") {
            Verdict::Failed(_) if depth != Depth::Full && is_deterministic => {
                self.judge(session, true, case, Depth::Full, &mut Observations::default())
            }
            verdict => Ok(verdict),
        }
    }

    fn verdict_on(
        &mut self,
        outcome: Outcome,
        earlier: &[Module],
        case: &Case,
        depth: Depth,
        seen: &mut Observations,
    ) -> Verdict {
        let mut found = Objections::default();
        let mir = match outcome {
            Outcome::Lowerings(attempts) => return self.both_lowerings(&attempts, earlier, case, depth, seen),
            Outcome::Refused(reason) => return Verdict::Refused(reason),
            Outcome::Unable(obstacle) => return Verdict::Inconclusive(obstacle.into()),
            Outcome::Ran(_) => unreachable!("an engine answers for the stage that it is asked for"),
            Outcome::Broke(breakage) => {
                found.add([breakage]);
                None
            }
            Outcome::InvalidMir { message, gist } => {
                found.add([Violation::VerifierRejects { message, gist }]);
                None
            }
            Outcome::Mir(mir) => {
                seen.observe_phis(&mir.module);
                self.check_mir(&mir.module, earlier.first(), case, depth, &mut found);
                Some(mir.module)
            }
        };
        found.into_failure(mir.as_deref()).map_or(Verdict::Agreed { shape: None }, Verdict::from)
    }

    fn check_mir(&mut self, mir: &Module, earlier: Option<&Module>, case: &Case, depth: Depth, found: &mut Objections) {
        found.add(self.ssa.check(mir));
        if depth == Depth::Full {
            found.add(types::check(mir, case.lowered_limits()));
        }
        found.add(earlier.and_then(|earlier| determinism::check(earlier, mir)));
        let run = Run::from(self.interpreter.run(mir, &[], case.lowered_limits()));
        if let Some(difference) = output::compare(&case.expected().into(), &run).difference() {
            found.add([difference]);
            found.wrong = Some(run.into_owned());
        }
    }

    fn one_lowering(
        &mut self,
        attempt: &Attempt,
        earlier: Option<&Module>,
        case: &Case,
        depth: Depth,
        seen: &mut Observations,
    ) -> Objections {
        let (program, lowered) = (&case.program, attempt.lowered);
        let mut found = Objections::default();
        if let Some(panic) = &attempt.panic {
            found.add([panic.clone()]);
            found.add(boundary::check(program, lowered));
            return found;
        } else if attempt.refusal.is_some() {
            return found;
        }
        let is_observed = lowered.allocator == Allocator::JoinSpace;
        let mut outside_regions = Vec::new();
        for fragment in lowered.fragments.iter() {
            let ids = self.regions.check(fragment, lowered.allocator, &mut outside_regions);
            if is_observed {
                seen.observe_regions(fragment.plan.pattern, ids);
            }
        }
        found.add(outside_regions);
        if is_observed {
            seen.observe_phis(&lowered.mir);
        }
        self.check_mir(&lowered.mir, earlier, case, depth, &mut found);
        if depth == Depth::Full {
            found.add(ownership::check(program, lowered));
            found.add(boundary::check(program, lowered));
            found.add(joinir::check(program, lowered, &case.expected().into(), case.lowered_limits()));
        }
        found
    }

    fn both_lowerings(
        &mut self,
        [first, second]: &[Attempt; 2],
        earlier: &[Module],
        case: &Case,
        depth: Depth,
        seen: &mut Observations,
    ) -> Verdict {
        let against_first = self.one_lowering(first, earlier.first(), case, depth, seen);
        let against_second = self.one_lowering(second, earlier.get(1), case, depth, seen);
        let both_fail = !against_first.is_empty() && !against_second.is_empty();
        let (blamed, other, mut found) = if against_first.is_empty() && !against_second.is_empty() {
            (second, first, against_second)
        } else {
            (first, second, against_first)
        };
        let is_complete = |attempt: &Attempt| attempt.panic.is_none() && attempt.refusal.is_none();
        if depth == Depth::Full && is_complete(first) && is_complete(second) {
            found.add(equivalence::check(&blamed.lowered.mir, &other.lowered.mir));
        }
        match (found.into_failure(Some(&blamed.lowered.mir)), first.refusal.or(second.refusal)) {
            (Some(failure), _) => {
                Failure { lowering: (!both_fail).then(|| blamed.lowered.allocator.into()), ..failure }.into()
            }
            (None, Some(full)) => Verdict::Refused(full.to_string()),
            (None, None) => Verdict::Agreed { shape: None },
        }
    }
}
