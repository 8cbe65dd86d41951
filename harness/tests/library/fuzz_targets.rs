//! The logic of the cargo-fuzz targets, on generated inputs and on damaged copies of them.

use hakofuzz::fuzzing::{self, program_of};
use hakofuzz::ir::json::{read, write_joinir, write_mir};
use hakofuzz::ir::mir::Interpreter;
use hakofuzz::lowering::faults::Fault;
use hakofuzz::lowering::{Allocator, Analysis, Lowered, Lowerer};
use hakofuzz::oracles::ssa;
use hakofuzz::runtime::Limits;
use proptest::prelude::*;

use crate::{bytes, seeded};

fn lowered(bytes: &[u8]) -> Lowered {
    let (program, mut lowerer) = (program_of(bytes).program, Lowerer::new(Allocator::JoinSpace, None));
    lowerer.lower(&program, &Analysis::of(&program)).unwrap();
    lowerer.into_lowered()
}

/// A text with a few of its words or numbers replaced by others from it.
fn damaged(text: &str, swaps: &[(prop::sample::Index, prop::sample::Index)]) -> String {
    let mut words: Vec<_> = text.split_inclusive([' ', ',', ':', '[']).collect();
    for (to, from) in swaps {
        let (to, from) = (to.index(words.len()), from.index(words.len()));
        words[to] = words[from];
    }
    words.concat()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_lowerings_satisfy_every_oracle(bytes in bytes()) {
        prop_assert_eq!(fuzzing::differential(&bytes, None), Ok(()));
    }

    #[test]
    fn our_json_means_what_the_program_does(bytes in bytes()) {
        let lowered = lowered(&bytes);
        let (module, case) = (read(&write_mir(&lowered.mir)).unwrap(), program_of(&bytes));
        let mut interpreter = Interpreter::default();
        prop_assert_eq!(interpreter.run(&module, &[], Limits::DEFAULT), case.expected());
        let mut simplified = module.clone();
        simplified.simplify();
        prop_assert_eq!(ssa::check(&simplified), []);
        prop_assert_eq!(interpreter.run(&simplified, &[], Limits::DEFAULT), case.expected());
        for fragment in lowered.fragments.iter() {
            let bound: Vec<_> = fragment.boundary.condition_bindings.iter().map(|binding| binding.join_value).collect();
            prop_assert_eq!(ssa::check(&read(&write_joinir(&fragment.joinir, &lowered.mir, &bound, &[])).unwrap()), []);
        }
    }

    #[test]
    fn damaged_input_is_refused_or_handled(bytes in bytes(), swaps in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index)>(), 0..3)) {
        let lowered = lowered(&bytes);
        prop_assert_eq!(fuzzing::source(&damaged(&program_of(&bytes).source(), &swaps)), Ok(()));
        prop_assert_eq!(fuzzing::mir_json(&damaged(&write_mir(&lowered.mir), &swaps)), Ok(()));
        for fragment in lowered.fragments.iter() {
            prop_assert_eq!(fuzzing::joinir_json(&damaged(&write_joinir(&fragment.joinir, &lowered.mir, &[], &[]), &swaps)), Ok(()));
        }
    }
}

#[test]
fn the_differential_target_catches_a_fault() {
    let error = fuzzing::differential(&[], Fault::named("loop-variable-not-exported")).unwrap_err();
    assert!(error.contains("has no exit binding"), "{error}");
}
