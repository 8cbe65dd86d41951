//! The most telling thing that is known of how a program goes wrong.

use serde::{Deserialize, Serialize};

use crate::defect::Defect;
use crate::mechanism::Mechanism;
use crate::signature::Traits;
use crate::ssa_slip::SsaSlip;

/// What goes wrong.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Symptom {
    /// A change of meaning that few bugs fit gives exactly the wrong run.
    Mechanism(Mechanism),
    /// A rule is broken, or there is an error.
    Defect(Defect),
    /// A wrong value is printed, or stops the run.
    WrongValue,
}

impl Symptom {
    /// The most telling that some traits have.
    pub fn of(traits: &Traits) -> Self {
        match (&traits.defect, traits.mechanisms.first()) {
            (Some(Defect::TypeError(_)), _) => Self::WrongValue,
            (Some(defect), _) => Self::Defect(defect.clone()),
            (None, Some(mechanism)) if mechanism.is_telling() => Self::Mechanism(mechanism),
            (None, _) => Self::WrongValue,
        }
    }

    /// Whether it is about the values of the MIR, and says nothing of how they came to be wrong.
    pub fn is_of_values(&self) -> bool {
        matches!(self, Self::WrongValue | Self::Defect(Defect::Ssa(_) | Defect::VmError(_)))
    }

    /// Whether a bug that shows as this may also show as `other`.
    pub(super) fn may_show_as(&self, other: &Self) -> bool {
        self == other
            || (self.is_of_values() && other.is_of_values())
            || (matches!(self, Self::Mechanism(_)) && other.is_vague())
    }

    /// Whether it says only that some value is wrong or undefined, as nearly any bug can make it.
    pub fn is_vague(&self) -> bool {
        matches!(self, Self::WrongValue | Self::Defect(Defect::Ssa(SsaSlip::Undefined)))
    }
}
