//! A campaign: programs are made or read, judged and triaged, in parallel.
//!
//! Work is dealt in whole blocks of programs, and which earlier blocks one learns from is fixed in advance. So the results
//! are a function of the programs and the engines, for any number of jobs or shards and however often a run is resumed.

mod assess;
mod baseline;
mod comparer;
mod confirm;
mod driver;
mod explain;
mod ledger;
mod locate;
mod programs;
mod schedule;
mod scout;
mod setup;
mod slots;
mod tally;
mod worker;

pub use baseline::{Baseline, Bases, Place, Recorded, standard};
pub use driver::Ended;
pub use programs::Programs;
pub use setup::{Campaign, Enough, profile_for, profile_of};

pub use crate::input::Named;
