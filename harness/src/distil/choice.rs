//! Chooses programs greedily, for what they add to those before them and for what they cost.
//!
//! To reach a piece of the compiler is not yet to notice a slip in it. So a mark still counts, for less, when other
//! programs have it already.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hakofuzz_lang::Case;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::Mark;

/// What a mark is worth to each further program, as a share of what it was worth to the one before.
const DECAY: f64 = 0.55;

/// A right program, with what it reaches.
pub(super) struct Candidate {
    pub case: Case,
    pub marks: Vec<Mark>,
    /// The compiler's work for it, of which its start is 1.
    pub work: f64,
}

impl Candidate {
    pub fn cost(&self) -> f64 {
        1.0 + self.work
    }
}

/// The positions of at most `keep` candidates, the most valuable first.
pub(super) fn choose(candidates: &[Candidate], keep: usize) -> Vec<usize> {
    let mut times = FxHashMap::<Mark, i32>::default();
    // Positive floats are ordered as their bits are.
    let value = |times: &FxHashMap<Mark, i32>, position: usize| {
        let worth = |mark: &Mark| mark.weight() * DECAY.powi(times.get(mark).copied().unwrap_or(0));
        (candidates[position].marks.iter().map(worth).sum::<f64>().abs() / candidates[position].cost()).to_bits()
    };
    let mut queue: BinaryHeap<_> =
        (0..candidates.len()).map(|position| (value(&times, position), Reverse(position))).collect();
    let mut chosen = Vec::new();
    while chosen.len() < keep
        && let Some((earlier, Reverse(position))) = queue.pop()
    {
        // Values only fall, so one that has not fallen is the best.
        let now = value(&times, position);
        if now < earlier {
            queue.push((now, Reverse(position)));
            continue;
        }
        candidates[position].marks.iter().for_each(|&mark| *times.entry(mark).or_default() += 1);
        chosen.push(position);
    }
    chosen
}

/// How many marks some candidates have between them.
pub(super) fn reached_by<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> usize {
    candidates.flat_map(|candidate| &candidate.marks).collect::<FxHashSet<_>>().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_new_comes_before_what_is_reached_again() {
        let candidate = |counters: &[u32]| Candidate {
            case: Case::default(),
            marks: counters.iter().copied().map(Mark::Counter).collect(),
            work: 1.0,
        };
        let candidates = [candidate(&[1, 2]), candidate(&[1, 2, 3]), candidate(&[4, 5]), candidate(&[1, 2, 3])];
        assert_eq!(choose(&candidates, 3), [1, 2, 3]);
        assert_eq!(choose(&candidates, 9).len(), 4);
        assert_eq!(reached_by(candidates[..3].iter()), 5);
    }
}
