//! The programs of a gate.

use std::ops::Range;

use hakofuzz_generate::{Generator, Profile, native_sweeps};
use hakofuzz_lang::Case;
use rustc_hash::FxHashSet;

use super::known::{KnownFile, hash};
use super::suite_file::SuiteFile;
use crate::input::{Checks, Named};

/// The seed of the gate's programs. `run` never picks it by itself.
const SEED: u64 = 0x6761_7465;
/// How many programs a gate of the built-in lowerings has by default.
const BUILT_IN_SIZE: u64 = 10_000;
/// For every so many programs, a native back end gets one more of its own.
const FOR_ONE_NATIVE: usize = 2;

/// Where the gate's own programs come from: those that were chosen, and after them as many generated ones as are wanted.
#[derive(Debug)]
pub struct Stock {
    chosen: Vec<Named>,
    generator: Generator,
    /// Whether a back end is tested too, which refuses most of the others.
    is_native: bool,
}

impl Stock {
    /// The stock for a compiler that suits `profile`. A binary gets the programs of a `file`, or the built-in ones.
    pub fn new(profile: Profile, file: Option<SuiteFile>) -> Self {
        let chosen = match profile {
            Profile::Broad => Vec::new(),
            Profile::Hakorune | Profile::Native => file.unwrap_or_else(SuiteFile::built_in).with_the_written(),
        };
        let is_native = profile == Profile::Native;
        Self { chosen, generator: Generator::new(if is_native { Profile::Hakorune } else { profile }), is_native }
    }

    /// The programs that a known-findings file of format 1 has recorded.
    pub fn of_format_1(profile: Profile) -> Self {
        Self { chosen: Vec::new(), generator: Generator::core_only(profile), is_native: false }
    }

    fn take(self, count: Option<u64>) -> Vec<Named> {
        let Self { mut chosen, mut generator, is_native } = self;
        let count = count.unwrap_or(if chosen.is_empty() { BUILT_IN_SIZE } else { chosen.len() as u64 });
        chosen.truncate(count as usize);
        let mut case = Case::default();
        for index in 0..count - chosen.len() as u64 {
            generator.seeded(SEED, index, 0, &[], &mut case);
            chosen.push(Named { checks: Checks::Mir, ..Named::text(format!("generated/{index}"), case.source()) });
        }
        if !is_native {
            return chosen;
        }
        let in_turns = chosen.chunks(FOR_ONE_NATIVE).zip(for_a_back_end());
        in_turns.flat_map(|(others, native)| others.iter().cloned().chain([native])).collect()
    }
}

/// The sweeps for a back end, and then its mix of programs.
fn for_a_back_end() -> impl Iterator<Item = Named> {
    let (mut generator, mut case) = (Generator::new(Profile::Native), Case::default());
    let generated = (0..).map(move |index| {
        generator.seeded(SEED, index, 0, &[], &mut case);
        (index.to_string(), case.source().into_owned())
    });
    let all = native_sweeps().into_iter().chain(generated);
    all.map(|(name, text)| Named { checks: Checks::Run, ..Named::text(format!("native/{name}"), text) })
}

/// The corpus, then the gate's own programs, then those that only a known-findings file has.
#[derive(Debug)]
pub struct Suite {
    /// The programs.
    pub programs: Vec<Named>,
    /// The positions of the gate's own.
    pub own: Range<usize>,
    /// How many of those were asked for, if not the usual number.
    pub count: Option<u64>,
}

impl Suite {
    /// The most programs of its own that a gate may have.
    pub const MAX_OWN: u64 = 100_000;

    /// A corpus, the first `count` programs of a stock, and the failing programs of a `known` file.
    pub fn new(corpus: Vec<Named>, stock: Stock, count: Option<u64>, known: Option<&KnownFile>) -> Self {
        let (first, mut programs) = (corpus.len(), corpus);
        programs.extend(stock.take(count.map(|count| count.min(Self::MAX_OWN))));
        let own = first..programs.len();
        if let Some(known) = known {
            let mut present: FxHashSet<_> = programs.iter().map(|named| hash(&named.source)).collect();
            let absent = known.programs().filter(|named| present.insert(hash(&named.source)));
            programs.extend(absent.map(|named| Named { name: format!("known/{}", hash(&named.source)), ..named }));
        }
        Self { programs, own, count }
    }
}
