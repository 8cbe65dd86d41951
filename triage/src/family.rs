//! The part of a failure's evidence that all programs of its bug can be expected to share.
//!
//! One bug shows in many ways: as a wrong value or an undefined one, and in programs that keep some construct only to
//! stay on a route. So a family keeps the most telling evidence and little else. No rule here knows of any one bug.

use hakofuzz_engines::RouteKind;
use hakofuzz_lang::features::Feature;
use hakofuzz_oracles::blame::Blame;
use serde::Serialize;

use crate::defect::Defect;
use crate::mechanism::Mechanism;
use crate::needs::{Construct, Literal, Need, Tier};
use crate::signature::{Ground, Signature, Traits};
use crate::ssa_slip::SsaSlip;

/// The control flow that can tell two bugs of one route apart, the most telling first. A route that takes only loops
/// with certain exits learns nothing from those, and a route for one shape only from what its shape may lack.
const ON_A_GENERIC_ROUTE: [Feature; 5] =
    [Feature::BareBlock, Feature::Continue, Feature::NestedLoop, Feature::Break, Feature::ReturnInLoop];
const ON_A_FAMILY_ROUTE: [Feature; 2] = [Feature::BareBlock, Feature::NestedLoop];
const ON_A_SHAPE_ROUTE: [Construct; 3] =
    [Construct::Feature(Feature::Call), Construct::Literal(Literal::Text), Construct::Feature(Feature::ExitPrelude)];

/// What goes wrong.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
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
    /// Whether it is about the values of the MIR, and says nothing of how they came to be wrong.
    fn is_of_values(&self) -> bool {
        matches!(self, Self::WrongValue | Self::Defect(Defect::Ssa(_) | Defect::VmError(_)))
    }

    /// Whether a bug that shows as this may also show as `other`.
    fn may_show_as(&self, other: &Self) -> bool {
        self == other
            || (self.is_of_values() && other.is_of_values())
            || (matches!(self, Self::Mechanism(_)) && other.is_vague())
    }

    /// The most telling that some traits have.
    pub fn of(traits: &Traits) -> Self {
        match (&traits.defect, traits.mechanisms.first()) {
            (Some(Defect::TypeError(_)), _) => Self::WrongValue,
            (Some(defect), _) => Self::Defect(defect.clone()),
            (None, Some(mechanism)) if mechanism.is_telling() => Self::Mechanism(mechanism),
            (None, _) => Self::WrongValue,
        }
    }

    /// Whether it says only that some value is wrong or undefined, as nearly any bug can make it.
    pub fn is_vague(&self) -> bool {
        matches!(self, Self::WrongValue | Self::Defect(Defect::Ssa(SsaSlip::Undefined)))
    }
}

/// What the failures of one bug have in common, within one compiler, mode and stage.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Family {
    pub symptom: Symptom,
    /// The constructs that the bug needs, the most telling first.
    pub needs: Vec<Need>,
    /// The route, where the bug is one of that route.
    pub route: Option<String>,
}

impl Family {
    pub fn of(signature: &Signature) -> Self {
        let Signature { traits, constructs, .. } = signature;
        let is_in_a_loop = constructs.has(Feature::Loop);
        let bare = |symptom| Self { symptom, needs: Vec::new(), route: None };
        match (&signature.ground, Symptom::of(traits)) {
            (Ground::Reduced, symptom) if signature.flaky => bare(symptom),
            (Ground::Reduced, Symptom::Defect(defect)) if defect.names_a_bug() => bare(Symptom::Defect(defect)),
            (Ground::Reduced, symptom) if constructs.of_tier(Tier::Wider).next().is_some() => {
                of_wider(signature, symptom)
            }
            (Ground::Reduced, symptom) if is_in_a_loop && traits.blame == Blame::Lowering => {
                of_a_loop(signature, symptom)
            }
            (Ground::Reduced | Ground::Layout(_), symptom) => Self { needs: essential(signature), ..bare(symptom) },
            // Of a program that is not reduced, the first mechanism and the family of its routes are all that is known.
            (_, Symptom::WrongValue) if let Some(first) = traits.mechanisms.first() => {
                Self { route: signature.route.clone(), ..bare(Symptom::Mechanism(first)) }
            }
            (_, symptom) => Self { route: signature.route.clone(), ..bare(symptom) },
        }
    }

    /// Its most telling construct.
    pub fn lead(&self) -> Option<&Construct> {
        self.needs.first().map(|need| &need.construct)
    }

    /// Those of its constructs that a reduction removes wherever it can.
    pub fn unusual(&self) -> impl Iterator<Item = &Need> {
        self.needs.iter().filter(|need| need.construct.tier() <= Tier::Spelling)
    }

    /// Whether another family of the same stage is only this bug, shown less plainly.
    pub fn takes_in(&self, guest: &Self) -> bool {
        if guest.route.is_some() {
            return self.explains(guest);
        }
        let (Some(lead), Some(other), None) = (self.lead(), guest.lead(), &self.route) else { return false };
        let has_all = self.needs.iter().all(|need| guest.needs.iter().any(|other| need.is_met_by(other)));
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

    /// Whether two differ only in how a value goes wrong, with no mechanism to tell them apart.
    pub fn is_near(&self, other: &Self) -> bool {
        (&self.needs, &self.route) == (&other.needs, &other.route)
            && self.symptom.is_of_values()
            && other.symptom.is_of_values()
    }

    /// Whether it needs a construct to stand in another static method than `main`.
    pub fn is_in_a_method(&self) -> bool {
        self.needs.iter().any(Need::is_in_a_static_method)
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

/// What a program is about. After the lowering, it no longer matters where in the source that stands.
fn essential(signature: &Signature) -> Vec<Need> {
    let needs = signature.constructs.essential();
    match signature.traits.blame {
        Blame::Lowering | Blame::Unknown => needs,
        Blame::Optimizer | Blame::Vm => needs.into_iter().map(|need| Need::anywhere(need.construct)).collect(),
    }
}

/// The constructs beyond the core subset are lowered alike on every route. The mechanisms about loops fit them by chance.
fn of_wider(signature: &Signature, symptom: Symptom) -> Family {
    let constructs = &signature.constructs;
    let mut needs = essential(signature);
    if !constructs.has(Feature::Loop) {
        return Family { symptom, needs, route: None };
    }
    needs.retain(|need| need.construct.tier() <= Tier::Spelling);
    if !needs.iter().any(Need::is_in_a_loop) {
        needs.push(Need::anywhere(Construct::Feature(Feature::Loop)));
    }
    let is_by_chance = matches!(symptom, Symptom::Mechanism(mechanism) if !mechanism.is_of_any_route());
    Family { symptom: if is_by_chance { Symptom::WrongValue } else { symptom }, needs, route: None }
}

/// A bug in the lowering of a loop lies in code that all routes share, or else in its route.
fn of_a_loop(signature: &Signature, symptom: Symptom) -> Family {
    let Signature { traits, constructs, route_kind, .. } = signature;
    let shared = |symptom, need| Family { symptom, needs: vec![need], route: None };
    let is_explained_by =
        |need: &Need| traits.mechanisms.iter().any(|it| it.subject().as_ref() == Some(&need.construct));
    let is_a_shape = *route_kind == Some(RouteKind::Shape);
    let spelling = constructs.of_tier(Tier::Spelling).find(|need| !is_a_shape || is_explained_by(need));
    match (&symptom, spelling) {
        (Symptom::Mechanism(mechanism), _) if mechanism.is_of_an_expression() && !is_a_shape => {
            shared(symptom, Need::anywhere(Construct::Feature(Feature::Loop)))
        }
        // However the value then goes wrong, the spelling is what it takes.
        (Symptom::Mechanism(_) | Symptom::WrongValue | Symptom::Defect(Defect::Ssa(_)), Some(spelling)) => {
            shared(Symptom::WrongValue, spelling.clone())
        }
        (_, Some(spelling)) => shared(symptom, spelling.clone()),
        (Symptom::Defect(defect), None) if !defect.is_of_a_route() => {
            shared(symptom, Need::anywhere(Construct::Feature(Feature::Loop)))
        }
        (_, None) => of_a_route(signature, symptom),
    }
}

fn of_a_route(signature: &Signature, symptom: Symptom) -> Family {
    let Signature { traits, constructs, route, route_kind, .. } = signature;
    let first_of =
        |features: &[Feature]| features.iter().copied().find(|&it| constructs.has(it)).map(Construct::Feature);
    let operation = || constructs.of_tier(Tier::Operation).next().map(|need| need.construct.clone());
    let lead = match route_kind {
        Some(RouteKind::Shape) => ON_A_SHAPE_ROUTE.into_iter().find(|construct| constructs.contains(construct)),
        Some(RouteKind::Family) => operation().or_else(|| first_of(&ON_A_FAMILY_ROUTE)),
        Some(RouteKind::Generic) | None => operation().or_else(|| first_of(&ON_A_GENERIC_ROUTE)),
    };
    let (symptom, lead) = match symptom {
        // Such a route rebuilds the loop from the parts that it knows. What it leaves out imitates any
        // mechanism but a change of order.
        Symptom::Mechanism(_) if *route_kind == Some(RouteKind::Shape) => {
            let is_moved = lead.is_none() && traits.mechanisms.has(Mechanism::StepMoved);
            (if is_moved { Symptom::Mechanism(Mechanism::StepMoved) } else { Symptom::WrongValue }, lead)
        }
        // So does an inner loop or block whose assignments are lost.
        Symptom::Mechanism(_) if constructs.has(Feature::NestedLoop) || constructs.has(Feature::BareBlock) => {
            (Symptom::WrongValue, lead)
        }
        Symptom::Mechanism(_) => (symptom, None),
        _ => (symptom, lead),
    };
    Family { symptom, needs: lead.map(Need::anywhere).into_iter().collect(), route: route.clone() }
}
