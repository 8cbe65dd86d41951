//! Counts the verdicts of one block, has its failures triaged, and notes what later blocks can learn from it.

use hakofuzz_generate::Yield;
use hakofuzz_judge::{Depth, Failure, Judgement};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_triage::{Cut, Finding, Triage, Triaged, Trust};
use strum::VariantArray;

use super::assess::Assessment;
use super::comparer::Comparer;
use super::programs::Programs;
use super::setup::Campaign;
use super::slots::{Provenance, Slot};
use crate::results::{Knowledge, Lessons, Merit, Refusal, Results};

/// A bug is common once so many reductions have ended at it.
const COMMON: u32 = 2;

/// What comes of one block.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub results: Results,
    pub lessons: Lessons,
    /// The failures that count towards the campaign's `enough`.
    pub failures: u64,
}

pub(super) struct Tally<'a, 'b> {
    campaign: &'a Campaign<'a>,
    triage: Triage<'a>,
    pub block: &'b mut Block,
    /// Why triage has stopped. Failures that are in hand by then are filed as they are.
    pub cut: Option<Cut>,
}

impl<'a, 'b> Tally<'a, 'b> {
    pub fn new(campaign: &'a Campaign<'a>, known: &Knowledge, block: &'b mut Block) -> Self {
        let mut triage = Triage::new(campaign.effort(), known.bugs.clone());
        triage.follows_other_bugs = campaign.follows_other_bugs;
        Self { campaign, triage, block, cut: None }
    }

    pub fn assess(&mut self, comparer: &mut Comparer, slot: &Slot, screened: Option<Judgement>) -> Assessment {
        comparer.assess(slot, screened, &mut self.block.results).unwrap_or_else(|halt| {
            self.cut.get_or_insert(halt.into());
            Assessment::Unfinished
        })
    }

    pub fn count(&mut self, slot: &Slot, assessment: Assessment, comparers: &mut [Comparer]) {
        let gain = match assessment {
            Assessment::Compared => Some(Yield::Useful),
            Assessment::Failed { engine, failure, instead } => {
                let case = instead.as_deref().unwrap_or(&slot.case);
                self.count_failure(slot, case, &failure, &mut comparers[engine])
            }
            Assessment::Refused(reason) | Assessment::NoExecutable(reason) => {
                let (example, files) = (slot.case.source().into_owned(), slot.file_name().into_iter().collect());
                self.block.results.add_refusal(reason, Refusal { count: 1, example, files });
                Some(Yield::Refused)
            }
            Assessment::Unfinished => return,
            Assessment::Excused(reason) => self.count_inconclusive(slot, reason),
            Assessment::Undecided(reason) => self.count_undecided(slot, reason),
        };
        let Block { results, lessons, .. } = self.block;
        results.programs += 1;
        results.compared += u64::from(gain.is_some_and(|gain| gain != Yield::Refused));
        results.statements.count(slot.case.program.statement_count(), 1);
        results.iterations.count(slot.case.usage.iterations as usize, 1);
        if let (Provenance::Steered(ingredients), Some(gain)) = (&slot.provenance, gain) {
            lessons.yields.push((ingredients.clone(), gain));
        }
        if matches!(slot.provenance, Provenance::Steered(_)) || slot.depth == Depth::Full {
            count_features(&slot.case, results);
        }
    }

    /// Hands over what its reductions have shown.
    pub fn finish(self) {
        self.block.lessons.discoveries = self.triage.into_discoveries();
    }

    fn count_undecided(&mut self, slot: &Slot, reason: String) -> Option<Yield> {
        self.block.results.undecided += 1;
        self.count_inconclusive(slot, reason)
    }

    fn count_inconclusive(&mut self, slot: &Slot, reason: String) -> Option<Yield> {
        let results = &mut self.block.results;
        if let Some(name) = &slot.name {
            results.inconclusive_examples.entry(reason.clone()).or_insert_with(|| name.clone());
        }
        if let Some(name) = slot.file_name() {
            results.inconclusive_files.entry(reason.clone()).or_default().push(name);
        }
        *results.inconclusive.entry(reason).or_default() += 1;
        None
    }

    fn count_failure(&mut self, slot: &Slot, case: &Case, failure: &Failure, comparer: &mut Comparer) -> Option<Yield> {
        let found_after = self.campaign.start.elapsed().as_secs_f64();
        let Triaged { id, findings, reductions } = self.identify(case, failure, self.trust_in(slot), comparer);
        let id = match id {
            Ok(id) => id,
            Err(doubt) if failure.batch.is_none() => return self.count_undecided(slot, doubt.to_string()),
            Err(doubt) => {
                return self.count_undecided(slot, format!("it fails in a file with other programs, where {doubt}"));
            }
        };
        let (Block { results, lessons, failures }, is_a_guess) = (&mut *self.block, findings.is_empty());
        for finding in findings {
            let id = finding.signature.variant_id();
            Finding { found_after, ..finding }.add_to(&mut results.findings, id);
        }
        if is_a_guess && slot.name.is_none() {
            // It may have another bug, so it is no example of this one.
            *results.guesses.entry(id).or_default() += 1;
        } else {
            let finding = results.findings.get_mut(&id).expect("a block of named programs knows only its own findings");
            let is_own = slot.case.file.is_some() || self.campaign.stands_for_own_code;
            finding.count(&slot.case, failure, is_own, slot.index, slot.name.as_deref());
        }
        results.failing += 1;
        *failures += u64::from(self.campaign.enough.counts(&slot.case));
        if !is_a_guess && reductions == 1 && !matches!(slot.provenance, Provenance::Fixed) {
            lessons.finders.push(slot.case.source().into_owned());
        }
        // A failure with right values has hidden nothing.
        Some(if reductions >= COMMON && !failure.has_right_values() { Yield::CommonBug } else { Yield::Useful })
    }

    /// The user's own files are never guessed at, and nor are the findings of an earlier run, which could be lost so.
    fn trust_in(&self, slot: &Slot) -> Trust {
        if slot.case.file.is_some() || matches!(slot.provenance, Provenance::Inherited(Merit::Finding)) {
            Trust::Never
        } else if let Programs::Generated { .. } = self.campaign.programs {
            Trust::Ready
        } else {
            Trust::Wary
        }
    }

    fn identify(&mut self, case: &Case, failure: &Failure, trust: Trust, comparer: &mut Comparer) -> Triaged {
        if self.cut.is_none() {
            match self.triage.identify(&mut comparer.subject, case, failure, trust) {
                Ok(triaged) => return triaged,
                Err(cut) => self.cut = Some(cut),
            }
        }
        self.triage.identify_at_once(comparer.subject.head.engine(), case, failure, trust)
    }
}

fn count_features(case: &Case, results: &mut Results) {
    if results.sampled == 0 {
        results.features.extend(Feature::VARIANTS.iter().map(|&feature| (<&str>::from(feature).to_owned(), 0)));
    }
    results.sampled += 1;
    for feature in Features::of(&case.program).iter() {
        if let Some(count) = results.features.get_mut(<&str>::from(feature)) {
            *count += 1;
        }
    }
}
