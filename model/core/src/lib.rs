//! The values, operators and outcomes that Hakorune source and IR share.
//!
//! The reference evaluator and the IR interpreters differ in how control and variables flow, which is what
//! hakofuzz tests. What `+` or `substring` computes is written once, here.

mod array;
mod builtin;
mod core_box;
mod float;
mod heap;
mod map;
mod object;
mod operator;
mod outcome;
mod pool;
mod recycler;
mod render;
mod stored;
mod string;
mod value;

pub use builtin::Builtin;
pub use core_box::CoreBox;
pub use float::Float;
pub use heap::Heap;
pub use operator::{BinOp, UnOp};
pub use outcome::{Caveat, End, Limit, Limits, Outcome, Returned, Trap};
pub use pool::{List, Pool, Text, Texts};
pub use recycler::{Recycler, Reset};
pub use value::{ArrayId, MapId, ObjectId, Type, Value};
