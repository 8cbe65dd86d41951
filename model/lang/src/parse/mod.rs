//! The parser: recursive descent over tokens, resolving names as it goes.
//!
//! Where the language reference and the binary differ, it follows the reference: a line break ends a `return`,
//! and a line that starts with `(`, `[` or `-` starts a statement. Only `(` after a bare `return` continues it.

mod call;
mod construct;
mod directive;
mod error;
mod expr;
mod item;
mod scope;
mod stmt;
mod token;

use rustc_hash::FxHashMap;

use construct::Construct;
pub use error::{ParseError, ParseErrorKind};
use error::{Parsed, misnamed, syntax, undeclared};
use scope::Scopes;
pub(crate) use token::ESCAPES;
use token::{Kind, Token};

use crate::{BoxForm, MethodId, Program};

/// The deepest that blocks and expressions may nest. Each operator of a chain, and each `else if`, is one level.
pub const MAX_NESTING: usize = 256;

/// Parses a program and resolves its names.
pub fn parse(source: &str) -> Result<Program, ParseError> {
    if let Some(span) = directive::find(source) {
        return Err(ParseError::outside(Construct::Directive, span.clone(), &source[span]));
    }
    let mut parser = Parser {
        source,
        tokens: token::tokenize(source)?,
        at: 0,
        program: Program::default(),
        scopes: Scopes::default(),
        boxes: FxHashMap::default(),
        methods: FxHashMap::default(),
        bare_methods: FxHashMap::default(),
        owner: "",
        method: MethodId::from_u32(0),
        loops: 0,
        groups: 0,
        depth: 0,
        heights: Vec::new(),
    };
    parser.file()?;
    Ok(parser.program)
}

/// A method, as a call sees it.
#[derive(Clone, Copy)]
struct Signature {
    method: MethodId,
    arity: usize,
}

struct Parser<'s> {
    source: &'s str,
    /// Ends with [`Kind::End`], which is never consumed.
    tokens: Vec<Token>,
    at: usize,
    program: Program,
    scopes: Scopes<'s>,
    boxes: FxHashMap<&'s str, BoxForm>,
    /// By box and name.
    methods: FxHashMap<(&'s str, &'s str), Signature>,
    /// The methods of static boxes by name and arity, or `None` where several fit.
    bare_methods: FxHashMap<(&'s str, usize), Option<MethodId>>,
    /// The box and the method being read. Top-level statements have the box `""`.
    owner: &'s str,
    method: MethodId,
    loops: usize,
    /// Open parentheses and brackets, inside which line breaks mean nothing.
    groups: usize,
    depth: usize,
    /// The height of each expression's tree.
    heights: Vec<usize>,
}

impl<'s> Parser<'s> {
    fn ahead(&self, by: usize) -> Token {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    fn text(&self, token: Token) -> &'s str {
        &self.source[token.span()]
    }

    fn peek(&self) -> &'s str {
        self.text(self.ahead(0))
    }

    fn next(&mut self) -> Token {
        let token = self.ahead(0);
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> Parsed<Token> {
        if self.ahead(0).kind == Kind::Name { Ok(self.next()) } else { Err(self.unexpected("a name")) }
    }

    /// Parses `a, b, c` up to and including `close`.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.groups += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        self.groups -= 1;
        Ok(items)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        self.check_nesting(0)?;
        let parsed = stacker::maybe_grow(64 << 10, 1 << 20, || inner(self));
        self.depth -= 1;
        parsed
    }

    fn check_nesting(&self, below: usize) -> Parsed<()> {
        if self.depth + below <= MAX_NESTING {
            return Ok(());
        }
        let message = format!("blocks and expressions nest more than {MAX_NESTING} deep");
        Err(ParseError::new(ParseErrorKind::Limit, self.ahead(0).span(), message))
    }

    fn outside(&self, token: Token, construct: Construct) -> ParseError {
        ParseError::outside(construct, token.span(), self.text(token))
    }

    fn unexpected(&self, wanted: &str) -> ParseError {
        let token = self.ahead(0);
        match token.kind {
            Kind::Foreign(construct) => self.outside(token, construct),
            Kind::End => syntax(token.span(), format!("expected {wanted}, found the end of the file")),
            _ => syntax(token.span(), format!("expected {wanted}, found `{:.40}`", self.text(token))),
        }
    }
}
