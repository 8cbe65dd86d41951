//! What is new, still open and gone since an earlier run.
//!
//! A bug that tonight's seed did not hit is not gone. Its program is run again, and only if that passes is it gone.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use hakofuzz_core::Limits;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::target::Target;
use crate::{Case, Results, Verdict};

/// A finding of an earlier run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Earlier {
    /// Its title.
    pub title: String,
    /// Its smallest program.
    pub source: String,
}

/// Findings by what has become of them, each by id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Found now, and not known before.
    pub new: BTreeSet<String>,
    /// Known before, and found again or still failing.
    pub open: BTreeMap<String, Earlier>,
    /// Known before, and no longer failing.
    pub gone: BTreeMap<String, Earlier>,
}

impl Changes {
    /// Compares results with an earlier run, including what that run still had open from before.
    pub fn since(previous: &Record, now: &Results, target: &dyn Target) -> Result<Self> {
        let found = previous
            .results()
            .findings
            .into_iter()
            .map(|(id, f)| (id, Earlier { title: f.title, source: f.exemplar.source }));
        let carried = previous.changes.iter().flat_map(|changes| changes.open.clone());
        let earlier: BTreeMap<_, _> = carried.chain(found).collect();
        let mut changes = Self {
            new: now.findings.keys().filter(|id| !earlier.contains_key(*id)).cloned().collect(),
            ..Self::default()
        };
        let mut session = target.session()?;
        for (id, finding) in earlier {
            let mut fails = || {
                anyhow::Ok(matches!(
                    session.examine(&Case::parse(finding.source.clone(), Limits::DEFAULT)?)?,
                    Verdict::Failed(_)
                ))
            };
            if now.findings.contains_key(&id) || fails()? { &mut changes.open } else { &mut changes.gone }
                .insert(id, finding);
        }
        Ok(changes)
    }

    /// The changes of two shards together.
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.new.extend(other.new);
        self.open.extend(other.open);
        self.gone.extend(other.gone);
        self.gone.retain(|id, _| !self.open.contains_key(id));
        self.new.retain(|id| !self.open.contains_key(id));
        self
    }
}
