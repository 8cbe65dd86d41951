//! The script of the GitHub Action, run as the runner would.

use std::process::{Command, Stdio};

use rustix::process::Signal;

use crate::{BINARY, Folder, signal, wait_until};

fn step(folder: &Folder, name: &str, command: &str, args: &str) -> Command {
    let mut step = Command::new("bash");
    step.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../.github/action/run.sh")).arg(name).current_dir(folder.path(""));
    step.env("RUNNER_TEMP", folder.path("tmp")).env("GITHUB_STEP_SUMMARY", folder.path("summary"));
    step.envs([("HAKOFUZZ", BINARY), ("COMMAND", command), ("OUT", "out"), ("ARGS", args)]).stdout(Stdio::null());
    step
}

#[test]
fn the_step_has_the_exit_code_and_the_summary_has_the_report() {
    for (args, code) in
        [("--programs=10", 0), ("--programs=100\n--fault=phantom-carrier", 1), ("--hakorune=./missing", 3)]
    {
        let folder = Folder::new();
        assert_eq!(step(&folder, "start", "gate", args).status().unwrap().code(), Some(code));
        assert!(step(&folder, "finish", "gate", args).status().unwrap().success());
        assert_eq!(folder.read("summary"), folder.read("out/report.md"));
    }
}

#[test]
fn a_cancelled_run_still_writes_its_report() {
    for cancel in [Signal::INT, Signal::TERM] {
        let (folder, args) = (Folder::new(), "--time=1h\n--fault=phantom-carrier");
        let mut started = step(&folder, "start", "run", args).spawn().unwrap();
        wait_until(|| folder.path("out/findings").exists());
        signal(&started, cancel);
        started.wait().unwrap();
        assert!(step(&folder, "finish", "run", args).status().unwrap().success());
        assert!(folder.read("summary").contains("The run did not finish.") && folder.path("out/report.html").exists());
    }
}
