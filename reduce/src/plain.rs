//! Programs that a reduction must not slide into, because they read oddly.

use hakofuzz_core::{BinOp, Builtin, Value};
use hakofuzz_lang::{Expr, ExprId, MethodKind, Program, Stmt, shape};

/// Whether the printed program means the same to a compiler that takes a line break for plain white space, and is
/// free of nonsense such as `(0).length()` in code that never runs.
pub(crate) fn is_plainly_written(program: &Program) -> bool {
    let mut sensible = true;
    program.walk_exprs(&mut |expr| sensible &= is_sensible(program, expr));
    sensible
        && shape::sites(program).iter().all(|site| match program[site.stmt] {
            Stmt::Expr(expr) if site.index > 0 => {
                !matches!(program[expr], Expr::Block(_)) && !shape::continues_a_line(program, expr)
            }
            Stmt::Return(None) => site.index + 1 == program.block(site.block).len(),
            _ => true,
        })
}

fn is_sensible(program: &Program, expr: ExprId) -> bool {
    let is_literal = |expr: ExprId| matches!(program[expr], Expr::Literal(_));
    match program[expr] {
        Expr::Builtin(builtin, args) => {
            let receiver = program[program[args][0]];
            let is_number = matches!(receiver, Expr::Literal(value) if !matches!(value, Value::Str(_)));
            !is_number || builtin == Builtin::ToString
        }
        Expr::Binary(op, a, b) => {
            matches!(op, BinOp::Eq | BinOp::Ne)
                || [a, b].iter().all(|&side| program[side] != Expr::Literal(Value::Null))
        }
        Expr::Field(holder, _) | Expr::SetField(holder, ..) => !is_literal(holder),
        Expr::Method(name, args) => {
            let is_declared = program.methods.values().any(|method| program[method.name] == program[name]);
            matches!(&program[name], "is" | "as") || (is_declared && !is_literal(program[args][0]))
        }
        Expr::New(class, args) => {
            let births =
                program.methods.values().filter(|method| method.owner == class && method.kind == MethodKind::Birth);
            let arities: Vec<_> = births.map(|birth| birth.params.len()).collect();
            arities.contains(&args.len()) || (arities.is_empty() && args.is_empty())
        }
        Expr::Block(block) => {
            let is_first = program.block(program[block].body).is_empty();
            is_first || program[block].value.is_none_or(|value| !shape::continues_a_line(program, value))
        }
        _ => true,
    }
}
