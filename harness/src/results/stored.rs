//! Reads findings back from where a run has left them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::changes::Earlier;
use super::finding_file::FindingFile;
use super::record::{Record, Status};
use crate::input::{self, BadInput, MAX_SOURCE};

/// The name of a finding's smallest program, in its folder.
pub const REDUCED: &str = "reduced.hako";
/// The same as a test, where the run saw that fail too.
pub const TEST: &str = "test.hako";

/// The folder of one finding.
#[derive(Debug)]
pub struct FindingFolder {
    /// Where it is.
    pub dir: PathBuf,
    /// The finding's id.
    pub id: String,
    /// The finding. If the folder has left its run and has no `finding.json`, this is only its program.
    pub finding: Earlier,
}

impl FindingFolder {
    /// The folder that a path names, itself or by its `finding.json`, smallest program or test. None for any other file.
    pub fn at(path: &Path) -> Result<Option<Self>, BadInput> {
        let place = path.canonicalize().map_err(|cause| BadInput::at(path, cause))?;
        let is_beside = |name| place.with_file_name(name).exists();
        let is_its_test = path.ends_with(TEST) && is_beside(FindingFile::NAME);
        let dir = match path.parent() {
            _ if path.is_dir() => path,
            Some(dir) if path.ends_with(REDUCED) || path.ends_with(FindingFile::NAME) || is_its_test => dir,
            _ => return Ok(None),
        };
        let whole = if path.is_dir() { &place } else { place.parent().unwrap_or(&place) };
        let (id, finding) = Self::read(dir, whole)?;
        Ok(Some(Self { dir: dir.to_owned(), id, finding }))
    }

    /// `whole` is the same folder as `dir`, from the root.
    fn read(dir: &Path, whole: &Path) -> Result<(String, Earlier), BadInput> {
        if dir.join(FindingFile::NAME).exists() {
            return FindingFile::read(&dir.join(FindingFile::NAME));
        }
        // Release 0.1.0 kept the evidence of a finding only in the record of its run.
        let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let run = whole.ancestors().nth(2).filter(|run| run.join(Record::FILE).exists());
        let mut of_its_run = run.map(Record::read).transpose()?.map_or_else(BTreeMap::new, |run| run.unresolved());
        match of_its_run.remove_entry(&name) {
            Some(finding) => Ok(finding),
            None if dir.join(REDUCED).exists() => {
                let source = input::read_text(&dir.join(REDUCED), MAX_SOURCE)?;
                Ok((name, Earlier { source, ..Earlier::default() }))
            }
            None => Err(BadInput::at(dir, "this is neither a results folder nor the folder of a finding")),
        }
    }
}

/// The findings at a path, with their ids: those of a results folder, the one of a finding's folder, or a program.
pub fn findings_at(path: &Path) -> Result<Vec<(String, Earlier)>, BadInput> {
    if path.join(Record::FILE).exists() || path.ends_with(Record::FILE) {
        let record = Record::read(path)?;
        let findings: Vec<_> = record.unresolved().into_iter().collect();
        if findings.is_empty() && record.status(&record.results()) == Status::Unable {
            return Err(BadInput::at(path, "this run has no finding, but it did not judge all of its programs"));
        }
        return Ok(findings);
    }
    if let Some(FindingFolder { id, finding, .. }) = FindingFolder::at(path)? {
        return Ok(vec![(id, finding)]);
    } else if input::is_json(path) {
        return Err(BadInput::at(path, "a report does not hold all of a finding; name its folder"));
    }
    let source = input::read_text(path, MAX_SOURCE)?;
    hakofuzz_lang::parse(&source).map_err(|error| BadInput(error.render(&path.to_string_lossy(), &source)))?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(vec![(name, Earlier { source, ..Earlier::default() })])
}
