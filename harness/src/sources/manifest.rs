//! The tables of a `hako.toml` that say where imports lead. Like Hakorune, it passes over entries of the wrong type.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use toml::{Table, Value};

use crate::input::{self, BadInput, MAX_SOURCE};

/// The names that a manifest can have. Only the first that exists is read.
const NAMES: [&str; 3] = ["hako.toml", "hakorune.toml", "nyash.toml"];

/// An entry `[using.NAME]`.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Package {
    /// Source, with this entry file.
    Source(PathBuf),
    /// A native library.
    Library,
}

/// A manifest with its workspace members. Every path in it starts with the root.
#[derive(Debug, Default)]
pub(super) struct Manifest {
    pub aliases: FxHashMap<String, String>,
    pub packages: FxHashMap<String, Package>,
    pub modules: FxHashMap<String, PathBuf>,
    /// The folder for each prefix of names.
    pub module_roots: FxHashMap<String, PathBuf>,
    pub search_paths: Vec<PathBuf>,
}

/// The manifest in a folder, if it has one.
pub(super) fn file_in(folder: &Path) -> Option<PathBuf> {
    NAMES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// Whether Hakorune takes a file with this name for source.
pub(super) fn has_source_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "hako" || extension == "nyash")
}

impl Manifest {
    /// The manifest of a root, which is empty if there is none.
    pub fn of(root: &Path) -> Result<Self, BadInput> {
        let mut manifest = Self::default();
        let Some(path) = file_in(root) else { return Ok(manifest) };
        let document = read(&path)?;
        let in_root = |(name, path)| (name, root.join(path));
        manifest.module_roots.extend(strings(document.get("module_roots")).map(in_root));
        manifest.modules.extend(nested_strings(document.get("modules"), "").into_iter().map(in_root));
        if let Some(workspace) = document.get("modules").and_then(|modules| modules.get("workspace")?.as_table()) {
            let members = workspace.get("members").and_then(Value::as_array);
            let members: Option<Vec<_>> = members.and_then(|members| members.iter().map(Value::as_str).collect());
            let malformed = || BadInput::at(&path, "[modules.workspace] needs `members`, a list of paths");
            for member in members.ok_or_else(malformed)? {
                manifest.add_member(&root.join(member))?;
            }
        }
        if let Some(using) = document.get("using").and_then(Value::as_table) {
            manifest.add_using(using, root);
        }
        manifest.add_aliases(document.get("aliases"));
        Ok(manifest)
    }

    /// Adds the exports of a workspace member, under its name. A module that is known already stays as it is.
    fn add_member(&mut self, path: &Path) -> Result<(), BadInput> {
        let document = read(path)?;
        let name = document.get("module").and_then(|module| module.get("name")?.as_str());
        let name = name.ok_or_else(|| BadInput::at(path, "[module] has no `name`"))?;
        for (module, file) in nested_strings(document.get("exports"), name) {
            self.modules.entry(module).or_insert_with(|| path.with_file_name(file));
        }
        self.add_aliases(document.get("aliases"));
        Ok(())
    }

    fn add_using(&mut self, using: &Table, root: &Path) {
        let paths = using.get("paths").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        self.search_paths.extend(paths.map(str::trim).filter(|path| !path.is_empty()).map(|path| root.join(path)));
        self.add_aliases(using.get("aliases"));
        let entries = using.iter().filter(|(name, _)| *name != "aliases");
        self.packages.extend(entries.filter_map(|(name, entry)| Some((name.clone(), package(entry, root)?))));
    }

    fn add_aliases(&mut self, table: Option<&Value>) {
        self.aliases.extend(strings(table).map(|(alias, target)| (alias, target.to_owned())));
    }

    /// Whether it lists a name. Such a name is never taken for a path.
    pub fn lists(&self, name: &str) -> bool {
        self.aliases.contains_key(name) || self.packages.contains_key(name) || self.modules.contains_key(name)
    }
}

fn read(path: &Path) -> Result<Table, BadInput> {
    input::parse_toml(path, &input::read_text(path, MAX_SOURCE)?)
}

fn package(entry: &Value, root: &Path) -> Option<Package> {
    let text = |key| entry.get(key).and_then(Value::as_str);
    let path = root.join(text("path")?);
    Some(match text("main") {
        _ if text("kind") == Some("dylib") => Package::Library,
        _ if has_source_extension(&path) => Package::Source(path),
        Some(main) => Package::Source(path.join(main)),
        None => Package::Source(path.join(path.file_name()?).with_added_extension("hako")),
    })
}

/// The entries of a table that are strings.
fn strings(table: Option<&Value>) -> impl Iterator<Item = (String, &str)> {
    let entries = table.and_then(Value::as_table).into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.clone(), value.as_str()?)))
}

/// The strings at any depth of a table, each under `prefix` and its keys, joined by dots.
fn nested_strings<'a>(table: Option<&'a Value>, prefix: &str) -> Vec<(String, &'a str)> {
    let mut found = Vec::new();
    for (key, value) in table.and_then(Value::as_table).into_iter().flatten() {
        let name = [prefix, key].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
        match value.as_str() {
            Some(text) => found.push((name, text)),
            None => found.extend(nested_strings(Some(value), &name)),
        }
    }
    found
}
