//! Deals blocks to workers, and adds up their results in order.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use anyhow::{Context, Result};
use hakofuzz_engines::Halt;
use hakofuzz_triage::{Cut, Grouping};

use super::ledger::Ledger;
use super::setup::Campaign;
use super::tally::Block;
use super::worker::Worker;
use crate::results::{Knowledge, Progress, Results};

const LOST_LEARNING: &str =
    "`progress.learning` in results.json lacks what the run had learnt; give its folder to a new run as --start-from";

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

/// What the workers of a campaign share.
struct Dealer<'a, F> {
    campaign: &'a Campaign<'a>,
    next_turn: AtomicU64,
    ledger: Mutex<Ledger<F>>,
    /// Tells those who wait for the lessons of a block that it is settled, or never will be.
    news: Condvar,
    /// Whether no further block is to be started.
    is_closed: AtomicBool,
    has_enough: AtomicBool,
}

/// Closes a dealer when a worker leaves before the last block is dealt, even by a panic.
struct Leaving<'d, 'a, F>(Option<&'d Dealer<'a, F>>);

impl<F> Drop for Leaving<'_, '_, F> {
    fn drop(&mut self) {
        if let Some(dealer) = self.0 {
            let _held = dealer.ledger.lock();
            dealer.is_closed.store(true, Relaxed);
            dealer.news.notify_all();
        }
    }
}

impl<F: FnMut(&Progress) -> Result<()>> Dealer<'_, F> {
    fn ledger(&self) -> MutexGuard<'_, Ledger<F>> {
        self.ledger.lock().expect("no worker has panicked")
    }

    /// Waits for what the block at a turn starts from. None if the campaign ends first.
    fn knowledge_for(&self, turn: u64) -> Result<Option<Arc<Knowledge>>> {
        let Some(needed) = self.campaign.schedule().learns_up_to(turn) else { return Ok(Some(Arc::default())) };
        let is_early = |ledger: &mut Ledger<F>| ledger.progress.blocks < needed && !self.is_closed.load(Relaxed);
        let ledger = self.news.wait_while(self.ledger(), is_early).expect("no worker has panicked");
        let stored = || ledger.progress.learning.as_of(needed).context(LOST_LEARNING);
        (ledger.progress.blocks >= needed).then(stored).transpose()
    }

    /// One job's work.
    fn work(&self) -> Result<()> {
        let (campaign, mut leaving) = (self.campaign, Leaving(Some(self)));
        let mut worker = Worker::new(campaign)?;
        while !self.is_closed.load(Relaxed) && !self.has_enough.load(Relaxed) {
            let turn = self.next_turn.fetch_add(1, Relaxed);
            let range = campaign.schedule().programs(turn);
            if range.is_empty() {
                leaving.0 = None;
                break;
            }
            let Some(known) = self.knowledge_for(turn)? else { break };
            let mut block = Block::default();
            let done = worker.work_through(range, &known, &mut block, &self.has_enough);
            let mut ledger = self.ledger();
            if let Err(cut) = done {
                ledger.progress.add_to_rest(turn, block.results);
                return match cut {
                    Cut::Deadline | Cut::Halt(Halt::Interrupted) => Ok(()),
                    Cut::Halt(halt) => Err(halt.into()),
                };
            }
            ledger.enter(turn, block)?;
            self.has_enough.store(ledger.has_enough(), Relaxed);
            self.news.notify_all();
            if !campaign.bar.is_hidden() {
                let findings = Grouping::of(&ledger.progress.settled.findings).count();
                campaign.bar.set_message(format!("{findings} findings"));
            }
        }
        Ok(())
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
        let dealer = Dealer {
            campaign: self,
            next_turn: AtomicU64::new(progress.blocks),
            ledger: Mutex::new(Ledger::new(self, progress, checkpoint)),
            news: Condvar::new(),
            is_closed: AtomicBool::new(false),
            has_enough: AtomicBool::new(false),
        };
        let worked = Self::pool(self.jobs).and_then(|pool| pool.broadcast(|_| dealer.work()).into_iter().collect());
        self.stop.start_nothing_after(None);
        let (progress, is_complete) = dealer.ledger.into_inner().expect("no worker has panicked").close();
        Ended { progress, is_complete, error: Result::<()>::err(worked) }
    }
}
