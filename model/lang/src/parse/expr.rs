//! Expressions, by precedence climbing.

use hakofuzz_core::{BinOp, Builtin, UnOp};

use super::parser::{Parsed, Parser};
use super::token::Kind;
use crate::{Construct, Expr, ExprId, Logic, Span, TryForm};

enum Infix {
    Logic(Logic),
    Strict(BinOp),
    Unsupported(Construct),
}

/// An infix operator and its precedence, loosest first. Shifts bind tighter than `+` in Hakorune.
fn infix(text: &str) -> Option<(u8, Infix)> {
    let (level, op) = match text {
        "||" | "or" => return Some((1, Infix::Logic(Logic::Or))),
        "&&" | "and" => return Some((2, Infix::Logic(Logic::And))),
        "|>" | "??" => return Some((1, Infix::Unsupported(Construct::Sugar))),
        ".." => return Some((7, Infix::Unsupported(Construct::Range))),
        "|" => (3, BinOp::BitOr),
        "^" => (4, BinOp::BitXor),
        "&" => (5, BinOp::BitAnd),
        "==" => (6, BinOp::Eq),
        "!=" => (6, BinOp::Ne),
        "<" => (7, BinOp::Lt),
        "<=" => (7, BinOp::Le),
        ">" => (7, BinOp::Gt),
        ">=" => (7, BinOp::Ge),
        "+" => (8, BinOp::Add),
        "-" => (8, BinOp::Sub),
        "<<" => (9, BinOp::Shl),
        ">>" => (9, BinOp::Shr),
        "*" => (10, BinOp::Mul),
        "/" => (10, BinOp::Div),
        "%" => (10, BinOp::Rem),
        _ => return None,
    };
    Some((level, Infix::Strict(op)))
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<ExprId> {
        let first = self.ahead(0).span;
        let operand = self.unary()?;
        self.expr_from(first, operand)
    }

    /// Parses the rest of an expression whose first operand has been read.
    pub(super) fn expr_from(&mut self, first: Span, operand: ExprId) -> Parsed<ExprId> {
        let condition = self.binary(first, operand, 1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expr)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::expr)?;
        self.add(first, Expr::Ternary(condition, then, otherwise))
    }

    /// Parses an expression and the bracket that closes it.
    pub(super) fn grouped(&mut self, close: &str) -> Parsed<ExprId> {
        self.groups += 1;
        let expr = self.nested(Self::expr)?;
        self.groups -= 1;
        self.expect(close).map(|()| expr)
    }

    /// Parses arguments or elements, up to and including `close`.
    pub(super) fn operands(&mut self, close: &str) -> Parsed<Vec<ExprId>> {
        self.list(close, |parser| parser.nested(Self::expr))
    }

    pub(super) fn starts_statement(&self) -> bool {
        self.groups == 0 && self.ahead(0).starts_line && matches!(self.peek(), "-" | "(" | "[")
    }

    fn binary(&mut self, first: Span, mut left: ExprId, least: u8) -> Parsed<ExprId> {
        while let Some((level, op)) =
            infix(self.peek()).filter(|&(level, _)| level >= least && !self.starts_statement())
        {
            let token = self.next();
            self.program.word_operators |= token.kind == Kind::Keyword;
            if let Infix::Unsupported(construct) = op {
                self.unsupported(token, construct);
            }
            let (start, operand) = (self.ahead(0).span, self.unary()?);
            let right = self.binary(start, operand, level + 1)?;
            let expr = match op {
                Infix::Logic(op) => Expr::Logic(op, left, right),
                Infix::Strict(op) => Expr::Binary(op, left, right),
                Infix::Unsupported(_) => Expr::PLACEHOLDER,
            };
            left = self.add(first, expr)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let token = self.ahead(0);
        let op = match token.text {
            "-" => UnOp::Neg,
            "!" | "not" => UnOp::Not,
            "~" => UnOp::BitNot,
            "await" => return self.unsupported_prefix(Construct::Concurrency),
            "weak" => return self.unsupported_prefix(Construct::Ownership),
            "some" => return self.unsupported_prefix(Construct::Variant),
            "match" => return self.match_with_value(),
            _ => return self.postfix(),
        };
        self.program.word_operators |= self.next().kind == Kind::Keyword;
        let operand = self.nested(Self::unary)?;
        self.add(token.span, Expr::Unary(op, operand))
    }

    fn unsupported_prefix(&mut self, construct: Construct) -> Parsed<ExprId> {
        let token = self.next();
        self.unsupported(token, construct);
        self.nested(Self::unary)
    }

    fn postfix(&mut self) -> Parsed<ExprId> {
        let first = self.ahead(0).span;
        let mut receiver = self.primary()?;
        loop {
            let (token, after) = (self.ahead(0), self.ahead(1));
            let expr = match token.text {
                "." => self.member_of(receiver)?,
                "[" if !self.starts_statement() => {
                    self.next();
                    let args = [receiver, self.grouped("]")?];
                    Expr::Builtin(Builtin::Index, self.program.expr_lists.add(args))
                }
                "?." => {
                    self.unsupported(token, Construct::Sugar);
                    self.member_of(receiver)?
                }
                "(" if !self.starts_statement() => {
                    self.unsupported(token, Construct::FunctionValue);
                    self.next();
                    self.operands(")").map(|_| Expr::PLACEHOLDER)?
                }
                "with" if after.text == "{" => {
                    self.unsupported(token, Construct::Record);
                    self.next();
                    self.skip_braces().map(|()| Expr::PLACEHOLDER)?
                }
                "?" if after.starts_line || matches!(after.text, ")" | "," | "}") => {
                    self.unsupported(token, Construct::Sugar);
                    self.next();
                    Expr::PLACEHOLDER
                }
                "catch" | "cleanup" => {
                    self.unsupported(token, Construct::Exception);
                    let nothing = self.program.add_block([]);
                    self.handlers(nothing, TryForm::Postfix).map(|_| Expr::PLACEHOLDER)?
                }
                _ => return Ok(receiver),
            };
            receiver = self.add(first, expr)?;
        }
    }

    /// Parses `.field` or `.method(args)` after a value.
    fn member_of(&mut self, receiver: ExprId) -> Parsed<Expr> {
        self.next();
        let name = self.name()?.text;
        if self.peek() != "(" || self.starts_statement() {
            return Ok(Expr::Field(receiver, self.program.texts.add(name)));
        }
        self.next();
        let args = self.operands(")")?;
        let builtin = Builtin::named(name).filter(|builtin| builtin.arity().contains(&args.len()));
        let operands = self.program.expr_lists.add([receiver].into_iter().chain(args));
        Ok(match builtin {
            Some(builtin) => Expr::Builtin(builtin, operands),
            None => Expr::Method(self.program.texts.add(name), operands),
        })
    }
}
