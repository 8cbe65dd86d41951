//! Which of a program's values reach its output. A compiler may get any other wrong, and no test will tell.

use cranelift_entity::SecondaryMap;
use hakofuzz_core::{Float, Heap, Type, Value};
use hakofuzz_lang::{Case, Evaluator, Expr, ExprId, Hooks, Stmt, shape};

use crate::seeds::reprinted;

/// What became of an expression in a run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Fate {
    #[default]
    NotEvaluated,
    /// Another value would change nothing.
    Lost(Type),
    Observed(Type),
}

/// The type of each expression's last value.
#[derive(Default)]
struct Types(SecondaryMap<ExprId, Option<Type>>);

impl Hooks for Types {
    fn value(&mut self, expr: ExprId, value: Value, _: &Heap) -> Value {
        self.0[expr] = Some(value.ty());
        value
    }
}

/// Gives one expression a wrong value.
struct Spoil(ExprId);

impl Hooks for Spoil {
    fn value(&mut self, expr: ExprId, value: Value, _: &Heap) -> Value {
        match value {
            _ if expr != self.0 => value,
            Value::Int(number) => Value::Int(number.wrapping_add(1)),
            Value::Bool(truth) => Value::Bool(!truth),
            Value::Float(number) => Value::Float(Float::new(number.get() + 1.0)),
            Value::Null | Value::Str(_) | Value::Array(_) | Value::Map(_) | Value::Object(_) => Value::Int(1),
        }
    }
}

/// The fate of each expression, found by running the program with that one spoilt.
pub(crate) fn fates(case: &Case) -> SecondaryMap<ExprId, Fate> {
    let (mut evaluator, mut types, mut fates) = (Evaluator::default(), Types::default(), SecondaryMap::new());
    evaluator.run(&case.program, &[], case.nearby_limits(), &mut types);
    for (expr, ty) in types.0.iter().filter_map(|(expr, ty)| Some((expr, (*ty)?))) {
        let spoilt = evaluator.run(&case.program, &[], case.nearby_limits(), &mut Spoil(expr));
        fates[expr] = if spoilt == case.expected() { Fate::Lost(ty) } else { Fate::Observed(ty) };
    }
    fates
}

/// The program with a `print` after each assignment whose value is lost. None if it has no such assignment.
pub fn with_every_value_printed(case: &Case) -> Option<Case> {
    let (fates, mut program) = (fates(case), case.program.clone());
    for site in shape::sites(&case.program).into_iter().rev() {
        if let Stmt::Local(var, Some(value)) | Stmt::Assign(var, value) | Stmt::Compound(_, var, value) =
            program[site.stmt]
            && let Fate::Lost(Type::Int | Type::Bool | Type::Str | Type::Float | Type::Null) = fates[value]
        {
            let shown = program.exprs.push(Expr::Var(var));
            let print = program.stmts.push(Stmt::Print(shown));
            shape::splice(&mut program, site.block, site.index + 1, 0, &[print]);
        }
    }
    reprinted(&program).filter(|printing| printing.output != case.output)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeds::LIMITS;

    fn printed(body: &str) -> Option<String> {
        let case = Case::parse(format!("static box Main {{ main() {{ {body} return 0 }} }}"), LIMITS).unwrap();
        with_every_value_printed(&case).map(|case| case.output)
    }

    #[test]
    fn only_values_that_are_lost_are_printed() {
        assert_eq!(printed("local a = 1 + 2 a = 5 local b = a * 2 print(a)").unwrap(), "3\n10\n5\n");
        assert_eq!(printed("local a = 1 + 2 a = a + 5 print(a)"), None);
        assert_eq!(printed("local a = 1 if a > 1 { a = 7 } print(a)"), None);
    }
}
