//! What the reference saw when it ran a program: which statements ran, and which values expressions had.

use hakofuzz_core::{Heap, Returned, Trap, Value};
use hakofuzz_lang::{BlockId, Case, Evaluator, Expr, ExprId, Flow, Hooks, Program, StmtId};
use rustc_hash::FxHashMap;

/// What ran of a program in the reference.
pub struct Execution {
    ran: Vec<bool>,
    evaluated: Vec<bool>,
    entered: Vec<bool>,
    /// The box of the first instance that each expression gave.
    classes: FxHashMap<ExprId, String>,
    /// The first and the last value of each expression, unless it is a reference.
    values: Vec<Option<[Returned; 2]>>,
}

impl Execution {
    /// Runs a program.
    pub fn of(case: &Case) -> Self {
        let mut execution = Self {
            entered: vec![false; case.program.blocks.len()],
            classes: FxHashMap::default(),
            ran: vec![false; case.program.stmts.len()],
            evaluated: vec![false; case.program.exprs.len()],
            values: vec![None; case.program.exprs.len()],
        };
        Evaluator::default().run(&case.program, &[], case.nearby_limits(), &mut execution);
        execution
    }

    /// Whether a statement ran.
    pub fn ran(&self, stmt: StmtId) -> bool {
        self.ran[stmt.as_u32() as usize]
    }

    /// Whether an expression gave a value.
    pub fn evaluated(&self, expr: ExprId) -> bool {
        self.evaluated[expr.as_u32() as usize]
    }

    /// Whether a block was entered.
    pub fn entered(&self, block: BlockId) -> bool {
        self.entered[block.as_u32() as usize]
    }

    pub(crate) fn class(&self, expr: ExprId) -> Option<&str> {
        self.classes.get(&expr).map(String::as_str)
    }

    pub(crate) fn values(&self, expr: ExprId) -> &[Returned] {
        match &self.values[expr.as_u32() as usize] {
            Some(values) => &values[..1 + usize::from(values[0] != values[1])],
            None => &[],
        }
    }
}

/// The literal for a value that was seen.
pub(crate) fn literal(program: &mut Program, value: &Returned) -> Expr {
    Expr::Literal(match value {
        &Returned::Bool(value) => Value::Bool(value),
        &Returned::Int(value) => Value::Int(value),
        Returned::Str(text) => Value::Str(program.texts.add(text)),
        Returned::Float(value) => Value::Float(*value),
        Returned::Null | Returned::Array(_) | Returned::Opaque(_) => Value::Null,
    })
}

impl Hooks for Execution {
    fn value(&mut self, expr: ExprId, value: Value, heap: &Heap) -> Value {
        self.evaluated[expr.as_u32() as usize] = true;
        let seen = match value {
            Value::Null => Returned::Null,
            Value::Bool(value) => Returned::Bool(value),
            Value::Int(value) => Returned::Int(value),
            Value::Str(text) if text.len() < 100 => Returned::Str(heap.str(text).to_owned()),
            Value::Float(value) if value.get().is_finite() => Returned::Float(value),
            Value::Object(object) => {
                self.classes.entry(expr).or_insert_with(|| heap.str(heap.class_of(object)).to_owned());
                return value;
            }
            _ => return value,
        };
        match &mut self.values[expr.as_u32() as usize] {
            Some([_, last]) => *last = seen,
            unseen => *unseen = Some([seen.clone(), seen]),
        }
        value
    }

    fn block(&mut self, block: BlockId, _: &mut [Value]) {
        self.entered[block.as_u32() as usize] = true;
    }

    fn enter(&mut self, stmt: StmtId, _: &mut [Value], _: &mut Heap) -> Option<Result<Flow, Trap>> {
        self.ran[stmt.as_u32() as usize] = true;
        None
    }
}
