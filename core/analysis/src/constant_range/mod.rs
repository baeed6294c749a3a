//! The interval that an integer lies in, unless it is poison.

mod arithmetic;
mod declared;
#[cfg(test)]
mod tests;

pub use declared::declared_range;
use irpad_ir::known_bits::high_bits;
use irpad_ir::{ApInt, CastOp, FunctionView, IntPredicate, Op, Value, scalar};

use crate::KnownBits;

/// How many instructions [`constant_range`] looks through.
const DEPTH: u32 = 3;

/// The numbers from `low` up to and including `high`, wrapping round if need be. Never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstantRange {
    low: ApInt,
    high: ApInt,
}

/// The range of an integer, or of each lane of a vector of them.
pub fn constant_range(f: FunctionView, value: Value) -> ConstantRange {
    range_within(f, value, DEPTH)
}

fn range_within(f: FunctionView, value: Value, depth: u32) -> ConstantRange {
    let width = f.lane_width(value);
    let Some(inst) = value.as_inst().filter(|_| depth > 0) else {
        return f
            .int_or_splat(value)
            .map_or_else(|| ConstantRange::full(width), ConstantRange::only);
    };
    let range = |value| range_within(f, value, depth - 1);
    match (f.op(inst), f.operands(inst)) {
        (Op::Binary(op), &[lhs, rhs]) => range(lhs).binary(op, f.flags(inst), &range(rhs)),
        (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[source]) => {
            range(source).cast(op, width)
        }
        (Op::Select, &[_, a, b]) => range(a).union(&range(b)),
        _ => ConstantRange::full(width),
    }
}

impl ConstantRange {
    pub fn full(width: u32) -> Self {
        Self { low: ApInt::zero(width), high: ApInt::all_ones(width) }
    }

    /// From `low` up to and including `high`.
    pub fn between(low: ApInt, high: ApInt) -> Self {
        let range = Self { low, high };
        if range.is_full() { Self::full(range.width()) } else { range }
    }

    /// The first and the last member. The first is the greater if the range wraps.
    pub fn ends(&self) -> (&ApInt, &ApInt) {
        (&self.low, &self.high)
    }

    pub fn only(int: ApInt) -> Self {
        Self { low: int.clone(), high: int }
    }

    /// The tightest range around these bits that does not wrap, as signed or unsigned numbers.
    pub fn of_bits(bits: &KnownBits, signed: bool) -> Self {
        let (low, high) = (bits.ones.clone(), bits.possible());
        if signed && low.is_negative() != high.is_negative() {
            let sign = ApInt::signed_min(bits.width());
            return Self { low: low.xor(&sign), high: high.xor(&sign) };
        }
        Self { low, high }
    }

    /// Exactly the `x` for which `x predicate bound` holds; `None` if there is none.
    pub fn satisfying(predicate: IntPredicate, bound: &ApInt) -> Option<Self> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let (least, greatest) = Self::full(bound.width()).bounds(predicate.is_signed());
        let one = ApInt::new(bound.width(), 1);
        let (low, high) = match predicate {
            Eq => (bound.clone(), bound.clone()),
            Ne => (bound.add(&one), bound.sub(&one)),
            Ule | Sle => (least, bound.clone()),
            Uge | Sge => (bound.clone(), greatest),
            Ult | Slt if *bound != least => (least, bound.sub(&one)),
            Ugt | Sgt if *bound != greatest => (bound.add(&one), greatest),
            _ => return None,
        };
        Some(Self { low, high })
    }

    /// The `x` for which `x predicate y` holds with some member `y`; `None` if there is none.
    pub fn allowed_by(&self, predicate: IntPredicate) -> Option<Self> {
        use IntPredicate::{Eq, Ne, Sle, Slt, Ule, Ult};
        let (least, greatest) = self.bounds(predicate.is_signed());
        match predicate {
            Eq => Some(self.clone()),
            Ne if self.constant().is_none() => Some(Self::full(self.width())),
            Ult | Ule | Slt | Sle => Self::satisfying(predicate, &greatest),
            _ => Self::satisfying(predicate, &least),
        }
    }

    pub fn is_non_negative(&self) -> bool {
        !self.bounds(true).0.is_negative()
    }

    pub fn is_negative(&self) -> bool {
        self.bounds(true).1.is_negative()
    }

    pub fn is_non_positive(&self) -> bool {
        let (_, greatest) = self.bounds(true);
        greatest.is_negative() || greatest.is_zero()
    }

    /// The high bits that all members share.
    pub fn known_bits(&self) -> KnownBits {
        let (least, greatest) = self.bounds(false);
        let shared = high_bits(self.width(), least.xor(&greatest).leading_zeros());
        KnownBits { zeros: least.not().and(&shared), ones: least.and(&shared) }
    }

    pub fn width(&self) -> u32 {
        self.low.width()
    }

    /// One less than how many numbers it holds.
    fn span(&self) -> ApInt {
        self.high.sub(&self.low)
    }

    pub fn is_full(&self) -> bool {
        self.span().is_all_ones()
    }

    pub fn constant(&self) -> Option<&ApInt> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn contains(&self, int: &ApInt) -> bool {
        int.sub(&self.low).cmp_unsigned(&self.span()).is_le()
    }

    pub fn includes(&self, other: &Self) -> bool {
        let in_order = other.low.sub(&self.low).cmp_unsigned(&other.high.sub(&self.low)).is_le();
        self.is_full() || in_order && self.contains(&other.high)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(&other.low) || other.contains(&self.low)
    }

    /// The least and the greatest member.
    pub fn bounds(&self, signed: bool) -> (ApInt, ApInt) {
        let (low, high, width) = (&self.low, &self.high, self.width());
        match signed {
            true if low.cmp_signed(high).is_gt() => {
                (ApInt::signed_min(width), ApInt::signed_max(width))
            }
            false if low.cmp_unsigned(high).is_gt() => (ApInt::zero(width), ApInt::all_ones(width)),
            _ => (low.clone(), high.clone()),
        }
    }

    /// The smallest range that includes both.
    pub fn union(&self, other: &Self) -> Self {
        let ends = [(self, self), (other, other), (self, other), (other, self)];
        let joined = ends.map(|(from, to)| Self { low: from.low.clone(), high: to.high.clone() });
        let covering = joined.into_iter().filter(|it| it.includes(self) && it.includes(other));
        let smallest = covering.min_by(|a, b| a.span().cmp_unsigned(&b.span()));
        smallest.unwrap_or_else(|| Self::full(self.width()))
    }

    /// The members of both and no others, if those are a range.
    pub fn exact_union(&self, other: &Self) -> Option<Self> {
        let reaches = |first: &Self, second: &Self| {
            first.contains(&second.low) || second.low.sub(&first.high).is_one()
        };
        (reaches(self, other) || reaches(other, self)).then(|| self.union(other))
    }

    /// All other numbers; `None` if there is none.
    pub fn inverse(&self) -> Option<Self> {
        let one = ApInt::new(self.width(), 1);
        (!self.is_full()).then(|| Self { low: self.high.add(&one), high: self.low.sub(&one) })
    }

    /// Each member less `offset`.
    pub fn subtract(&self, offset: &ApInt) -> Self {
        Self { low: self.low.sub(offset), high: self.high.sub(offset) }
    }

    /// The canonical test for just these numbers, as `(predicate, bound, offset)`: `x` is a member
    /// if `x + offset predicate bound`. The offset is zero where a comparison is enough. `None` for
    /// the full range.
    pub fn equivalent_compare(&self) -> Option<(IntPredicate, ApInt, ApInt)> {
        use IntPredicate::{Eq, Ne, Sgt, Slt, Ugt, Ult};
        let Self { low: after, high: before } = self.inverse()?;
        let sign = ApInt::signed_min(self.width());
        let (predicate, bound) = match () {
            () if self.low == self.high => (Eq, self.low.clone()),
            () if after == before => (Ne, after),
            () if self.low == sign => (Slt, after),
            () if after == sign => (Sgt, before),
            () if self.low.is_zero() => (Ult, after),
            () if after.is_zero() => (Ugt, before),
            () => return Some((Ult, after.sub(&self.low), self.low.neg())),
        };
        Some((predicate, bound, ApInt::zero(self.width())))
    }

    /// A range that includes all that is in both.
    pub fn intersection(&self, other: &Self) -> Self {
        let overlap = |first: &Self, second: &Self| {
            let is_one_piece = first.contains(&second.low) && !second.contains(&first.low);
            (is_one_piece && !first.includes(second))
                .then(|| Self { low: second.low.clone(), high: first.high.clone() })
        };
        let smaller = if self.span().cmp_unsigned(&other.span()).is_le() { self } else { other };
        overlap(self, other).or_else(|| overlap(other, self)).unwrap_or_else(|| smaller.clone())
    }

    /// The outcome of a comparison, if it is the same for all members.
    pub fn compare(&self, predicate: IntPredicate, other: &Self) -> Option<bool> {
        if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
            let equal = self.overlaps(other);
            let is_sure = !equal || self.constant().is_some() && other.constant().is_some();
            return is_sure.then_some(equal == (predicate == IntPredicate::Eq));
        }
        let signed = predicate.is_signed();
        let ((least, greatest), (low, high)) = (self.bounds(signed), other.bounds(signed));
        let holds = scalar::compare(predicate, &least, &high);
        (holds == scalar::compare(predicate, &greatest, &low)).then_some(holds)
    }

    /// A `trunc`, `zext` or `sext`.
    pub fn cast(&self, op: CastOp, width: u32) -> Self {
        let (low, high) = match op {
            CastOp::Trunc if self.width() - self.span().leading_zeros() > width => {
                return Self::full(width);
            }
            CastOp::Trunc => (self.low.clone(), self.high.clone()),
            _ => self.bounds(op == CastOp::SExt),
        };
        let resize = if op == CastOp::SExt { ApInt::resize_signed } else { ApInt::resize };
        Self { low: resize(&low, width), high: resize(&high, width) }
    }
}
