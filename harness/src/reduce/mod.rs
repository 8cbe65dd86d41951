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
mod memo;
mod profile;
mod search;
mod size;
mod statements;
mod structure;

use anyhow::Result;
use hakofuzz_lang::Program;

pub use memo::Memo;
use profile::Profile;

use crate::target::Session;
use crate::triage::Trail;
use crate::{Case, Failure, interrupt};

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
        let reduced = search::run(self, case, failure, true)?;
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
        let thorough = search::run(self, case, failure, false)?;
        Ok(Reduced { runs: reduced.runs + thorough.runs, ..thorough })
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
