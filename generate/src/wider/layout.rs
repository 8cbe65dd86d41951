//! Programs that mean the same whether or not a line break ends a statement.

use hakofuzz_lang::{Expr, ExprId, Program, Stmt, shape};

/// Whether an expression at the start of a line could be read as going on with the line before.
pub(super) fn continues_a_line(program: &Program, expr: ExprId) -> bool {
    matches!(program[expr], Expr::Block(_)) || program.show_expr(expr).to_string().starts_with(['(', '[', '-', '%'])
}

/// Whether no statement, and no value of a block, could be read as a part of the statement before it.
pub(crate) fn needs_no_line_breaks(program: &Program) -> bool {
    let mut starts = Vec::new();
    for site in shape::sites(program) {
        if let Stmt::Expr(expr) = program[site.stmt] {
            starts.push(expr);
        }
    }
    program.walk_exprs(&mut |expr| {
        if let Expr::Block(block) = program[expr] {
            starts.extend(program[block].value);
        }
    });
    !starts.into_iter().any(|expr| continues_a_line(program, expr))
}
