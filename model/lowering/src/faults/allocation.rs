//! Faults in handing out ids.

use hakofuzz_ir::joinir::JoinInst;
use hakofuzz_ir::mir::Function;
use hakofuzz_ir::{Op, ValueId};

use super::edit::replacing;
use super::{Done, Site};
use crate::{EXIT, Fragment, LOOP_STEP, MAIN};

/// The frontend and the lowerer each count from 0, in the orders of December 2025. The frontend numbers the loop
/// variable, the condition variables, the other unwritten variables, and then every host variable again as a
/// possible carrier. The lowerer also spends ids on parameters for `loop_step`.
pub fn two_counters(fragment: &mut Fragment, site: Site) -> Done {
    let plan = &fragment.plan;
    let mut host: Vec<_> = site.visible.iter().copied().filter(|&var| Some(var) != plan.loop_var).collect();
    host.sort_by_key(|&var| site.program.name(var));
    let unwritten = host.iter().filter(|var| !plan.carriers.contains(var) && !plan.condition_env.contains(var));
    let order: Vec<_> = plan.loop_var.iter().chain(&plan.condition_env).chain(unwritten).chain(&host).collect();

    let bound = fragment
        .boundary
        .condition_bindings
        .iter()
        .map(|b| (b.join_value, order.iter().position(|&&var| var == b.var)));
    let carried = fragment
        .boundary
        .exit_bindings
        .iter()
        .map(|b| (b.join_exit_value, order.iter().rposition(|&&var| var == b.var)));
    let frontend: Vec<_> = bound.chain(carried).collect();
    let (named, carriers) = (frontend.len() as u32, plan.carriers.len() as u32);
    fragment.rename(|id| match frontend.iter().find(|(old, _)| *old == id) {
        Some((_, position)) => ValueId(position.unwrap_or_default() as u32),
        None if id.0 <= named + carriers => ValueId(id.0 - named),
        None => ValueId(id.0 - named + carriers),
    });
    Some(())
}

/// Body-locals are numbered without leaving room for the carriers.
pub fn body_local_shares_id(fragment: &mut Fragment, _: Site) -> Done {
    fragment.plan.other_carriers().first()?;
    fragment.rename(replacing(fragment.body_local()?, *fragment.joinir[LOOP_STEP].params.last()?));
    Some(())
}

/// The break test is lowered with a counter of its own, which starts at the first Local id again.
pub fn private_counter(fragment: &mut Fragment, _: Site) -> Done {
    let body = &fragment.joinir[LOOP_STEP].body;
    let mut tests = body.split_inclusive(|inst| matches!(inst, JoinInst::Jump(EXIT, ..)));
    let temporaries: Vec<_> = tests
        .nth(1)
        .filter(|test| matches!(test.last(), Some(JoinInst::Jump(EXIT, ..))))?
        .iter()
        .filter_map(|inst| inst.dst())
        .collect();
    fragment.rename(|id| temporaries.iter().position(|&old| old == id).map_or(id, |at| ValueId(1000 + at as u32)));
    Some(())
}

/// The exit PHI takes its id from a module-wide counter, which the function's own ids know nothing of.
pub fn exit_phi_from_module_counter(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    fragment.plan.carriers.first()?;
    let rename = replacing(function[fragment.placement.block(EXIT)].first()?.dst?, ValueId(0));
    for inst in function.blocks.iter_mut().flatten() {
        inst.dst = inst.dst.map(rename);
        inst.op.rewrite(&mut function.lists, rename);
        if let Op::Phi(inputs) = inst.op {
            function.inputs[inputs].iter_mut().for_each(|input| input.value = rename(input.value));
        }
    }
    Some(())
}

/// The parameters of `main` come from the Local region.
pub fn params_as_locals(fragment: &mut Fragment, _: Site) -> Done {
    let (params, first) = (fragment.joinir[MAIN].params.clone(), fragment.unused_id().0);
    fragment.rename(|id| params.iter().position(|&param| param == id).map_or(id, |at| ValueId(first + at as u32)));
    Some(())
}

/// Where the step differs by arm, its constant gets an id and is never emitted.
pub fn constant_never_emitted(fragment: &mut Fragment, _: Site) -> Done {
    let step = fragment.values_of(fragment.plan.loop_var?).nth(1)?;
    let Op::Binary(_, _, amount) = fragment.op_of(step)? else { return None };
    matches!(fragment.op_of(amount)?, Op::Const(_)).then(|| fragment.redefine(amount, &[]))
}
