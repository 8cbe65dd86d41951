//! Each rule of each oracle fires on a lowering that is broken in just that way, and none on a sound one.

use std::borrow::Cow;

use hakofuzz_core::{Limits, Returned, Type, Value};
use hakofuzz_engines::{Ending, Run};
use hakofuzz_ir::joinir::JoinInst;
use hakofuzz_ir::mir::Function;
use hakofuzz_ir::{BlockId, Inst, Op, PhiInput, ValueId};
use hakofuzz_lang::ownership::OwnershipPlan;
use hakofuzz_lang::{Program, parse};
use hakofuzz_lowering::{Allocator, Analysis, EXIT, Fragment, LOOP_STEP, Lowered, Lowerer, Pattern};
use hakofuzz_oracles::{Violation, boundary, determinism, equivalence, joinir, ownership, regions, ssa, types};

const SOURCE: &str =
    "local n = 3 local t = 0 local k = 0 loop(k < n) { if k == 7 { break } t = t + 2 k = k + 1 } print(t)";
const RIGHT: Run = Run { output: Cow::Borrowed("6\n"), ending: Ending::Returned(Returned::Null) };
const LIMITS: Limits = Limits { fuel: 1_000, memory: 1_000 };

fn lowered(allocator: Allocator) -> (Program, Lowered) {
    let (program, mut lowerer) = (parse(SOURCE).unwrap(), Lowerer::new(allocator, None));
    lowerer.lower(&program, &Analysis::of(&program)).unwrap();
    (program, lowerer.into_lowered())
}

fn rules(violations: impl IntoIterator<Item = impl Into<Violation>>) -> Vec<&'static str> {
    let mut rules: Vec<_> = violations.into_iter().map(|violation| violation.into().rule_name()).collect();
    rules.dedup();
    rules
}

/// The blocks of the one loop.
#[derive(Clone, Copy)]
struct Blocks {
    entry: BlockId,
    header: BlockId,
    latch: BlockId,
    exit: BlockId,
}

fn edit_inputs(function: &mut Function, block: BlockId, edit: impl Fn(&mut Vec<PhiInput>)) {
    let Op::Phi(list) = function[block][0].op else { panic!("a PHI") };
    let mut inputs = function.inputs[list].to_vec();
    edit(&mut inputs);
    function[block][0].op = Op::Phi(function.inputs.add(inputs));
}

fn print(value: Option<ValueId>) -> Inst {
    Inst { dst: None, op: Op::Print(value.unwrap()) }
}

#[test]
fn ssa_rules() {
    type Break = fn(&mut Function, Blocks);
    let table: [(&[&str], Break); 13] = [
        (&[], |_, _| {}),
        (&["no-terminator"], |f, b| _ = f[b.exit].pop()),
        (&["early-terminator"], |f, b| f[b.exit].push(Inst { dst: None, op: Op::Return(None) })),
        (&["misplaced-phi"], |f, b| f[b.exit].insert(0, print(Some(ValueId(0))))),
        (&["defined-twice"], |f, b| f[b.entry].insert(1, Inst { dst: Some(ValueId(0)), op: Op::Const(Value::Null) })),
        (&["header-phi-defined-twice"], |f, b| {
            let dst = f[b.header][0].dst;
            f[b.latch].insert(0, Inst { dst, op: Op::Const(Value::Null) });
        }),
        (&["never-defined"], |f, b| f[b.latch].insert(0, print(Some(ValueId(9_999))))),
        (&["use-not-dominated"], |f, b| f[b.entry].insert(0, print(Some(ValueId(0))))),
        (&["use-not-dominated"], |f, b| {
            let late = print(f[b.latch][0].dst);
            f[b.exit].insert(2, late);
        }),
        (&["phi-input-not-dominated"], |f, b| edit_inputs(f, b.header, |inputs| inputs[0].value = inputs[1].value)),
        (&["phi-input-missing"], |f, b| edit_inputs(f, b.header, |inputs| _ = inputs.pop())),
        (&["phi-input-without-edge"], |f, b| {
            edit_inputs(f, b.header, |inputs| inputs.push(PhiInput { from: b.exit, ..inputs[0] }))
        }),
        (&["phi-input-repeated"], |f, b| edit_inputs(f, b.header, |inputs| inputs.push(inputs[0]))),
    ];
    for (expected, corrupt) in table {
        let (_, mut lowered) = lowered(Allocator::JoinSpace);
        let (placement, function) = (&lowered.fragments[0].placement, &mut lowered.mir.functions[0]);
        let (entry, header, exit) = (placement.entry, placement.block(LOOP_STEP), placement.block(EXIT));
        let latch = function.phis().next().unwrap().2[1].from;
        corrupt(function, Blocks { entry, header, latch, exit });
        assert_eq!(rules(ssa::check(&lowered.mir)), expected);
    }
}

fn first_compute(fragment: &mut Fragment) -> &mut Inst {
    let JoinInst::Compute(inst) = &mut fragment.joinir[LOOP_STEP].body[0] else { panic!("the header's comparison") };
    inst
}

#[test]
fn region_rules() {
    type Break = fn(&mut Fragment);
    let table: [(Allocator, &[&str], Break); 8] = [
        (Allocator::JoinSpace, &[], |_| {}),
        (Allocator::Legacy, &[], |_| {}),
        (Allocator::Legacy, &["handed-out-twice"], |f| first_compute(f).dst = Some(ValueId(0))),
        (Allocator::JoinSpace, &["handed-out-twice"], |f| f.boundary.condition_bindings[0].join_value = ValueId(100)),
        (Allocator::JoinSpace, &["param-outside-region"], |f| f.joinir[EXIT].params[0] = ValueId(99)),
        (Allocator::JoinSpace, &["local-outside-region"], |f| first_compute(f).dst = Some(ValueId(999))),
        (Allocator::JoinSpace, &["local-outside-region"], |f| first_compute(f).dst = Some(ValueId(100_001))),
        (Allocator::JoinSpace, &["boundary-outside-region"], |f| f.boundary.join_inputs[0] = ValueId(0)),
    ];
    for (allocator, expected, corrupt) in table {
        let (mut fragment, mut violations) = (lowered(allocator).1.fragments[0].clone(), Vec::new());
        corrupt(&mut fragment);
        regions::Checker::default().check(&fragment, allocator, &mut violations);
        assert_eq!(rules(violations), expected);
    }
}

#[test]
fn boundary_rules() {
    type Break = fn(&mut Fragment);
    let table: [(&[&str], Break); 8] = [
        (&[], |_| {}),
        (&["inputs-unpaired"], |f| _ = f.boundary.host_inputs.pop()),
        (&["inputs-not-parameters"], |f| f.boundary.join_inputs.reverse()),
        (&["unbound-operand"], |f| first_compute(f).op = Op::Copy(ValueId(0))),
        (&["unbound-operand", "condition-without-binding"], |f| f.boundary.condition_bindings.clear()),
        (&["binding-not-copied-once"], |f| f.boundary.condition_bindings[0].host_value = ValueId(1)),
        (&["carrier-without-exit"], |f| _ = f.boundary.exit_bindings.pop()),
        (&["exit-not-parameter"], |f| f.boundary.exit_bindings[0].join_exit_value = f.joinir[EXIT].params[0]),
    ];
    for (expected, corrupt) in table {
        let (program, mut lowered) = lowered(Allocator::JoinSpace);
        corrupt(&mut lowered.fragments[0]);
        assert_eq!(rules(boundary::check(&program, &lowered)), expected);
    }
}

#[test]
fn ownership_rules() {
    type Break = fn(&mut OwnershipPlan, &mut Fragment);
    let table: [(&[&str], Break); 8] = [
        (&[], |_, _| {}),
        (&["two-roles"], |plan, _| plan.captures.push(plan.relays[0].var)),
        (&["stray-condition-capture"], |plan, _| plan.captures.clear()),
        (&["broken-relay-path"], |plan, _| plan.relays[0].path.clear()),
        (&["broken-relay-path"], |plan, _| plan.relays[0].owner = plan.scope),
        (&["missing-carrier"], |_, f| _ = f.plan.carriers.pop()),
        (&["phantom-carrier"], |plan, f| f.plan.carriers.push(plan.captures[0])),
        (&["unbound-condition-capture"], |_, f| f.boundary.condition_bindings.clear()),
    ];
    for (expected, corrupt) in table {
        let (program, mut lowered) = lowered(Allocator::JoinSpace);
        let fragment = &mut lowered.fragments[0];
        let mut plan = OwnershipPlan::of_loop(&program, fragment.method, fragment.stmt).unwrap();
        corrupt(&mut plan, fragment);
        assert_eq!(rules(ownership::check_plan(&program, &plan, Some(fragment))), expected);
    }
}

#[test]
fn plan_rules() {
    type Break = fn(&mut Fragment);
    let table: [(&[&str], Break); 6] = [
        (&[], |_| {}),
        (&["wrong-route"], |f| f.plan.pattern = Pattern::Trim),
        (&["wrong-loop-variable"], |f| f.plan.loop_var = None),
        (&["unordered"], |f| f.plan.carriers.reverse()),
        (&["wrong-environment"], |f| f.plan.captured_env.append(&mut f.plan.condition_env)),
        (&["missing-select"], |f| f.joinir.functions.clear()),
    ];
    let program = parse("  local n = 3 local t = 0 local k = 0 loop(k < n) { if k == 1 { t = k } k = k + 1 }").unwrap();
    for (expected, corrupt) in table {
        let mut lowerer = Lowerer::new(Allocator::JoinSpace, None);
        lowerer.lower(&program, &Analysis::of(&program)).unwrap();
        let mut lowered = lowerer.into_lowered();
        corrupt(&mut lowered.fragments[0]);
        assert_eq!(rules(ownership::check(&program, &lowered)), expected);
    }
}

#[test]
fn the_joinir_oracle_sees_the_lowering_and_not_the_merge() {
    let (program, mut lowered) = lowered(Allocator::JoinSpace);
    lowered.mir.functions.clear();
    assert_eq!(joinir::check(&program, &lowered, &RIGHT, LIMITS), None);
    first_compute(&mut lowered.fragments[0]).op = Op::Const(Value::Bool(false));
    assert_eq!(rules(joinir::check(&program, &lowered, &RIGHT, LIMITS)), ["joinir-disagrees"]);
}

#[test]
fn a_hint_must_agree_with_the_value() {
    let mut mir = lowered(Allocator::JoinSpace).1.mir;
    assert_eq!(types::check(&mir, LIMITS), None);
    mir.functions[0].hints[0].1 = Type::Str;
    assert_eq!(rules(types::check(&mir, LIMITS)), ["wrong-hint"]);
}

#[test]
fn renaming_is_equivalent_but_not_deterministic() {
    let [legacy, mut other] = [Allocator::Legacy, Allocator::JoinSpace].map(|allocator| lowered(allocator).1.mir);
    assert_eq!(determinism::check(&legacy, &legacy.clone()), None);

    let function = &mut other.functions[0];
    let fresh = Some(function.new_value());
    let last = function.blocks.iter_mut().flatten().find(|inst| inst.op == Op::Const(Value::Null)).unwrap();
    last.dst = fresh;
    function
        .blocks
        .iter_mut()
        .flatten()
        .filter(|inst| matches!(inst.op, Op::Return(_)))
        .for_each(|inst| inst.op = Op::Return(fresh));
    assert_eq!(equivalence::check(&legacy, &other), None);
    assert_eq!(rules(determinism::check(&legacy, &other)), ["mir-varies"]);

    other.functions[0]
        .blocks
        .iter_mut()
        .flatten()
        .filter(|inst| inst.op == Op::Return(fresh))
        .for_each(|inst| inst.op = Op::Return(Some(ValueId(0))));
    assert_eq!(rules(equivalence::check(&legacy, &other)), ["lowerings-differ"]);
}
