//! Files that were never put to a compiler, and why.

use hakofuzz_lang::features::Feature;
use hakofuzz_lang::{Incomparable, ParseError, ParseErrorKind};
use hakofuzz_oracles::Doubt;
use serde::{Deserialize, Serialize};

use crate::input::BadInput;

/// The kinds of file that are skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipKind {
    /// It cannot be read, or is not Hakorune.
    Malformed,
    /// It uses a part of Hakorune that is not modelled.
    Unsupported,
    /// It is no program, so there is nothing to judge.
    NothingToRun,
    /// It may reach outside itself, and only a gate's BASE could have judged it.
    Outside,
}

impl SkipKind {
    /// Whether the user may have meant such a file to be judged.
    pub fn is_bad_input(self) -> bool {
        matches!(self, Self::Malformed | Self::Unsupported)
    }
}

/// One skipped file.
#[derive(Debug, Clone)]
pub struct Skip {
    pub(super) reason: String,
    pub(super) files: Skipped,
}

/// The files that were skipped for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// The kind of reason.
    pub kind: SkipKind,
    /// Their names.
    pub names: Vec<String>,
    /// The first of them, with the line where there is one.
    pub place: String,
    /// The whole message for the first.
    pub message: String,
}

impl Skip {
    fn new(kind: SkipKind, reason: String, name: &str, place: String, message: String) -> Self {
        Self { reason, files: Skipped { kind, names: vec![name.to_owned()], place, message } }
    }

    /// A file that cannot be used.
    pub fn unusable(name: &str, error: BadInput) -> Self {
        Self::new(SkipKind::Malformed, "the file cannot be used".to_owned(), name, name.to_owned(), error.0)
    }

    /// A file whose text `source` is not accepted.
    pub fn rejected(name: &str, source: &str, error: &ParseError) -> Self {
        let kind =
            if error.kind == ParseErrorKind::OutsideSubset { SkipKind::Unsupported } else { SkipKind::Malformed };
        let line = 1 + source.bytes().take(error.span.start).filter(|&byte| byte == b'\n').count();
        Self::new(kind, error.reason(), name, format!("{name}:{line}"), error.render(name, source))
    }

    /// A program with a feature that the engine does not take.
    pub(crate) fn beyond_engine(name: &str, feature: Feature) -> Self {
        let reason = Doubt::BeyondEngine(feature).to_string();
        Self::new(SkipKind::Unsupported, reason.clone(), name, name.to_owned(), format!("{name}: {reason}"))
    }

    /// A file that may reach outside itself by the `text` at a place.
    pub(crate) fn reaching_outside(name: &str, place: String, text: &str) -> Self {
        let reason = "it may reach outside itself".to_owned();
        let message = format!("{name}: {reason}, by `{text:.60}` at {place}");
        Self::new(SkipKind::Unsupported, reason, name, place, message)
    }

    /// The same with another place.
    pub(crate) fn at(mut self, place: String) -> Self {
        self.files.place = place;
        self
    }

    /// The same for a file that `--allow-outside` would run.
    pub(crate) fn unless_allowed(mut self) -> Self {
        self.reason += "; --allow-outside runs it";
        self.files.message +=
            "\nNothing shows that it leaves files, the network and processes alone; --allow-outside runs it.";
        self
    }

    /// The same, as no mistake of the user's.
    pub(crate) fn excused(mut self) -> Self {
        self.files.kind = SkipKind::Outside;
        self
    }

    /// A file without an entry.
    pub fn nothing_to_run(name: &str) -> Self {
        let reason = Incomparable::NoEntry.to_string();
        Self::new(SkipKind::NothingToRun, reason.clone(), name, name.to_owned(), format!("{name}: {reason}"))
    }
}

/// For a command that was given just this file.
impl From<Skip> for BadInput {
    fn from(skip: Skip) -> Self {
        Self(skip.files.message)
    }
}
