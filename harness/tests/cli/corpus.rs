//! `run --corpus` and `gen --corpus`: seeds from whole programs, and from the methods of a code base.

use hakofuzz::Case;
use hakofuzz::campaign::Campaign;
use hakofuzz::input::hako_files;
use hakofuzz::runtime::Limits;
use hakofuzz::sources::{Resolver, Seeds};

use crate::Folder;
use crate::audit::code_base;

const COUNTER: &str = "static box Counter {
  count(n) {
    local i = 0
    loop(i < n) { i = i + 4711 }
    return i
  }
}
";

/// The text of each seed that is made from a method below `src`.
fn method_seeds(folder: &Folder, jobs: usize) -> Vec<String> {
    let (files, _) = hako_files(&[folder.path("src")]);
    let seeds = Seeds::read(&files, &Resolver::default(), &Campaign::pool(jobs).unwrap());
    seeds.methods.iter().map(|seed| seed.program().to_string()).collect()
}

/// What the one seed whose `main` has this call prints.
#[track_caller]
fn output_of(seeds: &[String], call: &str) -> String {
    let calls = |seed: &&String| seed.split_once("static box Main").unwrap().1.contains(call);
    let found: Vec<_> = seeds.iter().filter(calls).collect();
    assert_eq!(found.len(), 1, "{call} in {seeds:#?}");
    Case::parse(found[0].clone(), Limits::DEFAULT).unwrap().output
}

#[test]
fn each_method_with_a_loop_or_an_if_becomes_a_closed_program() {
    let folder = code_base("");
    let seeds = method_seeds(&folder, 1);
    assert_eq!(seeds, method_seeds(&folder, 4));
    assert_eq!(seeds.len(), 7);
    for seed in &seeds {
        assert!(["using", "hostbridge.", "env."].iter().all(|word| !seed.contains(word)), "{seed}");
        assert!(Case::parse(seed.clone(), Limits::DEFAULT).unwrap().is_sound(), "{seed}");
    }
}

#[test]
fn a_seed_takes_several_branches_and_prints_what_the_method_changes() {
    let folder = code_base("");
    let tally = "static box Tally { note(seen, n) { if n == 7 { seen.set(\"sevens\", 41 + 1) } } }";
    folder.write("src/tally.hako", tally);
    let seeds = method_seeds(&folder, 1);
    let counted = output_of(&seeds, "Report.count_line(");
    assert!(counted.contains("no count\n") && counted.contains("count: "), "{counted}");
    let discarded = output_of(&seeds, "Report.discard(");
    assert!(discarded.contains("1\n"), "{discarded}");
    assert!(output_of(&seeds, "Tally.note(").contains("42\n"));
}

#[test]
fn a_whole_program_is_one_seed_and_copies_of_a_method_count_once() {
    let folder = Folder::new();
    folder.write(
        "src/whole.hako",
        COUNTER.replace("4711", "2") + "static box Main { main() { print(Counter.count(3)) } }",
    );
    let generate = || folder.run("gen --corpus src").exits(0);
    generate().says("1 from whole files, 0 from methods").lacks("not used");
    folder.write("src/counter.hako", COUNTER);
    folder.write("src/copy.hako", COUNTER.replace("Counter", "Copy").replace("count", "copied"));
    folder.write("src/plain.hako", "static box Plain { one() { return 1 } }");
    generate().says("1 from whole files, 1 from methods").says("1 of 4 corpus files are not used");
}

#[test]
fn a_corpus_without_a_seed_is_bad_input() {
    let folder = Folder::new();
    folder.write("src/endless.hako", "static box Endless { spin() { loop(true) { print(1) } } }");
    let additions = "n = n + 1\n".repeat(100);
    folder.write("src/long.hako", format!("static box Long {{ add(n) {{ if n > 0 {{ {additions} }} return n }} }}"));
    folder.write("src/broken.hako", "static box Broken { f( { }");
    folder.run("gen --corpus src").exits(2).says("no such method with a loop or an `if`");
}

#[test]
fn methods_are_mutated_and_packaged_even_if_their_box_is_main() {
    for name in ["Counter", "Main"] {
        let folder = Folder::new();
        folder.write("src/counter.hako", COUNTER.replace("Counter", name));
        let made = folder.run("gen --corpus src --profile hakorune --programs 300").exits(0).out;
        let mutants: Vec<_> = made.split("// program").filter(|program| program.contains(".count(")).collect();
        assert!(mutants.len() >= 15, "{name}: {}", mutants.len());
        assert!(mutants.iter().any(|mutant| mutant.contains("Work.run()")), "{name}");
    }
}

#[test]
fn a_run_finds_a_bug_that_only_a_method_of_the_corpus_shows() {
    let folder = code_base("--act wrong --on 4711");
    folder.write("src/counter.hako", COUNTER);
    let run = |options: &str| folder.run(&format!("run --programs 100 --no-reduce {options}"));
    run("--hakorune ./good --corpus src").exits(0).says("8 from methods");
    run("--hakorune ./bad").exits(0);
    run("--hakorune ./bad --corpus src/counter.hako").exits(1);
}
