//! Integer arithmetic that saturates, overflows or has a fixed point.

use irpad_ir::BinaryOp::{self, AShr, LShr, SDiv, SRem, Shl, UDiv};
use irpad_ir::IntPredicate::{Sgt, Slt, Ugt};
use irpad_ir::Intrinsic::*;
use irpad_ir::{ApInt, Family, Value};

use super::call::IntrinsicCall;

/// What the integer passes compute on chunks, here on a single one.
pub fn in_own_width(call: &mut IntrinsicCall) -> Value {
    let count = if call.intrinsic == Abs { 1 } else { call.arguments.len() };
    let operand = |index| {
        let value = call.frozen(index);
        call.math.single(value)
    };
    let operands: Vec<_> = (0..count).map(operand).collect();
    let (signed, width) = (call.intrinsic.is_signed(), call.lane_width(call.inst.into()));
    let (math, x, y) = (&mut call.math, &operands[0], &operands[1.min(count - 1)]);
    let result = match (call.intrinsic, call.intrinsic.family()) {
        (_, Some(Family::MinMax(predicate))) => math.extreme(predicate, x, y),
        (_, Some(Family::Saturating(op))) => math.saturating(op, signed, x, y),
        (Abs, _) => math.abs(x),
        (Fshl, _) => math.funnel(Shl, x, y, &operands[2]),
        (Fshr, _) => math.funnel(LShr, x, y, &operands[2]),
        _ => math.three_way(signed, x, y, width),
    };
    result.low()
}

/// Computes in twice the width, where nothing is lost, and compares with the limits.
pub fn with_overflow(call: &mut IntrinsicCall) -> Value {
    let op = call.intrinsic.checked_operation().expect("a `with.overflow` intrinsic");
    let width = call.lane_width(call.arguments[0]);
    let (x, y) = (doubled(call, 0), doubled(call, 1));
    let exact = call.binary(op, x, y);
    let result = call.resize(exact, width);
    let (least, most) = limits(call, exact);
    let overflow = if call.intrinsic.is_signed() {
        let (above, below) = (call.icmp(Sgt, exact, most), call.icmp(Slt, exact, least));
        call.or(above, below)
    } else {
        call.icmp(Ugt, exact, most)
    };
    call.math.label(overflow, "overflow");
    call.pair(result, overflow)
}

/// Computes in twice the width and rounds down, as LLVM's back ends do.
pub fn fixed_point(call: &mut IntrinsicCall) -> Value {
    let (signed, width) = (call.intrinsic.is_signed(), call.lane_width(call.arguments[0]));
    let (x, y) = (doubled(call, 0), doubled(call, 1));
    let scale = call.immediate(2);
    let scale = call.int_like(x, scale);
    let mut exact = if let SmulFix | SmulFixSat | UmulFix | UmulFixSat = call.intrinsic {
        let product = call.mul(x, y);
        call.binary(if signed { AShr } else { LShr }, product, scale)
    } else {
        let dividend = call.shl(x, scale);
        quotient_rounded_down(call, if signed { SDiv } else { UDiv }, dividend, y)
    };
    let (least, most) = limits(call, exact);
    match call.intrinsic {
        SdivFixSat | SmulFixSat => {
            let capped = call.limited(exact, Sgt, most);
            exact = call.limited(capped, Slt, least);
        }
        UdivFixSat | UmulFixSat => exact = call.limited(exact, Ugt, most),
        _ => {}
    }
    call.resize(exact, width)
}

fn quotient_rounded_down(call: &mut IntrinsicCall, op: BinaryOp, x: Value, y: Value) -> Value {
    let quotient = call.binary(op, x, y);
    if op == UDiv {
        return quotient;
    }
    let (remainder, signs) = (call.binary(SRem, x, y), call.xor(x, y));
    let (is_inexact, is_negative) = (call.icmp_ne(remainder, 0), call.icmp_slt(signs, 0));
    let (was_rounded_up, lower) = (call.and(is_inexact, is_negative), call.sub(quotient, 1));
    call.select(was_rounded_up, lower, quotient)
}

fn doubled(call: &mut IntrinsicCall, index: usize) -> Value {
    let value = call.frozen(index);
    let width = 2 * call.lane_width(value);
    if call.intrinsic.is_signed() {
        call.resize_signed(value, width)
    } else {
        call.resize(value, width)
    }
}

/// The least and the greatest value of half the width of `wide`, in its type.
fn limits(call: &mut IntrinsicCall, wide: Value) -> (Value, Value) {
    let (ty, width) = (call.type_of(wide), call.lane_width(wide));
    let (least, most) = match call.intrinsic.is_signed() {
        true => (ApInt::signed_min(width / 2), ApInt::signed_max(width / 2)),
        false => (ApInt::zero(width / 2), ApInt::all_ones(width / 2)),
    };
    (call.int_shaped(ty, least.resize_signed(width)), call.int_shaped(ty, most.resize(width)))
}
