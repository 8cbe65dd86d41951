//! Ranks the files of a compiler by how likely each is to hold a bug.

use std::collections::BTreeMap;

use hakofuzz_engines::SourceMap;
use serde::{Deserialize, Serialize};

use super::spectrum::{Pool, Spectrum};

/// The share of the failing programs that run a site is raised to this, so that one which a few lack counts for little.
/// It is not nothing, since a program may have another bug.
const UNANIMITY: i32 = 6;
/// What the passing neighbours count for, beside the programs of the run at large.
const OF_NEIGHBOURS: f64 = 0.5;
/// What a site counts for that comes before any code of a loop is made, or after all of it.
const OUTSIDE_THE_LOWERING: f64 = 0.6;
/// The score of a site is raised to this, so that much ordinary code does not outweigh a little that is telling.
const CONTRAST: i32 = 4;

/// A place in the compiler's source that may hold a bug.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suspect {
    /// The file, from the folder that the compiler was built in.
    pub file: String,
    /// The function, by its whole path.
    pub function: String,
    /// The line.
    pub line: u32,
    /// Whether the change under test touched the file, if git can tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub touched: Option<bool>,
}

/// What runs for the programs in and around one finding.
#[derive(Debug, Default)]
pub struct Samples {
    /// What its smallest program runs in the stage at fault. Only these sites are ranked.
    pub in_stage: Spectrum,
    /// Those of them that run while the faulty code is being made, if that can be told.
    pub in_lowering: Option<Spectrum>,
    /// Its reduced programs.
    pub reduced: Pool,
    /// Those that it was met in.
    pub unreduced: Pool,
    /// The neighbours that fail as it does.
    pub failing: Pool,
    /// The neighbours that pass, although its mechanism would have shown in them.
    pub immune: Pool,
    /// The other neighbours that pass.
    pub passing: Pool,
}

impl Samples {
    fn score(&self, site: usize, at_large: &Pool) -> f64 {
        // Each kind of failing program has the same say, however many there are of it.
        let shares: Vec<_> =
            [&self.reduced, &self.unreduced, &self.failing].iter().filter_map(|pool| pool.share(site)).collect();
        let share = shares.iter().sum::<f64>() / shares.len().max(1) as f64;
        let nearby = self.immune.rarity(site) + self.passing.rarity(site);
        let is_outside = self.in_lowering.as_ref().is_some_and(|lowering| !lowering.has(site));
        let weight = if is_outside { OUTSIDE_THE_LOWERING } else { 1.0 };
        share.powi(UNANIMITY) * (at_large.rarity(site) + OF_NEIGHBOURS * nearby) * weight
    }

    /// Every file that the finding runs in its stage, the likeliest first, each with its likeliest line. `at_large` are
    /// passing programs of all kinds.
    pub fn suspects(&self, map: &SourceMap, at_large: &Pool) -> Vec<Suspect> {
        // More code has more room for a bug.
        let weight = |site: usize| self.score(site, at_large).powi(CONTRAST) * f64::from(map.sites[site].size);
        let weights: Vec<_> = self.in_stage.sites().map(|site| (site, weight(site))).collect();
        let mut files = by_weight(&weights, |site| map.sites[site].file);
        files.retain(|sites| sites.iter().any(|&(_, weight)| weight > 0.0));
        let suspects = files.iter().map(|sites| {
            let functions = by_weight(sites, |site| map.sites[site].function);
            let site = &map.sites[by_weight(&functions[0], |site| site)[0][0].0];
            let (file, function) = (map.files[site.file].clone(), map.functions[site.function].clone());
            Suspect { file, function, line: site.line, touched: None }
        });
        suspects.collect()
    }
}

/// Some weighted sites in groups, of which the heaviest comes first.
fn by_weight(sites: &[(usize, f64)], group_of: impl Fn(usize) -> usize) -> Vec<Vec<(usize, f64)>> {
    let mut groups = BTreeMap::<usize, (f64, Vec<_>)>::new();
    for &(site, weight) in sites {
        let (total, members) = groups.entry(group_of(site)).or_default();
        *total += weight;
        members.push((site, weight));
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by(|a, b| b.0.total_cmp(&a.0));
    groups.into_iter().map(|(_, members)| members).collect()
}
