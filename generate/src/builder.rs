//! The state of writing one program: its scopes, its names, and short ways to add nodes.

use hakofuzz_core::{BinOp, Builtin, Type, Value};
use hakofuzz_lang::{BlockId, Expr, ExprId, MethodId, Program, Stmt, StmtId, VarId};

use crate::dice::Dice;
use crate::kind::{Kind, Member, Signature};
use crate::swarm::{Swarm, Wider};

/// A variable in scope.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    pub var: VarId,
    pub kind: Kind,
    /// Counters and bounds are not, or their loops might not end.
    pub writable: bool,
    /// How many variables in scope hide it.
    pub hidden: u8,
    pub hides: Option<usize>,
}

/// What a `continue` must do first, so that its loop makes progress.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub counter: VarId,
    pub op: BinOp,
    pub amount: Expr,
}

/// What encloses the statement being written.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Context {
    pub depth: u8,
    pub loops: u8,
    /// The step that this iteration has yet to take.
    pub pending: Option<Step>,
    /// The index in `slots` of the block's first variable.
    pub scope: usize,
    /// How many wider constructs are open.
    pub nesting: u8,
}

#[derive(Debug, Default)]
pub(crate) struct Tables {
    pub slots: Vec<Slot>,
    /// The statements of the open blocks.
    pub stmts: Vec<StmtId>,
    /// Methods that take one integer and return one.
    pub helpers: Vec<MethodId>,
    /// The fields of all boxes.
    pub members: Vec<Member>,
    /// The methods that the wider grammar can call.
    pub signatures: Vec<Signature>,
    /// Variables that start as a literal or `new`, so that a compiler can see their type.
    pub made_here: Vec<VarId>,
    /// Variables of a seed that now stand for a holder of their value.
    pub lifted: Vec<VarId>,
}

/// What a name is for. Routes have gone by names, so these are the ones that real programs use.
#[derive(Debug, Clone, Copy)]
pub(crate) enum NameKind {
    Counter,
    Bound,
    Of(Type),
}

pub(crate) struct Builder<'a, 'b> {
    pub dice: Dice<'a, 'b>,
    pub swarm: Swarm,
    pub wider: Wider,
    pub program: &'a mut Program,
    pub tables: &'a mut Tables,
    pub method: MethodId,
    /// The kind of its receiver, unless it is static.
    pub me: Option<Kind>,
    /// The kind that it returns.
    pub result: Kind,
    pub at: Context,
    /// Statements that may still be written before only simple ones are.
    pub budget: i32,
    first_name: usize,
    names_used: [usize; 10],
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(
        mut dice: Dice<'a, 'b>,
        swarm: Swarm,
        wider: Wider,
        program: &'a mut Program,
        tables: &'a mut Tables,
    ) -> Self {
        tables.slots.clear();
        tables.stmts.clear();
        tables.helpers.clear();
        tables.members.clear();
        tables.signatures.clear();
        tables.made_here.clear();
        tables.lifted.clear();
        let (method, first_name) = (MethodId::from_u32(0), if dice.chance(50) { dice.below(12) } else { 0 });
        Self {
            dice,
            swarm,
            wider,
            program,
            tables,
            method,
            me: None,
            result: Kind::INT,
            at: Context::default(),
            budget: 0,
            first_name,
            names_used: [0; 10],
        }
    }

    #[inline]
    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.program.exprs.push(expr)
    }

    #[inline]
    pub fn int(&mut self, value: i64) -> ExprId {
        self.add(Expr::Literal(Value::Int(value)))
    }

    #[inline]
    pub fn some_int(&mut self, low: i64, high: i64) -> ExprId {
        let value = self.dice.between(low, high);
        self.int(value)
    }

    pub fn text(&mut self, choices: &[&str]) -> ExprId {
        let text = self.program.texts.add(self.dice.pick(choices));
        self.add(Expr::Literal(Value::Str(text)))
    }

    #[inline]
    pub fn read(&mut self, var: VarId) -> ExprId {
        self.add(Expr::Var(var))
    }

    /// `var op value`
    pub fn apply(&mut self, var: VarId, op: BinOp, value: Expr) -> ExprId {
        let (left, right) = (self.read(var), self.add(value));
        self.add(Expr::Binary(op, left, right))
    }

    pub fn builtin(&mut self, builtin: Builtin, args: &[ExprId]) -> ExprId {
        let args = self.program.expr_lists.add(args.iter().copied());
        self.add(Expr::Builtin(builtin, args))
    }

    #[inline]
    pub fn push(&mut self, stmt: Stmt) {
        self.budget -= 1;
        self.tables.stmts.push(self.program.stmts.push(stmt));
    }

    /// Writes a block with a scope of its own.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> BlockId {
        let (outer, first) = (self.at, self.tables.stmts.len());
        self.at = Context { depth: outer.depth + 1, scope: self.tables.slots.len(), ..outer };
        fill(self);
        for index in self.at.scope..self.tables.slots.len() {
            if let Some(hidden) = self.tables.slots[index].hides {
                self.tables.slots[hidden].hidden -= 1;
            }
        }
        self.tables.slots.truncate(self.at.scope);
        self.at = outer;
        self.program.add_block(self.tables.stmts.drain(first..))
    }

    /// A variable with a name that the program has not used yet.
    pub fn fresh(&mut self, kind: NameKind) -> VarId {
        let (class, names): (_, &[&str]) = match kind {
            NameKind::Counter => (0, &["i", "j", "k", "p", "pos", "idx"]),
            NameKind::Bound => (1, &["n", "m", "limit", "end", "len", "start"]),
            NameKind::Of(Type::Int) => {
                (2, &["a", "b", "c", "d", "sum", "count", "acc", "x", "y", "total", "result", "v"])
            }
            NameKind::Of(Type::Str) => (3, &["s", "t", "ch", "out", "text", "src"]),
            NameKind::Of(Type::Bool) => (4, &["ok", "done", "found", "flag"]),
            NameKind::Of(Type::Array) => (5, &["arr", "items", "parts"]),
            NameKind::Of(Type::Null) => (6, &["r", "last", "best"]),
            NameKind::Of(Type::Float) => (7, &["f", "rate", "scale"]),
            NameKind::Of(Type::Map) => (8, &["map", "table", "opts"]),
            NameKind::Of(Type::Object) => (9, &["obj", "node", "cur", "other"]),
        };
        let used = self.names_used[class];
        self.names_used[class] += 1;
        let name = names[(self.first_name + used) % names.len()];
        let name = match used / names.len() {
            0 => self.program.texts.add(name),
            round => self.program.texts.add_fmt(format_args!("{name}{round}")),
        };
        self.program.add_var(self.method, name)
    }

    pub fn bind(&mut self, var: VarId, kind: Kind, writable: bool) {
        self.tables.slots.push(Slot { var, kind, writable, hidden: 0, hides: None });
    }

    /// Writes `local name = value`.
    pub fn declare(&mut self, kind: NameKind, value: ExprId) -> VarId {
        let var = self.fresh(kind);
        self.push(Stmt::Local(var, Some(value)));
        match kind {
            NameKind::Of(ty) => self.bind(var, ty.into(), true),
            NameKind::Counter | NameKind::Bound => self.bind(var, Kind::INT, false),
        }
        var
    }

    /// The index of a visible variable that passes the test.
    #[inline]
    pub fn pick_slot(&mut self, test: impl Fn(usize, &Slot) -> bool) -> Option<usize> {
        let fitting =
            self.tables.slots.iter().enumerate().filter(|(index, slot)| slot.hidden == 0 && test(*index, slot));
        let nth = self.dice.below(fitting.clone().count());
        fitting.map(|(index, _)| index).nth(nth)
    }

    #[inline]
    pub fn readable(&mut self, ty: Type) -> Option<VarId> {
        self.pick_slot(|_, slot| slot.kind.ty() == ty).map(|index| self.tables.slots[index].var)
    }

    pub fn writable(&mut self, ty: Type) -> Option<VarId> {
        self.pick_slot(|_, slot| slot.kind.ty() == ty && slot.writable).map(|index| self.tables.slots[index].var)
    }
}
