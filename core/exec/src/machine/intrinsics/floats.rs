//! The floating-point intrinsics. The inexact ones are computed as doubles.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::scalar::float::Round;
use irpad_ir::{ApInt, BinaryOp, FloatKind, Type};

use super::integers::limit;
use super::{Application, pair, unzipped};
use crate::Val;
use crate::bytes::width;
use crate::machine::Machine;
use crate::machine::floats::{
    Extremum, NAN, SIGNALLING, SUBNORMAL, convert, extremum, float_class, fraction_and_exponent,
    from_f64, fused, quieted, scaled, supported, to_f64, to_int, to_whole,
};
use crate::stop::{Outcome, unsupported};
use crate::world::Choice;

/// What an intrinsic does to one lane.
#[derive(Clone, Copy)]
enum Operation {
    Inexact(fn(&[f64]) -> f64),
    Whole(Round),
    WholeInteger(Round),
    Extreme(Extremum),
    /// It has code of its own, and one result.
    Single,
    /// It has code of its own, and two results.
    Double,
}

fn operation(intrinsic: Intrinsic) -> Option<Operation> {
    use Operation::*;
    Some(match intrinsic {
        Sin => Inexact(|x| libm::sin(x[0])),
        Cos => Inexact(|x| libm::cos(x[0])),
        Tan => Inexact(|x| libm::tan(x[0])),
        Asin => Inexact(|x| libm::asin(x[0])),
        Acos => Inexact(|x| libm::acos(x[0])),
        Atan => Inexact(|x| libm::atan(x[0])),
        Atan2 => Inexact(|x| libm::atan2(x[0], x[1])),
        Sinh => Inexact(|x| libm::sinh(x[0])),
        Cosh => Inexact(|x| libm::cosh(x[0])),
        Tanh => Inexact(|x| libm::tanh(x[0])),
        Exp => Inexact(|x| libm::exp(x[0])),
        Exp2 => Inexact(|x| libm::exp2(x[0])),
        Exp10 => Inexact(|x| libm::exp10(x[0])),
        Log => Inexact(|x| libm::log(x[0])),
        Log2 => Inexact(|x| libm::log2(x[0])),
        Log10 => Inexact(|x| libm::log10(x[0])),
        Pow => Inexact(|x| libm::pow(x[0], x[1])),
        Floor => Whole(Round::TowardNegative),
        Ceil => Whole(Round::TowardPositive),
        Trunc => Whole(Round::TowardZero),
        Rint | Nearbyint | Roundeven => Whole(Round::NearestTiesToEven),
        Intrinsic::Round => Whole(Round::NearestTiesToAway),
        Lrint | Llrint => WholeInteger(Round::NearestTiesToEven),
        Lround | Llround => WholeInteger(Round::NearestTiesToAway),
        Minnum | Minimumnum => Extreme(Extremum::MinNum),
        Maxnum | Maximumnum => Extreme(Extremum::MaxNum),
        Minimum => Extreme(Extremum::Minimum),
        Maximum => Extreme(Extremum::Maximum),
        Fabs | Copysign | Canonicalize | Sqrt | Fma | Fmuladd | Powi | Ldexp | IsFpclass
        | FptosiSat | FptouiSat | ConvertToFp16 | ConvertFromFp16 => Single,
        Frexp | Modf | Sincos => Double,
        _ => return None,
    })
}

impl Machine<'_> {
    pub(super) fn float_intrinsic(&mut self, application: Application) -> Outcome<Option<Val>> {
        let Application { intrinsic, flags, arguments, first, result } = application;
        let Some(operation) = operation(intrinsic) else { return Ok(None) };
        let types = &self.module.types;
        let kind = match intrinsic {
            ConvertFromFp16 => FloatKind::Half,
            _ => supported(types.float_kind(types.scalar(first)))?,
        };
        let floats =
            if matches!(intrinsic, Powi | Ldexp | IsFpclass) { 1 } else { arguments.len() };
        let gives_two = matches!(operation, Operation::Double);
        let ty = types.scalar(if gives_two {
            types.member(result, 1).unwrap_or(result)
        } else {
            result
        });
        let value = self.each_lane(arguments, &mut |machine, lanes| {
            let operand = |(index, lane)| match index < floats {
                true => machine.float_operand(flags, kind, lane),
                false => machine.settle(lane),
            };
            match lanes.iter().enumerate().map(operand).collect::<Option<Vec<_>>>() {
                Some(x) if gives_two => machine.two_results(intrinsic, kind, &x[0], ty),
                Some(x) => machine.one_result(intrinsic, operation, kind, &x, ty).map(Val::Bits),
                None if gives_two => Ok(pair(Val::Poison, Val::Poison)),
                None => Ok(Val::Poison),
            }
        })?;
        Ok(Some(if gives_two { unzipped(value, &arguments[0]) } else { value }))
    }

    /// A function that LangRef and C leave free to be a little off.
    pub fn inexact(
        &mut self,
        kind: FloatKind,
        operands: &[ApInt],
        function: impl Fn(&[f64]) -> f64,
    ) -> Outcome<ApInt> {
        self.choices.note(Choice::Rounding);
        self.spend(8)?;
        let doubles: Vec<f64> = operands.iter().map(|bits| to_f64(kind, bits)).collect();
        Ok(self.noting_nan(kind, from_f64(at_most_double(kind)?, function(&doubles))))
    }

    fn one_result(
        &mut self,
        intrinsic: Intrinsic,
        operation: Operation,
        kind: FloatKind,
        x: &[ApInt],
        ty: Type,
    ) -> Outcome<ApInt> {
        let (width, sign) = (width(self.module, ty), ApInt::signed_min(kind.bits()));
        let result = match (operation, intrinsic) {
            (Operation::Inexact(function), _) => self.inexact(kind, x, function)?,
            (Operation::Whole(round), _) => to_whole(kind, &x[0], round),
            (Operation::WholeInteger(round), _) => {
                let whole = to_int(kind, &to_whole(kind, &x[0], round), width, true);
                let any = || self.choices.choose(Choice::Freeze, &ApInt::all_ones(width));
                return Ok(whole.unwrap_or_else(any));
            }
            (Operation::Extreme(which), _) => {
                // Releases differ on signalling NaNs, and on whether the zeros are ordered.
                let is_loose = x.iter().any(|it| float_class(kind, it) == SIGNALLING)
                    || x[0].or(&x[1]) == sign && x[0] != x[1];
                if is_loose && matches!(intrinsic, Minnum | Maxnum) {
                    self.choices.note(Choice::Rounding);
                }
                extremum(which, kind, &x[0], &x[1])
            }
            (_, Fabs) => return Ok(x[0].and(&sign.not())),
            (_, Copysign) => return Ok(x[0].and(&sign.not()).or(&x[1].and(&sign))),
            (_, IsFpclass) => {
                let is_in = u64::from(float_class(kind, &x[0])) & x[1].low_word() != 0;
                return Ok(ApInt::new(1, is_in.into()));
            }
            (_, FptosiSat | FptouiSat) => {
                return Ok(to_int_saturating(kind, &x[0], width, intrinsic == FptosiSat));
            }
            (_, ConvertToFp16 | ConvertFromFp16) => {
                let to = self.module.types.float_kind(ty).unwrap_or(FloatKind::Half);
                return Ok(self.noting_nan(to, convert(kind, supported(Some(to))?, &x[0])));
            }
            (_, Canonicalize) => {
                if float_class(kind, &x[0]) & SUBNORMAL != 0 {
                    self.choices.note(Choice::Rounding);
                }
                quieted(kind, &x[0])
            }
            // A double has more than twice the digits of the others, so rounding twice is harmless.
            (_, Sqrt) => from_f64(at_most_double(kind)?, libm::sqrt(to_f64(kind, &x[0]))),
            (_, Fma) => fused(kind, &x[0], &x[1], &x[2]),
            (_, Fmuladd) => {
                let product = self.float_binary(BinaryOp::FMul, kind, &x[0], &x[1])?;
                let sum = self.float_binary(BinaryOp::FAdd, kind, &product, &x[2])?;
                if sum != fused(kind, &x[0], &x[1], &x[2]) {
                    self.choices.note(Choice::Rounding);
                }
                sum
            }
            (_, Ldexp) => scaled(kind, &x[0], clamped(&x[1], 1 << 20) as i32),
            _ => self.power(kind, &x[0], clamped(&x[1], i64::MAX))?,
        };
        Ok(self.noting_nan(kind, result))
    }

    /// By repeated squaring, as compiler-rt does `llvm.powi`.
    fn power(&mut self, kind: FloatKind, base: &ApInt, exponent: i64) -> Outcome<ApInt> {
        self.choices.note(Choice::Rounding);
        let one = from_f64(kind, 1.0);
        let (mut result, mut square, mut left) =
            (one.clone(), base.clone(), exponent.unsigned_abs());
        while left != 0 {
            self.spend(1)?;
            if left & 1 == 1 {
                result = self.float_binary(BinaryOp::FMul, kind, &result, &square)?;
            }
            square = self.float_binary(BinaryOp::FMul, kind, &square, &square)?;
            left >>= 1;
        }
        if exponent < 0 {
            self.float_binary(BinaryOp::FDiv, kind, &one, &result)
        } else {
            Ok(result)
        }
    }

    /// `second` is the type of the second result.
    fn two_results(
        &mut self,
        intrinsic: Intrinsic,
        kind: FloatKind,
        x: &ApInt,
        second: Type,
    ) -> Outcome<Val> {
        let (first, second) = match intrinsic {
            Frexp => {
                let ((fraction, exponent), width) =
                    (fraction_and_exponent(kind, x), width(self.module, second));
                let exponent = match to_int(kind, &fraction, 2, true) {
                    Some(_) => ApInt::from_i64(width, exponent.into()),
                    None => self.choices.choose(Choice::Freeze, &ApInt::all_ones(width)),
                };
                (fraction, exponent)
            }
            Modf => {
                let (whole, sign) =
                    (to_whole(kind, x, Round::TowardZero), ApInt::signed_min(kind.bits()));
                let fraction = match whole == *x && float_class(kind, x) & NAN == 0 {
                    true => x.and(&sign),
                    false => self.float_binary(BinaryOp::FSub, kind, x, &whole)?,
                };
                (fraction, whole)
            }
            _ => {
                let x = std::slice::from_ref(x);
                (
                    self.inexact(kind, x, |x| libm::sin(x[0]))?,
                    self.inexact(kind, x, |x| libm::cos(x[0]))?,
                )
            }
        };
        Ok(pair(Val::Bits(self.noting_nan(kind, first)), Val::Bits(second)))
    }
}

pub fn to_int_saturating(kind: FloatKind, bits: &ApInt, width: u32, signed: bool) -> ApInt {
    to_int(kind, bits, width, signed).unwrap_or_else(|| match float_class(kind, bits) & NAN {
        0 => limit(width, signed, bits.is_negative()),
        _ => ApInt::zero(width),
    })
}

fn at_most_double(kind: FloatKind) -> Outcome<FloatKind> {
    if kind.bits() <= 64 {
        Ok(kind)
    } else {
        unsupported("roots and transcendental functions of floats wider than a double")
    }
}

fn clamped(int: &ApInt, most: i64) -> i64 {
    int.to_i64().unwrap_or(if int.is_negative() { -most } else { most }).clamp(-most, most)
}
