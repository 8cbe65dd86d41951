//! One job's work on one block: get the programs, judge them a few at a time, and hand the verdicts to a tally.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use hakofuzz_engines::Halt;
use hakofuzz_generate::Generator;
use hakofuzz_judge::Screened;
use hakofuzz_triage::Cut;

use super::assess::Assessment;
use super::comparer::Comparer;
use super::programs::Programs;
use super::scout::Scout;
use super::setup::Campaign;
use super::slots::Slots;
use super::tally::{Block, Tally};
use crate::results::Knowledge;

/// How many programs are judged together where they can share processes: enough to fill the batches.
const BATCHED_CHUNK: usize = 64;
/// The same for lowerings in this process: few enough to stay in cache.
const IN_PROCESS_CHUNK: usize = 4;

pub(super) struct Worker<'a> {
    campaign: &'a Campaign<'a>,
    comparers: Vec<Comparer<'a>>,
    scout: Option<Scout<'a>>,
    slots: Slots,
}

impl<'a> Worker<'a> {
    pub fn new(campaign: &'a Campaign<'a>) -> Result<Self, Halt> {
        let subjects = campaign.subjects()?.into_iter().enumerate();
        let comparers = subjects.map(|(engine, subject)| Comparer::new(campaign, engine, subject)).collect();
        let capabilities = campaign.engines[0].capabilities();
        let chunk = match campaign.programs {
            Programs::Generated { .. } | Programs::Listed(_) if capabilities.batches => BATCHED_CHUNK,
            Programs::Generated { .. } if !capabilities.is_external() => IN_PROCESS_CHUNK,
            _ => 1,
        };
        let slots = Slots::new(chunk, Generator::new(campaign.profile()));
        Ok(Self { campaign, comparers, scout: Scout::of(campaign)?, slots })
    }

    /// Works through a block, starting from what is `known`. If it is cut short, `block` still holds every program that
    /// was judged. It is given up once it `is_needless`.
    pub fn work_through(
        &mut self,
        mut range: Range<u64>,
        known: &Knowledge,
        block: &mut Block,
        is_needless: &AtomicBool,
    ) -> Result<(), Cut> {
        let campaign = self.campaign;
        let mut tally = Tally::new(campaign, known, block);
        let is_over = |tally: &Tally| campaign.enough.is_reached_by(tally.block.failures) || is_needless.load(Relaxed);
        while !range.is_empty() && !is_over(&tally) {
            campaign.stop.check()?;
            if campaign.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Cut::Deadline);
            }
            let slots = self.slots.fill(campaign, &mut range, known, &mut tally.block.results);
            let mut screenings = Vec::new();
            for comparer in &mut self.comparers {
                let Screened { judgements, halt } = comparer.screen(slots, &mut tally.block.results);
                tally.cut = tally.cut.take().or(halt.map(Cut::Halt));
                screenings.push(judgements.into_iter());
            }
            for slot in slots {
                if is_over(&tally) {
                    break;
                }
                let each = self.comparers.iter_mut().zip(&mut screenings);
                let each = each.map(|(comparer, screened)| tally.assess(comparer, slot, screened.next().flatten()));
                let assessment = each.reduce(Assessment::and).expect("a campaign has an engine");
                if let (Some(scout), true, None) = (&mut self.scout, assessment.is_compared(), &tally.cut) {
                    let Block { results, lessons, .. } = tally.block;
                    tally.cut = scout.measure(slot, known, &mut results.reach, lessons).err().map(Cut::Halt);
                }
                tally.count(slot, assessment, &mut self.comparers);
            }
            if !campaign.bar.is_hidden() {
                campaign.bar.inc(slots.len() as u64);
            }
            if let Some(cut) = tally.cut.take() {
                return Err(cut);
            }
        }
        tally.finish();
        Ok(self.comparers.iter_mut().try_for_each(|comparer| comparer.finish_block(&mut block.results))?)
    }
}
