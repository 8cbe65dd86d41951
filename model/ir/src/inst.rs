//! Ids and instructions. MIR has all of them; JoinIR has those that only compute.

use std::fmt;

use hakofuzz_core::{BinOp, Builtin, Heap, List, Pool, Texts, Trap, UnOp, Value};
use smallvec::SmallVec;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl $id {
            /// The id as an index into a dense table.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An SSA value of a MIR function or of a JoinIR module.
    ValueId;
    /// A basic block of a MIR function.
    BlockId;
    /// A function of a MIR module.
    FunctionId;
}

/// The ranges into which JoinValueSpace divides value ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Region {
    /// 0 to 99, never allocated.
    Reserved,
    /// 100 to 999: parameters and bindings.
    Param,
    /// From 1000: temporaries.
    Local,
}

impl Region {
    /// The region that an id lies in.
    #[inline]
    pub fn of(id: u32) -> Self {
        match id {
            0..100 => Self::Reserved,
            100..1000 => Self::Param,
            _ => Self::Local,
        }
    }
}

/// The value that a PHI takes when control comes from one block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PhiInput {
    /// The predecessor.
    pub from: BlockId,
    /// The value.
    pub value: ValueId,
}

/// What an instruction does. Lists live in the pools of its function or module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    /// A constant.
    Const(Value),
    /// Another value, unchanged.
    Copy(ValueId),
    /// A unary operator.
    Unary(UnOp, ValueId),
    /// A binary operator or comparison.
    Binary(BinOp, ValueId, ValueId),
    /// The second value if the first is true, and else the third.
    Select(ValueId, ValueId, ValueId),
    /// An empty array.
    NewArray,
    /// A string or array method, with the receiver first.
    Builtin(Builtin, List<ValueId>),
    /// A call of a static method.
    Call(FunctionId, List<ValueId>),
    /// Prints a line.
    Print(ValueId),
    /// Mentions values to no effect, as `keepalive` and `release_strong` do.
    Touch(List<ValueId>),
    /// Something that hakofuzz does not model, by its index in the module's `unknown` names.
    Unknown(u32),
    /// A value chosen by the edge that control came along.
    Phi(List<PhiInput>),
    /// Goes to a block.
    Jump(BlockId),
    /// Goes to the first block if the value is true, and else to the second.
    Branch(ValueId, BlockId, BlockId),
    /// Leaves the function.
    Return(Option<ValueId>),
}

/// What an [`Op::Unknown`] stands for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Unmodelled {
    /// An operation, by name.
    #[error("{0}")]
    Op(String),
    /// A call of a global function that the module lacks.
    #[error("call Global {0}")]
    MissingFunction(String),
}

/// An operation and the value that it defines, if any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Inst {
    /// The value defined.
    pub dst: Option<ValueId>,
    /// The operation.
    pub op: Op,
}

impl Op {
    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Jump(_) | Self::Branch(..) | Self::Return(_))
    }

    /// Calls `visit` on each value read. A PHI's inputs are read on its edges, and are left out.
    #[inline]
    pub fn operands(self, lists: &Pool<ValueId>, mut visit: impl FnMut(ValueId)) {
        match self {
            Self::Const(_) | Self::NewArray | Self::Unknown(_) | Self::Phi(_) | Self::Jump(_) | Self::Return(None) => {}
            Self::Copy(a) | Self::Unary(_, a) | Self::Print(a) | Self::Branch(a, ..) | Self::Return(Some(a)) => {
                visit(a)
            }
            Self::Binary(_, a, b) => [a, b].into_iter().for_each(visit),
            Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Self::Builtin(_, list) | Self::Call(_, list) | Self::Touch(list) => {
                lists[list].iter().copied().for_each(visit);
            }
        }
    }

    /// The same operation on other values: `value` translates single operands, and `list` their lists.
    #[inline]
    pub fn map(self, value: impl Fn(ValueId) -> ValueId, list: impl FnOnce(List<ValueId>) -> List<ValueId>) -> Self {
        match self {
            Self::Const(_) | Self::NewArray | Self::Unknown(_) | Self::Phi(_) | Self::Jump(_) => self,
            Self::Copy(a) => Self::Copy(value(a)),
            Self::Unary(op, a) => Self::Unary(op, value(a)),
            Self::Binary(op, a, b) => Self::Binary(op, value(a), value(b)),
            Self::Select(a, b, c) => Self::Select(value(a), value(b), value(c)),
            Self::Builtin(builtin, args) => Self::Builtin(builtin, list(args)),
            Self::Call(function, args) => Self::Call(function, list(args)),
            Self::Print(a) => Self::Print(value(a)),
            Self::Touch(values) => Self::Touch(list(values)),
            Self::Branch(a, then, otherwise) => Self::Branch(value(a), then, otherwise),
            Self::Return(a) => Self::Return(a.map(value)),
        }
    }

    /// Replaces each operand, those in lists too.
    pub fn rewrite(&mut self, lists: &mut Pool<ValueId>, value: impl Fn(ValueId) -> ValueId) {
        *self = self.map(&value, |list| {
            lists[list].iter_mut().for_each(|operand| *operand = value(*operand));
            list
        });
    }

    /// Runs an operation that neither calls nor moves control.
    #[inline(always)]
    pub(crate) fn compute(
        &self,
        lists: &Pool<ValueId>,
        regs: &[Option<Value>],
        heap: &mut Heap,
    ) -> Result<Value, Trap> {
        match *self {
            Self::Const(value) => Ok(value),
            Self::Copy(a) => read(regs, a),
            Self::Unary(op, a) => heap.unary(op, read(regs, a)?),
            Self::Binary(op, a, b) => heap.binary(op, read(regs, a)?, read(regs, b)?),
            Self::Select(condition, a, b) => read(regs, if read(regs, condition)?.truth()? { a } else { b }),
            Self::NewArray => heap.new_array(&[]),
            Self::Builtin(builtin, args) => heap.builtin(builtin, &read_all(regs, &lists[args])?),
            Self::Print(a) => heap.print(read(regs, a)?).map(|()| Value::Null),
            Self::Touch(_) => Ok(Value::Null),
            Self::Unknown(_) => Err(Trap::UnknownOp),
            Self::Call(..) | Self::Phi(_) | Self::Jump(_) | Self::Branch(..) | Self::Return(_) => Err(Trap::Malformed),
        }
    }

    /// The operation's name and immediate, as listings show it before the operands.
    pub(crate) fn show_head<'a>(self, texts: &'a Texts, unknown: &'a [Unmodelled]) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Const(Value::Int(value)) => write!(f, "const {value}"),
            Self::Const(Value::Bool(value)) => write!(f, "const {value}"),
            Self::Const(Value::Str(text)) => write!(f, "const {:?}", &texts[text]),
            Self::Const(_) => f.write_str("const null"),
            Self::Unary(op, _) => f.write_str(&format!("{op:?}").to_lowercase()),
            Self::Binary(op, ..) => f.write_str(&format!("{op:?}").to_lowercase()),
            Self::Builtin(builtin, _) => write!(f, "call .{}", builtin.name()),
            Self::Unknown(name) => write!(f, "unknown {:?}", unknown[name as usize].to_string()),
            Self::Copy(_) => f.write_str("copy"),
            Self::Select(..) => f.write_str("select"),
            Self::NewArray => f.write_str("new ArrayBox"),
            Self::Call(..) => f.write_str("call"),
            Self::Print(_) => f.write_str("print"),
            Self::Touch(_) => f.write_str("keepalive"),
            Self::Phi(_) => f.write_str("phi"),
            Self::Jump(_) => f.write_str("jump"),
            Self::Branch(..) => f.write_str("branch"),
            Self::Return(_) => f.write_str("ret"),
        })
    }
}

#[inline(always)]
pub(crate) fn read(regs: &[Option<Value>], id: ValueId) -> Result<Value, Trap> {
    match regs.get(id.index()) {
        Some(&Some(value)) => Ok(value),
        _ => Err(Trap::Undefined(id.0)),
    }
}

#[inline]
pub(crate) fn read_all(regs: &[Option<Value>], ids: &[ValueId]) -> Result<SmallVec<[Value; 4]>, Trap> {
    let mut values = SmallVec::new();
    for &id in ids {
        values.push(read(regs, id)?);
    }
    Ok(values)
}
