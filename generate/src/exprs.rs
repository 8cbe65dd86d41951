//! Expressions of a wanted type. None can trap: each division has a constant divisor or stands behind a guard.

use hakofuzz_core::{BinOp, Builtin, Type, UnOp, Value};
use hakofuzz_lang::{CallForm, Expr, ExprId, Logic};

use crate::builder::Builder;

pub(crate) const TEXTS: &[&str] = &["abc", "  ab ", "a,b,,c", "12x4", "", "hello world", "aab", "-07", "a\\\"b"];
pub(crate) const LETTERS: &[&str] = &["a", " ", "b", ",", "x", "1", "ab", ""];

/// The weight of a choice that a feature switches on.
#[inline]
pub(crate) fn when(on: bool, weight: u8) -> u8 {
    u8::from(on) * weight
}

type Make<'a, 'b> = fn(&mut Builder<'a, 'b>, u8) -> Option<ExprId>;

impl<'a, 'b> Builder<'a, 'b> {
    /// An expression of at most `depth` levels of operators. A `Null` variable holds null or an integer.
    pub fn expr(&mut self, ty: Type, depth: u8) -> ExprId {
        match ty {
            Type::Int => self.integer(depth),
            Type::Bool => self.boolean(depth),
            Type::Str => self.string(depth),
            Type::Array => self.array(),
            Type::Null if self.dice.chance(70) => self.integer(depth),
            Type::Null | Type::Float | Type::Map | Type::Object => self.add(Expr::Literal(Value::Null)),
        }
    }

    fn variable(&mut self, ty: Type) -> Option<ExprId> {
        self.readable(ty).map(|var| self.read(var))
    }

    pub fn atom(&mut self) -> ExprId {
        let variable = if self.dice.chance(65) { self.variable(Type::Int) } else { None };
        variable.unwrap_or_else(|| self.small_number())
    }

    /// A digit. In a terse program, which computes little, it may be negative.
    pub fn small_number(&mut self) -> ExprId {
        if self.swarm.is_terse && self.dice.chance(12) {
            let difference = Expr::Binary(BinOp::Sub, self.int(0), self.some_int(1, 9));
            return self.add(difference);
        }
        self.some_int(0, 9)
    }

    pub fn integer(&mut self, depth: u8) -> ExprId {
        let on = self.swarm;
        if let Some(wider) = self.offer_expr(Type::Int, depth) {
            return wider;
        }
        if depth == 0 {
            return self.atom();
        }
        let make = self.dice.weighted::<Make<'a, 'b>, 10>([
            (16, |_, _| None),
            (12, |b, depth| b.binary(&[BinOp::Add, BinOp::Add, BinOp::Sub], depth)),
            (6, Self::scaled),
            (when(on.negation, 3), |b, _| b.variable(Type::Int).map(|a| b.add(Expr::Unary(UnOp::Neg, a)))),
            (when(on.bits, 5), Self::bitwise),
            (when(on.choices, 5), |b, depth| Some(b.ternary(Type::Int, depth))),
            (when(on.calls, 6), Self::call),
            (when(on.grouped, 4), Self::grouped),
            (when(on.strings, 4), Self::measure),
            (when(on.arrays, 4), Self::element),
        ]);
        make(self, depth - 1).unwrap_or_else(|| self.atom())
    }

    fn binary(&mut self, ops: &[BinOp], depth: u8) -> Option<ExprId> {
        let expr = Expr::Binary(self.dice.pick(ops), self.integer(depth), self.integer(depth));
        Some(self.add(expr))
    }

    fn scaled(&mut self, depth: u8) -> Option<ExprId> {
        let expr = Expr::Binary(
            self.dice.pick(&[BinOp::Mul, BinOp::Rem, BinOp::Div]),
            self.integer(depth),
            self.some_int(2, 5),
        );
        Some(self.add(expr))
    }

    fn bitwise(&mut self, depth: u8) -> Option<ExprId> {
        let expr = match self.dice.below(4) {
            0 => Expr::Unary(UnOp::BitNot, self.integer(depth)),
            1 => Expr::Binary(self.dice.pick(&[BinOp::Shr, BinOp::Shl]), self.some_int(1, 99), self.some_int(0, 3)),
            _ => return self.binary(&[BinOp::BitAnd, BinOp::BitOr, BinOp::BitXor], depth),
        };
        Some(self.add(expr))
    }

    /// `v != 0`, and a division by `v` that may run only if that holds.
    pub fn guarded_division(&mut self) -> Option<(ExprId, ExprId)> {
        let divisor = if self.swarm.is_terse && self.at.loops > 0 { None } else { self.readable(Type::Int) }?;
        let division =
            Expr::Binary(self.dice.pick(&[BinOp::Div, BinOp::Rem]), self.some_int(5, 12), self.read(divisor));
        Some((self.apply(divisor, BinOp::Ne, Expr::Literal(Value::Int(0))), self.add(division)))
    }

    fn ternary(&mut self, ty: Type, depth: u8) -> ExprId {
        let guarded = if ty == Type::Int && self.dice.chance(20) { self.guarded_division() } else { None };
        let (condition, then) = guarded.unwrap_or_else(|| (self.condition(depth), self.expr(ty, depth)));
        let expr = Expr::Ternary(condition, then, self.expr(ty, depth));
        self.add(expr)
    }

    pub fn call(&mut self, depth: u8) -> Option<ExprId> {
        let callee = self.dice.pick_any(&self.tables.helpers)?;
        let near = self.program[callee].owner == self.program[self.method].owner && !self.swarm.is_terse;
        let form = self.dice.weighted([
            (6, CallForm::Qualified),
            (when(near, 3), CallForm::Me),
            (when(near, 1), CallForm::This),
            (when(near && self.swarm.spellings, 3), CallForm::Bare),
        ]);
        let arg = self.integer(depth);
        let args = self.program.expr_lists.add([arg]);
        Some(self.add(Expr::Call(callee, args, form)))
    }

    fn grouped(&mut self, depth: u8) -> Option<ExprId> {
        let expr = Expr::Assign(self.writable(Type::Int)?, self.integer(depth + 1));
        Some(self.add(expr))
    }

    fn measure(&mut self, depth: u8) -> Option<ExprId> {
        let text = self.string(depth);
        let builtin = self.dice.weighted([(6, Builtin::Length), (5, Builtin::IndexOf), (1, Builtin::LastIndexOf)]);
        let count = if builtin == Builtin::Length { 1 } else { 2 + usize::from(self.dice.chance(25)) };
        let mut args = [text; 3];
        if count > 1 {
            args[1] = self.text(&LETTERS[..7]);
        }
        if count > 2 {
            args[2] = self.some_int(0, 3);
        }
        Some(self.builtin(builtin, &args[..count]))
    }

    fn element(&mut self, _: u8) -> Option<ExprId> {
        let array = self.variable(Type::Array)?;
        if self.dice.chance(40) {
            return Some(self.builtin(Builtin::Length, &[array]));
        }
        let (builtin, index) =
            (self.dice.pick(&[Builtin::Get, Builtin::Get, Builtin::Get, Builtin::Index]), self.int(0));
        Some(self.builtin(builtin, &[array, index]))
    }

    pub fn string(&mut self, depth: u8) -> ExprId {
        if let Some(wider) = self.offer_expr(Type::Str, depth) {
            return wider;
        }
        let form =
            if depth == 0 { 0 } else { self.dice.weighted([(3, 0), (3, 1), (4, 2), (when(self.swarm.choices, 1), 3)]) };
        match form {
            1 => {
                // The right side is short, so that no loop can double a string.
                let left = self.string(depth - 1);
                let right = if self.dice.chance(40) { self.atom() } else { self.text(LETTERS) };
                let (left, right) = if self.dice.chance(15) { (right, left) } else { (left, right) };
                self.add(Expr::Binary(BinOp::Add, left, right))
            }
            2 => {
                let text = self.string(depth - 1);
                self.slice(text)
            }
            3 => self.ternary(Type::Str, depth - 1),
            _ => {
                let variable = if self.dice.chance(80) { self.variable(Type::Str) } else { None };
                variable.unwrap_or_else(|| self.text(TEXTS))
            }
        }
    }

    fn slice(&mut self, text: ExprId) -> ExprId {
        let (from, to) = match self.readable(Type::Int).filter(|_| self.dice.chance(60)) {
            Some(at) => (self.read(at), self.apply(at, BinOp::Add, Expr::Literal(Value::Int(1)))),
            None => (self.atom(), self.atom()),
        };
        self.builtin(Builtin::Substring, &[text, from, to])
    }

    fn array(&mut self) -> ExprId {
        self.variable(Type::Array).filter(|_| self.dice.chance(50)).unwrap_or_else(|| {
            let items = [self.atom(), self.atom()];
            let items = self.program.expr_lists.add(items);
            self.add(Expr::Array(items))
        })
    }

    fn boolean(&mut self, depth: u8) -> ExprId {
        match self.dice.weighted([(3, 0), (3, 1), (when(self.swarm.choices, 6), 2), (when(self.swarm.nots, 3), 3)]) {
            1 if depth > 0 => self.condition(0),
            2 if depth > 0 && self.dice.chance(20) => {
                let expr = Expr::Logic(self.dice.pick(&[Logic::And, Logic::Or]), self.atom(), self.condition(0));
                self.add(expr)
            }
            2 if depth > 0 => self.logic(1),
            3 if depth > 0 => {
                let operand = if self.dice.chance(40) { self.atom() } else { self.condition(0) };
                self.add(Expr::Unary(UnOp::Not, operand))
            }
            _ => {
                let value = self.dice.chance(50);
                self.add(Expr::Literal(Value::Bool(value)))
            }
        }
    }

    /// A condition with at most `depth` levels of `&&`, `||` and `!`.
    pub fn condition(&mut self, depth: u8) -> ExprId {
        let on = self.swarm;
        if let Some(wider) = self.offer_condition() {
            return wider;
        }
        let make = self.dice.weighted::<Make<'a, 'b>, 7>([
            (20, |_, _| None),
            (when(on.logic && depth > 0, 12), |b, depth| Some(b.logic(depth))),
            (when(on.nots && depth > 0, 9), |b, depth| {
                let expr = Expr::Unary(UnOp::Not, b.condition(depth - 1));
                Some(b.add(expr))
            }),
            (when(on.bools, 7), |b, _| b.variable(Type::Bool)),
            (when(on.strings, 10), Self::string_test),
            (when(on.nulls, 5), |b, _| {
                let (var, op) = (b.readable(Type::Null)?, b.dice.pick(&[BinOp::Eq, BinOp::Ne]));
                Some(b.apply(var, op, Expr::Literal(Value::Null)))
            }),
            (when(on.truthiness, 8), |b, _| {
                Some(if b.swarm.strings && b.dice.chance(30) { b.string(1) } else { b.integer(1) })
            }),
        ]);
        make(self, depth).unwrap_or_else(|| self.comparison())
    }

    pub fn comparison(&mut self) -> ExprId {
        let left = self.variable(Type::Int).filter(|_| !self.dice.chance(30)).unwrap_or_else(|| self.integer(1));
        let depth = u8::from(self.dice.chance(15));
        let expr = Expr::Binary(self.dice.pick(&BinOp::COMPARISONS), left, self.integer(depth));
        self.add(expr)
    }

    /// A variable against a variable or a constant.
    pub fn plain_comparison(&mut self) -> ExprId {
        let left = self.variable(Type::Int).unwrap_or_else(|| self.atom());
        let expr = Expr::Binary(self.dice.pick(&BinOp::COMPARISONS), left, self.atom());
        self.add(expr)
    }

    fn logic(&mut self, depth: u8) -> ExprId {
        let guarded = if self.dice.chance(10) { self.guarded_division() } else { None };
        let expr = match guarded {
            Some((guard, division)) => {
                let test = Expr::Binary(BinOp::Gt, division, self.some_int(0, 3));
                Expr::Logic(Logic::And, guard, self.add(test))
            }
            None => Expr::Logic(
                self.dice.pick(&[Logic::And, Logic::Or]),
                self.condition(depth - 1),
                self.condition(depth - 1),
            ),
        };
        self.add(expr)
    }

    fn string_test(&mut self, _: u8) -> Option<ExprId> {
        let (text, other) = (self.string(1), self.text(LETTERS));
        Some(
            match self.dice.weighted([
                (6, Ok(BinOp::Eq)),
                (3, Ok(BinOp::Ne)),
                (2, Ok(BinOp::Ge)),
                (1, Err(Builtin::Contains)),
            ]) {
                Ok(op) => self.add(Expr::Binary(op, text, other)),
                Err(builtin) => self.builtin(builtin, &[text, other]),
            },
        )
    }
}
