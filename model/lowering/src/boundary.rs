//! JoinInlineBoundary: the only way that values cross between the host function and a loop's JoinIR.

use hakofuzz_ir::ValueId;
use hakofuzz_lang::VarId;

/// A variable that the loop only reads. The merge copies it in once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Binding {
    /// The variable.
    pub var: VarId,
    /// Its value in the host.
    pub host_value: ValueId,
    /// Its id in the JoinIR.
    pub join_value: ValueId,
}

/// A carrier that the host takes back after the loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExitBinding {
    /// The variable.
    pub var: VarId,
    /// The parameter of `loop_step` that carries it. Exits pass their arguments in the same positions.
    pub join_exit_value: ValueId,
}

/// How a loop's JoinIR connects to its host.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Boundary {
    /// The parameters of `main`.
    pub join_inputs: Vec<ValueId>,
    /// The host's value for each of them.
    pub host_inputs: Vec<ValueId>,
    /// The ConditionEnv, then the CapturedEnv.
    pub condition_bindings: Vec<Binding>,
    /// One for each carrier.
    pub exit_bindings: Vec<ExitBinding>,
}
