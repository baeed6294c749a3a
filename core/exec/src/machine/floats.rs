//! Floating point, in software so that every machine gives the same bits.

use std::cmp::Ordering;

use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, Op, Type};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::Machine;
use crate::Val;
use crate::bytes::width;
use crate::stop::{Outcome, unsupported};
use crate::world::Choice;

/// The classes of `nofpclass` and `llvm.is.fpclass`, by their bits.
const CLASSES: [&str; 10] =
    ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
pub const NAN: u32 = 0b00_0000_0011;
const INFINITE: u32 = 0b10_0000_0100;
const ZERO: u32 = 0b00_0110_0000;
pub const SIGNALLING: u32 = 1;
pub const SUBNORMAL: u32 = 0b00_1001_0000;

/// Evaluates `$body` with `$F` as the software type of `$kind`. A `ppc_fp128` is taken for an
/// `fp128`, so [`supported`] has to be asked first.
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

impl Machine<'_> {
    /// `fneg`, `fcmp` or a binary operation, on scalars of type `ty`.
    pub(super) fn float(
        &mut self,
        op: Op,
        flags: Flags,
        ty: Type,
        operands: &[&Val],
    ) -> Outcome<Val> {
        let kind = supported(self.module.types.float_kind(ty))?;
        let settled = operands.iter().map(|operand| self.float_operand(flags, kind, operand));
        let Some(operands) = settled.collect::<Option<Vec<_>>>() else { return Ok(Val::Poison) };
        let result = match op {
            Op::FCmp(predicate) => {
                return Ok(Val::bool(holds(predicate, order(kind, &operands[0], &operands[1]))));
            }
            Op::Binary(op) => self.float_binary(op, kind, &operands[0], &operands[1])?,
            _ => operands[0].xor(&ApInt::signed_min(kind.bits())),
        };
        Ok(self.with_float_flags(flags, ty, Val::Bits(result)))
    }

    /// The bits of an operand; `None` if it is poison, or the flags make it so.
    pub fn float_operand(&mut self, flags: Flags, kind: FloatKind, operand: &Val) -> Option<ApInt> {
        self.settle(operand).filter(|bits| self.suits_flags(flags, kind, bits))
    }

    pub fn float_binary(
        &mut self,
        op: BinaryOp,
        kind: FloatKind,
        lhs: &ApInt,
        rhs: &ApInt,
    ) -> Outcome<ApInt> {
        // A remainder takes a subtraction for each bit of the quotient.
        self.spend(if op == BinaryOp::FRem { kind.bits().into() } else { 0 })?;
        let result = arithmetic(op, supported(Some(kind))?, lhs, rhs);
        Ok(self.noting_nan(kind, result))
    }

    pub(super) fn float_cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        from: Type,
        to: Type,
        value: &Val,
    ) -> Outcome<Val> {
        let types = &self.module.types;
        let Some(from) = types.float_kind(from) else {
            let int = self
                .settle(value)
                .filter(|int| !(flags.contains(Flags::NNEG) && int.is_negative()));
            let kind = supported(types.float_kind(to))?;
            return Ok(int
                .map_or(Val::Poison, |int| Val::Bits(from_int(kind, &int, op == CastOp::SIToFP))));
        };
        let Some(bits) = self.float_operand(flags, supported(Some(from))?, value) else {
            return Ok(Val::Poison);
        };
        Ok(match types.float_kind(to) {
            None => to_int(from, &bits, width(self.module, to), op == CastOp::FPToSI)
                .map_or(Val::Poison, Val::Bits),
            Some(kind) => {
                let converted = self.noting_nan(kind, convert(from, supported(Some(kind))?, &bits));
                self.with_float_flags(flags, to, Val::Bits(converted))
            }
        })
    }

    /// A result as its instruction's fast-math flags leave it.
    #[inline]
    pub(super) fn with_float_flags(&mut self, flags: Flags, ty: Type, value: Val) -> Val {
        if !flags.intersects(Flags::FAST) {
            return value;
        }
        let types = &self.module.types;
        match (&value, types.float_kind(ty)) {
            (Val::List(members), _) => {
                let member = |(value, index): (&Val, u64)| {
                    self.with_float_flags(
                        flags,
                        types.member(ty, index).unwrap_or(ty),
                        value.clone(),
                    )
                };
                members.iter().zip(0..).map(member).collect()
            }
            (_, Some(kind)) => {
                self.float_operand(flags, kind, &value).map_or(Val::Poison, Val::Bits)
            }
            _ => value,
        }
    }

    pub fn noting_nan(&mut self, kind: FloatKind, result: ApInt) -> ApInt {
        if float_class(kind, &result) & NAN != 0 {
            self.choices.note(Choice::NanPayload);
        }
        result
    }

    fn suits_flags(&mut self, flags: Flags, kind: FloatKind, bits: &ApInt) -> bool {
        if flags.is_empty() {
            return true;
        }
        let class = float_class(kind, bits);
        let may_rewrite =
            flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::CONTRACT | Flags::AFN);
        if may_rewrite || flags.contains(Flags::NSZ) && class & ZERO != 0 {
            self.choices.note(Choice::Rounding);
        }
        !(flags.contains(Flags::NNAN) && class & NAN != 0
            || flags.contains(Flags::NINF) && class & INFINITE != 0)
    }
}

pub fn supported(kind: Option<FloatKind>) -> Outcome<FloatKind> {
    kind.filter(|&kind| kind != FloatKind::PpcFp128)
        .map_or_else(|| unsupported("arithmetic on ppc_fp128"), Ok)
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
    in_format!(kind, F => encode(decode::<F>(a).mul_add(decode(b), decode(c)).value))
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
pub fn float_class(kind: FloatKind, bits: &ApInt) -> u32 {
    let magnitude = in_format!(kind, F => match decode::<F>(bits) {
        float if float.is_nan() => return if float.is_signaling() { 1 } else { 2 },
        float if float.is_zero() => 0,
        float if float.is_denormal() => 1,
        float if float.is_finite() => 2,
        _ => 3,
    });
    if bits.is_negative() { 1 << (5 - magnitude) } else { 1 << (6 + magnitude) }
}

/// The bits of the classes that `nofpclass(...)` lists.
pub fn class_mask(words: &str) -> u32 {
    let covers = |word: &str, class: &str| word == "all" || class == word || &class[1..] == word;
    let mask = |word: &str| {
        (0..).zip(CLASSES).filter(|(_, class)| covers(word, class)).map(|(bit, _)| 1 << bit).sum()
    };
    words
        .split(' ')
        .map(|word| word.parse().unwrap_or_else(|_| mask(word)))
        .fold(0, |all, one: u32| all | one)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extremum {
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
}

/// Negative zero counts as below positive zero.
pub fn extremum(which: Extremum, kind: FloatKind, lhs: &ApInt, rhs: &ApInt) -> ApInt {
    let takes_left = match order(kind, lhs, rhs) {
        None => {
            (float_class(kind, lhs) & NAN != 0)
                == matches!(which, Extremum::Minimum | Extremum::Maximum)
        }
        Some(order) => {
            let is_less = order.then(rhs.is_negative().cmp(&lhs.is_negative())).is_lt();
            is_less == matches!(which, Extremum::MinNum | Extremum::Minimum)
        }
    };
    quieted(kind, if takes_left { lhs } else { rhs })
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
    let scale = whole.ilogb().saturating_sub(120).max(0);
    let top = whole.abs().scalbn(-scale).to_u128(128).value;
    let magnitude = ApInt::from_big(128, top.into()).to_unsigned() << scale;
    let exact = if whole.is_negative() { -magnitude } else { magnitude };
    let int = ApInt::from_big(width, exact.clone());
    (exact == if signed { int.to_signed() } else { int.to_unsigned() }).then_some(int)
}

/// A predicate's number has a bit for each of equal, greater, less and unordered.
fn holds(predicate: FloatPredicate, order: Option<Ordering>) -> bool {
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
