//! Faults in scope resolution and in choosing carriers.

use hakofuzz_lang::{BlockId, Expr, Program, Stmt, VarId};

use super::{Done, Site};
use crate::Fragment;

/// Treats the carriers that fail `keep` as read-only.
fn keep_carriers(fragment: &mut Fragment, keep: impl Fn(VarId) -> bool) -> Done {
    let plan = &mut fragment.plan;
    plan.captured_env.extend(plan.carriers.extract_if(.., |&mut var| Some(var) != plan.loop_var && !keep(var)));
    Some(())
}

/// Carries the host variables that pass `test` as well.
fn add_carriers(fragment: &mut Fragment, site: Site, test: impl Fn(VarId) -> bool) -> Done {
    let plan = &mut fragment.plan;
    for &var in site.visible.iter().filter(|&&var| test(var)) {
        plan.condition_env.retain(|&other| other != var);
        plan.captured_env.retain(|&other| other != var);
        if !plan.carriers.contains(&var) {
            plan.carriers.push(var);
        }
    }
    Some(())
}

/// Only the loop variable is threaded through the loop.
pub fn only_the_loop_var(fragment: &mut Fragment, _: Site) -> Done {
    fragment.plan.loop_var?;
    keep_carriers(fragment, |_| false)
}

/// A variable counts as a carrier only if it is updated from itself.
pub fn only_self_updates(fragment: &mut Fragment, site: Site) -> Done {
    let stmts = fragment.stmts(site.program);
    keep_carriers(fragment, |var| {
        stmts.iter().filter(|stmt| stmt.assigned() == Some(var)).any(|stmt| match *stmt {
            Stmt::Assign(_, value) => site.program.any_expr(value, |expr| expr == Expr::Var(var)),
            _ => true,
        })
    })
}

/// Every variable in scope counts as a carrier.
pub fn every_variable_carried(fragment: &mut Fragment, site: Site) -> Done {
    add_carriers(fragment, site, |_| true)
}

/// Writes are matched by name, so a write to a shadowing local makes a carrier of the outer variable.
pub fn carriers_by_name(fragment: &mut Fragment, site: Site) -> Done {
    let written = fragment.stmts(site.program).into_iter().filter_map(Stmt::assigned);
    let names: Vec<_> = written.map(|var| site.program.name(var)).collect();
    add_carriers(fragment, site, |var| names.contains(&site.program.name(var)))
}

/// The host has one flat name map, so a local in a block overwrites the outer variable of its name.
pub fn flat_name_map(program: &mut Program) {
    let mut merged = Vec::new();
    for method in program.methods.values() {
        find_shadows(program, method.body, &mut program[method.params].to_vec(), &mut merged);
    }
    let outer = |var: VarId| merged.iter().find(|(inner, _)| *inner == var).map(|&(_, outer)| outer);
    for expr in program.exprs.values_mut() {
        if let Expr::Var(var) | Expr::Assign(var, _) = expr {
            *var = outer(*var).unwrap_or(*var);
        }
    }
    for stmt in program.stmts.values_mut() {
        match stmt {
            Stmt::Local(var, Some(value)) => {
                *stmt = outer(*var).map_or(Stmt::Local(*var, Some(*value)), |outer| Stmt::Assign(outer, *value))
            }
            Stmt::Assign(var, _) | Stmt::Compound(_, var, _) => *var = outer(*var).unwrap_or(*var),
            _ => {}
        }
    }
}

/// Pairs each shadowing local outside loops with the variable that it hides.
fn find_shadows(program: &Program, block: BlockId, visible: &mut Vec<VarId>, found: &mut Vec<(VarId, VarId)>) {
    let scope = visible.len();
    for &stmt in program.block(block) {
        match program[stmt] {
            Stmt::Local(var, Some(_)) => {
                match visible.iter().find(|&&outer| program.name(outer) == program.name(var)) {
                    Some(&outer) => found.push((var, outer)),
                    None => visible.push(var),
                }
            }
            Stmt::Loop(..) => {}
            other => other.blocks().for_each(|inner| find_shadows(program, inner, visible, found)),
        }
    }
    visible.truncate(scope);
}
