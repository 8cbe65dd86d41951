//! Compilers that do not always do the same.

use crate::Folder;

const PROGRAM: &str = "local a = 0 local i = 0 loop(i < 3) { a = a + 1234 i = i + 1 } print(a) print(i)";

fn flaky(folder: &Folder, name: &str, how_often: &str) {
    folder.compiler(name, &format!(r#"--act wrong --on 1234 --only run {how_often} --count-in "$HERE/{name}.count""#));
}

#[test]
fn a_failure_in_half_of_all_runs_is_called_flaky_and_reduced_with_repeats() {
    let folder = Folder::new();
    flaky(&folder, "head", "--odds 50");
    folder.program("p.hako", PROGRAM);
    for _ in 0..6 {
        let finding = folder.run("reduce p.hako --hakorune ./head --jobs 1 --json").exits(1).json();
        assert!(finding["title"] == "Flaky: Wrong output" && finding["flaky"] == true, "{finding}");
        assert!(
            finding["statements"].as_u64() <= Some(4) && finding["source"].as_str().unwrap().contains("1234"),
            "{finding}"
        );
    }
}

#[test]
fn a_failure_that_never_comes_again_is_flaky_and_kept_whole() {
    let folder = Folder::new();
    flaky(&folder, "head", "--first 1");
    folder.program("p.hako", PROGRAM);
    let finding = folder.run("check p.hako --hakorune ./head --json").exits(1).finding();
    assert!(finding["flaky"] == true && finding["source"] == folder.read("p.hako"), "{finding}");
}

#[test]
fn a_gate_is_not_swayed_by_chance() {
    let (never, always) = ("--first 0", "--odds 100");
    let table = [
        ("--first 1", always, 1),
        ("--odds 30", always, 1),
        (never, "--odds 50", 1),
        ("--first 1", "--odds 50", 1),
        (never, "--first 1", 3),
        ("--odds 50", "--odds 50", 0),
        ("--first 1", "--first 1", 0),
    ];
    for (base, head, code) in table {
        let folder = Folder::new();
        flaky(&folder, "base", base);
        flaky(&folder, "head", head);
        // A failure that HEAD's first run does not show goes unseen, so there are several programs.
        (0..6).for_each(|copy| folder.program(&format!("corpus/{copy}.hako"), &format!("{PROGRAM} print({copy})")));
        let ran = folder.run("gate --programs 0 --no-reduce --jobs 1 --hakorune ./head --base ./base --json");
        assert_eq!(ran.code, code, "{base} to {head}: {ran:?}");
        if head == always {
            assert_eq!(ran.json()["failing"], 6);
        }
    }
}

#[test]
fn a_known_findings_file_records_how_often_a_program_fails() {
    for (base, head, code) in
        [("--first 1", "--odds 100", 1), ("--odds 50", "--odds 50", 0), ("--first 1", "--first 0", 0)]
    {
        let folder = Folder::new();
        flaky(&folder, "base", base);
        flaky(&folder, "head", head);
        folder.program("corpus/p.hako", PROGRAM);
        let gate = |args: &str| folder.run(&format!("gate --programs 0 --no-reduce --jobs 1 {args} known.toml"));
        gate("--hakorune ./base --write-known").exits(0).says("Flaky");
        gate("--hakorune ./head --known").exits(code);
    }
}

#[test]
fn a_flaky_compiler_is_green_against_its_own_record() {
    // The last also refuses, now and then, to write the MIR of a program that it has just run.
    for act in ["wrong --only run", "refuse --only run", "refuse"] {
        let folder = Folder::new();
        folder.compiler("head", &format!(r#"--act {act} --on 1234 --odds 50 --count-in "$HERE/count""#));
        (0..6).for_each(|copy| folder.program(&format!("corpus/{copy}.hako"), &format!("{PROGRAM} print({copy})")));
        folder.program("corpus/steady.hako", "print(1)");
        let gate = "gate --programs 0 --no-reduce --jobs 1 --hakorune ./head";
        folder.run(&format!("{gate} --write-known known.toml")).exits(0);
        folder.run(&format!("{gate} --known known.toml")).exits(0);
    }
}
