//! What a run has found. Results add up in any order to the same total, which is what lets blocks, jobs, shards
//! and resumed runs agree.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};

use crate::target::Observations;
use crate::triage::Signature;

/// How often each number occurred. Numbers above [`Histogram::CAP`] count as that.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(Vec<u64>);

impl Histogram {
    /// The highest number that is told apart.
    pub const CAP: usize = 500;

    /// Counts a number some `times`.
    pub fn count(&mut self, number: usize, times: u64) {
        let number = number.min(Self::CAP);
        if self.0.len() <= number {
            self.0.resize(number + 1, 0);
        }
        self.0[number] += times;
    }

    /// The middle number, or 0 if there is none.
    pub fn median(&self) -> usize {
        let (total, mut seen) = (self.0.iter().sum::<u64>(), 0);
        let is_past_half = |count: &u64| {
            seen += count;
            2 * seen >= total
        };
        self.0.iter().position(is_past_half).unwrap_or(0)
    }

    fn add(&mut self, other: Self) {
        other.0.into_iter().enumerate().for_each(|(number, times)| self.count(number, times));
    }
}

/// The programs that a target refused for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// How many.
    pub count: u64,
    /// The shortest.
    pub example: String,
}

/// The program that stands for a finding. The fields are in the order that picks the best of several.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Exemplar {
    /// Whether running it shows nothing wrong, so that only a static oracle objects.
    pub hidden: bool,
    /// Its number of statements.
    pub statements: usize,
    /// Its length in bytes.
    pub bytes: usize,
    /// Its text.
    pub source: String,
    /// The text that it was reduced from.
    pub original: String,
    /// How many candidates its reduction tested.
    pub runs: usize,
}

/// One distinct bug.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// One line in the language's terms.
    pub title: String,
    /// What its id is made from.
    pub signature: Signature,
    /// How many programs showed it. 0 if it was only met while another bug was being reduced.
    pub count: u64,
    /// How many seconds into the run it was first seen.
    pub found_after: f64,
    /// Its smallest program.
    pub exemplar: Exemplar,
    /// The first few programs that showed it, unreduced, by their number in the run.
    pub examples: BTreeMap<u64, String>,
    /// The names of all programs that showed it, where programs have names.
    pub inputs: Vec<String>,
}

impl Finding {
    /// How many unreduced programs are kept.
    pub const EXAMPLES: usize = 3;

    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.found_after = self.found_after.min(other.found_after);
        if other.exemplar < self.exemplar {
            (self.exemplar, self.signature) = (other.exemplar, other.signature);
        }
        self.examples.extend(other.examples);
        while self.examples.len() > Self::EXAMPLES {
            self.examples.pop_last();
        }
        self.inputs.extend(other.inputs);
    }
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
    /// The files that could not be read, each as its message.
    pub unreadable: Vec<String>,
    /// The findings, by id.
    pub findings: BTreeMap<String, Finding>,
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
}

impl Results {
    /// How many programs were refused.
    pub fn refused(&self) -> u64 {
        self.refusals.values().map(|refusal| refusal.count).sum()
    }

    /// The findings with their ids, the most frequent first.
    pub fn ranked(&self) -> Vec<(&str, &Finding)> {
        let mut ranked: Vec<_> = self.findings.iter().map(|(id, finding)| (id.as_str(), finding)).collect();
        ranked.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.count));
        ranked
    }

    /// Counts a finding, which may be known already.
    pub fn add_finding(&mut self, id: String, finding: Finding) {
        match self.findings.entry(id) {
            Entry::Occupied(known) => known.into_mut().add(finding),
            Entry::Vacant(place) => _ = place.insert(finding),
        }
    }

    /// Counts refused programs.
    pub fn add_refusal(&mut self, reason: String, refusal: Refusal) {
        let known =
            self.refusals.entry(reason).or_insert_with(|| Refusal { count: 0, example: refusal.example.clone() });
        known.count += refusal.count;
        if (refusal.example.len(), &refusal.example) < (known.example.len(), &known.example) {
            known.example = refusal.example;
        }
    }

    /// Adds the results of other programs.
    pub fn add(&mut self, other: Self) {
        self.programs += other.programs;
        self.compared += other.compared;
        self.failing += other.failing;
        self.sampled += other.sampled;
        self.unreadable.extend(other.unreadable);
        self.statements.add(other.statements);
        self.iterations.add(other.iterations);
        self.observed.add(other.observed);
        other.refusals.into_iter().for_each(|(reason, refusal)| self.add_refusal(reason, refusal));
        other.findings.into_iter().for_each(|(id, finding)| self.add_finding(id, finding));
        for (totals, counts) in [(&mut self.inconclusive, other.inconclusive), (&mut self.features, other.features)] {
            counts.into_iter().for_each(|(name, count)| *totals.entry(name).or_default() += count);
        }
    }
}
