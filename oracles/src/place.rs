//! Where in the MIR a rule is broken.

use hakofuzz_ir::{BlockId, FunctionId};

/// A block of a MIR function, or an edge into it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The function.
    pub function: FunctionId,
    /// The block.
    pub block: BlockId,
    /// The source of the edge, if an edge is at fault.
    pub from: Option<BlockId>,
}
