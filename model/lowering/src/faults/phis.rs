//! Faults in the edges, order and types of PHIs.

use hakofuzz_core::Type;
use hakofuzz_ir::joinir::Role;
use hakofuzz_ir::mir::Function;
use hakofuzz_ir::{BlockId, Op, PhiInput};
use hakofuzz_lang::{Expr, Stmt};

use super::edit::{add_phi, edit_phis, predecessors};
use super::{Done, Site};
use crate::{EXIT, Fragment, LOOP_STEP};

/// A `continue` edge passes a value that was computed in another arm.
pub fn input_from_sibling_arm(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    let block = fragment.placement.block(*fragment.with_role(Role::Continue).last()?);
    edit_phis(function, block, |_, inputs| inputs[0].value = inputs[inputs.len() - 1].value);
    Some(())
}

/// Header PHIs get a back-edge input although no path through the body comes back.
pub fn phantom_latch(function: &mut Function, fragment: &Fragment, site: Site) -> Done {
    fragment.stmts(site.program).iter().find(|stmt| matches!(stmt, Stmt::Return(_)))?;
    for &id in fragment.order.iter().filter(|&&id| fragment.joinir[id].role.is_step()) {
        let header = fragment.placement.block(id);
        edit_phis(function, header, |_, inputs| {
            if let [entry] = inputs[..] {
                inputs.push(PhiInput { from: header, ..entry });
            }
        });
    }
    Some(())
}

/// The exit PHI keeps the input that it was seeded with, although a short-circuit moved the break edge.
pub fn placeholder_exit_edge(function: &mut Function, fragment: &Fragment, site: Site) -> Done {
    let program = site.program;
    fragment.stmts(program).iter().find(|stmt| {
        matches!(**stmt, Stmt::If(test, then, ..)
            if matches!(program[test], Expr::Logic(..)) && program.any_stmt(then, |inner| inner == Stmt::Break))
    })?;
    let exit = fragment.placement.block(EXIT);
    let body =
        function.successors(fragment.placement.block(LOOP_STEP)).into_iter().flatten().find(|&block| block != exit)?;
    edit_phis(function, exit, |_, inputs| {
        if inputs.iter().all(|input| input.from != body) {
            inputs.push(PhiInput { from: body, ..inputs[0] });
        }
    });
    Some(())
}

/// An operand of `&&` or `||` stays in the name map, and the next merge makes a PHI for it.
pub fn short_circuit_temporary_escapes(function: &mut Function, fragments: &[Fragment]) -> Done {
    let in_loop = |block| fragments.iter().any(|f| f.placement.block(LOOP_STEP) <= block && block <= last_block(f));
    let (temporary, merge) = function.block_ids().filter(|&block| !in_loop(block)).find_map(|first| {
        let [Some(a), Some(b)] = function.successors(first) else { return None };
        [(a, b), (b, a)].into_iter().find_map(|(second, shared)| match function[second][..] {
            [.., test, end] if matches!(end.op, Op::Branch(_, x, y) if x == shared || y == shared) => {
                Some((test.dst?, shared))
            }
            _ => None,
        })
    })?;
    add_phi(function, merge, temporary);
    Some(())
}

fn last_block(fragment: &Fragment) -> BlockId {
    fragment.placement.blocks.iter().copied().max().unwrap_or_default()
}

/// A body-local stays in the name map after the loop, and the next `if` makes a PHI for it.
pub fn body_local_outlives_loop(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    let local = fragment.placement.value(fragment.body_local()?)?;
    let arms = function.successors(fragment.placement.block(EXIT));
    arms[1]?;
    let merge = arms.into_iter().flatten().find(|&arm| predecessors(function, arm).len() > 1)?;
    add_phi(function, merge, local);
    Some(())
}

/// PHIs are made in the order of a hash set, which differs from one compilation to the next.
pub fn unstable_order(function: &mut Function, fragment: &Fragment, site: Site) -> Done {
    fragment.plan.other_carriers().get(1)?;
    function[fragment.placement.block(LOOP_STEP)][..fragment.plan.carriers.len()].rotate_left(site.runs % 2);
    Some(())
}

/// The PHI of a printed counter is typed as a string.
pub fn counter_typed_as_string(function: &mut Function, fragment: &Fragment, site: Site) -> Done {
    let phi = fragment.placement.value(fragment.loop_var_params()?.0)?;
    fragment.stmts(site.program).iter().find(|stmt| matches!(stmt, Stmt::Print(_)))?;
    function.hints.iter_mut().find(|(value, _)| *value == phi).map(|(_, ty)| *ty = Type::Str)
}
