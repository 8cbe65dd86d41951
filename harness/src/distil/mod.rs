//! Distils a gate's suite from a long run: few programs, which between them reach all that the many did.
//!
//! A program that the compiler gets wrong can show no regression, so nearly all are right. A few small wrong ones are
//! there to show what a change has fixed.

mod choice;
mod explore;
mod reach;
mod sweeps;

use anyhow::{Result, bail};
use hakofuzz_engines::Engine;
use hakofuzz_judge::{Depth, Judge};
use hakofuzz_lang::Case;
use hakofuzz_oracles::gate::Standing;
use rayon::prelude::*;

use crate::campaign::{Campaign, Programs};
use crate::gate::{SuiteFile, spread};
use crate::input::{Checks, Named};
use crate::sources::stands_alone;

/// Of the chosen programs, the first of so many have their MIR checked.
const MIR_SHARE: usize = 5;
/// There is at most one wrong program for so many right ones, and one program is generated to find them for so many
/// that are generated to find those.
const WRONG_SHARE: usize = 30;
const WRONG_SEARCH_SHARE: u64 = 8;
/// How often a program must do the same to be taken, since one that varies costs the gate eighty tries.
const STEADY_RUNS: usize = 3;
const STEADY_FAILURES: usize = 8;

/// What to distil a suite from.
pub struct Distillation<'a> {
    /// The compiler, and how to work on it.
    pub campaign: Campaign<'a>,
    /// The seed.
    pub seed: u64,
    /// How many programs to generate.
    pub programs: u64,
    /// How many of them to keep.
    pub keep: usize,
}

/// A suite, and how it came about.
#[derive(Debug)]
pub struct Distilled {
    /// The suite.
    pub file: SuiteFile,
    /// How many of its programs are generated and right.
    pub right: usize,
    /// How many are sweeps.
    pub sweeps: usize,
    /// How many are wrong.
    pub wrong: usize,
    /// How many things all generated programs reached.
    pub reached_by_all: usize,
    /// How many of those the chosen ones do.
    pub reached_by_chosen: usize,
}

/// Whether a program has this standing every time, alone and at this depth, and nothing is left in doubt.
fn is_steadily(judge: &mut Judge, case: &Case, standing: Standing, depth: Depth, tries: usize) -> Result<bool> {
    for _ in 0..tries {
        let judgement = judge.judge(case, depth)?;
        if judgement.side().standing != Ok(standing) || judgement.doubt().is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn named(name: String, case: &Case, checks: Checks) -> Named {
    Named { checks, ..Named::text(name, case.source()) }
}

impl Distillation<'_> {
    /// Makes the suite.
    pub fn run(mut self) -> Result<Distilled> {
        let engine = self.campaign.engines[0];
        let coverage = self.campaign.coverage.and_then(|coverage| coverage.like(engine));
        let pool = Campaign::pool(self.campaign.jobs)?;
        let mut pile =
            pool.install(|| explore::explore(engine, coverage, self.seed, self.programs, &self.campaign.bar))?;
        let order = choice::choose(&pile.candidates, self.keep);
        let reached_by_all = pile.reached();
        let reached_by_chosen = choice::reached_by(order.iter().map(|&position| &pile.candidates[position]));
        let cases: Vec<_> =
            order.into_iter().map(|position| std::mem::take(&mut pile.candidates[position].case)).collect();
        let right = pool.install(|| steady(engine, &cases))?;
        if right.is_empty() {
            bail!("the compiler got none of the {} programs right every time", self.programs);
        }
        let sweeps = pool.install(|| sweeps::right_parts(engine))?;
        let sweeps = sweeps.into_iter().map(|sweep| named(format!("sweep/{}", sweep.name), &sweep.case(), Checks::Run));
        self.campaign.programs = Programs::generated(self.seed, self.programs / WRONG_SEARCH_SHARE);
        let lists = vec![right, sweeps.collect(), self.wrong()?];
        let [right, sweeps, wrong] = [0, 1, 2].map(|list| lists[list].len());
        Ok(Distilled { file: SuiteFile::of(spread(lists)), right, sweeps, wrong, reached_by_all, reached_by_chosen })
    }

    /// The smallest program of each of the commonest findings that a run shows.
    fn wrong(&self) -> Result<Vec<Named>> {
        let results = self.campaign.run()?;
        let (mut judge, mut wrong) = (Judge::new(self.campaign.engines[0])?, Vec::new());
        self.campaign.stop.check()?;
        let mut findings: Vec<_> = results.findings.values().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.count));
        for finding in findings {
            if wrong.len() < self.keep.div_ceil(WRONG_SHARE)
                && let Some(case) = stands_alone(&finding.exemplar.source)
                && is_steadily(&mut judge, &case, Standing::Wrong, Depth::Quick, STEADY_FAILURES)?
            {
                wrong.push(named(format!("wrong/{}", wrong.len()), &case, Checks::Alone));
            }
        }
        Ok(wrong)
    }
}

/// Those of the chosen programs that are right every time. The first have their MIR checked too, if that is right.
fn steady(engine: &dyn Engine, cases: &[Case]) -> Result<Vec<Named>> {
    let checks = |judge: &mut Judge, position: usize, case: &Case| -> Result<Option<Checks>> {
        if position < cases.len().div_ceil(MIR_SHARE)
            && is_steadily(judge, case, Standing::Right, Depth::Full, STEADY_RUNS)?
        {
            return Ok(Some(Checks::Mir));
        }
        Ok(is_steadily(judge, case, Standing::Right, Depth::Run, STEADY_RUNS)?.then_some(Checks::Run))
    };
    let numbered: Vec<_> = cases.iter().enumerate().collect();
    let parts = numbered.par_chunks(32).map(|chunk| {
        let (mut judge, mut kept) = (Judge::new(engine)?, Vec::new());
        for &(position, case) in chunk {
            if let Some(checks) = checks(&mut judge, position, case)? {
                kept.push(named(format!("right/{position}"), case, checks));
            }
        }
        Ok(kept)
    });
    Ok(parts.collect::<Result<Vec<_>>>()?.concat())
}
