//! Passes that remove statements, variables and methods.

use hakofuzz_core::Value;
use hakofuzz_lang::{BlockId, Expr, ExprId, MethodId, Program, Stmt, StmtId, VarId};

use crate::edit::Edit;
use crate::execution::{Execution, literal};
use hakofuzz_lang::shape::{self, Site};

/// Puts `new` in the place of a statement, if it is still in that block.
pub(crate) fn replace(program: &mut Program, block: BlockId, stmt: StmtId, new: &[StmtId]) {
    if let Some(index) = program.block(block).iter().position(|&other| other == stmt) {
        shape::splice(program, block, index, 1, new);
    }
}

/// Puts `part` in the place of the expression `id`. If it is a block, its statements go before those of `site`.
pub(crate) fn hoist(program: &mut Program, site: Site, id: ExprId, part: ExprId) {
    let (mut stmts, value) = shape::as_block(program, part);
    if let Some(value) = value {
        program[id] = program[value];
        stmts.push(site.stmt);
    }
    replace(program, site.block, site.stmt, &stmts);
}

pub(crate) fn remove_where(program: &mut Program, doomed: impl Fn(&Program, StmtId) -> bool) {
    for block in program.blocks.keys() {
        if program.block(block).iter().any(|&stmt| doomed(program, stmt)) {
            let kept: Vec<_> = program.block(block).iter().copied().filter(|&stmt| !doomed(program, stmt)).collect();
            program.set_block(block, kept);
        }
    }
}

/// Drops a method, if no static call names it. Without a method that an instance needs, a program is not sound.
pub(crate) fn drop_method(program: &mut Program, method: MethodId) {
    let mut called = program.entry == Some(method);
    program.walk_exprs(&mut |expr| called |= matches!(program[expr], Expr::Call(callee, ..) if callee == method));
    if !called && program.methods.is_valid(method) {
        program.retain_methods(|id| id != method);
    }
}

/// Code that never ran; then long runs of statements; then each statement, outer and later ones first, so that
/// uses go before their declarations; then methods.
pub(crate) fn removals(program: &Program, execution: &Execution) -> Vec<Edit> {
    let mut sites = shape::sites(program);
    let mut groups: Vec<Vec<StmtId>> =
        vec![sites.iter().map(|site| site.stmt).filter(|&stmt| !execution.ran(stmt)).collect()];
    for site in sites.iter().filter(|site| site.index == 0) {
        let stmts = program.block(site.block);
        let lengths =
            std::iter::successors(Some(stmts.len() / 2), |length| Some(length / 2)).take_while(|&length| length >= 12);
        groups.extend(lengths.flat_map(|length| stmts.rchunks(length).map(<[_]>::to_vec)));
    }
    let mut edits: Vec<Edit> = Vec::new();
    for mut group in groups {
        group.sort();
        edits.push(Edit::new("remove a run of statements", move |program| {
            remove_where(program, |_, stmt| group.binary_search(&stmt).is_ok())
        }));
    }
    // The parser numbers a statement after those inside it.
    sites.sort_by_key(|site| std::cmp::Reverse(site.stmt));
    edits.extend(
        sites
            .into_iter()
            .map(|site| Edit::new("remove a statement", move |program| replace(program, site.block, site.stmt, &[]))),
    );
    edits.extend(
        program
            .methods
            .keys()
            .rev()
            .map(|method| Edit::new("remove a method", move |program| drop_method(program, method))),
    );
    edits
}

/// Lets `heir` take over the reads and the assignments of a variable.
fn merge(program: &mut Program, var: VarId, heir: VarId) {
    for stmt in program.stmts.values_mut() {
        if let Stmt::Assign(target, _) | Stmt::Compound(_, target, _) = stmt
            && *target == var
        {
            *target = heir;
        }
    }
    substitute(program, var, Expr::Var(heir));
}

/// Removes a variable's declaration and assignments, and puts `by` wherever it is read.
pub(crate) fn substitute(program: &mut Program, var: VarId, by: Expr) {
    program.exprs.values_mut().filter(|expr| **expr == Expr::Var(var)).for_each(|expr| *expr = by);
    remove_where(program, |program, stmt| {
        program[stmt].assigned() == Some(var) || matches!(program[stmt], Stmt::Local(local, _) if local == var)
    });
}

/// Each variable replaced by its initialiser or its first value, or merged with another.
pub(crate) fn variables(program: &Program, execution: &Execution) -> Vec<Edit> {
    let (sites, mut edits) = (shape::sites(program), Vec::<Edit>::new());
    for site in sites.iter().rev() {
        let Stmt::Local(var, value) = program[site.stmt] else { continue };
        let Some(value) = value else {
            edits.push(Edit::new("replace a variable by null", move |program| {
                substitute(program, var, Expr::Literal(Value::Null))
            }));
            continue;
        };
        if let Some(seen) = execution.values(value).first().cloned() {
            edits.push(Edit::new("replace a variable by its first value", move |program| {
                let constant = literal(program, &seen);
                substitute(program, var, constant);
            }));
        }
        edits.push(Edit::new("replace a variable by its initialiser", move |program| {
            let reads = |expr| program.any_expr(expr, |inner| inner == Expr::Var(var));
            let mut inside = program.blocks_in(value).into_iter().flat_map(|block| shape::exprs_in(program, block));
            if !reads(value) && !inside.any(reads) {
                substitute(program, var, program[value]);
            }
        }));
        let others = sites.iter().filter(|other| {
            other.method == site.method
                && other.stmt != site.stmt
                && (other.block == site.block || other.parent.is_none())
        });
        for other in others.take(40) {
            if let Stmt::Local(heir, _) = program[other.stmt] {
                edits.push(Edit::new("merge two variables", move |program| merge(program, var, heir)));
            }
        }
    }
    edits
}
