//! Diagnosis: which small change to the meaning of a program gives exactly the wrong behaviour that was seen.
//!
//! Each mechanism is a family of changes, one for each place where it could apply. They are tried from the most
//! specific to the most general, since dropping a statement can imitate nearly anything in a small program.

use hakofuzz_core::{End, Trap};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::changes::Changes;
use crate::{Case, Run};

/// A way of getting a program wrong. Its text is the title of a finding.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display, VariantArray,
)]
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
    #[strum(serialize = "An expression is replaced by the one that its route expects")]
    ExpressionReplaced,
}

impl Mechanism {
    /// Whether it lies in how names or expressions are lowered, which many loop routes share.
    pub fn is_of_any_route(self) -> bool {
        use Mechanism::*;
        matches!(
            self,
            BodyLocalLeaks
                | ArmLocalLeaks
                | EagerLogic
                | EagerTernary
                | Speculated
                | OperandsReordered
                | GroupedAssignmentLost
        )
    }
}

/// A set of mechanisms. One program fits several by chance; few fit every step of its reduction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Mechanism>", into = "Vec<Mechanism>")]
pub struct Mechanisms(u32);

impl Mechanisms {
    /// Every mechanism.
    pub const ALL: Self = Self((1 << Mechanism::VARIANTS.len()) - 1);

    /// The mechanisms, the most specific first.
    pub fn iter(self) -> impl Iterator<Item = Mechanism> {
        Mechanism::VARIANTS.iter().copied().filter(move |&mechanism| self.0 & (1 << mechanism as u8) != 0)
    }

    /// The most specific.
    pub fn first(self) -> Option<Mechanism> {
        self.iter().next()
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those that give exactly the `wrong` behaviour.
    pub fn that_give(self, case: &Case, wrong: &Run) -> Self {
        let Some(mut changes) = Changes::of(case) else { return Self::default() };
        let matches = |output: &str, end: &End| match (end, &wrong.end) {
            (Err(Trap::Limit(_)), Err(Trap::Limit(_))) => {
                output.starts_with(&wrong.output) || wrong.output.starts_with(output)
            }
            (Ok(a), Ok(b)) => output == wrong.output && (!case.usage.returned || a.exit_code() == b.exit_code()),
            (a, b) => output == wrong.output && a == b,
        };
        self.iter().filter(|&mechanism| changes.any(mechanism, &matches)).collect()
    }

    /// Whether one of them could make the program go wrong at all. If not, no compiler need be asked.
    pub fn could_affect(self, case: &Case) -> bool {
        let differs = |output: &str, end: &End| output != case.output || *end != case.end;
        Changes::of(case).is_none_or(|mut changes| self.iter().any(|mechanism| changes.any(mechanism, &differs)))
    }
}

impl FromIterator<Mechanism> for Mechanisms {
    fn from_iter<I: IntoIterator<Item = Mechanism>>(mechanisms: I) -> Self {
        Self(mechanisms.into_iter().fold(0, |set, mechanism| set | (1 << mechanism as u8)))
    }
}

impl From<Vec<Mechanism>> for Mechanisms {
    fn from(mechanisms: Vec<Mechanism>) -> Self {
        mechanisms.into_iter().collect()
    }
}

impl From<Mechanisms> for Vec<Mechanism> {
    fn from(mechanisms: Mechanisms) -> Self {
        mechanisms.iter().collect()
    }
}
