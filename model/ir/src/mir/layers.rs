//! A control-flow graph as a layered graph, in which every link goes down by exactly one layer.
//!
//! An edge has a waypoint in each layer that it passes, so that room is kept for it there. Edges that reach one
//! block from the same side share their waypoints: a hundred `break`s make one line, not a hundred.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::BlockId;

/// An edge of the graph.
#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    /// `T`, `F` or `T/F` if it leaves a branch, and else empty.
    pub label: &'static str,
}

/// The layered graph. Its first vertices are the blocks, and the others are waypoints.
pub(super) struct Layers {
    /// The layer of each vertex, counted from the top.
    pub layer_of: Vec<usize>,
    /// For each edge, its vertices from the top down, whichever way it points. A self loop has only one.
    pub chains: Vec<Vec<usize>>,
}

impl Layers {
    /// Puts each block just below all that come before it, leaving aside the edges that close a cycle.
    pub fn new(blocks: usize, entry: BlockId, edges: &[Edge]) -> Self {
        let finished = postorder_numbers(blocks, entry, edges);
        let downwards = |edge: &Edge| {
            let (from, to) = (edge.from.index(), edge.to.index());
            if finished[from] > finished[to] { (from, to) } else { (to, from) }
        };

        let mut spans: Vec<_> = edges.iter().filter(|edge| edge.from != edge.to).map(downwards).collect();
        spans.sort_by_key(|&(upper, _)| Reverse(finished[upper]));
        let mut layer_of = vec![0; blocks];
        for (upper, lower) in spans {
            layer_of[lower] = layer_of[lower].max(layer_of[upper] + 1);
        }

        let mut waypoints = FxHashMap::default();
        let mut chains = Vec::new();
        for edge in edges {
            let (upper, lower) = downwards(edge);
            let mut chain = vec![upper];
            for layer in layer_of[upper] + 1..layer_of[lower] {
                chain.push(*waypoints.entry((edge.to, layer)).or_insert_with(|| {
                    layer_of.push(layer);
                    layer_of.len() - 1
                }));
            }
            if lower != upper {
                chain.push(lower);
            }
            chains.push(chain);
        }
        Self { layer_of, chains }
    }

    /// Every link once, as its upper and its lower vertex.
    pub fn links(&self) -> BTreeSet<(usize, usize)> {
        self.chains.iter().flat_map(|chain| chain.array_windows().map(|&[upper, lower]| (upper, lower))).collect()
    }
}

/// Each block's place in postorder, searching from the entry and then from each block that is left.
fn postorder_numbers(blocks: usize, entry: BlockId, edges: &[Edge]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); blocks];
    for edge in edges {
        successors[edge.from.index()].push(edge.to.index());
    }
    let mut roots: Vec<_> = (0..blocks).collect();
    roots.sort_by_key(|&block| block != entry.index());

    let mut seen = vec![false; blocks];
    let mut numbers = vec![0; blocks];
    let mut count = 0;
    for root in roots {
        if seen[root] {
            continue;
        }
        seen[root] = true;
        let mut stack = vec![root];
        while let Some(&block) = stack.last() {
            if let Some(&next) = successors[block].iter().find(|&&next| !seen[next]) {
                seen[next] = true;
                stack.push(next);
            } else {
                stack.pop();
                numbers[block] = count;
                count += 1;
            }
        }
    }
    numbers
}
