//! The parser and the printer on every source file of Hakorune's own tree.

#[path = "../../../model/lang/tests/tree/mod.rs"]
mod tree;

use std::process::Command;

use hakofuzz_lang::{MethodKind, ParseErrorKind, Program, parse_alone};

fn has_syntax_error(program: &Program) -> bool {
    let mut causes = program.unsupported().map(|(_, cause)| cause).chain(program.obstacle);
    causes.any(|cause| program.explain(cause).kind == ParseErrorKind::Syntax)
}

/// Asks Hakorune's parser, which sees a file only after its `using` lines have been taken out.
fn hakorune_parses(text: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("using ")).collect();
    std::fs::write(folder.path().join("file.hako"), lines.join("\n")).unwrap();
    let mut command = Command::new(std::env::var_os("HAKORUNE").unwrap());
    command.args(["--dump-ast", "file.hako"]).current_dir(&folder);
    command.envs([("NYASH_DISABLE_PLUGINS", "1"), ("NYASH_MACRO_DISABLE", "1"), ("NYASH_FEATURES", "stage3,rune")]);
    command.output().unwrap().status.success()
}

#[test]
#[cfg_attr(
    not(all(hakorune, hakorune_tree)),
    ignore = "set HAKORUNE to the path of a Hakorune binary, and HAKORUNE_TREE to that of its source"
)]
fn all_that_hakorune_parses_is_read_and_prints_as_it_was_read() {
    let root = std::env::var_os("HAKORUNE_TREE").unwrap();
    let (mut files, mut methods, mut supported) = (0, 0, 0);
    for entry in walkdir::WalkDir::new(&root).into_iter().filter_entry(|entry| entry.file_name() != "target") {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "hako") || !path.is_file() {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let Some(program) = parse_alone(&text).ok().filter(|program| !has_syntax_error(program)) else {
            assert!(!hakorune_parses(&text), "{}", path.display());
            continue;
        };
        let again = parse_alone(&program.to_string()).unwrap();
        assert_eq!(tree::outline(&again), tree::outline(&program), "{}", path.display());
        files += 1;
        let is_under = |folder: &str| path.strip_prefix(&root).unwrap().starts_with(folder);
        if ["lang/src", "tools", "apps"].into_iter().any(is_under) && !is_under("apps/tests") {
            for method in program.methods.values().filter(|method| method.kind != MethodKind::Initialiser) {
                methods += 1;
                supported += usize::from(method.verbatim.is_none());
            }
        }
    }
    println!("{files} files read; {supported} of {methods} real methods supported");
    assert!(files > 0 && 100 * supported >= 97 * methods);
}
