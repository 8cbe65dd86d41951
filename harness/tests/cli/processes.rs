//! Process hygiene and verdicts, with stand-ins that misbehave.

use std::process::Stdio;

use rustix::process::{Pid, Signal, test_kill_process};

use crate::{Folder, Ran, signal, wait_until};

fn check(folder: &Folder, script: &str) -> Ran {
    folder.stand_in("fake", script);
    folder.program("p.hako", "print(5)\n    return 1");
    let ran = folder.run("check p.hako --hakorune ./fake --no-reduce --timeout 1s --json");
    assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0, "a temporary file is left");
    ran
}

/// Waits until every process whose id is in the file `pids` has gone, or is a zombie that nobody has reaped.
fn all_end(folder: &Folder) {
    for pid in folder.read("pids").lines() {
        let is_zombie = || std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
        wait_until(|| test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err() || is_zombie());
    }
}

#[test]
fn each_kind_of_misbehaviour_gets_its_verdict() {
    let table = [
        ("echo 6; exit 1", "prints other text"),
        ("echo 5; exit 0", "ends with result 0 in place of result 1"),
        ("echo 5; echo '[ERROR] [vm/error] Invalid value: x' >&2; exit 1", "stops with an error: Invalid value"),
        ("echo '[rust-vm] VM error: vm step budget exceeded (max_steps=9)' >&2; exit 1", "does not finish"),
        ("echo 'thread main panicked at src/a.rs:1:2:' >&2; kill -ABRT $$", "panics: src/a.rs:1:2"),
        ("kill -SEGV $$", "killed by signal 11"),
        ("exec yes", "does not finish"),
        ("exec yes >&2", "does not finish"),
        ("exec >&- 2>&-; sleep 1000", "does not finish"),
        (r"printf '\377\376\n'; exit 1", "\u{fffd}"),
    ];
    for (script, message) in table {
        let report = check(&Folder::new(), script).exits(1).says(message).json();
        assert_eq!(
            (&report["findings"][0]["blame"], &report["findings"][0]["flaky"]),
            (&"unknown".into(), &false.into()),
            "{script}"
        );
    }
}

#[test]
fn return_1_is_no_error_and_a_refusal_is_no_finding() {
    check(&Folder::new(), "echo 5; exit 1").exits(0).says("the binary wrote no MIR");
    let report =
        check(&Folder::new(), "echo 'MIR compilation error: Undefined variable: q7' >&2; exit 1").exits(3).json();
    assert_eq!((&report["refused"], &report["refusals"][0]["reason"]), (&1.into(), &"Undefined variable".into()));
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    let report =
        check(&Folder::new(), r#"mkdir "$HERE/once" 2>&- && exit 9; right "$1""#).exits(1).says("Flaky: ").json();
    assert_eq!(report["findings"][0]["flaky"], true);
}

#[test]
fn the_target_sees_a_clean_environment_and_an_empty_directory() {
    let folder = Folder::new();
    check(&folder, r#"{ env; ls -A; } >> "$HERE/seen"; touch litter; exit 9"#).exits(1);
    let seen = folder.read("seen");
    assert!(seen.contains("NYASH_DISABLE_PLUGINS=1") && !seen.contains("CARGO") && !seen.contains("litter"), "{seen}");
}

#[test]
fn no_child_outlives_a_timeout_or_its_parent() {
    for (rest, code) in [("wait", 1), ("echo 5; exit 1", 0)] {
        let folder = Folder::new();
        check(&folder, &format!(r#"sleep 1000 & echo $! >> "$HERE/pids"; {rest}"#)).exits(code);
        all_end(&folder);
    }
}

#[test]
fn no_child_and_no_temporary_file_outlives_a_signal() {
    for stop in [Signal::INT, Signal::TERM] {
        let folder = Folder::new();
        folder.stand_in("fake", r#"sleep 1000 & echo $! >> "$HERE/pids"; wait"#);
        let mut child = folder
            .command("run --hakorune ./fake --timeout 1h")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| folder.path("pids").exists());
        signal(&child, stop);
        assert_eq!(child.wait().unwrap().code(), Some(3));
        all_end(&folder);
        assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
    }
}

#[test]
fn a_binary_that_fails_the_probe_is_exit_3() {
    let folder = Folder::new();
    folder.run("run --hakorune ./missing").exits(3).says("cannot start ./missing");
    folder.run("run --hakorune true").exits(3).says("cannot run a trivial program");
}

#[test]
fn a_refusal_in_a_batch_loses_no_other_program() {
    let folder = Folder::new();
    folder
        .stand_in("fake", r#"grep -q continue "$1" && { echo 'MIR compilation error: no' >&2; exit 1; }; right "$1""#);
    let report = folder.run("run --hakorune ./fake --programs 16 --json").exits(0).json();
    let (compared, refused) = (report["compared"].as_u64().unwrap(), report["refused"].as_u64().unwrap());
    assert!(compared + refused == 16 && (1..8).contains(&refused), "{report}");
    assert!(report["refusals"][0]["example"].as_str().unwrap().contains("continue"));
}

#[test]
fn a_failure_that_depends_on_layout_is_kept_as_written() {
    let folder = Folder::new();
    folder.stand_in("fake", r#"grep -q '^local' "$1" && exit 9; right "$1""#);
    folder.program("p.hako", "print(1)\nlocal a = 2\n    return 0");
    assert_eq!(
        folder.run("reduce p.hako --hakorune ./fake").exits(1).says("depends on the layout").out,
        folder.read("p.hako")
    );
}

#[test]
fn a_configured_command_runs_without_a_shell() {
    let folder = Folder::new();
    folder.stand_in("fake", r#"[ "$2" = '$(touch x) ;' ] && [ "$MODE" = slow ] && echo 5; exit 77"#);
    folder.write("hakofuzz.toml", "\u{feff}[targets.other]\r\ncommand = './fake'\r\n\targs = ['{file}', '$(touch x) ;']\r\nenv = { MODE = 'slow' }");
    folder.program("right.hako", "print(5)");
    folder.program("wrong.hako", "print(6)");
    let report = folder.run("check right.hako wrong.hako --target other --no-reduce --json").exits(1).json();
    assert_eq!(
        (&report["findings"][0]["target"], &report["findings"][0]["inputs"]),
        (&"other".into(), &serde_json::json!(["wrong.hako"]))
    );
    folder.run("check right.hako --target absent").exits(2).says("the file has: other");
    folder.write("hakofuzz.toml", "[targets.other]\ncomand = 'x'");
    folder.run("check right.hako --target other").exits(2).says("line 2").says("comand");
}
