//! Iterated dominance frontiers, at a cost that follows the size of the answer.
//!
//! The frontier of a block is where edges lead from its subtree of the dominator tree to blocks no
//! deeper than itself. With the edges sorted by the preorder of their sources, a subtree's edges
//! are a range, and a tree of minima finds the shallow ones. No frontier is ever stored, since
//! all of them together can be quadratic.

use std::ops::Range;

use irpad_ir::{Block, Body, DomTree, IdMap};

/// The depth of an edge that the current query has already followed.
const TAKEN: u32 = u32::MAX;

/// Where a reachable block stands in the dominator tree.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The blocks that it dominates are `first..end` in preorder, and it is the first.
    pub first: u32,
    pub end: u32,
    pub depth: u32,
}

pub struct Frontiers {
    places: IdMap<Block, Option<Place>>,
    /// For each place in preorder, and one more, the number of its first edge.
    first_edges: Vec<usize>,
    targets: Vec<Block>,
    /// A binary tree with its root at 1. The second half holds the depth of each edge's target.
    least_depths: Vec<u32>,
    /// The same of maxima, to pass over the edges that lead too far up.
    greatest_depths: Vec<u32>,
    found: IdMap<Block, bool>,
}

impl Frontiers {
    pub fn new(body: &Body, tree: &DomTree) -> Self {
        let order: Vec<Block> = tree.preorder().collect();
        let mut places = IdMap::<Block, Option<Place>>::default();
        let (mut first_edges, mut targets) = (vec![0], Vec::new());
        for (first, &block) in (0..).zip(&order) {
            places[block] = Some(Place { first, end: first + 1, depth: tree.depth(block) });
            let is_join = |&target: &Block| tree.immediate_dominator(target) != Some(block);
            targets.extend(body.successors(block).filter(is_join));
            first_edges.push(targets.len());
        }
        for &block in order.iter().rev() {
            if let (Some(child), Some(parent)) = (places[block], tree.immediate_dominator(block))
                && let Some(parent) = &mut places[parent]
            {
                parent.end = parent.end.max(child.end);
            }
        }
        let mut least_depths = vec![TAKEN; targets.len()];
        least_depths.extend(targets.iter().map(|&target| tree.depth(target)));
        let mut greatest_depths = least_depths.clone();
        for node in (1..targets.len()).rev() {
            greatest_depths[node] = greatest_depths[2 * node].max(greatest_depths[2 * node + 1]);
            least_depths[node] = least_depths[2 * node].min(least_depths[2 * node + 1]);
        }
        Self {
            places,
            first_edges,
            targets,
            least_depths,
            greatest_depths,
            found: IdMap::default(),
        }
    }

    /// `None` for an unreachable block.
    pub fn place(&self, block: Block) -> Option<Place> {
        self.places[block]
    }

    /// The blocks where definitions in `blocks` meet, leaving out those above `least_depth` in the
    /// dominator tree.
    pub fn iterated(&mut self, mut blocks: Vec<Block>, least_depth: u32) -> Vec<Block> {
        let (mut frontier, mut taken, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(block) = blocks.pop() {
            let Some(Place { first, end, depth }) = self.places[block] else { continue };
            if depth < least_depth {
                continue;
            }
            self.cover(
                self.first_edges[first as usize]..self.first_edges[end as usize],
                &mut nodes,
            );
            while let Some(node) = nodes.pop() {
                let least = self.least_depths[node];
                if least > depth || self.greatest_depths[node] < least_depth {
                    continue;
                }
                let Some(edge) = node.checked_sub(self.targets.len()) else {
                    nodes.extend([2 * node, 2 * node + 1]);
                    continue;
                };
                taken.push((node, least));
                self.set_depth(node, TAKEN);
                let target = self.targets[edge];
                if !std::mem::replace(&mut self.found[target], true) {
                    frontier.push(target);
                    blocks.push(target);
                }
            }
        }
        taken.into_iter().for_each(|(leaf, depth)| self.set_depth(leaf, depth));
        frontier.iter().for_each(|&block| self.found[block] = false);
        frontier
    }

    /// Adds the few nodes that together stand for exactly these edges.
    fn cover(&self, edges: Range<usize>, nodes: &mut Vec<usize>) {
        let (mut low, mut high) =
            (edges.start + self.targets.len(), edges.end + self.targets.len());
        while low < high {
            nodes.extend((low % 2 == 1).then_some(low));
            nodes.extend((high % 2 == 1).then_some(high - 1));
            (low, high) = (low.div_ceil(2), high / 2);
        }
    }

    fn set_depth(&mut self, mut node: usize, mut depth: u32) {
        while node > 0 && self.least_depths[node] != depth {
            self.least_depths[node] = depth;
            depth = depth.min(self.least_depths[node ^ 1]);
            node /= 2;
        }
    }
}
