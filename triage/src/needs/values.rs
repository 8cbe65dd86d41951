//! What the expressions of a program first gave in the reference.

use hakofuzz_core::{BinOp, Heap, Type, UnOp, Value};
use hakofuzz_lang::{Case, Evaluator, Expr, ExprId, Hooks, Program, Stmt, VarId, shape};
use rustc_hash::FxHashMap;

use super::construct::Kind;

#[derive(Default)]
pub(super) struct Values(FxHashMap<ExprId, Type>);

impl Hooks for Values {
    fn value(&mut self, expr: ExprId, value: Value, _: &Heap) -> Value {
        self.0.entry(expr).or_insert(value.ty());
        value
    }
}

impl Values {
    pub fn of(case: &Case) -> Self {
        let mut values = Self::default();
        Evaluator::default().run(&case.program, &[], case.nearby_limits(), &mut values);
        values
    }

    /// The same, with the types that the syntax suggests for code that never runs. That is compiled all the same.
    pub fn with_guesses(case: &Case) -> Self {
        let (program, mut values, mut vars) = (&case.program, Self::of(case), FxHashMap::default());
        program.walk_exprs(&mut |expr| {
            if let (Expr::Var(var), Some(ty)) = (program[expr], values.ty(expr)) {
                vars.entry(var).or_insert(ty);
            }
        });
        program.walk_stmts(&mut |stmt| {
            // Operands come after their operation in this list.
            for expr in shape::exprs_of(program, stmt).into_iter().rev() {
                if let Some(ty) = values.guess(program, expr, &vars) {
                    values.0.entry(expr).or_insert(ty);
                }
            }
            if let Stmt::Local(var, Some(value)) = program[stmt]
                && let Some(ty) = values.ty(value)
            {
                vars.entry(var).or_insert(ty);
            }
        });
        values
    }

    fn guess(&self, program: &Program, expr: ExprId, vars: &FxHashMap<VarId, Type>) -> Option<Type> {
        let is_text = |side| self.ty(side) == Some(Type::Str);
        match program[expr] {
            Expr::Literal(value) => Some(value.ty()),
            Expr::Var(var) => vars.get(&var).copied(),
            Expr::Binary(op, ..) if op.is_comparison() => Some(Type::Bool),
            Expr::Logic(..) | Expr::Unary(UnOp::Not, _) => Some(Type::Bool),
            Expr::Binary(BinOp::Add, a, b) if is_text(a) || is_text(b) => Some(Type::Str),
            Expr::Binary(_, a, _) | Expr::Unary(_, a) | Expr::Ternary(_, a, _) => self.ty(a),
            Expr::Builtin(builtin, _) => builtin.result(),
            Expr::Array(_) | Expr::NEW_ARRAY => Some(Type::Array),
            Expr::Map(_) | Expr::NEW_MAP => Some(Type::Map),
            Expr::New(..) => Some(Type::Object),
            _ => None,
        }
    }

    /// None if the expression never ran.
    pub fn ty(&self, expr: ExprId) -> Option<Type> {
        self.0.get(&expr).copied()
    }

    pub fn kind(&self, expr: ExprId) -> Option<Kind> {
        match self.ty(expr)? {
            Type::Bool => Some(Kind::Bool),
            Type::Float => Some(Kind::Float),
            Type::Null => Some(Kind::Null),
            Type::Array | Type::Map | Type::Object => Some(Kind::Reference),
            Type::Int | Type::Str => None,
        }
    }
}
