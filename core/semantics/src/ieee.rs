//! The operations whose results IEEE 754 fixes, but for the bits of a NaN.

use irpad_ir::{ApInt, BinaryOp, FloatKind};

use crate::softfloat::{self, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ieee {
    pub function: Function,
    /// The format of the operands that are floats, or else of the result.
    pub kind: FloatKind,
}

/// Each rounds once, to nearest with ties to even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Binary(BinaryOp),
    Fma,
    /// Of a format no wider than a double.
    Sqrt,
    Convert(FloatKind),
    FromInt {
        signed: bool,
    },
    /// Towards zero. It gives zero if that does not fit.
    ToInt {
        width: u32,
        signed: bool,
    },
    /// One bit: whether `ToInt` fits.
    FitsInt {
        width: u32,
        signed: bool,
    },
    Floor,
    Ceil,
    Trunc,
    /// To a whole number, with ties away from zero.
    Round,
    RoundEven,
    /// By two to the power of an `i32` of at most 20 bits.
    Scale,
    /// The two results of `frexp`. The exponent is an `i32`, and zero for what is not finite.
    Fraction,
    Exponent,
}

impl Ieee {
    pub fn evaluate(self, x: &[ApInt]) -> ApInt {
        let Self { function, kind } = self;
        let whole = |round| softfloat::to_whole(kind, &x[0], round);
        match function {
            Function::Binary(op) => softfloat::arithmetic(op, kind, &x[0], &x[1]),
            Function::Fma => softfloat::fused(kind, &x[0], &x[1], &x[2]),
            // A double has more than twice the digits of the others, so rounding twice is harmless.
            Function::Sqrt => softfloat::from_f64(kind, softfloat::to_f64(kind, &x[0]).sqrt()),
            Function::Convert(to) => softfloat::convert(kind, to, &x[0]),
            Function::FromInt { signed } => softfloat::from_int(kind, &x[0], signed),
            Function::ToInt { width, signed } => {
                softfloat::to_int(kind, &x[0], width, signed).unwrap_or_else(|| ApInt::zero(width))
            }
            Function::FitsInt { width, signed } => {
                ApInt::new(1, softfloat::to_int(kind, &x[0], width, signed).is_some().into())
            }
            Function::Floor => whole(Round::TowardNegative),
            Function::Ceil => whole(Round::TowardPositive),
            Function::Trunc => whole(Round::TowardZero),
            Function::Round => whole(Round::NearestTiesToAway),
            Function::RoundEven => whole(Round::NearestTiesToEven),
            Function::Scale => softfloat::scaled(kind, &x[0], x[1].low_word() as i32),
            Function::Fraction => softfloat::fraction_and_exponent(kind, &x[0]).0,
            Function::Exponent => {
                ApInt::from_i64(32, softfloat::fraction_and_exponent(kind, &x[0]).1.into())
            }
        }
    }

    /// The format of the result, if that is a float.
    pub fn result_kind(self) -> Option<FloatKind> {
        match self.function {
            Function::Convert(to) => Some(to),
            Function::ToInt { .. } | Function::FitsInt { .. } | Function::Exponent => None,
            _ => Some(self.kind),
        }
    }

    pub fn result_width(self) -> u32 {
        match self.function {
            Function::ToInt { width, .. } => width,
            Function::FitsInt { .. } => 1,
            _ => self.result_kind().map_or(32, FloatKind::bits),
        }
    }
}
