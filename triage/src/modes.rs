//! The modes of a compiler in which a finding shows.

use hakofuzz_engines::{Engine, Halt};
use hakofuzz_judge::{Depth, Judge, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::Oracle;
use hakofuzz_oracles::blame::Blame;
use serde::{Deserialize, Serialize};

use crate::severity::Severity;
use crate::signature::Signature;

/// What each mode makes of a finding's smallest program. A mode that refuses it, fails it in another way or cannot be
/// judged is in neither list.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modes {
    /// The modes in which it fails.
    pub failing: Vec<String>,
    /// The modes in which it is right.
    pub right: Vec<String>,
}

impl Modes {
    /// Puts the smallest program of a finding to one compiler in each of its modes. It `is_hidden` if a plain run
    /// shows nothing wrong.
    pub fn of(signature: &Signature, is_hidden: bool, smallest: &Case, engines: &[&dyn Engine]) -> Result<Self, Halt> {
        // What only MIR shows in one mode may be a wrong run in another.
        let own = signature.severity.filter(|_| !is_hidden);
        let is_of_the_back_end = signature.traits.blame == Blame::Backend;
        let mut modes = Self::default();
        for &engine in engines {
            let name = engine.configuration().mode_name();
            let mut judge = Judge::new(engine)?;
            let mut verdict = judge.judge(smallest, if is_hidden { Depth::Full } else { Depth::Run })?.verdict;
            // A mode is not right if it only forgives wrong MIR.
            if !is_hidden && verdict.is_agreed() {
                verdict = judge.examine(smallest)?;
            }
            match verdict {
                // That is another bug.
                Verdict::Failed(_) | Verdict::Refused(_)
                    if is_of_the_back_end && !engine.capabilities().is_native() => {}
                Verdict::Failed(failure) if own.is_none_or(|own| own == Severity::of(&failure)) => {
                    modes.failing.push(name)
                }
                Verdict::Refused(_) if signature.traits.oracle == Oracle::Refusal => modes.failing.push(name),
                Verdict::Agreed { .. } => modes.right.push(name),
                Verdict::Failed(_) | Verdict::Refused(_) | Verdict::Inconclusive(_) => {}
            }
        }
        Ok(modes)
    }
}
