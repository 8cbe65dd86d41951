//! Counts of small numbers.

use serde::{Deserialize, Serialize};

/// How often each number occurred. Numbers above [`Histogram::CAP`] count as that.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(Vec<u64>);

impl Histogram {
    /// The highest number that is told apart.
    pub const CAP: usize = 500;

    /// Counts a number some `times`.
    pub fn count(&mut self, number: usize, times: u64) {
        let number = number.min(Self::CAP);
        if self.0.len() <= number {
            self.0.resize(number + 1, 0);
        }
        self.0[number] += times;
    }

    /// The middle number, or 0 if there is none.
    pub fn median(&self) -> usize {
        let (total, mut seen) = (self.0.iter().sum::<u64>(), 0);
        let is_past_half = |count: &u64| {
            seen += count;
            2 * seen >= total
        };
        self.0.iter().position(is_past_half).unwrap_or(0)
    }

    pub(super) fn add(&mut self, other: Self) {
        other.0.into_iter().enumerate().for_each(|(number, times)| self.count(number, times));
    }
}
