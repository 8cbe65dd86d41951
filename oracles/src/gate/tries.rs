//! The table for compilers that do not always do the same, where a difference counts only if chance cannot explain it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::table::{Ruling, Side, Standing, Undecided, Waivers, rule};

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

/// A ruling on many tries, with the two that it rests on. The worse the ruling, the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RulingOnTries {
    /// The ruling.
    pub ruling: Ruling,
    /// The position of BASE's try.
    pub base_at: usize,
    /// The position of HEAD's.
    pub head_at: usize,
}

/// Compares compilers that do not always do the same, from as many tries of each.
pub fn rule_on_tries(base: &[Side], head: &[Side], waivers: Waivers) -> RulingOnTries {
    let rulings = base.iter().enumerate().map(|(base_at, standard)| {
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
        RulingOnTries { ruling, base_at, head_at }
    });
    rulings.max().unwrap_or(RulingOnTries { ruling: Ruling::Undecided(Undecided::Base), base_at: 0, head_at: 0 })
}
