//! What has become of the findings of an earlier run.

use std::collections::{BTreeMap, BTreeSet};

use hakofuzz_engines::Configuration;
use serde::{Deserialize, Serialize};

/// A finding of an earlier run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Earlier {
    /// Its title.
    pub title: String,
    /// Its smallest program.
    pub source: String,
    /// The configurations of which one showed it.
    #[serde(default)]
    pub configurations: Vec<Configuration>,
}

/// Findings by what has become of them, each by id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Found now, and not known before.
    pub new: BTreeSet<String>,
    /// Known before, and found again or still failing.
    pub open: BTreeMap<String, Earlier>,
    /// Known before, and now right.
    pub gone: BTreeMap<String, Earlier>,
    /// Known before, and now refused.
    #[serde(default)]
    pub refused: BTreeMap<String, Earlier>,
    /// Known before, and not to be judged now.
    #[serde(default)]
    pub inconclusive: BTreeMap<String, Earlier>,
}

impl Changes {
    /// The earlier findings that are not known to be fixed.
    pub fn unresolved(&self) -> impl Iterator<Item = (&String, &Earlier)> {
        self.open.iter().chain(&self.refused).chain(&self.inconclusive)
    }

    /// The changes of two shards together. Where they differ, the worse news stands.
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.new.extend(other.new);
        self.open.extend(other.open);
        self.inconclusive.extend(other.inconclusive);
        self.refused.extend(other.refused);
        self.gone.extend(other.gone);
        let mut placed = BTreeSet::new();
        for findings in [&mut self.open, &mut self.inconclusive, &mut self.refused, &mut self.gone] {
            findings.retain(|id, _| placed.insert(id.clone()));
        }
        self.new.retain(|id| !self.open.contains_key(id));
        self
    }
}
