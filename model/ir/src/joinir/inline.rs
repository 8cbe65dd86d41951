//! The bridge from JoinIR to MIR: jumps and tail calls become edges, and Selects become a branch with PHIs.

use super::{ContId, JoinInst, Module};
use crate::mir::{Builder, Label};
use crate::{FunctionId, Inst, Op, ValueId};

/// Appends one function's body to the builder's open block.
///
/// `label` gives the label of each function that is jumped to, and `value` the MIR id of each JoinIR id. A call
/// that is not a tail call becomes a call of the MIR function with the same number.
#[inline]
pub fn inline_body(
    builder: &mut Builder,
    module: &Module,
    id: ContId,
    label: impl Fn(ContId) -> Label,
    value: impl Fn(ValueId) -> ValueId + Copy,
) {
    let function = &module[id];
    let list = |list| module.lists[list].iter().map(move |&arg| value(arg));
    let mut index = 0;
    while index < function.body.len() && builder.current().is_some() {
        match function.body[index] {
            JoinInst::Compute(Inst { dst: Some(first), op: Op::Select(condition, ..) }) => {
                // Selects on one condition share a branch, as long as none can read an earlier one.
                let group = function.body[index..].iter().enumerate().map_while(|(at, inst)| match *inst {
                    JoinInst::Compute(Inst { dst: Some(dst), op: Op::Select(tested, a, b) })
                        if at == 0 || (tested == condition && a.max(b) < first && first < dst) =>
                    {
                        Some([dst, a, b].map(value))
                    }
                    _ => None,
                });
                let join = builder.label();
                builder.jump_if(value(condition), false, join, group.clone().map(|[_, _, b]| b));
                builder.jump(join, group.clone().map(|[_, a, _]| a));
                builder.place(join, group.clone().map(|[dst, ..]| dst), false);
                index += group.count() - 1;
            }
            JoinInst::Compute(Inst { dst, op }) => {
                let op = op.map(value, |args| builder.function.lists.add(list(args)));
                builder.push(dst.map(value), op);
            }
            JoinInst::Jump(target, args, Some(condition)) => {
                builder.jump_if(value(condition), true, label(target), list(args));
            }
            JoinInst::Jump(target, args, None) => builder.jump(label(target), list(args)),
            JoinInst::Call(target, args, _) if function.tail_call(index).is_some() => {
                builder.jump(label(target), list(args));
            }
            JoinInst::Call(target, args, dst) => {
                let args = builder.function.lists.add(list(args));
                builder.push(dst.map(value), Op::Call(FunctionId(target.0), args));
            }
            JoinInst::Ret(result) => builder.ret(result.map(value)),
        }
        index += 1;
    }
    builder.ret(None);
}
