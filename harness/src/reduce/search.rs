//! The search: which edits to try together, and which candidates still show the same bug.

use anyhow::Result;
use hakofuzz_core::Trap;
use hakofuzz_lang::Program;
use hakofuzz_oracles::Oracle;
use rayon::prelude::*;

use super::memo::Seen;
use super::profile::Profile;
use super::size::{self, Size};
use super::{Edit, PASSES, Pass, Reduced, Reducer, canonical};
use crate::target::Session;
use crate::target::hakorune::is_shape_specific;
use crate::triage::{Mechanisms, Trail};
use crate::{Blame, Case, Failure, Run, Verdict, interrupt};

/// How many bytes of an endless loop's output are compared.
const ENDLESS_OUTPUT: usize = 256;

/// Reduces a program. A `quick` search asks the target only as much as [`Session::retest`] needs.
pub(super) fn run(reducer: &mut Reducer, case: &Case, like: &Failure, quick: bool) -> Result<Reduced> {
    let trail = Trail::of(case, like);
    let best = Reduced {
        case: case.clone(),
        trail,
        runs: 0,
        depends_on_layout: false,
        interrupted: false,
        strays: Vec::new(),
    };
    let mut search = Search {
        reducer,
        like,
        quick,
        original: case,
        size: Size::of(&case.program),
        best,
        renames: false,
        focused: true,
        wrong: like.wrong.clone(),
        route: None,
    };
    search.best.interrupted = interrupt::absorb(search.rounds())?.is_none();
    Ok(search.best)
}

/// A program to test, and the tree that the remaining edits of its pass refer to.
struct Candidate {
    tree: Program,
    case: Case,
    size: Size,
    edits: usize,
    /// The index of the first edit after those that it took.
    next: usize,
}

struct Search<'a, 'r, 's> {
    reducer: &'a mut Reducer<'r, 's>,
    like: &'a Failure,
    quick: bool,
    original: &'a Case,
    best: Reduced,
    size: Size,
    /// Whether the failure survives standard names, which then every candidate gets.
    renames: bool,
    /// Whether candidates are picked for the most specific mechanism alone, which rules out the most.
    focused: bool,
    /// The wrong run of the best program.
    wrong: Option<Run>,
    /// The route to stay on. One for a single shape is left by most edits, and its bugs are the rare ones.
    route: Option<String>,
}

impl Search<'_, '_, '_> {
    fn rounds(&mut self) -> Result<()> {
        if self.like.blame == Blame::Lowering
            && let [route] = &self.reducer.sessions[0].routes(self.original, self.like)?[..]
        {
            self.route = is_shape_specific(route).then(|| route.clone());
        }
        if !self.restate(true)? && !self.restate(false)? {
            let printed = Case { written: None, ..self.original.clone() };
            self.best.depends_on_layout =
                printed.source() != self.original.source() && !self.reducer.sessions[0].repeats(&printed, self.like)?;
            return Ok(());
        }
        self.exhaust()?;
        if std::mem::take(&mut self.focused) && self.best.trail.mechanisms.iter().nth(1).is_some() {
            self.exhaust()?;
        }
        // A second reduction would start from every mechanism that fits the result, so this one ends with them.
        loop {
            let fitting = self.best.trail.clone().diagnosed(&self.best.case, self.wrong.as_ref(), Mechanisms::ALL);
            let is_settled = fitting == self.best.trail;
            self.best.trail = fitting;
            if is_settled || !self.exhaust()? {
                break;
            }
        }
        Ok(())
    }

    /// Runs the passes until none makes progress, and says whether any did.
    fn exhaust(&mut self) -> Result<bool> {
        let (before, mut idle) = (self.size.clone(), 0);
        for pass in PASSES.iter().cycle() {
            idle = if self.pass(*pass)? { 0 } else { idle + 1 };
            if self.best.runs >= self.reducer.budget
                || (idle == PASSES.len() && (self.renames || !self.restate(true)?))
            {
                break;
            }
            idle %= PASSES.len();
        }
        Ok(self.size != before)
    }

    /// Tries the program as the printer writes it, with standard names or with its own.
    fn restate(&mut self, renames: bool) -> Result<bool> {
        self.renames = renames;
        let restated = self.admit(self.best.case.program.clone());
        let holds = match restated {
            Some(candidate) => self.first_that_holds(vec![candidate])?.is_some(),
            None => false,
        };
        self.renames &= holds;
        Ok(holds)
    }

    /// Turns a tree into a candidate, unless it can be ruled out in process.
    fn admit(&self, tree: Program) -> Option<Candidate> {
        let text = if self.renames { canonical::with_standard_names(&tree).to_string() } else { tree.to_string() };
        let case = Case::parse(text, self.original.nearby_limits()).ok()?;
        let as_sound = |case: &Case| {
            case.end.as_ref().err() == self.original.end.as_ref().err()
                && case.usage.caveat == self.original.usage.caveat
        };
        let shows = self.like.lead.oracle != Oracle::Output
            || self.like.detail.is_some()
            || !case.output.is_empty()
            || case.usage.fuel > 1
            || case.usage.returned;
        let admitted = (case.is_sound() || as_sound(&case))
            && shows
            && (size::is_plainly_written(&case.program) || !size::is_plainly_written(&self.best.case.program));
        admitted.then(|| Candidate { size: Size::of(&case.program), tree, case, edits: 0, next: 0 })
    }

    /// Applies edits from `from` on, until `width` of them have been taken.
    fn propose(&self, tree: &Program, edits: &[Edit], from: usize, width: usize) -> Result<Option<Candidate>> {
        let mut best: Option<Candidate> = None;
        let suspects: Mechanisms =
            self.best.trail.mechanisms.iter().take(if self.focused { 1 } else { usize::MAX }).collect();
        for (index, edit) in edits.iter().enumerate().skip(from) {
            interrupt::check()?;
            let (base, size, taken) =
                best.as_ref().map_or((tree, &self.size, 0), |best| (&best.tree, &best.size, best.edits));
            let mut edited = base.clone();
            edit(&mut edited);
            let affected = |candidate: &Candidate| suspects.is_empty() || suspects.could_affect(&candidate.case);
            if let Some(candidate) =
                (edited != *base).then(|| self.admit(edited)).flatten().filter(|new| new.size < *size && affected(new))
            {
                best = Some(Candidate { edits: taken + 1, next: index + 1, ..candidate });
                if taken + 1 == width {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Runs one pass, and says whether it made progress.
    fn pass(&mut self, pass: Pass) -> Result<bool> {
        let mut tree = self.best.case.program.clone();
        let edits = pass(&tree, &Profile::of(&self.best.case));
        let (mut from, mut width, mut progress) = (0, if self.best.trail.mechanisms.is_empty() { 2 } else { 8 }, false);
        while self.best.runs < self.reducer.budget {
            // The candidates that would come next if each one failed.
            let mut candidates = Vec::new();
            while candidates.len() < self.reducer.sessions.len()
                && let Some(candidate) = self.propose(&tree, &edits, from, width)?
            {
                (from, width) = if candidate.edits == 1 { (candidate.next, 1) } else { (from, candidate.edits / 2) };
                candidates.push(candidate);
            }
            if candidates.is_empty() {
                break;
            }
            if let Some((taken, count, next)) = self.first_that_holds(candidates)? {
                (tree, from, width, progress) = (taken, next, 2 * count, true);
            }
        }
        Ok(progress)
    }

    fn stays_on_route(&mut self, case: &Case) -> Result<bool> {
        let Some(route) = &self.route else { return Ok(true) };
        self.best.runs += 1;
        Ok(self.reducer.sessions[0].routes(case, self.like)?.iter().all(|taken| taken == route))
    }

    /// Makes the first candidate that shows the bug the best, and gives its tree, its number of edits and its `next`.
    fn first_that_holds(&mut self, candidates: Vec<Candidate>) -> Result<Option<(Program, usize, usize)>> {
        let (like, quick, memo) = (self.like, self.quick, self.reducer.memo);
        let context = format!(
            "{quick} {} {} {} {:?} {:?} {}",
            like.part,
            like.needs_no_optimize,
            like.blame,
            like.mode,
            like.detail,
            like.is_visible()
        );
        let test = |(session, case): (&mut Box<dyn Session>, &Case)| {
            memo.get_or(xxhash_rust::xxh3::xxh3_128(format!("{context}\n{}", case.source()).as_bytes()), || {
                let verdict = if quick { session.retest(case, like)? } else { session.examine(case)? };
                let Verdict::Failed(failure) = verdict else { return Ok(None) };
                let shows = like.needs_no_optimize || !failure.needs_no_optimize;
                let (trail, mut wrong) = (Trail::undiagnosed(&failure), failure.wrong.filter(|_| shows));
                if let Some(Run { output, end: Err(Trap::Limit(_)) }) = &mut wrong {
                    *output = output[..output.floor_char_boundary(ENDLESS_OUTPUT)].to_owned();
                }
                Ok(Some((trail, wrong)))
            })
        };
        let cases: Vec<_> = candidates.iter().map(|candidate| &candidate.case).collect();
        let results: Vec<Seen> = match &mut *self.reducer.sessions {
            [only] => vec![test((only, cases[0]))?],
            several => several.par_iter_mut().zip(cases).map(test).collect::<Result<_>>()?,
        };
        for (candidate, seen) in candidates.into_iter().zip(results) {
            if self.best.runs >= self.reducer.budget.max(4) {
                break;
            }
            self.best.runs += 1;
            let Some((trail, wrong)) = seen.filter(|(_, wrong)| wrong.is_some() || like.wrong.is_none()) else {
                continue;
            };
            if !self.best.trail.leads_to(&trail) {
                if wrong.is_some() && self.best.strays.iter().all(|(_, known)| *known != trail) {
                    self.best.strays.push((candidate.case, trail));
                }
                continue;
            }
            let suspects = Some(self.best.trail.mechanisms).filter(|known| !known.is_empty());
            let trail = trail.diagnosed(&candidate.case, wrong.as_ref(), suspects.unwrap_or(Mechanisms::ALL));
            if (suspects.is_none() || !trail.mechanisms.is_empty()) && self.stays_on_route(&candidate.case)? {
                (self.best.case, self.best.trail, self.size, self.wrong) =
                    (candidate.case, trail, candidate.size, wrong);
                return Ok(Some((candidate.tree, candidate.edits, candidate.next)));
            }
        }
        Ok(None)
    }
}
