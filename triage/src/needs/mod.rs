//! The constructs beyond the core subset that a program holds, and where they stand.
//!
//! A reduction sheds all of these that it can, so those of a reduced program are what its bug needs.

mod construct;
mod scan;

use std::collections::BTreeSet;

use hakofuzz_lang::Case;

use construct::{Construct, Position};

/// The wider constructs of a program. It is empty for one of the core subset that shares no array.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Needs(BTreeSet<(Construct, Position)>);

impl Needs {
    pub fn of(case: &Case) -> Self {
        Self(scan::constructs(case))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has each construct of `other`, wherever that stands.
    pub fn includes(&self, other: &Self) -> bool {
        let is_covered = |construct| other.0.iter().any(|(wider, _)| wider.covers(construct));
        other.0.iter().all(|(construct, _)| is_covered(construct) || self.0.iter().any(|(own, _)| own == construct))
    }

    /// Whether one of them stands in a loop.
    pub fn is_in_a_loop(&self) -> bool {
        self.0.iter().any(|&(_, position)| position <= Position::LoopBody)
    }

    /// Each construct that no other covers, at the most telling of its positions.
    pub fn phrases(&self) -> Vec<String> {
        let is_covered = |construct, position| {
            self.0
                .iter()
                .any(|(other, at)| other.covers(construct) && (*at <= position || position == Position::Elsewhere))
        };
        let mut kept: Vec<_> =
            self.0.iter().filter(|(construct, position)| !is_covered(construct, *position)).collect();
        kept.dedup_by_key(|(construct, _)| construct.clone());
        kept.into_iter().map(|(construct, position)| format!("{construct}{position}")).collect()
    }
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::Limits;

    use super::*;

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
            let needs = Needs::of(&Case::parse(text, Limits::DEFAULT).unwrap());
            assert_eq!(needs.phrases().join("; "), phrases);
        }
    }
}
