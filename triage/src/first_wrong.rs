//! Finds the first variable that has a wrong value, and the edge of the MIR that brought it.
//!
//! MIR has no names, so the two runs are lined up by what they compute: each operator and `print` of the reference
//! is looked for, with the same operands, further on in the run of the MIR. The first that is missing is where
//! they part. Its counterpart in the MIR is the next operation of its kind.

use hakofuzz_core::{BinOp, Heap, Trap, Value};
use hakofuzz_ir::analysis::Cfg;
use hakofuzz_ir::mir::{Interpreter, Module, PhiOrder};
use hakofuzz_ir::{BlockId, Op};
use hakofuzz_lang::{Case, Evaluator, Expr, ExprId, Flow, Hooks, Program, Stmt, StmtId, shape};
use hakofuzz_oracles::Place;
use rustc_hash::FxHashMap;

const MAX_EVENTS: usize = 5_000;

/// Where the runs part.
pub(crate) struct FirstWrong {
    /// In the language's terms.
    pub text: String,
    /// The last edge into a merge before that, and the block that reads the wrong value.
    pub place: Option<(Place, BlockId)>,
}

/// What the two runs are lined up by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Binary(BinOp),
    Print,
}

impl Operation {
    /// The operands of such an operation at an expression.
    fn operands(self, program: &Program, expr: ExprId) -> Vec<ExprId> {
        match self {
            Self::Binary(_) => shape::operands(program, expr),
            Self::Print => vec![expr],
        }
    }
}

/// An operation with its operands as text. An operand that is not known matches anything.
#[derive(PartialEq)]
struct Event<At> {
    op: Operation,
    operands: Vec<Option<String>>,
    at: At,
}

/// Where the reference has an operation.
struct InSource {
    stmt: StmtId,
    /// The operation, or what is printed.
    expr: ExprId,
}

/// One of the reference.
type SourceEvent = Event<InSource>;
/// One of the MIR, after an edge into a merge and in a block.
type MirEvent = Event<(Place, BlockId)>;

impl<At> Event<At> {
    /// The positions of the operands that are known to differ.
    fn differences<Other>(&self, other: &Event<Other>) -> Vec<usize> {
        let pairs = self.operands.iter().zip(&other.operands).enumerate();
        pairs.filter(|(_, (a, b))| a.is_some() && b.is_some() && a != b).map(|(index, _)| index).collect()
    }
}

fn show(value: Value, heap: &Heap) -> Option<String> {
    match value {
        Value::Null => Some("null".to_owned()),
        Value::Bool(value) => Some(value.to_string()),
        Value::Int(value) => Some(value.to_string()),
        Value::Str(text) => Some(format!("{:.60?}", heap.str(text).chars().take(60).collect::<String>())),
        Value::Float(value) => Some(format!("{:?}", value.get())),
        Value::Array(_) | Value::Map(_) | Value::Object(_) => None,
    }
}

/// A `match` or a block expression is printed on several lines.
fn on_one_line(code: impl ToString) -> String {
    code.to_string().lines().map(str::trim_start).collect::<Vec<_>>().join(" ")
}

struct Reference<'a> {
    program: &'a Program,
    values: FxHashMap<ExprId, Option<String>>,
    running: Vec<StmtId>,
    events: Vec<SourceEvent>,
}

impl Reference<'_> {
    fn record(&mut self, op: Operation, expr: ExprId) {
        let exprs = op.operands(self.program, expr);
        let is_constant =
            exprs.iter().all(|&expr| matches!(self.program[expr], Expr::Literal(_))) && op != Operation::Print;
        if !is_constant
            && self.events.len() < MAX_EVENTS
            && let Some(&stmt) = self.running.last()
        {
            let operands = exprs.iter().map(|expr| self.values.get(expr).cloned().flatten()).collect();
            self.events.push(Event { op, operands, at: InSource { stmt, expr } });
        }
    }
}

impl Hooks for Reference<'_> {
    fn value(&mut self, expr: ExprId, value: Value, heap: &Heap) -> Value {
        self.values.insert(expr, show(value, heap));
        if let Expr::Binary(op, ..) = self.program[expr] {
            self.record(Operation::Binary(op), expr);
        }
        if self.running.last().is_some_and(|&stmt| self.program[stmt] == Stmt::Print(expr)) {
            self.record(Operation::Print, expr);
        }
        value
    }

    fn enter(&mut self, stmt: StmtId, _: &mut [Value], _: &mut Heap) -> Option<Result<Flow, Trap>> {
        self.running.push(stmt);
        None
    }

    fn leave(&mut self, _: StmtId, _: Result<Flow, Trap>, _: &mut [Value]) {
        self.running.pop();
    }
}

/// The events of a run of the MIR, and the last edge into a merge that it takes.
fn events_of_mir(case: &Case, mir: &Module, phi_order: PhiOrder) -> (Vec<MirEvent>, Option<Place>) {
    let graphs: Vec<_> = mir.functions.iter().map(Cfg::of).collect();
    let (mut values, mut events, mut merge) = (FxHashMap::default(), Vec::new(), None::<Place>);
    let mut interpreter = Interpreter::default();
    interpreter.phi_order = phi_order;
    interpreter.watch(mir, &[], case.lowered_limits(), |step, heap| {
        if events.len() == MAX_EVENTS {
            return;
        }
        let function = &mir.functions[step.function.index()];
        let here = Place { function: step.function, block: step.block, from: step.from };
        if graphs[step.function.index()].predecessors(step.block).len() > 1
            || merge.is_none_or(|merge| merge.function != step.function)
        {
            merge = Some(here);
        }
        let inst = function[step.block][step.index];
        if let Op::Binary(..) | Op::Print(_) = inst.op {
            let mut operands = Vec::new();
            inst.op.operands(&function.lists, |id| {
                operands.push(values.get(&(step.function, Some(id))).cloned().flatten())
            });
            let op = if let Op::Binary(op, ..) = inst.op { Operation::Binary(op) } else { Operation::Print };
            events.push(Event { op, operands, at: (merge.unwrap_or(here), step.block) });
        }
        values.insert((step.function, inst.dst), show(step.value, heap));
    });
    (events, merge)
}

pub(crate) fn find(case: &Case, mir: &Module, phi_order: PhiOrder) -> Option<FirstWrong> {
    let program = &case.program;
    let mut reference = Reference { program, values: FxHashMap::default(), running: Vec::new(), events: Vec::new() };
    Evaluator::default().run(program, &[], case.nearby_limits(), &mut reference);
    let (actual, last_merge) = events_of_mir(case, mir, phi_order);
    let (mut rest, mut last) = (actual.as_slice(), None);
    for (position, event) in reference.events.iter().enumerate() {
        // A lowering may compute more than the source does, but prints no more.
        let reach = rest.iter().position(|other| other.op == Operation::Print).map_or(rest.len(), |print| print + 1);
        let near = &rest[..reach];
        if let Some(found) = near.iter().position(|other| other.op == event.op && event.differences(other).is_empty()) {
            (last, rest) = (Some(&rest[found]), &rest[found + 1..]);
            continue;
        }
        // An operation that is emitted twice must not be taken for the next one of the source.
        let repeats = near.iter().take_while(|&other| other.op != Operation::Print && Some(other) == last).count();
        let (wanted, shown) = (printed(&reference.events[position..]), printed(rest));
        if event.op == Operation::Print && shown.get(1..) == Some(&wanted) {
            break;
        }
        let is_dropped = event.op == Operation::Print && wanted[1..] == shown;
        let place = rest.first().map(|next| next.at).or(last_merge.map(|merge| (merge, merge.block)));
        let wrong = wrong_operand(program, event, &near[repeats..]).filter(|_| !is_dropped);
        return wrong.or_else(|| Some(FirstWrong { text: left_out(program, event), place }));
    }
    let extra = rest.iter().find(|event| event.op == Operation::Print).or(rest.last())?;
    Some(FirstWrong { text: "The MIR computes or prints more than the program does".to_owned(), place: Some(extra.at) })
}

/// What some events print.
fn printed<At>(events: &[Event<At>]) -> Vec<&[Option<String>]> {
    events.iter().filter(|event| event.op == Operation::Print).map(|event| &event.operands[..]).collect()
}

/// The account of an event that the MIR has nothing for.
fn left_out(program: &Program, event: &SourceEvent) -> String {
    let statement = on_one_line(program.show_head(event.at.stmt));
    match event.op {
        Operation::Print => format!("`{statement}` should run next, and does not"),
        Operation::Binary(_) => {
            let operation = on_one_line(program.show_expr(event.at.expr));
            format!("In `{statement}`, `{operation}` should be computed next, and is not")
        }
    }
}

/// The account of a `missing` event, if one of those `near` it in the MIR differs in no literal.
fn wrong_operand(program: &Program, missing: &SourceEvent, near: &[MirEvent]) -> Option<FirstWrong> {
    let exprs = missing.op.operands(program, missing.at.expr);
    let may_vary = |index: usize| !matches!(program[exprs[index]], Expr::Literal(_));
    let counterpart =
        near.iter().find(|other| other.op == missing.op && missing.differences(other).into_iter().all(may_vary))?;
    let index = *missing.differences(counterpart).first()?;
    let (right, wrong) = (missing.operands[index].as_ref()?, counterpart.operands[index].as_ref()?);
    let statement = on_one_line(program.show_head(missing.at.stmt));
    let operand = on_one_line(program.show_expr(exprs[index]));
    let text = format!("In `{statement}`, `{operand}` is {wrong} and should be {right}");
    Some(FirstWrong { text, place: Some(counterpart.at) })
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::Limits;
    use hakofuzz_lowering::{Allocator, Analysis, Lowerer};

    use super::*;

    /// The account for a program that is compiled as if it were another.
    fn account(body: &str, compiled: &str) -> String {
        let [case, other] = [body, compiled].map(|body| Case::parse(format!("  {body}"), Limits::DEFAULT).unwrap());
        let mut lowerer = Lowerer::new(Allocator::JoinSpace, None);
        lowerer.lower(&other.program, &Analysis::of(&other.program)).unwrap();
        find(&case, &lowerer.lowered().mir, PhiOrder::Parallel).unwrap().text
    }

    #[test]
    fn a_wrong_value_is_told_from_a_step_too_few_or_too_many() {
        let table = [
            ("print(7 % 4)", "print(7 * 4)", "In `print(7 % 4)`, `7 % 4` is 28 and should be 3"),
            ("local a = 7 print(a % 4)", "print(28)", "In `print(a % 4)`, `a % 4` should be computed next, and is not"),
            ("print(2 + 3) print(77)", "print(77)", "`print(2 + 3)` should run next, and does not"),
            ("local a = 1 print(a)", "print(0) print(1)", "The MIR computes or prints more than the program does"),
            (
                "local a = 1 local b = a + 1 print(b + 1)",
                "local a = 1 local b = a + 1 b = a + 1 b = 5 print(b + 1)",
                "In `print(b + 1)`, `b` is 5 and should be 2",
            ),
        ];
        for (body, compiled, text) in table {
            assert_eq!(account(body, compiled), text);
        }
    }
}
