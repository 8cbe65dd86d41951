//! Tests of the `hakofuzz` command, each in a folder of its own.

mod action;
mod audit;
mod bisect;
mod blame;
mod browser;
mod campaigns;
mod commands;
mod corpus;
mod distil;
mod engines;
mod flaky;
mod gates;
mod grouping;
mod hakorune;
mod imports;
mod known;
mod learning;
mod locating;
mod named_files;
mod native;
mod native_real;
mod processes;
mod promote;
mod ranking;
mod regressions;
mod reports;
mod retest;
mod storage;
mod targets;
mod unevaluated;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value as Json;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_hakofuzz");
const STAND_IN: &str = env!("CARGO_BIN_EXE_stand-in");
const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");
const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");

struct Folder(TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Ran {
    fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout: {}\nstderr: {}", self.out, self.err);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.out.contains(text) || self.err.contains(text), "no {text:?} in\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn lacks(self, text: &str) -> Self {
        assert!(!self.out.contains(text) && !self.err.contains(text), "{text:?} in\n{}\n{}", self.out, self.err);
        self
    }

    /// The first finding of a JSON report.
    #[track_caller]
    fn finding(&self) -> Json {
        self.json()["findings"][0].take()
    }

    #[track_caller]
    fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}\n{}", self.out, self.err))
    }
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::Builder::new().prefix("hakofuzz tést ").tempdir().unwrap());
        fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a program whose `main` has this body.
    fn program(&self, name: &str, body: &str) {
        self.write(name, format!("static box Main {{\n  main() {{\n    {body}\n  }}\n}}\n"));
    }

    /// A command, with its arguments split as a shell would.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shlex::split(args).unwrap())
            .current_dir(self.0.path())
            .env("TMPDIR", self.path("tmp"))
            .env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    fn run(&self, args: &str) -> Ran {
        Ran::of(self.command(args))
    }

    /// Writes a stand-in for Hakorune with these options; see `stand_in/`.
    fn compiler(&self, name: &str, options: &str) {
        self.executable(name, &format!("HERE='{}'\nexec '{STAND_IN}' {options} -- \"$@\"", self.0.path().display()));
    }

    /// Writes a script that runs `before`, with this folder in `$HERE`, and then a faithful stand-in.
    fn wrapper(&self, name: &str, before: &str) {
        self.executable(name, &format!("HERE='{}'\n{before}\nexec '{STAND_IN}' -- \"$@\"", self.0.path().display()));
    }

    /// Writes a compiler that has no flag for MIR. For anything but the probe it runs `script`, with the
    /// program in `$1`, this folder in `$HERE`, and a function `right` that runs the program faithfully.
    fn script(&self, name: &str, script: &str) {
        let here = self.0.path().display();
        let right = format!(r#"right() {{ exec '{STAND_IN}' -- "$1"; }}"#);
        let probe = r#"case "$1" in --*) exit 2;; esac; grep -q 'a \* 7' "$1" && right "$1""#;
        self.executable(name, &format!("HERE='{here}'\n{right}\n{probe}\n{script}"));
    }

    fn executable(&self, name: &str, script: &str) {
        let text = format!("#!/bin/sh\n{script}\n");
        // A file that this process has open for writing cannot be run while another test forks.
        self.write("script", text);
        assert!(Command::new("cp").arg(self.path("script")).arg(self.path(name)).status().unwrap().success());
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
}

/// Waits for something that is bound to happen.
#[track_caller]
fn wait_until(mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}
