//! `--native`, with stand-ins for the back end and its tools.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use hakofuzz::target::{Native, Settings};
use serde_json::{Value as Json, json};

use crate::engines::passes_the_suite;
use crate::{BINARY, Folder, Ran, STAND_IN};

const NATIVE: &str = "--hakorune ./hakorune --native back";
const COMMON: &str = "--bug holds-numbers --bug numbers-for-booleans";

/// Prints a string after a number, a boolean, and a remainder.
const REMAINDER: &str = "local a = 7\n    print(a)\n    print(\"x\")\n    print(a > 1)\n    print(a % 4)";

impl Folder {
    /// A folder with a faithful compiler, tools, and a back end in `back` that has these bugs.
    fn with_a_back_end(bugs: &str) -> Self {
        let folder = Self::new();
        folder.compiler("hakorune", "");
        folder.back_end("back", bugs);
        fs::create_dir(folder.path("tools")).unwrap();
        folder.llvm("tools/opt", 19);
        folder.llvm("tools/llc", 19);
        folder.executable("tools/cc", &format!("exec '{STAND_IN}' --part cc -- \"$@\""));
        folder.executable("tools/stdbuf", "[ \"$1\" = --version ] || { shift; _STDBUF_O=L exec \"$@\"; }");
        folder
    }

    fn back_end(&self, name: &str, bugs: &str) {
        self.write(&format!("{name}/libhako_llvmc_ffi.so"), bugs);
        self.write(&format!("{name}/libnyash_kernel.a"), "");
        let log = format!("echo $$ \"$@\" >> '{}'", self.path("driver.log").display());
        self.executable(
            &format!("{name}/ny-llvmc"),
            &format!("{log}\nexec '{STAND_IN}' --part driver {bugs} -- \"$@\""),
        );
    }

    fn llvm(&self, name: &str, version: u32) {
        self.executable(name, &format!("echo LLVM version {version}.0.1\necho 'calling init: /lib/libLLVM.so' >&2"));
    }

    /// Runs a command that has no other tools than the folder's, and checks that it leaves nothing behind.
    fn natively(&self, args: &str) -> Ran {
        let mut command = self.command(args);
        command
            .env("PATH", self.path("tools"))
            .env_remove("NYASH_NY_LLVM_OPT_TOOL")
            .env_remove("NYASH_NY_LLVM_LLC_TOOL");
        let ran = Ran::of(command);
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0);
        ran
    }

    /// How often the driver was asked to link.
    fn links(&self) -> usize {
        self.read("driver.log").matches("--emit exe").count()
    }
}

fn titles(report: &Json) -> Vec<&str> {
    let mut titles: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap()).collect();
    titles.sort_unstable();
    titles
}

/// The engine looks for its tools on the `PATH`, so this test starts itself again with the stand-ins there.
#[test]
fn the_engine_passes_the_suite_of_all_engines() {
    if let Some(folder) = std::env::var_os("FOLDER_WITH_A_BACK_END").map(PathBuf::from) {
        return passes_the_suite(
            &Native::probe(&folder.join("hakorune"), &folder.join("back"), &Settings::default()).unwrap(),
        );
    }
    let (folder, mut command) = (Folder::with_a_back_end(""), Command::new(std::env::current_exe().unwrap()));
    command.args(["--exact", "native::the_engine_passes_the_suite_of_all_engines"]).env_clear();
    command.env("PATH", folder.path("tools")).env("FOLDER_WITH_A_BACK_END", folder.path(""));
    Ran::of(command).exits(0).says("1 passed");
}

#[test]
fn a_missing_or_old_tool_stops_the_work_and_says_what_to_install() {
    let folder = Folder::with_a_back_end("");
    folder.program("p.hako", "print(1)");
    let check = || folder.natively(&format!("check p.hako {NATIVE}"));
    check().exits(0).says("LLVM 19").says("1 compared");
    for (file, advice) in [
        ("tools/opt", "Install LLVM 15"),
        ("tools/llc", "Install LLVM 15"),
        ("tools/cc", "Install a C compiler"),
        ("back/libnyash_kernel.a", "Name the folder"),
    ] {
        fs::rename(folder.path(file), folder.path("away")).unwrap();
        check().exits(3).says(file.rsplit('/').next().unwrap()).says(advice).lacks("refus");
        fs::rename(folder.path("away"), folder.path(file)).unwrap();
    }
    let mut small_stack = Command::new("sh");
    small_stack
        .args(["-c", &format!("ulimit -S -s 6000; exec '{BINARY}' check p.hako {NATIVE}")])
        .current_dir(folder.path(""));
    Ran::of(small_stack).exits(3).says("ulimit -s 8192");
    folder.executable("back/ny-llvmc", "echo '[llvm-route/trace] stage=llc result=fail' >&2; exit 1");
    check().exits(3).says("`llc` has failed").says("llvm-19");
    folder.back_end("back", "");
    folder.llvm("tools/llc", 14);
    check().exits(3).says("`llc` is of LLVM 14, which is too old");
    folder.llvm("tools/llc-16", 16);
    check().exits(0).says("LLVM 16");
}

#[test]
fn each_stage_gets_its_own_blame_and_the_report_has_a_command_that_shows_it() {
    let folder = Folder::with_a_back_end("--bug wrong-remainder --bug invalid-division");
    folder.compiler("hakorune", "--bad-optimizer");
    for (name, operator) in [("a", "%"), ("b", "/"), ("c", "-")] {
        folder.program(&format!("in/{name}.hako"), &format!("local a = 9\n    print(1)\n    print(a {operator} 2)"));
    }
    let report = folder.natively(&format!("check in {NATIVE} --json")).exits(1).json();
    let finding =
        |input: &str| report["findings"].as_array().unwrap().iter().find(|it| it["inputs"][0] == input).unwrap();
    assert_eq!(
        ["in/a.hako", "in/b.hako", "in/c.hako"].map(|it| &finding(it)["blame"]),
        ["backend", "backend", "optimizer"]
    );
    assert_eq!(
        finding("in/b.hako")["title"],
        "Invalid LLVM IR: '%value' defined with type 'i1' but expected 'i64', in arithmetic"
    );

    let wrong = finding("in/a.hako");
    assert_eq!((&wrong["statements"], &wrong["modes"]), (&json!(1), &json!(["native"])));
    let shown =
        Command::new("sh").args(["-c", wrong["command"].as_str().unwrap()]).current_dir(folder.path("")).output();
    let shown = String::from_utf8(shown.unwrap().stdout).unwrap();
    assert!(!shown.is_empty() && wrong["actual"].as_str().unwrap().starts_with(&shown), "{shown}\n{wrong}");
}

#[test]
fn a_common_misprint_is_reported_once_and_hides_no_other_bug() {
    let folder = Folder::with_a_back_end(&format!("{COMMON} --bug wrong-remainder"));
    folder.program("in/order.hako", "print(1)\n    print(\"x\")");
    folder.program("in/order-too.hako", "print(\"x\")\n    print(1 + 2)\n    print(\"y\")");
    folder.program("in/boolean.hako", "print(1 < 2)\n    print(\"x\")");
    folder.program("in/remainder.hako", REMAINDER);
    let report = folder.natively(&format!("check in {NATIVE} --json")).exits(1).json();
    let expected = [
        "The executable holds back some of its lines, so that they come out of order or are lost",
        "The executable is wrong, with `%`",
        "The executable prints a boolean as 1 or 0",
    ];
    assert_eq!(titles(&report), expected);
    assert!(folder.natively(&format!("reduce in/remainder.hako {NATIVE}")).exits(1).out.contains('%'));
}

#[test]
fn a_refusal_is_counted_by_its_reason_whatever_the_vm_does_and_its_litter_is_removed() {
    let folder = Folder::with_a_back_end("--bug refuses-negation");
    folder.program("p.hako", "local a = 1\n    print(-a)");
    let reason = "back end: `unop` in `main` (unknown_op)";
    folder.natively(&format!("check p.hako {NATIVE}")).exits(3).says("0 compared, 1 refused").says(reason);
    folder.natively(&format!("reduce p.hako {NATIVE}")).exits(3).says(reason);
    for line in folder.read("driver.log").lines() {
        assert!(!fs::exists(format!("/tmp/hako_pure_gen_{}.ll", line.split(' ').next().unwrap())).unwrap());
    }
}

#[test]
fn a_failure_that_only_the_shortcut_shows_is_no_finding_and_no_pass() {
    let folder = Folder::with_a_back_end("--bug wrong-in-the-host");
    folder.program("p.hako", REMAINDER);
    let doubt = "not in that way by upstream's own route";
    folder.natively(&format!("check p.hako {NATIVE}")).exits(3).says("1 inconclusive; 0 failing").says(doubt);
    folder.natively(&format!("reduce p.hako {NATIVE}")).exits(3).says(doubt);
}

#[test]
fn what_the_host_cannot_run_is_linked() {
    let folder = Folder::with_a_back_end("--bug kills-the-host");
    folder.program("in/a.hako", REMAINDER);
    folder.program("in/b.hako", "print(1)");
    folder.natively(&format!("check in {NATIVE} --jobs 1")).exits(0).says("2 compared");
    assert_eq!(folder.links(), 2, "the probe, and the one program");

    folder.back_end("back", COMMON);
    folder.executable("tools/llc", "echo LLVM version 19.0.1");
    folder
        .natively(&format!("check in/a.hako {NATIVE} --no-reduce"))
        .exits(1)
        .says("without libLLVM")
        .says("prints a boolean");
}

#[test]
fn a_run_links_only_what_it_reports_and_is_the_same_for_any_jobs() {
    let folder = Folder::with_a_back_end(&format!("{COMMON} --bug wrong-remainder"));
    let run = |jobs| {
        folder.natively(&format!("run {NATIVE} --programs 120 --jobs {jobs} --out {jobs} --json")).exits(1).json()
    };
    let one = run(1);
    assert!(titles(&one).iter().any(|title| title.contains("`%`")) && one["compared"].as_u64() > Some(50), "{one}");
    assert_eq!(folder.links(), 1 + titles(&one).len());
    let counts =
        |report: &Json| Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|it| it["count"].clone()));
    let two = run(2);
    assert_eq!((titles(&one), counts(&one)), (titles(&two), counts(&two)));
}

#[test]
fn a_gate_is_red_for_a_new_bug_in_a_program_that_was_misprinted_before() {
    let folder = Folder::with_a_back_end(&format!("{COMMON} --bug wrong-remainder"));
    folder.back_end("base", COMMON);
    folder.compiler("base/hakorune", "");
    folder.program("in/p.hako", REMAINDER);
    let gate = |args: &str| folder.natively(&format!("gate --programs 0 --corpus in --no-reduce --no-cache {args}"));
    gate(&format!("{NATIVE} --base base/hakorune")).exits(1).says("backend-");
    gate(&format!("{NATIVE} --base ./hakorune --base-native base")).exits(1);
    gate(&format!("{NATIVE} --base ./hakorune")).exits(0).says("BASE has HEAD's back end");

    folder.back_end("back", &format!("{COMMON} --bug refuses-negation"));
    folder.program("in/q.hako", "local a = 1\n    print(-a)");
    assert_eq!(gate(&format!("{NATIVE} --base base/hakorune --json")).exits(1).finding()["blame"], "backend");

    gate("--hakorune ./hakorune --native base --write-known known.toml").exits(0);
    gate("--hakorune ./hakorune --native base --known known.toml").exits(0);
    gate(&format!("{NATIVE} --known known.toml")).exits(1);
}

#[test]
fn a_retest_sees_past_misprints_and_needs_the_back_end() {
    let folder = Folder::with_a_back_end(&format!("{COMMON} --bug wrong-remainder"));
    folder.program("p.hako", REMAINDER);
    let id = folder.natively(&format!("check p.hako {NATIVE} --no-reduce --out first --json")).exits(1).finding()["id"]
        .take();
    let status =
        |args: &str| folder.natively(&format!("retest first {args} --mode default --json")).json()[0]["status"].take();
    assert_eq!(status(NATIVE), "open");
    assert_eq!(status("--hakorune ./hakorune"), "unknown");
    folder.back_end("back", COMMON);
    assert_eq!(status(NATIVE), "fixed");

    let promote = format!("promote first/findings/{} --smoke smoke.sh", id.as_str().unwrap());
    folder.natively(&promote).exits(2).says("the bug is the back end's");
}
