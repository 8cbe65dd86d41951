//! What users have stored: it opens whole, is never overwritten, and is never counted twice.

use serde_json::json;

use crate::{CORPUS, Folder};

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

/// `data/format-1.unfinished.json` is a run of the first release that was interrupted.
#[test]
fn a_run_of_format_1_resumes_and_serves_as_the_night_before() {
    let (folder, run) = (Folder::new(), "run --seed 3 --programs 40000 --fault step-applied-twice --json");
    folder.write("old/results.json", include_str!("../data/format-1.unfinished.json"));
    let gone = folder.run("run --programs 1 --previous old --json").exits(0).json()["changes"]["gone"].take();
    assert!(!gone.as_array().unwrap().is_empty());
    let [resumed, whole] =
        [format!("{run} --out old --resume"), run.to_owned()].map(|args| folder.run(&args).exits(1).json());
    assert_eq!((&resumed["programs"], &resumed["failing"]), (&json!(40_000), &whole["failing"]));
}

#[test]
fn an_edited_finding_survives_a_resume() {
    let (folder, run) = (Folder::new(), "run --fault entry-edge-recorded-as-latch --seed 1 --out out --json");
    let id = folder.run(&format!("{run} --programs 64 --time 1h")).exits(1).finding()["id"].take();
    let readme = format!("out/findings/{}/README.md", id.as_str().unwrap());
    folder.write(&readme, "my notes");
    folder.write("out/report.md", "my report");
    folder.run(&format!("{run} --resume")).exits(1);
    assert_eq!([folder.read(&readme), folder.read("out/report.md")], ["my notes", "my report"]);

    // Once the finding has more to say, the edit is moved aside.
    folder.write(
        "out/results.json",
        folder.read("out/results.json").replace(r#""programs":64,"generator""#, r#""programs":640,"generator""#),
    );
    folder.run(&format!("{run} --resume --time 2h")).exits(1);
    assert_eq!(folder.read(&format!("{readme}.edited-1")), "my notes");
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_any_work() {
    let folder = Folder::new();
    folder.wrapper("head", r#"touch "$HERE/started""#);
    folder.program("p.hako", "print(1)");
    folder.write("file", "");
    folder.write("reports", "");
    let commands = [
        "run --out file/below",
        "check p.hako --out /proc",
        "check p.hako",
        "run",
        "gate --out out --write-known nowhere/known.toml",
        "gate --out out --write-known tmp",
        "reduce p.hako --out nowhere/small.hako",
    ];
    for command in commands {
        folder.run(&format!("{command} --hakorune ./head")).exits(2).says("cannot");
        assert!(!folder.path("started").exists(), "{command}");
    }
}

#[test]
fn the_same_results_are_not_added_twice() {
    let folder = Folder::new();
    for (name, out) in [("capture", "a"), ("capture", "again"), ("swap", "b")] {
        folder.run(&format!("check '{CORPUS}/{name}.hako' --out {out}")).exits(0);
    }
    assert_eq!(folder.run("report a b --out both --json").exits(0).json()["programs"], 2);
    for dirs in ["a a", "a ./a/results.json", "a again", "both b"] {
        folder.run(&format!("report {dirs}")).exits(2).says("repeated");
    }
}

#[test]
fn every_exit_3_is_an_error_in_junit() {
    let folder = Folder::new();
    folder.compiler("refusing", "--act refuse");
    folder.compiler("unreadable", "--act malformed-mir --on %");
    folder.program("in/a.hako", "print(1)");
    folder.program("in/b.hako", "print(7 % 4)");
    folder.run("run --programs 100 --shard 1/4 --out shard").exits(0);
    assert!(folder.read("shard/junit.xml").contains(r#"errors="0""#));
    let commands = [
        "report shard",
        "check in --hakorune ./refusing",
        "check in --hakorune ./unreadable",
        "gate --hakorune ./missing",
    ];
    for (out, command) in commands.iter().enumerate() {
        folder.run(&format!("{command} --out {out}")).exits(3);
        assert!(folder.read(&format!("{out}/junit.xml")).contains(r#"errors="1""#), "{command}");
    }
    folder.run("report shard 3").exits(3).says("cannot start");
    // A folder that holds only such an error has nothing to lose.
    folder.run("gate --programs 0 --out 3").exits(0);
}

#[test]
fn a_file_counts_once_however_its_path_is_spelt() {
    let folder = Folder::new();
    folder.program("d/p.hako", "print(1)");
    assert_eq!(folder.run("check d ./d --out a --json").exits(0).json()["programs"], 1);
    folder.run("check ./d --out b").exits(0);
    folder.run("report a b").exits(2).says("repeated");
}
