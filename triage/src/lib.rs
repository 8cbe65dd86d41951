//! From failing programs to findings: confirm each, recognise it or reduce it, store it by its [`Signature`], put
//! the variants of one bug together in a [`Grouping`], and explain and locate that.

mod as_written;
mod block;
mod defect;
mod effort;
mod evidence;
mod explain;
mod family;
mod fault;
mod finding;
mod first_wrong;
mod graph;
mod grouping;
mod layout;
mod likeness;
mod locate;
mod mechanism;
mod memo;
mod modes;
mod naming;
mod needs;
mod neighbour;
mod reduction;
mod repeats;
mod same_bug;
mod severity;
mod signature;
mod ssa_slip;
mod test_program;

pub use block::{Triage, Triaged};
pub use effort::{Cut, DEFAULT_BUDGET, Effort};
pub use explain::Explanation;
pub use finding::{AsWritten, Exemplar, Finding, Findings};
pub use graph::Graph;
pub use grouping::Grouping;
pub use likeness::{Candidate, Fit, Kind, Likeness};
pub use locate::{Pool, Samples, Spectrum, Suspect, Trace};
pub use mechanism::{Mechanism, Mechanisms};
pub use memo::Memo;
pub use modes::Modes;
pub use neighbour::running_neighbours;
pub use reduction::{Reduced, reduce};
pub use repeats::{Frequency, TRIES_TO_CLEAR};
pub use severity::Severity;
pub use signature::{Signature, Traits};
pub use test_program::{as_tests, failing_test};
