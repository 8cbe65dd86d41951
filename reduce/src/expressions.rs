//! Passes that simplify expressions and shrink constants, with the values that the reference saw.

use hakofuzz_core::{BinOp, Returned, Value};
use hakofuzz_lang::{Expr, ExprId, Program, Stmt};

use crate::edit::Edit;
use crate::execution::{Execution, literal};
use hakofuzz_lang::shape;

fn constant(id: ExprId, value: Returned) -> Edit {
    Edit::new("replace an expression by a constant", move |program| program[id] = literal(program, &value))
}

/// Each expression replaced by a constant or by one of its operands, and each condition by a plain comparison.
pub(crate) fn simplifications(program: &Program, execution: &Execution) -> Vec<Edit> {
    let (sites, mut edits) = (shape::sites(program), Vec::<Edit>::new());
    for site in &sites {
        let tests = matches!(program[site.stmt], Stmt::If(..) | Stmt::Loop(..));
        for id in shape::exprs_of(program, site.stmt) {
            if matches!(program[id], Expr::Literal(Value::Int(_))) {
                continue;
            }
            let seen = execution.values(id);
            let is_test = tests && (program[site.stmt].expr() == Some(id) || matches!(seen, [Returned::Bool(_), ..]));
            let operands = shape::operands(program, id).into_iter().map(|operand| {
                Edit::new("replace an expression by its operand", move |program| program[id] = program[operand])
            });
            if is_test {
                edits.extend(operands);
                // The newest variable is most often the loop's counter.
                for var in shape::in_scope(program, &sites, site).into_iter().rev().take(2) {
                    for (op, bound) in [(BinOp::Lt, 1), (BinOp::Lt, 0), (BinOp::Gt, 0), (BinOp::Lt, 9)] {
                        edits.push(Edit::new("replace a condition by a comparison", move |program| {
                            let (var, bound) = (
                                program.exprs.push(Expr::Var(var)),
                                program.exprs.push(Expr::Literal(Value::Int(bound))),
                            );
                            program[id] = Expr::Binary(op, var, bound);
                        }));
                    }
                }
                continue;
            }
            let mut values = vec![Returned::Int(0), Returned::Int(1)];
            values.extend(seen.iter().filter(|value| !matches!(value, Returned::Int(..=1))).cloned());
            edits.extend(values.into_iter().map(|value| constant(id, value)));
            edits.extend(operands);
            if let Expr::Array(items) = program[id] {
                edits.push(Edit::new("empty an array", move |program| program[id] = Expr::NEW_ARRAY));
                edits.push(Edit::new("keep the first item of an array", move |program| {
                    program[id] = Expr::Array(program.expr_lists.add(program[items].first().copied()))
                }));
            }
        }
    }
    edits
}

/// Smaller numbers, which also shortens loops, and shorter strings.
pub(crate) fn constants(program: &Program, _: &Execution) -> Vec<Edit> {
    let mut edits = Vec::new();
    program.walk_exprs(&mut |id| match program[id] {
        Expr::Literal(Value::Int(value)) => {
            let mut smaller = vec![0, 1, 2, value / 2, value - 1];
            smaller.retain(|&other| (0..value).contains(&other));
            smaller.sort_unstable();
            smaller.dedup();
            edits.extend(smaller.into_iter().map(|other| constant(id, Returned::Int(other))));
        }
        Expr::Literal(Value::Str(text)) => {
            let chars: Vec<_> = program[text].chars().collect();
            let (half, all) = (chars.len() / 2, chars.len());
            let parts = [0..0, 0..half, half..all, 0..all.saturating_sub(1), 1.min(all)..all]
                .map(|part| chars[part].iter().collect());
            edits.extend(["a".to_owned()].into_iter().chain(parts).map(|text| constant(id, Returned::Str(text))));
        }
        _ => {}
    });
    edits
}
