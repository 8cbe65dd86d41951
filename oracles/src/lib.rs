//! The oracles: pure functions that judge what engines made.
//!
//! Each rule oracle goes from artefacts to the rules that they break. None panics on broken input, and none shares
//! logic with the lowering that it judges. Three questions have one function each, whoever asks: whether two runs
//! agree ([`output::compare`]), which stage is the first to go wrong ([`blame::first_wrong_stage`]), and what a
//! change from BASE to HEAD means for a gate ([`gate::rule`]).

pub mod blame;
pub mod boundary;
pub mod determinism;
mod doubt;
pub mod equivalence;
pub mod gate;
pub mod joinir;
pub mod native;
pub mod output;
pub mod ownership;
mod place;
pub mod plan;
pub mod regions;
pub mod ssa;
pub mod types;
mod violation;

pub use doubt::{Doubt, DoubtKind};
pub use place::Place;
pub use violation::{Oracle, Violation};
