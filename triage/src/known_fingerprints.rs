//! The bugs that one block has met, by what can be seen of a failure without reducing it.

use hakofuzz_engines::{Engine, Halt, Route};
use hakofuzz_judge::{Failure, Judge};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use rustc_hash::FxHashMap;

use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::mechanism::Mechanism;
use crate::needs::Needs;

/// The evidence of an unreduced program, which many mechanisms fit by chance.
pub(crate) fn first_impression(engine: &dyn Engine, case: &Case, failure: &Failure) -> Evidence {
    let evidence = Evidence::of(engine, case, failure);
    Evidence { mechanisms: evidence.mechanisms.only_first(), ..evidence }
}

/// Whether it says more than that some value is wrong.
fn is_telling(evidence: &Evidence) -> bool {
    !evidence.mechanisms.is_empty() || evidence.defect.is_some()
}

/// What is known of a failing program before it is reduced.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint {
    /// With only its most specific mechanism.
    pub evidence: Evidence,
    routes: Vec<Route>,
    /// The constructs that would lead its signature.
    constructs: Vec<Feature>,
    /// Any of these may have a bug of its own that looks like a known one.
    wider: Needs,
}

impl Fingerprint {
    /// It goes into more detail in a run that `reduces`.
    pub fn of(judge: &mut Judge, case: &Case, failure: &Failure, reduces: bool) -> Result<Self, Halt> {
        let evidence = first_impression(judge.engine(), case, failure);
        let (mut routes, mut constructs) = (Vec::new(), Vec::new());
        let is_by_values = evidence.blame == Blame::Lowering && matches!(evidence.oracle, Oracle::Output | Oracle::Ssa);
        if reduces && is_by_values {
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
        Ok(Self { evidence, routes, constructs, wider: Needs::wider(case) })
    }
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

#[derive(Debug, Default)]
pub(crate) struct KnownFingerprints(FxHashMap<Fingerprint, Recognised>);

impl KnownFingerprints {
    /// The id of the finding that a failure counts for, unless it must be looked into.
    pub fn guess(&self, fingerprint: &Fingerprint, reduces: bool) -> Option<String> {
        let is_enough = |known: &&Recognised| !reduces || (is_telling(&fingerprint.evidence) && known.is_trusted());
        self.0.get(fingerprint).filter(is_enough).map(|known| known.id.clone())
    }

    /// The same without running anything, if all fingerprints with this evidence have led to one bug.
    pub fn id_for(&self, case: &Case, evidence: &Evidence) -> Option<String> {
        let wider = Needs::wider(case);
        let alike = self.0.iter().filter(|(seen, _)| seen.evidence == *evidence && seen.wider == wider);
        let mut alike = alike.map(|(_, known)| known);
        let first = alike.next()?;
        (is_telling(evidence) && alike.all(|other| other.family == first.family)).then(|| first.id.clone())
    }

    /// Takes note that a failure counts for `id`, with the findings that were made of it.
    pub fn learn(&mut self, fingerprint: Fingerprint, id: &str, findings: &[Finding]) {
        if findings.iter().any(|finding| finding.signature.flaky) {
            return;
        }
        let known = self.0.get(&fingerprint);
        let reduced = findings.first().map(|finding| finding.signature.family_id());
        let family = reduced.or(known.map(|known| known.family.clone())).unwrap_or_default();
        let before = known.filter(|known| known.family == family).map_or(0, |known| known.times);
        self.0.insert(fingerprint, Recognised { id: id.to_owned(), family, times: before + 1 });
    }
}
