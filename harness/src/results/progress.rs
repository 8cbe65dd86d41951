//! How far a campaign has got.

use std::collections::BTreeSet;

use hakofuzz_triage::Finding;
use serde::{Deserialize, Serialize};

use super::learning::{Learning, Lessons};
use super::totals::Results;

/// The most programs that are kept for a later run.
const MAX_KEPT: usize = 5_000;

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
    #[serde(default, rename = "reached")]
    pub blocks_begun: u64,
    /// The programs that reached further into an instrumented build than those before them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub kept: BTreeSet<String>,
    /// What the blocks after the settled ones start from.
    #[serde(default, skip_serializing_if = "Learning::is_empty")]
    pub(crate) learning: Learning,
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
    pub(crate) fn settle(&mut self, results: Results, lessons: Lessons) {
        let results = self.with_guesses_counted(results);
        self.settled.add(results);
        let pioneers = self.learning.learn(lessons);
        self.keep(pioneers);
        self.blocks += 1;
        if self.blocks == self.blocks_begun {
            self.rest.findings.retain(|_, finding| finding.count > 0 || !finding.provisional);
        }
    }

    /// Adds the results of the block at this `turn`, which will have to be done again.
    pub(crate) fn add_to_rest(&mut self, turn: u64, results: Results) {
        let results = self.with_guesses_counted(results);
        self.rest.add(results);
        self.blocks_begun = self.blocks_begun.max(turn + 1);
    }

    fn with_guesses_counted(&self, mut block: Results) -> Results {
        for (id, count) in std::mem::take(&mut block.guesses) {
            match block.findings.get(&id).or_else(|| self.settled.findings.get(&id)) {
                Some(known) => Finding { count, ..known.clone() }.add_to(&mut block.findings, id),
                None => block.count_as_undecided(count, "the results have lost the finding that it belongs to"),
            }
        }
        block
    }

    /// Keeps programs for a later run, while there is room.
    pub fn keep(&mut self, programs: impl IntoIterator<Item = String>) {
        for program in programs {
            if self.kept.len() < MAX_KEPT {
                self.kept.insert(program);
            }
        }
    }

    /// Takes out a variant of a finding, whose programs could not be judged after all for this reason.
    pub(crate) fn withdraw(&mut self, id: &str, reason: &str) {
        self.settled.withdraw(id, reason);
        self.rest.withdraw(id, reason);
        self.learning.forget(id);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_that_are_kept_already_take_no_more_room() {
        let programs = |numbers: std::ops::Range<usize>| numbers.map(|number| format!("print({number})"));
        let mut progress = Progress::default();
        progress.keep(programs(0..3_000));
        progress.keep(programs(100..3_100));
        assert_eq!(progress.kept, programs(0..3_100).collect());
        progress.keep(programs(0..2 * MAX_KEPT));
        assert_eq!(progress.kept.len(), MAX_KEPT);
    }
}
