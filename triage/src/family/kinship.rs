//! When two families are one bug.

use hakofuzz_lang::features::Feature;

use super::{Family, Symptom};
use crate::defect::Defect;
use crate::needs::{Construct, Need, Tier};

impl Family {
    /// Whether another family of the same stage is only this bug, shown less plainly.
    pub fn takes_in(&self, guest: &Self) -> bool {
        if guest.route.is_some() {
            return self.explains(guest);
        }
        let (Some(lead), Some(other), None) = (self.lead(), guest.lead(), &self.route) else { return false };
        let has_all = guest.meets_the_needs_of(self);
        if lead.tier() <= Tier::Operation {
            // What a guest has besides is how the bug is seen, unless that tells more than the bug's own construct.
            let has_its_lead = lead.is_akin_to(other) && (has_all || self.unusual().eq(guest.unusual()));
            let has_only_more_operations = has_all && guest.unusual().next().is_none();
            (has_its_lead || has_only_more_operations) && self.symptom.may_show_as(&guest.symptom)
        } else {
            // A broken rule that few bugs break says more than what else the guest has.
            let is_exact = matches!(self.symptom, Symptom::Defect(Defect::Ssa(_))) && !self.symptom.is_vague();
            self.symptom == guest.symptom && (is_exact || (has_all && other.tier() >= lead.tier()))
        }
    }

    /// The same for a back end: the guest has this in another emitter, or has its operations on values that came by
    /// further ways. A further operation may be another bug, since a back end fuses operations.
    pub fn takes_in_natively(&self, guest: &Self) -> bool {
        let has_an_operation = self.needs.iter().any(|own| !own.construct.is_a_flow());
        let is_no_news = |other: &Need| {
            (has_an_operation && other.construct.is_a_flow()) || self.needs.iter().any(|own| own.is_met_by(other))
        };
        self.symptom == guest.symptom && guest.meets_the_needs_of(self) && guest.needs.iter().all(is_no_news)
    }

    fn meets_the_needs_of(&self, other: &Self) -> bool {
        other.needs.iter().all(|need| self.needs.iter().any(|own| need.is_met_by(own)))
    }

    /// Whether two differ only in how a value goes wrong, with no mechanism to tell them apart.
    pub fn is_near(&self, other: &Self) -> bool {
        (&self.needs, &self.route) == (&other.needs, &other.route)
            && self.symptom.is_of_values()
            && other.symptom.is_of_values()
    }

    /// Whether it needs a construct to stand in another method than `main`.
    pub fn is_in_a_method(&self) -> bool {
        self.needs.iter().any(Need::is_in_another_method)
    }

    /// Whether its programs may take any route, and so share little of the code that they run.
    pub fn spans_routes(&self) -> bool {
        self.route.is_none()
            && self.needs.iter().any(|need| need.is_in_a_loop() || need.construct == Construct::Feature(Feature::Loop))
    }

    /// Whether its mechanism is about the one construct that a vague failure needs on a route. An undefined value is
    /// a matter of how that route carries variables.
    fn explains(&self, guest: &Self) -> bool {
        let Symptom::Mechanism(mechanism) = self.symptom else { return false };
        let is_there = self.route == guest.route || (self.route.is_none() && guest.symptom == Symptom::WrongValue);
        is_there
            && guest.symptom.is_vague()
            && mechanism.subject().zip(guest.lead()).is_some_and(|(own, lead)| own.is_akin_to(lead))
    }
}
