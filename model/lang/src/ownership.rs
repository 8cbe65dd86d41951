//! Ownership: which scope declares each variable, and which loops write it or read it from inside.
//!
//! Methods and loops get a plan. A variable declared in an `if` arm or a bare block counts as owned by the nearest
//! of those. Everything goes by binding, so a shadowing local is never mixed up with its namesake.

use std::collections::BTreeMap;

use crate::{BlockId, Expr, ExprId, MethodId, Program, Stmt, StmtId, VarId};

/// A scope that has a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// A whole method.
    Method(MethodId),
    /// A loop, with its condition.
    Loop(StmtId),
}

/// A variable that a scope declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Owned {
    /// The variable.
    pub var: VarId,
    /// Whether it is assigned after its declaration.
    pub is_written: bool,
    /// Whether it is written and also read by a loop or `if` condition (upstream's `is_condition_only`).
    pub steers: bool,
}

/// A variable that a loop writes and an enclosing scope owns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Relay {
    /// The variable.
    pub var: VarId,
    /// The scope that declares it.
    pub owner: Scope,
    /// The loops that must carry it, from this one outwards. More than one makes a multi-hop relay.
    pub path: Vec<StmtId>,
}

/// What one scope owns, relays and captures. Each list is in order of declaration.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OwnershipPlan {
    /// The scope.
    pub scope: Scope,
    /// Declared here.
    pub owned: Vec<Owned>,
    /// Written here or below, and owned by an ancestor.
    pub relays: Vec<Relay>,
    /// Read here or below, never written there, and owned by an ancestor.
    pub captures: Vec<VarId>,
    /// The captures that a loop or `if` condition reads.
    pub condition_captures: Vec<VarId>,
}

impl OwnershipPlan {
    /// The plan of a method, then those of its loops in source order.
    pub fn of_method(program: &Program, method: MethodId) -> Vec<Self> {
        let mut analysis = Analysis { program, open: Vec::new(), owners: BTreeMap::new(), plans: Vec::new() };
        analysis.scope(Scope::Method(method), &program[program[method].params], None, program[method].body);
        analysis.plans
    }

    /// The plan of one loop of a method.
    pub fn of_loop(program: &Program, method: MethodId, stmt: StmtId) -> Option<Self> {
        Self::of_method(program, method).into_iter().find(|plan| plan.scope == Scope::Loop(stmt))
    }
}

#[derive(Clone, Copy, Default)]
struct Access {
    written: bool,
    tested: bool,
}

struct Analysis<'a> {
    program: &'a Program,
    open: Vec<(Scope, BTreeMap<VarId, Access>)>,
    /// The index in `open` of each variable's scope.
    owners: BTreeMap<VarId, usize>,
    plans: Vec<OwnershipPlan>,
}

impl Analysis<'_> {
    fn scope(&mut self, scope: Scope, params: &[VarId], condition: Option<ExprId>, body: BlockId) {
        let (index, level) = (self.plans.len(), self.open.len());
        let mut plan =
            OwnershipPlan { scope, owned: vec![], relays: vec![], captures: vec![], condition_captures: vec![] };
        self.plans.push(plan.clone());
        self.open.push((scope, BTreeMap::new()));
        params.iter().for_each(|&param| self.declare(param));
        condition.into_iter().for_each(|condition| self.expr(condition, true));
        self.block(body);

        let accesses = std::mem::take(&mut self.open[level].1);
        for (&var, access) in &accesses {
            let owner = self.owners.get(&var).copied().unwrap_or(0);
            if owner == level {
                plan.owned.push(Owned { var, is_written: access.written, steers: access.written && access.tested });
            } else if access.written {
                let loops = self.open[owner + 1..].iter().rev().filter_map(|(scope, _)| match scope {
                    Scope::Loop(stmt) => Some(*stmt),
                    Scope::Method(_) => None,
                });
                plan.relays.push(Relay { var, owner: self.open[owner].0, path: loops.collect() });
            } else {
                plan.captures.push(var);
                plan.condition_captures.extend(access.tested.then_some(var));
            }
        }
        self.open.pop();
        for (var, access) in accesses {
            if self.owners.get(&var).copied().unwrap_or(0) < level {
                self.note(var, access);
            }
        }
        self.plans[index] = plan;
    }

    fn declare(&mut self, var: VarId) {
        self.owners.insert(var, self.open.len() - 1);
        self.note(var, Access::default());
    }

    fn note(&mut self, var: VarId, access: Access) {
        if let Some((_, accesses)) = self.open.last_mut() {
            let known = accesses.entry(var).or_default();
            known.written |= access.written;
            known.tested |= access.tested;
        }
    }

    fn block(&mut self, block: BlockId) {
        for &id in self.program.block(block) {
            let stmt = self.program[id];
            if let Stmt::Loop(condition, body, _) = stmt {
                self.scope(Scope::Loop(id), &[], Some(condition), body);
                continue;
            }
            stmt.expr().into_iter().for_each(|expr| self.expr(expr, matches!(stmt, Stmt::If(..))));
            stmt.assigned().into_iter().for_each(|var| self.note(var, Access { written: true, tested: false }));
            stmt.blocks().for_each(|inner| self.block(inner));
            if let Stmt::Local(var, _) = stmt {
                self.declare(var);
            }
        }
    }

    fn expr(&mut self, expr: ExprId, tested: bool) {
        let program = self.program;
        if !program.block_exprs.is_empty() {
            program.blocks_in(expr).into_iter().for_each(|block| self.block(block));
        }
        program.walk_expr(expr, &mut |inner| match program[inner] {
            Expr::Var(var) => self.note(var, Access { written: false, tested }),
            Expr::Assign(var, _) => self.note(var, Access { written: true, tested: false }),
            _ => {}
        });
    }
}
