//! Which code of the compiler goes with a failure: what its programs all run, and passing ones seldom do.

mod ranking;
mod spectrum;
mod trace;

pub use ranking::{Samples, Suspect};
pub use spectrum::{Pool, Spectrum};
pub use trace::Trace;
