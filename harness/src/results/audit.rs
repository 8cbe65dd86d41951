//! What an audit adds to a record.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hakofuzz_audit::{Branches, Proof};
use serde::{Deserialize, Serialize};

/// The results of an audit. A method counts once, as the worst that it is in any mode.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AuditResults {
    /// How many files were split into methods.
    pub files: u64,
    /// How many methods they have.
    pub methods: u64,
    /// How many were compared in some mode.
    pub compared: u64,
    /// How many came from the cache.
    pub cached: u64,
    /// The others, by the reason in the first mode.
    pub skipped: BTreeMap<String, u64>,
    /// How far the methods with a loop or an `if` were covered.
    pub control_flow: ControlFlow,
    /// The methods that are proved miscompiled. One has several entries if its modes need different reproducers.
    pub miscompiled: Vec<Miscompiled>,
    /// The methods that look wrong, without proof.
    pub suspects: Vec<Remark>,
    /// The methods of which it cannot be told whether they are worse than they may be.
    pub undecided: Vec<Remark>,
    /// In a gate, the methods that are worse than before without being miscompiled.
    pub regressions: Vec<Remark>,
    /// In a gate, the miscompiled methods and suspects that are no worse than before. They are in no other list.
    pub accepted: Vec<Remark>,
    /// In a gate, the methods that were wrong and are now right.
    pub fixed: Vec<Remark>,
    /// The CPU time of hakofuzz, in seconds.
    pub own_cpu_seconds: f64,
    /// The CPU time of the compiler.
    pub compiler_cpu_seconds: f64,
}

/// Counts of the methods that have a loop or an `if`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ControlFlow {
    /// How many the compiler gave MIR for, in some mode.
    pub compiled: u64,
    /// How many of those were compared.
    pub compared: u64,
    /// The branches of all that were compiled.
    pub branches: Branches,
}

/// A method, and the modes that something is said of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MethodPlace {
    /// Its file, as the user named it.
    pub file: String,
    /// Its first line.
    pub line: usize,
    /// `Box.name/arity`.
    pub method: String,
    /// The start of its text.
    pub excerpt: String,
    /// The modes.
    pub modes: Vec<String>,
}

/// A method that a closed program shows to be compiled wrongly.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Miscompiled {
    /// Which it is.
    pub place: MethodPlace,
    /// The proof, with what the first mode makes of it.
    pub proof: Proof,
    /// The id of the finding in each mode.
    pub findings: Vec<String>,
}

/// A method, and what there is to say of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// Which it is.
    pub place: MethodPlace,
    /// What there is to say.
    pub reason: String,
}

impl MethodPlace {
    /// `file:line: Box.name/arity`.
    pub fn label(&self) -> String {
        format!("{}:{}: {}", self.file, self.line, self.method)
    }
}

impl Miscompiled {
    /// The path of its reproducer inside a results folder.
    pub fn reproducer(&self) -> PathBuf {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let words: Vec<_> = self.place.method.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
        let hash = xxhash_rust::xxh3::xxh3_64(self.proof.reproducer.as_bytes()) as u32;
        Path::new("methods").join(format!("{:.100}-{hash:08x}.hako", words.join("-")))
    }
}

impl AuditResults {
    /// How many methods are proved miscompiled.
    pub fn miscompiled_methods(&self) -> usize {
        self.miscompiled.chunk_by(|a, b| a.place.label() == b.place.label()).count()
    }

    /// Whether anything is known to be wrong.
    pub fn has_failures(&self) -> bool {
        !self.miscompiled.is_empty() || !self.regressions.is_empty()
    }

    /// Whether it names any method as wrong or doubtful.
    pub fn has_remarks(&self) -> bool {
        self.has_failures() || !self.suspects.is_empty() || !self.undecided.is_empty()
    }

    /// Every reason why it cannot vouch for what it did not find.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if self.compared == 0 || self.compared * 10 < self.methods {
            problems.push(format!("too few methods were compared: {} of {}", self.compared, self.methods));
        }
        if !self.suspects.is_empty() {
            problems.push(format!("{} suspects could be neither proved nor cleared", self.suspects.len()));
        }
        if !self.undecided.is_empty() {
            problems.push(format!("{} methods could not be judged", self.undecided.len()));
        }
        problems
    }
}
