//! "Could not tell", which is an answer of its own: never green, and never a bug.

use hakofuzz_engines::Obstacle;
use hakofuzz_ir::Unmodelled;
use hakofuzz_lang::Incomparable;
use hakofuzz_lang::features::Feature;
use serde::{Deserialize, Serialize};

/// Why a program, or its MIR, could not be judged.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// There is nothing to compare with.
    #[error(transparent)]
    Program(#[from] Incomparable),
    /// The engine does not take this feature of it.
    #[error("outside the supported subset: {}, which the built-in lowerings do not take", <&str>::from(.0))]
    BeyondEngine(Feature),
    /// A stage gave no product.
    #[error(transparent)]
    Obstacle(#[from] Obstacle),
    /// The process ended like this, which may be right or may be an error.
    #[error("its ending may be a result or an error ({0})")]
    UnclearEnding(String),
    /// It fails where it is loaded into a host, and not in that way as an executable of its own.
    #[error("it fails by hakofuzz's shortcut, and not in that way by upstream's own route")]
    Unconfirmed,
    /// The work was stopped before its MIR was looked at.
    #[error("the run ended first")]
    Unfinished,
    /// An optimiser may delete an unused expression that traps.
    #[error("the optimiser removed a trap")]
    RemovedTrap,
    /// The compiler has no way to write MIR.
    #[error("the binary wrote no MIR, having no flag for that")]
    MirWithheld,
    /// It runs the program, and declines to write its MIR for this reason.
    #[error("the binary wrote no MIR (refused: {0})")]
    MirRefused(String),
    /// The MIR holds something that is not modelled.
    #[error("the MIR has an unknown op: {0}")]
    UnknownOp(Unmodelled),
    /// The MIR that was written is not what was run, or we misread it.
    #[error("the VM is right where its MIR is wrong in our interpreter")]
    MirDisagrees,
}

/// What doubts have in common when two compilers fail to be judged alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum DoubtKind {
    /// The program itself.
    Program,
    /// The clock.
    Time,
    /// The memory limit.
    Memory,
    /// The stack.
    Stack,
    /// A signal from outside.
    Killed,
    /// What the process wrote, or how it ended.
    Output,
    /// Its MIR.
    Mir,
    /// No record of it exists.
    Unrecorded,
}

impl Doubt {
    /// Its kind.
    pub fn kind(&self) -> DoubtKind {
        match self {
            Self::Program(_) | Self::BeyondEngine(_) | Self::RemovedTrap => DoubtKind::Program,
            Self::Obstacle(Obstacle::Timeout | Obstacle::TooSlow) | Self::Unfinished => DoubtKind::Time,
            Self::Obstacle(Obstacle::OutOfMemory) => DoubtKind::Memory,
            Self::Obstacle(Obstacle::OutOfStack | Obstacle::SmallStack) => DoubtKind::Stack,
            Self::Obstacle(Obstacle::Killed(_)) => DoubtKind::Killed,
            Self::Obstacle(Obstacle::Flood | Obstacle::NoExecutable(_))
            | Self::UnclearEnding(_)
            | Self::Unconfirmed => DoubtKind::Output,
            Self::Obstacle(Obstacle::NoMir(_) | Obstacle::MalformedMir(_))
            | Self::MirWithheld
            | Self::MirRefused(_)
            | Self::UnknownOp(_)
            | Self::MirDisagrees => DoubtKind::Mir,
        }
    }
}

impl DoubtKind {
    /// Whether it may come of what else the machine was doing, and not of the program.
    pub fn is_of_the_moment(self) -> bool {
        matches!(self, Self::Time | Self::Killed)
    }
}
