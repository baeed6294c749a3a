//! The order of blocks and of the instructions in them, as linked lists.
//!
//! Debug records and intrinsics are in the lists, but only the walks that say so show them, so
//! that debug info never changes what a pass does.

use std::iter::successors;

use super::{Block, Body, Inst};
use crate::Op;

/// A place between instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Inst),
    End(Block),
}

/// Reading.
impl Body {
    pub fn entry(&self) -> Block {
        self.first_block.expect("a body has a block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.first_block, |&block| self.blocks[block].next)
    }

    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block].placed
    }

    /// The block that `inst` is in; `None` once it has been removed.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts[inst].block
    }

    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts_with_debug(block).filter(|&inst| !self.op(inst).is_debug())
    }

    pub fn insts_with_debug(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.blocks[block].first, |&inst| self.insts[inst].next)
    }

    /// The instructions of all blocks, in the order of the text.
    pub fn all_insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks().flat_map(|block| self.insts(block))
    }

    pub fn all_insts_with_debug(&self) -> impl Iterator<Item = Inst> {
        self.blocks().flat_map(|block| self.insts_with_debug(block))
    }

    /// The instructions after `inst` in its block.
    pub fn following(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        successors(self.insts[inst].next, |&inst| self.insts[inst].next)
            .filter(|&inst| !self.op(inst).is_debug())
    }

    /// The instructions before `inst` in its block, nearest first.
    pub fn preceding(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        successors(self.insts[inst].previous, |&inst| self.insts[inst].previous)
            .filter(|&inst| !self.op(inst).is_debug())
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts(block).take_while(|&inst| matches!(self.op(inst), Op::Phi))
    }

    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.filter(|&inst| self.op(inst).is_terminator())
    }

    /// Before everything in `block`.
    pub fn start_of(&self, block: Block) -> Position {
        self.blocks[block].first.map_or(Position::End(block), Position::Before)
    }

    /// The first place in `block` for an ordinary instruction: after its phis and its pad.
    pub fn after_phis(&self, block: Block) -> Position {
        let leads = |op: Op| op == Op::Phi || op.is_exception_pad() && !op.is_terminator();
        let first = self.insts_with_debug(block).find(|&inst| !leads(self.op(inst)));
        first.map_or(Position::End(block), Position::Before)
    }

    /// Directly after `inst`, which must be in a block.
    pub fn after(&self, inst: Inst) -> Position {
        let end = || Position::End(self.block_at(Position::Before(inst)));
        self.insts[inst].next.map_or_else(end, Position::Before)
    }

    pub fn block_at(&self, position: Position) -> Block {
        match position {
            Position::Before(inst) => self.block_of(inst).expect("an instruction in a block"),
            Position::End(block) => block,
        }
    }
}

/// Changing.
impl Body {
    /// Puts `inst` at `position`, taking it from where it was.
    #[inline]
    pub fn place(&mut self, inst: Inst, position: Position) {
        if position == Position::Before(inst) {
            return;
        }
        self.detach(inst);
        let block = self.block_at(position);
        let (previous, next) = match position {
            Position::Before(next) => (self.insts[next].previous.replace(inst), Some(next)),
            Position::End(_) => (self.blocks[block].last.replace(inst), None),
        };
        match previous {
            Some(previous) => self.insts[previous].next = Some(inst),
            None => self.blocks[block].first = Some(inst),
        }
        let entry = &mut self.insts[inst];
        (entry.block, entry.previous, entry.next) = (Some(block), previous, next);
        self.note_move(inst, previous, next);
    }

    /// Puts a new block after `previous`, or last.
    pub fn place_block(&mut self, block: Block, previous: Option<Block>) {
        debug_assert!(!self.has_block(block));
        self.forget_analyses();
        let previous = previous.or(self.last_block);
        let next = match previous {
            Some(previous) => self.blocks[previous].next.replace(block),
            None => self.first_block.replace(block),
        };
        match next {
            Some(next) => self.blocks[next].previous = Some(block),
            None => self.last_block = Some(block),
        }
        let entry = &mut self.blocks[block];
        (entry.placed, entry.previous, entry.next) = (true, previous, next);
    }

    /// Takes a block out of the function, with its instructions still in it.
    pub fn unplace_block(&mut self, block: Block) {
        debug_assert!(self.has_block(block));
        self.forget_analyses();
        let entry = &mut self.blocks[block];
        entry.placed = false;
        let (previous, next) = (entry.previous.take(), entry.next.take());
        match previous {
            Some(previous) => self.blocks[previous].next = next,
            None => self.first_block = next,
        }
        match next {
            Some(next) => self.blocks[next].previous = previous,
            None => self.last_block = previous,
        }
    }

    /// Takes `inst` out of its block.
    #[inline]
    pub(crate) fn detach(&mut self, inst: Inst) {
        let entry = &mut self.insts[inst];
        let Some(block) = entry.block.take() else { return };
        let (previous, next) = (entry.previous.take(), entry.next.take());
        match previous {
            Some(previous) => self.insts[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.insts[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
        self.note_move(inst, previous, next);
    }

    /// `inst` has come or gone between these two, and so a block may end in another way.
    #[inline]
    fn note_move(&mut self, inst: Inst, previous: Option<Inst>, next: Option<Inst>) {
        let ends = |inst| self.op(inst).is_terminator();
        if ends(inst) || next.is_none() && previous.is_some_and(ends) {
            self.forget_analyses();
        }
    }
}
