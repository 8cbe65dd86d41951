//! From a failure to its finding.

use hakofuzz::lowering::faults::Fault;
use hakofuzz::reduce::{DEFAULT_BUDGET, Memo};
use hakofuzz::runtime::Limits;
use hakofuzz::target::{BuiltIn, Target};
use hakofuzz::triage::{Report, Triage};
use hakofuzz::{Blame, Case, Failure, Results};

#[test]
fn the_blame_is_that_of_the_program_alone_and_not_of_its_batch() {
    let target = BuiltIn { fault: Fault::named("param-local-counter-collision") };
    let case = Case::parse(include_str!("../../corpus/capture.hako").to_owned(), Limits::DEFAULT).unwrap();
    let (mut sessions, mut results) = ([target.session().unwrap()], Results::default());
    let alone = sessions[0].examine(&case).unwrap().failure().unwrap();
    let failure = &Failure { blame: Blame::Optimizer, batched: true, ..alone };
    let report = Report { case: &case, failure, index: 0, name: None, seconds: 0.0 };
    Triage::new(&Memo::default(), Some(DEFAULT_BUDGET)).file(&mut sessions, report, &mut results).unwrap();
    assert_eq!(results.ranked()[0].1.signature.trail.blame, Blame::Lowering);
}
