//! The passes, in the order in which they are tried.

use hakofuzz_lang::{Case, Program};

use crate::edit::Edit;
use crate::execution::Execution;
use crate::width::is_wide;
use crate::{canonical, cells, constructs, expressions, inlining, members, statements, structure};

/// Proposes edits of one kind.
pub(crate) type Pass = fn(&Program, &Execution) -> Vec<Edit>;

/// Large cuts come first, since they make every later test cheaper. Spellings and shadowing go before anything
/// else can come to depend on them, and constants last, since they change a program's shape least.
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

/// The passes for a program beyond the core subset. They run before [`PASSES`] gets to expressions.
const WIDER: [Pass; 4] = [constructs::plainer, members::trimmings, inlining::methods, cells::locals];
/// How many of [`PASSES`] come before those.
const BEFORE_WIDER: usize = 2;

/// One round of passes, each with whether it is only for wider programs. Arrays are the last resort.
pub(crate) fn round() -> impl Iterator<Item = (Pass, bool)> + Clone {
    let (early, late) = PASSES.split_at(BEFORE_WIDER);
    let tagged = |passes: &'static [Pass], is_wider| passes.iter().map(move |&pass| (pass, is_wider));
    tagged(early, false).chain(tagged(&WIDER, true)).chain(tagged(late, false)).chain(tagged(&[cells::arrays], true))
}

const MAX_NEIGHBOURS: usize = 2_000;

/// Sound programs that differ from `case` by one small edit, the closest first.
pub fn neighbours(case: &Case) -> Vec<Case> {
    let (source, execution) = (case.program.to_string(), Execution::of(case));
    let is_wide = is_wide(&case.program);
    let passes = round().filter(|&(_, is_wider)| is_wide || !is_wider);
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
