//! Puts some of a run's programs to an instrumented build, to find those that reach further into the compiler.

use hakofuzz_engines::{Halt, SourceMap, Stage};
use hakofuzz_judge::Judge;

use super::programs::Programs;
use super::setup::Campaign;
use super::slots::{Provenance, Slot};
use crate::results::{Knowledge, Lessons, Reach};

/// One generated program in this many is measured, since that costs twice as much as judging it.
const MEASURE_EVERY: u64 = 4;

/// One worker's sessions of the instrumented build, in each mode of the campaign.
pub(super) struct Scout<'a> {
    map: &'a SourceMap,
    judges: Vec<Judge<'a>>,
}

impl<'a> Scout<'a> {
    /// None unless the campaign generates programs, and has such a build in one of its modes.
    pub fn of(campaign: &Campaign<'a>) -> Result<Option<Self>, Halt> {
        let (Some(coverage), Programs::Generated { .. }) = (campaign.coverage, campaign.programs) else {
            return Ok(None);
        };
        let engines = campaign.engines.iter().filter_map(|&engine| coverage.like(engine));
        let judges: Vec<_> = engines.map(Judge::new).collect::<Result<_, _>>()?;
        Ok((!judges.is_empty()).then_some(Self { map: &coverage.map, judges }))
    }

    /// Measures a program if it is its turn, and notes it if it reaches what neither its block nor the `known` ones have.
    pub fn measure(
        &mut self,
        slot: &Slot,
        known: &Knowledge,
        reach: &mut Reach,
        lessons: &mut Lessons,
    ) -> Result<(), Halt> {
        if !slot.index.is_multiple_of(MEASURE_EVERY) && !matches!(slot.provenance, Provenance::Inherited(_)) {
            return Ok(());
        }
        let (mut new, mut is_measured) = (Vec::new(), false);
        for judge in &mut self.judges {
            let Some(counters) = judge.counters(Stage::Run, &slot.case)? else { continue };
            is_measured = true;
            let counts = self.map.counts(&counters);
            new.extend((0..counts.len()).filter(|&site| counts[site] > 0 && !known.reached.has(site)));
        }
        reach.programs += u64::from(is_measured);
        if reach.sites.add(&new) {
            lessons.pioneers.push((slot.case.source().into_owned(), new));
        }
        Ok(())
    }
}
