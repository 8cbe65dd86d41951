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

/// An operator, or none for a `print`, with its operands as text. An operand that is not known matches anything.
struct Event<At> {
    op: Option<BinOp>,
    operands: Vec<Option<String>>,
    at: At,
}

impl<At> Event<At> {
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
    events: Vec<Event<(StmtId, Vec<ExprId>)>>,
}

impl Reference<'_> {
    fn record(&mut self, op: Option<BinOp>, exprs: Vec<ExprId>) {
        let is_constant = exprs.iter().all(|&expr| matches!(self.program[expr], Expr::Literal(_))) && op.is_some();
        if let (Some(&stmt), false) = (self.running.last(), is_constant || self.events.len() == MAX_EVENTS) {
            let operands = exprs.iter().map(|expr| self.values.get(expr).cloned().flatten()).collect();
            self.events.push(Event { op, operands, at: (stmt, exprs) });
        }
    }
}

impl Hooks for Reference<'_> {
    fn value(&mut self, expr: ExprId, value: Value, heap: &Heap) -> Value {
        self.values.insert(expr, show(value, heap));
        if let Expr::Binary(op, ..) = self.program[expr] {
            self.record(Some(op), shape::operands(self.program, expr));
        }
        if self.running.last().is_some_and(|&stmt| self.program[stmt] == Stmt::Print(expr)) {
            self.record(None, vec![expr]);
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

fn events_of_mir(case: &Case, mir: &Module, phi_order: PhiOrder) -> (Vec<Event<(Place, BlockId)>>, Option<Place>) {
    let graphs: Vec<_> = mir.functions.iter().map(Cfg::of).collect();
    let (mut values, mut events, mut merge) = (FxHashMap::default(), Vec::new(), None::<Place>);
    let mut interpreter = Interpreter::default();
    interpreter.phi_order = phi_order;
    interpreter.watch(mir, &[], case.lowered_limits(), |step, heap| {
        if events.len() == MAX_EVENTS {
            return;
        }
        let (function, here) = (
            &mir.functions[step.function.index()],
            Place { function: step.function, block: step.block, from: step.from },
        );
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
            let op = if let Op::Binary(op, ..) = inst.op { Some(op) } else { None };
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
    let mut rest = actual.as_slice();
    for event in &reference.events {
        // A lowering may compute more than the source does, but prints no more.
        let reach = rest.iter().position(|other| other.op.is_none()).map_or(rest.len(), |print| print + 1);
        if let Some(found) =
            rest[..reach].iter().position(|other| other.op == event.op && event.differences(other).is_empty())
        {
            rest = &rest[found + 1..];
            continue;
        }
        let (stmt, exprs) = &event.at;
        let statement = on_one_line(program.show_head(*stmt));
        let is_var = |index: &usize| {
            matches!(
                program[exprs[*index]],
                Expr::Var(_)
                    | Expr::Call(..)
                    | Expr::Builtin(..)
                    | Expr::Method(..)
                    | Expr::Field(..)
                    | Expr::Match(..)
                    | Expr::Block(_)
            )
        };
        let counterpart = rest[..reach].iter().filter(|other| other.op == event.op).find_map(|other| {
            Some(event.differences(other))
                .filter(|indices| indices.iter().all(is_var))
                .map(|indices| (other, indices[0]))
        });
        return Some(match counterpart {
            Some((other, index)) => {
                let [right, wrong] =
                    [&event.operands, &other.operands].map(|operands| operands[index].clone().unwrap_or_default());
                let text = format!(
                    "In `{statement}`, `{}` is {wrong} and should be {right}",
                    on_one_line(program.show_expr(exprs[index]))
                );
                FirstWrong { text, place: Some(other.at) }
            }
            None => {
                let place = rest.first().map(|next| next.at).or(last_merge.map(|merge| (merge, merge.block)));
                FirstWrong { text: format!("`{statement}` should run next, and does not"), place }
            }
        });
    }
    let extra = rest.iter().find(|event| event.op.is_none()).or(rest.last())?;
    Some(FirstWrong { text: "The MIR computes or prints more than the program does".to_owned(), place: Some(extra.at) })
}
