//! Everything that is made for one outermost loop, and the step from its plan to its JoinIR and boundary.

use hakofuzz_core::Reset;
use hakofuzz_ir::joinir::{ContId, JoinInst, Module, Role};
use hakofuzz_ir::{BlockId, ValueId};
use hakofuzz_lang::{MethodId, Program, StmtId, VarId};

use crate::allocator::Ids;
use crate::join_emitter::{EXIT, JoinEmitter, LOOP_STEP, Labels, MAIN};
use crate::walker::{Names, Target, Walker};
use crate::{Analysis, Binding, Boundary, ExitBinding, LoopPlan};

/// Where the merge put a fragment in its MIR function.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Placement {
    /// The block with the Copies of the bindings, which jumps to the header.
    pub entry: BlockId,
    /// The block that each JoinIR function starts in, by id. That of `loop_step` is the header.
    pub blocks: Vec<BlockId>,
    /// Each JoinIR id with the host id that it got. A later pair overrides an earlier one.
    pub values: Vec<(ValueId, ValueId)>,
}

impl Placement {
    /// The block that a JoinIR function starts in.
    pub fn block(&self, id: ContId) -> BlockId {
        self.blocks[id.0 as usize]
    }

    /// The host id of a JoinIR id.
    pub fn value(&self, id: ValueId) -> Option<ValueId> {
        self.values.iter().rfind(|(join, _)| *join == id).map(|&(_, host)| host)
    }
}

/// The artefacts of one outermost loop.
#[derive(Debug, Clone, PartialEq)]
pub struct Fragment {
    /// The method that holds the loop. Its MIR function has the same number.
    pub method: MethodId,
    /// The loop.
    pub stmt: StmtId,
    /// Its route and variables.
    pub plan: LoopPlan,
    /// Its JoinIR.
    pub joinir: Module,
    /// The functions after `main` and before `k_exit`, each after all that jump forwards to it.
    pub order: Vec<ContId>,
    /// Each declaration and assignment in the loop, in source order.
    pub assignments: Vec<(VarId, ValueId)>,
    /// How the JoinIR connects to the host.
    pub boundary: Boundary,
    /// Where it was merged.
    pub placement: Placement,
}

impl Default for Fragment {
    fn default() -> Self {
        Self {
            method: MethodId::from_u32(0),
            stmt: StmtId::from_u32(0),
            plan: LoopPlan::default(),
            joinir: Module::default(),
            order: Vec::new(),
            assignments: Vec::new(),
            boundary: Boundary::default(),
            placement: Placement::default(),
        }
    }
}

impl Reset for Fragment {
    fn reset(&mut self) {
        self.joinir.reset();
        self.order.clear();
        self.assignments.clear();
        self.boundary.join_inputs.clear();
        self.boundary.host_inputs.clear();
        self.boundary.condition_bindings.clear();
        self.boundary.exit_bindings.clear();
        self.placement.blocks.clear();
        self.placement.values.clear();
    }
}

/// The tables that lowering a loop reuses.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub names: Names,
    labels: Labels,
}

impl Fragment {
    /// Lowers the planned loop. `host` is the name map at the loop.
    pub(crate) fn lower(
        &mut self,
        program: &Program,
        analysis: &Analysis,
        host: &Names,
        ids: &mut Ids,
        scratch: &mut Scratch,
    ) {
        let Self { plan, joinir, boundary, .. } = self;
        let names = &mut scratch.names;

        // The frontend gives ids to names.
        let read_only = plan.condition_env.iter().chain(&plan.captured_env);
        for &var in plan.loop_var.iter().chain(read_only.clone()).chain(plan.other_carriers()) {
            names.set(var, ids.param());
        }
        let binding = |&var| Binding { var, host_value: host.get(var), join_value: names.get(var) };
        boundary.condition_bindings.extend(read_only.map(binding));
        for &var in &plan.carriers {
            boundary.join_inputs.push(ids.param());
            boundary.host_inputs.push(host.get(var));
            boundary.exit_bindings.push(ExitBinding { var, join_exit_value: names.get(var) });
        }

        // The lowerer gives ids to everything else.
        for role in [Role::Main, Role::LoopStep, Role::Exit] {
            joinir.add(role);
        }
        let (args, result) = (joinir.lists.add(boundary.join_inputs.iter().copied()), Some(ids.local()));
        joinir[MAIN].params.extend(&boundary.join_inputs);
        joinir[MAIN].body.extend([JoinInst::Call(LOOP_STEP, args, result), JoinInst::Ret(result)]);
        joinir[LOOP_STEP].params.extend(plan.carriers.iter().map(|&var| names.get(var)));

        let (out, step, exit) =
            JoinEmitter::start(joinir, &mut self.order, &mut self.assignments, ids, &mut scratch.labels);
        let mut walker = Walker { program, analysis, names, out, enclosing: None };
        plan.carriers.iter().for_each(|&var| walker.merged(var, walker.names.get(var)));
        let target = |label| Target { label, vars: &plan.carriers };
        walker.iteration(self.stmt, target(step), target(exit));

        let exit = &mut joinir[EXIT];
        exit.params.extend(plan.carriers.iter().map(|_| ids.param()));
        exit.body.push(JoinInst::Ret(exit.params.first().copied()));
    }
}
