//! The long run. It keeps each right program that reaches something which few others have, and mutates the best.

use hakofuzz_engines::{Engine, Halt};
use hakofuzz_generate::{Generator, Seed, variant, with_every_value_printed, with_many_inputs};
use hakofuzz_lang::Case;
use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Candidate;
use super::reach::{Mark, Surveyor};
use crate::campaign::profile_for;

/// How many programs are generated before what they have shown is taken in, and how many are judged together.
const ROUND: u64 = 512;
const CHUNK: u64 = 32;
/// A mark makes programs worth keeping until this many have it.
const ENOUGH_PROGRAMS: u32 = 5;
/// A program is kept if such marks of it weigh this much.
const WORTH_KEEPING: f64 = 3.0;
/// How many programs are mutated in a round.
const SEEDS: usize = 150;
/// One program in so many is a variant of one of those, with more variables, types, exits and nesting.
const VARIANT_EVERY: u64 = 7;
/// A larger program, in expressions, costs too much and is too often wrong.
const MAX_SIZE: usize = 260;
/// The same for the compiler's work, which for some small programs is a hundred times the usual.
const MAX_WORK: f64 = 12.0;

/// The programs that have been kept.
#[derive(Default)]
pub(super) struct Pile {
    pub candidates: Vec<Candidate>,
    /// How many of them have each mark.
    counts: FxHashMap<Mark, u32>,
    texts: FxHashSet<u64>,
}

impl Pile {
    /// How many marks they have between them.
    pub fn reached(&self) -> usize {
        self.counts.len()
    }

    fn count(&self, mark: Mark) -> u32 {
        self.counts.get(&mark).copied().unwrap_or(0)
    }

    fn wants(&self, marks: &[Mark]) -> bool {
        marks.iter().filter(|&&mark| self.count(mark) < ENOUGH_PROGRAMS).map(|mark| mark.weight()).sum::<f64>()
            >= WORTH_KEEPING
    }

    fn add(&mut self, mut candidate: Candidate) {
        if self.wants(&candidate.marks)
            && self.texts.insert(xxhash_rust::xxh3::xxh3_64(candidate.case.source().as_bytes()))
        {
            // What hundreds of programs reach, any choice among them reaches too.
            candidate.marks.retain(|&mark| self.count(mark) < 40 * ENOUGH_PROGRAMS);
            candidate.marks.shrink_to_fit();
            candidate.marks.iter().for_each(|&mark| *self.counts.entry(mark).or_default() += 1);
            self.candidates.push(candidate);
        }
    }

    /// The programs that reach most of what is rare inside the compiler, for their size.
    fn seeds(&self) -> Vec<Seed> {
        let rarity = |candidate: &Candidate| {
            let inner = candidate.marks.iter().filter(|mark| matches!(mark, Mark::Counter(_) | Mark::Route(_)));
            inner.map(|&mark| mark.weight() / f64::from(self.count(mark)).powi(2)).sum::<f64>() / candidate.cost()
        };
        let mut ranked: Vec<_> = self.candidates.iter().map(|candidate| (rarity(candidate), candidate)).collect();
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        ranked.into_iter().filter_map(|(_, candidate)| Seed::new(candidate.case.program.clone())).take(SEEDS).collect()
    }
}

/// Those of some programs that are small enough, and whose run is right.
fn right_ones(surveyor: &mut Surveyor, mut cases: Vec<Case>) -> Result<Vec<Case>, Halt> {
    cases.retain(|case| case.program.exprs.len() <= MAX_SIZE);
    surveyor.judge.right_ones(cases)
}

/// The right programs among some, each in the most telling form that is still right.
fn most_telling(surveyor: &mut Surveyor, cases: Vec<Case>, seed: u64) -> Result<Vec<Case>, Halt> {
    let right = right_ones(surveyor, cases)?;
    let fuller = |(number, case): (u64, &Case)| {
        let printing = with_every_value_printed(case);
        with_many_inputs(printing.as_ref().unwrap_or(case), seed ^ number).or(printing)
    };
    let fuller = (0..).zip(&right).filter_map(fuller).collect();
    // A print can move a loop to another route, so the plain form stays in the running.
    Ok([right_ones(surveyor, fuller)?, right].concat())
}

/// Generates programs in rounds, and piles up those that are worth choosing from.
pub(super) fn explore(
    engine: &dyn Engine,
    coverage: Option<&dyn Engine>,
    seed: u64,
    programs: u64,
    bar: &ProgressBar,
) -> Result<Pile, Halt> {
    let mut pile = Pile::default();
    for start in (0..programs).step_by(ROUND as usize) {
        let (end, seeds) = (programs.min(start + ROUND), pile.seeds());
        let given: Vec<_> = seeds.iter().collect();
        let chunk = |first: u64| -> Result<Vec<Candidate>, Halt> {
            let (mut generator, mut surveyor) = (Generator::new(profile_for(engine)), Surveyor::new(engine, coverage)?);
            let generate = |index: u64| {
                let near = given.get(index as usize % SEEDS).filter(|_| index.is_multiple_of(VARIANT_EVERY));
                if let Some(case) = near.and_then(|near| variant(near, seed.rotate_left(32) ^ index)) {
                    return case;
                }
                let mut case = Case::default();
                generator.seeded(seed, index, 0, &given, &mut case);
                case
            };
            let cases: Vec<_> = (first..end.min(first + CHUNK)).map(generate).collect();
            bar.inc(cases.len() as u64);
            let mut wanted = Vec::new();
            for case in most_telling(&mut surveyor, cases, first << 8)? {
                let (mut marks, work) = surveyor.marks(&case)?;
                if work <= MAX_WORK && pile.wants(&marks) {
                    marks.extend(surveyor.further_marks(&case)?);
                    wanted.push(Candidate { case, marks, work });
                }
            }
            Ok(wanted)
        };
        let firsts: Vec<_> = (start..end).step_by(CHUNK as usize).collect();
        let found = firsts.into_par_iter().map(chunk).collect::<Result<Vec<_>, _>>()?;
        found.into_iter().flatten().for_each(|candidate| pile.add(candidate));
        bar.set_message(format!("{} kept", pile.candidates.len()));
    }
    Ok(pile)
}
