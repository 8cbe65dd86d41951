//! The gate's table: what it means that one program, in one configuration, went from BASE to HEAD.
//!
//! Each ruling stands by itself, and a gate takes the worst. So another program or configuration can only add failures.

use std::collections::BTreeMap;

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

/// How many tries of a flaky program had each standing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tries(BTreeMap<Standing, u8>);

impl Tries {
    /// Counts those of up to 255 tries that could be judged.
    pub fn of(sides: &[Side]) -> Self {
        let mut counts = BTreeMap::new();
        for standing in sides.iter().filter_map(|side| side.standing.ok()) {
            *counts.entry(standing).or_default() += 1;
        }
        Self(counts)
    }

    /// So many tries in the same proportions, mixed evenly. None if none was counted.
    pub fn spread_over(&self, tries: usize) -> impl Iterator<Item = Standing> {
        // A prime stride larger than any total visits every counted try in turn.
        const STRIDE: usize = 1_543;
        let counted = self.0.iter().rev().flat_map(|(&standing, &count)| std::iter::repeat_n(standing, count.into()));
        let counted: Vec<_> = counted.collect();
        (0..tries).filter_map(move |n| Some(counted[(n * STRIDE).checked_rem(counted.len())?]))
    }
}

/// A worse ruling that BASE never earns must show in this many tries to count.
const SURE_AGAINST_NONE: usize = 7;
/// Otherwise HEAD's excess must be this many standard deviations.
const SURE_DEVIATIONS: f64 = 4.0;
/// An excess of up to this many is put down to chance.
const CHANCE_DEVIATIONS: f64 = 2.0;

/// Compares compilers that do not always do the same, from as many tries of each. It gives the ruling, and the
/// positions of the try of BASE and of the try of HEAD that it rests on.
pub fn rule_on_tries(base: &[Side], head: &[Side], waivers: Waivers) -> (Ruling, usize, usize) {
    let rulings = base.iter().enumerate().map(|(at, standard)| {
        let worse = |tries: &[Side]| tries.iter().filter(|side| !rule(standard, side, waivers).is_green()).count();
        let (base_worse, head_worse) = (worse(base), worse(head));
        let each = head.iter().map(|side| rule(standard, side, waivers)).enumerate();
        let (head_at, worst) = each.max_by_key(|&(_, ruling)| ruling).unwrap_or((0, Ruling::Pass));
        let share = (base_worse + head_worse) as f64 / (base.len() + head.len()) as f64;
        let deviation = ((base.len() + head.len()) as f64 * share * (1.0 - share)).sqrt();
        let excess = head_worse as f64 - base_worse as f64;
        let ruling = match (base_worse, head_worse) {
            (_, 0) | (0, SURE_AGAINST_NONE..) => worst,
            (0, _) => Ruling::Undecided(Undecided::Unsteady),
            _ if excess > SURE_DEVIATIONS * deviation => worst,
            _ if excess > CHANCE_DEVIATIONS * deviation => Ruling::Undecided(Undecided::Unsteady),
            _ => Ruling::Note,
        };
        (ruling, at, head_at)
    });
    rulings.max().unwrap_or((Ruling::Undecided(Undecided::Base), 0, 0))
}
