//! Tests against real binaries: `HAKORUNE` is upstream commit 667a3f19f7, and `HAKORUNE_OLD` is 0c17b71fc5.

use crate::{CORPUS, DATA, Folder};

pub fn binary(variable: &str) -> String {
    format!("'{}'", std::path::absolute(std::env::var(variable).unwrap()).unwrap().display())
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn each_stage_gets_its_own_blame() {
    let (folder, new) = (Folder::new(), binary("HAKORUNE"));
    folder.program("break.hako", "local k = 0 loop(true) { k = k + 1 if k > 4 { break } } print(k) return 0");
    let table = [
        (format!("{CORPUS}/swap.hako"), "vm", "PHIs are assigned in turn"),
        ("break.hako".to_owned(), "lowering", "`break` loses"),
    ];
    for (file, blame, title) in table {
        let finding =
            &folder.run(&format!("check '{file}' --hakorune {new} --json")).exits(1).says(title).json()["findings"][0];
        assert!(finding["blame"] == blame && finding["statements"].as_u64() <= Some(8), "{finding}");

        // The command needs Hakorune alone, and a second reduction changes nothing.
        let shown = std::process::Command::new("sh")
            .args(["-c", finding["command"].as_str().unwrap()])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(
            finding["actual"].as_str().unwrap().starts_with(&String::from_utf8(shown.stdout).unwrap()),
            "{finding}"
        );
        assert_eq!(
            folder.run(&format!("reduce {} --hakorune {new}", finding["reproducer"])).exits(1).out,
            finding["source"]
        );
    }
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn a_bug_of_a_route_has_one_id_in_any_kind_of_method() {
    let (folder, body) = (Folder::new(), "local i = 0 loop(i < 3) { i = i + 2 break } print(i)");
    let main = |call: &str| format!("static box Main {{ main() {{ {call} }} }}");
    folder.write("p/main.hako", main(body));
    folder.write("p/top.hako", format!("  {body}"));
    folder.write("p/flow.hako", format!("flow W {{ run() {{ {body} }} }} {}", main("W.run()")));
    folder.write("p/instance.hako", format!("box W {{ run() {{ {body} }} }} {}", main("new W().run()")));
    folder.write("p/birth.hako", format!("box W {{ birth() {{ {body} }} }} {}", main("local w = new W()")));
    let finding = folder.run(&format!("check p --hakorune {} --json", binary("HAKORUNE"))).exits(1).finding();
    assert!(finding["count"] == 5 && finding["id"] == "lowering-0477cfaf", "{finding}");
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn a_method_that_is_not_modelled_is_no_finding() {
    let folder = Folder::new();
    folder.program("p.hako", "print([1, 2].startsWith(2))");
    folder
        .run(&format!("check p.hako --hakorune {}", binary("HAKORUNE")))
        .exits(3)
        .says("a method on values outside the subset");
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn every_mode_runs_and_some_change_the_verdict() {
    let (folder, new) = (Folder::new(), binary("HAKORUNE"));
    let modes =
        "--mode default --mode no-optimize --mode strict --mode planner-required --mode fast-vm --mode round-trip";
    folder.run(&format!("check '{CORPUS}/simple_while.hako' --hakorune {new} {modes}")).exits(0);
    folder.run(&format!("check '{CORPUS}/swap.hako' --hakorune {new} --mode no-optimize")).exits(0);
    folder.run(&format!("check '{CORPUS}/swap.hako' --hakorune {new} --mode no-optimize --mode default")).exits(1);
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn a_short_run_finds_bugs_that_repeat_alone() {
    let report =
        Folder::new().run(&format!("run --programs 200 --hakorune {} --json", binary("HAKORUNE"))).exits(1).json();
    let findings = report["findings"].as_array().unwrap();
    assert!(
        findings.len() >= 5 && findings.iter().all(|finding| finding["flaky"] == false) && report["inconclusive"] == 0,
        "{report}"
    );
}

#[test]
#[cfg_attr(
    not(all(hakorune, hakorune_old)),
    ignore = "set HAKORUNE and HAKORUNE_OLD to the paths of two Hakorune binaries"
)]
fn the_gates_tell_the_two_versions_apart() {
    let (folder, new, old) = (Folder::new(), binary("HAKORUNE"), binary("HAKORUNE_OLD"));
    let gate = |args: String| folder.run(&format!("gate --programs 100 --no-reduce {args}"));
    gate(format!("--hakorune {new} --base {new}")).exits(0);
    gate(format!("--hakorune {new} --base {old}")).exits(1);
    gate(format!("--hakorune {old} --write-known known.toml")).exits(0);
    gate(format!("--hakorune {old} --known known.toml")).exits(0);
    gate(format!("--hakorune {new} --known known.toml")).exits(1);
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn a_logical_instruction_on_integers_is_the_lowerings_fault() {
    let folder = Folder::new();
    folder.program("p.hako", "local a = 0 local i = 0 loop(i < 1) { a = a && a i = 1 }");
    let report = folder.run(&format!("check p.hako --hakorune {} --json", binary("HAKORUNE"))).exits(1).json();
    assert_eq!(report["findings"][0]["blame"], "lowering");
    // Without a `return`, no exit code is promised.
    assert_eq!(report["findings"][0]["expected"], "(end of main)\n");
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn a_defect_that_the_verifier_misses_is_shown_by_a_listing() {
    let folder = Folder::new();
    folder.program("p.hako", "local a = 0 loop(a < 1) { if a < 0 { break } else { break } }");
    let check = format!("check p.hako --hakorune {} --json", binary("HAKORUNE"));
    folder.run(&check).exits(1).says("two inputs for one edge").says("--dump-mir");
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn awkward_programs_get_their_verdicts() {
    let table = [
        ("ssa-check-in-planner-mode", "--mode planner-required", 1, "Internal compiler error: [freeze:contract]"),
        ("declared-variable-lost", "", 1, "a declared variable is not found"),
        ("compiler-overflow-beside-long-loop", "", 1, "The compiler overflows its stack"),
        ("ssa-only", "", 1, "two inputs for one edge"),
        ("null-to-string", "", 1, "type error"),
        ("using-in-comment", "", 2, "a `using` line inside a comment"),
        ("slow-compile", "--timeout 100ms", 3, "--timeout"),
        ("min-divided", "", 3, "divided by -1"),
        ("main-parameter-not-args", "", 0, "1 compared"),
        ("return-then-parenthesis", "", 0, "1 compared"),
        ("recursion-290", "", 0, "1 compared"),
        ("plain-box-main-args", "", 2, "outside the supported subset"),
        ("env-directive", "", 2, "a header directive"),
        ("integer-suffix", "", 0, "1 compared"),
    ];
    for (name, args, code, text) in table {
        let check = format!("check '{DATA}/verdicts/{name}.hako' --hakorune {} {args}", binary("HAKORUNE"));
        Folder::new().run(&check).exits(code).says(text);
    }
    let reduce = format!("reduce '{DATA}/verdicts/other-extension.nyash' --hakorune {}", binary("HAKORUNE"));
    Folder::new().run(&reduce).exits(1).says("`break` loses");
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn labelled_programs_are_blamed_and_grouped_by_their_causes() {
    let report =
        Folder::new().run(&format!("check '{DATA}/by-cause' --hakorune {} --json", binary("HAKORUNE"))).exits(1).json();
    let (mut led, mut leaders) = (0, std::collections::BTreeSet::new());
    for finding in report["findings"].as_array().unwrap() {
        let inputs = finding["inputs"].as_array().unwrap().iter();
        let causes: Vec<_> = inputs.map(|input| input.as_str().unwrap().rsplit('/').nth(1).unwrap()).collect();
        let blame = |cause: &&str| if cause.starts_with("vm-") { "vm" } else { "lowering" };
        assert!(causes.iter().all(|cause| finding["blame"] == blame(cause)), "{finding}");
        let largest = causes.chunk_by(|a, b| a == b).max_by_key(|group| group.len()).unwrap();
        led += largest.len();
        leaders.insert(largest[0]);
    }
    assert!(report["failing"] == 99 && led >= 97 && leaders.len() == 14, "{led} are led by their cause: {leaders:?}");
}

#[test]
#[cfg_attr(
    not(all(hakorune, hakorune_coverage)),
    ignore = "set HAKORUNE, and HAKORUNE_COVERAGE to the path of its build with -C instrument-coverage"
)]
fn the_file_of_a_cause_is_among_its_suspects() {
    let causes = [
        ("vm-sequential-phi", "exec/phi.rs"),
        ("general-if-resets-carriers", "parts/if_general.rs"),
        ("negated-if-joins-not-swapped", "normalizer/cond_lowering_if_plan.rs"),
    ];
    for (cause, file) in causes {
        let (plain, counting) = (binary("HAKORUNE"), binary("HAKORUNE_COVERAGE"));
        let check = format!("check '{DATA}/by-cause/{cause}' --hakorune {plain} --coverage {counting} --json");
        let report = Folder::new().run(&check).exits(1).json();
        let commonest = report["findings"].as_array().unwrap().iter().max_by_key(|finding| finding["count"].as_u64());
        let suspects = &commonest.unwrap()["suspects"];
        assert!(
            suspects.as_array().unwrap().iter().any(|it| it["file"].as_str().unwrap().ends_with(file)),
            "{suspects}"
        );
    }
}

#[test]
#[cfg_attr(not(hakorune), ignore = "set HAKORUNE to the path of a Hakorune binary")]
fn no_finding_of_an_earlier_run_is_taken_for_another() {
    let (folder, run) = (Folder::new(), format!("run --hakorune {} --json", binary("HAKORUNE")));
    let steady_ids = |args: &str| -> std::collections::BTreeSet<_> {
        let report = folder.run(&format!("{run} {args}")).exits(1).json();
        let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["flaky"] == false);
        findings.map(|finding| finding["id"].to_string()).collect()
    };
    let (first, second) = (steady_ids("--programs 800 --out first"), steady_ids("--programs 0 --start-from first"));
    assert!(first.len() > 20 && first.is_subset(&second), "{:?}", first.difference(&second));
}
