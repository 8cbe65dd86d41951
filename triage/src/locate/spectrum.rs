//! The sites that programs run.

use fixedbitset::FixedBitSet;

/// The sites of a [`hakofuzz_engines::SourceMap`] that one program runs, by their positions.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Spectrum(FixedBitSet);

impl Spectrum {
    /// Whether it has a site.
    pub fn has(&self, site: usize) -> bool {
        self.0.contains(site)
    }

    /// Its sites, in order.
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        self.0.ones()
    }
}

impl FromIterator<usize> for Spectrum {
    fn from_iter<T: IntoIterator<Item = usize>>(sites: T) -> Self {
        Self(sites.into_iter().collect())
    }
}

/// How many of some programs run each site.
#[derive(Debug, Clone, Default)]
pub struct Pool {
    programs: u32,
    runs: Vec<u32>,
}

impl Pool {
    /// Counts a program.
    pub fn add(&mut self, spectrum: &Spectrum) {
        self.programs += 1;
        self.runs.resize(self.runs.len().max(spectrum.0.len()), 0);
        spectrum.sites().for_each(|site| self.runs[site] += 1);
    }

    fn runs(&self, site: usize) -> f64 {
        self.runs.get(site).copied().unwrap_or(0).into()
    }

    /// The share of the programs that run a site, if there are any.
    pub(super) fn share(&self, site: usize) -> Option<f64> {
        (self.programs > 0).then(|| self.runs(site) / f64::from(self.programs))
    }

    /// How surprising it would be if one more of such programs ran a site. With no programs, nothing is.
    pub(super) fn rarity(&self, site: usize) -> f64 {
        if self.programs == 0 { 0.0 } else { (f64::from(self.programs + 1) / (self.runs(site) + 0.5)).ln() }
    }
}

impl FromIterator<Spectrum> for Pool {
    fn from_iter<T: IntoIterator<Item = Spectrum>>(spectra: T) -> Self {
        let mut pool = Self::default();
        spectra.into_iter().for_each(|spectrum| pool.add(&spectrum));
        pool
    }
}
