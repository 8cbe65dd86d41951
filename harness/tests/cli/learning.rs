//! What a run on a binary learns as it goes, and what it leaves to the next.

use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::campaigns::essence;
use crate::locating::with_an_instrumented_build;
use crate::{Folder, signal, wait_until};

/// Long enough for each series to have blocks that learn from earlier ones.
const RUN: &str = "run --hakorune ./head --seed 5 --programs 2600 --json";

fn stored(folder: &Folder, dir: &str) -> Json {
    let text = std::fs::read_to_string(folder.path(dir).join("results.json")).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}

#[test]
fn jobs_shards_and_a_kill_do_not_change_the_result() {
    let folder = Folder::new();
    folder.compiler("head", "--act multiply --on %");
    let whole = essence(folder.run(&format!("{RUN} --jobs 2")).exits(1));
    let counts = whole["findings"].as_array().unwrap().iter().map(|finding| finding["count"].as_u64().unwrap());
    assert_eq!(whole["failing"], counts.sum::<u64>());

    let first = format!("{RUN} --shard 1/2 --jobs 1 --out 1 --resume");
    let mut child = folder.command(&first).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| stored(&folder, "1")["progress"]["learning"]["earlier"][0].is_array());
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    let mut damaged = stored(&folder, "1");
    damaged["progress"]["learning"]["earlier"] = json!([]);
    folder.write("damaged/results.json", damaged.to_string());
    folder.run(&first.replace("--out 1", "--out damaged")).exits(3).says("lacks what the run had learnt");
    folder.run(&first).exits(1);
    folder.run(&format!("{RUN} --shard 2/2 --jobs 5 --out 2")).exits(1);
    assert_eq!(essence(folder.run("report 2 1 --out all --json").exits(1)), whole);
}

#[test]
fn a_run_starts_with_the_findings_of_the_one_that_it_names() {
    let folder = Folder::new();
    folder.compiler("head", "--act wrong --on 31337");
    folder.program("p.hako", "print(31337)");
    let id = folder.run("check p.hako --hakorune ./head --out first --json").exits(1).finding()["id"].clone();
    let run = "run --hakorune ./head --programs 20 --json";
    folder.run(run).exits(0);
    let second = folder.run(&format!("{run} --start-from first --out second")).exits(1).says("Starting with 1 program");
    assert_eq!(second.json()["programs"], 21);
    let finding = second.finding();
    assert_eq!((&finding["id"], &finding["count"]), (&id, &json!(1)));

    folder.run(&format!("{run} --out second --resume")).exits(2).says("--start-from");
    folder.run(&format!("{run} --start-from nowhere")).exits(2).says("nowhere");
    folder.compiler("head", "");
    folder.run(&format!("{run} --start-from second")).exits(0);
}

#[test]
fn programs_that_reach_further_are_kept_and_the_files_that_none_reaches_are_named() {
    let folder = with_an_instrumented_build();
    folder.compiler("head", "");
    let run = "run --hakorune ./head --coverage ./counting --json";
    let reaches_remainder = |report: Json| {
        let files = report["coverage"]["files"].as_array().unwrap();
        files.iter().find(|file| file["file"] == "src/remainder.rs").unwrap()["reached"] != 0
    };
    folder.program("p.hako", "print(1)");
    folder.compiler("wrong", "--act wrong");
    folder.run("check p.hako --hakorune ./wrong --out plain").exits(1);
    let short = folder.run(&format!("{run} --programs 0 --start-from plain --out short"));
    assert!(!reaches_remainder(short.exits(0).json()));
    for report in ["short/report.md", "short/report.html"] {
        assert!(folder.read(report).contains("remainder.rs") && !folder.read(report).contains("printing.rs"));
    }
    assert!(reaches_remainder(folder.run(&format!("{run} --programs 400 --out long")).exits(0).json()));
    let kept = stored(&folder, "long")["progress"]["kept"].as_array().unwrap().len();
    assert!((2..30).contains(&kept), "{kept}");
    folder.run("run --hakorune ./head --programs 1 --start-from long --out unmeasured").exits(0);
    let next = format!("{run} --programs 0 --start-from unmeasured");
    assert!(reaches_remainder(folder.run(&next).exits(0).json()));
    folder.run(&format!("{run} --time 1ns --start-from long --out cut"));
    assert_eq!(stored(&folder, "cut")["progress"]["kept"], stored(&folder, "long")["progress"]["kept"]);
}

#[test]
fn a_program_that_leaves_no_profile_is_not_counted_as_measured() {
    let folder = with_an_instrumented_build();
    folder.compiler("head", "");
    let counting = folder.path("counting").display().to_string();
    folder.executable("patchy", &format!("grep -qs loop program.hako && exit 1\nexec '{counting}' \"$@\""));
    let measured = |build: &str| {
        let run = format!("run --hakorune ./head --coverage ./{build} --programs 200 --json");
        folder.run(&run).exits(0).json()["coverage"]["programs"].as_u64().unwrap()
    };
    assert!((1..measured("counting") / 2).contains(&measured("patchy")));
}

#[test]
fn a_shard_that_a_short_run_has_no_work_for_says_so_and_merges() {
    let folder = Folder::new();
    folder.compiler("head", "");
    let run = "run --hakorune ./head --programs 10";
    folder.run(&format!("{run} --shard 1/2 --out 1")).exits(0).lacks("other shards");
    folder.run(&format!("{run} --shard 2/2 --out 2")).exits(0).says("The other shards have all programs");
    folder.run(&format!("{run} --shard 2/2 --time 1m --out timed")).exits(0).says("The other shards");
    folder.run("report 2 --out part").exits(3);
    assert_eq!(folder.run("report 1 2 --out all --json").exits(0).json()["programs"], 10);
}
