//! Mechanisms in which an expression evaluates too much, too little or something else.

use hakofuzz_core::{BinOp, Value};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, Stmt};

use super::experiment::Experiment;
use super::rewrite::{make_eager, rotate_operands};

pub(super) fn eager_logic(experiment: &mut Experiment, site: Site) -> bool {
    eager(experiment, site, |expr| matches!(expr, Expr::Logic(..)))
}

pub(super) fn eager_ternary(experiment: &mut Experiment, site: Site) -> bool {
    eager(experiment, site, |expr| matches!(expr, Expr::Ternary(..)))
}

fn eager(experiment: &mut Experiment, site: Site, is_lazy: fn(Expr) -> bool) -> bool {
    let program = experiment.program;
    let lazy_in = |site: Site| shape::exprs_of(program, site.stmt).into_iter().filter(|&expr| is_lazy(program[expr]));
    if site.stmt == experiment.sites[0].stmt {
        // Once for each program: every value in a loop at once, as a compiler would do it.
        let computes =
            |site: &&Site| site.in_loop.is_some() && !matches!(program[site.stmt], Stmt::If(..) | Stmt::Loop(..));
        let all: Vec<_> = experiment.sites.iter().filter(computes).flat_map(|&site| lazy_in(site)).collect();
        if all.len() > 1 && experiment.edited(|edited| all.iter().for_each(|&expr| make_eager(edited, expr))) {
            return true;
        }
    }
    lazy_in(site).any(|expr| experiment.edited(|edited| make_eager(edited, expr)))
}

pub(super) fn operands_reordered(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    // What `+=` assigns to must stay a field or an element.
    let root = program[site.stmt].expr().map(|root| program[root]);
    let target = if let Some(Expr::Update(_, target, _)) = root { Some(target) } else { None };
    shape::exprs_of(program, site.stmt).into_iter().any(|id| {
        matches!(program[id], Expr::Binary(..) | Expr::Call(..) | Expr::Builtin(..) | Expr::Method(..) | Expr::New(..))
            && Some(id) != target
            && program.any_expr(id, |inner| matches!(inner, Expr::Call(..) | Expr::Method(..) | Expr::Assign(..)))
            && experiment.edited(|edited| rotate_operands(edited, id))
    })
}

pub(super) fn grouped_assignment_lost(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    replaced(experiment, site, |expr| match expr {
        Expr::Assign(_, value) => vec![program[value]],
        _ => Vec::new(),
    })
}

pub(super) fn operand_ignored(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    replaced(experiment, site, |expr| match expr {
        Expr::Logic(_, a, b) => vec![program[a], program[b]],
        _ => Vec::new(),
    })
}

pub(super) fn expression_replaced(experiment: &mut Experiment, site: Site) -> bool {
    let is_near_a_loop = site.in_loop.is_some() || matches!(experiment.program[site.stmt], Stmt::Loop(..));
    is_near_a_loop
        && replaced(experiment, site, |expr| match expr {
            Expr::Literal(Value::Int(_)) => [0, 1, -1].map(|n| Expr::Literal(Value::Int(n))).into(),
            Expr::Binary(op, a, b) => {
                let ops: &[_] = if op.is_comparison() { &BinOp::COMPARISONS } else { &[BinOp::Add, BinOp::Sub] };
                ops.iter().map(|&op| Expr::Binary(op, a, b)).chain([Expr::Binary(op, b, a)]).collect()
            }
            _ => Vec::new(),
        })
}

/// Tries each expression of a statement replaced by each of its `alternatives`.
fn replaced(experiment: &mut Experiment, site: Site, alternatives: impl Fn(Expr) -> Vec<Expr>) -> bool {
    let program = experiment.program;
    shape::exprs_of(program, site.stmt).into_iter().any(|id| {
        alternatives(program[id])
            .into_iter()
            .any(|new| new != program[id] && experiment.edited(|edited| edited[id] = new))
    })
}
