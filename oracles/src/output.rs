//! Output: whether two runs print the same and end alike.

use std::time::Duration;

use hakofuzz_core::Trap;
use hakofuzz_engines::{Breakage, Ending, ErrorKind, Run, RunError};
use serde::{Deserialize, Serialize};
use similar::TextDiff;

/// The exit code of nearly every error.
const ERROR_CODE: u8 = 1;
/// A shell exits with 128 more than the signal that its child died of: ILL, ABRT, BUS, FPE or SEGV.
const CRASH_CODES: [u8; 5] = [132, 134, 135, 136, 139];

/// The ways in which a run can differ from the expected one. Only the first that applies is reported.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Difference {
    /// The compiler or its VM broke.
    #[error(transparent)]
    Broke(Breakage),
    /// It used up a budget that leaves room for everything the reference did.
    #[error("does not finish, though the reference does")]
    EndlessLoop,
    /// It trapped, and the reference did not, or not in this way.
    #[error("stops with an error: {:.200}", .0.message)]
    VmError(RunError),
    /// It has the right values and the right ending, and printing them goes wrong.
    #[error(transparent)]
    Misprint(Misprint),
    /// It printed something else.
    #[error("prints other text than the reference")]
    WrongOutput,
    /// It printed the same and ended differently.
    #[error("ends with {actual} in place of {expected}")]
    WrongResult {
        /// How the reference ended.
        expected: Box<Ending>,
        /// How the run ended.
        actual: Box<Ending>,
    },
}

/// A way of printing right values wrongly. Of several, the first is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Misprint {
    /// An array comes out as its handle.
    #[error("prints an array as a number")]
    Array,
    /// Null comes out as 0.
    #[error("prints `null` as 0")]
    Null,
    /// A boolean comes out as 0 or 1.
    #[error("prints a boolean as 1 or 0")]
    Boolean,
    /// The output is right only if it is flushed after each line.
    #[error("holds back some of its lines, so that they come out of order or are lost")]
    Order,
}

/// Whether two runs agree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Agreement {
    /// They do.
    Same,
    /// They do not.
    Differs(Difference),
    /// The exit code may be the right ending, or may stand for an error.
    Unclear,
}

impl Agreement {
    /// The difference, if there surely is one.
    pub fn difference(self) -> Option<Difference> {
        match self {
            Self::Differs(difference) => Some(difference),
            Self::Same | Self::Unclear => None,
        }
    }
}

/// A run of the reference or of an interpreter, as a process would show it. Unless `promises_result`, any exit code will do.
pub fn seen_from_outside(mut run: Run, promises_result: bool) -> Run {
    if let Ending::Returned(result) = &run.ending {
        run.ending = if promises_result { Ending::Exited(result.exit_code()) } else { Ending::Finished };
    }
    run
}

/// Compares a run with one of the reference or of an interpreter. Endings are compared as exactly as both tell.
#[inline]
pub fn compare(expected: &Run, actual: &Run) -> Agreement {
    let prints_the_same = expected.output == actual.output;
    let ends_alike = match (&expected.ending, &actual.ending) {
        (Ending::Returned(right), Ending::Returned(got)) => right == got,
        (_, Ending::Broke(breakage)) => return Agreement::Differs(Difference::Broke(breakage.clone())),
        (Ending::Endless, Ending::Endless) => {
            let agrees_so_far =
                expected.output.starts_with(&*actual.output) || actual.output.starts_with(&*expected.output);
            return if agrees_so_far { Agreement::Same } else { Agreement::Differs(Difference::WrongOutput) };
        }
        (_, Ending::Endless) => return Agreement::Differs(Difference::EndlessLoop),
        (Ending::Failed(right), Ending::Failed(got)) if language_trap(right) == language_trap(got) => true,
        (_, Ending::Failed(error)) => return Agreement::Differs(Difference::VmError(error.clone())),
        (right, Ending::Complained { code, message }) => {
            return compare_complaint(right, *code, message, &actual.output, prints_the_same);
        }
        (right, &Ending::Quit(code)) => match compare_exit_code(right, code) {
            Agreement::Unclear if !prints_the_same => false,
            Agreement::Same => true,
            other => return other,
        },
        (Ending::Failed(_) | Ending::Endless, _) => false,
        (Ending::Finished, Ending::Exited(code)) if prints_the_same && CRASH_CODES.contains(code) => {
            return Agreement::Unclear;
        }
        (Ending::Finished, _) | (_, Ending::Finished) => true,
        (right, got) => exit_code(right) == exit_code(got),
    };
    if !prints_the_same {
        Agreement::Differs(Difference::WrongOutput)
    } else if ends_alike {
        Agreement::Same
    } else {
        let (expected, actual) = (Box::new(expected.ending.clone()), Box::new(actual.ending.clone()));
        Agreement::Differs(Difference::WrongResult { expected, actual })
    }
}

/// The trap that source code can have, as opposed to those of broken MIR, which each VM words in its own way.
fn language_trap(error: &RunError) -> Option<Trap> {
    match error.kind {
        ErrorKind::Trap(trap @ (Trap::DivisionByZero | Trap::Type)) => Some(trap),
        ErrorKind::LogicOnIntegers => Some(Trap::Type),
        _ => None,
    }
}

fn exit_code(ending: &Ending) -> Option<u8> {
    match ending {
        Ending::Returned(result) => Some(result.exit_code()),
        &Ending::Exited(code) => Some(code),
        _ => None,
    }
}

/// An exit with a message that is not recognised.
fn compare_complaint(right: &Ending, code: u8, message: &str, output: &str, prints_the_same: bool) -> Agreement {
    let is_the_result = exit_code(right) == Some(code);
    if prints_the_same && is_the_result && code != ERROR_CODE {
        Agreement::Same
    } else if output.is_empty() {
        Agreement::Unclear
    } else if prints_the_same && matches!(right, Ending::Failed(_)) {
        if CRASH_CODES.contains(&code) { compare_exit_code(right, code) } else { Agreement::Same }
    } else if prints_the_same && (is_the_result || *right == Ending::Finished) {
        Agreement::Unclear
    } else {
        let error = RunError {
            kind: ErrorKind::Other,
            message: message.to_owned(),
            gist: Some(message.to_owned()),
            missing_extern: None,
        };
        Agreement::Differs(Difference::VmError(error))
    }
}

/// An exit code that need not be the result's.
fn compare_exit_code(right: &Ending, code: u8) -> Agreement {
    let looks_like_a_crash = CRASH_CODES.contains(&code) && exit_code(right) != Some(code);
    match right {
        Ending::Finished if looks_like_a_crash => Agreement::Unclear,
        _ if looks_like_a_crash => Agreement::Differs(Difference::Broke(Breakage::Signal(i32::from(code) - 128))),
        Ending::Failed(_) if code != ERROR_CODE => Agreement::Unclear,
        Ending::Endless => Agreement::Unclear,
        _ => Agreement::Same,
    }
}

/// A unified diff of two texts, with `-` for the expected lines.
pub fn diff(expected: &str, actual: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(expected, actual);
    diff.unified_diff().missing_newline_hint(false).header("expected", "actual").to_string()
}
