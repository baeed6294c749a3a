//! Terms as the words of `irpad_semantics`.

use irpad_ir::{ApInt, BinaryOp, FloatKind, FloatPredicate, IntPredicate};
use irpad_semantics::{Condition, Ieee, Word, integers};

use super::{Operator, Term};
use crate::prove::float::Float;

impl Condition for Term<'_> {
    fn is_never(self) -> bool {
        Term::is_never(self)
    }
}

impl Word for Term<'_> {
    type Condition = Self;

    fn width(&self) -> u32 {
        Term::width(*self)
    }

    fn as_constant(&self) -> Option<ApInt> {
        Term::as_constant(*self)
    }

    fn constant(&self, value: ApInt) -> Self {
        self.terms.constant(value)
    }

    fn bit(condition: Self) -> Self {
        condition
    }

    fn select(condition: Self, if_true: &Self, if_false: &Self) -> Self {
        condition.select(*if_true, *if_false)
    }

    fn binary(&self, op: BinaryOp, &y: &Self) -> Self {
        let x = *self;
        match op {
            BinaryOp::Add => x + y,
            BinaryOp::Sub => x - y,
            BinaryOp::Mul => x * y,
            BinaryOp::UDiv => x.udiv(y),
            BinaryOp::URem => x.urem(y),
            BinaryOp::SDiv => x.sdiv(y),
            BinaryOp::SRem => x.srem(y),
            BinaryOp::Shl => x.shift(Operator::Shl, y),
            BinaryOp::LShr => x.shift(Operator::LShr, y),
            BinaryOp::AShr => x.shift(Operator::AShr, y),
            BinaryOp::And => x & y,
            BinaryOp::Or => x | y,
            BinaryOp::Xor => x ^ y,
            _ => unreachable!("not an integer operation"),
        }
    }

    fn compare(&self, predicate: IntPredicate, &y: &Self) -> Self {
        let x = *self;
        match predicate {
            IntPredicate::Eq => x.equals(y),
            IntPredicate::Ne => !x.equals(y),
            IntPredicate::Ult => x.below(y),
            IntPredicate::Uge => !x.below(y),
            IntPredicate::Ugt => y.below(x),
            IntPredicate::Ule => !y.below(x),
            IntPredicate::Slt => x.less(y),
            IntPredicate::Sge => !x.less(y),
            IntPredicate::Sgt => y.less(x),
            IntPredicate::Sle => !y.less(x),
        }
    }

    fn is_negative(&self) -> Self {
        self.sign()
    }

    fn with_sign(&self, is_negative: Self) -> Self {
        self.terms.join([self.extract(0, self.width() - 1), is_negative])
    }

    fn product_overflows(&self, &other: &Self, signed: bool) -> Self {
        let ((x, y), terms, width) = ((*self).ordered(other), self.terms, self.width());
        // By a constant, bounds on the other factor are far cheaper than a wide product.
        match y.as_constant() {
            Some(factor) if factor.is_zero() => terms.bool(false),
            Some(_) if !signed => terms.ones(width).udiv(y).below(x),
            Some(factor) if !factor.is_negative() => {
                let bound = |limit| terms.constant(limit).sdiv(y);
                x.less(bound(ApInt::signed_min(width))) | bound(ApInt::signed_max(width)).less(x)
            }
            _ => {
                let product = x.resized(2 * width, signed) * y.resized(2 * width, signed);
                !integers::fits(&product, width, signed)
            }
        }
    }

    fn resized(&self, width: u32, signed: bool) -> Self {
        if signed { self.resize_signed(width) } else { self.resize(width) }
    }

    fn count_ones(&self) -> Self {
        let (x, count_width) = (*self, self.width().ilog2() + 1);
        let bits = (0..x.width()).map(|index| x.bit(index).resize(count_width));
        bits.fold(x.terms.int(count_width, 0), |count, bit| count + bit).resize(x.width())
    }

    fn count_leading_zeros(&self) -> Self {
        self.reversed(1).count_trailing_zeros()
    }

    fn count_trailing_zeros(&self) -> Self {
        let (x, width) = (*self, self.width());
        let number = |count: u32| x.terms.int(width.ilog2() + 1, count.into());
        let lowest_set = |count, index| x.bit(index).select(number(index), count);
        (0..width).rev().fold(number(width), lowest_set).resize(width)
    }

    fn reversed(&self, unit: u32) -> Self {
        Term::reversed(*self, unit)
    }

    fn is_in(&self, kind: FloatKind, classes: u32) -> Self {
        Float { bits: *self, kind }.is_in(classes)
    }

    fn compare_floats(&self, kind: FloatKind, predicate: FloatPredicate, other: &Self) -> Self {
        Float { bits: *self, kind }.compare(predicate, Float { bits: *other, kind })
    }

    fn ieee(operation: Ieee, operands: &[Self]) -> Self {
        operands[0].terms.ieee(operation, operands)
    }

    fn ordered<'a>(&'a self, other: &'a Self) -> (&'a Self, &'a Self) {
        if Term::ordered(*self, *other).0 == *self { (self, other) } else { (other, self) }
    }
}
