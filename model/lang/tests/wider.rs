//! What boxes, maps, `match`, block expressions and clean-ups mean, and that each prints as it was read.

mod tree;

use hakofuzz_core::{Caveat, Heap, Limit, Limits, Trap, Value};
use hakofuzz_lang::{Case, Evaluator, ExprId, Hooks, MAX_NESTING, ParseErrorKind, parse};
use proptest::prelude::*;

const LIMITS: Limits = Limits { fuel: 10_000, memory: 1 << 20 };

/// Runs `body` as `main` beside `boxes`. The printed program must have the same tree.
fn run(boxes: &str, body: &str) -> Case {
    let source = format!("{boxes}\nstatic box Main {{\n  main() {{\n    {body}\n  }}\n}}\n");
    let read = |text: &str| {
        Case::parse(text.to_owned(), LIMITS).unwrap_or_else(|error| panic!("{}", error.render("test", text)))
    };
    let case = read(&source);
    let printed = case.program.to_string();
    assert_eq!(tree::outline(&read(&printed).program), tree::outline(&case.program), "printed as:\n{printed}");
    case
}

fn check(boxes: &str, table: &[(&str, &str)]) {
    for (body, output) in table {
        let case = run(boxes, body);
        assert!(case.is_sound(), "{body}: {:?}, {:?}", case.end, case.usage);
        assert_eq!(case.output.trim_end().replace('\n', " "), *output, "{body}");
    }
}

const BOXES: &str = "
    box Cell {
      init { next, spare }
      value: i64 = 1
      public twice = me.value * 2
      birth() { }
      birth(value) { print(me.twice) me.value = value }
      method step(): Cell { me.value += 1 return me }
      get(index) { return 'own ' + index }
    }
    box Other { step() { return 'other' } }
    flow Noisy { of(value) { print('noisy') return value } }
    static box Tally { count add() { if me.count == null { me.count = 0 } me.count += 1 return me.count } }";

#[test]
fn boxes_are_references_with_fields_and_methods() {
    check(
        BOXES,
        &[
            ("local c = new Cell(5) print(c.value)", "2 5"),
            ("local c = new Cell() print(c.next) c.fresh = 3 print(c.fresh)", "null 3"),
            ("print(new Cell().step().step().value)", "3"),
            ("local a = new Cell() local b = a a = new Cell() b.step() print([a.value, b.value])", "[1, 2]"),
            ("local a = new Cell() local all = [a] print([all[0] == a, a == new Cell()])", "[true, false]"),
            ("local a = new Cell() a.next = a a.next.next.step() print(a.value)", "2"),
            ("local all = [new Other(), new Cell()] print(all[0].step()) print(all[1].step().value)", "other 2"),
            ("print(new Cell().get(0)) print([7].get(0))", "own 0 7"),
            ("local c = new Cell() Noisy.of(c).value += 4 print(c.value)", "noisy noisy 5"),
            ("Tally.add() print(Tally.add())", "2"),
            ("print([new Cell().is('Cell'), (1).is('String')])", "[true, false]"),
        ],
    );
}

#[test]
fn maps_floats_and_annotations() {
    check(
        BOXES,
        &[
            ("local m = %{'b' => 1, 'a' => [2]} m['a'].push(3) m['b'] += 4 print(m.values())", "[[2, 3], 5]"),
            ("local m = new MapBox() m.set(1, 'x') print(m.get('1')) print(m.has(2))", "x false"),
            ("print(1.5 + 1) print(2.0) print(-0.25 * 2.0) print(100000000000000000000000.0 > 1.0)", "2.5 2 -0.5 true"),
            ("local a: Map<K, Array<V>> = 255u8 @b = a + 1usize print(b)", "256"),
            ("print(new StringBox('ab').length() + new IntegerBox(3))", "5"),
            ("print(check 'all' { 'one': Noisy.of(0), Noisy.of(1) }) print(check { 1 < 2 })", "noisy noisy 0 1"),
            ("env.console.log([1 2])", "[1, 2]"),
        ],
    );
}

#[test]
fn match_takes_the_first_arm_that_fits() {
    check(
        BOXES,
        &[
            ("print(match Noisy.of(2) { 1 | 2 => 'low', 2 => 'two', _ => 'high' })", "noisy low"),
            ("print(match 1 { _ => 0, '1' => 1, true => 2, 1.0 => 3 })", "3"),
            ("local a = 0 print(match 1 { 2 if Noisy.of(1) => 0, 1 if a > 0 => 1, 1 => 2, _ => 3 })", "2"),
            ("local s = 0 local r = match 1 { 1 => { s = 5\n 1 }\n _ => { s = 7\n 2 } } print([r, s])", "[1, 5]"),
            ("match null { null => { print('none') } _ => { } }", "none"),
            ("match 1 { _ => 2 } + 1 print(1 + match 1 { _ => 2 })", "3"),
            ("local a = 1 local b = { local a = 2\n a + 1 } if ({ a += 1\n a > 1 }) { print([a, b]) }", "[2, 3]"),
        ],
    );
}

#[test]
fn a_clean_up_runs_however_its_block_is_left() {
    let boxes = "static box W {
        early(k) { local x = 1 try { if k { return x } } cleanup { x = 2 print('c') } return x }
        whole() { return 1 } cleanup { print('after') }
    }";
    check(
        boxes,
        &[
            ("print(W.early(0)) print(W.early(1))", "c 2 c 1"),
            ("print(W.whole())", "after 1"),
            ("local i = 0 loop { i += 1 { if i == 1 { continue } break } cleanup { print(i) } }", "1 2"),
            ("{ local y = 1 fini { print(y) } fini { print('second') } y = 3 } print('end')", "second 3 end"),
            ("try { print(1) } print(2)", "1 2"),
        ],
    );
    let failed = run("", "try { print(1 / 0) } cleanup { print('c') } print('end')");
    assert_eq!((failed.output.as_str(), failed.end), ("c\n", Err(Trap::DivisionByZero)));
}

#[test]
fn what_the_language_leaves_open_is_not_compared() {
    let boxes = "box C { n: u8 birth(a) { } f(a) { } } box Bare { }";
    let table = [
        ("new C()", Caveat::Arity),
        ("new Bare(1)", Caveat::Arity),
        ("new C(1).f()", Caveat::Arity),
        ("new C(1).n = 256", Caveat::FieldRange),
        ("new C(1).n = 'a'", Caveat::FieldRange),
        ("new C(1).missing()", Caveat::UnmodelledMethod),
        ("'a'.charCodeAt(0)", Caveat::UnmodelledMethod),
        ("[1.0].contains(1)", Caveat::UnmodelledMethod),
        ("print(new Bare())", Caveat::OpaqueText),
    ];
    for (body, caveat) in table {
        let case = run(boxes, body);
        assert_eq!((case.usage.caveat, case.incomparable().is_some()), (Some(caveat), true), "{body}");
    }
}

#[test]
fn an_instance_of_a_static_box_works_but_is_doubtful() {
    let case = run(BOXES, "print(new Noisy().of(1))");
    assert_eq!((case.output.as_str(), case.incomparable(), case.is_sound()), ("noisy\n1\n", None, false));
}

#[test]
fn a_hook_can_stand_in_for_a_call_that_leaves_the_program() {
    struct Stub;
    impl Hooks for Stub {
        fn outside(&mut self, _: ExprId, args: &[Value], _: &mut Heap) -> Option<Result<Value, Trap>> {
            Some(Ok(Value::Int(args.len() as i64)))
        }
    }
    let case = run("", "print(0) print([env.get('A'), Other.f(1, 2), new FileBox(), externcall \"f\"(1)])");
    assert_eq!((case.output.as_str(), &case.end), ("0\n", &Err(Trap::Unsupported)));
    assert_eq!(Evaluator::default().run(&case.program, &[], LIMITS, &mut Stub).output, "0\n[1, 2, 0, 1]\n");
}

#[test]
fn nesting_counts_through_block_expressions() {
    let nest = |levels: usize, chain: usize| {
        let inner =
            (0..levels).fold("1".to_owned(), |inner, _| format!("{{ local a = {inner}{} a }}", " + 1".repeat(chain)));
        parse(&format!("  print({inner})")).map(|_| ()).map_err(|error| error.kind)
    };
    assert_eq!(nest(20, 5), Ok(()));
    assert_eq!(nest(20, MAX_NESTING / 10), Err(ParseErrorKind::Limit));
}

#[test]
fn updates_inside_updates_run_out_of_fuel() {
    let body = (0..40).fold("c".to_owned(), |inner, _| format!("({{ {inner}.n += 1\n c }})"));
    assert_eq!(run("box C { n = 0 }", &format!("local c = new C()\n {body}")).end, Err(Limit::Fuel.into()));
}

#[test]
fn nodes_know_where_they_are_written() {
    let program = parse("static box W {\n  é(a) {\n    return a.x + 1\n  }\n}\n").unwrap();
    let method = program.methods.values().next().unwrap();
    let stmt = program.block(method.body)[0];
    let sum = program[stmt].expr().unwrap();
    assert_eq!(program.text_at(method.span), "é(a) {\n    return a.x + 1\n  }");
    assert_eq!(program.text_at(program.stmt_spans[stmt]), "return a.x + 1");
    assert_eq!(program.show_place(program.expr_spans[sum]), ":3:12");
}

/// Expressions with every operand in parentheses, so that their trees are what they seem.
fn expression() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["a", "Up", "check", "1", "2.0", "3u8", "'s'", "null", "new Cell()", "%{}"]);
    leaf.prop_map(String::from).prop_recursive(5, 40, 2, |inner| {
        let forms = vec![
            "(§1) + (§2)",
            "(§1) * (§2)",
            "(§1) < (§2)",
            "(§1) && (§2)",
            "-(§1)",
            "(§1) ? (§2) : a",
            "(§1).x",
            "(§1).step(§2)",
            "(§1)[§2]",
            "%{'k' => §1}",
            "check { §1, §2 }",
            "match (§1) { 1 | 2 if (§2) => a, _ => (§2) }",
            "{ (§1).x += §2; a }",
            "{ if (§1) { a = 1 }; (§2) }",
            "{ loop (§1) { }; while (§2) { }; a }",
        ];
        (prop::sample::select(forms), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace("§1", &a).replace("§2", &b))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_expression_prints_as_it_was_read(expr in expression()) {
        let case = run(BOXES, &format!("local a, Up, check\n print({expr})"));
        prop_assert_eq!(case.program.unsupported().count(), 0);
    }
}
