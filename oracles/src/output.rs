//! Output: a target prints, returns and traps exactly as the reference does.

use std::time::Duration;

use hakofuzz_core::{End, Outcome, Trap};
use similar::TextDiff;

use crate::{Oracle, Violation};

/// The ways in which a run can differ from the reference's. Only the first that applies is reported.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// It hit a limit that leaves room for everything the reference did.
    #[error("does not finish, though the reference does")]
    EndlessLoop,
    /// It trapped, and the reference did not, or not in this way.
    #[error("stops with an error: {0}")]
    VmError(String),
    /// It printed something else.
    #[error("prints other text than the reference")]
    WrongOutput,
    /// It printed the same and ended differently.
    #[error("ends with {actual} in place of {expected}")]
    WrongResult {
        /// How the reference ended.
        expected: String,
        /// How the target ended.
        actual: String,
    },
}

/// Compares a target's run with the reference's.
#[inline]
pub fn check(expected: &Outcome, actual: &Outcome) -> Option<Violation> {
    let rule = match &actual.end {
        _ if expected == actual => return None,
        Err(Trap::Limit(_)) => Rule::EndlessLoop,
        Err(trap) if actual.end != expected.end => Rule::VmError(trap.to_string()),
        _ if actual.output != expected.output => Rule::WrongOutput,
        _ => Rule::WrongResult { expected: show_end(&expected.end), actual: show_end(&actual.end) },
    };
    Some(Violation::new(Oracle::Output, rule))
}

/// A result or trap in words.
pub fn show_end(end: &End) -> String {
    end.as_ref().map_or_else(|trap| format!("error: {trap}"), |value| format!("result {value}"))
}

/// A unified diff of two texts, with `-` for the expected lines.
pub fn diff(expected: &str, actual: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(expected, actual);
    diff.unified_diff().missing_newline_hint(false).header("expected", "actual").to_string()
}
