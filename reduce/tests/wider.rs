//! Reduction of programs beyond the core subset.

use hakofuzz_core::Limits;
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_reduce::reduce;

fn case(text: &str) -> Case {
    let case = Case::parse(text.to_owned(), Limits::DEFAULT).unwrap();
    assert!(case.is_sound(), "{:?}", case.incomparable());
    case
}

fn main_of(boxes: &str, body: &str) -> Case {
    case(&format!("{boxes}\nstatic box Main {{\n main() {{\n {body}\n }}\n}}"))
}

fn one_line(case: &Case) -> String {
    case.source().split_whitespace().collect::<Vec<_>>().join(" ")
}

const COUNTER: &str = "box Counter {
    total: i64 = 0
    step
    birth(step: i64) { me.step = step }
    add(n): i64 { me.total += n * me.step  return me.total }
    get() { return me.total }
    unused() { return 1 }
}";

#[test]
fn state_and_control_flow_move_into_the_core_subset() {
    let sums = [
        "local c = new Counter(1) loop(i < 4) { c.add(i) i += 1\n print(c.get()) }",
        "local m = %{\"a\" => 1, \"n\" => 0} loop(i < 4) { m[\"n\"] += i\n i += 1\n print(m.get(\"n\")) }",
        "local s = 0usize loop(i < 4) { local d = { s = s + i\n s }\n i += 1\n print(d) }",
        "local s = 0 loop(i < 4) { try { s = s + i } cleanup { i += 1 }\n print(s) }",
        "local s = 0 loop(i < 4) { print(match i { 0 | 9 if s == 0 => 0, _ => { s = s + i\n s } })\n i += 1 }",
    ];
    for body in sums {
        let original = main_of(COUNTER, &format!("local i = 0\n{body}"));
        let reduced = reduce(&original, |case| case.output == "0\n1\n3\n6\n");
        assert_eq!(Features::beyond_core(&reduced.program), None, "{}", reduced.source());
        assert!(reduced.program.statement_count() <= 7, "{}", reduced.source());
    }
}

#[test]
fn a_construct_that_is_needed_is_left_alone_with_standard_names() {
    let original = main_of(
        COUNTER,
        "local c = new Counter(2) local k = 1
        try { print(match k { 1 | 2 if c.add(3) > 0 => 2.5, 3 => 4, _ => { k = 2\n 5 } }) } cleanup { print(c.get()) }",
    );
    let smallest = [
        (Feature::MatchGuard, "static box Main { main() { print(match 0 { 0 if 0 => 0, _ => 0, }) } }"),
        (Feature::Floats, "static box Main { main() { print(0.5) } }"),
        (Feature::Cleanup, "static box Main { main() { try { } } }"),
        (Feature::Birth, "box A { birth() { } } static box Main { main() { } }"),
        (Feature::FieldInitialiser, "box A { x = 0 } static box Main { main() { } }"),
        (Feature::InstanceCall, "box A { f() { } } static box Main { main() { print(new A().f()) } }"),
    ];
    for (feature, text) in smallest {
        let holds = |case: &Case| Features::of(&case.program).has(feature);
        let reduced = reduce(&original, holds);
        assert_eq!(one_line(&reduced), text);
        assert_eq!(reduce(&reduced, holds).source(), reduced.source());
    }
}

#[test]
fn a_method_that_nothing_calls_leaves_its_box() {
    let original = main_of("box Cell { show(n) { print(n * n) } }", "print(1)");
    let reduced = reduce(&original, |case| ["a * a", "b * b"].iter().any(|square| case.source().contains(square)));
    assert!(
        Features::beyond_core(&reduced.program).is_none() && reduced.program.boxes.len() == 1,
        "{}",
        reduced.source()
    );
}

#[test]
fn a_name_that_is_needed_stays_while_the_others_change() {
    let original =
        main_of("box Stack { depth\n peek() { return 1 } }", "local stack = new Stack() print(stack.peek())");
    let holds = |case: &Case| {
        let features = Features::of(&case.program);
        case.source().contains(".peek()") && features.has(Feature::InstanceCall) && features.has(Feature::Fields)
    };
    let reduced = reduce(&original, holds);
    assert_eq!(one_line(&reduced), "box A { x peek() { } } static box Main { main() { print(new A().peek()) } }");
}

#[test]
fn methods_that_never_ran_cost_few_tests() {
    let library = |n| format!("box Lib{n} {{ v\n m{n}(a) {{ me.v = a + {n}\n return me.v }} }}\n");
    let boxes = format!("enum Colour {{ Red }}\n{}", (1000..2000).map(library).collect::<String>());
    let original = main_of(&boxes, "print(new Lib1007().m1007(1))");
    for (needed, most) in [("", 1), ("1500", 25)] {
        let mut large = 0;
        let reduced = reduce(&original, |case| {
            large += usize::from(case.program.methods.len() > 3);
            case.output == "1008\n" && case.source().contains(needed)
        });
        assert!(large <= most, "{large} tests of large programs");
        assert!(reduced.program.methods.len() <= 2, "{}", reduced.source());
    }
}
