//! Edits that make an expression evaluate more than it should, or in another order.

use hakofuzz_core::{BinOp, Value};
use hakofuzz_lang::{Expr, ExprId, Program, Var, shape};

/// Makes `&&`, `||` or `?:` evaluate every operand, from left to right, by way of an array.
pub(super) fn make_eager(program: &mut Program, id: ExprId) {
    let operands = shape::operands(program, id);
    let kept: Vec<_> = operands.iter().map(|&operand| keep(program, operand)).collect();
    let result = match program[id] {
        Expr::Logic(op, ..) => Expr::Logic(op, kept[0].1, kept[1].1),
        _ => Expr::Ternary(kept[0].1, kept[1].1, kept[2].1),
    };
    run_first(program, id, &kept.iter().map(|&(store, _)| store).collect::<Vec<_>>(), result);
}

/// Makes an expression evaluate its first operand last.
pub(super) fn rotate_operands(program: &mut Program, id: ExprId) {
    let mut stores = Vec::new();
    for operand in shape::operands(program, id).into_iter().skip(1) {
        let value = program.exprs.push(program[operand]);
        let (store, read) = keep(program, value);
        program[operand] = program[read];
        stores.push(store);
    }
    run_first(program, id, &stores, program[id]);
}

/// An expression that stores a value in a new variable, and one that reads it.
fn keep(program: &mut Program, value: ExprId) -> (ExprId, ExprId) {
    let slot = program.methods.values().map(|method| method.slots).max().unwrap_or(0);
    program.methods.values_mut().for_each(|method| method.slots = slot + 1);
    let var = program.vars.push(Var { name: Default::default(), slot, annotation: None });
    (program.exprs.push(Expr::Assign(var, value)), program.exprs.push(Expr::Var(var)))
}

/// Replaces an expression by one that evaluates `first`, and then gives the value of `result`.
pub(super) fn run_first(program: &mut Program, id: ExprId, first: &[ExprId], result: Expr) {
    let first: Vec<_> = first.iter().map(|&expr| program.exprs.push(program[expr])).collect();
    let (first, result) = (program.expr_lists.add(first), program.exprs.push(result));
    let (array, null) = (program.exprs.push(Expr::Array(first)), program.exprs.push(Expr::Literal(Value::Null)));
    program[id] = Expr::Ternary(program.exprs.push(Expr::Binary(BinOp::Ne, array, null)), result, result);
}
