//! Types: whenever a value with a type hint is computed, it has that type.

use hakofuzz_core::{Limits, Type};
use hakofuzz_ir::mir::{Interpreter, Module};
use rustc_hash::FxHashMap;

use crate::{Oracle, Place, Violation};

/// The rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// A hint agrees with the run-time value.
    #[error("%{0} is hinted as {1}, but is {2} at run time")]
    WrongHint(u32, Type, Type),
}

/// Runs a module within `limits`, and reports the first hint that turns out wrong.
pub fn check(module: &Module, limits: Limits) -> Option<Violation> {
    let hints: Vec<FxHashMap<_, _>> = module.functions.iter().map(|f| f.hints.iter().copied().collect()).collect();
    let mut first = None;
    Interpreter::default().watch(module, &[], limits, |step, _| {
        let function = &module.functions[step.function.index()];
        if first.is_none()
            && let Some(dst) = function[step.block][step.index].dst
            && let Some(&hint) = hints[step.function.index()].get(&dst).filter(|&&hint| hint != step.value.ty())
        {
            let rule = Rule::WrongHint(function.value_number(dst), hint, step.value.ty());
            let place = Some(Place { function: step.function, block: step.block, from: step.from });
            first = Some(Violation { place, ..Violation::new(Oracle::Type, rule) });
        }
    });
    first
}
