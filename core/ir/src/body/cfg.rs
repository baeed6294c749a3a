//! The edges between blocks. They are the block operands of terminators, so they need no upkeep.

use std::sync::{Arc, OnceLock};

use super::{Block, Body, Inst, Value};
use crate::DomTree;

/// In a longer phi, an entry is found sooner through the mentions of its block.
const SHORT_PHI: usize = 32;

/// What has been worked out from the edges, kept until one may have changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Analyses {
    pub order: OnceLock<Arc<[Block]>>,
    pub dominators: OnceLock<DomTree>,
}

impl Body {
    pub(crate) fn analyses(&self) -> &Analyses {
        &self.analyses
    }

    #[inline(never)]
    pub(super) fn forget_analyses(&mut self) {
        self.analyses = Analyses::default();
    }

    /// One entry for each edge out of `block`, so a target may come twice.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        let operands = self.terminator(block).map_or(&[][..], |inst| self.operands(inst));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// One entry for each edge into `block`, newest first.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.uses(block.into())
            .filter(|edge| self.op(edge.user).is_terminator())
            .filter_map(|edge| self.block_of(edge.user))
    }

    /// The values of a phi, each with the block that it comes from.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
        let pairs = self.operands(phi).chunks_exact(2);
        pairs.filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    /// The value that `phi` takes on an edge from `from`.
    pub fn incoming_value(&self, phi: Inst, from: Block) -> Option<Value> {
        self.incoming_index(phi, from).map(|index| self.operands(phi)[index - 1])
    }

    /// The index of an operand of `phi` that names `from`.
    pub fn incoming_index(&self, phi: Inst, from: Block) -> Option<usize> {
        if self.operands(phi).len() <= SHORT_PHI {
            return self.operands(phi).iter().position(|&operand| operand == from.into());
        }
        self.mentions(from.into()).find(|mention| mention.user == phi).map(|mention| mention.index)
    }

    pub fn add_incoming(&mut self, phi: Inst, value: Value, from: Block) {
        self.push_operand(phi, value);
        self.push_operand(phi, from.into());
    }
}
