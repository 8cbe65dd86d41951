//! One call of a method, from its source or from its MIR.

mod bench;
mod bound;
mod calls;
mod input;

pub(crate) use bench::{Bench, Effects, Observation};
pub(crate) use bound::{Bound, Machine, box_named};
pub(crate) use calls::{Call, Calls};
pub(crate) use input::{Input, takes_receiver};
