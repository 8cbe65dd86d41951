//! Blame and batching, on a stand-in that writes MIR.

use crate::{CORPUS, DATA, Folder};

#[test]
fn each_stage_gets_its_own_blame() {
    let folder = Folder::new();
    folder.program("minus.hako", "local a = 7 print(a - 2)");
    let (looping, swap) = (format!("'{CORPUS}/shape_break.hako'"), format!("'{CORPUS}/swap.hako'"));
    let table = [
        ("--fault step-applied-twice", &*looping, "lowering", "output", "./head reports"),
        ("--fault step-applied-twice --hidden", &looping, "lowering", "output", "--no-optimize reports"),
        ("--act latent", "minus.hako", "lowering", "ssa", "--no-optimize --verify"),
        ("--act latent --old", "minus.hako", "lowering", "ssa", "verifier rejects"),
        ("--act internal-error", "minus.hako", "lowering", "panic", "[freeze:contract][ssa/undefined]"),
        ("--act abort --only mir", "minus.hako", "lowering", "panic", "--emit-mir-json-minimal"),
        ("--bad-optimizer", "minus.hako", "optimizer", "output", "Optimising changes the output"),
        ("--sequential-phis", &swap, "vm", "output", "PHIs are assigned in turn"),
        ("--act wrong --only run", "minus.hako", "vm", "output", "The VM runs right MIR wrongly"),
        ("--act abort --only run --bad-optimizer", "minus.hako", "vm", "panic", "killed by signal 6"),
        ("--act malformed-mir --bad-optimizer", "minus.hako", "unknown", "output", "malformed"),
    ];
    for (options, file, blame, oracle, text) in table {
        folder.compiler("head", options);
        let finding = folder.run(&format!("check {file} --hakorune ./head --json")).exits(1).says(text).finding();
        assert!(
            finding["blame"] == blame && finding["oracle"] == oracle && finding["flaky"] == false,
            "{options}: {finding}"
        );
        assert!(finding["statements"].as_u64() <= Some(9), "{options}: {finding}");
    }
}

#[test]
fn a_program_is_reduced_however_the_compiler_fails_on_it() {
    let folder = Folder::new();
    folder.program("p.hako", "local a = 2 print(a) print(1234) print(a + 1)");
    let in_the_compiler = ["panic", "abort", "overflow", "internal-error", "wrong", "latent"];
    let in_the_vm = ["panic --only run", "abort --only run", "wrong --only run"];
    for act in in_the_compiler.into_iter().chain(in_the_vm) {
        folder.compiler("head", &format!("--act {act} --on 1234"));
        let finding = folder.run("check p.hako --hakorune ./head --json").exits(1).finding();
        assert_eq!(finding["statements"], 1, "{act}: {finding}");
    }
}

#[test]
fn a_program_that_prints_nothing_is_reduced_if_it_stops_wrongly_or_fails_to() {
    let folder = Folder::new();
    folder.compiler("head", "--act multiply");
    for value in ["b / (7 % 4 - 28)", "b % (a - 1)"] {
        folder.program("p.hako", &format!("local a = 1 local b = a + 1 local c = {value}"));
        let finding = folder.run("check p.hako --hakorune ./head --json").exits(1).finding();
        assert_eq!(finding["statements"], 1, "{finding}");
    }
}

#[test]
fn a_bug_has_one_id_in_a_flow_and_in_top_level_statements() {
    let folder = Folder::new();
    folder.compiler("head", "--bad-optimizer");
    let body = "local a = 7 print(a - 2)";
    folder.program("p/static.hako", body);
    folder.write("p/top.hako", format!("  {body}"));
    folder.write("p/main.hako", format!("flow Main {{ main() {{ {body} }} }}"));
    folder.write("p/work.hako", format!("flow Work {{ run() {{ {body} }} }}\n  Work.run()"));
    let finding = folder.run("check p --hakorune ./head --json").exits(1).finding();
    assert!(finding["count"] == 4 && finding["title"] == "Optimising changes the output, with `-`", "{finding}");
}

#[test]
fn a_flow_that_is_needed_does_not_keep_top_level_statements() {
    let folder = Folder::new();
    folder.compiler("head", "--act panic --on flow");
    folder.write("p.hako", "flow Work { run() { print(1) } }\n  Work.run()");
    let source = folder.run("reduce p.hako --hakorune ./head").exits(1).out;
    assert!(source.contains("flow ") && source.contains("static box Main"), "{source}");
}

#[test]
fn a_mode_that_only_forgives_invalid_mir_is_not_right_and_does_not_hide_a_wrong_run() {
    let folder = Folder::new();
    folder.compiler("real", "--act latent --on 1234");
    let reject = "echo '[vm/error] Invalid value: [freeze:contract][mir/verify:dominator_violation]' >&2; exit 1";
    let strictly = format!(r#"[ -n "$HAKO_JOINIR_STRICT" ] && grep -qs 1234 program.hako && {{ {reject}; }}"#);
    folder.wrapper("head", &format!(r#"case "$*" in *emit*) ;; *) {strictly};; esac; exec "$HERE/real" "$@""#));
    folder.program("p.hako", "print(1234)");
    let check = "check p.hako --hakorune ./head --mode default --mode strict --out out --json";
    let finding = folder.run(check).exits(1).finding();
    assert!(finding["mode"] == "strict" && finding["severity"] == "run-time-error", "{finding}");
    let report = folder.read("out/report.md");
    assert!(report.contains("It shows in these modes: strict") && !report.contains("It is right in"), "{report}");
}

#[test]
fn a_vm_that_rejects_invalid_mir_is_not_to_blame() {
    let folder = Folder::new();
    let reject =
        "echo '[vm/error] Invalid value: [freeze:contract][mir/verify:dominator_violation] fn=main' >&2; exit 1";
    let verify = format!(r#"case "$*" in *emit*) ;; *) grep -qs 1234 program.hako && {{ {reject}; }};; esac"#);
    folder.wrapper("head", &format!(r#"{verify}; exec "$HERE/real" "$@""#));
    folder.program("p.hako", "local a = 2 print(a) print(1234) print(a + 1)");
    for (options, blame) in [("--act latent --on 1234", "lowering"), ("", "vm")] {
        folder.compiler("real", options);
        let finding = folder.run("check p.hako --hakorune ./head --json").exits(1).finding();
        assert!(finding["blame"] == blame && finding["statements"] == 1, "{finding}");
    }
}

#[test]
fn a_faithful_compiler_is_clean_in_every_mode() {
    let folder = Folder::new();
    folder.compiler("head", "");
    let modes =
        "--mode default --mode no-optimize --mode strict --mode planner-required --mode fast-vm --mode json-round-trip";
    let report = folder.run(&format!("run --programs 100 --hakorune ./head {modes} --json")).exits(0).json();
    // The stand-in refuses what is beyond the core subset.
    let [compared, refused] = ["compared", "refused"].map(|key| report[key].as_u64().unwrap());
    assert!(compared >= 50 && compared + refused == 100, "{report}");
    for target in ["", "--hakorune ./head"] {
        assert_eq!(folder.run(&format!("check '{DATA}/by-cause' {target} --json")).exits(0).json()["compared"], 99);
    }
}

#[test]
fn a_title_says_only_what_the_evidence_shows() {
    let folder = Folder::new();
    folder.script("head", r#"grep -q 'loop(!' "$1" && echo 7; right "$1""#);
    folder.program("p.hako", "local i = 0 loop(!(i >= 2)) { i = i + 1 } print(i)");
    assert_eq!(
        folder.run("check p.hako --hakorune ./head --json").exits(1).finding()["title"],
        "Wrong output, with `!` in a loop condition"
    );
}

#[test]
fn a_program_that_fails_only_in_a_batch_is_a_finding_with_the_batch_as_its_reproducer() {
    for act in ["wrong", "abort"] {
        let folder = Folder::new();
        folder.compiler("head", &format!("--act {act} --on run_of1"));
        let finding = folder.run("run --programs 16 --hakorune ./head --json").exits(1).finding();
        assert!(finding["flaky"] == false && finding["source"].as_str().unwrap().contains("run_of1"), "{finding}");
        folder.run(&format!("check {} --hakorune ./head --no-reduce", finding["reproducer"])).exits(1);
    }
}

#[test]
fn a_program_is_blamed_for_how_it_fails_alone() {
    let folder = Folder::new();
    folder.compiler("shared", "--act wrong --on print");
    folder.compiler("alone", "--act wrong --on print --only run");
    folder.wrapper("head", r#"grep -qs run_of1 program.hako && exec "$HERE/shared" "$@"; exec "$HERE/alone" "$@""#);
    let report = folder.run("run --programs 16 --hakorune ./head --json").exits(1).json();
    let blames: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["blame"]).collect();
    assert!(blames.iter().all(|&blame| blame == "vm"), "{blames:?}");
}

#[test]
fn a_hang_that_shows_only_in_a_batch_is_not_clean() {
    let folder = Folder::new();
    folder.compiler("head", "--act hang --on run_of7");
    folder.run("run --programs 16 --hakorune ./head --timeout 300ms").exits(3).says("--timeout");
}

#[test]
fn a_wrong_run_whose_mir_comes_too_late_has_no_final_id() {
    let folder = Folder::new();
    folder.compiler("real", "--act wrong --on 1234");
    let stall = r#"case "$*" in *emit*) grep -q 1234 program.hako && exec sleep 100;; esac"#;
    folder.wrapper("head", &format!(r#"{stall}; exec "$HERE/real" "$@""#));
    folder.program("p.hako", "print(1234)");
    let ran = folder.run("check p.hako --hakorune ./head --timeout 200ms --json").exits(1).says("--timeout");
    assert_eq!(ran.finding()["provisional"], true);
}

#[test]
fn a_trap_at_the_end_does_not_excuse_the_optimiser() {
    let folder = Folder::new();
    folder.compiler("head", "--bad-optimizer");
    folder.program("p.hako", "local a = 9 print(a - 2) print(a / 0)");
    assert_eq!(folder.run("check p.hako --hakorune ./head --json").exits(1).finding()["blame"], "optimizer");
}
