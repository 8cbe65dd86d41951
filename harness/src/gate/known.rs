//! The known-findings file.
//!
//! The file lists each failing program with its exact outcome, so that a new bug cannot hide behind a known one.
//! It also has a hash of every other program, so that one that it has never seen raises no false alarm.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::campaign::{Named, write_atomically};
use crate::input::{self, BadInput};

const HEADER: &str =
    "# Known findings, for `hakofuzz gate --known`. Rewrite it with `--write-known`, which keeps each `issue`.\n\n";

/// The contents of a known-findings file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownFile {
    pub(super) format: u32,
    /// How many generated programs the gate had.
    pub generated: u64,
    #[serde(default, rename = "finding")]
    pub(super) findings: Vec<KnownFinding>,
    pub(super) others: Others,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownFinding {
    pub(super) id: String,
    pub(super) title: String,
    #[serde(default)]
    pub(super) issue: String,
    #[serde(default, rename = "program")]
    pub(super) programs: Vec<KnownProgram>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownProgram {
    pub(super) name: String,
    pub(super) outcome: String,
    pub(super) source: String,
}

/// The hashes of the programs that did not fail.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Others {
    pub(super) right: BTreeSet<String>,
    pub(super) not_compared: BTreeSet<String>,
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
    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let file = input::read_toml::<Self>(path, input::MAX_JSON);
        let format = file.as_ref().map_or_else(
            |_| input::read_toml::<Head>(path, input::MAX_JSON).map(|head| head.format),
            |file| Ok(file.format),
        );
        crate::check_format(path, format?)?;
        file
    }

    /// The failing programs that it lists, which outlive any change to the generator.
    pub fn programs(&self) -> impl Iterator<Item = Named> {
        let listed = self.findings.iter().flat_map(|finding| &finding.programs);
        listed.map(|program| Named { name: program.name.clone(), source: program.source.clone() })
    }

    /// Adds its programs to a gate's, where the gate lacks them.
    pub fn complete(&self, programs: &mut Vec<Named>) {
        let mut present: FxHashSet<_> = programs.iter().map(|named| hash(&named.source)).collect();
        let absent = self.programs().filter(|named| present.insert(hash(&named.source)));
        programs.extend(absent.map(|named| Named { name: format!("known/{}", hash(&named.source)), ..named }));
    }

    /// Writes the file.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, &(HEADER.to_owned() + &toml::to_string_pretty(self)?), true)
    }
}
