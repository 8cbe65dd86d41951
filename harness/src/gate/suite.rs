//! The programs of a gate.

use std::ops::Range;

use hakofuzz_generate::{Generator, Profile};
use hakofuzz_lang::Case;
use rustc_hash::FxHashSet;

use super::known::{KnownFile, hash};
use crate::input::Named;

/// The seed of the gate's programs. `run` never picks it by itself.
const SEED: u64 = 0x6761_7465;

/// The corpus, then generated programs, then those that only a known-findings file has.
#[derive(Debug)]
pub struct Suite {
    /// The programs.
    pub programs: Vec<Named>,
    /// The positions of the generated ones.
    pub generated: Range<usize>,
}

impl Suite {
    /// The most generated programs that a gate may have.
    pub const MAX_GENERATED: u64 = 100_000;

    /// How many generated programs a gate has by default.
    pub fn default_size(profile: Profile) -> u64 {
        match profile {
            Profile::Broad => 10_000,
            Profile::Hakorune => 1_000,
        }
    }

    /// The generator for a gate. Against a known-findings file of format 1, it makes the programs that were recorded.
    pub fn generator(profile: Profile, against: Option<&KnownFile>) -> Generator {
        if against.is_some_and(KnownFile::is_format_1) {
            Generator::core_only(profile)
        } else {
            Generator::new(profile)
        }
    }

    /// A corpus, the first `count` of the gate's generated programs, and the failing programs of a `known` file.
    pub fn new(corpus: Vec<Named>, mut generator: Generator, count: u64, known: Option<&KnownFile>) -> Self {
        let (first, mut programs) = (corpus.len(), corpus);
        let mut case = Case::default();
        for index in 0..count {
            generator.seeded(SEED, index, 0, &[], &mut case);
            programs.push(Named::text(format!("generated/{index}"), case.source()));
        }
        let generated = first..programs.len();
        if let Some(known) = known {
            let mut present: FxHashSet<_> = programs.iter().map(|named| hash(&named.source)).collect();
            let absent = known.programs().filter(|named| present.insert(hash(&named.source)));
            programs.extend(absent.map(|named| Named { name: format!("known/{}", hash(&named.source)), ..named }));
        }
        Self { programs, generated }
    }
}
