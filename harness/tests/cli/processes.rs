//! Process hygiene and verdicts, with stand-ins that misbehave.

use std::process::Stdio;

use rustix::process::{Pid, Signal, test_kill_process};

use crate::{DATA, Folder, Ran, signal, wait_until};

fn check(folder: &Folder, script: &str) -> Ran {
    check_with(folder, script, "")
}

fn check_with(folder: &Folder, script: &str, options: &str) -> Ran {
    folder.script("fake", script);
    folder.program("p.hako", "print(5)\n    return 1");
    let ran = folder.run(&format!("check p.hako --hakorune ./fake --no-reduce --json {options}"));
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
        ("echo 5; exit 0", "ends with exit code 0 in place of exit code 1"),
        ("echo 5; echo '[ERROR] [vm/error] Invalid value: x' >&2; exit 1", "stops with an error: Invalid value"),
        ("echo '[rust-vm] VM error: vm step budget exceeded (max_steps=9)' >&2; exit 1", "does not finish"),
        ("echo 'thread main panicked at src/a.rs:1:2:' >&2; kill -ABRT $$", "panics: src/a.rs:1:2"),
        ("kill -SEGV $$", "killed by signal 11"),
        ("exec yes", "does not finish"),
        ("sh -c 'kill -SEGV $$'; exit $?", "killed by signal 11"),
        ("echo '==7==ERROR: AddressSanitizer: heap-use-after-free on 0x1' >&2; exit 1", "heap-use-after-free"),
        ("echo 6; echo 'something odd' >&2; exit 1", "stops with an error: something odd"),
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
fn the_target_sees_a_clean_environment_and_an_empty_directory() {
    let folder = Folder::new();
    check(&folder, r#"{ env; ls -A; } >> "$HERE/seen"; touch litter; exit 9"#).exits(1);
    let seen = folder.read("seen");
    assert!(seen.contains("NYASH_DISABLE_PLUGINS=1") && !seen.contains("CARGO") && !seen.contains("litter"), "{seen}");
}

#[test]
fn no_child_outlives_a_timeout_or_its_parent() {
    for (rest, code) in [("wait", 3), ("echo 5; exit 1", 0)] {
        let folder = Folder::new();
        check_with(&folder, &format!(r#"sleep 1000 & echo $! >> "$HERE/pids"; {rest}"#), "--timeout 500ms").exits(code);
        all_end(&folder);
    }
}

#[test]
fn no_child_and_no_temporary_file_outlives_a_signal() {
    for stop in [Signal::INT, Signal::TERM] {
        let folder = Folder::new();
        folder.script("fake", r#"sleep 1000 & echo $! >> "$HERE/pids"; wait"#);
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
    folder.script("fake", r#"grep -q continue "$1" && { echo 'MIR compilation error: no' >&2; exit 1; }; right "$1""#);
    let report = folder.run("run --hakorune ./fake --programs 16 --json").exits(0).json();
    let (compared, refused) = (report["compared"].as_u64().unwrap(), report["refused"].as_u64().unwrap());
    // The stand-in also refuses what is beyond the core subset.
    assert!(compared + refused == 16 && (1..12).contains(&refused), "{report}");
    let refusals = report["refusals"].as_array().unwrap();
    assert!(refusals.iter().any(|refusal| refusal["example"].as_str().unwrap().contains("continue")));
}

#[test]
fn a_failure_that_depends_on_layout_only_loses_lines() {
    let folder = Folder::new();
    folder.script("fake", r#"grep -q '^local\|1+1' "$1" && exit 9; right "$1""#);
    for (line, title) in [("local a = 2", "a line that is not indented"), ("    print(1+1)", "wrong as it is written")]
    {
        folder.program("p.hako", &format!("print(1)\n{line}\n    return 0"));
        let reduced = folder.run("reduce p.hako --hakorune ./fake").exits(1).says(title).out;
        assert!(reduced.lines().any(|kept| kept == line) && reduced.len() < folder.read("p.hako").len(), "{reduced}");
    }
}

#[test]
fn a_failure_depends_on_layout_even_if_the_printed_program_has_another() {
    let folder = Folder::new();
    folder.script("fake", r#"grep -q '^local' "$1" && kill -SEGV $$; echo 7; right "$1""#);
    folder.program("p.hako", "print(1)\nlocal a = 2\n    return 0");
    folder.run("reduce p.hako --hakorune ./fake").exits(1).says("a line that is not indented");
}

#[test]
fn what_the_machine_did_is_neither_a_finding_nor_clean() {
    let table = [
        ("exec >&- 2>&-; sleep 1000", "--timeout gives it more time"),
        ("echo 5; sleep 1000", "--timeout gives it more time"),
        ("kill -KILL $$", "killed from outside"),
        ("echo 'memory allocation of 64 bytes failed' >&2; kill -ABRT $$", "out of memory"),
        ("echo 5; echo 'something odd' >&2; exit 1", "may be a result or an error"),
    ];
    for (script, reason) in table {
        let report = check_with(&Folder::new(), script, "--timeout 300ms").exits(3).says(reason).json();
        assert_eq!((&report["inconclusive"], &report["failing"]), (&1.into(), &0.into()), "{script}");
    }
    check(&Folder::new(), "exec yes >&2").exits(3).says("writes too much");
}

#[test]
fn a_process_that_times_out_is_tried_again_with_more_time() {
    let folder = Folder::new();
    check_with(&folder, r#"sleep 1.5; right "$1""#, "--timeout 1s").exits(0);
}

#[test]
fn an_error_that_is_not_recognised_is_never_return_1() {
    let folder = Folder::new();
    folder.compiler("fake", "--act unknown-error");
    for body in ["return 1", "print(1)\n    return 0"] {
        folder.program("p.hako", body);
        let report = folder.run("check p.hako --hakorune ./fake --json").exits(3).json();
        assert_eq!(report["refusals"][0]["reason"], "the moon is in the wrong phase");
    }
    // What it also says when all is well is no error.
    folder.wrapper("chatty", r#"echo "compiled in $$ ms" >&2"#);
    folder.program("p.hako", "return 1");
    folder.run("check p.hako --hakorune ./chatty").exits(0);
}

#[test]
fn a_marker_in_the_programs_own_text_is_none() {
    let script = "echo 'Parse error in p.hako: print(\"panicked at x: step budget exceeded\")' >&2; exit 1";
    assert_eq!(check(&Folder::new(), script).exits(3).json()["refusals"][0]["reason"], "parse error");
}

#[test]
fn the_memory_limit_is_in_force_from_the_start_unless_the_binary_cannot_live_with_it() {
    let folder = Folder::new();
    folder.wrapper("plain", r#"ulimit -v >> "$HERE/limits""#);
    folder.run("run --programs 100 --hakorune ./plain").exits(0);
    assert!(folder.read("limits").lines().all(|limit| limit == "2097152"));

    let reserves = r#"[ "$(ulimit -v)" = 2097152 ] && kill -ABRT $$; echo "$ASAN_OPTIONS" >> "$HERE/options""#;
    folder.wrapper("sanitized", reserves);
    folder.run("run --programs 20 --hakorune ./sanitized").exits(0);
    assert!(folder.read("options").lines().all(|options| options.contains("hard_rss_limit_mb=2048")));
}

#[test]
fn running_out_of_stack_is_a_finding_only_where_the_program_cannot_be_why() {
    let folder = Folder::new();
    let check = |file: &str, options: &str| {
        folder.compiler("fake", options);
        folder.run(&format!("check '{DATA}/verdicts/{file}.hako' --hakorune ./fake --no-reduce --json"))
    };
    check("recursion-290", "--act overflow --only run").exits(3).says("ran out of stack");
    for file in ["recursion-290", "compiler-overflow-beside-long-loop"] {
        assert_eq!(check(file, "--act overflow").exits(1).says("overflows its stack").finding()["blame"], "lowering");
    }
    assert_eq!(
        check("compiler-overflow-beside-long-loop", "--act overflow --only run").exits(1).finding()["blame"],
        "vm"
    );
}

#[test]
fn a_full_disk_is_never_taken_for_a_binary_without_mir() {
    let folder = Folder::new();
    folder.wrapper("full", r#"case "$*" in *emit*) echo 'No space left on device (os error 28)' >&2; exit 1;; esac"#);
    folder.run("gate --programs 0 --hakorune ./full --base ./full").exits(3).says("no storage space");
}

#[test]
fn verbose_shows_each_process() {
    let folder = Folder::new();
    folder.wrapper("counted", r#"echo >> "$HERE/runs""#);
    folder.program("p.hako", "print(1)");
    let log = folder.run("check p.hako --hakorune ./counted -v").exits(0).says("--emit-mir-json-minimal").err;
    assert_eq!(
        log.lines().filter(|line| line.contains("program.hako: exit code")).count(),
        folder.read("runs").lines().count()
    );
    folder.run("check p.hako --hakorune ./counted").lacks("program.hako");
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_is_stuck_does_not_outlive_a_kill() {
    let folder = Folder::new();
    folder.script("fake", r#"echo $$ > "$HERE/new"; mv "$HERE/new" "$HERE/pids"; exec sleep 1000"#);
    let mut child = folder.command("run --hakorune ./fake --timeout 1h --jobs 1").spawn().unwrap();
    wait_until(|| folder.path("pids").exists());
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    all_end(&folder);
}

#[test]
fn an_overflow_of_a_small_stack_is_no_finding() {
    let folder = Folder::new();
    folder.compiler("head", "--act overflow");
    folder.program("p.hako", "print(1)");
    let exit_code = |stack: &str| {
        let script = format!(r#"ulimit -S -s {stack}; exec "$0" check p.hako --hakorune ./head --no-reduce"#);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, crate::BINARY]).current_dir(folder.path("")).output().unwrap().status.code()
    };
    assert_eq!([exit_code("8192"), exit_code("4096")], [Some(1), Some(3)]);
}
