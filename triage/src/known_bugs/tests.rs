use hakofuzz_core::Limits;
use hakofuzz_oracles::Oracle;

use super::*;
use crate::mechanism::Mechanisms;
use crate::needs::Needs;

fn looping(times: usize) -> Case {
    let body = format!("local i = 0 loop(i < {times}) {{ i = i + 1 }} print(i)");
    Case::parse(format!("static box Main {{ main() {{ {body} }} }}"), Limits::DEFAULT).unwrap()
}

/// A wrong value from the lowering, in a loop of one family of routes.
fn evidence(routes: &str) -> Evidence {
    Evidence {
        target: "hakorune".to_owned(),
        is_external: true,
        mode: None,
        oracle: Oracle::Output,
        blame: Blame::Lowering,
        defect: None,
        mechanisms: Mechanisms::default(),
        routes: vec![routes.to_owned()],
    }
}

/// The id of one bug of a route, and the knowledge of it.
fn one_bug() -> (String, KnownBugs) {
    let signature = Signature {
        constructs: Needs::of(&looping(1)),
        route: Some("generic_loop".to_owned()),
        ..Signature::new(&evidence("LoopSimpleWhile"), Ground::Reduced)
    };
    let mut known = KnownBugs::default();
    known.learn(Discovery::of(&signature, Vec::new()).unwrap());
    assert!(known.bugs[0].family.route.is_some());
    (signature.variant_id(), known)
}

#[test]
fn with_no_time_to_ask_for_routes_their_family_decides() {
    let (id, known) = one_bug();
    let guess = |routes, trust| known.guess_at_once(&Impression::at_once(&looping(5), evidence(routes)), trust);
    assert_eq!(guess("LoopSimpleWhile", Trust::Ready), Some(id));
    assert_eq!(guess("LoopBreak", Trust::Ready), None);
    assert_eq!(guess("LoopSimpleWhile", Trust::Never), None);
}

#[test]
fn a_guess_that_confirms_another_earns_no_trust_for_itself() {
    let (id, mut known) = one_bug();
    let checks = |known: &KnownBugs, form| -> Vec<_> {
        let guess =
            |case| known.guess(&case, form, &Impression::at_once(&case, evidence("LoopSimpleWhile")), Trust::Ready);
        let checked = |guess| if let Guess::Open(checked) = guess { checked } else { Vec::new() };
        (1..200).map(looping).map(guess).flat_map(checked).collect()
    };
    let (first, second) = (checks(&known, Form::AsItIs), checks(&known, Form::RoughlyReduced));
    assert!(second.len() > 20, "{second:?}");
    for &resemblance in &first {
        known.learn(Discovery::of_nothing_new(&id, vec![resemblance]));
    }
    assert!(checks(&known, Form::AsItIs).len() < first.len() / 4);
    assert_eq!(checks(&known, Form::RoughlyReduced), second);
}
