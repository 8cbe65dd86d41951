//! Mechanisms in which statements are misplaced, dropped or repeated, or a scope is lost.

use hakofuzz_core::UnOp;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, Stmt};

use super::experiment::Experiment;
use super::rewrite::run_first;

/// The most statements in a row that are tried as dropped.
const MAX_DROPPED: usize = 3;

pub(super) fn body_local_leaks(experiment: &mut Experiment, site: Site) -> bool {
    site.parent == site.in_loop && local_leaks(experiment, site)
}

pub(super) fn arm_local_leaks(experiment: &mut Experiment, site: Site) -> bool {
    site.parent != site.in_loop && local_leaks(experiment, site)
}

fn local_leaks(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    let Stmt::Local(var, _) = program[site.stmt] else { return false };
    let scope = shape::in_scope(program, &experiment.sites, &site);
    let Some(outer) = scope.into_iter().rfind(|&outer| program.name(outer) == program.name(var)) else { return false };
    experiment.edited(|edited| edited[var].slot = program[outer].slot)
}

pub(super) fn branch_inverted(experiment: &mut Experiment, site: Site) -> bool {
    let Stmt::If(condition, then, otherwise, form) = experiment.program[site.stmt] else { return false };
    experiment.program.any_expr(condition, |expr| matches!(expr, Expr::Unary(UnOp::Not, _)))
        && experiment.edited(|edited| {
            edited[site.stmt] = Stmt::If(edited.exprs.push(Expr::Unary(UnOp::Not, condition)), then, otherwise, form);
        })
}

pub(super) fn step_moved(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    let (Some(var), Some(outer)) = (program[site.stmt].assigned(), site.in_loop) else { return false };
    let last = program.block(site.block).len() - 1;
    let is_a_step = site.parent == Some(outer) && !experiment.reads(&[outer], &[var]).is_empty();
    is_a_step
        && site.index < last
        && experiment.edited(|edited| {
            shape::splice(edited, site.block, site.index, 1, &[]);
            shape::splice(edited, site.block, last, 0, &[site.stmt]);
        })
}

pub(super) fn statements_dropped(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    let following = program.block(site.block)[site.index..].iter().take(MAX_DROPPED);
    let most = following.take_while(|&&stmt| !matches!(program[stmt], Stmt::Local(..))).count();
    site.parent.is_some()
        && (1..=most)
            .any(|length| experiment.edited(|edited| shape::splice(edited, site.block, site.index, length, &[])))
}

pub(super) fn runs_twice(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    if let Stmt::Local(..) = program[site.stmt] {
        return false;
    }
    let mut calls = shape::exprs_of(program, site.stmt)
        .into_iter()
        .filter(|&expr| matches!(program[expr], Expr::Call(..) | Expr::Method(..) | Expr::New(..)));
    calls.any(|call| experiment.edited(|edited| run_first(edited, call, &[call], program[call])))
        || (site.in_loop.is_some()
            && experiment.edited(|edited| shape::splice(edited, site.block, site.index, 0, &[site.stmt])))
}

pub(super) fn speculated(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    let Stmt::If(condition, ..) = program[site.stmt] else { return false };
    let inside = shape::stmts_in(program, site.stmt).into_iter().skip(1).map(|inner| program[inner]);
    let assignments = inside.filter(|inner| matches!(inner, Stmt::Local(..) | Stmt::Assign(..) | Stmt::Compound(..)));
    let mut values = assignments.filter_map(Stmt::expr);
    values.any(|value| experiment.edited(|edited| run_first(edited, condition, &[value], program[condition])))
}
