//! Results name the user's files.

use serde_json::json;

use crate::Folder;

/// Two failing files, one that passes, one that is refused and two that are skipped.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.program("a/first.hako", "print(1234 % 9)\n    return 0");
    folder.program("b/<second>.hako", "print(1234 % 7)\n    return 0");
    folder.program("a/good.hako", "print(5)");
    folder.program("b/refused.hako", "print(4321)");
    folder.write("a/library.hako", "static box Library { f() { return 1 } }");
    folder.write("b/library.hako", "static box Library { f() { return 2 } }");
    folder.compiler("multiplies", "--act multiply");
    let refuse = "grep -q 4321 program.hako && echo 'MIR compilation error: no such shape' >&2 && exit 1";
    folder.executable("compiler", &format!("{refuse}\nexec '{}' \"$@\"", folder.path("multiplies").display()));
    folder
}

#[track_caller]
fn assert_names_all(folder: &Folder, out: &str) {
    let report: serde_json::Value = serde_json::from_str(&folder.read(&format!("{out}/report.json"))).unwrap();
    assert_eq!(report["findings"][0]["inputs"], json!(["a/first.hako", "b/<second>.hako"]));
    assert_eq!(report["refusals"][0]["files"], json!(["b/refused.hako"]));
    assert_eq!(report["skipped"][0]["files"], json!(["a/library.hako", "b/library.hako"]));
    for (file, texts) in [
        ("report.md", ["```\na/first.hako\nb/<second>.hako\n```", "| 2 | it has no Main.main |"]),
        ("junit.xml", ["a/first.hako\nb/&lt;second&gt;.hako", "<skipped message=\"2 files were skipped\""]),
        ("report.html", ["<li>a/first.hako</li><li>b/&#60;second&#62;.hako</li>", "<li>b/library.hako</li>"]),
    ] {
        let written = folder.read(&format!("{out}/{file}"));
        texts.iter().for_each(|text| assert!(written.contains(text), "no {text:?} in {written}"));
    }
}

const ON_THE_TERMINAL: [&str; 2] =
    ["\n         a/first.hako, b/<second>.hako\n", "      2  it has no Main.main (such as a/library.hako)\n"];

#[test]
fn every_report_of_a_check_names_the_files_and_so_does_a_merge() {
    let folder = folder();
    let whole = folder.run("check a b --hakorune ./compiler --out whole").exits(1);
    assert_names_all(&folder, "whole");
    for part in ["a", "b"] {
        folder.run(&format!("check {part} --hakorune ./compiler --out of-{part}")).exits(1);
    }
    let merged = folder.run("report of-a of-b --out merged").exits(1);
    assert_names_all(&folder, "merged");
    for ran in [whole, merged, folder.run("report whole").exits(1)] {
        ON_THE_TERMINAL.iter().for_each(|text| assert!(ran.out.contains(text), "no {text:?} in {}", ran.out));
    }
}

#[test]
fn a_gate_names_each_copy_of_a_failing_file() {
    let folder = folder();
    folder.write("a/copy.hako", folder.read("a/first.hako"));
    folder.compiler("head", "--act multiply --on 1234");
    folder.run("gate --corpus a --programs 0 --hakorune ./head").exits(1).says("a/copy.hako, a/first.hako\n");
}
