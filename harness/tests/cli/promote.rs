//! `promote`: the test that it makes, and its script.

use std::process::Command;

use crate::Folder;

/// The exit code of a smoke script with a binary of the folder.
fn smoke(folder: &Folder, script: &str, binary: &str) -> Option<i32> {
    let mut command = Command::new("bash");
    command.arg(script).current_dir(folder.0.path()).env("HAKO_BIN", binary).env("TMPDIR", folder.path("tmp"));
    command.output().unwrap().status.code()
}

#[test]
fn a_bug_that_shows_only_in_the_exit_code_makes_a_test_that_prints() {
    let folder = Folder::new();
    folder.compiler("buggy", "--act multiply --on %");
    folder.compiler("mended", "");
    folder.program("p.hako", "return 7 % 4");
    let id = folder.run("check p.hako --hakorune ./buggy --out first --json").exits(1).finding()["id"].take();
    let finding = format!("first/findings/{}", id.as_str().unwrap());
    let by_its_file = format!("{finding}/reduced.hako");
    for (name, from) in [("found", &*finding), ("file", &by_its_file), ("tried", "p.hako --hakorune ./buggy")] {
        folder.run(&format!("promote {from} --name {name} --smoke {name}.sh")).exits(0);
        let expected = folder.read(&format!("corpus/{name}.expected"));
        assert!(!expected.is_empty() && folder.read(&format!("corpus/{name}.hako")).contains("return 0"));
        folder.run(&format!("check corpus/{name}.hako --hakorune ./buggy")).exits(1);
        let codes = ["./buggy", "./mended", "./nowhere"].map(|binary| smoke(&folder, &format!("{name}.sh"), binary));
        assert_eq!(codes, [Some(1), Some(0), Some(2)], "{name}");
    }
    assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
    folder.run("promote p.hako --name other --smoke tried.sh").exits(2).says("exists already");
    folder.run("promote p.hako --name other --hakorune ./mended").exits(2).says("does not fail it");
    assert!(!folder.path("corpus/other.hako").exists());
}

#[test]
fn a_rewrite_that_hides_the_bug_never_stands_alone() {
    let folder = Folder::new();
    folder.compiler("inner", "--act multiply --on %");
    folder.wrapper("buggy", r#"grep -q print program.hako || exec "$HERE/inner" "$@""#);
    folder.program("p.hako", "return 7 % 4");
    let id = folder.run("check p.hako --hakorune ./buggy --out first --json").exits(1).finding()["id"].take();
    let finding = format!("first/findings/{}", id.as_str().unwrap());
    for (corpus, from) in [("found", &*finding), ("given", "p.hako")] {
        folder.run(&format!("promote {from} --corpus {corpus}")).exits(0);
        folder.run(&format!("check {corpus} --hakorune ./buggy")).exits(1);
    }
    folder.run("promote p.hako --smoke p.sh").exits(2).says("may hide its bug");
}

#[test]
fn a_script_runs_in_the_mode_that_fails() {
    let folder = Folder::new();
    folder.compiler("buggy", "--act multiply --on % --strict");
    folder.program("p.hako", "print(7 % 4)");
    let id = folder.run("check p.hako --hakorune ./buggy --mode strict --out first --json").finding()["id"].take();
    let test = format!("first/findings/{}/test.hako", id.as_str().unwrap());
    for (name, from) in [("found", &*test), ("tried", "p.hako --hakorune ./buggy --mode default --mode strict")] {
        folder.run(&format!("promote {from} --name {name} --smoke {name}.sh")).exits(0).says("needs --mode strict");
        assert_eq!(smoke(&folder, &format!("{name}.sh"), "./buggy"), Some(1), "{name}");
    }
    folder.write(&test.replace("test.hako", "finding.json"), "{");
    folder.run(&format!("promote {test}")).exits(2).says("finding.json: not a finding");
}

#[test]
fn program_text_stays_text_in_the_script() {
    let folder = Folder::new();
    folder.compiler("mended", "");
    folder.program("p.hako", "print(\"'; touch $HOME/x `id` \\\\ %s\\nEOF\")\n    return 0");
    folder.run("promote p.hako --smoke p.sh").exits(0);
    assert_eq!(folder.read("corpus/p.hako"), folder.read("p.hako"));
    assert_eq!(smoke(&folder, "p.sh", "./mended"), Some(0));
}

#[test]
fn no_script_is_written_that_could_not_fail() {
    let folder = Folder::new();
    folder.compiler("latent", "--act latent --on %");
    folder.program("p.hako", "print(7 % 4)");
    folder.run("promote p.hako --hakorune ./latent --smoke p.sh").exits(2).says("could not fail");
    folder.run("promote p.hako --hakorune ./latent").exits(0);
}
