//! Whether a failure is still there when its program is built and run exactly as a user would.

use hakofuzz_engines::Halt;
use hakofuzz_judge::{Judge, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::{Doubt, Oracle};

use crate::defect::Defect;
use crate::signature::Signature;

/// How often a failure that comes and goes is tried.
const TRIES_OF_A_FLAKY_ONE: usize = 10;

impl Signature {
    /// Tries its program with no shortcut, if the engine takes any. The doubt says why that does not bear it out.
    pub fn confirm(&self, judge: &mut Judge, case: &Case) -> Result<Result<(), Doubt>, Halt> {
        for _ in 0..if self.flaky { TRIES_OF_A_FLAKY_ONE } else { 1 } {
            let is_alike = match judge.confirm(case)? {
                None => true,
                Some(Verdict::Failed(failure)) => {
                    self.flaky || self.traits.has_defect(Defect::of(&failure, true).as_ref())
                }
                Some(Verdict::Refused(_)) => self.traits.oracle == Oracle::Refusal,
                Some(Verdict::Agreed { .. }) => false,
                Some(Verdict::Inconclusive(doubt)) => return Ok(Err(doubt)),
            };
            if is_alike {
                return Ok(Ok(()));
            }
        }
        tracing::info!("upstream's own route does not bear out {:?}:\n{}", self.title(), case.source());
        Ok(Err(Doubt::Unconfirmed))
    }
}
