//! How much harm a failure does.

use hakofuzz_engines::Ending;
use hakofuzz_judge::{Failure, Visibility};
use hakofuzz_oracles::Violation;
use serde::{Deserialize, Serialize};

/// What a user of the compiler would see. The worst comes first, since nothing warns of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The program ends normally, with wrong output or a wrong result.
    #[strum(to_string = "wrong result")]
    WrongResult,
    /// The program does not end.
    #[strum(to_string = "endless loop")]
    EndlessLoop,
    /// The program stops with an error.
    #[strum(to_string = "run-time error")]
    RunTimeError,
    /// The compiler panics, dies or reports an internal error.
    #[strum(to_string = "compiler crash")]
    CompilerCrash,
    /// The compiler declines a program that it took before.
    #[strum(to_string = "new refusal")]
    NewRefusal,
    /// A plain run is right, and the IR is not.
    #[strum(to_string = "invalid IR")]
    InvalidIr,
}

impl Severity {
    /// The severity of a failure, by the compiler's own run where there was one.
    pub fn of(failure: &Failure) -> Self {
        let ending = failure.shown.as_ref().or(failure.wrong.as_ref()).map(|run| &run.ending);
        match (&failure.lead, ending) {
            (Violation::NewlyRefused(_), _) => Self::NewRefusal,
            (Violation::Broke(_), _) => Self::CompilerCrash,
            _ if failure.visibility != Visibility::InRun => Self::InvalidIr,
            (_, Some(Ending::Broke(_))) => Self::CompilerCrash,
            (_, Some(Ending::Endless)) => Self::EndlessLoop,
            (_, Some(Ending::Failed(_) | Ending::Complained { .. })) => Self::RunTimeError,
            _ => Self::WrongResult,
        }
    }
}
