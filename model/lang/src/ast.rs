//! The syntax tree: `Copy` nodes in dense tables, with variables and methods already resolved.
//!
//! A node may be unreachable from any method (after an edit, say), so walk from the methods and not over a table.
//! Spellings such as `while` or `guard` are kept, because Hakorune lowers them differently; none changes the meaning.

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};
use hakofuzz_core::{BinOp, Builtin, List, Pool, Text, Texts, UnOp, Value};

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident => $table:ident: $node:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);
        entity_impl!($id);

        impl Index<$id> for Program {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Program {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$table[id]
            }
        }
    )*};
}

ids! {
    /// An expression.
    ExprId => exprs: Expr;
    /// A statement.
    StmtId => stmts: Stmt;
    /// A sequence of statements, which is also a scope.
    BlockId => blocks: List<StmtId>;
    /// One declaration of a variable. A shadowing variable has an id of its own.
    VarId => vars: Var;
    /// A static method.
    MethodId => methods: Method;
    /// A box, which is only a name space for methods.
    BoxId => boxes: BoxDecl;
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

/// An expression. Operands are evaluated from left to right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Expr {
    /// An integer, boolean, string or `null`. Source has no negative literals, so one reads back as a negation.
    Literal(Value),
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
    /// A string or array method; the first operand is the receiver. `SetIndex` stands only as a whole statement.
    Builtin(Builtin, List<ExprId>),
    /// `new ArrayBox()`
    NewArray,
    /// `[a, b]`
    Array(List<ExprId>),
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
}

/// A static method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Method {
    /// The box that holds it.
    pub owner: BoxId,
    /// Its name.
    pub name: Text,
    /// Its parameters. Those of the entry method are null unless given, but see [`Program::args_param`].
    pub params: List<VarId>,
    /// Its body. Running off the end returns null.
    pub body: BlockId,
    /// How many variables it declares, parameters included.
    pub slots: u32,
}

/// How a box is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoxForm {
    /// `static box Name { }`
    Static,
    /// `box Main { }`
    Plain,
    /// No box at all: its one method is the file's top-level statements.
    Script,
}

/// A box declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoxDecl {
    /// Its name.
    pub name: Text,
    /// How it is written.
    pub form: BoxForm,
}

/// A whole program. Index it with any of its ids or handles.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Program {
    /// Expression nodes.
    pub exprs: PrimaryMap<ExprId, Expr>,
    /// Statement nodes.
    pub stmts: PrimaryMap<StmtId, Stmt>,
    /// Blocks; see [`Program::block`].
    pub blocks: PrimaryMap<BlockId, List<StmtId>>,
    /// Variables of all methods.
    pub vars: PrimaryMap<VarId, Var>,
    /// Methods of all boxes.
    pub methods: PrimaryMap<MethodId, Method>,
    /// Boxes, in source order.
    pub boxes: PrimaryMap<BoxId, BoxDecl>,
    /// Argument lists.
    pub expr_lists: Pool<ExprId>,
    /// The contents of blocks.
    pub stmt_lists: Pool<StmtId>,
    /// Parameter lists.
    pub var_lists: Pool<VarId>,
    /// Names and string literals.
    pub texts: Texts,
    /// `Main.main`. A program without one runs nothing.
    pub entry: Option<MethodId>,
    /// Whether `&&`, `||` and `!` are written `and`, `or` and `not`.
    pub word_operators: bool,
}

impl Program {
    /// Empties the program and keeps its memory.
    pub fn clear(&mut self) {
        self.exprs.clear();
        self.stmts.clear();
        self.blocks.clear();
        self.vars.clear();
        self.methods.clear();
        self.boxes.clear();
        self.expr_lists.clear();
        self.stmt_lists.clear();
        self.var_lists.clear();
        self.texts.clear();
        self.entry = None;
        self.word_operators = false;
    }

    /// The statements of a block.
    #[inline]
    pub fn block(&self, block: BlockId) -> &[StmtId] {
        &self.stmt_lists[self.blocks[block]]
    }

    /// The name of a variable.
    #[inline]
    pub fn name(&self, var: VarId) -> &str {
        &self.texts[self.vars[var].name]
    }

    /// The parameter of the entry method that is named `args`. It alone starts as an empty array in place of null.
    pub fn args_param(&self) -> Option<VarId> {
        self[self[self.entry?].params].iter().copied().find(|&param| self.name(param) == "args")
    }

    /// Adds a block.
    #[inline]
    pub fn add_block(&mut self, stmts: impl IntoIterator<Item = StmtId>) -> BlockId {
        let list = self.stmt_lists.add(stmts);
        self.blocks.push(list)
    }

    /// Replaces the statements of a block.
    pub fn set_block(&mut self, block: BlockId, stmts: impl IntoIterator<Item = StmtId>) {
        self.blocks[block] = self.stmt_lists.add(stmts);
    }

    /// Adds a box.
    pub fn add_box(&mut self, name: &str, form: BoxForm) -> BoxId {
        let name = self.texts.add(name);
        self.boxes.push(BoxDecl { name, form })
    }

    /// Adds a method with no parameters and an empty body.
    pub fn add_method(&mut self, owner: BoxId, name: &str) -> MethodId {
        let (name, body) = (self.texts.add(name), self.add_block([]));
        self.methods.push(Method { owner, name, params: List::EMPTY, body, slots: 0 })
    }

    /// Adds a variable or parameter to a method.
    #[inline]
    pub fn add_var(&mut self, method: MethodId, name: Text) -> VarId {
        let slot = self.methods[method].slots;
        self.methods[method].slots += 1;
        self.vars.push(Var { name, slot })
    }
}

macro_rules! handles {
    ($($handle:ty => $table:ident: $content:ty;)*) => {$(
        impl Index<$handle> for Program {
            type Output = $content;

            #[inline]
            fn index(&self, handle: $handle) -> &$content {
                &self.$table[handle]
            }
        }
    )*};
}

handles! {
    Text => texts: str;
    List<ExprId> => expr_lists: [ExprId];
    List<VarId> => var_lists: [VarId];
}
