//! What an audit is held to, and the gate's ruling on each method.

use hakofuzz_audit::Standing;
use hakofuzz_core::Limits;
use hakofuzz_engines::{Engine, Halt};
use hakofuzz_judge::{Depth, Judge, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::DoubtKind;
use hakofuzz_oracles::gate::{self, Ruling, Side, Waivers};
use rustc_hash::FxHashMap;

use super::known::{KnownMethods, Status};
use super::sweep::SweptFile;

/// How each method stood before. The default is an audit that is no gate.
#[derive(Default)]
pub struct Baseline<'a> {
    /// By file, method and mode. None if it is no gate.
    before: Option<FxHashMap<(&'a str, &'a str, &'a str), Status>>,
    /// The files that could not be used before either.
    unusable: &'a [String],
    /// The compiler that they stood so with, in each mode, if it is at hand.
    base: &'a [&'a dyn Engine],
    waivers: Waivers,
}

impl<'a> Baseline<'a> {
    /// Holds an audit to what is known. `base` may be empty.
    pub fn new(known: &'a KnownMethods, base: &'a [&'a dyn Engine], waivers: Waivers) -> Self {
        let before = known.methods.iter().map(|known| ((&*known.file, &*known.name, &*known.mode), known.status));
        Self { before: Some(before.collect()), unusable: &known.unusable, base, waivers }
    }

    pub(super) fn excuses_file(&self, rooted_name: &str) -> bool {
        self.unusable.iter().any(|known| known == rooted_name)
    }

    /// The ruling on a method in the mode at `position`, or none if the audit is no gate.
    pub(super) fn rule(
        &self,
        file: &SweptFile,
        method: &str,
        (position, mode): (usize, &str),
        now: &Standing,
    ) -> Result<Option<Ruling>, Halt> {
        let Some(before) = &self.before else { return Ok(None) };
        let mut before = before.get(&(&*file.rooted_name, method, mode)).copied().unwrap_or(Status::Right);
        // BASE's own audit may have missed what this reproducer shows.
        if let (Standing::Miscompiled(proof), Some(&base)) = (now, self.base.get(position))
            && let Ok(case) = Case::parse(proof.reproducer.clone(), Limits::DEFAULT)
        {
            before = match Judge::new(base)?.judge(&case, Depth::Run)?.verdict {
                Verdict::Failed(_) => Status::Miscompiled,
                Verdict::Agreed { .. } => Status::Right,
                Verdict::Refused(_) => Status::Refused,
                Verdict::Inconclusive(_) => Status::Obstructed,
            };
        }
        Ok(Some(match Status::of(now) {
            Status::NotCompared if before == Status::Right => {
                gate::rule(&side(before), &Side::unjudged(DoubtKind::Mir), self.waivers)
            }
            Status::NotCompared => Ruling::Pass,
            // No proof is worse than the proof that there was.
            Status::Suspect if before == Status::Miscompiled => Ruling::Note,
            now => gate::rule(&side(before), &side(now), self.waivers),
        }))
    }
}

fn side(status: Status) -> Side {
    Side::checked(match status {
        Status::Right | Status::NotCompared => gate::Standing::Right,
        Status::InvalidMir => gate::Standing::Latent,
        Status::Refused => gate::Standing::Refused,
        Status::Miscompiled => gate::Standing::Wrong,
        Status::Broke => gate::Standing::Broke,
        Status::Suspect => return Side::unjudged(DoubtKind::Mir),
        Status::Obstructed => return Side::unjudged(DoubtKind::Time),
    })
}
