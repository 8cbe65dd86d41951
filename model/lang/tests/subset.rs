//! Hakorune that is not modelled is named as such, at its place, and costs no more than its method.

mod tree;

use hakofuzz_core::Limits;
use hakofuzz_lang::{Case, ParseError, ParseErrorKind, parse};

/// Why `source` is rejected or cannot be evaluated, or else the first thing in it that is not modelled.
fn problem(source: &str) -> ParseError {
    let case = match Case::parse(source.to_owned(), Limits::DEFAULT) {
        Ok(case) => case,
        Err(error) => return error,
    };
    let printed = case.program.to_string();
    let again = parse(&printed).unwrap_or_else(|error| panic!("{}", error.render("printed", &printed)));
    assert_eq!(tree::outline(&again), tree::outline(&case.program), "{printed}");
    let first = case.program.unsupported().next().map(|(_, cause)| cause);
    case.program.explain(case.usage.unsupported.or(first).unwrap_or_else(|| panic!("all is modelled in {source}")))
}

/// Checks that `source`, in which `§` marks the place of the problem, has one for `reason`.
fn check(marked: &str, kind: ParseErrorKind, reason: &str) {
    let source = marked.replace('§', "");
    let error = problem(&source);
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
        ("local x = §256u8", "an integer that its suffix does not allow"),
        ("print(match a { §Some(b) if b => b, _ => 2 })", "a `match` on types or variants"),
        ("if §some b = a { print(b) }", "an enum variant"),
        ("local b = §{ a = 2 }", "the value of a block that ends in a statement"),
        ("print(match a { 1 => §{ }, _ => 2 })", "the value of a block that ends in a statement"),
        ("local b = { §return 1\n 2 }", "an exit from a block expression or a clean-up"),
        ("loop { try { } cleanup { §break } }", "an exit from a block expression or a clean-up"),
        ("try { } §catch (e) { print(e) } cleanup { }", "`catch`, `throw`, or a clean-up after an expression"),
        ("W.f() §cleanup { }", "`catch`, `throw`, or a clean-up after an expression"),
        ("§nowait b = W.f() print(await b)", "concurrency"),
        ("local b = §weak a", "`weak` or `outbox`"),
        ("§outbox b, c", "`weak` or `outbox`"),
        ("§@hint(hot) a = 2", "a rune"),
        ("§from Base.birth(a)", "a generic, derived or delegating box"),
        ("§new ArrayBox(1, 2)", "`new` of a core box with several arguments"),
        ("§new FileBox()", "a box that the program does not declare"),
        ("§for i in 0..3 { print(i) }", "a range or range loop"),
        ("local r = §Point { x: 1 }", "a record literal or update"),
        ("local r = a §with { x: 1 }", "a record literal or update"),
        ("local o = §Option::None", "an enum variant"),
        ("guard §let Result::Ok(v) = a else { return }", "an enum variant"),
        ("local g = §fn(x) { x }", "a function as a value"),
        ("local f = 1 §f()", "a function as a value"),
        ("W.f()§()", "a function as a value"),
        ("print(§W)", "a box as a value"),
        ("print(a§?.b)", SUGAR),
        ("print(a §?? 2)", SUGAR),
        ("print(a §|> f())", SUGAR),
        ("print(a§?)", SUGAR),
        ("§loop i in 0..3 { }", "a range or range loop"),
        ("print(0§..3)", "a range or range loop"),
        ("§co { }", "concurrency"),
        ("§context id = 1 { }", "concurrency"),
        ("§include \"other.hako\"", "`import` or `include`"),
        ("§static box Inner { }", "a declaration inside a method"),
        ("local §W = 1", "a variable named like a box"),
        ("W.§toString()", "a method that is not modelled"),
        ("W.§equals(1)", "a method that is not modelled"),
        ("§env.get(\"HOME\")", "a host box"),
        ("§console.log(a)", "a host box"),
        ("§Strings.trim(a)", "a box that the program does not declare"),
        ("§externcall \"name\"(a)", "a host box"),
        ("§println(a)", "a built-in function"),
    ];
    for (body, construct) in table {
        check_outside(&in_main(body), construct);
    }
}

#[test]
fn declarations() {
    let table = [
        ("§using lib.text as text\nprint(1)", "a `using` that cannot be resolved"),
        ("using lib.text as text\nprint(§text.trim(1))", "a box that the program does not declare"),
        ("§enum E { A(i64), B { x: i64 } } record R { x: i64 }", "a record, enum, brand, interface or type alias"),
        ("box B §from A { override f() { } }", "a generic, derived or delegating box"),
        ("box B { §delegate a exposes { f as g } }", "a generic, derived or delegating box"),
        ("box B { §weak parent: B }", "`weak` or `outbox`"),
        (
            "box B { §get size: i64 => 1 once id: i64 { return 2 } { return 3 } as n: i64 }",
            "a computed or `once` property",
        ),
        ("box B { §pack(a) { } }", "an `init` or `pack` constructor"),
        ("static box W { §@rune Hint(inline) f() { } }", "a rune"),
        ("print(§helper())\nfunction helper() { }", "a function outside a box"),
        ("print(1)\n§main() { }", "a function outside a box"),
        ("print(§T[0])\nstatic const T: u16[] = [1]", "a global, static table or static initialiser"),
        ("static box W { §static { } }", "a global, static table or static initialiser"),
        ("§brand Id: i64", "a record, enum, brand, interface or type alias"),
        ("§sync box Main { }", "concurrency"),
        ("static box W§<T> { }", "a generic, derived or delegating box"),
        (
            "static box W { f(a) §requires a > 0 { } }",
            "a `uses`, `requires`, `ensures`, `invariant` or `transition` clause",
        ),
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
        ("box Main { f() { } main() { §me.f() } }", "a call that needs an instance"),
        ("box Main { f() { } main() { §Main.f() } }", "a call that needs an instance"),
        ("box Main { f() { } main() { §f() } }", "a call that needs an instance"),
        ("static box W { f() { } } §me.f()", "a call that needs an instance"),
        ("static box Main { main() { } §main(args) { } }", "two methods of one name in a box"),
        ("static box W { f() { } } static box W { §f(a) { } }", "two methods of one name in a box"),
        ("static box Main { f() { } } static box §Main { main() { } }", "a second box of one name"),
        ("static box Main { f() { } } §print(1)", "top-level statements beside a `static box Main` without `main`"),
        ("static box W { f() { } } static box Main { f() { } main() { §f() } }", "a bare call that fits several boxes"),
        ("static box W { f() { } } §f()", "a bare call in a program without `static box Main`"),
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
    for source in ["static box W { f() { if 1 { }\n§static box Main { main() { } }", "print([1\na §= 2)"] {
        check(source, ParseErrorKind::Syntax, "syntax error");
    }
}

#[test]
fn the_message_quotes_what_the_reason_leaves_out() {
    assert_eq!(problem("env.get('A')").message, "a host box (`env.get`)");
    assert_eq!(problem("// @env A=1\n").message, "a header directive (`@env A=1`)");
    assert_eq!(problem("Main.f(1) static box Main { main() { } }").message, "the program declares no `Main.f/1`");
}

#[test]
fn a_construct_costs_only_its_method() {
    let source = "static box W { odd() { return fn(x) { x } } even() { return 2 } }\n  print(W.even())";
    let case = Case::parse(source.to_owned(), Limits::DEFAULT).unwrap();
    assert_eq!((case.output.as_str(), case.incomparable()), ("2\n", None));
    let unsupported = case.program.unsupported().map(|(method, cause)| {
        format!("{} at {}", case.program.show_method(method.unwrap()), case.program.show_place(cause.span))
    });
    assert_eq!(unsupported.collect::<Vec<_>>(), ["W.odd/0 at :1:31"]);
}
