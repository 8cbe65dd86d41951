//! The standings, the rulings, and the table from the ones to the others.

use serde::{Deserialize, Serialize};

use crate::DoubtKind;

/// How a compiler does on a program.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    /// No oracle objects.
    Right,
    /// A plain run is right, and the IR is not.
    Latent,
    /// It declines the program.
    Refused,
    /// Wrong output, a run-time error or an endless loop.
    Wrong,
    /// A panic, a signal or an internal compiler error.
    Broke,
}

/// Whether the MIR came before the oracles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MirCheck {
    /// It did.
    Made,
    /// It should have, and could not.
    Missed,
    /// The compiler has no way to write MIR.
    Withheld,
    /// There was none to ask for.
    NotAsked,
}

impl MirCheck {
    /// Whether there is MIR that no oracle has seen.
    pub fn is_lacking(self) -> bool {
        matches!(self, Self::Missed | Self::Withheld)
    }
}

/// One side of a comparison.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Side {
    /// Its standing, or why it has none.
    pub standing: Result<Standing, DoubtKind>,
    /// What became of its MIR.
    pub mir: MirCheck,
    /// For a failure, what happened, in words that are the same whenever the same happens.
    pub outcome: String,
}

impl Side {
    /// A side with this standing, whose MIR was checked.
    pub fn checked(standing: Standing) -> Self {
        Self { standing: Ok(standing), mir: MirCheck::Made, outcome: String::new() }
    }

    /// A side that could not be judged.
    pub fn unjudged(kind: DoubtKind) -> Self {
        Self { standing: Err(kind), mir: MirCheck::NotAsked, outcome: String::new() }
    }
}

/// What the user lets pass.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Waivers {
    /// Refusing what was right or latent.
    pub refusals: bool,
    /// A MIR check that HEAD does not allow.
    pub unchecked_mir: bool,
}

/// Why a gate cannot tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Undecided {
    /// HEAD could not be judged.
    Head,
    /// HEAD is not right, and BASE could not be judged.
    Base,
    /// HEAD allows no check of its MIR, and BASE had no such fault.
    LostMirCheck,
    /// HEAD does worse now and then, too seldom to rule out chance.
    Unsteady,
}

/// What a gate makes of one program in one configuration. The worse, the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    /// Nothing to say.
    Pass,
    /// BASE failed, and HEAD is right.
    Fixed,
    /// HEAD is worse, and the user has accepted that. No cell of the table says so.
    Accepted,
    /// HEAD fails in another way than BASE, and no worse.
    Note,
    /// It cannot be told whether HEAD is worse.
    Undecided(Undecided),
    /// HEAD is worse.
    Red,
}

impl Ruling {
    /// Whether it lets a change merge.
    pub fn is_green(self) -> bool {
        self <= Self::Note
    }
}

/// Compares HEAD with BASE.
pub fn rule(base: &Side, head: &Side, waivers: Waivers) -> Ruling {
    let ruling = match (base.standing, head.standing) {
        (Ok(Standing::Right), Ok(Standing::Latent)) if base.mir.is_lacking() => Ruling::Undecided(Undecided::Base),
        (Ok(before), Ok(now)) => cell(before, now, base.outcome != head.outcome, waivers),
        (Err(_), Ok(Standing::Right)) => Ruling::Pass,
        (Err(_), Ok(Standing::Refused)) if waivers.refusals => Ruling::Note,
        (Err(before), Err(now)) if before == now => Ruling::Pass,
        (_, Err(_)) => Ruling::Undecided(Undecided::Head),
        (Err(_), Ok(_)) => Ruling::Undecided(Undecided::Base),
    };
    let has_lost_a_check = match head.mir {
        MirCheck::Missed => !base.mir.is_lacking(),
        MirCheck::Withheld => base.mir == MirCheck::Made,
        MirCheck::Made | MirCheck::NotAsked => false,
    };
    if has_lost_a_check && !waivers.unchecked_mir && ruling.is_green() {
        Ruling::Undecided(Undecided::LostMirCheck)
    } else {
        ruling
    }
}

fn cell(base: Standing, head: Standing, outcome_differs: bool, waivers: Waivers) -> Ruling {
    use Standing::{Broke, Latent, Refused, Right, Wrong};
    match (base, head) {
        (Wrong, Wrong) if outcome_differs => Ruling::Note,
        (Right | Refused, Right) | (Latent, Latent) | (Refused, Refused) | (Wrong, Wrong) | (Broke, Broke) => {
            Ruling::Pass
        }
        (Latent | Wrong | Broke, Right) => Ruling::Fixed,
        (Wrong | Broke, Latent | Refused) => Ruling::Note,
        (Right | Latent, Refused) if waivers.refusals => Ruling::Note,
        (Right | Latent, Refused) | (Right | Refused, Latent) => Ruling::Red,
        (Right | Latent | Refused | Broke, Wrong) | (Right | Latent | Refused | Wrong, Broke) => Ruling::Red,
    }
}
