//! Operations on values of any plain types, which a compiler without tags must tell apart by itself.

use hakofuzz_core::{BinOp, Builtin, Type, Value};
use hakofuzz_lang::{Expr, ExprId};

use crate::builder::Builder;

/// Texts that differ from a number, a boolean or each other only in ways that are easy to lose.
const ODD_TEXTS: &[&str] = &["", "0", "1", "true", "é", "日本", "a\nb", "a\tb", "%d", "abc"];

impl Builder<'_, '_> {
    /// A value of any plain type that the program has switched on, with that type.
    fn any_plain_value(&mut self) -> (ExprId, Type) {
        let kind = self.plain_kind();
        let value = match kind.ty() {
            Type::Str if self.dice.chance(25) => self.text(ODD_TEXTS),
            Type::Null if self.dice.chance(60) => self.add(Expr::Literal(Value::Null)),
            Type::Int if self.dice.chance(10) => {
                let large = self.dice.pick(&[255, 256, 1 << 31, 1 << 32, (1 << 53) + 1]);
                self.int(large)
            }
            _ => self.value(kind, 0),
        };
        (value, kind.ty())
    }

    /// A comparison of any two values, or any value that has a truth.
    pub(super) fn mixed_condition(&mut self) -> Option<ExprId> {
        if self.dice.chance(75) {
            return self.mixed(Type::Bool);
        }
        let (value, ty) = self.any_plain_value();
        (ty != Type::Null).then_some(value)
    }

    /// A comparison of any two values, or the text of one. None for other types.
    pub(super) fn mixed(&mut self, ty: Type) -> Option<ExprId> {
        let (value, of_value) = self.any_plain_value();
        let expr = match ty {
            Type::Bool => {
                let (other, of_other) = self.any_plain_value();
                let has_an_order = of_value == of_other && matches!(of_value, Type::Int | Type::Str);
                let ops: &[_] = if has_an_order { &BinOp::COMPARISONS } else { &[BinOp::Eq, BinOp::Ne] };
                Expr::Binary(self.dice.pick(ops), value, other)
            }
            Type::Str if self.dice.chance(20) => return Some(self.builtin(Builtin::ToString, &[value])),
            Type::Str if self.dice.chance(30) => Expr::Binary(BinOp::Add, value, self.string(0)),
            Type::Str => Expr::Binary(BinOp::Add, self.string(0), value),
            _ => return None,
        };
        Some(self.add(expr))
    }
}
