//! What running a program showed.

use std::borrow::Cow;
use std::fmt;

use hakofuzz_core::{Outcome, Returned, Trap};

/// What a run printed, and how it ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run<'a> {
    /// What was printed.
    pub output: Cow<'a, str>,
    /// How it ended.
    pub ending: Ending,
}

/// How a run ended, as exactly as whatever ran it can tell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// With this result.
    Returned(Returned),
    /// With a result that gives this exit code.
    Exited(u8),
    /// Normally, with a result that is not known or not promised.
    Finished,
    /// Silently, with an exit code other than 0 that need not be the result's.
    Quit(u8),
    /// With an exit code other than 0 and a message that is not recognised: either a result or an error.
    Complained {
        /// The exit code.
        code: u8,
        /// The message, without the parts that vary.
        message: String,
    },
    /// With a run-time error.
    Failed(RunError),
    /// It used up a budget of steps or output that leaves room for all that a faithful run does.
    Endless,
    /// The compiler or its VM broke.
    Broke(Breakage),
}

impl Ending {
    /// Whether a verifier stopped the run: the VM's own, or that of the IR which a back end made.
    pub fn is_by_a_verifier(&self) -> bool {
        matches!(
            self,
            Self::Failed(RunError { kind: ErrorKind::RejectedMir, .. }) | Self::Broke(Breakage::InvalidIr { .. })
        )
    }
}

/// A run-time error.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunError {
    /// What kind it is.
    pub kind: ErrorKind,
    /// The whole message.
    pub message: String,
    /// For an error of an external VM, the message without the parts that vary from program to program.
    pub gist: Option<String>,
    /// The name of the extern that is missing, if that is the error.
    pub missing_extern: Option<String>,
}

/// The kinds of run-time error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// One that the reference or the MIR interpreter has too.
    Trap(Trap),
    /// A function is called that was never compiled.
    MissingFunction,
    /// An instruction for booleans got integers. MIR JSON writes it as the bit operator, so only the VM can tell.
    LogicOnIntegers,
    /// The VM verifies a function before it runs it, as in the strict modes, and rejects its MIR.
    RejectedMir,
    /// Any other.
    Other,
}

/// A way in which a compiler breaks.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Breakage {
    /// It panicked.
    #[error("panics: {message}")]
    Panic {
        /// The source file of the panic, where it is known.
        file: Option<String>,
        /// The same for its line.
        line: Option<u32>,
        /// The place and the message.
        message: String,
    },
    /// It died of this signal.
    #[error("is killed by signal {0}")]
    Signal(i32),
    /// It overflowed its stack, on a program that recurses little or before the program started.
    #[error("overflows its stack")]
    StackOverflow,
    /// It found that one of its own invariants does not hold, or a sanitizer did.
    #[error("stops with an internal error: {message:.300}")]
    Internal {
        /// The invariant, in words that do not vary from program to program.
        invariant: String,
        /// The whole message.
        message: String,
    },
    /// Its back end wrote LLVM IR that LLVM or the linker rejects.
    #[error("writes invalid LLVM IR: {message:.400}")]
    InvalidIr {
        /// The rule and the operation that breaks it, in words that do not vary from program to program.
        gist: String,
        /// The rule and the instruction.
        message: String,
    },
}

impl Breakage {
    /// What happened, in words that do not vary from program to program.
    pub fn gist(&self) -> String {
        match self {
            Self::Panic { file: Some(file), .. } => format!("panics in {file}"),
            Self::Internal { invariant, .. } => format!("stops with an internal error: {invariant}"),
            Self::InvalidIr { gist, .. } => format!("writes invalid LLVM IR: {gist}"),
            _ => self.to_string(),
        }
    }
}

impl Run<'_> {
    /// A run that printed nothing.
    pub fn silent(ending: Ending) -> Self {
        Self { output: Cow::Borrowed(""), ending }
    }

    /// The same, owning its output.
    pub fn into_owned(self) -> Run<'static> {
        Run { output: self.output.into_owned().into(), ending: self.ending }
    }
}

/// A run of the reference or of an interpreter.
impl<'a> From<Outcome<'a>> for Run<'a> {
    #[inline]
    fn from(outcome: Outcome<'a>) -> Self {
        let ending = match outcome.end {
            Ok(result) => Ending::Returned(result),
            Err(Trap::Limit(_)) => Ending::Endless,
            Err(trap) => Ending::Failed(RunError {
                kind: ErrorKind::Trap(trap),
                message: trap.to_string(),
                gist: None,
                missing_extern: None,
            }),
        };
        Self { output: outcome.output.into(), ending }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Returned(result) => write!(f, "result {result}"),
            Self::Exited(code) | Self::Quit(code) => write!(f, "exit code {code}"),
            Self::Finished => f.write_str("end of main"),
            Self::Complained { code, message } => write!(f, "exit code {code}, after: {message}"),
            Self::Failed(error) => write!(f, "error: {}", error.gist.as_ref().unwrap_or(&error.message)),
            Self::Endless => f.write_str("stopped by a limit"),
            Self::Broke(breakage) => write!(f, "the compiler {breakage}"),
        }
    }
}
