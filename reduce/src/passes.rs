//! The passes, in the order in which they are tried.

use hakofuzz_lang::{Case, Program};

use crate::edit::Edit;
use crate::execution::Execution;
use crate::{canonical, expressions, statements, structure};

/// Proposes edits of one kind.
pub(crate) type Pass = fn(&Program, &Execution) -> Vec<Edit>;

/// Large cuts come first, since they make every later test cheaper. Spellings and shadowing go before anything
/// else can come to depend on them, and constants last, since they change a program's shape least.
pub(crate) const PASSES: [Pass; 9] = [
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

const MAX_NEIGHBOURS: usize = 2_000;

/// Sound programs that differ from `case` by one small edit, the closest first.
pub fn neighbours(case: &Case) -> Vec<Case> {
    let (source, execution) = (case.program.to_string(), Execution::of(case));
    let edits = PASSES.iter().flat_map(|pass| pass(&case.program, &execution)).take(MAX_NEIGHBOURS);
    let mut neighbours: Vec<_> = edits
        .map(|edit| {
            let mut edited = edit.applied_to(&case.program);
            edited.drop_empty_boxes();
            edited.to_string()
        })
        .filter(|text| *text != source)
        .filter_map(|text| Case::parse(text, case.nearby_limits()).ok())
        .filter(|near| near.is_sound() && near.output.is_empty() == case.output.is_empty())
        .collect();
    neighbours.sort_by_cached_key(|near| (near.source().len().abs_diff(source.len()), near.source().into_owned()));
    neighbours.dedup_by(|a, b| a.written == b.written);
    neighbours
}
