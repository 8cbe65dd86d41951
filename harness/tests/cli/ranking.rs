//! The order of findings, and what each says of its harm and its modes.

use serde_json::{Value as Json, json};

use crate::Folder;

/// A compiler with one bug for each of some operators, whose programs are in `corpus`. The worst is the rarest.
pub fn with_bugs_of_each_harm() -> Folder {
    let folder = Folder::new();
    let acts = [("latent", "^"), ("abort", "<<"), ("wrong", ">>")];
    let mut script =
        r#"grep -q ' & ' program.hako && [ "$1" = program.hako ] && { echo '[vm/error] Type error: no' >&2; exit 1; }"#
            .to_owned();
    for (copies, (act, operator)) in [3, 2, 1].into_iter().zip(acts) {
        folder.compiler(act, &format!("--act {act} --on '{operator}'"));
        script += &format!("\ngrep -qF '{operator}' program.hako && exec \"$HERE/{act}\" \"$@\"");
        (0..copies).for_each(|n| folder.program(&format!("corpus/{act}{n}.hako"), &format!("print({n} {operator} 1)")));
    }
    folder.program("corpus/error.hako", "print(6 & 3)");
    folder.wrapper("head", &script);
    folder
}

fn each(report: &Json, key: &str) -> Json {
    report["findings"].as_array().unwrap().iter().map(|finding| finding[key].clone()).collect()
}

#[test]
fn findings_are_ranked_by_harm_and_not_by_frequency() {
    let report = with_bugs_of_each_harm().run("check corpus --hakorune ./head --json").exits(1).json();
    assert_eq!(each(&report, "severity"), json!(["wrong-result", "run-time-error", "compiler-crash", "invalid-ir"]));
    assert_eq!(each(&report, "count"), json!([1, 1, 2, 3]));
}

#[test]
fn what_breaks_the_users_own_code_comes_first() {
    let folder = with_bugs_of_each_harm();
    std::fs::remove_file(folder.path("corpus/wrong0.hako")).unwrap();
    folder.write("suite.toml", "format = 1\n[[program]]\nname = \"a\"\nsource = \"  print(8 >> 1)\"");
    let report = folder.run("gate --hakorune ./head --suite suite.toml --programs 1 --json").exits(1).json();
    let last = report["findings"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["severity"], &last["breaks_own_code"]), (&json!("wrong-result"), &json!(false)));
    assert_eq!(report["findings"][0]["breaks_own_code"], true);
}

#[test]
fn of_equal_harm_the_most_ordinary_program_comes_first() {
    let folder = Folder::new();
    folder.compiler("inner", "--act wrong");
    folder.wrapper("head", r#"grep -q 'else\|4294967296' program.hako && exec "$HERE/inner" "$@""#);
    (0..3).for_each(|n| folder.program(&format!("in/odd{n}.hako"), &format!("print(4294967296 + {n})")));
    folder.program("in/plain.hako", "local a = 1 if a < 0 { print(1) } else { print(a) }");
    let report = folder.run("check in --hakorune ./head --json").exits(1).json();
    assert_eq!(
        each(&report, "title"),
        json!(["Wrong output, with `else`", "Wrong output, with a number beyond 32 bits"])
    );
}

#[test]
fn a_finding_says_in_which_modes_it_shows() {
    let folder = Folder::new();
    folder.compiler("head", "--act wrong --on % --strict");
    folder.program("p.hako", "print(7 % 4)");
    let finding = folder.run("check p.hako --hakorune ./head --mode strict --out out --json").exits(1).finding();
    assert_eq!(finding["modes"], json!(["strict", "planner-required"]));
    assert!(folder.read("out/report.md").contains("It is right in: default, no-optimize, fast-vm, round-trip."));
}

#[test]
fn the_harm_to_the_users_file_is_its_own_and_not_that_of_its_reduced_program() {
    let folder = Folder::new();
    folder.compiler("head", "--act multiply --on %");
    let body = "local a = 1 % 1\n    print(a)\n    print(1 / (a - 1))";
    folder.program("p.hako", body);
    let finding = folder.run("check p.hako --hakorune ./head --json").exits(1).finding();
    assert!(finding["severity"] == "run-time-error" && finding["breaks_own_code"] == true, "{finding}");

    folder.write("suite.toml", format!("format = 1\n[[program]]\nname = \"a\"\nsource = \'\'\'  {body}\'\'\'"));
    let report = folder.run("gate --hakorune ./head --suite suite.toml --programs 1 --json").exits(1).json();
    assert!(
        each(&report, "severity").as_array().unwrap().iter().all(|severity| severity == "wrong-result"),
        "{report}"
    );
}
