//! Hakorune's MIR and JoinIR: data, JSON, analyses and interpreters.

pub mod analysis;
mod compute;
mod inst;
pub mod joinir;
pub mod json;
pub mod mir;
mod simplify;

pub use inst::{BlockId, FunctionId, Inst, Op, PhiInput, Region, SelectorId, Unmodelled, ValueId};
