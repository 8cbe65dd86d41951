//! `NAME.expected`: what the program `NAME.hako` beside it should print.

use std::path::{Path, PathBuf};

use hakofuzz_lang::Case;
use hakofuzz_oracles::output;

use crate::input::{self, BadInput, MAX_SOURCE};

/// The contents of such a file.
#[derive(Debug)]
pub(crate) struct Expected {
    path: PathBuf,
    /// The output, with a line end at its end even if the file has none.
    pub output: String,
}

impl Expected {
    /// The one beside a program, if there is one.
    pub fn beside(program: &Path) -> Result<Option<Self>, BadInput> {
        let path = program.with_extension("expected");
        if path == program || !path.exists() {
            return Ok(None);
        }
        Ok(Some(Self::of(&path, &input::read_text(&path, MAX_SOURCE)?)))
    }

    /// The text of one that messages place at `path`.
    pub fn of(path: &Path, text: &str) -> Self {
        Self { path: path.to_owned(), output: text.lines().flat_map(|line| [line, "\n"]).collect() }
    }

    /// Fails if the reference prints something else, since one of the two is then wrong.
    pub fn check(&self, case: &Case) -> Result<(), BadInput> {
        if self.output.lines().eq(case.output.lines()) {
            return Ok(());
        }
        let diff = output::diff(&self.output, &case.output);
        Err(BadInput::at(&self.path, format_args!("the reference prints something else\n{diff}")))
    }
}
