//! Blocks, declarations of variables, and assignments.

use std::mem;

use hakofuzz_core::{BinOp, Builtin, Text};

use super::parser::{Parsed, Parser};
use super::token::{Kind, Token};
use crate::{BlockId, Construct, Expr, ParseError, Stmt, StmtId, TryForm, Var, VarId};

impl<'s> Parser<'s> {
    pub(super) fn block(&mut self) -> Parsed<BlockId> {
        let stmts = self.braces()?;
        Ok(self.program.add_block(stmts))
    }

    /// Parses `{ statements }`, which is a scope.
    pub(super) fn braces(&mut self) -> Parsed<Vec<StmtId>> {
        self.expect("{")?;
        let groups = mem::take(&mut self.groups);
        self.context.scopes.enter();
        let stmts = self.nested(Self::rest_of_block)?;
        self.context.scopes.leave();
        self.groups = groups;
        self.expect("}").map(|()| stmts)
    }

    /// Parses statements up to the end of their block.
    pub(super) fn rest_of_block(&mut self) -> Parsed<Vec<StmtId>> {
        let mut stmts = Vec::new();
        while self.peek() != "}" && !self.at_end() {
            self.stmt(&mut stmts)?;
        }
        Ok(stmts)
    }

    /// Appends the next statement to `into`: none for `;`, and several for `local a, b`.
    pub(super) fn stmt(&mut self, into: &mut Vec<StmtId>) -> Parsed<()> {
        let first = self.ahead(0);
        if self.eat(";") || self.skip_foreign_stmt()? {
            return Ok(());
        }
        let stmt = match first.text {
            "local" | "@" => return self.local(into),
            "print" => {
                self.next();
                self.expect("(")?;
                Stmt::Print(self.grouped(")")?)
            }
            "{" => match (self.block()?, self.peek()) {
                (block, "catch" | "cleanup") => self.handlers(block, TryForm::Postfix)?,
                (block, _) => Stmt::Block(block),
            },
            "if" | "guard" | "loop" | "while" | "for" | "try" | "fini" | "break" | "continue" | "return" => {
                self.control()?
            }
            _ => self.assignment_or_expr()?,
        };
        into.push(self.add_stmt(first.span, stmt));
        Ok(())
    }

    /// Goes past the head of a statement that is not modelled, if one is ahead. What is left reads as a statement.
    fn skip_foreign_stmt(&mut self) -> Parsed<bool> {
        let (first, after) = (self.ahead(0), self.ahead(1));
        let construct = match first.text {
            "@" if self.at_rune() => {
                self.unsupported(first, Construct::Rune);
                return self.skip_runes().map(|()| true);
            }
            // Without this test, a missing `}` would make the next box a part of this method.
            _ if self.braces_balance && self.at_declaration() => {
                self.unsupported(first, Construct::NestedDeclaration);
                return self.skip_declaration().map(|_| true);
            }
            "outbox" => {
                self.unsupported(first, Construct::Ownership);
                return self.local(&mut Vec::new()).map(|()| true);
            }
            "throw" => Construct::Exception,
            "nowait" => Construct::Concurrency,
            "co" | "task_scope" if after.text == "{" => Construct::Concurrency,
            "context" | "scoped" if after.kind == Kind::Name && !after.starts_line => {
                self.unsupported(first, Construct::Concurrency);
                return self.local(&mut Vec::new()).map(|()| true);
            }
            _ => return Ok(false),
        };
        self.unsupported(first, construct);
        self.next();
        Ok(true)
    }

    /// Parses `local a = e`, `local a, b` or `@a = e`.
    fn local(&mut self, into: &mut Vec<StmtId>) -> Parsed<()> {
        let first = self.next();
        let mut alone = true;
        loop {
            let (name, annotation) = (self.name()?, self.annotation()?);
            let value = if alone && self.eat("=") { Some(self.expr()?) } else { None };
            let var = self.declare(name, annotation);
            into.push(self.add_stmt(first.span, Stmt::Local(var, value)));
            if value.is_some() || !self.eat(",") {
                return Ok(());
            }
            alone = false;
        }
    }

    pub(super) fn declare(&mut self, token: Token<'s>, annotation: Option<Text>) -> VarId {
        // Versions of Hakorune differ on which of the two `name.f()` means.
        if self.names.boxes.contains_key(self.names.box_called(token.span.file(), token.text)) {
            self.unsupported(token, Construct::VariableLikeBox);
        }
        let name = self.program.texts.add(token.text);
        let var = match self.context.method {
            Some(method) => self.program.add_var(method, name),
            None => self.program.vars.push(Var { name, slot: 0, annotation }),
        };
        self.program[var].annotation = annotation;
        if !self.context.scopes.declare(token.text, var) {
            self.unsupported(token, Construct::Redeclared);
        }
        var
    }

    fn assignment_or_expr(&mut self) -> Parsed<Stmt> {
        let first = self.ahead(0).span;
        let target = self.discarded_expr()?;
        let compound = match self.peek() {
            "=" => None,
            "+=" => Some(BinOp::Add),
            "-=" => Some(BinOp::Sub),
            "*=" => Some(BinOp::Mul),
            "/=" => Some(BinOp::Div),
            _ => return Ok(Stmt::Expr(target)),
        };
        let sign = self.next();
        let value = self.expr()?;
        let store = match (self.program[target], compound) {
            (Expr::Var(var), None) => return Ok(Stmt::Assign(var, value)),
            (Expr::Var(var), Some(op)) => return Ok(Stmt::Compound(op, var, value)),
            (Expr::Field(receiver, name), None) => Expr::SetField(receiver, name, value),
            (Expr::Builtin(Builtin::Index, args), None) => {
                let args = [self.program[args][0], self.program[args][1], value];
                Expr::Builtin(Builtin::SetIndex, self.program.expr_lists.add(args))
            }
            (Expr::Field(..) | Expr::Builtin(Builtin::Index, _), Some(op)) => Expr::Update(op, target, value),
            (Expr::PLACEHOLDER, _) if self.context.cause.is_some() => Expr::PLACEHOLDER,
            _ => return Err(ParseError::syntax(sign.span, "only a variable, a field or an element can be assigned")),
        };
        Ok(Stmt::Expr(self.add(first, store)?))
    }
}
