//! The little of a spectrum that is kept for grouping.

use hakofuzz_engines::SourceMap;
use serde::{Deserialize, Serialize};

use super::spectrum::{Pool, Spectrum};

/// A site is rare if at most this share of the passing programs run it.
const RARE: f64 = 0.1;
/// Two programs of one bug have more than the first share of their rare code in common. Two bugs of one route often
/// have most of it, so the second share means something only where nothing else tells them apart.
const APART: f64 = 0.15;
const ALIKE: f64 = 0.7;
/// With fewer rare sites, a trace says nothing.
const MIN_SITES: usize = 8;

/// The rare sites that a reduced program runs in the stage at fault, in order, each with how much it tells.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace(Vec<(u32, u32)>);

fn weight_of<'a>(sites: impl IntoIterator<Item = &'a (u32, u32)>) -> f64 {
    sites.into_iter().map(|&(_, weight)| f64::from(weight)).sum()
}

impl Trace {
    /// The trace of a program that runs these sites in its stage. `at_large` are passing programs of all kinds.
    pub fn of(in_stage: &Spectrum, map: &SourceMap, at_large: &Pool) -> Self {
        let rare = in_stage.sites().filter(|&site| at_large.share(site).is_some_and(|share| share <= RARE));
        let weight = |site: usize| (at_large.rarity(site).powi(2) * f64::from(map.sites[site].size)) as u32;
        Self(rare.map(|site| (site as u32, weight(site))).collect())
    }

    /// The weight that two have in common, as a share of the lighter and of both together. None if either is too short.
    fn overlap(&self, other: &Self) -> Option<(f64, f64)> {
        if self.0.len().min(other.0.len()) < MIN_SITES {
            return None;
        }
        let is_shared = |(site, _): &&(u32, u32)| other.0.binary_search_by_key(site, |&(site, _)| site).is_ok();
        let shared = weight_of(self.0.iter().filter(is_shared));
        let (own, theirs) = (weight_of(&self.0), weight_of(&other.0));
        Some((shared / own.min(theirs), shared / (own + theirs - shared)))
    }

    /// Whether two programs go through different code.
    pub(crate) fn is_apart_from(&self, other: &Self) -> bool {
        self.overlap(other).is_some_and(|(of_the_lighter, _)| of_the_lighter < APART)
    }

    /// Whether they go through nearly the same.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.overlap(other).is_some_and(|(_, of_both)| of_both >= ALIKE)
    }

    /// A trace of these sites, which tell the same.
    #[cfg(test)]
    pub(crate) fn of_sites(sites: std::ops::Range<u32>) -> Self {
        Self(sites.map(|site| (site, 1)).collect())
    }
}
