//! How far a campaign has got.

use hakofuzz_triage::Finding;
use serde::{Deserialize, Serialize};

use super::totals::Results;

/// The results so far, split at the point from which a resumed run goes on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// How many of the shard's blocks are finished, with no gap before them.
    pub blocks: u64,
    /// Their results.
    pub settled: Results,
    /// The results of blocks after those, whole or not. A resumed run does them again.
    pub rest: Results,
    /// How many of the shard's blocks must be settled to make up for the rest.
    #[serde(default)]
    pub reached: u64,
}

impl Progress {
    /// All results so far, with one finding for each bug.
    pub fn total(&self) -> Results {
        self.ungrouped().grouped()
    }

    /// The same with the findings as they are stored: one for each variant of a bug.
    pub fn ungrouped(&self) -> Results {
        let mut total = self.settled.clone();
        total.add(self.rest.clone());
        total
    }

    /// Adds the results of the block after the settled ones.
    pub(crate) fn settle(&mut self, results: Results) {
        self.settled.add(results);
        self.blocks += 1;
        if self.blocks == self.reached {
            self.rest.findings.retain(|_, finding| finding.count > 0 || !finding.provisional);
        }
    }

    /// Adds the results of the block at this `turn`, which will have to be done again.
    pub(crate) fn add_to_rest(&mut self, turn: u64, results: Results) {
        self.rest.add(results);
        self.reached = self.reached.max(turn + 1);
    }

    /// Takes out a variant of a finding, whose programs could not be judged after all for this reason.
    pub(crate) fn withdraw(&mut self, id: &str, reason: &str) {
        self.settled.withdraw(id, reason);
        self.rest.withdraw(id, reason);
    }

    /// Forgets the counts of the blocks that will be done again, and keeps their findings. The provisional ones go once
    /// those blocks are settled, which makes proper findings of them.
    pub(crate) fn rewind(&mut self) {
        for (id, finding) in std::mem::take(&mut self.rest).findings {
            let home = if finding.provisional { &mut self.rest } else { &mut self.settled };
            Finding { count: 0, inputs: Vec::new(), ..finding }.add_to(&mut home.findings, id);
        }
    }
}
