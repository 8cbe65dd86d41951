//! What a gate does once HEAD differs: stop early, name fixes, accept regressions, and remember BASE.

use serde_json::{Value as Json, json};

use crate::Folder;

const GATE: &str = "gate --hakorune ./head --base ./base";

/// A suite of programs that can share a process. Those with these numbers hold `%`.
fn suite(folder: &Folder, size: usize, with_remainder: &[usize]) {
    let program = |n| {
        let value = if with_remainder.contains(&n) { format!("{n} % 7") } else { n.to_string() };
        format!(
            "[[program]]\nname = \"{n}\"\nsource = '''\nstatic box Work {{\n  run() {{\n    print({value})\n    return 0\n  }}\n}}\n\
             static box Main {{\n  main() {{\n    return Work.run()\n  }}\n}}\n'''\n"
        )
    };
    folder.write("suite.toml", format!("format = 1\n{}", (0..size).map(program).collect::<String>()));
}

/// The failing programs of the suite in a report.
fn failing(report: &Json) -> Vec<String> {
    let inputs =
        report["findings"].as_array().unwrap().iter().flat_map(|finding| finding["inputs"].as_array().unwrap());
    let mut names: Vec<_> = inputs.map(|name| name.as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn a_red_gate_stops_at_the_same_program_for_any_number_of_jobs() {
    let folder = Folder::new();
    suite(&folder, 600, &(0..600).step_by(9).collect::<Vec<_>>());
    folder.compiler("base", "");
    folder.compiler("head", "--act wrong --on ' % 7)'");
    let run = |args: &str| {
        failing(
            &folder.run(&format!("{GATE} --suite suite.toml --programs 300 --no-reduce --json {args}")).exits(1).json(),
        )
    };
    assert_eq!(run("--fail-fast --jobs 4"), ["suite/0"]);
    let (few, all) = (run("--jobs 1"), run("--keep-going"));
    assert!((6..12).contains(&few.len()) && all.len() > 20, "{few:?} {all:?}");
    assert_eq!(run("--jobs 4"), few);
    folder.run(&format!("{GATE} --suite suite.toml --fail-fast")).exits(1).says("--keep-going");
}

#[test]
fn every_file_of_the_corpus_is_judged_however_many_regress() {
    let folder = Folder::new();
    (0..15).for_each(|n| folder.program(&format!("corpus/{n}.hako"), &format!("print(1234 + {n})")));
    folder.compiler("base", "");
    folder.compiler("head", "--act wrong --on 1234");
    assert_eq!(folder.run(&format!("{GATE} --programs 0 --no-reduce --json")).exits(1).json()["failing"], 15);
}

#[test]
fn a_regression_that_needs_two_programs_in_one_file_is_red() {
    let folder = Folder::new();
    suite(&folder, 600, &[]);
    folder.compiler("base", "");
    folder.compiler("head", "--act wrong --on 'run_of1()'");
    folder.run(&format!("{GATE} --suite suite.toml --programs 8 --no-reduce")).exits(1).says("run_of1");
    folder.run("gate --hakorune ./head --base ./head --suite suite.toml --programs 8").exits(0);

    // To accept that is not to accept that one of them is wrong by itself.
    let gate = |args: &str| folder.run(&format!("{GATE} --suite suite.toml --programs 8 --no-reduce {args}"));
    gate("--accept accepted.toml").exits(0);
    gate("--known accepted.toml").exits(0);
    let accepted: toml::Table = folder.read("accepted.toml").parse().unwrap();
    let number = accepted["finding"][0]["program"][0]["name"].as_str().unwrap().trim_start_matches("suite/");
    folder.compiler("head", &format!("--act wrong --on 'print({number})'"));
    assert!(failing(&gate("--known accepted.toml --json").exits(1).json()).contains(&format!("suite/{number}")));
}

#[test]
fn the_printed_command_accepts_those_regressions_and_no_others() {
    let folder = Folder::new();
    folder.program("my corpus/first.hako", "print(1234)");
    folder.program("my corpus/second.hako", "print(5678)");
    folder.compiler("base", "");
    let gate = |head: &str, args: &str| {
        folder.compiler("head", head);
        folder.run(&format!("{GATE} --programs 0 --corpus 'my corpus' {args}"))
    };
    let accept = |head: &str, args: &str| {
        let command = gate(head, &format!("--json {args}")).exits(1).json()["accept"].take();
        folder
            .run(
                &shlex::try_join(shlex::split(command.as_str().unwrap()).unwrap()[1..].iter().map(String::as_str))
                    .unwrap(),
            )
            .exits(0);
    };
    gate("--act wrong --on 1234", "").exits(1).says("--corpus 'my corpus' --accept accepted.toml");
    accept("--act wrong --on 1234", "--fail-fast --out red");
    let known = "--known accepted.toml";
    gate("--act wrong --on 1234", known).exits(0).says("1 regression is accepted");
    for head in ["--act wrong --on 5678", "--act abort --on 1234", "--act refuse --on 1234"] {
        gate(head, known).exits(1);
    }

    folder.write("accepted.toml", folder.read("accepted.toml").replace("issue = \"\"", "issue = \"#7\""));
    accept("--act refuse --on 5678", known);
    gate("--act refuse --on 5678", known).exits(0);
    gate("--act wrong --on 1234", known).exits(0);
    assert!(folder.read("accepted.toml").contains("#7"));
}

#[test]
fn a_whole_known_findings_file_waives_too_and_is_rewritten_by_the_printed_command() {
    let folder = Folder::new();
    folder.program("corpus/first.hako", "print(1234)");
    folder.compiler("base", "");
    folder.compiler("head", "--act wrong --on 1234");
    folder.run("gate --programs 0 --hakorune ./base --write-known known.toml").exits(0);
    folder.run(&format!("{GATE} --programs 0 --known known.toml")).exits(1);
    folder.run("gate --hakorune ./head --known=known.toml").exits(1).says("./head --write-known known.toml\n");
    folder.run("gate --hakorune ./head --write-known known.toml").exits(0);
    folder.run(&format!("{GATE} --programs 0 --known known.toml")).exits(0);
}

#[test]
fn the_printed_rewrite_tests_each_mode_that_the_file_records() {
    let folder = Folder::new();
    folder.program("corpus/first.hako", "print(1234)");
    folder.compiler("head", "");
    folder.run("gate --programs 0 --hakorune ./head --mode default --mode strict --write-known known.toml").exits(0);
    folder.compiler("head", "--act wrong --on 1234");
    let rewrite = "--hakorune ./head --mode strict --mode default --write-known known.toml";
    folder.run("gate --hakorune ./head --known known.toml").exits(1).says(rewrite);
    folder.run(&format!("gate {rewrite}")).exits(0);
}

#[test]
fn fixes_are_listed_under_the_id_that_a_check_of_base_gives() {
    let folder = Folder::new();
    folder.program("corpus/first.hako", "print(1234 << 2)");
    folder.compiler("base", "--act wrong --on '<<'");
    folder.compiler("head", "");
    let id = folder.run("check corpus --hakorune ./base --json").exits(1).finding()["id"].take();
    let fixed = folder.run(&format!("{GATE} --programs 0 --json")).exits(0).json()["fixed"].take();
    assert_eq!((&fixed[0]["id"], &fixed[0]["programs"], &fixed[1]), (&id, &json!(["corpus/first.hako"]), &Json::Null));
    folder.run(&format!("{GATE} --programs 0")).exits(0).says(id.as_str().unwrap()).says("retest");
}

#[test]
fn a_bug_of_base_that_a_change_unmasks_is_told_from_a_new_one() {
    let folder = Folder::new();
    folder.program("corpus/first.hako", "print((1234 / 2) << 2)");
    folder.compiler("buggy", "--act wrong --on '<<'");
    folder.compiler("refusing", "--act refuse");
    let refuses_division = r#"grep -q / program.hako && exec "$HERE/refusing" "$@""#;
    folder.compiler("head", "--act wrong --on '<<'");
    for (rest, unmasked) in [(r#"exec "$HERE/buggy" "$@""#, 1), ("", 0)] {
        folder.wrapper("base", &format!("{refuses_division}\n{rest}"));
        let report = folder.run(&format!("{GATE} --programs 0 --json")).exits(1).json();
        assert_eq!(report["unmasked"].as_object().unwrap().len(), unmasked, "{report}");
        assert_eq!(report["notes"].to_string().contains("BASE has too"), unmasked == 1);
    }
}

#[test]
fn the_cache_spares_base_its_work_and_changes_no_verdict() {
    let folder = Folder::new();
    suite(&folder, 600, &[3]);
    folder.compiler("inner", "");
    folder.wrapper("base", r#"echo >> "$HERE/calls"; exec "$HERE/inner" "$@""#);
    folder.compiler("head", "");
    let calls = |args: &str, code| {
        folder.write("calls", "");
        folder.run(&format!("{GATE} --suite suite.toml --programs 6 {args}")).exits(code);
        folder.read("calls").len()
    };
    let (first, second) = (calls("", 0), calls("", 0));
    assert!(second * 3 < first, "{first} {second}");
    assert_eq!(calls("--no-cache", 0), first);

    // The script is the same, and what it runs is not.
    folder.compiler("head", "--act wrong --on ' % 7)'");
    calls("", 1);
    folder.compiler("inner", "--act wrong --on ' % 7)'");
    calls("", 0);
}

#[test]
fn a_suite_file_with_a_mistake_is_refused_by_name() {
    let folder = Folder::new();
    folder.compiler("head", "");
    let program = "[[program]]\nname = \"a\"\nsource = \"  print(1)\"\n";
    let files = [
        ("format = 2".to_owned(), "this is format 2"),
        ("format = 1".to_owned(), "no [[program]]"),
        (format!("format = 1\n{program}{program}"), "two programs are named \"a\""),
        (format!("format = 1\n{program}check = \"mir\""), "line 5"),
        (format!("format = 1\n{}", program.replace("(1)", "(1")), "suite/a"),
        (format!("format = 1\n{}", program.replace("1", "new FileBox()")), "suite/a"),
    ];
    for (text, cause) in files {
        folder.write("suite.toml", text);
        for base in ["", "--base ./head"] {
            folder.run(&format!("gate --hakorune ./head {base} --suite suite.toml --programs 1")).exits(2).says(cause);
        }
    }
}
