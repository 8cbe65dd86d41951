//! Telling an executable's misprints from its wrong values.

use hakofuzz_core::Limits;
use hakofuzz_engines::{Ending, Run};
use hakofuzz_lang::Case;
use hakofuzz_oracles::native;
use hakofuzz_oracles::output::{Agreement, Difference, Misprint};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The verdict on a `main` with this body that prints `plain`, and `in_order` if it is flushed by the line.
fn verdict(body: &str, plain: &str, in_order: &str, code: u8) -> Agreement {
    let case = Case::parse(format!("static box Main {{ main() {{ {body} return 0 }} }}"), Limits::DEFAULT).unwrap();
    let [plain, in_order] = [plain, in_order].map(|output| Run { output: output.into(), ending: Ending::Exited(code) });
    native::compare(&case, &plain, Some(&in_order))
}

#[test]
fn only_right_values_are_misprints() {
    let (misprint, wrong) =
        (|kind| Agreement::Differs(Difference::Misprint(kind)), Agreement::Differs(Difference::WrongOutput));
    let table = [
        ("print(1) print('a')", "1\na\n", "1\na\n", Agreement::Same),
        ("print(1) print('a')", "a\n1\n", "1\na\n", misprint(Misprint::Order)),
        ("print(1) print('a')", "a\n1\n", "a\n1\n", wrong.clone()),
        ("print(1) print(2)", "2\n1\n", "2\n1\n", wrong.clone()),
        ("print(true) print('a')", "a\n1\n", "1\na\n", misprint(Misprint::Boolean)),
        ("print(true)", "0\n", "0\n", wrong.clone()),
        ("print('true')", "1\n", "1\n", wrong.clone()),
        ("env.console.log(false) print(null)", "0\n0\n", "0\n0\n", misprint(Misprint::Null)),
        ("print(null)", "3\n", "3\n", wrong.clone()),
        ("print(['a\\nb']) print(1)", "4\n1\n", "4\n1\n", misprint(Misprint::Array)),
        ("print([1]) print(1)", "4\n2\n", "4\n2\n", wrong.clone()),
        ("print(true)", "1\n1\n", "1\n1\n", wrong.clone()),
        ("print('[]')", "1\n", "1\n", wrong),
    ];
    for (body, plain, in_order, expected) in table {
        assert_eq!(verdict(body, plain, in_order, 0), expected, "{body}: {plain:?}");
    }
    assert!(!matches!(
        verdict("print(true)", "1\n", "1\n", 5),
        Agreement::Same | Agreement::Differs(Difference::Misprint(_))
    ));
}

#[test]
fn get_may_give_a_number_for_a_boolean_or_for_what_is_missing() {
    let body = "print([true].get(0)) print('x' + [1].get(3)) print(new MapBox().get('k'))";
    assert_eq!(verdict(body, "1\nx0\n0\n", "1\nx0\n0\n", 0), Agreement::Same);
    assert_ne!(verdict(body, "0\nx0\n0\n", "0\nx0\n0\n", 0), Agreement::Same);
    assert_ne!(verdict("print('x' + true)", "x1\n", "x1\n", 0), Agreement::Same);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_misprint_hides_a_wrong_line(picks in prop::collection::vec(0..5usize, 1..8), wrong: prop::sample::Index) {
        let values = [("7", "7\n"), ("'s'", "s\n"), ("true", "1\n"), ("false", "0\n"), ("null", "0\n")];
        let body: String = picks.iter().map(|&pick| format!("print({}) ", values[pick].0)).collect();
        let mut lines: Vec<_> = picks.iter().map(|&pick| values[pick].1).collect();
        let as_run = |lines: &[&str]| {
            let (texts, numbers): (Vec<&str>, Vec<&str>) = lines.iter().partition(|&&line| line == "s\n");
            verdict(&body, &[texts, numbers].concat().concat(), &lines.concat(), 0)
        };
        prop_assert!(matches!(as_run(&lines), Agreement::Same | Agreement::Differs(Difference::Misprint(_))));
        *wrong.get_mut(&mut lines) = "9\n";
        prop_assert_eq!(as_run(&lines), Agreement::Differs(Difference::WrongOutput));
    }
}
