//! One compile for many runs: a program's first values become parameters, and it is called on inputs that take
//! other paths.

use std::cmp::Ordering;

use cranelift_entity::SecondaryMap;
use hakofuzz_core::{Heap, Limits, Value};
use hakofuzz_lang::{CallForm, Case, Evaluator, Expr, ExprId, Hooks, Invocation, MethodId, Program, Stmt, shape};
use rustc_hash::FxHashSet;

use crate::dice::{self, Dice};
use crate::seeds::{LIMITS, reprinted};

const MAX_PARAMETERS: usize = 3;
const MAX_CALLS: usize = 8;
/// How many inputs are tried in the reference.
const TRIES: usize = 100;
/// What one call may take.
const CALL_LIMITS: Limits = Limits { fuel: LIMITS.fuel / MAX_CALLS as u64 / 2, ..LIMITS };

/// Something that a run can show and another not.
#[derive(PartialEq, Eq, Hash)]
enum Event {
    /// A condition had this value, after that other one had that.
    Decided(ExprId, bool, Option<(ExprId, bool)>),
    /// The integers of a comparison stood in this order.
    Compared(ExprId, Ordering),
}

struct Path<'a> {
    program: &'a Program,
    integers: SecondaryMap<ExprId, Option<i64>>,
    last: Option<(ExprId, bool)>,
    events: FxHashSet<Event>,
}

impl Hooks for Path<'_> {
    fn value(&mut self, expr: ExprId, value: Value, _: &Heap) -> Value {
        self.integers[expr] = if let Value::Int(number) = value { Some(number) } else { None };
        if let Value::Bool(truth) = value {
            self.events.insert(Event::Decided(expr, truth, self.last.replace((expr, truth))));
            if let Expr::Binary(_, a, b) = self.program[expr]
                && let (Some(a), Some(b)) = (self.integers[a], self.integers[b])
            {
                self.events.insert(Event::Compared(expr, a.cmp(&b)));
            }
        }
        value
    }
}

/// The events of a run, if it is sound.
fn events(program: &Program, evaluator: &mut Evaluator) -> Option<FxHashSet<Event>> {
    let mut path = Path { program, integers: SecondaryMap::new(), last: None, events: FxHashSet::default() };
    let ends_well = evaluator.run(program, &[], CALL_LIMITS, &mut path).end.is_ok();
    (ends_well && evaluator.usage().caveat.is_none()).then_some(path.events)
}

/// Some of the literals that the first variables of a method start with.
fn initial_values(program: &Program, method: MethodId, dice: &mut Dice) -> Vec<(ExprId, Value)> {
    let initial = program.block(program[method].body).iter().filter_map(|&stmt| match program[stmt] {
        Stmt::Local(_, Some(expr)) => match program[expr] {
            Expr::Literal(value @ (Value::Int(_) | Value::Str(_) | Value::Bool(_))) => Some((expr, value)),
            _ => None,
        },
        _ => None,
    });
    initial.filter(|_| dice.chance(70)).take(MAX_PARAMETERS).collect()
}

/// A value of the same type: a small one, or one of the program's own, perhaps off by one.
fn other_value(like: Value, literals: &[Value], dice: &mut Dice) -> Value {
    let same_type: Vec<_> = literals.iter().copied().filter(|literal| literal.ty() == like.ty()).collect();
    match dice.pick(&same_type) {
        _ if dice.chance(30) => like,
        Value::Int(_) if dice.chance(40) => Value::Int(dice.between(-2, 6)),
        Value::Int(number) => Value::Int(number.saturating_add(dice.between(-1, 1))),
        Value::Bool(_) => Value::Bool(dice.chance(50)),
        other => other,
    }
}

/// Inputs for the `slots` of a program, of which each shows something that those before it do not.
fn telling_inputs(mut program: Program, slots: &[(ExprId, Value)], dice: &mut Dice) -> Vec<Vec<Value>> {
    let literals =
        program.exprs.values().filter_map(|expr| if let Expr::Literal(value) = expr { Some(*value) } else { None });
    let literals: Vec<_> = literals.collect();
    let (mut inputs, mut seen, mut evaluator) = (Vec::new(), FxHashSet::default(), Evaluator::default());
    let mut input: Vec<_> = slots.iter().map(|&(_, value)| value).collect();
    for _ in 0..TRIES {
        slots.iter().zip(&input).for_each(|(&(expr, _), &value)| program[expr] = Expr::Literal(value));
        let before = seen.len();
        seen.extend(events(&program, &mut evaluator).unwrap_or_default());
        if seen.len() > before && inputs.len() < MAX_CALLS {
            inputs.push(input);
        }
        input = slots.iter().map(|&(_, like)| other_value(like, &literals, dice)).collect();
    }
    inputs
}

/// The program with parameters in place of some first values, called on several inputs. None if its `main` does not
/// hand over to another method, or if no other input takes another path.
pub fn with_many_inputs(case: &Case, seed: u64) -> Option<Case> {
    let mut bytes = [0; 4096];
    dice::fill(&mut bytes, [seed]);
    let mut bytes = arbitrary::Unstructured::new(&bytes);
    let (mut dice, mut program) = (Dice(&mut bytes), case.program.clone());
    let work = Invocation::packaged_in(&program)?;
    let slots = initial_values(&program, work, &mut dice);
    let inputs = Some(telling_inputs(program.clone(), &slots, &mut dice)).filter(|inputs| inputs.len() > 1)?;

    let mut params = Vec::new();
    for (number, &(expr, _)) in slots.iter().enumerate() {
        let name = program.texts.add_fmt(format_args!("input{number}"));
        params.push(program.add_var(work, name));
        program[expr] = Expr::Var(params[number]);
    }
    program[work].params = program.var_lists.add(params);
    program[work].name = program.texts.add("work");

    let driver = program.add_method(program[work].owner, "run");
    let mut stmts = Vec::new();
    for input in inputs {
        let args: Vec<_> = input.into_iter().map(|value| program.exprs.push(Expr::Literal(value))).collect();
        let args = program.expr_lists.add(args);
        stmts.push(Stmt::Print(program.exprs.push(Expr::Call(work, args, CallForm::Qualified))));
    }
    stmts.push(Stmt::Return(Some(program.exprs.push(Expr::Literal(Value::Int(0))))));
    let stmts: Vec<_> = stmts.into_iter().map(|stmt| program.stmts.push(stmt)).collect();
    program.set_block(program[driver].body, stmts);
    let handover = *shape::exprs_in(&program, program[program.entry?].body).first()?;
    program[handover] = Expr::Call(driver, hakofuzz_core::List::EMPTY, CallForm::Qualified);
    reprinted(&program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inputs_take_each_arm_and_meet_the_boundary() {
        let text =
            "static box Work { run() { local n = 9 if n > 5 { print(\"big\") } else { print(\"small\") } return n } }
                    static box Main { main() { return Work.run() } }";
        let case = Case::parse(text.to_owned(), LIMITS).unwrap();
        let outputs: Vec<_> = (0..8).filter_map(|seed| with_many_inputs(&case, seed)).map(|case| case.output).collect();
        assert!(outputs.len() >= 3);
        for output in outputs {
            assert!(output.starts_with("big\n9\n") && output.contains("small\n5\n"), "{output}");
            assert_eq!(output.lines().count(), 6, "{output}");
        }
    }
}
