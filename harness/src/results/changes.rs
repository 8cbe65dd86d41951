//! What has become of the findings of an earlier run.

use std::collections::{BTreeMap, BTreeSet};

use hakofuzz_engines::{Configuration, Mode};
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_triage::{Finding, Signature};
use serde::{Deserialize, Serialize};

/// A finding of an earlier run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Earlier {
    /// Its title.
    pub title: String,
    /// Its smallest program.
    pub source: String,
    /// The configurations of which one showed it.
    #[serde(default)]
    pub configurations: Vec<Configuration>,
    /// How it failed, where that was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
    /// Whether a plain run of its program showed nothing wrong.
    #[serde(default)]
    pub is_hidden: bool,
    /// Larger programs that showed it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<String>,
}

impl Earlier {
    /// A finding of a run in these configurations.
    pub fn of(finding: &Finding, tested: &[Configuration]) -> Self {
        let exemplar = &finding.exemplar;
        let others = finding.examples.values().filter(|example| **example != exemplar.original);
        Self {
            title: finding.title.clone(),
            source: exemplar.source.clone(),
            configurations: exemplar.configuration.clone().map_or_else(|| tested.to_vec(), |one| vec![one]),
            signature: Some(finding.signature.clone()),
            is_hidden: exemplar.hidden,
            examples: [&exemplar.original].into_iter().chain(others).cloned().collect(),
        }
    }

    /// The oracle that objected, where that was recorded.
    pub fn oracle(&self) -> Option<Oracle> {
        self.signature.as_ref().map(|signature| signature.traits.oracle)
    }

    /// Whether it is a bug of the native back end.
    pub fn is_of_the_back_end(&self) -> bool {
        self.signature.as_ref().is_some_and(|signature| signature.traits.blame == Blame::Backend)
    }

    /// The modes of a binary in which it may have shown.
    pub fn modes(&self) -> impl Iterator<Item = Mode> {
        self.configurations.iter().filter_map(Mode::of)
    }
}

/// Findings by what has become of them, each by id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Found now, and not known before.
    pub new: BTreeSet<String>,
    /// Known before, and found again or still failing.
    pub open: BTreeMap<String, Earlier>,
    /// Those of the open ones whose earlier program is right. Their `source` is one that still fails.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub partly_fixed: BTreeSet<String>,
    /// The earlier findings whose programs now make a finding with another id, with that id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub renamed: BTreeMap<String, String>,
    /// Known before, and now fixed.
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
        self.partly_fixed.extend(other.partly_fixed);
        self.renamed.extend(other.renamed);
        self.inconclusive.extend(other.inconclusive);
        self.refused.extend(other.refused);
        self.gone.extend(other.gone);
        let mut placed: BTreeSet<_> =
            self.renamed.keys().filter(|id| !self.renamed.values().any(|now| now == *id)).cloned().collect();
        for findings in [&mut self.open, &mut self.inconclusive, &mut self.refused, &mut self.gone] {
            findings.retain(|id, _| placed.insert(id.clone()));
        }
        self.new.retain(|id| !self.open.contains_key(id));
        self
    }
}
