//! Commands from `hakofuzz.toml`.

use crate::{BINARY, Folder};

#[test]
fn a_configured_command_runs_without_a_shell() {
    let folder = Folder::new();
    folder.script("fake", r#"[ "$2" = '$(touch x) ;' ] && [ "$MODE" = slow ] && echo 5; exit 77"#);
    folder.write("hakofuzz.toml", "\u{feff}[targets.other]\r\ncommand = './fake'\r\n\targs = ['{file}', '$(touch x) ;']\r\nenv = { MODE = 'slow' }");
    folder.program("right.hako", "print(5)");
    folder.program("wrong.hako", "print(6)");
    let report = folder.run("check right.hako wrong.hako --target other --no-reduce --json").exits(1).json();
    assert_eq!(
        (&report["findings"][0]["target"], &report["findings"][0]["inputs"]),
        (&"other".into(), &serde_json::json!(["wrong.hako"]))
    );
    folder.run("check right.hako --target absent").exits(2).says("the file has: other");
    folder.write("hakofuzz.toml", "[targets.other]\ncomand = 'x'");
    folder.run("check right.hako --target other").exits(2).says("line 2").says("comand");
}

#[test]
fn a_command_that_dies_or_misses_a_trap_is_a_finding() {
    let table = [
        ("print(5) return 0", "echo 5; kill -SEGV $$", 1),
        ("print(5) return 0", "echo 5; exit 139", 1),
        ("print(5) return 139", "echo 5; exit 139", 0),
        ("print(5) print(1 / 0)", "echo 5", 1),
        ("print(5) print(1 / 0)", "echo 5; exit 1", 0),
        ("print(5) print(1 / 0)", "echo 5; echo 'cannot divide' >&2; exit 70", 0),
        ("print(5) print(1 / 0)", "echo 5; exit 70", 3),
        ("print(5) return 0", "echo 5; echo 'cannot go on' >&2; exit 70", 1),
        ("print(5) print(1 / 0)", "echo 5; echo 'heap corrupted' >&2; exit 139", 1),
        ("print(5) return 0", "echo 5; echo 'thread panicked at a.rs:1:1' >&2", 1),
        ("print(5) return 0", "echo 'panicked at a.rs:1:1: no such shape' >&2; exit 101", 1),
        ("print(5) return 127", "echo 5; echo '[WARN] config: not found' >&2; exit 127", 0),
    ];
    for (body, script, code) in table {
        let folder = Folder::new();
        folder.script("fake", script);
        folder.write("hakofuzz.toml", "targets.other = { command = './fake', refusals = ['no such shape'] }");
        folder.program("p.hako", body);
        let ran = folder.run("check p.hako --target other --no-reduce");
        assert_eq!(ran.code, code, "{body} on {script}: {ran:?}");
    }
}

#[test]
fn a_command_is_found_on_the_users_path() {
    let folder = Folder::new();
    folder.write("bin/.keep", "");
    folder.executable("bin/helper", &format!(r#"exec '{BINARY}' eval "$1""#));
    folder.executable("bin/mycompiler", r#"exec helper "$1""#);
    folder.write("hakofuzz.toml", "targets.mine.command = 'mycompiler'");
    let path = format!("{}:/usr/bin:/bin", folder.path("bin").display());
    assert!(folder.command("run --programs 4 --target mine").env("PATH", path).output().unwrap().status.success());
    folder.run("run --target mine").exits(3).says("cannot start mycompiler");
}

#[test]
fn runs_of_different_commands_under_one_name_are_not_mixed() {
    let folder = Folder::new();
    folder.compiler("fake", "");
    for (shard, env) in [(1, "1"), (2, "2")] {
        folder.write("hakofuzz.toml", format!("[targets.other]\ncommand = './fake'\nenv = {{ LEVEL = '{env}' }}"));
        folder.run(&format!("run --programs 20 --target other --shard {shard}/2 --out {shard}")).exits(0);
    }
    folder.run("report 1 2").exits(2).says("another command of that name");
    folder.run("run --target other --out 1 --resume").exits(2).says("another command of that name");
}
