//! The pass that moves state out of the heap: a field, a map entry or an element becomes a local.

use std::collections::BTreeMap;

use hakofuzz_core::{Builtin, Returned, Value};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, ExprId, MethodId, Program, Stmt};

use crate::copy::fresh_var;
use crate::edit::Edit;
use crate::execution::{Execution, literal};
use crate::statements::replace;

/// A field, or an entry or element with a constant key, as one method names it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    method: MethodId,
    holder: String,
    key: String,
}

/// A read or a write of a cell.
#[derive(Clone, Copy)]
struct Access {
    site: Site,
    expr: ExprId,
    holder: ExprId,
    stored: Option<ExprId>,
}

/// Each cell as a local.
pub(crate) fn locals(program: &Program, execution: &Execution) -> Vec<Edit> {
    let sites = shape::sites(program);
    let mut cells = BTreeMap::<Cell, Vec<Access>>::new();
    for &site in &sites {
        for expr in shape::exprs_of(program, site.stmt) {
            let Some((holder, key, stored)) = access(program, expr) else { continue };
            let cell = Cell { method: site.method, holder: program.show_expr(holder).to_string(), key };
            cells.entry(cell).or_default().push(Access { site, expr, holder, stored });
        }
    }
    let mut edits = Vec::new();
    for (cell, accesses) in cells {
        let holder = program[accesses[0].holder];
        let declares = |site: &&Site| matches!(program[site.stmt], Stmt::Local(var, _) if holder == Expr::Var(var));
        let declaration = sites.iter().find(declares).copied();
        let given = declaration.and_then(|site| item(program, program[site.stmt].expr()?, &cell.key));
        let mut reads = accesses.iter().filter(|access| access.stored.is_none());
        let seen = reads.find_map(|read| execution.values(read.expr).first()).cloned().unwrap_or(Returned::Int(0));
        edits.push(Edit::new("turn a field, entry or element into a local", move |program| {
            let first = given.map(|given| program[given]).unwrap_or_else(|| literal(program, &seen));
            into_local(program, &accesses, declaration, first);
        }));
    }
    edits
}

/// Whether an expression reads or writes something that could be a local.
pub(crate) fn is_access(program: &Program, expr: ExprId) -> bool {
    access(program, expr).is_some()
}

/// The holder, the key and the value stored, if the expression reads or writes a cell.
fn access(program: &Program, expr: ExprId) -> Option<(ExprId, String, Option<ExprId>)> {
    use Builtin::{Get, GetField, Index, Set, SetField, SetIndex};
    match program[expr] {
        Expr::Field(holder, name) => Some((holder, program[name].to_owned(), None)),
        Expr::SetField(holder, name, value) => Some((holder, program[name].to_owned(), Some(value))),
        Expr::Builtin(Get | Index | GetField | Set | SetIndex | SetField, args) => {
            Some((program[args][0], key(program, program[args][1])?, program[args].get(2).copied()))
        }
        _ => None,
    }
}

fn key(program: &Program, expr: ExprId) -> Option<String> {
    match program[expr] {
        Expr::Literal(Value::Str(text)) => Some(program[text].to_owned()),
        Expr::Literal(Value::Int(index)) => Some(index.to_string()),
        _ => None,
    }
}

/// What an array or map literal holds under a key.
fn item(program: &Program, literal: ExprId, wanted: &str) -> Option<ExprId> {
    match program[literal] {
        Expr::Array(items) => program[items].get(wanted.parse::<usize>().ok()?).copied(),
        Expr::Map(entries) => {
            let mut entries = program[entries].chunks(2);
            entries.rfind(|entry| key(program, entry[0]).as_deref() == Some(wanted)).map(|entry| entry[1])
        }
        _ => None,
    }
}

/// Declares the local after the holder's `declaration`, or else at the start of the method.
fn into_local(program: &mut Program, accesses: &[Access], declaration: Option<Site>, first: Expr) {
    let method = accesses[0].site.method;
    let (var, first) = (fresh_var(program, method), program.exprs.push(first));
    let local = program.stmts.push(Stmt::Local(var, Some(first)));
    match declaration {
        Some(site) => replace(program, site.block, site.stmt, &[site.stmt, local]),
        None => shape::splice(program, program[method].body, 0, 0, &[local]),
    }
    for &Access { site, expr, stored, .. } in accesses {
        match stored {
            Some(value) if program[site.stmt] == Stmt::Expr(expr) => program[site.stmt] = Stmt::Assign(var, value),
            Some(value) => program[expr] = Expr::Assign(var, value),
            // As the target of `+=`, this reads back as a compound assignment.
            None => program[expr] = Expr::Var(var),
        }
    }
}

/// Arrays in place of all instances and maps, for a loop that takes any reference to stay on its route. Without a
/// loop, the kind of reference is kept, since it tells bugs apart.
pub(crate) fn arrays(program: &Program, _: &Execution) -> Vec<Edit> {
    let has_a_loop =
        program.methods.values().any(|method| program.any_stmt(method.body, |stmt| matches!(stmt, Stmt::Loop(..))));
    let applies = has_a_loop && program.methods.keys().all(|method| !shape::has_receiver(program, method));
    applies.then(|| Edit::new("use arrays for instances and maps", into_arrays)).into_iter().collect()
}

/// A store becomes `push`, and a read `length`.
fn into_arrays(program: &mut Program) {
    for expr in program.exprs.keys() {
        program[expr] = match (program[expr], access(program, expr)) {
            (Expr::New(..) | Expr::NEW_MAP | Expr::Map(_), _) => Expr::NEW_ARRAY,
            (_, Some((_, key, _))) if key.parse::<usize>().is_ok() => continue,
            (_, Some((holder, _, stored))) => {
                let builtin = if stored.is_some() { Builtin::Push } else { Builtin::Length };
                Expr::Builtin(builtin, program.expr_lists.add([holder].into_iter().chain(stored)))
            }
            _ => continue,
        };
    }
}
