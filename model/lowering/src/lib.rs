//! A model of Hakorune's JoinIR loop lowering, its two allocators and its historical faults.
//!
//! Code outside loops goes straight to MIR. Each outermost loop is planned, lowered to JoinIR, given a boundary
//! and merged into the MIR of its method. The two lowerings differ only in the [`Allocator`] of JoinIR ids.
//!
//! ```
//! use hakofuzz_lowering::{Allocator, Analysis, Lowerer};
//!
//! let program = hakofuzz_lang::parse("  local i = 0  loop(i < 3) { i = i + 1 }  print(i)")?;
//! let mut lowerer = Lowerer::new(Allocator::JoinSpace, None);
//! lowerer.lower(&program, &Analysis::of(&program))?;
//! assert_eq!(lowerer.lowered().fragments[0].boundary.join_inputs.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocator;
mod analysis;
mod boundary;
pub mod faults;
mod fragment;
mod host;
mod join_emitter;
mod merge;
mod plan;
mod typing;
mod walker;

pub use allocator::{Allocator, JoinValueSpace, SpaceError};
pub use analysis::Analysis;
pub use boundary::{Binding, Boundary, ExitBinding};
pub use fragment::{Fragment, Placement};
pub use host::{LowerError, Lowered, Lowerer};
pub use join_emitter::{EXIT, LOOP_STEP, MAIN};
pub use plan::{LoopPlan, Pattern};
