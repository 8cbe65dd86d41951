//! Reading, running and analysing MIR. The files in `data/` are what two versions of Hakorune wrote for
//! `calls.hako`, without the keys that are not read.

use hakofuzz_core::{Limit, Limits, Returned, Trap, Type};
use hakofuzz_ir::analysis::{Cfg, PhiDistribution, Structure, Types};
use hakofuzz_ir::json::{read, read_mir, write_mir};
use hakofuzz_ir::mir::{Function, Interpreter, Module, PhiOrder};
use hakofuzz_ir::{BlockId, Inst, Op, ValueId};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

fn module(blocks: &[(u32, Json)]) -> Module {
    let blocks: Vec<_> = blocks.iter().map(|(id, insts)| json!({"id": id, "instructions": insts})).collect();
    read_mir(&json!({"functions": [{"name": "main", "blocks": blocks}]}).to_string()).unwrap()
}

fn int(dst: u32, value: i64) -> Json {
    json!({"op": "const", "dst": dst, "value": {"type": "i64", "value": value}})
}

fn phi(dst: u32, incoming: &[[u32; 2]]) -> Json {
    json!({"op": "phi", "dst": dst, "incoming": incoming})
}

fn jump(target: u32) -> Json {
    json!({"op": "jump", "target": target})
}

fn branch(cond: u32, then: u32, otherwise: u32) -> Json {
    json!({"op": "branch", "cond": cond, "then": then, "else": otherwise})
}

fn ret(value: u32) -> Json {
    json!({"op": "ret", "value": value})
}

fn end(module: &Module, phi_order: PhiOrder) -> Result<Returned, Trap> {
    let mut interpreter = Interpreter::default();
    interpreter.phi_order = phi_order;
    interpreter.run(module, &[], Limits { fuel: 100, ..Limits::DEFAULT }).end
}

#[test]
fn both_versions_of_real_mir_run_and_survive_writing() {
    for text in [include_str!("data/calls.2026-05.mir.json"), include_str!("data/calls.2026-02.mir.json")] {
        let first = read(text).unwrap();
        for module in [read(&write_mir(&first)).unwrap(), first] {
            let mut interpreter = Interpreter::default();
            let outcome = interpreter.run(&module, &[], Limits::DEFAULT);
            assert_eq!((outcome.output, outcome.end), ("[0, 2, 4]\nfalse\n-4\n4\n3\n8\n", Ok(Returned::Int(7))));
        }
    }
}

#[test]
fn phis_are_assigned_in_parallel() {
    let header = json!([phi(3, &[[1, 0], [2, 1]]), phi(4, &[[1, 0], [3, 1]]), branch(3, 1, 2)]);
    let module = module(&[(0, json!([int(1, 5), int(2, 0), jump(1)])), (1, header), (2, json!([ret(4)]))]);
    assert_eq!(end(&module, PhiOrder::Parallel), Ok(Returned::Int(5)));
    assert_eq!(end(&module, PhiOrder::Sequential), Ok(Returned::Int(0)));
}

#[test]
fn broken_mir_stops_with_a_typed_error() {
    let table = [
        (vec![(0, json!([ret(4_000_000_000)]))], Trap::Undefined(4_000_000_000)),
        (vec![(0, json!([jump(0)]))], Trap::Limit(Limit::Fuel)),
        (vec![(0, json!([jump(9)]))], Trap::Malformed),
        (vec![(0, json!([int(1, 1), jump(1)])), (1, json!([phi(2, &[[1, 7]]), ret(2)]))], Trap::Malformed),
        (vec![(0, json!([{"op": "weak_new", "dst": 1}, ret(1)]))], Trap::UnknownOp),
    ];
    for (blocks, trap) in table {
        assert_eq!(end(&module(&blocks), PhiOrder::Parallel), Err(trap));
    }
    assert_eq!(
        module(&[(0, json!([{"op": "weak_new"}]))]).unknown,
        [hakofuzz_ir::Unmodelled::Op("weak_new".to_owned())]
    );
}

#[test]
fn a_method_of_the_program_may_have_a_generated_name() {
    let call = json!({"op": "mir_call", "dst": 2, "mir_call": {"callee": {"type": "Global", "name": "B.equals/1"}, "args": [1]}});
    let function = |name, params: &[u32], insts| json!({"name": name, "params": params, "blocks": [{"id": 0, "instructions": insts}]});
    let functions =
        [function("B.equals/1", &[0], json!([ret(0)])), function("main", &[], json!([int(1, 3), call, ret(2)]))];
    assert_eq!(
        end(&read_mir(&json!({"functions": functions}).to_string()).unwrap(), PhiOrder::Parallel),
        Ok(Returned::Int(3))
    );
}

#[test]
fn errors_give_the_path_of_the_bad_element() {
    let with =
        |inst: &str| format!(r#"{{"functions":[{{"name":"main","blocks":[{{"id":0,"instructions":[{inst}]}}]}}]}}"#);
    let table = [
        (with(r#"{"op":"copy","dst":1}"#), "functions[0].blocks[0].instructions[0].src"),
        (with(r#"{"op":"phi","dst":1,"incoming":[[1,"x"]]}"#), "functions[0].blocks[0].instructions[0].incoming[0][1]"),
        (
            with(r#"{"op":"const","dst":1,"value":{"type":"i64"}}"#),
            "functions[0].blocks[0].instructions[0].value.value",
        ),
        (with("7"), "functions[0].blocks[0].instructions[0]"),
        (r#"{"functions":[{"name":"f","blocks":[{"id":-1}]}]}"#.to_owned(), "functions[0].blocks[0].id"),
        (
            r#"{"functions":[{"name":"f","blocks":[{"id":0,"instructions":[{"op":"re"#.to_owned(),
            "functions[0].blocks[0].instructions[0].op",
        ),
        (
            r#"{"version":0,"functions":[{"id":0,"name":"f","params":[],"body":[{"type":"ret","value":"x"}]}]}"#
                .to_owned(),
            "functions[0].body[0].value",
        ),
        (r#"{"version":0,"functions":[{"id":0,"name":"f","params":[1,"#.to_owned(), "functions[0].params"),
    ];
    for (text, path) in table {
        assert_eq!(read(&text).unwrap_err().path, path, "{text}");
    }
}

#[test]
fn loops_are_found_by_dominators_and_not_by_block_numbers() {
    // The arms jump to a lower number, and there is no loop.
    let arms = module(&[
        (0, json!([int(1, 1), branch(1, 8, 9)])),
        (8, json!([jump(3)])),
        (9, json!([jump(3)])),
        (3, json!([ret(1)])),
    ]);
    let function = &arms.functions[0];
    let Structure { loops, ifs } = Structure::of(function, &Cfg::of(function));
    assert_eq!((loops.len(), ifs.len(), ifs[0].merge.map(|merge| function.block_number(merge))), (0, 1, Some(3)));

    // The back edge goes to a higher number, and the only edge to a lower one stays inside the loop.
    let rotated = module(&[
        (0, json!([int(1, 1), jump(7)])),
        (7, json!([branch(1, 2, 9)])),
        (2, json!([jump(7)])),
        (9, json!([ret(1)])),
        (5, json!([jump(7)])),
    ]);
    let (function, cfg) = (&rotated.functions[0], Cfg::of(&rotated.functions[0]));
    let Structure { loops, ifs } = Structure::of(function, &cfg);
    assert_eq!((loops.len(), function.block_number(loops[0].header), loops[0].exits.len(), ifs.len()), (1, 7, 1, 0));
    assert_eq!(
        function
            .block_ids()
            .filter(|&block| !cfg.is_reachable(block))
            .map(|block| function.block_number(block))
            .collect::<Vec<_>>(),
        [5]
    );
}

#[test]
fn types_need_more_than_four_rounds() {
    // The string moves one PHI up the list in each round.
    let text =
        json!({"op": "const", "dst": 19, "value": {"type": {"kind": "handle", "box_type": "StringBox"}, "value": "s"}});
    let header: Vec<_> = (10..19).map(|dst| phi(dst, &[[1, 0], [dst + 1, 1]])).chain([jump(1)]).collect();
    let module = module(&[(0, json!([int(1, 0), text, jump(1)])), (1, json!(header))]);
    let (function, types) = (&module.functions[0], Types::of(&module.functions[0]));
    assert_eq!(types.get(function.phis().next().unwrap().1).to_string(), "integer|string");
    assert_eq!((types.conflicts(function).len(), types.get(ValueId(0)).exact()), (9, Some(Type::Int)));
}

#[test]
fn phi_ids_are_counted_by_region() {
    let module = module(&[(0, json!([phi(99, &[]), phi(100, &[]), phi(999, &[]), phi(1000, &[])]))]);
    let mut counts = PhiDistribution::default();
    counts.observe(&module.functions[0]);
    assert_eq!(counts, PhiDistribution { total: 4, reserved: 1, param: 2, local: 1, min: Some(99), max: Some(1000) });
}

#[test]
fn drawings_keep_strings_as_text() {
    let text = json!({"op": "const", "dst": 1, "value": {"type": {"box_type": "StringBox"}, "value": "<b>\"&"}});
    let module = module(&[(0, json!([text, branch(1, 0, 1)])), (1, json!([ret(1)]))]);
    let svg = module.to_svg(&module.functions[0], Some((Some(BlockId(0)), BlockId(1)))).unwrap();
    assert!(svg.contains("&lt;b&gt;") && !svg.contains("<b>") && svg.contains("#d1242f"), "{svg}");
    assert!(module.to_dot().contains(r#"const \"<b>\\\"&amp;\""#), "{}", module.to_dot());
}

/// Whether `to` can be reached from the entry without going through `avoiding`.
fn reaches(function: &Function, to: BlockId, avoiding: Option<BlockId>) -> bool {
    let (mut seen, mut pending) = (Vec::from_iter(avoiding), vec![function.entry]);
    while let Some(block) = pending.pop() {
        if !seen.contains(&block) {
            seen.push(block);
            pending.extend(function.successors(block).into_iter().flatten());
        }
    }
    Some(to) != avoiding && seen.contains(&to)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn dominance_is_what_its_definition_says(targets in prop::collection::vec((0..12u32, 0..12u32), 1..12)) {
        let mut function = Function::default();
        for &(a, b) in &targets {
            let [a, b] = [a, b].map(|target| BlockId(target % targets.len() as u32));
            function.blocks.add().push(Inst { dst: None, op: Op::Branch(ValueId(0), a, b) });
        }
        let cfg = Cfg::of(&function);
        for (a, b) in function.block_ids().flat_map(|a| function.block_ids().map(move |b| (a, b))) {
            prop_assert_eq!(cfg.dominates(a, b), reaches(&function, b, None) && !reaches(&function, b, Some(a)));
        }
    }
}
