//! The merge: inlines a loop's JoinIR into the host function, under host ids.

use hakofuzz_ir::joinir::{ContId, Module, inline_body};
use hakofuzz_ir::mir::{Builder, Label};
use hakofuzz_ir::{Op, ValueId};
use hakofuzz_lang::VarId;

use crate::allocator::Ids;
use crate::{Boundary, EXIT, Fragment, LOOP_STEP};

/// The tables of a merge, reused from one to the next.
#[derive(Debug, Default)]
pub(crate) struct Merger {
    /// One map for all functions, keyed by the bare JoinIR id. An id that it lacks passes through unchanged.
    map: Vec<Option<ValueId>>,
    mapped: Vec<(ValueId, ValueId)>,
    /// A bit for each id that needs a host id.
    collected: Vec<u64>,
    labels: Vec<Label>,
    /// The values of the exit block, in the order of the carriers.
    exits: Vec<ValueId>,
}

impl Merger {
    /// Merges a fragment at the builder's open block, leaves the exit block open, and passes `rebind` the host
    /// value of each exit binding.
    pub fn merge(
        &mut self,
        builder: &mut Builder,
        fragment: &mut Fragment,
        ids: &mut Ids,
        mut rebind: impl FnMut(&mut Builder, VarId, ValueId),
    ) {
        let Fragment { joinir, order, boundary, placement, .. } = fragment;
        let (joinir, order, boundary) = (&*joinir, &*order, &*boundary);
        assert_eq!(boundary.join_inputs.len(), boundary.host_inputs.len(), "join_inputs and host_inputs must pair up");
        for (id, _) in self.mapped.drain(..) {
            self.map[id.index()] = None;
        }

        // `main` is not copied, and its parameters stand for the host's values.
        boundary.join_inputs.iter().zip(&boundary.host_inputs).for_each(|(&join, &host)| self.assign(join, host));
        let carriers = &joinir[LOOP_STEP].params;
        let first_phi = builder.function.value_count;
        builder.function.value_count += carriers.len() as u32;
        self.remap(builder, joinir, order, boundary);
        for (phi, &param) in (first_phi..).map(ValueId).zip(carriers) {
            ids.mark_phi(phi);
            self.assign(param, phi);
        }
        self.labels.clear();
        self.labels.extend(joinir.functions.iter().map(|_| builder.label()));
        let value = |id: ValueId| self.map.get(id.index()).copied().flatten().unwrap_or(id);
        let label = |id: ContId| self.labels[id.0 as usize];

        placement.values.clone_from(&self.mapped);
        placement.entry = builder.current().unwrap_or_default();
        placement.blocks.resize(joinir.functions.len(), placement.entry);
        for binding in &boundary.condition_bindings {
            builder.push(Some(value(binding.join_value)), Op::Copy(binding.host_value));
        }
        builder.jump(label(LOOP_STEP), boundary.host_inputs.iter().copied());
        for &id in order {
            builder.place(label(id), joinir[id].params.iter().map(|&param| value(param)), joinir[id].role.is_step());
            placement.blocks[id.0 as usize] = builder.current().unwrap_or_default();
            inline_body(builder, joinir, id, label, value);
        }
        builder.function.hints.extend(joinir.hints.iter().map(|&(id, ty)| (value(id), ty)));

        // `k_exit` is dropped. The exit block takes its place, with a value for each carrier.
        self.exits.clear();
        self.exits.extend(carriers.iter().map(|_| builder.function.new_value()));
        builder.place(label(EXIT), self.exits.iter().copied(), false);
        placement.blocks[EXIT.0 as usize] = builder.current().unwrap_or_default();
        for binding in &boundary.exit_bindings {
            let host = value(binding.join_exit_value);
            let position = host.0.wrapping_sub(first_phi) as usize;
            rebind(builder, binding.var, self.exits.get(position).copied().unwrap_or(host));
        }
    }

    /// Gives each id that the copied functions define, and each binding, a fresh host id, in ascending order.
    fn remap(&mut self, builder: &mut Builder, joinir: &Module, order: &[ContId], boundary: &Boundary) {
        let mut collect = |id: ValueId| {
            if self.collected.len() <= id.index() / 64 {
                self.collected.resize(id.index() / 64 + 1, 0);
            }
            self.collected[id.index() / 64] |= 1 << (id.0 % 64);
        };
        boundary.condition_bindings.iter().for_each(|binding| collect(binding.join_value));
        for &id in order {
            let function = &joinir[id];
            function.params.iter().filter(|_| id != LOOP_STEP).for_each(|&param| collect(param));
            function.body.iter().filter_map(|inst| inst.dst()).for_each(&mut collect);
        }
        for word in 0..self.collected.len() {
            let mut bits = self.collected[word];
            while bits != 0 {
                self.assign(ValueId(word as u32 * 64 + bits.trailing_zeros()), builder.function.new_value());
                bits &= bits - 1;
            }
        }
        self.collected.clear();
    }

    #[inline]
    fn assign(&mut self, join: ValueId, host: ValueId) {
        if self.map.len() <= join.index() {
            self.map.resize(join.index() + 1, None);
        }
        self.map[join.index()] = Some(host);
        self.mapped.push((join, host));
    }
}
