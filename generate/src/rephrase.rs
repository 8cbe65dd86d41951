//! Mutations that keep a program's meaning, and may still send it down another route.

use hakofuzz_core::{BinOp, UnOp, Value};
use hakofuzz_lang::{Expr, ExprId, IfForm, LoopForm, Stmt};

use crate::builder::Builder;
use hakofuzz_lang::shape::{self, Site};

const NAMES: &[&str] = &["i", "j", "pos", "count", "sum", "result", "start", "end", "len", "ch", "tmp", "_x", "n2"];

impl Builder<'_, '_> {
    pub fn rephrase(&mut self, site: Site) -> Option<()> {
        let stmt = self.program[site.stmt];
        self.program[site.stmt] = match (stmt, self.dice.below(4)) {
            (Stmt::Local(var, _), 0..3) => {
                let name = self.dice.pick(NAMES);
                self.program.vars.keys().all(|other| self.program.name(other) != name).then_some(())?;
                self.program[var].name = self.program.texts.add(name);
                stmt
            }
            (Stmt::If(condition, then, Some(otherwise), _), 0..3) => {
                Stmt::If(self.negation(condition), otherwise, Some(then), IfForm::Plain)
            }
            (Stmt::If(condition, then, None, _), 0) => {
                let holds = self.negation(condition);
                Stmt::If(self.add(Expr::Unary(UnOp::Not, holds)), then, None, IfForm::Guard)
            }
            (Stmt::If(condition, then, None, _), 1..3)
                if shape::always_leaves(self.program, *self.program.block(then).last()?) =>
            {
                // What follows an arm that exits can as well be the other arm.
                let rest = self.program.block(site.block)[site.index + 1..].to_vec();
                rest.first()?;
                shape::splice(self.program, site.block, site.index + 1, rest.len(), &[]);
                Stmt::If(condition, then, Some(self.program.add_block(rest)), IfForm::Plain)
            }
            (Stmt::Loop(condition, body, _), 0) => {
                Stmt::Loop(condition, body, self.dice.pick(&[LoopForm::While, LoopForm::Bare]))
            }
            (Stmt::Loop(condition, body, form), 1..3)
                if self.program[condition] != Expr::Literal(Value::Bool(true)) =>
            {
                // A rotated loop: the test moves from the header into the body.
                let leave =
                    Stmt::If(self.negation(condition), self.block(|b| b.push(Stmt::Break)), None, IfForm::Plain);
                let leave = self.program.stmts.push(leave);
                shape::splice(self.program, body, 0, 0, &[leave]);
                Stmt::Loop(self.add(Expr::Literal(Value::Bool(true))), body, form)
            }
            (Stmt::Assign(var, value), 0..2) => match self.program[value] {
                Expr::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), a, b)
                    if self.program[a] == Expr::Var(var) =>
                {
                    Stmt::Compound(op, var, b)
                }
                _ => return None,
            },
            _ => {
                // Code on a path that never runs.
                let dead = Stmt::If(self.never()?, self.block(Self::dead_code), None, IfForm::Plain);
                let dead = self.program.stmts.push(dead);
                shape::splice(self.program, site.block, site.index, 0, &[dead]);
                stmt
            }
        };
        Some(())
    }

    fn dead_code(&mut self) {
        if !self.maybe_exit() {
            self.stmt();
        }
    }

    fn negation(&mut self, condition: ExprId) -> ExprId {
        let opposite = match self.program[condition] {
            Expr::Binary(op, a, b) if !self.dice.chance(40) => op.negated().map(|op| Expr::Binary(op, a, b)),
            _ => None,
        };
        self.add(opposite.unwrap_or(Expr::Unary(UnOp::Not, condition)))
    }
}
