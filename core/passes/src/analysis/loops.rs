//! Natural loops: a header, and the blocks that it dominates and that lead back to it.
//!
//! A cycle that can be entered at several blocks is not a natural loop.

use irpad_ir::{Block, Body, DomTree, IdMap, reverse_post_order};
use tiny_sort::stable::sort_by_key;

/// The loops of a function, in near-linear time however deeply they nest.
pub struct Loops {
    /// Each loop before those inside it, and otherwise in the order of their headers.
    all: Vec<Loop>,
    innermost: IdMap<Block, Option<usize>>,
}

pub struct Loop {
    /// 1 for an outermost loop.
    pub depth: u32,
    /// Those that are in no inner loop, in reverse post-order. The header is the first.
    pub own_blocks: Vec<Block>,
    /// With those of its inner loops.
    pub block_count: usize,
    /// Its place in the list of all loops, which its inner loops follow up to `end`.
    start: usize,
    end: usize,
}

impl Loop {
    pub fn header(&self) -> Block {
        self.own_blocks[0]
    }
}

impl Loops {
    pub fn of(body: &Body) -> Self {
        let order = reverse_post_order(body);
        let Nesting { is_header, enclosing } = Nesting::of(body, &order);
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
            all.push(Loop { depth, own_blocks: Vec::new(), block_count: blocks + 1, start, end });
        }
        sort_by_key(&mut all, |found| found.start);
        for block in order {
            innermost[block] = innermost[block].or_else(|| innermost[enclosing[block]?]);
            if let Some(index) = innermost[block] {
                all[index].own_blocks.push(block);
            }
        }
        Self { all, innermost }
    }

    pub fn all(&self) -> &[Loop] {
        &self.all
    }

    /// `outer` and the loops inside it, at any depth.
    pub fn nest(&self, outer: &Loop) -> &[Loop] {
        &self.all[outer.start..outer.end]
    }

    pub fn contains(&self, outer: &Loop, block: Block) -> bool {
        self.innermost[block].is_some_and(|inner| (outer.start..outer.end).contains(&inner))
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
    fn of(body: &Body, order: &[Block]) -> Self {
        let (dominators, mut nesting) = (DomTree::of(body), Self::default());
        let sources = |block| body.predecessors(block).filter(|&it| dominators.is_reachable(it));
        let (mut shortcuts, mut stack) = (IdMap::default(), Vec::new());
        for &header in order.iter().rev() {
            stack.extend(sources(header).filter(|&latch| dominators.dominates(header, latch)));
            nesting.is_header[header] = !stack.is_empty();
            while let Some(block) = stack.pop() {
                let block = outermost_header(&mut shortcuts, block);
                if block != header {
                    (nesting.enclosing[block], shortcuts[block]) = (Some(header), Some(header));
                    stack.extend(sources(block));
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
