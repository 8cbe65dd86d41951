//! Ownership plans.

use hakofuzz_lang::ownership::{OwnershipPlan, Scope};
use hakofuzz_lang::{VarId, parse};

#[test]
fn plans_go_by_binding_and_follow_relays_through_every_loop() {
    let source = "
        local sum = 0 local n = 2 local step = 1 local t = 0 local i = 0
        loop(i < n) {
          local j = 0
          loop(j < 3) { sum = sum + step j = j + 1 }
          if i == 0 { local t = 1 t = t + 1 }
          i = i + 1
        }";
    let program = parse(source).unwrap();
    let method = program.entry.unwrap();
    let [whole, outer, inner] = &OwnershipPlan::of_method(&program, method)[..] else {
        panic!("one method and two loops")
    };
    let names = |vars: Vec<VarId>| vars.into_iter().map(|var| program.name(var)).collect::<Vec<_>>().join(" ");
    let relays = |plan: &OwnershipPlan| {
        plan.relays.iter().map(|relay| (program.name(relay.var), relay.path.len())).collect::<Vec<_>>()
    };

    assert_eq!(names(whole.owned.iter().filter(|owned| owned.is_written).map(|owned| owned.var).collect()), "sum i");
    assert_eq!(names(whole.owned.iter().filter(|owned| owned.steers).map(|owned| owned.var).collect()), "i");
    assert_eq!(names(outer.owned.iter().map(|owned| owned.var).collect()), "j t");
    assert_eq!(relays(outer), [("sum", 1), ("i", 1)]);
    assert_eq!((names(outer.captures.clone()), names(outer.condition_captures.clone())), ("n step".into(), "n".into()));
    assert_eq!(relays(inner), [("sum", 2), ("j", 1)]);
    assert_eq!([inner.relays[0].owner, inner.relays[1].owner], [Scope::Method(method), outer.scope]);

    let Scope::Loop(stmt) = inner.scope else { panic!("a loop") };
    assert_eq!(OwnershipPlan::of_loop(&program, method, stmt).as_ref(), Some(inner));
}
