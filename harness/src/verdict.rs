//! What a target can say about one program.

use hakofuzz_core::{End, Outcome};
use hakofuzz_ir::mir::Module;
use hakofuzz_oracles::Violation;
use serde::{Deserialize, Serialize};

/// The verdict on one program.
#[derive(Debug, Clone)]
pub enum Verdict {
    /// No oracle objects. The number, where there is one, stands for the routes and shape of the MIR.
    Agreed(Option<u64>),
    /// An oracle objects.
    Failed(Box<Failure>),
    /// The target declines to compile it, for this reason.
    Refused(String),
    /// There is nothing to compare, for this reason.
    Inconclusive(String),
}

impl Verdict {
    /// The failure, if it is one.
    pub fn failure(self) -> Option<Failure> {
        if let Self::Failed(failure) = self { Some(*failure) } else { None }
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

/// The stage at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Blame {
    /// The unoptimised MIR is wrong.
    Lowering,
    /// The unoptimised MIR is right, and the optimised MIR is wrong.
    Optimizer,
    /// The MIR is right, and running it goes wrong.
    Vm,
    /// The MIR could not be had, or holds an operation that is not modelled.
    Unknown,
}

/// An outcome that owns its output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    /// What was printed.
    pub output: String,
    /// How it ended.
    pub end: End,
}

impl Run {
    /// The same, borrowed.
    pub fn outcome(&self) -> Outcome<'_> {
        Outcome { output: &self.output, end: self.end.clone() }
    }
}

impl From<Outcome<'_>> for Run {
    fn from(outcome: Outcome<'_>) -> Self {
        Self { output: outcome.output.to_owned(), end: outcome.end }
    }
}

/// Everything that is known about one failing program.
#[derive(Debug, Clone)]
pub struct Failure {
    /// The target that fails: `legacy`, `join-space`, `hakorune` or a configured name.
    pub target: String,
    /// The Hakorune mode, unless it is the default.
    pub mode: Option<String>,
    /// Whether the optimiser hides it, so that only a run without that shows it.
    pub needs_no_optimize: bool,
    /// The stage at fault.
    pub blame: Blame,
    /// The violation that leads.
    pub lead: Violation,
    /// Further violations.
    pub others: Vec<Violation>,
    /// What tells this failure from others of its rule, such as an error message without its numbers.
    pub detail: Option<String>,
    /// The generic routes that the program's loops take, sorted.
    pub routes: Vec<String>,
    /// The wrong behaviour of the stage at fault. None if only a static rule is broken.
    pub wrong: Option<Run>,
    /// What the target itself printed and how it ended, in words, where that is known.
    pub shown: Option<(String, String)>,
    /// The MIR of the stage at fault.
    pub mir: Option<Module>,
    /// Whether the program shared a file with others, so that it has yet to fail alone.
    pub batched: bool,
    /// Which of several targets it came from.
    pub part: usize,
}

impl Failure {
    /// Whether a plain run of the target shows it, as opposed to a static oracle or a run without the optimiser.
    pub fn is_visible(&self) -> bool {
        self.wrong.is_some() && !self.needs_no_optimize
    }

    /// A failure with only what every failure has.
    pub fn new(target: &str, blame: Blame, lead: Violation) -> Self {
        let (mode, others, detail, routes, wrong, shown, mir, batched, part) = Default::default();
        Self {
            target: target.to_owned(),
            mode,
            needs_no_optimize: false,
            blame,
            lead,
            others,
            detail,
            routes,
            wrong,
            shown,
            mir,
            batched,
            part,
        }
    }
}
