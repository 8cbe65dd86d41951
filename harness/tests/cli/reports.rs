//! Program text and compiler output stay text in every report.

use crate::Folder;

const HOSTILE: &str = "</script></pre><img src=x onerror=alert(1)>]]> ```\u{1b}[2J";

/// A results folder `out`, whose one finding has [`HOSTILE`] in its program and in its output.
pub fn hostile_report() -> (Folder, String) {
    let folder = Folder::new();
    folder.program("p.hako", &format!("local i = 0 loop(i < 2) {{ i = i + 1 }} print(\"{HOSTILE}\" + i)"));
    let summary =
        folder.run("check p.hako --fault loop-variable-not-exported --no-reduce --out \"o'ut; x\"").exits(1).out;
    std::fs::rename(folder.path("o'ut; x"), folder.path("out")).unwrap();
    (folder, summary)
}

#[test]
fn every_format_escapes_what_it_must() {
    let (folder, summary) = hostile_report();
    assert!(!summary.contains('\u{1b}') && summary.lines().count() <= 40, "{summary}");
    let command = summary.lines().find_map(|line| line.strip_prefix("  $ ")).and_then(shlex::split).unwrap();
    assert!(command.last().unwrap().starts_with("o'ut; x/findings/"), "{command:?}");

    let [html, xml, markdown] =
        ["report.html", "junit.xml", "report.md"].map(|name| folder.read(&format!("out/{name}")));
    for page in [&html, &xml] {
        assert!(
            page.contains("onerror") && !page.contains("</script></pre>") && !page.contains("<img src=x"),
            "{page}"
        );
    }
    assert!(!xml.contains('\u{1b}') && !xml.contains("]]>") && xml.contains(r#"failures="1""#), "{xml}");
    assert!(markdown.contains("\n````hako\n") && markdown.contains("\n````diff\n"), "{markdown}");
}

#[test]
fn a_finding_has_its_files_and_its_account() {
    let folder = Folder::new();
    let report =
        folder.run("run --programs 100 --fault loop-params-without-header-phi --out out --json").exits(1).json();
    let [first, finding] = [0, 1].map(|rank| &report["findings"][rank]);
    // Each program near that one passes only if its `break` is not taken, or nothing is printed.
    assert!(first["title"].as_str().unwrap().starts_with("`break` loses"), "{first}");
    assert!(!folder.path(first["reproducer"].as_str().unwrap()).with_file_name("passes.hako").exists());
    let dir = format!("out/findings/{}", finding["id"].as_str().unwrap());
    assert_eq!(finding["reproducer"], format!("{dir}/reduced.hako"));
    for (file, code) in [("reduced", 1), ("original", 1), ("example-1", 1), ("passes", 0)] {
        folder.run(&format!("check {dir}/{file}.hako --no-reduce --fault loop-params-without-header-phi")).exits(code);
    }
    let account = folder.read(&format!("{dir}/README.md"));
    assert!(
        ["`i` is 0 and should be 1", "out of a loop", "Route: P2 break", "With this change it passes"]
            .iter()
            .all(|part| account.contains(part)),
        "{account}"
    );
}

#[test]
fn no_line_of_a_log_is_a_workflow_command_and_no_page_has_a_control_character() {
    let folder = Folder::new();
    folder.script("fake", r"printf '::error::x\n ::warning::y ##[error]z \033[2J\000\n'");
    folder.program("::error::name.hako", "print(1)\n::error::x\u{1b}");
    folder.program("a\n::error::line.hako", "print(\"\n::error::text\u{0}\")");
    for args in ["--out text -v", "--out json --json"] {
        let ran = folder.run(&format!("check . '::error::name.hako' --hakorune ./fake --no-reduce {args}")).exits(1);
        let log = [ran.out, ran.err, folder.run("check p.hako '--\n::error::option'").err].join("\n");
        assert!(log.lines().all(|line| !line.trim_start().starts_with("::")), "{log}");
        assert!(!log.contains(['\u{1b}', '\0']) && !log.contains("##["), "{log}");
    }
    for page in ["report.html", "report.md", "junit.xml"] {
        assert!(!folder.read(&format!("text/{page}")).contains(['\u{1b}', '\0']), "{page}");
    }
}

#[test]
fn many_skipped_files_are_counted_by_reason_with_an_example_each() {
    let folder = Folder::new();
    folder.program("in/good.hako", "print(1)");
    for number in 0..30 {
        folder.program(&format!("in/map{number}.hako"), r#"print(%{"a" => 1})"#);
        folder.write(&format!("in/using{number}.hako"), "using other\nprint(1)");
        folder.write(&format!("in/library{number}.hako"), "static box Library { f() { return 1 } }");
    }
    let ran = folder
        .run("check in --json")
        .exits(2)
        .says("30  outside the supported subset: a `using` that cannot be resolved (such as in/using0.hako:1)");
    let report = ran.json();
    assert!(ran.err.lines().count() == 4 && report["unreadable"] == serde_json::json!([]), "{}", ran.err);
    assert!(report["skipped"].as_array().unwrap().iter().all(|reason| reason["count"] == 30), "{report}");
    folder.run("check in/good.hako in/library0.hako").exits(0).says("in/library0.hako: it has no Main.main");
}

#[test]
fn a_loop_with_a_hundred_exits_is_drawn() {
    let file = format!("'{}/verdicts/hundred-breaks.hako'", crate::DATA);
    Folder::new().run(&format!("analyze {file} --svg")).exits(0).says("</svg>");
}
