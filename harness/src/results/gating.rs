//! What a gate says beyond its findings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Programs of one finding that BASE gets wrong and HEAD gets right.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// The id of the finding on BASE.
    pub id: String,
    /// Its title.
    pub title: String,
    /// The programs, by name.
    pub programs: Vec<String>,
}

/// What a gate says beyond its findings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gating {
    /// What HEAD has fixed.
    pub fixed: Vec<Fix>,
    /// For each finding that is a bug which BASE has too, by id, a program that shows it on both.
    pub unmasked: BTreeMap<String, String>,
    /// If it is red, the shell command that accepts its regressions.
    pub accept: Option<String>,
}

impl Gating {
    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
