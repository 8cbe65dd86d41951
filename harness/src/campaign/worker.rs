//! One job's work on one block: get the programs, judge them a few at a time, and count the verdicts.

use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use hakofuzz_core::Limits;
use strum::VariantArray;

use super::{Campaign, Programs};
use crate::features::{Feature, Features};
use crate::generate::{Feedback, Generator, Lesson, Origin, Profile};
use crate::input::{self, BadInput};
use crate::target::{Depth, Session};
use crate::triage::{Report, Triage};
use crate::{Case, Refusal, Results, Verdict, interrupt};

/// How many programs are judged together: enough for a binary to fill its batches, and few enough to stay in cache.
const CHUNK: [usize; 2] = [4, 128];
/// One generated program in this many goes before every oracle.
const FULL_DEPTH_EVERY: u64 = 64;

#[derive(Default)]
struct Slot {
    case: Case,
    index: u64,
    name: Option<String>,
    origin: Option<Origin>,
}

pub(super) struct Worker<'a> {
    campaign: &'a Campaign<'a>,
    sessions: [Box<dyn Session + 'a>; 1],
    generator: Generator,
    slots: Vec<Slot>,
}

impl<'a> Worker<'a> {
    pub fn new(campaign: &'a Campaign<'a>) -> Result<Self> {
        let profile = campaign.target.profile();
        let batches = profile == Profile::Hakorune && matches!(campaign.programs, Programs::Generated { .. });
        let slots = std::iter::repeat_with(Slot::default).take(CHUNK[usize::from(batches)]).collect();
        Ok(Self { campaign, sessions: [campaign.target.session()?], generator: Generator::new(profile), slots })
    }

    /// Works through a block, and says whether it got to the end. A program is counted whole or not at all.
    pub fn block(&mut self, mut range: Range<u64>, results: &mut Results) -> Result<bool> {
        let campaign = self.campaign;
        let mut triage = Triage::new(&campaign.memo, campaign.budget);
        let mut feedback = (campaign.target.profile() == Profile::Hakorune).then(Feedback::default);
        let (corpus, sampling) = match campaign.programs {
            Programs::Generated { corpus, .. } => (corpus.len(), FULL_DEPTH_EVERY),
            _ => (0, 1),
        };
        let depth = |slot: &Slot| if slot.index.is_multiple_of(sampling) { Depth::Full } else { Depth::Quick };
        let is_late = || campaign.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        while !range.is_empty() {
            interrupt::check()?;
            if is_late() {
                return Ok(false);
            }
            let filled = self.fill(&mut range, feedback.as_ref(), results);
            let slots = &self.slots[..filled];
            let cases: Vec<_> = slots.iter().map(|slot| (&slot.case, depth(slot))).collect();
            let verdicts = self.sessions[0].screen(&cases, &mut results.observed)?;
            for (slot, verdict) in slots.iter().zip(verdicts) {
                let Slot { case, index, name, origin } = slot;
                let lesson = match verdict {
                    Verdict::Agreed(shape) => Ok(Lesson::Agreed(shape)),
                    Verdict::Failed(_) if is_late() => return Ok(false),
                    Verdict::Failed(failure) => {
                        let seconds = campaign.start.elapsed().as_secs_f64();
                        let report = Report { case, failure: &failure, index: *index, name: name.as_deref(), seconds };
                        let lesson = triage.file(&mut self.sessions, report, results)?;
                        lesson.ok_or_else(|| "it fails only in a file with other programs".to_owned())
                    }
                    Verdict::Refused(reason) => {
                        results.add_refusal(reason, Refusal { count: 1, example: case.source().into_owned() });
                        Ok(Lesson::Refused)
                    }
                    Verdict::Inconclusive(reason) => Err(reason),
                };
                if let (Some(feedback), Some(origin), Ok(lesson)) = (&mut feedback, origin, &lesson) {
                    feedback.learn(case, *origin, *lesson, corpus);
                }
                count(results, case, lesson, feedback.is_some() || depth(slot) == Depth::Full);
            }
            campaign.bar.inc(filled as u64);
        }
        Ok(true)
    }

    /// Puts the next programs in the slots, and gives their number. Those that cannot be judged are counted here.
    fn fill(&mut self, range: &mut Range<u64>, feedback: Option<&Feedback>, results: &mut Results) -> usize {
        let mut filled = 0;
        while filled < self.slots.len()
            && let Some(index) = range.next()
        {
            let slot = &mut self.slots[filled];
            slot.index = index;
            let mut adopt = |name: String, case: Result<Case, BadInput>| {
                case.map(|case| (slot.name, slot.case) = (Some(name), case))
            };
            let loaded = match self.campaign.programs {
                Programs::Generated { seed, corpus, .. } => {
                    slot.origin = Some(match feedback {
                        Some(feedback) => feedback.draw(&mut self.generator, seed, index, corpus, &mut slot.case),
                        None => {
                            self.generator.seeded(seed, index, 0, &corpus.iter().collect::<Vec<_>>(), &mut slot.case)
                        }
                    });
                    Ok(())
                }
                Programs::Files(files) => {
                    let path = &files[index as usize];
                    adopt(path.to_string_lossy().into_owned(), input::read_case(path, Limits::DEFAULT))
                }
                Programs::Listed(texts) => {
                    let named = &texts[index as usize];
                    adopt(named.name.clone(), input::parse_case(Path::new(&named.name), &named.source, Limits::DEFAULT))
                }
            };
            match (loaded, slot.case.unfinished()) {
                (Err(error), _) => results.unreadable.push(error.0),
                (_, Some(limit)) => count(results, &slot.case, Err(format!("the reference {limit}")), true),
                _ if slot.case.program.entry.is_none() => {
                    count(results, &slot.case, Err("it has no Main.main".to_owned()), true)
                }
                _ => filled += 1,
            }
        }
        filled
    }
}

/// Counts a program, with the reason if it was inconclusive.
fn count(results: &mut Results, case: &Case, lesson: Result<Lesson, String>, with_features: bool) {
    results.programs += 1;
    results.statements.count(case.program.statement_count(), 1);
    results.iterations.count(case.usage.iterations as usize, 1);
    match lesson {
        Ok(lesson) => results.compared += u64::from(lesson != Lesson::Refused),
        Err(reason) => *results.inconclusive.entry(reason).or_default() += 1,
    }
    if with_features {
        if results.sampled == 0 {
            results.features.extend(Feature::VARIANTS.iter().map(|&feature| (<&str>::from(feature).to_owned(), 0)));
        }
        results.sampled += 1;
        Features::of(&case.program).iter().for_each(|feature| {
            results.features.get_mut(<&str>::from(feature)).into_iter().for_each(|count| *count += 1)
        });
    }
}
