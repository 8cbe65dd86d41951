//! The constructs that a program puts together, as far as its output depends on them.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use hakofuzz_lang::features::Features;
use hakofuzz_lang::{Case, Expr, ExprId, Program, Stmt, shape};
use xxhash_rust::xxh3::Xxh3;

use crate::observed::{Fate, fates};

fn number(thing: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    thing.hash(&mut hasher);
    hasher.finish()
}

/// What tells an expression from those that a compiler treats in another way.
pub(crate) fn expr_kind(expr: Expr) -> u64 {
    let detail = match expr {
        Expr::Unary(op, _) => number(op),
        Expr::Binary(op, ..) | Expr::Update(op, ..) => number(op),
        Expr::Logic(op, ..) => number(op),
        Expr::Call(_, args, form) => number((args.len(), form)),
        Expr::Builtin(builtin, args) => number((builtin, args.len())),
        Expr::Method(_, args) | Expr::New(_, args) => number(args.len()),
        _ => 0,
    };
    number((discriminant(&expr), detail))
}

pub(crate) fn stmt_kind(stmt: Stmt) -> u64 {
    let detail = match stmt {
        Stmt::Compound(op, ..) => number(op),
        Stmt::If(_, _, otherwise, form) => number((otherwise.is_some(), form)),
        Stmt::Loop(_, _, form) => number(form),
        Stmt::Try(_, _, form) => number(form),
        _ => 0,
    };
    number((discriminant(&stmt), detail))
}

/// A number for each pair of constructs in a program, sorted: two features anywhere, a statement and the one before or
/// around it, and an expression whose value reaches the output with what takes that value.
pub fn construct_pairs(case: &Case) -> Vec<u64> {
    let (program, fates): (&Program, _) = (&case.program, fates(case));
    let features = Features::of(program);
    let mut pairs: Vec<_> = features
        .iter()
        .flat_map(|a| features.iter().take_while(move |&b| b != a).map(move |b| number((a, b))))
        .collect();
    for site in shape::sites(program) {
        let (stmt, is_in_a_loop) = (program[site.stmt], site.in_loop.is_some());
        if stmt.expr().is_some_and(|expr| fates[expr] == Fate::NotEvaluated) {
            continue;
        }
        let before = site.index.checked_sub(1).map(|index| stmt_kind(program[program.block(site.block)[index]]));
        let around = site
            .parent
            .map(|parent| (stmt_kind(program[parent]), program[parent].blocks().position(|block| block == site.block)));
        pairs.push(number((stmt_kind(stmt), before, around, is_in_a_loop)));

        let mut add = |taker: u64, position: usize, expr: ExprId| {
            if let Fate::Observed(ty) = fates[expr] {
                pairs.push(number((taker, position, expr_kind(program[expr]), ty, is_in_a_loop)));
            }
        };
        stmt.expr().into_iter().for_each(|expr| add(stmt_kind(stmt), 0, expr));
        for expr in shape::exprs_of(program, site.stmt) {
            for (position, operand) in shape::operands(program, expr).into_iter().enumerate().take(3) {
                add(expr_kind(program[expr]), position, operand);
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeds::LIMITS;

    fn pairs(body: &str) -> Vec<u64> {
        construct_pairs(&Case::parse(format!("static box Main {{ main() {{ {body} }} }}"), LIMITS).unwrap())
    }

    #[test]
    fn a_pair_counts_by_its_operators_and_types_and_only_if_it_is_observed() {
        assert_eq!(pairs("local a = 1 + 2 print(a)"), pairs("local b = 5 + 7 print(b)"));
        assert_ne!(pairs("local a = 1 + 2 print(a)"), pairs("local a = 1 - 2 print(a)"));
        assert_ne!(pairs("print(\"a\") print(1 < 2)"), pairs("print(\"a\") print(\"a\" < \"b\")"));
        assert_eq!(pairs("local a = 1 + 2 print(0)"), pairs("local a = 1 - 2 print(0)"));
    }
}
