//! A share of a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of several runs that share out the blocks of a seed. Written `I/N`, counting from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The only shard of a run that is not shared out.
    pub const WHOLE: Self = Self { index: 1, count: 1 };
    const MAX: u32 = 10_000;

    /// How many shards its run has.
    pub fn count(self) -> u32 {
        self.count
    }

    /// All shards of the same run.
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.count).map(move |index| Self { index, ..self })
    }

    /// The block that this shard takes at its `turn`.
    pub(crate) fn block(self, turn: u64) -> u64 {
        turn * u64::from(self.count) + u64::from(self.index - 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        let valid = numbers.filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= Self::MAX);
        valid.ok_or_else(|| format!("expected I/N with I from 1 to N and N at most {}, such as 2/4", Self::MAX))
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/4".parse::<Shard>().map(|shard| [0, 1].map(|turn| shard.block(turn))), Ok([1, 5]));
        assert!(["0/4", "5/4", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
