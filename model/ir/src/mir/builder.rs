//! Builds a function from jumps that carry arguments, and turns those arguments into PHIs and Copies.

use hakofuzz_core::{List, Pool, Reset};

use super::Function;
use crate::{BlockId, Inst, Op, PhiInput, ValueId};

/// A place that can be jumped to. It gets a block with its first edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label(u32);

#[derive(Debug, Clone, Copy, Default)]
struct Target {
    block: Option<BlockId>,
    /// The first and last of its edges, which are chained.
    ends: Option<(u32, u32)>,
    phis: u32,
}

#[derive(Debug, Clone, Copy)]
struct Edge {
    from: BlockId,
    args: List<ValueId>,
    next: Option<u32>,
}

/// Builds one function at a time. After a terminator nothing can be emitted until a label is placed.
#[derive(Debug, Default)]
pub struct Builder {
    /// The function so far.
    pub function: Function,
    current: Option<BlockId>,
    targets: Vec<Target>,
    edges: Vec<Edge>,
    args: Pool<ValueId>,
}

impl Builder {
    /// Starts a new function at its entry block.
    pub fn start(&mut self) {
        self.function.reset();
        self.targets.clear();
        self.edges.clear();
        self.args.clear();
        self.current = Some(self.new_block());
    }

    /// The open block, or none if control cannot get here.
    #[inline]
    pub fn current(&self) -> Option<BlockId> {
        self.current
    }

    /// Appends an instruction to the open block.
    #[inline]
    pub fn push(&mut self, dst: Option<ValueId>, op: Op) {
        if let Some(block) = self.current {
            self.function[block].push(Inst { dst, op });
        }
    }

    /// Makes a label.
    #[inline]
    pub fn label(&mut self) -> Label {
        self.targets.push(Target::default());
        Label(self.targets.len() as u32 - 1)
    }

    /// Ends the open block with a jump.
    #[inline]
    pub fn jump(&mut self, label: Label, args: impl IntoIterator<Item = ValueId>) {
        if let Some(target) = self.edge(label, args) {
            self.push(None, Op::Jump(target));
            self.current = None;
        }
    }

    /// Jumps if the truth of `condition` is `when`, and otherwise goes on in a new block.
    #[inline]
    pub fn jump_if(&mut self, condition: ValueId, when: bool, label: Label, args: impl IntoIterator<Item = ValueId>) {
        if let Some(target) = self.edge(label, args) {
            let next = self.new_block();
            let (then, otherwise) = if when { (target, next) } else { (next, target) };
            self.push(None, Op::Branch(condition, then, otherwise));
            self.current = Some(next);
        }
    }

    /// Ends the open block with a return.
    #[inline]
    pub fn ret(&mut self, value: Option<ValueId>) {
        self.push(None, Op::Return(value));
        self.current = None;
    }

    /// Opens a label's block, if anything has jumped to it, and defines its parameters: by Copies if there is one
    /// edge and else by PHIs. A `header` may get more edges later, so it always has PHIs.
    #[inline]
    pub fn place(&mut self, label: Label, params: impl IntoIterator<Item = ValueId>, header: bool) {
        let target = &mut self.targets[label.0 as usize];
        self.current = target.block;
        let (Some(block), Some((first, last))) = (target.block, target.ends) else { return };
        let insts = &mut self.function[block];
        if first == last && !header {
            for (param, &arg) in params.into_iter().zip(&self.args[self.edges[first as usize].args]) {
                insts.push(Inst { dst: Some(param), op: Op::Copy(arg) });
            }
        } else {
            insts.extend(params.into_iter().map(|param| Inst { dst: Some(param), op: Op::Phi(List::EMPTY) }));
            target.phis = insts.len() as u32;
        }
    }

    /// Gives every PHI its inputs, now that all edges are known.
    pub fn finish(&mut self) {
        for target in &self.targets {
            let (Some(block), Some((first, _))) = (target.block, target.ends) else { continue };
            for position in 0..target.phis as usize {
                let edges = std::iter::successors(Some(&self.edges[first as usize]), |edge| {
                    edge.next.map(|next| &self.edges[next as usize])
                });
                let inputs = edges
                    .filter_map(|edge| Some(PhiInput { from: edge.from, value: *self.args[edge.args].get(position)? }));
                self.function[block][position].op = Op::Phi(self.function.inputs.add(inputs));
            }
        }
    }

    #[inline]
    fn new_block(&mut self) -> BlockId {
        self.function.blocks.add();
        BlockId(self.function.blocks.len() as u32 - 1)
    }

    #[inline]
    fn edge(&mut self, label: Label, args: impl IntoIterator<Item = ValueId>) -> Option<BlockId> {
        let index = self.edges.len() as u32;
        self.edges.push(Edge { from: self.current?, args: self.args.add(args), next: None });
        let mut target = self.targets[label.0 as usize];
        match &mut target.ends {
            Some((_, last)) => self.edges[std::mem::replace(last, index) as usize].next = Some(index),
            None => (target.block, target.ends) = (Some(self.new_block()), Some((index, index))),
        }
        self.targets[label.0 as usize] = target;
        target.block
    }
}
