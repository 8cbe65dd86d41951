//! The constructs that a program holds, and where they stand.
//!
//! A reduction sheds all that it can, so those of a reduced program are what its bug needs.

mod back_end;
mod conditions;
mod construct;
mod flows;
mod operations;
mod values;
mod wider;
mod words;

use std::collections::BTreeSet;

use hakofuzz_lang::Case;
use hakofuzz_lang::features::Feature;
use hakofuzz_oracles::blame::Blame;
use serde::{Deserialize, Serialize};

pub(crate) use back_end::Uses;
use construct::Position;
pub(crate) use construct::{Construct, Literal, Tier};
pub(crate) use wider::forms;

/// A construct at a position.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Need {
    pub construct: Construct,
    position: Position,
}

impl Need {
    pub fn anywhere(construct: Construct) -> Self {
        Self { construct, position: Position::Elsewhere }
    }

    /// Whether a program has the construct of each, wherever that stands.
    pub fn are_all_in(needs: &[Self], case: &Case, blame: Blame) -> bool {
        needs.is_empty() || {
            let constructs = Needs::for_stage(case, blame);
            needs.iter().all(|need| constructs.contains(&need.construct))
        }
    }

    pub fn is_in_a_loop(&self) -> bool {
        self.position <= Position::LoopBody
    }

    pub fn is_in_another_method(&self) -> bool {
        matches!(self.position, Position::StaticMethod | Position::CalledMethod)
    }

    /// Whether a program that has `other` has this. What goes wrong in `main` goes wrong in any method.
    pub fn is_met_by(&self, other: &Self) -> bool {
        let is_in_any_method = self.position == Position::Elsewhere && other.is_in_another_method();
        self.construct == other.construct && (self.position == other.position || is_in_any_method)
    }

    fn covers(&self, other: &Self) -> bool {
        self.construct.covers(&other.construct)
            && (self.position <= other.position || other.position == Position::Elsewhere)
    }
}

/// The constructs of a program that could bring a bug of their own to one stage: for a back end the typed ones, and
/// otherwise the kinds of shadowing and negation.
pub(crate) fn hazards(case: &Case, blame: Blame) -> BTreeSet<Construct> {
    if blame == Blame::Backend { Uses::of(case).hazards() } else { operations::spellings(&case.program).collect() }
}

/// The constructs of a program.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Needs(BTreeSet<Need>);

impl FromIterator<(Construct, Position)> for Needs {
    fn from_iter<T: IntoIterator<Item = (Construct, Position)>>(found: T) -> Self {
        Self(found.into_iter().map(|(construct, position)| Need { construct, position }).collect())
    }
}

impl Needs {
    pub fn of(case: &Case) -> Self {
        let of_the_core = operations::constructs(&case.program, &values::Values::of(case));
        wider::constructs(case).into_iter().chain(of_the_core).collect()
    }

    /// Those that tell the bugs of one stage apart.
    pub fn for_stage(case: &Case, blame: Blame) -> Self {
        if blame == Blame::Backend { Uses::of(case).needs() } else { Self::of(case) }
    }

    /// Only those beyond the core subset, which are quicker to find. Sharing an array is one of them.
    pub fn wider(case: &Case) -> Self {
        wider::constructs(case).into_iter().collect()
    }

    pub fn contains(&self, construct: &Construct) -> bool {
        self.0.iter().any(|need| need.construct == *construct)
    }

    /// Whether an unreduced program has all that a bug needs, and in its place where the bug needs one.
    pub fn meet(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need.position {
            Position::Elsewhere => self.contains(&need.construct),
            _ => self.0.contains(need),
        })
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.contains(&Construct::Feature(feature))
    }

    pub fn of_tier(&self, tier: Tier) -> impl Iterator<Item = &Need> {
        self.0.iter().filter(move |need| need.construct.tier() == tier)
    }

    /// Those that tell at least as much as `tier` and that no other covers, each once, and the most telling first.
    pub fn up_to(&self, tier: Tier) -> Vec<Need> {
        let is_kept = |need: &&Need| need.construct.tier() <= tier && !self.0.iter().any(|other| other.covers(need));
        let mut kept: Vec<_> = self.0.iter().filter(is_kept).cloned().collect();
        kept.dedup_by_key(|need| need.construct.clone());
        kept.sort_by_key(|need| need.construct.tier());
        kept
    }

    /// What the program is about: its rare constructs, or else its control flow, or else whatever it has. In a loop,
    /// plain operators only count the iterations.
    pub fn essential(&self) -> Vec<Need> {
        let usual = if self.has(Feature::Loop) { Tier::Control } else { Tier::Plain };
        let mut choices = [Tier::Operation, usual, Tier::Filler].into_iter().map(|tier| self.up_to(tier));
        let mut needs = choices.find(|needs| !needs.is_empty()).unwrap_or_default();
        // Where a reduction leaves a plain operation is chance.
        for need in needs.iter_mut().filter(|need| need.construct.tier() > Tier::Spelling) {
            need.position = Position::Elsewhere;
        }
        needs
    }

    /// How far the program is from what people write every day.
    pub fn oddity(&self) -> usize {
        self.up_to(Tier::Control).iter().map(|need| need.construct.oddity()).sum()
    }
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::Limits;

    use super::*;

    fn in_words(needs: &[Need]) -> String {
        needs.iter().map(Need::to_string).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_program_is_named_by_its_most_telling_constructs() {
        let born = "box A { birth() { me.x = 0 } }";
        let programs = [
            ("", "local a = [1] print(a.get(1))", ""),
            ("", "local a = [[1]] print(a.get(0))", "a reference read from an array or a map"),
            ("", "local a = [] a = a", "an assignment to a variable that has an alias"),
            ("", "print(match 0 { 0 if 0 => 0, _ => 0 })", "a guard in a `match`"),
            ("", "local a = 0 print(match 0 { 0 => 0, _ => { a = 1\n 0 } })", "an assignment in an arm of a `match`"),
            ("", "local i = 0 loop(i < 1) { print({ i = 1\n 0 }) }", "an assignment in a block expression in a loop"),
            ("", "try { return 0 } cleanup { }", "an exit from a `try` block"),
            ("", "print(match 0 { _ => { if 0 { }\n 0 } })", "a branch in an arm of a `match`"),
            (born, "print(new A().x)", "`new` of a box with `birth`"),
            (born, "loop(new A().x) { }", "`new` of a box with `birth` in a loop condition"),
            ("box A { get(a) { } }", "print(new A().get(0))", "a box's own `get`"),
            ("box A { get(a) { } }", "print(new MapBox().get(0))", "a call of a builtin whose name a box's method has"),
            ("box A { f() { } }", "print(new A().f())", "a method of an instance"),
            (
                "box A { }",
                "local a = new A() local b = a a = 0 print(b.x)",
                "an assignment to a variable that has an alias",
            ),
            ("", "print([0.5].get(0) + 0)", "a float read from an array or a map"),
            ("", "local a: i64 = 0 print(\"a\".trim())", "`trim`; a type annotation on a local"),
            ("flow F { f(a) { return a } }", "print(F.f(0))", "a `flow` in place of a static box"),
            ("box A { }", "print(0)", "a user box"),
        ];
        for (boxes, body, phrases) in programs {
            let text = format!("{boxes}\nstatic box Main {{ main() {{ {body} }} }}");
            let needs = Needs::wider(&Case::parse(text, Limits::DEFAULT).unwrap()).up_to(Tier::Wider);
            assert_eq!(in_words(&needs), phrases);
        }
    }

    #[test]
    fn top_level_statements_are_a_construct() {
        let case = Case::parse("  print(0)".to_owned(), Limits::DEFAULT).unwrap();
        assert_eq!(in_words(&Needs::of(&case).essential()), "top-level statements in place of `main`");
    }

    #[test]
    fn a_program_is_about_its_operations_or_else_its_control_flow() {
        let programs = [
            ("print(\"a\" <= \"a\")", "a string `<=` a string"),
            ("print((0 - 1) % 2)", "`%`"),
            ("print(\"é\".indexOf(\"\", 1 + 1))", "`indexOf/2` of a string; text beyond ASCII"),
            ("local a = 1 if a < 0 { } else { a = 0 } print(a)", "`else`"),
            ("print(3 - (2 - 1))", "`-`; `-` under `-`"),
            ("print(1 + 1)", "`+`"),
            ("local i = 0 loop(i != 1) { i = 1 break }", "a loop; `break`"),
            ("local i = 0 if !(i < 1) { local i = 1 }", "a local of an `if` arm or block that shadows another; `!`"),
        ];
        for (body, phrases) in programs {
            let case = Case::parse(format!("static box Main {{ main() {{ {body} }} }}"), Limits::DEFAULT).unwrap();
            assert_eq!(in_words(&Needs::of(&case).essential()), phrases);
        }
    }
}
