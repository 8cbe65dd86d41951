//! Verdicts on candidates, shared among the reductions of a campaign.

use std::sync::Mutex;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::Run;
use crate::triage::Trail;

/// The undiagnosed trail of a failing program, and its wrong run if the failure shows in one.
pub(super) type Seen = Option<(Trail, Option<Run>)>;

/// The verdicts on small programs that were tested before. Reductions of one bug end in the same programs, so
/// sharing this saves runs; it never changes a result.
#[derive(Debug, Default)]
pub struct Memo(Mutex<FxHashMap<u128, Seen>>);

impl Memo {
    /// These two bound its memory.
    const CAPACITY: usize = 25_000;
    const MAX_OUTPUT: usize = 512;

    pub(super) fn get_or(&self, key: u128, test: impl FnOnce() -> Result<Seen>) -> Result<Seen> {
        let table = || self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(known) = table().get(&key) {
            return Ok(known.clone());
        }
        let seen = test()?;
        if seen.as_ref().and_then(|(_, wrong)| wrong.as_ref()).is_some_and(|run| run.output.len() > Self::MAX_OUTPUT) {
            return Ok(seen);
        }
        let mut table = table();
        if table.len() == Self::CAPACITY {
            table.clear();
        }
        table.insert(key, seen.clone());
        Ok(seen)
    }
}
