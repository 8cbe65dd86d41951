//! What a change has fixed, by finding, and which of its regressions are bugs that BASE has too.

use std::collections::BTreeMap;

use anyhow::Result;
use hakofuzz_engines::{Engine, Halt};
use hakofuzz_generate::{Seed, variant};
use hakofuzz_judge::{Depth, Subject};
use hakofuzz_lang::Case;
use hakofuzz_oracles::gate::{Ruling, Standing};
use hakofuzz_triage::{Candidate, Finding, Findings, Fit, Grouping, Likeness};
use rayon::prelude::*;

use crate::campaign::Campaign;
use crate::input::Named;
use crate::results::{Cell, Fix, Record, Results};
use crate::sources::stands_alone;

/// Fixed programs are reduced on BASE, the smallest first, until they add up to this many statements.
const STATEMENTS_TO_REDUCE: usize = 150;
/// For how many regressions BASE is searched, on how many variants, and how many of its failures are reduced for each.
const REGRESSIONS_TO_TRACE: usize = 4;
const VARIANTS: u64 = 48;
const CANDIDATES_TO_REDUCE: usize = 3;

/// A gate against a binary, once its programs are judged.
pub struct Judged<'a> {
    /// The campaign of HEAD.
    pub campaign: &'a Campaign<'a>,
    /// BASE in each configuration.
    pub bases: &'a [&'a dyn Engine],
    /// The programs.
    pub programs: &'a [Named],
    /// What became of them.
    pub results: &'a Results,
}

impl<'a> Judged<'a> {
    /// Adds to the gate's record what HEAD has fixed and unmasked. The verdict stands if that is cut short.
    pub fn explain(&self, record: &mut Record) {
        match self.fixes().and_then(|fixed| Ok((fixed, self.unmasked()?))) {
            Ok(explained) => (record.gating.fixed, record.gating.unmasked) = explained,
            Err(error) => record.notes.push(format!("What was fixed could not be listed by finding: {error:#}.")),
        }
    }

    /// The programs of the cells that pass a test, each once and the smallest first.
    fn cases(&self, test: impl Fn(&Cell) -> bool) -> Vec<(&'a Cell, Case)> {
        let cells: BTreeMap<_, _> =
            self.results.cells.iter().rev().filter(|cell| test(cell)).map(|cell| (cell.program, cell)).collect();
        let case = |cell: &'a Cell| Some((cell, stands_alone(&self.programs[cell.program].source)?));
        let mut cases: Vec<_> = cells.into_values().filter_map(case).collect();
        cases.sort_by_key(|(_, case)| case.program.statement_count());
        cases
    }

    /// The findings of BASE that have programs which HEAD gets right. Large programs may be left out.
    fn fixes(&self) -> Result<Vec<Fix>> {
        let effort = self.campaign.effort();
        if effort.budget.is_none() {
            return Ok(Vec::new());
        }
        let mut cases = self.cases(|cell| cell.ruling == Ruling::Fixed && cell.flaky.is_none());
        let mut statements = 0;
        cases.retain(|(_, case)| {
            let is_first = statements == 0;
            statements += case.program.statement_count();
            is_first || statements <= STATEMENTS_TO_REDUCE
        });
        let findings: Vec<_> = Campaign::pool(self.campaign.jobs)?.install(|| {
            cases
                .par_iter()
                .map(|(cell, case)| Finding::of_program(self.bases[cell.engine], case, effort))
                .collect::<Result<_, _>>()
        })?;
        let mut variants = Findings::new();
        for ((cell, _), finding) in cases.iter().zip(findings) {
            let Some(finding) = finding else { continue };
            let id = finding.signature.variant_id();
            Finding { inputs: vec![self.programs[cell.program].name.clone()], ..finding }.add_to(&mut variants, id);
        }
        let fixes = Grouping::of(&variants).findings().into_iter();
        Ok(fixes.map(|(id, finding)| Fix { id, title: finding.title, programs: finding.inputs }).collect())
    }

    /// For each regression that a fix may have unmasked, by its id, a program with the same bug that BASE and HEAD get
    /// wrong alike. A change that fixes nothing, and accepts nothing new, has unmasked nothing.
    fn unmasked(&self) -> Result<BTreeMap<String, String>> {
        let has_gained = |cell: &Cell| match (cell.base.standing, cell.head.standing) {
            (Ok(Standing::Refused), Ok(now)) => now != Standing::Refused,
            _ => cell.ruling == Ruling::Fixed,
        };
        if self.campaign.budget.is_none() || !self.results.cells.iter().any(has_gained) {
            return Ok(BTreeMap::new());
        }
        let mut regressions = self.results.ranked();
        regressions.truncate(REGRESSIONS_TO_TRACE);
        let trace =
            |(id, finding): (&str, &Finding)| Ok(self.same_bug_in_base(finding)?.map(|source| (id.to_owned(), source)));
        let traced: Vec<_> = Campaign::pool(self.campaign.jobs)?
            .install(|| regressions.into_par_iter().map(trace).collect::<Result<_, Halt>>())?;
        Ok(traced.into_iter().flatten().collect())
    }

    fn same_bug_in_base(&self, regression: &Finding) -> Result<Option<String>, Halt> {
        let is_its_own = |engine: &&dyn Engine| regression.exemplar.configuration == Some(engine.configuration());
        let (Some(engine), Some(case)) =
            (self.campaign.engines.iter().position(is_its_own), stands_alone(&regression.exemplar.source))
        else {
            return Ok(None);
        };
        let (head, effort) = (self.campaign.engines[engine], self.campaign.effort());
        // Its reduction had to keep whatever hid the bug from BASE.
        let freed = Finding::of_program(head, &case, effort)?;
        let bug = freed.as_ref().unwrap_or(regression);
        let Some(smallest) = stands_alone(&bug.exemplar.source) else { return Ok(None) };
        let likeness = Likeness::new(&bug.signature, &smallest);

        let fails_alike =
            |cell: &Cell| cell.engine == engine && cell.base == cell.head && !cell.head.outcome.is_empty();
        let of_the_suite = self.cases(fails_alike).into_iter().map(|(_, case)| case);
        let of_the_suite = of_the_suite.filter(|case| likeness.has_the_constructs(case));
        let seed = Seed::of_a_bug(&smallest);
        let variants = (0..VARIANTS).filter_map(|index| variant(seed.as_ref()?, index));
        let cases: Vec<_> = [smallest.clone()].into_iter().chain(of_the_suite).chain(variants).collect();

        let (mut base, mut head) = (Subject::new(self.bases[engine])?, Subject::new(head)?);
        let verdicts = base.head.verdicts(&cases, Depth::Quick)?;
        let mut candidates = Vec::new();
        for (case, verdict) in cases.into_iter().zip(verdicts) {
            if let Some(failure) = verdict.failure() {
                candidates.extend(likeness.candidate(&mut base.head, case, failure)?);
            }
        }
        candidates.retain(|candidate| candidate.kind.fit == Fit::Telling);
        candidates.sort_by_key(Candidate::order);
        for candidate in candidates.iter().take(CANDIDATES_TO_REDUCE) {
            if let Some(found) = likeness.confirm(&mut base, candidate, effort)?
                && base.head.judge(&found, Depth::Full)?.side() == head.head.judge(&found, Depth::Full)?.side()
            {
                return Ok(Some(found.source().into_owned()));
            }
        }
        Ok(None)
    }
}
