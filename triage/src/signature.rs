//! The evidence of one failure, as it is stored.

use hakofuzz_engines::{Route, RouteKind};
use hakofuzz_judge::{Failure, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::Features;
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use serde::{Deserialize, Serialize};

use crate::defect::Defect;
use crate::evidence::Evidence;
use crate::mechanism::Mechanisms;
use crate::needs::{Needs, Uses};
use crate::severity::Severity;
use crate::ssa_slip::SsaSlip;

/// How a program fails, whatever it holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits {
    /// The compiler that fails.
    pub target: String,
    /// The mode, where it bears on the stage at fault.
    pub mode: Option<String>,
    /// The oracle that leads.
    pub oracle: Oracle,
    /// The stage at fault.
    pub blame: Blame,
    /// The broken rule or the error, for all but wrong values.
    pub(crate) defect: Option<Defect>,
    /// For wrong values, the changes of meaning that give them.
    pub mechanisms: Mechanisms,
    /// The families of routes that the loops take.
    pub routes: Vec<String>,
}

impl Traits {
    /// The compiler, mode and stage at fault.
    pub(crate) fn stage(&self) -> (&str, Option<&str>, Blame) {
        (&self.target, self.mode.as_deref(), self.blame)
    }

    pub(crate) fn has_defect(&self, defect: Option<&Defect>) -> bool {
        match (&self.defect, defect) {
            (Some(own), Some(other)) => own.is(other),
            (own, other) => own.is_none() && other.is_none(),
        }
    }
}

/// What kind of program a signature rests on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ground {
    /// One that has only what its failure needs.
    Reduced,
    /// One that was not reduced.
    Unreduced { is_beyond_core: bool },
    /// One whose failure vanishes when it is printed again.
    Layout(Layout),
    /// A file that cannot be reduced. Nothing says which wrong outputs share a cause, so each file then stands alone.
    File { alone: Option<OwnFile>, has_imports: bool },
    /// Release 0.1.0 did not say, and kept the rest of the evidence only in words.
    #[default]
    Unrecorded,
}

/// What of a program's layout its failure needs.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Layout {
    /// It is right once its lines are indented.
    Margin,
    /// Anything else, such as a spelling or a lack of parentheses.
    Other,
}

/// A file that is a finding by itself.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct OwnFile {
    /// None for a program of a gate's suite.
    pub name: Option<String>,
    /// A hash of its text, which keeps files of one name apart.
    pub hash: u64,
    pub held_to: HeldTo,
}

/// What says how a file should run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum HeldTo {
    Reference,
    ExpectedFile,
    Base,
}

/// All that is kept of how one program fails.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// How it fails.
    #[serde(rename = "trail")]
    pub traits: Traits,
    #[serde(default)]
    pub(crate) ground: Ground,
    /// The constructs that it could not lose.
    #[serde(default)]
    pub(crate) constructs: Needs,
    /// The route of its first loop.
    pub(crate) route: Option<String>,
    #[serde(default)]
    pub(crate) route_kind: Option<RouteKind>,
    /// The harm that it does.
    #[serde(default)]
    pub(crate) severity: Option<Severity>,
    /// Whether the failure comes and goes.
    pub flaky: bool,
    /// If a BASE does better, a hash of the reduced program and of what the compiler makes of it.
    #[serde(default)]
    pub(crate) regression: Option<u64>,
}

impl Signature {
    pub(crate) fn new(evidence: &Evidence, ground: Ground) -> Self {
        let Evidence { target, mode, oracle, blame, defect, mechanisms, routes, .. } = evidence.clone();
        Self {
            traits: Traits { target, mode, oracle, blame, defect, mechanisms, routes },
            ground,
            constructs: Needs::default(),
            route: None,
            route_kind: None,
            severity: None,
            flaky: false,
            regression: None,
        }
    }

    /// The signature of a reduced program, whose first loop takes `route`, and which has this `failure`.
    pub(crate) fn of_reduced(
        case: &Case,
        evidence: &Evidence,
        route: Option<Route>,
        failure: Option<&Failure>,
    ) -> Self {
        let constructs = match failure.and_then(|failure| failure.wrong.as_ref()) {
            Some(wrong) if evidence.blame == Blame::Backend => Uses::behind(case, wrong).needs(),
            _ => Needs::for_stage(case, evidence.blame),
        };
        let (route, route_kind) = route.map(|Route { name, kind }| (name, kind)).unzip();
        let severity = failure.map(Severity::of);
        Self { constructs, route, route_kind, severity, ..Self::new(evidence, Ground::Reduced) }
    }

    /// The signature of a program whose failure needs its layout, and which has only the lines that it needs.
    pub(crate) fn of_layout(case: &Case, evidence: &Evidence, layout: Layout) -> Self {
        let constructs = if layout == Layout::Other { Needs::of(case) } else { Needs::default() };
        Self { constructs, ..Self::new(evidence, Ground::Layout(layout)) }
    }

    pub(crate) fn of_unreduced(case: &Case, evidence: &Evidence) -> Self {
        // No reduction could tell more of such a bug.
        if evidence.blame == Blame::Backend && evidence.defect.as_ref().is_some_and(Defect::names_a_bug) {
            return Self::new(evidence, Ground::Reduced);
        }
        let ground = Ground::Unreduced { is_beyond_core: Features::beyond_core(&case.program).is_some() };
        Self { route: evidence.routes.first().cloned(), ..Self::new(evidence, ground) }
    }

    /// Whether it needs a loop, on a route that lowers loops statement by statement.
    pub fn is_of_a_loop_as_written(&self) -> bool {
        matches!(self.route_kind, Some(RouteKind::Generic | RouteKind::Family))
    }

    /// Whether a `failure` of its program is another and a lesser bug, which an executable with right values can have:
    /// a misprint, or a slip in the MIR that the back end has learnt to forgive.
    pub fn is_cured_but_for(&self, failure: &Failure) -> bool {
        let is_forgiven = self.traits.blame == Blame::Backend && failure.visibility == Visibility::InIr;
        is_forgiven || (failure.has_right_values() && !self.traits.has_defect(Defect::of(failure, true).as_ref()))
    }

    /// Works out from its `smallest` program what release 0.1.0 did not record.
    pub(crate) fn recover(&mut self, smallest: &Case) {
        (self.ground, self.constructs) = (Ground::Reduced, Needs::of(smallest));
        self.route_kind = self.route.as_deref().map(|name| Route::named(name).kind);
        if let Some(Defect::Worded(words)) = &self.traits.defect
            && let Some(slip) = SsaSlip::all().find(|slip| slip.to_string() == *words)
        {
            self.traits.defect = Some(Defect::Ssa(slip));
        }
    }

    /// Whether two failures are of one stage, and both so well known that their evidence can be compared.
    pub(crate) fn is_comparable_to(&self, other: &Self) -> bool {
        let is_known = matches!(self.ground, Ground::Reduced | Ground::Layout(_)) && !self.flaky && !other.flaky;
        is_known && (self.traits.stage(), &self.ground) == (other.traits.stage(), &other.ground)
    }

    /// The signature of a failure that comes and goes, which claims no cause.
    pub(crate) fn of_flaky(evidence: &Evidence) -> Self {
        Self { flaky: true, ..Self::new(evidence, Ground::Reduced) }
    }
}
