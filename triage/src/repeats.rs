//! Whether a failure comes again. This is asked before anything is concluded from it.

use hakofuzz_engines::Halt;
use hakofuzz_judge::{Depth, Failure, Judge, Verdict};
use hakofuzz_lang::Case;

/// How many tries it takes to say that a program which has failed before is right. A failure that shows in half of
/// all runs is missed once in a million times.
pub const TRIES_TO_CLEAR: usize = 20;

const MIN_TRIES: usize = 10;
const MAX_TRIES: usize = 60;
/// A flaky failure is tried until it would have been expected this many times.
const EXPECTED_FAILURES: usize = 6;

/// How often a failure shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frequency {
    /// In every try.
    Always,
    /// In so few that it takes this many tries to rule it out.
    Sometimes {
        /// The number of tries.
        tries: usize,
    },
    /// In none of many further tries.
    Never,
}

impl Frequency {
    /// Runs a failing program alone `repeats` more times, and many more if it once passes.
    pub fn of(judge: &mut Judge, case: &Case, failure: &Failure, repeats: usize) -> Result<Self, Halt> {
        if judge.engine().capabilities().is_deterministic {
            return Ok(Self::Always);
        }
        let (mut failed, mut passed) = (0, 0);
        while failed + passed < if passed == 0 { repeats } else { TRIES_TO_CLEAR } {
            match judge.judge_like(case, Depth::to_see(failure), failure)? {
                Verdict::Failed(_) => failed += 1,
                // A try that could not be judged is no evidence against the failure, and the next would be no better.
                Verdict::Inconclusive(_) => break,
                _ => passed += 1,
            }
        }
        Ok(match (failed, passed) {
            (_, 0) => Self::Always,
            (0, _) => Self::Never,
            _ => {
                Self::Sometimes { tries: (EXPECTED_FAILURES * (failed + passed) / failed).clamp(MIN_TRIES, MAX_TRIES) }
            }
        })
    }
}
