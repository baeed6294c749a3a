//! Sums, products, divisions and shifts.

use irpad_analysis::{known_bits, known_result_bits, sign_bits};
use irpad_ir::BinaryOp::{self, AShr, Add, LShr, Mul, SDiv, SRem, Shl, Sub, UDiv, URem};
use irpad_ir::{Editor, Flags, InstData, Type, Value};

use super::patterns::{
    beside, has_flag, int, is_all_ones, is_not_of, is_undef, is_zero, operands_of, poison, undef,
    zero,
};

pub fn binary(f: &mut Editor, data: InstData, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let ty = data.ty;
    match op {
        Sub if x == y => return Some(zero(f, ty)),
        Add | Sub if is_undef(f, x) || is_undef(f, y) => return Some(undef(f, ty)),
        Mul if is_undef(f, y) => return Some(zero(f, ty)),
        _ if is_undef(f, y) => return Some(poison(f, ty)),
        UDiv | SDiv | URem | SRem if is_zero(f, y) => return Some(poison(f, ty)),
        Add | Sub => {}
        _ if is_undef(f, x) || is_zero(f, x) => return Some(zero(f, ty)),
        _ => {}
    }
    if matches!(op, Shl | LShr | AShr) {
        return shift(f, data, op, x, y);
    }
    f.fold(data.op, ty, &[x, y]).or_else(|| match op {
        Add => add(f, data, x, y).or_else(|| add(f, data, y, x)),
        Sub => sub(f, data, x, y),
        Mul => exactly_divided(f, x, y).or_else(|| exactly_divided(f, y, x)),
        _ => divide(f, ty, op, x, y),
    })
}

fn add(f: &mut Editor, data: InstData, x: Value, y: Value) -> Option<Value> {
    if let Some((minuend, subtrahend)) = operands_of(f, x, Sub) {
        if subtrahend == y {
            return Some(minuend);
        }
        if operands_of(f, y, Sub) == Some((subtrahend, minuend)) {
            return Some(zero(f, data.ty));
        }
    }
    let is_saturated = data.flags.contains(Flags::NUW) && is_all_ones(f, y);
    (is_saturated || is_not_of(f, x, y)).then(|| int(f, data.ty, -1))
}

fn sub(f: &mut Editor, data: InstData, x: Value, y: Value) -> Option<Value> {
    if data.flags.contains(Flags::NUW) && is_zero(f, x) {
        return Some(x);
    }
    let taken_back = operands_of(f, y, Sub).filter(|&(minuend, _)| minuend == x);
    beside(f, x, Add, y).or(taken_back.map(|(_, subtrahend)| subtrahend))
}

/// What `quotient` times `divisor` gives back.
fn exactly_divided(f: &Editor, quotient: Value, divisor: Value) -> Option<Value> {
    let (dividend, by) =
        operands_of(f, quotient, UDiv).or_else(|| operands_of(f, quotient, SDiv))?;
    (by == divisor && has_flag(f, quotient, Flags::EXACT)).then_some(dividend)
}

fn divide(f: &mut Editor, ty: Type, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let (signed, is_quotient) = (matches!(op, SDiv | SRem), matches!(op, UDiv | SDiv));
    let no_wrap = if signed { Flags::NSW } else { Flags::NUW };
    let divisor = known_bits(f.view(), y);
    let quotient = if x == y {
        Some(int(f, ty, 1))
    } else if divisor.leading_zeros() + 1 >= divisor.width() {
        // It must not be zero, so it is one.
        Some(x)
    } else {
        beside(f, x, Mul, y).filter(|_| has_flag(f, x, no_wrap))
    };
    if let Some(quotient) = quotient {
        return Some(if is_quotient { quotient } else { zero(f, ty) });
    }
    if op == SRem && is_all_ones(f, y) {
        return Some(zero(f, ty));
    }
    let is_remainder =
        operands_of(f, x, if signed { SRem } else { URem }).is_some_and(|(_, by)| by == y);
    let is_smaller = is_remainder
        || (!signed || divisor.is_non_negative())
            && known_bits(f.view(), x).possible().cmp_unsigned(&divisor.ones).is_lt();
    is_smaller.then(|| if is_quotient { zero(f, ty) } else { x })
}

fn shift(f: &mut Editor, data: InstData, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let amount = known_bits(f.view(), y);
    let width = amount.width();
    if amount.ones.to_u64().is_none_or(|least| least >= width.into()) {
        return Some(poison(f, data.ty));
    }
    // No amount but zero is small enough.
    if amount.trailing_zeros() >= width.next_power_of_two().ilog2() {
        return Some(x);
    }
    let undone = match op {
        Shl => [LShr, AShr].into_iter().find_map(|right| operands_of(f, x, right)),
        _ => operands_of(f, x, Shl),
    };
    let lossless = match op {
        Shl => Flags::EXACT,
        LShr => Flags::NUW,
        _ => Flags::NSW,
    };
    if let Some((source, by)) = undone
        && by == y
        && has_flag(f, x, lossless)
    {
        return Some(source);
    }
    if op == AShr && sign_bits(f.view(), x) == width {
        return Some(x);
    }
    let known = known_result_bits(f.view(), data, &[x, y]).constant()?.clone();
    Some(f.module.const_shaped(data.ty, known).into())
}
