//! Feedback within one block of programs: more of what led somewhere new, less of what was refused or is known.
//!
//! Each feature and each origin keeps a count of how often its programs were a waste. A program is drawn again,
//! with a chance that grows with the waste of what it is made of. Programs that showed something new become seeds.
//! It starts afresh in each block, so that a run does not depend on how its blocks are shared out.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::generator::Language;
use crate::{Generator, Origin, Seed};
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
    Feature(Feature),
    Origin(Origin),
}

/// What a program is scored by.
fn ingredients(case: &Case, origin: Origin) -> impl Iterator<Item = (Group, Ingredient)> + use<> {
    let features = Features::of(&case.program);
    let (group, all) = (Group::of(features), features.iter().map(Ingredient::Feature));
    all.chain([Ingredient::Origin(origin)]).map(move |ingredient| (group, ingredient))
}

const DRAWS: u64 = 8;
/// A size in nodes. A larger program costs more to compile and reduce, and is more often refused or stopped by a
/// common bug, so it is drawn again more often.
const USUAL_COST: u64 = 85;
/// The same for a program that may go beyond the core subset, and so has more to declare and to print.
const USUAL_WIDER_COST: u64 = 170;
const MAX_FOUND: usize = 12;

/// What one block has learnt.
#[derive(Debug, Default)]
pub struct Feedback {
    overall: Score,
    scores: FxHashMap<(Group, Ingredient), Score>,
    shapes: FxHashSet<u64>,
    found: Vec<Seed>,
    /// How many seeds have been found. The newest replaces the oldest.
    finds: usize,
}

impl Feedback {
    /// Makes program number `index`, from the grammar, the idioms, the user's `corpus` and the seeds found so far.
    pub fn draw(&self, generator: &mut Generator, seed: u64, index: u64, corpus: &[Seed], case: &mut Case) -> Origin {
        let given: Vec<_> = corpus.iter().chain(&self.found).collect();
        let usual = if generator.language_of(index) == Language::Core { USUAL_COST } else { USUAL_WIDER_COST };
        let mut origin = Origin::Grammar;
        for variant in 0..DRAWS {
            origin = generator.seeded(seed, index, variant, &given, case);
            let scores = ingredients(case, origin).map(|key| self.scores.get(&key).copied().unwrap_or_default());
            let worst = scores.map(Score::worth).min().unwrap_or(1000);
            let relative = 1000 * worst / self.overall.worth().max(1);
            let roll = xxhash_rust::xxh3::xxh3_64_with_seed(&(index * DRAWS + variant).to_le_bytes(), seed) % 1000;
            let cost = (case.program.exprs.len() + case.program.stmts.len() + 10 * case.program.methods.len()) as u64;
            let for_size = (1000 * usual / cost.max(usual)).pow(4) / 1_000_000_000;
            // Some routes take nothing smaller than their idiom.
            let for_size =
                if matches!(origin, Origin::Idiom(_) | Origin::WiderIdiom(_)) { for_size.max(300) } else { for_size };
            if roll < (relative.pow(4) / 1_000_000_000 + 50).min(1000) * for_size / 1000 {
                break;
            }
        }
        origin
    }

    /// Takes note of how a program did. `corpus` is the number of the user's seeds.
    pub fn learn(&mut self, case: &Case, origin: Origin, gain: Yield, corpus: usize) {
        let wasted = u32::from(matches!(gain, Yield::KnownFinding | Yield::Refused));
        let count = |score: &mut Score| *score = Score { tried: score.tried + 1, wasted: score.wasted + wasted };
        count(&mut self.overall);
        ingredients(case, origin).for_each(|key| count(self.scores.entry(key).or_default()));

        let is_new = match gain {
            Yield::Agreed(Some(shape)) => self.shapes.insert(shape),
            other => other == Yield::NewFinding,
        };
        if let Some(seed) = is_new.then(|| Seed::new(case.program.clone())).flatten() {
            let place = self.finds % MAX_FOUND;
            self.finds += 1;
            let replaced = Ingredient::Origin(Origin::Given(corpus + place));
            self.scores.retain(|&(_, ingredient), _| ingredient != replaced);
            self.found.splice(place..(place + 1).min(self.found.len()), [seed]);
        }
    }
}
