//! The traits of a failure that reduction holds on to. They say nothing of a program's size or wording.

use hakofuzz_engines::{Engine, Run};
use hakofuzz_judge::{Failure, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;

use crate::defect::Defect;
use crate::mechanism::Mechanisms;

/// What a failure has in common with the smaller ones that show the same bug.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Evidence {
    pub target: String,
    pub is_external: bool,
    /// The mode, where it bears on the stage at fault.
    pub mode: Option<String>,
    pub oracle: Oracle,
    pub blame: Blame,
    pub defect: Option<Defect>,
    /// For wrong values, the changes of meaning that give them.
    pub mechanisms: Mechanisms,
    /// The families of routes that the loops take.
    pub routes: Vec<String>,
}

impl Evidence {
    pub fn of(engine: &dyn Engine, case: &Case, failure: &Failure) -> Self {
        Self::undiagnosed(engine, failure).diagnosed(case, failure.wrong.as_ref(), Mechanisms::ALL)
    }

    /// The same without its mechanisms, which take time to find.
    pub fn undiagnosed(engine: &dyn Engine, failure: &Failure) -> Self {
        let (configuration, capabilities) = (engine.configuration(), engine.capabilities());
        let defect = Defect::of(failure, capabilities.is_external());
        let mode_matters = match failure.blame {
            _ if matches!(defect, Some(Defect::Refusal(_))) => true,
            Blame::Lowering | Blame::Optimizer => capabilities.mode_changes_lowering,
            Blame::Backend => false,
            Blame::Vm | Blame::Unknown => defect != Some(Defect::SequentialPhis),
        };
        Self {
            target: failure.lowering.map_or(configuration.target, str::to_owned),
            is_external: capabilities.is_external(),
            mode: configuration.mode.filter(|_| mode_matters),
            oracle: failure.lead.oracle(),
            blame: failure.blame,
            defect,
            mechanisms: Mechanisms::default(),
            routes: if failure.blame == Blame::Lowering { failure.routes.clone() } else { Vec::new() },
        }
    }

    /// What can be said of a failure that comes and goes. Its stages come from different processes, so they prove
    /// nothing about each other, and a mechanism would fit only by chance.
    pub fn of_flaky(engine: &dyn Engine, failure: &Failure) -> Self {
        let evidence = Self::undiagnosed(engine, failure);
        if !evidence.is_external || failure.visibility != Visibility::InRun {
            return evidence;
        }
        let (oracle, defect) = match evidence.oracle {
            Oracle::Panic | Oracle::Refusal => (evidence.oracle, evidence.defect),
            _ => (Oracle::Output, None),
        };
        Self {
            mode: engine.configuration().mode,
            oracle,
            defect,
            blame: Blame::Unknown,
            routes: Vec::new(),
            ..evidence
        }
    }

    /// The same with those of the `suspects` that give the `wrong` run.
    pub fn diagnosed(self, case: &Case, wrong: Option<&Run>, suspects: Mechanisms) -> Self {
        let is_a_wrong_value = self.oracle == Oracle::Output && self.defect.is_none();
        let mechanisms = match (wrong, self.blame) {
            (Some(wrong), Blame::Lowering | Blame::Unknown) if is_a_wrong_value => suspects.that_give(case, wrong),
            _ => Mechanisms::default(),
        };
        Self { mechanisms, ..self }
    }

    /// The compiler, mode and stage at fault.
    pub fn stage(&self) -> (&str, Option<&str>, Blame) {
        (&self.target, self.mode.as_deref(), self.blame)
    }

    /// The same with only its most specific mechanism, since an unreduced program fits many by chance.
    pub fn simplified(self) -> Self {
        Self { mechanisms: self.mechanisms.only_first(), ..self }
    }

    /// Whether some value is wrong, undefined or stops the run.
    pub fn is_of_values(&self) -> bool {
        matches!(self.defect, None | Some(Defect::TypeError(_) | Defect::Ssa(_) | Defect::VmError(_)))
    }

    /// Whether two failures differ at most in mechanisms and routes, as those of one bug may.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        Self { mechanisms: self.mechanisms, routes: self.routes.clone(), ..other.clone() } == *self
    }

    /// Whether a smaller program with the evidence `next` is on the same routes, and fails by the same rule.
    pub fn leads_to(&self, next: &Self) -> bool {
        self.is_akin_to(next) && next.routes.iter().all(|route| self.routes.contains(route))
    }

    /// Whether `next` blames a stage for this failure, whose MIR could not be read. MIR can show a defect that no run
    /// does, but then the wrong run must be the same.
    pub fn is_explained_by(&self, next: &Self, has_the_same_run: bool) -> bool {
        let is_alike = (self.oracle, &self.defect) == (next.oracle, &next.defect);
        self.blame == Blame::Unknown && next.blame != Blame::Unknown && (is_alike || has_the_same_run)
    }

    /// Whether a wrong value is printed, or stops the run.
    pub fn is_of_a_wrong_value(&self) -> bool {
        self.oracle == Oracle::Output && matches!(self.defect, None | Some(Defect::TypeError(_)))
    }

    /// Whether this failure stops at a wrong value, and `next` prints one or stops at one in another place.
    pub fn may_show_as(&self, next: &Self) -> bool {
        matches!(self.defect, Some(Defect::TypeError(_)))
            && next.is_of_a_wrong_value()
            && Self { defect: next.defect.clone(), ..self.clone() }.leads_to(next)
    }
}
