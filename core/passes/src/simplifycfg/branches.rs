//! Branches whose way is known, and pairs of branches that can be one.

use irpad_analysis::implies_poison;
use irpad_ir::{Block, Op, Type, Value};

use super::{Simplifier, chains, profile, selects};
use crate::simplify::{implied, inverse, simplify};
use crate::transform::cfg::{fold_terminator, target_for};
use crate::transform::dead::remove_if_dead;
use crate::transform::edges::{Route, reroute};

/// How many blocks to look back for a test that decides a later one.
const LOOK_BACK: usize = 8;

pub(super) fn fold_known(s: &mut Simplifier, block: Block) -> bool {
    let end = s.end(block);
    if s.jump(block).is_some() || !matches!(s.f.op(end), Op::Br | Op::Switch | Op::IndirectBr) {
        return false;
    }
    let condition = s.f.operands(end)[0];
    if let Some(test) = condition.as_inst()
        && s.f.operands(test).iter().all(|operand| operand.as_const().is_some())
        && let Some(known @ Value::Const(_)) = simplify(&mut s.f, test)
    {
        s.f.replace_all(condition, known);
        remove_if_dead(&mut s.f, condition);
        return true;
    }
    if s.f.op(end) == Op::IndirectBr {
        return fold_terminator(&mut s.f, block);
    }
    let either = s.branch(block).and_then(|(_, [yes, no])| (yes == no).then_some(yes));
    let target = either
        .or_else(|| target_for(s.f.module, &s.f, end, condition))
        .or_else(|| implied_target(s, block));
    target.map(|target| s.jump_to(block, target)).is_some()
}

/// Follows the only way into `block` backwards, to a branch that decides its condition or a case
/// of the value that it tests.
fn implied_target(s: &Simplifier, block: Block) -> Option<Block> {
    let (f, branch, test) = (&s.f, s.open_branch(block), chains::Test::of(s, block));
    let mut below = block;
    for _ in 0..LOOK_BACK {
        let mut edges = f.uses(below.into());
        let edge = edges.next().filter(|_| edges.next().is_none())?;
        let (above, operands) = (f.block_of(edge.user)?, f.operands(edge.user));
        if let (Some((condition, targets)), Some((earlier, _))) = (branch, s.branch(above))
            && let Some(holds) = implied(f, earlier, edge.index == 1, condition)
        {
            return Some(targets[usize::from(!holds)]);
        }
        if let (Some(test), Some(earlier)) = (test, chains::Test::of(s, above))
            && test.value == earlier.value
            && below != earlier.default
        {
            let known = earlier.only_case.map_or(operands[edge.index - 1], |case| case.0);
            return Some(test.target_for(f, known));
        }
        below = above;
    }
    None
}

/// `if (a) { if (b) goto x; } goto y;` tests `a && b` at once.
pub(super) fn fold_common_target(s: &mut Simplifier, head: Block) -> bool {
    let Some((_, targets)) = s.open_branch(head).filter(|_| s.options.speculates) else {
        return false;
    };
    let Some((side, common_side)) =
        (0..2).find_map(|side| Some((side, common_side(s, head, targets, side)?)))
    else {
        return false;
    };
    let (next, common) = (targets[side], targets[1 - side]);
    let (old, new) = (s.end(head), s.end(next));
    let weights = (profile::has_weights(&s.f, old) || profile::has_weights(&s.f, new)).then(|| {
        let before = profile::weights(&s.f, old);
        let mut weights = profile::divide(&s.f, new, before[side]);
        weights[common_side] += before[1 - side];
        weights
    });

    selects::hoist(&mut s.f, next, old);
    let both = combine(s, head, side == common_side, s.f.operands(new)[0], common_side == 0);
    let other = s.f.operands(new)[2 - common_side];

    // The entries of `head` in the phis of the common target stay.
    let mut route = other.as_block().map(|to| Route { from: head, to });
    reroute(&mut s.f, next, route.as_mut_slice());
    let mut operands = [both, other, other];
    operands[1 + common_side] = common.into();
    profile::inherit_loop(&mut s.f, old, new);
    s.rewrite_end(head, Op::Br, &operands);
    profile::set_weights(&mut s.f, old, weights);
    s.delete(next);
    true
}

/// The `or`, or else the `and`, of the condition of `head` or its inverse and of `second`.
fn combine(s: &mut Simplifier, head: Block, inverts: bool, second: Value, is_or: bool) -> Value {
    let end = s.end(head);
    let mut first = s.f.operands(end)[0];
    let (is_named, is_own) = (s.f.name(first).is_some(), s.has_one_use(first) && first != second);
    let (oldest, mut b) = (Value::Inst(s.f.next_inst()), s.f.before(end));
    if inverts {
        match first.as_inst().map(|test| (test, b.op(test))) {
            Some((test, Op::ICmp(it))) if is_own => b.set_op(test, Op::ICmp(inverse(it))),
            _ => first = b.xor(first, 1),
        }
    }
    let decided = b.int(Type::I1, is_or.into());
    let both = match (implies_poison(b.view(), second, first), is_or) {
        (true, true) => b.or(first, second),
        (true, false) => b.and(first, second),
        (false, true) => b.select(first, decided, second),
        (false, false) => b.select(first, second, decided),
    };
    if let Some(select) =
        both.as_inst().filter(|&it| !inverts && both >= oldest && b.op(it) == Op::Select)
    {
        profile::copy_to_select(&mut b, end, select);
    }
    if is_named && both.as_inst().is_some() && both >= oldest {
        let name = b.module.names.intern("or.cond");
        b.set_name(both, Some(name));
    }
    both
}

/// If the block on one `side` of `head` can join it: the side of that block's own branch that goes
/// where the other side of `head` does.
fn common_side(s: &Simplifier, head: Block, targets: [Block; 2], side: usize) -> Option<usize> {
    let (f, next, common) = (&s.f, targets[side], targets[1 - side]);
    let (_, further) = s.branch(next).filter(|(_, [yes, no])| yes != no)?;
    let common_side = further.iter().position(|&target| target == common)?;
    let end = s.end(head);
    let can_join = s.hangs_from(next, head)
        && selects::cost(f, next)
            .is_some_and(|cost| cost.saturating_sub(1) <= s.options.bonus_instructions)
        && f.phis(common).all(|phi| f.incoming_value(phi, head) == f.incoming_value(phi, next))
        && profile::loop_of(f, end).is_none()
        && !profile::is_rare(f, end, side)
        && !chains::starts_chain(s, next);
    can_join.then_some(common_side)
}
