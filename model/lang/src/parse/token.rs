//! Tokens. Keywords and punctuation are told apart by their text.

use logos::Logos;

use crate::{ParseError, Span};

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
#[logos(skip(r"\s+|(//|#)[^\n]*", allow_greedy = true))]
pub(super) enum Kind {
    #[regex(r"[\p{Alphabetic}_][\p{Alphabetic}\p{N}_]*")]
    Name,
    /// Digits, with a fraction or a suffix.
    #[regex("[0-9]+", number)]
    Number,
    #[token("\"", |lexer| string(lexer, b'"'))]
    #[token("'", |lexer| string(lexer, b'\''))]
    Str,
    #[regex(r"[-+*/<>=!]=?|[%&|^~?:;,.(){}\[\]@]|&&|\|\||<<|>>|\?\.|\?\?|\|>|\.\.|=>|::|%\{")]
    Symbol,
    #[token("/*", |lexer| lexer.remainder().find("*/").map(|end| lexer.bump(end + 2)).is_some())]
    Comment,
    Keyword,
    /// `using` and the rest of its line, which Hakorune takes out before it reads any token.
    Using,
    End,
}

fn number(lexer: &mut logos::Lexer<Kind>) {
    let length = match lexer.remainder().as_bytes() {
        [b'.', fraction @ ..] if fraction.first().is_some_and(u8::is_ascii_digit) => {
            1 + fraction.iter().take_while(|byte| byte.is_ascii_digit()).count()
        }
        rest => rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count(),
    };
    lexer.bump(length);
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

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "static" | "box" | "local" | "if" | "else" | "guard" | "loop" | "while" | "break" | "continue" | "return"
        | "print" | "new" | "me" | "this" | "true" | "false" | "null" | "void" | "and" | "or" | "not" | "import"
        | "match" | "for" | "in" | "function" | "fn" | "flow" | "global" | "singleton" | "try" | "catch" | "cleanup"
        | "fini" | "throw" | "nowait" | "await" | "from" | "override" | "delegate" | "weak" | "outbox" | "init"
        | "pack" | "birth" | "record" | "enum" | "brand" | "interface" | "type" | "some" | "none"
    )
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'s> {
    pub kind: Kind,
    pub starts_line: bool,
    pub text: &'s str,
    pub span: Span,
}

/// The tokens of the file with this index. They end with [`Kind::End`].
pub(super) fn tokenize(file: usize, source: &str) -> Result<Vec<Token<'_>>, ParseError> {
    let mut tokens = Vec::with_capacity(source.len() / 4);
    let (mut lexer, mut last_end) = (Kind::lexer(source), 0);
    while let Some(kind) = lexer.next() {
        let kind = match kind {
            Ok(Kind::Comment) => continue,
            Ok(Kind::Name) if lexer.slice() == "using" => {
                lexer.bump(lexer.remainder().lines().next().map_or(0, str::len));
                Kind::Using
            }
            Ok(Kind::Name) if is_keyword(lexer.slice()) => Kind::Keyword,
            Ok(kind) => kind,
            Err(()) => return Err(bad_character(file, source, lexer.span().start)),
        };
        let starts_line = source[last_end..lexer.span().start].contains('\n');
        tokens.push(Token { kind, starts_line, text: lexer.slice(), span: Span::new(file, lexer.span()) });
        last_end = lexer.span().end;
    }
    tokens.push(Token { kind: Kind::End, starts_line: true, text: "", span: Span::new(file, last_end..last_end) });
    Ok(tokens)
}

fn bad_character(file: usize, source: &str, at: usize) -> ParseError {
    let start = source.floor_char_boundary(at);
    let c = source[start..].chars().next().unwrap_or_default();
    let message = match c {
        '"' | '\'' => "this string is never closed".to_owned(),
        '/' => "this comment is never closed".to_owned(),
        _ => format!("unexpected character {c:?}"),
    };
    ParseError::syntax(Span::new(file, start..start + c.len_utf8()), message)
}

/// The first carriage return that stands alone outside a string. It ends neither a comment nor a line for Hakorune,
/// whatever an editor shows.
pub(super) fn lone_carriage_return(source: &str, tokens: &[Token]) -> Option<usize> {
    source.match_indices('\r').map(|(at, _)| at).find(|&at| {
        let next_token = tokens.partition_point(|token| token.span.range().end <= at);
        let in_string = tokens.get(next_token).is_some_and(|token| token.span.range().contains(&at));
        !in_string && !matches!(source.as_bytes().get(at + 1), None | Some(b'\n' | b'\r'))
    })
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
