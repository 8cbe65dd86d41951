//! Faults in lowering steps, updates and tests to JoinIR.

use hakofuzz_core::{BinOp, Value};
use hakofuzz_ir::joinir::{JoinInst, Role};
use hakofuzz_ir::{Inst, Op};
use hakofuzz_lang::Stmt;

use super::edit::replacing;
use super::{Done, Site};
use crate::{Fragment, LOOP_STEP};

/// An `if` loop with one carrier falls to the simple-while template, which prints the counter and ignores the `if`.
pub fn simple_while_template(fragment: &mut Fragment, _: Site) -> Done {
    let (counter, _) = fragment.loop_var_params().filter(|_| fragment.plan.other_carriers().len() == 1)?;
    let body = &mut fragment.joinir[LOOP_STEP].body;
    let first = body.iter().position(|inst| matches!(inst, JoinInst::Compute(Inst { op: Op::Select(..), .. })))?;
    for inst in body.iter_mut() {
        if let JoinInst::Compute(Inst { dst, op: Op::Select(_, _, otherwise) }) = *inst {
            *inst = JoinInst::Compute(Inst { dst, op: Op::Copy(otherwise) });
        }
    }
    body.insert(first, JoinInst::Compute(Inst { dst: None, op: Op::Print(counter) }));
    Some(())
}

/// The written update is ignored: a carrier called `count` gains 1, and any other gains the loop variable.
pub fn update_by_name(fragment: &mut Fragment, site: Site) -> Done {
    let (counter, _) = fragment.loop_var_params()?;
    let var = *fragment.plan.other_carriers().first()?;
    let update = fragment.values_of(var).next()?;
    let Op::Binary(BinOp::Add, old, _) = fragment.op_of(update)? else { return None };
    let amount = if site.program.name(var) == "count" { Op::Const(Value::Int(1)) } else { Op::Copy(counter) };
    let id = fragment.unused_id();
    fragment.redefine(update, &[(id, amount), (update, Op::Binary(BinOp::Add, old, id))]);
    Some(())
}

/// The body-local that the break tests is computed only once, from the counter's first value.
pub fn stale_body_local(fragment: &mut Fragment, _: Site) -> Done {
    let ((counter, initial), local) = (fragment.loop_var_params()?, fragment.body_local()?);
    let body = &mut fragment.joinir.functions[LOOP_STEP.0 as usize].body;
    let header = body.iter().position(|inst| matches!(inst, JoinInst::Jump(..)))?;
    let end = body.iter().position(|inst| inst.dst() == Some(local))?;
    for inst in body.get_mut(header + 1..=end)? {
        inst.rewrite(&mut fragment.joinir.lists, replacing(counter, initial));
    }
    Some(())
}

/// When the loop variable is the only carrier, its assignment is emitted as the update and again as the step.
pub fn step_twice(fragment: &mut Fragment, _: Site) -> Done {
    let step = fragment.values_of(fragment.plan.loop_var.filter(|_| fragment.plan.carriers.len() == 1)?).last()?;
    let once @ Op::Binary(op, _, amount) = fragment.op_of(step)? else { return None };
    let id = fragment.unused_id();
    fragment.redefine(step, &[(id, once), (step, Op::Binary(op, id, amount))]);
    Some(())
}

/// The step is put before a `continue` although its arm has stepped already.
pub fn continue_repeats_step(fragment: &mut Fragment, _: Site) -> Done {
    let var = fragment.plan.loop_var?;
    fragment.values_of(var).nth(1)?;
    let step = fragment.values_of(var).next()?;
    let once @ Op::Binary(op, _, amount) = fragment.op_of(step)? else { return None };
    let (joinir, id) = (&fragment.joinir, fragment.unused_id());
    joinir.insts().find(|inst| {
        matches!(*inst, JoinInst::Jump(to, args, None) if joinir[to].role == Role::Continue && joinir.lists[args].contains(&step))
    })?;
    fragment.redefine(step, &[(id, once), (step, Op::Binary(op, id, amount))]);
    Some(())
}

/// In a body that is only the step, the loop variable still means its value from before the loop.
pub fn step_reads_initial_value(fragment: &mut Fragment, site: Site) -> Done {
    let (counter, initial) = fragment.loop_var_params()?;
    let [Stmt::Assign(var, _) | Stmt::Compound(_, var, _)] = fragment.stmts(site.program)[..] else { return None };
    let step = fragment.values_of(var).next()?;
    fragment.redefine(step, &[(step, fragment.op_of(step)?.map(replacing(counter, initial), |list| list))]);
    Some(())
}

/// After an inner loop, an outer carrier is refreshed with its value from before the outer loop.
pub fn stale_carrier_after_inner_loop(fragment: &mut Fragment, _: Site) -> Done {
    let after = *fragment.with_role(Role::InnerExit).first()?;
    let params = fragment.joinir[LOOP_STEP].params.iter().copied().zip(fragment.boundary.join_inputs.iter().copied());
    let stale: Vec<_> = params.skip(usize::from(fragment.plan.loop_var.is_some())).collect();
    fragment.rewrite(after, |id| stale.iter().find(|(param, _)| *param == id).map_or(id, |&(_, initial)| initial));
    Some(())
}

/// An `if` inside another throws away the bindings that its arm made.
pub fn branch_update_lost(fragment: &mut Fragment, site: Site) -> Done {
    let program = site.program;
    let nests = |stmt: &Stmt| {
        matches!(stmt, Stmt::If(..))
            && stmt.blocks().any(|arm| program.any_stmt(arm, |inner| matches!(inner, Stmt::If(..))))
    };
    fragment.stmts(program).iter().find(|stmt| nests(stmt))?;
    let join = *fragment.with_role(Role::Join).first()?;
    let skipping = fragment.joinir.insts().find_map(|inst| match inst {
        JoinInst::Jump(target, args, Some(_)) if target == join => Some(args),
        _ => None,
    })?;
    for inst in fragment.joinir.functions.iter_mut().flat_map(|function| &mut function.body) {
        if matches!(*inst, JoinInst::Jump(target, _, None) if target == join) {
            *inst = JoinInst::Jump(join, skipping, None);
        }
    }
    Some(())
}
