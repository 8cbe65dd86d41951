//! The generator's guarantees.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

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
    fn any_bytes_give_a_sound_program_whose_text_means_the_same(bytes in prop::collection::vec(any::<u8>(), 0..600), profile in prop::sample::select(&[Profile::Broad, Profile::Hakorune, Profile::Native])) {
        let mut case = Case::default();
        Generator::new(profile).generate(&mut Unstructured::new(&bytes), &[], &mut case);
        prop_assert!(case.is_sound() && !case.output.is_empty());
        // A mutant of the core subset may have lost its last `return`.
        prop_assert!(case.usage.returned || is_core(&case.source()));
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
        missing.retain(|&feature| match feature {
            Feature::Outside | Feature::Unsupported => false,
            _ => profile == Profile::Hakorune || (feature.is_core() && feature != Feature::SharedMethodName),
        });
        for index in 0..5_000 {
            generator.seeded(1, index, 0, &[], &mut case);
            let features = Features::of(&case.program);
            missing.retain(|&feature| !features.has(feature));
        }
        assert!(missing.is_empty(), "{profile:?} lacks {missing:?}");
    }
}

#[test]
fn some_programs_for_hakorune_have_a_flow_and_some_have_no_main() {
    let all = sources(Generator::new(Profile::Hakorune), &[], 3_000);
    let count = |has_it: fn(&&String) -> bool| all.iter().filter(has_it).count();
    assert!((10..60).contains(&count(|source| source.contains("flow Work {"))));
    assert!((10..60).contains(&count(|source| !source.contains("main("))));
}

#[test]
fn every_idiom_is_a_seed() {
    for dir in ["idioms", "idioms/wider"] {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(dir)).unwrap();
        for path in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
            let seed = Seed::new(parse(&fs::read_to_string(&path).unwrap()).unwrap());
            assert!(seed.is_some_and(|seed| seed.is_core() || dir != "idioms"), "{}", path.display());
        }
    }
}

fn sources(mut generator: Generator, given: &[&Seed], count: u64) -> Vec<String> {
    let mut case = Case::default();
    let source = |index| {
        generator.seeded(1, index, 0, given, &mut case);
        case.source().into_owned()
    };
    (0..count).map(source).collect()
}

fn is_core(source: &str) -> bool {
    Features::beyond_core(&parse(source).unwrap()).is_none()
}

fn wider_seed() -> Seed {
    let source = "box Mine { tally birth() { me.tally = 1 } }
        static box Main { main() { local m = new Mine() m.tally = m.tally + 2 print(m.tally) return 0 } }";
    Seed::new(parse(source).unwrap()).unwrap()
}

#[test]
fn the_broad_profile_keeps_to_the_core_subset_and_ignores_a_wider_seed() {
    let programs = sources(Generator::new(Profile::Broad), &[&wider_seed()], 500);
    assert!(programs.iter().all(|source| is_core(source)));
    assert_eq!(programs, sources(Generator::new(Profile::Broad), &[], 500));
}

#[test]
fn two_programs_in_three_for_hakorune_keep_to_the_core_subset() {
    let all = sources(Generator::new(Profile::Hakorune), &[&wider_seed()], 500);
    let core = sources(Generator::core_only(Profile::Hakorune), &[], 500);
    assert!(core.iter().all(|source| is_core(source)));
    assert!(all.iter().enumerate().all(|(index, source)| index % 3 == 1 || is_core(source)));
    assert!(all.iter().filter(|source| !is_core(source)).count() > 130);
}

#[test]
fn mutants_of_a_wider_seed_use_its_fields_in_new_places() {
    let programs = sources(Generator::new(Profile::Hakorune), &[&wider_seed()], 2_000);
    let mutants: BTreeSet<_> = programs.iter().filter(|source| source.matches(".tally").count() > 4).collect();
    assert!(mutants.len() > 15, "{mutants:?}");
}

#[test]
fn programs_mean_the_same_on_one_line() {
    for source in sources(Generator::new(Profile::Hakorune), &[], 2_000) {
        let mut lines = source.lines().map(str::trim_start);
        assert!(!lines.any(|line| line.starts_with(['(', '[', '-', '%'])), "{source}");
        assert_eq!(parse(&source.replace('\n', " ")).unwrap().to_string(), source);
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
    let mutants: BTreeSet<_> =
        programs.filter(|(origin, _)| *origin == Origin::Given(0)).map(|(_, source)| source).collect();
    assert!(mutants.iter().filter(|source| source.contains("mine")).count() > 40, "{mutants:?}");
}
