//! Our interpreter beside Hakorune's VM, on the MIR that Hakorune makes of generated programs.

use std::collections::BTreeMap;
use std::path::Path;

use hakofuzz_engines::{Ending, Engine, Hakorune, Mode, Outcome, Run, Session, Settings, Stage, Unit};
use hakofuzz_generate::{Generator, Profile};
use hakofuzz_ir::mir::{Interpreter, Module, PhiOrder};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::Features;
use hakofuzz_oracles::output::{self, Agreement};
use hakofuzz_oracles::ssa;

const BATCH: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Agree,
    /// They agree if PHIs are assigned in turn, as the VM does.
    AgreeInTheVmsOrder,
    /// The interpreter does as the reference, and the VM does not.
    VmIsWrong,
    /// The MIR is not valid SSA, so that nothing says how it should run.
    InvalidMir,
    /// Neither does as the reference, nor as the other.
    BothDiffer,
    InterpreterIsWrong,
    NotCompiled,
}

fn produce(session: &mut dyn Session, stage: Stage, cases: &[Case]) -> Vec<Outcome<'static>> {
    let (units, mut outcomes) = (Vec::from_iter(cases.iter().map(Unit::shareable)), BTreeMap::new());
    session.produce(stage, &units, &mut |reply| _ = outcomes.insert(reply.unit, reply.outcome.into_owned())).unwrap();
    outcomes.into_values().map(Option::unwrap).collect()
}

/// Each side words its errors in its own way.
fn are_alike(a: &Run, b: &Run) -> bool {
    let both_fail = matches!((&a.ending, &b.ending), (Ending::Failed(_), Ending::Failed(_)));
    (both_fail && a.output == b.output) || output::compare(a, b) == Agreement::Same
}

fn verdict(case: &Case, mir: &Module, vm: &Run) -> Verdict {
    let interpret = |phi_order| {
        let mut interpreter = Interpreter::default();
        interpreter.phi_order = phi_order;
        output::seen_from_outside(Run::from(interpreter.run(mir, &[], case.lowered_limits())).into_owned(), true)
    };
    let (right, ours) = (output::seen_from_outside(case.expected().into(), true), interpret(PhiOrder::Parallel));
    match (are_alike(&right, &ours), are_alike(&right, vm)) {
        _ if are_alike(&ours, vm) => Verdict::Agree,
        _ if are_alike(&interpret(PhiOrder::Sequential), vm) => Verdict::AgreeInTheVmsOrder,
        (true, _) => Verdict::VmIsWrong,
        _ if !ssa::check(mir).is_empty() => Verdict::InvalidMir,
        (false, true) => Verdict::InterpreterIsWrong,
        (false, false) => Verdict::BothDiffer,
    }
}

/// `PROGRAMS` sets how many are compared, and `SEED` which. It prints those that are not explained.
#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn the_interpreter_is_right_wherever_the_vm_is() {
    let setting = |name, default: usize| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (wanted, seed) = (setting("PROGRAMS", 300), setting("SEED", 12) as u64);
    let binary = std::env::var_os("HAKORUNE").unwrap();
    let engines = Hakorune::probe(Path::new(&binary), &[Mode::Default], &Settings::default()).unwrap();
    let (mut session, mut generator) = (engines[0].session().unwrap(), Generator::new(Profile::Hakorune));
    let cases = (0..).map(|index| {
        let mut case = Case::default();
        generator.seeded(seed, index, 0, &[], &mut case);
        case
    });
    let mut wider = cases.filter(|case| Features::beyond_core(&case.program).is_some());
    let (mut counts, mut compared) = (BTreeMap::<Verdict, usize>::new(), 0);
    while compared < wanted {
        let cases: Vec<_> = wider.by_ref().take(BATCH).collect();
        let [runs, mirs] = [Stage::Run, Stage::Optimised].map(|stage| produce(&mut *session, stage, &cases));
        for (case, outcomes) in cases.iter().zip(runs.iter().zip(&mirs)) {
            let verdict = match outcomes {
                (Outcome::Ran(run), Outcome::Mir(mir)) => verdict(case, &mir.module, run),
                _ => Verdict::NotCompiled,
            };
            if matches!(verdict, Verdict::BothDiffer | Verdict::InterpreterIsWrong) {
                println!("// {verdict:?}\n{}", case.source());
            }
            *counts.entry(verdict).or_default() += 1;
            compared += usize::from(verdict != Verdict::NotCompiled);
        }
    }
    println!("{counts:?}");
    assert_eq!(counts.get(&Verdict::InterpreterIsWrong), None);
    assert!(counts[&Verdict::Agree] > compared * 9 / 10);
}
