//! Which branches decide whether a block runs.
//!
//! Those are the branches with an edge into the block's subtree of post-dominators, from a block
//! that is no deeper in that tree. Listing them for each block can take quadratic room, so each
//! edge is kept once, and handed out once.

use std::ops::Range;

use irpad_ir::{Block, Body, IdMap, Op, PostDomTree};

pub struct ControlDependence {
    post_dominators: PostDomTree,
    /// The sources of all edges, in the tree's preorder of their targets.
    sources: Vec<Block>,
    /// The edges into each block's subtree, until they are asked for.
    edges: IdMap<Block, Range<usize>>,
    /// A segment tree of the least depth among the sources that are left. Node 1 is its root.
    least_depth: Vec<u32>,
    /// The fewest edges from each block to an end of the function.
    distance: IdMap<Block, Option<u32>>,
}

impl ControlDependence {
    pub fn of(body: &Body) -> Self {
        let post_dominators = PostDomTree::of(body);
        let tree = &post_dominators.tree;
        let (mut sources, mut edges) = (Vec::new(), IdMap::<Block, Range<usize>>::default());
        for block in tree.preorder().skip(1) {
            let start = sources.len();
            sources.extend(body.predecessors(block));
            edges[block] = start..sources.len();
        }
        for block in tree.preorder().rev() {
            if let Some(parent) = tree.immediate_dominator(block) {
                edges[parent].end = edges[parent].end.max(edges[block].end);
            }
        }
        let leaves = sources.len().next_power_of_two();
        let mut least_depth = vec![u32::MAX; 2 * leaves];
        for (leaf, &source) in least_depth[leaves..].iter_mut().zip(&sources) {
            *leaf = tree.depth(source);
        }
        for node in (1..leaves).rev() {
            least_depth[node] = least_depth[2 * node].min(least_depth[2 * node + 1]);
        }
        Self { post_dominators, sources, edges, least_depth, distance: distances_to_the_end(body) }
    }

    /// Hands over the deciders of `block`, but for the edges that an earlier call has used.
    pub fn take_deciders(&mut self, block: Block, take: &mut dyn FnMut(Block)) {
        let wanted = std::mem::take(&mut self.edges[block]);
        if !wanted.is_empty() {
            let depth = self.post_dominators.tree.depth(block);
            self.search(1, 0..self.least_depth.len() / 2, &wanted, depth, take);
        }
    }

    fn search(
        &mut self,
        node: usize,
        span: Range<usize>,
        wanted: &Range<usize>,
        depth: u32,
        take: &mut dyn FnMut(Block),
    ) {
        if self.least_depth[node] > depth || span.end <= wanted.start || wanted.end <= span.start {
            return;
        }
        self.least_depth[node] = if span.len() == 1 {
            take(self.sources[span.start]);
            u32::MAX
        } else {
            let middle = span.start.midpoint(span.end);
            self.search(2 * node, span.start..middle, wanted, depth, take);
            self.search(2 * node + 1, middle..span.end, wanted, depth, take);
            self.least_depth[2 * node].min(self.least_depth[2 * node + 1])
        };
    }

    /// The blocks that no `ret` post-dominates.
    pub fn blocks_that_may_not_return(&self, body: &Body) -> Vec<Block> {
        let PostDomTree { root, tree } = &self.post_dominators;
        let mut returns = false;
        let blocks = tree.preorder().skip(1).filter(|&block| {
            if tree.immediate_dominator(block) == Some(*root) {
                returns = body.terminator(block).is_some_and(|end| body.op(end) == Op::Ret);
            }
            !returns
        });
        blocks.collect()
    }

    /// A successor that makes no new endless loop if `block` always takes it.
    pub fn nearest_to_the_end(&self, body: &Body, block: Block) -> Block {
        let distance = |&successor: &Block| self.distance[successor].unwrap_or(u32::MAX);
        body.successors(block).min_by_key(distance).expect("a branch")
    }
}

fn distances_to_the_end(body: &Body) -> IdMap<Block, Option<u32>> {
    let ends = body.blocks().filter(|&block| body.successors(block).next().is_none());
    let mut pending: std::collections::VecDeque<_> = ends.map(|block| (block, 0)).collect();
    let mut distance = IdMap::<Block, Option<u32>>::default();
    while let Some((block, steps)) = pending.pop_front() {
        if distance[block].is_none() {
            distance[block] = Some(steps);
            pending.extend(body.predecessors(block).map(|above| (above, steps + 1)));
        }
    }
    distance
}
