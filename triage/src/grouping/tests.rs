use std::collections::BTreeSet;

use hakofuzz_core::Limits;
use hakofuzz_engines::{BuiltIn, Route, Run};
use hakofuzz_judge::{Failure, Visibility};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Violation;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_oracles::output::Difference;
use proptest::prelude::*;

use super::*;
use crate::defect::Defect;
use crate::evidence::Evidence;
use crate::finding::Exemplar;
use crate::signature::Signature;
use crate::ssa_slip::{Join, SsaSlip};

/// How a program goes wrong.
#[derive(Debug, Clone, Copy)]
enum Shows {
    Prints(&'static str),
    Slip(SsaSlip),
}

use Shows::*;

const GENERIC: Option<&str> = Some("generic_loop");
const FAMILY: Option<&str> = Some("loop_cond");
const UNDEFINED: Shows = Slip(SsaSlip::Undefined);

/// Reduced failures of a lowering, each with the bug that it has.
const FAILURES: [(&str, &str, Option<&str>, Shows); 17] = [
    ("break", "local i = 0 loop(i < 1) { i = 1 break } print(i)", GENERIC, Prints("0\n")),
    ("break", "local i = 0 loop(i < 1) { if i < 1 { i = 1 break } } print(i)", GENERIC, Prints("0\n")),
    ("break elsewhere", "local i = 0 loop(i < 1) { i = 1 break } print(i)", FAMILY, Prints("0\n")),
    (
        "continue",
        "local a = 0 local i = 0 loop(i < 1) { i = 1 if i > 0 { a = 1 continue } } print(a)",
        GENERIC,
        Prints("0\n"),
    ),
    ("continue", "local i = 0 loop(i < 1) { i = 1 if i < 0 { continue } else { } }", GENERIC, UNDEFINED),
    ("undefined", "local i = 0 loop(i < 1) { i = 1 if i < 0 { continue } else { } }", FAMILY, UNDEFINED),
    ("not", "local i = 0 if i < 1 { loop(i < 1) { if !(i < 0) { print(5) } i = 1 } }", GENERIC, Prints("")),
    ("not", "local i = 0 loop(i < 1) { if !(i < 1) { i = 0 } i = 1 }", FAMILY, Slip(SsaSlip::Swapped)),
    ("remainder in a loop", "local i = 0 loop(i < 1) { i = 7 % 4 } print(i)", FAMILY, Prints("28\n")),
    ("remainder", "print(7 % 4)", None, Prints("28\n")),
    ("remainder", "print([7].get(0) % (0 - 4))", None, Prints("-28\n")),
    ("text", "print(\"a\" <= \"a\")", None, Prints("false\n")),
    ("other text", "print(\"a\" >= \"a\")", None, Prints("false\n")),
    (
        "merge",
        "local i = 0 loop(i < 1) { i = 1 if i < 0 { return 0 } }",
        FAMILY,
        Slip(SsaSlip::MissingInput(Join::Merge)),
    ),
    ("guard", "print(match 0 { 0 if 1 => 0, _ => 1 })", None, Prints("null\n")),
    ("guard", "print(%{\"a\" => match 0 { 0 if 1 => 0, _ => 1 }}.size())", None, Prints("0\n")),
    ("map", "print(%{\"a\" => 0}.get(\"a\"))", None, Prints("null\n")),
];

/// A failure as it is stored, whose one input is named after its bug.
fn variant((bug, body, route, shows): (&str, &str, Option<&str>, Shows)) -> Finding {
    let text = format!("static box Main {{ main() {{ {body} }} }}");
    let (case, engine) = (Case::parse(text, Limits::DEFAULT).unwrap(), BuiltIn::default());
    let mut failure = Failure::new(Blame::Lowering, Visibility::InRun, Violation::Output(Difference::WrongOutput));
    if let Prints(output) = shows {
        failure.wrong = Some(Run { output: output.into(), ending: hakofuzz_engines::Ending::Finished });
    }
    let mut evidence = Evidence::of(&engine, &case, &failure);
    if let Slip(slip) = shows {
        evidence.defect = Some(Defect::Ssa(slip));
    }
    let signature = Signature::of_reduced(&case, &evidence, route.map(Route::named), None);
    let mut finding = Finding::new(signature, Exemplar::of(&engine, &case, &failure), &failure);
    finding.count(&case, &failure, false, 0, Some(bug));
    finding
}

fn grouped(variants: impl IntoIterator<Item = Finding>) -> Findings {
    let mut stored = Findings::new();
    for variant in variants {
        let id = variant.signature.variant_id();
        variant.add_to(&mut stored, id);
    }
    Grouping::of(&stored).findings()
}

#[test]
fn each_bug_makes_one_finding() {
    let findings = grouped(FAILURES.map(variant));
    let bugs: Vec<BTreeSet<_>> = findings.values().map(|finding| finding.inputs.iter().collect()).collect();
    assert!(bugs.iter().all(|bugs| bugs.len() == 1), "{bugs:?}");
    assert_eq!(bugs.len(), FAILURES.iter().map(|failure| failure.0).collect::<BTreeSet<_>>().len(), "{bugs:?}");
}

#[test]
fn traces_split_a_family_and_join_near_ones() {
    let traced = |failure, sites| Finding { trace: Some(Trace::of_sites(sites)), ..variant(FAILURES[failure]) };
    assert_eq!(grouped([traced(0, 0..100), traced(1, 50..150)]).len(), 1);
    let split = grouped([traced(0, 0..100), traced(1, 95..200)]);
    assert!(split.len() == 2 && split.contains_key(&variant(FAILURES[0]).signature.id()));
    // A construct that all routes share goes through other code on each.
    assert_eq!(grouped([traced(6, 0..100), traced(7, 100..200)]).len(), 1);

    assert_eq!(grouped([traced(5, 0..100), traced(13, 10..110)]).len(), 1);
    assert_eq!(grouped([traced(5, 0..100), traced(13, 40..140)]).len(), 2);
    // A mechanism tells two bugs apart, whatever they run.
    assert_eq!(grouped([traced(2, 0..100), traced(5, 0..100)]).len(), 2);
}

#[test]
fn a_title_does_not_repeat_the_construct_of_its_mechanism() {
    let inner = "local a = 0 local i = 0 loop(i < 1) { i = 1 loop(a < 1) { a = 1 } continue } print(a)";
    let title = variant(("continue", inner, GENERIC, Prints("0\n"))).signature.title();
    assert_eq!(title, "`continue` loses the assignments of its iteration (route generic_loop)");
}

/// Users keep ids in their files and their issues, so a change to one of these needs a line in the changelog.
#[test]
fn ids_stay_as_they_are() {
    assert_eq!(
        [0, 7, 11].map(|failure| variant(FAILURES[failure]).signature.id()),
        ["lowering-e2d61a58", "lowering-0bf22f1c", "lowering-46fb6a7a"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn order_and_repeats_change_no_id_and_lose_no_program(picks in prop::collection::vec(0..FAILURES.len(), 1..20)) {
        let findings = grouped(picks.iter().map(|&pick| variant(FAILURES[pick])));
        let once_each = grouped(BTreeSet::from_iter(&picks).into_iter().map(|&pick| variant(FAILURES[pick])));
        prop_assert!(findings.keys().eq(once_each.keys()));
        prop_assert_eq!(findings.values().map(|finding| finding.count).sum::<u64>(), picks.len() as u64);
        let stored: Findings = serde_json::from_str(&serde_json::to_string(&findings).unwrap()).unwrap();
        prop_assert!(stored.values().map(|it| &it.signature).eq(findings.values().map(|it| &it.signature)));
    }
}
