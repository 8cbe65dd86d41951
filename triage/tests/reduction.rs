//! What the reduction of a failing program promises, and the mechanisms that steer it.

use hakofuzz_core::Limits;
use hakofuzz_engines::{BuiltIn, Ending, Run, Stop};
use hakofuzz_generate::Generator;
use hakofuzz_judge::Subject;
use hakofuzz_lang::Case;
use hakofuzz_lowering::faults::{FAULTS, Fault};
use hakofuzz_triage::{DEFAULT_BUDGET, Effort, Frequency, Mechanism, Mechanisms, Memo, Reduced};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn case(source: &str) -> Case {
    Case::parse(source.to_owned(), Limits::DEFAULT).unwrap()
}

/// The rule that is broken before, and the result, if the program fails at all.
fn reduce(fault: &'static Fault, case: &Case, jobs: usize, budget: usize) -> Option<(&'static str, Reduced)> {
    let engine = BuiltIn { fault: Some(fault) };
    let mut subjects: Vec<_> = (0..jobs).map(|_| Subject::new(&engine).unwrap()).collect();
    let failure = subjects[0].head.examine(case).unwrap().failure()?;
    let effort =
        Effort { budget: Some(budget), repeats: 0, deadline: None, stop: &Stop::default(), memo: &Memo::default() };
    let reduced = hakofuzz_triage::reduce(&mut subjects, case, &failure, Frequency::Always, effort).unwrap();
    let rule =
        if failure.lead.oracle() == hakofuzz_oracles::Oracle::Output { "output" } else { failure.lead.rule_name() };
    Some((rule, reduced))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_result_is_valid_fails_the_same_way_and_is_final(index: u64, fault in 0..FAULTS.len()) {
        let (fault, mut original) = (&FAULTS[fault], Case::default());
        Generator::default().seeded(1, index, 0, &[], &mut original);
        let Some((before, reduced)) = reduce(fault, &original, 1, 10 * DEFAULT_BUDGET) else { return Ok(()) };
        let result = case(&reduced.case.source());
        prop_assert!(result.is_sound() && result.program.statement_count() <= original.program.statement_count());

        let (after, again) = reduce(fault, &result, 1, 10 * DEFAULT_BUDGET).expect("the result still fails");
        prop_assert_eq!((after, again.finding.signature.id()), (before, reduced.finding.signature.id()));
        prop_assert_eq!(again.case.source(), result.source());

        let (_, parallel) = reduce(fault, &original, 3, 10 * DEFAULT_BUDGET).expect("it fails as before");
        prop_assert_eq!((parallel.case.source(), parallel.finding.exemplar.runs), (result.source(), reduced.finding.exemplar.runs));
    }
}

#[test]
fn programs_with_one_cause_end_as_one_text() {
    let fault = Fault::named("loop-variable-not-exported").unwrap();
    let sources = [
        "static box Main { main() { local sum = 4 local pos = 2 while pos <= 9 { sum += pos pos += 3 } print(sum) print(pos) return 0 } }",
        "static box Main { main() { local s = 'ab' local k = 0 loop(k < s.length()) { print(s) k = k + 1 } print(k) return 0 } }",
    ];
    let [a, b] =
        sources.map(|source| reduce(fault, &case(source), 1, DEFAULT_BUDGET).unwrap().1.case.source().into_owned());
    assert_eq!(
        a,
        "static box Main {\n  main() {\n    local i = 0\n    loop(i < 1) {\n      i = 1\n    }\n    print(i)\n  }\n}\n"
    );
    assert_eq!(a, b);
}

#[test]
fn the_budget_is_kept() {
    let source = " local a = 3 local b = 5 local i = 0 loop(i < 9) { a = a + b i = i + 1 } print(a) print(i)";
    assert_eq!(
        reduce(Fault::named("loop-variable-not-exported").unwrap(), &case(source), 1, 3)
            .unwrap()
            .1
            .finding
            .exemplar
            .runs,
        3
    );
}

#[test]
fn a_wrong_output_is_traced_to_its_mechanism() {
    use Mechanism::*;
    let table = [
        ("loop(i < 9) { a = a + 10 if i == 2 { break } i = i + 1 }", "21\n2\n", BreakLosesUpdates),
        ("loop(i < 3) { i = i + 1 local a = 50 + i }", "53\n3\n", BodyLocalLeaks),
        ("loop(i < 3) { if i < 5 { i = i + 2 a = a * 10 + i } }", "102\n4\n", ArmReadsStale),
        ("loop(i < 9 && a < 5) { a = a + 3 i = i + 1 }", "28\n9\n", ConditionReadsInitial),
        ("loop(i < 3) { i = i + 1 a = a * 10 + i }", "1012\n3\n", StepMoved),
    ];
    for (body, wrong, mechanism) in table {
        let case = case(&format!(" local a = 1 local i = 0 {body} print(a) print(i)"));
        let found = Mechanisms::ALL.that_give(&case, &Run { output: wrong.into(), ..case.expected().into() });
        assert_eq!(found.first(), Some(mechanism), "{body}");
    }
}

#[test]
fn only_an_assignment_counts_as_evaluated_in_an_arm_that_is_not_taken() {
    let fits = |arm: &str| {
        let trapped = case(" print(1 / 0)");
        let case = case(&format!(" local a = 0 if a > 0 {{ {arm} }} print(a)"));
        Mechanisms::ALL.that_give(&case, &trapped.expected().into()).has(Mechanism::Speculated)
    };
    assert!(fits("a = 1 / a") && fits("local b = 1 / a"));
    assert!(!fits("if 1 / a > 0 { }") && !fits("return 1 / a"));
}

#[test]
fn mechanisms_reach_into_the_wider_constructs() {
    let program = case(
        "box Counter { n = 0\n next() { me.n += 1\n return me.n } }
        static box Main { main() {
          local c = new Counter() local a = [0, 0, 0, 0]
          a[c.next() - c.n] += match c.n { 1 | 2 if true => { local k = 3\n k }, _ => 0 }
          try { print(false && c.next() > 0) } cleanup { print(c.n) }
        } }",
    );
    assert_eq!(program.output, "false\n2\n");
    let fitting = |output: &'static str| {
        Mechanisms::ALL.that_give(&program, &Run { output: output.into(), ending: Ending::Finished })
    };
    assert_eq!(fitting("false\n3\n").first(), Some(Mechanism::EagerLogic));
    assert_eq!(fitting("false\n").first(), Some(Mechanism::StatementsDropped));
    assert!(fitting("true\n77\n").is_empty());
}
