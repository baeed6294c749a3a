//! Floating point on bit patterns, in software so that every machine gives the same bits.
//!
//! A `ppc_fp128` is taken for an `fp128`, so callers must keep that format away.

use std::cmp::Ordering;

pub use rustc_apfloat::Round;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use irpad_ir::{ApInt, BinaryOp, FloatKind, FloatPredicate};

// Sets of classes, in the bits of `llvm.is.fpclass`.
pub const NAN: u32 = 0b00_0000_0011;
pub const INFINITE: u32 = 0b10_0000_0100;
pub const ZERO: u32 = 0b00_0110_0000;
pub const SIGNALLING: u32 = 1;
pub const NORMAL: u32 = 0b01_0000_1000;
pub const SUBNORMAL: u32 = 0b00_1001_0000;

/// Evaluates `$body` with `$F` as the software type of `$kind`.
macro_rules! in_format {
    ($kind:expr, $F:ident => $body:expr) => {
        in_format!(@ $kind, $F, $body, Half => Half, BFloat => BFloat, Float => Single, Double => Double,
            X86Fp80 => X87DoubleExtended, Fp128 => Quad, PpcFp128 => Quad)
    };
    (@ $kind:expr, $F:ident, $body:expr, $($variant:ident => $format:ty),*) => {
        match $kind {
            $(FloatKind::$variant => {
                type $F = $format;
                $body
            })*
        }
    };
}

pub fn arithmetic(op: BinaryOp, kind: FloatKind, lhs: &ApInt, rhs: &ApInt) -> ApInt {
    in_format!(kind, F => {
        let (a, b) = (decode::<F>(lhs), decode::<F>(rhs));
        encode(match op {
            BinaryOp::FAdd => a + b,
            BinaryOp::FSub => a - b,
            BinaryOp::FMul => a * b,
            BinaryOp::FDiv => a / b,
            _ => a.c_fmod(b),
        }.value)
    })
}

pub fn order(kind: FloatKind, lhs: &ApInt, rhs: &ApInt) -> Option<Ordering> {
    in_format!(kind, F => decode::<F>(lhs).partial_cmp(&decode::<F>(rhs)))
}

/// Rounds to nearest, ties to even. Every format fits an `fp128`, so that rounds only once.
pub fn convert(from: FloatKind, to: FloatKind, bits: &ApInt) -> ApInt {
    convert_rounding(from, to, bits, Round::NearestTiesToEven)
}

pub fn convert_rounding(from: FloatKind, to: FloatKind, bits: &ApInt, round: Round) -> ApInt {
    let widest: Quad = in_format!(from, F => decode::<F>(bits).convert(&mut false).value);
    in_format!(to, F => encode::<F>(widest.convert_r(round, &mut false).value))
}

/// `a * b + c`, rounded once.
pub fn fused(kind: FloatKind, a: &ApInt, b: &ApInt, c: &ApInt) -> ApInt {
    fused_rounding(kind, [a, b, c], Round::NearestTiesToEven)
}

pub fn fused_rounding(kind: FloatKind, [a, b, c]: [&ApInt; 3], round: Round) -> ApInt {
    in_format!(kind, F => encode(decode::<F>(a).mul_add_r(decode(b), decode(c), round).value))
}

pub fn to_whole(kind: FloatKind, bits: &ApInt, round: Round) -> ApInt {
    in_format!(kind, F => encode(decode::<F>(bits).round_to_integral(round).value))
}

/// Multiplies by two to the power of `exponent`.
pub fn scaled(kind: FloatKind, bits: &ApInt, exponent: i32) -> ApInt {
    in_format!(kind, F => encode(decode::<F>(bits).scalbn(exponent)))
}

/// As `frexp`.
pub fn fraction_and_exponent(kind: FloatKind, bits: &ApInt) -> (ApInt, i32) {
    let mut exponent = 0;
    let fraction = in_format!(kind, F => encode(decode::<F>(bits).frexp(&mut exponent)));
    (fraction, if float_class(kind, bits) & (NAN | INFINITE) == 0 { exponent } else { 0 })
}

/// A NaN with its quiet bit set; anything else as it is.
pub fn quieted(kind: FloatKind, bits: &ApInt) -> ApInt {
    in_format!(kind, F => match decode::<F>(bits) {
        float if float.is_signaling() => encode((float + F::ZERO).value),
        _ => bits.clone(),
    })
}

/// Rounds if the format is wider than a double.
pub fn to_f64(kind: FloatKind, bits: &ApInt) -> f64 {
    f64::from_bits(convert(kind, FloatKind::Double, bits).low_word())
}

/// Every NaN becomes the same one, since machines differ in those that they make.
pub fn from_f64(kind: FloatKind, value: f64) -> ApInt {
    let bits = if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() };
    convert(FloatKind::Double, kind, &ApInt::new(64, bits))
}

pub fn is_nan(kind: FloatKind, bits: &ApInt) -> bool {
    float_class(kind, bits) & NAN != 0
}

/// The one bit of the float's class.
#[inline]
pub fn float_class(kind: FloatKind, bits: &ApInt) -> u32 {
    if kind.bits() <= 64 {
        let exponent_ones = (1 << (kind.bits() - 1 - kind.fraction_bits())) - 1;
        let exponent = bits.low_word() >> kind.fraction_bits() & exponent_ones;
        if exponent != 0 && exponent != exponent_ones {
            return if bits.is_negative() { 1 << 3 } else { 1 << 8 };
        }
    }
    decoded_class(kind, bits)
}

fn decoded_class(kind: FloatKind, bits: &ApInt) -> u32 {
    let magnitude = in_format!(kind, F => match decode::<F>(bits) {
        float if float.is_nan() => return if float.is_signaling() { 1 } else { 2 },
        float if float.is_zero() => 0,
        float if float.is_denormal() => 1,
        float if float.is_finite() => 2,
        _ => 3,
    });
    if bits.is_negative() { 1 << (5 - magnitude) } else { 1 << (6 + magnitude) }
}

pub fn from_int(kind: FloatKind, int: &ApInt, signed: bool) -> ApInt {
    let negative = signed && int.is_negative();
    let magnitude = if negative { int.neg() } else { int.clone() };
    // Of the bits below the top 128, rounding needs to know only whether any is set.
    let dropped = (magnitude.to_unsigned().bits() as u32).saturating_sub(128);
    let top = magnitude.lshr(dropped);
    let sticky = u128::from(top.shl(dropped) != magnitude);
    in_format!(kind, F => {
        let float = F::from_u128(to_u128(&top) | sticky).value.scalbn(dropped as i32);
        encode(if negative { -float } else { float })
    })
}

/// Rounds toward zero; `None` if the result does not fit.
pub fn to_int(kind: FloatKind, bits: &ApInt, width: u32, signed: bool) -> Option<ApInt> {
    let float: Quad = in_format!(kind, F => decode::<F>(bits).convert(&mut false).value);
    let whole =
        Some(float.round_to_integral(Round::TowardZero).value).filter(|whole| whole.is_finite())?;
    if width <= 64 {
        let exact = whole.to_i128(128).value;
        let range = if signed { -1 << (width - 1)..1 << (width - 1) } else { 0..1 << width };
        return range.contains(&exact).then(|| ApInt::new(width, exact as u64));
    }
    let scale = whole.ilogb().saturating_sub(120).max(0);
    let top = whole.abs().scalbn(-scale).to_u128(128).value;
    let magnitude = ApInt::from_big(128, top.into()).to_unsigned() << scale;
    let exact = if whole.is_negative() { -magnitude } else { magnitude };
    let int = ApInt::from_big(width, exact.clone());
    (exact == if signed { int.to_signed() } else { int.to_unsigned() }).then_some(int)
}

/// A predicate's number has a bit for each of equal, greater, less and unordered.
pub fn holds(predicate: FloatPredicate, order: Option<Ordering>) -> bool {
    let bit = match order {
        Some(Ordering::Equal) => 1,
        Some(Ordering::Greater) => 2,
        Some(Ordering::Less) => 4,
        None => 8,
    };
    predicate as u8 & bit != 0
}

fn decode<F: Float>(bits: &ApInt) -> F {
    F::from_bits(to_u128(bits))
}

fn encode<F: Float>(float: F) -> ApInt {
    let (width, bits) = (F::BITS as u32, float.to_bits());
    if width <= 64 { ApInt::new(width, bits as u64) } else { ApInt::from_big(width, bits.into()) }
}

fn to_u128(bits: &ApInt) -> u128 {
    let high = if bits.width() > 64 { bits.lshr(64).low_word() } else { 0 };
    u128::from(high) << 64 | u128::from(bits.low_word())
}
