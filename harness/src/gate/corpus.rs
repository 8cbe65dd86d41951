//! The corpus: programs with their right output. hakofuzz carries its own, and a project adds to it in `corpus/`.

use std::path::Path;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashSet;

use crate::input::{self, MAX_SOURCE, Named};
use crate::results::Skip;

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
                Ok(source) => corpus.programs.push(Named { path: Some(path.clone()), ..Named::text(name, source) }),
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
