//! Passes that take control flow apart: flattening, inlining, and trading a construct for a plainer one.

use hakofuzz_core::{UnOp, Value};
use hakofuzz_lang::{BlockId, Expr, ExprId, IfForm, Invocation, MethodId, Program, Stmt, StmtId};

use crate::edit::Edit;
use crate::execution::Execution;
use crate::statements::{drop_method, replace};
use hakofuzz_lang::shape::{self, Site};

/// A statement replaced by the contents of one of its blocks, with or without the exits that end it.
fn unwrap(site: Site, block: BlockId, keeps_exits: bool) -> Edit {
    Edit::new("replace a statement by its block", move |program| {
        let kept = |stmt: &StmtId| keeps_exits || !matches!(program[*stmt], Stmt::Break | Stmt::Continue);
        let inner: Vec<_> = program.block(block).iter().copied().filter(kept).collect();
        replace(program, site.block, site.stmt, &inner);
    })
}

fn negation(program: &mut Program, condition: ExprId) -> ExprId {
    let opposite = match program[condition] {
        Expr::Unary(UnOp::Not, inner) => return inner,
        Expr::Binary(op, a, b) => op.negated().map(|op| Expr::Binary(op, a, b)),
        _ => None,
    };
    program.exprs.push(opposite.unwrap_or(Expr::Unary(UnOp::Not, condition)))
}

/// The callee's body in place of the statement that calls it, with its parameters as locals.
fn inline(program: &mut Program, site: Site, call: ExprId) {
    let Expr::Call(callee, args, _) = program[call] else { return };
    let (params, args) = (program[program[callee].params].to_vec(), program[args].to_vec());
    let mut stmts: Vec<_> =
        params.into_iter().zip(args).map(|(param, arg)| program.stmts.push(Stmt::Local(param, Some(arg)))).collect();
    stmts.extend(program.block(program[callee].body));
    if program[site.stmt] != Stmt::Return(Some(call)) {
        let result =
            stmts.pop_if(|last| matches!(program[*last], Stmt::Return(_))).and_then(|last| program[last].expr());
        program[call] = result.map_or(Expr::Literal(Value::Null), |result| program[result]);
        stmts.extend((program[site.stmt] != Stmt::Expr(call)).then_some(site.stmt));
    }
    replace(program, site.block, site.stmt, &stmts);
    let nothing = program.add_block([]);
    program[callee].body = nothing;
    drop_method(program, callee);
}

/// `main` given the body of another method, whose box it takes over, so that `me` still means the same.
fn promote(program: &mut Program, work: MethodId) {
    let Some(entry) = program.entry.replace(work) else { return };
    let owner = program[work].owner;
    (program[owner], program[work].name) = (program[program[entry].owner], program[entry].name);
    drop_method(program, entry);
}

pub(crate) fn into_main(program: &Program) -> Option<Edit> {
    Invocation::packaged_in(program)
        .map(|work| Edit::new("move the work into `main`", move |program| promote(program, work)))
}

/// Branches and loops replaced by their contents, and calls by their methods.
pub(crate) fn flattenings(program: &Program, _: &Execution) -> Vec<Edit> {
    let (sites, mut edits) = (shape::sites(program), Vec::new());
    for &site in &sites {
        let stmt = program[site.stmt];
        edits.extend(stmt.blocks().map(|block| unwrap(site, block, !matches!(stmt, Stmt::Loop(..)))));
        if let Stmt::If(condition, then, Some(otherwise), _) = stmt {
            edits.push(Edit::new("drop an `else`", move |program| {
                program[site.stmt] = Stmt::If(condition, then, None, IfForm::Plain)
            }));
            edits.push(Edit::new("keep only an `else`", move |program| {
                program[site.stmt] = Stmt::If(negation(program, condition), otherwise, None, IfForm::Plain)
            }));
        }
    }
    let calls =
        sites.iter().flat_map(|&site| shape::exprs_of(program, site.stmt).into_iter().map(move |expr| (site, expr)));
    let calls: Vec<_> = calls.filter(|&(_, expr)| matches!(program[expr], Expr::Call(..))).collect();
    for &(site, call) in &calls {
        let callee = |expr: ExprId| if let Expr::Call(callee, ..) = program[expr] { Some(callee) } else { None };
        if calls.iter().filter(|&&(_, other)| callee(other) == callee(call)).count() == 1
            && callee(call) != Some(site.method)
        {
            edits.push(Edit::of_methods("inline a call", program, move |program| inline(program, site, call)));
        }
    }
    edits
}

/// Statements moved outwards, and constructs traded for plainer ones.
pub(crate) fn rearrangements(program: &Program, _: &Execution) -> Vec<Edit> {
    let (sites, mut edits) = (shape::sites(program), Vec::<Edit>::new());
    for &site in &sites {
        let stmt = program[site.stmt];
        let mut replace_by =
            |new: Stmt| edits.push(Edit::new("use a plainer statement", move |program| program[site.stmt] = new));
        match stmt {
            Stmt::Return(_) | Stmt::Continue if site.in_loop.is_some() => replace_by(Stmt::Break),
            Stmt::Expr(value) => replace_by(Stmt::Print(value)),
            Stmt::Return(Some(value)) => replace_by(Stmt::Print(value)),
            Stmt::If(condition, then, Some(otherwise), form) => {
                edits.push(Edit::new("swap the arms of an `if`", move |program| {
                    program[site.stmt] = Stmt::If(negation(program, condition), otherwise, Some(then), form)
                }));
                // The else arm of an `if` that exits can follow it.
                edits.push(Edit::new("move an `else` after its `if`", move |program| {
                    program[site.stmt] = Stmt::If(condition, then, None, IfForm::Plain);
                    let stmts: Vec<_> =
                        [site.stmt].into_iter().chain(program.block(otherwise).iter().copied()).collect();
                    replace(program, site.block, site.stmt, &stmts);
                }));
            }
            Stmt::Loop(condition, body, form) if program[condition] == Expr::Literal(Value::Bool(true)) => {
                for &first in program.block(body) {
                    if let Stmt::If(done, then, None, _) = program[first]
                        && program.any_stmt(then, |stmt| stmt == Stmt::Break)
                    {
                        edits.push(Edit::new("move an exit test into the loop header", move |program| {
                            program[site.stmt] = Stmt::Loop(negation(program, done), body, form);
                            replace(program, body, first, &[]);
                        }));
                    }
                }
            }
            _ => {}
        }
        if let Some(&outer) = sites.iter().find(|outer| Some(outer.stmt) == site.parent) {
            for order in [[site.stmt, outer.stmt], [outer.stmt, site.stmt]] {
                edits.push(Edit::new("move a statement outwards", move |program| {
                    if program.block(site.block).contains(&site.stmt)
                        && program.block(outer.block).contains(&outer.stmt)
                    {
                        replace(program, site.block, site.stmt, &[]);
                        replace(program, outer.block, outer.stmt, &order);
                    }
                }));
            }
        }
    }
    edits
}
