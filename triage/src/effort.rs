//! How much work may go into one failing program.

use std::time::Instant;

use hakofuzz_engines::{Halt, Stop};
use hakofuzz_judge::{Failure, Visibility};

use crate::memo::Memo;

/// The candidates that one reduction may test, unless the user says otherwise.
pub const DEFAULT_BUDGET: usize = 1_000;

/// The bounds on triage.
#[derive(Debug, Clone, Copy)]
pub struct Effort<'a> {
    /// The most candidates that a reduction may test, or none to keep programs as they are.
    pub budget: Option<usize>,
    /// How many more times a failure must show before it is believed to be steady.
    pub repeats: usize,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// A request to give up.
    pub stop: &'a Stop,
    /// Answers that are known already.
    pub memo: &'a Memo,
}

/// Why triage was cut short.
#[derive(Debug)]
pub enum Cut {
    /// Its deadline passed.
    Deadline,
    /// The work as a whole cannot go on.
    Halt(Halt),
}

impl From<Halt> for Cut {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl Effort<'_> {
    /// The repeats for one failure. One from a batch that both its run and its MIR show has been seen twice already.
    pub(crate) fn repeats_for(&self, failure: &Failure) -> usize {
        let is_seen_twice = failure.visibility == Visibility::InRun && failure.shows_in_mir();
        if failure.batch.is_some() && is_seen_twice { self.repeats.min(1) } else { self.repeats }
    }

    /// Fails if it is time to give up.
    pub fn check(&self) -> Result<(), Cut> {
        self.stop.check()?;
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) { Err(Cut::Deadline) } else { Ok(()) }
    }
}
