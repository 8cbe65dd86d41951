//! Runs closed programs on the compiler, until one shows that the method is wrong.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use hakofuzz_core::{Heap, Limits, Trap, Value};
use hakofuzz_engines::{Ending, Halt, Outcome, Run, Stage, Unit};
use hakofuzz_ir::mir::PhiOrder;
use hakofuzz_lang::{Caller, Case, Hooks, MethodId};
use hakofuzz_oracles::output::{self, Agreement};

use super::driver::Driver;
use super::witness::{Comparer, Witness};
use crate::closed::{Callees, Recording};
use crate::lift::{Compiler, MethodMir};
use crate::run::{Bound, Calls, Machine};
use crate::{InItsFile, Proof, Suspicion};

const LIMITS: Limits = Limits { fuel: 100_000, memory: 8 << 20 };
/// How often a wrong run must show, since the compiler does not always make the same MIR: at least, and if that is quick.
const REPEATS: RangeInclusive<usize> = 2..=6;
const QUICK: Duration = Duration::from_millis(150);
/// The most output of an endless run that is kept, in bytes.
const MAX_OUTPUT: usize = 2_000;
/// How much longer real callees may make a program before tables of their results are tried first.
const MAX_CALLEE_BYTES: usize = 1_500;

/// The proof from the first witness that gives one, and the position of that witness. Its file has not been looked at.
pub(crate) fn prove(
    compiler: &mut Compiler,
    comparer: &mut Comparer,
    mir: &MethodMir,
    witnesses: &[Witness],
) -> Result<Result<(Proof, usize), Suspicion>, Halt> {
    let (mut first_doubt, mut given_up) = (None, Vec::new());
    for (position, witness) in witnesses.iter().enumerate() {
        let driver = Driver::new(comparer.bench.library, comparer.bench.method, witness);
        tracing::debug!(
            "{:?}: the source gives {:?}, and the MIR {:?}",
            driver.steps.lines,
            witness.right,
            witness.got
        );
        let recording = record(comparer, witness);
        for (callees, case) in closed_programs(&recording, &driver) {
            if given_up.contains(&callees) {
                continue;
            }
            match shown_by(compiler, &case, mir, comparer.phi_order)? {
                Ok(run) => return Ok(Ok((proof(case, driver, run), position))),
                Err(doubt) => {
                    // What keeps one such program from running keeps the others too.
                    if matches!(doubt, Suspicion::NoClosedProgram(_)) {
                        given_up.push(callees);
                    }
                    first_doubt.get_or_insert(doubt);
                }
            }
        }
    }
    Ok(Err(
        first_doubt.unwrap_or_else(|| Suspicion::NoClosedProgram("its input cannot be written as source".to_owned()))
    ))
}

/// What runs on a witness, on either side.
fn record<'l>(comparer: &mut Comparer<'_, 'l>, witness: &Witness) -> Recording<'l> {
    let bench = &mut *comparer.bench;
    let mut recording = Recording::new(bench.library, bench.method);
    recording.add(bench.record_source(&witness.input));
    let mut calls = Calls::recording(bench.library, &witness.input);
    _ = bench.observe_mir(comparer.mir, comparer.phi_order, witness.fuel, &mut calls);
    recording.add(calls);
    recording.shows_stubs = witness.differs_only_outside();
    recording
}

/// The programs that may prove it, the best first. Real callees are more telling, unless they bury the method.
fn closed_programs(recording: &Recording, driver: &Driver) -> Vec<(Callees, Case)> {
    let [real, tabled] =
        [Callees::Real, Callees::Tabled].map(|callees| recording.closed_program(&driver.steps, callees));
    let (is_buried, has_tables) = (real.len() > tabled.len() + MAX_CALLEE_BYTES, real != tabled);
    let parse = |text| Case::parse(text, LIMITS).ok().filter(Case::is_sound);
    let Some(real) = parse(real) else { return Vec::new() };
    // A table leaves out what else its callee does, and then stands for nothing real.
    let tabled = parse(tabled).filter(|tabled| has_tables && tabled.output == real.output);
    match tabled {
        Some(tabled) if is_buried => vec![(Callees::Tabled, tabled), (Callees::Real, real)],
        Some(tabled) => vec![(Callees::Real, real), (Callees::Tabled, tabled)],
        None => vec![(Callees::Real, real)],
    }
}

fn proof(case: Case, driver: Driver, run: Run) -> Proof {
    let kept =
        if run.ending == Ending::Endless { run.output.floor_char_boundary(MAX_OUTPUT) } else { run.output.len() };
    Proof {
        reproducer: case.source().into_owned(),
        steps: driver.steps.lines,
        arguments: driver.arguments,
        expected: case.output,
        actual: run.output[..kept].to_owned(),
        ending: match run.ending {
            Ending::Exited(0) => None,
            Ending::Endless => Some("never ends".to_owned()),
            other => Some(other.to_string()),
        },
        in_its_file: InItsFile::Unknown("it was not compiled".to_owned()),
    }
}

/// The compiler's own run, if that is wrong each time, and in just the way that the method's MIR explains.
fn shown_by(
    compiler: &mut Compiler,
    case: &Case,
    mir: &MethodMir,
    phi_order: PhiOrder,
) -> Result<Result<Run<'static>, Suspicion>, Halt> {
    let right = output::seen_from_outside(case.expected().into(), true);
    let predicted = predict(case, mir, phi_order);
    tracing::debug!("the method's MIR predicts {predicted:?}");
    let mut shown = Err(Suspicion::RunsRightly);
    let mut unit = Unit::alone(case);
    (unit.budget.is_frugal, unit.budget.patience) = (true, 4);
    let start = Instant::now();
    for _ in (0..*REPEATS.end()).take_while(|done| done < REPEATS.start() || start.elapsed() < QUICK) {
        let run = match compiler.produce(Stage::Run, unit.clone())? {
            Outcome::Ran(run) => run,
            Outcome::Refused(reason) => return Ok(Err(Suspicion::NoClosedProgram(format!("refused: {reason}")))),
            Outcome::Broke(breakage) => {
                return Ok(Err(Suspicion::NoClosedProgram(format!("the compiler {}", breakage.gist()))));
            }
            Outcome::Unable(obstacle) => return Ok(Err(Suspicion::NoClosedProgram(obstacle.to_string()))),
            _ => unreachable!("an engine answers for the stage that it is asked for"),
        };
        // Errors are worded by each side in its own way.
        let both_fail = matches!((&predicted.ending, &run.ending), (Ending::Failed(_), Ending::Failed(_)));
        let is_explained =
            (both_fail && predicted.output == run.output) || output::compare(&predicted, &run) == Agreement::Same;
        match output::compare(&right, &run) {
            Agreement::Same => return Ok(Err(Suspicion::RunsRightly)),
            Agreement::Differs(_) if is_explained => shown = Ok(run),
            _ => return Ok(Err(Suspicion::NotExplained)),
        }
    }
    Ok(shown)
}

/// What a closed program does if one method runs from its MIR, and all else from its source.
fn predict(case: &Case, mir: &MethodMir, phi_order: PhiOrder) -> Run<'static> {
    let (program, mut literals, mut heap) = (&case.program, case.program.texts.clone(), Heap::default());
    let bound = Bound::new(mir, program, &mut literals, |_, _| None);
    let name = &mir.module.texts[mir.module.functions[mir.function.index()].name];
    let limits = Limits { fuel: 8 * case.usage.fuel + 100, ..LIMITS };
    let mut substitute = Substitute {
        method: program.methods.keys().find(|&method| program.show_method(method).to_string() == name),
        steps: bound.steps_for(case.usage.fuel),
        bound,
        machine: Machine::new(program, limits.fuel),
    };
    substitute.machine.interpreter.phi_order = phi_order;
    heap.reset(&literals, limits);
    let entry = program.entry.expect("a closed program has a `main`");
    let result = Caller::new(program, limits.fuel).call(entry, None, &[], &mut heap, &mut substitute);
    output::seen_from_outside(Run::from(heap.finish(result)).into_owned(), true)
}

struct Substitute<'p> {
    method: Option<MethodId>,
    bound: Bound,
    steps: u64,
    machine: Machine<'p>,
}

impl Hooks for Substitute<'_> {
    fn call(
        &mut self,
        method: MethodId,
        receiver: Option<Value>,
        args: &[Value],
        heap: &mut Heap,
    ) -> Option<Result<Value, Trap>> {
        (Some(method) == self.method).then(|| {
            let args: Vec<_> = receiver.iter().chain(args).copied().collect();
            self.bound.run(&mut self.machine, &args, self.steps, heap, &mut ())
        })
    }
}
