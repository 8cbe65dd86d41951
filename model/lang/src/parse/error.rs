//! Why a source text was not accepted.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The kinds of rejected source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ParseErrorKind {
    /// Not Hakorune.
    #[error("syntax error")]
    Syntax,
    /// Hakorune, but not the part that hakofuzz models.
    #[error("outside the supported subset")]
    OutsideSubset,
    /// A name is undeclared, or declared twice.
    #[error("name error")]
    Name,
    /// Past [`MAX_NESTING`](crate::MAX_NESTING).
    #[error("past a limit")]
    Limit,
}

/// A rejected source text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{kind}: {message}")]
pub struct ParseError {
    /// The kind of problem.
    pub kind: ParseErrorKind,
    /// Where it is, in bytes.
    pub span: Range<usize>,
    /// What it is.
    pub message: String,
}

impl ParseError {
    pub(super) fn new(kind: ParseErrorKind, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { kind, span, message: message.into() }
    }

    /// The message, followed by the file, line and column and an excerpt of the source.
    pub fn render(&self, path: &str, source: &str) -> String {
        let excerpt = Snippet::source(source).path(path).annotation(AnnotationKind::Primary.span(self.span.clone()));
        Renderer::plain().render(&[Level::ERROR.no_name().primary_title(self.to_string()).element(excerpt)])
    }
}
