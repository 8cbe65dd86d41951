//! The triage of one block of programs: confirm each failure, and recognise it or reduce it.

use hakofuzz_core::Limits;
use hakofuzz_engines::Engine;
use hakofuzz_judge::{Failure, Subject, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Doubt;

use crate::as_written;
use crate::defect::Defect;
use crate::effort::{Cut, Effort};
use crate::evidence::Evidence;
use crate::finding::{Exemplar, Finding};
use crate::impression::Impression;
use crate::known_bugs::{Discovery, Form, Guess, KnownBugs, Resemblance, Trust};
use crate::reduction::{Reduced, reduce, reduce_roughly};
use crate::repeats::{Frequency, TRIES_TO_CLEAR};
use crate::signature::Signature;

/// What became of a failing program.
#[derive(Debug)]
pub struct Triaged {
    /// The id of the finding that it counts for, or why it could not be judged after all.
    pub id: Result<String, Doubt>,
    /// The findings that were made on the way, with no program counted yet. They need not be new. There is none if
    /// the id is a guess.
    pub findings: Vec<Finding>,
    /// How many reductions have ended at its bug.
    pub reductions: u32,
}

impl Triaged {
    fn guessed(known: &KnownBugs, id: String) -> Self {
        Self { reductions: known.reductions_of(&id), id: Ok(id), findings: Vec::new() }
    }

    fn doubtful(doubt: Doubt) -> Self {
        Self { id: Err(doubt), findings: Vec::new(), reductions: 0 }
    }
}

impl From<Finding> for Triaged {
    fn from(finding: Finding) -> Self {
        Self { id: Ok(finding.signature.variant_id()), findings: vec![finding], reductions: 0 }
    }
}

/// The triage of one block.
pub struct Triage<'a> {
    /// Whether another bug that a reduction comes upon is reduced as well.
    pub follows_other_bugs: bool,
    effort: Effort<'a>,
    /// The bugs that it started with, and its own discoveries.
    known: KnownBugs,
    discoveries: Vec<Discovery>,
}

impl<'a> Triage<'a> {
    /// Starts with some bugs known.
    pub fn new(effort: Effort<'a>, known: KnownBugs) -> Self {
        Self { follows_other_bugs: true, effort, known, discoveries: Vec::new() }
    }

    /// What its reductions have shown, in order.
    pub fn into_discoveries(self) -> Vec<Discovery> {
        self.discoveries
    }

    /// Finds the finding that a failing program counts for.
    pub fn identify(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
        trust: Trust,
    ) -> Result<Triaged, Cut> {
        self.effort.check()?;
        // Each step of its reduction would run out of time too.
        if failure.awaits_blame {
            return Ok(self.identify_at_once(subject.head.engine(), case, failure, trust));
        }
        if let Some((flat, failure)) = subject.flattened(case, failure)? {
            return self.identify(subject, &flat, &failure, trust);
        }
        if !case.is_editable() {
            let finding = as_written::explained(&mut subject.head, case, failure, self.effort)?;
            // This cannot be done later, from the text alone.
            return Ok(finding
                .signature
                .confirm(&mut subject.head, case)?
                .map_or_else(Triaged::doubtful, |()| finding.into()));
        }
        if self.effort.budget.is_none() {
            return self.identify_unreduced(subject, case, failure);
        }
        let evidence = Evidence::of(subject.head.engine(), case, failure);
        match self.recognise(subject, case, failure, &evidence, trust)? {
            Guess::Known(id) => Ok(Triaged::guessed(&self.known, id)),
            Guess::Open(checked) => {
                let triaged = self.investigate(subject, case, failure, &evidence)?;
                Ok(self.learn(triaged, checked))
            }
        }
    }

    /// Guesses at a failure as it is, and if that is to be checked, again after a rough reduction.
    fn recognise(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
        evidence: &Evidence,
        trust: Trust,
    ) -> Result<Guess, Cut> {
        if trust == Trust::Never {
            return Ok(Guess::Open(Vec::new()));
        }
        let impression = Impression::of(&mut subject.head, case, evidence.clone())?;
        let checked = match self.known.guess(case, Form::AsItIs, &impression, trust) {
            Guess::Open(checked) if trust == Trust::Ready && evidence.is_external => checked,
            guess => return Ok(guess),
        };
        let Some((rough, evidence)) = reduce_roughly(subject, case, failure, evidence.clone(), self.effort)? else {
            return Ok(Guess::Open(checked));
        };
        let impression = Impression::of(&mut subject.head, &rough, evidence)?;
        Ok(match self.known.guess(&rough, Form::RoughlyReduced, &impression, trust) {
            Guess::Known(id) => {
                self.note(Discovery::of_nothing_new(&id, checked));
                Guess::Known(id)
            }
            Guess::Open(further) => Guess::Open([checked, further].concat()),
        })
    }

    /// A failure with the signature of a known one is not tried again.
    fn identify_unreduced(&mut self, subject: &mut Subject, case: &Case, failure: &Failure) -> Result<Triaged, Cut> {
        let evidence = Evidence::of(subject.head.engine(), case, failure).simplified();
        let triaged = if self.known.reductions_of(&Signature::of_unreduced(case, &evidence).variant_id()) > 0 {
            self.conclude(subject, case, failure, Frequency::Always, &evidence)?
        } else {
            self.investigate(subject, case, failure, &evidence)?
        };
        Ok(self.learn(triaged, Vec::new()))
    }

    /// Takes note of the findings of a failure. The first is its own, and a check on these resemblances.
    fn learn(&mut self, mut triaged: Triaged, mut checked: Vec<Resemblance>) -> Triaged {
        for (position, finding) in triaged.findings.iter().enumerate() {
            let discovery = Discovery::of(&finding.signature, std::mem::take(&mut checked));
            let reductions = discovery.map_or(0, |discovery| self.note(discovery));
            if position == 0 {
                triaged.reductions = reductions;
            }
        }
        triaged
    }

    /// Gives how many reductions have now ended at its bug.
    fn note(&mut self, discovery: Discovery) -> u32 {
        self.discoveries.push(discovery.clone());
        self.known.learn(discovery)
    }

    /// Identifies a failure without running anything, for when the run has to end.
    pub fn identify_at_once(&self, engine: &dyn Engine, case: &Case, failure: &Failure, trust: Trust) -> Triaged {
        if !case.is_editable() {
            return Finding { provisional: true, ..as_written::at_once(engine, case, failure, false) }.into();
        }
        let impression = Impression::at_once(case, Evidence::of(engine, case, failure));
        // Only reductions tell what a bug needs.
        if self.effort.budget.is_some()
            && let Some(id) = self.known.guess_at_once(&impression, trust)
        {
            return Triaged::guessed(&self.known, id);
        }
        let signature = Signature::of_unreduced(case, &impression.evidence.simplified());
        Finding { provisional: true, ..Finding::new(signature, Exemplar::of(engine, case, failure), failure) }.into()
    }

    fn investigate(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
        evidence: &Evidence,
    ) -> Result<Triaged, Cut> {
        let (mut repeats, mut alone) = (self.effort.repeats_for(failure), None);
        // Other programs in its file can mend or break its lowering, which shifts the blame.
        if failure.batch.is_some() && self.effort.budget.is_some() {
            alone = subject.head.examine(case)?.failure();
            let has_come_again = alone.as_ref().is_some_and(|alone| alone.visibility == failure.visibility);
            repeats = if has_come_again { repeats.saturating_sub(1) } else { TRIES_TO_CLEAR };
        }
        match (Frequency::of(&mut subject.head, case, failure, repeats)?, &failure.batch) {
            (Frequency::Never, Some(batch)) => self.investigate_batch(subject, batch, case, failure),
            (frequency, _) => self.conclude(subject, case, alone.as_ref().unwrap_or(failure), frequency, evidence),
        }
    }

    /// A program that is right alone has failed among others, so their file as a whole is the failing program.
    fn investigate_batch(
        &mut self,
        subject: &mut Subject,
        batch: &str,
        case: &Case,
        failure: &Failure,
    ) -> Result<Triaged, Cut> {
        let engine = subject.head.engine();
        if let Ok(whole) = Case::parse(batch.to_owned(), Limits::DEFAULT) {
            match subject.head.examine(&whole)? {
                Verdict::Failed(shared) => {
                    let evidence = Evidence::of(engine, &whole, &shared).simplified();
                    return self.investigate(subject, &whole, &shared, &evidence);
                }
                Verdict::Inconclusive(doubt) => return Ok(Triaged::doubtful(doubt)),
                Verdict::Agreed { .. } | Verdict::Refused(_) => {}
            }
        }
        self.conclude(subject, case, failure, Frequency::Never, &Evidence::undiagnosed(engine, failure))
    }

    fn conclude(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
        frequency: Frequency,
        evidence: &Evidence,
    ) -> Result<Triaged, Cut> {
        let engine = subject.head.engine();
        if self.effort.budget.is_none() {
            let signature = match frequency {
                Frequency::Always => Signature::of_unreduced(case, evidence),
                _ => Signature::of_flaky(&Evidence::of_flaky(engine, failure)),
            };
            return Ok(Finding::new(signature, Exemplar::of(engine, case, failure), failure).into());
        }
        let reduced = self.reduce(subject, case, failure, frequency)?;
        let mut triaged = Triaged::from(reduced.finding);
        // Another bug that was met on the way is reduced too, if nothing like it is known. Misprints are
        // everywhere.
        let is_new = |other: &Evidence| {
            let is_known = other.is_akin_to(&reduced.evidence) || self.known.has_one_akin_to(other);
            !is_known && !matches!(other.defect, Some(Defect::Misprint(_)))
        };
        if self.follows_other_bugs
            && let Some((other, _)) = reduced.others.iter().find(|(_, evidence)| is_new(evidence))
            && let Some(failure) = subject.head.examine(other)?.failure()
            && subject.is_regression(other, &failure)?
        {
            let frequency = Frequency::of(&mut subject.head, other, &failure, self.effort.repeats)?;
            triaged.findings.push(self.reduce(subject, other, &failure, frequency)?.finding);
        }
        Ok(triaged)
    }

    fn reduce(
        &self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
        frequency: Frequency,
    ) -> Result<Reduced, Cut> {
        let mut reduced = reduce(std::slice::from_mut(subject), case, failure, frequency, self.effort)?;
        reduced.cut.take().map_or(Ok(reduced), Err)
    }
}
