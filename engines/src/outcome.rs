//! What a stage made of a unit.

use std::borrow::Cow;
use std::sync::Arc;

use hakofuzz_ir::mir::Module;
use hakofuzz_lowering::Lowered;

use crate::{Breakage, Run};

/// What happened to one unit at one stage.
#[derive(Debug, Clone)]
pub enum Outcome<'a> {
    /// It ran.
    Ran(Run<'a>),
    /// It was compiled to MIR.
    Mir(Mir<'a>),
    /// It went through both built-in lowerings, `legacy` first.
    Lowerings([Attempt<'a>; 2]),
    /// The compiler's own verifier rejects its MIR, and withholds it.
    InvalidMir {
        /// The verifier's first objection.
        message: String,
        /// The same without the parts that vary.
        gist: String,
    },
    /// The compiler declines it, for this reason.
    Refused(String),
    /// The compiler broke before anything ran.
    Broke(Breakage),
    /// Nothing can be said.
    Unable(Obstacle),
}

impl Outcome<'_> {
    /// The same, owning all that it holds. The products of the built-in lowerings cannot be had so.
    pub fn into_owned(self) -> Option<Outcome<'static>> {
        Some(match self {
            Self::Ran(run) => Outcome::Ran(run.into_owned()),
            Self::Mir(Mir { module, routes }) => Outcome::Mir(Mir { module: Cow::Owned(module.into_owned()), routes }),
            Self::Lowerings(_) => return None,
            Self::InvalidMir { message, gist } => Outcome::InvalidMir { message, gist },
            Self::Refused(reason) => Outcome::Refused(reason),
            Self::Broke(breakage) => Outcome::Broke(breakage),
            Self::Unable(obstacle) => Outcome::Unable(obstacle),
        })
    }
}

/// The MIR of a unit.
#[derive(Debug, Clone)]
pub struct Mir<'a> {
    /// The module, whose entry is the unit's.
    pub module: Cow<'a, Module>,
    /// The families of routes that its loops took, sorted, where the compiler tells.
    pub routes: Vec<String>,
}

/// What one built-in lowering made.
#[derive(Debug, Clone)]
pub struct Attempt<'a> {
    /// Its products, which are complete only if it neither refused nor panicked.
    pub lowered: &'a Lowered,
    /// Why it declined, if it did.
    pub refusal: Option<hakofuzz_lowering::LowerError>,
    /// Its panic, if it had one.
    pub panic: Option<Breakage>,
}

/// What kept a stage from giving a product. None of these is a bug of the compiler by itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// The clock ran out.
    #[error("it takes too long; --timeout gives it more time")]
    Timeout,
    /// The limit on CPU time was reached, and would be again.
    #[error("it takes too much CPU time; --timeout gives it more")]
    TooSlow,
    /// The memory limit was reached.
    #[error("the target ran out of memory")]
    OutOfMemory,
    /// The stack ran out, while compiling or while running.
    #[error("the target ran out of stack")]
    OutOfStack,
    /// The stack ran out, and it was smaller than usual.
    #[error("the target ran out of stack; `ulimit -s 8192` gives it the usual size")]
    SmallStack,
    /// Something else on the machine ended the process.
    #[error("the target was killed from outside, by signal {0}")]
    Killed(i32),
    /// It wrote more than is kept, to stderr or to a file.
    #[error("the target writes too much")]
    Flood,
    /// It wrote no MIR, and ended as this says.
    #[error("the binary wrote no MIR ({0})")]
    NoMir(String),
    /// Its MIR cannot be read, for this reason.
    #[error("its MIR JSON is malformed: {0}")]
    MalformedMir(String),
    /// Its back end made no executable and did not refuse, for this reason.
    #[error("the back end made no executable: {0}")]
    NoExecutable(String),
}

/// The outcome for one of several units.
#[derive(Debug, Clone)]
pub struct Reply<'a> {
    /// The position of the unit.
    pub unit: usize,
    /// What happened.
    pub outcome: Outcome<'a>,
    /// The whole file, if the unit shared one with others.
    pub batch: Option<Arc<str>>,
    /// For an executable, a second run in which its output is flushed after each line.
    pub line_buffered: Option<Run<'a>>,
}

impl<'a> Reply<'a> {
    /// The reply for a unit that had a file to itself.
    pub fn alone(unit: usize, outcome: Outcome<'a>) -> Self {
        Self { unit, outcome, batch: None, line_buffered: None }
    }
}
