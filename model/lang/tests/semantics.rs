//! What programs mean, and what is said about those that mean nothing.

use hakofuzz_core::{Caveat, End, Limit, Limits, Returned, Trap};
use hakofuzz_lang::{Evaluator, MAX_NESTING, ParseErrorKind, parse};
use proptest::prelude::*;

const LIMITS: Limits = Limits { fuel: 10_000, memory: 1 << 20 };

/// The output, with spaces for line ends, and the end. The printed program must give the same.
fn run(source: &str) -> (String, End) {
    let once = |source: &str| {
        let program = parse(source).unwrap_or_else(|error| panic!("{}", error.render("test", source)));
        let mut evaluator = Evaluator::default();
        let outcome = evaluator.run(&program, &[], LIMITS, &mut ());
        ((outcome.output.trim_end().replace('\n', " "), outcome.end), program.to_string())
    };
    let (result, printed) = once(source);
    assert_eq!(once(&printed), (result.clone(), printed.clone()), "printed as:\n{printed}");
    result
}

#[test]
fn expressions_have_the_values_of_the_language() {
    let table = [
        ("-7 / 2", "-3"),
        ("-7 % 2", "-1"),
        ("1 + 2 << 1", "5"),
        ("1 << 65", "2"),
        ("-8 >> 1", "-4"),
        ("(6 & 3) | (1 ^ 5)", "6"),
        ("~007", "-8"),
        ("10 - (3 - 2) - 1", "8"),
        ("9223372036854775807 + 1", "-9223372036854775808"),
        ("true || false && false", "true"),
        ("not 0 and 'a'", "true"),
        ("0 || ''", "false"),
        ("1 < 2 == true", "true"),
        ("true == 1", "false"),
        ("void == null", "true"),
        ("0 ? 1 : 0 ? 2 : 'x'", "x"),
        ("'10' < '9'", "true"),
        ("1 + 2 + 'a' + true + 3", "3atrue3"),
        (r#""a\"\x41\/""#, r#"a"\x41/"#),
        ("'héllo'.length()", "6"),
        ("'hello'.substring(-1, 99) + 'hello'.substring(3) + 'hello'.substring(3, 1)", "hellolo"),
        ("['abab'.indexOf('b', 2), 'ab'.indexOf(''), 'ab'.indexOf('a', 9), 'ab'.indexOf('a', -4)]", "[3, 0, -1, 0]"),
        ("['abab'.lastIndexOf('b'), 'abab'.lastIndexOf('b', 2), 'ab'.lastIndexOf('x')]", "[3, 1, -1]"),
        ("['ab'.contains('b'), 'ab'.startsWith('b'), null, (5).toString() + 1]", "[true, false, void, 51]"),
        ("[1, 2][5]", "null"),
        ("[] == []", "false"),
    ];
    for (expr, value) in table {
        assert_eq!(run(&format!(" print({expr})")), (value.to_owned(), Ok(Returned::Null)), "{expr}");
    }
}

#[test]
fn statements_have_the_effects_of_the_language() {
    let table = [
        ("local a = 1 { local a = a + 1 print(a) } print(a)", "2 1"),
        ("local v = 1 local k = 0 loop(k < 2) { local v = 50 k += 1 } print(v)", "1"),
        ("local k = 0 while k < 2 { local x print(x) x = k k += 1 }", "null null"),
        ("local k = 0 loop { k += 1 if k < 3 { continue } else if k > 3 { break } print(k) } print(k)", "3 4"),
        ("local a, b guard a != null else { print('none') } print(b)", "none null"),
        ("local x = 1 x += (x = 5) print(x + (x = 2) + x)", "10"),
        ("local a = new ArrayBox() local b = a a.set(0, 1) a.set(5, 9) b.push(2) b[0] = 7 print(a)", "[7, 2]"),
        ("local s = 'a' local t = s s = s + 'b' t = t + 'c' print(s) print(t)", "ab ac"),
        ("local a = 5\n  -1\n  print(a) # one\n /* two */ print(a\n - 1); print(2) // three\n", "5 4 2"),
    ];
    for (body, output) in table {
        assert_eq!(run(&format!("static box Main {{ main() {{ {body} }} }}")).0, output, "{body}");
    }
}

#[test]
fn methods_are_found_in_every_spelling_and_short_circuits_skip_calls() {
    let source = "
        static box Main {
          method main(args) { print(me.f(3) + this.f(0) + f(1) + Util.g()) print(0 && Util.g()) print(1 ? 2 : Util.g()) return args.length() }
          f(n) { if n == 0 { return 1 } return n * Main.f(n - 1) }
        }
        static box Util { g() { print('g') return 10 } }";
    assert_eq!(run(source), ("g 18 false 2".to_owned(), Ok(Returned::Int(0))));
}

#[test]
fn the_entry_and_each_call_are_found_as_in_hakorune() {
    let table = [
        ("static box Main { main(argv) { print(argv == null) } }", "true"),
        ("static box Main { main(a, args, b) { print([a, args, b]) } }", "[void, [], void]"),
        ("static box W { f() { return 1 } } box Main { g() { } main() { print(W.f()) } } print(2)", "1"),
        ("box Main { f() { print(1) } } print(2)", "2"),
        ("print(W.main()) static box W { main() { return 1 } } print(2)", "1 2"),
        ("print(1) static box Main { main() { print(2) } } print(3)", "2"),
        ("static box W { f() { return 1 } }; static box W { ; g() { return me.f() }; }; print(W.g())", "1"),
        (
            "static box W { f(a) { return 1 } } static box Main { f() { return 2 } main() { print([f(), f(0)]) } }",
            "[2, 1]",
        ),
        ("static box W { toString() { return 1 } max(a, b) { return 2 } } print(W.toString() + W.max(3, 4))", "3"),
        ("static box Main { f(a) { return a } main() { print(f\n(1)) } }", "1"),
        ("local peek = 1 local include = 2 local with = 3 local x²\u{3000}= 4 print(peek + include * with + x²)", "11"),
    ];
    for (source, output) in table {
        assert_eq!(run(source), (output.to_owned(), Ok(Returned::Null)), "{source}");
    }
    assert_eq!(parse("static box W { main() { } };").unwrap().entry, None);
}

#[test]
fn a_line_break_ends_a_return_unless_a_parenthesis_follows() {
    let table = [
        ("return\n 5", Returned::Null),
        ("return\n -5", Returned::Null),
        ("return\n [5]", Returned::Null),
        ("return\n (1 + 2)", Returned::Int(3)),
        ("return // why\n\n (1 + 2) * 2", Returned::Int(6)),
        // Each of these prints with a parenthesis at the start of the line after `return`.
        ("return; (1 + 2) * 2", Returned::Null),
        ("return\n 1 << 2 + 3", Returned::Null),
        ("local a return; (a = 1)", Returned::Null),
    ];
    for (body, result) in table {
        assert_eq!(run(&format!("static box Main {{ main() {{ {body} }} }}")).1, Ok(result), "{body}");
    }
}

#[test]
fn traps_keep_the_output_before_them() {
    assert_eq!(run(" print(1) print(1 / 0) print(2)"), ("1".to_owned(), Err(Trap::DivisionByZero)));
    for wrong in ["6 & 3 == 2", "'a' + null", "'ab' * 2", "true + 1", "1 < 'a'", "!null", "[] ? 1 : 2", "(1).length()"]
    {
        assert_eq!(run(&format!(" print({wrong})")).1, Err(Trap::Type), "{wrong}");
    }
}

#[test]
fn runaway_programs_are_stopped() {
    let table = [
        (" loop { }", Limit::Fuel),
        (" local s = 'a' loop { s = s + s }", Limit::Memory),
        (" local a = [] loop { a = [a, a] print(a) }", Limit::Memory),
        (" local a = [] local i = 0 loop(i < 2000) { a = [a] i += 1 } print(a)", Limit::Depth),
        ("static box Main { main() { return 1 + Main.main() } }", Limit::Depth),
    ];
    for (source, limit) in table {
        assert_eq!(run(source).1, Err(Trap::Limit(limit)), "{source}");
    }
}

#[test]
fn doubtful_behaviour_is_flagged() {
    for (expr, caveat) in [
        ("4611686018427387904 * 2", Some(Caveat::Overflow)),
        ("'ñ'.substring(1)", Some(Caveat::InsideCharacter)),
        ("[1].substring(1)", Some(Caveat::UnmodelledMethod)),
        ("min / -1", Some(Caveat::DivisionOverflow)),
        ("min % -1", Some(Caveat::DivisionOverflow)),
        ("min / 1 + min % -2 + (min + 1) % -1", None),
        ("1", None),
    ] {
        assert_eq!(caveat_of(expr), caveat, "{expr}");
    }
}

fn caveat_of(expr: &str) -> Option<Caveat> {
    let program = parse(&format!("local min = -9223372036854775807 - 1 print({expr})")).unwrap();
    let mut evaluator = Evaluator::default();
    evaluator.run(&program, &[], LIMITS, &mut ());
    evaluator.usage().caveat
}

#[test]
fn a_caveat_that_rules_out_comparison_outlasts_weaker_ones() {
    assert!(Caveat::DivisionOverflow.rules_out_comparison());
    for expr in ["[min / -1, min - 1]", "[min - 1, min / -1]", "[min % -1, 'ñ'.substring(1), -min]"] {
        assert_eq!(caveat_of(expr), Some(Caveat::DivisionOverflow), "{expr}");
    }
}

#[test]
fn a_run_that_calls_the_entry_is_not_compared() {
    assert!(Caveat::EntryCall.rules_out_comparison());
    let called = Some(Caveat::EntryCall);
    for (call, caveat) in
        [("Main.main(1)", called), ("me.main(1)", called), ("main(1)", called), ("0 && main(1)", None)]
    {
        let program = parse(&format!("static box Main {{ main(n) {{ if n == null {{ {call} }} }} }}")).unwrap();
        let mut evaluator = Evaluator::default();
        assert_eq!(evaluator.run(&program, &[], LIMITS, &mut ()).end, Ok(Returned::Null));
        assert_eq!(evaluator.usage().caveat, caveat, "{call}");
    }
}

#[test]
fn a_method_of_null_is_a_type_error_without_a_caveat() {
    for expr in ["null.toString()", "void.length()", "[][0].substring(1)", "null.push(1)", "null[0]"] {
        assert_eq!(run(&format!(" print({expr})")), (String::new(), Err(Trap::Type)), "{expr}");
        assert_eq!(caveat_of(expr), None, "{expr}");
    }
}

#[test]
fn errors_say_which_kind_they_are_and_where() {
    use ParseErrorKind::{Limit, Name, Syntax};
    let deep = format!("print({}1{})", "(".repeat(MAX_NESTING + 1), ")".repeat(MAX_NESTING + 1));
    let long = format!("print(1{})", " + 1".repeat(100_000));
    let table = [
        ("local a = (1", Syntax),
        ("print('a)", Syntax),
        ("break", Syntax),
        ("local a = 1, b = 2", Syntax),
        ("print(99999999999999999999)", Syntax),
        ("print(x)", Name),
        ("{ local x } print(x)", Name),
        ("local x local x", Name),
        ("Main.missing()", Name),
        (&deep, Limit),
        (&long, Limit),
    ];
    for (body, kind) in table {
        let source = format!("static box Main {{\n  main() {{\n    {body} }}\n}}\n");
        let error = parse(&source).expect_err(body);
        let message = error.render("dir/a.hako", &source);
        assert_eq!(error.kind, kind, "{message}");
        assert!(
            message.contains("dir/a.hako:3:") && message.contains(&kind.to_string()) && message.len() < 2_000,
            "{message}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_string_survives_printing(text: String) {
        let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
        let program = parse(&parse(&format!("return \"{escaped}\"")).unwrap().to_string()).unwrap();
        prop_assert_eq!(Evaluator::default().run(&program, &[], LIMITS, &mut ()).end, Ok(Returned::Str(text)));
    }
}
