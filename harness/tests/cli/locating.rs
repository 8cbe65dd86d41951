//! `--coverage`, on a small program that `rustc` instruments.

use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::{DATA, Folder};

const FILES: [&str; 4] = ["main.rs", "machine.rs", "printing.rs", "remainder.rs"];

fn run_in(folder: &Folder, dir: &str, command: &str) {
    let words = shlex::split(command).unwrap();
    let output = Command::new(&words[0]).args(&words[1..]).current_dir(folder.path(dir)).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
}

/// A folder with a failing program, and `counting`: a script that starts `head` behind a front that is built in `tree`.
pub fn with_an_instrumented_build() -> Folder {
    let folder = Folder::new();
    for name in FILES {
        folder.write(&format!("tree/src/{name}"), fs::read(format!("{DATA}/instrumented/{name}")).unwrap());
    }
    run_in(&folder, "tree", "rustc --edition 2021 -C instrument-coverage --crate-name front -o ../front src/main.rs");
    let here = folder.path("").display().to_string();
    folder.executable("counting", &format!("exec '{here}front' '{here}head' \"$@\""));
    folder.program("corpus/p.hako", "print(7 % 4)");
    folder
}

fn files(finding: &Json) -> Vec<&str> {
    finding["suspects"].as_array().unwrap().iter().map(|suspect| suspect["file"].as_str().unwrap()).collect()
}

#[test]
fn the_suspect_is_the_code_of_the_blamed_stage_that_only_failing_programs_run() {
    let folder = with_an_instrumented_build();
    let check = "check corpus --hakorune ./head --coverage ./counting";
    folder.compiler("head", "--act multiply --on %");
    let finding = folder.run(&format!("{check} --out out --json")).exits(1).finding();
    assert_eq!(
        finding["suspects"][0],
        json!({"file": "src/remainder.rs", "function": "front::remainder::lower", "line": 1})
    );
    assert!(!files(&finding).contains(&"src/machine.rs"), "{finding}");
    let account = format!("findings/{}/README.md", finding["id"].as_str().unwrap());
    for report in ["report.md", "report.html", "junit.xml", &account] {
        assert!(folder.read(&format!("out/{report}")).contains("src/remainder.rs:1"), "{report}");
    }
    folder.run("report out").exits(1).says("likeliest at src/remainder.rs:1");

    folder.compiler("head", "--act multiply --on % --only run");
    let finding = folder.run("reduce corpus/p.hako --hakorune ./head --coverage ./counting --json").exits(1).json();
    assert!(files(&finding)[0] == "src/machine.rs" && !files(&finding).contains(&"src/remainder.rs"), "{finding}");
}

#[test]
fn a_gate_says_which_suspects_the_change_touched_if_git_can_tell() {
    let folder = with_an_instrumented_build();
    folder.compiler("head", "--act multiply --on %");
    folder.compiler("base", "");
    let gate = "gate --hakorune ./head --base ./base --coverage ./counting --programs 0 --fail-fast --json";
    let touched =
        |args: &str| folder.run(&format!("{gate} {args}")).exits(1).finding()["suspects"][0]["touched"].take();
    let commit = "git -c user.name=test -c user.email=test@example.invalid commit -q --no-gpg-sign -am change";
    assert_eq!(touched(""), Json::Null);

    ["git init -q", "git add .", commit].into_iter().for_each(|command| run_in(&folder, "tree", command));
    folder.write("tree/src/printing.rs", "");
    assert_eq!(touched(""), false);
    folder.write("tree/src/remainder.rs", "");
    run_in(&folder, "tree", commit);
    assert_eq!(touched("--base-commit HEAD~1"), true);
    folder.run(&format!("{gate} --base-commit nowhere")).exits(2).says("git cannot compare");
}

#[test]
fn a_build_of_another_compiler_names_no_suspect() {
    let folder = with_an_instrumented_build();
    folder.compiler("head", "");
    folder.compiler("buggy", "--act multiply --on %");
    let ran = folder.run("check corpus --hakorune ./buggy --coverage ./counting --out out --json").exits(1);
    folder.run("report out").says("may be another compiler");
    assert_eq!(ran.says("may be another compiler").finding()["suspects"], json!([]));
    folder.run("check corpus --hakorune ./buggy --coverage ./buggy").exits(2).says("instrument-coverage");
}
