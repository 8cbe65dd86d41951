//! Answers about candidates, shared among the reductions of a campaign.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hakofuzz_engines::Run;
use rustc_hash::FxHashMap;

use crate::evidence::Evidence;

/// What a test of a candidate showed.
#[derive(Debug, Clone)]
pub(crate) enum Answer {
    /// No failure that counts.
    Passes,
    /// A failure, undiagnosed, with its wrong run if a run shows it.
    Fails(Box<Evidence>, Option<Run<'static>>),
}

/// The answers for small programs that were tested before. Reductions of one bug end in the same programs, so
/// sharing this saves runs; it never changes a result.
#[derive(Debug, Default)]
pub struct Memo(Mutex<FxHashMap<u128, Answer>>);

impl Memo {
    /// These two bound its memory.
    const CAPACITY: usize = 25_000;
    const MAX_OUTPUT: usize = 512;

    fn table(&self) -> MutexGuard<'_, FxHashMap<u128, Answer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get(&self, key: u128) -> Option<Answer> {
        self.table().get(&key).cloned()
    }

    pub(crate) fn insert(&self, key: u128, answer: &Answer) {
        if matches!(answer, Answer::Fails(_, Some(run)) if run.output.len() > Self::MAX_OUTPUT) {
            return;
        }
        let mut table = self.table();
        if table.len() == Self::CAPACITY {
            table.clear();
        }
        table.insert(key, answer.clone());
    }
}
