//! The nodes of the syntax tree: `Copy` values, with variables and static methods already resolved.
//!
//! Spellings such as `while` or `guard` are kept, because Hakorune lowers them differently; none changes the meaning.

use cranelift_entity::entity_impl;
use hakofuzz_core::{BinOp, Builtin, CoreBox, List, Text, UnOp, Value};

use crate::{Span, Unsupported};

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);
        entity_impl!($id);
    )*};
}

ids! {
    /// An expression.
    ExprId;
    /// A statement.
    StmtId;
    /// A sequence of statements, which is also a scope.
    BlockId;
    /// A block as an expression.
    BlockExprId;
    /// One declaration of a variable. A shadowing variable has an id of its own.
    VarId;
    /// A method.
    MethodId;
    /// A box.
    BoxId;
    /// A declaration that is not modelled.
    VerbatimId;
}

/// A short-circuiting operator. The result is always a boolean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Logic {
    /// `&&`
    And,
    /// `||`
    Or,
}

/// How a call names its method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CallForm {
    /// `Main.f()`
    Qualified,
    /// `me.f()`, within one box.
    Me,
    /// `this.f()`, within one box.
    This,
    /// `f()`
    Bare,
}

/// A fixed-width integer type, as a suffix or an annotation names it. Values are 64-bit integers all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "each variant is its own name")]
pub enum IntType {
    I8,
    I16,
    I32,
    I64,
    Isize,
    U8,
    U16,
    U32,
    U64,
    Usize,
}

impl IntType {
    /// Whether a number is in its range.
    pub fn holds(self, value: i64) -> bool {
        match self {
            Self::I8 => i8::try_from(value).is_ok(),
            Self::I16 => i16::try_from(value).is_ok(),
            Self::I32 => i32::try_from(value).is_ok(),
            Self::I64 | Self::Isize => true,
            Self::U8 => u8::try_from(value).is_ok(),
            Self::U16 => u16::try_from(value).is_ok(),
            Self::U32 => u32::try_from(value).is_ok(),
            Self::U64 | Self::Usize => value >= 0,
        }
    }
}

/// Where a call that leaves the program goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outside {
    /// `env.get(a)`, `hostbridge.f(a)` or `externcall "f"(a)`.
    Host,
    /// A function of the compiler, such as `min(a, b)`.
    Function,
    /// `Name.f(a)`, for a box that no file of the program declares.
    Box,
    /// `new Name(a)`, for such a box.
    New,
}

/// An expression. Operands are evaluated from left to right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A number, boolean, string or `null`. Source has no negative literals, so one reads back as a negation.
    Literal(Value),
    /// An integer with a suffix, as in `0usize`.
    Suffixed(i64, IntType),
    /// A variable.
    Var(VarId),
    /// `-a`, `!a` or `~a`.
    Unary(UnOp, ExprId),
    /// Arithmetic, a bit operation or a comparison.
    Binary(BinOp, ExprId, ExprId),
    /// `a && b` or `a || b`.
    Logic(Logic, ExprId, ExprId),
    /// `condition ? a : b`
    Ternary(ExprId, ExprId, ExprId),
    /// `(x = a)`, whose value is that of `a`.
    Assign(VarId, ExprId),
    /// A call of a static method, with as many arguments as it has parameters.
    Call(MethodId, List<ExprId>, CallForm),
    /// A method with the name and arity of a builtin; the first operand is the receiver. On an instance it means the
    /// box's own method, if there is one. `SetIndex` stands only as a whole statement.
    Builtin(Builtin, List<ExprId>),
    /// Any other method of a value, by name; the first operand is the receiver.
    Method(Text, List<ExprId>),
    /// A call that leaves the program, with the callee as it is written.
    Outside(Outside, Text, List<ExprId>),
    /// `new ArrayBox()`, `new MapBox()` or `new StringBox(a)`.
    NewCore(CoreBox, Option<ExprId>),
    /// `new Name(a)`: runs the box's field initialisers, and then the `birth` with as many parameters.
    New(BoxId, List<ExprId>),
    /// `[a, b]`
    Array(List<ExprId>),
    /// `%{"k" => a}`: keys, which are string literals, alternate with values.
    Map(List<ExprId>),
    /// The receiver of the method. A static box has one instance of its own for this.
    Me,
    /// `a.name`
    Field(ExprId, Text),
    /// `a.name = b`, which stands only as a whole statement.
    SetField(ExprId, Text, ExprId),
    /// `t += b` as a whole statement, where `t` is a field or an element. It means `t = t + b`.
    Update(BinOp, ExprId, ExprId),
    /// `match a { arms }`
    Match(ExprId, List<Arm>),
    /// `{ statements value }`
    Block(BlockExprId),
    /// `check "name" { "label": a, b }`: 1 if all items hold, else 0. Each is evaluated, and the labels mean nothing.
    Check(List<ExprId>),
}

impl Expr {
    /// `new ArrayBox()`
    pub const NEW_ARRAY: Self = Self::NewCore(CoreBox::ArrayBox, None);
    /// `new MapBox()`
    pub const NEW_MAP: Self = Self::NewCore(CoreBox::MapBox, None);
    /// Stands where nothing can reach it: in a method that is kept as text, or in a node that an edit has cut off.
    pub(crate) const PLACEHOLDER: Self = Self::Literal(Value::Null);
}

/// One arm of a `match`. The first that fits is taken, but the `_` arm is tried last wherever it stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Arm {
    /// Its literals, or none for `_`.
    pub patterns: List<ExprId>,
    /// The condition after `if`.
    pub guard: Option<ExprId>,
    /// Its value.
    pub body: ExprId,
}

/// A block as an expression. No `return`, `break` or `continue` stands in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BlockExpr {
    /// Its statements.
    pub body: BlockId,
    /// Its value, in their scope. Only an arm of a `match` that is a whole statement may lack one.
    pub value: Option<ExprId>,
}

/// How an `if` is written. A form that does not fit the statement prints as `Plain`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum IfForm {
    /// `if c { } else { }`
    Plain,
    /// `if c { } else if ...`: the else block holds one `if`.
    ElseIf,
    /// `guard c else { }`: the condition is `!c`, and there is no else block.
    Guard,
}

/// How a loop is written. A form that does not fit the statement prints as `Parens`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LoopForm {
    /// `loop(c) { }`
    Parens,
    /// `loop c { }`
    Bare,
    /// `while c { }`
    While,
    /// `loop { }`: the condition is `true`.
    Forever,
}

/// How a block with a clean-up is written. A form that does not fit the statement prints as `Try`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TryForm {
    /// `try { } cleanup { }`
    Try,
    /// `{ } cleanup { }`
    Postfix,
    /// `fini { }`, which guards the rest of its block. The statement is the last there, and holds that rest.
    Fini,
}

/// A statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stmt {
    /// `local x = a`, or `local x` for null. The variable is in scope after its initialiser.
    Local(VarId, Option<ExprId>),
    /// `x = a`
    Assign(VarId, ExprId),
    /// `x += a`, and the same for `-`, `*` and `/`. It reads `x` before it evaluates `a`.
    Compound(BinOp, VarId, ExprId),
    /// `print(a)`
    Print(ExprId),
    /// An expression evaluated for its effects.
    Expr(ExprId),
    /// A condition, its then block and its else block.
    If(ExprId, BlockId, Option<BlockId>, IfForm),
    /// A condition and a body.
    Loop(ExprId, BlockId, LoopForm),
    /// A bare block.
    Block(BlockId),
    /// A block, and the clean-up that runs however control leaves it. No exit stands in a clean-up.
    Try(BlockId, Option<BlockId>, TryForm),
    /// `break`
    Break,
    /// `continue`
    Continue,
    /// `return a`, or `return` for null.
    Return(Option<ExprId>),
}

/// A declared variable or parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Var {
    /// Its name.
    pub name: Text,
    /// Its place among the variables of its method, below [`Method::slots`].
    pub slot: u32,
    /// Its type annotation, which has no effect.
    pub annotation: Option<Text>,
}

/// What a method is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MethodKind {
    /// It is called by its name.
    Named,
    /// It is a `birth`. A box may have one for each arity.
    Birth,
    /// It gives a [`Field`] its first value. Its body is one `return`, and it is written as that value.
    Initialiser,
}

/// A method. It has a receiver unless its box is static.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Method {
    /// The box that holds it.
    pub owner: BoxId,
    /// Its name.
    pub name: Text,
    /// What it is for.
    pub kind: MethodKind,
    /// Its parameters. Those of the entry method are null unless given, but see [`crate::Program::args_param`].
    pub params: List<VarId>,
    /// The type annotation of its result, which has no effect.
    pub annotation: Option<Text>,
    /// Its body. Running off the end returns null.
    pub body: BlockId,
    /// How many variables it declares, parameters included.
    pub slots: u32,
    /// Its text, if it holds a construct that is not modelled. Its body is then empty, and it cannot be run.
    pub verbatim: Option<VerbatimId>,
    /// Where it is written, if it was parsed.
    pub span: Span,
}

/// A declared field. Any instance can also be given fields that are not declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    /// Its name.
    pub name: Text,
    /// Its type annotation. Only an [`IntType`] restricts its values.
    pub annotation: Option<Text>,
    /// The method for what follows its `=`.
    pub initialiser: Option<MethodId>,
}

/// How a box is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoxForm {
    /// `static box Name { }`
    Static,
    /// `flow Name { }`, which means the same.
    Flow,
    /// `box Name { }`
    Plain,
    /// No box at all: its one method is the file's top-level statements.
    Script,
}

impl BoxForm {
    /// Whether its methods are called on its name, and not on an instance.
    pub fn is_static(self) -> bool {
        matches!(self, Self::Static | Self::Flow)
    }
}

/// A box declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoxDecl {
    /// Its name.
    pub name: Text,
    /// How it is written.
    pub form: BoxForm,
    /// Its fields, in the order of their initialisation.
    pub fields: List<Field>,
    /// Its text, if its header or a member is not modelled. None of its methods can then be run.
    pub verbatim: Option<VerbatimId>,
}

/// A declaration that is not modelled, kept as it was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Verbatim {
    /// Its source text.
    pub text: Text,
    /// The first thing in it that is not modelled.
    pub cause: Unsupported,
}
