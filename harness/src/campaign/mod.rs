//! A campaign: programs are made or read, judged and triaged, in parallel.
//!
//! Work is dealt in whole blocks of programs, and nothing learnt in one block reaches another. So the results are
//! a function of the programs and the target, for any number of jobs or shards and however often a run is resumed.

mod blocks;
mod history;
mod record;
mod store;
mod worker;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;
use indicatif::ProgressBar;

pub use blocks::Shard;
pub use history::{Changes, Earlier};
pub use record::{Plan, Record};
pub use store::{Store, write_atomically};
use worker::Worker;

use crate::generate::Seed;
use crate::reduce::{DEFAULT_BUDGET, Memo};
use crate::target::Target;
use crate::{Results, interrupt};

/// A program with a name, as text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Named {
    /// What reports call it.
    pub name: String,
    /// Its text.
    pub source: String,
}

/// Where a campaign's programs come from.
#[derive(Debug, Clone, Copy)]
pub enum Programs<'a> {
    /// The generator. The costlier oracles see a share of these.
    Generated {
        /// The seed.
        seed: u64,
        /// How many, or none for no end.
        count: Option<u64>,
        /// The user's programs to mutate.
        corpus: &'a [Seed],
    },
    /// Files. Every oracle sees each, and each that fails is reduced.
    Files(&'a [PathBuf]),
    /// Texts. Every oracle sees each.
    Listed(&'a [Named]),
}

impl Programs<'_> {
    /// The first `count` programs of a seed.
    pub fn generated(seed: u64, count: u64) -> Self {
        Self::Generated { seed, count: Some(count), corpus: &[] }
    }

    /// The numbers of the programs in a block. Empty past the last.
    fn block(&self, block: u64) -> Range<u64> {
        let (range, count) = match *self {
            Self::Generated { count, .. } => (blocks::generated(block), count.unwrap_or(u64::MAX)),
            Self::Files(files) => (block..block + 1, files.len() as u64),
            Self::Listed(texts) => (250 * block..250 * (block + 1), texts.len() as u64),
        };
        range.start..range.end.min(count)
    }
}

/// How far a campaign has got.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Progress {
    /// How many of the shard's blocks are finished, with no gap before them.
    pub blocks: u64,
    /// Their results.
    pub settled: Results,
    /// The results of blocks after those, whole or not. A resumed run does them again.
    pub rest: Results,
}

impl Progress {
    /// All results so far.
    pub fn total(&self) -> Results {
        let mut total = self.settled.clone();
        total.add(self.rest.clone());
        total
    }

    /// Forgets the counts of the blocks that will be done again, and keeps their findings.
    fn rewind(&mut self) {
        for (id, finding) in std::mem::take(&mut self.rest).findings {
            self.settled.add_finding(id, crate::Finding { count: 0, inputs: Vec::new(), ..finding });
        }
    }
}

/// A target, its programs, and how to work through them.
pub struct Campaign<'a> {
    /// The compiler under test.
    pub target: &'a dyn Target,
    /// The programs.
    pub programs: Programs<'a>,
    /// The share of them to take.
    pub shard: Shard,
    /// The most candidates that a reduction may test, or none for no reduction.
    pub budget: Option<usize>,
    /// When the campaign began, counting the time before it was resumed.
    pub start: Instant,
    /// When to stop, even in the middle of a block.
    pub deadline: Option<Instant>,
    /// Counts the programs that have been judged.
    pub bar: ProgressBar,
    memo: Memo,
}

impl<'a> Campaign<'a> {
    /// A campaign over all of the programs, with reduction and no deadline. It runs on the current rayon pool.
    pub fn new(target: &'a dyn Target, programs: Programs<'a>) -> Self {
        let (start, bar) = (Instant::now(), ProgressBar::hidden());
        Self {
            target,
            programs,
            shard: Shard::WHOLE,
            budget: Some(DEFAULT_BUDGET),
            start,
            deadline: None,
            bar,
            memo: Memo::default(),
        }
    }

    /// How many programs this shard has, if there is an end to them.
    pub fn len(&self) -> Option<u64> {
        let sizes = (0..).map(|turn| self.programs.block(self.shard.block(turn))).take_while(|range| !range.is_empty());
        let bounded = !matches!(self.programs, Programs::Generated { count: None | Some(10_000_000_000..), .. });
        bounded.then(|| sizes.map(|range| range.end - range.start).sum())
    }

    /// Whether this shard has no programs.
    pub fn is_empty(&self) -> bool {
        self.len() == Some(0)
    }

    /// Runs from the first program to the last, or until the deadline or an interruption.
    pub fn run(&self) -> Result<Results> {
        Ok(self.resume(Progress::default(), |_| Ok(()))?.total())
    }

    /// Goes on from `progress`. `checkpoint` is called whenever another block is settled.
    pub fn resume(
        &self,
        mut progress: Progress,
        checkpoint: impl FnMut(&Progress) -> Result<()> + Send,
    ) -> Result<Progress> {
        progress.rewind();
        self.bar.set_position(progress.settled.programs);
        let (next, failed) = (AtomicU64::new(progress.blocks), AtomicBool::new(false));
        // Blocks that finish early wait here for those before them.
        let ledger = Mutex::new((progress, BTreeMap::new(), checkpoint));
        let work = || -> Result<()> {
            let mut worker = Worker::new(self)?;
            while !failed.load(Relaxed) {
                let turn = next.fetch_add(1, Relaxed);
                let range = self.programs.block(self.shard.block(turn));
                let mut results = Results::default();
                let whole = !range.is_empty() && interrupt::absorb(worker.block(range, &mut results))? == Some(true);
                let (progress, waiting, checkpoint) = &mut *ledger.lock().expect("no worker has panicked");
                if !whole {
                    progress.rest.add(results);
                    break;
                }
                waiting.insert(turn, results);
                while let Some(results) = waiting.remove(&progress.blocks) {
                    progress.settled.add(results);
                    progress.blocks += 1;
                }
                self.bar.set_message(format!("{} findings", progress.settled.findings.len()));
                checkpoint(progress)?;
            }
            Ok(())
        };
        rayon::broadcast(|_| work().inspect_err(|_| failed.store(true, Relaxed)))
            .into_iter()
            .collect::<Result<()>>()?;
        let (mut progress, waiting, _) = ledger.into_inner().expect("no worker has panicked");
        waiting.into_values().for_each(|results| progress.rest.add(results));
        Ok(progress)
    }
}
