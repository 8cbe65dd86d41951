//! Statements and expressions, lowered to jumps that carry variables. The host and JoinIR share this walk.
//!
//! A [`Target`] names the variables that may differ between the edges into it. A jump passes their current values,
//! and placing the target rebinds them to its parameters. Every other variable has one value on all those edges.

use hakofuzz_core::{Builtin, List, Type, UnOp, Value};
use hakofuzz_ir::joinir::Role;
use hakofuzz_ir::{FunctionId, Op, ValueId};
use hakofuzz_lang::{BlockId, Expr, ExprId, Logic, Program, Stmt, StmtId, VarId};
use smallvec::SmallVec;

use crate::{Analysis, Pattern};

/// Where the walk's output goes.
pub(crate) trait Emitter: Sized {
    type Label: Copy;

    /// Whether control can get here.
    fn is_open(&self) -> bool;
    fn compute(&mut self, op: Op) -> ValueId;
    fn print(&mut self, value: ValueId);
    fn list(&mut self, values: &[ValueId]) -> List<ValueId>;
    fn hint(&mut self, value: ValueId, ty: Type);
    /// Notes that a variable was given a value.
    fn named(&mut self, _var: VarId, _value: ValueId) {}
    fn label(&mut self, role: Role) -> Self::Label;
    /// Jumps always, or if the truth of a value is as given.
    fn jump(&mut self, label: Self::Label, args: impl Iterator<Item = ValueId>, condition: Option<(ValueId, bool)>);
    /// Goes on at a label, and appends its `count` parameters to `params` unless nothing jumps there.
    fn place(&mut self, label: Self::Label, count: usize, params: &mut Vec<ValueId>);
    fn ret(&mut self, value: ValueId);
    fn lower_loop(walker: &mut Walker<'_, Self>, stmt: StmtId);
}

/// The name map, and the walk's stacks.
#[derive(Debug, Default)]
pub(crate) struct Names {
    /// The current value of each variable.
    pub values: Vec<ValueId>,
    /// The variables in scope.
    pub visible: Vec<VarId>,
    stack: Vec<ValueId>,
}

impl Names {
    pub fn start(&mut self, program: &Program) {
        self.values.clear();
        self.values.resize(program.vars.len(), ValueId::default());
        self.visible.clear();
        self.stack.clear();
    }

    #[inline]
    pub fn get(&self, var: VarId) -> ValueId {
        self.values[var.as_u32() as usize]
    }

    #[inline]
    pub fn set(&mut self, var: VarId, value: ValueId) {
        self.values[var.as_u32() as usize] = value;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Target<'a, L> {
    pub label: L,
    pub vars: &'a [VarId],
}

#[derive(Clone, Copy)]
pub(crate) struct Enclosing<'a, L> {
    pattern: Pattern,
    exit: Target<'a, L>,
    next: Target<'a, L>,
}

pub(crate) struct Walker<'a, E: Emitter> {
    pub program: &'a Program,
    pub analysis: &'a Analysis,
    pub names: &'a mut Names,
    pub out: E,
    pub enclosing: Option<Enclosing<'a, E::Label>>,
}

impl<'a, E: Emitter> Walker<'a, E> {
    pub fn target(&mut self, role: Role, vars: &'a [VarId]) -> Target<'a, E::Label> {
        Target { label: self.out.label(role), vars }
    }

    #[inline]
    pub fn jump(&mut self, target: Target<'a, E::Label>, condition: Option<(ValueId, bool)>) {
        self.out.jump(target.label, target.vars.iter().map(|&var| self.names.get(var)), condition);
    }

    pub fn place(&mut self, target: Target<'a, E::Label>) {
        self.place_with(target, 0);
    }

    /// Places a target that has `extra` parameters after its variables, and gives the last parameter.
    fn place_with(&mut self, target: Target<'a, E::Label>, extra: usize) -> ValueId {
        let start = self.names.stack.len();
        self.out.place(target.label, target.vars.len() + extra, &mut self.names.stack);
        for (index, &var) in (start..self.names.stack.len()).zip(target.vars) {
            self.merged(var, self.names.stack[index]);
        }
        self.names.stack.drain(start..).next_back().unwrap_or_default()
    }

    /// Binds a variable to a parameter, PHI or Select, which carries the variable's type as a hint.
    #[inline]
    pub fn merged(&mut self, var: VarId, value: ValueId) {
        self.names.set(var, value);
        if let Some(ty) = self.analysis.types.of(var) {
            self.out.hint(value, ty);
        }
    }

    /// Lowers one iteration of a loop, from the start of its step function.
    pub fn iteration(&mut self, stmt: StmtId, step: Target<'a, E::Label>, exit: Target<'a, E::Label>) {
        let Stmt::Loop(condition, body, _) = self.program[stmt] else { return };
        let pattern = self.analysis.summary(stmt).pattern;
        let next = if pattern == Pattern::Continue { self.target(Role::Continue, step.vars) } else { step };
        let outer = self.enclosing.replace(Enclosing { pattern, exit, next });
        self.branch(condition, false, exit);
        self.block(body);
        if pattern == Pattern::Continue {
            self.jump(next, None);
            self.place(next);
        }
        self.jump(step, None);
        self.enclosing = outer;
    }

    pub fn block(&mut self, block: BlockId) {
        let scope = self.names.visible.len();
        for &stmt in self.program.block(block) {
            if self.out.is_open() {
                self.stmt(stmt);
            }
        }
        self.names.visible.truncate(scope);
    }

    /// Returns a value, or null.
    pub fn leave(&mut self, value: Option<ExprId>) {
        let value = self.expr_or_null(value);
        self.out.ret(value);
    }

    fn stmt(&mut self, id: StmtId) {
        match self.program[id] {
            Stmt::Local(var, value) => {
                let value = self.expr_or_null(value);
                self.names.visible.push(var);
                self.assign(var, value);
            }
            Stmt::Assign(var, value) => {
                let value = self.expr(value);
                self.assign(var, value);
            }
            Stmt::Compound(op, var, value) => {
                let operation = Op::Binary(op, self.names.get(var), self.expr(value));
                let value = self.out.compute(operation);
                self.assign(var, value);
            }
            Stmt::Print(value) => {
                let value = self.expr(value);
                self.out.print(value);
            }
            Stmt::Expr(value) => _ = self.expr(value),
            Stmt::If(condition, then, otherwise, _) => self.conditional(id, condition, then, otherwise),
            Stmt::Loop(..) => E::lower_loop(self, id),
            Stmt::Block(block) => self.block(block),
            Stmt::Try(..) => unreachable!("the analysis admits only the core subset"),
            Stmt::Return(value) => self.leave(value),
            Stmt::Break | Stmt::Continue => self.target_of(id).into_iter().for_each(|target| self.jump(target, None)),
        }
    }

    fn target_of(&self, stmt: StmtId) -> Option<Target<'a, E::Label>> {
        match self.program[stmt] {
            Stmt::Break => Some(self.enclosing?.exit),
            Stmt::Continue => Some(self.enclosing?.next),
            _ => None,
        }
    }

    #[inline]
    fn assign(&mut self, var: VarId, value: ValueId) {
        self.names.set(var, value);
        self.out.named(var, value);
    }

    /// Pushes the values of `vars` on the stack, and gives their place.
    fn save(&mut self, vars: &[VarId]) -> usize {
        let Names { values, stack, .. } = self.names;
        stack.extend(vars.iter().map(|var| values[var.as_u32() as usize]));
        stack.len() - vars.len()
    }

    /// Exchanges the values of `vars` with those that were saved.
    fn swap(&mut self, vars: &[VarId], saved: usize) {
        for (var, other) in vars.iter().zip(&mut self.names.stack[saved..]) {
            std::mem::swap(&mut self.names.values[var.as_u32() as usize], other);
        }
    }

    fn conditional(&mut self, id: StmtId, condition: ExprId, then: BlockId, otherwise: Option<BlockId>) {
        let (program, analysis) = (self.program, self.analysis);
        let summary = analysis.summary(id);
        let writes = &analysis.sets[summary.writes];
        if let (&[only], None) = (program.block(then), otherwise)
            && let Some(target) = self.target_of(only)
        {
            return self.branch(condition, true, target);
        }
        if self.enclosing.is_some_and(|enclosing| enclosing.pattern == Pattern::IfPhi)
            && program[id].blocks().all(|arm| analysis.types.is_harmless(program, arm))
            && !writes.is_empty()
        {
            return self.select(writes, condition, then, otherwise);
        }
        let join = self.target(Role::Join, writes);
        if otherwise.is_none() && program.block(then).last().is_none_or(|&last| !program[last].is_exit()) {
            self.branch(condition, false, join);
            self.block(then);
            self.jump(join, None);
            return self.place(join);
        }
        let arm = self.target(Role::Arm, &analysis.sets[summary.condition_writes]);
        self.branch(condition, false, arm);
        let saved = self.save(writes);
        self.block(then);
        let rejoins = self.out.is_open();
        self.jump(join, None);
        self.swap(writes, saved);
        self.names.stack.truncate(saved);
        self.place(arm);
        otherwise.into_iter().for_each(|otherwise| self.block(otherwise));
        if rejoins {
            self.jump(join, None);
            self.place(join);
        }
    }

    /// Computes both arms, and picks each variable's value with a Select.
    fn select(&mut self, writes: &[VarId], condition: ExprId, then: BlockId, otherwise: Option<BlockId>) {
        let condition = self.expr(condition);
        let saved = self.save(writes);
        self.block(then);
        self.swap(writes, saved);
        otherwise.into_iter().for_each(|otherwise| self.block(otherwise));
        for (index, &var) in (saved..).zip(writes) {
            let value = self.out.compute(Op::Select(condition, self.names.stack[index], self.names.get(var)));
            self.merged(var, value);
        }
        self.names.stack.truncate(saved);
    }

    /// Jumps to `target` if the truth of `condition` is `when`, short-circuiting.
    fn branch(&mut self, condition: ExprId, when: bool, target: Target<'a, E::Label>) {
        match self.program[condition] {
            Expr::Unary(UnOp::Not, inner) => self.branch(inner, !when, target),
            Expr::Logic(op, a, b) if when == (op == Logic::Or) => {
                self.branch(a, when, target);
                self.branch(b, when, target);
            }
            Expr::Logic(_, a, b) => {
                let skip = self.target(Role::Arm, self.analysis.writes_of(condition));
                self.branch(a, !when, skip);
                self.branch(b, when, target);
                self.jump(skip, None);
                self.place(skip);
            }
            _ => {
                let value = self.expr(condition);
                self.jump(target, Some((value, when)));
            }
        }
    }

    fn expr_or_null(&mut self, expr: Option<ExprId>) -> ValueId {
        match expr {
            Some(expr) => self.expr(expr),
            None => self.out.compute(Op::Const(Value::Null)),
        }
    }

    #[inline]
    fn expr(&mut self, expr: ExprId) -> ValueId {
        match self.program[expr] {
            Expr::Var(var) => self.names.get(var),
            _ => self.operation(expr),
        }
    }

    fn operation(&mut self, expr: ExprId) -> ValueId {
        let op = match self.program[expr] {
            Expr::Var(var) => return self.names.get(var),
            Expr::Literal(value) => Op::Const(value),
            Expr::Unary(op, a) => Op::Unary(op, self.expr(a)),
            Expr::Binary(op, a, b) => Op::Binary(op, self.expr(a), self.expr(b)),
            Expr::Logic(..) => {
                return self.choice(expr, expr, |walker, truth| walker.out.compute(Op::Const(Value::Bool(truth))));
            }
            Expr::Ternary(condition, a, b) => {
                return self.choice(expr, condition, |walker, truth| walker.expr(if truth { a } else { b }));
            }
            Expr::Assign(var, value) => {
                let value = self.expr(value);
                self.assign(var, value);
                return value;
            }
            Expr::Call(method, args, _) => Op::Call(FunctionId(method.as_u32()), self.args(args)),
            Expr::Builtin(builtin, args) => Op::Builtin(builtin, self.args(args)),
            Expr::NEW_ARRAY => Op::NewArray,
            Expr::Array(items) => {
                let array = self.out.compute(Op::NewArray);
                for &item in &self.program[items] {
                    let item = self.expr(item);
                    let args = self.out.list(&[array, item]);
                    self.out.compute(Op::Builtin(Builtin::Push, args));
                }
                return array;
            }
            _ => unreachable!("the analysis admits only the core subset"),
        };
        self.out.compute(op)
    }

    fn args(&mut self, args: List<ExprId>) -> List<ValueId> {
        let values: SmallVec<_, 4> = self.program[args].iter().map(|&arg| self.expr(arg)).collect();
        self.out.list(&values)
    }

    /// The value of `whole`, which is what `arm` gives for the truth of `condition`.
    fn choice(&mut self, whole: ExprId, condition: ExprId, arm: impl Fn(&mut Self, bool) -> ValueId) -> ValueId {
        let writes = self.analysis.writes_of(whole);
        let (otherwise, join) = (self.target(Role::Arm, writes), self.target(Role::Join, writes));
        self.branch(condition, false, otherwise);
        for truth in [true, false] {
            if !truth {
                self.place(otherwise);
            }
            let value = arm(self, truth);
            self.out.jump(join.label, writes.iter().map(|&var| self.names.get(var)).chain([value]), None);
        }
        self.place_with(join, 1)
    }
}
