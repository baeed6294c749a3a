//! The order in which blocks are visited: each after its predecessors, back edges aside, and with
//! every loop in one piece.

use irpad_ir::{Block, Body, DomTree, IdMap, reverse_post_order};
use rustc_hash::FxHashSet;

use crate::prove::budget::{Budget, Result, unmodelled};

pub struct Order {
    pub visits: Vec<Visit>,
    pub position: IdMap<Block, usize>,
    pub dominators: DomTree,
}

pub struct Visit {
    pub block: Block,
    pub is_in_loop: bool,
    /// The positions of the headers of the loops that end here, innermost first.
    pub closes: Vec<usize>,
}

impl Order {
    pub fn of(body: &Body, budget: &Budget) -> Result<Self> {
        budget.charge(10 * body.blocks().count() as u64)?;
        let (mut blocks, dominators) = (reverse_post_order(body), DomTree::of(body));
        let rank = positions(&blocks);
        // The headers of the loops around each block, outermost first.
        let mut nests = IdMap::<Block, Vec<Block>>::default();
        for &header in &blocks {
            let predecessors =
                |block| body.predecessors(block).filter(|&it| dominators.is_reachable(it));
            let mut pending: Vec<Block> =
                predecessors(header).filter(|&latch| rank[latch] >= rank[header]).collect();
            if pending.iter().any(|&latch| !dominators.dominates(header, latch)) {
                return unmodelled("loops with more than one entry");
            }
            let mut members = FxHashSet::default();
            while let Some(block) = pending.pop() {
                budget.charge(2)?;
                if members.insert(block) {
                    nests[block].push(header);
                    pending.extend(predecessors(block).filter(|_| block != header));
                }
            }
        }
        blocks.sort_by_cached_key(|&block| {
            nests[block].iter().chain([&block]).map(|&it| rank[it]).collect::<Vec<_>>()
        });
        let position = positions(&blocks);
        let visit = |(index, &block): (usize, &Block)| {
            let next = blocks.get(index + 1).map_or(&[][..], |&next| &nests[next]);
            let continued = nests[block].iter().zip(next).take_while(|(a, b)| a == b).count();
            let closes = nests[block][continued..].iter().rev().map(|&it| position[it]).collect();
            Visit { block, is_in_loop: !nests[block].is_empty(), closes }
        };
        let visits = blocks.iter().enumerate().map(visit).collect();
        Ok(Self { visits, position, dominators })
    }
}

fn positions(blocks: &[Block]) -> IdMap<Block, usize> {
    let mut positions = IdMap::default();
    for (position, &block) in blocks.iter().enumerate() {
        positions[block] = position;
    }
    positions
}
