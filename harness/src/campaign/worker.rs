//! One job's work on one block: get the programs, judge them a few at a time, and count the verdicts.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use hakofuzz_engines::Halt;
use hakofuzz_generate::{Feedback, Generator, Profile, Risks, Yield};
use hakofuzz_judge::{Depth, Failure, Judgement, Screened};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_triage::{Cut, Finding, Triage, Triaged};
use strum::VariantArray;

use super::assess::Assessment;
use super::comparer::Comparer;
use super::programs::Programs;
use super::setup::Campaign;
use super::slots::{Slot, Slots};
use crate::results::{Refusal, Results};

/// How many programs are judged together where they can share processes: enough to fill the batches.
const BATCHED_CHUNK: usize = 128;
/// The same for lowerings in this process: few enough to stay in cache.
const IN_PROCESS_CHUNK: usize = 4;

pub(super) struct Worker<'a> {
    campaign: &'a Campaign<'a>,
    comparers: Vec<Comparer<'a>>,
    slots: Slots,
}

/// What one block has counted and learnt.
struct Tally<'a, 'r> {
    campaign: &'a Campaign<'a>,
    results: &'r mut Results,
    triage: Triage<'a>,
    feedback: Option<Feedback>,
    /// Why triage has stopped. Failures that are in hand by then are filed as they are.
    cut: Option<Cut>,
    /// The failures that count towards the campaign's `enough`.
    failures: u64,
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
        Ok(Self { campaign, comparers, slots: Slots::new(chunk, Generator::new(campaign.profile())) })
    }

    /// Works through a block, and gives the number of its failures that count towards the campaign's `enough`. If it is
    /// cut short, `results` still hold every program that was judged. It is given up once it `is_needless`.
    pub fn block(
        &mut self,
        mut range: Range<u64>,
        results: &mut Results,
        is_needless: &AtomicBool,
    ) -> Result<u64, Cut> {
        let campaign = self.campaign;
        let feedback = (campaign.profile() != Profile::Broad).then(Feedback::default);
        let mut triage = Triage::new(campaign.effort());
        triage.follows_other_bugs = campaign.follows_other_bugs;
        let mut tally = Tally { campaign, results, triage, feedback, cut: None, failures: 0 };
        let is_over = |tally: &Tally| campaign.enough.is_reached_by(tally.failures) || is_needless.load(Relaxed);
        while !range.is_empty() && !is_over(&tally) {
            campaign.stop.check()?;
            if campaign.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Cut::Deadline);
            }
            let risks = |case: &Case| risks_of(campaign, &tally.triage, case);
            let feedback = tally.feedback.as_ref().map(|feedback| (feedback, &risks as Risks));
            let slots = self.slots.fill(campaign, &mut range, feedback, tally.results);
            let mut screenings = Vec::new();
            for comparer in &mut self.comparers {
                let Screened { judgements, halt } = comparer.screen(slots, tally.results);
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
                tally.count(slot, assessment, &mut self.comparers);
            }
            if !campaign.bar.is_hidden() {
                campaign.bar.inc(slots.len() as u64);
            }
            if let Some(cut) = tally.cut.take() {
                return Err(cut);
            }
        }
        self.comparers.iter_mut().try_for_each(|comparer| comparer.finish_block(tally.results))?;
        Ok(tally.failures)
    }
}

/// What the feedback scores a program by, besides its features.
fn risks_of(campaign: &Campaign, triage: &Triage, case: &Case) -> Vec<u64> {
    if campaign.profile() == Profile::Native { triage.risks_of(case) } else { Vec::new() }
}

impl Tally<'_, '_> {
    fn assess(&mut self, comparer: &mut Comparer, slot: &Slot, screened: Option<Judgement>) -> Assessment {
        comparer.assess(slot, screened, self.results).unwrap_or_else(|halt| {
            self.cut.get_or_insert(halt.into());
            Assessment::Unfinished
        })
    }

    fn count(&mut self, slot: &Slot, assessment: Assessment, comparers: &mut [Comparer]) {
        let gain = match assessment {
            Assessment::Compared { shape } => Some(Yield::Agreed(shape)),
            Assessment::Failed { engine, failure, instead } => {
                let case = instead.as_deref().unwrap_or(&slot.case);
                self.count_failure(slot, case, &failure, &mut comparers[engine])
            }
            Assessment::Refused(reason) | Assessment::NoExecutable(reason) => {
                let (example, files) = (slot.case.source().into_owned(), slot.file_name().into_iter().collect());
                self.results.add_refusal(reason, Refusal { count: 1, example, files });
                Some(Yield::Refused)
            }
            Assessment::Unfinished => return,
            Assessment::Excused(reason) => self.count_inconclusive(slot, reason),
            Assessment::Undecided(reason) => self.count_undecided(slot, reason),
        };
        self.results.programs += 1;
        self.results.compared += u64::from(gain.is_some_and(|gain| gain != Yield::Refused));
        self.results.statements.count(slot.case.program.statement_count(), 1);
        self.results.iterations.count(slot.case.usage.iterations as usize, 1);
        if self.feedback.is_some() || slot.depth == Depth::Full {
            self.count_features(slot);
        }
        if let (Some(feedback), Some(origin), Some(gain), Programs::Generated { corpus, .. }) =
            (&mut self.feedback, slot.origin, gain, self.campaign.programs)
        {
            feedback.learn(&slot.case, origin, gain, corpus.len(), &|case| risks_of(self.campaign, &self.triage, case));
        }
    }

    fn count_undecided(&mut self, slot: &Slot, reason: String) -> Option<Yield> {
        self.results.undecided += 1;
        self.count_inconclusive(slot, reason)
    }

    fn count_inconclusive(&mut self, slot: &Slot, reason: String) -> Option<Yield> {
        if let Some(name) = &slot.name {
            self.results.inconclusive_examples.entry(reason.clone()).or_insert_with(|| name.clone());
        }
        if let Some(name) = slot.file_name() {
            self.results.inconclusive_files.entry(reason.clone()).or_default().push(name);
        }
        *self.results.inconclusive.entry(reason).or_default() += 1;
        None
    }

    fn count_failure(&mut self, slot: &Slot, case: &Case, failure: &Failure, comparer: &mut Comparer) -> Option<Yield> {
        let found_after = self.campaign.start.elapsed().as_secs_f64();
        let Triaged { id, findings } = self.identify(case, failure, comparer);
        for finding in findings {
            let id = finding.signature.variant_id();
            Finding { found_after, ..finding }.add_to(&mut self.results.findings, id);
        }
        let id = match id {
            Ok(id) => id,
            Err(doubt) if failure.batch.is_none() => return self.count_undecided(slot, doubt.to_string()),
            Err(doubt) => {
                return self.count_undecided(slot, format!("it fails in a file with other programs, where {doubt}"));
            }
        };
        let finding = self.results.findings.get_mut(&id).expect("a recognised finding has been filed");
        let is_own = slot.case.file.is_some() || self.campaign.stands_for_own_code;
        finding.count(&slot.case, failure, is_own, slot.index, slot.name.as_deref());
        self.results.failing += 1;
        self.failures += u64::from(self.campaign.enough.counts(&slot.case));
        Some(match finding.count {
            // Such a failure has hidden nothing.
            _ if failure.has_right_values() => Yield::Agreed(None),
            1 => Yield::NewFinding,
            _ => Yield::KnownFinding,
        })
    }

    fn identify(&mut self, case: &Case, failure: &Failure, comparer: &mut Comparer) -> Triaged {
        if self.cut.is_none() {
            match self.triage.identify(&mut comparer.subject, case, failure) {
                Ok(triaged) => return triaged,
                Err(cut) => self.cut = Some(cut),
            }
        }
        self.triage.identify_at_once(comparer.subject.head.engine(), case, failure)
    }

    fn count_features(&mut self, slot: &Slot) {
        let counts = &mut self.results.features;
        if self.results.sampled == 0 {
            counts.extend(Feature::VARIANTS.iter().map(|&feature| (<&str>::from(feature).to_owned(), 0)));
        }
        self.results.sampled += 1;
        for feature in Features::of(&slot.case.program).iter() {
            if let Some(count) = counts.get_mut(<&str>::from(feature)) {
                *count += 1;
            }
        }
    }
}
