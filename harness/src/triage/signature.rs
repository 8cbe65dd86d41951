//! What makes two failures the same bug.
//!
//! One cause shows in many ways: as a wrong value or an undefined one, and in programs that keep some construct
//! only to stay on a route. So a finding's key keeps the most telling trait of its reduced program and little else.
//! In order, that is: a construct that a rewrite of equal meaning could not remove (shadowing, `!`); a mechanism
//! that lies in an expression or an `if`, on any route; a mechanism that lies in a loop, with its route; and last
//! the route and the kind of symptom, on the generic route with an exit or rare construct that could not be removed.

use hakofuzz_lang::Stmt;
use hakofuzz_oracles::Oracle;
use serde::{Deserialize, Serialize};

use super::defect::{RUNS_OFF, SWAPPED, UNDEFINED};
use super::{Mechanism, Trail};
use crate::features::{Feature, Features};
use crate::target::hakorune::{GENERIC, LOGIC_ON_INTEGERS, OVERFLOW, SEQUENTIAL_PHIS, is_shape_specific};
use crate::{Blame, Case, shape};

/// Constructs that a reduced program keeps only if they have to do with the bug, or with nothing but the route.
const RARE: [Feature; 12] = [
    Feature::BareBlock,
    Feature::GroupedAssignment,
    Feature::Ternary,
    Feature::LogicValue,
    Feature::Guard,
    Feature::While,
    Feature::BareLoop,
    Feature::Compound,
    Feature::Words,
    Feature::CallInCondition,
    Feature::And,
    Feature::Or,
];
/// The same outside loops, where there is no route to stay on.
const DATA: [Feature; 7] = [
    Feature::DeadCode,
    Feature::Arrays,
    Feature::Substring,
    Feature::Search,
    Feature::Null,
    Feature::Bits,
    Feature::Division,
];
const EXITS: [Feature; 3] = [Feature::Continue, Feature::Break, Feature::ReturnInLoop];

const NEGATED: &str = "An `if` with `!` in its condition takes the values of the wrong arm";

/// The identity of a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The trail of its smallest program. The target, mode and blame are part of the identity.
    pub trail: Trail,
    /// What goes wrong, in the language's terms.
    pub what: String,
    /// The constructs that it takes.
    pub needs: Vec<String>,
    /// The route of the loop, where the bug is one of that route.
    pub route: Option<String>,
    /// Whether the failure did not repeat.
    pub flaky: bool,
}

/// The names of those of the `wanted` features that are present.
fn among(features: Features, wanted: &[Feature]) -> Vec<String> {
    let name = |feature| if matches!(feature, Feature::And | Feature::Or) { "`&&` or `||`" } else { feature.into() };
    wanted.iter().filter(|&&feature| features.has(feature)).map(|&feature| name(feature).to_owned()).collect()
}

/// The symptom, for a failure that nothing more telling explains.
fn symptom(trail: &Trail) -> String {
    match (trail.oracle, trail.defect.as_deref(), trail.mechanisms.first()) {
        (_, Some(SEQUENTIAL_PHIS), _) => {
            "A variable copied from another in a loop gets that one's next value: PHIs are assigned in turn".to_owned()
        }
        (Oracle::Panic, Some(OVERFLOW), _) => "The compiler overflows its stack".to_owned(),
        (Oracle::Panic, place, _) => {
            format!("The compiler panics{}", place.map(|place| format!(" in {place}")).unwrap_or_default())
        }
        (Oracle::Refusal, reason, _) => format!("Newly refused: {}", reason.unwrap_or_default()),
        (Oracle::Output, Some(error), _) => format!("The run stops with \"{error}\""),
        (Oracle::Ssa, Some(defect), _) if defect.starts_with(char::is_uppercase) => defect.to_owned(),
        (oracle, Some(rule), _) => format!("The {oracle} oracle objects: {rule}"),
        (_, None, Some(mechanism)) => mechanism.to_string(),
        (_, None, None) => "Wrong output".to_owned(),
    }
}

/// Whether the shadowing local of a reduced program stands directly in a loop body.
fn shadows_in_a_body(case: &Case) -> bool {
    let (program, sites) = (&case.program, shape::sites(&case.program));
    sites.iter().filter(|site| site.parent.is_some() && site.parent == site.in_loop).any(|site| {
        matches!(program[site.stmt], Stmt::Local(var, _)
            if shape::in_scope(program, &sites, site).iter().any(|&outer| program.name(outer) == program.name(var)))
    })
}

impl Signature {
    /// The signature of a reduced program, whose first loop takes `route`.
    pub fn of(case: &Case, trail: Trail, route: Option<String>) -> Self {
        let features = Features::of(&case.program);
        let plain = Self::unreduced(trail, None);
        let Trail { oracle, blame, defect, target, .. } = &plain.trail;
        // A built-in oracle's rule, a panic's place and a refusal's reason each name the bug by themselves.
        let by_values = *oracle == Oracle::Output || (*oracle == Oracle::Ssa && target == "hakorune");
        match (blame, oracle, defect.as_deref()) {
            _ if !by_values => plain,
            (.., Some(SEQUENTIAL_PHIS)) => plain,
            (Blame::Lowering | Blame::Unknown, ..) => plain.of_lowering(case, features, route),
            (Blame::Vm, ..) => Self { needs: among(features, &DATA), ..plain.about("The VM runs right MIR wrongly") },
            (_, Oracle::Ssa, _) => Self { needs: among(features, &DATA), ..plain },
            _ => Self { needs: among(features, &DATA), ..plain.about("Optimising changes the output") },
        }
    }

    fn about(self, what: impl ToString) -> Self {
        Self { what: what.to_string(), ..self }
    }

    fn fits(&self, mechanism: Mechanism) -> bool {
        self.trail.mechanisms.iter().any(|fitting| fitting == mechanism)
    }

    fn of_lowering(self, case: &Case, features: Features, route: Option<String>) -> Self {
        use Mechanism::*;
        let has = |feature| features.has(feature);
        let (mechanism, defect) = (self.trail.mechanisms.first(), self.trail.defect.as_deref());
        let is_generic = route.as_deref() == Some(GENERIC);
        let is_specific = route.as_deref().is_some_and(is_shape_specific);
        let joins = has(Feature::And) || has(Feature::Or);
        let drops_prelude = has(Feature::ExitPrelude) && mechanism == Some(StatementsDropped);
        let is_observable = [Feature::Call, Feature::Division, Feature::Truthiness].into_iter().any(has);
        match mechanism {
            _ if has(Feature::Shadowing) && shadows_in_a_body(case) => {
                self.about("A local of a loop body is confused with the outer variable of its name")
            }
            _ if has(Feature::Shadowing) => {
                self.about("A local of an `if` arm or block is confused with the outer variable of its name")
            }
            _ if has(Feature::BareCall) => self.about("A call that names no box goes wrong"),
            _ if has(Feature::NotValue) => self.about("`!` as a value gives the wrong result"),
            _ if has(Feature::BareBlock) && is_generic => {
                Self { route, ..self.about("An assignment in a bare block of a loop body is mishandled") }
            }
            _ if has(Feature::LogicValue) && defect.is_none_or(|defect| defect == LOGIC_ON_INTEGERS) => {
                self.about("`&&` or `||` as a value becomes one instruction on both operands")
            }
            Some(GroupedAssignmentLost) if is_specific => Self { route, ..self.about(StatementsDropped) },
            Some(shared) if shared.is_of_any_route() => self,
            _ if defect == Some(SWAPPED) || mechanism == Some(BranchInverted) => self.about(NEGATED),
            _ if is_specific => self.of_specific_route(features, route),
            Some(ArmReadsStale | IfResetsCarriers) => self,
            _ if joins && is_observable && defect.is_none() => self.about(EagerLogic),
            Some(ConditionReadsInitial) if is_generic => Self { route, ..self },
            Some(BreakLosesUpdates | ContinueLosesUpdates) if is_generic || !has(Feature::NestedLoop) => {
                Self { route, ..self }
            }
            _ if has(Feature::Not) => self.about(NEGATED),
            _ if has(Feature::NestedLoop) && defect.is_none() => {
                Self { route, ..self.about("A variable has the wrong value after an inner loop") }
            }
            _ if has(Feature::Continue) && (drops_prelude || (defect == Some(UNDEFINED) && !joins)) => {
                Self { route, ..self.about(ContinueLosesUpdates) }
            }
            _ if has(Feature::NestedLoop) && defect == Some(UNDEFINED) => {
                Self { route, ..self.about("A value from an inner loop is used where it is not defined") }
            }
            _ if !has(Feature::Loop) || defect == Some(RUNS_OFF) => Self { needs: among(features, &DATA), ..self },
            // Off the generic route, the exits are what keeps a program on its route.
            _ if !is_generic && route.is_some() && !joins => match mechanism {
                Some(ConditionReadsInitial) if self.fits(StatementsDropped) => {
                    Self { route, ..self.about(StatementsDropped) }
                }
                _ => Self { route, ..self },
            },
            _ => {
                let needs = among(features, &RARE).into_iter().chain(among(features, &EXITS)).take(1).collect();
                Self { needs, route, ..self }
            }
        }
    }

    /// A route for one shape rebuilds the loop from the parts that it knows. What it drops can look like many other
    /// mechanisms, and the variants of a route differ in whether they scan a string.
    fn of_specific_route(self, features: Features, route: Option<String>) -> Self {
        let fits = |mechanism| self.fits(mechanism);
        let what = match self.trail.defect {
            Some(_) => self.what.clone(),
            _ if features.has(Feature::NestedLoop) && fits(Mechanism::NotCarried) => {
                return Self { route, ..self.about(Mechanism::NotCarried) };
            }
            _ if features.has(Feature::ExitPrelude) => {
                "The statements before `break` or `continue` are rewritten".to_owned()
            }
            _ if features.has(Feature::CallInCondition) && !features.has(Feature::Substring) => {
                "A call is replaced by what its name suggests".to_owned()
            }
            // A scan has a step of its own, so there a second assignment to the counter is a dropped statement.
            _ if fits(Mechanism::StepMoved) && !features.has(Feature::Substring) => Mechanism::StepMoved.to_string(),
            _ if fits(Mechanism::StatementsDropped) => Mechanism::StatementsDropped.to_string(),
            _ if features.has(Feature::Call) => "A call in an initialiser is dropped or repeated".to_owned(),
            _ => "The rebuilt loop computes something else".to_owned(),
        };
        Self { needs: among(features, &[Feature::Substring]), route, ..self.about(what) }
    }

    /// A signature that rests on the trail alone, for a program that was not reduced.
    pub fn unreduced(trail: Trail, route: Option<String>) -> Self {
        Self { what: symptom(&trail), needs: Vec::new(), route, flaky: false, trail }
    }

    /// The signature of a failure that vanishes when its program is printed again.
    pub fn of_layout(case: &Case, trail: Trail) -> Self {
        let is_unindented = case.source().lines().any(|line| line.starts_with("local"));
        let needs = is_unindented.then(|| "`local` in column 0".to_owned()).into_iter().collect();
        Self {
            what: "The failure depends on the layout of the file, and vanishes when it is printed again".to_owned(),
            needs,
            ..Self::unreduced(trail, None)
        }
    }

    /// A short name that is the same on every machine and for every seed.
    pub fn id(&self) -> String {
        let Trail { target, mode, blame, .. } = &self.trail;
        let key = serde_json::to_vec(&(target, mode, &self.what, &self.needs, &self.route, self.flaky))
            .expect("the key is plain data");
        format!("{blame}-{:08x}", xxhash_rust::xxh3::xxh3_64(&key) >> 32)
    }

    /// One line in the language's terms.
    pub fn title(&self) -> String {
        let needs = (!self.needs.is_empty()).then(|| format!(", with {}", self.needs.join(" and ")));
        let mode = self.trail.mode.iter().map(|mode| format!("{mode} mode"));
        let remarks: Vec<_> = self.route.iter().map(|route| format!("route {route}")).chain(mode).collect();
        let remarks = (!remarks.is_empty()).then(|| format!(" ({})", remarks.join(", ")));
        format!(
            "{}{}{}{}",
            if self.flaky { "Flaky: " } else { "" },
            self.what,
            needs.unwrap_or_default(),
            remarks.unwrap_or_default()
        )
    }
}
