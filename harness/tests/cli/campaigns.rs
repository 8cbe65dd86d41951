//! `run` and `report`: the same results however the work is cut up or broken off.

use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::{Folder, Ran, signal, wait_until};

const FAULTY: &str = "run --seed 3 --programs 3000 --fault step-applied-twice --json";

/// A JSON report without what depends on the clock or the folder.
fn essence(ran: Ran) -> Json {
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
fn a_run_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("out/notes.txt", "mine");
    folder.run("run --programs 10 --out out").exits(0);
    let first = folder.read("out/results.json");
    folder.run("run --programs 20 --out out").exits(2).says("will not be overwritten");
    assert_eq!((folder.read("out/results.json"), folder.read("out/notes.txt")), (first, "mine".to_owned()));
    folder.write("other/report.md", "mine");
    folder.run("run --programs 10 --out other").exits(2);
    assert_eq!(folder.read("other/report.md"), "mine");
}

#[test]
fn a_night_says_what_is_new_still_open_and_gone() {
    let folder = Folder::new();
    let changes = |args: &str| folder.run(&format!("run --json {args}")).json()["changes"].clone();
    let id =
        folder.run("run --programs 200 --fault phantom-carrier --out first --json").json()["findings"][0]["id"].clone();
    // One program does not hit the bug, which stays open all the same, from one night to the next.
    assert_eq!(
        changes("--programs 1 --fault phantom-carrier --previous first --out second"),
        json!({"new": [], "open": [id], "gone": []})
    );
    assert_eq!(changes("--programs 200 --previous second --out third"), json!({"new": [], "open": [], "gone": [id]}));
    assert_eq!(
        changes("--programs 200 --fault phantom-carrier --previous third"),
        json!({"new": [id], "open": [], "gone": []})
    );
}

#[test]
fn results_of_another_format_are_refused_by_name() {
    let folder = Folder::new();
    folder.write("later/results.json", r#"{"format": 2}"#);
    folder.run("report later").exits(2).says("this is format 2");
}

/// `data/format-1.results.json` was written by the first release, and must open in every later one.
#[test]
fn results_of_format_1_open_whole() {
    let folder = Folder::new();
    folder.write("old/results.json", include_str!("../data/format-1.results.json"));
    let report = folder.run("report old --out new --json").exits(1).json();
    assert_eq!((&report["programs"], &report["findings"][0]["oracle"]), (&json!(12), &json!("output")));
    assert!(folder.read("new/report.html").contains("data:image/svg+xml"));
}
