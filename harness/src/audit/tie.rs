//! Ties the proofs of a method to findings.

use std::sync::Arc;

use anyhow::Result;
use hakofuzz_audit::{Audited, Proof, Standing, Suspicion};
use hakofuzz_engines::Engine;
use hakofuzz_triage::Memo;

use super::file::Tie;
use super::sweep::Audit;
use crate::campaign::{Named, Programs};

impl Audit<'_> {
    /// Reduces the reproducer of each mode to a finding. One that no longer fails proves nothing.
    pub(super) fn tie(&self, audited: &mut Audited, memo: &Arc<Memo>) -> Result<Vec<Option<Tie>>> {
        let (mut ties, mut reduced) = (Vec::new(), Vec::<(Proof, String)>::new());
        for (standing, &engine) in audited.standings.iter_mut().zip(&self.engines) {
            let Standing::Miscompiled(proof) = standing else {
                ties.push(None);
                continue;
            };
            // Where one program goes wrong alike in two modes, the second goes on from where the first has got.
            let is_alike = |earlier: &Proof| {
                (&earlier.reproducer, &earlier.actual, &earlier.ending)
                    == (&proof.reproducer, &proof.actual, &proof.ending)
            };
            let mut tie = match reduced.iter().find(|(earlier, _)| is_alike(earlier)) {
                Some((_, smallest)) => self.finding_of(smallest, engine, memo)?,
                None => None,
            };
            if tie.is_none() {
                tie = self.finding_of(&proof.reproducer, engine, memo)?;
            }
            match &tie {
                Some(tie) => reduced.push(((**proof).clone(), tie.finding.exemplar.source.clone())),
                None => *standing = Standing::Suspect(Suspicion::Unsteady),
            }
            ties.push(tie);
        }
        Ok(ties)
    }

    fn finding_of(&self, source: &str, engine: &dyn Engine, memo: &Arc<Memo>) -> Result<Option<Tie>> {
        let programs = [Named::text("", source)];
        let mut campaign = self.campaign(engine, Programs::Listed(&programs));
        (campaign.memo, campaign.follows_other_bugs, campaign.stands_for_own_code) = (Arc::clone(memo), false, true);
        let findings = campaign.run_ungrouped()?.findings;
        self.stop.check()?;
        Ok(findings.into_iter().find(|(_, finding)| finding.count > 0).map(|(id, finding)| Tie { id, finding }))
    }
}
