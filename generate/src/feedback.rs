//! Steers the generator: less of what a compiler will refuse or is known to get wrong, and more of what led somewhere new.
//!
//! Making a program costs a small part of compiling it. So a program that is likely to be a waste is drawn again,
//! and of the few that remain, the one is taken that has the most which has seldom been tried.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Arc;

use hakofuzz_lang::Case;
use serde::{Deserialize, Serialize};

use crate::generator::Language;
use crate::ingredients::Ingredients;
use crate::kept::Kept;
use crate::predictor::Predictor;
use crate::tried::Tried;
use crate::{Generator, Origin, Profile, Seed};

/// How many programs are kept to be mutated. The newest replaces the oldest, which reached the commonest code.
const MAX_SEEDS: usize = 512;
/// How many of the user's seeds, and of the kept ones, are offered for one program. That sets their shares.
const CORPUS_OFFERED: usize = 32;
const KEPT_OFFERED: usize = 8;
/// One program in this many is not steered, so that no route is lost for looking like a waste.
const UNSTEERED_EVERY: u64 = 7;

/// What a program turned out to be worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    /// It was right, or showed a bug that is seldom seen.
    Useful,
    /// It showed a bug that has been seen often, and which may have hidden another.
    CommonBug,
    /// It was refused.
    Refused,
}

/// Gives a number for each thing in a program that the caller expects to matter, beyond its text.
pub type Risks<'a> = &'a dyn Fn(&Case) -> Vec<u64>;

/// How choosy the feedback is, which depends on what a program costs the target.
struct Choice {
    /// How many programs are made, at most, for one that is taken.
    draws: u64,
    /// How many of those must pass, so that the one with the most that is new can be picked.
    candidates: u32,
    /// A size in nodes. A larger program costs more to compile and reduce, and is more often refused or stopped by a
    /// common bug, so it is drawn again more often.
    usual_size: usize,
    /// The least chance of an idiom, whatever its size.
    least_for_an_idiom: f64,
    /// The least chance of a likely waste. It lets a wrong belief be put right.
    least_for_waste: f64,
}

impl Choice {
    /// A program that may go beyond the core subset has more to declare and to print. Some routes take nothing smaller
    /// than their idiom; a back end has no routes.
    fn of(profile: Profile, language: Language) -> Self {
        let usual = Self { draws: 96, candidates: 6, usual_size: 85, least_for_an_idiom: 0.3, least_for_waste: 0.05 };
        match (profile, language) {
            (Profile::Native, _) => {
                Self { draws: 72, candidates: 2, usual_size: 65, least_for_an_idiom: 0.0, least_for_waste: 0.01 }
            }
            (_, Language::Core) => usual,
            // Most ingredients are those of loops, so a wider choice would leave few programs without one.
            (_, Language::Wider) => Self { candidates: 2, usual_size: 170, ..usual },
        }
    }

    /// The same, but going by nothing that has been learnt.
    fn unsteered(self) -> Self {
        Self { candidates: 1, least_for_waste: 1.0, ..self }
    }

    /// The chance that a program of this size is taken.
    fn for_size(&self, case: &Case, origin: Origin) -> f64 {
        let chance = squared(squared(self.usual_size as f64 / size_of(case).max(self.usual_size) as f64));
        match origin {
            Origin::Idiom(_) | Origin::ProbedIdiom(_) | Origin::WiderIdiom(_) => chance.max(self.least_for_an_idiom),
            Origin::Grammar | Origin::SmallLoop | Origin::Given(_) => chance,
        }
    }
}

fn size_of(case: &Case) -> usize {
    case.program.exprs.len() + case.program.stmts.len() + 10 * case.program.methods.len()
}

/// Its size to the power of 3/4, since a part of the compiler's work is the same for any program.
fn cost_of(case: &Case) -> f64 {
    let root = (size_of(case) as f64).sqrt();
    root * root.sqrt()
}

/// Unlike `powi`, this gives the same on every machine.
fn squared(number: f64) -> f64 {
    number * number
}

/// A number that is as good as random, for one decision about a program.
fn roll(seed: u64, decision: impl std::hash::Hash) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&rustc_hash::FxBuildHasher.hash_one(decision).to_le_bytes(), seed)
}

/// The positions of up to `most` of `all` things in a row, from a place that `roll` picks.
fn some_of(all: usize, most: usize, roll: u64) -> impl Iterator<Item = usize> {
    (0..all.min(most)).map(move |offset| (roll as u32 as usize + offset) % all)
}

/// What the programs so far have taught.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    refusals: Predictor,
    common_bugs: Predictor,
    tried: Tried,
    kept: VecDeque<Arc<Kept>>,
}

impl Feedback {
    /// Makes program number `index` of a `seed`, from the grammar, the idioms, the user's `corpus` and the kept programs.
    pub fn draw(
        &self,
        generator: &mut Generator,
        (seed, index): (u64, u64),
        corpus: &[Seed],
        risks: Risks,
        case: &mut Case,
    ) -> Ingredients {
        let mut choice = Choice::of(generator.profile(), generator.language_of(index));
        if generator.profile() != Profile::Native && index.is_multiple_of(UNSTEERED_EVERY) {
            choice = choice.unsteered();
        }
        let own = some_of(corpus.len(), CORPUS_OFFERED, roll(seed, ("corpus", index))).map(|at| &corpus[at]);
        let kept = some_of(self.kept.len(), KEPT_OFFERED, roll(seed, ("kept", index)));
        let given: Vec<_> = own.chain(kept.filter_map(|at| self.kept[at].seed.as_ref())).collect();
        let (mut best, mut candidates, mut draft) = (None, 0, Case::default());
        for variant in 0..choice.draws {
            let origin = generator.seeded(seed, index, variant, &given, &mut draft);
            let is_the_last_chance = variant + 1 == choice.draws && best.is_none();
            let needed = if is_the_last_chance { 0.0 } else { (roll(seed, (index, variant)) % 1000) as f64 / 1000.0 };
            let for_size = choice.for_size(&draft, origin);
            if needed > for_size {
                continue;
            }
            let ingredients = Ingredients::of(&draft.program, name(origin, &given), &risks(&draft));
            let worth = self.worth(&ingredients).max(choice.least_for_waste);
            if needed > for_size * worth {
                continue;
            }
            let merit = worth.sqrt() * self.tried.novelty(&ingredients) / cost_of(&draft);
            if best.as_ref().is_none_or(|&(most, _)| merit > most) {
                std::mem::swap(case, &mut draft);
                best = Some((merit, ingredients));
            }
            candidates += 1;
            if candidates == choice.candidates {
                break;
            }
        }
        best.expect("the last draw is taken if no other was").1
    }

    /// The chance that a program is taken for what it is made of.
    fn worth(&self, ingredients: &Ingredients) -> f64 {
        let is_compiled = 1.0 - self.refusals.chance(ingredients);
        let has_no_common_bug = 1.0 - self.common_bugs.chance(ingredients);
        squared(squared(is_compiled * has_no_common_bug))
    }

    /// Takes note of how a program did.
    pub fn learn(&mut self, ingredients: &Ingredients, gain: Yield) {
        self.tried.add(ingredients);
        self.refusals.learn(ingredients, gain == Yield::Refused);
        if gain != Yield::Refused {
            self.common_bugs.learn(ingredients, gain == Yield::CommonBug);
        }
    }

    /// Keeps a program to be mutated.
    pub fn add_seed(&mut self, source: &str) {
        self.kept.push_back(Arc::new(source.to_owned().into()));
        if self.kept.len() > MAX_SEEDS {
            self.kept.pop_front();
        }
    }
}

/// A number for what a program was made from, which for a given seed does not depend on its place among the others.
fn name(origin: Origin, given: &[&Seed]) -> u64 {
    match origin {
        Origin::Given(position) => {
            roll(0, given[position].program.exprs.values().map(std::mem::discriminant).collect::<Vec<_>>())
        }
        built_in => roll(0, built_in),
    }
}
