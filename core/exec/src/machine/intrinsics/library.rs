//! The intrinsics that are calls of the maths library. They are computed as doubles.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::{ApInt, BinaryOp, FloatKind};
use irpad_semantics::softfloat::{arithmetic, from_f64, to_f64};

use crate::machine::Machine;
use crate::stop::{Outcome, unsupported};
use crate::world::Choice;

impl Machine<'_> {
    pub(in crate::machine) fn library_function(
        &mut self,
        function: Intrinsic,
        kind: FloatKind,
        x: &[ApInt],
    ) -> Outcome<ApInt> {
        let unary = match function {
            Acos => libm::acos,
            Asin => libm::asin,
            Atan => libm::atan,
            Cos => libm::cos,
            Cosh => libm::cosh,
            Exp => libm::exp,
            Exp10 => libm::exp10,
            Exp2 => libm::exp2,
            Log => libm::log,
            Log10 => libm::log10,
            Log2 => libm::log2,
            Sin => libm::sin,
            Sinh => libm::sinh,
            Sqrt => libm::sqrt,
            Tan => libm::tan,
            Tanh => libm::tanh,
            Atan2 => return self.inexact(kind, x, |x| libm::atan2(x[0], x[1])),
            Pow => return self.inexact(kind, x, |x| libm::pow(x[0], x[1])),
            Powi => return self.power(kind, &x[0], &x[1]),
            _ => return unsupported(format!("`llvm.{}`", function.name())),
        };
        self.inexact(kind, x, |x| unary(x[0]))
    }

    /// A function that LangRef and C leave free to be a little off.
    pub fn inexact(
        &mut self,
        kind: FloatKind,
        operands: &[ApInt],
        function: impl Fn(&[f64]) -> f64,
    ) -> Outcome<ApInt> {
        if kind.bits() > 64 {
            return unsupported("roots and transcendental functions of floats wider than a double");
        }
        self.choices.note(Choice::Rounding);
        self.spend(8)?;
        let doubles: Vec<f64> = operands.iter().map(|bits| to_f64(kind, bits)).collect();
        Ok(self.noting_nan(kind, from_f64(kind, function(&doubles))))
    }

    /// By repeated squaring, as compiler-rt does `llvm.powi`.
    fn power(&mut self, kind: FloatKind, base: &ApInt, exponent: &ApInt) -> Outcome<ApInt> {
        self.choices.note(Choice::Rounding);
        let one = from_f64(kind, 1.0);
        let (mut result, mut square) = (one.clone(), base.clone());
        let mut left = exponent.to_i64().unwrap_or(i64::MAX).unsigned_abs();
        while left != 0 {
            self.spend(1)?;
            if left & 1 == 1 {
                result = arithmetic(BinaryOp::FMul, kind, &result, &square);
            }
            square = arithmetic(BinaryOp::FMul, kind, &square, &square);
            left >>= 1;
        }
        Ok(if exponent.is_negative() {
            arithmetic(BinaryOp::FDiv, kind, &one, &result)
        } else {
            result
        })
    }
}
