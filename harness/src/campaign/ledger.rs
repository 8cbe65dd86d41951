//! Settles finished blocks in the order of their turns, whatever order they finish in.

use std::collections::BTreeMap;

use anyhow::Result;

use super::schedule::Schedule;
use super::setup::{Campaign, Enough};
use super::tally::Block;
use crate::results::{Learning, Progress};

pub(super) struct Ledger<F> {
    pub progress: Progress,
    schedule: Schedule,
    /// Blocks that have finished early wait here for those before them.
    waiting: BTreeMap<u64, Block>,
    /// The failures of the settled blocks that count towards `enough`.
    failures: u64,
    enough: Enough,
    checkpoint: F,
}

impl<F: FnMut(&Progress) -> Result<()>> Ledger<F> {
    pub fn new(campaign: &Campaign, progress: Progress, checkpoint: F) -> Self {
        let (schedule, enough) = (campaign.schedule(), campaign.enough);
        Self { progress, schedule, waiting: BTreeMap::new(), failures: 0, enough, checkpoint }
    }

    pub fn has_enough(&self) -> bool {
        self.enough.is_reached_by(self.failures)
    }

    /// Takes a finished block, and settles all that no longer wait for another.
    pub fn enter(&mut self, turn: u64, block: Block) -> Result<()> {
        self.waiting.insert(turn, block);
        while !self.has_enough()
            && let Some(Block { results, lessons, failures }) = self.waiting.remove(&self.progress.blocks)
        {
            self.failures += failures;
            self.progress.settle(results, lessons);
            let next = self.progress.blocks;
            if self.schedule.starts_a_series(next) || self.schedule.programs(next).is_empty() {
                self.progress.learning = Learning::default();
            } else if self.schedule.starts_a_generation(next) {
                self.progress.learning.start_a_generation(next);
            }
        }
        (self.checkpoint)(&self.progress)
    }

    /// All that was found, and whether the campaign is complete.
    pub fn close(mut self) -> (Progress, bool) {
        if self.has_enough() {
            return (self.progress, true);
        }
        self.waiting.into_iter().for_each(|(turn, block)| self.progress.add_to_rest(turn, block.results));
        let is_complete = self.schedule.programs(self.progress.blocks).is_empty();
        (self.progress, is_complete)
    }
}
