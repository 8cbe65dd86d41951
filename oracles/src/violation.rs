//! A broken rule of any oracle, in the form that reports use.

use std::fmt::Display;

use hakofuzz_ir::{BlockId, FunctionId};
use serde::{Deserialize, Serialize};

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
    /// The compiler panicked or died.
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

/// A block of a MIR function, or an edge into it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The function.
    pub function: FunctionId,
    /// The block.
    pub block: BlockId,
    /// The source of the edge, if an edge is at fault.
    pub from: Option<BlockId>,
}

/// A broken rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// Whose rule it is.
    pub oracle: Oracle,
    /// The rule's name, such as `defined-twice`.
    pub rule: &'static str,
    /// What is wrong, and where.
    pub message: String,
    /// The place in the MIR, where there is one.
    pub place: Option<Place>,
}

impl Violation {
    /// A violation from one variant of an oracle's enum of rules.
    pub fn new<R: Display>(oracle: Oracle, rule: R) -> Self
    where
        for<'a> &'a R: Into<&'static str>,
    {
        Self { oracle, rule: (&rule).into(), message: rule.to_string(), place: None }
    }
}
