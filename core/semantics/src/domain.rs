//! What the definitions are written in. A [`Word`] is mathematics: bit-vectors and IEEE 754. A
//! [`Domain`] has what LLVM adds: poison, undefined behaviour and choices.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use irpad_ir::{
    ApInt, BinaryOp, FloatKind, FloatPredicate, GlobalId, IntPredicate, Intrinsic, Module, scalar,
};

use crate::{Ieee, Operation, softfloat};

pub trait Domain {
    type Word: Word;

    /// Makes the result poison.
    fn poison_if(&mut self, condition: If<Self>);

    fn undefined_if(&mut self, condition: If<Self>, why: &'static str);

    /// Any `width` bits, which matter only `when`. Zero gives what hardware usually does.
    fn choose(
        &mut self,
        freedom: Freedom,
        when: If<Self>,
        operands: &[Self::Word],
        width: u32,
    ) -> Self::Word;

    /// `result`, or if that is a NaN, any that LangRef allows after these operands.
    fn any_nan(
        &mut self,
        result: Self::Word,
        kind: FloatKind,
        operands: &[Self::Word],
        from: FloatKind,
    ) -> Self::Word;

    /// `exact`, or whatever the rewrites that the operation's flags allow would make of it.
    fn rewritten(
        &mut self,
        operation: &Operation,
        operands: &[Self::Word],
        exact: Self::Word,
    ) -> Self::Word;

    /// A function that is as precise as the maths library happens to be.
    fn approximate(
        &mut self,
        function: Intrinsic,
        operation: &Operation,
        operands: &[Self::Word],
    ) -> Self::Word;

    /// The mode of the function that the operation stands in.
    fn denormals(&mut self, kind: FloatKind) -> Denormals;
}

type If<D> = <<D as Domain>::Word as Word>::Condition;

/// What LangRef leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freedom {
    /// The whole result, as if it were `freeze poison`.
    Value,
    /// Whether a zero changes its sign.
    ZeroSign,
    /// Whether `llvm.fmuladd` rounds only once.
    Fusion,
    /// Whether a fixed-point result is rounded up.
    Rounding,
    /// Whether a signalling NaN is told from a quiet one.
    Signalling,
    /// Whether a subnormal result becomes zero.
    Flushing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Denormals {
    pub output: Flush,
    pub input: Flush,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flush {
    Never,
    PreserveSign,
    PositiveZero,
}

impl Denormals {
    pub const IEEE: Self = Self { output: Flush::Never, input: Flush::Never };

    /// What a function's `"denormal-fp-math"` says of a format. `None` if the environment decides.
    pub fn of(module: &Module, function: GlobalId, kind: FloatKind) -> Option<Self> {
        let value = |name: &[u8]| {
            module.attributes_of(function).texts().find(|text| text.0 == name).map(|text| text.1)
        };
        let own = value(b"denormal-fp-math-f32").filter(|_| kind == FloatKind::Float);
        let Some(modes) = own.or_else(|| value(b"denormal-fp-math")) else {
            return Some(Self::IEEE);
        };
        let mut modes = modes.split(|&byte| byte == b',').map(|mode| match mode {
            b"ieee" => Some(Flush::Never),
            b"preserve-sign" => Some(Flush::PreserveSign),
            b"positive-zero" => Some(Flush::PositiveZero),
            _ => None,
        });
        let output = modes.next()??;
        Some(Self { output, input: modes.next().unwrap_or(Some(output))? })
    }
}

pub trait Condition:
    Copy + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// Whether it is plainly false, so that what depends on it need not be worked out.
    fn is_never(self) -> bool;
}

/// An integer of some width, or the bits of a float. Every operation is total.
pub trait Word: Clone {
    type Condition: Condition;

    fn width(&self) -> u32;
    fn as_constant(&self) -> Option<ApInt>;
    /// A constant in the same domain as this word.
    fn constant(&self, value: ApInt) -> Self;
    /// The `i1` of a condition.
    fn bit(condition: Self::Condition) -> Self;
    fn select(condition: Self::Condition, if_true: &Self, if_false: &Self) -> Self;
    /// Wraps. The result means nothing for a zero divisor, or a shift by the width or more.
    fn binary(&self, op: BinaryOp, other: &Self) -> Self;
    fn compare(&self, predicate: IntPredicate, other: &Self) -> Self::Condition;
    fn is_negative(&self) -> Self::Condition;
    /// With another top bit.
    fn with_sign(&self, is_negative: Self::Condition) -> Self;
    fn product_overflows(&self, other: &Self, signed: bool) -> Self::Condition;
    /// Truncates or extends.
    fn resized(&self, width: u32, signed: bool) -> Self;
    fn count_ones(&self) -> Self;
    fn count_leading_zeros(&self) -> Self;
    fn count_trailing_zeros(&self) -> Self;
    /// Its bits, or its bytes if `unit` is 8, in the opposite order.
    fn reversed(&self, unit: u32) -> Self;
    /// Whether it is in one of the classes that `llvm.is.fpclass` has bits for.
    fn is_in(&self, kind: FloatKind, classes: u32) -> Self::Condition;
    fn compare_floats(
        &self,
        kind: FloatKind,
        predicate: FloatPredicate,
        other: &Self,
    ) -> Self::Condition;
    fn ieee(operation: Ieee, operands: &[Self]) -> Self;

    /// The operands of a commutative operation, in the order that the domain prefers.
    fn ordered<'a>(&'a self, other: &'a Self) -> (&'a Self, &'a Self) {
        (self, other)
    }

    /// A constant of the same width.
    #[inline]
    fn like(&self, value: i64) -> Self {
        self.constant(ApInt::from_i64(self.width(), value))
    }

    fn equals(&self, other: &Self) -> Self::Condition {
        self.compare(IntPredicate::Eq, other)
    }

    fn is_zero(&self) -> Self::Condition {
        self.equals(&self.like(0))
    }
}

impl Condition for bool {
    fn is_never(self) -> bool {
        !self
    }
}

impl Word for ApInt {
    type Condition = bool;

    #[inline]
    fn width(&self) -> u32 {
        self.width()
    }

    fn as_constant(&self) -> Option<ApInt> {
        Some(self.clone())
    }

    #[inline]
    fn constant(&self, value: ApInt) -> Self {
        value
    }

    #[inline]
    fn bit(condition: bool) -> Self {
        Self::new(1, condition.into())
    }

    #[inline]
    fn select(condition: bool, if_true: &Self, if_false: &Self) -> Self {
        if condition { if_true } else { if_false }.clone()
    }

    #[inline]
    fn binary(&self, op: BinaryOp, other: &Self) -> Self {
        scalar::binary(op, self, other).unwrap_or_else(|| Self::zero(self.width()))
    }

    #[inline]
    fn compare(&self, predicate: IntPredicate, other: &Self) -> bool {
        scalar::compare(predicate, self, other)
    }

    #[inline]
    fn is_negative(&self) -> bool {
        self.is_negative()
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.is_zero()
    }

    fn with_sign(&self, is_negative: bool) -> Self {
        let flips = is_negative != self.is_negative();
        if flips { self.xor(&Self::signed_min(self.width())) } else { self.clone() }
    }

    #[inline]
    fn equals(&self, other: &Self) -> bool {
        self == other
    }

    fn product_overflows(&self, other: &Self, signed: bool) -> bool {
        let divide = if signed { Self::sdiv_rem } else { Self::udiv_rem };
        !self.is_zero() && divide(&self.mul(other), self).is_none_or(|(back, _)| back != *other)
    }

    #[inline]
    fn resized(&self, width: u32, signed: bool) -> Self {
        if signed { self.resize_signed(width) } else { self.resize(width) }
    }

    fn count_ones(&self) -> Self {
        Self::new(self.width(), self.to_unsigned().magnitude().count_ones())
    }

    fn count_leading_zeros(&self) -> Self {
        Self::new(self.width(), self.leading_zeros().into())
    }

    fn count_trailing_zeros(&self) -> Self {
        Self::new(self.width(), self.trailing_zeros().into())
    }

    fn reversed(&self, unit: u32) -> Self {
        let each = |byte: u8| if unit == 1 { byte.reverse_bits() } else { byte };
        let bytes: Vec<u8> = self.to_le_bytes().into_iter().rev().map(each).collect();
        let padded = self.width().next_multiple_of(8);
        Self::from_le_bytes(padded, &bytes).extract(padded - self.width(), self.width())
    }

    #[inline]
    fn is_in(&self, kind: FloatKind, classes: u32) -> bool {
        softfloat::float_class(kind, self) & classes != 0
    }

    fn compare_floats(&self, kind: FloatKind, predicate: FloatPredicate, other: &Self) -> bool {
        softfloat::holds(predicate, softfloat::order(kind, self, other))
    }

    fn ieee(operation: Ieee, operands: &[Self]) -> Self {
        operation.evaluate(operands)
    }
}
