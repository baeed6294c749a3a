//! Moves an instruction into the one block that uses it, where it runs no more often.

use irpad_ir::{Editor, Inst, Op, Type, Use};

use super::flow::Flow;

/// How many uses are looked at, and how many instructions that might write what is read.
const LIMIT: usize = 32;

/// Whether it was moved.
pub fn into_users_block(f: &mut Editor, inst: Inst, flow: &Flow) -> bool {
    let place_of = |Use { user, index }: Use| match f.op(user) {
        Op::Phi => f.operands(user)[index + 1].as_block(),
        _ => f.block_of(user),
    };
    let home = f.block_of(inst);
    let places = || f.uses(inst.into()).map(place_of);
    let Some(Some(target)) = places().next().filter(|&first| first != home) else { return false };
    let is_next =
        f.predecessors(target).enumerate().all(|(count, it)| count < LIMIT && Some(it) == home);
    let is_last = f.successors(target).next().is_none();
    let is_pad = f
        .insts(target)
        .map(|it| f.op(it))
        .take(LIMIT)
        .find(|&op| op != Op::Phi)
        .is_none_or(Op::is_exception_pad);
    let may_move = (is_next || is_last)
        && !is_pad
        && flow.may_run(target)
        && places().enumerate().all(|(count, place)| count < LIMIT && place == Some(target))
        && is_movable(f, inst, is_next);
    if may_move {
        let position = f.after_phis(target);
        f.place(inst, position);
    }
    may_move
}

/// What reads memory can only go to a block that comes next, and not past a write.
fn is_movable(f: &Editor, inst: Inst, is_next: bool) -> bool {
    let (op, effects) = (f.op(inst), f.module.effects(f, inst));
    let is_overwritten = || {
        f.following(inst)
            .enumerate()
            .any(|(count, it)| count == LIMIT || f.module.effects(f, it).writes())
    };
    let is_tied = match op {
        Op::Phi | Op::Alloca { .. } => true,
        Op::Call(_) => !f.module.is_speculatable(f, inst),
        _ => f.ty(inst) == Type::TOKEN,
    };
    !is_tied
        && effects.is_removable()
        && !effects.writes()
        && (!effects.reads() || is_next && !is_overwritten())
}
