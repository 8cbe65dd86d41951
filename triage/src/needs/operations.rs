//! Finds the constructs of the core subset in a program: its spellings, its control flow, and what it computes on what.

use hakofuzz_core::{Type, UnOp, Value};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{CallForm, Expr, ExprId, Program, Stmt};

use super::construct::{Construct, Literal, Position};
use super::values::Values;

/// The largest number that any program may keep for no reason, as the bound of a loop for example.
const SMALL: u64 = 9;

/// The features that [`of_expr`] and [`of_stmt`] tell more about.
const TOLD_APART: [Feature; 14] = [
    Feature::And,
    Feature::Or,
    Feature::Shadowing,
    Feature::Not,
    Feature::NotValue,
    Feature::Truthiness,
    Feature::Strings,
    Feature::Substring,
    Feature::Search,
    Feature::Length,
    Feature::Division,
    Feature::Negation,
    Feature::Bits,
    Feature::Bools,
];

pub(super) fn constructs(program: &Program, values: &Values) -> Vec<(Construct, Position)> {
    let features = Features::of(program).iter().filter(|feature| feature.is_core() && !TOLD_APART.contains(feature));
    let mut found: Vec<_> = features.map(|feature| (Construct::Feature(feature), Position::Elsewhere)).collect();
    let sites = shape::sites(program);
    for &site in &sites {
        let of_exprs = shape::exprs_of(program, site.stmt).into_iter().flat_map(|expr| of_expr(program, values, expr));
        let here = of_exprs.chain(of_stmt(program, values, &sites, site));
        found.extend(here.map(|construct| (construct, Position::of(program, site))));
    }
    found
}

/// The shadowing and the negations of a program, which need no run.
pub(super) fn spellings(program: &Program) -> impl Iterator<Item = Construct> {
    let (sites, values) = (shape::sites(program), Values::default());
    (0..sites.len()).flat_map(move |index| of_stmt(program, &values, &sites, sites[index]))
}

fn of_stmt(program: &Program, values: &Values, sites: &[Site], site: Site) -> Vec<Construct> {
    let mut found = Vec::new();
    match program[site.stmt] {
        Stmt::Local(var, _) => {
            let scope = shape::in_scope(program, sites, &site);
            if scope.iter().any(|&outer| program.name(outer) == program.name(var)) {
                let is_in_a_body = site.parent.is_some() && site.parent == site.in_loop;
                found.push(if is_in_a_body { Construct::BodyShadow } else { Construct::ArmShadow });
            }
        }
        Stmt::If(condition, ..) | Stmt::Loop(condition, ..) => of_condition(program, values, condition, &mut found),
        _ => {}
    }
    let is_tested = found.contains(&Construct::NegatedTest);
    let negates = |expr| matches!(program[expr], Expr::Unary(UnOp::Not, _));
    if !is_tested && shape::exprs_of(program, site.stmt).into_iter().any(negates) {
        found.push(Construct::NegatedValue);
    }
    found
}

fn of_condition(program: &Program, values: &Values, condition: ExprId, found: &mut Vec<Construct>) {
    match program[condition] {
        Expr::Unary(UnOp::Not, inner) => {
            found.push(Construct::NegatedTest);
            of_condition(program, values, inner, found);
        }
        Expr::Logic(_, a, b) => [a, b].into_iter().for_each(|side| of_condition(program, values, side, found)),
        _ => found.extend(values.ty(condition).filter(|&ty| ty != Type::Bool).map(Construct::Truth)),
    }
}

pub(super) fn of_expr(program: &Program, values: &Values, expr: ExprId) -> Vec<Construct> {
    // Code that never runs has no types, and most often computes on integers.
    let ty = |expr| values.ty(expr).unwrap_or(Type::Int);
    match program[expr] {
        Expr::Binary(op, a, b) => {
            let inner = [a, b].into_iter().filter_map(|side| match program[side] {
                Expr::Binary(inner, ..) => Some(Construct::Nested(op, inner)),
                _ => None,
            });
            inner.chain([Construct::Binary(op, ty(a), ty(b))]).collect()
        }
        Expr::Unary(op, operand) if op != UnOp::Not => vec![Construct::Unary(op, ty(operand))],
        Expr::Builtin(builtin, args) => {
            let arguments = args.len() as u8 - 1;
            vec![Construct::Builtin { builtin, receiver: values.ty(program[args][0]), arguments }]
        }
        Expr::Logic(..) => vec![Construct::Logic],
        Expr::Call(_, _, CallForm::Me | CallForm::This) => vec![Construct::CallOnMe],
        Expr::Literal(value) => literal(program, value).map(Construct::Literal).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// What a reduction could not take from a literal.
fn literal(program: &Program, value: Value) -> Option<Literal> {
    Some(match value {
        Value::Int(number) if i32::try_from(number).is_err() => Literal::Huge,
        Value::Int(number) if number.unsigned_abs() > SMALL => Literal::Large,
        Value::Str(text) if !program[text].is_ascii() => Literal::NonAscii,
        Value::Str(text) if program[text].contains(|c: char| c.is_control() || "\\\"".contains(c)) => Literal::Escape,
        Value::Str(_) => Literal::Text,
        Value::Bool(_) => Literal::Bool,
        _ => return None,
    })
}
