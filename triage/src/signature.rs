//! The identity of a finding, as it is stored.

use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::mechanism::Mechanisms;

/// The evidence of a finding's smallest program, in the form that is stored and shown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits {
    /// The compiler that fails.
    pub target: String,
    /// The mode, where it bears on the stage at fault.
    pub mode: Option<String>,
    /// The oracle that leads.
    pub oracle: Oracle,
    /// The stage at fault.
    pub blame: Blame,
    /// The broken rule or the error, for all but wrong values.
    pub defect: Option<String>,
    /// For wrong values, the changes of meaning that give them.
    pub mechanisms: Mechanisms,
    /// The families of routes that the loops take.
    pub routes: Vec<String>,
}

/// What makes two failures the same bug.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// Of these, the target, mode and blame are part of the identity.
    #[serde(rename = "trail")]
    pub traits: Traits,
    /// What goes wrong, in the language's terms.
    pub what: String,
    /// The constructs that it takes.
    pub needs: Vec<String>,
    /// The route of the loop, where the bug is one of that route.
    pub route: Option<String>,
    /// Whether the failure comes and goes.
    pub flaky: bool,
    /// A hash of the text, where a finding is one file's own. It keeps files of one name apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_hash: Option<u64>,
}

impl Signature {
    /// A signature that rests on the evidence alone, and not on what a reduced program holds.
    pub(crate) fn by_symptom(evidence: &Evidence) -> Self {
        let traits = Traits {
            target: evidence.target.clone(),
            mode: evidence.mode.clone(),
            oracle: evidence.oracle,
            blame: evidence.blame,
            defect: evidence.defect.as_ref().map(ToString::to_string),
            mechanisms: evidence.mechanisms,
            routes: evidence.routes.clone(),
        };
        Self { traits, what: evidence.symptom(), needs: Vec::new(), route: None, flaky: false, file_hash: None }
    }

    /// A short name that is the same on every machine and for every seed.
    pub fn id(&self) -> String {
        let Traits { target, mode, blame, .. } = &self.traits;
        let mut key = serde_json::to_vec(&(target, mode, &self.what, &self.needs, &self.route, self.flaky))
            .expect("the key is plain data");
        key.extend(self.file_hash.into_iter().flat_map(u64::to_le_bytes));
        format!("{blame}-{:08x}", xxhash_rust::xxh3::xxh3_64(&key) >> 32)
    }

    /// One line in the language's terms.
    pub fn title(&self) -> String {
        let mut title = format!("{}{}", if self.flaky { "Flaky: " } else { "" }, self.what);
        if !self.needs.is_empty() {
            title += &format!(", with {}", self.needs.join(" and "));
        }
        let route = self.route.iter().map(|route| format!("route {route}"));
        let remarks: Vec<_> = route.chain(self.traits.mode.iter().map(|mode| format!("{mode} mode"))).collect();
        if !remarks.is_empty() {
            title += &format!(" ({})", remarks.join(", "));
        }
        title
    }
}
