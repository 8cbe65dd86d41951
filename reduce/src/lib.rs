//! Makes a program smaller for as long as a predicate holds. It knows nothing of bugs or compilers.
//!
//! Passes propose edits of the syntax tree. A candidate must parse, finish in the reference evaluator and rest on
//! nothing doubtful before the predicate sees it. The passes run in rounds until none makes progress, so reducing a
//! result again changes nothing.
//!
//! ```
//! use hakofuzz_core::Limits;
//! use hakofuzz_lang::Case;
//!
//! let case = Case::parse("  local a = 3 print(a) print(a * 14)".to_owned(), Limits::DEFAULT)?;
//! let reduced = hakofuzz_reduce::reduce(&case, |candidate| candidate.output.contains("42"));
//! assert_eq!(reduced.source(), "static box Main {\n  main() {\n    print(42)\n  }\n}\n");
//! # Ok::<(), hakofuzz_lang::ParseError>(())
//! ```

mod calls;
mod canonical;
mod cells;
mod constructs;
mod copy;
mod edit;
mod execution;
mod expressions;
mod halves;
mod inlining;
mod lines;
mod matches;
mod members;
mod names;
mod passes;
mod plain;
mod predicate;
mod search;
mod size;
mod statements;
mod structure;
mod unreached;
mod width;

use hakofuzz_lang::Case;

pub use execution::Execution;
pub use lines::without_lines;
pub use names::is_standard_method_name;
pub use passes::neighbours;
pub use predicate::Predicate;
pub use search::Reduction;

/// The smallest program found for which `holds` is true, given that it is for `case`.
pub fn reduce(case: &Case, mut holds: impl FnMut(&Case) -> bool) -> Case {
    let mut reduction = Reduction::of(case);
    if reduction.reprint(&mut holds) == Ok(true) {
        let Ok(_) = reduction.shrink(&mut holds);
    }
    reduction.into_best()
}
