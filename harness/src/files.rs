//! Writing files without losing what was there.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{Access, access};
use tempfile::NamedTempFile;

use crate::input::BadInput;

const MAX_LINKS: usize = 40;

/// How soon a file must be safe.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// It can be made again from other files.
    Cached,
    /// It is on the disk before it takes the place of the old one.
    Synced,
}

/// Where a path leads through symbolic links, whether or not a file is there yet.
fn resolve(path: &Path) -> PathBuf {
    let followed =
        std::iter::successors(Some(path.to_owned()), |link| Some(link.with_file_name(fs::read_link(link).ok()?)));
    followed.take(MAX_LINKS).last().unwrap_or_default()
}

/// Whether a path leads to a pipe or a device, which cannot be replaced.
fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// A new file in a folder, with the permissions of any other new file.
fn partial_in(folder: &Path) -> io::Result<NamedTempFile> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    tempfile::Builder::new().prefix(".hakofuzz-partial-").permissions(Permissions::from_mode(0o666)).tempfile_in(folder)
}

/// Writes a file so that a reader, or a crash, sees either the old content or the new. A symbolic link or a pipe is
/// written through.
pub fn write_atomically(path: &Path, text: &str, durability: Durability) -> Result<()> {
    let write = || {
        if is_special(path) {
            return File::options().write(true).open(path)?.write_all(text.as_bytes());
        }
        let path = resolve(path);
        let mut partial = partial_in(path.parent().unwrap_or(&path))?;
        if let Ok(old) = fs::metadata(&path) {
            partial.as_file().set_permissions(old.permissions())?;
        }
        partial.write_all(text.as_bytes())?;
        if durability == Durability::Synced {
            partial.as_file().sync_data()?;
        }
        partial.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn unwritable(path: &Path, cause: io::Error) -> BadInput {
    match cause.kind() {
        io::ErrorKind::NotFound => BadInput::at(path, "cannot write here: there is no such folder"),
        kind => BadInput::at(path, format_args!("cannot write here: {kind}")),
    }
}

/// Fails if no file can be made in a folder.
pub fn check_writable_folder(folder: &Path) -> Result<(), BadInput> {
    partial_in(folder).map(drop).map_err(|cause| unwritable(folder, cause))
}

/// Fails if [`write_atomically`] would, so that no work is done in vain.
pub fn check_writable_file(path: &Path) -> Result<(), BadInput> {
    let check = || {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        } else if path.exists() {
            access(path, Access::WRITE_OK)?;
        }
        if is_special(path) {
            return Ok(());
        }
        let path = resolve(path);
        partial_in(path.parent().unwrap_or(&path)).map(drop)
    };
    check().map_err(|cause| unwritable(path, cause))
}
