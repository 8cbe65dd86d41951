//! What is decided about an outermost loop before any of it is lowered.

use hakofuzz_core::Reset;
use hakofuzz_lang::VarId;

/// The route of a loop. It classifies the loop and decides between Select and continuations; it is never a template.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantArray)]
pub enum Pattern {
    /// No `break`, `continue` or `if`.
    #[default]
    #[strum(serialize = "P1 simple while")]
    SimpleWhile,
    /// `break` and no `continue`.
    #[strum(serialize = "P2 break")]
    Break,
    /// An `if`, and neither `break` nor `continue`.
    #[strum(serialize = "P3 if-PHI")]
    IfPhi,
    /// `continue`.
    #[strum(serialize = "P4 continue")]
    Continue,
    /// A break loop whose exit test reads a body-local.
    #[strum(serialize = "P5 trim")]
    Trim,
}

/// The outer variables that a loop uses, by what it does with them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LoopPlan {
    /// The route.
    pub pattern: Pattern,
    /// The left operand of the header's ordering comparison, if the loop writes it.
    pub loop_var: Option<VarId>,
    /// CarrierInfo: the variables written. The loop variable comes first, and the others by name.
    pub carriers: Vec<VarId>,
    /// ConditionEnv: the unwritten variables that a condition reads, by name.
    pub condition_env: Vec<VarId>,
    /// CapturedEnv: the other unwritten variables that are read, by name.
    pub captured_env: Vec<VarId>,
}

impl LoopPlan {
    /// The carriers other than the loop variable.
    pub fn other_carriers(&self) -> &[VarId] {
        &self.carriers[usize::from(self.loop_var.is_some())..]
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        (self.pattern, self.loop_var) = (other.pattern, other.loop_var);
        self.carriers.clone_from(&other.carriers);
        self.condition_env.clone_from(&other.condition_env);
        self.captured_env.clone_from(&other.captured_env);
    }
}

impl Reset for LoopPlan {
    fn reset(&mut self) {
        self.copy_from(&Self::default());
    }
}
