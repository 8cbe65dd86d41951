//! What is measured about an engine's artefacts over a run, without being judged.

use std::collections::BTreeMap;

use hakofuzz_ir::analysis::PhiDistribution;
use hakofuzz_ir::mir::Module;
use hakofuzz_lowering::Pattern;
use serde::{Deserialize, Serialize};

/// Measurements that add up over programs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observations {
    /// The PHIs of the MIR that was looked at.
    pub phis: PhiDistribution,
    /// JoinIR ids under `join-space`: a row for each pattern, and a column for each region.
    pub regions: [[u64; 3]; 5],
    /// The checks that could not be made although the program was compared, by reason.
    pub unchecked: BTreeMap<String, u64>,
}

impl Observations {
    pub(crate) fn observe_phis(&mut self, mir: &Module) {
        mir.functions.iter().for_each(|function| self.phis.observe(function));
    }

    pub(crate) fn observe_regions(&mut self, pattern: Pattern, ids: [u64; 3]) {
        self.regions[pattern as usize].iter_mut().zip(ids).for_each(|(total, count)| *total += count);
    }

    /// Adds the measurements of another run.
    pub fn add(&mut self, other: Self) {
        self.phis.add(&other.phis);
        let cells = self.regions.as_flattened_mut().iter_mut().zip(other.regions.as_flattened());
        cells.for_each(|(total, count)| *total += count);
        other.unchecked.into_iter().for_each(|(reason, count)| *self.unchecked.entry(reason).or_default() += count);
    }
}
