//! The bodies of methods, field initialisers and top-level statements, once all names are known.

use super::parser::{Context, Parsed, Parser};
use super::token::Token;
use crate::{BlockId, BoxForm, Construct, MethodId, MethodKind, ParseErrorKind, Span, Stmt, TryForm, Unsupported};

/// A method whose head has been read.
pub(super) struct Body<'s> {
    pub owner: &'s str,
    pub method: MethodId,
    pub span: Span,
    /// The index of the first token after its `(`, or after the `=` of an initialiser.
    pub at: usize,
    /// What in its head is not modelled.
    pub cause: Option<Unsupported>,
}

impl<'s> Parser<'s> {
    pub(super) fn body(&mut self, body: Body<'s>) -> Parsed<()> {
        let Body { owner, method, span, at, cause } = body;
        let of_box = self.program[self.program[method].owner].verbatim.map(|verbatim| self.program[verbatim].cause);
        self.begin(owner, method, of_box.or(cause));
        self.at = at;
        let is_initialiser = self.program[method].kind == MethodKind::Initialiser;
        let block = match if is_initialiser { self.initialiser() } else { self.method_rest(method) } {
            // The braces say where the method ends, so the others need not suffer.
            Err(error) if error.kind == ParseErrorKind::Syntax && self.braces_balance => {
                self.context.cause = Some(self.cause(Construct::Syntax, error.place(), &error.message));
                self.program[method].body
            }
            block => block?,
        };
        self.finish(method, block, &[span]);
        Ok(())
    }

    fn initialiser(&mut self) -> Parsed<BlockId> {
        let (first, value) = (self.ahead(0).span, self.expr()?);
        let stmt = self.add_stmt(first, Stmt::Return(Some(value)));
        Ok(self.program.add_block([stmt]))
    }

    /// Parses a method from its first parameter on.
    fn method_rest(&mut self, method: MethodId) -> Parsed<BlockId> {
        let params = self.list(")", |parser| {
            let (name, annotation) = (parser.name()?, parser.annotation()?);
            Ok(parser.declare(name, annotation))
        })?;
        self.program[method].params = self.program.var_lists.add(params);
        self.program[method].annotation = self.annotation()?;
        if let Some(clause) = self.contracts()? {
            self.unsupported(clause, Construct::Contract);
        }
        let first = self.ahead(0).span;
        let block = self.block()?;
        if !matches!(self.peek(), "catch" | "cleanup") {
            return Ok(block);
        }
        let guarded = self.handlers(block, TryForm::Postfix)?;
        let stmt = self.add_stmt(first, guarded);
        Ok(self.program.add_block([stmt]))
    }

    /// Goes past any `uses`, `requires` and `ensures` clauses, and gives the first word of them.
    pub(super) fn contracts(&mut self) -> Parsed<Option<Token<'s>>> {
        let mut first = None;
        while matches!(self.peek(), "uses" | "requires" | "ensures") {
            let word = self.next();
            first.get_or_insert(word);
            if word.text == "uses" {
                self.name()?;
                while self.eat(",") {
                    self.name()?;
                }
            } else {
                self.skim_expr()?;
            }
            self.eat(";");
        }
        Ok(first)
    }

    /// Top-level statements are the program, unless there is a `Main.main`. `runs` are where they start.
    pub(super) fn script(&mut self, runs: &[usize]) -> Parsed<()> {
        let Some(&first) = runs.first() else { return Ok(()) };
        let owner = self.program.add_box("", BoxForm::Script);
        let method = self.program.add_method(owner, "main");
        self.begin("", method, None);
        let has_static_main = self.names.boxes.get("Main").is_some_and(|&id| self.program[id].form == BoxForm::Static);
        if self.program.entry.is_none() && has_static_main {
            self.unsupported(self.tokens[first], Construct::MainWithoutEntry);
        }
        self.program.entry.get_or_insert(method);
        let (mut stmts, mut spans) = (Vec::new(), Vec::new());
        for &start in runs {
            self.at = start;
            while !self.at_declaration() && !self.at_end() {
                if (self.peek(), self.ahead(1).text) == ("main", "(") {
                    self.unsupported(self.ahead(0), Construct::Function);
                }
                self.stmt(&mut stmts)?;
            }
            spans.push(self.since(self.tokens[start].span));
        }
        let block = self.program.add_block(stmts);
        self.finish(method, block, &spans);
        Ok(())
    }

    fn begin(&mut self, owner: &'s str, method: MethodId, cause: Option<Unsupported>) {
        self.context = Context { method: Some(method), owner, cause, ..Context::default() };
        self.context.scopes.enter();
        self.groups = 0;
    }

    /// Gives a method its body, or its text if it holds something that is not modelled.
    fn finish(&mut self, method: MethodId, body: BlockId, spans: &[Span]) {
        self.program[method].span = spans[0];
        let Some(cause) = self.context.cause else {
            self.program[method].body = body;
            return;
        };
        let texts: Vec<_> = spans.iter().map(|&span| self.text_without_aliases(span)).collect();
        self.program[method].verbatim = Some(self.keep_verbatim(&texts.join("\n  "), cause));
        // Hakorune refuses a whole program for most mistakes, wherever they are.
        if cause.construct.is_mistake() && cause.span.file() == 0 {
            self.obstruct(cause);
        }
    }
}
