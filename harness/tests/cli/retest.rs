//! `retest`, and `--previous`, which asks it.

use std::fs;

use serde_json::{Value as Json, json};

use crate::Folder;

/// A folder with the results `first`, whose one finding is a bug of `%`, and that finding's id.
fn with_a_finding() -> (Folder, String) {
    let folder = Folder::new();
    folder.compiler("buggy", "--act wrong --on %");
    folder.program("p.hako", "local a = 7\n    print(a % 4)");
    let id = folder.run("check p.hako --hakorune ./buggy --out first --json").exits(1).finding()["id"].take();
    (folder, id.as_str().unwrap().to_owned())
}

fn retest(folder: &Folder, args: &str, code: i32) -> Json {
    folder.run(&format!("retest {args} --json")).exits(code).json()[0].take()
}

#[test]
fn each_status_has_its_exit_code() {
    let (folder, id) = with_a_finding();
    let cases = [
        ("", "fixed", 0),
        ("--act wrong --on %", "open", 1),
        ("--act abort --on %", "open", 1),
        ("--act refuse --on %", "refused", 1),
        ("--act malformed-mir", "unknown", 3),
    ];
    for (options, status, code) in cases {
        folder.compiler("next", options);
        let answer = retest(&folder, "first --hakorune ./next --mode default", code);
        assert_eq!((&answer["id"], &answer["status"]), (&json!(id), &json!(status)), "{options}");
    }
    assert!(["first", "p.hako"].iter().all(|path| retest(&folder, path, 3)["status"] == "unknown"));
}

#[test]
fn a_half_fix_is_shown_by_a_program_that_still_fails() {
    let (folder, id) = with_a_finding();
    folder.wrapper("half", r#"grep -q if program.hako && exec "$HERE/buggy" "$@""#);
    let answer = retest(&folder, &format!("first/findings/{id} --hakorune ./half"), 1);
    assert_eq!(answer["status"], "partly-fixed");
    folder.write("left.hako", answer["source"].as_str().unwrap());
    folder.run("check left.hako --hakorune ./half").exits(1);

    let night = folder.run("run --programs 0 --hakorune ./half --previous first --out second --json").json();
    assert_eq!(
        ["open", "partly_fixed", "gone"].map(|key| &night["changes"][key]),
        [&json!([id]), &json!([id]), &json!([])]
    );
    assert_eq!(retest(&folder, "second --hakorune ./half", 1)["status"], "open");
}

#[test]
fn a_bug_that_is_left_in_another_mode_is_found() {
    let (folder, _) = with_a_finding();
    folder.compiler("next", "--act wrong --on % --strict");
    let answer = retest(&folder, "first --hakorune ./next", 1);
    assert_eq!((&answer["status"], &answer["mode"]), (&json!("partly-fixed"), &json!("planner-required")));
    let night = folder.run("run --programs 0 --hakorune ./next --previous first --out second --json").json();
    assert_eq!((&night["changes"]["partly_fixed"], &night["changes"]["gone"]), (&json!([answer["id"]]), &json!([])));
}

#[test]
fn a_new_refusal_is_fixed_only_if_no_variant_is_refused_for_its_reason() {
    let folder = Folder::new();
    folder.compiler("base", "");
    folder.compiler("refusing", "--act refuse --on '<<'");
    folder.program("corpus/p.hako", "local a = 7\n    print(a << 4)");
    folder.run("gate --hakorune ./refusing --base ./base --programs 0 --fail-fast --out red").exits(1);
    for (text, status, code) in [("nothing", "fixed", 0), ("'a << 4'", "partly-fixed", 1), ("if", "unknown", 3)] {
        folder.wrapper("next", &format!(r#"grep -q {text} program.hako && exec "$HERE/refusing" "$@""#));
        assert_eq!(retest(&folder, "red --hakorune ./next --mode default", code)["status"], status);
    }
}

#[test]
fn another_open_bug_nearby_does_not_count() {
    let (folder, _) = with_a_finding();
    folder.compiler("next", "--act wrong --on if");
    let answer = retest(&folder, "first --hakorune ./next --mode default", 0);
    assert!(answer["reason"].as_str().unwrap().contains("more have other bugs"), "{answer}");
    // Of a bare program nothing says how it failed.
    assert_eq!(retest(&folder, "p.hako --hakorune ./next --mode default", 3)["status"], "unknown");
}

#[test]
fn a_finding_is_read_from_its_own_folder_or_from_its_run() {
    let (folder, id) = with_a_finding();
    let (home, moved) = (format!("first/findings/{id}"), "moved/finding.json");
    folder.write(moved, format!("\u{feff}{}", folder.read(&format!("{home}/finding.json")).replace('\n', "\r\n")));
    fs::remove_file(folder.path(&format!("{home}/finding.json"))).unwrap();
    for path in ["moved", &home, &format!("{home}/reduced.hako")] {
        let answer = retest(&folder, &format!("{path} --hakorune ./buggy"), 1);
        assert!(answer["id"] == *id && answer["title"] != "", "{path}: {answer}");
    }
    folder.write(moved, "{\"format\": 1}");
    folder.run("retest moved --hakorune ./buggy").exits(2).says("finding.json: not a finding: missing field");
    folder.run("retest first/report.json --hakorune ./buggy").exits(2).says("name its folder");
    folder.run("retest tmp --hakorune ./buggy").exits(2).says("neither a results folder");
    folder.run("retest nowhere --hakorune ./buggy").exits(2).says("nowhere: No such file");
}
