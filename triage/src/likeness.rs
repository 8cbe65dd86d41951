//! Whether another program fails as a finding did, and not through another bug.
//!
//! Only a reduction can say so, since it sheds whatever its bug does not need: if it sheds what the finding's program
//! is made of, the bug is another. Reductions are dear, so evidence first rules out what it can, and orders the rest.

use hakofuzz_engines::{Halt, Route};
use hakofuzz_judge::{Depth, Failure, Judge, Observations, Subject};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use rustc_hash::FxHashMap;

use crate::defect::Defect;
use crate::effort::Effort;
use crate::evidence::Evidence;
use crate::family::{Family, Symptom};
use crate::mechanism::{Mechanism, Mechanisms};
use crate::needs::{Need, Needs, Tier};
use crate::reduction::{Reduced, reduce_while_it_has};
use crate::repeats::Frequency;
use crate::signature::{Ground, Signature};

/// How well a failure fits a finding, before it is reduced. The best comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fit {
    /// It has the finding's defect, or the finding's mechanism gives exactly its wrong output.
    Telling,
    /// Nothing speaks against it.
    Possible,
}

/// What failures of one bug tend to have in common. Few of each kind need be reduced.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Kind {
    /// How well they fit.
    pub fit: Fit,
    evidence: Evidence,
    routes: Vec<Route>,
    wider: Needs,
}

/// A failure that may be the finding's bug.
#[derive(Debug)]
pub struct Candidate {
    /// Its kind.
    pub kind: Kind,
    /// If the finding's mechanism fits it, how many others do.
    rivals: usize,
    case: Case,
    failure: Failure,
}

impl Candidate {
    /// The likeliest come first, then those that the fewest other mechanisms fit, and then the quickest to reduce.
    pub fn order(&self) -> (Fit, usize, usize) {
        (self.kind.fit, self.rivals, self.case.program.exprs.len())
    }
}

/// A finding, as the measure of other failures.
#[derive(Debug)]
pub struct Likeness {
    signature: Signature,
    family: Family,
    features: Features,
}

impl Likeness {
    /// The likeness of a finding, with its smallest program.
    pub fn new(signature: &Signature, smallest: &Case) -> Self {
        let mut signature = signature.clone();
        if signature.ground == Ground::Unrecorded {
            signature.recover(smallest);
        }
        Self { family: Family::of(&signature), signature, features: Features::of(&smallest.program) }
    }

    fn mechanism(&self) -> Option<Mechanism> {
        self.signature.traits.mechanisms.first()
    }

    /// Whether a program has all constructs of the finding's own.
    pub fn has_the_constructs(&self, case: &Case) -> bool {
        let features = Features::of(&case.program);
        self.features.iter().all(|feature| features.has(feature))
    }

    /// Whether the finding's mechanism, if it has one, would change what a program does.
    pub fn could_show_in(&self, case: &Case) -> bool {
        let mechanisms = self.signature.traits.mechanisms.only_first();
        mechanisms.is_empty() || mechanisms.could_affect(case)
    }

    /// Whether the finding is that programs are newly refused for this reason.
    pub fn is_refused_for(&self, reason: &str) -> bool {
        self.signature.traits.defect.as_ref().is_some_and(|own| own.is(&Defect::Refusal(reason.to_owned())))
    }

    /// A lowering's wrong value may be printed, stop the run, or be undefined.
    fn is_by_values(&self) -> bool {
        let traits = &self.signature.traits;
        traits.blame == Blame::Lowering && matches!(traits.oracle, Oracle::Output | Oracle::Ssa)
    }

    /// A failure as a candidate, unless its evidence rules it out.
    pub fn candidate(&self, judge: &mut Judge, case: Case, failure: Failure) -> Result<Option<Candidate>, Halt> {
        let (traits, evidence) = (&self.signature.traits, Evidence::of(judge.engine(), &case, &failure));
        let has_its_defect = evidence.oracle == traits.oracle && traits.has_defect(evidence.defect.as_ref());
        let is_by_values = self.is_by_values() && matches!(evidence.oracle, Oracle::Output | Oracle::Ssa);
        let has_its_blame = evidence.blame == traits.blame || [evidence.blame, traits.blame].contains(&Blame::Unknown);
        if !has_its_blame || !(has_its_defect || is_by_values) {
            return Ok(None);
        }
        let mut routes = if traits.blame == Blame::Lowering { judge.routes(&case)? } else { Vec::new() };
        routes.sort();
        routes.dedup();
        if self
            .family
            .route
            .as_ref()
            .is_some_and(|own| !routes.is_empty() && routes.iter().all(|route| route.name != *own))
        {
            return Ok(None);
        }
        let is_telling = has_its_defect && self.mechanism().is_none_or(|mechanism| evidence.mechanisms.has(mechanism));
        let fit = if is_telling { Fit::Telling } else { Fit::Possible };
        let rivals = if is_telling { evidence.mechanisms.iter().skip(1).count() } else { 0 };
        let evidence = evidence.simplified();
        Ok(Some(Candidate { kind: Kind { fit, evidence, routes, wider: Needs::wider(&case) }, rivals, case, failure }))
    }

    /// Reduces a candidate, and gives its smallest program if that has the finding's bug.
    pub fn confirm(&self, subject: &mut Subject, candidate: &Candidate, effort: Effort) -> Result<Option<Case>, Halt> {
        let Candidate { case, failure, .. } = candidate;
        let alone = match failure.batch {
            Some(_) => subject.head.judge(case, Depth::Full)?.verdict.failure(),
            None => Some(failure.clone()),
        };
        let Some(failure) = alone else { return Ok(None) };
        let frequency = Frequency::of(&mut subject.head, case, &failure, effort.repeats)?;
        let wanted: Vec<_> = self.family.unusual().cloned().collect();
        let reduced = reduce_while_it_has(&wanted, std::slice::from_mut(subject), case, &failure, frequency, effort)?;
        effort.stop.check()?;
        let is_its_bug = self.is_the_bug_of(&reduced)
            && reduced.finding.signature.confirm(&mut subject.head, &reduced.case)?.is_ok();
        let title = &reduced.finding.title;
        tracing::debug!(
            "a {:?} candidate reduces to {title:?}; the same bug: {is_its_bug}\n{}",
            candidate.kind.fit,
            reduced.case.source()
        );
        Ok(is_its_bug.then_some(reduced.case))
    }

    /// Whether the `variants` of a confirmed program bear that out. Several mechanisms can fit one small program, but
    /// only that of its bug goes on fitting as variables and prints are added.
    pub fn is_borne_out_by(&self, judge: &mut Judge, variants: &[Case]) -> Result<bool, Halt> {
        let Some(own) = self.mechanism().filter(|own| own.is_specific()) else { return Ok(true) };
        let cases: Vec<_> = variants.iter().map(|case| (case, Depth::Run)).collect();
        let judgements = judge.screen(&cases, &mut Observations::default()).complete()?;
        let mut fits = FxHashMap::<Mechanism, usize>::default();
        for (case, judgement) in variants.iter().zip(judgements) {
            let wrong = judgement.verdict.failure().and_then(|failure| failure.wrong);
            let fitting = wrong.map_or_default(|wrong| Mechanisms::ALL.that_give(case, &wrong));
            fitting
                .iter()
                .filter(|mechanism| mechanism.is_specific())
                .for_each(|mechanism| *fits.entry(mechanism).or_default() += 1);
        }
        tracing::debug!("the mechanisms that fit its variants: {fits:?}");
        let own = fits.get(&own).copied().unwrap_or(0);
        Ok(fits.values().all(|&rival| rival <= own + own / 4 + 1))
    }

    /// What a half fix leaves needs more than the finding did, but no less.
    fn is_the_bug_of(&self, reduced: &Reduced) -> bool {
        let (own, other) = (&self.signature, &reduced.finding.signature);
        if own.traits.blame != other.traits.blame || own.flaky != other.flaky {
            return false;
        }
        let family = Family::of(other);
        if own.traits.blame == Blame::Backend {
            let is_needed = |own: &Need| family.needs.iter().any(|other| other.construct == own.construct);
            return self.family.symptom == family.symptom && self.family.needs.iter().all(is_needed);
        }
        let is_wide = |signature: &Signature| signature.constructs.of_tier(Tier::Wider).next().is_some();
        let goes_wrong_alike = match (&self.family.symptom, &family.symptom) {
            _ if is_wide(own) && self.is_by_values() && reduced.evidence.is_of_a_wrong_value() => true,
            // A wider construct may have a bug of its own.
            _ if is_wide(other)
                && !is_wide(own)
                && own.traits.defect.is_none()
                && own.traits.blame == Blame::Lowering =>
            {
                self.mechanism().is_some() && self.mechanism() == other.traits.mechanisms.first()
            }
            // A fix may stop short of inner loops, which a family would not credit with a mechanism.
            (Symptom::Mechanism(_), _)
                if other.is_of_a_loop_as_written() && other.constructs.has(Feature::NestedLoop) =>
            {
                self.family.symptom == Symptom::of(&other.traits)
            }
            (Symptom::Defect(own), Symptom::Defect(other)) => own.is(other),
            (own, other) => own == other,
        };
        let has_its_needs = self.family.needs.iter().all(|need| other.constructs.contains(&need.construct));
        let mut spellings = other.constructs.of_tier(Tier::Spelling);
        let has_no_other_cause = is_wide(own) || spellings.all(|need| own.constructs.contains(&need.construct));
        let is_on_its_route = self.family.route.is_none() || self.family.route == other.route;
        family == self.family
            || self.family.takes_in(&family)
            || (goes_wrong_alike && has_its_needs && has_no_other_cause && is_on_its_route)
    }
}
