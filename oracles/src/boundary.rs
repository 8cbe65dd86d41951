//! Boundary: values get into and out of a loop's JoinIR only through its JoinInlineBoundary, and all that must, do.

use hakofuzz_ir::{Op, ValueId};
use hakofuzz_lang::{Expr, Program, Stmt, StmtId, VarId};
use hakofuzz_lowering::{Fragment, LOOP_STEP, Lowered, MAIN};
use rustc_hash::{FxHashMap, FxHashSet};

/// The rules.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// `join_inputs` and `host_inputs` pair up by position.
    #[error("{join} join_inputs stand against {host} host_inputs")]
    InputsUnpaired {
        /// The number of `join_inputs`.
        join: usize,
        /// The number of `host_inputs`.
        host: usize,
    },
    /// `join_inputs` are the parameters of `main`.
    #[error("join_inputs are not the parameters of main")]
    InputsNotParameters,
    /// Every operand is defined in the fragment or bound, so that no host id gets in.
    #[error("JoinIR reads id {0}, which is neither defined nor bound")]
    UnboundOperand(u32),
    /// An outer variable that a condition reads is carried or bound.
    #[error("a condition reads `{0}`, which has no binding")]
    ConditionWithoutBinding(String),
    /// Each binding has one Copy from its host value, at the loop's entry.
    #[error("the binding of `{variable}` has {copies} Copies")]
    BindingNotCopiedOnce {
        /// The bound variable.
        variable: String,
        /// How many it has.
        copies: usize,
    },
    /// Each carrier has an exit binding.
    #[error("carrier `{0}` has no exit binding")]
    CarrierWithoutExit(String),
    /// An exit binding names a parameter of `loop_step`.
    #[error("the exit binding of `{carrier}` names id {id}, which is not a parameter of loop_step")]
    ExitNotParameter {
        /// The carrier.
        carrier: String,
        /// The JoinIR id that is named.
        id: u32,
    },
}

/// Checks the boundary of every loop. Copies are checked in the methods whose MIR is finished.
pub fn check(program: &Program, lowered: &Lowered) -> Vec<Rule> {
    let mut rules = Vec::new();
    for fragment in lowered.fragments.iter() {
        inputs(fragment, &mut rules);
        conditions(program, fragment, &mut rules);
        copies(program, fragment, lowered, &mut rules);
        exits(program, fragment, &mut rules);
    }
    rules
}

fn inputs(Fragment { boundary, joinir, .. }: &Fragment, rules: &mut Vec<Rule>) {
    if boundary.join_inputs.len() != boundary.host_inputs.len() {
        rules.push(Rule::InputsUnpaired { join: boundary.join_inputs.len(), host: boundary.host_inputs.len() });
    }
    if joinir.functions.get(MAIN.0 as usize).is_none_or(|main| main.params != boundary.join_inputs) {
        rules.push(Rule::InputsNotParameters);
    }
    let mut known: FxHashSet<ValueId> = boundary.condition_bindings.iter().map(|binding| binding.join_value).collect();
    joinir.definitions(|id, _| _ = known.insert(id));
    for inst in joinir.insts() {
        inst.operands(&joinir.lists, |id| {
            if known.insert(id) {
                rules.push(Rule::UnboundOperand(id.0));
            }
        });
    }
}

fn conditions(program: &Program, fragment: &Fragment, rules: &mut Vec<Rule>) {
    let bound = fragment.boundary.condition_bindings.iter().map(|binding| binding.var);
    let mut known: FxHashSet<VarId> = bound.chain(fragment.plan.carriers.iter().copied()).collect();
    let mut visit = |stmt: StmtId| match program[stmt] {
        Stmt::Local(var, _) => _ = known.insert(var),
        Stmt::If(condition, ..) | Stmt::Loop(condition, ..) => program.walk_expr(condition, &mut |expr| {
            if let Expr::Var(var) = program[expr]
                && known.insert(var)
            {
                rules.push(Rule::ConditionWithoutBinding(program.name(var).to_owned()));
            }
        }),
        _ => {}
    };
    visit(fragment.stmt);
    program[fragment.stmt].blocks().for_each(|body| program.walk_block(body, &mut visit));
}

fn copies(program: &Program, fragment: &Fragment, lowered: &Lowered, rules: &mut Vec<Rule>) {
    let Some(function) = lowered.mir.functions.get(fragment.method.as_u32() as usize) else { return };
    let host_ids: FxHashMap<_, _> = fragment.placement.values.iter().copied().collect();
    let mut counts = FxHashMap::<_, usize>::default();
    for inst in function.blocks.get(fragment.placement.entry.index()).into_iter().flatten() {
        if let Op::Copy(source) = inst.op {
            *counts.entry((inst.dst, source)).or_default() += 1;
        }
    }
    for binding in &fragment.boundary.condition_bindings {
        let count = counts.get(&(host_ids.get(&binding.join_value).copied(), binding.host_value)).copied().unwrap_or(0);
        if count != 1 {
            rules.push(Rule::BindingNotCopiedOnce { variable: program.name(binding.var).to_owned(), copies: count });
        }
    }
}

fn exits(program: &Program, fragment: &Fragment, rules: &mut Vec<Rule>) {
    let exits: FxHashMap<_, _> =
        fragment.boundary.exit_bindings.iter().map(|exit| (exit.var, exit.join_exit_value)).collect();
    let step = fragment.joinir.functions.get(LOOP_STEP.0 as usize);
    let params: FxHashSet<_> = step.into_iter().flat_map(|step| &step.params).collect();
    for carrier in &fragment.plan.carriers {
        let name = || program.name(*carrier).to_owned();
        match exits.get(carrier) {
            None => rules.push(Rule::CarrierWithoutExit(name())),
            Some(id) if !params.contains(id) => rules.push(Rule::ExitNotParameter { carrier: name(), id: id.0 }),
            Some(_) => {}
        }
    }
}
