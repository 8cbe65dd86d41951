//! Programs that a reduction must not slide into, because they read oddly.

use hakofuzz_core::{BinOp, Builtin, Value};
use hakofuzz_lang::{Expr, Program, Stmt, shape};

/// Whether the printed program means the same to a compiler that takes a line break for plain white space, and is
/// free of nonsense such as `(0).length()` in code that never runs.
pub(crate) fn is_plainly_written(program: &Program) -> bool {
    let mut sensible = true;
    program.walk_exprs(&mut |expr| {
        if let Expr::Builtin(builtin, args) = program[expr] {
            let is_number =
                matches!(program[program[args][0]], Expr::Literal(Value::Int(_) | Value::Bool(_) | Value::Null));
            sensible &= !is_number || builtin == Builtin::ToString;
        } else if let Expr::Binary(op, a, b) = program[expr] {
            sensible &= matches!(op, BinOp::Eq | BinOp::Ne)
                || ![a, b].iter().any(|&operand| program[operand] == Expr::Literal(Value::Null));
        }
    });
    sensible
        && shape::sites(program).iter().all(|site| match program[site.stmt] {
            Stmt::Expr(expr) => site.index == 0 || !program.show_expr(expr).to_string().starts_with(['(', '[', '-']),
            Stmt::Return(None) => site.index + 1 == program.block(site.block).len(),
            _ => true,
        })
}
