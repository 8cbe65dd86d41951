//! Puts programs to one engine, and holds each answer against the campaign's baseline.
//!
//! A program that is right in a process that it shares counts as right. Whatever else such a process shows is looked at
//! again, in a file of the program's own.

use hakofuzz_core::Limits;
use hakofuzz_engines::Halt;
use hakofuzz_judge::{Comparison, Depth, HeldToBase, Judgement, Observations, Screened, Subject, Verdict};
use hakofuzz_lang::{Basis, Case};
use hakofuzz_oracles::gate::{self, Ruling, Side, Standing};

use super::assess::Assessment;
use super::baseline::{Baseline, Place, standard};
use super::programs::Programs;
use super::setup::Campaign;
use super::slots::Slot;
use crate::results::{Cell, JudgedBy, Results};

/// A program that HEAD gets right. BASE can then tell only whether it was fixed, which is asked in batches.
struct Deferred {
    place: Place,
    case: Case,
    depth: Depth,
    head: Side,
}

pub(super) struct Comparer<'a> {
    campaign: &'a Campaign<'a>,
    /// The position of the engine.
    engine: usize,
    pub subject: Subject<'a>,
    deferred: Vec<Deferred>,
}

fn is_plainly_right(judgement: &Judgement) -> bool {
    matches!(judgement.verdict, Verdict::Agreed { .. }) && judgement.doubt().is_none()
}

impl<'a> Comparer<'a> {
    pub fn new(campaign: &'a Campaign<'a>, engine: usize, subject: Subject<'a>) -> Self {
        Self { campaign, engine, subject, deferred: Vec::new() }
    }

    /// HEAD's first judgement of each program that has a basis.
    pub fn screen(&mut self, slots: &[Slot], results: &mut Results) -> Screened {
        let has_a_basis = |slot: &&Slot| slot.case.basis != Basis::Nothing;
        let cases: Vec<_> = slots.iter().filter(has_a_basis).map(|slot| (&slot.case, slot.depth)).collect();
        let mut screened = self.subject.head.screen(&cases, &mut results.observed);
        for (position, _) in slots.iter().enumerate().filter(|(_, slot)| !has_a_basis(slot)) {
            screened.judgements.insert(position, None);
        }
        screened
    }

    /// The assessment of a program on this engine, given what [`Self::screen`] made of it.
    pub fn assess(
        &mut self,
        slot: &Slot,
        screened: Option<Judgement>,
        results: &mut Results,
    ) -> Result<Assessment, Halt> {
        if slot.case.basis == Basis::Nothing {
            return self.compare_by_base(slot, results);
        }
        let Some(head) = screened else { return Ok(Assessment::Unfinished) };
        if slot.case.basis == Basis::ExpectedFile {
            note_unevaluated(slot, JudgedBy::ExpectedFile, &head, results);
        }
        if !self.needs_a_second_look(slot, &head) {
            return self.compare(slot, &slot.case, head, results);
        }
        let alone = self.subject.head.judge(&slot.case, slot.depth)?;
        match head.verdict.failure().and_then(|failure| failure.batch) {
            Some(batch) if is_plainly_right(&alone) && self.subject.base.is_some() => {
                self.compare_batch(slot, &batch, alone, results)
            }
            _ => self.compare(slot, &slot.case, alone, results),
        }
    }

    fn needs_a_second_look(&self, slot: &Slot, head: &Judgement) -> bool {
        let is_right_on_record = || match self.campaign.baseline {
            Baseline::Recorded(record) => {
                record.side(slot.index as usize, self.subject.head.engine(), head).standing == Ok(Standing::Right)
            }
            _ => true,
        };
        let may_have_shared = matches!(self.campaign.programs, Programs::Listed(_)) && slot.case.written.is_none();
        may_have_shared
            && !self.subject.head.engine().capabilities().is_native()
            && !(is_plainly_right(head) && is_right_on_record())
    }

    /// Assesses a program that is right `alone`, and failed in a file with others. That file may be a regression.
    fn compare_batch(
        &mut self,
        slot: &Slot,
        batch: &str,
        alone: Judgement,
        results: &mut Results,
    ) -> Result<Assessment, Halt> {
        if let Ok(whole) = Case::parse(batch.to_owned(), Limits::DEFAULT) {
            let head = self.subject.head.judge(&whole, slot.depth)?;
            if let Verdict::Failed(failure) = &head.verdict
                && self.subject.is_regression(&whole, failure)?
            {
                return Ok(self.compare(slot, &whole, head, results)?.of_program(whole));
            }
        }
        self.compare(slot, &slot.case, alone, results)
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
        Ok(self.compare(slot, &case, head, results)?.of_program(case))
    }

    fn compare(
        &mut self,
        slot: &Slot,
        case: &Case,
        head: Judgement,
        results: &mut Results,
    ) -> Result<Assessment, Halt> {
        let (engine, program) = (self.subject.head.engine(), slot.index as usize);
        let place = Place { program, engine: self.engine };
        let mut base_doubt = None;
        let mut comparison = match (self.campaign.baseline, &mut self.subject.base) {
            (Baseline::Recorded(record), _) => {
                let base = record.side(program, engine, &head);
                match record.tries(program, engine) {
                    Some(tries) => self.subject.compare_with_flaky(case, base, tries, head)?,
                    None => self.subject.compare(case, base, head)?,
                }
            }
            (_, Some(_)) if is_plainly_right(&head) => {
                self.deferred.push(Deferred { place, case: case.clone(), depth: slot.depth, head: head.side() });
                return Ok(Assessment::Compared);
            }
            (_, Some(judge)) => {
                let base = judge.judge(case, slot.depth)?;
                base_doubt = base.doubt().cloned();
                self.subject.compare(case, base.side(), head)?
            }
            (Baseline::Recording, None) => {
                let tried = self.subject.compare_for_record(case, standard(Standing::Right, engine), head)?;
                Comparison { flaky: tried.flaky, ..self.against_nothing(tried.head) }
            }
            (_, None) => self.against_nothing(head),
        };
        let is_shared = slot.case.written.is_none() && case.written.is_some();
        if comparison.ruling == Ruling::Red && self.is_accepted(program, &comparison.head, is_shared) {
            comparison.ruling = Ruling::Accepted;
        }
        self.record(place, &comparison, is_shared, results);
        if let (Verdict::Refused(reason), Ruling::Red) = (&comparison.head.verdict, comparison.ruling) {
            comparison.head.verdict = self.subject.head.new_refusal(case, reason.clone())?.into();
        }
        let assessment = Assessment::of(self.engine, comparison, base_doubt.as_ref());
        Ok(if engine.capabilities().is_native() { assessment.of_a_back_end() } else { assessment })
    }

    /// Whether the user has accepted that HEAD does so with a program, or with a file that it `is_shared` in.
    fn is_accepted(&self, program: usize, head: &Judgement, is_shared: bool) -> bool {
        let Baseline::Engines(bases) = self.campaign.baseline else { return false };
        let engine = self.subject.head.engine();
        bases.accepted.is_some_and(|file| {
            file.side(program, engine, head).standing == head.side().standing
                && file.fails_only_when_shared(program, engine) == is_shared
        })
    }

    fn record(
        &self,
        Place { program, engine }: Place,
        comparison: &Comparison,
        is_shared: bool,
        results: &mut Results,
    ) {
        let Comparison { ruling, base, head, flaky } = comparison;
        if let Some(doubt) = head.missed_check().filter(|_| !matches!(ruling, Ruling::Undecided(_))) {
            *results.observed.unchecked.entry(doubt.to_string()).or_default() += 1;
        }
        if let Programs::Listed(_) = self.campaign.programs {
            if !matches!(head.verdict, Verdict::Agreed { .. } | Verdict::Failed(_)) && *ruling != Ruling::Red {
                *results.uncompared.entry(self.subject.head.engine().configuration().to_string()).or_default() += 1;
            }
            let (base, head, ruling, flaky) = (base.clone(), head.side(), *ruling, flaky.clone());
            results.cells.push(Cell { program, engine, base, head, ruling, flaky, is_shared });
        }
    }

    fn against_nothing(&self, head: Judgement) -> Comparison {
        let base = standard(Standing::Refused, self.subject.head.engine());
        Comparison { ruling: gate::rule(&base, &head.side(), self.subject.waivers), base, head, flaky: None }
    }

    /// Finds out which of the programs that HEAD gets right BASE does not.
    pub fn finish_block(&mut self, results: &mut Results) -> Result<(), Halt> {
        let (Baseline::Engines(bases), Some(judge)) = (self.campaign.baseline, &mut self.subject.base) else {
            return Ok(());
        };
        let (known, open): (Vec<_>, Vec<_>) =
            self.deferred.drain(..).partition(|later| bases.right.contains(&later.place));
        let mut sides: Vec<_> = known.into_iter().map(|later| (later.head.clone(), later)).collect();
        // MIR costs four times as much as a run, and would only add which invalid MIR was mended.
        let depth = |later: &Deferred| if later.case.written.is_some() { later.depth } else { Depth::Run };
        let cases: Vec<_> = open.iter().map(|later| (&later.case, depth(later))).collect();
        let judgements = judge.screen(&cases, &mut Observations::default()).complete()?;
        for (later, mut base) in open.into_iter().zip(judgements) {
            if let Verdict::Failed(_) = base.verdict
                && later.case.written.is_none()
            {
                // Each was seen among others. It is a fix only if they differ alone too.
                if !is_plainly_right(&self.subject.head.judge(&later.case, Depth::Run)?) {
                    continue;
                }
                base = judge.judge(&later.case, Depth::Run)?;
            }
            sides.push((base.side(), later));
        }
        for (base, Deferred { place: Place { program, engine }, head, .. }) in sides {
            let ruling = gate::rule(&base, &head, self.subject.waivers);
            debug_assert!(ruling.is_green(), "a right HEAD is never worse");
            results.cells.push(Cell { program, engine, base, head, ruling, flaky: None, is_shared: false });
        }
        Ok(())
    }
}

/// Records how a file was judged without the reference, if HEAD got as far as running it.
fn note_unevaluated(slot: &Slot, judged_by: JudgedBy, head: &Judgement, results: &mut Results) {
    if let (Some(name), Verdict::Agreed { .. } | Verdict::Failed(_)) = (slot.file_name(), &head.verdict) {
        results.unevaluated.entry(judged_by).or_default().insert(name);
    }
}
