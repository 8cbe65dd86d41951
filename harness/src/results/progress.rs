//! How far a campaign has got.

use hakofuzz_triage::{Finding, Findings};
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
}

impl Progress {
    /// All results so far.
    pub fn total(&self) -> Results {
        let mut total = self.settled.clone();
        total.add(self.rest.clone());
        total
    }

    /// Forgets the counts of the blocks that will be done again, and keeps their findings. It hands back the
    /// provisional ones, since doing their blocks again will make proper findings of them.
    pub(crate) fn rewind(&mut self) -> Findings {
        let mut provisional = Findings::new();
        for (id, finding) in std::mem::take(&mut self.rest).findings {
            let home = if finding.provisional { &mut provisional } else { &mut self.settled.findings };
            Finding { count: 0, inputs: Vec::new(), ..finding }.add_to(home, id);
        }
        provisional
    }
}
