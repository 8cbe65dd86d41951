//! Puts programs to one engine, and holds each answer against the campaign's baseline.

use hakofuzz_engines::Halt;
use hakofuzz_judge::{Comparison, Depth, HeldToBase, Judgement, Observations, Subject, Verdict};
use hakofuzz_lang::{Basis, Case};
use hakofuzz_oracles::gate::{self, Side, Standing};

use super::assess::Assessment;
use super::baseline::{Baseline, standard};
use super::programs::Programs;
use super::setup::Campaign;
use super::slots::Slot;
use crate::results::{Cell, JudgedBy, Results};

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
        let has_a_basis = |slot: &&Slot| slot.case.basis != Basis::Nothing;
        let cases = slots.iter().filter(has_a_basis).map(|slot| (&slot.case, depth(self.campaign.programs, slot)));
        let screened = self.subject.head.screen(&cases.collect::<Vec<_>>(), &mut results.observed);
        *halt = halt.take().or(screened.halt);
        let mut judgements = screened.judgements.into_iter();
        let assess = |slot: &Slot| {
            let assessed = if !has_a_basis(&slot) {
                self.compare_by_base(slot, results)
            } else if let Some(head) = judgements.next().flatten() {
                if slot.case.basis == Basis::ExpectedFile {
                    note_unevaluated(slot, JudgedBy::ExpectedFile, &head, results);
                }
                self.compare(slot.index as usize, &slot.case, head, results)
            } else {
                Ok(Assessment::Unfinished)
            };
            assessed.unwrap_or_else(|cause| {
                halt.get_or_insert(cause);
                Assessment::Unfinished
            })
        };
        slots.iter().map(assess).collect()
    }

    /// Assesses a program of which only BASE can say how it should run.
    fn compare_by_base(&mut self, slot: &Slot, results: &mut Results) -> Result<Assessment, Halt> {
        let HeldToBase { case, base_varies, head } = self.subject.hold_to_base(&slot.case)?;
        let judged_by = match case.basis {
            Basis::Base => JudgedBy::Base,
            _ if base_varies => JudgedBy::VaryingBase,
            _ => JudgedBy::FailingBase,
        };
        note_unevaluated(slot, judged_by, &head, results);
        let mut assessment = self.compare(slot.index as usize, &case, head, results)?;
        if let Assessment::Failed { held_to_base, .. } = &mut assessment {
            *held_to_base = Some(Box::new(case));
        }
        Ok(assessment)
    }

    fn compare(
        &mut self,
        program: usize,
        case: &Case,
        head: Judgement,
        results: &mut Results,
    ) -> Result<Assessment, Halt> {
        let engine = self.subject.head.engine();
        let mut base_doubt = None;
        let comparison = match (self.campaign.baseline, &mut self.subject.base) {
            (Baseline::Recorded(record), _) => {
                let base = record.side(program, engine, &head);
                match record.tries(program, engine) {
                    Some(tries) => self.subject.compare_with_flaky(case, base, tries, head)?,
                    None => self.subject.compare(case, base, head)?,
                }
            }
            (_, Some(_)) if matches!(head.verdict, Verdict::Agreed { .. }) && head.doubt().is_none() => {
                self.deferred.push(Deferred { program, case: shareable(case), head: head.side() });
                return Ok(Assessment::Compared { shape: None });
            }
            (_, Some(judge)) => {
                let base = judge.judge(case, Depth::Full)?;
                base_doubt = base.doubt().cloned();
                self.subject.compare(case, base.side(), head)?
            }
            (Baseline::Recording, None) if !matches!(head.verdict, Verdict::Agreed { .. }) => {
                let tried = self.subject.compare(case, standard(Standing::Right, engine), head)?;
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
    if case.is_editable() && case.is_as_printed() { Case { written: None, ..case.clone() } } else { case.clone() }
}

/// Records how a file was judged without the reference, if HEAD got as far as running it.
fn note_unevaluated(slot: &Slot, judged_by: JudgedBy, head: &Judgement, results: &mut Results) {
    if let (Some(name), Verdict::Agreed { .. } | Verdict::Failed(_)) = (&slot.name, &head.verdict) {
        results.unevaluated.entry(judged_by).or_default().insert(name.clone());
    }
}
