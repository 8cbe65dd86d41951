//! Hakorune's native back end: MIR JSON to LLVM IR to an executable.
//!
//! Upstream's own route spends nine tenths of its time on linking. So programs take a shortcut, which has the same
//! front end, `ny-llvmc`, LLVM and runtime, and loads each module into a host that was linked once.

mod backend;
mod engine;
mod messages;
mod refusal;
mod session;
mod shortcut;
mod toolchain;

pub use engine::Native;
