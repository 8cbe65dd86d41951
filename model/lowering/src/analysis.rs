//! One pass over a program that finds what each construct writes, routes each loop and plans the outermost ones.

use hakofuzz_core::{BinOp, List, Pool, Recycler};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::{BlockId, Expr, ExprId, Program, Stmt, StmtId, VarId};

use crate::typing::VarTypes;
use crate::{LoopPlan, Pattern};

/// What the lowering needs to know about an `if` or a loop.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Summary {
    /// The variables from outside that it writes.
    pub writes: List<VarId>,
    /// Those of them that its condition writes.
    pub condition_writes: List<VarId>,
    pub pattern: Pattern,
    /// For an outermost loop, the index of its plan.
    pub plan: u32,
}

/// What a loop body holds. Nested loops keep their own `break` and `continue`.
#[derive(Debug, Clone, Copy, Default)]
struct Shape {
    /// The declarations before this number are outside the loop.
    first_local: u32,
    breaks: u32,
    continues: bool,
    branches: bool,
    trims: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct VarState {
    declared: u32,
    /// The last set of writes that it was put into.
    set: u32,
    /// The last outermost loop, counted from 1, that read it; and the last in which a condition did.
    read_in: u32,
    tested_in: u32,
}

/// The facts about a program that do not depend on the allocator. Its tables are reused by [`Analysis::compute`].
#[derive(Debug, Default)]
pub struct Analysis {
    /// What keeps the program from being lowered. Nothing else is then analysed.
    pub(crate) beyond_core: Option<Feature>,
    pub(crate) types: VarTypes,
    pub(crate) plans: Recycler<LoopPlan>,
    pub(crate) sets: Pool<VarId>,
    summaries: Vec<Summary>,
    expr_writes: Vec<List<VarId>>,
    vars: Vec<VarState>,
    declared: u32,
    last_set: u32,
    /// The writes seen in the constructs that are still open.
    writes: Vec<VarId>,
    reads: Vec<VarId>,
    newest_read: u32,
    loops: Vec<Shape>,
}

impl Analysis {
    /// Analyses a program.
    pub fn of(program: &Program) -> Self {
        let mut analysis = Self::default();
        analysis.compute(program);
        analysis
    }

    /// Becomes the analysis of another program.
    pub fn compute(&mut self, program: &Program) {
        let nothing =
            Summary { writes: List::EMPTY, condition_writes: List::EMPTY, pattern: Pattern::default(), plan: 0 };
        self.plans.clear();
        self.beyond_core = if has_only_core_nodes(program) { None } else { Features::beyond_core(program) };
        if self.beyond_core.is_some() {
            return;
        }
        self.types.infer(program);
        self.sets.clear();
        self.summaries.resize(program.stmts.len(), nothing);
        self.expr_writes.resize(program.exprs.len(), List::EMPTY);
        self.vars.clear();
        self.vars.resize(program.vars.len(), VarState::default());
        (self.declared, self.last_set) = (1, 0);
        for method in program.methods.values() {
            self.block(program, method.body);
            self.writes.clear();
        }
    }

    /// The plan of each outermost loop, in source order.
    pub fn plans(&self) -> &[LoopPlan] {
        &self.plans
    }

    #[inline]
    pub(crate) fn summary(&self, stmt: StmtId) -> Summary {
        self.summaries[stmt.as_u32() as usize]
    }

    /// What a `&&`, `||` or `?:` expression writes.
    #[inline]
    pub(crate) fn writes_of(&self, expr: ExprId) -> &[VarId] {
        &self.sets[self.expr_writes[expr.as_u32() as usize]]
    }

    fn block(&mut self, program: &Program, block: BlockId) {
        for &id in program.block(block) {
            match program[id] {
                Stmt::If(condition, then, otherwise, _) => self.branch(program, id, condition, then, otherwise),
                Stmt::Loop(condition, body, _) => self.route(program, id, condition, body),
                Stmt::Block(inner) => self.block(program, inner),
                Stmt::Break => self.loops.last_mut().into_iter().for_each(|shape| shape.breaks += 1),
                Stmt::Continue => self.loops.last_mut().into_iter().for_each(|shape| shape.continues = true),
                stmt => {
                    stmt.expr().into_iter().for_each(|expr| self.expr(program, expr, false));
                    self.writes.extend(stmt.assigned());
                    if let Stmt::Local(var, _) = stmt {
                        self.vars[var.as_u32() as usize].declared = self.declared;
                        self.declared += 1;
                    }
                }
            }
        }
    }

    fn branch(&mut self, program: &Program, id: StmtId, condition: ExprId, then: BlockId, otherwise: Option<BlockId>) {
        let (start, first_local) = (self.writes.len(), self.declared);
        let breaks = self.loops.last().map(|shape| shape.breaks);
        self.newest_read = 0;
        self.expr(program, condition, true);
        let (newest_read, condition_writes) = (self.newest_read, self.close(start, first_local));
        self.block(program, then);
        otherwise.into_iter().for_each(|otherwise| self.block(program, otherwise));
        if let Some(shape) = self.loops.last_mut() {
            shape.branches = true;
            shape.trims |= Some(shape.breaks) != breaks && newest_read >= shape.first_local;
        }
        let writes = self.close(start, first_local);
        let summary = &mut self.summaries[id.as_u32() as usize];
        (summary.writes, summary.condition_writes) = (writes, condition_writes);
    }

    fn route(&mut self, program: &Program, id: StmtId, condition: ExprId, body: BlockId) {
        let (start, first_local) = (self.writes.len(), self.declared);
        self.loops.push(Shape { first_local, ..Shape::default() });
        self.expr(program, condition, true);
        self.block(program, body);
        let pattern = match self.loops.pop().unwrap_or_default() {
            Shape { continues: true, .. } => Pattern::Continue,
            Shape { trims: true, .. } => Pattern::Trim,
            Shape { breaks: 1.., .. } => Pattern::Break,
            Shape { branches: true, .. } => Pattern::IfPhi,
            _ => Pattern::SimpleWhile,
        };
        let (writes, plan) = (self.close(start, first_local), self.plans.len() as u32);
        self.summaries[id.as_u32() as usize] = Summary { writes, condition_writes: List::EMPTY, pattern, plan };
        if self.loops.is_empty() {
            self.plan(program, condition, pattern, writes);
        }
    }

    fn plan(&mut self, program: &Program, condition: ExprId, pattern: Pattern, writes: List<VarId>) {
        let number = self.plans.len() as u32 + 1;
        let plan = self.plans.add();
        plan.pattern = pattern;
        plan.carriers.extend(&self.sets[writes]);
        if let Expr::Binary(BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge, left, _) = program[condition] {
            plan.loop_var = plan.carriers.iter().copied().find(|&var| program[left] == Expr::Var(var));
        }
        for var in self.reads.drain(..) {
            let state = self.vars[var.as_u32() as usize];
            if state.set != self.last_set {
                if state.tested_in == number { &mut plan.condition_env } else { &mut plan.captured_env }.push(var);
            }
        }
        let loop_var = plan.loop_var;
        for vars in [&mut plan.carriers, &mut plan.condition_env, &mut plan.captured_env] {
            vars.sort_unstable_by_key(|&var| (Some(var) != loop_var, program.name(var)));
        }
    }

    fn expr(&mut self, program: &Program, expr: ExprId, tested: bool) {
        match program[expr] {
            Expr::Literal(_) => {}
            Expr::Var(var) => self.read(var, tested),
            node => {
                let start = self.writes.len();
                program.operands(expr, |operand| self.expr(program, operand, tested));
                match node {
                    Expr::Assign(var, _) => self.writes.push(var),
                    Expr::Logic(..) | Expr::Ternary(..) => {
                        self.expr_writes[expr.as_u32() as usize] = self.close(start, self.declared);
                    }
                    _ => {}
                }
            }
        }
    }

    #[inline]
    fn read(&mut self, var: VarId, tested: bool) {
        let Some(outermost) = self.loops.first() else { return };
        let (state, number) = (&mut self.vars[var.as_u32() as usize], self.plans.len() as u32 + 1);
        self.newest_read = self.newest_read.max(state.declared);
        if state.declared < outermost.first_local && std::mem::replace(&mut state.read_in, number) != number {
            self.reads.push(var);
        }
        if tested {
            state.tested_in = number;
        }
    }

    /// Reduces the writes from `start` on to a set of the variables declared before `first_local`, and stores it.
    fn close(&mut self, start: usize, first_local: u32) -> List<VarId> {
        self.last_set += 1;
        let mut kept = start;
        for index in start..self.writes.len() {
            let var = self.writes[index];
            let state = &mut self.vars[var.as_u32() as usize];
            if state.declared < first_local && std::mem::replace(&mut state.set, self.last_set) != self.last_set {
                self.writes[kept] = var;
                kept += 1;
            }
        }
        self.writes.truncate(kept);
        self.sets.add(self.writes[start..].iter().copied())
    }
}

/// Whether the walker can lower every node. This is much cheaper than finding a program's features.
fn has_only_core_nodes(program: &Program) -> bool {
    use Expr::*;
    let is_core = |expr: &Expr| {
        matches!(
            *expr,
            Literal(_)
                | Var(_)
                | Unary(..)
                | Binary(..)
                | Logic(..)
                | Ternary(..)
                | Assign(..)
                | Call(..)
                | Builtin(..)
                | Array(_)
                | Expr::NEW_ARRAY
        )
    };
    program.verbatims.is_empty()
        && program.exprs.values().all(is_core)
        && !program.stmts.values().any(|stmt| matches!(stmt, Stmt::Try(..)))
}
