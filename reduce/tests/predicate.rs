//! What a reduction promises, for predicates that know of no compiler.

use hakofuzz_core::Limits;
use hakofuzz_generate::Generator;
use hakofuzz_lang::Case;
use hakofuzz_lang::features::Features;
use hakofuzz_reduce::reduce;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_result_is_sound_keeps_the_predicate_and_is_final(index: u64, choice: prop::sample::Index) {
        let mut original = Case::default();
        Generator::default().seeded(1, index, 0, &[], &mut original);
        let features: Vec<_> = Features::of(&original.program).iter().collect();
        let wanted = *choice.get(&features);
        let holds = |case: &Case| Features::of(&case.program).has(wanted);

        let reduced = reduce(&original, holds);
        prop_assert!(holds(&reduced) && reduced.is_sound());
        prop_assert!(reduced.program.statement_count() <= 6, "{}", reduced.source());
        let again = reduce(&reduced, holds);
        prop_assert_eq!(again.source(), reduced.source());
    }
}

/// How many statements all candidates have together, in multiples of the program's own.
fn work_to_reduce(source: String) -> usize {
    let (original, mut tested) = (Case::parse(source, Limits::DEFAULT).unwrap(), 0);
    let reduced = reduce(&original, |case| {
        tested += case.program.statement_count();
        case.output.contains("needle")
    });
    assert_eq!(reduced.program.statement_count(), 1, "{}", reduced.source());
    tested / original.program.statement_count()
}

#[test]
fn a_large_program_is_halved_whether_it_has_many_methods_or_one() {
    let steps = |count: usize, needle: usize| -> String {
        let step =
            |at| if at == needle { "print(\"needle\")\n" } else { "if a > 5 { a = a - 3 } else { a = a + 2 }\n" };
        (0..count).map(step).collect()
    };
    let method = |at| format!("m{at}(a) {{ {} return a }}\n", steps(10, if at == 37 { 4 } else { 10 }));
    let (methods, calls): (String, String) =
        (0..100).map(|at| (method(at), format!("print(Main.m{at}({at}))\n"))).unzip();
    assert!(work_to_reduce(format!("static box Main {{ {methods} main() {{ {calls} }} }}")) <= 2);
    assert!(
        work_to_reduce(format!("static box Main {{ main() {{ local a = 1 {} print(a) }} }}", steps(1_000, 370))) <= 2
    );
}
