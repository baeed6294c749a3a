//! Jump threading: a predecessor whose constants decide a block's branch goes straight on.

use irpad_ir::{Block, Const, Editor, Inst, Op, Use, Value};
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
    let insts: Vec<Inst> = s.f.insts(block).collect();
    let mut sources: Vec<Block> = s.f.predecessors(block).collect();
    sort(&mut sources);
    sources.dedup();
    let mut changed = false;
    for from in sources {
        let Some(target) = destination(&mut s.f, &insts, from) else { continue };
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

/// Whether all that `block` does is to work out from its phis where to go. Going past the header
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
    // Each predecessor costs a search of the cases.
    let is_costly =
        || f.successors(block).nth(LARGE).is_some() && f.predecessors(block).nth(LARGE).is_some();
    f.phis(block).next().is_some()
        && !is_costly()
        && (s.branch(block).is_some() || f.op(end) == Op::Switch)
        && !s.states[block].is_header
        && profile::loop_of(f, end).is_none()
        && f.insts(block).nth(MAX_INSTRUCTIONS).is_none()
        && f.preceding(end).all(can_skip)
}

/// Where a block of these instructions goes when it is entered `from` a predecessor.
fn destination(f: &mut Editor, insts: &[Inst], from: Block) -> Option<Block> {
    let (&end, rest) = insts.split_last()?;
    let mut known: [Option<Const>; MAX_INSTRUCTIONS] = [None; MAX_INSTRUCTIONS];
    let constant = |known: &[Option<Const>], value: Value| {
        value.as_const().or_else(|| known[insts.iter().position(|&it| value == it.into())?])
    };
    for (index, &inst) in rest.iter().enumerate() {
        let (op, ty) = (f.op(inst), f.ty(inst));
        known[index] = match op {
            Op::Phi => f.incoming_value(inst, from)?.as_const().filter(|&it| is_defined(f, it)),
            _ => {
                let operands = f.operands(inst).iter().map(|&value| constant(&known, value));
                let operands: Option<Vec<Const>> = operands.collect();
                operands.and_then(|operands| f.module.fold_constants(op, ty, &operands))
            }
        };
    }
    target_for(f.module, f, end, constant(&known, f.operands(end)[0])?.into())
}

/// Each use of `undef` may see another value, so it decides nothing.
fn is_defined(f: &Editor, constant: Const) -> bool {
    f.module.as_int(constant).is_some()
        || f.module.is_zero(constant)
        || f.module.as_global(constant).is_some()
}
