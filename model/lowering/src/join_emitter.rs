//! The inside of a loop, emitted as JoinIR. Nested loops become further functions of the same module.

use hakofuzz_core::{List, Type, UnOp};
use hakofuzz_ir::joinir::{ContId, JoinInst, Module, Role};
use hakofuzz_ir::{Inst, Op, ValueId};
use hakofuzz_lang::{StmtId, VarId};

use crate::allocator::Ids;
use crate::walker::{Emitter, Walker};

/// The function that takes a loop's inputs.
pub const MAIN: ContId = ContId(0);
/// The function for one iteration.
pub const LOOP_STEP: ContId = ContId(1);
/// The continuation after the loop.
pub const EXIT: ContId = ContId(2);

/// Each label's role, and its function once something has jumped to it.
pub(crate) type Labels = Vec<(Role, Option<ContId>)>;

pub(crate) struct JoinEmitter<'a> {
    module: &'a mut Module,
    order: &'a mut Vec<ContId>,
    assignments: &'a mut Vec<(VarId, ValueId)>,
    ids: &'a mut Ids,
    labels: &'a mut Labels,
    open: Option<ContId>,
}

impl<'a> JoinEmitter<'a> {
    /// Opens `loop_step`, and gives its label and that of `k_exit`.
    pub fn start(
        module: &'a mut Module,
        order: &'a mut Vec<ContId>,
        assignments: &'a mut Vec<(VarId, ValueId)>,
        ids: &'a mut Ids,
        labels: &'a mut Labels,
    ) -> (Self, usize, usize) {
        labels.clear();
        labels.extend([(Role::LoopStep, Some(LOOP_STEP)), (Role::Exit, Some(EXIT))]);
        order.push(LOOP_STEP);
        (Self { module, order, assignments, ids, labels, open: Some(LOOP_STEP) }, 0, 1)
    }

    #[inline]
    fn push(&mut self, inst: JoinInst) {
        if let Some(open) = self.open {
            self.module[open].body.push(inst);
        }
    }
}

impl Emitter for JoinEmitter<'_> {
    type Label = usize;

    fn is_open(&self) -> bool {
        self.open.is_some()
    }

    #[inline]
    fn compute(&mut self, op: Op) -> ValueId {
        let dst = self.ids.local();
        self.push(JoinInst::Compute(Inst { dst: Some(dst), op }));
        dst
    }

    fn print(&mut self, value: ValueId) {
        self.push(JoinInst::Compute(Inst { dst: None, op: Op::Print(value) }));
    }

    fn list(&mut self, values: &[ValueId]) -> List<ValueId> {
        self.module.lists.add(values.iter().copied())
    }

    fn hint(&mut self, value: ValueId, ty: Type) {
        self.module.hints.push((value, ty));
    }

    fn named(&mut self, var: VarId, value: ValueId) {
        self.assignments.push((var, value));
    }

    fn label(&mut self, role: Role) -> usize {
        self.labels.push((role, None));
        self.labels.len() - 1
    }

    fn jump(&mut self, label: usize, args: impl Iterator<Item = ValueId>, condition: Option<(ValueId, bool)>) {
        if !self.is_open() {
            return;
        }
        let (role, function) = &mut self.labels[label];
        let (role, target) = (*role, *function.get_or_insert_with(|| self.module.add(*role)));
        let args = self.module.lists.add(args);
        let condition =
            condition.map(|(value, when)| if when { value } else { self.compute(Op::Unary(UnOp::Not, value)) });
        self.push(if role.is_step() {
            JoinInst::Call(target, args, None)
        } else {
            JoinInst::Jump(target, args, condition)
        });
        self.open = condition.and(self.open);
    }

    fn place(&mut self, label: usize, count: usize, params: &mut Vec<ValueId>) {
        self.open = self.labels[label].1;
        if let Some(open) = self.open {
            self.order.push(open);
            self.module[open].params.extend((0..count).map(|_| self.ids.param()));
            params.extend(&self.module[open].params);
        }
    }

    fn ret(&mut self, value: ValueId) {
        self.push(JoinInst::Ret(Some(value)));
        self.open = None;
    }

    fn lower_loop(walker: &mut Walker<'_, Self>, stmt: StmtId) {
        let writes = &walker.analysis.sets[walker.analysis.summary(stmt).writes];
        let (step, exit) = (walker.target(Role::InnerStep, writes), walker.target(Role::InnerExit, writes));
        walker.jump(step, None);
        walker.place(step);
        walker.iteration(stmt, step, exit);
        walker.place(exit);
    }
}
