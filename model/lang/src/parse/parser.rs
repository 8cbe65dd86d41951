//! The parser's state, and the steps that all of its rules are made of.

use std::mem;

use super::names::Names;
use super::scope::Scopes;
use super::token::{Kind, Token};
use crate::{
    Construct, Expr, ExprId, MethodId, ParseError, ParseErrorKind, Program, Span, Stmt, StmtId, Unsupported, Verbatim,
    VerbatimId,
};

/// The deepest that blocks and expressions may nest. Each operator of a chain, and each `else if`, is one level.
pub const MAX_NESTING: usize = 256;

pub(super) type Parsed<T> = Result<T, ParseError>;

/// Where the exits of the code being read can go.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Exits {
    /// Only out of the method.
    #[default]
    Method,
    /// Also out of a loop.
    Loop,
    /// Nowhere: it is a block expression or a clean-up.
    Forbidden,
}

/// What is known of the method, or other declaration, that is being read.
#[derive(Default)]
pub(super) struct Context<'s> {
    /// None while code is only skimmed for its end.
    pub method: Option<MethodId>,
    /// The name of its box. Top-level statements have the box `""`.
    pub owner: &'s str,
    pub scopes: Scopes<'s>,
    pub exits: Exits,
    /// The first thing in it that is not modelled.
    pub cause: Option<Unsupported>,
    /// The aliases in it, and the boxes that they mean.
    pub renamed: Vec<(Span, &'s str)>,
}

#[derive(Default)]
pub(super) struct Parser<'s> {
    /// The tokens of all files. Those of each end with [`Kind::End`], which is never consumed.
    pub tokens: Vec<Token<'s>>,
    pub at: usize,
    /// The `using` lines of all files, in order of their spans. They are not among the tokens.
    pub usings: Vec<Token<'s>>,
    pub program: Program,
    pub names: Names<'s>,
    pub context: Context<'s>,
    /// Open parentheses and brackets, inside which line breaks mean nothing.
    pub groups: usize,
    /// Whether every file has as many `{` as `}`.
    pub braces_balance: bool,
    depth: usize,
    /// The deepest level that a node has reached since this was last reset.
    pub deepest: usize,
    /// The height of each expression's tree.
    pub heights: Vec<usize>,
}

impl<'s> Parser<'s> {
    pub fn ahead(&self, by: usize) -> Token<'s> {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &'s str {
        self.ahead(0).text
    }

    pub fn at_end(&self) -> bool {
        self.ahead(0).kind == Kind::End
    }

    pub fn next(&mut self) -> Token<'s> {
        let token = self.ahead(0);
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    /// Takes `text` even if semicolons stand before it, as in `if a { }; else { }`.
    pub fn eat_after_semicolons(&mut self, text: &str) -> bool {
        let semicolons = self.tokens[self.at..].iter().take_while(|token| token.text == ";").count();
        let found = self.ahead(semicolons).text == text;
        self.at += if found { semicolons + 1 } else { 0 };
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat_after_semicolons(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Parsed<Token<'s>> {
        if self.ahead(0).kind == Kind::Name { Ok(self.next()) } else { Err(self.unexpected("a name")) }
    }

    pub fn unexpected(&self, wanted: &str) -> ParseError {
        let token = self.ahead(0);
        match token.kind {
            Kind::End => ParseError::syntax(token.span, format!("expected {wanted}, found the end of the file")),
            _ => ParseError::syntax(token.span, format!("expected {wanted}, found `{:.40}`", token.text)),
        }
    }

    /// Parses `a, b, c` up to and including `close`. Hakorune does not insist on the commas.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.groups += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            if self.at_end() {
                return Err(self.unexpected(&format!("`{close}`")));
            }
            items.push(item(self)?);
            while self.eat(",") || self.eat(";") {}
        }
        self.groups -= 1;
        Ok(items)
    }

    /// Skips one token, or one pair of braces with what they hold.
    pub fn skip_tree(&mut self) {
        let mut open = 0;
        loop {
            let token = self.next();
            open += braces_opened(token);
            if open <= 0 || token.kind == Kind::End {
                break;
            }
        }
    }

    /// Skips a pair of braces with what they hold.
    pub fn skip_braces(&mut self) -> Parsed<()> {
        if self.peek() != "{" {
            return Err(self.unexpected("`{`"));
        }
        self.skip_tree();
        if self.tokens[self.at - 1].text == "}" { Ok(()) } else { Err(self.unexpected("`}`")) }
    }

    /// Finds the end of an expression whose names cannot be resolved yet, or need not be.
    pub fn skim_expr(&mut self) -> Parsed<()> {
        let context = mem::take(&mut self.context);
        let word_operators = self.program.word_operators;
        self.expr()?;
        (self.context, self.program.word_operators) = (context, word_operators);
        Ok(())
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        let parsed = self.check_nesting(0).and_then(|()| stacker::maybe_grow(64 << 10, 1 << 20, || inner(self)));
        self.depth -= 1;
        parsed
    }

    /// Parses something, and says how many levels deep it is.
    pub fn measured<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<(T, usize)> {
        let deepest = mem::replace(&mut self.deepest, self.depth);
        let parsed = inner(self)?;
        let height = self.deepest - self.depth;
        self.deepest = self.deepest.max(deepest);
        Ok((parsed, height))
    }

    fn check_nesting(&mut self, below: usize) -> Parsed<()> {
        self.deepest = self.deepest.max(self.depth + below);
        if self.depth + below <= MAX_NESTING {
            return Ok(());
        }
        let message = format!("blocks and expressions nest more than {MAX_NESTING} deep");
        Err(ParseError::new(ParseErrorKind::Limit, self.ahead(0).span, message))
    }

    /// From the start of `first` to the end of the last token that was taken.
    pub fn since(&self, first: Span) -> Span {
        first.through(self.tokens[self.at.saturating_sub(1)].span)
    }

    /// Adds an expression that began at `first` and has just ended.
    pub fn add(&mut self, first: Span, expr: Expr) -> Parsed<ExprId> {
        let id = self.program.exprs.push(expr);
        self.program.expr_spans[id] = self.since(first);
        let mut height = 0;
        self.program.operands(id, |operand| height = height.max(self.heights[operand.as_u32() as usize] + 1));
        self.heights.push(height);
        self.check_nesting(height).map(|()| id)
    }

    /// Adds a statement that began at `first` and has just ended.
    pub fn add_stmt(&mut self, first: Span, stmt: Stmt) -> StmtId {
        let id = self.program.stmts.push(stmt);
        self.program.stmt_spans[id] = self.since(first);
        id
    }

    pub fn cause(&mut self, construct: Construct, span: Span, subject: &str) -> Unsupported {
        Unsupported { construct, span, subject: self.program.texts.add(subject) }
    }

    /// Notes that the current method holds something that is not modelled.
    pub fn unsupported(&mut self, token: Token, construct: Construct) {
        self.unsupported_as(token.span, construct, token.text);
    }

    pub fn unsupported_as(&mut self, span: Span, construct: Construct, subject: &str) {
        if self.context.cause.is_none() {
            self.context.cause = Some(self.cause(construct, span, subject));
        }
    }

    /// Notes that no part of the program can be run.
    pub fn obstruct(&mut self, cause: Unsupported) {
        self.program.obstacle.get_or_insert(cause);
    }

    /// The text at `span`, with the box's own name for each alias, and without `using` lines.
    pub fn text_without_aliases(&self, span: Span) -> String {
        let (source, range) = (&self.program.files[span.file()].text, span.range());
        let (mut text, mut from) = (String::new(), range.start);
        let first_using = self.usings.partition_point(|using| using.span < span);
        let usings = self.usings[first_using..].iter().map(|using| (using.span, ""));
        let mut changes: Vec<_> = usings.take_while(|(using, _)| span.holds(*using)).collect();
        changes.extend(self.context.renamed.iter().filter(|(alias, _)| span.holds(*alias)));
        changes.sort_unstable();
        for (old, new) in changes {
            text.extend([&source[from..old.range().start], new]);
            from = old.range().end;
        }
        text + &source[from..range.end]
    }

    pub fn keep_verbatim(&mut self, text: &str, cause: Unsupported) -> VerbatimId {
        let text = self.program.texts.add(text);
        self.program.verbatims.push(Verbatim { text, cause })
    }
}

pub(super) fn braces_opened(token: Token) -> i32 {
    match token.text {
        "{" | "%{" => 1,
        "}" => -1,
        _ => 0,
    }
}
