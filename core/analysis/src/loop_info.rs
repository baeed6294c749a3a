//! Natural loops: a header, and the blocks that it dominates and that lead back to it.
//!
//! A cycle that can be entered at several blocks is not a natural loop.

use std::ops::Index;

use irpad_ir::{Block, Body, DomTree, IdMap, Op, Value, reverse_post_order};
use tiny_sort::stable::sort_by_key;

/// The loops of a function, in near-linear time however deeply they nest. Unreachable blocks
/// are in no loop.
///
/// ```
/// let source = b"define void @f(i1 %c) {
///     entry: br label %outer
///     outer: br label %inner
///     inner: br i1 %c, label %inner, label %latch
///     latch: br i1 %c, label %outer, label %exit
///     exit: ret void
/// }";
/// let module = irpad_syntax::parse(source, Default::default()).module.unwrap();
/// let (_, body) = module.bodies().next().unwrap();
/// let blocks: Vec<_> = body.blocks().collect();
///
/// let loops = irpad_analysis::LoopInfo::of(body);
/// let inner = loops.loop_for(blocks[2]).unwrap();
/// let outer = loops.parent(inner).unwrap();
/// assert_eq!((outer.header(), &outer.latches[..]), (blocks[1], &blocks[3..4]));
/// assert_eq!((inner.depth, loops.blocks(outer).count()), (2, 3));
/// assert!(!loops.contains(outer, blocks[4]) && !loops.has_irreducible_cycle());
/// ```
pub struct LoopInfo {
    all: Vec<Loop>,
    innermost: IdMap<Block, Option<usize>>,
    /// The place of each block in reverse post-order.
    ranks: IdMap<Block, u32>,
    has_irreducible_cycle: bool,
}

/// A loop's place in [`LoopInfo::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(pub usize);

impl Index<LoopId> for LoopInfo {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.all[id.0]
    }
}

#[derive(Debug)]
pub struct Loop {
    /// 1 for an outermost loop.
    pub depth: u32,
    /// Those that are in no inner loop, in reverse post-order. The header is the first.
    pub own_blocks: Vec<Block>,
    /// With those of its inner loops.
    pub block_count: usize,
    /// The blocks of the loop that branch to its header, in reverse post-order.
    pub latches: Vec<Block>,
    parent: Option<usize>,
    /// Its place in the list of all loops, which its inner loops follow up to `end`.
    start: usize,
    end: usize,
}

impl Loop {
    pub fn header(&self) -> Block {
        self.own_blocks[0]
    }

    pub fn id(&self) -> LoopId {
        LoopId(self.start)
    }

    /// The latch, if there is only one.
    pub fn latch(&self) -> Option<Block> {
        if let [only] = self.latches[..] { Some(only) } else { None }
    }

    pub fn is_innermost(&self) -> bool {
        self.end == self.start + 1
    }

    /// Whether `other` is this loop or lies in it.
    pub fn encloses(&self, other: LoopId) -> bool {
        (self.start..self.end).contains(&other.0)
    }
}

impl LoopInfo {
    pub fn of(body: &Body) -> Self {
        Self::new(body, false)
    }

    /// Takes every cycle for a loop, as LLVM's `CycleInfo` does. The header is then its first
    /// block in reverse post-order, and need not dominate the others.
    pub fn of_cycles(body: &Body) -> Self {
        Self::new(body, true)
    }

    fn new(body: &Body, takes_all_cycles: bool) -> Self {
        let (order, dominators) = (reverse_post_order(body), DomTree::of(body));
        let mut ranks = IdMap::<Block, u32>::default();
        order.iter().zip(0..).for_each(|(&block, rank)| ranks[block] = rank);
        let may_head = |header, block| {
            ranks[header] <= ranks[block]
                && (takes_all_cycles || dominators.dominates(header, block))
        };
        let Nesting { is_header, enclosing } = Nesting::of(body, &dominators, &order, &may_head);
        // For each header, the number of loops and of blocks inside its loop.
        let mut inside = IdMap::<Block, (usize, usize)>::default();
        for &block in order.iter().rev() {
            if let Some(header) = enclosing[block] {
                inside[header].0 += inside[block].0 + usize::from(is_header[block]);
                inside[header].1 += inside[block].1 + 1;
            }
        }

        let mut innermost = IdMap::<Block, Option<usize>>::default();
        let (mut next_free, mut next_outermost) = (IdMap::<Block, usize>::default(), 0);
        let (mut depths, mut all) = (IdMap::<Block, u32>::default(), Vec::new());
        for &header in order.iter().filter(|&&block| is_header[block]) {
            let free = enclosing[header].map_or(&mut next_outermost, |outer| &mut next_free[outer]);
            let (start, (loops, blocks)) = (*free, inside[header]);
            let end = start + 1 + loops;
            *free = end;
            let depth = enclosing[header].map_or(0, |outer| depths[outer]) + 1;
            (next_free[header], depths[header]) = (start + 1, depth);
            innermost[header] = Some(start);
            let parent = enclosing[header].and_then(|outer| innermost[outer]);
            let (own_blocks, latches, block_count) = (Vec::new(), Vec::new(), blocks + 1);
            all.push(Loop { depth, own_blocks, block_count, latches, parent, start, end });
        }
        sort_by_key(&mut all, |found| found.start);
        let (mut is_seen, mut has_irreducible_cycle) = (IdMap::<Block, bool>::default(), false);
        for block in order {
            innermost[block] = innermost[block].or_else(|| innermost[enclosing[block]?]);
            if let Some(index) = innermost[block] {
                all[index].own_blocks.push(block);
            }
            is_seen[block] = true;
            for target in body.successors(block).filter(|&target| is_seen[target]) {
                has_irreducible_cycle |= !dominators.dominates(target, block);
                match innermost[target].filter(|_| may_head(target, block)) {
                    Some(index) if all[index].latches.last() == Some(&block) => {}
                    Some(index) => all[index].latches.push(block),
                    None => {}
                }
            }
        }
        Self { all, innermost, ranks, has_irreducible_cycle }
    }

    /// Whether some reachable cycle can be entered at more than one block.
    pub fn has_irreducible_cycle(&self) -> bool {
        self.has_irreducible_cycle
    }

    /// Whether one of [all cycles](Self::of_cycles) can be entered past its header.
    pub fn has_side_entry(&self, body: &Body, cycle: &Loop) -> bool {
        let is_entry = |block| body.predecessors(block).any(|it| !self.contains(cycle, it));
        self.has_irreducible_cycle && self.blocks(cycle).skip(1).any(is_entry)
    }

    /// The innermost loop that contains `block`.
    pub fn loop_for(&self, block: Block) -> Option<&Loop> {
        Some(&self.all[self.innermost[block]?])
    }

    /// The loops that contain `block`, innermost first.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = &Loop> {
        std::iter::successors(self.loop_for(block), |inner| self.parent(inner))
    }

    pub fn parent(&self, inner: &Loop) -> Option<&Loop> {
        Some(&self.all[inner.parent?])
    }

    /// The loop's own blocks, and then those of its inner loops.
    pub fn blocks(&self, outer: &Loop) -> impl Iterator<Item = Block> {
        self.nest(outer).iter().flat_map(|inner| &inner.own_blocks).copied()
    }

    /// Each loop before those inside it, and otherwise in the order of their headers.
    pub fn all(&self) -> &[Loop] {
        &self.all
    }

    /// `outer` and the loops inside it, at any depth.
    pub fn nest(&self, outer: &Loop) -> &[Loop] {
        &self.all[outer.start..outer.end]
    }

    pub fn contains(&self, outer: &Loop, block: Block) -> bool {
        self.innermost[block].is_some_and(|inner| outer.encloses(LoopId(inner)))
    }

    /// All blocks of the loop, in reverse post-order.
    pub fn blocks_in_order(&self, outer: &Loop) -> Vec<Block> {
        let mut blocks: Vec<Block> = self.blocks(outer).collect();
        if !outer.is_innermost() {
            sort_by_key(&mut blocks, |&block| self.ranks[block]);
        }
        blocks
    }

    /// Whether `value` is defined outside the loop.
    pub fn is_invariant(&self, body: &Body, outer: &Loop, value: Value) -> bool {
        let home = value.as_inst().and_then(|inst| body.block_of(inst));
        home.is_none_or(|block| !self.contains(outer, block))
    }

    /// The one block outside the loop that branches to its header.
    pub fn predecessor(&self, body: &Body, entered: &Loop) -> Option<Block> {
        let mut outside = body.predecessors(entered.header());
        let first = outside.find(|&block| !self.contains(entered, block))?;
        outside.all(|block| block == first || self.contains(entered, block)).then_some(first)
    }

    /// The [predecessor](Self::predecessor), if it does nothing but jump to the header.
    pub fn preheader(&self, body: &Body, entered: &Loop) -> Option<Block> {
        let only_jumps = |end| body.op(end) == Op::Br && body.operands(end).len() == 1;
        self.predecessor(body, entered).filter(|&it| body.terminator(it).is_some_and(only_jumps))
    }
}

#[derive(Default)]
struct Nesting {
    is_header: IdMap<Block, bool>,
    /// The header of the innermost loop around a block, other than a loop that the block heads.
    enclosing: IdMap<Block, Option<Block>>,
}

impl Nesting {
    /// Walks back from the latches of each header, inner loops first. A loop that is already
    /// known is crossed in one step, to its header.
    fn of(
        body: &Body,
        dominators: &DomTree,
        order: &[Block],
        may_head: &dyn Fn(Block, Block) -> bool,
    ) -> Self {
        let mut nesting = Self::default();
        let sources = |block| body.predecessors(block).filter(|&it| dominators.is_reachable(it));
        let (mut shortcuts, mut stack) = (IdMap::default(), Vec::new());
        // The blocks that branch into each cycle past its header.
        let mut side_entries = IdMap::<Block, Vec<Block>>::default();
        for &header in order.iter().rev() {
            stack.extend(sources(header).filter(|&latch| may_head(header, latch)));
            nesting.is_header[header] = !stack.is_empty();
            while let Some(block) = stack.pop() {
                if !may_head(header, block) {
                    side_entries[header].push(block);
                    continue;
                }
                let block = outermost_header(&mut shortcuts, block);
                if block != header {
                    (nesting.enclosing[block], shortcuts[block]) = (Some(header), Some(header));
                    stack.extend(sources(block).chain(std::mem::take(&mut side_entries[block])));
                }
            }
        }
        nesting
    }
}

/// Follows the shortcuts to their end, halving the path on the way.
fn outermost_header(shortcuts: &mut IdMap<Block, Option<Block>>, mut block: Block) -> Block {
    while let Some(outer) = shortcuts[block] {
        let further = shortcuts[outer].unwrap_or(outer);
        shortcuts[block] = Some(further);
        block = further;
    }
    block
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_with_two_entries_is_no_loop() {
        let source = b"define void @f(i1 %c) {
            entry: br i1 %c, label %a, label %b
            a: br i1 %c, label %a, label %b
            b: br label %a
        }";
        let module = irpad_syntax::parse(source, Default::default()).module.unwrap();
        let (_, body) = module.bodies().next().unwrap();
        let (loops, cycles) = (LoopInfo::of(body), LoopInfo::of_cycles(body));
        let [cycle, _] = cycles.all() else { panic!("{:?}", cycles.all()) };
        assert!(cycle.block_count == 2 && cycles.has_side_entry(body, cycle));
        let [only] = loops.all() else { panic!("{:?}", loops.all()) };
        assert_eq!((only.block_count, &only.latches[..]), (1, &[only.header()][..]));
        assert!(loops.has_irreducible_cycle());
    }
}
