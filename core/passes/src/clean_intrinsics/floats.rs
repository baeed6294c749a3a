//! Rounding, classifying and converting floats. All but `tan` are exact.

use irpad_ir::FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, Ule, Uno};
use irpad_ir::Intrinsic::*;
use irpad_ir::{ApInt, BinaryOp, CastOp, FloatKind, Module, Type, Value};

use super::call::{IntrinsicCall, power_of_two};
use super::exponents::with_more_digits;

/// Unfused, which LangRef allows and `irpad run` does.
pub fn multiply_add(call: &mut IntrinsicCall) -> Value {
    let (x, y, addend) = (call.arguments[0], call.arguments[1], call.arguments[2]);
    let product = call.fmul(x, y);
    call.with_flags(product);
    let sum = call.fadd(product, addend);
    call.with_flags(sum)
}

/// Halves go away from zero. Adding 0.5 first would round the number just below it up.
pub fn round(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    let whole = call.apply(Trunc, &[x]);
    let rest = call.fsub(x, whole);
    let distance = call.apply(Fabs, &[rest]);
    let goes_away = call.fcmp_with(Oge, distance, 0.5);
    let (one, zero) = (call.float_like(x, 1.0), call.float_like(x, 0.0));
    let step = call.select(goes_away, one, zero);
    let step = call.apply(Copysign, &[step, x]);
    call.fadd(whole, step)
}

/// Adding the least number that has no fraction bits makes the addition do the rounding.
pub fn round_to_even(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    let kind = call.kind_of(x);
    let threshold = call.float_like(x, power_of_two(kind, kind.fraction_bits() as i32));
    let magnitude = call.apply(Fabs, &[x]);
    let raised = call.fadd(magnitude, threshold);
    let rounded = call.fsub(raised, threshold);
    let signed = call.apply(Copysign, &[rounded, x]);
    let is_whole = call.fcmp(Oge, magnitude, threshold);
    call.select(is_whole, x, signed)
}

/// A result that does not fit is any number, but not poison.
pub fn round_to_integer(call: &mut IntrinsicCall) -> Value {
    let (whole, ty) = (round_to_even(call), call.result);
    let integer = call.cast(CastOp::FPToSI, whole, ty);
    call.freeze(integer)
}

pub fn modf(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    let whole = call.apply(Trunc, &[x]);
    let (rest, is_whole) = (call.fsub(x, whole), call.fcmp(Oeq, x, whole));
    let zero = call.float_like(x, 0.0);
    let fraction = call.select(is_whole, zero, rest);
    let fraction = call.apply(Copysign, &[fraction, x]);
    call.pair(fraction, whole)
}

pub fn sincos(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    let (sine, cosine) = (call.apply(Sin, &[x]), call.apply(Cos, &[x]));
    call.pair(sine, cosine)
}

pub fn tan(call: &mut IntrinsicCall) -> Value {
    call.frozen(0);
    with_more_digits(call, |call, x| {
        let (sine, cosine) = (call.apply(Sin, &[x]), call.apply(Cos, &[x]));
        call.binary(BinaryOp::FDiv, sine, cosine)
    })
}

/// The minima and maxima for which -0 is less than +0.
pub fn extremum(call: &mut IntrinsicCall) -> Value {
    let (mut x, mut y) = (call.frozen(0), call.frozen(1));
    if let Maximumnum | Minimumnum = call.intrinsic {
        let (x_is_nan, y_is_nan) = (call.fcmp(Uno, x, x), call.fcmp(Uno, y, y));
        (x, y) = (call.select(x_is_nan, y, x), call.select(y_is_nan, x, y));
    }
    let (better, signs) = match call.intrinsic {
        Minimum | Minimumnum => (Olt, BinaryOp::Or),
        _ => (Ogt, BinaryOp::And),
    };
    let is_better = call.fcmp(better, x, y);
    let chosen = call.select(is_better, x, y);
    // Equal numbers differ at most in the sign of a zero.
    let (x_bits, y_bits, ty) = (call.bits_of(x), call.bits_of(y), call.result);
    let tie = call.binary(signs, x_bits, y_bits);
    let (tie, is_tie) = (call.bitcast(tie, ty), call.fcmp(Oeq, x, y));
    let number = call.select(is_tie, tie, chosen);
    let (nan, has_nan) = (call.fadd(x, y), call.fcmp(Uno, x, y));
    call.select(has_nan, nan, number)
}

pub fn to_int_saturating(call: &mut IntrinsicCall) -> Value {
    let (x, ty, signed) = (call.frozen(0), call.result, call.intrinsic == FptosiSat);
    let width = call.lane_width(call.inst.into());
    let beyond = power_of_two(call.kind_of(x), width as i32 - i32::from(signed));
    let most = if signed { ApInt::signed_max(width) } else { ApInt::all_ones(width) };
    let (least, most, zero) =
        (call.int_shaped(ty, most.not()), call.int_shaped(ty, most), call.int(ty, 0));
    let integer = call.cast(if signed { CastOp::FPToSI } else { CastOp::FPToUI }, x, ty);
    let is_large = call.fcmp_with(Oge, x, beyond);
    let capped = call.select(is_large, most, integer);
    if !signed {
        let is_zero = call.fcmp_with(Ule, x, 0.0);
        return call.select(is_zero, zero, capped);
    }
    let is_small = call.fcmp_with(Ole, x, -beyond);
    let (number, is_nan) = (call.select(is_small, least, capped), call.fcmp(Uno, x, x));
    call.select(is_nan, zero, number)
}

/// Each class is a range of bit patterns, and neighbouring ranges take one comparison.
pub fn is_in_class(call: &mut IntrinsicCall) -> Value {
    /// The mask's bits for zero, subnormal, normal, infinite, signalling and quiet.
    const POSITIVE: [u32; 6] = [6, 7, 8, 9, 0, 1];
    const NEGATIVE: [u32; 6] = [5, 4, 3, 2, 0, 1];

    let (x, mask, ty) = (call.frozen(0), call.immediate(1), call.result);
    let kind = call.kind_of(x);
    let (normal, sign) = (1_u64 << kind.fraction_bits(), 1_u64 << (kind.bits() - 1));
    let infinity = sign - normal;
    let bounds = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign];
    let [positive, negative] =
        [POSITIVE, NEGATIVE].map(|bits| bits.map(|bit| mask >> bit & 1 == 1));

    let mut bits = call.bits_of(x);
    let halves = [(0, positive), (sign, negative)];
    let ignores_sign = positive == negative;
    if ignores_sign {
        bits = call.and(bits, sign - 1);
    }
    let mut holds = call.int(ty, 0);
    for (base, wanted) in &halves[..if ignores_sign { 1 } else { 2 }] {
        let mut class = 0;
        for run in wanted.chunk_by(|a, b| a == b) {
            let (start, end) = (bounds[class], bounds[class + run.len()]);
            class += run.len();
            if run[0] {
                let offset = call.sub(bits, base + start);
                let is_within = call.icmp_ult(offset, end - start);
                holds = call.or(holds, is_within);
            }
        }
    }
    holds
}

pub fn is_wider_than_half(module: &Module, ty: Type) -> bool {
    module.types.float_kind(ty).is_some_and(|kind| kind.bits() > 16)
}

pub fn to_half(call: &mut IntrinsicCall) -> Value {
    let half = call.converted(call.arguments[0], FloatKind::Half);
    call.bits_of(half)
}

pub fn from_half(call: &mut IntrinsicCall) -> Value {
    let (bits, ty) = (call.arguments[0], call.result);
    let half_type = call.module.types.float(FloatKind::Half);
    let half = call.bitcast(bits, half_type);
    call.cast(CastOp::FPExt, half, ty)
}
