//! What goes wrong, where that is more than a wrong value.

use hakofuzz_core::Trap;
use hakofuzz_engines::{Breakage, ErrorKind};
use hakofuzz_ir::mir::PhiOrder;
use hakofuzz_judge::Failure;
use hakofuzz_oracles::output::{Difference, Misprint};
use hakofuzz_oracles::{Oracle, Violation};
use serde::{Deserialize, Serialize};

use crate::ssa_slip::SsaSlip;

/// A broken rule, an error or a breakage.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Defect {
    /// A mechanism of the MIR: the run is what assigning the PHIs of a block in turn would give.
    #[strum(to_string = "sequential-phis")]
    SequentialPhis,
    #[strum(to_string = "Function not found")]
    MissingFunction,
    /// The MIR calls a function of the host that the VM does not have.
    #[strum(to_string = "Invalid instruction: extern function: Unknown")]
    MissingExtern,
    /// An operation of the VM meets a value of the wrong type; by the error's gist.
    #[strum(to_string = "{0}")]
    TypeError(String),
    /// Any other error of the VM, by its gist.
    #[strum(to_string = "{0}")]
    VmError(String),
    #[strum(to_string = "panic")]
    Panic,
    #[strum(to_string = "{0}")]
    PanicIn(String),
    #[strum(to_string = "signal {0}")]
    Signal(i32),
    #[strum(to_string = "stack overflow")]
    StackOverflow,
    #[strum(to_string = "{0}")]
    Internal(String),
    /// LLVM rejects the IR, by the gist of its objection.
    #[strum(to_string = "{0}")]
    InvalidIr(String),
    #[strum(to_string = "{0}")]
    Misprint(Misprint),
    #[strum(to_string = "{0}")]
    Ssa(SsaSlip),
    /// An objection of the compiler's own verifier, by its gist.
    #[strum(to_string = "{0}")]
    Rejected(String),
    /// The rule of any other oracle, in words.
    #[strum(to_string = "{0}")]
    Rule(String),
    #[strum(to_string = "{0}")]
    Refusal(String),
    /// Any of the above, in the words in which release 0.1.0 stored it.
    #[serde(untagged)]
    #[strum(to_string = "{0}")]
    Worded(String),
}

impl Defect {
    /// An external compiler's MIR is described by its kind of slip, since one bug of it breaks many rules.
    pub fn of(failure: &Failure, is_external: bool) -> Option<Self> {
        Some(match &failure.lead {
            _ if failure.phi_order == PhiOrder::Sequential => Self::SequentialPhis,
            Violation::Output(Difference::VmError(error)) => match error.kind {
                ErrorKind::MissingFunction => Self::MissingFunction,
                ErrorKind::Other if error.missing_extern.is_some() => Self::MissingExtern,
                ErrorKind::Trap(Trap::Type) | ErrorKind::LogicOnIntegers => Self::TypeError(error.gist.clone()?),
                ErrorKind::Trap(_) | ErrorKind::RejectedMir | ErrorKind::Other => Self::VmError(error.gist.clone()?),
            },
            Violation::Output(Difference::Misprint(misprint)) => Self::Misprint(*misprint),
            Violation::Output(_) => return None,
            Violation::Broke(Breakage::InvalidIr { gist, .. }) => Self::InvalidIr(gist.clone()),
            Violation::Broke(Breakage::Panic { file, .. }) => file.clone().map_or(Self::Panic, Self::PanicIn),
            Violation::Broke(Breakage::Signal(signal)) => Self::Signal(*signal),
            Violation::Broke(Breakage::StackOverflow) => Self::StackOverflow,
            Violation::Broke(Breakage::Internal { invariant, .. }) => Self::Internal(invariant.clone()),
            Violation::VerifierRejects { gist, .. } => Self::Rejected(gist.clone()),
            Violation::NewlyRefused(reason) => Self::Refusal(reason.clone()),
            Violation::Ssa(defect)
                if is_external && let Some(slip) = failure.mir.as_ref().and_then(|mir| SsaSlip::of(defect, mir)) =>
            {
                Self::Ssa(slip)
            }
            other => Self::Rule(other.rule_name().replace('-', " ")),
        })
    }

    /// Whether two are the same, of which one may be known only by its words.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Worded(words), typed) | (typed, Self::Worded(words)) => *words == typed.to_string(),
            _ => self == other,
        }
    }

    /// Whether it is so exact that the program can add nothing.
    pub fn names_a_bug(&self) -> bool {
        use Defect::*;
        matches!(self, SequentialPhis | MissingExtern | PanicIn(_) | Rule(_) | InvalidIr(_) | Misprint(_))
    }

    /// Whether it may come of how one route lowers a loop, as opposed to code that runs for all.
    pub fn is_of_a_route(&self) -> bool {
        !matches!(self, Self::Panic | Self::Signal(_) | Self::StackOverflow)
    }

    /// The start of a title, for a defect to which this oracle objects.
    pub fn in_words(&self, oracle: Oracle) -> String {
        match self {
            Self::SequentialPhis => "The PHIs are assigned in turn, and not all at once".to_owned(),
            Self::MissingExtern => "The MIR calls an extern that the VM lacks".to_owned(),
            Self::MissingFunction | Self::TypeError(_) | Self::VmError(_) => {
                format!("The run stops with \"{self}\"")
            }
            Self::Panic => "The compiler panics".to_owned(),
            Self::PanicIn(file) => format!("The compiler panics in {file}"),
            Self::Signal(signal) => format!("The compiler is killed by signal {signal}"),
            Self::StackOverflow => "The compiler overflows its stack".to_owned(),
            Self::Internal(invariant) => format!("Internal compiler error: {invariant}"),
            Self::InvalidIr(gist) => format!("Invalid LLVM IR: {gist}"),
            Self::Misprint(misprint) => format!("The executable {misprint}"),
            Self::Ssa(_) | Self::Worded(_) => self.to_string(),
            Self::Rejected(gist) if gist.starts_with(char::is_uppercase) => gist.clone(),
            Self::Rejected(rule) | Self::Rule(rule) => format!("The {oracle} oracle objects: {rule}"),
            Self::Refusal(reason) => format!("Newly refused: {reason}"),
        }
    }
}
