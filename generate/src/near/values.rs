//! Edits of one value: another literal or variable, or the same value in another guise.

use hakofuzz_core::{BinOp, Type, UnOp, Value};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, ExprId};

use crate::Seed;
use crate::builder::Builder;

const INTEGERS: [i64; 10] = [0, 1, 2, 3, 4, 7, -1, -3, 300, 1 << 33];
/// With characters of each width.
const TEXTS: [&str; 8] = ["", "a", "abab", " b ", "12", "éa", "€a€", "😀a"];

impl Builder<'_, '_> {
    fn pick_expr(&mut self, site: Site, test: impl Fn(Expr) -> bool) -> Option<ExprId> {
        let mut exprs = shape::exprs_of(self.program, site.stmt);
        exprs.retain(|&expr| test(self.program[expr]));
        self.dice.pick_any(&exprs)
    }

    /// Another literal of the same type, or now and then of another.
    pub(super) fn other_literal(&mut self, site: Site) -> Option<()> {
        let expr = self.pick_expr(site, |expr| matches!(expr, Expr::Literal(_)))?;
        let Expr::Literal(old) = self.program[expr] else { return None };
        let (ty, number) =
            (if self.dice.chance(20) { self.some_scalar_type() } else { old.ty() }, self.dice.pick(&INTEGERS));
        let new = match ty {
            Type::Int => self.int(number),
            Type::Str => self.text(&TEXTS),
            _ => self.literal(ty, number),
        };
        self.program[expr] = self.program[new];
        Some(())
    }

    /// Reads another variable of the same type.
    pub(super) fn other_variable(&mut self, seed: &Seed, site: Site) -> Option<()> {
        let expr = self.pick_expr(site, |expr| matches!(expr, Expr::Var(_)))?;
        let other = Expr::Var(self.readable(seed.kind_of_expr(expr)?.ty())?);
        (std::mem::replace(&mut self.program[expr], other) != other).then_some(())
    }

    /// Puts a value inside an operation that gives it back.
    pub(super) fn disguise(&mut self, seed: &Seed, site: Site) -> Option<()> {
        let expr = self.pick_expr(site, |expr| !expr.is_store())?;
        let inner = self.add(self.program[expr]);
        self.program[expr] = match seed.kind_of_expr(expr)?.ty() {
            Type::Int => {
                let (op, neutral) = self.dice.pick(&[(BinOp::Add, 0), (BinOp::Sub, 0), (BinOp::Mul, 1)]);
                Expr::Binary(op, inner, self.int(neutral))
            }
            Type::Str => Expr::Binary(BinOp::Add, inner, self.text(&[""])),
            Type::Bool if self.dice.chance(50) => Expr::Unary(UnOp::Not, self.add(Expr::Unary(UnOp::Not, inner))),
            Type::Bool => Expr::Binary(BinOp::Eq, inner, self.add(Expr::Literal(Value::Bool(true)))),
            _ => return None,
        };
        Some(())
    }
}
