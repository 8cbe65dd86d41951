//! Blame: the first stage whose product is wrong.
//!
//! Passing without the optimiser proves nothing, since the optimiser can merely expose a fault of the VM. So each
//! stage's product is judged by itself, and the stages are read in order.

use hakofuzz_engines::Stage;
use serde::{Deserialize, Serialize};

/// The part of a compiler that is at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Blame {
    /// The unoptimised MIR is wrong.
    Lowering,
    /// The unoptimised MIR is right, and the optimised MIR is wrong.
    Optimizer,
    /// The MIR is right, and running it goes wrong.
    Vm,
    /// The MIR is right, and the executable that is made of it is wrong.
    Backend,
    /// An earlier stage could not be judged.
    Unknown,
}

/// What the product of one stage is like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Health {
    /// Sound.
    Right,
    /// It behaves rightly, and breaks a rule.
    Latent,
    /// It behaves wrongly.
    Wrong,
    /// It could not be had, or could not be understood.
    Unknown,
}

/// The first stage that is wrong, or else the first that is latent, and who is to blame for it.
pub fn first_wrong_stage(stages: &[(Stage, Health)]) -> Option<(Stage, Blame)> {
    let first = |wanted| stages.iter().position(|&(_, health)| health == wanted);
    let at = first(Health::Wrong).or_else(|| first(Health::Latent))?;
    let (stage, earlier) = (stages[at].0, &stages[..at]);
    let blame = match stage {
        _ if earlier.iter().any(|&(_, health)| health == Health::Unknown) => Blame::Unknown,
        Stage::Lowered => Blame::Lowering,
        _ if earlier.is_empty() => Blame::Unknown,
        Stage::Optimised => Blame::Optimizer,
        Stage::Run | Stage::RunUnoptimised => Blame::Vm,
        Stage::Executable => Blame::Backend,
    };
    Some((stage, blame))
}
