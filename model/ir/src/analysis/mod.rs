//! What can be learnt about a MIR function without running it.

mod cfg;
mod phi_distribution;
mod structure;
mod types;

pub use cfg::Cfg;
pub use phi_distribution::PhiDistribution;
pub use structure::{If, Loop, Structure};
pub use types::{Conflict, TypeSet, Types};
