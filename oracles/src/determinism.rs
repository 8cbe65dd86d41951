//! Determinism: lowering one program twice gives the same MIR, id for id.

use hakofuzz_ir::mir::Module;

/// The rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// The MIR depends on the program alone.
    #[error("lowering the program again gives different MIR")]
    MirVaries,
}

/// Compares two lowerings of one program by one lowerer.
pub fn check(first: &Module, second: &Module) -> Option<Rule> {
    (first != second).then_some(Rule::MirVaries)
}
