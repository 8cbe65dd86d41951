//! Mechanisms in which a variable has a value that it had earlier.

use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, Stmt};

use super::experiment::Experiment;
use super::rollback::Moment;

pub(super) fn condition_reads_initial(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    let Stmt::Loop(..) = program[site.stmt] else { return false };
    let carried = experiment.carried(site.stmt);
    // A condition follows one of its variables, which the compiler takes for the counter.
    shape::exprs_of(program, site.stmt).into_iter().any(|expr| {
        let Expr::Var(counter) = program[expr] else { return false };
        let stale: Vec<_> = carried.iter().copied().filter(|&var| var != counter).collect();
        experiment.with_stale_reads(Moment::Before(site.stmt), experiment.reads(&[site.stmt], &stale))
    })
}

pub(super) fn arm_reads_stale(experiment: &mut Experiment, site: Site) -> bool {
    let Stmt::If(..) = experiment.program[site.stmt] else { return false };
    let inside = &shape::stmts_in(experiment.program, site.stmt)[1..];
    experiment.with_stale_reads(Moment::Before(site.stmt), experiment.reads(inside, &experiment.carried(site.stmt)))
}

pub(super) fn break_loses_updates(experiment: &mut Experiment, site: Site) -> bool {
    exit_loses_updates(experiment, site, Stmt::Break)
}

pub(super) fn continue_loses_updates(experiment: &mut Experiment, site: Site) -> bool {
    exit_loses_updates(experiment, site, Stmt::Continue)
}

fn exit_loses_updates(experiment: &mut Experiment, site: Site, exit: Stmt) -> bool {
    let program = experiment.program;
    let Stmt::Loop(_, body, _) = program[site.stmt] else { return false };
    let exits = experiment.sites.iter().filter(|inner| inner.in_loop == Some(site.stmt) && program[inner.stmt] == exit);
    let exits: Vec<_> = exits.map(|inner| Moment::Before(inner.stmt)).collect();
    experiment.with_reverted(Moment::Start(body), &exits, &experiment.carried(site.stmt))
}

pub(super) fn if_resets_carriers(experiment: &mut Experiment, site: Site) -> bool {
    let program = experiment.program;
    let (branch @ Stmt::If(..), Some(outer)) = (program[site.stmt], site.in_loop) else { return false };
    branch.blocks().any(|arm| {
        let Some(&last) = program.block(arm).last().filter(|&&last| !program[last].is_exit()) else { return false };
        let assigned: Vec<_> = program.block(arm).iter().flat_map(|&stmt| shape::written_in(program, stmt)).collect();
        let untouched: Vec<_> = experiment.carried(outer).into_iter().filter(|var| !assigned.contains(var)).collect();
        experiment.with_reverted(Moment::Before(outer), &[Moment::After(last)], &untouched)
    })
}

pub(super) fn not_carried(experiment: &mut Experiment, site: Site) -> bool {
    let Stmt::Loop(_, body, _) = experiment.program[site.stmt] else { return false };
    let (before, carried) = (Moment::Before(site.stmt), experiment.carried(site.stmt));
    experiment.with_reverted(before, &[Moment::Start(body)], &carried)
        || experiment.with_reverted(before, &[Moment::Start(body), Moment::After(site.stmt)], &carried)
}

pub(super) fn lost_after_loop(experiment: &mut Experiment, site: Site) -> bool {
    let Stmt::Loop(_, body, _) = experiment.program[site.stmt] else { return false };
    let (after, carried) = ([Moment::After(site.stmt)], experiment.carried(site.stmt));
    experiment.with_reverted(Moment::Before(site.stmt), &after, &carried)
        || experiment.with_reverted(Moment::Start(body), &after, &carried)
}

pub(super) fn reads_iteration_start(experiment: &mut Experiment, site: Site) -> bool {
    let Some(outer) = site.in_loop else { return false };
    let Stmt::Loop(_, body, _) = experiment.program[outer] else { return false };
    experiment.with_stale_reads(Moment::Start(body), experiment.reads(&[site.stmt], &experiment.carried(outer)))
}
