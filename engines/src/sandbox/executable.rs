//! A program on disk, pinned to the file that it was when the work began.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::Pid;
use xxhash_rust::xxh3::Xxh3;

use crate::Halt;

/// What changes whenever a file is written to or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stamp {
    device: u64,
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self { device: file.dev(), inode: file.ino(), size: file.size(), changed: (file.ctime(), file.ctime_nsec()) }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Executable {
    pub path: PathBuf,
    /// The path as a user would type it, for messages and for commands in reports.
    pub given: PathBuf,
    /// A hash of its contents.
    pub hash: u64,
    /// A file that a process of it may leave outside its folder.
    pub litter: Option<fn(Pid) -> PathBuf>,
    stamp: Stamp,
}

impl Executable {
    /// Finds a program as a shell does: a name without a `/` is looked for in `search_path`.
    pub fn find(given: &Path, search_path: Option<&OsStr>) -> Result<Self, Halt> {
        let pin = || {
            let path = match given.components().count() {
                1 => which::which_in(given, search_path, ".").map_err(|_| io::Error::other("it is not on the PATH"))?,
                _ => given.to_owned(),
            };
            let path = std::path::absolute(path)?;
            let metadata = fs::metadata(&path)?;
            if !metadata.is_file() {
                return Err(io::Error::other("it is not a file"));
            }
            Ok(Self { hash: hash_of(&path)?, path, given: given.to_owned(), litter: None, stamp: Stamp::of(&metadata) })
        };
        pin().map_err(|cause| Halt::CannotStart { program: given.to_owned(), cause })
    }

    /// Fails unless the path still leads to the same, unchanged file.
    pub fn check_unchanged(&self) -> Result<(), Halt> {
        match fs::metadata(&self.path) {
            Ok(now) if Stamp::of(&now) == self.stamp => Ok(()),
            _ => Err(Halt::Replaced(self.given.clone())),
        }
    }
}

fn hash_of(path: &Path) -> io::Result<u64> {
    let (mut file, mut hash, mut buffer) = (File::open(path)?, Xxh3::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hash.digest()),
            length => hash.update(&buffer[..length]),
        }
    }
}
