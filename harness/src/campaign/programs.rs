//! Where a campaign's programs come from.

use std::path::PathBuf;

use hakofuzz_generate::Seed;

use crate::input::Named;
use crate::results::Inherited;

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
        /// The programs that an earlier run left. They come first, as they are.
        inherited: &'a [Inherited],
    },
    /// Files. Every oracle sees each, and each that fails is reduced.
    Files(&'a [PathBuf]),
    /// Texts. Every oracle sees each.
    Listed(&'a [Named]),
}

impl Programs<'_> {
    /// The first `count` programs of a seed.
    pub fn generated(seed: u64, count: u64) -> Self {
        Self::Generated { seed, count: Some(count), corpus: &[], inherited: &[] }
    }
}
