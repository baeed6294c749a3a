//! The order in which blocks are visited: each after its predecessors, back edges aside, and with
//! every loop in one piece.

use irpad_analysis::LoopInfo;
use irpad_ir::{Block, Body, DomTree, IdMap, reverse_post_order};

use crate::prove::budget::{Budget, Result};

pub struct Order {
    pub visits: Vec<Visit>,
    pub position: IdMap<Block, usize>,
    pub dominators: DomTree,
    pub loops: LoopInfo,
}

pub struct Visit {
    pub block: Block,
    /// The positions of the headers of the loops that end here, innermost first.
    pub closes: Vec<usize>,
}

impl Order {
    pub fn of(body: &Body, budget: &Budget) -> Result<Self> {
        budget.charge(10 * body.blocks().count() as u64)?;
        let (mut blocks, dominators) = (reverse_post_order(body), DomTree::of(body));
        let (rank, loops) = (positions(&blocks), LoopInfo::of_cycles(body));
        // The headers of the loops around each block, outermost first.
        let mut nests = IdMap::<Block, Vec<Block>>::default();
        for &block in &blocks {
            nests[block] = loops.loops_around(block).map(|it| it.header()).collect();
            nests[block].reverse();
            budget.charge(2 * nests[block].len() as u64)?;
        }
        blocks.sort_by_cached_key(|&block| {
            nests[block].iter().chain([&block]).map(|&it| rank[it]).collect::<Vec<_>>()
        });
        let position = positions(&blocks);
        let visit = |(index, &block): (usize, &Block)| {
            let next = blocks.get(index + 1).map_or(&[][..], |&next| &nests[next]);
            let continued = nests[block].iter().zip(next).take_while(|(a, b)| a == b).count();
            let closes = nests[block][continued..].iter().rev().map(|&it| position[it]).collect();
            Visit { block, closes }
        };
        let visits = blocks.iter().enumerate().map(visit).collect();
        Ok(Self { visits, position, dominators, loops })
    }
}

fn positions(blocks: &[Block]) -> IdMap<Block, usize> {
    let mut positions = IdMap::default();
    for (position, &block) in blocks.iter().enumerate() {
        positions[block] = position;
    }
    positions
}
