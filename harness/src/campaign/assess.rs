//! What a program counts as, from the gate's ruling on it in each configuration.

use hakofuzz_judge::{Comparison, Failure, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::gate::{Ruling, Undecided};
use hakofuzz_oracles::{Doubt, DoubtKind};

/// What a program counts as. Of several, the last in this order stands, and of equal ones the first.
#[derive(Debug)]
pub(super) enum Assessment {
    Refused(String),
    /// It could not be judged, and neither could BASE.
    Excused(String),
    /// It is right, or no worse than BASE.
    Compared,
    /// A native back end refuses it. What a VM makes of it says nothing of that.
    NoExecutable(String),
    /// The work was halted first, so it does not count.
    Unfinished,
    /// It could not be judged.
    Undecided(String),
    /// It fails on the engine at this position.
    Failed {
        engine: usize,
        failure: Box<Failure>,
        /// What fails, if not the program as it was given: that with what BASE makes of it, or a file that it shared.
        instead: Option<Box<Case>>,
    },
}

impl Assessment {
    /// The assessment in one configuration. `base_doubt` says why BASE could not be judged, where that is known.
    pub fn of(engine: usize, comparison: Comparison, base_doubt: Option<&Doubt>) -> Self {
        let Comparison { ruling, base, head, .. } = comparison;
        if let Ruling::Undecided(why) = ruling {
            let doubt = head.doubt().map_or_default(Doubt::to_string);
            return Self::Undecided(match (why, base_doubt, base.standing) {
                (Undecided::Head, ..) => doubt,
                (Undecided::LostMirCheck, ..) => format!("its MIR could not be checked, which --allow-unchecked-mir lets pass: {doubt}"),
                (Undecided::Unsteady, ..) => "HEAD does worse than BASE only now and then".to_owned(),
                (Undecided::Base, Some(doubt), _) => format!("HEAD is not right, and in BASE {doubt}"),
                (Undecided::Base, None, Err(DoubtKind::Unrecorded)) => {
                    "HEAD is not right, and the known-findings file does not say what BASE did; rewrite it with --write-known".to_owned()
                }
                (Undecided::Base, None, _) => "HEAD is not right, and BASE could not be judged".to_owned(),
            });
        }
        match (head.verdict, ruling) {
            (Verdict::Failed(failure), Ruling::Red) => Self::Failed { engine, failure, instead: None },
            (Verdict::Refused(reason), _) => Self::Refused(reason),
            (Verdict::Inconclusive(doubt), _) => Self::Excused(doubt.to_string()),
            (Verdict::Agreed { .. } | Verdict::Failed(_), _) => Self::Compared,
        }
    }

    /// The same, where the configuration makes executables.
    pub fn of_a_back_end(self) -> Self {
        if let Self::Refused(reason) = self { Self::NoExecutable(reason) } else { self }
    }

    /// The same, for a failure of `case` in place of the program that was given.
    pub fn of_program(mut self, case: Case) -> Self {
        if let Self::Failed { instead, .. } = &mut self {
            *instead = Some(Box::new(case));
        }
        self
    }

    /// Whether the compiler took the program, rightly or wrongly.
    pub fn is_compared(&self) -> bool {
        matches!(self, Self::Compared | Self::Failed { .. })
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Refused(_) => 0,
            Self::Excused(_) => 1,
            Self::Compared => 2,
            Self::NoExecutable(_) => 3,
            Self::Unfinished => 4,
            Self::Undecided(_) => 5,
            Self::Failed { failure, .. } => 6 + failure.precedence(),
        }
    }

    /// The assessment over this configuration and a `later` one.
    pub fn and(self, later: Self) -> Self {
        if later.rank() > self.rank() { later } else { self }
    }
}
