//! What can be seen of a failure without reducing it.

use hakofuzz_engines::{Engine, Halt, Route};
use hakofuzz_judge::{Failure, Judge};
use hakofuzz_lang::Case;
use hakofuzz_oracles::blame::Blame;

use crate::evidence::Evidence;
use crate::mechanism::Mechanism;
use crate::needs::Needs;

/// A failing program as it was generated or written.
#[derive(Debug)]
pub(crate) struct Impression {
    /// Many of its mechanisms fit by chance.
    pub evidence: Evidence,
    /// The distinct routes of its loops, where they matter and could be asked for.
    pub routes: Vec<Route>,
    pub constructs: Needs,
}

impl Impression {
    pub fn of(judge: &mut Judge, case: &Case, failure: &Failure) -> Result<Self, Halt> {
        let mut impression = Self::at_once(judge.engine(), case, failure);
        let Evidence { blame, mechanisms, .. } = impression.evidence;
        // A mechanism that only one kind of code can have needs no route to tell it from others.
        if blame == Blame::Lowering && !mechanisms.first().is_some_and(Mechanism::is_of_any_route) {
            impression.routes = judge.routes(case)?;
            impression.routes.sort();
            impression.routes.dedup();
        }
        Ok(impression)
    }

    /// The same without running anything, and so without routes.
    pub fn at_once(engine: &dyn Engine, case: &Case, failure: &Failure) -> Self {
        let constructs = Needs::for_stage(case, failure.blame);
        Self { evidence: Evidence::of(engine, case, failure), routes: Vec::new(), constructs }
    }
}
