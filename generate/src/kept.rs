//! A generated program that is kept as a seed. It is stored as its text.

use serde::{Deserialize, Serialize};

use crate::Seed;

/// A seed that is always made from its text, so that it has the same mutants after it has been stored and read.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Kept {
    source: String,
    /// None if the text cannot be a seed. That must not keep stored results from being read.
    pub seed: Option<Seed>,
}

impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl From<String> for Kept {
    fn from(source: String) -> Self {
        let program = hakofuzz_lang::parse(&source).ok().filter(|program| program.outside_reach().is_none());
        Self { seed: program.and_then(Seed::new), source }
    }
}

impl From<Kept> for String {
    fn from(kept: Kept) -> Self {
        kept.source
    }
}
