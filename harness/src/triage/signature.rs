//! What makes two failures the same bug.

use hakofuzz_oracles::Oracle;
use serde::{Deserialize, Serialize};

use super::{Mechanism, defect};
use crate::features::Features;
use crate::target::hakorune::SEQUENTIAL_PHIS;
use crate::{Blame, Case, Failure};

/// The traits of a failure that reduction holds on to. They say nothing of a program's size or wording.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trail {
    /// The target.
    pub target: String,
    /// The mode, where it bears on the stage at fault.
    pub mode: Option<String>,
    /// The oracle that leads.
    pub oracle: Oracle,
    /// The stage at fault.
    pub blame: Blame,
    /// The broken rule or the error, for all but wrong values.
    pub defect: Option<String>,
    /// How the values go wrong, if a small change of meaning explains it.
    pub mechanism: Option<Mechanism>,
    /// The route families of the loops.
    pub routes: Vec<String>,
}

impl Trail {
    /// The trail of a failure.
    pub fn of(case: &Case, failure: &Failure) -> Self {
        let Failure { target, blame, lead, detail, .. } = failure;
        let real = target == "hakorune";
        let defect = match lead.oracle {
            Oracle::Output | Oracle::Panic | Oracle::Refusal => detail.clone(),
            _ => {
                let described = failure.mir.as_ref().filter(|_| real).and_then(|mir| defect::describe(lead, mir));
                described.or(detail.clone()).or(Some(lead.rule.replace('-', " ")))
            }
        };
        let by_value = lead.oracle == Oracle::Output && defect.is_none();
        let mechanism = failure.wrong.as_ref().filter(|_| by_value).and_then(|wrong| Mechanism::diagnose(case, wrong));
        let mode = failure.mode.clone().filter(|mode| match blame {
            Blame::Lowering | Blame::Optimizer => mode == "strict" || mode == "planner-required",
            Blame::Vm | Blame::Unknown => defect.as_deref() != Some(SEQUENTIAL_PHIS),
        });
        let routes = if real && *blame == Blame::Lowering { failure.routes.clone() } else { Vec::new() };
        Self { target: target.clone(), mode, oracle: lead.oracle, blame: *blame, defect, mechanism, routes }
    }

    /// Whether a smaller program with the trail `next` still shows this bug.
    pub fn leads_to(&self, next: &Self) -> bool {
        self.is_akin_to(next)
            && self.mechanism.is_none_or(|_| next.mechanism == self.mechanism)
            && next.routes.iter().all(|route| self.routes.contains(route))
    }

    /// Whether two trails differ at most in mechanism and route, as those of one bug may.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        Self { mechanism: self.mechanism, routes: self.routes.clone(), ..other.clone() } == *self
    }

    /// Whether the trail says enough for its repeats to be recognised without reducing them.
    pub fn is_telling(&self) -> bool {
        self.mechanism.is_some() || self.defect.is_some()
    }
}

/// The identity of a finding: the trail of its reduced program, and the constructs that it could not lose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The trail.
    #[serde(flatten)]
    pub trail: Trail,
    /// The constructs.
    pub needs: Vec<String>,
}

impl Signature {
    /// The signature of a reduced program.
    pub fn of(case: &Case, trail: Trail) -> Self {
        let needs = Features::of(&case.program).iter().map(|feature| <&str>::from(feature).to_owned()).collect();
        Self { trail, needs }
    }

    /// A signature that rests on the trail and at most one remark, for a program that was not reduced.
    pub fn unreduced(trail: Trail, remark: Option<&str>) -> Self {
        Self { trail, needs: remark.map(str::to_owned).into_iter().collect() }
    }

    /// A short name that is the same on every machine and for every seed.
    pub fn id(&self) -> String {
        let hash = xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(self).expect("a signature is plain data"));
        format!("{}-{:08x}", self.trail.blame, hash >> 32)
    }

    /// One line in the language's terms.
    pub fn title(&self) -> String {
        let Trail { oracle, defect, mechanism, routes, .. } = &self.trail;
        format!("{oracle} {defect:?} {mechanism:?} {routes:?} {}", self.needs.join(", "))
    }
}
