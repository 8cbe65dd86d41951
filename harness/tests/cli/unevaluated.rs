//! Files that the reference cannot evaluate are compared with their `.expected`, or with BASE.

use serde_json::json;

use crate::{Folder, STAND_IN};

const LAMBDA: &str = "local mystery = fn(x) { return x }\n    print(mystery(1234))";
const OUTSIDE: &str = "local mystery = new FileBox()\n    print(1234)";
const UNPARSED: &str = "mystery(\"1234";
const GATE: &str = "gate --corpus in --programs 0 --base ./base --hakorune ./head";

impl Folder {
    /// Writes a stand-in with `options` that takes any file with a `mystery` for a `main` with this body. The body is
    /// expanded by the shell.
    fn reader(&self, name: &str, body: &str, options: &str) {
        let rewrite = format!(r#"echo "static box Main {{ main() {{ {body} }} }}" > program.hako"#);
        let log = format!("echo >> '{}'", self.path("reached").display());
        let stand_in = format!(r#"exec '{STAND_IN}' --on 1234 {options} -- "$@""#);
        self.executable(name, &format!("grep -q mystery program.hako && {log} && {rewrite}\n{stand_in}"));
    }
}

fn with_file(body: &str) -> Folder {
    let folder = Folder::new();
    folder.program("in/file.hako", body);
    folder
}

#[test]
fn files_of_one_name_have_a_finding_each() {
    let folder = with_file(LAMBDA);
    folder.write("in/other/file.hako", folder.read("in/file.hako") + "// another\n");
    ["in/file.expected", "in/other/file.expected"].iter().for_each(|name| folder.write(name, "1234"));
    folder.reader("wrong", "print(5)", "");
    let report = folder.run("check in --hakorune ./wrong --json").exits(1).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 2);
}

#[test]
fn a_carriage_return_in_the_output_matches_one_in_the_file() {
    let folder = with_file(LAMBDA);
    folder.write("in/file.expected", "a\r\nb\n");
    folder.reader("right", r#"print('a\\\\r') print('b')"#, "");
    folder.run("check in --hakorune ./right").exits(0);
}

#[test]
fn a_file_is_compared_with_its_expected_output() {
    let folder = with_file(LAMBDA);
    folder.reader("right", "print(1234) return 9", "");
    folder.run("check in --hakorune ./right").exits(2).says("in/file.hako:");
    folder.write("in/file.expected", "1234");
    folder.run("check in --hakorune ./right").exits(0).says("their `.expected` files:\n         in/file.hako\n");
    folder.run("check in").exits(2).says("1 file was skipped");

    folder.reader("wrong", "print(1234)", "--act wrong");
    let ran = folder.run("check in --hakorune ./wrong --json --out found").exits(1);
    let finding = ran.finding();
    assert_eq!(ran.json()["unevaluated"], json!({"expected-file": ["in/file.hako"]}));
    assert_eq!(finding["title"], "`file.hako` does not run as its `.expected` file says");
    assert_eq!(finding["actual"], "777\n1234\n(end of main)\n");
    assert_eq!(finding["source"], folder.read("in/file.hako"));
    for report in ["report.md", "report.html", "junit.xml"] {
        let text = folder.read(&format!("found/{report}"));
        assert!(text.contains("1 file cannot be evaluated") && text.contains("Not reduced"), "{text}");
    }
    let reproducer = finding["reproducer"].as_str().unwrap();
    folder.run(&format!("gate --bisect {reproducer} --hakorune ./wrong")).exits(1);
    folder.run(&format!("gate --bisect {reproducer} --hakorune ./right")).exits(0);
    folder.run("reduce in/file.hako --hakorune ./wrong").exits(1).says("not reduced");
}

#[test]
fn its_mir_still_meets_the_ssa_oracle() {
    let folder = with_file(LAMBDA);
    folder.write("in/file.expected", "1234\n");
    folder.reader("latent", "print(1234)", "--act latent");
    assert_eq!(folder.run("check in --hakorune ./latent --json").exits(1).finding()["oracle"], "ssa");
}

#[test]
fn an_expected_file_that_contradicts_the_reference_is_bad_input() {
    let folder = with_file("print(1)");
    folder.write("in/file.expected", "2\n");
    folder.run("check in").exits(2).says("in/file.expected: the reference prints something else");
}

#[test]
fn a_gate_holds_head_to_what_base_does() {
    let (plain, failing) = (("print(1234) return 5", ""), ("print(1234 / 0)", ""));
    let varying = ("print(1234) print($$)", "");
    for (base, head, code, remark) in [
        (plain, plain, 0, "compared with BASE's output and exit code:\n         in/file.hako"),
        (plain, ("print(1235) return 5", ""), 1, "`file.hako` does not run as it does in BASE"),
        (plain, ("print(1234) return 6", ""), 1, "exit code 6 in place of exit code 5"),
        (plain, (plain.0, "--act latent"), 1, "ssa: "),
        (plain, (plain.0, "--act refuse"), 1, "Newly refused"),
        (plain, (plain.0, "--act abort"), 1, "killed by signal"),
        (plain, failing, 1, "Division by zero"),
        (plain, varying, 1, "does not run as it does in BASE"),
        ((plain.0, "--act refuse"), plain, 0, "BASE does not run them to their end"),
        (failing, failing, 0, "wrong in both"),
        (failing, plain, 0, "HEAD fixed 1"),
        (varying, varying, 0, "differs from run to run:\n         in/file.hako"),
        (varying, (varying.0, "--act abort"), 1, "killed by signal"),
    ] {
        let folder = with_file(LAMBDA);
        folder.reader("base", base.0, base.1);
        folder.reader("head", head.0, head.1);
        folder.run(GATE).says(remark).exits(code);
    }
}

#[test]
fn a_file_that_may_reach_outside_runs_only_if_that_is_allowed() {
    for body in [OUTSIDE, UNPARSED] {
        let folder = with_file(body);
        folder.reader("base", "print(1234)", "");
        folder.reader("head", "print(1235)", "");
        folder.run(GATE).exits(0).says("--allow-outside").says("in/file.hako:");
        folder.write("in/file.expected", "1234\n");
        for command in ["check in", "reduce in/file.hako", "gate --corpus in --programs 0"] {
            folder.run(&format!("{command} --hakorune ./base")).exits(2).says("--allow-outside");
        }
        assert!(!folder.path("reached").exists());
        folder.run("check in --hakorune ./base --allow-outside").exits(0).says("1 compared");
        folder.run(&format!("{GATE} --allow-outside")).exits(1);
    }
}

#[test]
fn a_known_findings_file_never_runs_such_a_file_by_itself() {
    let folder = with_file(OUTSIDE);
    folder.write("in/file.expected", "1234\n");
    folder.reader("head", "print(1235)", "");
    let gate = "gate --programs 0 --hakorune ./head";
    folder.run(&format!("{gate} --corpus in --allow-outside --write-known known.toml")).exits(0);
    folder.run(&format!("{gate} --corpus in --allow-outside --known known.toml")).exits(0).says("wrong in both");
    std::fs::remove_file(folder.path("reached")).unwrap();
    folder.run(&format!("{gate} --known known.toml")).exits(0);
    assert!(!folder.path("reached").exists());
}

#[test]
fn the_built_in_lowerings_skip_what_is_beyond_them_by_name() {
    let folder = with_file(r#"local m = %{"a" => 1} print(m.get("a"))"#);
    folder.run("check in").exits(2).says("maps, which the built-in lowerings do not take").says("0 findings");
    for command in ["lower", "analyze", "reduce"] {
        folder.run(&format!("{command} in/file.hako")).exits(2).says("in/file.hako: ").says("maps");
    }
}

#[test]
fn check_counts_the_methods_that_are_supported() {
    let folder = Folder::new();
    folder.write("in/library.hako", "static box Library { f() { return 1 } g() { return fn(x) { return x } } }");
    folder.program("in/main.hako", "print(1)");
    let methods = &folder.run("check in --json").exits(0).json()["methods"];
    assert_eq!((&methods["total"], &methods["supported"]), (&json!(3), &json!(2)));
    assert_eq!(methods["unsupported"].as_object().unwrap().values().collect::<Vec<_>>(), [1]);
    folder.run("check in").says("The reference supports 2 of 3 methods (66.7%)");
}
