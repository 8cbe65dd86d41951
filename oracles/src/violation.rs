//! A broken rule of any oracle.

use hakofuzz_engines::Breakage;
use serde::{Deserialize, Serialize};

use crate::output::Difference;
use crate::{Place, boundary, determinism, equivalence, joinir, ownership, regions, ssa, types};

/// The oracles. When several object to one program, the first in this order leads, being closest to the cause.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Oracle {
    /// The compiler panicked, died or reported an internal error.
    Panic,
    /// [`crate::ownership`]
    Ownership,
    /// [`crate::regions`]
    Region,
    /// [`crate::boundary`]
    Boundary,
    /// [`crate::determinism`]
    Determinism,
    /// [`crate::equivalence`]
    Equivalence,
    /// [`crate::ssa`]
    Ssa,
    /// [`crate::joinir`]
    JoinIr,
    /// [`crate::types`]
    Type,
    /// [`crate::output`]
    Output,
    /// In a gate: the compiler refuses a program that it used to get right.
    Refusal,
}

/// A broken rule.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "a variant that holds an oracle's rule is described there")]
pub enum Violation {
    #[error(transparent)]
    Broke(#[from] Breakage),
    #[error(transparent)]
    Ownership(#[from] ownership::Rule),
    #[error(transparent)]
    Region(#[from] regions::Rule),
    #[error(transparent)]
    Boundary(#[from] boundary::Rule),
    #[error(transparent)]
    Determinism(#[from] determinism::Rule),
    #[error(transparent)]
    Equivalence(#[from] equivalence::Rule),
    #[error(transparent)]
    Ssa(#[from] ssa::Defect),
    /// The compiler's verifier objects, in these words, to MIR that we do not get to see.
    #[error("its own verifier rejects the MIR: {message:.200}")]
    VerifierRejects { message: String, gist: String },
    #[error(transparent)]
    JoinIr(#[from] joinir::Rule),
    #[error(transparent)]
    Type(#[from] types::Rule),
    #[error(transparent)]
    Output(Difference),
    /// The compiler refuses, for this reason, what it got right before.
    #[error("refuses what it got right before: {0}")]
    NewlyRefused(String),
}

impl From<Difference> for Violation {
    fn from(difference: Difference) -> Self {
        match difference {
            Difference::Broke(breakage) => Self::Broke(breakage),
            other => Self::Output(other),
        }
    }
}

impl Violation {
    /// Whose rule it is.
    pub fn oracle(&self) -> Oracle {
        match self {
            Self::Broke(_) => Oracle::Panic,
            Self::Ownership(_) => Oracle::Ownership,
            Self::Region(_) => Oracle::Region,
            Self::Boundary(_) => Oracle::Boundary,
            Self::Determinism(_) => Oracle::Determinism,
            Self::Equivalence(_) => Oracle::Equivalence,
            Self::Ssa(_) | Self::VerifierRejects { .. } => Oracle::Ssa,
            Self::JoinIr(_) => Oracle::JoinIr,
            Self::Type(_) => Oracle::Type,
            Self::Output(_) => Oracle::Output,
            Self::NewlyRefused(_) => Oracle::Refusal,
        }
    }

    /// The rule's name, such as `defined-twice`.
    pub fn rule_name(&self) -> &'static str {
        match self {
            Self::Broke(_) => "panic",
            Self::Ownership(rule) => rule.into(),
            Self::Region(rule) => rule.into(),
            Self::Boundary(rule) => rule.into(),
            Self::Determinism(rule) => rule.into(),
            Self::Equivalence(rule) => rule.into(),
            Self::Ssa(defect) => defect.rule.into(),
            Self::VerifierRejects { .. } => "verifier-rejects",
            Self::JoinIr(rule) => rule.into(),
            Self::Type(rule) => rule.into(),
            Self::Output(difference) => difference.into(),
            Self::NewlyRefused(_) => "newly-refused",
        }
    }

    /// The place in the MIR, where there is one.
    pub fn place(&self) -> Option<Place> {
        match *self {
            Self::Ssa(ssa::Defect { place, .. }) | Self::Type(types::Rule::WrongHint { place, .. }) => Some(place),
            Self::Equivalence(equivalence::Rule::LoweringsDiffer { place, .. }) => place,
            _ => None,
        }
    }
}
