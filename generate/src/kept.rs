//! A generated program that is kept as a seed. It is stored as its text.

use serde::{Deserialize, Serialize};

use crate::Seed;

/// A seed that is always made from its text, so that it has the same mutants after it has been stored and read.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Kept {
    source: String,
    pub seed: Seed,
}

impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl TryFrom<String> for Kept {
    type Error = &'static str;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        let program = hakofuzz_lang::parse(&source).ok().filter(|program| program.outside_reach().is_none());
        Ok(Self { seed: program.and_then(Seed::new).ok_or("this program cannot be a seed")?, source })
    }
}

impl From<Kept> for String {
    fn from(kept: Kept) -> Self {
        kept.source
    }
}
