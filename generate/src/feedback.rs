//! Feedback within one block of programs: more of what led somewhere new, less of what was refused or is known.
//!
//! Each feature and each origin keeps a count of how often its programs were a waste. A program is drawn again,
//! with a chance that grows with the waste of what it is made of. Programs that showed something new become seeds.
//! It starts afresh in each block, so that a run does not depend on how its blocks are shared out.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::generator::Language;
use crate::{Generator, Origin, Profile, Seed};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};

/// What a program turned out to be worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    /// It was compared and agreed. The number, if the target gives one, stands for its routes and MIR shape.
    Agreed(Option<u64>),
    /// It showed a bug that the block had not seen.
    NewFinding,
    /// It showed a bug that the block has seen often.
    KnownFinding,
    /// It was refused.
    Refused,
}

/// Programs tried, and how many were a waste.
#[derive(Debug, Clone, Copy, Default)]
struct Score {
    tried: u32,
    wasted: u32,
}

impl Score {
    /// The share of useful programs in thousandths, starting from a belief that few are a waste.
    fn worth(self) -> u64 {
        u64::from(1000 * (self.tried - self.wasted + 5) / (self.tried + 6))
    }
}

/// Programs that are scored apart, since a compiler may take a construct in one of them and not in another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Core,
    WiderWithLoop,
    WiderWithoutLoop,
}

impl Group {
    fn of(features: Features) -> Self {
        if features.iter().all(Feature::is_core) {
            Self::Core
        } else if features.has(Feature::Loop) {
            Self::WiderWithLoop
        } else {
            Self::WiderWithoutLoop
        }
    }
}

/// Something that a program is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Ingredient {
    Feature(Group, Feature),
    Origin(Group, Origin),
    Risk(u64),
}

/// Gives a number for each thing in a program that the caller expects to matter, beyond its features.
pub type Risks<'a> = &'a dyn Fn(&Case) -> Vec<u64>;

/// What a program is scored by.
fn ingredients(case: &Case, origin: Origin, risks: Risks) -> impl Iterator<Item = Ingredient> + use<> {
    let features = Features::of(&case.program);
    let group = Group::of(features);
    let all = features.iter().map(move |feature| Ingredient::Feature(group, feature));
    all.chain([Ingredient::Origin(group, origin)]).chain(risks(case).into_iter().map(Ingredient::Risk))
}

const MAX_FOUND: usize = 12;

/// How choosy the feedback is, which depends on what a program costs the target.
struct Choice {
    /// How many programs are made, at most, for one that is taken.
    draws: u64,
    /// A size in nodes. A larger program costs more to compile and reduce, and is more often refused or stopped by a
    /// common bug, so it is drawn again more often.
    usual_cost: u64,
    /// The least chance in thousandths of an idiom, whatever its size, and of a program whose ingredients are a waste.
    least_for_an_idiom: u64,
    least_for_waste: u64,
}

impl Choice {
    /// A program that may go beyond the core subset has more to declare and to print. Some routes take nothing smaller
    /// than their idiom; a back end has no routes.
    fn of(profile: Profile, language: Language) -> Self {
        let for_a_vm = |usual_cost| Self { draws: 8, usual_cost, least_for_an_idiom: 300, least_for_waste: 50 };
        match (profile, language) {
            (Profile::Native, _) => Self { draws: 24, usual_cost: 65, least_for_an_idiom: 0, least_for_waste: 10 },
            (_, Language::Core) => for_a_vm(85),
            (_, Language::Wider) => for_a_vm(170),
        }
    }

    /// The chance in thousandths that a program of this size is taken.
    fn for_size(&self, case: &Case, origin: Origin) -> u64 {
        let cost = (case.program.exprs.len() + case.program.stmts.len() + 10 * case.program.methods.len()) as u64;
        let chance = (1000 * self.usual_cost / cost.max(self.usual_cost)).pow(4) / 1_000_000_000;
        if matches!(origin, Origin::Idiom(_) | Origin::WiderIdiom(_)) {
            chance.max(self.least_for_an_idiom)
        } else {
            chance
        }
    }
}

/// What one block has learnt.
#[derive(Debug, Default)]
pub struct Feedback {
    overall: Score,
    scores: FxHashMap<Ingredient, Score>,
    shapes: FxHashSet<u64>,
    found: Vec<Seed>,
    /// How many seeds have been found. The newest replaces the oldest.
    finds: usize,
}

impl Feedback {
    /// Makes program number `index` of a `seed`, from the grammar, the idioms, the user's `corpus` and the seeds found so far.
    pub fn draw(
        &self,
        generator: &mut Generator,
        (seed, index): (u64, u64),
        corpus: &[Seed],
        risks: Risks,
        case: &mut Case,
    ) -> Origin {
        let given: Vec<_> = corpus.iter().chain(&self.found).collect();
        let choice = Choice::of(generator.profile(), generator.language_of(index));
        let mut origin = Origin::Grammar;
        for variant in 0..choice.draws {
            origin = generator.seeded(seed, index, variant, &given, case);
            let roll =
                xxhash_rust::xxh3::xxh3_64_with_seed(&(index * choice.draws + variant).to_le_bytes(), seed) % 1000;
            let for_size = choice.for_size(case, origin);
            let for_worth =
                || (self.relative_worth(case, origin, risks).pow(4) / 1_000_000_000 + choice.least_for_waste).min(1000);
            if roll < for_size && roll < for_worth() * for_size / 1000 {
                break;
            }
        }
        origin
    }

    /// The worth of a program's worst ingredient, in thousandths of the worth of all programs.
    fn relative_worth(&self, case: &Case, origin: Origin, risks: Risks) -> u64 {
        let scores = ingredients(case, origin, risks).map(|key| self.scores.get(&key).copied().unwrap_or_default());
        1000 * scores.map(Score::worth).min().unwrap_or(1000) / self.overall.worth().max(1)
    }

    /// Takes note of how a program did. `corpus` is the number of the user's seeds.
    pub fn learn(&mut self, case: &Case, origin: Origin, gain: Yield, corpus: usize, risks: Risks) {
        let wasted = u32::from(matches!(gain, Yield::KnownFinding | Yield::Refused));
        let count = |score: &mut Score| *score = Score { tried: score.tried + 1, wasted: score.wasted + wasted };
        count(&mut self.overall);
        ingredients(case, origin, risks).for_each(|key| count(self.scores.entry(key).or_default()));

        let is_new = match gain {
            Yield::Agreed(Some(shape)) => self.shapes.insert(shape),
            other => other == Yield::NewFinding,
        };
        if let Some(seed) = is_new.then(|| Seed::new(case.program.clone())).flatten() {
            let place = self.finds % MAX_FOUND;
            self.finds += 1;
            let replaced = Origin::Given(corpus + place);
            self.scores
                .retain(|&ingredient, _| !matches!(ingredient, Ingredient::Origin(_, origin) if origin == replaced));
            self.found.splice(place..(place + 1).min(self.found.len()), [seed]);
        }
    }
}
