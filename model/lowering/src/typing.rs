//! Static types, as far as they can be had cheaply: a variable has one if everything assigned to it has that type.

use hakofuzz_core::{BinOp, Type, UnOp, Value};
use hakofuzz_lang::{BlockId, Expr, ExprId, Program, Stmt, VarId};

/// Each round takes types away, and a long chain of copies could need many. After these, no variable keeps one.
const ROUNDS: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct VarTypes {
    types: Vec<Option<Type>>,
    lost: Vec<bool>,
    changed: bool,
}

impl VarTypes {
    pub fn infer(&mut self, program: &Program) {
        self.types.clear();
        self.types.resize(program.vars.len(), None);
        self.lost.clear();
        self.lost.resize(program.vars.len(), false);
        let embedded = program.exprs.values().any(|expr| matches!(expr, Expr::Assign(..)));
        for _ in 0..ROUNDS {
            self.changed = false;
            program.walk_stmts(&mut |stmt| self.stmt(program, program[stmt], embedded));
            if !self.changed {
                return;
            }
        }
        self.types.fill(None);
    }

    #[inline]
    pub fn of(&self, var: VarId) -> Option<Type> {
        self.types[var.as_u32() as usize]
    }

    /// Whether a block only assigns, and nothing in it can trap or have an effect, so that it may run speculatively.
    pub fn is_harmless(&self, program: &Program, block: BlockId) -> bool {
        program.block(block).iter().all(|&stmt| match program[stmt] {
            Stmt::Assign(_, value) => {
                matches!(program[value], Expr::Literal(_) | Expr::Var(_)) || self.is_arithmetic(program, value)
            }
            _ => false,
        })
    }

    fn is_arithmetic(&self, program: &Program, expr: ExprId) -> bool {
        match program[expr] {
            Expr::Literal(_) | Expr::Var(_) => self.of_expr(program, expr) == Some(Type::Int),
            Expr::Binary(BinOp::Div | BinOp::Rem, a, b) => {
                matches!(program[b], Expr::Literal(Value::Int(1..))) && self.is_arithmetic(program, a)
            }
            Expr::Binary(op, a, b) => {
                !op.is_comparison() && self.is_arithmetic(program, a) && self.is_arithmetic(program, b)
            }
            _ => false,
        }
    }

    fn stmt(&mut self, program: &Program, stmt: Stmt, embedded: bool) {
        if let Some(expr) = stmt.expr().filter(|_| embedded) {
            program.walk_expr(expr, &mut |inner| {
                if let Expr::Assign(var, value) = program[inner] {
                    self.assign(var, self.of_expr(program, value));
                }
            });
        }
        match stmt {
            Stmt::Local(var, value) if !self.lost[var.as_u32() as usize] => {
                self.types[var.as_u32() as usize] =
                    value.map_or(Some(Type::Null), |value| self.of_expr(program, value));
            }
            Stmt::Assign(var, value) => self.assign(var, self.of_expr(program, value)),
            Stmt::Compound(op, var, value) => {
                self.assign(var, binary(op, || self.of(var), || self.of_expr(program, value)))
            }
            _ => {}
        }
    }

    fn assign(&mut self, var: VarId, ty: Option<Type>) {
        if self.of(var).is_some() && self.of(var) != ty {
            (self.types[var.as_u32() as usize], self.lost[var.as_u32() as usize]) = (None, true);
            self.changed = true;
        }
    }

    fn of_expr(&self, program: &Program, expr: ExprId) -> Option<Type> {
        match program[expr] {
            Expr::Literal(value) => Some(value.ty()),
            Expr::Var(var) => self.of(var),
            Expr::Unary(UnOp::Not, _) | Expr::Logic(..) => Some(Type::Bool),
            Expr::Unary(..) => Some(Type::Int),
            Expr::Binary(op, a, b) => binary(op, || self.of_expr(program, a), || self.of_expr(program, b)),
            Expr::Builtin(builtin, _) => builtin.result(),
            Expr::NEW_ARRAY | Expr::Array(_) => Some(Type::Array),
            _ => None,
        }
    }
}

/// The type of a result, if there is one at all.
#[inline]
fn binary(op: BinOp, a: impl FnOnce() -> Option<Type>, b: impl FnOnce() -> Option<Type>) -> Option<Type> {
    match op {
        BinOp::Add => match (a(), b()) {
            (Some(Type::Str), _) | (_, Some(Type::Str)) => Some(Type::Str),
            (a, b) => a.and(b),
        },
        _ if op.is_comparison() => Some(Type::Bool),
        _ => Some(Type::Int),
    }
}
