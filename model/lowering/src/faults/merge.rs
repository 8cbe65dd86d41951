//! Faults in the merge and on the exit line.

use hakofuzz_core::Type;
use hakofuzz_ir::joinir::{JoinInst, Role};
use hakofuzz_ir::mir::Function;
use hakofuzz_ir::{Inst, Op};
use hakofuzz_lang::Stmt;

use super::edit::edit_phis;
use super::{Done, Site};
use crate::{EXIT, Fragment, LOOP_STEP};

/// The parameters have no definition on the exit path, so the code after the loop gets the values from before it.
pub fn exit_takes_initial_values(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    for (inst, &initial) in function[fragment.placement.block(EXIT)].iter_mut().zip(&fragment.boundary.host_inputs) {
        inst.op = Op::Copy(initial);
    }
    Some(())
}

/// The inputs of a Select's PHI go through the value map a second time.
pub fn select_remapped_twice(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    let map = &fragment.placement;
    for inst in fragment.joinir.insts() {
        if let JoinInst::Compute(Inst { dst: Some(select), op: Op::Select(..) }) = inst
            && let Some((_, Inst { op: Op::Phi(inputs), .. })) =
                { function.insts().find(|(_, inst)| inst.dst == map.value(select)) }
        {
            function.inputs[inputs]
                .iter_mut()
                .for_each(|input| input.value = map.value(input.value).unwrap_or(input.value));
        }
    }
    Some(())
}

/// The exit bindings name the parameters of `k_exit`, which the merge drops.
pub fn exit_names_dropped_param(fragment: &mut Fragment, _: Site) -> Done {
    fragment.plan.other_carriers().get(1)?;
    for (binding, &param) in fragment.boundary.exit_bindings.iter_mut().zip(&fragment.joinir[EXIT].params).skip(1) {
        binding.join_exit_value = param;
    }
    Some(())
}

/// The first exit argument is taken for a result slot, so carriers of different types get each other's values.
pub fn exit_args_shifted(fragment: &mut Fragment, _: Site) -> Done {
    let params = &fragment.joinir[LOOP_STEP].params;
    let types = || fragment.joinir.hints.iter().filter(|(id, _)| params.contains(id)).map(|&(_, ty)| ty);
    types().find(|&ty| ty == Type::Int).and(types().find(|&ty| ty != Type::Int))?;
    for (binding, &next) in fragment.boundary.exit_bindings.iter_mut().zip(params.iter().cycle().skip(1)) {
        binding.join_exit_value = next;
    }
    Some(())
}

/// In a search with read-only inputs, the entry input is labelled with the header itself.
pub fn wrong_entry_edge(function: &mut Function, fragment: &Fragment, site: Site) -> Done {
    fragment.plan.condition_env.first()?;
    fragment.stmts(site.program).iter().find(|stmt| matches!(stmt, Stmt::Return(_)))?;
    let header = fragment.placement.block(LOOP_STEP);
    edit_phis(function, header, |_, inputs| inputs[0].from = header);
    Some(())
}

/// Nothing binds the parameters of a nested loop's step function.
pub fn inner_params_unbound(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    let header = fragment.placement.block(*fragment.with_role(Role::InnerStep).first()?);
    function[header].retain(|inst| !matches!(inst.op, Op::Phi(_)));
    Some(())
}

/// With a nested loop, the arguments of the entry call replace the latch values.
pub fn entry_as_latch(function: &mut Function, fragment: &Fragment, _: Site) -> Done {
    fragment.with_role(Role::InnerStep).first()?;
    edit_phis(function, fragment.placement.block(LOOP_STEP), |position, inputs| {
        inputs.iter_mut().for_each(|input| input.value = fragment.boundary.host_inputs[position]);
    });
    Some(())
}

/// The loop variable has no exit binding.
pub fn loop_var_not_exported(fragment: &mut Fragment, _: Site) -> Done {
    fragment.plan.loop_var.map(|_| _ = fragment.boundary.exit_bindings.remove(0))
}
