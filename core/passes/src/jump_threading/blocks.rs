//! Removes the blocks that threading leaves dead, empty or in a straight line.

use irpad_ir::{Block, Editor, Op};

use super::{MAX_EDGES, Threader, jump_target};
use crate::simplifycfg::{can_redirect, inherit_loop, is_on_edge_from, loop_of, redirect};
use crate::transform::cfg::{end_with_unreachable, remove_incoming};
use crate::transform::joins::{fold_trivial_phis, merge_into_predecessor};

/// For a block without predecessors.
pub fn delete(f: &mut Editor, block: Block) {
    if f.addressed_blocks().contains(&block) {
        return;
    }
    let targets: Vec<Block> = f.successors(block).collect();
    let end = f.terminator(block).expect("a whole block");
    end_with_unreachable(f, end);
    remove_with_contents(f, block);
    targets.into_iter().for_each(|target| fold_trivial_phis(f, target));
}

fn remove_with_contents(f: &mut Editor, block: Block) {
    let insts: Vec<_> = f.insts_with_debug(block).collect();
    insts.into_iter().rev().for_each(|inst| f.remove(inst));
    f.unplace_block(block);
}

impl Threader<'_, '_> {
    pub(super) fn merge(&mut self, f: &mut Editor, block: Block) -> Option<Block> {
        let above = merge_into_predecessor(f, block)?;
        self.is_header[above] |= self.is_header[block];
        self.info.forget_accesses(above);
        Some(above)
    }

    /// Sends the predecessors of a block with only phis and a jump straight to its target.
    pub(super) fn skip_if_empty(&mut self, f: &mut Editor, block: Block) -> Option<()> {
        let (target, jump) = (jump_target(f, block)?, f.terminator(block)?);
        let is_latch = |from| f.terminator(from).is_some_and(|end| loop_of(f, end).is_some());
        let can_skip = block != f.entry()
            && target != block
            && !self.is_header[block]
            && !self.is_header[target]
            && f.preceding(jump).all(|inst| f.op(inst) == Op::Phi)
            && !f.addressed_blocks().contains(&block)
            && f.predecessors(block).nth(MAX_EDGES).is_none()
            && f.phis(block).all(|phi| f.uses(phi.into()).all(|it| is_on_edge_from(f, it, block)))
            && f.predecessors(block).all(|from| {
                can_redirect(f, from, block, target) && !(is_latch(block) && is_latch(from))
            });
        if !can_skip {
            return None;
        }
        for edge in f.uses(block.into()).collect::<Vec<_>>().into_iter().rev() {
            inherit_loop(f, edge.user, jump);
            redirect(f, edge, block, target);
        }
        remove_incoming(f, target, block);
        remove_with_contents(f, block);
        Some(())
    }
}
