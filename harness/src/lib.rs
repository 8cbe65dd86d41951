//! A differential fuzzer for the loop and `if` lowering of the Hakorune compiler.
//!
//! A [`generate::Generator`] makes programs, a [`target::Engine`] compiles and runs them, a [`judge::Judge`] gives each
//! a verdict, and [`triage`] turns failures into findings. A [`campaign::Campaign`] does all of that in parallel, and
//! gives [`Results`]. The library installs no signal handler, panic hook or global thread pool.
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
pub mod audit;
pub mod cache;
pub mod campaign;
pub mod config;
pub mod distil;
pub mod files;
mod format;
pub mod fuzzing;
pub mod gate;
pub mod input;
pub mod locate;
pub mod promote;
pub mod report;
pub mod results;
pub mod retest;
pub mod sources;
pub mod store;
pub mod text;

pub use hakofuzz_core as runtime;
pub use hakofuzz_engines as target;
pub use hakofuzz_generate as generate;
pub use hakofuzz_ir as ir;
pub use hakofuzz_judge as judge;
pub use hakofuzz_lang as lang;
pub use hakofuzz_lang::Case;
pub use hakofuzz_lowering as lowering;
pub use hakofuzz_oracles as oracles;
pub use hakofuzz_triage as triage;
pub use hakofuzz_triage::{Exemplar, Finding};
pub use results::Results;
