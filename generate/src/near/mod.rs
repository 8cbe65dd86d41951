//! Variants of a bug's smallest program, for finding out whether a fix reaches beyond it.
//!
//! A reduction takes away all that a bug can do without, and a half fix is one that works only then. So these edits
//! put things back: more variables, other types, further arms and exits, and code around.

mod edits;
mod twin;
mod values;

use arbitrary::Unstructured;
use hakofuzz_core::Value;
use hakofuzz_lang::{Case, Expr, MethodKind, Program, Stmt, shape};

use crate::builder::{Builder, Tables};
use crate::dice::{self, Dice};
use crate::methods::package;
use crate::seeds::reprinted_with;
use crate::swarm::{Swarm, Wider};
use crate::wider::is_unambiguous;
use crate::{Profile, Seed};

/// How often an edit is drawn again if it does not apply, or spoils the program.
const ATTEMPTS: usize = 8;

/// Variant number `index` of a program, a few edits away from it. None if no edit gave a sound program.
pub fn variant(seed: &Seed, index: u64) -> Option<Case> {
    let mut bytes = [0; 8192];
    dice::fill(&mut bytes, [index]);
    let mut bytes = Unstructured::new(&bytes);
    let edits = Dice(&mut bytes).weighted([(4, 1), (5, 2), (4, 3), (2, 5)]);
    let is_packaged = Dice(&mut bytes).chance(88);
    let mut current = None;
    for _ in 0..edits {
        let from = current.as_ref().unwrap_or(seed);
        current = (0..ATTEMPTS).find_map(|_| edited(from, &mut bytes)).or(current);
    }
    let mut program = current?.program;
    if is_packaged {
        end_with_a_result(&mut program);
        package(&mut program);
    }
    reprinted_with(&program, seed.tolerated)
}

fn edited(seed: &Seed, bytes: &mut Unstructured) -> Option<Seed> {
    let (mut dice, mut program, mut tables) = (Dice(bytes), seed.program.clone(), Tables::default());
    let swarm = Swarm::roll(&mut dice, Profile::Hakorune).plain();
    let wider = if seed.is_core() { Wider::default() } else { Wider::roll(&mut dice, Profile::Hakorune).plain() };
    let mut sites = shape::sites(&program);
    sites.retain(|site| program[site.method].kind != MethodKind::Initialiser);
    let site = dice.pick_any(&sites)?;
    let mut builder = Builder::new(dice, swarm, wider, &mut program, &mut tables);
    builder.learn_boxes_of(seed);
    builder.stand_at(seed, &sites, site);
    builder.add_to(seed, &sites, site)?;
    let case = reprinted_with(&program, seed.tolerated)?;
    (is_unambiguous(&case.program) || !is_unambiguous(&seed.program))
        .then(|| Seed::tolerating(case.program, seed.tolerated))?
}

/// Only a program that gives an integer can share a process.
fn end_with_a_result(program: &mut Program) {
    let Some(body) = program.entry.map(|entry| program[entry].body) else { return };
    if !shape::ends_by_leaving(program, body) {
        let zero = program.exprs.push(Expr::Literal(Value::Int(0)));
        let leave = program.stmts.push(Stmt::Return(Some(zero)));
        shape::splice(program, body, program.block(body).len(), 0, &[leave]);
    }
}

#[cfg(test)]
mod tests {
    use hakofuzz_lang::features::{Feature, Features};
    use proptest::prelude::*;

    use super::*;
    use crate::seeds::{IDIOMS, WIDER_IDIOMS};

    #[test]
    fn variants_have_more_variables_other_types_other_exits_and_nesting() {
        let text = "static box Main { main() { local i = 0 loop(i < 2) { if i > 0 { break } i = i + 1 } print(i) } }";
        let seed = Seed::new(hakofuzz_lang::parse(text).unwrap()).unwrap();
        let variants: Vec<_> = (0..300).filter_map(|index| variant(&seed, index)).collect();
        let having = |feature| variants.iter().filter(|case| Features::of(&case.program).has(feature)).count();
        use Feature::*;
        for feature in [Strings, Bools, Floats, Else, Continue, ReturnInLoop, NestedLoop, LoopInIf, ConsecutiveLoops] {
            assert!(having(feature) >= 2, "{feature:?}");
        }
        assert!(having(Break) > 240, "{}", having(Break));
        assert!(variants.iter().filter(|case| case.program.vars.len() > 1).count() > 100);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn a_variant_is_sound_and_always_the_same(pick: prop::sample::Index, index: u64) {
            let seeds: Vec<_> = IDIOMS.iter().chain(WIDER_IDIOMS.iter()).collect();
            let seed = pick.get(&seeds);
            if let Some(case) = variant(seed, index) {
                prop_assert!(case.is_sound());
                prop_assert_eq!(variant(seed, index).map(|again| again.program), Some(case.program));
            }
        }
    }
}
