//! Ownership: each plan keeps its invariants, and the lowering carries and binds what the plan says it must.
//!
//! The usual accumulator is declared outside its loop, so a loop's carriers are compared with its relays.

use hakofuzz_lang::ownership::{OwnershipPlan, Scope};
use hakofuzz_lang::{Program, VarId};
use hakofuzz_lowering::{Fragment, Lowered};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan;

/// The rules.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// A variable is owned, relayed or captured, and only once.
    #[error("`{0}` has two roles in one plan")]
    TwoRoles(String),
    /// A condition capture is a capture.
    #[error("`{0}` is a condition capture, but not a capture")]
    StrayConditionCapture(String),
    /// A relay path starts at the plan's loop, and ends before the owner.
    #[error("the relay path of `{0}` does not lead from its loop to its owner")]
    BrokenRelayPath(String),
    /// Every relayed variable is a carrier.
    #[error("the loop writes `{0}`, but does not carry it")]
    MissingCarrier(String),
    /// Every carrier is a relayed variable.
    #[error("the loop carries `{0}`, but never writes it")]
    PhantomCarrier(String),
    /// Every condition capture has a binding.
    #[error("a condition captures `{0}`, which has no binding")]
    UnboundConditionCapture(String),
    /// The loop's plan follows from its source.
    #[error(transparent)]
    #[strum(transparent)]
    Plan(plan::Rule),
}

/// Checks the plan of every method and loop, and compares the outermost loops with their lowering.
pub fn check(program: &Program, lowered: &Lowered) -> Vec<Rule> {
    let fragments: FxHashMap<_, _> = lowered.fragments.iter().map(|fragment| (fragment.stmt, fragment)).collect();
    let plans = program.methods.keys().flat_map(|method| OwnershipPlan::of_method(program, method));
    let checked = plans.flat_map(|plan| {
        let fragment = if let Scope::Loop(stmt) = plan.scope { fragments.get(&stmt).copied() } else { None };
        let planned = fragment.into_iter().flat_map(|fragment| plan::check(program, &plan, fragment)).map(Rule::Plan);
        check_plan(program, &plan, fragment).into_iter().chain(planned).collect::<Vec<_>>()
    });
    checked.collect()
}

/// Checks one plan, and compares it with the lowering of its loop if there is one.
pub fn check_plan(program: &Program, plan: &OwnershipPlan, fragment: Option<&Fragment>) -> Vec<Rule> {
    let mut violations = Vec::new();
    let mut report = |rule: fn(String) -> Rule, vars: &mut dyn Iterator<Item = VarId>| {
        violations.extend(vars.map(|var| rule(program.name(var).to_owned())));
    };
    let relayed = || plan.relays.iter().map(|relay| relay.var);
    let tested = || plan.condition_captures.iter().copied();
    let set = |vars: &mut dyn Iterator<Item = VarId>| vars.collect::<FxHashSet<_>>();

    let mut seen = FxHashSet::default();
    let all = plan.owned.iter().map(|owned| owned.var).chain(relayed()).chain(plan.captures.iter().copied());
    report(Rule::TwoRoles, &mut all.filter(|&var| !seen.insert(var)));
    let captures = set(&mut plan.captures.iter().copied());
    report(Rule::StrayConditionCapture, &mut tested().filter(|var| !captures.contains(var)));
    let broken = plan.relays.iter().filter(|relay| {
        let mut path = relay.path.iter().map(|&stmt| Scope::Loop(stmt));
        path.clone().next() != Some(plan.scope) || path.any(|scope| scope == relay.owner)
    });
    report(Rule::BrokenRelayPath, &mut broken.map(|relay| relay.var));

    if let Some(fragment) = fragment {
        let carriers = || fragment.plan.carriers.iter().copied();
        let (carried, written) = (set(&mut carriers()), set(&mut relayed()));
        let bound = set(&mut fragment.boundary.condition_bindings.iter().map(|binding| binding.var));
        report(Rule::MissingCarrier, &mut relayed().filter(|var| !carried.contains(var)));
        report(Rule::PhantomCarrier, &mut carriers().filter(|var| !written.contains(var)));
        report(Rule::UnboundConditionCapture, &mut tested().filter(|var| !bound.contains(var)));
    }
    violations
}
