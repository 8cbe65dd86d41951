//! The cache: a folder for each compiler and build of hakofuzz, in which audits and gates keep entries.
//!
//! Any entry may be missing or damaged, which only costs time.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

use crate::files::{Durability, check_writable_folder, write_atomically};
use crate::input::BadInput;

/// How many compilers are kept for each use. The one that was used longest ago goes first.
const KEPT: usize = 8;

/// What a shelf is for.
#[derive(Debug, Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Use {
    Audit,
    Gate,
}

/// Where what has been learnt is kept, if anywhere.
#[derive(Debug, Clone, Default)]
pub struct Cache(Option<PathBuf>);

/// The part of a cache that belongs to some engines.
pub(crate) struct Shelf(Option<PathBuf>);

impl Cache {
    /// A cache in this folder, which is made if need be.
    pub fn at(dir: &Path) -> Result<Self, BadInput> {
        fs::create_dir_all(dir).map_err(|cause| BadInput::at(dir, format_args!("cannot make this folder: {cause}")))?;
        check_writable_folder(dir).map(|()| Self(Some(dir.to_owned())))
    }

    /// The cache in the user's own cache folder, or none if that cannot be written.
    pub fn of_user() -> Self {
        let given = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
        let home = given.or_else(|| Some(std::env::home_dir()?.join(".cache")));
        home.and_then(|home| Self::at(&home.join("hakofuzz")).ok()).unwrap_or_default()
    }

    /// `settings` holds all else that results depend on.
    pub(crate) fn shelf(&self, purpose: Use, settings: &str) -> Shelf {
        Shelf(self.0.as_deref().and_then(|root| {
            let build = xxh3_128(&fs::read(std::env::current_exe().ok()?).ok()?);
            let key = xxh3_128(format!("{build} {settings}").as_bytes());
            let dir = root.join(format!("{purpose}-{key:032x}"));
            fs::create_dir_all(&dir).ok()?;
            _ = fs::File::open(&dir).and_then(|dir| dir.set_modified(std::time::SystemTime::now()));
            prune(root, purpose);
            Some(dir)
        }))
    }
}

fn prune(root: &Path, purpose: Use) {
    let is_shelf = |name: &str| {
        name.strip_prefix(&format!("{purpose}-"))
            .is_some_and(|key| key.len() == 32 && u128::from_str_radix(key, 16).is_ok())
    };
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let shelves = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_shelf));
    let mut shelves: Vec<_> =
        shelves.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    shelves.sort();
    shelves.iter().rev().skip(KEPT).for_each(|(_, old)| _ = fs::remove_dir_all(old));
}

impl Shelf {
    /// An entry, or the default if it is missing or damaged.
    pub fn read<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        let bytes = self.0.as_ref().and_then(|dir| fs::read(dir.join(name)).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Writes an entry, if it can.
    pub fn write(&self, name: &str, value: &impl Serialize) {
        if let (Some(dir), Ok(text)) = (&self.0, serde_json::to_string(value)) {
            _ = write_atomically(&dir.join(name), &text, Durability::Cached);
        }
    }
}
