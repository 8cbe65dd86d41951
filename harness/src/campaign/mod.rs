//! A campaign: programs are made or read, judged and triaged, in parallel.
//!
//! Work is dealt in whole blocks of programs, and nothing learnt in one block reaches another. So the results are
//! a function of the programs and the engines, for any number of jobs or shards and however often a run is resumed.

mod assess;
mod baseline;
mod comparer;
mod driver;
mod follow_up;
mod programs;
mod setup;
mod slots;
mod worker;

pub use baseline::{Baseline, Recorded, standard};
pub use driver::Ended;
pub use programs::Programs;
pub use setup::{Campaign, profile_for};

pub use crate::input::Named;
