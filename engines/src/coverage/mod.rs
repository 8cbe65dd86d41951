//! What runs inside a compiler that is built with `-C instrument-coverage`. No LLVM tool is needed to read that.

mod profile;
mod source_map;

pub use profile::Counters;
pub(crate) use profile::Layout;
pub use source_map::{Site, SourceMap};
