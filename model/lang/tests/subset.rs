//! Hakorune that is not modelled is named as such, at its place.

use hakofuzz_lang::{ParseErrorKind, parse};

/// Checks that `source`, in which `§` marks the place of the error, is rejected for `reason`.
fn check(marked: &str, kind: ParseErrorKind, reason: &str) {
    let source = marked.replace('§', "");
    let error = parse(&source).expect_err(marked);
    assert_eq!((error.kind, error.reason().as_str()), (kind, reason), "{marked}");
    assert_eq!(Some(error.span.start), marked.find('§'), "{}", error.render("test", &source));
}

fn check_outside(marked: &str, construct: &str) {
    check(marked, ParseErrorKind::OutsideSubset, &format!("outside the supported subset: {construct}"));
}

fn in_main(body: &str) -> String {
    format!("static box W {{ f() {{ }} }}\nstatic box Main {{\n  main() {{\n    local a = 1\n    {body}\n  }}\n}}\n")
}

#[test]
fn statements_and_expressions() {
    const SUGAR: &str = "one of the operators `?.`, `??`, `|>` and postfix `?`";
    let table = [
        ("local x = §0usize", "an integer suffix"),
        ("print(§1.5)", "a float"),
        ("local m = §%{\"a\" => 1}", "a map literal"),
        ("local r = §Point { x: 1 }", "a record literal or update"),
        ("local r = a §with { x: 1 }", "a record literal or update"),
        ("local o = §Option::None", "an enum variant"),
        ("guard §let Result::Ok(v) = a else { return }", "an enum variant"),
        ("local ok = §check \"all\" { \"one\": a }", "a `check` block"),
        ("local check = 1 local ok = §check { a }", "a `check` block"),
        ("print(§match a { _ => 2 })", "`match`"),
        ("local b = §{ a }", "a block as an expression"),
        ("local g = §fn(x) { x }", "a function as a value"),
        ("local f = 1 §f()", "a function as a value"),
        ("W.f()§()", "a function as a value"),
        ("print(§W)", "a box as a value"),
        ("print(§me)", "a box as a value"),
        ("print(a§?.b)", SUGAR),
        ("print(a §?? 2)", SUGAR),
        ("print(a §|> f())", SUGAR),
        ("print(a§?)", SUGAR),
        ("print([1 §2])", "arguments or elements without commas"),
        ("§loop i in 0..3 { }", "a range or range loop"),
        ("print(0§..3)", "a range or range loop"),
        ("§co { }", "concurrency"),
        ("§context id = 1 { }", "concurrency"),
        ("{ } §cleanup { }", "exception or clean-up handling"),
        ("§@x = 1", "a rune or `@` declaration"),
        ("§include \"other.hako\"", "`import` or `include`"),
        ("§static box Inner { }", "a declaration inside a method"),
        ("local x§: i64 = 1", "a type annotation"),
        ("me.§count = 1", "a field"),
        ("local §W = 1", "a variable named like a box"),
        ("a.§charCodeAt()", "a method that is not modelled"),
        ("W.§toString()", "a method that is not modelled"),
        ("W.§equals(1)", "a method that is not modelled"),
        ("§env.get(\"HOME\")", "a host box"),
        ("§env.console.log(a)", "a host box"),
        ("§console.log(a)", "a host box"),
        ("§Strings.trim(a)", "a box that this file does not declare"),
        ("§externcall \"name\"(a)", "a built-in function"),
        ("§println(a)", "a built-in function"),
    ];
    for (body, construct) in table {
        check_outside(&in_main(body), construct);
    }
}

#[test]
fn declarations() {
    let table = [
        ("§using lib.text as text\nprint(text.trim(1))", "`using`"),
        ("print(helper())\n§function helper() { }", "a function outside a box"),
        ("print(1)\n§main() { }", "a function outside a box"),
        ("print(T[0])\nstatic §const T: u16[] = [1]", "a global, static table or static initialiser"),
        ("static box W { §static { } }", "a global, static table or static initialiser"),
        ("§brand Id: i64", "a record, enum, brand, interface or type alias"),
        ("§sync box Main { }", "concurrency"),
        ("box §Point { }", "a box that is not static"),
        ("static box W§<T> { }", "a generic, derived or delegating box"),
        ("static box W { §count: i64 }", "a field"),
        ("static box W { §birth() { } }", "a constructor"),
        ("static box W { f(a) §requires a > 0 { } }", "a `uses`, `requires` or `ensures` clause"),
        ("// old line ends§\rstatic box Main { main() { } }\r", "a carriage return as a line end"),
    ];
    for (source, construct) in table {
        check_outside(source, construct);
    }
    assert!(parse("// new line ends\r\nprint('a\rb')\r\n").is_ok());
}

#[test]
fn entries_and_calls_that_hakorune_resolves_in_its_own_way() {
    let table = [
        ("box Main { §main(args) { } }", "parameters of `main` in a box that is not static"),
        ("box Main { f() { } main() { me.§f() } }", "a call that needs an instance"),
        ("box Main { f() { } main() { Main.§f() } }", "a call that needs an instance"),
        ("box Main { f() { } main() { §f() } }", "a call that needs an instance"),
        ("static box W { f() { } } §me.f()", "a call that needs an instance"),
        ("static box Main { main() { } §main(args) { } }", "two methods of one name in a box"),
        ("static box W { f() { } } static box W { §f(a) { } }", "two methods of one name in a box"),
        ("static box Main { f() { } } static box §Main { main() { } }", "a second `Main`"),
        ("static box Main { f() { } } §print(1)", "top-level statements beside a `static box Main` without `main`"),
        ("static box W { f() { } } static box Main { f() { } main() { §f() } }", "a bare call that fits several boxes"),
        ("static box W { f() { } } §f()", "a bare call in a file without `static box Main`"),
        ("static box Main { max(a, b) { } main() { §max(1, 2) } }", "a built-in function"),
        ("static box W { is(a) { } } W.§is('Integer')", "a method that is not modelled"),
        ("static box §main { }", "a box with a name that Hakorune reserves"),
        ("static box §env { }", "a box with a name that Hakorune reserves"),
        ("static box §StringBox { }", "a box with a name that Hakorune reserves"),
        ("static box §AddOperator { }", "a box with a name that Hakorune reserves"),
    ];
    for (source, construct) in table {
        check_outside(source, construct);
    }
}

#[test]
fn directives_count_where_hakorune_obeys_them() {
    for header in [
        "// §@env NYASH_STR_CP=1",
        "#!/usr/bin/hakorune\n\n// é\n  //§@plugin-builtins ",
        "print(0)\n// §@jit-strict",
        "/*\n// §@jit-debug\n*/",
    ] {
        check_outside(&format!("{header}\nprint(1)\n"), "a header directive");
    }
    let late = format!("{}// @env A=1", "//\n".repeat(128));
    for header in ["// @env", "// @author A=1", "// see @env A=1", "\nprint(0)\n// @env A=1", "/*\nusing a\n*/", &late]
    {
        assert!(parse(&format!("{header}\nprint(1)\n")).is_ok(), "{header}");
    }
}

#[test]
fn mistakes_stay_mistakes() {
    for body in ["print(§b)", "§b = 1", "§text.length()", "W.§g()", "W.§f(1)", "me.§f()", "§g()", "local §a"] {
        check(&in_main(body), ParseErrorKind::Name, "name error");
    }
    for source in ["static box W { f() { if 1 { }\n§static box Main { main() { } }", "print([1\n§a = 2)"] {
        check(source, ParseErrorKind::Syntax, "syntax error");
    }
}

#[test]
fn the_message_quotes_what_the_reason_leaves_out() {
    let message = |source| parse(source).unwrap_err().message;
    assert_eq!(message("'a'.charCodeAt()"), "a method that is not modelled (`charCodeAt/0`)");
    assert_eq!(message("// @env A=1\n"), "a header directive (`@env A=1`)");
    assert_eq!(message("using a"), "`using`");
}
