//! The predicate of a reduction: a smaller program still shows the same bug.
//!
//! A compiler run costs a thousand times what the reference does, so as much as possible is settled in process:
//! the mechanism that explains the failure must still be able to affect a candidate.

use std::collections::BTreeSet;

use hakofuzz_engines::{Ending, Halt, Route, Run};
use hakofuzz_judge::{Depth, Failure, Subject, Verdict, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::Features;
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_reduce::Predicate;
use rayon::prelude::*;

use crate::effort::{Cut, Effort};
use crate::evidence::Evidence;
use crate::mechanism::Mechanisms;
use crate::memo::{Answer, Memo};
use crate::needs::{self, Construct, Need};

/// How many bytes of an endless loop's output are compared.
const ENDLESS_OUTPUT: usize = 256;

/// How a candidate is put to the compiler.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Test {
    /// Once, looking only at the stage at fault where that is enough.
    Quick,
    /// Once, through every stage that its blame needs.
    Thorough,
    /// Up to this many times, since the failure comes and goes.
    Repeated(usize),
}

/// Why the predicate takes no more candidates.
#[derive(Debug)]
pub(crate) enum Spent {
    Budget,
    Cut(Cut),
}

impl<T: Into<Cut>> From<T> for Spent {
    fn from(cut: T) -> Self {
        Self::Cut(cut.into())
    }
}

pub(crate) struct SameBug<'a, 'e> {
    /// One for each candidate that can be tested at once.
    pub subjects: &'a mut [Subject<'e>],
    pub effort: Effort<'a>,
    pub like: &'a Failure,
    /// The constructs without which the result is of no interest, and whether the best program so far lacks one.
    pub wanted: &'a [Need],
    pub is_pointless: bool,
    pub test: Test,
    /// The route to stay on. One for a single shape is left by most edits, and its bugs are the rare ones.
    pub route: Option<Route>,
    /// Whether candidates are picked for the most specific mechanism alone, which rules out the most.
    pub is_focused: bool,
    /// Whether the reduction started beyond the core subset.
    pub is_wide: bool,
    /// The [`needs::hazards`] that the program had. Any other could bring a bug of its own.
    pub hazards: BTreeSet<Construct>,
    /// Whether mechanisms are left aside, and a type error may give way to another or to wrong output.
    pub is_loose: bool,
    /// The evidence and the wrong run of the best program so far.
    pub evidence: Evidence,
    pub wrong: Option<Run<'static>>,
    /// How many candidates were put to the compiler.
    pub runs: usize,
    /// Candidates that failed in another way, one for each kind of evidence.
    pub others: Vec<(Case, Evidence)>,
}

impl Predicate for SameBug<'_, '_> {
    type Stop = Spent;

    fn first_that_holds(&mut self, candidates: &[&Case]) -> Result<Option<usize>, Spent> {
        self.effort.check()?;
        if self.is_pointless {
            return Err(Spent::Budget);
        }
        let (like, test, memo) = (self.like, self.test, self.effort.memo);
        let answers: Vec<_> = match (&mut *self.subjects, candidates) {
            ([subject, ..], [only]) => vec![answer(subject, only, like, test, memo)?],
            (subjects, _) => {
                let pairs = subjects.par_iter_mut().zip(candidates);
                pairs.map(|(subject, case)| answer(subject, case, like, test, memo)).collect::<Result<_, _>>()?
            }
        };
        for (position, (candidate, answer)) in candidates.iter().zip(answers).enumerate() {
            if Some(self.runs) >= self.effort.budget {
                return Err(Spent::Budget);
            }
            self.runs += 1;
            if let Answer::Fails(evidence, wrong) = answer
                && self.accept(candidate, *evidence, wrong)?
            {
                self.is_pointless = !Need::are_all_in(self.wanted, candidate, self.like.blame);
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn might_hold(&self, candidate: &Case) -> Result<bool, Spent> {
        self.effort.check()?;
        let stops = matches!(self.wrong, Some(Run { ending: Ending::Failed(_), .. }));
        let must_show_a_value = self.evidence.oracle == Oracle::Output && self.evidence.defect.is_none() && !stops;
        let ends_silently = candidate.end.is_ok() && !candidate.usage.returned;
        let shows_nothing = candidate.output.is_empty() && candidate.usage.fuel <= 1 && ends_silently;
        // The way out of a wider construct may lead through a lowering's hazards.
        let may_add_hazards = self.is_wide && self.like.blame != Blame::Backend;
        if !may_add_hazards && !needs::hazards(candidate, self.like.blame).is_subset(&self.hazards) {
            return Ok(false);
        }
        let mechanisms = self.evidence.mechanisms;
        let suspects = if self.is_focused { mechanisms.only_first() } else { mechanisms };
        Ok(!(must_show_a_value && shows_nothing) && (suspects.is_empty() || suspects.could_affect(candidate)))
    }

    fn parallelism(&self) -> usize {
        self.subjects.len()
    }

    fn first_stride(&self) -> usize {
        if self.evidence.mechanisms.is_empty() { 2 } else { 8 }
    }
}

impl<'a, 'e> SameBug<'a, 'e> {
    /// The predicate for a program that fails `like` this, with this `evidence`.
    pub fn new(
        subjects: &'a mut [Subject<'e>],
        case: &Case,
        like: &'a Failure,
        evidence: Evidence,
        test: Test,
        effort: Effort<'a>,
    ) -> Self {
        Self {
            subjects,
            effort,
            like,
            wanted: &[],
            is_pointless: false,
            test,
            route: None,
            is_focused: true,
            is_wide: Features::beyond_core(&case.program).is_some(),
            hazards: needs::hazards(case, like.blame),
            is_loose: false,
            evidence,
            wrong: like.wrong.clone(),
            runs: 0,
            others: Vec::new(),
        }
    }

    /// Makes a failing candidate the best so far, if it fails as the best does.
    fn accept(&mut self, candidate: &Case, evidence: Evidence, wrong: Option<Run<'static>>) -> Result<bool, Halt> {
        if wrong.is_none() && self.like.wrong.is_some() {
            return Ok(false);
        }
        if let Test::Repeated(_) = self.test {
            return Ok(self.evidence.leads_to(&evidence));
        }
        // Otherwise a construct would be kept only because it makes the MIR unreadable.
        if self.is_wide && self.evidence.is_explained_by(&evidence, wrong == self.wrong) {
            (self.evidence, self.wrong) = (evidence.diagnosed(candidate, wrong.as_ref(), Mechanisms::ALL), wrong);
            return Ok(true);
        }
        let may_change = self.is_loose && self.evidence.may_show_as(&evidence);
        if !self.evidence.leads_to(&evidence) && !may_change {
            if wrong.is_some() && self.others.iter().all(|(_, known)| *known != evidence) {
                self.others.push((candidate.clone(), evidence));
            }
            return Ok(false);
        }
        let known = self.evidence.mechanisms;
        let suspects = if known.is_empty() && !self.is_loose { Mechanisms::ALL } else { known };
        let evidence = evidence.diagnosed(candidate, wrong.as_ref(), suspects);
        let keeps_a_mechanism = known.is_empty() || !evidence.mechanisms.is_empty();
        if !keeps_a_mechanism || !self.stays_on_route(candidate)? {
            return Ok(false);
        }
        (self.evidence, self.wrong) = (evidence, wrong);
        Ok(true)
    }

    fn stays_on_route(&mut self, case: &Case) -> Result<bool, Halt> {
        let Some(route) = &self.route else { return Ok(true) };
        self.runs += 1;
        Ok(self.subjects[0].head.routes(case)?.iter().all(|taken| taken == route))
    }
}

fn answer(subject: &mut Subject, case: &Case, like: &Failure, test: Test, memo: &Memo) -> Result<Answer, Halt> {
    if let Test::Repeated(tries) = test {
        return answer_with_repeats(subject, case, like, tries);
    }
    let engine = subject.head.engine();
    // A test depends on the failure that is looked for only through these.
    let sought = (like.blame, like.visibility, like.phi_order, like.lead.oracle(), like.shows_in_mir());
    // Against a BASE, only a regression counts as a failure.
    let base = subject.base.as_ref().map(|base| base.engine().describe());
    let question = format!("{} {base:?} {test:?} {sought:?}\n{}", engine.describe(), case.source());
    let key = xxhash_rust::xxh3::xxh3_128(question.as_bytes());
    if let Some(known) = memo.get(key) {
        return Ok(known);
    }
    let verdict = if test == Test::Quick {
        subject.head.retest(case, like)?
    } else {
        subject.head.judge_like(case, Depth::to_blame(like), like)?
    };
    let answer = match verdict {
        Verdict::Failed(failure) if subject.is_regression(case, &failure)? => {
            let is_hidden =
                failure.visibility == Visibility::WithoutOptimiser && like.visibility != Visibility::WithoutOptimiser;
            let evidence = Box::new(Evidence::undiagnosed(engine, &failure));
            Answer::Fails(evidence, failure.wrong.filter(|_| !is_hidden).map(shortened))
        }
        Verdict::Inconclusive(_) => return Ok(Answer::Passes),
        _ => Answer::Passes,
    };
    memo.insert(key, &answer);
    Ok(answer)
}

fn answer_with_repeats(subject: &mut Subject, case: &Case, like: &Failure, tries: usize) -> Result<Answer, Halt> {
    for _ in 0..tries {
        match subject.head.judge_like(case, Depth::to_see(like), like)? {
            Verdict::Agreed { .. } => {}
            Verdict::Failed(failure) if subject.is_regression(case, &failure)? => {
                return Ok(Answer::Fails(Box::new(Evidence::of_flaky(subject.head.engine(), &failure)), failure.wrong));
            }
            _ => break,
        }
    }
    Ok(Answer::Passes)
}

fn shortened(mut run: Run<'static>) -> Run<'static> {
    if run.ending == Ending::Endless {
        let end = run.output.floor_char_boundary(ENDLESS_OUTPUT);
        run.output.to_mut().truncate(end);
    }
    run
}
