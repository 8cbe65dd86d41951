//! A differential fuzzer for the loop and `if` lowering of the Hakorune compiler.
//!
//! A [`generate::Generator`] makes programs, a [`target::Target`] gives each a [`Verdict`], and [`triage`] turns
//! failures into findings with the help of the [`reduce::Reducer`]. A [`campaign::Campaign`] does all of that in
//! parallel, and gives [`Results`].
//!
//! This plugs in another lowering as a target. It is the built-in one, followed by a pass with a bug:
//!
//! ```
//! use hakofuzz::campaign::{Campaign, Programs};
//! use hakofuzz::ir::Op;
//! use hakofuzz::lowering::{Allocator, Analysis, Lowerer};
//! use hakofuzz::runtime::BinOp;
//! use hakofuzz::target::Lowering;
//!
//! let target = Lowering::new("careless", |program| {
//!     let mut lowerer = Lowerer::new(Allocator::JoinSpace, None);
//!     lowerer.lower(program, &Analysis::of(program)).map_err(|full| full.to_string())?;
//!     let mut mir = lowerer.lowered().mir.clone();
//!     for inst in mir.functions.iter_mut().flat_map(|function| function.blocks.iter_mut().flatten()) {
//!         if let Op::Binary(BinOp::Sub, a, b) = inst.op {
//!             inst.op = Op::Binary(BinOp::Sub, b, a);
//!         }
//!     }
//!     Ok(mir)
//! });
//! let results = Campaign::new(&target, Programs::generated(1, 10)).run()?;
//! assert!(results.failing > 0);
//! assert!(results.findings.values().all(|finding| finding.exemplar.source.contains(" - ")));
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod analyze;
pub mod campaign;
mod case;
#[doc(hidden)]
pub mod cli;
pub mod features;
pub mod fuzzing;
pub mod gate;
pub mod generate;
pub mod input;
pub mod interrupt;
pub mod reduce;
pub mod report;
mod results;
mod shape;
pub mod target;
pub mod triage;
mod verdict;

pub use case::Case;
pub use hakofuzz_core as runtime;
pub use hakofuzz_ir as ir;
pub use hakofuzz_lang as lang;
pub use hakofuzz_lowering as lowering;
pub use hakofuzz_oracles as oracles;
pub use results::{Exemplar, Finding, Histogram, Refusal, Results};
pub use verdict::{Blame, Failure, Run, Verdict};

/// The version of every file format that hakofuzz writes.
pub const FORMAT: u32 = 1;

fn check_format(path: &std::path::Path, format: u32) -> Result<(), input::BadInput> {
    match format {
        FORMAT => Ok(()),
        _ => Err(input::BadInput::at(
            path,
            format_args!("this is format {format}, and this hakofuzz reads format {FORMAT}"),
        )),
    }
}
