//! Tests against the real back end. `HAKORUNE_NATIVE` is its folder, of the same commit as `HAKORUNE`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hakofuzz::Case;
use hakofuzz::judge::{Judge, Verdict};
use hakofuzz::target::{Native, Settings};
use hakofuzz_generate::{Generator, Profile};

use crate::hakorune::binary;
use crate::{DATA, Folder};

const TRIES: usize = 20;

fn options() -> String {
    format!("--hakorune {} --native {}", binary("HAKORUNE"), binary("HAKORUNE_NATIVE"))
}

fn engine() -> Native {
    let [binary, folder] = ["HAKORUNE", "HAKORUNE_NATIVE"].map(|name| PathBuf::from(std::env::var(name).unwrap()));
    Native::probe(&binary, &folder, &Settings::default()).unwrap()
}

#[test]
#[cfg_attr(not(all(hakorune, hakorune_native)), ignore = "set HAKORUNE and HAKORUNE_NATIVE, and install LLVM")]
fn each_known_miscompile_is_a_finding_of_the_back_end() {
    let report = Folder::new().run(&format!("check '{DATA}/native' {} --json", options())).exits(1).json();
    let findings = report["findings"].as_array().unwrap();
    assert!(
        findings.iter().all(|it| it["blame"] == "backend" && it["count"] == 1 && it["statements"].as_u64() <= Some(9))
    );
    assert_eq!(findings.iter().map(|it| it["id"].to_string()).collect::<BTreeSet<_>>().len(), 7, "{report}");
}

#[test]
#[cfg_attr(not(all(hakorune, hakorune_native)), ignore = "set HAKORUNE and HAKORUNE_NATIVE, and install LLVM")]
fn what_upstream_documents_is_no_finding() {
    let folder = Folder::new();
    folder.program("in/missing.hako", "local a = new ArrayBox()\n    a.push(70)\n    print(a.get(5))\n    return 4");
    folder.program("in/key.hako", "local m = new MapBox()\n    print(m.get(\"k\"))");
    folder.program("in/bytes.hako", "print(\"é\".length())");
    folder.run(&format!("check in {}", options())).exits(0).says("3 compared");
}

#[test]
#[cfg_attr(not(all(hakorune, hakorune_native)), ignore = "set HAKORUNE and HAKORUNE_NATIVE, and install LLVM")]
fn the_shortcut_gives_the_verdicts_of_upstreams_own_route() {
    let (engine, mut generator, mut case) = (engine(), Generator::new(Profile::Native), Case::default());
    let mut judge = Judge::new(&engine).unwrap();
    let in_words = |verdict| match verdict {
        Verdict::Failed(failure) => format!("{} {}", failure.blame, failure.outcome()),
        other => format!("{other:?}"),
    };
    let programs = std::env::var("NATIVE_PROGRAMS").map_or(60, |count| count.parse().unwrap());
    for index in 0..programs {
        generator.seeded(7, index, 0, &[], &mut case);
        let mut both = || [judge.examine(&case).unwrap(), judge.confirm(&case).unwrap().unwrap()].map(in_words);
        // For a few programs, the front end writes other MIR from one process to the next.
        let is_alike = std::iter::repeat_with(&mut both).take(TRIES).any(|[quick, linked]| quick == linked);
        assert!(is_alike, "{:?} for\n{}", both(), case.source());
    }
}
