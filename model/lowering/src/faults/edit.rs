//! The look-ups and edits that faults are made of.

use hakofuzz_ir::joinir::{ContId, JoinInst, Role};
use hakofuzz_ir::mir::Function;
use hakofuzz_ir::{BlockId, Inst, Op, PhiInput, ValueId};
use hakofuzz_lang::{Program, Stmt, VarId};

use crate::{Fragment, LOOP_STEP};

impl Fragment {
    /// The functions in a role.
    pub(super) fn with_role(&self, role: Role) -> Vec<ContId> {
        self.order.iter().copied().filter(|&id| self.joinir[id].role == role).collect()
    }

    /// The statements of the loop's body, at any depth.
    pub(super) fn stmts(&self, program: &Program) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        program[self.stmt].blocks().for_each(|body| program.walk_block(body, &mut |stmt| stmts.push(program[stmt])));
        stmts
    }

    /// The values assigned to a variable.
    pub(super) fn values_of(&self, var: VarId) -> impl Iterator<Item = ValueId> {
        self.assignments.iter().filter(move |(assigned, _)| *assigned == var).map(|&(_, value)| value)
    }

    /// The first value that is computed for a variable of the loop's own.
    pub(super) fn body_local(&self) -> Option<ValueId> {
        let locals = self.assignments.iter().filter(|(var, _)| !self.plan.carriers.contains(var));
        locals.map(|&(_, value)| value).find(|&value| self.op_of(value).is_some())
    }

    /// The loop variable's parameter of `loop_step`, and that of `main`, which is its value before the loop.
    pub(super) fn loop_var_params(&self) -> Option<(ValueId, ValueId)> {
        self.plan.loop_var.map(|_| (self.joinir[LOOP_STEP].params[0], self.boundary.join_inputs[0]))
    }

    /// The operation that defines a value.
    pub(super) fn op_of(&self, value: ValueId) -> Option<Op> {
        self.joinir.insts().find_map(|inst| match inst {
            JoinInst::Compute(Inst { dst, op }) if dst == Some(value) => Some(op),
            _ => None,
        })
    }

    /// Replaces the instruction that defines a value by any number of others.
    pub(super) fn redefine(&mut self, value: ValueId, insts: &[(ValueId, Op)]) {
        for function in self.joinir.functions.iter_mut() {
            if let Some(at) = function.body.iter().position(|inst| inst.dst() == Some(value)) {
                function
                    .body
                    .splice(at..=at, insts.iter().map(|&(dst, op)| JoinInst::Compute(Inst { dst: Some(dst), op })));
            }
        }
    }

    /// An id above all others.
    pub(super) fn unused_id(&self) -> ValueId {
        let mut highest = ValueId(0);
        self.joinir.definitions(|id, _| highest = highest.max(id));
        ValueId(highest.0 + 1)
    }

    /// Replaces the operands of one function.
    pub(super) fn rewrite(&mut self, id: ContId, value: impl Fn(ValueId) -> ValueId) {
        for inst in &mut self.joinir.functions[id.0 as usize].body {
            inst.rewrite(&mut self.joinir.lists, &value);
        }
    }

    /// Renames ids wherever they are defined, read or bound.
    pub(super) fn rename(&mut self, new: impl Fn(ValueId) -> ValueId) {
        for id in (0..self.joinir.functions.len() as u32).map(ContId) {
            self.rewrite(id, &new);
        }
        let mut ids: Vec<&mut ValueId> = Vec::new();
        for function in self.joinir.functions.iter_mut() {
            ids.extend(&mut function.params);
            for inst in &mut function.body {
                if let JoinInst::Compute(Inst { dst, .. }) | JoinInst::Call(_, _, dst) = inst {
                    ids.extend(dst);
                }
            }
        }
        ids.extend(self.joinir.hints.iter_mut().map(|(id, _)| id));
        ids.extend(&mut self.boundary.join_inputs);
        ids.extend(self.boundary.condition_bindings.iter_mut().map(|binding| &mut binding.join_value));
        ids.extend(self.boundary.exit_bindings.iter_mut().map(|binding| &mut binding.join_exit_value));
        ids.into_iter().for_each(|id| *id = new(*id));
    }
}

/// A function that replaces one id and keeps the others.
pub(super) fn replacing(old: ValueId, new: ValueId) -> impl Fn(ValueId) -> ValueId + Copy {
    move |id| if id == old { new } else { id }
}

/// Edits the inputs of each PHI of a block. `edit` also gets the PHI's position.
pub(super) fn edit_phis(function: &mut Function, block: BlockId, mut edit: impl FnMut(usize, &mut Vec<PhiInput>)) {
    for (position, inst) in function.blocks[block.index()].iter_mut().enumerate() {
        if let Op::Phi(list) = &mut inst.op {
            let mut inputs = function.inputs[*list].to_vec();
            edit(position, &mut inputs);
            *list = function.inputs.add(inputs);
        }
    }
}

/// The blocks that jump to a block.
pub(super) fn predecessors(function: &Function, block: BlockId) -> Vec<BlockId> {
    function.block_ids().filter(|&from| function.successors(from).contains(&Some(block))).collect()
}

/// Adds a PHI that takes one value on every edge, as a merge does for a name that it should not know.
pub(super) fn add_phi(function: &mut Function, block: BlockId, value: ValueId) {
    let inputs = predecessors(function, block).into_iter().map(|from| PhiInput { from, value });
    let phi = Inst { op: Op::Phi(function.inputs.add(inputs)), dst: Some(function.new_value()) };
    function[block].insert(0, phi);
}

/// Adds an instruction before a block's terminator.
pub(super) fn append(function: &mut Function, block: BlockId, inst: Inst) {
    let at = function[block].len() - 1;
    function[block].insert(at, inst);
}
