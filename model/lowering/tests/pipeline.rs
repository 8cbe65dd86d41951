//! The products of each stage. That they mean the right thing is for the oracles to say, on generated programs.

use hakofuzz_core::{Limits, Returned};
use hakofuzz_ir::joinir::JoinInst;
use hakofuzz_ir::mir::Interpreter;
use hakofuzz_ir::{Inst, Op, Region, ValueId};
use hakofuzz_lang::{Evaluator, Program, parse};
use hakofuzz_lowering::{
    Allocator, Analysis, JoinValueSpace, LOOP_STEP, LowerError, Lowered, Lowerer, MAIN, Pattern, SpaceError,
};

fn lower(body: &str, allocator: Allocator) -> (Program, Result<Lowered, LowerError>) {
    let program = parse(&format!("local t = 0 local n = 3 local s = 'ab' local a = 1 local k = 0 {body}")).unwrap();
    let mut lowerer = Lowerer::new(allocator, None);
    let lowered = lowerer.lower(&program, &Analysis::of(&program)).map(|()| lowerer.into_lowered());
    (program, lowered)
}

#[test]
fn loops_are_routed_by_what_their_own_body_holds() {
    let table = [
        ("print(k)", Pattern::SimpleWhile),
        ("loop(true) { break }", Pattern::SimpleWhile),
        ("if k == 2 { break }", Pattern::Break),
        ("local c = 1 if c == 2 { t = 1 } if k == 2 { break }", Pattern::Break),
        ("if k > 1 { t = t + k }", Pattern::IfPhi),
        ("if k == 9 { break } if k == 8 { continue }", Pattern::Continue),
        ("local c = s.substring(k, k + 1) if c == ' ' { t = 1 } else { break }", Pattern::Trim),
    ];
    for (body, pattern) in table {
        let (_, lowered) = lower(&format!("loop(k < 3) {{ {body} k = k + 1 }}"), Allocator::JoinSpace);
        assert_eq!(lowered.unwrap().fragments[0].plan.pattern, pattern, "{body}");
    }
}

#[test]
fn variables_are_sorted_into_carriers_and_environments() {
    let (program, lowered) =
        lower("loop(k < n) { local d = s.length() t = t + d a = t k = k + 1 }", Allocator::JoinSpace);
    let fragment = &lowered.unwrap().fragments[0];
    let names = [&fragment.plan.carriers, &fragment.plan.condition_env, &fragment.plan.captured_env]
        .map(|vars| vars.iter().map(|&var| program.name(var)).collect::<Vec<_>>().join(" "));
    assert_eq!(names, ["k a t", "n", "s"]);
    assert_eq!(fragment.joinir[LOOP_STEP].params, [100, 103, 104].map(ValueId));
    assert_eq!(fragment.joinir[MAIN].params, [105, 106, 107].map(ValueId));
}

#[test]
fn of_the_entry_parameters_only_args_starts_as_an_array() {
    let source = "static box Main { main(a, args, argv) { loop(a != 0) { print([a, args, argv]) a = 0 } } }";
    let program = parse(source).unwrap();
    let table = [
        (vec![], "[void, [], void]\n"),
        (vec![Returned::Int(1), Returned::Null], "[1, [], void]\n"),
        (vec![Returned::Int(1), Returned::Int(2), Returned::Int(3)], "[1, 2, 3]\n"),
    ];
    for (given, output) in table {
        assert_eq!(Evaluator::default().run(&program, &given, Limits::DEFAULT, &mut ()).output, output);
        for allocator in [Allocator::Legacy, Allocator::JoinSpace] {
            let mut lowerer = Lowerer::new(allocator, None);
            lowerer.lower(&program, &Analysis::of(&program)).unwrap();
            assert_eq!(Interpreter::default().run(&lowerer.lowered().mir, &given, Limits::DEFAULT).output, output);
        }
    }
}

#[test]
fn legacy_ids_count_on_from_zero() {
    let (_, lowered) = lower("loop(k < n) { k = k + 1 }", Allocator::Legacy);
    let fragment = &lowered.unwrap().fragments[0];
    let mut ids = vec![fragment.boundary.condition_bindings[0].join_value.0];
    fragment.joinir.definitions(|id, _| ids.push(id.0));
    ids.sort_unstable();
    assert_eq!(ids, (0..9).collect::<Vec<_>>());
}

#[test]
fn select_is_only_for_arms_that_are_pure_and_cannot_trap() {
    let table = [
        ("t = t + k / 2", true),
        ("t = a", true),
        ("t = 6 / k", false),
        ("t = t + s.length()", false),
        ("print(k) t = 1", false),
    ];
    for (arm, selects) in table {
        let (_, lowered) = lower(&format!("loop(k < 3) {{ if k > 0 {{ {arm} }} k = k + 1 }}"), Allocator::JoinSpace);
        let found = lowered.unwrap().fragments[0]
            .joinir
            .insts()
            .any(|inst| matches!(inst, JoinInst::Compute(Inst { op: Op::Select(..), .. })));
        assert_eq!(found, selects, "{arm}");
    }
}

#[test]
fn a_full_region_is_a_clean_error_and_binds_join_space_alone() {
    let body = format!("loop(k < 3) {{ {} k = k + 1 }}", "if k > 1 { print(k) t = 1 } ".repeat(900));
    assert_eq!(lower(&body, Allocator::JoinSpace).1.unwrap_err(), SpaceError::Full(Region::Param).into());
    assert!(lower(&body, Allocator::Legacy).1.is_ok());
}

#[test]
fn the_value_space_keeps_its_regions_apart() {
    let mut space = JoinValueSpace::default();
    let params: Vec<_> = std::iter::from_fn(|| space.alloc_param().ok()).collect();
    let locals: Vec<_> = std::iter::from_fn(|| space.alloc_local().ok()).collect();
    assert_eq!(
        [params[0], params[params.len() - 1], locals[0], locals[locals.len() - 1]],
        [100, 999, 1000, 100_000].map(ValueId)
    );
    assert_eq!(space.reserve_phi(ValueId(99)), Ok(()));
    assert_eq!(space.reserve_phi(ValueId(0)), Ok(()));
    assert_eq!(space.reserve_phi(ValueId(99)), Err(SpaceError::Collision(99)));
    assert_eq!(space.reserve_phi(ValueId(100)), Err(SpaceError::NotReserved(100)));
}

#[test]
fn what_is_beyond_the_core_subset_is_refused_by_name() {
    for (body, feature) in [("local m = %{}", "maps"), ("try { } cleanup { }", "`try` or `cleanup`")] {
        let error = lower(body, Allocator::Legacy).1.unwrap_err();
        assert_eq!(error.to_string(), format!("the built-in lowerings do not take {feature}"));
    }
}
