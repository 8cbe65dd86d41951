//! Expressions of a wanted kind.

use hakofuzz_core::{BinOp, CoreBox, Float, Type, UnOp, Value};
use hakofuzz_lang::{Expr, ExprId, IntType, VarId};
use strum::VariantArray;

use super::places::STEPS;
use crate::builder::Builder;
use crate::exprs::{TEXTS, when};
use crate::kind::{KEY, Kind};

/// How many wider constructs may stand inside one another.
const MAX_NESTING: u8 = 2;

type Make<'a, 'b> = fn(&mut Builder<'a, 'b>, Kind) -> Option<ExprId>;

impl<'a, 'b> Builder<'a, 'b> {
    /// Writes a construct that holds others, unless there are too many around it already.
    pub(super) fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.at.nesting >= MAX_NESTING {
            return None;
        }
        self.at.nesting += 1;
        let written = write(self);
        self.at.nesting -= 1;
        written
    }

    /// Whether to write here what Hakorune mostly refuses inside a loop.
    pub(super) fn is_unhindered(&self) -> bool {
        self.at.loops == 0 || self.wider.daring
    }

    /// An expression of any kind, with at most `depth` levels of operators.
    pub(crate) fn value(&mut self, kind: Kind, depth: u8) -> ExprId {
        if !self.wider.on {
            return self.expr(kind.ty(), depth);
        }
        if kind.ty() == Type::Float {
            return self.float(depth);
        }
        if !kind.is_reference() {
            return self.expr(kind.ty(), depth);
        }
        let may_be_new = self.at.loops == 0 || kind.class().is_none() || self.wider.new_in_loops;
        let chosen = if depth > 0 && self.dice.chance(25) { self.chosen(kind) } else { None };
        let old = chosen.or_else(|| if may_be_new && self.dice.chance(45) { None } else { self.existing(kind, 1) });
        old.unwrap_or_else(|| self.construct(kind))
    }

    /// A value to assign to a variable. A reference is seldom assigned to itself.
    pub(crate) fn replacement(&mut self, var: VarId, kind: Kind, depth: u8) -> ExprId {
        let value = self.value(kind, depth);
        let is_idle = self.wider.on && kind.is_reference() && self.program[value] == Expr::Var(var);
        if is_idle && !self.wider.hazards { self.construct(kind) } else { value }
    }

    /// Takes over an integer or a string from the core grammar, or leaves it.
    #[inline]
    pub(crate) fn offer_expr(&mut self, ty: Type, depth: u8) -> Option<ExprId> {
        if self.wider.on && self.dice.chance(if depth == 0 { 18 } else { 40 }) {
            self.wider_expr(ty.into())
        } else {
            None
        }
    }

    pub(super) fn wider_expr(&mut self, kind: Kind) -> Option<ExprId> {
        let (on, ty) = (self.wider, kind.ty());
        let make = self.dice.weighted::<Make<'a, 'b>, 7>([
            (12, |b, kind| b.place(kind, STEPS - 1).map(|place| b.load(place))),
            (6, |b, kind| b.call_giving(kind, STEPS - 1)),
            (when(on.matches || on.block_values, 9), Self::chosen),
            (3 + when(on.library, 6), |b, kind| b.nested(|b| b.library_value(kind.ty()))),
            (when(on.suffixes && ty == Type::Int, 6), |b, _| {
                let suffixed = Expr::Suffixed(b.dice.between(0, 9), b.dice.pick(IntType::VARIANTS));
                Some(b.add(suffixed))
            }),
            (when(on.value_boxes, 6), |b, kind| b.value_box(kind.ty())),
            (when(self.swarm.is_terse, 10), |b, kind| b.nested(|b| b.mixed(kind.ty()))),
        ]);
        make(self, kind)
    }

    fn value_box(&mut self, ty: Type) -> Option<ExprId> {
        let (class, value) = match ty {
            Type::Int => (CoreBox::IntegerBox, self.atom()),
            Type::Str => (CoreBox::StringBox, self.text(TEXTS)),
            _ => return None,
        };
        Some(self.add(Expr::NewCore(class, Some(value))))
    }

    /// A new array, map or instance.
    pub(super) fn construct(&mut self, kind: Kind) -> ExprId {
        let Some(item) = kind.item() else {
            return match kind.class() {
                Some(class) => self.instance(class),
                None => self.value(kind, 0),
            };
        };
        let mut parts = Vec::new();
        for key in [KEY, "b"].into_iter().take(1 + usize::from(self.dice.chance(40))) {
            if kind.ty() == Type::Map {
                parts.push(self.text(&[key]));
            }
            parts.push(self.value(item, 0));
        }
        let parts = self.program.expr_lists.add(parts);
        self.add(if kind.ty() == Type::Map { Expr::Map(parts) } else { Expr::Array(parts) })
    }

    pub(super) fn float_literal(&mut self) -> ExprId {
        let value = self.dice.pick(&[0.5, 1.5, 2.0, 0.25, 3.75, 0.1, 10.0]);
        self.add(Expr::Literal(Value::Float(Float::new(value))))
    }

    pub(super) fn float(&mut self, depth: u8) -> ExprId {
        let kind = Type::Float.into();
        if self.dice.chance(25)
            && let Some(other) = self.wider_expr(kind)
        {
            return other;
        }
        if depth == 0 || !self.dice.chance(75) {
            let named = if self.dice.chance(70) { self.named(kind) } else { None };
            return named.unwrap_or_else(|| self.float_literal());
        }
        let left = self.float(depth - 1);
        let expr = match self.dice.below(7) {
            0 => Expr::Binary(BinOp::Add, left, self.atom()),
            1 => Expr::Binary(BinOp::Add, self.atom(), left),
            2 => Expr::Unary(UnOp::Neg, left),
            3 => Expr::Binary(self.dice.pick(&[BinOp::Div, BinOp::Rem]), left, self.float_literal()),
            _ => Expr::Binary(self.dice.pick(&[BinOp::Add, BinOp::Sub, BinOp::Mul]), left, self.float(depth - 1)),
        };
        self.add(expr)
    }

    /// Takes over a condition from the core grammar, or leaves it.
    #[inline]
    pub(crate) fn offer_condition(&mut self) -> Option<ExprId> {
        if self.wider.on && self.dice.chance(40) { self.wider_condition() } else { None }
    }

    pub(super) fn wider_condition(&mut self) -> Option<ExprId> {
        let on = self.wider;
        let make = self.dice.weighted::<Make<'a, 'b>, 7>([
            (8, |b, _| {
                let test = Expr::Binary(b.dice.pick(&BinOp::COMPARISONS), b.wider_expr(Kind::INT)?, b.atom());
                Some(b.add(test))
            }),
            (5, Self::wider_expr),
            (3, |b, _| b.nested(|b| b.library_value(Type::Bool))),
            (2, |b, _| b.identity()),
            (when(on.floats, 8), |b, _| {
                let test = Expr::Binary(b.dice.pick(&BinOp::COMPARISONS), b.float(1), b.float(0));
                Some(b.add(test))
            }),
            (when(on.checks && self.is_unhindered(), 16), |b, _| b.check()),
            (when(self.swarm.is_terse, 20), |b, _| b.nested(Self::mixed_condition)),
        ]);
        make(self, Type::Bool.into())
    }

    /// Whether two references are the same, or one is null.
    fn identity(&mut self) -> Option<ExprId> {
        let kind = self.reference_kind(|_| true)?;
        // What is read from a collection is never the same as anything, on either binary.
        let steps = if self.wider.hazards { STEPS } else { 0 };
        let left = self.existing(kind, steps)?;
        let right =
            if self.dice.chance(25) { self.add(Expr::Literal(Value::Null)) } else { self.existing(kind, steps)? };
        let op = self.dice.pick(&[BinOp::Eq, BinOp::Ne]);
        Some(self.add(Expr::Binary(op, left, right)))
    }

    /// Takes over the bound of a loop, or leaves it.
    #[inline]
    pub(crate) fn offer_bound(&mut self) -> Option<Expr> {
        if !(self.wider.on && self.dice.chance(15)) {
            return None;
        }
        self.wider_expr(Kind::INT).map(|bound| self.program[bound])
    }
}
