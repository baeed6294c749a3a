//! Terminators. Their edges stay as they are.

use super::*;

rules! { c;
    BRANCH {
        branch_on_complement: _ => {branch_on_complement(c)?};
        branch_on_canonical_test: _ => {branch_on_canonical_test(c)?};
        branch_either_way: _ => {branch_either_way(c)?};
    }

    SWITCH {
        switch_on_sum: _ => {switch_on_sum(c)?};
        switch_on_extension: _ => {switch_on_extension(c)?};
    }

    UNREACHABLE {
        before_unreachable: _ => {before_unreachable(c)?};
    }
}

/// The condition of a branch whose targets can be swapped. Its weights would have to follow.
fn swappable_condition(c: &Site) -> Option<Value> {
    let attachments = &c.module.metadata[c.attachments(c.root)];
    require(attachments.iter().all(|attachment| &c.module.names[attachment.kind] != b"prof"))?;
    if let &[condition, _, _] = c.operands(c.root) { Some(condition) } else { None }
}

fn swap_targets(c: &mut Site, condition: Value) -> Inst {
    let root = c.root;
    let (if_true, if_false) = (c.operands(root)[1], c.operands(root)[2]);
    c.set_operand(root, 1, if_false);
    c.set_operand(root, 2, if_true);
    c.change_operand(root, 0, condition)
}

fn branch_on_complement(c: &mut Site) -> Option<Inst> {
    pattern!(c, swappable_condition(c)?, (XOR condition [-1]));
    Some(swap_targets(c, condition))
}

fn branch_on_canonical_test(c: &mut Site) -> Option<Inst> {
    let test = c.used_once(swappable_condition(c)?)?.as_inst()?;
    let op = Some(c.op(test)).filter(|&op| matches!(op, NE | ULE | UGE | SLE | SGE))?;
    let (x, y) = (c.operands(test)[0], c.operands(test)[1]);
    // Where the old one stands, so that no operand has to live longer.
    c.move_before(test);
    let condition = result!(c, ({opposite(op)}.{c.flags(test)} x y));
    Some(swap_targets(c, condition))
}

fn branch_either_way(c: &mut Site) -> Option<Inst> {
    let &[Value::Inst(_), if_true, if_false] = c.operands(c.root) else { return None };
    require(if_true == if_false)?;
    let never = c.int(Type::I1, 0);
    Some(c.change_operand(c.root, 0, never))
}

fn switch_on_sum(c: &mut Site) -> Option<Inst> {
    pattern!(c, c.operands(c.root)[0], (ADD x [k]));
    switch_on(c, x, &|case| Some(case - k))
}

fn switch_on_extension(c: &mut Site) -> Option<Inst> {
    pattern!(c, c.operands(c.root)[0], (v @ e:[ZEXT SEXT] x));
    let width = c.width_of(x);
    require(c.may_move(v, x))?;
    switch_on(c, x, &|case| case.narrowed(width, e == SEXT))
}

fn switch_on(c: &mut Site, value: Value, new_case: &dyn Fn(Int) -> Option<Int>) -> Option<Inst> {
    let root = c.root;
    let cases = c.operands(root)[2..].iter().step_by(2).map(|&case| new_case(c.constant(case)?));
    for (index, case) in cases.collect::<Option<Vec<Int>>>()?.into_iter().enumerate() {
        let case = c.value(case.into(), value);
        c.set_operand(root, 2 + 2 * index, case);
    }
    Some(c.change_operand(root, 0, value))
}

/// What is sure to go on to `unreachable` never runs.
fn before_unreachable(c: &mut Site) -> Option<Inst> {
    let last = c.preceding(c.root).next().filter(|&last| !c.is_used(last.into()))?;
    let (op, effects) = (c.op(last), c.module.effects(c, last));
    let is_volatile = op.access().is_some_and(|access| access.volatile)
        || c.module.memory_intrinsic(c, last).is_some_and(|call| call.volatile);
    require(!(op.is_exception_pad() || is_volatile))?;
    require(!(effects.may_unwind() || effects.may_not_return()))?;
    Some(c.erase(last))
}
