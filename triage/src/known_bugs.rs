//! The bugs that reductions have shown, and the guess of which one a further failure has.
//!
//! A reduction costs as much as a hundred programs, and most failures are of a few common bugs. So a failure that has
//! all that a known bug needs is counted for that bug. Such guesses are checked by reducing some of them: fewer as
//! the checks show nothing new, and more again when one does.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use hakofuzz_engines::RouteKind;
use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::Blame;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::evidence::Evidence;
use crate::family::{Family, Symptom};
use crate::impression::Impression;
use crate::needs::{Needs, Uses};
use crate::signature::{Ground, Signature, Traits};

/// Each check that shows nothing new makes the next so many times less likely.
const BACKING_OFF: u64 = 4;
/// From this many such checks on it gets no less likely, so that a long run goes on looking.
const MOST_CHECKS: u32 = 4;

/// How readily a failure is counted for a known bug without being reduced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Whenever it has what the bug needs. This is for generated programs, which fail by the thousand.
    Ready,
    /// Only if it also has the bug's mechanism or defect, and one like it has been checked.
    Wary,
}

/// How well a failure fits a bug whose needs it meets. The best comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Some value goes wrong in both, though in other ways.
    Loose,
    WrongValue,
    Defect,
    Mechanism,
}

/// A bug, as its first reduction showed it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Bug {
    /// The id that it is stored under.
    id: String,
    traits: Traits,
    family: Family,
    /// How many reductions have ended at it.
    reductions: u32,
}

impl Bug {
    fn is(&self, other: &Self) -> bool {
        self.traits.stage() == other.traits.stage() && self.family == other.family
    }

    fn fit(&self, failure: &Impression) -> Option<Fit> {
        let (Self { traits, family, .. }, Impression { evidence, routes, constructs }) = (self, failure);
        let is_on_its_route = family.route.as_ref().is_none_or(|own| routes.iter().any(|route| route.name == *own));
        if traits.stage() != evidence.stage() || !is_on_its_route || !constructs.meet(&family.needs) {
            return None;
        }
        let has_its_defect = traits.defect == evidence.defect;
        match family.symptom {
            Symptom::Mechanism(mechanism) => evidence.mechanisms.has(mechanism).then_some(Fit::Mechanism),
            _ if has_its_defect && traits.defect.is_some() => Some(Fit::Defect),
            _ if has_its_defect => Some(Fit::WrongValue),
            _ => (self.may_show_in_any_value() && evidence.is_of_values()).then_some(Fit::Loose),
        }
    }

    /// Whether it lies in a construct, whose value may then be wrong, undefined or of the wrong type.
    fn may_show_in_any_value(&self) -> bool {
        let Family { symptom, needs, route } = &self.family;
        symptom.is_of_values() && route.is_none() && !needs.is_empty() && self.traits.blame != Blame::Backend
    }

    /// Whether it is only that a route goes wrong, as it may in several ways.
    fn is_vague(&self) -> bool {
        self.family.route.is_some() && self.family.symptom == Symptom::WrongValue
    }
}

/// Stands for the failures that are taken for one bug, and are alike in what else could matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Resemblance(u64);

impl Resemblance {
    fn of(bug: &Bug, failure: &Impression) -> Self {
        let routes: Vec<_> = failure.routes.iter().filter(|route| route.kind != RouteKind::Generic).collect();
        let mechanism = failure.evidence.mechanisms.first().filter(|mechanism| mechanism.is_specific());
        Self(rustc_hash::FxBuildHasher.hash_one((&bug.id, routes, mechanism)))
    }
}

/// What is thought of a failure before it is reduced.
pub(crate) enum Guess {
    /// It has the bug with this id, at which so many reductions have ended.
    Known { id: String, reductions: u32 },
    /// It must be reduced, perhaps only to check on a resemblance.
    Open(Option<Resemblance>),
}

/// What one reduction has shown.
#[derive(Debug, Clone)]
pub struct Discovery {
    checked: Option<Resemblance>,
    bug: Bug,
}

impl Discovery {
    /// None for a failure that says nothing of others: it is flaky, or needs the layout of its text.
    pub(crate) fn of(signature: &Signature, checked: Option<Resemblance>) -> Option<Self> {
        let is_telling = !signature.flaky && matches!(signature.ground, Ground::Reduced | Ground::Unreduced { .. });
        let (id, traits, family) = (signature.variant_id(), signature.traits.clone(), Family::of(signature));
        is_telling.then_some(Self { checked, bug: Bug { id, traits, family, reductions: 0 } })
    }
}

/// The bugs that have been reduced so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownBugs {
    bugs: Vec<Bug>,
    /// For each resemblance, how many checks in a row have shown nothing new.
    checks: BTreeMap<Resemblance, u32>,
}

impl KnownBugs {
    /// Takes note of a reduction, and gives how many have now ended at its bug.
    pub fn learn(&mut self, Discovery { checked, bug }: Discovery) -> u32 {
        let known = self.bugs.iter().position(|known| known.is(&bug));
        if let Some(resemblance) = checked {
            let checks = self.checks.entry(resemblance).or_default();
            *checks = if known.is_some() { *checks + 1 } else { 0 };
        }
        let position = known.unwrap_or_else(|| {
            self.bugs.push(bug);
            self.bugs.len() - 1
        });
        self.bugs[position].reductions += 1;
        self.bugs[position].reductions
    }

    /// Counts no more failures for the bug with this id.
    pub fn forget(&mut self, id: &str) {
        self.bugs.retain(|bug| bug.id != id);
    }

    /// A number for each thing in a program that a native back end may refuse, or is known to get wrong.
    pub fn risks_of(&self, case: &Case) -> Vec<u64> {
        let uses = Uses::of(case);
        let constructs: Needs = uses.needs();
        let of_the_back_end = self.bugs.iter().filter(|bug| bug.traits.blame == Blame::Backend);
        let met = of_the_back_end.filter(|bug| !bug.family.needs.is_empty() && constructs.meet(&bug.family.needs));
        uses.hashes().chain(met.map(|bug| xxh3_64(bug.id.as_bytes()))).collect()
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.bugs.iter().any(|bug| bug.id == id)
    }

    /// Whether some bug of the same stage breaks the same rule.
    pub(crate) fn has_one_akin_to(&self, evidence: &Evidence) -> bool {
        self.bugs.iter().any(|bug| bug.traits.stage() == evidence.stage() && bug.traits.defect == evidence.defect)
    }

    /// The bug that fits best. Of equal ones it is the commonest, or for a back end the one that asks the most.
    fn likeliest(&self, failure: &Impression, trust: Trust) -> Option<&Bug> {
        let least = if trust == Trust::Wary { Fit::Defect } else { Fit::Loose };
        let fitting = self.bugs.iter().filter_map(|bug| Some((bug.fit(failure).filter(|&fit| fit >= least)?, bug)));
        let asked = |bug: &Bug| if bug.traits.blame == Blame::Backend { bug.family.needs.len() } else { 0 };
        fitting.min_by_key(|&(fit, bug)| Reverse((fit, asked(bug), bug.reductions))).map(|(_, bug)| bug)
    }

    /// The guess for when there is no time for a check.
    pub(crate) fn guess_at_once(&self, failure: &Impression, trust: Trust) -> Guess {
        let known = |bug: &Bug| Guess::Known { id: bug.id.clone(), reductions: bug.reductions };
        self.likeliest(failure, trust).map_or(Guess::Open(None), known)
    }

    /// Whether a guess is checked depends on the program's text, and not on how many were guessed before it.
    pub(crate) fn guess(&self, case: &Case, failure: &Impression, trust: Trust) -> Guess {
        let Some(bug) = self.likeliest(failure, trust) else { return Guess::Open(None) };
        let resemblance = Resemblance::of(bug, failure);
        let credit = u32::from(trust == Trust::Ready && !bug.is_vague());
        let checks = credit + self.checks.get(&resemblance).copied().unwrap_or(0);
        if xxh3_64(case.source().as_bytes()).is_multiple_of(BACKING_OFF.pow(checks.min(MOST_CHECKS))) {
            Guess::Open(Some(resemblance))
        } else {
            Guess::Known { id: bug.id.clone(), reductions: bug.reductions }
        }
    }
}
