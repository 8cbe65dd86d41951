//! Each stage on 1,000 generated programs (`small`), and on one program of 10,000 loops (`large`).

#[allow(dead_code, reason = "the other benchmark uses the rest")]
mod inputs;

use divan::Bencher;
use divan::counter::ItemsCount;
use hakofuzz::Case;
use hakofuzz::generate::Generator;
use hakofuzz::ir::json::{read_mir, write_mir};
use hakofuzz::ir::mir::Interpreter;
use hakofuzz::lang::{Evaluator, parse};
use hakofuzz::lowering::{Allocator, Analysis, Lowered, Lowerer};
use hakofuzz::oracles::{boundary, equivalence, joinir, ownership, regions, ssa, types};
use hakofuzz::runtime::Limits;

const SIZES: [&str; 2] = ["small", "large"];
const SEED: u64 = 424_242;

struct Input {
    case: Case,
    source: String,
    lowered: Lowered,
    json: String,
}

fn time<T>(bencher: Bencher, size: &str, mut stage: impl FnMut(&Input) -> T) {
    let generated = |index| {
        let mut case = Case::default();
        Generator::default().seeded(SEED, index, 0, &[], &mut case);
        case
    };
    let large = || Case::parse(inputs::program((inputs::Growth::Loops, 10_000)), Limits::DEFAULT).unwrap();
    let cases = if size == "small" { (0..1_000).map(generated).collect() } else { vec![large()] };
    let inputs = cases.into_iter().map(|case| {
        let mut lowerer = Lowerer::new(Allocator::JoinSpace, None);
        lowerer.lower(&case.program, &Analysis::of(&case.program)).unwrap();
        let lowered = lowerer.into_lowered();
        Input { source: case.source().into_owned(), json: write_mir(&lowered.mir), lowered, case }
    });
    let inputs: Vec<_> = inputs.collect();
    bencher
        .counter(ItemsCount::new(inputs.len()))
        .bench_local(|| inputs.iter().for_each(|input| _ = divan::black_box(stage(input))));
}

#[divan::bench]
fn generate(bencher: Bencher) {
    let (mut generator, mut case) = (Generator::default(), Case::default());
    bencher
        .counter(ItemsCount::new(1_000usize))
        .bench_local(|| (0..1_000).for_each(|index| _ = generator.seeded(SEED, index, 0, &[], &mut case)));
}

macro_rules! stages {
    ($($name:ident($state:pat = $start:expr, $input:ident) => $stage:expr;)*) => {$(
        #[divan::bench(args = SIZES, sample_count = 10)]
        fn $name(bencher: Bencher, size: &str) {
            let $state = &mut $start;
            time(bencher, size, |$input| $stage);
        }
    )*};
}

stages! {
    parse_source(_ = (), input) => parse(&input.source);
    read_json(_ = (), input) => read_mir(&input.json);
    evaluate(evaluator = Evaluator::default(), input) => evaluator.run(&input.case.program, &[], Limits::DEFAULT, &mut ()).end;
    lower((analysis, lowerer) = (Analysis::default(), Lowerer::default()), input) => {
        analysis.compute(&input.case.program);
        lowerer.lower(&input.case.program, analysis)
    };
    interpret(interpreter = Interpreter::default(), input) => interpreter.run(&input.lowered.mir, &[], Limits::DEFAULT).end;
    oracle_ssa(checker = ssa::Checker::default(), input) => checker.check(&input.lowered.mir);
    oracle_region(checker = regions::Checker::default(), input) => {
        input.lowered.fragments.iter().map(|fragment| checker.check(fragment, Allocator::JoinSpace, &mut Vec::new())).last()
    };
    oracle_boundary(_ = (), input) => boundary::check(&input.case.program, &input.lowered);
    oracle_ownership(_ = (), input) => ownership::check(&input.case.program, &input.lowered);
    oracle_joinir(_ = (), input) => joinir::check(&input.case.program, &input.lowered, &input.case.expected().into(), Limits::DEFAULT);
    oracle_type(_ = (), input) => types::check(&input.lowered.mir, Limits::DEFAULT);
    oracle_equivalence(_ = (), input) => equivalence::check(&input.lowered.mir, &input.lowered.mir);
    oracle_determinism(_ = (), input) => hakofuzz::oracles::determinism::check(&input.lowered.mir, &input.lowered.mir);
    oracle_output(_ = (), input) => hakofuzz::oracles::output::compare(&input.case.expected().into(), &input.case.expected().into());
}

fn main() {
    divan::main();
}
