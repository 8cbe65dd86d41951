//! The bugs that reductions have shown, and the guess of which one a further failure has.
//!
//! A reduction costs as much as a hundred programs, and most failures are of a few common bugs. So a failure that has
//! all that a known bug needs is counted for that bug. Such guesses are checked by reducing some of them: fewer as
//! the checks show nothing new, and more again when one does.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::Blame;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::evidence::Evidence;
use crate::family::{Family, Symptom};
use crate::impression::Impression;
use crate::mechanism::Mechanism;
use crate::needs::{Need, Uses};
use crate::signature::{Ground, Signature, Traits};

/// Each check that shows nothing new makes the next so many times less likely.
const BACKING_OFF: u64 = 4;
/// From this many such checks on it gets no less likely, so that a long run goes on looking.
const MOST_CHECKS: u32 = 4;
/// Loops with this many statements and more are not told apart by their length.
const MANY_STATEMENTS: usize = 7;
/// A program of more statements is dear to reduce, so a check rather waits for a smaller one.
const LARGE: usize = 28;

/// How readily a failure is counted for a known bug without being reduced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Whenever it has what the bug needs. This is for generated programs, which fail by the thousand.
    Ready,
    /// Only if it also has the bug's mechanism or defect, and one like it has been checked.
    Wary,
    /// Never. This is for a program that matters by itself.
    Never,
}

/// The form in which a failing program is guessed at. The checks of each are counted apart, since a guess at the first
/// may be checked by one at the second, and that only by a whole reduction.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) enum Form {
    AsItIs,
    RoughlyReduced,
}

/// How well a failure fits a bug whose needs it meets. The best comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Some value goes wrong in both, though in other ways.
    Loose,
    WrongValue,
    Defect,
    Mechanism,
    /// It has nothing that would put it in another family.
    Exact,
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

    /// `families` are the failure's own, as it is.
    fn fit(&self, failure: &Impression, families: &[Family]) -> Option<Fit> {
        let (Self { traits, family, .. }, Impression { evidence, constructs, .. }) = (self, failure);
        let is_on_its_route = family.route.as_ref().is_none_or(|route| failure.is_on(route, traits));
        if traits.stage() != evidence.stage() || !is_on_its_route || !constructs.meet(&family.needs) {
            return None;
        }
        let has_its_defect = traits.defect == evidence.defect;
        // The value of a construct that is lowered wrongly may be wrong, undefined or of the wrong type.
        let is_of_a_construct = family.symptom.is_of_values() && family.unusual().next().is_some();
        match family.symptom {
            _ if families.iter().all(|own| own == family) => Some(Fit::Exact),
            Symptom::Mechanism(mechanism) => evidence.mechanisms.has(mechanism).then_some(Fit::Mechanism),
            _ if has_its_defect && traits.defect.is_some() => Some(Fit::Defect),
            _ if has_its_defect => Some(Fit::WrongValue),
            _ if is_of_a_construct && evidence.is_of_values() && traits.blame != Blame::Backend => Some(Fit::Loose),
            _ => None,
        }
    }
}

/// Stands for the failures that are taken for known bugs, and are alike in what could hide another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Resemblance(u64);

/// The known bug that a failure fits best.
struct Match<'a> {
    bug: &'a Bug,
    fit: Fit,
    failure: &'a Impression,
    families: Vec<Family>,
}

impl Match<'_> {
    fn resemblance(&self, form: Form) -> Resemblance {
        let (Self { bug, failure, families, .. }, hasher) = (self, rustc_hash::FxBuildHasher);
        let is_unexplained = |need: &Need| bug.family.needs.iter().all(|own| own.construct != need.construct);
        let kind = match failure.wider_constructs().into_iter().find(is_unexplained) {
            // That construct may have a bug of its own.
            Some(rarest) => hasher.hash_one((rarest, &bug.traits.defect)),
            // Such a route may have a bug for each thing that its shape lacks, and they show much alike.
            None if failure.is_on_a_route_for_one_shape() => {
                let is_moved = failure.evidence.mechanisms.has(Mechanism::StepMoved);
                hasher.hash_one((families, is_moved, failure.statements_in_loops.min(MANY_STATEMENTS)))
            }
            None if self.fit != Fit::Exact && !failure.routes().is_empty() => hasher.hash_one(families),
            None => hasher.hash_one((&bug.id, failure.mechanism())),
        };
        Resemblance(hasher.hash_one((form, kind)))
    }

    /// How many checks the fit is worth by itself: two if it is close, and fewer the likelier that it hides another bug.
    fn credit(&self) -> u32 {
        let Self { bug, failure, .. } = self;
        let has_another_mechanism = failure.mechanism().is_some_and(|it| !bug.traits.mechanisms.has(it));
        match self.fit {
            _ if !failure.wider_constructs().is_empty() => 1,
            Fit::Exact if failure.is_on_a_route_for_one_shape() => 1,
            Fit::Exact => 2,
            _ if has_another_mechanism || failure.is_on_a_route_for_one_shape() => 0,
            Fit::Mechanism => 2,
            Fit::Defect | Fit::WrongValue => 1,
            Fit::Loose => 0,
        }
    }
}

/// What is thought of a failure before it is reduced.
pub(crate) enum Guess {
    /// It has the bug with this id.
    Known(String),
    /// It must be reduced, perhaps only to check on some resemblances.
    Open(Vec<Resemblance>),
}

#[derive(Debug, Clone)]
enum Found {
    /// The bug at which a whole reduction ended, which may be new.
    Bug(Box<Bug>),
    /// The id of the known one that a rough reduction showed.
    Known(String),
}

/// What one reduction has shown.
#[derive(Debug, Clone)]
pub struct Discovery {
    checked: Vec<Resemblance>,
    found: Found,
}

impl Discovery {
    /// None for a failure that says nothing of others: it is flaky, or needs the layout of its text.
    pub(crate) fn of(signature: &Signature, checked: Vec<Resemblance>) -> Option<Self> {
        let is_telling = !signature.flaky && matches!(signature.ground, Ground::Reduced | Ground::Unreduced { .. });
        let (id, traits, family) = (signature.variant_id(), signature.traits.clone(), Family::of(signature));
        is_telling.then(|| Self { checked, found: Found::Bug(Box::new(Bug { id, traits, family, reductions: 0 })) })
    }

    pub(crate) fn of_nothing_new(id: &str, checked: Vec<Resemblance>) -> Self {
        Self { checked, found: Found::Known(id.to_owned()) }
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
    pub fn learn(&mut self, Discovery { checked, found }: Discovery) -> u32 {
        let known_before = self.bugs.len();
        let position = match found {
            Found::Known(id) => self.bugs.iter().position(|bug| bug.id == id),
            Found::Bug(bug) => Some(self.position_of(*bug)),
        };
        let is_new = position == Some(known_before);
        for resemblance in checked {
            let checks = self.checks.entry(resemblance).or_default();
            *checks = if is_new { 0 } else { *checks + 1 };
        }
        let Some(position) = position else { return 0 };
        self.bugs[position].reductions += 1;
        self.bugs[position].reductions
    }

    /// The position of a bug, which is added if need be.
    fn position_of(&mut self, bug: Bug) -> usize {
        self.bugs.iter().position(|known| known.is(&bug)).unwrap_or_else(|| {
            self.bugs.push(bug);
            self.bugs.len() - 1
        })
    }

    /// Counts no more failures for the bug with this id.
    pub fn forget(&mut self, id: &str) {
        self.bugs.retain(|bug| bug.id != id);
    }

    /// A number for each thing in a program that a native back end may refuse, or is known to get wrong.
    pub fn risks_of(&self, case: &Case) -> Vec<u64> {
        let uses = Uses::of(case);
        let constructs = uses.needs();
        let of_the_back_end = self.bugs.iter().filter(|bug| bug.traits.blame == Blame::Backend);
        let met = of_the_back_end.filter(|bug| !bug.family.needs.is_empty() && constructs.meet(&bug.family.needs));
        uses.hashes().chain(met.map(|bug| xxh3_64(bug.id.as_bytes()))).collect()
    }

    /// How many reductions have ended at the bug that is stored under an id.
    pub(crate) fn reductions_of(&self, id: &str) -> u32 {
        self.bugs.iter().find(|bug| bug.id == id).map_or(0, |bug| bug.reductions)
    }

    /// Whether some bug of the same stage breaks the same rule.
    pub(crate) fn has_one_akin_to(&self, evidence: &Evidence) -> bool {
        self.bugs.iter().any(|bug| bug.traits.stage() == evidence.stage() && bug.traits.defect == evidence.defect)
    }

    /// Of bugs that fit equally well it is the commonest, or for a back end the one that asks the most.
    fn best_match<'a>(&'a self, failure: &'a Impression, trust: Trust) -> Option<Match<'a>> {
        let least = match trust {
            Trust::Ready => Fit::Loose,
            Trust::Wary => Fit::Defect,
            Trust::Never => return None,
        };
        let families = failure.families();
        let fitting = self.bugs.iter().filter_map(|bug| Some((bug.fit(failure, &families)?, bug)));
        let asked = |bug: &Bug| if bug.traits.blame == Blame::Backend { bug.family.needs.len() } else { 0 };
        let (fit, bug) = fitting.min_by_key(|&(fit, bug)| Reverse((fit, asked(bug), bug.reductions)))?;
        (fit >= least).then_some(Match { bug, fit, failure, families })
    }

    /// The id of the bug that fits best, for when there is no time for a check.
    pub(crate) fn guess_at_once(&self, failure: &Impression, trust: Trust) -> Option<String> {
        self.best_match(failure, trust).map(|best| best.bug.id.clone())
    }

    /// Whether a guess is checked depends on the program's text, and not on how many were guessed before it.
    pub(crate) fn guess(&self, case: &Case, form: Form, failure: &Impression, trust: Trust) -> Guess {
        let Some(best) = self.best_match(failure, trust) else { return Guess::Open(Vec::new()) };
        let is_large = case.program.statement_count() > LARGE;
        let credit = if trust == Trust::Ready { best.credit() + u32::from(is_large) } else { 0 };
        let resemblance = best.resemblance(form);
        let checks = credit + self.checks.get(&resemblance).copied().unwrap_or(0);
        if xxh3_64(case.source().as_bytes()).is_multiple_of(BACKING_OFF.pow(checks.min(MOST_CHECKS))) {
            Guess::Open(vec![resemblance])
        } else {
            Guess::Known(best.bug.id.clone())
        }
    }
}

#[cfg(test)]
mod tests;
