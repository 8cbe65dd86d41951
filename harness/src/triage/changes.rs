//! The changes of meaning that make up each mechanism, tried on one program.

use hakofuzz_core::{BinOp, End, UnOp, Value};
use hakofuzz_lang::{Evaluator, Expr, ExprId, Program, Stmt, StmtId, Var, VarId};

use super::Mechanism;
use super::quirk::{Moment, Quirk};
use crate::Case;
use crate::shape::{self, Site};

/// Trying changes takes time in the square of a program's size. Larger programs are diagnosed once they are reduced.
const MAX_STATEMENTS: usize = 80;
const MAX_FUEL: u64 = 2_000;

/// A question about the output and the end of a changed run.
type Test<'t> = &'t dyn Fn(&str, &End) -> bool;

/// Tries changes of one program.
pub(super) struct Changes<'a> {
    case: &'a Case,
    program: &'a Program,
    sites: Vec<Site>,
    evaluator: Evaluator,
    scratch: Program,
}

impl<'a> Changes<'a> {
    pub fn of(case: &'a Case) -> Option<Self> {
        let sites = Some(shape::sites(&case.program))
            .filter(|sites| sites.len() <= MAX_STATEMENTS && case.usage.fuel <= MAX_FUEL)?;
        Some(Self { case, program: &case.program, sites, evaluator: Evaluator::default(), scratch: Program::default() })
    }

    fn quirk(&mut self, test: Test, mut quirk: Quirk) -> bool {
        let outcome = self.evaluator.run(self.program, &[], self.case.nearby_limits(), &mut quirk);
        test(outcome.output, &outcome.end)
    }

    fn edit(&mut self, test: Test, edit: impl FnOnce(&mut Program)) -> bool {
        self.scratch.clone_from(self.program);
        edit(&mut self.scratch);
        let outcome = self.evaluator.run(&self.scratch, &[], self.case.nearby_limits(), &mut ());
        test(outcome.output, &outcome.end)
    }

    /// Whether setting `vars` back at the moments `at`, to their values at `to`, passes: all, all but one, or one.
    fn revert(&mut self, test: Test, to: Moment, at: &[Moment], vars: &[VarId]) -> bool {
        let without = vars.iter().map(|skip| vars.iter().copied().filter(|var| var != skip).collect::<Vec<_>>());
        let subsets = [vars.to_vec()].into_iter().chain(without).chain(vars.iter().map(|&var| vec![var]));
        let program = self.program;
        !at.is_empty()
            && subsets
                .filter(|vars| !vars.is_empty())
                .any(|vars| self.quirk(test, Quirk::revert(program, to, at, &vars)))
    }

    /// The variables from outside a statement that it writes.
    fn carried(&self, stmt: StmtId) -> Vec<VarId> {
        let inside = shape::stmts_in(self.program, stmt);
        let is_local =
            |var| inside.iter().any(|&inner| matches!(self.program[inner], Stmt::Local(local, _) if local == var));
        shape::written_in(self.program, stmt).into_iter().filter(|&var| !is_local(var)).collect()
    }

    /// The reads of a variable in the expressions of some statements.
    fn reads(&self, stmts: &[StmtId], test: impl Fn(StmtId, VarId) -> bool) -> Vec<ExprId> {
        let all = stmts
            .iter()
            .flat_map(|&stmt| shape::exprs_of(self.program, stmt).into_iter().map(move |expr| (stmt, expr)));
        all.filter(|&(stmt, expr)| matches!(self.program[expr], Expr::Var(var) if test(stmt, var)))
            .map(|(_, expr)| expr)
            .collect()
    }

    /// Whether any change of a mechanism passes the test.
    pub fn any(&mut self, mechanism: Mechanism, test: Test) -> bool {
        if self.everywhere(mechanism, test) {
            return true;
        }
        (0..self.sites.len()).any(|index| {
            let site = self.sites[index];
            self.stale_value(mechanism, site, test)
                || self.statement_change(mechanism, site, test)
                || self.expression_change(mechanism, site, test)
        })
    }

    /// Changes that a compiler would make in every place at once.
    fn everywhere(&mut self, mechanism: Mechanism, test: Test) -> bool {
        let program = self.program;
        let in_loops = self
            .sites
            .iter()
            .filter(|site| site.in_loop.is_some() && !matches!(program[site.stmt], Stmt::If(..) | Stmt::Loop(..)));
        let eager = in_loops
            .flat_map(|site| shape::exprs_of(program, site.stmt))
            .filter(|&expr| is_lazy(program[expr], mechanism));
        let eager: Vec<_> = eager.collect();
        eager.len() > 1 && self.edit(test, |edited| eager.iter().for_each(|&expr| make_eager(edited, expr)))
    }

    fn stale_value(&mut self, mechanism: Mechanism, site: Site, test: Test) -> bool {
        use Mechanism::*;
        let (program, id) = (self.program, site.stmt);
        match (mechanism, program[id]) {
            (ConditionReadsInitial, Stmt::Loop(..)) => {
                let carried = self.carried(id);
                // A condition follows one of its variables, which the compiler takes for the counter.
                let read = self.reads(&[id], |_, _| true).into_iter().map(|expr| program[expr]);
                read.filter_map(|expr| if let Expr::Var(var) = expr { Some(var) } else { None }).any(|fresh| {
                    let reads = self.reads(&[id], |_, var| var != fresh && carried.contains(&var));
                    !reads.is_empty() && self.quirk(test, Quirk::stale_reads(program, Moment::Before(id), reads))
                })
            }
            (ArmReadsStale, Stmt::If(..)) => {
                let (carried, inside) = (self.carried(id), shape::stmts_in(program, id));
                let reads = self.reads(&inside[1..], |_, var| carried.contains(&var));
                !reads.is_empty() && self.quirk(test, Quirk::stale_reads(program, Moment::Before(id), reads))
            }
            (BreakLosesUpdates | ContinueLosesUpdates, Stmt::Loop(_, body, _)) => {
                let exit = if mechanism == BreakLosesUpdates { Stmt::Break } else { Stmt::Continue };
                let exits = self.sites.iter().filter(|inner| inner.in_loop == Some(id) && program[inner.stmt] == exit);
                let exits: Vec<_> = exits.map(|inner| Moment::Before(inner.stmt)).collect();
                self.revert(test, Moment::Start(body), &exits, &self.carried(id))
            }
            (IfResetsCarriers, Stmt::If(_, then, otherwise, _)) => site.in_loop.is_some_and(|outer| {
                [Some(then), otherwise].into_iter().flatten().any(|arm| {
                    let assigned: Vec<_> =
                        program.block(arm).iter().flat_map(|&stmt| shape::written_in(program, stmt)).collect();
                    let untouched: Vec<_> =
                        self.carried(outer).into_iter().filter(|var| !assigned.contains(var)).collect();
                    let end = program.block(arm).last().filter(|&&last| !program[last].is_exit());
                    self.revert(
                        test,
                        Moment::Before(outer),
                        end.map(|&last| Moment::After(last)).as_slice(),
                        &untouched,
                    )
                })
            }),
            (NotCarried, Stmt::Loop(_, body, _)) => {
                let carried = self.carried(id);
                self.revert(test, Moment::Before(id), &[Moment::Start(body)], &carried)
                    || self.revert(test, Moment::Before(id), &[Moment::Start(body), Moment::After(id)], &carried)
            }
            (LostAfterLoop, Stmt::Loop(_, body, _)) => {
                let carried = self.carried(id);
                [Moment::Before(id), Moment::Start(body)]
                    .into_iter()
                    .any(|to| self.revert(test, to, &[Moment::After(id)], &carried))
            }
            (ReadsIterationStart, _) => site.in_loop.is_some_and(|outer| {
                let carried = self.carried(outer);
                let reads = self.reads(&[id], |_, var| carried.contains(&var));
                let start = program[outer].blocks().map(Moment::Start).next();
                start.is_some_and(|start| {
                    !reads.is_empty() && self.quirk(test, Quirk::stale_reads(program, start, reads))
                })
            }),
            _ => false,
        }
    }

    fn statement_change(&mut self, mechanism: Mechanism, site: Site, test: Test) -> bool {
        use Mechanism::*;
        let (program, id) = (self.program, site.stmt);
        let siblings = program.block(site.block);
        let is_local = |stmt| matches!(program[stmt], Stmt::Local(..));
        match (mechanism, program[id]) {
            (BodyLocalLeaks | ArmLocalLeaks, Stmt::Local(var, _))
                if (mechanism == BodyLocalLeaks) == (site.parent == site.in_loop) =>
            {
                let scope = shape::in_scope(program, &self.sites, &site);
                let outer = scope.into_iter().rfind(|&outer| program.name(outer) == program.name(var));
                outer.is_some_and(|outer| self.edit(test, |edited| edited[var].slot = program[outer].slot))
            }
            (BranchInverted, Stmt::If(condition, then, otherwise, form)) => {
                program.any_expr(condition, |expr| matches!(expr, Expr::Unary(UnOp::Not, _)))
                    && self.edit(test, |edited| {
                        edited[id] =
                            Stmt::If(edited.exprs.push(Expr::Unary(UnOp::Not, condition)), then, otherwise, form)
                    })
            }
            (StepMoved, Stmt::Assign(var, _) | Stmt::Compound(_, var, _)) if site.index + 1 < siblings.len() => {
                let body_of = site.in_loop.filter(|&outer| site.parent == Some(outer));
                body_of.is_some_and(|outer| !self.reads(&[outer], |_, read| read == var).is_empty())
                    && self.edit(test, |edited| {
                        shape::splice(edited, site.block, site.index, 1, &[]);
                        shape::splice(edited, site.block, siblings.len() - 1, 0, &[id]);
                    })
            }
            (StatementsDropped, _) if !is_local(id) && site.parent.is_some() => {
                let runs = (1..=3.min(siblings.len() - site.index))
                    .take_while(|&length| !is_local(siblings[site.index + length - 1]));
                runs.into_iter()
                    .any(|length| self.edit(test, |edited| shape::splice(edited, site.block, site.index, length, &[])))
            }
            (RunsTwice, _) if !is_local(id) => {
                let calls =
                    shape::exprs_of(program, id).into_iter().filter(|&expr| matches!(program[expr], Expr::Call(..)));
                calls.into_iter().any(|call| self.edit(test, |edited| run_first(edited, call, &[call], program[call])))
                    || (site.in_loop.is_some()
                        && self.edit(test, |edited| shape::splice(edited, site.block, site.index, 0, &[id])))
            }
            (Speculated, Stmt::If(condition, ..)) => {
                let values = shape::stmts_in(program, id)
                    .into_iter()
                    .skip(1)
                    .filter(|&inner| !matches!(program[inner], Stmt::Print(_) | Stmt::Expr(_)));
                let values: Vec<_> = values.filter_map(|inner| program[inner].expr()).collect();
                values
                    .iter()
                    .any(|&value| self.edit(test, |edited| run_first(edited, condition, &[value], program[condition])))
            }
            _ => false,
        }
    }

    fn expression_change(&mut self, mechanism: Mechanism, site: Site, test: Test) -> bool {
        use Mechanism::*;
        let program = self.program;
        let near_a_loop = site.in_loop.is_some() || matches!(program[site.stmt], Stmt::Loop(..));
        shape::exprs_of(program, site.stmt).into_iter().any(|id| {
            let replacements = match (mechanism, program[id]) {
                (_, lazy) if is_lazy(lazy, mechanism) => return self.edit(test, |edited| make_eager(edited, id)),
                (OperandsReordered, Expr::Binary(..) | Expr::Call(..) | Expr::Builtin(..)) => {
                    return program.any_expr(id, |inner| matches!(inner, Expr::Call(..) | Expr::Assign(..)))
                        && self.edit(test, |edited| rotate_operands(edited, id));
                }
                (GroupedAssignmentLost, Expr::Assign(_, value)) => vec![program[value]],
                (OperandIgnored, Expr::Logic(_, a, b)) => vec![program[a], program[b]],
                (ExpressionReplaced, Expr::Literal(Value::Int(_))) if near_a_loop => {
                    [0, 1, -1].map(|n| Expr::Literal(Value::Int(n))).into()
                }
                (ExpressionReplaced, Expr::Binary(op, a, b)) if near_a_loop => {
                    let ops: &[_] = if op.is_comparison() { &BinOp::COMPARISONS } else { &[BinOp::Add, BinOp::Sub] };
                    ops.iter().map(|&op| Expr::Binary(op, a, b)).chain([Expr::Binary(op, b, a)]).collect()
                }
                _ => return false,
            };
            replacements.into_iter().any(|new| new != program[id] && self.edit(test, |edited| edited[id] = new))
        })
    }
}

fn is_lazy(expr: Expr, mechanism: Mechanism) -> bool {
    matches!((mechanism, expr), (Mechanism::EagerLogic, Expr::Logic(..)) | (Mechanism::EagerTernary, Expr::Ternary(..)))
}

/// Makes `&&`, `||` or `?:` evaluate every operand, from left to right, by way of an array.
fn make_eager(program: &mut Program, id: ExprId) {
    let operands = shape::operands(program, id);
    let kept: Vec<_> = operands.iter().map(|&operand| keep(program, operand)).collect();
    let result = match program[id] {
        Expr::Logic(op, ..) => Expr::Logic(op, kept[0].1, kept[1].1),
        _ => Expr::Ternary(kept[0].1, kept[1].1, kept[2].1),
    };
    run_first(program, id, &kept.iter().map(|&(store, _)| store).collect::<Vec<_>>(), result);
}

/// Makes an expression evaluate its first operand last.
fn rotate_operands(program: &mut Program, id: ExprId) {
    let mut stores = Vec::new();
    for operand in shape::operands(program, id).into_iter().skip(1) {
        let value = program.exprs.push(program[operand]);
        let (store, read) = keep(program, value);
        program[operand] = program[read];
        stores.push(store);
    }
    run_first(program, id, &stores, program[id]);
}

/// An expression that stores a value in a new variable, and one that reads it.
fn keep(program: &mut Program, value: ExprId) -> (ExprId, ExprId) {
    let slot = program.methods.values().map(|method| method.slots).max().unwrap_or(0);
    program.methods.values_mut().for_each(|method| method.slots = slot + 1);
    let var = program.vars.push(Var { name: Default::default(), slot });
    (program.exprs.push(Expr::Assign(var, value)), program.exprs.push(Expr::Var(var)))
}

/// Replaces an expression by one that evaluates `first`, and then gives the value of `result`.
fn run_first(program: &mut Program, id: ExprId, first: &[ExprId], result: Expr) {
    let first: Vec<_> = first.iter().map(|&expr| program.exprs.push(program[expr])).collect();
    let (first, result) = (program.expr_lists.add(first), program.exprs.push(result));
    let (array, null) = (program.exprs.push(Expr::Array(first)), program.exprs.push(Expr::Literal(Value::Null)));
    program[id] = Expr::Ternary(program.exprs.push(Expr::Binary(BinOp::Ne, array, null)), result, result);
}
