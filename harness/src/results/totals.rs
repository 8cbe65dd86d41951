//! The totals and findings of some programs.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use hakofuzz_judge::Observations;
use hakofuzz_oracles::gate::{Ruling, Side, Tries};
use hakofuzz_triage::{Finding, Findings, Grouping};
use serde::{Deserialize, Serialize};

use super::histogram::Histogram;
use super::reach::Reach;
use super::skipped::{Skip, SkipKind, Skipped};
use super::support::Support;
use super::unevaluated::JudgedBy;

/// The programs that a target refused for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// How many.
    pub count: u64,
    /// The shortest.
    pub example: String,
    /// Those that are files, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
}

/// What a gate saw of one program in one configuration.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cell {
    /// The position of the program.
    pub program: usize,
    /// The position of the engine.
    pub engine: usize,
    /// What BASE did.
    pub base: Side,
    /// What HEAD did.
    pub head: Side,
    /// What that means.
    pub ruling: Ruling,
    /// If either varied from try to try, how HEAD's tries went.
    pub flaky: Option<Tries>,
    /// Whether all this is about a file that it shared with other programs, since it is right alone.
    pub is_shared: bool,
}

/// The totals and findings of some programs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// All programs: compared, refused or inconclusive.
    pub programs: u64,
    /// Those that agreed or failed.
    pub compared: u64,
    /// Those that failed. Each counts in exactly one finding.
    pub failing: u64,
    /// Those that were refused, by reason.
    pub refusals: BTreeMap<String, Refusal>,
    /// Those that were inconclusive, by reason.
    pub inconclusive: BTreeMap<String, u64>,
    /// For each of those reasons, the first program with a name.
    #[serde(default)]
    pub inconclusive_examples: BTreeMap<String, String>,
    /// For each of those reasons, the programs that are files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inconclusive_files: BTreeMap<String, Vec<String>>,
    /// The files that were judged without the reference.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unevaluated: BTreeMap<JudgedBy, BTreeSet<String>>,
    /// How many of the inconclusive programs keep the run from being clean. In a gate, BASE may excuse the others.
    #[serde(default)]
    pub undecided: u64,
    /// For a gate, how many programs each configuration did not compare.
    #[serde(default)]
    pub uncompared: BTreeMap<String, u64>,
    /// The files that were not put to a compiler, by reason.
    #[serde(default)]
    pub skipped: BTreeMap<String, Skipped>,
    /// Those of them that are malformed, each as its message.
    pub unreadable: Vec<String>,
    /// For programs with names, the sum of a hash of each name and text, which tells one set of them from another.
    #[serde(default)]
    pub sources: u32,
    /// For `check`, the methods of the files that parse.
    #[serde(default)]
    pub methods: Support,
    /// The findings, by id.
    pub findings: Findings,
    /// For one block, how many programs were taken for each variant without a reduction. Earlier blocks may hold those.
    #[serde(skip)]
    pub(crate) guesses: BTreeMap<String, u64>,
    /// What they ran in an instrumented build.
    #[serde(default, skip_serializing_if = "Reach::is_empty")]
    pub reach: Reach,
    /// The programs' numbers of statements.
    pub statements: Histogram,
    /// Their numbers of executed loop iterations.
    pub iterations: Histogram,
    /// How many programs had their features counted.
    pub sampled: u64,
    /// How many of those had each feature.
    pub features: BTreeMap<String, u64>,
    /// What was measured on the target's artefacts.
    pub observed: Observations,
    /// For a gate, each program in each configuration.
    #[serde(skip)]
    pub cells: Vec<Cell>,
}

impl Results {
    /// How many programs were refused.
    pub fn refused(&self) -> u64 {
        self.refusals.values().map(|refusal| refusal.count).sum()
    }

    /// The same with the variants of each bug as one finding.
    pub(crate) fn grouped(self) -> Self {
        Self { findings: Grouping::of(&self.findings).findings(), ..self }
    }

    /// The findings with their ids, the most harmful first.
    pub fn ranked(&self) -> Vec<(&str, &Finding)> {
        let mut ranked: Vec<_> = self.findings.iter().map(|(id, finding)| (id.as_str(), finding)).collect();
        ranked.sort_by_cached_key(|(_, finding)| finding.rank());
        ranked
    }

    /// Whether a file was skipped that the user may have meant to be judged.
    pub fn has_bad_input(&self) -> bool {
        !self.unreadable.is_empty() || self.skipped.values().any(|files| files.kind.is_bad_input())
    }

    /// Counts a skipped file.
    pub fn skip(&mut self, Skip { reason, files }: Skip) {
        if files.kind == SkipKind::Malformed {
            self.unreadable.push(files.message.clone());
        }
        self.add_skipped(reason, files);
    }

    fn add_skipped(&mut self, reason: String, files: Skipped) {
        match self.skipped.entry(reason) {
            Entry::Occupied(known) => {
                let known = known.into_mut();
                known.names.extend(files.names);
                if files.kind.is_bad_input() && !known.kind.is_bad_input() {
                    (known.kind, known.place, known.message) = (files.kind, files.place, files.message);
                }
            }
            Entry::Vacant(place) => _ = place.insert(files),
        }
    }

    /// Counts the programs of a finding as inconclusive, for this reason.
    pub(super) fn withdraw(&mut self, id: &str, reason: &str) {
        let Some(Finding { count: count @ 1.., inputs, .. }) = self.findings.remove(id) else { return };
        self.count_as_undecided(count, reason);
        if let Some(first) = inputs.into_iter().next() {
            self.inconclusive_examples.entry(reason.to_owned()).or_insert(first);
        }
    }

    /// Takes back that so many programs fail.
    pub(super) fn count_as_undecided(&mut self, count: u64, reason: &str) {
        self.compared -= count;
        self.failing -= count;
        self.undecided += count;
        *self.inconclusive.entry(reason.to_owned()).or_default() += count;
    }

    /// Counts refused programs.
    pub fn add_refusal(&mut self, reason: String, refusal: Refusal) {
        let none = || Refusal { count: 0, example: refusal.example.clone(), files: Vec::new() };
        let known = self.refusals.entry(reason).or_insert_with(none);
        known.count += refusal.count;
        known.files.extend(refusal.files);
        if (refusal.example.len(), &refusal.example) < (known.example.len(), &known.example) {
            known.example = refusal.example;
        }
    }

    /// Adds the results of other programs.
    pub fn add(&mut self, other: Self) {
        self.programs += other.programs;
        self.compared += other.compared;
        self.failing += other.failing;
        self.sources = self.sources.wrapping_add(other.sources);
        self.undecided += other.undecided;
        self.sampled += other.sampled;
        self.cells.extend(other.cells);
        self.unreadable.extend(other.unreadable);
        self.statements.add(other.statements);
        self.iterations.add(other.iterations);
        self.methods.add(other.methods);
        self.observed.add(other.observed);
        self.reach.add(&other.reach);
        other.refusals.into_iter().for_each(|(reason, refusal)| self.add_refusal(reason, refusal));
        other.findings.into_iter().for_each(|(id, finding)| finding.add_to(&mut self.findings, id));
        other.skipped.into_iter().for_each(|(reason, files)| self.add_skipped(reason, files));
        for (reason, name) in other.inconclusive_examples {
            self.inconclusive_examples.entry(reason).or_insert(name);
        }
        for (reason, names) in other.inconclusive_files {
            self.inconclusive_files.entry(reason).or_default().extend(names);
        }
        for (basis, names) in other.unevaluated {
            self.unevaluated.entry(basis).or_default().extend(names);
        }
        for (totals, counts) in [
            (&mut self.inconclusive, other.inconclusive),
            (&mut self.features, other.features),
            (&mut self.uncompared, other.uncompared),
        ] {
            counts.into_iter().for_each(|(name, count)| *totals.entry(name).or_default() += count);
        }
    }
}
