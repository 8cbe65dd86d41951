//! One distinct bug, with the programs that show it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::swap;

use hakofuzz_engines::{Configuration, Engine};
use hakofuzz_judge::{Failure, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Oracle;
use serde::{Deserialize, Serialize};

use crate::explain::Explanation;
use crate::locate::Trace;
use crate::severity::Severity;
use crate::signature::{Signature, Traits};

/// Findings by their ids.
pub type Findings = BTreeMap<String, Finding>;

/// The program that stands for a finding. The fields are in the order that picks the best of several.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Exemplar {
    /// Whether a plain run of it shows nothing wrong.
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
    /// The configuration in which it fails, where that was recorded.
    #[serde(default)]
    pub configuration: Option<Configuration>,
}

impl Exemplar {
    /// A failing program as it is.
    pub(crate) fn of(engine: &dyn Engine, case: &Case, failure: &Failure) -> Self {
        let source = case.source().into_owned();
        Self {
            hidden: failure.visibility != Visibility::InRun,
            statements: case.program.statement_count(),
            bytes: source.len(),
            original: source.clone(),
            source,
            runs: 0,
            configuration: Some(engine.configuration()),
        }
    }
}

/// What is kept of a finding whose program could not be reduced.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AsWritten {
    /// Whether it fails only where it lies, with its imports. If not, the reference cannot evaluate it.
    pub needs_imports: bool,
    /// What it should print, if anything says so.
    pub expected: Option<String>,
    /// Its account, unless the run ended first.
    pub explanation: Option<Explanation>,
}

/// One distinct bug. As it is stored, it is one variant of that: the failures that have the same evidence.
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
    /// The most harm that any of its programs does, the reduced ones too. Release 0.1.0 did not record it.
    #[serde(default)]
    pub worst_harm: Option<Severity>,
    /// The same for the user's own methods and files alone, if it breaks any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harm_to_own_code: Option<Severity>,
    /// The ids that some of its programs have when they are reduced by themselves.
    #[serde(skip)]
    pub aliases: BTreeSet<String>,
    /// Whether the run ended before it could be reduced, so that it may turn out to be another finding.
    #[serde(default)]
    pub provisional: bool,
    /// What its smallest program runs in an instrumented build, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// Present if the exemplar could not be reduced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_written: Option<AsWritten>,
}

impl Finding {
    /// How many unreduced programs are kept.
    const EXAMPLES: usize = 3;

    /// A finding that no program has been counted for yet.
    pub(crate) fn new(signature: Signature, exemplar: Exemplar, failure: &Failure) -> Self {
        let worst_harm = Severity::of(failure).min(signature.severity.unwrap_or(Severity::InvalidIr));
        Self {
            title: signature.title(),
            signature,
            count: 0,
            found_after: 0.0,
            exemplar,
            examples: BTreeMap::new(),
            inputs: Vec::new(),
            worst_harm: Some(worst_harm),
            harm_to_own_code: None,
            aliases: BTreeSet::new(),
            provisional: false,
            trace: None,
            as_written: None,
        }
    }

    /// The harm that it does to the user's own code, or else the most that it does to any program.
    pub fn severity(&self) -> Severity {
        self.harm_to_own_code.unwrap_or_else(|| self.worst_harm())
    }

    fn worst_harm(&self) -> Severity {
        let Traits { oracle, defect, .. } = &self.signature.traits;
        self.worst_harm.unwrap_or(match oracle {
            Oracle::Panic => Severity::CompilerCrash,
            Oracle::Refusal => Severity::NewRefusal,
            _ if self.exemplar.hidden => Severity::InvalidIr,
            _ if defect.is_some() => Severity::RunTimeError,
            _ => Severity::WrongResult,
        })
    }

    /// What to sort findings by, so that the most harmful come first, and of those the most ordinary programs.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_unreduced = self.provisional || self.as_written.is_some();
        let oddity = (is_unreduced, self.signature.constructs.oddity(), self.exemplar.statements);
        (self.harm_to_own_code.is_none(), self.severity(), oddity, std::cmp::Reverse(self.count))
    }

    /// Counts the program with this number and name, which has this failure and may be the user's own code.
    pub fn count(&mut self, case: &Case, failure: &Failure, is_own: bool, index: u64, name: Option<&str>) {
        self.count += 1;
        self.note_harm(Severity::of(failure), is_own.then(|| Severity::of(failure)));
        self.inputs.extend(name.map(str::to_owned));
        if self.examples.len() < Self::EXAMPLES && case.is_editable() {
            self.examples.insert(index, case.source().into_owned());
        }
    }

    fn note_harm(&mut self, to_any: Severity, to_own_code: Option<Severity>) {
        self.worst_harm = Some(self.worst_harm().min(to_any));
        self.harm_to_own_code = self.harm_to_own_code.into_iter().chain(to_own_code).min();
    }

    /// Files it under `id`, where there may be one already. The order in which findings are added does not matter.
    pub fn add_to(self, findings: &mut Findings, id: String) {
        match findings.entry(id) {
            Entry::Occupied(known) => known.into_mut().add(self),
            Entry::Vacant(place) => _ = place.insert(self),
        }
    }

    /// What to sort findings of one bug by, so that the one with the best program to show comes first.
    pub(crate) fn merit(&self) -> (bool, &Exemplar) {
        (self.as_written.is_some(), &self.exemplar)
    }

    /// Whether it has the same smallest program as another, and the same stage fails that.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.exemplar.source == other.exemplar.source && self.signature.traits.stage() == other.signature.traits.stage()
    }

    fn add(&mut self, mut other: Self) {
        if other.merit() < self.merit() {
            swap(&mut self.title, &mut other.title);
            swap(&mut self.signature, &mut other.signature);
            swap(&mut self.exemplar, &mut other.exemplar);
            swap(&mut self.trace, &mut other.trace);
            swap(&mut self.as_written, &mut other.as_written);
        }
        self.absorb(other);
    }

    /// Counts the programs of another finding as its own.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.found_after = self.found_after.min(other.found_after);
        self.provisional &= other.provisional;
        self.note_harm(other.worst_harm(), other.harm_to_own_code);
        self.examples.extend(other.examples);
        while self.examples.len() > Self::EXAMPLES {
            self.examples.pop_last();
        }
        self.inputs.extend(other.inputs);
    }
}
