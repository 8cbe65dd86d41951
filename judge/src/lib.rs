//! The one judge. It asks an engine for what the oracles need, tries again where chance may have spoilt an answer,
//! and gives a [`Verdict`]. A [`Subject`] adds the BASE that a gate compares with.

mod by_base;
mod failure;
mod in_process;
mod inspection;
mod judge;
mod observations;
mod pipeline;
mod run_result;
mod subject;
mod trial;
mod verdict;

pub use by_base::HeldToBase;
pub use failure::{Failure, Visibility};
pub use judge::Judge;
pub use observations::Observations;
pub use subject::{Comparison, Subject};
pub use verdict::{Depth, Judgement, Screened, Verdict};
