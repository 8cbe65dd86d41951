//! The HTML report in a real browser.

use std::process::Command;

use crate::Folder;
use crate::ranking::with_bugs_of_each_harm;
use crate::reports::hostile_report;

/// A page that works the report in a frame as a reader would, and writes down what it then shows.
const READER: &str = r##"<iframe src="out/report.html"></iframe><pre id="log"></pre><script>
frames[0].frameElement.onload = async () => {
  const page = frames[0].document, log = (...words) => document.getElementById("log").append(words.join(" "), "\n");
  const rows = () => [...page.querySelectorAll("#findings tbody tr")].filter((row) => row.checkVisibility());
  const harms = () => rows().map((row) => row.cells[0].textContent.replace(" in your code", "")).join(", ");
  const sort = (name) => [...page.querySelectorAll("th button")].find((it) => it.textContent === name).click();
  const choose = (name, value) => {
    page.forms.filters.elements[name].value = value;
    page.forms.filters.dispatchEvent(new Event("input"));
    log(name, value + ":", harms(), "(" + page.forms.filters.elements.shown.value + ")");
    page.forms.filters.elements[name].value = "";
  };
  log("at first:", harms());
  sort("Programs"); sort("Programs"); log("commonest first:", harms());
  sort("Harm"); log("by harm:", harms());
  choose("harm", "compiler crash"); choose("stage", "vm"); choose("mode", "no-optimize"); choose("age", "known");
  choose("text", "<<");
  const link = rows()[0].querySelector("a"), card = page.getElementById(link.hash.slice(1));
  const wasOpen = card.open;
  await new Promise((done) => { frames[0].addEventListener("hashchange", done); link.click(); });
  log("opened:", wasOpen, card.open);
  const remark = [...page.querySelectorAll("body > p")].find((it) => it.textContent.startsWith("Since the earlier"));
  log("above remarks:", page.getElementById("findings").offsetTop < remark.offsetTop);
};
</script>"##;

/// A page of the folder, once its scripts have run.
fn shown(folder: &Folder, page: &str) -> String {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --allow-file-access-from-files --virtual-time-budget=10000 --dump-dom";
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap());
    browser.args(flags.split_whitespace()).args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display())).arg(folder.path(page));
    String::from_utf8(browser.output().unwrap().stdout).unwrap()
}

#[test]
#[cfg_attr(not(chromium), ignore = "set CHROMIUM to the path of a Chromium binary")]
fn markup_in_a_program_is_shown_as_text() {
    let dom = shown(&hostile_report().0, "out/report.html");
    assert!(dom.contains("print(\"&lt;/script&gt;&lt;/pre&gt;&lt;img src=x onerror=alert(1)&gt;"), "{dom}");
    assert_eq!(
        (dom.matches("<img").count(), dom.matches("<script").count()),
        (1, 1),
        "the graph, and the table's script"
    );
}

#[test]
#[cfg_attr(not(chromium), ignore = "set CHROMIUM to the path of a Chromium binary")]
fn the_table_of_findings_is_sorted_and_filtered_and_links_to_each() {
    let folder = with_bugs_of_each_harm();
    let report = folder.run("check corpus --hakorune ./head --out first --json").exits(1).json();
    let mut record: serde_json::Value = serde_json::from_str(&folder.read("first/results.json")).unwrap();
    let new: Vec<_> = report["findings"].as_array().unwrap()[1..].iter().map(|finding| &finding["id"]).collect();
    record["changes"] = serde_json::json!({"new": new, "open": {}, "gone": {}});
    folder.write("first/results.json", record.to_string());
    folder.run("report first --out out").exits(1);
    folder.write("reader.html", READER);

    let dom = shown(&folder, "reader.html");
    let log = dom.split_once("<pre id=\"log\">").and_then(|(_, rest)| rest.split_once("</pre>")).unwrap().0;
    let expected = [
        "at first: wrong result, run-time error, compiler crash, invalid IR",
        "commonest first: invalid IR, compiler crash, wrong result, run-time error",
        "by harm: wrong result, run-time error, compiler crash, invalid IR",
        "harm compiler crash: compiler crash (1 of 4)",
        "stage vm: run-time error (1 of 4)",
        "mode no-optimize: wrong result, compiler crash, invalid IR (3 of 4)",
        "age known: wrong result (1 of 4)",
        "text &lt;&lt;: compiler crash (1 of 4)",
        "opened: false true",
        "above remarks: true",
    ];
    assert_eq!(log.lines().collect::<Vec<_>>(), expected);
}
