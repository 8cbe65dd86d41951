//! The pass that trims the wider statements and expressions, or trades them for those of the core subset.

use hakofuzz_core::{BinOp, Builtin, Float, List, Value};
use hakofuzz_lang::features::Feature;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, ExprId, Program, Stmt, TryForm};

use crate::edit::Edit;
use crate::execution::Execution;
use crate::matches;
use crate::statements::{hoist, replace};

/// Plainer forms of each wider construct.
pub(crate) fn plainer(program: &Program, _: &Execution) -> Vec<Edit> {
    let mut edits = Vec::new();
    for site in shape::sites(program) {
        if let Stmt::Try(body, Some(cleanup), _) = program[site.stmt] {
            edits.push(Edit::new("replace a `try` by its blocks", move |program| {
                let stmts = [program.block(body), program.block(cleanup)].concat();
                replace(program, site.block, site.stmt, &stmts);
            }));
            for kept in [None, Some(cleanup)] {
                edits.push(Edit::new("write a plainer `try`", move |program| {
                    program[site.stmt] = Stmt::Try(body, kept, TryForm::Try)
                }));
            }
        }
        if let Stmt::If(value, ..) | Stmt::Assign(_, value) = program[site.stmt] {
            edits.push(Edit::new("print a value", move |program| program[site.stmt] = Stmt::Print(value)));
        }
        for id in shape::exprs_of(program, site.stmt) {
            edits.extend(of_expr(program, site, id));
            // The way there may lead through a value that cannot be printed, such as a map.
            if let Expr::Builtin(..) | Expr::Field(..) = program[id] {
                let parts =
                    shape::operands(program, id).into_iter().flat_map(|operand| shape::operands(program, operand));
                edits.extend(parts.map(|part| {
                    Edit::new("replace an expression by a part", move |program| program[id] = program[part])
                }));
            }
        }
    }
    edits
}

fn of_expr(program: &Program, site: Site, id: ExprId) -> Vec<Edit> {
    let becomes = |name, new: Expr| Edit::new(name, move |program| program[id] = new);
    match program[id] {
        Expr::Match(_, arms) => matches::edits(program, site, id, arms),
        Expr::Block(_) => {
            vec![Edit::new("hoist the statements of a block", move |program| hoist(program, site, id, id))]
        }
        Expr::Suffixed(value, _) => vec![becomes("remove a suffix", Expr::Literal(Value::Int(value)))],
        Expr::Literal(Value::Float(value)) => [Value::Int(value.get() as i64), Value::Float(Float::new(PLAIN_FLOAT))]
            .map(|plain| becomes("use a plainer number", Expr::Literal(plain)))
            .into(),
        Expr::Update(op, target, value) => {
            vec![Edit::new("expand a compound assignment", move |program| expand(program, id, op, target, value))]
        }
        Expr::Map(entries) => {
            let fewer = program[entries].iter().step_by(2).map(|&key| without(id, key, 2));
            [becomes("empty a map", Expr::NEW_MAP)].into_iter().chain(fewer).collect()
        }
        Expr::NEW_MAP => vec![Edit::new("use a string for a map", move |program| {
            program[id] = Expr::Literal(Value::Str(program.texts.add("a")))
        })],
        Expr::Builtin(builtin, args) if !Feature::of_builtin(builtin).is_core() => {
            vec![Edit::new("use a plainer builtin", move |program| {
                program[id] = Expr::Builtin(Builtin::Length, program.expr_lists.add([program[args][0]]))
            })]
        }
        Expr::Check(items) | Expr::Array(items) => program[items].iter().map(|&item| without(id, item, 1)).collect(),
        _ => Vec::new(),
    }
}

/// The float that others are replaced by.
pub(crate) const PLAIN_FLOAT: f64 = 0.5;

/// A list without `length` items, from `first` on.
fn without(id: ExprId, first: ExprId, length: usize) -> Edit {
    Edit::new("remove an item", move |program| {
        let rebuild: fn(List<ExprId>) -> Expr = match program[id] {
            Expr::Map(_) => Expr::Map,
            Expr::Check(_) => Expr::Check,
            Expr::Array(_) => Expr::Array,
            _ => return,
        };
        let mut items = shape::operands(program, id);
        if let Some(index) = items.iter().position(|&item| item == first) {
            items.drain(index..index + length);
            program[id] = rebuild(program.expr_lists.add(items));
        }
    })
}

fn expand(program: &mut Program, id: ExprId, op: BinOp, target: ExprId, value: ExprId) {
    let new = program.exprs.push(Expr::Binary(op, target, value));
    program[id] = match program[target] {
        Expr::Field(holder, name) => Expr::SetField(holder, name, new),
        Expr::Builtin(Builtin::Index, args) => {
            let args = [&program[args], &[new]].concat();
            Expr::Builtin(Builtin::SetIndex, program.expr_lists.add(args))
        }
        _ => return,
    };
}
