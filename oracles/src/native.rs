//! Output of an executable: whether it is right, has the right values and prints them wrongly, or is wrong beyond that.
//!
//! A fault in how values are printed spoils most programs. Telling it from the rest keeps it from hiding them.

use hakofuzz_core::{Builtin, Heap, Type, Value};
use hakofuzz_engines::Run;
use hakofuzz_lang::{Case, Evaluator, Expr, ExprId, Hooks, Program, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::output::{self, Agreement, Difference, Misprint};

/// Compares an executable's `plain` run with the reference. `line_buffered` is a run with its output flushed by the line.
pub fn compare(case: &Case, plain: &Run, line_buffered: Option<&Run>) -> Agreement {
    let right = output::seen_from_outside(case.expected_of(&plain.output).into(), case.usage.returned);
    if output::compare(&right, plain) == Agreement::Same {
        return Agreement::Same;
    }
    let readings = if case.is_evaluated() {
        Reading::all_of(case)
    } else {
        vec![Reading { run: right.clone(), prints: Vec::new() }]
    };
    if readings.iter().any(|reading| output::compare(&reading.run, plain) == Agreement::Same) {
        return Agreement::Same;
    }
    let in_order = line_buffered.unwrap_or(plain);
    match readings.iter().filter_map(|reading| reading.misprint_in(in_order)).max() {
        Some(misprint) => Agreement::Differs(Difference::Misprint(misprint)),
        None => output::compare(&right, in_order),
    }
}

/// What `get` gives for a boolean, and for an element or an entry that is missing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Elements {
    AsStored,
    /// 0 or 1, as upstream documents for its native runtime.
    AsNumbers,
}

/// One right way for a program to run.
struct Reading<'a> {
    run: Run<'a>,
    /// Where each printed value starts in the output, and its type.
    prints: Vec<(usize, Type)>,
}

impl Reading<'_> {
    /// One for each meaning of `get` that makes a difference to the program.
    fn all_of(case: &Case) -> Vec<Self> {
        let mut readings = Vec::new();
        for elements in [Elements::AsStored, Elements::AsNumbers] {
            let mut watcher = Watcher::new(&case.program, elements);
            let mut evaluator = Evaluator::default();
            let run = Run::from(evaluator.run(&case.program, &[], case.nearby_limits(), &mut watcher)).into_owned();
            readings.push(Self { run: output::seen_from_outside(run, case.usage.returned), prints: watcher.prints });
            if !watcher.do_elements_matter {
                break;
            }
        }
        readings
    }

    /// If a run with its output in order has these values and this ending, what keeps the plain run from being right.
    fn misprint_in(&self, in_order: &Run) -> Option<Misprint> {
        let (right, mut worst) = (&*self.run.output, Misprint::Order);
        let start = self.prints.first().map_or(right.len(), |&(start, _)| start);
        let mut rest = in_order.output.strip_prefix(&right[..start])?;
        let ends = self.prints.iter().skip(1).map(|&(start, _)| start).chain([right.len()]);
        for (&(start, ty), end) in self.prints.iter().zip(ends) {
            let text = &right[start..end];
            rest = match rest.strip_prefix(text) {
                Some(rest) => rest,
                None => {
                    let (line, rest) = rest.split_once('\n')?;
                    worst = worst.min(as_a_number(ty, text, line.parse().ok()?)?);
                    rest
                }
            };
        }
        let mended = Run { output: right.into(), ending: in_order.ending.clone() };
        (rest.is_empty() && output::compare(&self.run, &mended) == Agreement::Same).then_some(worst)
    }
}

/// The number that an executable may print in place of the text of a boolean or of null.
pub fn number_for(text: &str) -> Option<u64> {
    match text {
        "true" => Some(1),
        "false" | "null" => Some(0),
        _ => None,
    }
}

/// The misprint, if a value of this type and text is printed as the number that stands for it.
fn as_a_number(ty: Type, text: &str, number: u64) -> Option<Misprint> {
    let stands_for_it = number_for(text.trim_end()) == Some(number);
    match ty {
        Type::Bool if stands_for_it => Some(Misprint::Boolean),
        Type::Null if stands_for_it => Some(Misprint::Null),
        Type::Array if number > 0 => Some(Misprint::Array),
        _ => None,
    }
}

/// What [`Elements::AsNumbers`] gives in place of an element, if not the element itself.
fn element_as_a_number(element: Value, heap: &Heap) -> Option<i64> {
    match element {
        Value::Null => Some(0),
        Value::Str(_) if heap.is_missing_entry(element) => Some(0),
        Value::Bool(truth) => Some(truth.into()),
        _ => None,
    }
}

/// Notes what is printed.
struct Watcher<'a> {
    program: &'a Program,
    elements: Elements,
    /// Whether `get` has given something that depends on `elements`.
    do_elements_matter: bool,
    printed: FxHashSet<ExprId>,
    /// The type of each expression's last value.
    types: FxHashMap<ExprId, Type>,
    prints: Vec<(usize, Type)>,
}

impl<'a> Watcher<'a> {
    fn new(program: &'a Program, elements: Elements) -> Self {
        let mut printed = FxHashSet::default();
        program.walk_stmts(&mut |stmt| {
            if let Stmt::Print(value) = program[stmt] {
                printed.insert(value);
            }
        });
        program.walk_exprs(&mut |expr| {
            if let Expr::Outside(_, callee, args) = program[expr]
                && let ("env.console.log", &[line]) = (&program[callee], &program[args])
            {
                printed.insert(line);
            }
        });
        Self { program, elements, do_elements_matter: false, printed, types: FxHashMap::default(), prints: Vec::new() }
    }

    fn reads_an_element(&self, expr: ExprId) -> bool {
        let Expr::Builtin(Builtin::Get | Builtin::Index, args) = self.program[expr] else { return false };
        matches!(self.types.get(&self.program[args][0]), Some(Type::Array | Type::Map))
    }
}

impl Hooks for Watcher<'_> {
    fn value(&mut self, expr: ExprId, mut value: Value, heap: &Heap) -> Value {
        if self.reads_an_element(expr)
            && let Some(number) = element_as_a_number(value, heap)
        {
            self.do_elements_matter = true;
            if self.elements == Elements::AsNumbers {
                value = Value::Int(number);
            }
        }
        self.types.insert(expr, value.ty());
        if self.printed.contains(&expr) {
            self.prints.push((heap.output().len(), value.ty()));
        }
        value
    }
}
