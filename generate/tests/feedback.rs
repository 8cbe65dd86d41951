//! The feedback, against compilers that are only a rule on a program's features.

use hakofuzz_generate::{Feedback, Generator, Profile, Yield};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};

const PROGRAMS: u64 = 900;

/// The feedback after some programs, and the last third of those.
fn steered(mut feedback: Feedback, yield_of: impl Fn(&Case) -> Yield) -> (Feedback, Vec<Case>) {
    let (mut generator, mut cases) = (Generator::new(Profile::Hakorune), Vec::new());
    for index in 0..PROGRAMS {
        let mut case = Case::default();
        let ingredients = feedback.draw(&mut generator, (1, index), &[], &|_| Vec::new(), &mut case);
        feedback.learn(&ingredients, yield_of(&case));
        cases.push(case);
    }
    (feedback, cases.split_off(2 * PROGRAMS as usize / 3))
}

fn has_break(case: &Case) -> bool {
    Features::of(&case.program).has(Feature::Break)
}

#[test]
fn what_is_refused_or_commonly_wrong_becomes_rare_and_is_never_given_up() {
    let with_break = |gain| {
        let (_, cases) = steered(Feedback::default(), |case| if has_break(case) { gain } else { Yield::Useful });
        cases.iter().filter(|case| has_break(case)).count()
    };
    let usual = with_break(Yield::Useful);
    for waste in [Yield::Refused, Yield::CommonBug] {
        let count = with_break(waste);
        assert!((1..usual / 3).contains(&count), "{waste:?}: {count} of {usual}");
    }
}

#[test]
fn a_kept_program_is_mutated_and_stored_feedback_draws_the_same() {
    let mut feedback = Feedback::default();
    feedback
        .add_seed("static box Main { main() { local i = 0 loop(i < 3) { i = i + 1 } print('kept' + i) return 0 } }");
    let (feedback, _) = steered(feedback, |case| if has_break(case) { Yield::Refused } else { Yield::Useful });
    let stored: Feedback = serde_json::from_str(&serde_json::to_string(&feedback).unwrap()).unwrap();
    let sources = |feedback| -> Vec<_> {
        steered(feedback, |_| Yield::Useful).1.iter().map(|case| case.source().into_owned()).collect()
    };
    let drawn = sources(feedback);
    assert!(drawn.iter().any(|source| source.contains("kept")));
    assert_eq!(drawn, sources(stored));
}
