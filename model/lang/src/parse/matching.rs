//! `match`, and blocks as expressions.

use super::parser::{Parsed, Parser};
use super::token::Kind;
use crate::{Arm, Construct, Expr, ExprId, ParseError, Stmt};

impl Parser<'_> {
    /// Parses an expression that starts a statement. Only there may the arms of a `match` lack a value.
    pub(super) fn discarded_expr(&mut self) -> Parsed<ExprId> {
        if self.peek() != "match" {
            return self.expr();
        }
        let first = self.ahead(0).span;
        let matched = self.match_expr()?;
        let whole = self.expr_from(first, matched)?;
        if whole != matched {
            self.require_value(matched);
        }
        Ok(whole)
    }

    pub(super) fn match_with_value(&mut self) -> Parsed<ExprId> {
        let matched = self.match_expr()?;
        self.require_value(matched);
        Ok(matched)
    }

    fn match_expr(&mut self) -> Parsed<ExprId> {
        let keyword = self.next();
        let scrutinee = self.nested(Self::expr)?;
        self.expect("{")?;
        let arms = self.list("}", |parser| parser.nested(Self::arm))?;
        if self.context.cause.is_none() && arms.iter().filter(|arm| arm.patterns.is_empty()).count() != 1 {
            return Err(ParseError::syntax(keyword.span, "a `match` on literals needs one `_` arm"));
        }
        let arms = self.program.arms.add(arms);
        self.add(keyword.span, Expr::Match(scrutinee, arms))
    }

    fn arm(&mut self) -> Parsed<Arm> {
        let (first, mut patterns) = (self.ahead(0), Vec::new());
        if first.text == "_" {
            self.next();
        } else if first.kind == Kind::Name {
            self.unsupported(first, Construct::Pattern);
            while !matches!(self.peek(), "if" | "=>" | "}") && !self.at_end() {
                self.skip_tree();
            }
        } else {
            patterns.push(self.literal()?);
            while self.eat("|") {
                patterns.push(self.literal()?);
            }
        }
        let guard = if first.text != "_" && self.eat("if") { Some(self.expr()?) } else { None };
        self.expect("=>")?;
        let body = if self.peek() == "{" { self.block_expr()? } else { self.expr()? };
        Ok(Arm { patterns: self.program.expr_lists.add(patterns), guard, body })
    }

    pub(super) fn block_with_value(&mut self) -> Parsed<ExprId> {
        let block = self.block_expr()?;
        self.require_value(block);
        Ok(block)
    }

    fn block_expr(&mut self) -> Parsed<ExprId> {
        let first = self.ahead(0).span;
        let (mut stmts, height) = self.measured(|parser| parser.without_exits(Self::braces))?;
        let is_value = |stmt| matches!(self.program[stmt], Stmt::Expr(expr) if !self.program[expr].is_store());
        let value = stmts.pop_if(|last| is_value(*last)).and_then(|last| self.program[last].expr());
        let body = self.program.add_block(stmts);
        let expr = self.program.add_block_expr(body, value);
        let id = self.add(first, expr)?;
        self.heights[id.as_u32() as usize] = height;
        Ok(id)
    }

    /// The language does not say what a block is worth that ends in a statement.
    fn require_value(&mut self, expr: ExprId) {
        match self.program[expr] {
            Expr::Match(_, arms) => {
                let bodies: Vec<_> = self.program[arms].iter().map(|arm| arm.body).collect();
                bodies.into_iter().for_each(|body| self.require_value(body));
            }
            Expr::Block(block) => match self.program[block].value {
                Some(value) => self.require_value(value),
                None => self.unsupported_as(self.program.expr_spans[expr], Construct::BlockWithoutValue, ""),
            },
            _ => {}
        }
    }
}
