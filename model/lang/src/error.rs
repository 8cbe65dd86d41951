//! Why a source text was not accepted, or cannot be evaluated.

use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::{Construct, SourceFile, Span};

/// The kinds of rejected source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ParseErrorKind {
    /// Not Hakorune.
    #[error("syntax error")]
    Syntax,
    /// Hakorune, but not the part that hakofuzz models.
    #[error("outside the supported subset")]
    OutsideSubset,
    /// A name is undeclared or declared twice.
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
    /// The index of its file among those of the program.
    file: usize,
    /// That file, if it is not the one that was asked for.
    import: Option<Arc<SourceFile>>,
    construct: Option<Construct>,
}

impl ParseError {
    pub(crate) fn new(kind: ParseErrorKind, span: Span, message: impl Into<String>) -> Self {
        Self { kind, span: span.range(), message: message.into(), file: span.file(), import: None, construct: None }
    }

    pub(crate) fn syntax(span: Span, message: impl Into<String>) -> Self {
        Self::new(ParseErrorKind::Syntax, span, message)
    }

    pub(crate) fn of_construct(construct: Construct, span: Span, subject: &str) -> Self {
        let phrase = construct.to_string();
        let message = match construct {
            Construct::Syntax => subject.to_owned(),
            Construct::Undeclared => format!("`{subject}` is not declared here"),
            Construct::Redeclared => format!("`{subject}` is already declared in this scope"),
            Construct::MissingMethod => format!("the program declares no `{subject}`"),
            Construct::Using => format!("{phrase}: {subject}"),
            _ if subject.trim().is_empty() || phrase.contains(&format!("`{subject}`")) => phrase,
            _ => format!("{phrase} (`{subject:.60}`)"),
        };
        let kind = match construct {
            Construct::Syntax | Construct::Keyword => ParseErrorKind::Syntax,
            _ if construct.is_mistake() => ParseErrorKind::Name,
            _ => ParseErrorKind::OutsideSubset,
        };
        Self { construct: Some(construct), ..Self::new(kind, span, message) }
    }

    pub(crate) fn place(&self) -> Span {
        Span::new(self.file, self.span.clone())
    }

    pub(crate) fn in_import(self, import: Option<Arc<SourceFile>>) -> Self {
        Self { import, ..self }
    }

    /// A short phrase to count errors by: the kind, and the construct if it is outside the subset. It quotes no source.
    pub fn reason(&self) -> String {
        self.construct.map_or_else(|| self.kind.to_string(), Construct::reason)
    }

    /// The message, followed by the file, line and column and an excerpt. `path` and `source` are those of the file
    /// that was parsed; an error in one of its imports shows that file.
    pub fn render(&self, path: &str, source: &str) -> String {
        let (path, source) = match &self.import {
            Some(import) => (import.path.to_string_lossy(), import.text.as_str()),
            None => (path.into(), source),
        };
        let excerpt = Snippet::source(source).path(path).annotation(AnnotationKind::Primary.span(self.span.clone()));
        Renderer::plain().render(&[Level::ERROR.no_name().primary_title(self.to_string()).element(excerpt)])
    }
}
