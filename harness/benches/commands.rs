//! Each command as a user runs it, on inputs of two sizes. With `HAKORUNE` set, also on that binary.

mod inputs;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use divan::Bencher;
use inputs::Growth;

fn hakofuzz(dir: &Path, args: &str) -> Output {
    let output = Command::new(env!("CARGO_BIN_EXE_hakofuzz"))
        .args(shlex::split(args).unwrap())
        .current_dir(dir)
        .output()
        .unwrap();
    std::assert_matches!(output.status.code(), Some(0 | 1), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// Times a command in a fresh folder that `prepare` has filled.
fn time(bencher: Bencher, args: &str, prepare: impl FnOnce(&Path)) {
    let dir = tempfile::tempdir().unwrap();
    prepare(dir.path());
    bencher.bench_local(|| hakofuzz(dir.path(), args));
}

macro_rules! on_one_program {
    ($($name:ident => $args:literal;)*) => {$(
        #[divan::bench(args = inputs::sizes(), sample_count = 3)]
        fn $name(bencher: Bencher, size: (Growth, usize)) {
            time(bencher, $args, |dir| {
                fs::write(dir.join("p.hako"), inputs::program(size)).unwrap();
                fs::write(dir.join("p.json"), hakofuzz(dir, "lower p.hako --emit mir-json").stdout).unwrap();
            });
        }
    )*};
}

on_one_program! {
    eval => "eval p.hako";
    eval_json => "eval p.json";
    lower => "lower p.hako --emit mir-json";
    check => "check p.hako";
    analyze => "analyze p.hako";
}

#[divan::bench(args = [(1, 20_000), (1, 200_000), (2, 200_000)], sample_count = 3)]
fn run(bencher: Bencher, (jobs, programs): (u32, u32)) {
    time(bencher, &format!("run --seed 424242 --jobs {jobs} --programs {programs}"), |_| {});
}

#[divan::bench(args = [1_000, 10_000], sample_count = 3)]
fn check_files(bencher: Bencher, files: u32) {
    time(bencher, "check in", |dir| _ = hakofuzz(dir, &format!("gen --seed 424242 --programs {files} --out in")));
}

#[divan::bench(args = [1_000, 10_000], sample_count = 3)]
fn gate(bencher: Bencher, programs: u32) {
    time(bencher, &format!("gate --programs {programs}"), |_| {});
}

#[divan::bench(args = [10, 100, 1_000], sample_count = 3)]
fn reduce(bencher: Bencher, loops: usize) {
    let write = |dir: &Path| fs::write(dir.join("p.hako"), inputs::program((Growth::Loops, loops))).unwrap();
    time(bencher, "reduce p.hako --fault break-loop-drops-carriers", write);
}

#[divan::bench(args = [4, 40], sample_count = 3)]
fn report(bencher: Bencher, runs: u32) {
    let dirs: Vec<_> = (0..runs).map(|seed| seed.to_string()).collect();
    let run = |dir: &Path| {
        dirs.iter().for_each(|seed| {
            _ = hakofuzz(dir, &format!("run --seed {seed} --out {seed} --programs 200 --fault phantom-carrier"))
        })
    };
    time(bencher, &format!("report {}", dirs.join(" ")), run);
}

#[divan::bench(sample_count = 1)]
fn faults(bencher: Bencher) {
    time(bencher, "faults --seed 424242", |_| {});
}

#[divan::bench(args = [100, 1_000], sample_count = 3)]
fn run_on_a_corpus(bencher: Bencher, files: u32) {
    time(bencher, "run --programs 1000 --corpus in", |dir| generate(dir, files));
}

/// Fills the folder `in` with programs of the mix for a binary.
fn generate(dir: &Path, files: u32) {
    hakofuzz(dir, &format!("gen --seed 424242 --programs {files} --profile hakorune --out in"));
}

/// The path in an environment variable, as a word of a command.
fn tool(variable: &str) -> String {
    format!("'{}'", std::path::absolute(std::env::var(variable).unwrap()).unwrap().display())
}

/// Times a command on the binary.
fn time_on_hakorune(bencher: Bencher, args: &str, prepare: impl FnOnce(&Path)) {
    time(bencher, &format!("{args} --hakorune {}", tool("HAKORUNE")), prepare);
}

/// Leaves the results of a run on the binary in the folder `earlier`.
fn run_earlier(dir: &Path, programs: u32) {
    hakofuzz(dir, &format!("run --seed 424242 --programs {programs} --out earlier --hakorune {}", tool("HAKORUNE")));
}

#[divan::bench(args = ["--no-reduce", ""], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn run_hakorune(bencher: Bencher, option: &str) {
    time_on_hakorune(bencher, &format!("run --seed 424242 --programs 1000 {option}"), |_| {});
}

#[divan::bench(args = ["--no-reduce", ""], sample_count = 1, ignore = cfg!(not(all(hakorune, hakorune_native))))]
fn run_native(bencher: Bencher, option: &str) {
    let args = format!("run --seed 424242 --programs 1000 --native {} {option}", tool("HAKORUNE_NATIVE"));
    time_on_hakorune(bencher, &args, |_| {});
}

#[divan::bench(args = [30, 300], sample_count = 1, ignore = cfg!(not(all(hakorune, hakorune_coverage))))]
fn run_with_coverage(bencher: Bencher, programs: u32) {
    let args = format!("run --seed 424242 --programs {programs} --coverage {}", tool("HAKORUNE_COVERAGE"));
    time_on_hakorune(bencher, &args, |_| {});
}

#[divan::bench(args = [20, 200], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn run_from_an_earlier_one(bencher: Bencher, programs: u32) {
    time_on_hakorune(bencher, "run --programs 1 --start-from earlier", |dir| run_earlier(dir, programs));
}

#[divan::bench(args = [20, 200], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn retest(bencher: Bencher, programs: u32) {
    time_on_hakorune(bencher, "retest earlier", |dir| run_earlier(dir, programs));
}

#[divan::bench(args = [20, 200], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn check_on_hakorune(bencher: Bencher, files: u32) {
    time_on_hakorune(bencher, "check in", |dir| generate(dir, files));
}

#[divan::bench(args = [10, 100], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn reduce_on_hakorune(bencher: Bencher, loops: usize) {
    let write = |dir: &Path| fs::write(dir.join("p.hako"), inputs::program((Growth::Loops, loops))).unwrap();
    time_on_hakorune(bencher, "reduce p.hako", write);
}

#[divan::bench(args = [200, 2_000], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn gate_against_a_base(bencher: Bencher, programs: u32) {
    time_on_hakorune(bencher, &format!("gate --no-cache --programs {programs} --base {}", tool("HAKORUNE")), |_| {});
}

#[divan::bench(args = [200, 2_000], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn write_known(bencher: Bencher, programs: u32) {
    time_on_hakorune(bencher, &format!("gate --programs {programs} --write-known known.toml"), |_| {});
}

#[divan::bench(args = [100, 1_000], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn distil(bencher: Bencher, programs: u32) {
    time_on_hakorune(bencher, &format!("distil --programs {programs} --keep 50 --out suite.toml"), |_| {});
}

#[divan::bench(args = [100, 1_000], sample_count = 1, ignore = cfg!(not(hakorune)))]
fn audit(bencher: Bencher, files: u32) {
    time_on_hakorune(bencher, "audit in --no-cache --no-reduce", |dir| generate(dir, files));
}

fn main() {
    divan::main();
}
