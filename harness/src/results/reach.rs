//! What of an instrumented compiler a run has reached.

use base64::prelude::*;
use hakofuzz_engines::SourceMap;
use serde::{Deserialize, Serialize};

/// A set of a compiler's sites, by their positions in its source map. It is stored as its bits in Base64.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Sites(Vec<u8>);

impl Sites {
    pub fn has(&self, site: usize) -> bool {
        self.0.get(site / 8).is_some_and(|byte| byte & (1 << (site % 8)) != 0)
    }

    /// Adds some, and says whether any of them is new.
    pub fn add(&mut self, sites: &[usize]) -> bool {
        let is_any_new = sites.iter().any(|&site| !self.has(site));
        for &site in sites {
            self.0.resize(self.0.len().max(site / 8 + 1), 0);
            self.0[site / 8] |= 1 << (site % 8);
        }
        is_any_new
    }

    fn unite(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }
}

impl TryFrom<String> for Sites {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

impl From<Sites> for String {
    fn from(sites: Sites) -> Self {
        BASE64_STANDARD.encode(sites.0)
    }
}

/// What the programs that were put to an instrumented build have run in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reach {
    /// How many programs those are.
    pub programs: u64,
    pub(crate) sites: Sites,
}

/// A source file of an instrumented build.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompilerFile {
    path: String,
    /// How many sites it has. They follow those of the file before it.
    sites: u32,
}

impl CompilerFile {
    /// The files of a build that have any site, in order.
    pub fn all_of(map: &SourceMap) -> Vec<Self> {
        let files = map.sites.chunk_by(|a, b| a.file == b.file);
        files.map(|sites| Self { path: map.files[sites[0].file].clone(), sites: sites.len() as u32 }).collect()
    }
}

/// How much of one file was reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct FileReach<'a> {
    /// Its path in the compiler's tree.
    pub file: &'a str,
    /// How many of its sites ran.
    pub reached: usize,
    /// How many it has.
    pub sites: usize,
}

impl Reach {
    pub(super) fn is_empty(&self) -> bool {
        self.programs == 0
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.programs += other.programs;
        self.sites.unite(&other.sites);
    }

    /// The reach in each of the build's files.
    pub fn by_file<'a>(&self, files: &'a [CompilerFile]) -> Vec<FileReach<'a>> {
        let mut end = 0;
        let each = files.iter().map(|CompilerFile { path, sites }| {
            let (start, sites) = (end, *sites as usize);
            end += sites;
            let known = start..end.min(8 * self.sites.0.len());
            FileReach { file: path, reached: known.filter(|&site| self.sites.has(site)).count(), sites }
        });
        each.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sites_of_two_parts_are_united_and_counted_by_file_after_being_stored() {
        let part = |sites: &[usize]| {
            let mut reach = Reach { programs: 1, ..Reach::default() };
            assert!(reach.sites.add(sites) && !reach.sites.add(&sites[..1]));
            serde_json::from_str::<Reach>(&serde_json::to_string(&reach).unwrap()).unwrap()
        };
        let mut whole = part(&[0, 2]);
        whole.add(&part(&[2, 12]));
        let files = [("a", 3), ("b", 9), ("c", 1), ("d", 40)];
        let files = files.map(|(path, sites)| CompilerFile { path: path.to_owned(), sites });
        let reached: Vec<_> = whole.by_file(&files).iter().map(|file| file.reached).collect();
        assert_eq!((whole.programs, reached), (2, vec![2, 0, 1, 0]));
    }
}
