//! What operators and builtins give on floats, arrays, maps and instances.

use std::collections::BTreeMap;

use hakofuzz_core::Value::{Bool, Int, Null};
use hakofuzz_core::{BinOp, Builtin, Caveat, CoreBox, Float, Heap, Limit, Limits, Returned, Text, Texts, Trap, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn heap() -> Heap {
    let mut heap = Heap::default();
    heap.reset(&Texts::default(), Limits { fuel: 0, memory: 1 << 20 });
    heap
}

fn float(value: f64) -> Value {
    Value::Float(Float::new(value))
}

fn text(heap: &mut Heap, text: &str) -> Text {
    let Ok(Value::Str(text)) = heap.new_string(text) else { panic!("there is room") };
    text
}

/// An integer, null, or else a string.
fn value(heap: &mut Heap, word: &str) -> Value {
    match word {
        "null" => Null,
        _ => word.parse().map_or_else(|_| Value::Str(text(heap, word.trim_matches('\''))), Int),
    }
}

fn shown(heap: &mut Heap, value: Value) -> String {
    let start = heap.output().len();
    heap.print(value).unwrap();
    heap.output()[start..heap.output().len() - 1].to_owned()
}

/// Makes calls such as `set a 1`, one after another, and checks what each prints.
fn check(heap: &mut Heap, receiver: Value, calls: &[(&str, &str)]) {
    for (call, expected) in calls {
        let mut words = call.split(' ');
        let builtin = Builtin::named(words.next().unwrap()).unwrap();
        let args: Vec<_> = [receiver].into_iter().chain(words.map(|word| value(heap, word))).collect();
        assert!(builtin.arity().contains(&(args.len() - 1)), "{call}");
        let result = heap.builtin(builtin, &args).unwrap();
        assert!(builtin.result().is_none_or(|ty| ty == result.ty()), "{call}");
        assert_eq!(shown(heap, result), *expected, "{call}");
    }
    assert_eq!(heap.caveat(), None);
}

#[test]
fn a_value_is_two_words() {
    assert_eq!(size_of::<Option<Value>>(), 16);
}

#[test]
fn builtins_are_found_by_name() {
    for builtin in Builtin::all().filter(|builtin| !matches!(builtin, Builtin::Index | Builtin::SetIndex)) {
        assert_eq!(Builtin::named(builtin.name()), Some(builtin));
    }
    assert_eq!([Builtin::LastIndexOf.name(), Builtin::SetIndex.name()], ["lastIndexOf", "set"]);
    assert_eq!(["index", "setIndex", "split"].map(Builtin::named), [None; 3]);
}

#[test]
fn only_addition_and_equality_mix_floats_and_integers() {
    let mut heap = heap();
    for (op, a, b, expected) in [
        (BinOp::Add, Int(1), float(1.5), Ok(float(2.5))),
        (BinOp::Rem, float(7.5), float(2.0), Ok(float(1.5))),
        (BinOp::Le, float(1.5), float(1.5), Ok(Bool(true))),
        (BinOp::Eq, Int(1), float(1.0), Ok(Bool(true))),
        (BinOp::Eq, float(0.0), float(-0.0), Ok(Bool(true))),
        (BinOp::Eq, Int((1 << 53) + 1), float((1_i64 << 53) as f64), Ok(Bool(false))),
        (BinOp::Mul, float(2.5), Int(2), Err(Trap::Type)),
        (BinOp::Lt, Int(1), float(1.5), Err(Trap::Type)),
        (BinOp::Div, float(1.0), float(0.0), Err(Trap::DivisionByZero)),
    ] {
        assert_eq!(heap.binary(op, a, b), expected, "{a:?} {op:?} {b:?}");
    }
    assert_eq!([2.0, -0.0, 1e-7].map(|number| shown(&mut heap, float(number))), ["2", "-0", "0.0000001"]);
    assert_eq!((float(0.0).truth(), heap.caveat()), (Ok(false), None));
    let nan = heap.binary(BinOp::Rem, float(1.0), float(0.0)).unwrap();
    assert_eq!((heap.equal(nan, nan), heap.caveat()), (false, Some(Caveat::NotFinite)));
}

#[test]
fn string_methods() {
    let mut heap = heap();
    let receiver = value(&mut heap, " aBa ");
    let calls = [
        ("trim", "aBa"),
        ("toUpper", " ABA "),
        ("toLowerCase", " aba "),
        ("replace a xx", " xxBxx "),
        ("replace '' -", "- -a-B-a- -"),
        ("concat 1", " aBa 1"),
        ("find a 2", "3"),
        ("substr 1 3", "aB"),
    ];
    check(&mut heap, receiver, &calls);
    let blank = value(&mut heap, " \n");
    check(&mut heap, blank, &[("trim", "")]);
}

#[test]
fn replace_stops_at_the_memory_limit() {
    let mut heap = heap();
    let (long, a) = (value(&mut heap, &"a".repeat(300_000)), value(&mut heap, "a"));
    assert_eq!(heap.builtin(Builtin::Replace, &[long, a, long]), Err(Limit::Memory.into()));
}

#[test]
fn array_methods() {
    let mut heap = heap();
    let array = heap.new_array(&[Int(3), Int(10), Int(2)]).unwrap();
    let calls = [
        ("sort", "ok"),
        ("join -", "2-3-10"),
        ("reverse", "ok"),
        ("slice 1 -1", "[3, 2]"),
        ("slice -4 1", "[10]"),
        ("slice 2 1", "[]"),
        ("indexOf 2", "2"),
        ("contains '2'", "false"),
        ("insert 0 null", "null"),
        ("insert 9 x", "null"),
        ("insert 4 y", "null"),
        ("toString", "[void, 10, 3, 2, y]"),
        ("remove 1", "10"),
        ("remove -1", "null"),
        ("pop", "y"),
        ("clear", "null"),
        ("pop", "null"),
    ];
    check(&mut heap, array, &calls);
    let mixed = heap.new_array(&[Int(3), Null]).unwrap();
    assert_eq!(
        (heap.builtin(Builtin::Sort, &[mixed]), heap.caveat()),
        (Err(Trap::Type), Some(Caveat::UnmodelledMethod))
    );
}

#[test]
fn map_methods() {
    let mut heap = heap();
    let map = heap.new_core(CoreBox::MapBox, &[]).unwrap();
    let calls = [
        ("set b 1", "Set key: b"),
        ("set 1 x", "Set key: 1"),
        ("get '1'", "x"),
        ("set null 3", "Set key: void"),
        ("get z", "[map/missing] Key not found: z"),
        ("has b", "true"),
        ("setField b 2", "null"),
        ("getField b", "2"),
        ("keys", "[1, b, void]"),
        ("values", "[x, 2, 3]"),
        ("delete b", "Deleted key: b"),
        ("remove b", "Key not found: b"),
        ("size", "2"),
        ("clear", "Map cleared"),
        ("length", "0"),
    ];
    check(&mut heap, map, &calls);
}

#[test]
fn reading_and_overwriting_an_entry_take_no_memory() {
    let mut heap = heap();
    let map = heap.new_map().unwrap();
    heap.builtin(Builtin::Set, &[map, Int(1), Int(1)]).unwrap();
    let room = heap.room();
    heap.builtin(Builtin::Set, &[map, Int(1), Int(2)]).unwrap();
    assert_eq!((heap.builtin(Builtin::Get, &[map, Int(1)]), heap.room()), (Ok(Int(2)), room));
}

#[test]
fn instances_have_fields_and_identity() {
    let mut heap = heap();
    let [class, x, x_again, y] = ["Point", "x", "x", "y"].map(|name| text(&mut heap, name));
    let (a, b) = (heap.new_object(class).unwrap(), heap.new_object(class).unwrap());
    heap.set_field(a, x, b).unwrap();
    assert_eq!([heap.field(a, x_again), heap.field(a, y), heap.field(b, x)], [Ok(b), Ok(Null), Ok(Null)]);
    assert_eq!([heap.equal(a, a), heap.equal(a, b), heap.is_type(a, class)], [true, false, true]);
    assert_eq!([a.truth().map(Bool), heap.cast(a, x)], [Err(Trap::Type); 2]);
    assert_eq!(heap.builtin(Builtin::Length, &[a]), Err(Trap::NoSuchMethod));
    assert_eq!((heap.detach(a), heap.caveat()), (Ok(Returned::Opaque("<Point instance>".to_owned())), None));
    assert_eq!((heap.field(Null, x), heap.caveat()), (Ok(Null), Some(Caveat::FieldOfBuiltin)));
}

#[test]
fn text_that_the_language_leaves_open_is_not_compared() {
    let mut heap = heap();
    let inner = heap.new_array(&[Int(1)]).unwrap();
    let outer = heap.new_array(&[inner, inner]).unwrap();
    assert_eq!((&*shown(&mut heap, outer), heap.caveat()), ("[[1], [1]]", None));
    heap.builtin(Builtin::Push, &[inner, inner]).unwrap();
    assert_eq!((&*shown(&mut heap, inner), heap.caveat()), ("[1, [...]]", Some(Caveat::CyclicText)));

    heap.reset(&Texts::default(), Limits::DEFAULT);
    let map = heap.new_map().unwrap();
    assert_eq!((&*shown(&mut heap, map), heap.caveat()), ("MapBox(size=0)", Some(Caveat::OpaqueText)));
    assert!(Caveat::OpaqueText.rules_out_comparison() && Caveat::CyclicText.rules_out_comparison());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn maps_and_instances_hold_what_was_written_last(writes in prop::collection::vec(("[a-cé]{0,2}", 0..9_i64), 0..30)) {
        let mut heap = heap();
        let receivers = [heap.new_map().unwrap(), heap.new_object(Text::default()).unwrap()];
        for receiver in receivers {
            for (name, number) in &writes {
                let name = text(&mut heap, name);
                heap.set_field(receiver, name, Int(*number)).unwrap();
            }
            for (name, number) in writes.iter().cloned().collect::<BTreeMap<_, _>>() {
                let name = text(&mut heap, &name);
                prop_assert_eq!(heap.field(receiver, name), Ok(Int(number)));
            }
        }
    }
}
