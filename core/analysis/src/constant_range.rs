//! The interval that an integer lies in, unless it is poison.

use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, FunctionView, IntPredicate, Op, Value, scalar};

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

    pub fn binary(&self, op: BinaryOp, flags: Flags, other: &Self) -> Self {
        let plain = self.wrapping(op, other).unwrap_or_else(|| Self::full(self.width()));
        if op != BinaryOp::Add || !plain.is_full() {
            return plain;
        }
        // Without overflow, adding moves a number one way only.
        let ((least, _), (low, _)) = (self.bounds(false), other.bounds(false));
        let (min, max) = plain.bounds(true);
        match other.constant().filter(|_| flags.contains(Flags::NSW)) {
            _ if flags.contains(Flags::NUW) => {
                Self { low: least.add(&low), ..Self::full(self.width()) }
            }
            Some(step) if step.is_negative() => Self { low: min, high: max.add(step) },
            Some(step) => Self { low: min.add(step), high: max },
            None => plain,
        }
    }

    fn wrapping(&self, op: BinaryOp, other: &Self) -> Option<Self> {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
        let width = self.width();
        let (zero, one) = (ApInt::zero(width), ApInt::new(width, 1));
        let signed = matches!(op, SDiv | SRem | AShr);
        let ((least, greatest), (low, high)) = (self.bounds(signed), other.bounds(signed));
        let at = |lhs, rhs| scalar::binary(op, lhs, rhs);
        let lesser = |a: ApInt, b: ApInt| if a.cmp_unsigned(&b).is_le() { a } else { b };
        let is_positive = !low.is_negative() && !low.is_zero();
        let (low, high) = match op {
            Add | Sub if self.span().cmp_unsigned(&other.span().not()).is_gt() => return None,
            Add => (self.low.add(&other.low), self.high.add(&other.high)),
            Sub => (self.low.sub(&other.high), self.high.sub(&other.low)),
            Mul if greatest.leading_zeros() + high.leading_zeros() >= width => {
                (least.mul(&low), greatest.mul(&high))
            }
            Shl if high.to_u64()? <= greatest.leading_zeros().into() => {
                (at(&least, &low)?, at(&greatest, &high)?)
            }
            UDiv => (at(&least, &high)?, at(&greatest, &low).unwrap_or(greatest.clone())),
            LShr => (at(&least, &high).unwrap_or(zero), at(&greatest, &low)?),
            SDiv if is_positive && low == high => (at(&least, &low)?, at(&greatest, &low)?),
            AShr if low == high => (at(&least, &low)?, at(&greatest, &low)?),
            URem => (zero, lesser(greatest, high.sub(&one))),
            SRem if is_positive && least.is_negative() => (one.sub(&high), high.sub(&one)),
            SRem if is_positive => (zero, lesser(greatest, high.sub(&one))),
            And => (zero, lesser(greatest, high)),
            Or | Xor => {
                let top =
                    ApInt::all_ones(width).lshr(greatest.or(&high).leading_zeros().min(width - 1));
                (if op == Or { lesser(least.not(), low.not()).not() } else { zero }, top)
            }
            _ => return None,
        };
        Some(Self { low, high })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: u32 = 3;

    /// Every range, with its members.
    fn cases() -> Vec<(ConstantRange, Vec<ApInt>)> {
        let int = |number| ApInt::new(WIDTH, number);
        let case = |low: u64, span: u64| {
            let members = (low..=low + span).map(int).collect();
            (ConstantRange { low: int(low), high: int(low + span) }, members)
        };
        (0..1 << WIDTH).flat_map(|low| (0..1 << WIDTH).map(move |span| case(low, span))).collect()
    }

    fn each_pair(mut check: impl FnMut(&ConstantRange, &ConstantRange, &ApInt, &ApInt)) {
        let cases = cases();
        for ((a, xs), (b, ys)) in cases.iter().flat_map(|a| cases.iter().map(move |b| (a, b))) {
            xs.iter().for_each(|x| ys.iter().for_each(|y| check(a, b, x, y)));
        }
    }

    #[test]
    fn results_lie_in_the_computed_range() {
        each_pair(|a, b, x, y| {
            for &op in BinaryOp::ALL {
                let Some(result) = scalar::binary(op, x, y) else { continue };
                assert!(a.binary(op, Flags::empty(), b).contains(&result), "{op:?} {a:?} {b:?}");
            }
            let (sum, wide) = (x.add(y), WIDTH + 1);
            for (flag, extend) in [(Flags::NUW, CastOp::ZExt), (Flags::NSW, CastOp::SExt)] {
                let extended = |int| scalar::cast(extend, int, wide).unwrap();
                let overflows = extended(x).add(&extended(y)) != extended(&sum);
                assert!(overflows || a.binary(BinaryOp::Add, flag, b).contains(&sum));
                assert!(a.cast(extend, wide).contains(&extended(x)));
            }
            assert!(a.cast(CastOp::Trunc, WIDTH - 1).contains(&x.resize(WIDTH - 1)));
            assert!(x != y || a.intersection(b).contains(x));
            assert!(a.union(b).contains(x) && a.union(b).contains(y));
        });
    }

    #[test]
    fn exact_operations_keep_just_the_members() {
        let all = || (0..1 << WIDTH).map(|number| ApInt::new(WIDTH, number));
        for (a, _) in cases() {
            for x in all() {
                assert_eq!(a.inverse().is_some_and(|it| it.contains(&x)), !a.contains(&x));
                let test = |(p, bound, offset)| scalar::compare(p, &x.add(&offset), &bound);
                assert_eq!(a.equivalent_compare().is_none_or(test), a.contains(&x), "{a:?}");
            }
            for (b, _) in cases() {
                let union = a.union(&b);
                let is_exact =
                    all().all(|x| union.contains(&x) == (a.contains(&x) || b.contains(&x)));
                assert_eq!(a.exact_union(&b), is_exact.then_some(union), "{a:?} {b:?}");
            }
        }
    }

    #[test]
    fn comparisons_agree_with_those_of_the_members() {
        each_pair(|a, b, x, y| {
            for &predicate in IntPredicate::ALL {
                let holds = scalar::compare(predicate, x, y);
                assert_ne!(a.compare(predicate, b), Some(!holds), "{predicate:?} {a:?} {b:?}");
                let region = ConstantRange::satisfying(predicate, y);
                assert_eq!(region.is_some_and(|region| region.contains(x)), holds);
            }
            assert!(!a.includes(b) || a.contains(y));
        });
    }
}
