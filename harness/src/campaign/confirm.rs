//! Holds each finding of a native back end to upstream's own route, before it is reported.

use hakofuzz_core::Limits;
use hakofuzz_engines::Halt;
use hakofuzz_judge::Judge;
use hakofuzz_lang::Case;
use hakofuzz_triage::{Finding, Grouping};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::setup::Campaign;
use crate::results::Record;

impl Campaign<'_> {
    /// Withdraws each variant that would stand for a finding and is not borne out. Its programs become inconclusive.
    pub(super) fn confirm(&self, record: &mut Record) -> Result<(), Halt> {
        let mut tried = FxHashSet::default();
        loop {
            let variants = record.progress.ungrouped().findings;
            let mut open = Grouping::of(&variants).leaders();
            open.retain(|&(id, _)| tried.insert(id.to_owned()));
            let doubts = open.par_iter().map(|&(id, finding)| Ok(self.doubt_about(finding)?.map(|doubt| (id, doubt))));
            let doubts: Vec<_> = doubts.filter_map(Result::transpose).collect::<Result<_, Halt>>()?;
            if doubts.is_empty() {
                return Ok(());
            }
            doubts.into_iter().for_each(|(id, doubt)| record.progress.withdraw(id, &doubt));
        }
    }

    /// Why a finding does not stand, if it was made by a shortcut and does not.
    fn doubt_about(&self, finding: &Finding) -> Result<Option<String>, Halt> {
        let exemplar = &finding.exemplar;
        let engine = self.engines.iter().find(|engine| Some(engine.configuration()) == exemplar.configuration);
        let engine = engine.filter(|engine| engine.capabilities().is_native() && finding.as_written.is_none());
        let (Some(&engine), Ok(case)) = (engine, Case::parse(exemplar.source.clone(), Limits::DEFAULT)) else {
            return Ok(None);
        };
        Ok(finding.signature.confirm(&mut Judge::new(engine)?, &case)?.err().map(|doubt| doubt.to_string()))
    }
}
