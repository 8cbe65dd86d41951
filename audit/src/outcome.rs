//! What an audit says of one method.

use serde::{Deserialize, Serialize};

/// The audit of one method.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audited {
    /// How much of it was run.
    pub branches: Branches,
    /// How it stands with each of the auditor's engines.
    pub standings: Vec<Standing>,
}

/// The ways out of a method's conditions: two for each `if`, loop and `?:`, and one for each arm of a `match`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branches {
    /// How many there are.
    pub total: usize,
    /// How many were taken in runs that were compared.
    pub reached: usize,
    /// How many of those needed no made-up result of a callee.
    pub reached_with_real_callees: usize,
}

/// How one method stands with one engine.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// Its MIR is valid, and did as its source on every input.
    Agreed,
    /// A closed program shows that it is compiled wrongly.
    Miscompiled(Box<Proof>),
    /// Its MIR looks wrong, but no closed program shows it.
    Suspect(Suspicion),
    /// It was not compared.
    Skipped(Skip),
}

/// A call that goes wrong on the compiler itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// A program that needs no other file.
    pub reproducer: String,
    /// Its statements that lead up to the call, the call, and those that show what became of it.
    pub steps: Vec<String>,
    /// The arguments of the call, as source text.
    pub arguments: Vec<String>,
    /// What it should print.
    pub expected: String,
    /// What it prints.
    pub actual: String,
    /// How it ends, if not normally.
    pub ending: Option<String>,
    /// Whether the method is also wrong when its unchanged file is compiled.
    pub in_its_file: InItsFile,
}

/// What compiling a method's unchanged file shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum InItsFile {
    /// The method is wrong there too.
    #[error("it is also wrong in its own file")]
    Wrong,
    /// The same call goes well there.
    #[error("this call goes well in its own file")]
    Right,
    /// The compiler declines the file, for this reason.
    #[error("its own file does not compile: {0}")]
    Refused(String),
    /// It could not be found out, for this reason.
    #[error("its own file could not be checked: {0}")]
    Unknown(String),
}

/// Why a method is a suspect.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Suspicion {
    /// Its MIR breaks this rule.
    #[error("its MIR is not valid SSA ({0}), but no input shows it")]
    InvalidMir(String),
    /// It differs only with results that its callees were not seen to give.
    #[error("its MIR differs from its source only with made-up results of its callees")]
    NeedsMadeUpResults,
    /// The compiler's own run is right.
    #[error("its MIR differs from its source in hakofuzz's interpreter, but the compiler runs the same call rightly")]
    RunsRightly,
    /// The compiler's own run is wrong, but not as the method's MIR would have it.
    #[error("the call goes wrong on the compiler, but perhaps through a callee")]
    NotExplained,
    /// The compiler's own run was wrong, and later right.
    #[error("the call goes wrong on the compiler only now and then")]
    Unsteady,
    /// No closed program could be run, for this reason.
    #[error("its MIR differs from its source, but no closed program could be run: {0}")]
    NoClosedProgram(String),
}

/// Why a method was not compared. The text names nothing of the user's, so that methods can be counted by it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Skip {
    /// The reference does not model it, or it has a mistake.
    #[error("{0}")]
    Unsupported(String),
    /// The compiler declines it.
    #[error("refused: {0}")]
    Refused(String),
    /// The compiler breaks on it.
    #[error("the compiler {0}")]
    Broke(String),
    /// Its source ended normally on no input that was tried.
    #[error("no input was found on which it ends normally")]
    NoInput,
    /// Its MIR holds what the interpreter does not model.
    #[error("its MIR has an operation that is not modelled")]
    UnknownOp,
    /// The compiler is too slow on it.
    #[error("the compiler takes too much CPU time on it; --timeout gives it more")]
    TooSlow,
    /// Something got in the way. Another try may go better.
    #[error("could not be compiled: {0}")]
    Obstructed(String),
}

impl Standing {
    /// Whether source and MIR were run side by side.
    pub fn is_compared(&self) -> bool {
        !matches!(self, Self::Skipped(_))
    }

    /// Whether the compiler gave MIR for the method.
    pub fn is_compiled(&self) -> bool {
        self.is_compared() || matches!(self, Self::Skipped(Skip::NoInput | Skip::UnknownOp))
    }
}
