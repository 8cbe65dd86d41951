//! The corpus: programs with their right output. hakofuzz carries its own, and a project adds to it in `corpus/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hakofuzz_lang::Incomparable;
use include_dir::{Dir, include_dir};
use rustc_hash::FxHashSet;

use crate::files::{Durability, write_atomically};
use crate::input::{self, BadInput, MAX_SOURCE, Named};
use crate::results::Skip;
use crate::sources::{Admission, Resolver, Source};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");

/// The programs that a gate replays.
#[derive(Debug, Default)]
pub struct Corpus {
    /// The programs.
    pub programs: Vec<Named>,
    /// The files that could not be used.
    pub skipped: Vec<Skip>,
}

impl Corpus {
    /// The files in `dir`, and the built-in programs that are not among them.
    pub fn load(dir: Option<&Path>) -> Self {
        let (files, errors) = input::hako_files(dir.map(Path::to_owned).as_slice());
        let skipped = errors.into_iter().map(|(path, error)| Skip::unusable(&path.to_string_lossy(), error));
        let mut corpus = Self { programs: Vec::new(), skipped: skipped.collect() };
        for path in &files {
            let name = path.to_string_lossy().into_owned();
            match input::read_text(path, MAX_SOURCE) {
                Ok(source) => corpus.programs.push(Named { name, source, path: Some(path.clone()) }),
                Err(error) => corpus.skipped.push(Skip::unusable(&name, error)),
            }
        }

        let given: FxHashSet<_> = corpus.programs.iter().map(|named| named.source.trim_end().to_owned()).collect();
        let mut built_in: Vec<_> =
            BUILT_IN.files().filter(|file| file.path().extension().is_some_and(|ext| ext == "hako")).collect();
        built_in.sort_by_key(|file| file.path());
        for file in built_in {
            let source = file.contents_utf8().unwrap_or_default();
            let is_taken = files.contains(&Path::new("corpus").join(file.path()));
            let name = Path::new(if is_taken { "built-in" } else { "corpus" }).join(file.path());
            if !given.contains(source.trim_end()) {
                corpus.programs.push(Named::text(name.to_string_lossy(), source));
            }
        }
        corpus
    }
}

/// Adds a program to a corpus as `NAME.hako`, with its imports in it and its right output as `NAME.expected`. It
/// overwrites nothing.
pub fn promote(program: &Path, corpus: &Path, name: &str, resolver: &Resolver) -> Result<PathBuf> {
    let admission = Admission { allows_outside: true, ..Admission::EXTERNAL };
    let mut case = admission.admit(&Source::read(program, resolver)?).map_err(BadInput::from)?;
    if let Some(unfinished @ Incomparable::Unfinished(_)) = case.incomparable() {
        return Err(BadInput::at(program, unfinished).into());
    }
    if case.home().is_some() {
        if !case.is_evaluated() {
            return Err(
                BadInput::at(program, "it has imports and cannot be evaluated; give its folder to --corpus").into()
            );
        }
        case = case.flattened();
    }
    if name.is_empty() || name.contains('/') {
        return Err(BadInput(format!("{name:?} is not a file name")).into());
    }
    let [source, expected] = ["hako", "expected"].map(|extension| corpus.join(format!("{name}.{extension}")));
    if let Some(taken) = [&source, &expected].into_iter().find(|path| path.exists()) {
        return Err(BadInput::at(taken, "this file exists already; choose another name by --name").into());
    }
    fs::create_dir_all(corpus).with_context(|| format!("cannot make {}", corpus.display()))?;
    write_atomically(&expected, &case.output, Durability::Synced)?;
    write_atomically(&source, &case.source(), Durability::Synced)?;
    Ok(source)
}
