//! The one suite that every engine passes.

use std::path::Path;

use hakofuzz::Case;
use hakofuzz::judge::{Depth, Judge, Observations, Verdict};
use hakofuzz::lowering::{Allocator, Analysis, Lowerer};
use hakofuzz::runtime::Limits;
use hakofuzz::target::{
    BuiltIn, CommandEngine, CommandSpec, Engine, Hakorune, Lowering, Mode, Outcome, Settings, Stage, Unit,
};
use hakofuzz_generate::{Generator, Profile};

use crate::Folder;

/// Programs as the generator hands them out, with no text of their own. Most can share a process.
fn cases() -> Vec<Case> {
    let invoking = |call: &str, method: &str| {
        format!("static box Work {{ {method} }} static box Main {{ main() {{ return Work.{call} }} }}")
    };
    let sources = [
        invoking("run()", "run() { print(1) return 300 }"),
        invoking("run(4, 'ab')", "run(n, s) { local i = 0 loop(i < n) { s = s + i i = i + 1 } print(s) return 1 }"),
        invoking("run(2, 'x')", "run(n, s) { print(s) return n - 3 }"),
        invoking("run()", "run() { return 0 }"),
        "static box Main { main() { print(2) } }".to_owned(),
        "static box Main { main() { local zero = 0 print(3) print(1 / zero) return 0 } }".to_owned(),
    ];
    sources.into_iter().map(|source| Case { written: None, ..Case::parse(source, Limits::DEFAULT).unwrap() }).collect()
}

pub fn passes_the_suite(engine: &dyn Engine) {
    let (cases, capabilities) = (cases(), engine.capabilities());
    let units: Vec<_> = cases.iter().map(Unit::shareable).collect();
    let mut session = engine.session().unwrap();
    assert!(!capabilities.stages.is_empty() && capabilities.stages.is_disjoint(capabilities.withheld));
    for stage in capabilities.stages {
        let (mut answered, mut shared) = (Vec::new(), 0);
        let mut receive = |reply: hakofuzz::target::Reply| {
            match (stage, &reply.outcome) {
                (Stage::Run | Stage::RunUnoptimised | Stage::Executable, Outcome::Ran(run)) => {
                    assert_eq!(run.output, cases[reply.unit].output)
                }
                (Stage::Lowered | Stage::Optimised, Outcome::Mir(_) | Outcome::Lowerings(_)) => {}
                other => panic!("{other:?}"),
            }
            answered.push(reply.unit);
            shared += usize::from(reply.batch.is_some());
        };
        session.produce(stage, &units, &mut receive).unwrap();
        session.produce(stage, &[], &mut receive).unwrap();
        answered.sort_unstable();
        assert_eq!(answered, Vec::from_iter(0..units.len()), "{stage:?}");
        if stage == Stage::Run {
            assert_eq!(shared, if capabilities.batches { 4 } else { 0 });
        }
    }
    let all: Vec<_> = cases.iter().map(|case| (case, Depth::Full)).collect();
    for judgement in Judge::new(engine).unwrap().screen(&all, &mut Observations::default()).complete().unwrap() {
        assert!(matches!(judgement.verdict, Verdict::Agreed { .. }) && judgement.doubt().is_none(), "{judgement:?}");
    }
}

fn binary_passes_the_suite(path: &Path) {
    let modes = [Mode::Default, Mode::NoOptimize, Mode::Strict];
    Hakorune::probe(path, &modes, &Settings::default()).unwrap().iter().for_each(|engine| passes_the_suite(engine));
}

#[test]
fn the_built_in_lowerings() {
    passes_the_suite(&BuiltIn::default());
}

#[test]
fn a_lowering_that_is_plugged_in() {
    passes_the_suite(&Lowering::new("mine", |program| {
        let mut lowerer = Lowerer::new(Allocator::Legacy, None);
        lowerer.lower(program, &Analysis::of(program)).map_err(|full| full.to_string())?;
        Ok(lowerer.into_lowered().mir)
    }));
}

#[test]
fn a_command_and_both_kinds_of_stand_in() {
    let folder = Folder::new();
    for options in ["", "--old"] {
        folder.compiler("fake", options);
        binary_passes_the_suite(&folder.path("fake"));
    }
    let spec = CommandSpec { command: "./fake".to_owned(), ..CommandSpec::default() };
    passes_the_suite(&CommandEngine::probe("other", spec, &folder.path(""), &Settings::default()).unwrap());
}

#[test]
fn a_batch_gives_each_program_the_verdict_that_it_has_alone() {
    let (folder, mut generator) = (Folder::new(), Generator::core_only(Profile::Hakorune));
    let mut cases = vec![Case::default(); 24];
    (0..).zip(&mut cases).for_each(|(index, case)| _ = generator.seeded(3, index, 0, &[], case));
    let all: Vec<_> = cases.iter().map(|case| (case, Depth::Quick)).collect();
    for act in ["wrong", "refuse", "internal-error", "unknown-error", "abort"] {
        folder.compiler("head", &format!("--act {act} --on %"));
        let engines = Hakorune::probe(&folder.path("head"), &[Mode::Default], &Settings::default()).unwrap();
        let mut judge = Judge::new(&engines[0]).unwrap();
        let batched = judge.screen(&all, &mut Observations::default()).complete().unwrap();
        assert!(batched.iter().any(|judgement| !judgement.verdict.is_agreed()), "{act}");
        for (case, batched) in cases.iter().zip(batched) {
            let alone = judge.judge(case, Depth::Quick).unwrap();
            assert_eq!(batched.side().standing, alone.side().standing, "{act}: {}", case.source());
        }
    }
}

#[test]
fn a_refusal_in_a_batch_is_charged_to_its_program_whatever_the_log_names() {
    let (folder, cases) = (Folder::new(), cases());
    folder.compiler("fake", "--act refuse --on 'n - 3'");
    let units: Vec<_> = cases.iter().map(Unit::shareable).collect();
    for engine in Hakorune::probe(&folder.path("fake"), &[Mode::Default, Mode::Strict], &Settings::default()).unwrap() {
        let mut refused = Vec::new();
        let mut receive = |reply: hakofuzz::target::Reply| {
            refused.extend(matches!(reply.outcome, Outcome::Refused(_)).then_some(reply.unit))
        };
        engine.session().unwrap().produce(Stage::Run, &units, &mut receive).unwrap();
        assert_eq!(refused, [2], "{}", engine.describe());
    }
}

#[test]
#[cfg_attr(
    not(all(hakorune, hakorune_old)),
    ignore = "set HAKORUNE and HAKORUNE_OLD to the paths of two Hakorune binaries"
)]
fn both_versions_of_hakorune() {
    for variable in ["HAKORUNE", "HAKORUNE_OLD"] {
        binary_passes_the_suite(Path::new(&std::env::var(variable).unwrap()));
    }
}
