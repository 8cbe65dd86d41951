//! The known-findings file: what it records, and what a rewrite keeps.

use std::os::unix::fs::{FileTypeExt, symlink};

use crate::{Folder, Ran};

const LINK: &str = "issue = \"https://example.org/7\"";
/// Written by the first release for a binary, and must open in every later one.
const FORMAT_1: &str = include_str!("../data/format-1.known.toml");

fn gate(folder: &Folder, args: &str) -> Ran {
    folder.run(&format!("gate --no-reduce {args}"))
}

/// A folder with `known.toml` for the compiler `base`, whose one finding has a link.
fn linked() -> Folder {
    let folder = Folder::new();
    folder.compiler("base", "--act wrong --on continue");
    folder.compiler("right", "");
    gate(&folder, "--hakorune ./base --programs 12 --write-known known.toml").exits(0);
    folder.write("known.toml", folder.read("known.toml").replacen("issue = \"\"", LINK, 1));
    folder
}

#[test]
fn a_rewrite_keeps_every_link() {
    let folder = linked();
    let before = folder.read("known.toml");
    folder.write("known.toml", format!("\u{feff}{}", before.trim_end().replace('\n', "\r\n")));
    gate(&folder, "--hakorune ./base --write-known known.toml").exits(0);
    assert_eq!(folder.read("known.toml"), before);

    // The id changes, the bug is fixed, and it comes back.
    folder.compiler("crashing", "--act abort --on continue");
    for binary in ["crashing", "right", "crashing"] {
        gate(&folder, &format!("--hakorune ./{binary} --write-known known.toml")).exits(0);
        let file = folder.read("known.toml");
        // Unreduced, a crash on a wider program is a finding of its own.
        let findings = file.matches("[[finding]]").count() - file.matches("beyond the core subset").count();
        assert_eq!((file.matches(LINK).count(), findings), (1, 1), "{file}");
        gate(&folder, &format!("--hakorune ./{binary} --known known.toml")).exits(0);
    }
}

#[test]
fn a_file_is_for_its_own_target_and_modes() {
    let folder = linked();
    let before = folder.read("known.toml");
    for args in [
        "--write-known",
        "--known",
        "--hakorune ./base --mode strict --write-known",
        "--hakorune ./base --mode strict --known",
    ] {
        gate(&folder, &format!("{args} known.toml")).exits(2).says("was written for hakorune");
    }
    assert_eq!(folder.read("known.toml"), before);
    gate(&folder, "--hakorune ./base --mode default --mode strict --write-known known.toml").exits(0);
    gate(&folder, "--hakorune ./base --mode strict --known known.toml").exits(0);
}

#[test]
fn a_program_that_the_file_lacks_is_judged() {
    let folder = linked();
    folder.program("corpus/new.hako", "print(1)");
    gate(&folder, "--hakorune ./base --known known.toml").exits(0).says("programs have changed");
    gate(&folder, "--hakorune ./base --known known.toml --programs 100").exits(3).says("rewrite it with --write-known");
    folder.program("corpus/new.hako", "local i = 0 loop(i < 1) { i = 1 continue }");
    let finding = gate(&folder, "--hakorune ./base --known known.toml --json").exits(1).finding();
    assert_eq!(finding["inputs"], serde_json::json!(["corpus/new.hako"]));
}

#[test]
fn only_a_program_that_is_right_no_longer_fails() {
    let folder = linked();
    folder.compiler("refusing", "--act refuse --on continue");
    gate(&folder, "--hakorune ./right --known known.toml").exits(0).says("no longer fail");
    gate(&folder, "--hakorune ./refusing --known known.toml").exits(0).says("are now refused").lacks("no longer fail");
    folder.wrapper("killed", "grep -q continue program.hako && kill -KILL $$");
    gate(&folder, "--hakorune ./killed --known known.toml")
        .exits(3)
        .says("are now inconclusive")
        .lacks("no longer fail");
}

#[test]
fn a_link_or_a_pipe_is_written_through() {
    let folder = Folder::new();
    folder.write("real/.keep", "");
    symlink("real/known.toml", folder.path("link")).unwrap();
    for _ in 0..2 {
        gate(&folder, "--programs 0 --write-known link").exits(0);
        assert!(folder.path("link").is_symlink() && folder.read("real/known.toml").contains("format = 2"));
    }
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    std::thread::scope(|threads| {
        let reader = threads.spawn(|| folder.read("pipe"));
        gate(&folder, "--programs 0 --write-known pipe").exits(0);
        assert_eq!(reader.join().unwrap(), folder.read("link"));
    });
    assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
}

#[test]
fn format_1_gates_and_migrates_with_its_links() {
    let folder = Folder::new();
    folder.write("known.toml", FORMAT_1.replace("issue = \"\"", LINK).replacen("/7", "/6", 1));
    folder.compiler("same", "--sequential-phis --act wrong --on '6 / d'");
    folder.compiler("worse", "--act abort --on 'old = x'");
    folder.compiler("picky", "--act refuse --on else --strict");
    gate(&folder, "--hakorune ./same --known known.toml").exits(0).says("format 1");
    gate(&folder, "--hakorune ./worse --known known.toml").exits(1);
    gate(&folder, "--hakorune ./picky --known known.toml --mode strict").exits(1);
    gate(&folder, "--hakorune ./picky --known known.toml --mode strict --mode default").exits(3);
    gate(&folder, "--write-known known.toml").exits(2).says("was written for a binary");

    gate(&folder, "--hakorune ./same --write-known known.toml").exits(0);
    let file = folder.read("known.toml");
    assert!(["format = 2", "example.org/6", "example.org/7"].iter().all(|text| file.contains(text)), "{file}");
    folder.write("known.toml", file.replace("format = 2", "format = 3"));
    gate(&folder, "--hakorune ./same --known known.toml").exits(2).says("this is format 3");
}

#[test]
fn a_corpus_file_may_have_the_name_of_a_built_in_one() {
    let folder = Folder::new();
    folder.compiler("head", "--act wrong --on loop");
    folder.program("corpus/swap.hako", "local i = 0 loop(i < 1) { i = 1 }");
    gate(&folder, "--hakorune ./head --programs 0 --write-known known.toml").exits(0);
    gate(&folder, "--hakorune ./head --known known.toml").exits(0);
}

#[test]
fn the_refusal_of_a_file_that_was_edited_is_not_green() {
    let folder = linked();
    folder.compiler("refusing", "--act refuse --on 1234");
    folder.program("corpus/new.hako", "print(1234)");
    gate(&folder, "--hakorune ./refusing --known known.toml").exits(3).says("--write-known");
    gate(&folder, "--hakorune ./refusing --known known.toml --allow-refusals").exits(0);
}

#[test]
fn format_1_excuses_no_more_than_it_says() {
    let folder = Folder::new();
    folder.compiler("same", "--sequential-phis --act wrong --on '6 / d'");
    folder.write("strict.toml", FORMAT_1.replace("is evaluated\"", "is evaluated (strict mode)\""));
    gate(&folder, "--hakorune ./same --known strict.toml --mode strict").exits(0);
    gate(&folder, "--hakorune ./same --known strict.toml --mode default --mode strict").exits(3);

    folder.write("known.toml", FORMAT_1);
    folder.script("no-mir", r#"right "$1""#);
    gate(&folder, "--hakorune ./no-mir --known known.toml").exits(3).says("--allow-unchecked-mir");
}
