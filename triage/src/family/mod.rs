//! The part of a failure's evidence that all programs of its bug can be expected to share.
//!
//! One bug shows in many ways: as a wrong value or an undefined one, and in programs that keep some construct only to
//! stay on a route. So a family keeps the most telling evidence and little else. No rule here knows of any one bug.

mod kinship;
mod symptom;

use hakofuzz_engines::RouteKind;
use hakofuzz_lang::features::Feature;
use hakofuzz_oracles::blame::Blame;
use serde::{Deserialize, Serialize};

use crate::defect::Defect;
use crate::mechanism::Mechanism;
use crate::needs::{Construct, Literal, Need, Tier};
use crate::signature::{Ground, Signature};

pub(crate) use symptom::Symptom;

/// The control flow that can tell two bugs of one route apart, the most telling first. A route that takes only loops
/// with certain exits learns nothing from those, and a route for one shape only from what its shape may lack.
const ON_A_GENERIC_ROUTE: [Feature; 5] =
    [Feature::BareBlock, Feature::Continue, Feature::NestedLoop, Feature::Break, Feature::ReturnInLoop];
const ON_A_FAMILY_ROUTE: [Feature; 2] = [Feature::BareBlock, Feature::NestedLoop];
const ON_A_SHAPE_ROUTE: [Construct; 3] =
    [Construct::Feature(Feature::Call), Construct::Literal(Literal::Text), Construct::Feature(Feature::ExitPrelude)];

/// What the failures of one bug have in common, within one compiler, mode and stage.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
            // A back end's reason names the operation and the emitter.
            (Ground::Reduced, refusal @ Symptom::Defect(Defect::Refusal(_))) if traits.blame == Blame::Backend => {
                bare(refusal)
            }
            (Ground::Reduced, symptom) if traits.blame == Blame::Backend => {
                Self { needs: constructs.essential_to_a_back_end(), ..bare(symptom) }
            }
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
}

/// What a program is about. After the lowering, it no longer matters where in the source that stands.
fn essential(signature: &Signature) -> Vec<Need> {
    let needs = signature.constructs.essential();
    match signature.traits.blame {
        Blame::Lowering | Blame::Backend | Blame::Unknown => needs,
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
