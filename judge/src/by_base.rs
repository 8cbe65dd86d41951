//! Programs of which only the BASE of a gate can say how they should run.
//!
//! BASE's output and exit code are taken for right, and the gate's table does the rest. Where BASE has none, or not
//! always the same, any will do; a new refusal, error, breakage or broken rule of the MIR still counts.

use hakofuzz_engines::Halt;
use hakofuzz_lang::{Basis, Case};
use hakofuzz_oracles::gate::Standing;

use crate::judge::Transcript;
use crate::{Depth, Judge, Judgement, Subject};

/// How many more times BASE must do the same before HEAD is held to it. One that varies half of the time gets through
/// this once in a million times.
const REPEATS_TO_TRUST: usize = 20;

/// A program with what BASE makes of it, and HEAD's judgement by that.
#[derive(Debug, Clone)]
pub struct HeldToBase {
    /// The program, with the basis that BASE gives it.
    pub case: Case,
    /// Whether it has none because BASE varies from run to run.
    pub base_varies: bool,
    /// What HEAD does.
    pub head: Judgement,
}

impl Subject<'_> {
    /// Judges HEAD on a program whose basis is [`Basis::Nothing`].
    pub fn hold_to_base(&mut self, open: &Case) -> Result<HeldToBase, Halt> {
        let mut base_varies = false;
        if let Some(base) = &mut self.base
            && let Some(first) = base.transcript(open)?
        {
            let case = open.clone().held_to(Basis::Base, first.output.clone(), Some(first.exit_code));
            let head = self.head.judge(&case, Depth::Full)?;
            let differs = head.side().standing == Ok(Standing::Wrong);
            base_varies = differs && !keeps_to(base, open, &first)?;
            if !base_varies {
                return Ok(HeldToBase { case, base_varies, head });
            }
        }
        Ok(HeldToBase { case: open.clone(), base_varies, head: self.head.judge(open, Depth::Full)? })
    }
}

/// Whether BASE does again and again what it did at `first`.
fn keeps_to(base: &mut Judge, case: &Case, first: &Transcript) -> Result<bool, Halt> {
    for _ in 0..REPEATS_TO_TRUST {
        if base.transcript(case)?.as_ref() != Some(first) {
            return Ok(false);
        }
    }
    Ok(true)
}
