//! What can be seen and changed of a run while it goes on.

use hakofuzz_core::{Heap, Trap, Value};

use crate::{BlockId, ExprId, MethodId, StmtId};

/// How control leaves a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// On to the next statement.
    Next,
    /// By `break`.
    Break,
    /// By `continue`.
    Continue,
    /// By `return`.
    Return(Value),
}

impl Flow {
    /// The result of a method whose body was left in this way.
    pub(super) fn result(self) -> Value {
        if let Self::Return(value) = self { value } else { Value::Null }
    }
}

/// Watches a run, or changes it on purpose. `()` does neither and costs nothing.
/// Frames are indexed by [`Var::slot`](crate::Var::slot).
pub trait Hooks {
    /// An expression gave a value. The run goes on with the value returned.
    fn value(&mut self, _expr: ExprId, value: Value, _heap: &Heap) -> Value {
        value
    }
    /// A call leaves the program. To stand in for the callee, return its result. Otherwise the run ends there.
    fn outside(&mut self, _call: ExprId, _args: &[Value], _heap: &mut Heap) -> Option<Result<Value, Trap>> {
        None
    }
    /// A method is about to run, on `receiver` unless it is static. To run something else in its place, return the result.
    fn call(
        &mut self,
        _method: MethodId,
        _receiver: Option<Value>,
        _args: &[Value],
        _heap: &mut Heap,
    ) -> Option<Result<Value, Trap>> {
        None
    }
    /// A method has run, or what stood in for it.
    fn returned(&mut self, _result: Result<Value, Trap>, _heap: &Heap) {}
    /// A block is about to run.
    fn block(&mut self, _block: BlockId, _frame: &mut [Value]) {}
    /// A statement is about to run. To run something else in its place, return how that ended.
    fn enter(&mut self, _stmt: StmtId, _frame: &mut [Value], _heap: &mut Heap) -> Option<Result<Flow, Trap>> {
        None
    }
    /// A statement has run.
    fn leave(&mut self, _stmt: StmtId, _flow: Result<Flow, Trap>, _frame: &mut [Value]) {}
}

impl Hooks for () {}
