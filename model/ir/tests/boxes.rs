//! MIR with boxes, maps and floats. The files in `data/` are what two versions of Hakorune wrote for `boxes.hako`,
//! without the keys that are not read.

use hakofuzz_core::{Limits, Returned, Trap, Type};
use hakofuzz_ir::analysis::Types;
use hakofuzz_ir::json::{read_mir, write_mir};
use hakofuzz_ir::mir::{Interpreter, Module};
use hakofuzz_ir::{Op, Unmodelled};
use serde_json::{Value as Json, json};

fn function(name: &str, params: &[u32], insts: Json) -> Json {
    json!({"name": name, "params": params, "blocks": [{"id": 0, "instructions": insts}]})
}

/// A module in which `A.f()` is 1, `B.f()` is 2 and `A.toString()` is 3. `B` has a `birth`.
fn with_boxes(main: Json) -> Module {
    let method = |name, result| function(name, &[0], json!([constant(1, "i64", json!(result)), ret(1)]));
    let functions = [
        function("main", &[], main),
        method("A.f/0", 1),
        method("B.f/0", 2),
        method("A.toString/0", 3),
        method("B.birth/0", 4),
    ];
    read_mir(&json!({"functions": functions}).to_string()).unwrap()
}

fn constant(dst: u32, ty: &str, value: Json) -> Json {
    json!({"op": "const", "dst": dst, "value": {"type": ty, "value": value}})
}

fn new(dst: u32, class: &str) -> Json {
    json!({"op": "newbox", "dst": dst, "type": class, "args": []})
}

fn call(dst: u32, callee: Json, args: &[u32]) -> Json {
    json!({"op": "mir_call", "dst": dst, "mir_call": {"callee": callee, "args": args}})
}

fn method(owner: &str, name: &str, receiver: u32) -> Json {
    json!({"type": "Method", "box_name": owner, "certainty": "Known", "name": name, "receiver": receiver})
}

fn ret(value: u32) -> Json {
    json!({"op": "ret", "value": value})
}

fn end(module: &Module) -> Result<Returned, Trap> {
    Interpreter::default().run(module, &[], Limits::DEFAULT).end
}

#[test]
fn real_mir_runs_alike_when_written_rooted_or_simplified() {
    for text in [include_str!("data/boxes.2026-05.mir.json"), include_str!("data/boxes.2026-02.mir.json")] {
        let first = read_mir(text).unwrap();
        let mut simplified = first.clone();
        simplified.simplify();
        for module in [read_mir(&write_mir(&first)).unwrap(), first.rooted_at(first.entry.unwrap()), simplified, first]
        {
            let mut interpreter = Interpreter::default();
            let outcome = interpreter.run(&module, &[], Limits::DEFAULT);
            assert_eq!(outcome.output, "6\n7\n0\nown\nx\n[7, 1]\n0.30000000000000004\nstrue\n");
            assert_eq!(outcome.end, Ok(Returned::Int(0)));
        }
    }
}

#[test]
fn the_receiver_decides_if_it_has_the_method() {
    for (class, callee, args, expected) in [
        ("B", method("A", "f", 1), &[][..], Ok(Returned::Int(2))),
        ("B", json!({"type": "Global", "name": "A.f/0"}), &[1], Ok(Returned::Int(2))),
        ("MapBox", json!({"type": "Global", "name": "A.f/0"}), &[1], Ok(Returned::Int(1))),
        ("A", method("A", "toString", 1), &[], Ok(Returned::Int(3))),
        ("ArrayBox", method("RuntimeDataBox", "toString", 1), &[], Ok(Returned::Str("[]".to_owned()))),
        ("MapBox", method("RuntimeDataBox", "f", 1), &[], Err(Trap::NoSuchMethod)),
        ("MapBox", method("RuntimeDataBox", "birth", 1), &[], Ok(Returned::Null)),
    ] {
        let release = json!({"op": "release_strong", "values": [1]});
        let module = with_boxes(json!([new(1, class), release, call(2, callee.clone(), args), ret(2)]));
        assert_eq!(end(&module), expected, "{callee}");
    }
}

#[test]
fn rooting_keeps_the_methods_of_the_boxes_that_are_made() {
    let whole = with_boxes(json!([new(1, "B"), call(2, method("B", "f", 1), &[]), ret(2)]));
    let module = whole.rooted_at(whole.entry.unwrap());
    let names: Vec<_> = module.functions.iter().map(|function| &module.texts[function.name]).collect();
    assert_eq!((names, end(&module)), (vec!["main", "B.f/0"], Ok(Returned::Int(2))));
    assert!(module.to_string().contains("%1 = new B\n  %2 = call .f, %1\n"), "{module}");
}

#[test]
fn unknown_ops_keep_their_names_and_operands() {
    let first = with_boxes(json!([
        call(2, json!({"type": "Extern", "name": "env.get/1"}), &[1]),
        call(3, json!({"type": "Global", "name": "Far.g/2"}), &[2, 1]),
        call(4, method("Far", "h", 3), &[2]),
        {"op": "weak_new", "dst": 5, "box_val": 4},
    ]));
    for module in [read_mir(&write_mir(&first)).unwrap(), first] {
        let main = &module.functions[0];
        let ops = main.insts().map(|(_, inst)| {
            let Op::Unknown(name, args) = inst.op else { panic!("{inst:?}") };
            let args: Vec<_> = main.lists[args].iter().map(|&arg| main.value_number(arg)).collect();
            (module.unknown[name as usize].clone(), args)
        });
        let expected = [
            (Unmodelled::Extern("env.get/1".to_owned()), vec![1]),
            (Unmodelled::MissingFunction("Far.g/2".to_owned()), vec![2, 1]),
            (Unmodelled::MissingMethod { owner: "Far".to_owned(), name: "h".to_owned() }, vec![3, 2]),
            (Unmodelled::Op("weak_new".to_owned()), vec![4]),
        ];
        assert_eq!(ops.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn floats_and_boxes_have_types() {
    let times = |dst, lhs, rhs| json!({"op": "binop", "operation": "*", "dst": dst, "lhs": lhs, "rhs": rhs});
    let (half, two) = (constant(1, "f64", json!(0.5)), constant(2, "i64", json!(2)));
    let module = with_boxes(json!([half, two, times(3, 1, 1), new(4, "A"), new(5, "MapBox"), times(6, 3, 2)]));
    let (main, types) = (&module.functions[0], Types::of(&module.functions[0]));
    let found: Vec<_> = main.insts().take(5).filter_map(|(_, inst)| types.get(inst.dst?).exact()).collect();
    assert_eq!(found, [Type::Float, Type::Int, Type::Float, Type::Object, Type::Map]);
    let reasons: Vec<_> = types.conflicts(main).into_iter().map(|conflict| conflict.reason).collect();
    assert_eq!(reasons, ["`*` on float and integer"]);
}
