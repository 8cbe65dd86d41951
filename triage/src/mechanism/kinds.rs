//! The mechanisms, from the most specific to the most general.

use enumset::EnumSetType;
use hakofuzz_lang::features::Feature;
use serde::{Deserialize, Serialize};

use crate::needs::Construct;

/// A way of getting a program wrong. Its text is the title of a finding.
#[derive(Debug, Hash, Serialize, Deserialize, strum::Display, EnumSetType)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each variant's text is its description")]
pub enum Mechanism {
    #[strum(serialize = "A local of a loop body overwrites the outer variable of its name")]
    BodyLocalLeaks,
    #[strum(serialize = "A local of an `if` arm or block overwrites the outer variable of its name")]
    ArmLocalLeaks,
    #[strum(serialize = "`&&` or `||` evaluates its right side when it should not")]
    EagerLogic,
    #[strum(serialize = "`?:` evaluates both arms")]
    EagerTernary,
    #[strum(serialize = "An assignment in an `if` arm that is not taken is still evaluated")]
    Speculated,
    #[strum(serialize = "Operands or arguments are evaluated out of order")]
    OperandsReordered,
    #[strum(serialize = "`break` loses the assignments of the last iteration")]
    BreakLosesUpdates,
    #[strum(serialize = "`continue` loses the assignments of its iteration")]
    ContinueLosesUpdates,
    #[strum(serialize = "An assignment in an `if` arm does not see the assignments before it")]
    ArmReadsStale,
    #[strum(serialize = "A loop condition reads a variable's value from before the loop")]
    ConditionReadsInitial,
    #[strum(serialize = "An `if` resets variables that it does not assign to their values from before the loop")]
    IfResetsCarriers,
    #[strum(serialize = "A grouped assignment is lost")]
    GroupedAssignmentLost,
    #[strum(serialize = "An `if` takes the wrong arm")]
    BranchInverted,
    #[strum(serialize = "The counter's step is moved to the end of the loop body")]
    StepMoved,
    #[strum(serialize = "Statements are dropped")]
    StatementsDropped,
    #[strum(serialize = "A variable is not carried from one iteration to the next")]
    NotCarried,
    #[strum(serialize = "A variable has an old value after its loop")]
    LostAfterLoop,
    #[strum(serialize = "A statement reads a variable's value from the start of the iteration")]
    ReadsIterationStart,
    #[strum(serialize = "A statement or call runs twice")]
    RunsTwice,
    #[strum(serialize = "One side of `&&` or `||` is ignored")]
    OperandIgnored,
    #[strum(serialize = "An operator or a constant is replaced by another")]
    ExpressionReplaced,
}

impl Mechanism {
    /// Whether it says how a program goes wrong. The later ones say only what is wrong, and fit many bugs.
    pub fn is_specific(self) -> bool {
        (self as u8) < Self::StatementsDropped as u8
    }

    /// Whether few bugs fit it. That something runs twice says little, unless nothing else fits as well.
    pub(crate) fn is_telling(self) -> bool {
        self.is_specific() || self == Self::RunsTwice
    }

    /// Whether it lies in how expressions are lowered, which many loop routes share.
    pub(crate) fn is_of_an_expression(self) -> bool {
        use Mechanism::*;
        matches!(self, EagerLogic | EagerTernary | Speculated | OperandsReordered | GroupedAssignmentLost)
    }

    /// The same for expressions or names.
    pub fn is_of_any_route(self) -> bool {
        self.is_of_an_expression() || matches!(self, Self::BodyLocalLeaks | Self::ArmLocalLeaks)
    }

    /// Whether its text names a construct, so that a title need not.
    pub(crate) fn names(self, construct: &Construct) -> bool {
        self != Self::BranchInverted && self.subject().as_ref() == Some(construct)
    }

    /// The construct that it is about, if there is just one.
    pub(crate) fn subject(self) -> Option<Construct> {
        Some(match self {
            Self::BodyLocalLeaks => Construct::BodyShadow,
            Self::ArmLocalLeaks => Construct::ArmShadow,
            Self::BranchInverted => Construct::NegatedTest,
            Self::EagerLogic => Construct::Logic,
            Self::EagerTernary => Construct::Feature(Feature::Ternary),
            Self::GroupedAssignmentLost => Construct::Feature(Feature::GroupedAssignment),
            Self::BreakLosesUpdates => Construct::Feature(Feature::Break),
            Self::ContinueLosesUpdates => Construct::Feature(Feature::Continue),
            _ => return None,
        })
    }
}
