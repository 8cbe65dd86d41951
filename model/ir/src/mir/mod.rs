//! MIR: functions of basic blocks in SSA form.
//!
//! The types can hold broken MIR, such as a block without a terminator or a value defined twice, since finding
//! that is the oracles' job. Only this is taken for granted: every block id is in range, and every value id that
//! is defined is below [`Function::value_count`].

mod builder;
mod draw;
mod interpret;
mod layers;
mod layout;
mod listing;
mod rooted;
mod selector;
mod svg;

use std::ops::{Index, IndexMut};

pub use builder::{Builder, Label};
pub use draw::MAX_DRAWN_BLOCKS;
use hakofuzz_core::{Pool, Recycler, Reset, Text, Texts, Type};
pub use interpret::{Interpreter, PhiOrder, Step};
pub use selector::Selector;

use crate::{BlockId, FunctionId, Inst, Op, PhiInput, Unmodelled, ValueId};

/// A program in MIR.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Module {
    /// The functions.
    pub functions: Recycler<Function>,
    /// The function that a run starts in.
    pub entry: Option<FunctionId>,
    /// The methods that are called by name.
    pub selectors: Vec<Selector>,
    /// Names and string constants.
    pub texts: Texts,
    /// The operations that were read but are not modelled.
    pub unknown: Vec<Unmodelled>,
}

impl Module {
    /// Whether the file that it was read from calls the extern with this name.
    pub fn calls_extern(&self, name: &str) -> bool {
        self.functions.iter().flat_map(|function| &function.externs).any(|&called| &self.texts[called] == name)
    }

    /// The function with this name.
    pub fn function_named(&self, name: &str) -> Option<FunctionId> {
        self.functions
            .iter()
            .position(|function| &self.texts[function.name] == name)
            .map(|index| FunctionId(index as u32))
    }
}

/// A function. Index it with a [`BlockId`] for that block's instructions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Function {
    /// Its name, in the module's texts.
    pub name: Text,
    /// Its parameters.
    pub params: Vec<ValueId>,
    /// The block that a call starts in.
    pub entry: BlockId,
    /// The instructions of each block.
    pub blocks: Recycler<Vec<Inst>>,
    /// Operand lists.
    pub lists: Pool<ValueId>,
    /// The inputs of PHIs.
    pub inputs: Pool<PhiInput>,
    /// One more than the highest value id.
    pub value_count: u32,
    /// The types that the lowering claims for values.
    pub hints: Vec<(ValueId, Type)>,
    /// For MIR that was read from a file, the number that each value had there.
    pub value_numbers: Vec<u32>,
    /// The same for blocks.
    pub block_numbers: Vec<u32>,
    /// For such MIR, the externs that it calls, whether or not they are modelled.
    pub externs: Vec<Text>,
}

impl Reset for Function {
    fn reset(&mut self) {
        self.name = Text::default();
        self.entry = BlockId(0);
        self.value_count = 0;
        self.params.clear();
        self.blocks.clear();
        self.lists.clear();
        self.inputs.clear();
        self.hints.clear();
        self.value_numbers.clear();
        self.block_numbers.clear();
        self.externs.clear();
    }
}

impl Function {
    /// The ids of all blocks.
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// Every instruction with its block.
    pub fn insts(&self) -> impl Iterator<Item = (BlockId, Inst)> {
        self.block_ids().flat_map(|block| self[block].iter().map(move |&inst| (block, inst)))
    }

    /// Every PHI: its block, its value and its inputs.
    pub fn phis(&self) -> impl Iterator<Item = (BlockId, ValueId, &[PhiInput])> {
        self.insts().filter_map(|(block, inst)| match inst.op {
            Op::Phi(inputs) => Some((block, inst.dst?, &self.inputs[inputs])),
            _ => None,
        })
    }

    /// The distinct blocks that a block's last instruction can go to.
    #[inline]
    pub fn successors(&self, block: BlockId) -> [Option<BlockId>; 2] {
        match self[block].last().map(|inst| inst.op) {
            Some(Op::Jump(target)) => [Some(target), None],
            Some(Op::Branch(_, then, otherwise)) => [Some(then), (otherwise != then).then_some(otherwise)],
            _ => [None, None],
        }
    }

    /// Takes the next value id.
    #[inline]
    pub fn new_value(&mut self) -> ValueId {
        self.value_count += 1;
        ValueId(self.value_count - 1)
    }

    /// The number under which users know a value.
    pub fn value_number(&self, value: ValueId) -> u32 {
        self.value_numbers.get(value.index()).copied().unwrap_or(value.0)
    }

    /// The number under which users know a block.
    pub fn block_number(&self, block: BlockId) -> u32 {
        self.block_numbers.get(block.index()).copied().unwrap_or(block.0)
    }
}

impl Index<BlockId> for Function {
    type Output = Vec<Inst>;

    #[inline]
    fn index(&self, block: BlockId) -> &Vec<Inst> {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockId> for Function {
    #[inline]
    fn index_mut(&mut self, block: BlockId) -> &mut Vec<Inst> {
        &mut self.blocks[block.index()]
    }
}
