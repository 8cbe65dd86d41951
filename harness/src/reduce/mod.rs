//! One reducer for every oracle and target, working on the syntax tree.
//!
//! Passes propose edits, and an edit is kept if the program gets smaller and still fails with the same [`Trail`].
//! The passes run in rounds until none makes progress, so reducing a result again changes nothing.
//!
//! A compiler run costs a thousand times what the reference does, so as much as possible is settled in process.
//! A candidate must parse, finish and rest on nothing doubtful, and the mechanism that explains the failure must
//! still be able to affect it. Edits that pass those tests are tried several at a time.

mod canonical;
mod expressions;
mod profile;
mod size;
mod statements;
mod structure;

use std::sync::Mutex;

use anyhow::Result;
use hakofuzz_lang::Program;
use hakofuzz_oracles::Oracle;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use profile::Profile;
use size::Size;

use crate::target::Session;
use crate::target::hakorune::is_shape_specific;
use crate::triage::{Mechanisms, Trail};
use crate::{Blame, Case, Failure, Run, Verdict, interrupt};

type Edit = Box<dyn Fn(&mut Program)>;
type Pass = fn(&Program, &Profile) -> Vec<Edit>;

/// Large cuts come first, since they make every later test cheaper. Spellings and shadowing go before anything
/// else can come to depend on them, and constants last, since they change the fewest routes.
const PASSES: [Pass; 9] = [
    canonical::spellings,
    statements::removals,
    structure::flattenings,
    statements::variables,
    expressions::simplifications,
    structure::rearrangements,
    expressions::constants,
    canonical::operators,
    canonical::order,
];

/// The compiler runs that one reduction may take, unless the user says otherwise.
pub const DEFAULT_BUDGET: usize = 1_000;

/// The undiagnosed trail of a failing program, and its wrong run if the failure shows in one.
type Seen = Option<(Trail, Option<Run>)>;

/// The verdicts on small programs that were tested before. Reductions of one bug end in the same programs, so
/// sharing this saves runs; it never changes a result.
#[derive(Debug, Default)]
pub struct Memo(Mutex<FxHashMap<u128, Seen>>);

impl Memo {
    const CAPACITY: usize = 50_000;

    fn get_or(&self, key: u128, test: impl FnOnce() -> Result<Seen>) -> Result<Seen> {
        let table = || self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(known) = table().get(&key) {
            return Ok(known.clone());
        }
        let seen = test()?;
        let mut table = table();
        if table.len() == Self::CAPACITY {
            table.clear();
        }
        table.insert(key, seen.clone());
        Ok(seen)
    }
}

/// The result of a reduction.
#[derive(Debug, Clone)]
pub struct Reduced {
    /// The smallest program found.
    pub case: Case,
    /// Its trail.
    pub trail: Trail,
    /// How many candidates were put to the target.
    pub runs: usize,
    /// Whether the failure vanishes when the program is printed again, so that it is kept as written.
    pub depends_on_layout: bool,
    /// Whether the reduction was interrupted.
    pub interrupted: bool,
    /// Candidates that failed in another way, one for each trail.
    pub strays: Vec<(Case, Trail)>,
}

/// Reduces failing programs. With several sessions it tests candidates in parallel, to the same result.
pub struct Reducer<'a, 's> {
    /// At least one session of the target.
    pub sessions: &'a mut [Box<dyn Session + 's>],
    /// Verdicts that are known already.
    pub memo: &'a Memo,
    /// The most candidates to test.
    pub budget: usize,
}

impl Reducer<'_, '_> {
    /// Reduces a program that has failed. On an interruption, it gives the best so far.
    pub fn reduce(&mut self, case: &Case, failure: &Failure) -> Result<Reduced> {
        let reduced = self.search(case, failure, true)?;
        if reduced.interrupted || reduced.depends_on_layout {
            return Ok(reduced);
        }
        // The quick test looks at one stage only. In the rare case that the whole disagrees, test the whole.
        let Some(verdict) = interrupt::absorb(self.sessions[0].examine(&reduced.case))? else { return Ok(reduced) };
        let holds = |whole: &Failure| {
            Trail::undiagnosed(whole).is_akin_to(&reduced.trail) && (whole.is_visible() || !failure.is_visible())
        };
        if verdict.failure().as_ref().is_some_and(holds) {
            return Ok(reduced);
        }
        let thorough = self.search(case, failure, false)?;
        Ok(Reduced { runs: reduced.runs + thorough.runs, ..thorough })
    }

    fn search(&mut self, case: &Case, like: &Failure, quick: bool) -> Result<Reduced> {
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
            reducer: self,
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
                Ok(Some((Trail::undiagnosed(&failure), failure.wrong.filter(|_| shows))))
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

/// Programs that differ from `case` by one small edit, the closest first.
pub(crate) fn neighbours(case: &Case) -> Vec<Case> {
    let (source, profile) = (case.program.to_string(), Profile::of(case));
    let edits = PASSES.iter().flat_map(|pass| pass(&case.program, &profile)).take(2_000);
    let edited = edits.filter_map(|edit| {
        let mut program = case.program.clone();
        edit(&mut program);
        let text = Some(program.to_string()).filter(|text| *text != source)?;
        Case::parse(text, case.nearby_limits())
            .ok()
            .filter(|near| near.is_sound() && near.output.is_empty() == case.output.is_empty())
    });
    let mut neighbours: Vec<_> = edited.collect();
    neighbours.sort_by_cached_key(|near| (near.source().len().abs_diff(source.len()), near.source().into_owned()));
    neighbours.dedup_by(|a, b| a.written == b.written);
    neighbours
}
