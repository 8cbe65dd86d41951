//! The hooks of a run of the source during a search.

use hakofuzz_core::{Heap, Trap, Value};
use hakofuzz_lang::{ExprId, Hooks, MethodId};

use super::coverage::Coverage;
use super::hints::Tracer;
use crate::run::Calls;

pub(super) struct Watch<'a, 'w> {
    pub calls: Calls<'a>,
    pub coverage: &'w mut Coverage,
    pub tracer: Option<Tracer<'w>>,
    /// How many expressions have been evaluated.
    pub work: u64,
}

impl Hooks for Watch<'_, '_> {
    #[inline]
    fn value(&mut self, expr: ExprId, value: Value, heap: &Heap) -> Value {
        self.work += 1;
        match &mut self.tracer {
            Some(tracer) => tracer.see(expr, value, heap, self.coverage.is_own(expr)),
            None => self.coverage.see(expr, value, self.calls.depth == 1),
        }
        value
    }

    fn call(
        &mut self,
        callee: MethodId,
        receiver: Option<Value>,
        args: &[Value],
        heap: &mut Heap,
    ) -> Option<Result<Value, Trap>> {
        self.calls.call(callee, receiver, args, heap)
    }

    fn returned(&mut self, result: Result<Value, Trap>, heap: &Heap) {
        self.calls.returned(result, heap);
    }
}

impl<'a> AsMut<Calls<'a>> for Watch<'a, '_> {
    fn as_mut(&mut self) -> &mut Calls<'a> {
        &mut self.calls
    }
}
