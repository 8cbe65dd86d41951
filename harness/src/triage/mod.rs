//! From failing programs to findings: confirm each, recognise it or reduce it, and group it by its [`Signature`].

mod changes;
mod defect;
mod explain;
mod first_wrong;
mod mechanism;
mod quirk;
mod signature;
mod trail;

use anyhow::Result;
use hakofuzz_oracles::Oracle;
use rustc_hash::FxHashMap;

pub use explain::{Explanation, Graph};
pub use mechanism::{Mechanism, Mechanisms};
pub use signature::Signature;
pub use trail::Trail;

use crate::features::{Feature, Features};
use crate::generate::Lesson;
use crate::interrupt::Interrupted;
use crate::reduce::{Memo, Reduced, Reducer};
use crate::target::Session;
use crate::{Blame, Case, Exemplar, Failure, Finding, Results};

/// What is known of a failing program before it is reduced.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Look {
    trail: Trail,
    routes: Vec<String>,
    /// Whether it has each construct that would lead its signature.
    suspects: [bool; 2],
}

/// The finding that failures with one look have led to.
#[derive(Debug, Default)]
struct Acquaintance {
    id: String,
    /// How many failures in a row have been counted for it.
    times: u32,
}

impl Acquaintance {
    /// A look is checked by reducing its 1st, 2nd, 8th, 32nd... program, and trusted in between.
    fn is_trusted(&self) -> bool {
        let next = self.times + 1;
        next > 2 && !(next.is_power_of_two() && next.trailing_zeros() % 2 == 1)
    }
}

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
    known: FxHashMap<Look, Acquaintance>,
    /// The trails that have been reduced.
    reduced: Vec<Trail>,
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
    pub fn of_reduced(
        session: &mut dyn Session,
        reduced: &Reduced,
        original: &Case,
        failure: &Failure,
        found_after: f64,
    ) -> Result<Self> {
        let trail = reduced.trail.clone();
        let signature = match reduced.depends_on_layout {
            true => Signature::of_layout(original, trail),
            false => {
                let routes = if reduced.interrupted { Vec::new() } else { session.routes(&reduced.case, failure)? };
                Signature::of(&reduced.case, trail, routes.into_iter().next())
            }
        };
        Ok(Self::new(signature, Exemplar::new(&reduced.case, original, failure, reduced.runs), found_after))
    }
}

impl<'a> Triage<'a> {
    /// Starts with nothing recognised.
    pub fn new(memo: &'a Memo, budget: Option<usize>) -> Self {
        Self { memo, budget, known: FxHashMap::default(), reduced: Vec::new() }
    }

    /// Counts a failing program in `results`. Gives none, and counts nothing, if it fails only in a batch.
    pub fn file(
        &mut self,
        sessions: &mut [Box<dyn Session + '_>],
        report: Report,
        results: &mut Results,
    ) -> Result<Option<Lesson>> {
        let look = self.look(&mut *sessions[0], report)?;
        let is_telling = !look.trail.mechanisms.is_empty() || look.trail.defect.is_some();
        let id = match self.known.get(&look) {
            Some(known) if self.budget.is_none() || (is_telling && known.is_trusted()) => known.id.clone(),
            _ => match self.investigate(sessions, report, &look.trail, results)? {
                Some(id) => id,
                None => return Ok(None),
            },
        };
        if !results.findings[&id].signature.flaky {
            let known = self.known.entry(look).or_default();
            *known = Acquaintance { times: if known.id == id { known.times + 1 } else { 1 }, id: id.clone() };
        }
        let finding = results.findings.get_mut(&id).expect("a recognised finding has been filed");
        finding.count += 1;
        finding.inputs.extend(report.name.map(str::to_owned));
        if finding.examples.len() < Finding::EXAMPLES {
            finding.examples.insert(report.index, report.case.source().into_owned());
        }
        results.failing += 1;
        Ok(Some(if finding.count == 1 { Lesson::NewFinding } else { Lesson::KnownFinding }))
    }

    fn look(&self, session: &mut dyn Session, Report { case, failure, .. }: Report) -> Result<Look> {
        let mut trail = Trail::of(case, failure);
        trail.mechanisms = trail.mechanisms.first().into_iter().collect();
        if self.budget.is_none()
            || trail.blame != Blame::Lowering
            || !matches!(trail.oracle, Oracle::Output | Oracle::Ssa)
        {
            return Ok(Look { trail, routes: Vec::new(), suspects: [false; 2] });
        }
        // A mechanism that only one kind of code can have needs no route to tell it from others.
        let mut routes = if trail.mechanisms.first().is_some_and(Mechanism::is_of_any_route) {
            Vec::new()
        } else {
            session.routes(case, failure)?
        };
        routes.sort();
        routes.dedup();
        let features = Features::of(&case.program);
        let suspects =
            [Feature::Shadowing, Feature::Not].map(|feature| features.has(feature) && trail.mechanisms.is_empty());
        Ok(Look { trail, routes, suspects })
    }

    fn investigate(
        &mut self,
        sessions: &mut [Box<dyn Session + '_>],
        report: Report,
        trail: &Trail,
        results: &mut Results,
    ) -> Result<Option<String>> {
        let Report { case, failure, seconds, .. } = report;
        let as_it_is = |signature| Finding::new(signature, Exemplar::new(case, case, failure, 0), seconds);
        // Unreduced, a program from a batch is run alone only if it comes to stand for its finding.
        let is_deferred = failure.batched && self.budget.is_none();
        let finding = if !is_deferred && !sessions[0].repeats(case, failure)? {
            if failure.batched && !sessions[0].repeats(case, failure)? {
                return Ok(None);
            }
            as_it_is(Signature { flaky: true, ..Signature::unreduced(Trail::undiagnosed(failure), None) })
        } else if let Some(budget) = self.budget {
            // The lowering of a batch can be right where that of the program alone is not, which shifts the blame.
            let alone = if failure.blame == Blame::Lowering { None } else { sessions[0].examine(case)?.failure() };
            let report = Report { failure: alone.as_ref().unwrap_or(failure), ..report };
            self.reduce(&mut Reducer { sessions, memo: self.memo, budget }, report, results)?
        } else {
            as_it_is(Signature::unreduced(trail.clone(), trail.routes.first().cloned()))
        };
        Ok(Some(file(results, finding)))
    }

    /// Reduces a program. Another bug that was met on the way is filed too, if the block has seen nothing like it.
    fn reduce(
        &mut self,
        reducer: &mut Reducer,
        Report { case, failure, seconds, .. }: Report,
        results: &mut Results,
    ) -> Result<Finding> {
        let (finding, mut strays) = self.finding_of(reducer, case, failure, seconds)?;
        strays.retain(|(_, stray)| self.reduced.iter().all(|known| !known.is_akin_to(stray)));
        if let Some((stray, _)) = strays.first()
            && let Some(other) = reducer.sessions[0].examine(stray)?.failure()
        {
            file(results, self.finding_of(reducer, stray, &other, seconds)?.0);
        }
        Ok(finding)
    }

    fn finding_of(
        &mut self,
        reducer: &mut Reducer,
        case: &Case,
        failure: &Failure,
        seconds: f64,
    ) -> Result<(Finding, Vec<(Case, Trail)>)> {
        let reduced = reducer.reduce(case, failure)?;
        if reduced.interrupted {
            return Err(Interrupted.into());
        }
        if self.reduced.iter().all(|known| !known.is_akin_to(&reduced.trail)) {
            self.reduced.push(reduced.trail.clone());
        }
        Ok((Finding::of_reduced(&mut *reducer.sessions[0], &reduced, case, failure, seconds)?, reduced.strays))
    }
}

fn file(results: &mut Results, finding: Finding) -> String {
    let id = finding.signature.id();
    results.add_finding(id.clone(), finding);
    id
}
