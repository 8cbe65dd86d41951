//! Reading the files that users give.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hakofuzz_ir::json;
use hakofuzz_ir::mir::Module;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

/// The largest source or TOML file, in bytes.
pub const MAX_SOURCE: u64 = 8 << 20;
/// The largest JSON file, in bytes.
pub const MAX_JSON: u64 = 128 << 20;

/// A mistake in what the user gave, as opposed to a failure of the harness. It ends the process with exit code 2.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl BadInput {
    /// A problem with a file.
    pub fn at(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

/// How closely a gate looks at a program that runs right. One that does not is always looked at alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Checks {
    /// Its run, which may share a process.
    #[default]
    Run,
    /// Its MIR as well.
    Mir,
    /// Both, in a file of its own.
    Alone,
}

/// A program with a name, as text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Named {
    /// What reports call it.
    pub name: String,
    /// Its text.
    pub source: String,
    /// The file that it was read from. Only with one can it have imports or a `.expected`.
    pub path: Option<PathBuf>,
    /// What it should print, if it is in no file and the reference cannot say.
    pub expected: Option<String>,
    /// How closely it is looked at.
    pub checks: Checks,
    /// Whether it is known not to reach outside itself, whatever its text suggests.
    pub is_harmless: bool,
}

impl Named {
    /// A program that is in no file.
    pub fn text(name: impl Into<String>, source: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            source: source.into(),
            path: None,
            expected: None,
            checks: Checks::Alone,
            is_harmless: false,
        }
    }
}

/// The bytes of a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, BadInput> {
    let too_large = || BadInput::at(path, format_args!("the file is larger than the limit of {} MiB", limit >> 20));
    let file = File::open(path).map_err(|error| BadInput::at(path, error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|error| BadInput::at(path, error))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The text of a UTF-8 file, without a byte order mark and with plain line ends.
pub fn read_text(path: &Path, limit: u64) -> Result<String, BadInput> {
    let text = String::from_utf8(read_bytes(path, limit)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        BadInput::at(path, format_args!("line {line} is not UTF-8; save the file as UTF-8"))
    })?;
    let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
    Ok(text.trim_start_matches('\u{feff}').replace(line_end, "\n"))
}

/// Whether a file's name says that it holds MIR or JoinIR JSON.
pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["json", "jsonir", "jsonl", "mir"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Reads MIR JSON, or JoinIR JSON with one module or with one on each line.
pub fn read_modules(path: &Path) -> Result<Vec<Module>, BadInput> {
    let text = read_text(path, MAX_JSON)?;
    let lines = || text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    if lines().nth(1).is_some() && lines().all(|(_, line)| line.starts_with("{\"version\"")) {
        let read = |(index, line)| {
            json::read(line).map_err(|error| BadInput::at(path, format_args!("line {}: {error}", index + 1)))
        };
        return lines().map(read).collect();
    }
    Ok(vec![json::read(&text).map_err(|error| BadInput::at(path, error))?])
}

/// Parses a TOML text that came from `path`.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, BadInput> {
    toml::from_str(text).map_err(|error| BadInput::at(path, error))
}

/// The files named, and the `.hako` files below the folders named, each once and in a fixed order; and the
/// paths that could not be searched.
pub fn hako_files(paths: &[PathBuf]) -> (Vec<PathBuf>, Vec<(PathBuf, BadInput)>) {
    let (mut files, mut errors, mut seen) = (Vec::new(), Vec::new(), rustc_hash::FxHashSet::default());
    for path in paths {
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let is_source =
                        entry.file_type().is_file() && entry.path().extension().is_some_and(|ext| ext == "hako");
                    let absolute = std::path::absolute(entry.path()).unwrap_or_else(|_| entry.path().to_owned());
                    if (entry.depth() == 0 || is_source) && seen.insert(absolute) {
                        files.push(entry.into_path());
                    }
                }
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    let place = error.path().unwrap_or(path);
                    errors.push((place.to_owned(), BadInput::at(place, cause)));
                }
            }
        }
    }
    // Broken links are met in the order of the file system.
    errors.sort_by(|(a, _), (b, _)| a.cmp(b));
    (files, errors)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broken_links_are_named_in_the_order_of_their_paths() {
        let folder = tempfile::tempdir().unwrap();
        let mut links: Vec<_> = (0..20).map(|number| folder.path().join(format!("{}.hako", number * 7 % 20))).collect();
        links.iter().for_each(|link| std::os::unix::fs::symlink("nowhere", link).unwrap());
        links.sort();
        let (files, errors) = hako_files(&[folder.path().to_owned()]);
        assert_eq!((files, errors.into_iter().map(|(path, _)| path).collect()), (Vec::new(), links));
    }
}
