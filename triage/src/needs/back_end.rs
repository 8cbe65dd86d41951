//! The constructs of a program as a native back end meets them: by type, and by the emitter that they go through.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use hakofuzz_core::{BinOp, Builtin, Type};
use hakofuzz_engines::Run;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Case, ExprId, Invocation};

use super::construct::{Construct, Position, Tier};
use super::flows::Flows;
use super::values::Values;
use super::{Need, Needs, conditions, operations, wider};

/// The constructs of each statement of a program.
pub(crate) struct Uses(Vec<(Construct, Place)>);

/// What decides how a statement reaches the back end. `main` does not share its emitter with other methods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    is_in_main: bool,
    is_in_a_loop: bool,
}

impl Uses {
    pub fn of(case: &Case) -> Self {
        Self::without(case, &[])
    }

    /// Those that can have had a part in a `wrong` run.
    pub fn behind(case: &Case, wrong: &Run) -> Self {
        Self::without(case, &conditions::bystanders(case, wrong))
    }

    fn without(case: &Case, left_out: &[ExprId]) -> Self {
        let (program, values) = (&case.program, Values::with_guesses(case));
        let mut sites = shape::sites(program);
        // A `main` that only hands over to another method is packaging.
        let is_packaged = Invocation::packaged_in(program).is_some() && case.end == Ok(hakofuzz_core::Returned::Int(0));
        sites.retain(|site| !(is_packaged && program.entry == Some(site.method)));
        let flows = Flows::new(program, &values, &sites);
        let at = |site: Site| {
            let of_expr = |expr| {
                let wider = wider::of_expr(program, &values, expr).into_iter().filter(is_more_than_a_flow);
                let operations = operations::of_expr(program, &values, expr).into_iter().map(in_one_spelling);
                flows.of_expr(site, expr).into_iter().chain(operations).chain(wider)
            };
            let counts = |expr: &ExprId| !left_out.contains(expr);
            let tested =
                conditions::in_stmt(program, site.stmt).into_iter().filter(counts).filter_map(|it| values.ty(it));
            let truths = tested.filter(|&ty| ty != Type::Bool).map(Construct::Truth);
            let of_exprs = shape::exprs_of(program, site.stmt).into_iter().filter(counts).flat_map(of_expr);
            let place = Place { is_in_main: program.entry == Some(site.method), is_in_a_loop: site.in_loop.is_some() };
            of_exprs.chain(truths).chain(flows.of_stmt(site)).map(|construct| (construct, place)).collect::<Vec<_>>()
        };
        let forms = wider::forms(program).map(|form| (form, Place { is_in_main: true, is_in_a_loop: false }));
        Self(sites.iter().copied().flat_map(at).chain(forms).collect())
    }

    /// The constructs, each with its emitter.
    pub fn needs(&self) -> Needs {
        let position = |place: Place| if place.is_in_main { Position::Elsewhere } else { Position::CalledMethod };
        self.0.iter().map(|(construct, place)| (construct.clone(), position(*place))).collect()
    }

    /// Those that could bring a bug of their own into a program that lacks them.
    pub fn hazards(&self) -> BTreeSet<Construct> {
        self.0.iter().map(|(construct, _)| construct).filter(|it| is_a_hazard(it)).cloned().collect()
    }

    /// A number for each construct at each place that a back end may refuse or get wrong.
    pub fn hashes(&self) -> impl Iterator<Item = u64> {
        let notable = self.0.iter().filter(|(it, _)| it.tier() <= Tier::Operation || is_a_hazard(it));
        notable.map(|used| rustc_hash::FxBuildHasher.hash_one(used))
    }
}

/// The flows say what the constructs of boxes and maps would, and with which type.
fn is_more_than_a_flow(construct: &Construct) -> bool {
    use Construct::*;
    let is_of_a_box = matches!(construct, Instance | Birth | Method | Field | FieldWrite | FieldValue(_));
    !is_of_a_box && !matches!(construct, Element(_) | Map | MapLiteral | WiderBuiltin(_))
}

/// A back end chooses an operation by the types of its operands, whichever side each is on and whatever is asked of them.
/// Between integers there is no such choice, and only the operator can go wrong.
fn in_one_spelling(construct: Construct) -> Construct {
    let Construct::Binary(op, a, b) = construct else { return construct };
    let op = match op {
        _ if (a, b) == (Type::Int, Type::Int) => op,
        BinOp::Ne => BinOp::Eq,
        BinOp::Le | BinOp::Gt | BinOp::Ge => BinOp::Lt,
        other => other,
    };
    Construct::Binary(op, a.max(b), a.min(b))
}

fn is_a_hazard(construct: &Construct) -> bool {
    match *construct {
        Construct::Printed(ty) => !matches!(ty, Type::Int | Type::Str),
        Construct::Carried(_, ty) | Construct::Truth(ty) | Construct::Unary(_, ty) => ty != Type::Int,
        Construct::Binary(_, a, b) => (a, b) != (Type::Int, Type::Int),
        Construct::Mixed(_) | Construct::Float => true,
        _ => false,
    }
}

impl Needs {
    /// What a reduced program is about for a back end: its typed operations and flows, or else its operators, or else
    /// whatever it has.
    pub fn essential_to_a_back_end(&self) -> Vec<Need> {
        let carries_items = self.0.iter().any(|need| need.construct.carries_items());
        let only_moves_items = |need: &Need| {
            use Builtin::{Get, Index, Push, Set, SetIndex};
            matches!(need.construct, Construct::Builtin { builtin: Get | Index | Push | Set | SetIndex, .. })
        };
        let telling = Self(self.0.iter().filter(|need| !(carries_items && only_moves_items(need))).cloned().collect());
        let is_an_operator = |need: &Need| matches!(need.construct, Construct::Binary(..) | Construct::Unary(..));
        let operators = Self(telling.0.iter().filter(|need| is_an_operator(need)).cloned().collect());
        // Integers travel in nearly every program, and seldom go wrong on the way.
        let choices = [
            telling.up_to(Tier::Operation),
            operators.up_to(Tier::Plain),
            operators.up_to(Tier::Filler),
            telling.up_to(Tier::Control),
            telling.up_to(Tier::Filler),
        ];
        choices.into_iter().find(|needs| !needs.is_empty()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::Limits;
    use hakofuzz_engines::Ending;

    use super::*;

    fn case(methods: &str, body: &str) -> Case {
        Case::parse(format!("static box Main {{ {methods} main() {{ {body} }} }}"), Limits::DEFAULT).unwrap()
    }

    #[test]
    fn a_program_is_about_its_typed_operations_and_the_ways_that_its_values_come() {
        let in_a_loop = "f() { local a = '' local i = 0 loop(i < 0) { a = a } print(a) return 0 }";
        let programs = [
            ("", "print(null != 0 ? 1 : 0)", "0\n", "an integer `==` `null`"),
            ("", "print('' ? 1 : 0)", "1\n", "a string as a condition"),
            ("", "local a = [''] print(a.get(0))", "2\n", "a string from an array"),
            (
                "",
                "local a = 0 if 1 < 0 { a = 'x' } print(a)",
                "2\n",
                "values of two types from one of several branches",
            ),
            (
                "f(a) { return a }",
                "print(Main.f(''))",
                "1\n",
                "a string as an argument; a string as the result of a call",
            ),
            (in_a_loop, "Main.f()", "1\n", "a string carried by a loop in a called method"),
            ("f(a) { return a >= 0 ? 1 : 0 }", "print(Main.f(0))", "0\n", "`>=` in a called method"),
            ("f(a) { return a == 1 ? 1 : 0 }", "print(Main.f(0))", "1\n", "`==` in a called method"),
            // The first condition only makes a branch, and the second one goes wrong.
            ("", "if 'a' == 'b' { } print('ab'.substring(1, 0))", "a\n", "`substring/2` of a string"),
            (
                "",
                "local a = 1 if 0 == false { a = null } print(a)",
                "0\n",
                "values of two types from one of several branches; an integer `==` a boolean",
            ),
        ];
        for (methods, body, wrong, phrases) in programs {
            let wrong = Run { output: wrong.into(), ending: Ending::Finished };
            let needs = Uses::behind(&case(methods, body), &wrong).needs().essential_to_a_back_end();
            assert_eq!(needs.iter().map(Need::to_string).collect::<Vec<_>>().join("; "), phrases);
        }
    }

    #[test]
    fn code_that_never_runs_has_its_hazards_too() {
        let hazards = |value: &str| Uses::of(&case("", &format!("local a = '' if 1 < 0 {{ a = {value} }}"))).hazards();
        assert!(hazards("'b'").is_subset(&hazards("a + 1")));
        assert!(!hazards("0 + 0").is_subset(&hazards("a + 1")));
    }
}
