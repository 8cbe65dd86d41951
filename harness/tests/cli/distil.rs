//! `distil`, and the gate on the suite that it writes.

use crate::Folder;

#[test]
fn a_distilled_suite_is_nearly_all_right_and_catches_a_regression() {
    let folder = Folder::new();
    folder.compiler("base", "--act wrong --on continue");
    folder.run("distil --hakorune ./base --programs 160 --keep 30 --out suite.toml").exits(0).says("30 right programs");
    let suite: toml::Table = folder.read("suite.toml").parse().unwrap();
    let programs = suite["program"].as_array().unwrap();
    let having = |text: &str| -> Vec<_> {
        let with_it = programs.iter().filter(|program| program["source"].as_str().unwrap().contains(text));
        with_it.map(|program| program["name"].as_str().unwrap()).collect()
    };
    assert_eq!(having("continue"), ["wrong/0"]);
    assert!(!having("input0").is_empty() && having("Work.probe").len() > 50);

    folder.wrapper("head", r#"grep -q continue program.hako && exec "$HERE/base" "$@"; exec "$HERE/worse" "$@""#);
    folder.compiler("worse", "--act multiply --on %");
    folder.run("gate --hakorune ./head --base ./base --suite suite.toml --fail-fast --no-reduce").exits(1);
}

#[test]
fn it_overwrites_only_a_suite_and_wants_a_binary_that_counts() {
    let folder = Folder::new();
    folder.compiler("plain", "");
    folder.write("notes.toml", "mine = 1");
    folder.run("distil --hakorune ./plain --out notes.toml").exits(2).says("will not be overwritten");
    folder.run("distil --hakorune ./plain --coverage ./plain --out suite.toml").exits(2).says("instrument-coverage");
    folder.run("distil --out suite.toml").exits(2).says("one binary");
}
