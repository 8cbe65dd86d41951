//! Short runs on the built-in targets. They have a binary of their own because `make mutants` uses them alone.

use hakofuzz::Results;
use hakofuzz::campaign::{Campaign, Named, Programs};
use hakofuzz::lowering::faults::{FAULTS, Fault};
use hakofuzz::results::Record;
use hakofuzz::target::BuiltIn;

fn run(fault: Option<&'static Fault>, programs: Programs) -> Results {
    let target = BuiltIn { fault };
    let mut campaign = Campaign::new(&target, programs);
    campaign.budget = None;
    campaign.run().unwrap()
}

#[test]
fn the_built_in_targets_are_clean_on_sizeable_programs() {
    // A badly broken lowering fails here, before thousands of failures have to be diagnosed.
    assert_eq!(run(None, Programs::generated(0, 200)).findings.values().next(), None);
    let results = run(None, Programs::generated(0, 20_000));
    assert_eq!((results.compared, results.findings.values().next()), (20_000, None));
    assert!(results.statements.median() >= 20 && results.iterations.median() >= 10);

    // PHI ids reach every region. JoinIR ids are Param and Local under every pattern, and never reserved.
    let (phis, regions) = (results.observed.phis, results.observed.regions);
    assert!(phis.reserved > 0 && phis.param > 0 && phis.local > 0, "{phis}");
    assert!(regions.iter().all(|&[reserved, param, local]| reserved == 0 && param > 0 && local > 0), "{regions:?}");
}

#[test]
fn the_corpus_is_clean_under_every_oracle() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "hako")).collect();
    let results = run(None, Programs::Files(&files));
    assert_eq!((results.compared, results.findings.values().next()), (files.len() as u64, None));
}

#[test]
fn a_loop_is_refused_exactly_when_it_fills_a_region() {
    let refused = |source| {
        let results = run(None, Programs::Listed(&[Named::text("wide", source)]));
        assert_eq!(results.failing, 0);
        results.refused()
    };
    let bindings = |count: usize| {
        let locals: String = (0..count).map(|n| format!("  local v{n} = {n}\n")).collect();
        let prints: String = (0..count).map(|n| format!("  print(v{n})\n")).collect();
        format!("{locals}  loop(false) {{\n{prints}  }}\n")
    };
    assert_eq!([900, 901].map(bindings).map(refused), [0, 1]);
    // An empty loop takes three temporaries.
    let temporaries = |count: usize| format!("  loop(false) {{\n{}  }}\n", "  1\n".repeat(count - 3));
    assert_eq!([99_001, 99_002].map(temporaries).map(refused), [0, 1]);
}

#[test]
fn a_finding_names_its_function_and_route() {
    let target = BuiltIn { fault: Fault::named("copy-overwrites-header-phi") };
    let (campaign, mut record) = (Campaign::new(&target, Programs::generated(0, 4)), Record::default());
    record.progress.settled = campaign.run().unwrap();
    campaign.explain(&mut record).unwrap();
    let explanation = &record.explanations[record.results().ranked()[0].0];
    assert!(explanation.violations[0].starts_with("ssa: main, "), "{explanation:?}");
    assert_eq!(explanation.routes, ["P2 break"]);
}

#[test]
fn a_run_catches_every_fault() {
    for fault in FAULTS.iter() {
        let lengths = [16, 256, 4_096, 65_536].map(|count| Programs::generated(0, count));
        assert!(lengths.into_iter().any(|programs| run(Some(fault), programs).failing > 0), "{}", fault.name);
    }
}
