//! Powers, logarithms and the exponent field.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2};

use irpad_ir::FloatPredicate::{Olt, One};
use irpad_ir::IntPredicate::{Sgt, Slt};
use irpad_ir::Intrinsic::{Exp2, Fabs, Fma, Log, Log2, Pow};
use irpad_ir::{ApInt, BinaryOp, Flags, FloatKind, Op, Position, Type, Value};

use super::call::{IntrinsicCall, power_of_two};

/// What the double `LOG2_E` falls short by.
const LOG2_E_REST: f64 = 2.035_527_374_093_103_3e-17;
/// No double has a finite, nonzero `exp` this far from zero.
const EXP_RANGE: f64 = 1024.0;

/// By repeated squaring, in the order of compiler-rt's `__powisf2`.
pub fn powi(call: &mut IntrinsicCall) -> Option<Value> {
    let (x, exponent) = (call.frozen(0), call.frozen(1));
    let one = call.float_like(x, 1.0);
    let width = call.lane_width(exponent).max(32);
    let exponent = call.resize_signed(exponent, width);
    let signed = call.math.single(exponent);
    let magnitude = call.math.abs(&signed).low();
    let power = match call.as_int(magnitude).and_then(ApInt::to_u64) {
        Some(magnitude) => constant_power(call, x, magnitude).unwrap_or(one),
        None => power_loop(call, x, magnitude, one),
    };
    let (inverse, is_negative) =
        (call.binary(BinaryOp::FDiv, one, power), call.icmp_slt(exponent, 0));
    Some(call.select(is_negative, inverse, power))
}

/// `None` for the empty product.
fn constant_power(call: &mut IntrinsicCall, mut square: Value, mut left: u64) -> Option<Value> {
    let mut power = None;
    while left != 0 {
        if left & 1 == 1 {
            power = Some(power.map_or(square, |so_far| call.fmul(so_far, square)));
        }
        (square, left) = (call.fmul(square, square), left >> 1);
    }
    power
}

fn power_loop(call: &mut IntrinsicCall, x: Value, exponent: Value, one: Value) -> Value {
    let (head, tail) = call.open_block("powi.end");
    let body = call.block_after(head, "powi.loop");
    call.jump(body);
    call.position = Position::End(body);
    let phis = [(exponent, "left"), (x, "square"), (one, "power")].map(|(start, label)| {
        let ty = call.type_of(start);
        let phi = call.phi(ty);
        call.add_incoming(phi, start, head);
        call.math.label(phi.into(), label);
        phi
    });
    let [left, square, power] = phis.map(Value::from);
    let (is_odd, product) = (call.resize(left, 1), call.fmul(power, square));
    let next = [call.lshr(left, 1), call.fmul(square, square), call.select(is_odd, product, power)];
    phis.into_iter().zip(next).for_each(|(phi, value)| call.add_incoming(phi, value, body));
    let goes_on = call.icmp_ne(next[0], 0);
    call.branch(goes_on, body, tail);
    call.position = Position::Before(call.inst);
    next[2]
}

/// Evaluates `formula` in doubles, so that a narrower result is rounded only once. With `afn`,
/// floats will do.
pub fn with_more_digits(
    call: &mut IntrinsicCall,
    formula: fn(&mut IntrinsicCall, Value) -> Value,
) -> Value {
    let x = call.arguments[0];
    let kind = call.kind_of(x);
    let is_rough = kind != FloatKind::Double && call.flags(call.inst).contains(Flags::AFN);
    let wide = call.converted(x, if is_rough { FloatKind::Float } else { FloatKind::Double });
    let result = formula(call, wide);
    call.converted(result, kind)
}

/// `x`, a float or a double, times the nearest that its format has to `factor`.
fn scaled(call: &mut IntrinsicCall, x: Value, factor: f64) -> Value {
    let is_double = call.kind_of(x) == FloatKind::Double;
    let factor = call.float_like(x, if is_double { factor } else { (factor as f32).into() });
    call.fmul(x, factor)
}

pub fn logarithm(call: &mut IntrinsicCall) -> Value {
    with_more_digits(call, |call, x| {
        let binary = call.apply(Log2, &[x]);
        scaled(call, binary, if call.intrinsic == Log { LN_2 } else { LOG10_2 })
    })
}

pub fn exp10(call: &mut IntrinsicCall) -> Value {
    let x = call.arguments[0];
    let ten = call.float_like(x, 10.0);
    let power = call.apply(Pow, &[ten, x]);
    call.with_flags(power)
}

pub fn exp(call: &mut IntrinsicCall) -> Value {
    let is_double = call.kind_of(call.arguments[0]) == FloatKind::Double;
    if !is_double || call.flags(call.inst).contains(Flags::AFN) {
        return with_more_digits(call, |call, x| {
            let exponent = scaled(call, x, LOG2_E);
            call.apply(Exp2, &[exponent])
        });
    }
    // `exp2` magnifies what the product has lost, so that gets a factor of its own.
    let x = call.frozen(0);
    let (factor, zero) = (call.float_like(x, LOG2_E), call.float_like(x, 0.0));
    let (high, ty) = (call.fmul(x, factor), call.result);
    let negated = call.compute(Op::FNeg, ty, &[high]);
    let (lost, rest) = (call.apply(Fma, &[x, factor, negated]), scaled(call, x, LOG2_E_REST));
    let (low, magnitude) = (call.fadd(lost, rest), call.apply(Fabs, &[x]));
    let matters = call.fcmp_with(Olt, magnitude, EXP_RANGE);
    let low = call.select(matters, low, zero);
    let (power, correction) = (call.apply(Exp2, &[high]), call.apply(Exp2, &[low]));
    call.fmul(power, correction)
}

/// Multiplies by three powers of two, of which only the last can round a result that is not zero.
pub fn ldexp(call: &mut IntrinsicCall) -> Value {
    let (x, exponent) = (call.arguments[0], call.frozen(1));
    let own_kind = call.kind_of(x);
    // A half's exponents are too few for three steps to cross them all.
    let kind = if own_kind == FloatKind::Half { FloatKind::Float } else { own_kind };
    let mut x = call.converted(x, kind);
    let (most, least) = (kind.bias(), 1 - kind.bias());

    let width = call.lane_width(exponent).max(32);
    let exponent = call.resize_signed(exponent, width);
    let exponent = clamped(call, exponent, 4 * least, 4 * most);
    let mut left = call.resize_signed(exponent, kind.bits());
    let [up, down, stay] = [most, least + kind.fraction_bits() as i32 + 1, 0];
    let [up, down, stay] = [up, down, stay].map(|step| call.int_like(left, step));
    for _ in 0..2 {
        let (is_high, is_low) = (call.icmp(Sgt, left, up), call.icmp_slt(left, least));
        let step = call.select(is_low, down, stay);
        let step = call.select(is_high, up, step);
        (x, left) = (times_power_of_two(call, x, step), call.sub(left, step));
    }
    let last = clamped(call, left, least, most);
    let result = times_power_of_two(call, x, last);
    call.converted(result, own_kind)
}

fn clamped(call: &mut IntrinsicCall, value: Value, least: i32, most: i32) -> Value {
    let (least, most) = (call.int_like(value, least), call.int_like(value, most));
    let capped = call.limited(value, Sgt, most);
    call.limited(capped, Slt, least)
}

/// `exponent` is that of a normal number, in an integer as wide as `x`.
fn times_power_of_two(call: &mut IntrinsicCall, x: Value, exponent: Value) -> Value {
    let (kind, ty) = (call.kind_of(x), call.type_of(x));
    let field = call.add(exponent, kind.bias());
    let bits = call.shl(field, kind.fraction_bits());
    let factor = call.bitcast(bits, ty);
    call.fmul(x, factor)
}

pub fn frexp(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    let (kind, ty) = (call.kind_of(x), call.type_of(x));
    let (fraction_bits, bias) = (kind.fraction_bits(), kind.bias());
    let magnitude = call.apply(Fabs, &[x]);
    let is_subnormal = call.fcmp_with(Olt, magnitude, power_of_two(kind, 1 - bias));
    let factor = call.float_like(x, power_of_two(kind, fraction_bits as i32));
    let raised = call.fmul(x, factor);
    let normal = call.select(is_subnormal, raised, x);

    let bits = call.bits_of(normal);
    let field_mask = ((2 * bias + 1) as u64) << fraction_bits;
    let (field, rest) = (call.and(bits, field_mask), call.and(bits, !field_mask));
    let fraction = call.or(rest, ((bias - 1) as u64) << fraction_bits);
    let (fraction, field) = (call.bitcast(fraction, ty), call.lshr(field, fraction_bits));
    let [usual, after_raising, zero] =
        [bias - 1, bias - 1 + fraction_bits as i32, 0].map(|number| call.int_like(bits, number));
    let excess = call.select(is_subnormal, after_raising, usual);
    let exponent = call.sub(field, excess);

    let is_finite = call.fcmp_with(One, magnitude, f64::INFINITY);
    let is_nonzero = call.fcmp_with(One, magnitude, 0.0);
    let is_ordinary = call.and(is_finite, is_nonzero);
    let fraction = call.select(is_ordinary, fraction, x);
    let exponent = call.select(is_ordinary, exponent, zero);
    let types = &call.module.types;
    let wanted = types.scalar(types.member(call.result, 1).unwrap_or(Type::I32));
    let width = types.int_width(wanted).expect("an integer exponent");
    let exponent = call.resize_signed(exponent, width);
    call.pair(fraction, exponent)
}
