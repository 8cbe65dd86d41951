//! The triage of one block of programs: confirm each failure, and recognise it or reduce it.

use hakofuzz_core::Limits;
use hakofuzz_engines::{Engine, Halt, Route};
use hakofuzz_judge::{Failure, Judge, Subject, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_oracles::blame::Blame;
use hakofuzz_oracles::{Doubt, Oracle};
use rustc_hash::FxHashMap;

use crate::as_written;
use crate::defect::Defect;
use crate::effort::{Cut, Effort};
use crate::evidence::Evidence;
use crate::finding::{Exemplar, Finding};
use crate::known_needs::{Guess, KnownNeeds};
use crate::mechanism::Mechanism;
use crate::needs::{Needs, Uses};
use crate::reduction::reduce;
use crate::repeats::Frequency;
use crate::signature::Signature;

/// What is known of a failing program before it is reduced.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Fingerprint {
    /// With only its most specific mechanism.
    evidence: Evidence,
    routes: Vec<Route>,
    /// The constructs that would lead its signature.
    constructs: Vec<Feature>,
    /// Any of these may have a bug of its own that looks like a known one.
    wider: Needs,
}

/// The finding that failures with one fingerprint have led to.
#[derive(Debug)]
struct Recognised {
    /// The id that the last of them was stored under.
    id: String,
    /// The id of its family.
    family: String,
    /// How many failures in a row have been counted for it.
    times: u32,
}

impl Recognised {
    /// A fingerprint is checked by reducing its 1st, 2nd, 8th, 32nd... program, and trusted in between.
    fn is_trusted(&self) -> bool {
        let next = self.times + 1;
        next > 2 && !(next.is_power_of_two() && next.trailing_zeros() % 2 == 1)
    }
}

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
    recognised: FxHashMap<Fingerprint, Recognised>,
    by_needs: KnownNeeds,
    /// The evidence of the programs that have been reduced.
    reduced: Vec<Evidence>,
}

impl<'a> Triage<'a> {
    /// Starts with nothing recognised.
    pub fn new(effort: Effort<'a>) -> Self {
        let (recognised, by_needs) = (FxHashMap::default(), KnownNeeds::default());
        Self { follows_other_bugs: true, effort, recognised, by_needs, reduced: Vec::new() }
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
        if subject.head.engine().capabilities().is_native() && self.effort.budget.is_some() {
            return self.identify_by_needs(subject, case, failure);
        }
        let fingerprint = self.fingerprint(&mut subject.head, case, failure)?;
        let is_telling = !fingerprint.evidence.mechanisms.is_empty() || fingerprint.evidence.defect.is_some();
        let triaged = match self.recognised.get(&fingerprint) {
            Some(known) if self.effort.budget.is_none() || (is_telling && known.is_trusted()) => {
                Triaged::known(known.id.clone())
            }
            _ => self.investigate(subject, case, failure, &fingerprint.evidence)?,
        };
        if let Ok(id) = &triaged.id
            && triaged.findings.iter().all(|finding| !finding.signature.flaky)
        {
            let known = self.recognised.get(&fingerprint);
            let reduced = triaged.findings.first().map(|finding| finding.signature.family_id());
            let family = reduced.or(known.map(|known| known.family.clone())).unwrap_or_default();
            let before = known.filter(|known| known.family == family).map_or(0, |known| known.times);
            self.recognised.insert(fingerprint, Recognised { id: id.clone(), family, times: before + 1 });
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
        if let Some(id) = self.by_needs.id_for(case, &evidence).filter(|_| engine.capabilities().is_native()) {
            return Triaged::known(id);
        }
        let is_telling = !evidence.mechanisms.is_empty() || evidence.defect.is_some();
        let wider = Needs::wider(case);
        let mut alike = self
            .recognised
            .iter()
            .filter(|(seen, _)| seen.evidence == evidence && seen.wider == wider)
            .map(|(_, known)| known);
        match alike.next() {
            Some(known) if is_telling && alike.all(|other| other.family == known.family) => {
                Triaged::known(known.id.clone())
            }
            _ => {
                let finding = Finding::new(
                    Signature::of_unreduced(case, &evidence),
                    Exemplar::of(engine, case, failure),
                    failure,
                );
                Finding { provisional: true, ..finding }.into()
            }
        }
    }

    fn fingerprint(&self, judge: &mut Judge, case: &Case, failure: &Failure) -> Result<Fingerprint, Halt> {
        let evidence = first_impression(judge.engine(), case, failure);
        let (mut routes, mut constructs) = (Vec::new(), Vec::new());
        let is_by_values = evidence.blame == Blame::Lowering && matches!(evidence.oracle, Oracle::Output | Oracle::Ssa);
        if self.effort.budget.is_some() && is_by_values {
            // A mechanism that only one kind of code can have needs no route to tell it from others.
            if !evidence.mechanisms.first().is_some_and(Mechanism::is_of_any_route) {
                routes = judge.routes(case)?;
                routes.sort();
                routes.dedup();
            }
            if evidence.mechanisms.is_empty() {
                let features = Features::of(&case.program);
                constructs
                    .extend([Feature::Shadowing, Feature::Not].into_iter().filter(|&feature| features.has(feature)));
            }
        }
        Ok(Fingerprint { evidence, routes, constructs, wider: Needs::wider(case) })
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
            !matches!(other.defect, Some(Defect::Misprint(_))) && self.reduced.iter().all(|known| !known.is_akin_to(other))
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

/// The evidence of an unreduced program, which many mechanisms fit by chance.
fn first_impression(engine: &dyn Engine, case: &Case, failure: &Failure) -> Evidence {
    let evidence = Evidence::of(engine, case, failure);
    Evidence { mechanisms: evidence.mechanisms.only_first(), ..evidence }
}
