//! What the expressions of a program first gave in the reference.

use hakofuzz_core::{Heap, Type, Value};
use hakofuzz_lang::{Case, Evaluator, ExprId, Hooks};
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
