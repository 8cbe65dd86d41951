//! Why a source text was not accepted.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::construct::Construct;

pub(super) type Parsed<T> = Result<T, ParseError>;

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
    construct: Option<Construct>,
}

impl ParseError {
    pub(super) fn new(kind: ParseErrorKind, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { kind, span, message: message.into(), construct: None }
    }

    /// A construct outside the subset. `text` is what stands at `span`; it is quoted unless the construct's name has it.
    pub(super) fn outside(construct: Construct, span: Range<usize>, text: &str) -> Self {
        let mut message = construct.to_string();
        if !text.trim().is_empty() && !message.contains(&format!("`{text}`")) {
            message = format!("{message} (`{text:.60}`)");
        }
        Self { kind: ParseErrorKind::OutsideSubset, span, message, construct: Some(construct) }
    }

    /// A short phrase to count errors by: the kind, and the construct if it is outside the subset. It quotes no source.
    pub fn reason(&self) -> String {
        match self.construct {
            Some(construct) => format!("{}: {construct}", self.kind),
            None => self.kind.to_string(),
        }
    }

    /// The message, followed by the file, line and column and an excerpt of the source.
    pub fn render(&self, path: &str, source: &str) -> String {
        let excerpt = Snippet::source(source).path(path).annotation(AnnotationKind::Primary.span(self.span.clone()));
        Renderer::plain().render(&[Level::ERROR.no_name().primary_title(self.to_string()).element(excerpt)])
    }
}

pub(super) fn syntax(span: Range<usize>, message: impl Into<String>) -> ParseError {
    ParseError::new(ParseErrorKind::Syntax, span, message)
}

pub(super) fn undeclared(span: Range<usize>, name: &str) -> ParseError {
    misnamed(span, format!("`{name}` is not declared here"))
}

pub(super) fn misnamed(span: Range<usize>, message: String) -> ParseError {
    ParseError::new(ParseErrorKind::Name, span, message)
}
