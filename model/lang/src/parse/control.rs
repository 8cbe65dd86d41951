//! Branches, loops, exits and clean-ups.

use std::mem;

use hakofuzz_core::{UnOp, Value};

use super::parser::{Exits, Parsed, Parser};
use super::token::{Kind, Token};
use crate::{BlockId, Construct, Expr, IfForm, LoopForm, Stmt, TryForm};

impl<'s> Parser<'s> {
    /// Parses a statement that starts with a keyword of control flow.
    pub(super) fn control(&mut self) -> Parsed<Stmt> {
        let keyword = self.next();
        match keyword.text {
            "if" => self.if_rest(),
            "guard" => self.guard_rest(keyword),
            "loop" | "while" | "for" => self.loop_rest(keyword),
            "try" => self.block().and_then(|body| self.handlers(body, TryForm::Try)),
            "fini" => {
                let cleanup = self.without_exits(Self::block)?;
                if self.context.owner.is_empty() {
                    self.unsupported(keyword, Construct::Exception);
                    return Ok(Stmt::Block(cleanup));
                }
                let rest = self.nested(Self::rest_of_block)?;
                Ok(Stmt::Try(self.program.add_block(rest), Some(cleanup), TryForm::Fini))
            }
            _ => self.exit_rest(keyword),
        }
    }

    fn if_rest(&mut self) -> Parsed<Stmt> {
        if self.peek() == "some" {
            self.skip_binding()?;
        }
        let (condition, then) = (self.expr()?, self.block()?);
        if !self.eat_after_semicolons("else") {
            return Ok(Stmt::If(condition, then, None, IfForm::Plain));
        }
        let first = self.ahead(0).span;
        if !self.eat("if") {
            return Ok(Stmt::If(condition, then, Some(self.block()?), IfForm::Plain));
        }
        let inner = self.nested(Self::if_rest)?;
        let inner = self.add_stmt(first, inner);
        Ok(Stmt::If(condition, then, Some(self.program.add_block([inner])), IfForm::ElseIf))
    }

    fn guard_rest(&mut self, keyword: Token) -> Parsed<Stmt> {
        if self.peek() == "let" && self.ahead(1).kind == Kind::Name {
            self.skip_binding()?;
        }
        let holds = self.expr()?;
        let fails = self.add(keyword.span, Expr::Unary(UnOp::Not, holds))?;
        self.expect("else")?;
        Ok(Stmt::If(fails, self.block()?, None, IfForm::Guard))
    }

    /// Goes past `some x =` or `let Type::Variant(x) =`.
    fn skip_binding(&mut self) -> Parsed<()> {
        self.unsupported(self.ahead(0), Construct::Variant);
        while !matches!(self.peek(), "=" | "{" | "}") && !self.at_end() {
            self.next();
        }
        self.expect("=")
    }

    fn loop_rest(&mut self, keyword: Token) -> Parsed<Stmt> {
        let mut form = match (keyword.text, self.peek()) {
            ("while", _) => LoopForm::While,
            (_, "{") => LoopForm::Forever,
            (_, "(") => LoopForm::Parens,
            _ => LoopForm::Bare,
        };
        let condition = if self.ahead(1).text == "in" || (self.peek() == "(" && self.ahead(2).text == "in") {
            self.unsupported(keyword, Construct::Range);
            let in_parentheses = self.eat("(");
            self.at += 2;
            form = LoopForm::Bare;
            if in_parentheses { self.grouped(")") } else { self.expr() }
        } else if form == LoopForm::Forever {
            self.add(keyword.span, Expr::Literal(Value::Bool(true)))
        } else {
            self.expr()
        }?;
        let outer = self.context.exits;
        if outer != Exits::Forbidden {
            self.context.exits = Exits::Loop;
        }
        let body = self.block()?;
        self.context.exits = outer;
        Ok(Stmt::Loop(condition, body, form))
    }

    fn exit_rest(&mut self, keyword: Token) -> Parsed<Stmt> {
        match self.context.exits {
            Exits::Forbidden => self.unsupported(keyword, Construct::NestedExit),
            Exits::Method if keyword.text != "return" => {
                self.unsupported_as(keyword.span, Construct::Syntax, &format!("`{}` outside a loop", keyword.text));
            }
            _ => {}
        }
        Ok(match keyword.text {
            "break" => Stmt::Break,
            "continue" => Stmt::Continue,
            _ if self.at_returned_value() => Stmt::Return(Some(self.expr()?)),
            _ => Stmt::Return(None),
        })
    }

    /// The value of a `return` starts on the same line, or is in parentheses.
    fn at_returned_value(&self) -> bool {
        match self.peek() {
            "(" => true,
            "}" | ";" => false,
            _ => !self.ahead(0).starts_line,
        }
    }

    /// Parses the `catch` and `cleanup` blocks after `body`.
    pub(super) fn handlers(&mut self, body: BlockId, form: TryForm) -> Parsed<Stmt> {
        while self.peek() == "catch" {
            self.unsupported(self.ahead(0), Construct::Exception);
            self.skip_to_brace();
            self.block()?;
        }
        let cleanup = if self.eat("cleanup") { Some(self.without_exits(Self::block)?) } else { None };
        Ok(Stmt::Try(body, cleanup, form))
    }

    /// Parses code that the language forbids to leave early.
    pub(super) fn without_exits<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = mem::replace(&mut self.context.exits, Exits::Forbidden);
        let parsed = inner(self);
        self.context.exits = outer;
        parsed
    }
}
