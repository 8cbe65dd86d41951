//! The corpus: programs with their right output. hakofuzz carries its own, and a project adds to it in `corpus/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hakofuzz_core::Limits;
use include_dir::{Dir, include_dir};

use crate::campaign::{Named, write_atomically};
use crate::input::{self, BadInput, MAX_SOURCE};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");

/// The programs that a gate replays.
#[derive(Debug, Default)]
pub struct Corpus {
    /// Each program once.
    pub programs: Vec<Named>,
    /// The files that could not be used, each as its message.
    pub problems: Vec<String>,
}

impl Corpus {
    /// The built-in programs, and those in `dir`. A `NAME.expected` beside a program must be the reference's output.
    pub fn load(dir: Option<&Path>) -> Self {
        let mut corpus = Self::default();
        let (files, errors) = input::hako_files(dir.map(Path::to_owned).as_slice());
        corpus.problems.extend(errors.into_iter().map(|error| error.0));
        for path in files {
            let expected = Some(path.with_extension("expected"))
                .filter(|path| path.exists())
                .map(|path| input::read_text(&path, MAX_SOURCE));
            let loaded = expected
                .transpose()
                .and_then(|expected| checked(&path, input::read_text(&path, MAX_SOURCE)?, expected.as_deref()));
            match loaded {
                Ok(named) => corpus.programs.push(named),
                Err(error) => corpus.problems.push(error.0),
            }
        }
        let mut built_in: Vec<_> =
            BUILT_IN.files().filter(|file| file.path().extension().is_some_and(|ext| ext == "hako")).collect();
        built_in.sort_by_key(|file| file.path());
        for file in built_in {
            let expected =
                BUILT_IN.get_file(file.path().with_extension("expected")).and_then(|file| file.contents_utf8());
            let source = file.contents_utf8().unwrap_or_default().to_owned();
            match checked(&Path::new("corpus").join(file.path()), source, expected) {
                Ok(named) => corpus.programs.push(named),
                Err(error) => corpus.problems.push(error.0),
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        corpus.programs.retain(|named| seen.insert(named.source.trim_end().to_owned()));
        corpus
    }
}

fn checked(path: &Path, source: String, expected: Option<&str>) -> Result<Named, BadInput> {
    let case = input::parse_case(path, &source, Limits::DEFAULT)?;
    if let Some(limit) = case.unfinished() {
        return Err(BadInput::at(path, format_args!("the reference {limit}")));
    }
    match expected.filter(|expected| !expected.lines().eq(case.output.lines())) {
        None => Ok(Named { name: path.to_string_lossy().into_owned(), source }),
        Some(expected) => {
            let diff = hakofuzz_oracles::output::diff(expected, &case.output);
            Err(BadInput::at(
                &path.with_extension("expected"),
                format_args!("the reference prints something else\n{diff}"),
            ))
        }
    }
}

/// Adds a program to a corpus as `NAME.hako`, with the reference's output as `NAME.expected`. It overwrites nothing.
pub fn promote(program: &Path, corpus: &Path, name: &str) -> Result<PathBuf> {
    let case = input::read_case(program, Limits::DEFAULT)?;
    checked(program, case.source().into_owned(), None)?;
    if name.is_empty() || name.contains('/') {
        return Err(BadInput(format!("{name:?} is not a file name")).into());
    }
    let [source, expected] = ["hako", "expected"].map(|extension| corpus.join(format!("{name}.{extension}")));
    if let Some(taken) = [&source, &expected].into_iter().find(|path| path.exists()) {
        return Err(BadInput::at(taken, "this file exists already; choose another name by --name").into());
    }
    fs::create_dir_all(corpus).with_context(|| format!("cannot make {}", corpus.display()))?;
    write_atomically(&expected, &case.output, true)?;
    write_atomically(&source, &case.source(), true)?;
    Ok(source)
}
