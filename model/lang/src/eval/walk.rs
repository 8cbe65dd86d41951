//! Calls, statements and expressions.

use hakofuzz_core::{BinOp, Builtin, Caveat, Heap, Limit, Limits, List, Text, Trap, Value};
use smallvec::SmallVec;

use super::hooks::{Flow, Hooks};
use super::members::Members;
use crate::{
    Arm, BlockId, Construct, Expr, ExprId, Logic, MethodId, Outside, Program, Stmt, StmtId, Unsupported, VarId,
};

/// Enough for one method at the nesting limit, in an unoptimised build.
const STACK_FOR_A_CALL: usize = 1 << 20;
/// Bounds the memory of deep recursion, in variables and in nested expressions and blocks.
const MAX_STACK: usize = 1 << 20;
const MAX_ACTIVE_NESTING: usize = 100_000;

pub(super) type Values = SmallVec<Value, 4>;

pub(super) struct Walk<'p, 'a, O> {
    pub program: &'p Program,
    pub heap: &'a mut Heap,
    stack: &'a mut Vec<Value>,
    hooks: &'a mut O,
    base: usize,
    /// The method that is running, and its receiver unless it is static.
    pub current: Option<(MethodId, Option<Value>)>,
    pub members: Members<'p>,
    depth: usize,
    pub deepest: usize,
    nesting: usize,
    pub fuel: u64,
    pub iterations: u64,
    pub unsupported: Option<Unsupported>,
}

impl<'p, 'a, O: Hooks> Walk<'p, 'a, O> {
    pub fn new(
        program: &'p Program,
        heap: &'a mut Heap,
        stack: &'a mut Vec<Value>,
        fuel: u64,
        hooks: &'a mut O,
    ) -> Self {
        Self {
            program,
            heap,
            stack,
            hooks,
            base: 0,
            current: None,
            members: Members::default(),
            depth: 0,
            deepest: 0,
            nesting: 0,
            fuel,
            iterations: 0,
            unsupported: None,
        }
    }

    #[cold]
    pub fn stop_at(&mut self, unsupported: Unsupported) -> Trap {
        self.unsupported = Some(unsupported);
        Trap::Unsupported
    }

    pub fn burn(&mut self) -> Result<(), Trap> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Limit::Fuel)?;
        Ok(())
    }

    fn var(&mut self, var: VarId) -> &mut Value {
        &mut self.stack[self.base + self.program[var].slot as usize]
    }

    pub fn call(&mut self, id: MethodId, receiver: Option<Value>, args: &[Value]) -> Result<Flow, Trap> {
        self.burn()?;
        if self.depth == Limits::DEPTH || self.stack.len() > MAX_STACK || self.nesting > MAX_ACTIVE_NESTING {
            return Err(Limit::Depth.into());
        }
        let flow = match self.hooks.call(id, receiver, args, self.heap) {
            Some(result) => result.map(Flow::Return),
            None => self.body(id, receiver, args),
        };
        self.hooks.returned(flow.map(Flow::result), self.heap);
        flow
    }

    #[inline]
    fn body(&mut self, id: MethodId, receiver: Option<Value>, args: &[Value]) -> Result<Flow, Trap> {
        let method = &self.program[id];
        if let Some(verbatim) = method.verbatim {
            return Err(self.stop_at(self.program[verbatim].cause));
        }
        let outer = self.current.replace((id, receiver));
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
        (self.base, self.current) = (caller, outer);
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
            Stmt::Try(body, cleanup, _) => return self.guarded(body, cleanup),
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Return(value) => return Ok(Flow::Return(value.map_or(Ok(Value::Null), |value| self.expr(value))?)),
        }
        Ok(Flow::Next)
    }

    /// The clean-up runs after an error of the program too, but not once the run has been cut short.
    fn guarded(&mut self, body: BlockId, cleanup: Option<BlockId>) -> Result<Flow, Trap> {
        let flow = self.block(body);
        if let Some(cleanup) = cleanup
            && !matches!(flow, Err(Trap::Limit(_) | Trap::Unsupported))
        {
            self.block(cleanup)?;
        }
        flow
    }

    #[inline]
    fn test(&mut self, condition: ExprId) -> Result<bool, Trap> {
        self.expr(condition)?.truth()
    }

    #[inline(always)]
    pub fn expr(&mut self, expr: ExprId) -> Result<Value, Trap> {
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
            Expr::Suffixed(value, _) => Ok(Value::Int(value)),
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
                self.call(method, None, &args).map(Flow::result)
            }
            Expr::Builtin(builtin, args) => {
                let args = self.list(&self.program[args])?;
                self.builtin(builtin, &args)
            }
            Expr::NewCore(class, arg) => {
                let args = self.list(arg.as_slice())?;
                self.heap.new_core(class, &args)
            }
            Expr::Array(items) => {
                let items = self.list(&self.program[items])?;
                self.heap.new_array(&items)
            }
            Expr::Map(entries) => self.map(entries),
            Expr::Method(name, args) => {
                let args = self.list(&self.program[args])?;
                self.method(&self.program[name], &args)
            }
            Expr::Outside(outside, callee, args) => {
                let args = self.list(&self.program[args])?;
                self.outside(expr, outside, callee, &args)
            }
            Expr::New(class, args) => {
                let args = self.list(&self.program[args])?;
                let instance = self.allocate(class)?;
                self.construct(class, instance, &args).map(|()| instance)
            }
            Expr::Me => self.me(),
            Expr::Field(receiver, name) => {
                let receiver = self.expr(receiver)?;
                self.heap.field(receiver, name)
            }
            Expr::SetField(receiver, name, value) => {
                let (receiver, value) = (self.expr(receiver)?, self.expr(value)?);
                self.set_field(receiver, name, value)
            }
            Expr::Update(op, target, value) => self.update(op, target, value),
            Expr::Match(scrutinee, arms) => self.first_arm(scrutinee, arms),
            Expr::Block(block) => {
                self.block(self.program[block].body)?;
                self.program[block].value.map_or(Ok(Value::Null), |value| self.expr(value))
            }
            Expr::Check(items) => {
                let all = self.program[items].iter().try_fold(true, |all, &item| Ok(all & self.test(item)?));
                all.map(|all| Value::Int(all.into()))
            }
        }
    }

    fn map(&mut self, entries: List<ExprId>) -> Result<Value, Trap> {
        let map = self.heap.new_map()?;
        for entry in self.program[entries].chunks(2) {
            let mut args = self.list(entry)?;
            args.insert(0, map);
            self.heap.builtin(Builtin::Set, &args)?;
        }
        Ok(map)
    }

    fn first_arm(&mut self, scrutinee: ExprId, arms: List<Arm>) -> Result<Value, Trap> {
        let (value, arms) = (self.expr(scrutinee)?, &self.program[arms]);
        for arm in arms {
            let mut fits = false;
            for &pattern in &self.program[arm.patterns] {
                let pattern = self.expr(pattern)?;
                fits |= self.heap.binary(BinOp::Eq, value, pattern)?.truth()?;
            }
            if fits && arm.guard.map_or(Ok(true), |guard| self.test(guard))? {
                return self.expr(arm.body);
            }
        }
        arms.iter().find(|arm| arm.patterns.is_empty()).map_or(Ok(Value::Null), |default| self.expr(default.body))
    }

    fn outside(&mut self, call: ExprId, outside: Outside, callee: Text, args: &[Value]) -> Result<Value, Trap> {
        if let ("env.console.log", &[line]) = (&self.program[callee], args) {
            return self.heap.print(line).map(|()| Value::Null);
        }
        self.hooks.outside(call, args, self.heap).unwrap_or_else(|| {
            let construct = match outside {
                Outside::Host => Construct::HostBox,
                Outside::Function => Construct::BuiltinFunction,
                Outside::Box | Outside::New => Construct::UnknownBox,
            };
            Err(self.stop_at(Unsupported { construct, span: self.program.expr_spans[call], subject: callee }))
        })
    }

    pub fn list(&mut self, exprs: &[ExprId]) -> Result<Values, Trap> {
        let mut values = SmallVec::new();
        for &expr in exprs {
            values.push(self.expr(expr)?);
        }
        Ok(values)
    }
}
