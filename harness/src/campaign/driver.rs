//! Deals blocks to workers, and adds up their results in order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use hakofuzz_engines::Halt;
use hakofuzz_triage::{Cut, Grouping};

use super::setup::{Campaign, Enough};
use super::worker::Worker;
use crate::results::{Progress, Results};

/// How a campaign ended. Whatever ended it, what it had found is here.
#[derive(Debug)]
pub struct Ended {
    /// How far it got.
    pub progress: Progress,
    /// Whether that is the end of its programs, or it has seen enough.
    pub is_complete: bool,
    /// The error that stopped it. A deadline or a request to stop is none.
    pub error: Option<anyhow::Error>,
}

struct Ledger<F> {
    progress: Progress,
    /// Blocks that have finished early wait here for those before them.
    waiting: BTreeMap<u64, (Results, u64)>,
    /// The failures of the settled blocks that count towards `enough`.
    failures: u64,
    enough: Enough,
    checkpoint: F,
}

impl<F: FnMut(&Progress) -> Result<()>> Ledger<F> {
    fn has_enough(&self) -> bool {
        self.enough.is_reached_by(self.failures)
    }

    fn settle(&mut self, turn: u64, results: Results, failures: u64) -> Result<()> {
        self.waiting.insert(turn, (results, failures));
        while !self.has_enough()
            && let Some((results, failures)) = self.waiting.remove(&self.progress.blocks)
        {
            self.progress.settle(results);
            self.failures += failures;
        }
        (self.checkpoint)(&self.progress)
    }
}

impl Campaign<'_> {
    /// Runs from the first program to the last, or until the deadline or a request to stop.
    pub fn run(&self) -> Result<Results> {
        self.run_ungrouped().map(Results::grouped)
    }

    /// The same, with a finding for each variant of a bug.
    pub(crate) fn run_ungrouped(&self) -> Result<Results> {
        let ended = self.resume(Progress::default(), |_| Ok(()));
        match ended.error {
            Some(error) => Err(error),
            None => Ok(ended.progress.ungrouped()),
        }
    }

    /// Goes on from `progress`. `checkpoint` is called whenever another block is finished.
    pub fn resume(&self, mut progress: Progress, checkpoint: impl FnMut(&Progress) -> Result<()> + Send) -> Ended {
        progress.rewind();
        self.stop.start_nothing_after(self.effort().deadline);
        self.bar.set_position(progress.settled.programs);
        let (next, has_failed) = (AtomicU64::new(progress.blocks), AtomicBool::new(false));
        let has_enough = AtomicBool::new(false);
        let ledger =
            Mutex::new(Ledger { progress, waiting: BTreeMap::new(), failures: 0, enough: self.enough, checkpoint });
        let work = || -> Result<()> {
            let mut worker = Worker::new(self)?;
            while !has_failed.load(Relaxed) && !has_enough.load(Relaxed) {
                let turn = next.fetch_add(1, Relaxed);
                let range = self.block(turn);
                if range.is_empty() {
                    break;
                }
                let mut results = Results::default();
                let done = worker.block(range, &mut results, &has_enough);
                let mut ledger = ledger.lock().expect("no worker has panicked");
                match done {
                    Ok(failures) => ledger.settle(turn, results, failures)?,
                    Err(cut) => {
                        ledger.progress.add_to_rest(turn, results);
                        return match cut {
                            Cut::Deadline | Cut::Halt(Halt::Interrupted) => Ok(()),
                            Cut::Halt(halt) => Err(halt.into()),
                        };
                    }
                }
                has_enough.store(ledger.has_enough(), Relaxed);
                if !self.bar.is_hidden() {
                    self.bar
                        .set_message(format!("{} findings", Grouping::of(&ledger.progress.settled.findings).count()));
                }
            }
            Ok(())
        };
        let worked = Self::pool(self.jobs).and_then(|pool| {
            pool.broadcast(|_| work().inspect_err(|_| has_failed.store(true, Relaxed)))
                .into_iter()
                .collect::<Result<()>>()
        });

        let Ledger { mut progress, waiting, .. } = ledger.into_inner().expect("no worker has panicked");
        let has_enough = has_enough.into_inner();
        if !has_enough {
            waiting.into_iter().for_each(|(turn, (results, _))| progress.add_to_rest(turn, results));
        }
        self.stop.start_nothing_after(None);
        let is_complete = has_enough || self.block(progress.blocks).is_empty();
        Ended { progress, is_complete, error: worked.err() }
    }
}
