//! Suite files: the programs that a gate puts to a binary. hakofuzz carries a distilled one, and some that are written
//! to hold what no generator makes.

use std::path::Path;

use anyhow::Result;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::files::{Durability, write_atomically};
use crate::format::{self, Versioned};
use crate::input::{self, BadInput, Checks, Named};

const FORMAT: u32 = 1;
const HEADER: &str = "# The programs of `hakofuzz gate`, as `hakofuzz distil` chose them.\n\n";

static DISTILLED: &str = include_str!("../../suite/distilled.toml");
static WRITTEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/suite/written");

/// The contents of a suite file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuiteFile {
    format: u32,
    #[serde(default, rename = "program")]
    programs: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    checks: Checks,
    source: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expected: Option<String>,
}

fn is_default(checks: &Checks) -> bool {
    *checks == Checks::default()
}

impl SuiteFile {
    /// A file of these programs.
    pub fn of(programs: Vec<Named>) -> Self {
        let entry = |Named { name, source, expected, checks, .. }| Entry { name, checks, source, expected };
        Self { format: FORMAT, programs: programs.into_iter().map(entry).collect() }
    }

    /// The distilled suite that hakofuzz carries.
    pub fn built_in() -> Self {
        toml::from_str(DISTILLED).expect("the built-in suite is well formed")
    }

    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let text = input::read_text(path, input::MAX_JSON)?;
        let Versioned { format } = input::parse_toml(path, &text)?;
        format::check(path, format, FORMAT)?;
        let file: Self = input::parse_toml(path, &text)?;
        let mut names = rustc_hash::FxHashSet::default();
        match file.programs.iter().find(|entry| !names.insert(&entry.name)) {
            Some(entry) => Err(BadInput::at(path, format_args!("two programs are named {:?}", entry.name))),
            None if file.programs.is_empty() => Err(BadInput::at(path, "there is no [[program]] here")),
            None => Ok(file),
        }
    }

    /// Writes the file.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, &(HEADER.to_owned() + &toml::to_string_pretty(self)?), Durability::Synced)
    }

    /// Its programs, with the written ones spread among them.
    pub fn with_the_written(self) -> Vec<Named> {
        let mut files: Vec<_> = WRITTEN.files().collect();
        files.sort_by_key(|file| file.path());
        let parse = |text| toml::from_str::<Self>(text).expect("the written suite is well formed").programs;
        let written = files.into_iter().filter_map(|file| file.contents_utf8()).flat_map(parse);
        let written = written.map(|entry| Named { is_harmless: true, ..entry.named("written") });
        spread(vec![self.programs.into_iter().map(|entry| entry.named("suite")).collect(), written.collect()])
    }
}

impl Entry {
    fn named(self, folder: &str) -> Named {
        let Self { name, checks, source, expected } = self;
        Named { expected, checks, ..Named::text(format!("{folder}/{name}"), source) }
    }
}

/// Some lists as one, so that any first part of it has the same share of each.
pub(crate) fn spread<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let mut placed = Vec::new();
    for list in lists {
        let length = list.len() as f64;
        placed.extend(list.into_iter().enumerate().map(|(position, item)| (position as f64 / length, item)));
    }
    placed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    placed.into_iter().map(|(_, item)| item).collect()
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::sources::{Admission, Source};

    #[test]
    fn lists_are_spread_in_their_own_order() {
        assert_eq!(spread(vec![vec![1, 2, 3, 4], vec![], vec![10, 20]]), [1, 10, 2, 3, 20, 4]);
    }

    #[test]
    fn each_built_in_program_has_its_own_name_and_a_right_output() {
        let programs = SuiteFile::built_in().with_the_written();
        assert_eq!(programs.iter().map(|named| &named.name).collect::<FxHashSet<_>>().len(), programs.len());
        for named in programs {
            let admission = Admission { allows_outside: named.is_harmless, ..Admission::EXTERNAL };
            let case = admission.admit(&Source::of_named(&named));
            let case = case.unwrap_or_else(|skip| panic!("{}: {skip:?}", named.name));
            assert_eq!((case.incomparable(), case.is_evaluated()), (None, named.expected.is_none()), "{}", named.name);
        }
    }
}
