//! Which failures make one finding, and which findings of an earlier run are those of today.

use serde_json::{Value as Json, json};

use crate::Folder;

fn inputs(report: &Json) -> Vec<Json> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["inputs"].clone()).collect()
}

#[test]
fn bugs_of_two_operators_have_two_ids_and_the_variants_of_one_have_one_folder() {
    let folder = Folder::new();
    folder.compiler("inner", "--act wrong");
    folder.wrapper("head", r#"grep -q '1 << 1\|"a".length() << 0\|1 >> 1' program.hako && exec "$HERE/inner" "$@""#);
    folder.program("in/a.hako", "print(\"a\".length() << 0)");
    folder.program("in/b.hako", "print(1 << 1)");
    folder.program("in/c.hako", "print(1 >> 1)");
    let report = folder.run("check in --hakorune ./head --out out --json").exits(1).json();
    assert_eq!(inputs(&report), [json!(["in/a.hako", "in/b.hako"]), json!(["in/c.hako"])]);
    assert_eq!(std::fs::read_dir(folder.path("out/findings")).unwrap().count(), 2);
    let alone = folder.run("check in/b.hako --hakorune ./head --json").exits(1).finding();
    assert_eq!(alone["id"], report["findings"][0]["id"]);
}

#[test]
fn a_regression_never_has_the_id_of_a_bug_that_base_has_too() {
    let folder = Folder::new();
    folder.compiler("inner", "--act wrong");
    folder.wrapper("base", r#"grep -q '7 % 4' program.hako && exec "$HERE/inner" "$@""#);
    folder.wrapper("head", r#"grep -q '7 % 4\|8 % 5' program.hako && exec "$HERE/inner" "$@""#);
    folder.program("old.hako", "print(7 % 4)");
    folder.program("corpus/new.hako", "print(8 % 5)");
    let open = folder.run("check old.hako --hakorune ./base --json").exits(1).finding();
    let regression = folder.run("gate --hakorune ./head --base ./base --programs 0 --json").exits(1).finding();
    assert!(open["title"] == regression["title"] && open["id"] != regression["id"], "{open} {regression}");
}

/// `data/format-1.results.json` was written by the first release, whose ids came from the words of titles.
#[test]
fn findings_of_the_first_release_are_matched_by_their_programs() {
    let folder = Folder::new();
    folder.write("old/results.json", include_str!("../data/format-1.results.json"));
    let old = folder.run("report old --json").exits(1).json();
    let fault = old["target"].as_str().unwrap().rsplit(' ').next().unwrap();
    let now = folder.run(&format!("run --programs 200 --fault {fault} --previous old --json")).exits(1).json();
    let (changes, before) = (&now["changes"], old["findings"][0]["id"].as_str().unwrap());
    let (id, listed) = (&changes["renamed"][before], |fate: &str| changes[fate].as_array().unwrap().clone());
    assert!(now["findings"].as_array().unwrap().iter().any(|finding| finding["id"] == *id), "{changes}");
    assert!(listed("open").contains(id) && !listed("new").contains(id) && listed("gone").is_empty(), "{changes}");
}

#[test]
fn mir_that_calls_an_extern_which_the_vm_lacks_is_not_right() {
    let folder = Folder::new();
    folder.compiler("inner", "");
    let script = r#"if grep -q 1234 program.hako; then case "$*" in
        *--no-optimize*) ;;
        *--emit*) "$HERE/inner" "$@"
          exec sed -i 's/"name":"print","type":"Global"/"name":"env.console.log","type":"Extern"/' mir.json;;
        *) echo '[vm/error] Invalid instruction: extern function: Unknown: env.console.log' >&2; exit 1;;
        esac; fi"#;
    folder.wrapper("head", script);
    folder.program("p.hako", "print(1234)");
    let finding = folder.run("check p.hako --hakorune ./head --json").exits(1).finding();
    assert!(
        finding["blame"] == "optimizer" && finding["title"] == "The MIR calls an extern that the VM lacks",
        "{finding}"
    );
}
