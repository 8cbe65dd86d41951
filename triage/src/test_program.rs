//! A reduced program as a test: one that prints what matters, and returns 0 when it is compiled right.
//!
//! A reduction is content with any difference, so its program may show the bug only by its exit code, or by not ending.

use hakofuzz_core::{Limits, List, Value};
use hakofuzz_engines::Halt;
use hakofuzz_judge::{Depth, Failure, Judge, Visibility};
use hakofuzz_lang::{BlockId, CallForm, Case, Expr, ExprId, MethodId, Program, Stmt, StmtId, shape};

const ZERO: Expr = Expr::Literal(Value::Int(0));

fn statement(program: &mut Program, make: fn(ExprId) -> Stmt, value: Expr) -> StmtId {
    let value = program.exprs.push(value);
    program.stmts.push(make(value))
}

fn return_zero(program: &mut Program) -> StmtId {
    statement(program, |zero| Stmt::Return(Some(zero)), ZERO)
}

/// Whether `main` prints, and gives nothing but 0.
fn is_a_test(case: &Case, main: MethodId) -> bool {
    let (program, body) = (&case.program, case.program[main].body);
    let gives_more = |stmt| matches!(stmt, Stmt::Return(value) if value.is_none_or(|value| program[value] != ZERO));
    !case.output.is_empty() && shape::ends_by_leaving(program, body) && !program.any_stmt(body, gives_more)
}

/// `main` prints each result in place of returning it.
fn print_results(program: &mut Program, main: MethodId) {
    for site in shape::sites(program).into_iter().rev().filter(|site| site.method == main) {
        if let Stmt::Return(value) = program[site.stmt] {
            let print = value.map(|value| program.stmts.push(Stmt::Print(value)));
            let stmts: Vec<_> = print.into_iter().chain([return_zero(program)]).collect();
            shape::splice(program, site.block, site.index, 1, &stmts);
        }
    }
    append(program, program[main].body, &[]);
}

/// Ends a body, unless it ends already, by printing some values and returning 0.
fn append(program: &mut Program, body: BlockId, shown: &[Expr]) {
    if !shape::ends_by_leaving(program, body) {
        let mut stmts: Vec<_> = shown.iter().map(|&value| statement(program, Stmt::Print, value)).collect();
        stmts.push(return_zero(program));
        shape::splice(program, body, program.block(body).len(), 0, &stmts);
    }
}

/// `main` prints its variables at its end, and its results.
fn print_variables(program: &mut Program, main: MethodId) {
    let body = program[main].body;
    let locals = program.block(body).iter().filter_map(|&stmt| match program[stmt] {
        Stmt::Local(var, _) => Some(Expr::Var(var)),
        _ => None,
    });
    let locals: Vec<_> = locals.collect();
    print_results(program, main);
    let end = program.block(body).len() - 1;
    let prints: Vec<_> = locals.into_iter().map(|value| statement(program, Stmt::Print, value)).collect();
    shape::splice(program, body, end, 0, &prints);
}

/// The body of `main` stays as it is, in a method whose result a new `main` prints.
fn print_a_call(program: &mut Program, old: MethodId) {
    append(program, program[old].body, &[]);
    program[old].name = program.texts.add("tested");
    let main = program.add_method(program[old].owner, "main");
    append(program, program[main].body, &[Expr::Call(old, List::EMPTY, CallForm::Qualified)]);
    program.entry = Some(main);
}

/// The ways to make a test of a program, the least change first. One that is a test already is the only way, and one
/// that should end in an error has none.
pub fn as_tests(case: &Case) -> Vec<Case> {
    let Some(main) = case.program.entry.filter(|_| case.is_editable() && case.end.is_ok()) else { return Vec::new() };
    if is_a_test(case, main) {
        return vec![case.clone()];
    }
    let edited = |edit: fn(&mut Program, MethodId)| {
        let mut program = case.program.clone();
        edit(&mut program, main);
        let test = Case::parse(program.to_string(), Limits::DEFAULT).ok()?;
        (test.incomparable().is_none() && test.end.is_ok() && is_a_test(&test, test.program.entry?)).then_some(test)
    };
    [print_results, print_variables, print_a_call].into_iter().filter_map(edited).collect()
}

/// The test of a program that still has its `failure`. One whose run shows that is better than one whose MIR does.
pub fn failing_test(judge: &mut Judge, case: &Case, failure: &Failure) -> Result<Option<Case>, Halt> {
    let mut hidden = None;
    for test in as_tests(case) {
        match judge.judge_like(&test, Depth::Full, failure)?.failure() {
            Some(now) if now.blame == failure.blame && now.visibility == Visibility::InRun => return Ok(Some(test)),
            Some(now) if now.blame == failure.blame => hidden = hidden.or(Some(test)),
            _ => {}
        }
    }
    Ok(hidden)
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::Returned;

    use super::*;

    fn outputs(body: &str) -> Vec<String> {
        let case = Case::parse(format!("static box Main {{ main() {{ {body} }} }}"), Limits::DEFAULT).unwrap();
        let tests = as_tests(&case);
        assert!(tests.iter().all(|test| test.end == Ok(Returned::Int(0)) && test.usage.returned));
        tests.into_iter().map(|test| test.output).collect()
    }

    #[test]
    fn a_test_prints_the_result_and_returns_zero() {
        assert_eq!(outputs("local i = 4 loop(true) { if i > 5 { return i + 1 } i = i + 1 }"), ["7\n", "7\n", "7\n"]);
        assert_eq!(outputs("local i = 4 loop(i < 6) { i = i + 1 }"), ["6\n", "0\n"]);
        assert_eq!(outputs("print(3)"), ["3\n", "3\n", "3\n0\n"]);
        assert_eq!(outputs("print(3) return 0"), ["3\n"]);
        assert_eq!(outputs("local zero = 0 print(1 / zero)"), [""; 0]);
    }
}
