//! From a finding to the lines of the compiler that may hold its bug, by what runs in an instrumented build.

mod coverage;
mod locator;
mod sampler;
mod touched;

pub use coverage::Coverage;
pub use locator::{Locator, Unlocated};
