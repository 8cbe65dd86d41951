//! `gate --bisect`, whose exit codes are read by `git bisect run`.

use crate::Folder;

#[test]
fn each_standing_has_its_exit_code() {
    let folder = Folder::new();
    folder.program("p.hako", "print(7 % 4)\n    return 0");
    let table = [
        ("", "", 0),
        ("--act latent", "", 1),
        ("--act wrong", "", 1),
        ("--act internal-error", "", 1),
        ("--act refuse", "", 125),
        ("--act refuse", "--refusal-is-bad", 1),
        ("--act refuse --strict", "--mode default --mode strict", 125),
        ("--act wrong --strict", "--mode default --mode strict", 1),
        ("--act hang", "--timeout 200ms", 125),
        ("--act hang --only mir", "--timeout 200ms", 125),
        ("--act malformed-mir", "", 125),
        ("--act malformed-mir", "--allow-unchecked-mir", 0),
        (r#"--act wrong --only run --odds 50 --count-in "$HERE/count""#, "", 1),
    ];
    for (options, args, code) in table {
        folder.compiler("head", options);
        let ran = folder.run(&format!("gate --bisect p.hako --hakorune ./head {args}"));
        assert_eq!(ran.code, code, "{options} {args}: {ran:?}");
    }
    folder.run("gate --bisect p.hako --hakorune ./missing").exits(125);
}

#[test]
fn a_mistake_that_every_commit_would_meet_stops_the_bisection() {
    let folder = Folder::new();
    folder.compiler("head", "");
    folder.program("p.hako", "print(1)");
    folder.program("bad.hako", "print(1 +)");
    let mistakes = [
        "gate --bisect p.hako",
        "gate --bisect p.hako --hakorun ./head",
        "gate --bisect=p.hako --hakorune ./head --mode strickt",
        "gate --bisct p.hako --hakorune ./head",
        "gat --bisect p.hako --hakorune ./head",
        "gate --bisect missing.hako --hakorune ./head",
        "gate --bisect bad.hako --hakorune ./head",
    ];
    for args in mistakes {
        folder.run(args).exits(128);
    }
    folder.run("gate --hakorun ./head").exits(2);
}
