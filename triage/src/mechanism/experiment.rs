//! Runs changed copies of one program, and puts a question to each run.

use hakofuzz_core::Outcome;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Case, Evaluator, Expr, ExprId, Program, Stmt, StmtId, VarId};

use super::rollback::{Moment, Rollback};

/// Trying changes takes time in the square of a program's size. Larger programs are diagnosed once they are reduced.
const MAX_STATEMENTS: usize = 80;
const MAX_FUEL: u64 = 2_000;

pub(super) struct Experiment<'a> {
    case: &'a Case,
    pub program: &'a Program,
    pub sites: Vec<Site>,
    question: &'a dyn Fn(Outcome) -> bool,
    evaluator: Evaluator,
    scratch: Program,
}

impl<'a> Experiment<'a> {
    /// None if the program is too large.
    pub fn on(case: &'a Case, question: &'a dyn Fn(Outcome) -> bool) -> Option<Self> {
        let sites = shape::sites(&case.program);
        if sites.len() > MAX_STATEMENTS || case.usage.fuel > MAX_FUEL {
            return None;
        }
        Some(Self {
            case,
            program: &case.program,
            sites,
            question,
            evaluator: Evaluator::default(),
            scratch: Program::default(),
        })
    }

    /// The answer for the program after an edit.
    pub fn edited(&mut self, edit: impl FnOnce(&mut Program)) -> bool {
        self.scratch.clone_from(self.program);
        edit(&mut self.scratch);
        (self.question)(self.evaluator.run(&self.scratch, &[], self.case.nearby_limits(), &mut ()))
    }

    fn rolled_back(&mut self, mut rollback: Rollback) -> bool {
        (self.question)(self.evaluator.run(self.program, &[], self.case.nearby_limits(), &mut rollback))
    }

    /// The answer if the variable expressions `reads` give the values from the moment `from`.
    pub fn with_stale_reads(&mut self, from: Moment, reads: Vec<ExprId>) -> bool {
        !reads.is_empty() && self.rolled_back(Rollback::stale_reads(self.program, from, reads))
    }

    /// The answer if, at the moments `at`, variables go back to their values at `to`: all, all but one, or one.
    pub fn with_reverted(&mut self, to: Moment, at: &[Moment], vars: &[VarId]) -> bool {
        let all_but_one = vars.iter().map(|skip| vars.iter().copied().filter(|var| var != skip).collect());
        let subsets = [vars.to_vec()].into_iter().chain(all_but_one).chain(vars.iter().map(|&var| vec![var]));
        let mut subsets = subsets.filter(|subset| !subset.is_empty());
        !at.is_empty() && subsets.any(|subset| self.rolled_back(Rollback::revert(self.program, to, at, &subset)))
    }

    /// The variables from outside a statement that it writes.
    pub fn carried(&self, stmt: StmtId) -> Vec<VarId> {
        let inside = shape::stmts_in(self.program, stmt);
        let is_local =
            |var| inside.iter().any(|&inner| matches!(self.program[inner], Stmt::Local(local, _) if local == var));
        shape::written_in(self.program, stmt).into_iter().filter(|&var| !is_local(var)).collect()
    }

    /// The reads of the `wanted` variables in the expressions of some statements.
    pub fn reads(&self, stmts: &[StmtId], wanted: &[VarId]) -> Vec<ExprId> {
        let exprs = stmts.iter().flat_map(|&stmt| shape::exprs_of(self.program, stmt));
        exprs.filter(|&expr| matches!(self.program[expr], Expr::Var(var) if wanted.contains(&var))).collect()
    }
}
