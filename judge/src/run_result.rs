//! What an external compiler's own run of a program says, before any of its MIR is looked at.

use hakofuzz_engines::{Breakage, Ending, Obstacle, Outcome, Reply, Run, RunError, Stage};
use hakofuzz_lang::{Basis, Case};
use hakofuzz_oracles::output::{self, Agreement, Difference};
use hakofuzz_oracles::{Doubt, Violation, native};

use crate::Verdict;

/// So few calls at once fit the stack of any faithful VM, in any build.
const SAFE_DEPTH: usize = 8;

/// What the compiler's own run says.
#[derive(Debug)]
pub(crate) enum RunResult {
    Right(Run<'static>),
    Wrong(Run<'static>, Violation),
    /// It was cut short. The MIR may still show why.
    Obstructed(Obstacle),
    /// Nothing more can be learnt.
    Settled(Verdict),
}

impl RunResult {
    pub fn of(case: &Case, stage: Stage, reply: Reply) -> Self {
        let as_compared = |run: Run| match case.basis {
            // Such a file is read without regard to its line ends.
            Basis::ExpectedFile => Run { output: run.output.replace("\r\n", "\n").into(), ..run.into_owned() },
            _ => run.into_owned(),
        };
        let run = match reply.outcome {
            Outcome::Ran(run) => as_compared(run),
            Outcome::Broke(breakage) => Run::silent(Ending::Broke(breakage)),
            Outcome::Unable(Obstacle::OutOfStack) if case.is_evaluated() && case.usage.depth <= SAFE_DEPTH => {
                Run::silent(Ending::Broke(Breakage::StackOverflow))
            }
            Outcome::Unable(obstacle) => return Self::Obstructed(obstacle),
            Outcome::Refused(reason) => return Self::Settled(Verdict::Refused(reason)),
            _ => unreachable!("an engine answers for the stage that it is asked for"),
        };
        let agreement = if stage == Stage::Executable {
            native::compare(case, &run, reply.line_buffered.map(as_compared).as_ref())
        } else {
            output::compare(&output::seen_from_outside(case.expected_of(&run.output).into(), case.usage.returned), &run)
        };
        match (agreement, &run.ending) {
            (Agreement::Same, _) => Self::Right(run),
            (Agreement::Differs(difference), _) => Self::Wrong(run, difference.into()),
            (Agreement::Unclear, Ending::Complained { message, .. }) if run.output.is_empty() => {
                Self::Settled(Verdict::Refused(message.clone()))
            }
            (Agreement::Unclear, ending) => {
                Self::Settled(Verdict::Inconclusive(Doubt::UnclearEnding(ending.to_string())))
            }
        }
    }

    pub fn is_stopped_by_a_verifier(&self) -> bool {
        matches!(self, Self::Wrong(run, _) if run.ending.is_by_a_verifier())
    }

    pub fn error(&self) -> Option<&RunError> {
        match self {
            Self::Wrong(_, Violation::Output(Difference::VmError(error))) => Some(error),
            _ => None,
        }
    }
}
