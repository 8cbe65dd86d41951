//! `match`, block expressions, `check` blocks and clean-ups.

use hakofuzz_core::{BinOp, List, Type, Value};
use hakofuzz_lang::{Arm, BlockId, Expr, ExprId, Stmt, TryForm};

use super::layout::continues_a_line;
use crate::builder::{Builder, NameKind};
use crate::exprs::{LETTERS, when};
use crate::kind::Kind;
use crate::swarm::Swarm;

impl Builder<'_, '_> {
    /// A value that comes out of a `match`, a block or `?:`.
    pub(super) fn chosen(&mut self, kind: Kind) -> Option<ExprId> {
        let on = self.wider;
        let (matches, blocks) = (on.matches && self.is_unhindered(), on.block_values);
        self.nested(|b| {
            if matches && !(blocks && b.dice.chance(50)) {
                Some(b.matching(|b| b.arm_value(kind)))
            } else if blocks {
                Some(b.block_value(|b| Some(b.value(kind, 1))))
            } else if kind.is_reference() && b.is_unhindered() {
                let ternary = Expr::Ternary(b.condition(0), b.value(kind, 0), b.value(kind, 0));
                Some(b.add(ternary))
            } else {
                None
            }
        })
    }

    pub(super) fn arm_value(&mut self, kind: Kind) -> ExprId {
        if self.wider.block_arms && self.dice.chance(60) {
            return self.block_value(|b| Some(b.value(kind, 1)));
        }
        let depth = u8::from(self.dice.chance(30));
        self.value(kind, depth)
    }

    /// A `match` whose arms are there for their effects.
    pub(super) fn match_statement(&mut self) -> Option<()> {
        let matched = self.nested(|b| Some(b.matching(|b| b.block_value(|_| None))))?;
        self.push(Stmt::Expr(matched));
        Some(())
    }

    /// A `match` with a few arms. Its patterns are few and small, so that arms are taken, and overlap.
    pub(super) fn matching(&mut self, mut body: impl FnMut(&mut Self) -> ExprId) -> ExprId {
        let ty = self.dice.weighted([(8, Type::Int), (when(self.swarm.strings, 5), Type::Str), (1, Type::Bool)]);
        let mut scrutinee = if ty == Type::Bool { self.comparison() } else { self.expr(ty, 0) };
        if ty == Type::Int && self.dice.chance(65) {
            let remainder = Expr::Binary(BinOp::Rem, scrutinee, self.some_int(2, 3));
            scrutinee = self.add(remainder);
        }
        let mut arms = Vec::new();
        for _ in 0..self.dice.weighted([(5, 1), (4, 2), (1, 3)]) {
            let patterns: Vec<_> = (0..1 + usize::from(self.dice.chance(25))).map(|_| self.pattern(ty)).collect();
            let patterns = self.program.expr_lists.add(patterns);
            let guard = (self.wider.guards && self.dice.chance(55)).then(|| self.condition(0));
            arms.push(Arm { patterns, guard, body: body(self) });
        }
        arms.push(Arm { patterns: List::EMPTY, guard: None, body: body(self) });
        let arms = self.program.arms.add(arms);
        self.add(Expr::Match(scrutinee, arms))
    }

    pub(super) fn pattern(&mut self, ty: Type) -> ExprId {
        match ty {
            Type::Str => self.text(&["abc", "aab", "", LETTERS[0], LETTERS[2]]),
            Type::Bool => {
                let value = self.dice.chance(50);
                self.add(Expr::Literal(Value::Bool(value)))
            }
            _ => self.some_int(0, 2),
        }
    }

    /// A block that control cannot leave early. It hides no variable, since Hakorune gives it no scope of its own.
    fn sealed_block(&mut self, fill: impl FnOnce(&mut Self)) -> BlockId {
        let outer = self.swarm;
        self.swarm = Swarm { breaks: false, continues: false, returns: false, shadows: false, ..outer };
        let block = self.block(fill);
        self.swarm = outer;
        block
    }

    /// A block as an expression: a few statements, and then the value, if there is one.
    pub(super) fn block_value(&mut self, value: impl FnOnce(&mut Self) -> Option<ExprId>) -> ExprId {
        let outer = self.tables.slots.clone();
        if !self.wider.outer_writes {
            self.tables.slots.iter_mut().for_each(|slot| slot.writable = false);
        }
        let mut last = None;
        let body = self.sealed_block(|b| {
            let has_assigned = b.wider.outer_writes && b.dice.chance(50) && b.assignment().is_some();
            b.stmts(i64::from(!has_assigned), 2 - i64::from(has_assigned));
            last = value(b).map(|value| b.safe_at_line_start(value));
        });
        self.tables.slots = outer;
        let block = self.program.add_block_expr(body, last);
        self.add(block)
    }

    /// The value, by way of a variable if it could be read as a part of the line before.
    fn safe_at_line_start(&mut self, value: ExprId) -> ExprId {
        if !continues_a_line(self.program, value) {
            return value;
        }
        let var = self.fresh(NameKind::Of(Type::Null));
        self.push(Stmt::Local(var, Some(value)));
        self.read(var)
    }

    pub(super) fn check(&mut self) -> Option<ExprId> {
        let items: Vec<_> = self.nested(|b| Some((0..b.dice.between(1, 3)).map(|_| b.condition(0)).collect()))?;
        let items = self.program.expr_lists.add(items);
        Some(self.add(Expr::Check(items)))
    }

    /// A block with a clean-up. Control often leaves it early.
    pub(super) fn guarded(&mut self) -> Option<()> {
        let body = self.nested(|b| {
            Some(b.block(|b| {
                b.stmts(0, 2);
                if b.dice.chance(60) {
                    b.conditional_exit();
                }
                b.stmts(0, 1);
                b.maybe_exit();
            }))
        })?;
        let stmt = self.with_cleanup(body);
        self.push(stmt);
        Some(())
    }

    /// Gives a block a clean-up that shows when it has run.
    pub(super) fn with_cleanup(&mut self, body: BlockId) -> Stmt {
        let cleanup = self.sealed_block(|b| {
            b.stmts(0, 1);
            b.print();
        });
        let form = self.dice.pick(&[TryForm::Try, TryForm::Try, TryForm::Postfix, TryForm::Fini]);
        let stmt = Stmt::Try(body, Some(cleanup), form);
        // `fini` guards the rest of its block, so it gets a block of its own.
        if form == TryForm::Fini { Stmt::Block(self.block(|b| b.push(stmt))) } else { stmt }
    }

    fn conditional_exit(&mut self) {
        if !self.swarm.returns {
            return self.conditional();
        }
        let (condition, leave) = (self.condition(1), self.block(Self::leave_method));
        self.push(Stmt::If(condition, leave, None, hakofuzz_lang::IfForm::Plain));
    }
}
