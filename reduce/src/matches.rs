//! Edits of a `match`.

use hakofuzz_core::{BinOp, List, Value};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Arm, BlockId, Expr, ExprId, IfForm, Logic, Program, Stmt, VarId};

use crate::copy::fresh_var;
use crate::edit::Edit;
use crate::statements::{hoist, replace};

/// The `match` at `id` replaced by an arm, by `?:` or by `if`; then without each arm, guard and pattern.
pub(crate) fn edits(program: &Program, site: Site, id: ExprId, arms: List<Arm>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for &Arm { body, .. } in &program[arms] {
        edits.push(Edit::new("replace a `match` by an arm", move |program| {
            if matches!(program[id], Expr::Match(..)) {
                hoist(program, site, id, body);
            }
        }));
    }
    edits.push(Edit::new("replace a `match` by `if`", move |program| _ = into_ifs(program, site, id)));
    edits.push(Edit::new("replace a `match` by `?:`", move |program| _ = into_ternaries(program, id)));
    for &arm in &program[arms] {
        if !arm.patterns.is_empty() {
            edits.push(change_arm("remove an arm", id, arm, |_, _| None));
        }
        if arm.guard.is_some() {
            edits.push(change_arm("remove a guard", id, arm, |_, arm| Some(Arm { guard: None, ..arm })));
        }
        for &pattern in program[arm.patterns].iter().filter(|_| arm.patterns.len() > 1) {
            edits.push(change_arm("keep one pattern", id, arm, move |program, arm| {
                Some(Arm { patterns: program.expr_lists.add([pattern]), ..arm })
            }));
        }
    }
    edits
}

fn change_arm(
    name: &'static str,
    id: ExprId,
    which: Arm,
    change: impl Fn(&mut Program, Arm) -> Option<Arm> + 'static,
) -> Edit {
    Edit::new(name, move |program| {
        let Expr::Match(scrutinee, arms) = program[id] else { return };
        let arms = program[arms].to_vec();
        let arms: Vec<_> = arms
            .into_iter()
            .filter_map(|arm| if arm.body == which.body { change(program, arm) } else { Some(arm) })
            .collect();
        program[id] = Expr::Match(scrutinee, program.arms.add(arms));
    })
}

/// A `match` as tests to make in turn.
struct Chain {
    /// The condition and the body of each arm, the last first.
    tests: Vec<(ExprId, ExprId)>,
    default: ExprId,
}

impl Chain {
    fn of(program: &mut Program, id: ExprId) -> Option<Self> {
        let Expr::Match(scrutinee, arms) = program[id] else { return None };
        let arms = program[arms].to_vec();
        let default = arms.iter().find(|arm| arm.patterns.is_empty())?.body;
        let tests = arms.iter().rev().filter_map(|arm| Some((condition(program, scrutinee, arm)?, arm.body)));
        Some(Self { tests: tests.collect(), default })
    }
}

/// When an arm fits, unless it is the `_` arm.
fn condition(program: &mut Program, scrutinee: ExprId, arm: &Arm) -> Option<ExprId> {
    let patterns = program[arm.patterns].to_vec();
    let tests: Vec<_> =
        patterns.into_iter().map(|pattern| program.exprs.push(Expr::Binary(BinOp::Eq, scrutinee, pattern))).collect();
    let any = tests.into_iter().reduce(|a, b| program.exprs.push(Expr::Logic(Logic::Or, a, b)))?;
    Some(arm.guard.map_or(any, |guard| program.exprs.push(Expr::Logic(Logic::And, any, guard))))
}

fn into_ternaries(program: &mut Program, id: ExprId) -> Option<()> {
    let Chain { tests, default } = Chain::of(program, id)?;
    let whole =
        tests.into_iter().fold(default, |rest, (test, body)| program.exprs.push(Expr::Ternary(test, body, rest)));
    program[id] = program[whole];
    Some(())
}

/// The `if`s stand before the statement, and leave their value in a new local.
fn into_ifs(program: &mut Program, site: Site, id: ExprId) -> Option<()> {
    let Chain { tests, default } = Chain::of(program, id)?;
    let result = (program[site.stmt] != Stmt::Expr(id)).then(|| fresh_var(program, site.method));
    let mut rest = branch(program, default, result);
    for (test, body) in tests {
        let then = branch(program, body, result);
        let choice = program.stmts.push(Stmt::If(test, then, Some(rest), IfForm::Plain));
        rest = program.add_block([choice]);
    }
    let mut stmts = program.block(rest).to_vec();
    if let Some(result) = result {
        let zero = program.exprs.push(Expr::Literal(Value::Int(0)));
        stmts.insert(0, program.stmts.push(Stmt::Local(result, Some(zero))));
        stmts.push(site.stmt);
        program[id] = Expr::Var(result);
    }
    replace(program, site.block, site.stmt, &stmts);
    Some(())
}

fn branch(program: &mut Program, body: ExprId, result: Option<VarId>) -> BlockId {
    let (mut stmts, value) = shape::as_block(program, body);
    let last = value.map(|value| result.map_or(Stmt::Expr(value), |result| Stmt::Assign(result, value)));
    stmts.extend(last.map(|last| program.stmts.push(last)));
    program.add_block(stmts)
}
