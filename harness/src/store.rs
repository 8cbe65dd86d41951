//! A results folder. One run owns it, writes each file atomically, and loses nothing that it did not write.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hakofuzz_engines::Stop;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::files::{Durability, check_writable_folder, write_atomically};
use crate::input::BadInput;
use crate::report::Report;
use crate::results::Record;

/// Where runs write unless they are told otherwise.
const ROOT: &str = "reports";
/// The names that a run may write in its folder.
const OURS: [&str; 6] = [Record::FILE, "findings", "report.json", "report.md", "report.html", "junit.xml"];
/// Those that only an audit writes.
const OF_AN_AUDIT: [&str; 2] = ["methods", "report.sarif"];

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
    pub fn create(dir: Option<&Path>, command: &str) -> Result<Self, BadInput> {
        let store = match dir {
            Some(dir) => Self::lock(dir)?,
            None => Self::lock(&Self::next_default(command)?)?,
        };
        let taken = OURS
            .iter()
            .chain(if command == "audit" { &OF_AN_AUDIT[..] } else { &[] })
            .find(|name| store.dir.join(name).symlink_metadata().is_ok());
        if let Some(name) = taken
            && !Record::read(&store.dir).is_ok_and(|record| record.never_started())
        {
            let or_resume = if command == "run" { ", or go on with that run by --resume" } else { "" };
            let cause = format!("{name} is there already and will not be overwritten; name another folder{or_resume}");
            return Err(BadInput::at(&store.dir, cause));
        }
        Ok(store)
    }

    /// Takes a folder that holds results, and gives those.
    pub fn reopen(dir: &Path) -> Result<(Self, Record), BadInput> {
        let mut store = Self::lock(dir)?;
        let record = Record::read(dir)?;
        for (path, text) in Report::new(&record, dir).finding_files() {
            store.written.insert(dir.join(path), xxh3_64(text.as_bytes()));
        }
        Ok((store, record))
    }

    fn lock(dir: &Path) -> Result<Self, BadInput> {
        if dir.exists() && !dir.is_dir() {
            return Err(BadInput::at(dir, "this is not a folder"));
        }
        let lock = fs::create_dir_all(dir)
            .and_then(|()| File::open(dir))
            .map_err(|cause| BadInput::at(dir, format_args!("cannot make this folder: {cause}")))?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(BadInput::at(dir, "another run is writing to this folder"));
        }
        check_writable_folder(dir)?;
        Ok(Self { dir: dir.to_owned(), _lock: lock, written: FxHashMap::default() })
    }

    /// Fails if no default folder could be made, without making one.
    pub fn check_default() -> Result<(), BadInput> {
        let nearest = if Path::new(ROOT).symlink_metadata().is_ok() { ROOT } else { "." };
        check_writable_folder(Path::new(nearest))
            .map_err(|error| BadInput(format!("{error}; name a folder for results by --out")))
    }

    /// The default folders of a command that exist, with their numbers, the newest first.
    pub fn defaults(command: &str) -> Vec<(u32, PathBuf)> {
        let number = |path: &Path| path.file_name()?.to_str()?.strip_prefix(command)?.strip_prefix('-')?.parse().ok();
        let paths = fs::read_dir(ROOT).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut dirs: Vec<_> = paths.filter_map(|path| Some((number(&path)?, path))).collect();
        dirs.sort_by(|a, b| b.cmp(a));
        dirs
    }

    fn next_default(command: &str) -> Result<PathBuf, BadInput> {
        Self::check_default()?;
        let mut number = Self::defaults(command).first().map_or(0, |&(number, _)| u64::from(number));
        loop {
            number += 1;
            let dir = Path::new(ROOT).join(format!("{command}-{number:04}"));
            match fs::create_dir_all(ROOT).and_then(|()| fs::create_dir(&dir)) {
                Ok(()) => return Ok(dir),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && dir.symlink_metadata().is_ok() => {}
                Err(error) => return Err(BadInput::at(&dir, format_args!("cannot make this folder: {error}"))),
            }
        }
    }

    /// The folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Saves the record, and then each finding's files.
    pub fn checkpoint(&mut self, record: &Record) -> Result<()> {
        write_atomically(&self.dir.join(Record::FILE), &serde_json::to_string(record)?, Durability::Synced)?;
        self.update_findings(record)
    }

    fn update_findings(&mut self, record: &Record) -> Result<()> {
        let files = Report::new(record, &self.dir).finding_files();
        let wanted: FxHashSet<_> = files.iter().map(|(path, _)| self.dir.join(path)).collect();
        files.into_iter().try_for_each(|(path, text)| self.update(&self.dir.join(path), &text))?;
        // A finding can turn out to be part of another. Its files then go, but for those that someone has edited.
        for (path, hash) in self.written.extract_if(|path, _| !wanted.contains(path)) {
            if fs::read(&path).is_ok_and(|bytes| xxh3_64(&bytes) == hash) && fs::remove_file(&path).is_ok() {
                _ = path.parent().map(fs::remove_dir);
            }
        }
        Ok(())
    }

    /// Writes a finding's file if it should say something new. A copy that someone has edited is moved aside.
    fn update(&mut self, path: &Path, text: &str) -> Result<()> {
        let hash = xxh3_64(text.as_bytes());
        let before = self.written.insert(path.to_owned(), hash);
        if before == Some(hash) && path.exists() {
            return Ok(());
        }
        let make_room = || {
            let is_edited = fs::read(path).is_ok_and(|bytes| ![before, Some(hash)].contains(&Some(xxh3_64(&bytes))));
            let mut spare_names = (1..).map(|number| path.with_added_extension(format!("edited-{number}")));
            if is_edited && let Some(aside) = spare_names.find(|name| !name.exists()) {
                fs::rename(path, aside)?;
            }
            fs::create_dir_all(path.parent().unwrap_or(path))
        };
        make_room().with_context(|| format!("cannot write {}", path.display()))?;
        write_atomically(path, text, Durability::Cached)
    }

    /// Saves everything. The page comes last, and a `stop` leaves out the drawings that it has yet to make.
    pub fn finish(&mut self, record: &Record, stop: &Stop) -> Result<()> {
        self.checkpoint(record)?;
        self.write_reports(record, stop, |_| true)
    }

    /// Writes only those files of a finished run that are missing.
    pub fn complete(&mut self, record: &Record, stop: &Stop) -> Result<()> {
        self.update_findings(record)?;
        self.write_reports(record, stop, |path| !path.exists())
    }

    fn write_reports(&self, record: &Record, stop: &Stop, is_wanted: fn(&Path) -> bool) -> Result<()> {
        let report = Report::new(record, &self.dir);
        let write = |name: &str, render: &dyn Fn() -> Result<String>| {
            let path = self.dir.join(name);
            if is_wanted(&path) { write_atomically(&path, &render()?, Durability::Cached) } else { Ok(()) }
        };
        write("report.json", &|| Ok(report.json()))?;
        write("report.md", &|| Ok(report.markdown()))?;
        if let Some(audit) = &record.audit {
            write("report.sarif", &|| Ok(report.sarif(audit)))?;
        }
        write("junit.xml", &|| report.junit())?;
        write("report.html", &|| report.html(stop))
    }
}
