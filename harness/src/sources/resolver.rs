//! Finds and reads the files that others import. Each manifest and each file is read once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use hakofuzz_lang::SourceFile;
use rustc_hash::FxHashMap;

use super::manifest::{self, Manifest};
use super::resolve::Scope;
use crate::input::{self, BadInput, MAX_SOURCE};

/// What came of reading some paths.
#[derive(Debug, Clone)]
struct Cache<T>(Arc<Mutex<FxHashMap<PathBuf, Result<T, BadInput>>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone> Cache<T> {
    fn get(&self, path: &Path, read: impl FnOnce(&Path) -> Result<T, BadInput>) -> Result<T, BadInput> {
        let mut known = self.0.lock().expect("nothing panics under this lock");
        known.entry(path.to_owned()).or_insert_with(|| read(path)).clone()
    }
}

/// Resolves `using` as Hakorune does. By default, each file has the nearest folder above it with a manifest as its root.
/// Clones share what has been read.
#[derive(Debug, Clone, Default)]
pub struct Resolver {
    root: Option<PathBuf>,
    manifests: Cache<Arc<Manifest>>,
    texts: Cache<String>,
}

impl Resolver {
    /// A resolver with one root for all files.
    pub fn rooted_at(root: &Path) -> Result<Self, BadInput> {
        let absolute = root.canonicalize().map_err(|error| BadInput::at(root, error))?;
        if !absolute.is_dir() {
            return Err(BadInput::at(root, "this is not a folder"));
        }
        Ok(Self { root: Some(absolute), ..Self::default() })
    }

    /// The root for a file with this absolute path. With no manifest above it, that is its own folder.
    pub(super) fn root_of(&self, file: &Path) -> PathBuf {
        let nearest = || file.ancestors().skip(1).find(|folder| manifest::file_in(folder).is_some());
        self.root.as_deref().or_else(nearest).or(file.parent()).unwrap_or(file).to_owned()
    }

    /// What the file `from` means by `target`, under its canonical path.
    pub(super) fn import(&self, root: &Path, from: &Path, target: &str) -> Result<SourceFile, BadInput> {
        let manifest = self.manifests.get(root, |root| Manifest::of(root).map(Arc::new))?;
        let scope = Scope { manifest: &manifest, root, folder: from.parent().unwrap_or(root) };
        let path =
            scope.resolve(target).map_err(|cause| BadInput(format!("{cause} (the root is {})", root.display())))?;
        let path = path.canonicalize().map_err(|error| BadInput::at(&path, error))?;
        if !path.is_file() {
            return Err(BadInput::at(&path, "this is not a file"));
        }
        let text = self.texts.get(&path, |path| input::read_text(path, MAX_SOURCE))?;
        Ok(SourceFile { path, text })
    }
}
