//! Reads findings back from where a run has left them.

use std::collections::BTreeMap;
use std::path::Path;

use crate::input::{self, BadInput, MAX_SOURCE};
use crate::results::{Earlier, FindingFile, Record};

/// A program of which nothing is known but that it failed.
fn read_program(id: String, path: &Path) -> Result<(String, Earlier), BadInput> {
    let source = input::read_text(path, MAX_SOURCE)?;
    hakofuzz_lang::parse(&source).map_err(|error| BadInput(error.render(&path.to_string_lossy(), &source)))?;
    Ok((id, Earlier { source, ..Earlier::default() }))
}

/// The findings at a path, with their ids: those of a results folder, the one of a finding's folder, or a program.
pub fn read(path: &Path) -> Result<Vec<(String, Earlier)>, BadInput> {
    let place = path.canonicalize().map_err(|cause| BadInput::at(path, cause))?;
    let name = place.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if path.join(Record::FILE).exists() || path.ends_with(Record::FILE) {
        return Ok(Record::read(path)?.unresolved().into_iter().collect());
    } else if path.ends_with(FindingFile::NAME) {
        return Ok(vec![FindingFile::read(path)?]);
    } else if let Some(folder) = place.parent().filter(|_| path.ends_with("reduced.hako")) {
        return read(folder);
    } else if !path.is_dir() {
        return Ok(vec![read_program(name, path)?]);
    } else if path.join(FindingFile::NAME).exists() {
        return Ok(vec![FindingFile::read(&path.join(FindingFile::NAME))?]);
    }
    // Release 0.1.0 kept the evidence of a finding only in the record of its run.
    let run = place.ancestors().nth(2).filter(|run| run.join(Record::FILE).exists());
    let mut of_its_run = run.map(Record::read).transpose()?.map_or_else(BTreeMap::new, |record| record.unresolved());
    match of_its_run.remove_entry(&name) {
        Some(finding) => Ok(vec![finding]),
        None if path.join("reduced.hako").exists() => Ok(vec![read_program(name, &path.join("reduced.hako"))?]),
        None => Err(BadInput::at(path, "this is neither a results folder nor the folder of a finding")),
    }
}
