//! What can be seen of a failure without reducing it.

use hakofuzz_engines::{Halt, Route, RouteKind};
use hakofuzz_judge::Judge;
use hakofuzz_lang::{Case, shape};
use hakofuzz_oracles::blame::Blame;

use crate::evidence::Evidence;
use crate::family::Family;
use crate::mechanism::Mechanism;
use crate::needs::{Need, Needs, Tier};
use crate::signature::{Ground, Signature, Traits};

/// A failing program that may hold more than its bug needs.
#[derive(Debug)]
pub(crate) struct Impression {
    /// Many of its mechanisms fit by chance.
    pub evidence: Evidence,
    /// The distinct routes of its loops, where they matter. None if there was no time to ask for them.
    routes: Option<Vec<Route>>,
    pub constructs: Needs,
    pub statements_in_loops: usize,
}

impl Impression {
    pub fn of(judge: &mut Judge, case: &Case, evidence: Evidence) -> Result<Self, Halt> {
        let mut routes = Vec::new();
        // A mechanism that only one kind of code can have needs no route to tell it from others.
        if evidence.blame == Blame::Lowering && !evidence.mechanisms.first().is_some_and(Mechanism::is_of_any_route) {
            routes = judge.routes(case)?;
            routes.sort();
            routes.dedup();
        }
        Ok(Self { routes: Some(routes), ..Self::at_once(case, evidence) })
    }

    /// The same without running anything, and so without routes.
    pub fn at_once(case: &Case, evidence: Evidence) -> Self {
        let statements_in_loops = shape::sites(&case.program).iter().filter(|site| site.in_loop.is_some()).count();
        Self { constructs: Needs::for_stage(case, evidence.blame), evidence, routes: None, statements_in_loops }
    }

    /// Those of its routes that are known.
    pub fn routes(&self) -> &[Route] {
        self.routes.as_deref().unwrap_or_default()
    }

    /// Whether it takes the `route` of a bug with these traits, or else a route of that family if no more is known.
    pub fn is_on(&self, route: &str, bug: &Traits) -> bool {
        match &self.routes {
            Some(routes) => routes.iter().any(|own| own.name == route),
            None => bug.routes.iter().all(|family| self.evidence.routes.contains(family)),
        }
    }

    /// Its most specific mechanism, if that says how it goes wrong.
    pub fn mechanism(&self) -> Option<Mechanism> {
        self.evidence.mechanisms.first().filter(|mechanism| mechanism.is_specific())
    }

    /// Its constructs beyond the core subset, the most telling first.
    pub fn wider_constructs(&self) -> Vec<Need> {
        self.constructs.up_to(Tier::Wider)
    }

    pub fn is_on_a_route_for_one_shape(&self) -> bool {
        self.routes().iter().any(|route| route.kind == RouteKind::Shape)
    }

    /// The family that it would have if it could lose nothing: one for each of its routes, or one if it has none.
    pub fn families(&self) -> Vec<Family> {
        let as_it_is =
            Signature { constructs: self.constructs.clone(), ..Signature::new(&self.evidence, Ground::Reduced) };
        if self.routes().is_empty() {
            return vec![Family::of(&as_it_is)];
        }
        let on = |route: &Route| Signature {
            route: Some(route.name.clone()),
            route_kind: Some(route.kind),
            ..as_it_is.clone()
        };
        self.routes().iter().map(|route| Family::of(&on(route))).collect()
    }
}
