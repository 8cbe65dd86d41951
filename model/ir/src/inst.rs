//! Ids and instructions. MIR has all of them; JoinIR has those that only compute.

use std::fmt;

use hakofuzz_core::{BinOp, Builtin, CoreBox, List, Pool, Text, Texts, UnOp, Value};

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
    /// A method name and arity of a MIR module.
    SelectorId;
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
    /// Any other of the language's own boxes.
    NewCore(CoreBox, List<ValueId>),
    /// An instance of the user box of this name, with no field set. The arguments are only read: `birth` is a call of its own.
    NewObject(Text, List<ValueId>),
    /// Reads a field.
    GetField(ValueId, Text),
    /// Writes the second value to a field of the first.
    SetField(ValueId, Text, ValueId),
    /// Whether a value has the type of this name.
    IsType(ValueId, Text),
    /// The value, if it has the type of this name, and else a type error.
    Cast(ValueId, Text),
    /// A built-in method whose name no user box takes, with the receiver first.
    Builtin(Builtin, List<ValueId>),
    /// A call of a function that the instruction names.
    Call(FunctionId, List<ValueId>),
    /// A call of the method that the receiver's box has under a selector, or else of the builtin. The receiver is first.
    Method(SelectorId, List<ValueId>),
    /// Prints a line.
    Print(ValueId),
    /// Mentions values to no effect, as `keepalive` and `release_strong` do.
    Touch(List<ValueId>),
    /// Something that hakofuzz does not model, by its index in the module's `unknown` names, and the values that it reads.
    Unknown(u32, List<ValueId>),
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
    /// A call of a function of the host, such as `env.get/1`.
    #[error("call Extern {0}")]
    Extern(String),
    /// A call of a method that is neither a builtin nor one of a box in the module. Its first operand is the receiver.
    #[error("call {owner}.{name}")]
    MissingMethod {
        /// The box that the compiler takes the receiver for.
        owner: String,
        /// The method's name.
        name: String,
    },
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
            Self::Const(_) | Self::NewArray | Self::Phi(_) | Self::Jump(_) | Self::Return(None) => {}
            Self::Copy(a) | Self::Unary(_, a) | Self::Print(a) | Self::Branch(a, ..) | Self::Return(Some(a)) => {
                visit(a)
            }
            Self::GetField(a, _) | Self::IsType(a, _) | Self::Cast(a, _) => visit(a),
            Self::Binary(_, a, b) | Self::SetField(a, _, b) => [a, b].into_iter().for_each(visit),
            Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Self::Builtin(_, list)
            | Self::Call(_, list)
            | Self::Method(_, list)
            | Self::NewCore(_, list)
            | Self::NewObject(_, list)
            | Self::Unknown(_, list)
            | Self::Touch(list) => {
                lists[list].iter().copied().for_each(visit);
            }
        }
    }

    /// The same operation on other values: `value` translates single operands, and `list` their lists.
    #[inline]
    pub fn map(self, value: impl Fn(ValueId) -> ValueId, list: impl FnOnce(List<ValueId>) -> List<ValueId>) -> Self {
        match self {
            Self::Const(_) | Self::NewArray | Self::Phi(_) | Self::Jump(_) => self,
            Self::Copy(a) => Self::Copy(value(a)),
            Self::Unary(op, a) => Self::Unary(op, value(a)),
            Self::Binary(op, a, b) => Self::Binary(op, value(a), value(b)),
            Self::Select(a, b, c) => Self::Select(value(a), value(b), value(c)),
            Self::Builtin(builtin, args) => Self::Builtin(builtin, list(args)),
            Self::Call(function, args) => Self::Call(function, list(args)),
            Self::Method(selector, args) => Self::Method(selector, list(args)),
            Self::NewCore(class, args) => Self::NewCore(class, list(args)),
            Self::NewObject(class, args) => Self::NewObject(class, list(args)),
            Self::GetField(a, name) => Self::GetField(value(a), name),
            Self::SetField(a, name, b) => Self::SetField(value(a), name, value(b)),
            Self::IsType(a, name) => Self::IsType(value(a), name),
            Self::Cast(a, name) => Self::Cast(value(a), name),
            Self::Unknown(name, args) => Self::Unknown(name, list(args)),
            Self::Print(a) => Self::Print(value(a)),
            Self::Touch(values) => Self::Touch(list(values)),
            Self::Branch(a, then, otherwise) => Self::Branch(value(a), then, otherwise),
            Self::Return(a) => Self::Return(a.map(value)),
        }
    }

    /// The same operation with its string constant or name in another pool of texts.
    pub fn map_texts(self, text: impl FnOnce(Text) -> Text) -> Self {
        match self {
            Self::Const(Value::Str(constant)) => Self::Const(Value::Str(text(constant))),
            Self::NewObject(class, args) => Self::NewObject(text(class), args),
            Self::GetField(a, name) => Self::GetField(a, text(name)),
            Self::SetField(a, name, b) => Self::SetField(a, text(name), b),
            Self::IsType(a, name) => Self::IsType(a, text(name)),
            Self::Cast(a, name) => Self::Cast(a, text(name)),
            _ => self,
        }
    }

    /// Replaces each operand, those in lists too.
    pub fn rewrite(&mut self, lists: &mut Pool<ValueId>, value: impl Fn(ValueId) -> ValueId) {
        *self = self.map(&value, |list| {
            lists[list].iter_mut().for_each(|operand| *operand = value(*operand));
            list
        });
    }

    /// The operation's name and immediate, as listings show it before the operands.
    pub(crate) fn show_head<'a>(self, texts: &'a Texts, unknown: &'a [Unmodelled]) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Const(Value::Int(value)) => write!(f, "const {value}"),
            Self::Const(Value::Bool(value)) => write!(f, "const {value}"),
            Self::Const(Value::Str(text)) => write!(f, "const {:?}", &texts[text]),
            Self::Const(Value::Float(value)) => write!(f, "const {value:?}"),
            Self::Const(_) => f.write_str("const null"),
            Self::Unary(op, _) => f.write_str(&format!("{op:?}").to_lowercase()),
            Self::Binary(op, ..) => f.write_str(&format!("{op:?}").to_lowercase()),
            Self::Builtin(builtin, _) => write!(f, "call .{}", builtin.name()),
            Self::NewCore(class, _) => write!(f, "new {}", class.name()),
            Self::NewObject(class, _) => write!(f, "new {}", texts[class].escape_debug()),
            Self::GetField(_, name) => write!(f, "field_get .{}", texts[name].escape_debug()),
            Self::SetField(_, name, _) => write!(f, "field_set .{}", texts[name].escape_debug()),
            Self::IsType(_, name) => write!(f, "is {:?}", &texts[name]),
            Self::Cast(_, name) => write!(f, "as {:?}", &texts[name]),
            Self::Unknown(name, _) => write!(f, "unknown {:?}", unknown[name as usize].to_string()),
            Self::Copy(_) => f.write_str("copy"),
            Self::Select(..) => f.write_str("select"),
            Self::NewArray => f.write_str("new ArrayBox"),
            Self::Call(..) | Self::Method(..) => f.write_str("call"),
            Self::Print(_) => f.write_str("print"),
            Self::Touch(_) => f.write_str("keepalive"),
            Self::Phi(_) => f.write_str("phi"),
            Self::Jump(_) => f.write_str("jump"),
            Self::Branch(..) => f.write_str("branch"),
            Self::Return(_) => f.write_str("ret"),
        })
    }
}
