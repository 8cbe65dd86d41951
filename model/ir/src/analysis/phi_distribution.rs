//! Where PHI ids fall among the regions. This is observed and never enforced: PHI ids come from the host function.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Region;
use crate::mir::Function;

/// Counts of PHIs by the region of their id.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PhiDistribution {
    /// All PHIs.
    pub total: u64,
    /// Those with an id from 0 to 99.
    pub reserved: u64,
    /// From 100 to 999.
    pub param: u64,
    /// From 1000.
    pub local: u64,
    /// The lowest id.
    pub min: Option<u32>,
    /// The highest id.
    pub max: Option<u32>,
}

impl PhiDistribution {
    /// Counts the PHIs of a function.
    pub fn observe(&mut self, function: &Function) {
        for (_, dst, _) in function.phis() {
            let id = function.value_number(dst);
            let count = |region| u64::from(Region::of(id) == region);
            let (reserved, param, local) = (count(Region::Reserved), count(Region::Param), count(Region::Local));
            self.add(&Self { total: 1, reserved, param, local, min: Some(id), max: Some(id) });
        }
    }

    /// Adds the counts of another.
    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.total += other.total;
        self.reserved += other.reserved;
        self.param += other.param;
        self.local += other.local;
        self.min = self.min.into_iter().chain(other.min).min();
        self.max = self.max.max(other.max);
    }
}

impl fmt::Display for PhiDistribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { total, reserved, param, local, min, max } = self;
        write!(f, "{total} PHIs: {reserved} reserved, {param} param, {local} local")?;
        min.zip(*max).map_or(Ok(()), |(min, max)| write!(f, "; ids {min} to {max}"))
    }
}
