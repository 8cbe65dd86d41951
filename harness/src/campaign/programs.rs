//! Where a campaign's programs come from, and how they are cut into blocks.

use std::ops::Range;
use std::path::PathBuf;

use hakofuzz_generate::{Profile, Seed};

use crate::input::Named;

/// The size of a block of texts.
const LISTED: u64 = 64;
/// Blocks start small, so that a short run still keeps every job and shard busy, and double in size after every
/// few, since feedback and the recognition of repeats get better as a block goes on.
const FIRST: u64 = 16;
const PER_SIZE: u64 = 2;
const DOUBLINGS: u64 = 8;
/// A back end has dozens of common bugs, which each block must reduce anew. So its blocks are large from the start.
const NATIVE: u64 = 8_192;

/// The numbers of the generated programs in a block.
fn generated(block: u64) -> Range<u64> {
    let start = |block: u64| {
        let doublings = (block / PER_SIZE).min(DOUBLINGS);
        FIRST * PER_SIZE * ((1 << doublings) - 1) + (block - doublings * PER_SIZE) * (FIRST << doublings)
    };
    start(block)..start(block + 1)
}

/// Where a campaign's programs come from.
#[derive(Debug, Clone, Copy)]
pub enum Programs<'a> {
    /// The generator. The costlier oracles see a share of these.
    Generated {
        /// The seed.
        seed: u64,
        /// How many, or none for no end.
        count: Option<u64>,
        /// The user's programs to mutate.
        corpus: &'a [Seed],
    },
    /// Files. Every oracle sees each, and each that fails is reduced.
    Files(&'a [PathBuf]),
    /// Texts. Every oracle sees each.
    Listed(&'a [Named]),
}

impl Programs<'_> {
    /// The first `count` programs of a seed.
    pub fn generated(seed: u64, count: u64) -> Self {
        Self::Generated { seed, count: Some(count), corpus: &[] }
    }

    /// The numbers of the programs in a block. Empty past the last.
    pub(super) fn block(&self, block: u64, profile: Profile) -> Range<u64> {
        let (range, count) = match *self {
            Self::Generated { count, .. } if profile == Profile::Native => {
                let count = count.unwrap_or(u64::MAX);
                let size = count.div_ceil(2).clamp(1, NATIVE);
                (size * block..size * (block + 1), count)
            }
            Self::Generated { count, .. } => (generated(block), count.unwrap_or(u64::MAX)),
            Self::Files(files) => (block..block + 1, files.len() as u64),
            Self::Listed(texts) => (LISTED * block..LISTED * (block + 1), texts.len() as u64),
        };
        range.start..range.end.min(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_cover_every_program_once_and_stop_growing() {
        assert_eq!(generated(0), 0..16);
        assert!(
            (0..200).all(|block| generated(block).end == generated(block + 1).start && !generated(block).is_empty())
        );
        assert_eq!(generated(100).count(), 4096);
    }

    #[test]
    fn a_back_end_has_two_blocks_or_else_large_ones() {
        let blocks = |count| [0, 1, 2].map(|block| Programs::generated(0, count).block(block, Profile::Native));
        assert!(
            matches!(blocks(5), [first, second, third] if (first.clone(), second.clone()) == (0..3, 3..5) && third.is_empty())
        );
        assert_eq!(blocks(100_000), [0..8_192, 8_192..16_384, 16_384..24_576]);
    }
}
