//! The known-findings file: what one build did with each of a gate's programs, in each configuration.
//!
//! Failing programs are listed as text, under their findings. The others are there by their hashes.

use std::collections::{BTreeMap, BTreeSet};

use hakofuzz_engines::Configuration;
use hakofuzz_oracles::DoubtKind;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_oracles::gate::{Standing, Tries};
use serde::{Deserialize, Serialize};

use crate::input::Named;

/// The version that is written.
pub(super) const FORMAT: u32 = 2;

/// How many programs the gate of a binary had by default, when it wrote format 1.
const USUAL_IN_FORMAT_1: u64 = 1_000;

/// The contents of a known-findings file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownFile {
    /// The version that it was read from. Format 1 has one configuration, which stands for whichever is tested.
    pub(super) format: u32,
    /// How many programs of its own the gate had, if not the usual number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) programs: Option<u64>,
    #[serde(default, rename = "finding", skip_serializing_if = "Vec::is_empty")]
    pub(super) findings: Vec<KnownFinding>,
    #[serde(rename = "configuration")]
    pub(super) configurations: Vec<KnownConfiguration>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownFinding {
    pub id: String,
    pub title: String,
    #[serde(default)]
    pub issue: String,
    #[serde(default, rename = "program", skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<KnownProgram>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownProgram {
    pub name: String,
    pub source: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_its_file: bool,
    #[serde(rename = "failure")]
    pub failures: Vec<KnownFailure>,
}

/// How a program fails in one configuration.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownFailure {
    pub target: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    pub standing: Standing,
    pub outcome: String,
    /// Whether that is what a file does which it shares with other programs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
}

/// One configuration, with the hashes of the programs that do not fail in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownConfiguration {
    pub target: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    pub right: BTreeSet<String>,
    pub refused: BTreeSet<String>,
    /// The programs, failing ones too, whose MIR could not be checked.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub mir_unchecked: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inconclusive: BTreeMap<String, DoubtKind>,
    /// The programs that do as recorded only now and then, with how their tries went.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub flaky: BTreeMap<String, Tries>,
}

impl KnownConfiguration {
    pub fn configuration(&self) -> Configuration {
        Configuration { target: self.target.clone(), mode: self.mode.clone() }
    }
}

impl KnownFailure {
    pub fn is_in(&self, configuration: &KnownConfiguration) -> bool {
        self.target == configuration.target && self.mode == configuration.mode
    }
}

/// A hash of a program that does not depend on its indentation or final newline.
pub(super) fn hash(source: &str) -> String {
    let lines: Vec<_> = source
        .lines()
        .map(|line| if line.starts_with([' ', '\t']) { format!(" {}", line.trim()) } else { line.trim().to_owned() })
        .collect();
    format!("{:012x}", xxhash_rust::xxh3::xxh3_64(lines.join("\n").trim_end().as_bytes()) >> 16)
}

impl KnownFile {
    /// Whether it was read from format 1.
    pub fn is_format_1(&self) -> bool {
        self.format == 1
    }

    /// How many programs of its own a gate against it has, if not the usual number.
    pub fn count(&self) -> Option<u64> {
        self.programs
    }

    /// The same for a gate that writes it again. Format 1 has the number even if it was the usual one of its time.
    pub fn count_for_rewrite(&self) -> Option<u64> {
        self.programs.filter(|&count| !(self.is_format_1() && count == USUAL_IN_FORMAT_1))
    }

    /// Whether any finding names a stage. An id starts with its blame.
    pub(super) fn has_blame(&self) -> bool {
        self.findings.iter().any(|finding| !finding.id.starts_with(&Blame::Unknown.to_string()))
    }

    pub(super) fn failing(&self) -> impl Iterator<Item = &KnownProgram> {
        self.findings.iter().flat_map(|finding| &finding.programs)
    }

    /// The failing programs that it lists, which outlive any change to the generator. Those that cannot be judged, or
    /// safely run, from their text alone are left to the corpus.
    pub fn programs(&self) -> impl Iterator<Item = Named> {
        self.failing()
            .filter(|program| !program.needs_its_file)
            .map(|program| Named::text(&program.name, &program.source))
    }
}
