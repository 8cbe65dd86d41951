//! Source files, places in them, and how one file finds another.

use std::ops::Range;
use std::path::{Path, PathBuf};

/// A file of source text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourceFile {
    /// Its path. Files with equal paths are one file.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
}

impl SourceFile {
    /// The line in which a span starts, from 1.
    pub fn line_of(&self, span: Span) -> usize {
        1 + self.text[..span.range().start].matches('\n').count()
    }

    pub(crate) fn show_place(&self, span: Span) -> String {
        let line_so_far = self.text[..span.range().start].rsplit('\n').next().unwrap_or_default();
        format!("{}:{}:{}", self.path.display(), self.line_of(span), 1 + line_so_far.chars().count())
    }
}

/// A stretch of one of a program's [files](crate::Program::files).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    file: u32,
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(file: usize, range: Range<usize>) -> Self {
        Self { file: file as u32, start: range.start as u32, end: range.end as u32 }
    }

    /// The index of its file.
    pub fn file(self) -> usize {
        self.file as usize
    }

    /// Its bytes in that file.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn holds(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// From its start to the end of `last`.
    pub(crate) fn through(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }
}

/// What a `using` line asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportTarget<'a> {
    /// `using a.b.c`
    Name(&'a str),
    /// `using "text"`, which may hold a path or a name.
    Path(&'a str),
}

/// Finds the files that `using` lines ask for.
pub trait Importer {
    /// The file that `target` means in the file `from`, or why there is none.
    fn import(&mut self, from: &Path, target: ImportTarget<'_>) -> Result<SourceFile, String>;
}
