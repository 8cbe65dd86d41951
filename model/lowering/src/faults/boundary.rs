//! Faults in how values cross into a loop.

use hakofuzz_ir::joinir::JoinInst;
use hakofuzz_ir::mir::Function;
use hakofuzz_ir::{Inst, Op, ValueId};

use super::edit::{append, replacing};
use super::{Done, Site};
use crate::{Fragment, LOOP_STEP};

/// A variable that only conditions read enters JoinIR under its host id, with no binding and no Copy.
pub fn host_id_inside_condition(fragment: &mut Fragment, _: Site) -> Done {
    fragment.plan.condition_env.first()?;
    let binding = fragment.boundary.condition_bindings.remove(0);
    fragment.rename(replacing(binding.join_value, binding.host_value));
    Some(())
}

/// The caller lists 0, 1, 2 as `join_inputs`, whatever the parameters of `main` are.
pub fn inputs_from_zero(fragment: &mut Fragment, _: Site) -> Done {
    (0..).zip(&mut fragment.boundary.join_inputs).for_each(|(id, input)| *input = ValueId(id));
    Some(())
}

/// There are two `join_inputs`, however many carriers there are.
pub fn two_inputs(fragment: &mut Fragment, _: Site) -> Done {
    fragment.boundary.join_inputs.truncate(2);
    Some(())
}

/// Two names are bound to one id, and each gets its own Copy.
pub fn binding_copied_twice(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    let binding = fragment.boundary.condition_bindings.first()?;
    let copy = Inst { dst: fragment.placement.value(binding.join_value), op: Op::Copy(binding.host_value) };
    append(function, fragment.placement.entry, copy);
    Some(())
}

/// A carrier's entry value is still copied into its parameter, which by now is the header PHI.
pub fn copy_overwrites_header_phi(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    fragment.plan.other_carriers().first()?;
    let dst = fragment.placement.value(*fragment.joinir[LOOP_STEP].params.last()?);
    append(function, fragment.placement.entry, Inst { dst, op: Op::Copy(*fragment.boundary.host_inputs.last()?) });
    Some(())
}

/// The `if` test is lowered before the parameters exist, so arithmetic inside it keeps an id that nothing maps.
pub fn test_before_params(fragment: &mut Fragment, _: Site) -> Done {
    let step = &fragment.joinir[LOOP_STEP];
    let after_header = step.body.iter().skip_while(|inst| !matches!(inst, JoinInst::Jump(..)));
    let (nested, op, right) = after_header.into_iter().find_map(|inst| {
        let JoinInst::Compute(Inst { op: Op::Binary(test, nested, _), .. }) = *inst else { return None };
        let Op::Binary(op, left, right) = fragment.op_of(nested)? else { return None };
        (test.is_comparison() && step.params.contains(&left)).then_some((nested, op, right))
    })?;
    fragment.redefine(nested, &[(nested, Op::Binary(op, fragment.unused_id(), right))]);
    Some(())
}
