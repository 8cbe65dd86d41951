//! What can be said about one program on one engine.

use hakofuzz_engines::Halt;
use hakofuzz_oracles::Doubt;
use hakofuzz_oracles::gate::{MirCheck, Side, Standing};

use crate::{Failure, Visibility};

/// How much of an engine's work is looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Depth {
    /// The run alone. A failure then has no blame.
    Run,
    /// What is cheap, and for a failure whatever its blame needs.
    Quick,
    /// Everything, before every oracle.
    #[default]
    Full,
}

impl Depth {
    /// The least that shows a failure again.
    pub fn to_see(failure: &Failure) -> Self {
        if failure.visibility == Visibility::InRun { Self::Run } else { Self::Full }
    }

    /// The least that shows it with its blame.
    pub fn to_blame(failure: &Failure) -> Self {
        if failure.visibility == Visibility::InRun { Self::Quick } else { Self::Full }
    }
}

/// The verdict on one program.
#[derive(Debug, Clone)]
pub enum Verdict {
    /// No oracle objects.
    Agreed {
        /// A number for the shape of its MIR, if that was looked at.
        shape: Option<u64>,
    },
    /// An oracle objects.
    Failed(Box<Failure>),
    /// The compiler declines it, for this reason.
    Refused(String),
    /// It could not be judged.
    Inconclusive(Doubt),
}

impl Verdict {
    /// Whether no oracle objects.
    pub fn is_agreed(&self) -> bool {
        matches!(self, Self::Agreed { .. })
    }

    /// The failure, if it is one.
    pub fn failure(self) -> Option<Failure> {
        match self {
            Self::Failed(failure) => Some(*failure),
            _ => None,
        }
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

/// A verdict, and how far the MIR could be checked for it.
#[derive(Debug, Clone)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// None if no MIR was asked for; otherwise why it could not be checked, if so.
    pub mir: Option<Result<(), Doubt>>,
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, mir: None }
    }
}

impl Judgement {
    /// Why its MIR was not checked, if that was tried.
    pub fn missed_check(&self) -> Option<&Doubt> {
        self.mir.as_ref()?.as_ref().err()
    }

    /// The doubt about the program, or else about its MIR.
    pub fn doubt(&self) -> Option<&Doubt> {
        match &self.verdict {
            Verdict::Inconclusive(doubt) => Some(doubt),
            _ => self.missed_check(),
        }
    }

    /// As much of it as the gate's table needs.
    pub fn side(&self) -> Side {
        let (standing, outcome) = match &self.verdict {
            Verdict::Agreed { .. } => (Standing::Right, String::new()),
            Verdict::Failed(failure) => (failure.standing(), failure.outcome()),
            Verdict::Refused(_) => (Standing::Refused, String::new()),
            Verdict::Inconclusive(doubt) => return Side::unjudged(doubt.kind()),
        };
        let mir = match self.mir {
            Some(Ok(())) => MirCheck::Made,
            Some(Err(Doubt::MirWithheld)) => MirCheck::Withheld,
            Some(Err(_)) => MirCheck::Missed,
            None => MirCheck::NotAsked,
        };
        Side { standing: Ok(standing), mir, outcome }
    }
}

/// What became of several programs.
#[derive(Debug, Default)]
pub struct Screened {
    /// The judgement of each. None if the work was halted too early for one.
    pub judgements: Vec<Option<Judgement>>,
    /// What halted the work, if anything did.
    pub halt: Option<Halt>,
}

impl Screened {
    /// All of the judgements, unless the work was halted.
    pub fn complete(self) -> Result<Vec<Judgement>, Halt> {
        match self.halt {
            Some(halt) => Err(halt),
            None => Ok(self.judgements.into_iter().map(|one| one.expect("an engine answers for each unit")).collect()),
        }
    }
}
