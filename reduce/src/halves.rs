//! The pass that halves a large program. A compiler takes long over each candidate of that size, so few are made.

use hakofuzz_lang::{BlockId, Expr, MethodId, Program, Stmt, StmtId, shape};
use rustc_hash::FxHashSet;

use crate::edit::Edit;
use crate::execution::Execution;
use crate::statements::remove_where;

/// A program with no more statements than this is left to the other passes.
const SMALL: usize = 100;
/// How many of its longest blocks are cut, and into how many parts.
const BLOCKS: usize = 3;
const PARTS: [usize; 3] = [2, 4, 8];

/// Each half of a long block, then each quarter and eighth, together with the methods that only it calls.
pub(crate) fn cuts(program: &Program, _: &Execution) -> Vec<Edit> {
    let sites = shape::sites(program);
    if sites.len() <= SMALL {
        return Vec::new();
    }
    let mut blocks: Vec<BlockId> = sites.iter().filter(|site| site.index == 0).map(|site| site.block).collect();
    blocks.sort_by_key(|&block| std::cmp::Reverse(program.block(block).len()));
    let mut edits = Vec::new();
    for parts in PARTS {
        for stmts in blocks.iter().take(BLOCKS).map(|&block| program.block(block)).filter(|stmts| stmts.len() >= parts)
        {
            for part in stmts.rchunks(stmts.len().div_ceil(parts)).map(<[_]>::to_vec) {
                edits.push(Edit::new("remove a part of a long block", move |program| remove(program, &part)));
            }
        }
    }
    edits
}

/// Removes statements of one block, but for the declarations that what is left needs.
fn remove(program: &mut Program, part: &[StmtId]) {
    let inside: FxHashSet<_> = part.iter().flat_map(|&stmt| shape::stmts_in(program, stmt)).collect();
    let mut needed = FxHashSet::default();
    let note_variables = |needed: &mut FxHashSet<_>, stmt: StmtId| {
        needed.extend(program[stmt].assigned());
        for expr in shape::exprs_of(program, stmt) {
            if let Expr::Var(var) | Expr::Assign(var, _) = program[expr] {
                needed.insert(var);
            }
        }
    };
    let outside = shape::sites(program).into_iter().filter(|site| !inside.contains(&site.stmt));
    outside.for_each(|site| note_variables(&mut needed, site.stmt));
    let mut doomed = FxHashSet::default();
    for &stmt in part.iter().rev() {
        match program[stmt] {
            Stmt::Local(var, _) if needed.contains(&var) => note_variables(&mut needed, stmt),
            _ => _ = doomed.insert(stmt),
        }
    }
    let was_called = called(program);
    remove_where(program, |_, stmt| doomed.contains(&stmt));
    let is_called = called(program);
    // A method that nothing called before may be what the compiler trips over.
    let kept =
        reached_from(program, program.methods.keys().filter(|id| is_called.contains(id) || !was_called.contains(id)));
    program.retain_methods(|id| kept.contains(&id));
}

/// The methods that may run: the entry, those of instances, and all that these call.
fn called(program: &Program) -> FxHashSet<MethodId> {
    reached_from(
        program,
        program.methods.keys().filter(|&id| program.entry == Some(id) || shape::has_receiver(program, id)),
    )
}

fn reached_from(program: &Program, roots: impl Iterator<Item = MethodId>) -> FxHashSet<MethodId> {
    let mut waiting: Vec<_> = roots.collect();
    let mut reached: FxHashSet<_> = waiting.iter().copied().collect();
    while let Some(method) = waiting.pop() {
        program.walk_exprs_in(program[method].body, &mut |expr| match program[expr] {
            Expr::Call(callee, ..) if reached.insert(callee) => waiting.push(callee),
            _ => {}
        });
    }
    reached
}
