//! The triage of one block of programs: confirm each failure, and recognise it or reduce it.

use hakofuzz_core::Limits;
use hakofuzz_engines::Engine;
use hakofuzz_judge::{Failure, Subject, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Doubt;
use hakofuzz_oracles::blame::Blame;

use crate::as_written;
use crate::defect::Defect;
use crate::effort::{Cut, Effort};
use crate::evidence::Evidence;
use crate::finding::{Exemplar, Finding};
use crate::known_fingerprints::{Fingerprint, KnownFingerprints, first_impression};
use crate::known_needs::{Guess, KnownNeeds};
use crate::needs::Uses;
use crate::reduction::reduce;
use crate::repeats::Frequency;
use crate::signature::Signature;

/// What became of a failing program.
#[derive(Debug)]
pub struct Triaged {
    /// The id of the finding that it counts for, or why it could not be judged after all.
    pub id: Result<String, Doubt>,
    /// The findings that were made on the way, with no program counted yet. They need not be new.
    pub findings: Vec<Finding>,
}

impl Triaged {
    fn known(id: String) -> Self {
        Self { id: Ok(id), findings: Vec::new() }
    }

    fn doubtful(doubt: Doubt) -> Self {
        Self { id: Err(doubt), findings: Vec::new() }
    }
}

impl From<Finding> for Triaged {
    fn from(finding: Finding) -> Self {
        Self { id: Ok(finding.signature.variant_id()), findings: vec![finding] }
    }
}

/// What it recognises stays inside the block.
pub struct Triage<'a> {
    /// Whether another bug that a reduction comes upon is reduced as well.
    pub follows_other_bugs: bool,
    effort: Effort<'a>,
    by_fingerprint: KnownFingerprints,
    by_needs: KnownNeeds,
    /// The evidence of the programs that have been reduced.
    reduced: Vec<Evidence>,
}

impl<'a> Triage<'a> {
    /// Starts with nothing recognised.
    pub fn new(effort: Effort<'a>) -> Self {
        let (by_fingerprint, by_needs) = (KnownFingerprints::default(), KnownNeeds::default());
        Self { follows_other_bugs: true, effort, by_fingerprint, by_needs, reduced: Vec::new() }
    }

    /// A number for each thing in a program that a native back end may refuse, or is known to get wrong.
    pub fn risks_of(&self, case: &Case) -> Vec<u64> {
        let uses = Uses::of(case);
        let mut risks: Vec<_> = uses.hashes().chain(self.by_needs.met_by(&uses.needs())).collect();
        risks.sort_unstable();
        risks.dedup();
        risks
    }

    /// Finds the finding that a failing program counts for.
    pub fn identify(&mut self, subject: &mut Subject, case: &Case, failure: &Failure) -> Result<Triaged, Cut> {
        self.effort.check()?;
        // Each step of its reduction would run out of time too.
        if failure.awaits_blame {
            return Ok(self.identify_at_once(subject.head.engine(), case, failure));
        }
        if let Some((flat, failure)) = subject.flattened(case, failure)? {
            return self.identify(subject, &flat, &failure);
        }
        if !case.is_editable() {
            let finding = as_written::explained(&mut subject.head, case, failure, self.effort)?;
            // This cannot be done later, from the text alone.
            return Ok(finding
                .signature
                .confirm(&mut subject.head, case)?
                .map_or_else(Triaged::doubtful, |()| finding.into()));
        }
        if self.goes_by_needs(subject.head.engine()) {
            return self.identify_by_needs(subject, case, failure);
        }
        self.identify_by_fingerprint(subject, case, failure)
    }

    /// Whether known bugs are told by their needs, which only a reduction finds, and not by fingerprints.
    fn goes_by_needs(&self, engine: &dyn Engine) -> bool {
        engine.capabilities().is_native() && self.effort.budget.is_some()
    }

    fn identify_by_fingerprint(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
    ) -> Result<Triaged, Cut> {
        let reduces = self.effort.budget.is_some();
        let fingerprint = Fingerprint::of(&mut subject.head, case, failure, reduces)?;
        let triaged = match self.by_fingerprint.guess(&fingerprint, reduces) {
            Some(id) => Triaged::known(id),
            None => self.investigate(subject, case, failure, &fingerprint.evidence)?,
        };
        if let Ok(id) = &triaged.id {
            self.by_fingerprint.learn(fingerprint, id, &triaged.findings);
        }
        Ok(triaged)
    }

    fn identify_by_needs(&mut self, subject: &mut Subject, case: &Case, failure: &Failure) -> Result<Triaged, Cut> {
        let evidence = Evidence::undiagnosed(subject.head.engine(), failure);
        let suspected = match self.by_needs.guess(case, &evidence) {
            Guess::Known(id) => return Ok(Triaged::known(id)),
            Guess::Open(suspected) => suspected,
        };
        let triaged = self.investigate(subject, case, failure, &evidence)?;
        triaged.findings.iter().for_each(|finding| self.by_needs.learn(finding, suspected));
        Ok(triaged)
    }

    /// Identifies a failure without running anything, for when the run has to end.
    pub fn identify_at_once(&self, engine: &dyn Engine, case: &Case, failure: &Failure) -> Triaged {
        if !case.is_editable() {
            return Finding { provisional: true, ..as_written::at_once(engine, case, failure, false) }.into();
        }
        let evidence = first_impression(engine, case, failure);
        let known = if self.goes_by_needs(engine) {
            self.by_needs.id_for(case, &evidence)
        } else {
            self.by_fingerprint.id_for(case, &evidence)
        };
        known.map(Triaged::known).unwrap_or_else(|| {
            let finding =
                Finding::new(Signature::of_unreduced(case, &evidence), Exemplar::of(engine, case, failure), failure);
            Finding { provisional: true, ..finding }.into()
        })
    }

    fn investigate(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
        evidence: &Evidence,
    ) -> Result<Triaged, Cut> {
        let frequency = Frequency::of(&mut subject.head, case, failure, self.effort.repeats_for(failure))?;
        if let Some(batch) = &failure.batch {
            if frequency == Frequency::Never {
                return self.investigate_batch(subject, batch, case, failure);
            }
            // The lowering of a batch can be right where that of the program alone is not, which shifts the blame.
            if failure.blame != Blame::Lowering
                && self.effort.budget.is_some()
                && let Some(alone) = subject.head.examine(case)?.failure()
            {
                return self.conclude(subject, case, &alone, frequency, evidence);
            }
        }
        self.conclude(subject, case, failure, frequency, evidence)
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
                    return self.investigate(subject, &whole, &shared, &first_impression(engine, &whole, &shared));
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
        let (finding, others) = self.reduce(subject, case, failure, frequency)?;
        let mut triaged = Triaged::from(finding);
        // Another bug that was met on the way is reduced too, if the block has seen nothing like it. Misprints are
        // everywhere.
        let is_new = |other: &Evidence| {
            !matches!(other.defect, Some(Defect::Misprint(_)))
                && self.reduced.iter().all(|known| !known.is_akin_to(other))
        };
        if self.follows_other_bugs
            && let Some((other, _)) = others.iter().find(|(_, evidence)| is_new(evidence))
            && let Some(failure) = subject.head.examine(other)?.failure()
            && subject.is_regression(other, &failure)?
        {
            let frequency = Frequency::of(&mut subject.head, other, &failure, self.effort.repeats)?;
            triaged.findings.push(self.reduce(subject, other, &failure, frequency)?.0);
        }
        Ok(triaged)
    }

    fn reduce(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        failure: &Failure,
        frequency: Frequency,
    ) -> Result<(Finding, Vec<(Case, Evidence)>), Cut> {
        let reduced = reduce(std::slice::from_mut(subject), case, failure, frequency, self.effort)?;
        if let Some(cut) = reduced.cut {
            return Err(cut);
        }
        if self.reduced.iter().all(|known| !known.is_akin_to(&reduced.evidence)) {
            self.reduced.push(reduced.evidence);
        }
        Ok((reduced.finding, reduced.others))
    }
}
