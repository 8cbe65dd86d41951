//! The traits of a failure that reduction holds on to. They say nothing of a program's size or wording.

use hakofuzz_oracles::Oracle;
use serde::{Deserialize, Serialize};

use super::{Mechanisms, defect};
use crate::target::hakorune::SEQUENTIAL_PHIS;
use crate::{Blame, Case, Failure};

/// What a failure has in common with the smaller ones that show the same bug.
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
    /// For wrong values, the changes of meaning that give them.
    pub mechanisms: Mechanisms,
    /// The generic routes that the loops take.
    pub routes: Vec<String>,
}

impl Trail {
    /// The trail of a failure.
    pub fn of(case: &Case, failure: &Failure) -> Self {
        Self::undiagnosed(failure).diagnosed(case, failure.wrong.as_ref(), Mechanisms::ALL)
    }

    /// The same without its mechanisms, which take time to find.
    pub fn undiagnosed(failure: &Failure) -> Self {
        let Failure { target, blame, lead, detail, .. } = failure;
        let real = target == "hakorune";
        let defect = match lead.oracle {
            Oracle::Output | Oracle::Panic | Oracle::Refusal => detail.clone(),
            _ => {
                let described = failure.mir.as_ref().filter(|_| real).and_then(|mir| defect::describe(lead, mir));
                described.or(detail.clone()).or(Some(lead.rule.replace('-', " ")))
            }
        };
        let mode = failure.mode.clone().filter(|mode| match blame {
            Blame::Lowering | Blame::Optimizer => mode == "strict" || mode == "planner-required",
            Blame::Vm | Blame::Unknown => defect.as_deref() != Some(SEQUENTIAL_PHIS),
        });
        let routes = if real && *blame == Blame::Lowering { failure.routes.clone() } else { Vec::new() };
        Self {
            target: target.clone(),
            mode,
            oracle: lead.oracle,
            blame: *blame,
            defect,
            mechanisms: Mechanisms::default(),
            routes,
        }
    }

    /// The same with those of the `suspects` that give the `wrong` run.
    pub fn diagnosed(self, case: &Case, wrong: Option<&crate::Run>, suspects: Mechanisms) -> Self {
        let by_value = self.oracle == Oracle::Output
            && self.defect.is_none()
            && matches!(self.blame, Blame::Lowering | Blame::Unknown);
        Self {
            mechanisms: wrong.filter(|_| by_value).map(|wrong| suspects.that_give(case, wrong)).unwrap_or_default(),
            ..self
        }
    }

    /// Whether two trails differ at most in mechanisms and routes, as those of one bug may.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        Self { mechanisms: self.mechanisms, routes: self.routes.clone(), ..other.clone() } == *self
    }

    /// Whether a smaller program with the trail `next` is on the same routes, and fails by the same rule.
    pub fn leads_to(&self, next: &Self) -> bool {
        self.is_akin_to(next) && next.routes.iter().all(|route| self.routes.contains(route))
    }
}
