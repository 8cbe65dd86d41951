//! The passes, in the order in which they are tried.

use hakofuzz_lang::{Case, Program};

use crate::edit::Edit;
use crate::execution::Execution;
use crate::width::is_wide;
use crate::{canonical, cells, constructs, expressions, inlining, members, statements, structure};

/// Proposes edits of one kind.
pub(crate) type Pass = fn(&Program, &Execution) -> Vec<Edit>;

/// The programs that a pass is tried on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    All,
    /// Those beyond the core subset.
    Wider,
}

/// One round of passes. Large cuts come first, since they make every later test cheaper. Spellings and shadowing go
/// before anything else can come to depend on them, and constants late, since they change a program's shape least.
/// Arrays are the last resort.
pub(crate) const ROUND: [(Pass, Scope); 14] = [
    (canonical::spellings, Scope::All),
    (statements::removals, Scope::All),
    (constructs::plainer, Scope::Wider),
    (members::trimmings, Scope::Wider),
    (inlining::methods, Scope::Wider),
    (cells::locals, Scope::Wider),
    (structure::flattenings, Scope::All),
    (statements::variables, Scope::All),
    (expressions::simplifications, Scope::All),
    (structure::rearrangements, Scope::All),
    (expressions::constants, Scope::All),
    (canonical::operators, Scope::All),
    (canonical::order, Scope::All),
    (cells::arrays, Scope::Wider),
];

/// How many of those settle which statements and constructs are needed. They take about a third of a reduction's tests.
pub(crate) const ROUGH: usize = 8;

const MAX_NEIGHBOURS: usize = 2_000;

/// Sound programs that differ from `case` by one small edit, the closest first.
pub fn neighbours(case: &Case) -> Vec<Case> {
    let (source, execution) = (case.program.to_string(), Execution::of(case));
    let is_wide = is_wide(&case.program);
    let passes = ROUND.into_iter().filter(|&(_, scope)| scope == Scope::All || is_wide);
    let edits = passes.flat_map(|(pass, _)| pass(&case.program, &execution)).take(MAX_NEIGHBOURS);
    let mut neighbours: Vec<_> = edits
        .map(|edit| {
            let mut edited = edit.applied_to(&case.program);
            edited.drop_empty_boxes();
            edited.to_string()
        })
        .filter(|text| *text != source)
        .filter_map(|text| Case::parse(text, case.nearby_limits()).ok())
        .filter(|near| near.is_sound() && near.program.unsupported().count() <= case.program.unsupported().count())
        .filter(|near| near.output.is_empty() == case.output.is_empty())
        .collect();
    neighbours.sort_by_cached_key(|near| (near.source().len().abs_diff(source.len()), near.source().into_owned()));
    neighbours.dedup_by(|a, b| a.written == b.written);
    neighbours
}
