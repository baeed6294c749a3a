//! Blocks that need not be there: those never entered, those that only continue another, and
//! empty ones.

use irpad_ir::{Block, Editor, IdMap, Inst, Intrinsic, Op, Position, Use, Value};

use super::{LARGE, Simplifier, profile};
use crate::transform::cfg::move_outgoing;
use crate::transform::dead::remove_if_dead;

pub(super) fn remove_orphan(s: &mut Simplifier, block: Block) -> bool {
    let is_orphan =
        !s.f.is_used(block.into()) && block != s.f.entry() && !s.states[block].is_addressed;
    if is_orphan {
        s.delete(block);
    }
    is_orphan
}

pub(super) fn lone_phis(f: &Editor) -> IdMap<Inst, bool> {
    let mut is_lone = IdMap::default();
    let phis = f.blocks().flat_map(|block| f.phis(block));
    phis.filter(|&phi| f.operands(phi).len() == 2).for_each(|phi| is_lone[phi] = true);
    is_lone
}

pub(super) fn fold_phis(s: &mut Simplifier, block: Block) -> bool {
    !s.f.phis(block).all(|phi| s.lone_phis[phi]) && fold_all_phis(s, block)
}

/// Removes the phis that are unused or have only one value.
fn fold_all_phis(s: &mut Simplifier, block: Block) -> bool {
    let revision = s.f.module.revision();
    for phi in s.f.phis(block).collect::<Vec<_>>() {
        if s.f.block_of(phi).is_none() {
            continue;
        }
        match only_value(&s.f, phi).filter(|_| s.f.is_used(phi.into())) {
            Some(value) => s.f.replace(phi, value),
            None => _ = remove_if_dead(&mut s.f, phi.into()),
        }
    }
    s.f.module.revision() != revision
}

fn only_value(f: &Editor, phi: Inst) -> Option<Value> {
    let mut values = f.incoming(phi).map(|(value, _)| value).filter(|&value| value != phi.into());
    values.next().filter(|&first| values.all(|value| value == first))
}

/// Appends the block that `block` jumps to, if nothing else goes there.
pub(super) fn merge_successor(s: &mut Simplifier, block: Block) -> bool {
    let Some(next) = s.jump(block).filter(|&next| s.hangs_from(next, block)) else { return false };
    if s.states[next].has_grown && s.f.insts(next).nth(LARGE).is_some() {
        return false;
    }
    // This call must stay the first convergent one in its block.
    let heart = Some(Intrinsic::ConvergenceLoop);
    if s.f.insts(next).any(|inst| s.f.module.intrinsic_call(&s.f, inst) == heart) {
        return false;
    }
    fold_all_phis(s, next);
    let (jump, f) = (s.end(block), &mut s.f);
    f.remove(jump);
    for inst in f.insts_with_debug(next).collect::<Vec<_>>() {
        // A phi can remain only in an unreachable cycle.
        if f.op(inst) == Op::Phi {
            f.remove(inst);
        } else {
            f.place(inst, Position::End(block));
        }
    }
    move_outgoing(f, next, block);
    f.unplace_block(next);
    s.states[block].has_grown = true;
    true
}

pub(super) fn skip_if_small(s: &mut Simplifier, block: Block) -> bool {
    s.f.predecessors(block).nth(LARGE).is_none() && skip(s, block)
}

/// Sends the predecessors of a block with only phis and a jump straight to its target.
pub(super) fn skip(s: &mut Simplifier, block: Block) -> bool {
    let Some(target) = s.jump(block).filter(|&target| can_skip(s, block, target)) else {
        return false;
    };
    s.revisit_predecessors(block);
    let (jump, edges) = (s.end(block), s.f.uses(block.into()).collect::<Vec<_>>());
    for &edge in edges.iter().rev() {
        profile::inherit_loop(&mut s.f, edge.user, jump);
        redirect(&mut s.f, edge, block, target);
    }
    s.states[target].is_header |= s.states[block].is_header;
    s.delete(block);
    true
}

fn can_skip(s: &Simplifier, block: Block, target: Block) -> bool {
    let (f, jump) = (&s.f, s.end(block));
    if target == block
        || !f.is_used(block.into())
        || s.states[block].is_addressed
        || f.preceding(jump).any(|inst| f.op(inst) != Op::Phi)
    {
        return false;
    }
    // As in LLVM, a loop keeps its one preheader and its one latch.
    let is_by_header = s.states[block].is_header || s.states[target].is_header;
    if s.options.keeps_loops && is_by_header && f.predecessors(block).nth(1).is_some() {
        return false;
    }
    // The metadata of one loop must not end up on the latch of another.
    let is_latch = |from| {
        profile::loop_of(f, s.end(from)).is_some()
            || f.successors(from).nth(LARGE).is_some()
            || f.successors(from).any(|next| next != target && s.states[next].is_header)
    };
    let has_loop = profile::loop_of(f, jump).is_some();
    f.phis(block).all(|phi| f.uses(phi.into()).all(|it| is_on_edge_from(f, it, block)))
        && f.predecessors(block)
            .all(|from| can_redirect(f, from, block, target) && !(has_loop && is_latch(from)))
}

/// Whether a use is by a phi, for an edge out of `block`.
pub(crate) fn is_on_edge_from(f: &Editor, Use { user, index }: Use, block: Block) -> bool {
    f.op(user) == Op::Phi && f.operands(user)[index + 1] == block.into()
}

/// Whether `from` can go to `target` without going `through` a block. If it also goes there
/// directly, the phis of `target` must not tell the two ways apart.
pub(crate) fn can_redirect(f: &Editor, from: Block, through: Block, target: Block) -> bool {
    let agrees = |phi| {
        f.incoming_value(phi, from).is_none_or(|it| it == value_through(f, phi, from, through))
    };
    f.terminator(from).is_some_and(|end| matches!(f.op(end), Op::Br | Op::Switch | Op::Invoke(_)))
        && f.phis(target).all(agrees)
}

/// Points an edge past `through`, whose phis keep their entries for it.
pub(crate) fn redirect(f: &mut Editor, edge: Use, through: Block, target: Block) {
    let from = f.block_at(Position::Before(edge.user));
    for phi in f.phis(target).collect::<Vec<_>>() {
        let value = value_through(f, phi, from, through);
        f.add_incoming(phi, value, from);
    }
    f.set_operand(edge.user, edge.index, target.into());
}

fn value_through(f: &Editor, phi: Inst, from: Block, through: Block) -> Value {
    let value = f.incoming_value(phi, through).expect("an entry for each edge");
    match value.as_inst().filter(|&inst| f.block_of(inst) == Some(through)) {
        Some(inner) => f.incoming_value(inner, from).expect("an entry for each edge"),
        None => value,
    }
}
