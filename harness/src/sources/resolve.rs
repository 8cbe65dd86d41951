//! Which file a `using` means, by Hakorune's rules in its default profile.

use std::path::{Path, PathBuf};

use hakofuzz_engines::DEFAULT_SEARCH_PATHS;

use super::manifest::{Manifest, Package, has_source_extension};

/// The longest chain of aliases that Hakorune follows.
const MAX_ALIASES: usize = 10;
/// The one name that Hakorune supplies by itself.
const BUILT_IN: &str = "nyashstd";

/// Why a target leads to no file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Unresolved {
    #[error("its aliases form a circle, or a chain of more than {MAX_ALIASES}")]
    Aliases,
    #[error("it is a native library")]
    Library,
    #[error("it is built into Hakorune")]
    BuiltIn,
    #[error("the manifest has it neither in [modules] nor under a prefix of [module_roots]")]
    NoModuleRoot,
    #[error("no manifest lists it, and it is neither beside the file nor on a search path")]
    NoSuchName,
    #[error("it is both on a listed and on a default search path, so the binary's working directory would decide")]
    Ambiguous,
    #[error("there is no such file beside the importing one or below the root")]
    NoSuchFile,
}

/// Where the imports of one file are looked for.
pub(super) struct Scope<'a> {
    pub manifest: &'a Manifest,
    pub root: &'a Path,
    /// The folder of the importing file.
    pub folder: &'a Path,
}

fn looks_like_a_path(target: &str) -> bool {
    target.starts_with("./") || target.starts_with('/') || has_source_extension(Path::new(target))
}

impl Scope<'_> {
    /// The file for a target. Whether it was in quotes makes no difference.
    pub fn resolve(&self, target: &str) -> Result<PathBuf, Unresolved> {
        let Manifest { packages, modules, module_roots, .. } = self.manifest;
        if looks_like_a_path(target) && !self.manifest.lists(target) {
            return self.by_path(target);
        }
        let name = self.behind_aliases(target)?;
        match packages.get(name) {
            Some(Package::Source(file)) => return Ok(file.clone()),
            Some(Package::Library) => return Err(Unresolved::Library),
            None if name == BUILT_IN => return Err(Unresolved::BuiltIn),
            None => {}
        }
        if let Some(file) = modules.get(name).cloned().or_else(|| self.by_module_root(name)) {
            Ok(file)
        } else if module_roots.is_empty() || !name.contains('.') {
            self.by_search(name)
        } else if looks_like_a_path(name) {
            self.by_path(name)
        } else {
            Err(Unresolved::NoModuleRoot)
        }
    }

    fn behind_aliases<'n>(&'n self, target: &'n str) -> Result<&'n str, Unresolved> {
        let mut name = target;
        for _ in 0..=MAX_ALIASES {
            match self.manifest.aliases.get(name) {
                Some(next) => name = next,
                None => return Ok(name),
            }
        }
        Err(Unresolved::Aliases)
    }

    fn by_path(&self, path: &str) -> Result<PathBuf, Unresolved> {
        let mut candidates = [self.folder, self.root].into_iter().map(|folder| folder.join(path));
        candidates.find(|file| file.exists()).ok_or(Unresolved::NoSuchFile)
    }

    /// The longest prefix decides. A name that is all prefix means the file named after its last part.
    fn by_module_root(&self, name: &str) -> Option<PathBuf> {
        let whole = (name, name.rsplit('.').next()?);
        let parts = name.rmatch_indices('.').map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        [whole].into_iter().chain(parts).find_map(|(prefix, rest)| {
            Some(self.manifest.module_roots.get(prefix)?.join(rest.replace('.', "/") + ".hako"))
        })
    }

    fn by_search(&self, name: &str) -> Result<PathBuf, Unresolved> {
        let defaults = DEFAULT_SEARCH_PATHS.map(|folder| self.root.join(folder));
        let stem = name.replace('.', "/");
        let in_folder = |folder: &Path| ["hako", "nyash"].map(|extension| folder.join(format!("{stem}.{extension}")));
        let first =
            |folders: &[PathBuf]| folders.iter().flat_map(|folder| in_folder(folder)).find(|file| file.exists());
        match (first(&[self.folder.to_owned()]), first(&defaults), first(&self.manifest.search_paths)) {
            (None, Some(default), Some(listed)) if default != listed => Err(Unresolved::Ambiguous),
            (beside, default, listed) => beside.or(default).or(listed).ok_or(Unresolved::NoSuchName),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const MANIFEST: &str = r#"
        [using]
        paths = ["vendor"]
        aliases = { Short = "long", long = "exact.name", ring = "ring", Direct = "lib/late.hako" }
        tool = { path = "pack/tool/" }
        other = { path = "pack/tool", main = "start.hako" }
        single = { path = "one.hako", main = "ignored.hako" }
        native = { kind = "dylib", path = "lib.so" }
        [modules]
        "exact.name" = "exact.hako"
        deep.er.name = "deeper.hako"
        "part.kept" = "kept.hako"
        "tree.special" = "special.hako"
        workspace.members = ["part/hako_module.toml"]
        [module_roots]
        tree = "src"
        "tree.inner" = "elsewhere"
    "#;
    const MEMBER: &str =
        "module.name = 'part'\naliases.Part = 'part.a.b'\n[exports]\na.b = 'ab.hako'\nkept = 'lost.hako'";

    fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

    fn resolve(root: &Path, target: &str) -> Result<String, Unresolved> {
        let scope = Scope { manifest: &Manifest::of(root).unwrap(), root, folder: &root.join("app") };
        Ok(scope.resolve(target)?.strip_prefix(root).unwrap().to_str().unwrap().to_owned())
    }

    #[test]
    fn each_kind_of_entry_resolves_in_hakorunes_order() {
        let sources = [
            "app/near.hako",
            "vendor/near.hako",
            "vendor/far.hako",
            "vendor/only.nyash",
            "lib/far.hako",
            "lib/late.hako",
        ];
        let mut files = vec![("hako.toml", MANIFEST), ("nyash.toml", "unread"), ("part/hako_module.toml", MEMBER)];
        files.extend(sources.map(|name| (name, "")));
        let root = tree(&files);
        for (target, file) in [
            ("Short", Ok("exact.hako")),
            ("deep.er.name", Ok("deeper.hako")),
            ("Part", Ok("part/ab.hako")),
            ("part.kept", Ok("kept.hako")),
            ("tool", Ok("pack/tool/tool.hako")),
            ("other", Ok("pack/tool/start.hako")),
            ("single", Ok("one.hako")),
            ("tree.special", Ok("special.hako")),
            ("tree.a.b", Ok("src/a/b.hako")),
            ("tree.inner.b", Ok("elsewhere/b.hako")),
            ("tree.inner", Ok("elsewhere/inner.hako")),
            ("near", Ok("app/near.hako")),
            ("far", Err(Unresolved::Ambiguous)),
            ("only", Ok("vendor/only.nyash")),
            ("late", Ok("lib/late.hako")),
            ("near.hako", Ok("app/near.hako")),
            ("vendor/near.hako", Ok("vendor/near.hako")),
            ("Direct", Ok("lib/late.hako")),
            ("ring", Err(Unresolved::Aliases)),
            ("native", Err(Unresolved::Library)),
            ("nyashstd", Err(Unresolved::BuiltIn)),
            ("vendor.near", Err(Unresolved::NoModuleRoot)),
            ("treetop.a", Err(Unresolved::NoModuleRoot)),
            ("absent", Err(Unresolved::NoSuchName)),
            ("absent.hako", Err(Unresolved::NoSuchFile)),
        ] {
            assert_eq!(resolve(root.path(), target), file.map(str::to_owned), "{target}");
        }
    }

    #[test]
    fn without_module_roots_a_dotted_name_is_searched_for() {
        let root = tree(&[("nyash.toml", "using.paths = ['vendor']"), ("vendor/a/b.hako", "")]);
        assert_eq!(resolve(root.path(), "a.b").unwrap(), "vendor/a/b.hako");
    }

    #[test]
    fn a_bad_manifest_is_named() {
        let error = |files: &[_]| Manifest::of(tree(files).path()).unwrap_err().0;
        assert!(error(&[("hako.toml", "\n[modules")]).contains("hako.toml: TOML parse error at line 2"));
        let with_member = ("hako.toml", "modules.workspace.members = ['m.toml']");
        assert!(error(&[with_member]).contains("m.toml: No such file"));
        assert!(error(&[with_member, ("m.toml", "")]).ends_with("m.toml: [module] has no `name`"));
    }
}
