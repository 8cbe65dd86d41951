//! From failing programs to findings: confirm each, recognise it or reduce it, and group it by its [`Signature`].

mod defect;
mod explain;
mod first_wrong;
mod mechanism;
mod quirk;
mod signature;

use anyhow::Result;
use rustc_hash::FxHashMap;

pub use explain::{Explanation, Graph};
pub use mechanism::Mechanism;
pub use signature::{Signature, Trail};

use crate::generate::Lesson;
use crate::interrupt::Interrupted;
use crate::reduce::{Memo, Reduced, Reducer};
use crate::target::Session;
use crate::{Case, Exemplar, Failure, Finding, Results};

/// The remark in the signature of a failure that does not repeat.
pub const FLAKY: &str = "flaky";
/// The remark in the signature of a failure that vanishes when its program is printed again.
pub const LAYOUT: &str = "layout";

/// How many reductions must end in one finding before further failures with their trail are taken to be that too.
const TRUSTED_AFTER: u32 = 2;

/// A failing program and its place in the run.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    /// The program.
    pub case: &'a Case,
    /// How it fails.
    pub failure: &'a Failure,
    /// Its number.
    pub index: u64,
    /// Its name, if it has one.
    pub name: Option<&'a str>,
    /// The time into the run, in seconds.
    pub seconds: f64,
}

/// The triage of one block of programs. What it recognises stays inside the block.
pub struct Triage<'a> {
    memo: &'a Memo,
    /// The budget of each reduction, or none to keep programs as they are.
    budget: Option<usize>,
    /// For each trail, the finding that it last led to, and how many times in a row.
    known: FxHashMap<Trail, (String, u32)>,
}

impl Exemplar {
    fn new(case: &Case, original: &Case, failure: &Failure, runs: usize) -> Self {
        let (source, original) = (case.source().into_owned(), original.source().into_owned());
        let hidden = !failure.is_visible();
        Self { hidden, statements: case.program.statement_count(), bytes: source.len(), source, original, runs }
    }
}

impl Finding {
    /// A finding that no program has been counted for yet.
    pub fn new(signature: Signature, exemplar: Exemplar, found_after: f64) -> Self {
        Self {
            title: signature.title(),
            signature,
            count: 0,
            found_after,
            exemplar,
            examples: Default::default(),
            inputs: Vec::new(),
        }
    }

    /// The finding that a reduction has led to.
    pub fn of_reduced(reduced: &Reduced, original: &Case, failure: &Failure, found_after: f64) -> Self {
        let signature = match reduced.depends_on_layout {
            true => Signature::unreduced(reduced.trail.clone(), Some(LAYOUT)),
            false => Signature::of(&reduced.case, reduced.trail.clone()),
        };
        Self::new(signature, Exemplar::new(&reduced.case, original, failure, reduced.runs), found_after)
    }
}

impl<'a> Triage<'a> {
    /// Starts with nothing recognised.
    pub fn new(memo: &'a Memo, budget: Option<usize>) -> Self {
        Self { memo, budget, known: FxHashMap::default() }
    }

    /// Counts a failing program in `results`. Gives none, and counts nothing, if it fails only in a batch.
    pub fn file(
        &mut self,
        sessions: &mut [Box<dyn Session + '_>],
        report: Report,
        results: &mut Results,
    ) -> Result<Option<Lesson>> {
        let trail = Trail::of(report.case, report.failure);
        let trusted = |times| self.budget.is_none() || (trail.is_telling() && times >= TRUSTED_AFTER);
        let id = match self.known.get(&trail) {
            Some((id, times)) if trusted(*times) => id.clone(),
            _ => match self.investigate(sessions, report, trail, results)? {
                Some(id) => id,
                None => return Ok(None),
            },
        };
        let finding = results.findings.get_mut(&id).expect("a recognised finding has been filed");
        finding.count += 1;
        finding.inputs.extend(report.name.map(str::to_owned));
        if finding.examples.len() < Finding::EXAMPLES {
            finding.examples.insert(report.index, report.case.source().into_owned());
        }
        results.failing += 1;
        Ok(Some(if finding.count == 1 { Lesson::NewFinding } else { Lesson::KnownFinding }))
    }

    fn investigate(
        &mut self,
        sessions: &mut [Box<dyn Session + '_>],
        report: Report,
        trail: Trail,
        results: &mut Results,
    ) -> Result<Option<String>> {
        let Report { case, failure, seconds, .. } = report;
        let as_it_is = |trail, remark| {
            Finding::new(Signature::unreduced(trail, remark), Exemplar::new(case, case, failure, 0), seconds)
        };
        if !sessions[0].repeats(case, failure)? {
            if failure.batched && !sessions[0].repeats(case, failure)? {
                return Ok(None);
            }
            return Ok(Some(file(
                results,
                as_it_is(Trail { mechanism: None, routes: Vec::new(), ..trail }, Some(FLAKY)),
            )));
        }
        let id = match self.budget {
            None => file(results, as_it_is(trail.clone(), None)),
            Some(budget) => self.reduce(&mut Reducer { sessions, memo: self.memo, budget }, report, results)?,
        };
        let times = self.known.get(&trail).filter(|(known, _)| *known == id).map_or(0, |&(_, times)| times);
        self.known.insert(trail, (id.clone(), times + 1));
        Ok(Some(id))
    }

    /// Reduces a program, and then one other bug that was met on the way, if the block has seen nothing like it.
    fn reduce(
        &mut self,
        reducer: &mut Reducer,
        Report { case, failure, seconds, .. }: Report,
        results: &mut Results,
    ) -> Result<String> {
        let finished = |reduced: Reduced| if reduced.interrupted { Err(Interrupted) } else { Ok(reduced) };
        let reduced = finished(reducer.reduce(case, failure)?)?;
        let is_new = |stray: &Trail| self.known.keys().chain([&reduced.trail]).all(|known| !known.is_akin_to(stray));
        if let Some((stray, trail)) = reduced.strays.iter().find(|(_, trail)| is_new(trail))
            && let Some(other) = reducer.sessions[0].examine(stray)?.failure()
        {
            let id =
                file(results, Finding::of_reduced(&finished(reducer.reduce(stray, &other)?)?, stray, &other, seconds));
            self.known.insert(trail.clone(), (id, 0));
        }
        Ok(file(results, Finding::of_reduced(&reduced, case, failure, seconds)))
    }
}

fn file(results: &mut Results, finding: Finding) -> String {
    let id = finding.signature.id();
    results.add_finding(id.clone(), finding);
    id
}
