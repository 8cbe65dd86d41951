//! The reference evaluator: a walk over the syntax tree, and the truth that every target is compared with.

use hakofuzz_core::{Caveat, Heap, Limit, Limits, Outcome, Returned, Trap, Value};
use smallvec::SmallVec;

use crate::{BlockId, Expr, ExprId, Logic, MethodId, Program, Stmt, StmtId, VarId};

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

/// Watches a run, or changes it on purpose. `()` does neither and costs nothing.
/// Frames are indexed by [`Var::slot`](crate::Var::slot).
pub trait Hooks {
    /// An expression gave a value. The run goes on with the value returned.
    fn value(&mut self, _expr: ExprId, value: Value, _heap: &Heap) -> Value {
        value
    }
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

/// Facts about a run besides its outcome.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Loop iterations begun.
    pub iterations: u64,
    /// Loop iterations and calls.
    pub fuel: u64,
    /// The most calls that were active at once, `main` included.
    pub depth: usize,
    /// Bytes of strings, arrays and output made.
    pub memory: usize,
    /// Whether `main` ended at a `return`. If not, the language leaves its exit code open.
    pub returned: bool,
    /// Doubtful behaviour that the run rested on.
    pub caveat: Option<Caveat>,
}

/// Runs programs, reusing its memory from one to the next.
#[derive(Debug, Default)]
pub struct Evaluator {
    heap: Heap,
    stack: Vec<Value>,
    usage: Usage,
}

impl Evaluator {
    /// Runs the entry method. A parameter without an argument is null, but see [`Program::args_param`].
    pub fn run(&mut self, program: &Program, args: &[Returned], limits: Limits, hooks: &mut impl Hooks) -> Outcome<'_> {
        self.heap.reset(&program.texts, limits);
        self.stack.clear();
        let mut walk = Walk::new(program, &mut self.heap, &mut self.stack, limits.fuel, hooks);
        let flow = program.entry.map_or(Ok(Flow::Next), |entry| {
            let args = entry_arguments(program, entry, args, walk.heap)?;
            walk.call(entry, &args)
        });
        self.usage = Usage {
            iterations: walk.iterations,
            fuel: limits.fuel - walk.fuel,
            depth: walk.deepest,
            memory: limits.memory - self.heap.room(),
            returned: matches!(flow, Ok(Flow::Return(_))),
            caveat: self.heap.caveat(),
        };
        self.heap.finish(flow.map(result))
    }

    /// Runs one method on a heap that the caller keeps.
    pub fn call(
        program: &Program,
        method: MethodId,
        args: &[Value],
        heap: &mut Heap,
        fuel: u64,
        hooks: &mut impl Hooks,
    ) -> Result<Value, Trap> {
        Walk::new(program, heap, &mut Vec::new(), fuel, hooks).call(method, args).map(result)
    }

    /// What the last run took, and how far it can be relied on.
    pub fn usage(&self) -> Usage {
        self.usage
    }
}

fn entry_arguments(
    program: &Program,
    entry: MethodId,
    given: &[Returned],
    heap: &mut Heap,
) -> Result<Vec<Value>, Trap> {
    let (params, args_param) = (&program[program[entry].params], program.args_param());
    let mut values = heap.arguments(given, given.len().min(params.len()))?;
    values.resize(params.len(), Value::Null);
    for (&param, value) in params.iter().zip(&mut values) {
        if Some(param) == args_param && *value == Value::Null {
            *value = heap.new_array(&[])?;
        }
    }
    Ok(values)
}

fn result(flow: Flow) -> Value {
    if let Flow::Return(value) = flow { value } else { Value::Null }
}

/// Enough for one method at the nesting limit, in an unoptimised build.
const STACK_FOR_A_CALL: usize = 1 << 20;
/// Bounds the memory of deep recursion, in variables and in nested expressions and blocks.
const MAX_STACK: usize = 1 << 20;
const MAX_ACTIVE_NESTING: usize = 100_000;

struct Walk<'a, O> {
    program: &'a Program,
    heap: &'a mut Heap,
    stack: &'a mut Vec<Value>,
    hooks: &'a mut O,
    base: usize,
    depth: usize,
    deepest: usize,
    nesting: usize,
    fuel: u64,
    iterations: u64,
}

impl<'a, O: Hooks> Walk<'a, O> {
    fn new(program: &'a Program, heap: &'a mut Heap, stack: &'a mut Vec<Value>, fuel: u64, hooks: &'a mut O) -> Self {
        Self { program, heap, stack, hooks, base: 0, depth: 0, deepest: 0, nesting: 0, fuel, iterations: 0 }
    }

    fn burn(&mut self) -> Result<(), Trap> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Limit::Fuel)?;
        Ok(())
    }

    fn var(&mut self, var: VarId) -> &mut Value {
        &mut self.stack[self.base + self.program[var].slot as usize]
    }

    fn call(&mut self, method: MethodId, args: &[Value]) -> Result<Flow, Trap> {
        self.burn()?;
        if self.depth == Limits::DEPTH || self.stack.len() > MAX_STACK || self.nesting > MAX_ACTIVE_NESTING {
            return Err(Limit::Depth.into());
        }
        let method = self.program[method];
        let caller = std::mem::replace(&mut self.base, self.stack.len());
        self.stack.resize(self.base + method.slots as usize, Value::Null);
        for (&param, &arg) in self.program[method.params].iter().zip(args) {
            *self.var(param) = arg;
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let flow = stacker::maybe_grow(STACK_FOR_A_CALL, 4 * STACK_FOR_A_CALL, || self.block(method.body));
        self.depth -= 1;
        self.stack.truncate(self.base);
        self.base = caller;
        flow
    }

    fn block(&mut self, block: BlockId) -> Result<Flow, Trap> {
        self.nesting += 1;
        self.hooks.block(block, &mut self.stack[self.base..]);
        let mut flow = Ok(Flow::Next);
        for &stmt in self.program.block(block) {
            flow = self.hooks.enter(stmt, &mut self.stack[self.base..], self.heap).unwrap_or_else(|| self.stmt(stmt));
            self.hooks.leave(stmt, flow, &mut self.stack[self.base..]);
            if !matches!(flow, Ok(Flow::Next)) {
                break;
            }
        }
        self.nesting -= 1;
        flow
    }

    #[inline]
    fn stmt(&mut self, stmt: StmtId) -> Result<Flow, Trap> {
        match self.program[stmt] {
            Stmt::Local(var, None) => *self.var(var) = Value::Null,
            Stmt::Local(var, Some(value)) | Stmt::Assign(var, value) => *self.var(var) = self.expr(value)?,
            Stmt::Compound(op, var, value) => {
                let (old, value) = (*self.var(var), self.expr(value)?);
                *self.var(var) = self.heap.binary(op, old, value)?;
            }
            Stmt::Print(value) => {
                let value = self.expr(value)?;
                self.heap.print(value)?;
            }
            Stmt::Expr(value) => drop(self.expr(value)?),
            Stmt::If(condition, then, otherwise, _) => {
                if let Some(arm) = if self.test(condition)? { Some(then) } else { otherwise } {
                    return self.block(arm);
                }
            }
            Stmt::Loop(condition, body, _) => {
                while self.test(condition)? {
                    self.burn()?;
                    self.iterations += 1;
                    match self.block(body)? {
                        Flow::Break => break,
                        Flow::Next | Flow::Continue => {}
                        returned @ Flow::Return(_) => return Ok(returned),
                    }
                }
            }
            Stmt::Block(block) => return self.block(block),
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Return(value) => return Ok(Flow::Return(value.map_or(Ok(Value::Null), |value| self.expr(value))?)),
        }
        Ok(Flow::Next)
    }

    #[inline]
    fn test(&mut self, condition: ExprId) -> Result<bool, Trap> {
        self.expr(condition)?.truth()
    }

    #[inline(always)]
    fn expr(&mut self, expr: ExprId) -> Result<Value, Trap> {
        let value = match self.program[expr] {
            Expr::Literal(value) => value,
            Expr::Var(var) => *self.var(var),
            _ => {
                self.nesting += 1;
                let value = self.operation(expr)?;
                self.nesting -= 1;
                value
            }
        };
        Ok(self.hooks.value(expr, value, self.heap))
    }

    fn operation(&mut self, expr: ExprId) -> Result<Value, Trap> {
        match self.program[expr] {
            Expr::Literal(_) | Expr::Var(_) => self.expr(expr),
            Expr::Unary(op, a) => {
                let a = self.expr(a)?;
                self.heap.unary(op, a)
            }
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                self.heap.binary(op, a, b)
            }
            Expr::Logic(Logic::And, a, b) => Ok(Value::Bool(self.test(a)? && self.test(b)?)),
            Expr::Logic(Logic::Or, a, b) => Ok(Value::Bool(self.test(a)? || self.test(b)?)),
            Expr::Ternary(condition, a, b) => {
                let arm = if self.test(condition)? { a } else { b };
                self.expr(arm)
            }
            Expr::Assign(var, value) => {
                let value = self.expr(value)?;
                *self.var(var) = value;
                Ok(value)
            }
            Expr::Call(method, args, _) => {
                let args = self.list(&self.program[args])?;
                if self.program.entry == Some(method) {
                    self.heap.flag(Caveat::EntryCall);
                }
                self.call(method, &args).map(result)
            }
            Expr::Builtin(builtin, args) => {
                let args = self.list(&self.program[args])?;
                self.heap.builtin(builtin, &args)
            }
            Expr::NewArray => self.heap.new_array(&[]),
            Expr::Array(items) => {
                let items = self.list(&self.program[items])?;
                self.heap.new_array(&items)
            }
        }
    }

    fn list(&mut self, exprs: &[ExprId]) -> Result<SmallVec<[Value; 4]>, Trap> {
        let mut values = SmallVec::new();
        for &expr in exprs {
            values.push(self.expr(expr)?);
        }
        Ok(values)
    }
}
