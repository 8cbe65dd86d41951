//! The control flow of a finding, as it is stored.

use hakofuzz_ir::json::{read_mir, write_mir};
use hakofuzz_ir::mir::{MAX_DRAWN_BLOCKS, Module};
use hakofuzz_ir::{BlockId, FunctionId};
use hakofuzz_oracles::Place;
use serde::{Deserialize, Serialize};

/// A function's control flow, with the place that goes wrong. It is stored as MIR and drawn when a page is written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// MIR JSON whose first function is the one to draw.
    mir: String,
    /// The index of the faulty block, and of the source of the faulty edge.
    block: Option<u32>,
    from: Option<u32>,
}

impl Graph {
    /// The graph of one function, unless it is too large to draw.
    pub(crate) fn of(mir: &Module, function: FunctionId, fault: Option<Place>) -> Option<Self> {
        (mir.functions[function.index()].blocks.len() <= MAX_DRAWN_BLOCKS).then(|| Self {
            mir: write_mir(&mir.rooted_at(function)),
            block: fault.map(|place| place.block.0),
            from: fault.and_then(|place| place.from).map(|from| from.0),
        })
    }

    /// The drawing.
    pub fn to_svg(&self) -> Option<String> {
        let mir = read_mir(&self.mir).ok()?;
        mir.to_svg(mir.functions.first()?, self.block.map(|block| (self.from.map(BlockId), BlockId(block))))
    }
}
