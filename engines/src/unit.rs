//! What an engine is given.

use std::borrow::Cow;
use std::time::Duration;

use hakofuzz_lang::{Basis, Case, Home, Invocation, Program};

/// The steps of a program that the reference has not run: as many as Hakorune allows by default.
const USUAL_STEPS: u64 = 1_000_000;
/// What a program may print if nothing says how much it should, in bytes.
const UNKNOWN_OUTPUT: usize = 8 << 20;

/// Source to compile, and what running it may take.
#[derive(Debug, Clone)]
pub struct Unit<'a> {
    /// The program.
    pub program: &'a Program,
    /// Its text as someone wrote it. Without one, an engine uses the printer's.
    pub written: Option<&'a str>,
    /// Where that text lies, if it has imports. An engine then compiles it there, and changes nothing there.
    pub home: Option<Home<'a>>,
    /// A call that gives an integer and stands for the whole run. With one, an engine may put the methods in a file
    /// with others and make the call from a `main` of its own.
    pub invocation: Option<Invocation>,
    /// Whether it must be built and run exactly as a user would, however long that takes.
    pub takes_no_shortcut: bool,
    /// The bounds.
    pub budget: Budget,
}

/// Bounds that a faithful run of a unit stays inside.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// Basic blocks entered.
    pub steps: u64,
    /// Loop iterations and calls, each of which adds a little to the time that is allowed.
    pub work: u64,
    /// Bytes printed.
    pub output: usize,
    /// The CPU time of an executable, if the reference's run tells.
    pub native_time: Option<Duration>,
    /// How many times the usual timeout a process may take.
    pub patience: u32,
    /// Whether a process may use only a fifth of the usual timeout as CPU time. Unlike the clock, that does not depend on
    /// what else the machine is doing.
    pub is_frugal: bool,
}

impl<'a> Unit<'a> {
    /// A program that is run from its own `main`, in a file of its own.
    pub fn alone(case: &'a Case) -> Self {
        let budget = Budget {
            steps: if case.is_evaluated() { case.lowered_limits().fuel } else { USUAL_STEPS },
            work: case.usage.fuel,
            output: if case.basis == Basis::Nothing { UNKNOWN_OUTPUT } else { 2 * case.output.len() + (1 << 16) },
            native_time: case.is_evaluated().then(|| native_time(case)),
            patience: 1,
            is_frugal: false,
        };
        Self {
            program: &case.program,
            written: case.written.as_deref(),
            home: case.home(),
            invocation: None,
            takes_no_shortcut: false,
            budget,
        }
    }

    /// A program that may share a process, if its form allows that.
    pub fn shareable(case: &'a Case) -> Self {
        let gives_an_integer = matches!(case.end, Ok(hakofuzz_core::Returned::Int(_)));
        let invocation = Invocation::delegated_by(&case.program).filter(|_| gives_an_integer && case.written.is_none());
        Self { invocation, ..Self::alone(case) }
    }

    /// The text to compile.
    pub fn source(&self) -> Cow<'a, str> {
        self.written.map_or_else(|| self.program.to_string().into(), Cow::from)
    }
}

/// Time to start, a microsecond for each block, and time for each iteration to copy all that the program ever holds.
fn native_time(case: &Case) -> Duration {
    let copied = case.usage.fuel.saturating_mul(case.usage.memory as u64);
    Duration::from_millis(50) + Duration::from_micros(case.lowered_limits().fuel) + Duration::from_nanos(copied)
}

impl Budget {
    /// The same with more time, for a second try.
    pub fn patient(self) -> Self {
        Self { patience: 4 * self.patience, ..self }
    }

    /// The bounds on a process that runs both. Steps are counted for each call.
    pub(crate) fn shared_with(self, other: Self) -> Self {
        Self {
            steps: self.steps.max(other.steps),
            work: self.work + other.work,
            output: self.output + other.output,
            native_time: self.native_time.zip(other.native_time).map(|(own, other)| own + other),
            patience: self.patience.max(other.patience),
            is_frugal: self.is_frugal && other.is_frugal,
        }
    }
}
