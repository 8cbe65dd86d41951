//! Loops and ifs, found by dominators. Block numbers say nothing: an edge to a lower number need not close a loop.

use super::Cfg;
use crate::BlockId;
use crate::mir::Function;

/// A natural loop.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Loop {
    /// The block that dominates the others.
    pub header: BlockId,
    /// The sources of its back edges.
    pub latches: Vec<BlockId>,
    /// Its blocks, those of nested loops included.
    pub blocks: Vec<BlockId>,
    /// The edges that leave it.
    pub exits: Vec<(BlockId, BlockId)>,
    /// 1 for an outermost loop.
    pub depth: usize,
}

/// A branch that is not the test of a loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct If {
    /// The block that ends in the branch.
    pub block: BlockId,
    /// Where control goes if the condition holds.
    pub then: BlockId,
    /// Where it goes if not.
    pub otherwise: BlockId,
    /// Where the arms meet again. None if one of them leaves, or if they meet only those of an outer branch.
    pub merge: Option<BlockId>,
}

/// The loops and ifs of a function, each in reverse postorder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Structure {
    /// The loops.
    pub loops: Vec<Loop>,
    /// The ifs.
    pub ifs: Vec<If>,
}

impl Structure {
    /// Finds the structure of a function.
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        // Outer loops come first, so this ends up naming each block's innermost loop.
        let mut innermost: Vec<Option<usize>> = vec![None; function.blocks.len()];
        let mut is_test = vec![false; function.blocks.len()];
        let mut loops: Vec<Loop> = Vec::new();
        for &header in cfg.reverse_postorder() {
            let latches: Vec<_> = cfg.latches(header).collect();
            if latches.is_empty() {
                continue;
            }
            let this = Some(loops.len());
            let depth = innermost[header.index()].map_or(1, |outer| loops[outer].depth + 1);
            innermost[header.index()] = this;
            let (mut blocks, mut pending) = (vec![header], latches.clone());
            while let Some(block) = pending.pop() {
                if cfg.is_reachable(block) && std::mem::replace(&mut innermost[block.index()], this) != this {
                    blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
            }
            blocks.sort();
            let leaving = |from: BlockId| {
                function.successors(from).into_iter().flatten().filter(|to| innermost[to.index()] != this)
            };
            let straight = std::iter::successors(Some(header), |&block| match function.successors(block) {
                [next, None] => next.filter(|&next| cfg.predecessors(next).len() == 1),
                _ => None,
            });
            if let Some(test) = straight.take(blocks.len()).last().filter(|&test| leaving(test).next().is_some()) {
                is_test[test.index()] = true;
            }
            let exits = blocks.iter().flat_map(|&from| leaving(from).map(move |to| (from, to))).collect();
            loops.push(Loop { header, latches, blocks, exits, depth });
        }

        let mut merges = vec![None; function.blocks.len()];
        for &block in cfg.reverse_postorder() {
            let forward = |from: &&BlockId| cfg.is_reachable(**from) && !cfg.dominates(block, **from);
            if let Some(branch) = cfg.immediate_dominator(block)
                && cfg.predecessors(block).iter().filter(forward).count() > 1
                && innermost[branch.index()].is_none_or(|inside| loops[inside].blocks.binary_search(&block).is_ok())
            {
                merges[branch.index()] = Some(block);
            }
        }
        let ifs = cfg.reverse_postorder().iter().filter(|block| !is_test[block.index()]).filter_map(|&block| {
            let [then, otherwise] = function.successors(block);
            Some(If { block, then: then?, otherwise: otherwise?, merge: merges[block.index()] })
        });
        Self { ifs: ifs.collect(), loops }
    }
}
