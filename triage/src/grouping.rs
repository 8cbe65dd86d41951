//! The signature of a reduced program.
//!
//! One cause shows in many ways: as a wrong value or an undefined one, and in programs that keep some construct
//! only to stay on a route. So a signature keeps the most telling trait of its reduced program and little else.
//! In order, that is: a construct that a rewrite of equal meaning could not remove (shadowing, `!`); a mechanism
//! that lies in an expression or an `if`, on any route; a mechanism that lies in a loop, with its route; and last
//! the route and the kind of symptom, on the generic route with an exit or rare construct that could not be removed.
//!
//! A program that could not be reduced into the core subset is known by the wider constructs that it [`Needs`].

use hakofuzz_core::UnOp;
use hakofuzz_engines::{Route, RouteKind};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::{Case, Expr, Stmt, shape};
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;

use crate::evidence::{Defect, Evidence};
use crate::mechanism::{Mechanism, Mechanisms};
use crate::needs::Needs;
use crate::signature::Signature;
use crate::ssa_slip::SsaSlip;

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
/// Constructs that a rewrite of equal meaning would have removed, had the failure allowed it.
const REWRITABLE: [Feature; 4] = [Feature::Shadowing, Feature::BareCall, Feature::Not, Feature::NotValue];

const VM_IS_WRONG: &str = "The VM runs right MIR wrongly";
const OPTIMISER_IS_WRONG: &str = "Optimising changes the output";
const NEGATED: &str = "An `if` with `!` in its condition takes the values of the wrong arm";

/// The signature of a reduced program, whose first loop takes `route`.
pub(crate) fn of_reduced(case: &Case, evidence: &Evidence, route: Option<Route>) -> Signature {
    let reduced = Reduced { case, evidence, route, features: Features::of(&case.program) };
    let is_by_values = evidence.oracle == Oracle::Output || (evidence.oracle == Oracle::Ssa && evidence.is_external);
    let needs = Needs::of(case);
    match (evidence.blame, &evidence.defect) {
        (_, Some(Defect::Internal(_))) if !needs.is_empty() => reduced.of_wider(&needs),
        (_, Some(Defect::Internal(_))) => reduced.on_route(reduced.symptom()),
        (_, Some(Defect::Panic | Defect::Signal(_) | Defect::StackOverflow | Defect::Rejected(_)))
            if !needs.is_empty() =>
        {
            reduced.of_wider(&needs)
        }
        // A built-in oracle's rule, a panic's place and a refusal's reason each name the bug by themselves.
        _ if !is_by_values => reduced.symptom(),
        (_, Some(Defect::SequentialPhis)) => reduced.symptom(),
        _ if !needs.is_empty() => reduced.of_wider(&needs),
        (Blame::Lowering, _) => reduced.of_lowering(),
        (Blame::Unknown, _) => reduced.of_unknown_stage(),
        (Blame::Vm, _) => reduced.with_data(reduced.about(VM_IS_WRONG)),
        (Blame::Optimizer, _) if evidence.oracle == Oracle::Ssa => reduced.with_data(reduced.symptom()),
        (Blame::Optimizer, _) => reduced.with_data(reduced.about(OPTIMISER_IS_WRONG)),
    }
}

/// The signature of a program that was not reduced.
pub(crate) fn of_unreduced(case: &Case, evidence: &Evidence) -> Signature {
    // Without this, it could have the id of a finding of the core subset.
    let needs = Features::beyond_core(&case.program).map(|_| "constructs beyond the core subset".to_owned());
    Signature {
        needs: needs.into_iter().collect(),
        route: evidence.routes.first().cloned(),
        ..Signature::by_symptom(evidence)
    }
}

/// The signature of a failure that comes and goes, which claims no cause.
pub(crate) fn of_flaky(evidence: &Evidence) -> Signature {
    Signature { flaky: true, ..Signature::by_symptom(evidence) }
}

/// The signature of a failure that vanishes when its program is printed again.
pub(crate) fn of_layout(case: &Case, evidence: &Evidence) -> Signature {
    let is_unindented = case.source().lines().any(|line| line.starts_with("local"));
    Signature {
        what: "The failure depends on the layout of the file, and vanishes when it is printed again".to_owned(),
        needs: if is_unindented { vec!["`local` in column 0".to_owned()] } else { Vec::new() },
        ..Signature::by_symptom(evidence)
    }
}

struct Reduced<'a> {
    case: &'a Case,
    evidence: &'a Evidence,
    route: Option<Route>,
    features: Features,
}

impl Reduced<'_> {
    fn symptom(&self) -> Signature {
        Signature::by_symptom(self.evidence)
    }

    fn about(&self, what: impl ToString) -> Signature {
        Signature { what: what.to_string(), ..self.symptom() }
    }

    fn on_route(&self, signature: Signature) -> Signature {
        Signature { route: self.route.as_ref().map(|route| route.name.clone()), ..signature }
    }

    fn with_data(&self, signature: Signature) -> Signature {
        Signature { needs: self.among(&DATA), ..signature }
    }

    /// The names of those of the `wanted` features that are present.
    fn among(&self, wanted: &[Feature]) -> Vec<String> {
        let name =
            |feature| if matches!(feature, Feature::And | Feature::Or) { "`&&` or `||`" } else { feature.into() };
        wanted.iter().filter(|&&feature| self.features.has(feature)).map(|&feature| name(feature).to_owned()).collect()
    }

    /// Whether the shadowing local stands directly in a loop body.
    fn shadows_in_a_body(&self) -> bool {
        let (program, sites) = (&self.case.program, shape::sites(&self.case.program));
        sites.iter().filter(|site| site.parent.is_some() && site.parent == site.in_loop).any(|site| {
            let Stmt::Local(var, _) = program[site.stmt] else { return false };
            shape::in_scope(program, &sites, site).iter().any(|&outer| program.name(outer) == program.name(var))
        })
    }

    fn has_a_negated_if(&self) -> bool {
        let program = &self.case.program;
        shape::sites(program).iter().any(|site| {
            let Stmt::If(condition, ..) = program[site.stmt] else { return false };
            program.any_expr(condition, |expr| matches!(expr, Expr::Unary(UnOp::Not, _)))
        })
    }

    /// A wrong value may be printed or may stop the run, and the general mechanisms fit it by chance. So only the
    /// constructs tell such failures apart.
    fn of_wider(&self, needs: &Needs) -> Signature {
        let has_a_loop = self.features.has(Feature::Loop);
        let is_telling = |first: &Mechanism| first.is_of_any_route() || (*first == Mechanism::RunsTwice && !has_a_loop);
        let signature = match (self.evidence.blame, self.evidence.mechanisms.first().filter(is_telling)) {
            _ if !self.evidence.is_of_a_wrong_value() => self.symptom(),
            (Blame::Vm, _) => self.about(VM_IS_WRONG),
            (Blame::Optimizer, _) => self.about(OPTIMISER_IS_WRONG),
            (_, Some(mechanism)) => self.about(mechanism),
            (_, None) => self.about("A value is wrong"),
        };
        let mut phrases = [needs.phrases(), self.among(&REWRITABLE)].concat();
        if has_a_loop && !needs.is_in_a_loop() {
            phrases.extend(self.among(&[Feature::Loop]));
        }
        Signature { needs: phrases, ..signature }
    }

    /// With no MIR to go by, a title says only what was seen and what the program could not lose.
    fn of_unknown_stage(&self) -> Signature {
        let mut kept = self.among(&[&REWRITABLE[..], &RARE, &DATA, &EXITS].concat());
        kept.truncate(usize::from(self.evidence.mechanisms.is_empty()));
        Signature { needs: kept, ..self.symptom() }
    }

    fn of_lowering(&self) -> Signature {
        use Mechanism::*;
        let has = |feature| self.features.has(feature);
        let (mechanisms, defect) = (self.evidence.mechanisms, self.evidence.defect.as_ref());
        let slip = |slip| defect == Some(&Defect::Ssa(slip));
        let kind = self.route.as_ref().map(|route| route.kind);
        let (is_generic, is_for_one_shape) = (kind == Some(RouteKind::Generic), kind == Some(RouteKind::Shape));
        let joins = has(Feature::And) || has(Feature::Or);
        let drops_prelude = has(Feature::ExitPrelude) && mechanisms.first() == Some(StatementsDropped);
        match mechanisms.first() {
            _ if has(Feature::Shadowing) && self.shadows_in_a_body() => {
                self.about("A local of a loop body is confused with the outer variable of its name")
            }
            _ if has(Feature::Shadowing) => {
                self.about("A local of an `if` arm or block is confused with the outer variable of its name")
            }
            _ if has(Feature::BareCall) => self.about("A call that names no box goes wrong"),
            _ if has(Feature::NotValue) => self.about("`!` as a value gives the wrong result"),
            _ if has(Feature::BareBlock) && is_generic => {
                self.on_route(self.about("An assignment in a bare block of a loop body is mishandled"))
            }
            _ if has(Feature::LogicValue) && matches!(defect, None | Some(Defect::LogicOnIntegers)) => {
                self.about("`&&` or `||` as a value becomes one instruction on both operands")
            }
            Some(GroupedAssignmentLost) if is_for_one_shape => self.on_route(self.about(StatementsDropped)),
            Some(shared) if shared.is_of_any_route() => self.symptom(),
            Some(BranchInverted) => self.about(NEGATED),
            _ if slip(SsaSlip::Swapped) && self.has_a_negated_if() => self.about(NEGATED),
            _ if is_for_one_shape => self.of_one_shape(),
            Some(ArmReadsStale | IfResetsCarriers) => self.symptom(),
            _ if joins && defect.is_none() && Mechanisms::from(EagerLogic).could_affect(self.case) => {
                self.about(EagerLogic)
            }
            Some(ConditionReadsInitial) if is_generic => self.on_route(self.symptom()),
            Some(BreakLosesUpdates | ContinueLosesUpdates) if is_generic || !has(Feature::NestedLoop) => {
                self.on_route(self.symptom())
            }
            _ if self.has_a_negated_if() => self.about(NEGATED),
            _ if has(Feature::NestedLoop) && defect.is_none() => {
                self.on_route(self.about("A variable has the wrong value after an inner loop"))
            }
            _ if has(Feature::Continue) && (drops_prelude || (slip(SsaSlip::Undefined) && !joins)) => {
                self.on_route(self.about(ContinueLosesUpdates))
            }
            _ if has(Feature::NestedLoop) && slip(SsaSlip::Undefined) => {
                self.on_route(self.about("A value from an inner loop is used where it is not defined"))
            }
            _ if !has(Feature::Loop) || slip(SsaSlip::RunsOff) => self.with_data(self.symptom()),
            // Off the generic route, the exits are what keeps a program on its route.
            Some(ConditionReadsInitial)
                if kind == Some(RouteKind::Family) && !joins && mechanisms.has(StatementsDropped) =>
            {
                self.on_route(self.about(StatementsDropped))
            }
            _ if kind == Some(RouteKind::Family) && !joins => self.on_route(self.symptom()),
            _ => {
                let mut needs = self.among(&[&RARE[..], &EXITS, &[Feature::Not]].concat());
                needs.truncate(1);
                self.on_route(Signature { needs, ..self.symptom() })
            }
        }
    }

    /// A route for one shape rebuilds the loop from the parts that it knows. What it drops can look like many other
    /// mechanisms, and the variants of a route differ in whether they scan a string.
    fn of_one_shape(&self) -> Signature {
        let (has, fits) = (|feature| self.features.has(feature), |mechanism| self.evidence.mechanisms.has(mechanism));
        let signature = if self.evidence.defect.is_some() {
            self.symptom()
        } else if has(Feature::NestedLoop) && fits(Mechanism::NotCarried) {
            return self.on_route(self.about(Mechanism::NotCarried));
        } else if has(Feature::ExitPrelude) {
            self.about("The statements before `break` or `continue` are rewritten")
        } else if has(Feature::CallInCondition) && !has(Feature::Substring) {
            self.about("A call is replaced by what its name suggests")
        } else if fits(Mechanism::StepMoved) && !has(Feature::Substring) {
            // A scan has a step of its own, so there a second assignment to the counter is a dropped statement.
            self.about(Mechanism::StepMoved)
        } else if fits(Mechanism::StatementsDropped) {
            self.about(Mechanism::StatementsDropped)
        } else if has(Feature::Call) {
            self.about("A call in an initialiser is dropped or repeated")
        } else {
            self.about("The rebuilt loop computes something else")
        };
        self.on_route(Signature { needs: self.among(&[Feature::Substring]), ..signature })
    }
}
