//! The generator's guarantees.

use std::fs;

use arbitrary::Unstructured;
use hakofuzz_core::Limits;
use hakofuzz_generate::{Generator, Origin, Profile, Seed};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::{Case, parse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_a_sound_program_whose_text_means_the_same(bytes in prop::collection::vec(any::<u8>(), 0..600), broad: bool) {
        let mut case = Case::default();
        Generator::new(if broad { Profile::Broad } else { Profile::Hakorune }).generate(&mut Unstructured::new(&bytes), &[], &mut case);
        prop_assert!(case.is_sound() && !case.output.is_empty() && case.usage.returned);
        let again = Case::parse(case.source().into_owned(), Limits::DEFAULT).unwrap();
        prop_assert_eq!(again.expected(), case.expected());
        prop_assert_eq!(again.program.to_string(), case.source());
    }
}

#[test]
fn both_profiles_use_every_feature() {
    for profile in [Profile::Broad, Profile::Hakorune] {
        let (mut generator, mut case, mut missing) =
            (Generator::new(profile), Case::default(), Feature::VARIANTS.to_vec());
        missing.retain(|feature| feature.is_core());
        for index in 0..5_000 {
            generator.seeded(1, index, 0, &[], &mut case);
            let features = Features::of(&case.program);
            missing.retain(|&feature| !features.has(feature));
        }
        assert!(missing.is_empty(), "{profile:?} lacks {missing:?}");
    }
}

#[test]
fn every_idiom_is_a_seed() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/idioms")).unwrap() {
        let path = entry.unwrap().path();
        assert!(Seed::new(parse(&fs::read_to_string(&path).unwrap()).unwrap()).is_some(), "{}", path.display());
    }
}

#[test]
fn a_given_seed_is_mutated_in_many_ways() {
    let seed = Seed::new(
        parse("static box Main { main() { local i = 0 loop(i < 3) { i = i + 1 } print('mine' + i) return 0 } }")
            .unwrap(),
    )
    .unwrap();
    let (mut generator, mut case) = (Generator::default(), Case::default());
    let programs =
        (0..1_000).map(|index| (generator.seeded(1, index, 0, &[&seed], &mut case), case.source().into_owned()));
    let mutants: std::collections::BTreeSet<_> =
        programs.filter(|(origin, _)| *origin == Origin::Given(0)).map(|(_, source)| source).collect();
    assert!(mutants.iter().filter(|source| source.contains("mine")).count() > 40, "{mutants:?}");
}
