//! Whether a finding is fixed, all of it: its program is run again, and if that is right, so are many near it.

mod answer;
mod changes;
mod hunt;
mod replay;

pub use answer::{Answer, Status};
pub use changes::changes_since;
pub use replay::Retest;
