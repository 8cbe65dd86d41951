//! The oracles that judge a lowering's artefacts.
//!
//! Each is a pure function from artefacts to a list of violations. None panics on broken input, and none shares
//! logic with the lowering that it judges. Each module has an enum with a variant for every rule.

pub mod boundary;
pub mod determinism;
pub mod equivalence;
pub mod joinir;
pub mod output;
pub mod ownership;
pub mod plan;
pub mod regions;
pub mod ssa;
pub mod types;
mod violation;

pub use violation::{Oracle, Place, Violation};
