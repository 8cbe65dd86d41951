//! A short `run` on the built-in targets. It has a binary of its own because `make mutants` uses it alone.

use hakofuzz::campaign::{Campaign, Programs};
use hakofuzz::target::BuiltIn;

#[test]
fn the_built_in_targets_are_clean_on_sizeable_programs() {
    let mut campaign = Campaign::new(&BuiltIn { fault: None }, Programs::generated(0, 20_000));
    campaign.budget = None;
    let results = campaign.run().unwrap();
    assert_eq!((results.compared, results.findings.values().next()), (20_000, None));
    assert!(results.statements.median() >= 20 && results.iterations.median() >= 10);

    // PHI ids reach every region. JoinIR ids are Param and Local under every pattern, and never reserved.
    let (phis, regions) = (results.observed.phis, results.observed.regions);
    assert!(phis.reserved > 0 && phis.param > 0 && phis.local > 0, "{phis}");
    assert!(regions.iter().all(|&[reserved, param, local]| reserved == 0 && param > 0 && local > 0), "{regions:?}");
}
