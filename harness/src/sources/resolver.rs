//! Finds and reads the files that others import. Each manifest and each file is read once.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use hakofuzz_lang::{ImportTarget, SourceFile, imports_of};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::manifest::{self, Manifest};
use super::resolve::Scope;
use crate::input::{self, BadInput, MAX_SOURCE};

/// What came of reading some paths.
#[derive(Debug, Clone)]
struct Cache<K, T>(Arc<Mutex<FxHashMap<K, Result<T, BadInput>>>>);

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Clone + Eq + Hash, T: Clone> Cache<K, T> {
    fn get(&self, key: &K, read: impl FnOnce(&K) -> Result<T, BadInput>) -> Result<T, BadInput> {
        let mut known = self.0.lock().expect("nothing panics under this lock");
        known.entry(key.clone()).or_insert_with(|| read(key)).clone()
    }
}

/// The files that one file imports, and a hash of them and of its text.
#[derive(Debug)]
struct Links {
    hash: u128,
    imports: Vec<PathBuf>,
}

/// Resolves `using` as Hakorune does. By default, each file has the nearest folder above it with a manifest as its root.
/// Clones share what has been read.
#[derive(Debug, Clone, Default)]
pub struct Resolver {
    root: Option<PathBuf>,
    manifests: Cache<PathBuf, Arc<Manifest>>,
    texts: Cache<PathBuf, String>,
    /// By root and file.
    links: Cache<(PathBuf, PathBuf), Arc<Links>>,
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
        self.marked_root(file).or(file.parent()).unwrap_or(file).to_owned()
    }

    fn marked_root<'a>(&'a self, file: &'a Path) -> Option<&'a Path> {
        self.root.as_deref().or_else(|| file.ancestors().skip(1).find(|folder| manifest::file_in(folder).is_some()))
    }

    /// An absolute path, from its root on; with no manifest above it, from the working directory.
    pub(crate) fn path_from_root<'a>(&self, file: &'a Path) -> &'a Path {
        let root = self.marked_root(file).map(Path::to_owned).or_else(|| Path::new(".").canonicalize().ok());
        root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(file)
    }

    /// What the file `from` means by `target`, under its canonical path.
    pub(super) fn import(&self, root: &Path, from: &Path, target: &str) -> Result<SourceFile, BadInput> {
        let path = self.find(root, from, target)?;
        Ok(SourceFile { text: self.text(&path)?, path })
    }

    /// A hash of the file at a canonical path and of all that it imports, without parsing any.
    pub(crate) fn fingerprint(&self, file: &Path) -> u128 {
        let (root, mut hasher) = (self.root_of(file), Xxh3::new());
        let (mut pending, mut seen) = (vec![file.to_owned()], FxHashSet::from_iter([file.to_owned()]));
        while let Some(path) = pending.pop() {
            let Ok(links) = self.links.get(&(root.clone(), path), |(root, path)| self.links_of(root, path)) else {
                continue;
            };
            hasher.update(&links.hash.to_le_bytes());
            pending.extend(links.imports.iter().filter(|&import| seen.insert(import.clone())).cloned());
        }
        hasher.digest128()
    }

    fn links_of(&self, root: &Path, file: &Path) -> Result<Arc<Links>, BadInput> {
        let text = self.text(file)?;
        let targets = imports_of(&text).into_iter();
        let imports =
            targets.map(|(ImportTarget::Name(target) | ImportTarget::Path(target))| self.find(root, file, target).ok());
        let imports: Vec<_> = imports.collect();
        let hash = xxh3_128(format!("{imports:?}{text}").as_bytes());
        Ok(Arc::new(Links { hash, imports: imports.into_iter().flatten().collect() }))
    }

    fn find(&self, root: &Path, from: &Path, target: &str) -> Result<PathBuf, BadInput> {
        let manifest = self.manifests.get(&root.to_owned(), |root| Manifest::of(root).map(Arc::new))?;
        let scope = Scope { manifest: &manifest, root, folder: from.parent().unwrap_or(root) };
        let path =
            scope.resolve(target).map_err(|cause| BadInput(format!("{cause} (the root is {})", root.display())))?;
        let path = path.canonicalize().map_err(|error| BadInput::at(&path, error))?;
        if path.is_file() { Ok(path) } else { Err(BadInput::at(&path, "this is not a file")) }
    }

    fn text(&self, path: &Path) -> Result<String, BadInput> {
        self.texts.get(&path.to_owned(), |path| input::read_text(path, MAX_SOURCE))
    }
}
