//! Predecessors, reachability and dominators (by the algorithm of Cooper, Harvey and Kennedy).

use crate::BlockId;
use crate::mir::Function;

const NONE: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
struct Node {
    successors: [Option<BlockId>; 2],
    /// Its place in reverse postorder, or `NONE` if it is unreachable.
    rank: u32,
    idom: u32,
    /// Its subtree of the dominator tree is the `size` preorder numbers from `first`.
    first: u32,
    size: u32,
    /// The next preorder number for a child.
    next: u32,
    /// Its predecessors are `preds[preds_at..][..preds_len]`.
    preds_at: u32,
    preds_len: u32,
}

/// The control-flow graph of a function. Its tables are reused by each [`Cfg::compute`].
#[derive(Debug, Default)]
pub struct Cfg {
    nodes: Vec<Node>,
    preds: Vec<BlockId>,
    order: Vec<BlockId>,
    stack: Vec<(BlockId, u8)>,
}

impl Cfg {
    /// The graph of a function.
    pub fn of(function: &Function) -> Self {
        let mut cfg = Self::default();
        cfg.compute(function);
        cfg
    }

    /// Becomes the graph of another function.
    pub fn compute(&mut self, function: &Function) {
        self.nodes.clear();
        self.nodes.extend(function.block_ids().map(|block| {
            let successors = function.successors(block);
            Node { successors, rank: NONE, idom: NONE, first: 0, size: 1, next: 1, preds_at: 0, preds_len: 0 }
        }));
        self.find_order(function.entry);
        self.find_predecessors();
        self.find_dominators(function.entry);
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.order
    }

    /// The blocks that jump to a block: reachable ones in reverse postorder, then the others.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        let node = &self.nodes[block.index()];
        &self.preds[node.preds_at as usize..][..node.preds_len as usize]
    }

    /// Whether there is an edge.
    #[inline]
    pub fn has_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.nodes[from.index()].successors.contains(&Some(to))
    }

    /// Whether control can get from the entry to a block.
    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes[block.index()].rank != NONE
    }

    /// The closest block that every path to `block` goes through first.
    pub(super) fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        Some(BlockId(self.nodes[block.index()].idom)).filter(|&idom| idom.0 != NONE && idom != block)
    }

    /// Whether both are reachable and every path to `block` goes through `dominator`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (outer, inner) = (&self.nodes[dominator.index()], &self.nodes[block.index()]);
        outer.rank != NONE && inner.rank != NONE && inner.first.wrapping_sub(outer.first) < outer.size
    }

    /// The sources of the back edges into a block.
    pub fn latches(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors(block).iter().copied().filter(move |&from| self.dominates(block, from))
    }

    /// Whether a block is the header of a loop.
    pub fn is_header(&self, block: BlockId) -> bool {
        self.latches(block).next().is_some()
    }

    fn find_order(&mut self, entry: BlockId) {
        self.order.clear();
        self.stack.push((entry, 2));
        self.nodes[entry.index()].rank = 0;
        while let Some((block, left)) = self.stack.last_mut() {
            if *left == 0 {
                self.order.push(*block);
                self.stack.pop();
                continue;
            }
            *left -= 1;
            if let Some(next) = self.nodes[block.index()].successors[usize::from(*left)]
                && self.nodes[next.index()].rank == NONE
            {
                self.nodes[next.index()].rank = 0;
                self.stack.push((next, 2));
            }
        }
        self.order.reverse();
        for (rank, block) in (0..).zip(&self.order) {
            self.nodes[block.index()].rank = rank;
        }
    }

    fn find_predecessors(&mut self) {
        for index in 0..self.nodes.len() {
            for to in self.nodes[index].successors.into_iter().flatten() {
                self.nodes[to.index()].preds_at += 1;
            }
        }
        let mut total = 0;
        for node in &mut self.nodes {
            total += std::mem::replace(&mut node.preds_at, total);
        }
        self.preds.resize(total as usize, BlockId(0));
        let mut link = |nodes: &mut [Node], from: BlockId| {
            for to in nodes[from.index()].successors.into_iter().flatten() {
                let node = &mut nodes[to.index()];
                self.preds[(node.preds_at + node.preds_len) as usize] = from;
                node.preds_len += 1;
            }
        };
        self.order.iter().for_each(|&from| link(&mut self.nodes, from));
        for index in 0..self.nodes.len() {
            if self.nodes[index].rank == NONE {
                link(&mut self.nodes, BlockId(index as u32));
            }
        }
    }

    fn find_dominators(&mut self, entry: BlockId) {
        self.nodes[entry.index()].idom = entry.0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.order[1..] {
                // Deepest first: each meet then goes on from the last, so a block with many edges costs one climb.
                let known = self.predecessors(block).iter().rev().filter(|from| self.nodes[from.index()].idom != NONE);
                let idom = known.map(|from| from.0).reduce(|a, b| self.meet(a, b)).unwrap_or(NONE);
                changed |= std::mem::replace(&mut self.nodes[block.index()].idom, idom) != idom;
            }
        }
        for block in self.order[1..].iter().rev() {
            let Node { idom, size, .. } = self.nodes[block.index()];
            self.nodes[idom as usize].size += size;
        }
        for block in &self.order[1..] {
            let Node { idom, size, .. } = self.nodes[block.index()];
            let first = self.nodes[idom as usize].next;
            self.nodes[idom as usize].next += size;
            (self.nodes[block.index()].first, self.nodes[block.index()].next) = (first, first + 1);
        }
    }

    #[inline]
    fn meet(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            let (left, right) = (&self.nodes[a as usize], &self.nodes[b as usize]);
            if left.rank > right.rank { a = left.idom } else { b = right.idom }
        }
        a
    }
}
