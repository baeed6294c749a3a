//! Terminators. Their edges stay as they are.

use super::inversion::{invert_test, swap_ways};
use super::*;

rules! { c;
    BRANCH {
        branch_on_complement: (on XOR) => {branch_on_complement(c)?};
        branch_on_canonical_test: _ => {branch_on_canonical_test(c)?};
        branch_either_way: _ => {branch_either_way(c)?};
    }

    SWITCH {
        switch_on_sum: _ => {switch_on_sum(c)?};
        switch_on_extension: _ => {switch_on_extension(c)?};
        switch_on_fewer_bits: _ => {switch_on_fewer_bits(c)?};
    }

    UNREACHABLE {
        before_unreachable: _ => {before_unreachable(c)?};
    }
}

fn branch_on_complement(c: &mut Site) -> Option<Inst> {
    let &[condition, _, _] = c.operands(c.root) else { return None };
    pattern!(c, condition, (XOR inner [-1]));
    swap_ways(c, c.root);
    Some(c.change_operand(c.root, 0, inner))
}

fn branch_on_canonical_test(c: &mut Site) -> Option<Inst> {
    use irpad_ir::FloatPredicate::{Oge, Ole, One};
    let &[condition, _, _] = c.operands(c.root) else { return None };
    let test = c.used_once(condition)?.as_inst()?;
    require(matches!(c.op(test), Op::FCmp(One | Ole | Oge)))?;
    Some(invert_test(c, test))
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

/// Drops the top bits that are zero in the value and in every case.
fn switch_on_fewer_bits(c: &mut Site) -> Option<Inst> {
    let value = c.operands(c.root)[0];
    let mut cases = c.operands(c.root)[2..].iter().step_by(2);
    let bits = cases.try_fold(c.possible(value)?, |bits, &case| Some(bits | c.constant(case)?))?;
    let width = bits.bits.checked_ilog2()? + 1;
    require(
        !c.is_gen
            && value.as_const().is_none()
            && width < bits.width
            && c.may_resize(bits.width, width),
    )?;
    let narrow = c.resize(value, width);
    switch_on(c, narrow, &|case| case.resize(width))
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
