//! The three functions that every verdict rests on.

use hakofuzz_core::{Limit, Outcome, Returned, Trap};
use hakofuzz_engines::{Breakage, Ending, Run, Stage};
use hakofuzz_oracles::DoubtKind;
use hakofuzz_oracles::blame::{Blame, Health, first_wrong_stage};
use hakofuzz_oracles::gate::{MirCheck, Ruling, Side, Standing, Tries, Undecided, Waivers, rule, rule_on_tries};
use hakofuzz_oracles::output::{self, Agreement};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

fn ending(end: Result<Returned, Trap>) -> Ending {
    Run::from(Outcome { output: "", end }).ending
}

#[test]
fn two_runs_agree_as_exactly_as_both_tell() {
    let (seven, trap) = (|| Ending::Returned(Returned::Int(7)), || ending(Err(Trap::DivisionByZero)));
    let complaint = |code| Ending::Complained { code, message: "odd".to_owned() };
    let table = [
        (seven(), "6\n", seven(), "same"),
        (seven(), "7\n", seven(), "wrong-output"),
        (seven(), "6\n", Ending::Returned(Returned::Int(263)), "wrong-result"),
        (Ending::Exited(7), "6\n", Ending::Returned(Returned::Int(263)), "same"),
        (Ending::Exited(7), "6\n", Ending::Exited(8), "wrong-result"),
        (Ending::Finished, "6\n", Ending::Exited(8), "same"),
        (seven(), "6\n", ending(Err(Trap::Undefined(3))), "vm-error"),
        (seven(), "", ending(Err(Limit::Fuel.into())), "endless-loop"),
        (Ending::Endless, "6\n6\n", Ending::Endless, "same"),
        (Ending::Endless, "7\n", Ending::Endless, "wrong-output"),
        (trap(), "6\n", trap(), "same"),
        (trap(), "6\n", ending(Err(Trap::Type)), "vm-error"),
        (trap(), "6\n", Ending::Finished, "wrong-result"),
        (Ending::Finished, "6\n", Ending::Broke(Breakage::Signal(11)), "broke"),
        (Ending::Exited(7), "6\n", Ending::Quit(9), "same"),
        (Ending::Exited(7), "6\n", Ending::Quit(139), "broke"),
        (Ending::Finished, "6\n", Ending::Quit(139), "unclear"),
        (Ending::Finished, "6\n", Ending::Exited(139), "unclear"),
        (trap(), "6\n", complaint(1), "same"),
        (trap(), "6\n", complaint(139), "broke"),
        (Ending::Exited(7), "6\n", complaint(7), "same"),
        (Ending::Exited(1), "6\n", complaint(1), "unclear"),
        (Ending::Exited(0), "6\n", complaint(1), "vm-error"),
        (Ending::Exited(0), "", complaint(1), "unclear"),
    ];
    for (right, output, got, answer) in table {
        let (expected, actual) =
            (Run { output: "6\n".into(), ending: right }, Run { output: output.into(), ending: got });
        let found = match output::compare(&expected, &actual) {
            Agreement::Same => "same",
            Agreement::Unclear => "unclear",
            Agreement::Differs(difference) => difference.into(),
        };
        assert_eq!(found, answer, "{expected:?} against {actual:?}");
    }
    assert_eq!(output::diff("1\n2\n", "1\n3\n"), "--- expected\n+++ actual\n@@ -1,2 +1,2 @@\n 1\n-2\n+3\n");
}

#[test]
fn the_first_wrong_stage_gets_the_blame() {
    use Health::{Latent, Right, Unknown, Wrong};
    let table = [
        ([Right, Right, Right], None),
        ([Unknown, Unknown, Right], None),
        ([Wrong, Wrong, Wrong], Some(Blame::Lowering)),
        ([Right, Wrong, Wrong], Some(Blame::Optimizer)),
        ([Latent, Latent, Wrong], Some(Blame::Vm)),
        ([Right, Latent, Right], Some(Blame::Optimizer)),
        ([Latent, Unknown, Right], Some(Blame::Lowering)),
        ([Right, Unknown, Wrong], Some(Blame::Unknown)),
    ];
    for (healths, blame) in table {
        let stages: Vec<_> = [Stage::Lowered, Stage::Optimised, Stage::Run].into_iter().zip(healths).collect();
        assert_eq!(first_wrong_stage(&stages).map(|(_, blame)| blame), blame, "{healths:?}");
    }
    assert_eq!(first_wrong_stage(&[(Stage::Run, Wrong)]), Some((Stage::Run, Blame::Unknown)));
}

#[test]
fn the_gates_table_cell_by_cell() {
    use Ruling::{Fixed, Note, Pass, Red};
    let table = [
        [Pass, Red, Red, Red, Red],
        [Fixed, Pass, Red, Red, Red],
        [Pass, Red, Pass, Red, Red],
        [Fixed, Note, Note, Pass, Red],
        [Fixed, Note, Note, Red, Pass],
    ];
    for (&base, row) in Standing::VARIANTS.iter().zip(table) {
        for (&head, expected) in Standing::VARIANTS.iter().zip(row) {
            let (before, now) = (Side::checked(base), Side::checked(head));
            assert_eq!(rule(&before, &now, Waivers::default()), expected, "{base} to {head}");

            let waived = if head == Standing::Refused && expected == Red { Note } else { expected };
            assert_eq!(
                rule(&before, &now, Waivers { refusals: true, unchecked_mir: true }),
                waived,
                "{base} to {head}"
            );

            let differing = if (base, head) == (Standing::Wrong, Standing::Wrong) { Note } else { expected };
            assert_eq!(rule(&before, &Side { outcome: "other".to_owned(), ..now }, Waivers::default()), differing);
        }
    }
}

#[test]
fn what_could_not_be_judged() {
    let (slow, hungry) = (Side::unjudged(DoubtKind::Time), Side::unjudged(DoubtKind::Memory));
    let plainly = |base: &Side, head: &Side| rule(base, head, Waivers::default());
    for &standing in Standing::VARIANTS {
        let side = Side::checked(standing);
        assert_eq!(plainly(&side, &slow), Ruling::Undecided(Undecided::Head));
        let excused = if standing == Standing::Right { Ruling::Pass } else { Ruling::Undecided(Undecided::Base) };
        assert_eq!(plainly(&slow, &side), excused);
        let unchecked = Side { mir: MirCheck::Missed, ..side.clone() };
        assert_eq!(plainly(&side, &unchecked), Ruling::Undecided(Undecided::LostMirCheck));
        assert_eq!(plainly(&unchecked, &unchecked), Ruling::Pass);
    }
    assert_eq!([plainly(&slow, &slow), plainly(&slow, &hungry)], [Ruling::Pass, Ruling::Undecided(Undecided::Head)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_record_of_tries_keeps_their_proportions(standings in prop::collection::vec(prop::sample::select(Standing::VARIANTS), 0..=160)) {
        let count = |standings: &mut dyn Iterator<Item = Standing>| Tries::of(&standings.map(Side::checked).collect::<Vec<_>>());
        let tries = count(&mut standings.iter().copied());
        prop_assert_eq!(count(&mut tries.spread_over(standings.len())), tries);
    }

    #[test]
    fn failing_more_often_never_helps_head(base in 0..=40usize, head in 0..40usize) {
        let tries = |failing| (0..40).map(|n| Side::checked(if n < failing { Standing::Wrong } else { Standing::Right })).collect::<Vec<_>>();
        let is_green = |head| rule_on_tries(&tries(base), &tries(head), Waivers::default()).ruling.is_green();
        prop_assert!(is_green(head) || !is_green(head + 1));
        prop_assert!(is_green(base) && is_green(0));
        prop_assert!(base > 34 || !is_green(40));
        prop_assert!(base > 1 || !is_green(10));
    }
}
