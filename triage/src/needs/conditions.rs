//! The conditions of a program, and which of them had no part in a wrong run.

use std::borrow::Cow;

use hakofuzz_core::{Heap, UnOp, Value};
use hakofuzz_engines::Run;
use hakofuzz_lang::{Case, Evaluator, Expr, ExprId, Hooks, Program, Stmt, StmtId, shape};
use hakofuzz_oracles::native;

/// The expressions of a statement whose truth is asked for.
pub(super) fn in_stmt(program: &Program, stmt: StmtId) -> Vec<ExprId> {
    let own = program[stmt].expr().filter(|_| matches!(program[stmt], Stmt::If(..) | Stmt::Loop(..)));
    let inner = shape::exprs_of(program, stmt).into_iter().flat_map(|expr| match program[expr] {
        Expr::Ternary(condition, ..) | Expr::Unary(UnOp::Not, condition) => vec![condition],
        Expr::Logic(_, a, b) => vec![a, b],
        _ => Vec::new(),
    });
    own.into_iter().chain(inner).collect()
}

/// Gives a condition the other value, and counts how often.
struct Flip {
    condition: ExprId,
    times: usize,
}

impl Hooks for Flip {
    fn value(&mut self, expr: ExprId, value: Value, _: &Heap) -> Value {
        match value.truth() {
            Ok(truth) if expr == self.condition => {
                self.times += 1;
                Value::Bool(!truth)
            }
            _ => value,
        }
    }
}

/// The expressions in each `if`'s condition that is only there to make a branch, since the `wrong` run cannot have
/// come of its value. A reduction has no plainer condition for a program without integers.
pub(super) fn bystanders(case: &Case, wrong: &Run) -> Vec<ExprId> {
    let program = &case.program;
    let is_a_bystander = |condition| {
        let (mut evaluator, mut flip) = (Evaluator::default(), Flip { condition, times: 0 });
        let flipped = evaluator.run(program, &[], case.nearby_limits(), &mut flip);
        // The other arm may have bugs of its own, so the right number of lines is enough.
        let [flipped, right, wrong] = [flipped.output, &case.output, &wrong.output].map(as_numbers);
        let fits = flipped == wrong || (flipped.len() == wrong.len() && right.len() != wrong.len());
        flip.times <= 1 && !fits && right != wrong
    };
    let ifs = shape::sites(program).into_iter().filter_map(|site| match program[site.stmt] {
        Stmt::If(condition, ..) if is_a_bystander(condition) => Some(site.stmt),
        _ => None,
    });
    ifs.flat_map(|stmt| shape::exprs_of(program, stmt)).collect()
}

/// The lines of an output as an executable may print them, in an order of their own.
fn as_numbers(output: &str) -> Vec<Cow<'_, str>> {
    let as_a_number = |line| native::number_for(line).map_or(Cow::from(line), |number| number.to_string().into());
    let mut lines: Vec<_> = output.lines().map(as_a_number).collect();
    lines.sort_unstable();
    lines
}
