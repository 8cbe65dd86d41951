//! The gate's table: what it means that one program, in one configuration, went from BASE to HEAD.
//!
//! Each ruling stands by itself, and a gate takes the worst. So another program or configuration can only add failures.

mod table;
mod tries;

pub use table::{MirCheck, Ruling, Side, Standing, Undecided, Waivers, rule};
pub use tries::{RulingOnTries, Tries, rule_on_tries};
