//! Unary and binary operators, and what they compute.

use crate::{Caveat, Float, Heap, Trap, Value};

/// An operator on one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnOp {
    /// `-`
    Neg,
    /// `!`
    Not,
    /// `~`
    BitNot,
}

impl UnOp {
    /// The source symbol.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Neg => "-",
            Self::Not => "!",
            Self::BitNot => "~",
        }
    }
}

/// An operator that evaluates both of its operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BinOp {
    /// `+`, which also joins strings.
    Add,
    /// `-`
    Sub,
    /// `*`
    Mul,
    /// `/`, truncating.
    Div,
    /// `%`, with the sign of the dividend.
    Rem,
    /// `&` on integers.
    BitAnd,
    /// `|` on integers.
    BitOr,
    /// `^`
    BitXor,
    /// `<<`, counting modulo 64.
    Shl,
    /// `>>`, counting modulo 64 and keeping the sign.
    Shr,
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// IR only: logical on two booleans, bitwise on two integers, since MIR JSON writes both as `&`.
    And,
    /// IR only: the same for `|`.
    Or,
}

impl BinOp {
    /// The six comparisons.
    pub const COMPARISONS: [Self; 6] = [Self::Lt, Self::Le, Self::Gt, Self::Ge, Self::Eq, Self::Ne];

    /// The symbol in source and in MIR JSON.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::BitAnd | Self::And => "&",
            Self::BitOr | Self::Or => "|",
            Self::BitXor => "^",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
            Self::Eq => "==",
            Self::Ne => "!=",
        }
    }

    /// Whether this is one of [`Self::COMPARISONS`].
    #[inline]
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Lt | Self::Le | Self::Gt | Self::Ge | Self::Eq | Self::Ne)
    }

    /// The comparison that holds exactly when this one does not, unless an operand is NaN.
    pub fn negated(self) -> Option<Self> {
        Some(match self {
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            _ => return None,
        })
    }
}

impl Heap {
    /// Applies a unary operator.
    #[inline]
    pub fn unary(&mut self, op: UnOp, value: Value) -> Result<Value, Trap> {
        match (op, value) {
            (UnOp::Not, _) => Ok(Value::Bool(!value.truth()?)),
            (UnOp::Neg, Value::Int(value)) => Ok(self.wrapped(value.overflowing_neg())),
            (UnOp::Neg, Value::Float(value)) => Ok(Value::Float(Float::new(-value.get()))),
            (UnOp::BitNot, Value::Int(value)) => Ok(Value::Int(!value)),
            _ => Err(Trap::Type),
        }
    }

    /// Applies a binary operator.
    #[inline(always)]
    pub fn binary(&mut self, op: BinOp, left: Value, right: Value) -> Result<Value, Trap> {
        let (Value::Int(a), Value::Int(b)) = (left, right) else { return self.mixed(op, left, right) };
        Ok(match op {
            BinOp::Add => self.wrapped(a.overflowing_add(b)),
            BinOp::Sub => self.wrapped(a.overflowing_sub(b)),
            BinOp::Mul => self.wrapped(a.overflowing_mul(b)),
            BinOp::Div | BinOp::Rem if b == 0 => return Err(Trap::DivisionByZero),
            BinOp::Div => self.divided(a.overflowing_div(b)),
            BinOp::Rem => self.divided(a.overflowing_rem(b)),
            BinOp::BitAnd | BinOp::And => Value::Int(a & b),
            BinOp::BitOr | BinOp::Or => Value::Int(a | b),
            BinOp::BitXor => Value::Int(a ^ b),
            BinOp::Shl => Value::Int(a.wrapping_shl(b as u32)),
            BinOp::Shr => Value::Int(a.wrapping_shr(b as u32)),
            BinOp::Lt => Value::Bool(a < b),
            BinOp::Le => Value::Bool(a <= b),
            BinOp::Gt => Value::Bool(a > b),
            BinOp::Ge => Value::Bool(a >= b),
            BinOp::Eq => Value::Bool(a == b),
            BinOp::Ne => Value::Bool(a != b),
        })
    }

    #[inline]
    fn wrapped(&mut self, (value, overflowed): (i64, bool)) -> Value {
        if overflowed {
            self.flag(Caveat::Overflow);
        }
        Value::Int(value)
    }

    #[inline]
    fn divided(&mut self, (value, overflowed): (i64, bool)) -> Value {
        if overflowed {
            self.flag(Caveat::DivisionOverflow);
        }
        Value::Int(value)
    }

    fn mixed(&mut self, op: BinOp, left: Value, right: Value) -> Result<Value, Trap> {
        use Value::{Bool, Int, Null, Str};
        match (op, left, right) {
            (_, Str(a), Str(b)) if op.is_comparison() => {
                let order = self.str(a).cmp(self.str(b));
                self.binary(op, Int(order as i64), Int(0))
            }
            (BinOp::Eq, ..) => Ok(Bool(self.equal(left, right))),
            (BinOp::Ne, ..) => Ok(Bool(!self.equal(left, right))),
            (_, Null, _) | (_, _, Null) => Err(Trap::Type),
            (BinOp::Add, Str(_), _) | (BinOp::Add, _, Str(_)) => self.concat(left, right),
            (BinOp::And, Bool(a), Bool(b)) => Ok(Bool(a && b)),
            (BinOp::Or, Bool(a), Bool(b)) => Ok(Bool(a || b)),
            (_, Value::Float(a), Value::Float(b)) => self.floats(op, a.get(), b.get()),
            (BinOp::Add, Int(a), Value::Float(b)) | (BinOp::Add, Value::Float(b), Int(a)) => {
                self.floats(op, a as f64, b.get())
            }
            _ => Err(Trap::Type),
        }
    }

    /// What `==` gives. References are equal if they are the same, and only numbers are equal across types.
    pub fn equal(&self, left: Value, right: Value) -> bool {
        match (left, right) {
            (Value::Str(a), Value::Str(b)) => self.str(a) == self.str(b),
            (Value::Float(a), Value::Float(b)) => a.get() == b.get(),
            (Value::Int(a), Value::Float(b)) | (Value::Float(b), Value::Int(a)) => {
                b.get().fract() == 0.0 && b.get() as i128 == i128::from(a)
            }
            _ => left == right,
        }
    }

    fn floats(&mut self, op: BinOp, a: f64, b: f64) -> Result<Value, Trap> {
        let value = match op {
            BinOp::Add => a + b,
            BinOp::Sub => a - b,
            BinOp::Mul => a * b,
            BinOp::Div if b == 0.0 => return Err(Trap::DivisionByZero),
            BinOp::Div => a / b,
            BinOp::Rem => a % b,
            BinOp::Lt => return Ok(Value::Bool(a < b)),
            BinOp::Le => return Ok(Value::Bool(a <= b)),
            BinOp::Gt => return Ok(Value::Bool(a > b)),
            BinOp::Ge => return Ok(Value::Bool(a >= b)),
            _ => return Err(Trap::Type),
        };
        if !value.is_finite() {
            self.flag(Caveat::NotFinite);
        }
        Ok(Value::Float(Float::new(value)))
    }
}
