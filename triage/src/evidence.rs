//! The traits of a failure that reduction holds on to. They say nothing of a program's size or wording.

use hakofuzz_core::Trap;
use hakofuzz_engines::{Breakage, Engine, ErrorKind, Run};
use hakofuzz_ir::mir::PhiOrder;
use hakofuzz_judge::{Failure, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_oracles::output::Difference;
use hakofuzz_oracles::{Oracle, Violation};

use crate::mechanism::Mechanisms;
use crate::ssa_slip::SsaSlip;

/// What goes wrong, for every failure but a wrong value.
#[derive(Debug, Clone, PartialEq, Eq, Hash, strum::Display)]
pub(crate) enum Defect {
    /// The VM does what assigning a block's PHIs in turn would.
    #[strum(to_string = "sequential-phis")]
    SequentialPhis,
    #[strum(to_string = "a logical instruction on integers")]
    LogicOnIntegers,
    #[strum(to_string = "Function not found")]
    MissingFunction,
    /// An operation of the VM meets a value of the wrong type; by the error's gist.
    #[strum(to_string = "{0}")]
    TypeError(String),
    /// Any other error of the VM, by its gist.
    #[strum(to_string = "{0}")]
    VmError(String),
    #[strum(to_string = "panic")]
    Panic,
    #[strum(to_string = "{0}")]
    PanicIn(String),
    #[strum(to_string = "signal {0}")]
    Signal(i32),
    #[strum(to_string = "stack overflow")]
    StackOverflow,
    #[strum(to_string = "{0}")]
    Internal(String),
    #[strum(to_string = "{0}")]
    Ssa(SsaSlip),
    /// An objection of the compiler's own verifier, by its gist.
    #[strum(to_string = "{0}")]
    Rejected(String),
    /// The rule of any other oracle, in words.
    #[strum(to_string = "{0}")]
    Rule(String),
    #[strum(to_string = "{0}")]
    Refusal(String),
}

impl Defect {
    /// An external compiler's MIR is described by its kind of slip, since one bug of it breaks many rules.
    fn of(failure: &Failure, is_external: bool) -> Option<Self> {
        Some(match &failure.lead {
            _ if failure.phi_order == PhiOrder::Sequential => Self::SequentialPhis,
            Violation::Output(Difference::VmError(error)) => match error.kind {
                ErrorKind::LogicOnIntegers => Self::LogicOnIntegers,
                ErrorKind::MissingFunction => Self::MissingFunction,
                ErrorKind::Trap(Trap::Type) => Self::TypeError(error.gist.clone()?),
                ErrorKind::Trap(_) | ErrorKind::Other => Self::VmError(error.gist.clone()?),
            },
            Violation::Output(_) => return None,
            Violation::Broke(Breakage::Panic { file, .. }) => file.clone().map_or(Self::Panic, Self::PanicIn),
            Violation::Broke(Breakage::Signal(signal)) => Self::Signal(*signal),
            Violation::Broke(Breakage::StackOverflow) => Self::StackOverflow,
            Violation::Broke(Breakage::Internal { invariant, .. }) => Self::Internal(invariant.clone()),
            Violation::VerifierRejects { gist, .. } => Self::Rejected(gist.clone()),
            Violation::NewlyRefused(reason) => Self::Refusal(reason.clone()),
            Violation::Ssa(defect)
                if is_external && let Some(slip) = failure.mir.as_ref().and_then(|mir| SsaSlip::of(defect, mir)) =>
            {
                Self::Ssa(slip)
            }
            other => Self::Rule(other.rule_name().replace('-', " ")),
        })
    }
}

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

    /// What is seen, for a failure that nothing more telling explains.
    pub fn symptom(&self) -> String {
        let Some(defect) = &self.defect else {
            return self.mechanisms.first().map_or("Wrong output".to_owned(), |mechanism| mechanism.to_string());
        };
        match defect {
            Defect::SequentialPhis => {
                "A variable copied from another in a loop gets that one's next value: PHIs are assigned in turn"
                    .to_owned()
            }
            Defect::LogicOnIntegers | Defect::MissingFunction | Defect::TypeError(_) | Defect::VmError(_) => {
                format!("The run stops with \"{defect}\"")
            }
            Defect::Panic => "The compiler panics".to_owned(),
            Defect::PanicIn(file) => format!("The compiler panics in {file}"),
            Defect::Signal(signal) => format!("The compiler is killed by signal {signal}"),
            Defect::StackOverflow => "The compiler overflows its stack".to_owned(),
            Defect::Internal(invariant) => format!("Internal compiler error: {invariant}"),
            Defect::Ssa(slip) => slip.to_string(),
            Defect::Rejected(gist) if gist.starts_with(char::is_uppercase) => gist.clone(),
            Defect::Rejected(rule) | Defect::Rule(rule) => format!("The {} oracle objects: {rule}", self.oracle),
            Defect::Refusal(reason) => format!("Newly refused: {reason}"),
        }
    }
}
