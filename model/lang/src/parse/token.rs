//! Tokens. Keywords and punctuation are told apart by their text.

use std::ops::Range;

use logos::Logos;

use super::construct::Construct;
use super::error::{ParseError, Parsed, syntax};

/// The letter after a backslash, and the character that it means. Any other escape stays as typed.
pub(crate) const ESCAPES: [(char, char); 9] = [
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('b', '\u{8}'),
    ('f', '\u{c}'),
    ('\\', '\\'),
    ('"', '"'),
    ('\'', '\''),
    ('/', '/'),
];

#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"\s+|(//|#)[^\n]*")]
pub(super) enum Kind {
    #[regex(r"[\p{Alphabetic}_][\p{Alphabetic}\p{N}_]*")]
    Name,
    #[regex("[0-9]+")]
    Int,
    #[token("\"", |lexer| string(lexer, b'"'))]
    #[token("'", |lexer| string(lexer, b'\''))]
    Str,
    #[regex(r"[-+*/<>=!]=?|[%&|^~?:;,.(){}\[\]]|&&|\|\||<<|>>")]
    Symbol,
    #[token("/*", |lexer| lexer.remainder().find("*/").map(|end| lexer.bump(end + 2)).is_some())]
    Comment,
    /// A token of Hakorune that the subset has no use for.
    #[regex(r"[0-9]+\.[0-9]+", |_| Construct::Float)]
    #[regex("[0-9]+[A-Za-z_][A-Za-z0-9_]*", |_| Construct::IntegerSuffix)]
    #[regex(r"\?\.|\?\?|\|>", |_| Construct::Sugar)]
    #[token("..", |_| Construct::Range)]
    #[token("=>", |_| Construct::Match)]
    #[token("::", |_| Construct::Variant)]
    #[token("@", |_| Construct::Rune)]
    #[token("%{", |_| Construct::Map)]
    Foreign(Construct),
    Keyword,
    End,
}

fn string(lexer: &mut logos::Lexer<Kind>, quote: u8) -> bool {
    let mut escaped = false;
    let end = lexer.remainder().bytes().position(|byte| {
        let closes = byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map(|end| lexer.bump(end + 1)).is_some()
}

fn kind_of_word(word: &str) -> Kind {
    match word {
        "static" | "box" | "local" | "if" | "else" | "guard" | "loop" | "while" | "break" | "continue" | "return"
        | "print" | "new" | "me" | "this" | "true" | "false" | "null" | "void" | "and" | "or" | "not" => Kind::Keyword,
        _ => Construct::of_keyword(word).map_or(Kind::Name, Kind::Foreign),
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub starts_line: bool,
    start: u32,
    end: u32,
}

impl Token {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(super) fn tokenize(source: &str) -> Parsed<Vec<Token>> {
    let mut tokens = Vec::with_capacity(source.len() / 4);
    let mut last_end = 0;
    for (kind, span) in Kind::lexer(source).spanned() {
        let kind = match kind {
            Ok(Kind::Comment) => continue,
            Ok(Kind::Name) => kind_of_word(&source[span.clone()]),
            Ok(kind) => kind,
            Err(()) => {
                let start = source.floor_char_boundary(span.start);
                let c = source[start..].chars().next().unwrap_or_default();
                let message = match c {
                    '"' | '\'' => "this string is never closed".to_owned(),
                    '/' => "this comment is never closed".to_owned(),
                    _ => format!("unexpected character {c:?}"),
                };
                return Err(syntax(start..start + c.len_utf8(), message));
            }
        };
        let starts_line = source[last_end..span.start].contains('\n');
        tokens.push(Token { kind, starts_line, start: span.start as u32, end: span.end as u32 });
        last_end = span.end;
    }
    tokens.push(Token { kind: Kind::End, starts_line: true, start: last_end as u32, end: last_end as u32 });
    check_line_ends(source, &tokens).map(|()| tokens)
}

/// A carriage return alone ends neither a comment nor a line for Hakorune, whatever an editor shows.
fn check_line_ends(source: &str, tokens: &[Token]) -> Parsed<()> {
    for (at, _) in source.match_indices('\r') {
        let next_token = tokens.partition_point(|token| token.span().end <= at);
        let in_string = tokens.get(next_token).is_some_and(|token| token.span().contains(&at));
        if !in_string && !matches!(source.as_bytes().get(at + 1), None | Some(b'\n' | b'\r')) {
            return Err(ParseError::outside(Construct::CarriageReturn, at..at + 1, ""));
        }
    }
    Ok(())
}

/// The value of a string token.
pub(super) fn unescape(quoted: &str) -> String {
    let mut text = String::with_capacity(quoted.len());
    let mut chars = quoted[1..quoted.len() - 1].chars().peekable();
    while let Some(c) = chars.next() {
        match ESCAPES.iter().find(|(letter, _)| c == '\\' && chars.peek() == Some(letter)) {
            Some(&(_, meant)) => text.extend(chars.next().map(|_| meant)),
            None => text.push(c),
        }
    }
    text
}
