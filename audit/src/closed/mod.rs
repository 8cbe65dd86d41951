//! Writes closed programs: a method, what it calls, and a `main` that calls it.

mod recording;
mod steps;

pub(crate) use recording::{Callees, Recording};
pub(crate) use steps::{Steps, call_of};
