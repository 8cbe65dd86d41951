//! Types: whenever a value with a type hint is computed, it has that type.

use hakofuzz_core::{Limits, Type};
use hakofuzz_ir::mir::{Interpreter, Module};
use rustc_hash::FxHashMap;

use crate::Place;

/// The rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// A hint agrees with the run-time value.
    #[error("%{value} is hinted as {hint}, but is {actual} at run time")]
    WrongHint {
        /// The value's number.
        value: u32,
        /// Its hint.
        hint: Type,
        /// Its type.
        actual: Type,
        /// Where it is computed.
        place: Place,
    },
}

/// Runs a module within `limits`, and reports the first hint that turns out wrong.
pub fn check(module: &Module, limits: Limits) -> Option<Rule> {
    let hints: Vec<FxHashMap<_, _>> = module.functions.iter().map(|f| f.hints.iter().copied().collect()).collect();
    let mut first = None;
    Interpreter::default().watch(module, &[], limits, |step, _| {
        let function = &module.functions[step.function.index()];
        if first.is_none()
            && let Some(dst) = function[step.block][step.index].dst
            && let Some(&hint) = hints[step.function.index()].get(&dst).filter(|&&hint| hint != step.value.ty())
        {
            let place = Place { function: step.function, block: step.block, from: step.from };
            first = Some(Rule::WrongHint { value: function.value_number(dst), hint, actual: step.value.ty(), place });
        }
    });
    first
}
