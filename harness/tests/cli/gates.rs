//! `gate`, on the built-in targets and on stand-ins with known bugs.

use hakofuzz::lowering::faults::FAULTS;

use crate::Folder;

/// Stand-ins that get every program with one of these words wrong, or refuse it.
fn compilers() -> Folder {
    let folder = Folder::new();
    let wrong = |words: &str, code| format!(r#"grep -qE '{words}' "$1" && exit {code}; right "$1""#);
    folder.stand_in("base", &wrong("continue|break", 9));
    folder.stand_in("fixed", &wrong("continue", 9));
    folder.stand_in("worse", &wrong("continue|break|%", 9));
    folder.stand_in("different", &wrong("continue|break", 8));
    folder.stand_in(
        "picky",
        &format!(
            r#"grep -q else "$1" && {{ echo 'MIR compilation error: no else' >&2; exit 1; }}; {}"#,
            wrong("continue|break", 9)
        ),
    );
    folder
}

#[test]
fn the_built_in_gate_is_green_and_red_for_every_fault() {
    let folder = Folder::new();
    folder.run("gate").exits(0).says("0 failing");
    for fault in &FAULTS {
        folder.run(&format!("gate --programs 1500 --no-reduce --fault {}", fault.name)).exits(1);
    }
}

#[test]
fn only_what_is_worse_than_base_fails() {
    let folder = compilers();
    let gate = |args: &str| folder.run(&format!("gate --programs 0 --budget 40 --base ./base --hakorune {args}"));
    gate("./base").exits(0).says("wrong in both");
    gate("./fixed").exits(0).says("HEAD fixed").says("corpus/capture.hako");
    let source = gate("./worse --json").exits(1).json()["findings"][0]["source"].to_string();
    assert!(source.contains('%') && !source.contains("continue") && source.len() < 200, "{source}");
    gate("./picky").exits(1).says("Newly refused: no else");
    gate("./picky --allow-refusals").exits(0);
}

#[test]
fn a_known_findings_file_excuses_exactly_what_it_lists() {
    let folder = compilers();
    let gate = |args: &str| folder.run(&format!("gate --no-reduce --hakorune {args}"));
    gate("./base --programs 6 --write-known known.toml").exits(0);
    gate("./base --known known.toml").exits(0);
    gate("./fixed --known known.toml").exits(0).says("no longer fail");
    gate("./worse --known known.toml").exits(1);
    gate("./different --known known.toml").exits(1);
    gate("./picky --known known.toml").exits(1).says("Newly refused");

    let linked = folder.read("known.toml").replacen("issue = \"\"", "issue = \"https://example.org/7\"", 1);
    folder.write("known.toml", format!("\u{feff}{}", linked.replace('\n', "\r\n")));
    gate("./base --write-known known.toml").exits(0);
    assert_eq!(folder.read("known.toml"), linked);

    folder.program("corpus/new.hako", "loop { break }\n    return 0");
    gate("./base --known known.toml").exits(0).says("programs have changed");
    gate("./base --known known.toml --programs 200").exits(3).says("programs have changed");
}

/// `data/format-1.known.toml` was written by the first release, and must open in every later one.
#[test]
fn a_known_findings_file_of_format_1_opens_whole() {
    let folder = Folder::new();
    folder.write("known.toml", include_str!("../data/format-1.known.toml"));
    let file = hakofuzz::gate::KnownFile::read(&folder.path("known.toml")).unwrap();
    assert!(
        file.programs().any(|program| program.name == "corpus/swap.hako" && program.source.contains("local old = x"))
    );
}

#[test]
fn bisect_gives_the_exit_codes_of_git() {
    let folder = compilers();
    folder.program("p.hako", "if 1 % 2 { print(1) } else { }\n    return 0");
    for (binary, code) in
        [("./base", 0), ("./worse", 1), ("./picky", 125), ("./picky --refusal-is-bad", 1), ("./missing", 125)]
    {
        folder.run(&format!("gate --bisect p.hako --hakorune {binary}")).exits(code);
    }
}
