//! From bytes to a sound program.

use arbitrary::Unstructured;
use hakofuzz_lang::{Case, Evaluator, parse};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::builder::{Builder, Tables};
use crate::dice::Dice;
use crate::seeds::{IDIOMS, LIMITS};
use crate::swarm::Swarm;
use crate::{Origin, Profile, Seed};

/// Makes programs, reusing its tables from one to the next.
#[derive(Debug, Default)]
pub struct Generator {
    profile: Profile,
    tables: Tables,
    evaluator: Evaluator,
}

/// More than nearly any program uses.
const BYTES_PER_PROGRAM: usize = 1024;
/// Attempts before the bytes are given up on. About one program in a hundred needs a second.
const ATTEMPTS: usize = 6;

impl Generator {
    /// A generator for one profile.
    pub fn new(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }

    /// Makes program number `index` of a seed, in `case`. Each `variant` is an independent draw.
    pub fn seeded(&mut self, seed: u64, index: u64, variant: u64, given: &[&Seed], case: &mut Case) -> Origin {
        let key = [seed, index, variant].map(u64::to_le_bytes);
        let mut bytes = [0; BYTES_PER_PROGRAM];
        Xoshiro256PlusPlus::seed_from_u64(xxhash_rust::xxh3::xxh3_64(key.as_flattened())).fill_bytes(&mut bytes);
        self.generate(&mut Unstructured::new(&bytes), given, case)
    }

    /// Makes a program from any bytes, in `case`. Some programs are mutants of the `given` seeds.
    pub fn generate(&mut self, bytes: &mut Unstructured, given: &[&Seed], case: &mut Case) -> Origin {
        case.written = None;
        let mut dice = Dice(bytes);
        let idioms = if self.profile == Profile::Broad { 3 } else { 45 };
        let origin = if dice.chance(given.len().min(40) as u8 + if given.is_empty() { 0 } else { 10 }) {
            Origin::Given(dice.below(given.len()))
        } else if dice.chance(idioms) {
            Origin::Idiom(dice.below(IDIOMS.len()))
        } else {
            Origin::Grammar
        };
        if (0..ATTEMPTS).any(|_| self.attempt(bytes, origin, given, case)) {
            return origin;
        }
        assert!(
            self.attempt(&mut Unstructured::new(&[]), Origin::Grammar, given, case),
            "the simplest program is sound"
        );
        Origin::Grammar
    }

    fn attempt(&mut self, bytes: &mut Unstructured, origin: Origin, given: &[&Seed], case: &mut Case) -> bool {
        let mut dice = Dice(bytes);
        let swarm = Swarm::roll(&mut dice, self.profile);
        let in_main = !dice.chance(if self.profile == Profile::Broad { 10 } else { 94 });
        let seed = match origin {
            Origin::Grammar => None,
            Origin::Idiom(index) => Some(&IDIOMS[index]),
            Origin::Given(index) => Some(given[index]),
        };
        if let Some(seed) = seed {
            let donor =
                dice.pick_any(given).filter(|_| dice.chance(50)).unwrap_or_else(|| &IDIOMS[dice.below(IDIOMS.len())]);
            case.program.clone_from(&seed.program);
            Builder::new(dice, swarm, &mut case.program, &mut self.tables).mutate(seed, donor, in_main);
            let Ok(program) = parse(&case.program.to_string()) else { return false };
            case.program = program;
        } else {
            case.program.clear();
            Builder::new(dice, swarm, &mut case.program, &mut self.tables).whole_program(self.profile, in_main);
        }
        case.evaluate(&mut self.evaluator, LIMITS);
        case.is_sound() && !case.output.is_empty()
    }
}
