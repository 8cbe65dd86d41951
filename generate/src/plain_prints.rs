//! Printing that a native back end takes: integers and strings, outside loops.
//!
//! It refuses `print` in a loop, and what it prints for a boolean or an array says little of the value.

use hakofuzz_core::{Builtin, Type, Value};
use hakofuzz_lang::{Expr, ExprId, Program, Stmt, shape};

use crate::kind::Kind;
use crate::seeds::LIMITS;
use crate::survey::Survey;

/// Takes the prints out of a program's loops, and prints booleans and arrays by numbers and items. None if the
/// program does not end normally.
pub(crate) fn print_plainly(program: &mut Program) -> Option<()> {
    let survey = Survey::of(program, LIMITS, None)?;
    for site in shape::sites(program).into_iter().rev() {
        if let Stmt::Print(value) = program[site.stmt] {
            let shown = if site.in_loop.is_some() { Vec::new() } else { parts(program, value, survey.exprs[value]) };
            let prints: Vec<_> = shown.into_iter().map(|part| program.stmts.push(Stmt::Print(part))).collect();
            shape::splice(program, site.block, site.index, 1, &prints);
        }
    }
    Some(())
}

/// What to print in place of a value.
fn parts(program: &mut Program, value: ExprId, kind: Option<Kind>) -> Vec<ExprId> {
    let [zero, one] = [0, 1].map(|number| program.exprs.push(Expr::Literal(Value::Int(number))));
    let mut call = |builtin, args: &[ExprId]| {
        let args = program.expr_lists.add(args.iter().copied());
        program.exprs.push(Expr::Builtin(builtin, args))
    };
    match kind.map(|kind| (kind.ty(), kind.item())) {
        Some((Type::Array, item)) => {
            let (length, first) = (call(Builtin::Length, &[value]), call(Builtin::Get, &[value, zero]));
            [vec![length], parts(program, first, item)].concat()
        }
        Some((Type::Bool, _)) => vec![program.exprs.push(Expr::Ternary(value, one, zero))],
        _ => vec![value],
    }
}

#[cfg(test)]
mod tests {
    use hakofuzz_lang::Case;

    use super::*;

    #[test]
    fn only_integers_and_strings_outside_loops_are_printed() {
        let body = r#"local i = 0 loop(i < 2) { print(i) i = i + 1 } print(i > 1) print([["a", "b"]]) print("c")"#;
        let mut program = hakofuzz_lang::parse(&format!("static box Main {{ main() {{ {body} }} }}")).unwrap();
        print_plainly(&mut program).unwrap();
        assert_eq!(Case::parse(program.to_string(), LIMITS).unwrap().output, "1\n1\n2\na\nc\n");
    }
}
