//! From failing programs to findings: confirm each, recognise it or reduce it, group it by its [`Signature`], and
//! explain it.

mod as_written;
mod block;
mod effort;
mod evidence;
mod explain;
mod finding;
mod first_wrong;
mod graph;
mod grouping;
mod likeness;
mod mechanism;
mod memo;
mod needs;
mod reduction;
mod repeats;
mod same_bug;
mod signature;
mod ssa_slip;
mod test_program;

pub use block::{Triage, Triaged};
pub use effort::{Cut, DEFAULT_BUDGET, Effort};
pub use explain::Explanation;
pub use finding::{AsWritten, Exemplar, Finding, Findings};
pub use graph::Graph;
pub use likeness::{Fit, Kind, Likeness, Suspect};
pub use mechanism::{Mechanism, Mechanisms};
pub use memo::Memo;
pub use reduction::{Reduced, reduce};
pub use repeats::{Frequency, TRIES_TO_CLEAR};
pub use signature::{Signature, Traits};
pub use test_program::{as_tests, failing_test};
