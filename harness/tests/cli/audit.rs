//! `audit`, on the code base in `data/code-base`.

use serde_json::{Value as Json, json};

use crate::{DATA, Folder, Ran};

const FILES: [&str; 4] = ["hako.toml", "report.hako", "text/scan.hako", "stock/shelf.hako"];

/// A folder with the code base in `src`, a faithful compiler `good`, and `bad` with these options.
pub(crate) fn code_base(options: &str) -> Folder {
    let folder = Folder::new();
    for file in FILES {
        folder.write(&format!("src/{file}"), std::fs::read(format!("{DATA}/code-base/{file}")).unwrap());
    }
    folder.compiler("good", "");
    folder.compiler("bad", options);
    folder
}

fn methods(report: &Json, list: &str) -> Vec<String> {
    report[list].as_array().unwrap().iter().map(|entry| entry["method"].as_str().unwrap().to_owned()).collect()
}

fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.read(file);
    assert!(text.contains(old));
    folder.write(file, text.replace(old, new));
}

#[test]
fn a_faithful_compiler_is_clean_and_every_branch_is_reached() {
    let report = code_base("").run("audit src --hakorune ./good --json").exits(0).json();
    assert_eq!((&report["methods"], &report["compared"]), (&json!(11), &json!(10)));
    assert_eq!(report["skipped"], json!({"outside the supported subset: a function as a value": 1}));
    let branches = json!({"total": 18, "reached": 18, "reached_with_real_callees": 18});
    assert_eq!(report["control_flow"], json!({"compiled": 7, "compared": 7, "branches": branches}));
}

#[test]
fn each_fault_is_pinned_on_the_methods_that_it_breaks_and_not_on_their_callers() {
    let table: [(&str, &[&str]); 4] = [
        ("--fault break-loop-drops-carriers", &["Scan.skip_digits/2"]),
        ("--sequential-phis", &["Shelf.alternate/1"]),
        ("--bad-optimizer", &["Scan.width_of/1"]),
        ("--act multiply", &["Report.discard/1", "Shelf.turn/1"]),
    ];
    for (options, broken) in table {
        let folder = code_base(options);
        let report = folder.run("audit src --hakorune ./bad --json --out out").exits(1).json();
        assert_eq!(methods(&report, "miscompiled"), broken, "{options}");
        assert_eq!(report["suspects"], json!([]), "{options}");
        for entry in report["miscompiled"].as_array().unwrap() {
            let reproducer = entry["reproducer"].as_str().unwrap();
            let expected = folder.read(&reproducer.replace(".hako", ".expected"));
            assert_eq!(folder.run(&format!("eval {reproducer}")).exits(0).out, expected);
            // The stand-in refuses the file with the outside calls.
            let compiles = entry["file"] != "src/report.hako";
            assert_eq!((&entry["expected"], &entry["in_its_file"]), (&json!(expected), &json!(compiles)), "{entry}");
            assert!(
                !folder.read(reproducer).contains("hostbridge.") || folder.read(reproducer).contains("\"hostbridge.")
            );
            folder.run(&format!("check {reproducer} --hakorune ./good")).exits(0);
            let finding = folder.run(&format!("check {reproducer} --hakorune ./bad --json")).exits(1).finding();
            assert_eq!(finding["id"], entry["finding"]);
        }
    }
}

#[test]
fn a_method_is_shown_as_a_diagnostic_and_in_every_report() {
    let folder = code_base("--fault break-loop-drops-carriers");
    let ran = folder.run("audit src --hakorune ./bad --mode default --mode strict --out out").exits(1);
    ran.says("error: `Scan.skip_digits/2` is miscompiled in default and strict modes\n --> src/text/scan.hako:8\n")
        .says("8 | skip_digits(text, at) {\n  | ^^^^^^^^^^^\n  = call:    print(Scan.skip_digits(\"")
        .says("  = right:   1\n  = got:     0\n");
    for report in ["report.md", "report.html", "junit.xml"] {
        assert!(folder.read(&format!("out/{report}")).contains("src/text/scan.hako:8"), "{report}");
    }
    let sarif: Json = serde_json::from_str(&folder.read("out/report.sarif")).unwrap();
    let (run, place) =
        (&sarif["runs"][0], json!({"artifactLocation": {"uri": "src/text/scan.hako"}, "region": {"startLine": 8}}));
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], place);
    assert!(
        run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == run["results"][0]["ruleId"])
    );
    let again = folder.run("report out --json --out again").exits(1).json();
    assert_eq!(methods(&again, "miscompiled"), ["Scan.skip_digits/2"]);
    folder.run("report out again").exits(2).says("an audit cannot be merged");
}

#[test]
fn what_no_run_shows_is_a_suspect_and_never_green() {
    for (options, reason) in
        [("--act latent", "not valid SSA"), ("--act wrong --only mir", "runs the same call rightly")]
    {
        let folder = code_base(&format!("{options} --on 'unit='"));
        let report = folder.run("audit src --hakorune ./bad --json").exits(3).json();
        assert_eq!(
            (methods(&report, "miscompiled"), methods(&report, "suspects")),
            (vec![], vec!["Scan.width_of/1".to_owned()])
        );
        assert!(report["suspects"][0]["reason"].as_str().unwrap().contains(reason), "{report}");
    }
}

#[test]
fn a_refused_or_wrong_callee_does_not_hide_its_caller() {
    let folder = code_base("");
    folder.write(
        "src/pair.hako",
        "static box Pair {\n  half(n) { return n / 2 + 404 }\n  rest(n) { return me.half(n) % 5 }\n}\n",
    );
    folder.executable("picky", r#"for file; do :; done; grep -q '/ 2 + 404' "$file" && { echo 'MIR compilation error: [plan/freeze:unsupported] no' >&2; exit 1; }; exec "$(dirname "$0")/bad" "$@""#);
    folder.compiler("bad", "--act multiply");
    let report = folder.run("audit src/pair.hako --hakorune ./picky --json").exits(1).json();
    assert_eq!((methods(&report, "miscompiled"), &report["compared"]), (vec!["Pair.rest/1".to_owned()], &json!(1)));
    assert_eq!(report["miscompiled"][0]["in_its_file"], false);
}

#[test]
fn only_what_an_edit_can_have_changed_is_audited_again() {
    let folder = code_base("--bad-optimizer");
    let audit = |options: &str| {
        let report = folder.run(&format!("audit src --json {options}")).json();
        (report["cached"].as_u64().unwrap(), methods(&report, "miscompiled").len())
    };
    assert_eq!([audit("--hakorune ./bad"), audit("--hakorune ./bad")], [(0, 1), (11, 1)]);
    assert_eq!([audit("--hakorune ./good"), audit("--hakorune ./bad --no-cache")], [(0, 0), (0, 1)]);
    // This reaches `skip_digits`, `number_of` and, in another file, `count_line`.
    edit(&folder, "src/text/scan.hako", "ch <= \"9\"", "ch <= \"8\"");
    assert_eq!(audit("--hakorune ./good"), (7, 0));
    edit(&folder, "src/text/scan.hako", "length() - 12", "length() + 12");
    assert_eq!(audit("--hakorune ./bad").1, 0);
    for entry in
        walkdir::WalkDir::new(folder.path("cache")).into_iter().flatten().filter(|entry| entry.path().is_file())
    {
        std::fs::write(entry.path(), "{\"key\": ").unwrap();
    }
    assert_eq!(audit("--hakorune ./good"), (0, 0));
}

#[test]
fn a_gate_fails_only_for_what_is_worse_than_base() {
    let folder = code_base("--bad-optimizer");
    folder.compiler("worse", "--bad-optimizer --sequential-phis");
    folder.compiler("picky", "--bad-optimizer --act refuse --on '% 7'");
    let gate = |options: &str| -> Ran { folder.run(&format!("audit src --json {options}")) };
    assert_eq!(methods(&gate("--hakorune ./bad --base ./bad").exits(0).json(), "accepted"), ["Scan.width_of/1"]);
    assert_eq!(methods(&gate("--hakorune ./good --base ./bad").exits(0).json(), "fixed"), ["Scan.width_of/1"]);
    assert_eq!(methods(&gate("--hakorune ./worse --base ./bad").exits(1).json(), "miscompiled"), ["Shelf.alternate/1"]);
    assert_eq!(methods(&gate("--hakorune ./picky --base ./bad").exits(1).json(), "regressions"), ["Shelf.turn/1"]);
    gate("--hakorune ./picky --base ./bad --allow-refusals").exits(0);
}

#[test]
fn known_methods_gate_a_change_to_the_code() {
    let folder = code_base("--bad-optimizer");
    folder.write("src/broken.hako", "static box Broken { f( { }");
    folder.run("audit src --hakorune ./good").exits(2).says("src/broken.hako:1");
    folder.run("audit src --hakorune ./bad --write-known known.toml").exits(0);
    edit(&folder, "src/text/scan.hako", "// Scanning", "// Moved down.\n\n// Scanning");
    folder.run(&format!("audit '{}' --hakorune ./bad --known known.toml", folder.path("src").display())).exits(0);
    folder.run("audit src --hakorune ./bad --known known.toml --mode strict").exits(2).says("nothing of strict mode");
    edit(&folder, "src/stock/shelf.hako", "b + me.items", "b - me.items");
    let report = folder.run("audit src --hakorune ./bad --known known.toml --json").exits(1).json();
    assert_eq!(methods(&report, "miscompiled"), ["Shelf.alternate/1"]);
    folder.run("audit src --hakorune ./bad --write-known src/hako.toml").exits(2);
    assert!(folder.read("src/hako.toml").contains("[modules]"));
}

#[test]
fn generated_programs_are_clean_and_each_proof_of_a_fault_holds() {
    let folder = code_base("--bad-optimizer");
    folder.run("gen --seed 13 --programs 40 --out made").exits(0);
    let report = folder.run("audit made --hakorune ./good --json").exits(0).json();
    assert!(report["compared"].as_u64() >= Some(40), "{report}");
    let report = folder.run("audit made --hakorune ./bad --json --no-reduce --out out").exits(1).json();
    assert_eq!(report["suspects"], json!([]));
    let proofs = std::fs::read_dir(folder.path("out/methods")).unwrap().count() / 2;
    assert_eq!(folder.run("check out/methods --hakorune ./good --json").exits(0).json()["compared"], proofs);
    assert_eq!(folder.run("check out/methods --hakorune ./bad --no-reduce --json").exits(1).json()["failing"], proofs);
}

#[test]
fn a_stub_gives_its_declared_type() {
    let folder = code_base("--act multiply");
    let text = "static box Gauge {\n  read(): i64 { return null ?? 1 }\n  rest() { return (me.read() + 7) % 4 }\n}\n";
    folder.write("src/gauge.hako", text);
    let report = folder.run("audit src/gauge.hako --hakorune ./bad --json").exits(1).json();
    assert_eq!(
        (&report["miscompiled"][0]["expected"], &report["miscompiled"][0]["actual"]),
        (&json!("3\n"), &json!("28\n"))
    );
}

#[test]
fn a_new_caller_gives_a_cached_method_new_inputs() {
    let folder = code_base("--act multiply");
    let method = "static box Key {\n  open(n) {\n    if n * n == 152399025 { return n % 2 }\n    return 0\n  }\n}\n";
    folder.write("lock/key.hako", method);
    folder.run("audit lock --hakorune ./bad").exits(0);
    folder.write("lock/user.hako", "using key\nstatic box User { try_it() { return Key.open(12345) } }");
    assert_eq!(
        methods(&folder.run("audit lock --hakorune ./bad --json").exits(1).json(), "miscompiled"),
        ["Key.open/1"]
    );
}

#[test]
fn a_gate_tells_files_of_one_name_apart_and_notices_a_method_that_is_no_longer_compared() {
    let folder = code_base("--act multiply");
    let (right, wrong) = ("static box U { f(n) { return n + 3 } }", "static box U { f(n) { return n % 3 } }");
    folder.write("own/p/u.hako", wrong);
    folder.write("own/q/u.hako", right);
    folder.run("audit own --hakorune ./bad --write-known known.toml --out own/results").exits(0);
    let gate = || folder.run("audit own --hakorune ./bad --known known.toml");
    gate().exits(0).says("2 methods of 2 files");
    folder.write("own/q/u.hako", wrong);
    gate().exits(1).says("own/q/u.hako:1");
    folder.write("own/q/u.hako", right.replace("n + 3", "n ?? 3"));
    gate().exits(3).says("own/q/u.hako:1");
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn the_order_of_boxes_counts_as_it_does_for_hakorune() {
    let (folder, binary) = (Folder::new(), std::env::var("HAKORUNE").unwrap());
    let made = "box Made {\n  size\n  birth() { me.size = 4 }\n}\n";
    let maker = |name| format!("static box {name} {{\n  main() {{ print(new Made().size) }}\n}}\n");
    for (text, code) in [(maker("Main") + made, 0), (made.to_owned() + &maker("Maker"), 0), (maker("Maker") + made, 1)]
    {
        folder.write("p.hako", text);
        folder.run(&format!("audit p.hako --hakorune '{binary}'")).exits(code);
    }
}

#[test]
fn a_refused_method_is_not_compiled_again_for_a_change_to_its_callee() {
    let folder = code_base("--act refuse --on 404");
    folder.write(
        "own/pair.hako",
        "static box Pair {\n  half(n) { return n / 2 }\n  rest(n) { return me.half(n) + 404 }\n}\n",
    );
    let counts = || {
        let report = folder.run("audit own --hakorune ./bad --json").exits(0).json();
        ["cached", "compared"].map(|key| report[key].as_u64().unwrap())
    };
    assert_eq!(counts(), [0, 1]);
    edit(&folder, "own/pair.hako", "/ 2", "/ 3");
    assert_eq!(counts(), [1, 1]);
    edit(&folder, "own/pair.hako", "404", "5");
    assert_eq!(counts(), [1, 2]);
}
