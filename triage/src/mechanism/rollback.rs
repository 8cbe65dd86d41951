//! Runs of the reference evaluator in which some variables fall back to values that they had earlier.

use hakofuzz_core::{Heap, Trap, Value};
use hakofuzz_lang::{BlockId, Expr, ExprId, Flow, Hooks, Program, StmtId, VarId};

/// A point that a run may pass many times.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Before(StmtId),
    After(StmtId),
    Start(BlockId),
}

pub(super) struct Rollback<'a> {
    program: &'a Program,
    /// When the old values are taken.
    taken_at: Moment,
    old: Vec<Value>,
    reverted_at: &'a [Moment],
    reverted: &'a [VarId],
    stale_reads: Vec<ExprId>,
}

impl<'a> Rollback<'a> {
    /// At each moment of `at`, `vars` get the values that they had at `to`.
    pub fn revert(program: &'a Program, to: Moment, at: &'a [Moment], vars: &'a [VarId]) -> Self {
        Self { program, taken_at: to, old: Vec::new(), reverted_at: at, reverted: vars, stale_reads: Vec::new() }
    }

    /// The variable expressions `reads` give the values from `from`.
    pub fn stale_reads(program: &'a Program, from: Moment, reads: Vec<ExprId>) -> Self {
        Self { stale_reads: reads, ..Self::revert(program, from, &[], &[]) }
    }

    fn old_value(&self, var: VarId) -> Option<Value> {
        self.old.get(self.program[var].slot as usize).copied()
    }

    fn pass(&mut self, moment: Moment, frame: &mut [Value]) {
        if self.reverted_at.contains(&moment) {
            for &var in self.reverted {
                let slot = &mut frame[self.program[var].slot as usize];
                *slot = self.old_value(var).unwrap_or(*slot);
            }
        }
        if moment == self.taken_at {
            self.old.clear();
            self.old.extend(frame.iter());
        }
    }
}

impl Hooks for Rollback<'_> {
    fn value(&mut self, expr: ExprId, value: Value, _: &Heap) -> Value {
        match self.program[expr] {
            Expr::Var(var) if self.stale_reads.contains(&expr) => self.old_value(var).unwrap_or(value),
            _ => value,
        }
    }

    fn block(&mut self, block: BlockId, frame: &mut [Value]) {
        self.pass(Moment::Start(block), frame);
    }

    fn enter(&mut self, stmt: StmtId, frame: &mut [Value], _: &mut Heap) -> Option<Result<Flow, Trap>> {
        self.pass(Moment::Before(stmt), frame);
        None
    }

    fn leave(&mut self, stmt: StmtId, _: Result<Flow, Trap>, frame: &mut [Value]) {
        self.pass(Moment::After(stmt), frame);
    }
}
