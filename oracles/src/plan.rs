//! The part of the ownership oracle that judges a loop's plan: its route, its loop variable and its two environments.
//!
//! A wrong plan can still give right MIR, since the route only classifies, but every report and fault relies on it.

use hakofuzz_core::BinOp;
use hakofuzz_ir::joinir::JoinInst;
use hakofuzz_ir::{Inst, Op};
use hakofuzz_lang::ownership::OwnershipPlan;
use hakofuzz_lang::{BlockId, Expr, Program, Stmt, VarId};
use hakofuzz_lowering::{Fragment, Pattern};
use rustc_hash::FxHashSet;

/// The rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// The route follows from the loop's own `break`s, `continue`s and `if`s.
    #[error("the loop is routed as {taken}, but is {right}")]
    WrongRoute {
        /// The route of the plan.
        taken: Pattern,
        /// The route that the source calls for.
        right: Pattern,
    },
    /// The loop variable is the left operand of the header's ordering comparison, if the loop carries that.
    #[error("the loop variable is not the one that the header tests")]
    WrongLoopVariable,
    /// The loop variable comes first, and all else is in order of name.
    #[error("the carriers or an environment are out of order")]
    Unordered,
    /// The ConditionEnv holds the condition captures, and the CapturedEnv the other captures.
    #[error("the ConditionEnv and CapturedEnv are not the loop's captures")]
    WrongEnvironment,
    /// In P3, an `if` that only assigns literals and variables becomes Select.
    #[error("an `if` that only copies values has no Select")]
    MissingSelect,
}

/// Compares the plan of an outermost loop with its source and its ownership.
pub fn check(program: &Program, ownership: &OwnershipPlan, fragment: &Fragment) -> Vec<Rule> {
    let (plan, Stmt::Loop(condition, body, _)) = (&fragment.plan, program[fragment.stmt]) else { return Vec::new() };
    let mut locals = FxHashSet::default();
    program.walk_block(body, &mut |stmt| {
        if let Stmt::Local(var, _) = program[stmt] {
            locals.insert(var);
        }
    });
    let route = route(program, body, &locals);
    let tested = match program[condition] {
        Expr::Binary(BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge, left, _) => Some(program[left]),
        _ => None,
    };
    let loop_var = ownership.relays.iter().map(|relay| relay.var).find(|&var| tested == Some(Expr::Var(var)));
    let is_ordered = |vars: &[VarId]| vars.is_sorted_by_key(|&var| (Some(var) != loop_var, program.name(var)));
    let sorted = |vars: &[&[VarId]]| {
        let mut vars = vars.concat();
        vars.sort_unstable();
        vars
    };
    let has_environments = sorted(&[&plan.condition_env]) == ownership.condition_captures
        && sorted(&[&plan.condition_env, &plan.captured_env]) == ownership.captures;
    let mut insts = fragment.joinir.functions.iter().flat_map(|function| &function.body);
    let has_select = insts.any(|inst| matches!(inst, JoinInst::Compute(Inst { op: Op::Select(..), .. })));
    let rules = [
        (plan.pattern == route, Rule::WrongRoute { taken: plan.pattern, right: route }),
        (plan.loop_var == loop_var, Rule::WrongLoopVariable),
        (
            is_ordered(&plan.carriers) && is_ordered(&plan.condition_env) && is_ordered(&plan.captured_env),
            Rule::Unordered,
        ),
        (has_environments, Rule::WrongEnvironment),
        (has_select || route != Pattern::IfPhi || !needs_select(program, body), Rule::MissingSelect),
    ];
    rules.into_iter().filter(|&(holds, _)| !holds).map(|(_, rule)| rule).collect()
}

/// Whether a block has such a statement outside any loop of its own.
fn has(program: &Program, block: BlockId, test: &dyn Fn(Stmt) -> bool) -> bool {
    let stmts = program.block(block).iter().map(|&stmt| program[stmt]);
    stmts
        .filter(|stmt| !matches!(stmt, Stmt::Loop(..)))
        .any(|stmt| test(stmt) || stmt.blocks().any(|inner| has(program, inner, test)))
}

fn route(program: &Program, body: BlockId, locals: &FxHashSet<VarId>) -> Pattern {
    let breaks = |block| has(program, block, &|stmt| stmt == Stmt::Break);
    let is_local = |expr| matches!(expr, Expr::Var(var) if locals.contains(&var));
    let trims =
        |stmt| matches!(stmt, Stmt::If(test, ..) if program.any_expr(test, is_local) && stmt.blocks().any(breaks));
    if has(program, body, &|stmt| stmt == Stmt::Continue) {
        Pattern::Continue
    } else if has(program, body, &trims) {
        Pattern::Trim
    } else if breaks(body) {
        Pattern::Break
    } else if has(program, body, &|stmt| matches!(stmt, Stmt::If(..))) {
        Pattern::IfPhi
    } else {
        Pattern::SimpleWhile
    }
}

/// Whether a body has an `if` that only copies values, at a place that control surely reaches.
fn needs_select(program: &Program, body: BlockId) -> bool {
    let copies =
        |stmt| matches!(stmt, Stmt::Assign(_, value) if matches!(program[value], Expr::Literal(_) | Expr::Var(_)));
    let mut stmts = program.block(body).iter().map(|&stmt| program[stmt]);
    let first = stmts.find(|stmt| stmt.is_exit() || stmt.blocks().next().is_some());
    matches!(first, Some(stmt @ Stmt::If(_, then, ..))
        if !program.block(then).is_empty() && stmt.blocks().all(|arm| program.block(arm).iter().all(|&inner| copies(program[inner]))))
}
