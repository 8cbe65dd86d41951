//! Diagnosis: which small change to the meaning of a program gives exactly the wrong behaviour that was seen.
//!
//! Each mechanism is a family of changes, one for each place where it could apply. They are tried from the most
//! specific to the most general, since dropping a statement can imitate nearly anything in a small program.

mod experiment;
mod expressions;
mod kinds;
mod rewrite;
mod rollback;
mod set;
mod stale_values;
mod statements;

pub use kinds::Mechanism;
pub use set::Mechanisms;
