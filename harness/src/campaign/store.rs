//! A results folder. One run owns it, writes each file atomically, and touches no file that it did not write.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::Record;
use crate::input::BadInput;
use crate::report::Report;

/// Where runs write unless they are told otherwise.
const ROOT: &str = "reports";
/// The names that a run may write in its folder.
const OURS: [&str; 6] = [Record::FILE, "findings", "report.json", "report.md", "report.html", "junit.xml"];

/// Writes a file so that a reader, or a crash, sees either the old content or the new. `durable` also waits for the disk.
pub fn write_atomically(path: &Path, text: &str, durable: bool) -> Result<()> {
    let partial =
        path.with_file_name(format!(".{}.hakofuzz-partial", path.file_name().unwrap_or_default().to_string_lossy()));
    let write = || {
        let mut file = File::create(&partial)?;
        file.write_all(text.as_bytes())?;
        if durable {
            file.sync_data()?;
        }
        fs::rename(&partial, path)
    };
    write().inspect_err(|_| _ = fs::remove_file(&partial)).with_context(|| format!("cannot write {}", path.display()))
}

/// A results folder that this process has locked.
#[derive(Debug)]
pub struct Store {
    dir: PathBuf,
    _lock: File,
    /// A hash of each finding's file as it was last written.
    written: FxHashMap<PathBuf, u64>,
}

impl Store {
    /// Takes a folder that holds no results, or makes the next `reports/COMMAND-NNNN`.
    pub fn create(dir: Option<&Path>, command: &str) -> Result<Self> {
        let store = Self::open(&dir.map_or_else(|| Self::next_default(command), |dir| Ok(dir.to_owned()))?)?;
        if let Some(name) = OURS.iter().find(|name| store.dir.join(name).symlink_metadata().is_ok()) {
            let advice = if command == "run" {
                "name another folder, or go on with that run by --resume"
            } else {
                "name another folder"
            };
            return Err(BadInput::at(
                &store.dir,
                format_args!("{name} is there already and will not be overwritten; {advice}"),
            )
            .into());
        }
        Ok(store)
    }

    /// Takes a folder, whatever it holds.
    pub fn open(dir: &Path) -> Result<Self> {
        if dir.exists() && !dir.is_dir() {
            return Err(BadInput::at(dir, "this is not a folder").into());
        }
        let lock = fs::create_dir_all(dir)
            .and_then(|()| File::open(dir))
            .with_context(|| format!("cannot make {}", dir.display()))?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(BadInput::at(dir, "another run is writing to this folder").into());
        }
        Ok(Self { dir: dir.to_owned(), _lock: lock, written: FxHashMap::default() })
    }

    /// The default folders of a command that exist, with their numbers, the newest first.
    pub fn defaults(command: &str) -> Vec<(u32, PathBuf)> {
        let number = |path: &Path| path.file_name()?.to_str()?.strip_prefix(command)?.strip_prefix('-')?.parse().ok();
        let paths = fs::read_dir(ROOT).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut dirs: Vec<_> = paths.filter_map(|path| Some((number(&path)?, path))).collect();
        dirs.sort_by(|a, b| b.cmp(a));
        dirs
    }

    fn next_default(command: &str) -> Result<PathBuf> {
        fs::create_dir_all(ROOT).with_context(|| format!("cannot make the folder {ROOT}; name another by --out"))?;
        let mut number = Self::defaults(command).first().map_or(0, |&(number, _)| u64::from(number));
        loop {
            number += 1;
            let dir = Path::new(ROOT).join(format!("{command}-{number:04}"));
            match fs::create_dir(&dir) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                made => return made.with_context(|| format!("cannot make {}", dir.display())).map(|()| dir),
            }
        }
    }

    /// The folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Saves the record, and then each finding's files.
    pub fn checkpoint(&mut self, record: &Record) -> Result<()> {
        write_atomically(&self.dir.join(Record::FILE), &serde_json::to_string(record)?, true)?;
        for (path, text) in Report::new(record, &self.dir).finding_files() {
            let (path, hash) = (self.dir.join(path), xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
            if self.written.get(&path) != Some(&hash) {
                path.parent()
                    .map_or(Ok(()), fs::create_dir_all)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                write_atomically(&path, &text, false)?;
                self.written.insert(path, hash);
            }
        }
        Ok(())
    }

    /// Saves everything, with the reports in every format.
    pub fn finish(&mut self, record: &Record) -> Result<()> {
        self.checkpoint(record)?;
        let report = Report::new(record, &self.dir);
        let files = [
            ("report.json", report.json()),
            ("report.md", report.markdown()),
            ("report.html", report.html()?),
            ("junit.xml", report.junit()?),
        ];
        files.iter().try_for_each(|(name, text)| write_atomically(&self.dir.join(name), text, false))
    }
}
