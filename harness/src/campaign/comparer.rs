//! Puts programs to one engine, and holds each answer against the campaign's baseline.

use hakofuzz_engines::Halt;
use hakofuzz_judge::{Comparison, Depth, Judgement, Observations, Subject, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::gate::{self, Side, Standing};

use super::assess::Assessment;
use super::baseline::{Baseline, standard};
use super::programs::Programs;
use super::setup::Campaign;
use super::slots::Slot;
use crate::results::{Cell, Results};

/// One generated program in this many goes before every oracle.
const FULL_DEPTH_EVERY: u64 = 64;

/// A program that HEAD gets right. BASE can then tell only whether it was fixed, which is asked in batches.
struct Deferred {
    program: usize,
    case: Case,
    head: Side,
}

pub(super) struct Comparer<'a> {
    campaign: &'a Campaign<'a>,
    /// The position of the engine.
    engine: usize,
    pub subject: Subject<'a>,
    deferred: Vec<Deferred>,
}

pub(super) fn depth(programs: Programs, slot: &Slot) -> Depth {
    let is_sampled_out = matches!(programs, Programs::Generated { .. }) && !slot.index.is_multiple_of(FULL_DEPTH_EVERY);
    if is_sampled_out { Depth::Quick } else { Depth::Full }
}

impl<'a> Comparer<'a> {
    pub fn new(campaign: &'a Campaign<'a>, engine: usize, subject: Subject<'a>) -> Self {
        Self { campaign, engine, subject, deferred: Vec::new() }
    }

    /// The assessment of each program on this engine. If the work is halted, `halt` says why.
    pub fn assess(&mut self, slots: &[Slot], results: &mut Results, halt: &mut Option<Halt>) -> Vec<Assessment> {
        let cases: Vec<_> = slots.iter().map(|slot| (&slot.case, depth(self.campaign.programs, slot))).collect();
        let screened = self.subject.head.screen(&cases, &mut results.observed);
        *halt = halt.take().or(screened.halt);
        let assess = |(slot, head)| {
            let Some(head) = head else { return Assessment::Unfinished };
            self.compare(slot, head, results).unwrap_or_else(|cause| {
                halt.get_or_insert(cause);
                Assessment::Unfinished
            })
        };
        slots.iter().zip(screened.judgements).map(assess).collect()
    }

    fn compare(&mut self, slot: &Slot, head: Judgement, results: &mut Results) -> Result<Assessment, Halt> {
        let (program, engine) = (slot.index as usize, self.subject.head.engine());
        let mut base_doubt = None;
        let comparison = match (self.campaign.baseline, &mut self.subject.base) {
            (Baseline::Recorded(record), _) => {
                let base = record.side(program, engine, &head);
                match record.tries(program, engine) {
                    Some(tries) => self.subject.compare_with_flaky(&slot.case, base, tries, head)?,
                    None => self.subject.compare(&slot.case, base, head)?,
                }
            }
            (_, Some(_)) if matches!(head.verdict, Verdict::Agreed { .. }) && head.doubt().is_none() => {
                self.deferred.push(Deferred { program, case: shareable(&slot.case), head: head.side() });
                return Ok(Assessment::Compared { shape: None });
            }
            (_, Some(judge)) => {
                let base = judge.judge(&slot.case, Depth::Full)?;
                base_doubt = base.doubt().cloned();
                self.subject.compare(&slot.case, base.side(), head)?
            }
            (Baseline::Recording, None) if !matches!(head.verdict, Verdict::Agreed { .. }) => {
                let tried = self.subject.compare(&slot.case, standard(Standing::Right, engine), head)?;
                Comparison { flaky: tried.flaky, ..self.against_nothing(tried.head) }
            }
            (_, None) => self.against_nothing(head),
        };
        let Comparison { ruling, base, head, flaky } = &comparison;
        if let Some(doubt) = head.missed_check().filter(|_| !matches!(ruling, gate::Ruling::Undecided(_))) {
            *results.observed.unchecked.entry(doubt.to_string()).or_default() += 1;
        }
        if let Programs::Listed(_) = self.campaign.programs {
            if !matches!(head.verdict, Verdict::Agreed { .. } | Verdict::Failed(_)) && *ruling != gate::Ruling::Red {
                *results.uncompared.entry(engine.configuration().to_string()).or_default() += 1;
            }
            let (base, head) = (base.clone(), head.side());
            results.cells.push(Cell {
                program,
                engine: self.engine,
                base,
                head,
                ruling: *ruling,
                flaky: flaky.clone(),
            });
        }
        Ok(Assessment::of(self.engine, comparison, base_doubt.as_ref()))
    }

    fn against_nothing(&self, head: Judgement) -> Comparison {
        let base = standard(Standing::Refused, self.subject.head.engine());
        Comparison { ruling: gate::rule(&base, &head.side(), self.subject.waivers), base, head, flaky: None }
    }

    /// Finds out which of the programs that HEAD gets right BASE does not.
    pub fn finish_block(&mut self, results: &mut Results) -> Result<(), Halt> {
        let Some(judge) = &mut self.subject.base else { return Ok(()) };
        let deferred = std::mem::take(&mut self.deferred);
        let cases: Vec<_> = deferred.iter().map(|later| (&later.case, Depth::Full)).collect();
        let judgements = judge.screen(&cases, &mut Observations::default()).complete()?;
        for (Deferred { program, case, head }, mut base) in deferred.into_iter().zip(judgements) {
            if let Verdict::Failed(_) = base.verdict {
                base = judge.judge(&case, Depth::Full)?;
            }
            let base = base.side();
            let ruling = gate::rule(&base, &head, self.subject.waivers);
            results.cells.push(Cell { program, engine: self.engine, base, head, ruling, flaky: None });
        }
        Ok(())
    }
}

/// The same program, free to share a file if its text is the printer's own.
fn shareable(case: &Case) -> Case {
    if case.is_as_printed() { Case { written: None, ..case.clone() } } else { case.clone() }
}
