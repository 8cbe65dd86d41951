//! `run` and `report`: the same results however the work is cut up or broken off.

use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::{Folder, Ran, signal, wait_until};

const FAULTY: &str = "run --seed 3 --programs 3000 --fault step-applied-twice --json";

/// A JSON report without what depends on the clock or the folder.
pub fn essence(ran: Ran) -> Json {
    let mut report = ran.json();
    report["seconds"].take();
    for key in ["findings", "incidental"] {
        for finding in report[key].as_array_mut().unwrap() {
            _ = (finding["reproducer"].take(), finding["command"].take());
        }
    }
    report
}

#[test]
fn a_bare_run_is_short_and_clean() {
    let report = Folder::new().run("run --json").exits(0).json();
    let facts = ["format", "programs", "compared", "refused", "failing", "findings"].map(|key| report[key].clone());
    assert_eq!(facts, [json!(1), json!(20_000), json!(20_000), json!(0), json!(0), json!([])]);
}

#[test]
fn jobs_and_shards_do_not_change_the_result() {
    let folder = Folder::new();
    let whole = essence(folder.run(&format!("{FAULTY} --jobs 1")).exits(1));
    assert_eq!(
        whole["failing"],
        whole["findings"].as_array().unwrap().iter().map(|finding| finding["count"].as_u64().unwrap()).sum::<u64>()
    );
    assert_eq!(essence(folder.run(&format!("{FAULTY} --jobs 5"))), whole);
    (1..=4).for_each(|shard| _ = folder.run(&format!("{FAULTY} --shard {shard}/4 --out {shard}")));
    assert_eq!(essence(folder.run("report 3 1 4 2 --out all --json").exits(1)), whole);
    folder.run("report 1 2 4 --out some").exits(3).says("shard 3/4 of seed 3 is missing");
    folder.run("report all 2 --out twice").exits(2).says("shard 2/4 of seed 3 is repeated");
}

#[test]
fn a_killed_run_resumes_to_the_result_of_an_unbroken_one() {
    let (folder, command) = (Folder::new(), FAULTY.replace("3000", "40000"));
    let mut saved = 0;
    for round in 0..6 {
        let mut child =
            folder.command(&format!("{command} --out broken --resume")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(40 * round));
        signal(&child, if round == 4 { Signal::INT } else { Signal::KILL });
        child.wait().unwrap();
        let findings = std::fs::read_dir(folder.path("broken/findings")).map_or(0, Iterator::count);
        assert!(findings >= std::mem::replace(&mut saved, findings));
    }
    assert_eq!(essence(folder.run(&format!("{command} --out broken --resume"))), essence(folder.run(&command)));
    folder.run("run --seed 4 --fault step-applied-twice --out broken --resume").exits(2).says("had --seed 3");
}

#[test]
fn ctrl_c_still_writes_the_report() {
    let folder = Folder::new();
    let mut child =
        folder.command("run --time 1h --fault phantom-carrier --out night").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| folder.path("night/findings").exists());
    folder.run("run --out night --resume").exits(2).says("another run is writing");
    signal(&child, Signal::INT);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(folder.read("night/report.md").contains("The run did not finish."));
}

#[test]
fn a_night_says_what_is_new_still_open_and_gone() {
    let folder = Folder::new();
    let changes = |args: &str| {
        let report = folder.run(&format!("run --json {args}")).json();
        ["new", "open", "gone"].map(|key| report["changes"][key].clone())
    };
    let id =
        folder.run("run --programs 200 --fault phantom-carrier --out first --json").json()["findings"][0]["id"].clone();
    // One program does not hit the bug, which stays open all the same, from one night to the next.
    assert_eq!(
        changes("--programs 1 --fault phantom-carrier --previous first --out second"),
        [json!([]), json!([id]), json!([])]
    );
    assert_eq!(changes("--programs 200 --previous second --out third"), [json!([]), json!([]), json!([id])]);
    assert_eq!(changes("--programs 200 --fault phantom-carrier --previous third"), [json!([id]), json!([]), json!([])]);
}

#[test]
fn an_old_finding_that_is_now_refused_or_cannot_be_judged_is_not_gone() {
    let folder = Folder::new();
    folder.compiler("buggy", "--act wrong --on %");
    folder.program("p.hako", "print(7 % 4)");
    let id = folder.run("check p.hako --hakorune ./buggy --out first --json").exits(1).finding()["id"].clone();
    let fate = |options: &str, args: &str| {
        folder.compiler("next", options);
        let changes =
            folder.run(&format!("run --programs 0 --hakorune ./next --timeout 500ms --json {args}")).json()["changes"]
                .take();
        let fates = changes.as_object().unwrap().iter().filter(|(_, ids)| **ids == json!([id]));
        fates.map(|(fate, _)| fate.clone()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(fate("--act refuse", "--previous first --out second"), "refused");
    assert!(folder.read("second/report.md").contains("Now refused: "));
    assert_eq!(fate("--act malformed-mir", "--previous first"), "inconclusive");
    assert_eq!(fate("--act hang --only run", "--previous first"), "inconclusive");
    assert_eq!(fate("", "--previous first --mode strict"), "inconclusive");
    assert_eq!(fate("--act wrong", "--previous second"), "open");
    assert_eq!(fate("", "--previous second"), "gone");
}

#[test]
fn a_failure_that_is_seen_after_the_deadline_is_reported_unreduced() {
    let folder = Folder::new();
    folder.compiler("slow", "--act wrong --on loop --delay 150");
    let report =
        folder.run("run --hakorune ./slow --time 1s --seed 1 --jobs 1 --json").exits(1).says("are provisional").json();
    assert!(
        report["failing"].as_u64() > report["programs"].as_u64().map(|all| all / 2) && report["finished"] == true,
        "{report}"
    );
}

#[test]
fn a_shorter_sitting_does_not_finish_a_run() {
    let (folder, run) = (Folder::new(), "run --programs 2000000000 --out night");
    let mut child = folder.command(run).spawn().unwrap();
    wait_until(|| folder.path("night/results.json").exists());
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    let sitting = || folder.run("run --out night --resume --time 300ms --json").exits(3).json();
    let (first, second) = (sitting(), sitting());
    assert_eq!((&first["finished"], &second["finished"]), (&json!(false), &json!(false)));
    assert!(folder.read("night/results.json").contains(r#""time_limit":null"#));
}

#[test]
fn what_was_found_before_the_binary_went_missing_is_reported() {
    for vanishing in [r#"rm "$0""#, r#"exec "$HERE/nothing""#] {
        let folder = Folder::new();
        let count = r#"echo >> "$HERE/runs"; [ "$(wc -l < "$HERE/runs")" -gt 60 ]"#;
        folder.compiler("real", "--act wrong --on loop");
        folder.wrapper("head", &format!(r#"{count} && {vanishing}; exec "$HERE/real" "$@""#));
        let report = folder.run("run --hakorune ./head --jobs 1 --out out --json").exits(3).says("./head").json();
        assert!(report["failing"].as_u64() > Some(0) && report["finished"] == false, "{report}");
        assert!(folder.read("out/junit.xml").contains(r#"errors="1""#) && folder.path("out/findings").exists());
    }
}

#[test]
fn a_wrong_run_is_reported_though_the_binary_vanishes_before_its_blame() {
    let folder = Folder::new();
    folder.compiler("real", "--act wrong --on loop");
    let vanish = r#"case "$*" in *emit*) grep -q loop program.hako && rm "$0";; esac"#;
    folder.wrapper("head", &format!(r#"{vanish}; exec "$HERE/real" "$@""#));
    let report = folder.run("run --hakorune ./head --jobs 1 --json").exits(3).json();
    assert!(report["failing"].as_u64() >= Some(5) && report["findings"][0]["provisional"] == true, "{report}");
}

#[test]
fn no_process_starts_long_after_the_deadline() {
    let folder = Folder::new();
    folder.compiler("head", "--act hang");
    let ran = folder.run("run --hakorune ./head --jobs 1 --time 100ms --timeout 1s -v").exits(3);
    // The whole block would take 34 of them.
    assert!((1..=4).contains(&ran.err.matches("timed out").count()), "{ran:?}");
}
