//! Jump threading: a predecessor whose constant decides a block's branch goes straight on.

use irpad_ir::{Block, Inst, Op, Use};
use tiny_sort::stable::sort;

use super::blocks::{can_redirect, is_on_edge_from, redirect};
use super::{LARGE, Simplifier, profile};
use crate::transform::cfg::target_for;
use crate::transform::edges::recount_edges;

/// With its phis and its branch.
const MAX_INSTRUCTIONS: usize = 12;

pub(super) fn thread(s: &mut Simplifier, block: Block) -> bool {
    if !only_decides(s, block) {
        return false;
    }
    let (end, phi) = (s.end(block), s.f.operands(s.end(block))[0]);
    let mut sources: Vec<Block> = s.f.predecessors(block).collect();
    sort(&mut sources);
    sources.dedup();
    let mut changed = false;
    for from in sources {
        let known = phi.as_inst().and_then(|phi| s.f.incoming_value(phi, from));
        let Some(target) = known.and_then(|it| target_for(s.f.module, &s.f, end, it)) else {
            continue;
        };
        if target == block
            || s.f.successors(from).nth(LARGE).is_some()
            || !can_redirect(&s.f, from, block, target)
        {
            continue;
        }
        let user = s.end(from);
        for index in 0..s.f.operands(user).len() {
            if s.f.operands(user)[index] == block.into() {
                redirect(&mut s.f, Use { user, index }, block, target);
            }
        }
        recount_edges(&mut s.f, from);
        s.revisit(from);
        changed = true;
    }
    changed
}

/// Whether all that `block` does is to branch on one of its phis. Going past the header
/// of a loop would give the loop a second entry.
fn only_decides(s: &Simplifier, block: Block) -> bool {
    let (f, end) = (&s.f, s.end(block));
    let is_local = |user| f.block_of(user) == Some(block) && f.op(user) != Op::Phi;
    let can_skip = |inst: Inst| {
        let is_passed_on = |it| f.op(inst) == Op::Phi && is_on_edge_from(f, it, block);
        f.module.effects(f, inst).is_removable()
            && !matches!(f.op(inst), Op::Call(_))
            && f.uses(inst.into()).all(|it| is_local(it.user) || is_passed_on(it))
    };
    let is_own_phi = |it: Inst| f.op(it) == Op::Phi && f.block_of(it) == Some(block);
    s.open_branch(block).is_some_and(|(condition, _)| condition.as_inst().is_some_and(is_own_phi))
        && !s.states[block].is_header
        && profile::loop_of(f, end).is_none()
        && f.insts(block).nth(MAX_INSTRUCTIONS).is_none()
        && f.preceding(end).all(can_skip)
}
