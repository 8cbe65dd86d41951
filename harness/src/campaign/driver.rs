//! Deals blocks to workers, and adds up their results in order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use hakofuzz_engines::Halt;
use hakofuzz_triage::Cut;

use super::setup::Campaign;
use super::worker::Worker;
use crate::results::{Progress, Results};

/// How a campaign ended. Whatever ended it, what it had found is here.
#[derive(Debug)]
pub struct Ended {
    /// How far it got.
    pub progress: Progress,
    /// Whether that is the end of its programs.
    pub is_complete: bool,
    /// The error that stopped it. A deadline or a request to stop is none.
    pub error: Option<anyhow::Error>,
}

struct Ledger<F> {
    progress: Progress,
    /// Blocks that have finished early wait here for those before them.
    waiting: BTreeMap<u64, Results>,
    checkpoint: F,
}

impl<F: FnMut(&Progress) -> Result<()>> Ledger<F> {
    fn settle(&mut self, turn: u64, results: Results) -> Result<()> {
        self.waiting.insert(turn, results);
        while let Some(results) = self.waiting.remove(&self.progress.blocks) {
            self.progress.settle(results);
        }
        (self.checkpoint)(&self.progress)
    }
}

impl Campaign<'_> {
    /// Runs from the first program to the last, or until the deadline or a request to stop.
    pub fn run(&self) -> Result<Results> {
        let ended = self.resume(Progress::default(), |_| Ok(()));
        match ended.error {
            Some(error) => Err(error),
            None => Ok(ended.progress.total()),
        }
    }

    /// Goes on from `progress`. `checkpoint` is called whenever another block is finished.
    pub fn resume(&self, mut progress: Progress, checkpoint: impl FnMut(&Progress) -> Result<()> + Send) -> Ended {
        progress.rewind();
        self.stop.start_nothing_after(self.effort().deadline);
        self.bar.set_position(progress.settled.programs);
        let (next, has_failed) = (AtomicU64::new(progress.blocks), AtomicBool::new(false));
        let ledger = Mutex::new(Ledger { progress, waiting: BTreeMap::new(), checkpoint });
        let work = || -> Result<()> {
            let mut worker = Worker::new(self)?;
            while !has_failed.load(Relaxed) {
                let turn = next.fetch_add(1, Relaxed);
                let range = self.programs.block(self.shard.block(turn));
                if range.is_empty() {
                    break;
                }
                let mut results = Results::default();
                let done = worker.block(range, &mut results);
                let mut ledger = ledger.lock().expect("no worker has panicked");
                if let Err(cut) = done {
                    ledger.progress.add_to_rest(turn, results);
                    return match cut {
                        Cut::Deadline | Cut::Halt(Halt::Interrupted) => Ok(()),
                        Cut::Halt(halt) => Err(halt.into()),
                    };
                }
                ledger.settle(turn, results)?;
                self.bar.set_message(format!("{} findings", ledger.progress.settled.findings.len()));
            }
            Ok(())
        };
        let worked = Self::pool(self.jobs).and_then(|pool| {
            pool.broadcast(|_| work().inspect_err(|_| has_failed.store(true, Relaxed)))
                .into_iter()
                .collect::<Result<()>>()
        });

        let Ledger { mut progress, waiting, .. } = ledger.into_inner().expect("no worker has panicked");
        waiting.into_iter().for_each(|(turn, results)| progress.add_to_rest(turn, results));
        self.stop.start_nothing_after(None);
        let is_complete = self.programs.block(self.shard.block(progress.blocks)).is_empty();
        Ended { progress, is_complete, error: worked.err() }
    }
}
