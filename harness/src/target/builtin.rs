//! The two built-in lowerings, side by side.

use anyhow::Result;
use hakofuzz_lowering::faults::Fault;
use hakofuzz_lowering::{Allocator, Analysis, Lowerer};
use hakofuzz_oracles::{Violation, boundary, determinism, equivalence, joinir, ownership, regions};

use super::lowering::{MirJudge, failure};
use super::{Depth, Observations, Session, Target, panics};
use crate::{Blame, Case, Failure, Run, Verdict};

/// `legacy` and `join-space`. Quick judging is the output, SSA and region oracles on both.
#[derive(Debug, Clone, Copy, Default)]
pub struct BuiltIn {
    /// A historical bug to put back.
    pub fault: Option<&'static Fault>,
}

impl Target for BuiltIn {
    fn describe(&self) -> String {
        let fault = self.fault.map(|fault| format!(", with the fault {}", fault.name)).unwrap_or_default();
        format!("legacy and join-space{fault}")
    }

    fn session(&self) -> Result<Box<dyn Session + '_>> {
        let lowerers = [Allocator::Legacy, Allocator::JoinSpace].map(|allocator| Lowerer::new(allocator, self.fault));
        let (analysis, mir, regions) = Default::default();
        Ok(Box::new(Worker { fault: self.fault, lowerers, analysis, mir, regions }))
    }
}

struct Worker {
    fault: Option<&'static Fault>,
    lowerers: [Lowerer; 2],
    analysis: Analysis,
    mir: MirJudge,
    regions: regions::Checker,
}

impl Worker {
    /// Judges the lowering that has just run. Gives its run if that is wrong.
    fn inspect(
        &mut self,
        side: usize,
        case: &Case,
        depth: Depth,
        seen: &mut Observations,
        found: &mut Vec<Violation>,
    ) -> Option<Run> {
        let (program, lowered) = (&case.program, self.lowerers[side].lowered());
        let observed = lowered.allocator == Allocator::JoinSpace;
        for fragment in lowered.fragments.iter() {
            let usage = self.regions.check(fragment, lowered.allocator, found);
            let row = seen.regions[fragment.plan.pattern as usize].iter_mut().filter(|_| observed);
            row.zip(usage).for_each(|(total, count)| *total += count);
        }
        let wrong = self.mir.judge(case, &lowered.mir, depth, found);
        lowered.mir.functions.iter().filter(|_| observed).for_each(|function| seen.phis.observe(function));
        if depth == Depth::Full {
            found.extend(ownership::check(program, lowered));
            found.extend(boundary::check(program, lowered));
            found.extend(joinir::check(program, lowered, &case.expected(), case.lowered_limits()));
            let first = lowered.mir.clone();
            match panics::catch(|| self.lowerers[side].lower(program, &self.analysis)) {
                Ok(_) => found.extend(determinism::check(&first, &self.lowerers[side].lowered().mir)),
                Err(panic) => found.push(panic),
            }
        }
        wrong
    }
}

impl Session for Worker {
    fn judge(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Verdict> {
        if let Err(panic) = panics::catch(|| self.analysis.compute(&case.program)) {
            self.analysis = Analysis::default();
            return Ok(Failure::new("legacy", Blame::Lowering, panic).into());
        }
        let mut sides = [(Vec::new(), None), (Vec::new(), None)];
        let (mut refusal, mut finished) = (None, 0);
        for (side, (found, wrong)) in sides.iter_mut().enumerate() {
            match panics::catch(|| self.lowerers[side].lower(&case.program, &self.analysis)) {
                Ok(Ok(())) => {
                    finished += 1;
                    *wrong = self.inspect(side, case, depth, seen, found);
                }
                Ok(Err(full)) => refusal = Some(full.to_string()),
                Err(panic) => found
                    .extend([panic].into_iter().chain(boundary::check(&case.program, self.lowerers[side].lowered()))),
            }
        }
        if depth == Depth::Full && finished == 2 {
            let blamed = usize::from(sides[0].0.is_empty() && !sides[1].0.is_empty());
            let [a, b] = [blamed, 1 - blamed].map(|side| &self.lowerers[side].lowered().mir);
            sides[blamed].0.extend(equivalence::check(a, b));
        }

        let both = sides.iter().all(|(found, _)| !found.is_empty());
        let Some(side) = sides.iter().position(|(found, _)| !found.is_empty()) else {
            return Ok(refusal.map_or(Verdict::Agreed(None), Verdict::Refused));
        };
        if depth == Depth::Quick {
            return self.examine(case);
        }
        let (lowered, (found, wrong)) = (self.lowerers[side].lowered(), std::mem::take(&mut sides[side]));
        let name = if both { "legacy and join-space" } else { lowered.allocator.into() };
        Ok(failure(name, found, wrong, &lowered.mir).map_or(Verdict::Agreed(None), Verdict::from))
    }

    fn routes(&mut self, case: &Case, _: &Failure) -> Result<Vec<String>> {
        Ok(Analysis::of(&case.program).plans().iter().map(|plan| plan.pattern.to_string()).collect())
    }

    fn command(&self, _: &Failure) -> Vec<String> {
        let fault = self.fault.into_iter().flat_map(|fault| ["--fault", fault.name]);
        ["hakofuzz", "check", "--no-reduce"].into_iter().chain(fault).map(String::from).collect()
    }
}
