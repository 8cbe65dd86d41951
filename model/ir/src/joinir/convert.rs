//! Converts a whole JoinIR module to MIR.

use hakofuzz_core::Texts;
use rustc_hash::FxHashMap;

use super::{ContId, JoinInst, Module, inline_body};
use crate::mir::{self, Builder};
use crate::{FunctionId, Op, ValueId};

/// Continuations are copied into each function that reaches them. This bounds how often, on average.
const MAX_COPIES: usize = 16;

/// Makes a MIR function of the entry and of each function that is called for its result, with everything that it
/// jumps to as blocks. `numbers` are the ids to show. Gives none past [`MAX_COPIES`].
pub(crate) fn to_mir<'n>(
    module: &Module,
    texts: Texts,
    numbers: &[u32],
    name: impl Fn(ContId) -> &'n str,
) -> Option<mir::Module> {
    let mut out = mir::Module { texts, entry: Some(FunctionId(0)), ..Default::default() };
    let (mut roots, mut root_ids) = (vec![module.entry], FxHashMap::from_iter([(module.entry, FunctionId(0))]));
    let mut budget = MAX_COPIES * (module.insts().count() + module.functions.len());
    let mut builder = Builder::default();
    while let Some(&root) = roots.get(out.functions.len()) {
        builder.start();
        let mut labels = FxHashMap::from_iter([(root, builder.label())]);
        let mut values = FxHashMap::default();
        let mut order = vec![root];
        let mut edges = FxHashMap::<ContId, usize>::default();
        for next in 0.. {
            let Some(function) = order.get(next).map(|&id| &module[id]) else { break };
            budget = budget.checked_sub(function.body.len() + 1)?;
            let mut meet = |value: ValueId| {
                values.entry(value).or_insert_with(|| {
                    builder.function.value_numbers.push(numbers[value.index()]);
                    builder.function.new_value()
                });
            };
            function.params.iter().copied().for_each(&mut meet);
            for &inst in &function.body {
                inst.operands(&module.lists, &mut meet);
                inst.dst().into_iter().for_each(&mut meet);
            }
            for (index, &inst) in function.body.iter().enumerate() {
                let (JoinInst::Jump(target, ..) | JoinInst::Call(target, ..)) = inst else { continue };
                if matches!(inst, JoinInst::Jump(..)) || function.tail_call(index).is_some() {
                    *edges.entry(target).or_default() += 1;
                    labels.entry(target).or_insert_with(|| {
                        order.push(target);
                        builder.label()
                    });
                }
            }
        }

        let params = |id: ContId| module[id].params.iter().map(|param| values[param]);
        if edges.contains_key(&root) {
            // The function's own parameters cannot also be the PHIs of a block that is jumped back to.
            for param in &module[root].params {
                builder.function.value_numbers.push(numbers[param.index()]);
                let outer = builder.function.new_value();
                builder.function.params.push(outer);
            }
            builder.jump(labels[&root], builder.function.params.clone());
        } else {
            builder.function.params.extend(params(root));
        }
        for id in order {
            if let Some(&count) = edges.get(&id) {
                builder.place(labels[&id], params(id), count > 1 || id == root);
            }
            inline_body(&mut builder, module, id, |target| labels[&target], |value| values[&value]);
        }
        builder.finish();

        for inst in builder.function.blocks.iter_mut().flatten() {
            if let Op::Call(callee, _) = &mut inst.op {
                *callee = *root_ids.entry(ContId(callee.0)).or_insert_with_key(|&id| {
                    roots.push(id);
                    FunctionId(roots.len() as u32 - 1)
                });
            }
        }
        builder.function.name = out.texts.add(name(root));
        std::mem::swap(out.functions.add(), &mut builder.function);
    }
    Some(out)
}
