//! Dominator trees, by the Semi-NCA algorithm: near-linear, and without recursion.

use std::sync::Arc;

use crate::{Block, Body, Id, IdMap};

/// Which blocks every path from the entry must pass through.
#[derive(Clone, Debug)]
pub struct DomTree(Arc<Tree>);

#[derive(Debug)]
struct Tree {
    /// The number of each reachable block in a depth-first walk of the CFG.
    numbers: IdMap<Block, Option<u32>>,
    /// By that number.
    nodes: Vec<Node>,
    /// The number of the node at each place.
    by_place: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    block: Block,
    dominator: u32,
    /// The nodes that it dominates have places `place..place + size`.
    place: u32,
    size: u32,
    depth: u32,
}

impl DomTree {
    /// The body keeps it until an edge changes, so asking again costs nothing.
    pub fn of(body: &Body) -> Self {
        let tree = body.analyses().dominators.get_or_init(|| Self::afresh(body));
        debug_assert!(tree.0.nodes == Tree::of(body).nodes, "a change of edges went unnoticed");
        tree.clone()
    }

    pub(crate) fn afresh(body: &Body) -> Self {
        Self(Arc::new(Tree::of(body)))
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.0.numbers[block].is_some()
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        let node = self.node(block)?;
        Some(self.0.nodes[node.dominator as usize].block).filter(|&dominator| dominator != block)
    }

    /// As in LLVM, a block dominates itself, and every block dominates an unreachable one.
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let Some(lower) = self.node(lower) else { return true };
        self.node(upper).is_some_and(|upper| lower.place.wrapping_sub(upper.place) < upper.size)
    }

    /// The blocks that `block` immediately dominates.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> {
        let mut places = self.node(block).map_or(0..0, |it| it.place + 1..it.place + it.size);
        std::iter::from_fn(move || {
            let child = self.node_at(places.clone().next()?);
            places.start += child.size;
            Some(child.block)
        })
    }

    /// The reachable blocks, each directly followed by all that it dominates.
    pub fn preorder(&self) -> impl DoubleEndedIterator<Item = Block> {
        (0..self.0.nodes.len() as u32).map(|place| self.node_at(place).block)
    }

    /// How many other blocks dominate it; 0 for an unreachable one.
    pub fn depth(&self, block: Block) -> u32 {
        self.node(block).map_or(0, |node| node.depth)
    }

    fn node_at(&self, place: u32) -> &Node {
        &self.0.nodes[self.0.by_place[place as usize] as usize]
    }

    fn node(&self, block: Block) -> Option<&Node> {
        Some(&self.0.nodes[self.0.numbers[block]? as usize])
    }
}

/// Which blocks every path to the function's end must pass through. The root is no block of the
/// function: it follows each block without successors, and each from which no such block is reached.
pub struct PostDomTree {
    pub root: Block,
    pub tree: DomTree,
}

impl PostDomTree {
    pub fn of(body: &Body) -> Self {
        let root = Block::from_index(body.blocks().map(Id::index).max().map_or(0, |last| last + 1));
        let mut pending: Vec<Block> =
            body.blocks().filter(|&block| body.successors(block).next().is_none()).collect();
        let mut goes_on = IdMap::<Block, bool>::default();
        while let Some(block) = pending.pop() {
            let above = body.predecessors(block);
            pending.extend(above.filter(|&it| !std::mem::replace(&mut goes_on[it], true)));
        }
        let tree = Tree::of_graph(
            root,
            |block| {
                let is_root = block == root;
                let ends = is_root.then(|| body.blocks().filter(|&it| !goes_on[it]));
                let above = (!is_root).then(|| body.predecessors(block));
                ends.into_iter().flatten().chain(above.into_iter().flatten())
            },
            |block| body.successors(block).chain((!goes_on[block]).then_some(root)),
        );
        Self { root, tree: DomTree(Arc::new(tree)) }
    }
}

impl Tree {
    fn of(body: &Body) -> Self {
        Self::of_graph(body.entry(), |it| body.successors(it).rev(), |it| body.predecessors(it))
    }

    fn of_graph<S: Iterator<Item = Block>, P: Iterator<Item = Block>>(
        root: Block,
        successors: impl Fn(Block) -> S,
        predecessors: impl Fn(Block) -> P,
    ) -> Self {
        let mut tree = Self { numbers: IdMap::default(), nodes: Vec::new(), by_place: Vec::new() };
        tree.number_depth_first(root, successors);
        let semi = tree.semidominators(predecessors);
        for (number, &semi) in semi.iter().enumerate().skip(1) {
            let mut dominator = tree.nodes[number].dominator;
            while dominator > semi {
                dominator = tree.nodes[dominator as usize].dominator;
            }
            tree.nodes[number].dominator = dominator;
        }
        tree.assign_places();
        tree
    }

    /// Leaves each node's parent in the walk as its dominator.
    fn number_depth_first<S: Iterator<Item = Block>>(
        &mut self,
        root: Block,
        successors: impl Fn(Block) -> S,
    ) {
        let mut stack = vec![(root, 0)];
        while let Some((block, parent)) = stack.pop() {
            if self.numbers[block].is_none() {
                let number = self.nodes.len() as u32;
                self.numbers[block] = Some(number);
                self.nodes.push(Node { block, dominator: parent, place: 0, size: 1, depth: 0 });
                stack.extend(successors(block).map(|successor| (successor, number)));
            }
        }
    }

    fn semidominators<P: Iterator<Item = Block>>(
        &self,
        predecessors: impl Fn(Block) -> P,
    ) -> Vec<u32> {
        let mut semi: Vec<u32> = (0..self.nodes.len() as u32).collect();
        // The least semidominator on the way from each node up to its `ancestor`.
        let mut least = semi.clone();
        let mut ancestor: Vec<usize> = self.nodes.iter().map(|n| n.dominator as usize).collect();
        let mut path = Vec::new();
        for number in (1..self.nodes.len()).rev() {
            let predecessors = predecessors(self.nodes[number].block);
            for predecessor in predecessors.filter_map(|block| self.numbers[block]) {
                let mut top = predecessor as usize;
                while top > number {
                    path.push(top);
                    top = ancestor[top];
                }
                let mut least_above = u32::MAX;
                while let Some(node) = path.pop() {
                    least_above = least_above.min(least[node]);
                    (least[node], ancestor[node]) = (least_above, top);
                }
                semi[number] = semi[number].min(least_above).min(predecessor);
            }
            least[number] = semi[number];
        }
        semi
    }

    /// A dominator's number is below those of its children, so two sweeps replace a tree walk.
    fn assign_places(&mut self) {
        for number in (1..self.nodes.len()).rev() {
            let Node { dominator, size, .. } = self.nodes[number];
            self.nodes[dominator as usize].size += size;
        }
        let mut next_free = vec![1; self.nodes.len()];
        self.by_place = vec![0; self.nodes.len()];
        for number in 1..self.nodes.len() {
            let dominator = self.nodes[number].dominator as usize;
            let depth = self.nodes[dominator].depth + 1;
            let node = &mut self.nodes[number];
            (node.place, node.depth) = (next_free[dominator], depth);
            next_free[dominator] += node.size;
            next_free[number] = node.place + 1;
            self.by_place[node.place as usize] = number as u32;
        }
    }
}

/// The reachable blocks, each before its successors except along back edges.
pub fn reverse_post_order(body: &Body) -> Vec<Block> {
    let order = body.analyses().order.get_or_init(|| order_afresh(body).into());
    debug_assert!(**order == order_afresh(body), "a change of edges went unnoticed");
    order.to_vec()
}

fn order_afresh(body: &Body) -> Vec<Block> {
    let mut seen = IdMap::<Block, bool>::default();
    let mut order = Vec::new();
    seen[body.entry()] = true;
    let mut stack = vec![(body.entry(), body.successors(body.entry()))];
    while let Some((block, successors)) = stack.last_mut() {
        // Taking the last successor first leaves the first one earliest in the result.
        match successors.rfind(|&successor| !seen[successor]) {
            Some(successor) => {
                seen[successor] = true;
                stack.push((successor, body.successors(successor)));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::{DomTree, Tree, order_afresh, reverse_post_order};
    use crate::{Block, Body, InstData, Op, Origin, Position, Span, Type, Value};

    fn random_graph(rng: &mut fastrand::Rng) -> Body {
        let mut body = Body::default();
        let blocks: Vec<Block> =
            (0..rng.usize(1..14)).map(|_| body.create_block(None, Span::default())).collect();
        for &block in &blocks {
            body.place_block(block, None);
            let targets: Vec<Value> =
                (0..rng.usize(0..4)).map(|_| blocks[rng.usize(..blocks.len())].into()).collect();
            let data = InstData::new(Op::IndirectBr, Type::VOID);
            let branch = body.create(data, &targets, Origin::default());
            body.place(branch, Position::End(block));
        }
        body
    }

    fn reachable_without(body: &Body, avoided: Block) -> Vec<Block> {
        let (mut seen, mut stack) = (Vec::new(), vec![body.entry()]);
        while let Some(block) = stack.pop() {
            if block != avoided && !seen.contains(&block) {
                seen.push(block);
                stack.extend(body.successors(block));
            }
        }
        seen
    }

    #[test]
    fn what_a_body_keeps_is_right_after_any_edit() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let mut body = random_graph(&mut rng);
            let (blocks, insts) = (Vec::from_iter(body.blocks()), Vec::from_iter(body.inst_ids()));
            for _ in 0..20 {
                let [block, other] = [(); 2].map(|()| *rng.choice(&blocks).unwrap());
                let inst = *rng.choice(&insts).unwrap();
                match rng.u8(..8) {
                    0 => body.push_operand(inst, block.into()),
                    1 => body.truncate_operands(inst, 1),
                    2 => body.replace_all(block.into(), other.into()),
                    3 => body.place(inst, Position::End(block)),
                    4 => body.detach(inst),
                    5 => body.set_op(inst, if rng.bool() { Op::IndirectBr } else { Op::Freeze }),
                    6 => body.set_operands(inst, &[block.into(), other.into()]),
                    _ if block == other => {}
                    _ => {
                        body.unplace_block(block);
                        body.place_block(block, Some(other));
                    }
                }
                assert_eq!(reverse_post_order(&body), order_afresh(&body));
                assert_eq!(DomTree::of(&body).0.nodes, Tree::of(&body).nodes);
            }
        }
    }

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let body = random_graph(&mut rng);
            let tree = DomTree::of(&body);
            for upper in body.blocks() {
                let reached = reachable_without(&body, upper);
                let below = |&block: &Block| tree.immediate_dominator(block) == Some(upper);
                assert!(tree.children(upper).eq(tree.preorder().filter(below)));
                assert!(tree.children(upper).all(|it| tree.depth(it) == tree.depth(upper) + 1));
                for lower in body.blocks() {
                    assert_eq!(tree.dominates(upper, lower), !reached.contains(&lower));
                }
            }
        }
    }
}
