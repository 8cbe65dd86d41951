//! Files with `using`.

use std::path::PathBuf;

use crate::Folder;

/// A tree whose program prints 2, through a module that imports a neighbour.
fn tree() -> Folder {
    let folder = Folder::new();
    folder.write("tree/hako.toml", "[modules]\n'my.sums' = 'src/sums.hako'");
    folder
        .write("tree/src/sums.hako", "using \"./digits.hako\" as D\nstatic box Sums { f(x) { return D.last(x) + 1 } }");
    folder.write("tree/src/digits.hako", "static box Digits { last(x) { return x % 9 } }");
    folder.write("tree/app/main.hako", "using my.sums as S\nstatic box Main { main() { print(S.f(1234)) return 0 } }");
    folder
}

fn listing(folder: &Folder) -> Vec<PathBuf> {
    hakofuzz::input::hako_files(&[folder.path("tree")]).0
}

#[test]
fn the_root_is_found_above_the_file_or_given() {
    let folder = tree();
    assert_eq!(folder.run("eval tree/app/main.hako").exits(0).out, "2\n");
    folder.write("away/main.hako", folder.read("tree/app/main.hako"));
    for command in ["eval", "check", "lower", "analyze", "reduce", "promote"] {
        folder.run(&format!("{command} away/main.hako --root tree")).exits(0);
    }
    assert_eq!(folder.run("eval corpus/main.hako").exits(0).out, "2\n");
    folder.run("check away --root nowhere").exits(2).says("nowhere: No such file");
}

#[test]
fn an_error_names_the_file_that_has_it() {
    let folder = tree();
    folder.write("tree/src/digits.hako", "static box Digits {\n  last(x) { return x % }\n}");
    folder.run("check tree/app").exits(2).says("syntax error").says("src/digits.hako:2:");
    std::fs::remove_file(folder.path("tree/src/digits.hako")).unwrap();
    for command in ["check", "eval"] {
        let ran = folder.run(&format!("{command} tree/app/main.hako")).exits(2);
        ran.says("src/sums.hako:1:").says("there is no such file");
    }
    folder.write("tree/hako.toml", "\n[modules");
    folder.run("check tree/app").exits(2).says("hako.toml: TOML parse error at line 2");
}

#[test]
fn a_binary_compiles_the_file_where_it_lies() {
    let folder = tree();
    let before = listing(&folder);
    folder.compiler("right", "");
    folder.run("check tree/app --hakorune ./right").exits(0).says("1 compared");
    folder.run("gate --corpus tree --programs 0 --hakorune ./right --base ./right").exits(0);
    folder.write("hakofuzz.toml", "[targets.mine]\ncommand = './right'");
    folder.run("check tree/app --target mine").exits(0).says("1 compared");
    assert_eq!(listing(&folder), before);
}

#[test]
fn a_finding_needs_no_other_file() {
    let folder = tree();
    folder.compiler("wrong", "--act multiply");
    let finding = folder.run("check tree/app --hakorune ./wrong --json").exits(1).finding();
    assert_eq!(finding["inputs"][0], "tree/app/main.hako");
    assert!(finding["unreduced"].is_null() && !finding["source"].as_str().unwrap().contains("using"), "{finding}");
    let reduced = folder.run("reduce tree/app/main.hako --hakorune ./wrong").exits(1).out;
    assert_eq!(finding["source"], reduced);
    std::fs::remove_dir_all(folder.path("tree")).unwrap();
    folder.run(&format!("check {} --hakorune ./wrong", finding["reproducer"])).exits(1);
}

#[test]
fn a_failure_that_needs_the_imports_is_kept_with_a_command_that_shows_it() {
    let folder = tree();
    folder.wrapper("wrong", r#"[ $# = 1 ] && grep -q using "$1" && echo 777"#);
    let finding = folder.run("check tree/app --hakorune ./wrong --json").exits(1).finding();
    assert_eq!(finding["title"], "Wrong output in `main.hako`, with imports");
    assert!(finding["unreduced"].as_str().unwrap().contains("only where it lies"));
    let mut shell = std::process::Command::new("sh");
    let shown = shell.arg("-c").arg(finding["command"].as_str().unwrap()).current_dir(folder.path("")).output();
    assert_eq!(shown.unwrap().stdout, b"777\n2\n");
}

#[test]
fn an_imported_file_that_reaches_outside_counts_for_its_importer() {
    let folder = tree();
    folder.write("tree/src/digits.hako", "static box Digits { last(x) { return 1 } open() { return new FileBox() } }");
    folder.compiler("right", "");
    folder.run("check tree/app --hakorune ./right").exits(2).says("--allow-outside").says("src/digits.hako:1");
}
