//! What a run reached of an instrumented compiler, and what it never did.

use std::collections::BTreeMap;

use super::model::Report;
use crate::results::FileReach;

/// A folder of the compiler in which some file was never reached.
#[derive(Debug)]
pub(super) struct Unreached<'a> {
    pub folder: &'a str,
    /// How many of its files were.
    pub reached: usize,
    /// The names of the others.
    pub missed: Vec<&'a str>,
}

impl Report<'_> {
    /// The reach in each file, if any program was measured.
    pub(super) fn reach(&self) -> Option<Vec<FileReach<'_>>> {
        let (reach, files) = (&self.results.reach, &self.record.compiler_files);
        (reach.programs > 0 && !files.is_empty()).then(|| reach.by_file(files))
    }

    pub(super) fn reach_in_words(&self) -> Option<String> {
        let files = self.reach()?;
        let reached = files.iter().filter(|file| file.reached > 0).count();
        Some(format!(
            "The {} programs that were measured reach {reached} of the compiler's {} files. The report names the others.",
            self.results.reach.programs,
            files.len()
        ))
    }

    /// Those with the most files that were reached come first, since a gap there is likeliest to be within reach.
    pub(super) fn unreached_folders(&self) -> Vec<Unreached<'_>> {
        let mut folders = BTreeMap::new();
        for FileReach { file, reached, .. } in self.reach().unwrap_or_default() {
            let (folder, name) = file.rsplit_once('/').unwrap_or((".", file));
            let entry = folders.entry(folder).or_insert(Unreached { folder, reached: 0, missed: Vec::new() });
            if reached > 0 { entry.reached += 1 } else { entry.missed.push(name) }
        }
        let mut folders: Vec<_> = folders.into_values().filter(|folder| !folder.missed.is_empty()).collect();
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.reached));
        folders
    }
}
