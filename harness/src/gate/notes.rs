//! What a gate says about the programs that did not turn it red.

use std::collections::{BTreeMap, BTreeSet};

use hakofuzz_oracles::gate::{Ruling, Standing};

use crate::input::Named;
use crate::results::Cell;
use crate::text::{counted, some_of};

/// The kinds of remark, in the order in which they are made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Fixed,
    Accepted,
    Changed { from: Standing, to: Standing },
    Flaky,
    FailsInBoth,
}

impl Remark {
    fn on(cell: &Cell) -> Option<Self> {
        match (cell.ruling, cell.base.standing.ok()?, cell.head.standing.ok()?) {
            (Ruling::Accepted, ..) => Some(Self::Accepted),
            (ruling, ..) if cell.flaky.is_some() && ruling.is_green() => Some(Self::Flaky),
            (Ruling::Fixed, ..) => Some(Self::Fixed),
            (Ruling::Note, from, to) => Some(Self::Changed { from, to }),
            (Ruling::Pass, _, Standing::Latent | Standing::Wrong | Standing::Broke) => Some(Self::FailsInBoth),
            _ => None,
        }
    }
}

/// A sentence for each kind of change that is no regression.
pub fn notes(programs: &[Named], cells: &[Cell]) -> Vec<String> {
    let mut groups = BTreeMap::<Remark, BTreeSet<usize>>::new();
    for cell in cells {
        if let Some(remark) = Remark::on(cell) {
            groups.entry(remark).or_default().insert(cell.program);
        }
    }
    let sentences = groups.into_iter().map(|(remark, positions)| {
        let names: Vec<_> = positions.into_iter().map(|position| &programs[position].name).collect();
        let (count, names) = (names.len(), some_of(&names));
        let (programs, are) = (counted(count, "program", "programs"), if count == 1 { "is" } else { "are" });
        match remark {
            Remark::Fixed => format!("HEAD fixed {programs}: {names}."),
            Remark::Accepted => {
                let regressions = counted(count, "regression", "regressions");
                format!("{regressions} {are} accepted by the known-findings file: {names}.")
            }
            Remark::Changed { from, to } if from == to => {
                format!("{programs} {are} wrong in both, in different ways: {names}.")
            }
            Remark::Changed { from, to } => format!("{programs} went from {from} to {to}: {names}."),
            Remark::Flaky => format!("{programs} {are} flaky, and no worse in HEAD: {names}."),
            Remark::FailsInBoth => format!("{programs} {are} wrong in both, which does not count."),
        }
    });
    sentences.collect()
}
