//! `eval`, `lower`, `analyze`, `gen`, `check`, `reduce`, `faults` and `promote`.

use std::collections::BTreeSet;
use std::process::Stdio;

use hakofuzz::oracles::Oracle;
use serde_json::json;
use strum::VariantArray;

use crate::{CORPUS, Folder};

#[test]
fn the_corpus_prints_its_values_on_all_three_paths() {
    let folder = Folder::new();
    let table = [
        ("simple_while", "0\n1\n2\n"),
        ("if_phi_sum", "9\n"),
        ("continue_sum", "25\n"),
        ("continue_two_carriers", "25\n5\n"),
        ("capture", "30\n"),
        ("string_scan", "2\nba\n"),
        ("trim", "[a b]\n[]\n[x]\n"),
    ];
    for (name, output) in table {
        assert_eq!(folder.run(&format!("eval '{CORPUS}/{name}.hako'")).exits(0).out, output);
        for lowering in ["legacy", "join-space"] {
            folder.write(
                "mir.json",
                folder.run(&format!("lower '{CORPUS}/{name}.hako' --with {lowering} --emit mir-json")).exits(0).out,
            );
            assert_eq!(folder.run("eval mir.json").exits(0).out, output, "{name} under {lowering}");
        }
    }
}

#[test]
fn two_counters_give_110_for_30_under_legacy_alone() {
    let (folder, fault) = (Folder::new(), "--fault param-local-counter-collision");
    for (lowering, output) in [("legacy", "110\n"), ("join-space", "30\n")] {
        folder.write(
            "mir.json",
            folder.run(&format!("lower '{CORPUS}/capture.hako' --with {lowering} --emit mir-json {fault}")).out,
        );
        assert_eq!(folder.run("eval mir.json").out, output);
    }
    folder
        .run(&format!("check '{CORPUS}/capture.hako' --no-reduce {fault}"))
        .exits(1)
        .says("header PHI %6 is defined twice")
        .says("in legacy:");
    assert_eq!(
        folder.run(&format!("run --programs 50 --json {fault}")).exits(1).json()["findings"][0]["target"],
        "legacy"
    );
}

#[test]
fn a_loop_runs_alone_as_joinir_json() {
    let folder = Folder::new();
    let json = folder.run(&format!("lower '{CORPUS}/capture.hako' --emit joinir-json")).exits(0).out;
    assert!(json.starts_with(r#"{"version":0,"entry":0,"functions":[{"id":0,"name":"main","params":["#), "{json}");
    assert!(json.ends_with("\"inputs\":[\"i\",\"total\",\"rounds\",\"amount\"]}\n"), "{json}");
    folder.write("loop.jsonir", json);
    folder.run("eval loop.jsonir --arg 0 --arg 0 --arg 5 --arg -1").exits(0).says("result: 5");
    folder.run("eval loop.jsonir").exits(2).says("takes 4 arguments");
    folder
        .run(&format!("lower '{CORPUS}/capture.hako' --emit joinir"))
        .says("loop_step(v100, v103):")
        .says("jump k_exit(v100, v103) if");
}

#[test]
fn representative_programs_have_the_expected_structure() {
    let folder = Folder::new();
    // PHIs, ifs, and the exits of each loop.
    let table = [
        ("if", 1, 1, vec![]),
        ("loop", 1, 0, vec![1]),
        ("if_in_loop", 3, 1, vec![1]),
        ("break", 2, 1, vec![2]),
        ("types", 4, 1, vec![1]),
    ];
    for (name, phis, ifs, exits) in table {
        let main = &folder.run(&format!("analyze '{CORPUS}/shape_{name}.hako' --json")).exits(0).json()["functions"][0];
        let list = |key: &str| main[key].as_array().unwrap();
        let found: Vec<_> = list("loops").iter().map(|found| found["exits"].as_array().unwrap().len()).collect();
        assert_eq!((list("phis").len(), list("ifs").len(), found), (phis, ifs, exits), "{name}");
        assert_eq!((&main["type_conflicts"], &main["unreachable"]), (&json!([]), &json!([])));
        assert!(
            main["types"].as_object().unwrap().values().all(|ty| !ty.as_str().unwrap().contains("unknown")),
            "{name}"
        );
    }
    folder
        .run(&format!("analyze '{CORPUS}/multi_hop_relay.hako'"))
        .says("relays cells to main, through loop 2, loop 1 (multi-hop)");
    folder.run(&format!("analyze '{CORPUS}/trim.hako' --dot")).exits(0).says("digraph");
    folder.run(&format!("analyze '{CORPUS}/trim.hako' --svg")).exits(0).says("</svg>");
}

#[test]
fn eval_tells_traps_from_limits() {
    let folder = Folder::new();
    let table = [
        ("print(1 / 0)", 1, "division by zero"),
        ("loop { }", 3, "ran out of fuel"),
        ("local s = 'a' loop { s = s + s }", 3, "memory limit"),
        ("Main.main()", 3, "depth limit"),
    ];
    for (body, code, message) in table {
        folder.program("p.hako", body);
        folder.run("eval p.hako --fuel 100000").exits(code).says(message);
    }
}

#[test]
fn files_saved_with_a_bom_crlf_or_tabs_read_like_clean_ones() {
    let folder = Folder::new();
    let messy = |text: &str| format!("\u{feff}{}", text.trim_end().replace("  ", "\t").replace('\n', "\r\n"));
    folder.program("p.hako", "print(\"a\nb\".length())");
    folder.write("messy.hako", messy(&folder.read("p.hako")));
    folder.write("messy.json", messy(&format!("{:#}", folder.run("lower p.hako --emit mir-json").json())));
    for file in ["p.hako", "messy.hako", "messy.json"] {
        assert_eq!(folder.run(&format!("eval {file}")).exits(0).out, "3\n", "{file}");
    }
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.program("in/good.hako", "print(1)");
    folder.program("in/syntax.hako", "print(1 +)");
    folder.program("in/outside.hako", "print(match 1 { _ => 1 })");
    folder.write("in/latin.hako", b"// ok\n// caf\xe9\n");
    folder.write("in/huge.hako", vec![b' '; (8 << 20) + 1]);
    let ran =
        folder.run("check in --json").exits(2).says("syntax.hako:3:14").says("outside the supported subset: `match`");
    assert_eq!(
        ran.says("latin.hako: line 2 is not UTF-8").says("larger than the limit of 8 MiB").json()["compared"],
        1
    );
    folder.run("check nowhere").exits(2).says("nowhere");
}

#[test]
fn nesting_up_to_the_limit_works_in_every_command() {
    let folder = Folder::new();
    let nested = |depth: usize| {
        format!(
            "local i = 0 {} print(i) i = i + 1 {}",
            "if i < 1 { loop(i < 1) { ".repeat(depth / 2),
            "} } ".repeat(depth / 2)
        )
    };
    folder.program("deep.hako", &nested(250));
    folder.program("deeper.hako", &nested(100_000));
    for command in ["eval", "check", "lower", "analyze"] {
        folder.run(&format!("{command} deep.hako")).exits(0);
        folder.run(&format!("{command} deeper.hako")).exits(2).says("nest more than 256 deep");
    }
}

#[test]
fn a_run_that_compares_nothing_is_not_green() {
    let folder = Folder::new();
    folder.program("endless.hako", "local s = 'a' loop { s = s + s }");
    folder.run("check endless.hako").exits(3).says("too few programs were compared");
    folder.run("run --programs 0").exits(3);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut child = Folder::new()
        .command("gen --programs 100000000")
        .current_dir("/")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn gen_writes_what_it_prints_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.run("gen --seed 5 --programs 3 --out g").exits(0);
    assert_eq!(folder.run("gen --seed 5").out, folder.read("g/5-000000.hako"));
    folder.write("g/5-000001.hako", "mine");
    folder.run("gen --seed 5 --programs 3 --out g").exits(2);
    assert_eq!(folder.read("g/5-000001.hako"), "mine");
}

#[test]
fn a_fuzzer_artifact_is_reduced_and_promoted_into_the_gate() {
    let (folder, fault) = (Folder::new(), "--fault loop-variable-not-exported");
    folder.write("crash-01", [0, 1, 2, 0]);
    folder.run("reduce crash-01").exits(0).says("nothing to reduce");
    assert_eq!(
        folder.run(&format!("reduce crash-01 --out small.hako {fault}")).exits(1).out,
        folder.read("small.hako")
    );
    folder.run("promote small.hako").exits(0);
    folder.run("promote small.hako").exits(2).says("exists already");
    folder.run(&format!("gate --programs 0 --json {fault}")).exits(1).says("corpus/small.hako");
    folder.write("corpus/small.expected", "1\n");
    folder.run("gate --programs 0").exits(2).says("the reference prints something else");
}

#[test]
fn every_fault_is_caught_soon_and_every_oracle_catches_one() {
    let rows = Folder::new().run("faults --json").exits(0).json();
    let rows = rows.as_array().unwrap();
    let mut counts: Vec<_> = rows.iter().map(|row| row["caught_after"].as_u64().unwrap()).collect();
    counts.sort_unstable();
    assert!(counts.len() == 40 && counts[20] <= 100, "{counts:?}");
    let leaders: BTreeSet<_> = rows.iter().map(|row| row["oracle"].as_str().unwrap().to_owned()).collect();
    assert_eq!(
        leaders,
        Oracle::VARIANTS.iter().filter(|&&oracle| oracle != Oracle::Refusal).map(Oracle::to_string).collect()
    );
}

#[test]
fn help_has_examples_and_completions_name_the_commands() {
    Folder::new().run("--help").exits(0).says("hakofuzz run --hakorune");
    Folder::new().run("completions bash").exits(0).says("analyze");
    Folder::new().run("run --mode strict").exits(2);
}

#[test]
fn a_file_is_source_unless_its_name_or_a_flag_says_that_it_is_bytes() {
    let (folder, fault) = (Folder::new(), "--fault loop-variable-not-exported");
    for name in ["bug.nyash", "bug", "crash-in-loop.hako"] {
        folder.program(name, "local i = 0 loop(i < 1) { i = 1 } return i");
        folder.run(&format!("reduce {name} {fault}")).exits(1).says("From 4 to");
    }
    folder.write("input.bin", [0, 1, 2, 0]);
    folder.run(&format!("reduce input.bin {fault}")).exits(2).says("input.bin");
    folder.run(&format!("reduce input.bin --bytes {fault}")).exits(1);
}

#[test]
fn a_file_with_cr_line_ends_reads_like_a_clean_one() {
    let folder = Folder::new();
    folder.write("p.hako", "// a comment\rstatic box Main {\r  main() {\r    print(4)\r  }\r}\r");
    assert_eq!(folder.run("eval p.hako").exits(0).out, "4\n");
}
