//! The corpus: programs with their right output. hakofuzz carries its own, and a project adds to it in `corpus/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hakofuzz_core::Limits;
use hakofuzz_lang::{Case, Incomparable};
use include_dir::{Dir, include_dir};

use crate::files::{Durability, write_atomically};
use crate::input::{self, BadInput, MAX_SOURCE, Named};
use crate::results::Skip;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");

/// The programs that a gate replays.
#[derive(Debug, Default)]
pub struct Corpus {
    /// Each program once.
    pub programs: Vec<Named>,
    /// The files that could not be used.
    pub skipped: Vec<Skip>,
}

impl Corpus {
    /// The built-in programs, and those in `dir`. A `NAME.expected` beside a program must be the reference's output.
    pub fn load(dir: Option<&Path>) -> Self {
        let (files, errors) = input::hako_files(dir.map(Path::to_owned).as_slice());
        let unsearched = errors.into_iter().map(|(path, error)| Err(Skip::unusable(&path.to_string_lossy(), error)));
        let mut built_in: Vec<_> =
            BUILT_IN.files().filter(|file| file.path().extension().is_some_and(|ext| ext == "hako")).collect();
        built_in.sort_by_key(|file| file.path());
        let built_in = built_in.into_iter().map(|file| {
            let expected =
                BUILT_IN.get_file(file.path().with_extension("expected")).and_then(|file| file.contents_utf8());
            let is_taken = files.contains(&Path::new("corpus").join(file.path()));
            checked(
                &Path::new(if is_taken { "built-in" } else { "corpus" }).join(file.path()),
                file.contents_utf8().unwrap_or_default().to_owned(),
                expected,
            )
        });

        let (mut corpus, mut seen) = (Self::default(), rustc_hash::FxHashSet::default());
        for loaded in unsearched.chain(files.iter().map(|path| read(path))).chain(built_in) {
            match loaded {
                Ok(named) if seen.insert(named.source.trim_end().to_owned()) => corpus.programs.push(named),
                Ok(_) => {}
                Err(skip) => corpus.skipped.push(skip),
            }
        }
        corpus
    }
}

fn read(path: &Path) -> Result<Named, Skip> {
    let text_of = |file: &Path| {
        input::read_text(file, MAX_SOURCE).map_err(|error| Skip::unusable(&path.to_string_lossy(), error))
    };
    let beside = path.with_extension("expected");
    let expected = if beside.exists() { Some(text_of(&beside)?) } else { None };
    checked(path, text_of(path)?, expected.as_deref())
}

fn checked(path: &Path, source: String, expected: Option<&str>) -> Result<Named, Skip> {
    let name = path.to_string_lossy().into_owned();
    let case = Case::parse(source.clone(), Limits::DEFAULT).map_err(|error| Skip::rejected(&name, &source, &error))?;
    check_expected(path, &case, expected).map_err(|error| Skip::unusable(&name, error))?;
    Ok(Named { name, source })
}

fn check_expected(path: &Path, case: &Case, expected: Option<&str>) -> Result<(), BadInput> {
    if let Some(unfinished @ Incomparable::Unfinished(_)) = case.incomparable() {
        return Err(BadInput::at(path, unfinished));
    }
    match expected {
        Some(expected) if !expected.lines().eq(case.output.lines()) => {
            let diff = hakofuzz_oracles::output::diff(expected, &case.output);
            Err(BadInput::at(
                &path.with_extension("expected"),
                format_args!("the reference prints something else\n{diff}"),
            ))
        }
        _ => Ok(()),
    }
}

/// Adds a program to a corpus as `NAME.hako`, with the reference's output as `NAME.expected`. It overwrites nothing.
pub fn promote(program: &Path, corpus: &Path, name: &str) -> Result<PathBuf> {
    let case = input::read_case(program, Limits::DEFAULT)?;
    check_expected(program, &case, None)?;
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
