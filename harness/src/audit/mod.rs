//! An audit of a code base: each file's methods are audited in parallel, and each that is miscompiled is tied to a
//! finding. What is learnt is cached, so that a later audit only does what has changed.

mod baseline;
mod file;
mod known;
mod summary;
mod sweep;
mod tie;

pub use baseline::Baseline;
pub use known::KnownMethods;
pub use sweep::{Audit, Swept};
