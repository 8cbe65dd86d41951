//! Small closed programs that put a method to work.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use hakofuzz_core::Limits;
use hakofuzz_lang::{Case, MethodId, MethodKind, Program, quoted};
use xxhash_rust::xxh3::xxh3_128;

use crate::closed::{Callees, Recording, Steps, call_of};
use crate::datum::Datum;
use crate::run::{Bench, Effects};
use crate::search::{Effort, Kinds, Sample, explore};
use crate::{Examples, Library, Subject};

/// The most statements of a program.
const MAX_STATEMENTS: usize = 60;
/// Up to so many statements, a program keeps its real callees even if tables of their results are shorter.
const FEW_STATEMENTS: usize = 40;
const MAX_CALLS: usize = 3;
/// The most that is printed of one result or argument, in values.
const MAX_PRINTS: usize = 4;
/// The largest input, by [`Input::size`](crate::run::Input::size), and the most fuel that it may take.
const MAX_INPUT_SIZE: usize = 400;
const MAX_FUEL: u64 = 300;
/// An input that takes this much fuel is likely to go round a loop more than once.
const AMPLE_FUEL: u64 = 6;
const LIMITS: Limits = Limits { fuel: 1_000, memory: 1 << 16 };

/// A method, what it calls, and a `main` that calls it on a few inputs and prints what comes of them.
#[derive(Debug)]
pub struct Demo {
    /// It ends normally, imports nothing, and reaches nothing outside itself.
    pub program: Program,
    /// A hash of the method's statements, which its copies under other names share.
    pub body_hash: u128,
}

impl Demo {
    /// One for each of the library's methods that has a loop or an `if`, and for which a small one is found.
    pub fn all_of(library: &Library, examples: &Examples) -> Vec<Self> {
        let kinds = Kinds::of(library);
        let demo = |subject: &Subject| {
            let statements = statements_of(&library.program, subject.id);
            if statements.len() >= MAX_STATEMENTS {
                return None;
            }
            let mut bench = Bench::new(library, subject.id);
            let (samples, _) = explore(&mut bench, subject, &kinds, examples, Effort::FOR_A_DEMO);
            let chosen = choose(&samples);
            let program = (1..=chosen.len()).rev().find_map(|calls| program_for(&mut bench, &chosen[..calls]))?;
            Some(Self { program, body_hash: xxh3_128(statements.join("\n").as_bytes()) })
        };
        let subjects = library.subjects().iter();
        subjects.filter(|subject| subject.has_control_flow && subject.unsupported.is_none()).filter_map(demo).collect()
    }
}

/// The first line of each statement of a method.
fn statements_of(program: &Program, method: MethodId) -> Vec<String> {
    let mut statements = Vec::new();
    program.walk_block(program[method].body, &mut |stmt| statements.push(program.show_head(stmt).to_string()));
    statements
}

/// A few small samples, each of which takes the most branches that those before it do not.
fn choose(samples: &[Sample]) -> Vec<&Sample> {
    let is_small = |sample: &&Sample| sample.fuel <= MAX_FUEL && sample.input.size() <= MAX_INPUT_SIZE;
    let small: Vec<_> = samples.iter().filter(is_small).collect();
    let (mut chosen, mut reached) = (Vec::new(), FixedBitSet::new());
    while chosen.len() < MAX_CALLS {
        let gain = |sample: &Sample| sample.branches.difference_count(&reached);
        let useful = small.iter().copied().filter(|sample| chosen.is_empty() || gain(sample) > 0);
        let merit = |sample: &&Sample| (gain(sample), sample.fuel.min(AMPLE_FUEL), Reverse(sample.input.size()));
        let Some(best) = useful.max_by_key(merit) else { break };
        reached.union_with(&best.branches);
        chosen.push(best);
    }
    chosen
}

/// The program that makes these calls, if it is sound and small.
fn program_for(bench: &mut Bench, samples: &[&Sample]) -> Option<Program> {
    let (mut recording, mut main) = (Recording::new(bench.library, bench.method), Steps::default());
    for sample in samples {
        recording.add(bench.record_source(&sample.input));
        call_and_print(&mut main, &bench.library.program, bench.method, sample);
    }
    let with = |callees| {
        let case = Case::parse(recording.closed_program(&main, callees), LIMITS).ok()?;
        let is_closed = case.program.outside_reach().is_none() && case.program.unsupported().next().is_none();
        (is_closed && case.is_sound() && !case.output.is_empty()).then_some(case.program)
    };
    let real = with(Callees::Real);
    if real.as_ref().is_some_and(|real| real.statement_count() <= FEW_STATEMENTS) {
        return real;
    }
    let smaller = real.into_iter().chain(with(Callees::Tabled)).min_by_key(Program::statement_count)?;
    (smaller.statement_count() <= MAX_STATEMENTS).then_some(smaller)
}

/// Writes one call, and prints its result and those of its receiver and arguments that may have changed.
fn call_and_print(main: &mut Steps, program: &Program, method: MethodId, sample: &Sample) {
    let Effects { result, values: after, .. } = &sample.effects;
    // The effects of a `birth` start with the new instance, which is what its call gives.
    let (result, after) =
        if program[method].kind == MethodKind::Birth { (&after[0], &after[1..]) } else { (result, &after[..]) };
    let (mut values, mut changed) = (Vec::new(), Vec::new());
    for (before, after) in sample.input.values.iter().zip(after) {
        let mut value = main.expression(before);
        if !before.is_scalar() && before != after {
            if !matches!(before, Datum::Instance(_)) {
                value = main.local("argument", &value);
            }
            changed.push((value.clone(), after));
        }
        values.push(value);
    }
    let call = call_of(program, method, &values);
    if result.is_printable() {
        main.lines.push(format!("print({call})"));
    } else {
        changed.push((main.local("result", &call), result));
    }
    for (name, value) in changed {
        let parts = printable_parts(&name, value).into_iter().take(MAX_PRINTS);
        main.lines.extend(parts.map(|part| format!("print({part})")));
    }
}

/// Expressions for the largest parts of the value at `path` that can be printed.
fn printable_parts(path: &str, value: &Datum) -> Vec<String> {
    let parts: Vec<(String, &Datum)> = match value {
        Datum::Array(items) if !value.is_printable() => {
            items.iter().enumerate().map(|(index, item)| (format!("{path}.get({index})"), item)).collect()
        }
        Datum::Map(entries) => {
            entries.iter().map(|(key, item)| (format!("{path}.get({})", quoted(key)), item)).collect()
        }
        Datum::Instance(it) => it.fields.iter().map(|(name, item)| (format!("{path}.{name}"), item)).collect(),
        _ => return vec![path.to_owned()],
    };
    parts.into_iter().flat_map(|(path, part)| printable_parts(&path, part)).collect()
}
