//! Sets of mechanisms, and trying them on a program.

use enumset::EnumSet;
use hakofuzz_core::Outcome;
use hakofuzz_engines::Run;
use hakofuzz_lang::Case;
use hakofuzz_lang::shape::Site;
use hakofuzz_oracles::output::{self, Agreement};
use serde::{Deserialize, Serialize};

use super::experiment::Experiment;
use super::kinds::Mechanism;
use super::{expressions, stale_values, statements};

/// The function that tries a mechanism at one statement.
fn change_of(mechanism: Mechanism) -> fn(&mut Experiment, Site) -> bool {
    match mechanism {
        Mechanism::BodyLocalLeaks => statements::body_local_leaks,
        Mechanism::ArmLocalLeaks => statements::arm_local_leaks,
        Mechanism::EagerLogic => expressions::eager_logic,
        Mechanism::EagerTernary => expressions::eager_ternary,
        Mechanism::Speculated => statements::speculated,
        Mechanism::OperandsReordered => expressions::operands_reordered,
        Mechanism::BreakLosesUpdates => stale_values::break_loses_updates,
        Mechanism::ContinueLosesUpdates => stale_values::continue_loses_updates,
        Mechanism::ArmReadsStale => stale_values::arm_reads_stale,
        Mechanism::ConditionReadsInitial => stale_values::condition_reads_initial,
        Mechanism::IfResetsCarriers => stale_values::if_resets_carriers,
        Mechanism::GroupedAssignmentLost => expressions::grouped_assignment_lost,
        Mechanism::BranchInverted => statements::branch_inverted,
        Mechanism::StepMoved => statements::step_moved,
        Mechanism::StatementsDropped => statements::statements_dropped,
        Mechanism::NotCarried => stale_values::not_carried,
        Mechanism::LostAfterLoop => stale_values::lost_after_loop,
        Mechanism::ReadsIterationStart => stale_values::reads_iteration_start,
        Mechanism::RunsTwice => statements::runs_twice,
        Mechanism::OperandIgnored => expressions::operand_ignored,
        Mechanism::ExpressionReplaced => expressions::expression_replaced,
    }
}

fn holds_anywhere(experiment: &mut Experiment, mechanism: Mechanism) -> bool {
    (0..experiment.sites.len()).any(|index| change_of(mechanism)(experiment, experiment.sites[index]))
}

/// A set of mechanisms. One program fits several by chance; few fit every step of its reduction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Mechanism>", into = "Vec<Mechanism>")]
pub struct Mechanisms(EnumSet<Mechanism>);

impl Mechanisms {
    /// Every mechanism.
    pub const ALL: Self = Self(EnumSet::all());

    /// The most specific.
    pub fn first(self) -> Option<Mechanism> {
        self.0.iter().next()
    }

    /// The most specific, as a set.
    pub fn only_first(self) -> Self {
        Self(self.0.iter().take(1).collect())
    }

    /// Each of them, the most specific first.
    pub fn iter(self) -> impl Iterator<Item = Mechanism> {
        self.0.iter()
    }

    /// Whether it has a mechanism.
    pub fn has(self, mechanism: Mechanism) -> bool {
        self.0.contains(mechanism)
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Those that give exactly the `wrong` behaviour.
    pub fn that_give(self, case: &Case, wrong: &Run) -> Self {
        let gives_it = |changed: Outcome| {
            output::compare(&output::seen_from_outside(changed.into(), case.usage.returned), wrong) == Agreement::Same
        };
        let Some(mut experiment) = Experiment::on(case, &gives_it) else { return Self::default() };
        Self(self.0.iter().filter(|&mechanism| holds_anywhere(&mut experiment, mechanism)).collect())
    }

    /// Whether one of them could make the program go wrong at all. If not, no compiler need be asked.
    pub fn could_affect(self, case: &Case) -> bool {
        let right = Run::from(case.expected());
        let differs = |changed: Outcome| output::compare(&right, &changed.into()) != Agreement::Same;
        let Some(mut experiment) = Experiment::on(case, &differs) else { return true };
        self.0.iter().any(|mechanism| holds_anywhere(&mut experiment, mechanism))
    }
}

impl From<Mechanism> for Mechanisms {
    fn from(mechanism: Mechanism) -> Self {
        Self(mechanism.into())
    }
}

impl From<Vec<Mechanism>> for Mechanisms {
    fn from(mechanisms: Vec<Mechanism>) -> Self {
        Self(mechanisms.into_iter().collect())
    }
}

impl From<Mechanisms> for Vec<Mechanism> {
    fn from(mechanisms: Mechanisms) -> Self {
        mechanisms.0.iter().collect()
    }
}
