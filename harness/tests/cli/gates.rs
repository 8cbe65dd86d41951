//! `gate`: on the built-in lowerings, and against a base binary or a known-findings file, which rule alike.

use hakofuzz::lowering::faults::FAULTS;

use crate::Folder;

/// The options of a stand-in for each standing, in the order of the gate's table.
const STANDINGS: [&str; 5] = ["", "--act latent", "--act refuse", "--act wrong", "--act abort"];

#[test]
fn the_built_in_gate_is_green_and_red_for_every_fault() {
    let folder = Folder::new();
    folder.run("gate").exits(0).says("0 failing");
    for fault in &FAULTS {
        folder.run(&format!("gate --programs 1500 --no-reduce --fault {}", fault.name)).exits(1);
    }
}

/// The exit code of both kinds of gate, which must be the same and must both say `remark`.
#[track_caller]
fn gate(base: &str, head: &str, args: &str, remark: &str) -> i32 {
    let folder = Folder::new();
    folder.program("corpus/marked.hako", "print(1234 % 9)\n    return 0");
    folder.compiler("base", &format!("--on 1234 {base}"));
    folder.compiler("head", &format!("--on 1234 {head}"));
    let gate = |more: &str| folder.run(&format!("gate --programs 0 --no-reduce {more} {args}"));
    gate("--hakorune ./base --write-known known.toml").exits(0);
    let [by_binary, by_file] =
        ["--base ./base", "--known known.toml"].map(|base| gate(&format!("--hakorune ./head {base}")).says(remark));
    assert_eq!(by_binary.code, by_file.code, "{base} to {head}: {by_binary:?}\n{by_file:?}");
    by_binary.code
}

#[test]
fn every_cell_of_the_table() {
    let (fixed, same, red) = ("HEAD fixed 1", "wrong in both", "1 failing");
    let table = [
        ["0 failing", red, red, red, red],
        [fixed, same, red, red, red],
        ["0 failing", red, "1 refused", red, red],
        [fixed, "from wrong to latent", "from wrong to refused", same, red],
        [fixed, "from broke to latent", "from broke to refused", red, same],
    ];
    for (base, row) in STANDINGS.iter().zip(table) {
        for (head, remark) in STANDINGS.iter().zip(row) {
            assert_eq!(gate(base, head, "", remark), i32::from(remark == red), "{base} to {head}");
        }
    }
    assert_eq!(gate("--act wrong", "--act other-wrong", "", "in different ways"), 0);
    assert_eq!(gate("--act refuse", "--act internal-error", "", "Internal compiler error"), 1);
    for base in &STANDINGS[..2] {
        assert_eq!(gate(base, "--act refuse", "--allow-refusals", "to refused"), 0);
    }
}

#[test]
fn what_cannot_be_judged_is_exit_3_unless_head_is_right_or_both_are_alike() {
    let (hang, timeout) = ("--act hang --only run", "--timeout 400ms");
    assert_eq!(gate("", hang, timeout, "--timeout"), 3);
    assert_eq!(gate(hang, "--act wrong", timeout, "HEAD is not right"), 3);
    assert_eq!(gate(hang, "", timeout, "0 inconclusive"), 0);
    assert_eq!(gate(hang, hang, timeout, "1 inconclusive"), 0);
}

#[test]
fn a_mir_check_that_is_lost_is_exit_3_unless_it_is_waived() {
    for head in [
        "--act malformed-mir",
        "--act multiply --only mir",
        "--act refuse --only mir",
        "--act unknown-error --only mir",
    ] {
        assert_eq!(gate("", head, "", "--allow-unchecked-mir"), 3, "{head}");
        assert_eq!(gate("--act latent", head, "", "could not be judged"), 3, "{head}");
        assert_eq!(gate("", head, "--allow-unchecked-mir", "MIR checks inconclusive"), 0, "{head}");
        assert_eq!(gate(head, head, "", "MIR checks inconclusive"), 0, "{head}");
    }
    let folder = Folder::new();
    folder.compiler("base", "");
    folder.script("head", r#"right "$1""#);
    folder.run("gate --programs 0 --hakorune ./head --base ./base").exits(3).says("no flag");
}

#[test]
fn another_mode_hides_nothing() {
    for modes in ["--mode strict", "--mode default --mode strict", "--mode strict --mode default"] {
        assert_eq!(gate("", "--act refuse --strict", modes, "Newly refused"), 1, "{modes}");
    }
    assert_eq!(gate("--act wrong --strict", "--act wrong", "--mode strict --mode default", "1 failing"), 1);
}

#[test]
fn a_failure_that_the_optimiser_no_longer_hides_is_a_regression() {
    let fault = "--fault step-applied-twice";
    assert_eq!(gate(&format!("{fault} --hidden"), fault, "", "failing"), 1);
}

#[test]
fn a_regression_is_reduced_while_base_still_gets_it_right() {
    let folder = Folder::new();
    folder.compiler("base", "--act wrong --on continue");
    folder.wrapper("head", r#"grep -q continue program.hako && exec "$HERE/base" "$@"; exec "$HERE/worse" "$@""#);
    for (act, title) in [("wrong", "Wrong output"), ("refuse", "Newly refused")] {
        folder.compiler("worse", &format!("--act {act} --on %"));
        let source = folder
            .run("gate --programs 0 --base ./base --hakorune ./head --json")
            .exits(1)
            .says(title)
            .finding()["source"]
            .to_string();
        assert!(source.contains('%') && !source.contains("continue") && source.len() < 160, "{source}");
    }
}

#[test]
fn a_binary_that_is_replaced_during_the_work_is_exit_3() {
    for (command, victim) in [("gate --base ./base", "head"), ("gate --base ./base", "base"), ("run", "head")] {
        let folder = Folder::new();
        for name in ["head", "base", "rebuilt"] {
            folder.wrapper(name, &format!(r#"grep -q loop program.hako && mv "$HERE/rebuilt" "$HERE/{victim}" 2>&-"#));
        }
        folder
            .run(&format!("{command} --programs 20 --hakorune ./head"))
            .exits(3)
            .says(&format!("./{victim} was changed"));
    }
}

#[test]
fn a_crash_while_mir_is_written_is_worse_than_invalid_mir() {
    assert_eq!(gate("--act latent", "--act abort --only mir", "", "signal"), 1);
    assert_eq!(gate("--act abort --only mir", "--act abort --only mir", "", ""), 0);
}

#[test]
fn mir_that_cannot_be_read_is_not_excused_by_a_refusal() {
    assert_eq!(gate("--act refuse", "--act malformed-mir", "", "--allow-unchecked-mir"), 3);
}
