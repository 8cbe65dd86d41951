//! Finds inputs for a method, guided by the branches that its source takes.

mod coverage;
mod effort;
mod examples;
mod explore;
mod hints;
mod kinds;
mod mutate;
mod watch;

pub(crate) use effort::Effort;
pub use examples::Examples;
pub(crate) use explore::{Sample, explore};
pub(crate) use kinds::Kinds;
