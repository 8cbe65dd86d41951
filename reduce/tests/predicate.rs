//! What a reduction promises, for predicates that know of no compiler.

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
