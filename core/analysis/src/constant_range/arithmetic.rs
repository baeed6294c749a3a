//! The range of a result, from those of the operands.

use irpad_ir::BinaryOp::{
    self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor,
};
use irpad_ir::{ApInt, CastOp, Family, Flags, Intrinsic, Op, scalar};

use super::ConstantRange;

/// The least and the greatest of some whole numbers.
type Interval = (i128, i128);

impl ConstantRange {
    /// Of an integer operation or cast that gives `width` bits.
    pub fn of_operation(op: Op, flags: Flags, operands: &[Self], width: u32) -> Option<Self> {
        match (op, operands) {
            (Op::Binary(op), [lhs, rhs]) => Some(lhs.binary(op, flags, rhs)),
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), [source]) => {
                Some(source.cast(op, width))
            }
            _ => None,
        }
    }

    /// Of a call that gives `width` bits. `None` for an intrinsic of which ranges say nothing.
    pub fn of_intrinsic(intrinsic: Intrinsic, arguments: &[Self], width: u32) -> Option<Self> {
        let count = |bits: u32| ApInt::new(width, bits.into());
        let a = arguments.first()?;
        let is_edge_poison = arguments.get(1).and_then(Self::constant).is_some_and(ApInt::is_one);
        let (least, greatest) = a.bounds(false);
        let (low, high) = match (intrinsic, intrinsic.family()) {
            (Intrinsic::Abs, _) => return Some(a.abs(is_edge_poison && arguments[1].width() == 1)),
            (Intrinsic::Ctlz | Intrinsic::Cttz, _) => {
                let skips_zero = is_edge_poison && arguments[1].width() == 1 && !greatest.is_zero();
                let least = if skips_zero && least.is_zero() { count(1) } else { least };
                match intrinsic {
                    Intrinsic::Ctlz => {
                        (count(greatest.leading_zeros()), count(least.leading_zeros()))
                    }
                    _ if least.is_zero() => (count(0), count(width)),
                    _ => (count(0), count(width - 1 - greatest.leading_zeros())),
                }
            }
            (Intrinsic::Ctpop, _) => {
                (count((!least.is_zero()).into()), count(width - greatest.leading_zeros()))
            }
            (Intrinsic::Scmp | Intrinsic::Ucmp, _) => (ApInt::all_ones(width), count(1)),
            (_, Some(Family::MinMax(predicate))) => {
                let (b, signed) = (arguments.get(1)?, predicate.is_signed());
                let ((least, greatest), (low, high)) = (a.bounds(signed), b.bounds(signed));
                let pick = |x, y| if scalar::compare(predicate, &x, &y) { x } else { y };
                let picked = Self::between(pick(least, low), pick(greatest, high));
                return Some(picked.intersection(&a.union(b)));
            }
            (_, Some(Family::Saturating(op @ (Add | Sub)))) => {
                let signed = intrinsic.is_signed();
                return Some(Self::clamped(a.exact(op, signed, arguments.get(1)?)?, width, signed));
            }
            _ => return None,
        };
        Some(Self::between(low, high))
    }

    /// The magnitudes, as unsigned numbers.
    pub fn abs(&self, min_is_poison: bool) -> Self {
        let (width, (mut least, greatest)) = (self.width(), self.bounds(true));
        if min_is_poison && least == ApInt::signed_min(width) && least != greatest {
            least = least.add(&ApInt::new(width, 1));
        }
        match (least.is_negative(), greatest.is_negative()) {
            (false, _) => Self::between(least, greatest),
            (_, true) => Self::between(greatest.neg(), least.neg()),
            _ => {
                let least_magnitude = !self.contains(&ApInt::zero(width));
                let high = greater(least.neg(), greatest);
                Self::between(ApInt::new(width, least_magnitude.into()), high)
            }
        }
    }

    pub fn binary(&self, op: BinaryOp, flags: Flags, other: &Self) -> Self {
        let width = self.width();
        let mut result = self.wrapping(op, other).unwrap_or_else(|| Self::full(width));
        for (flag, signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
            let cannot_wrap = || op == Mul && self.overflows(op, signed, other) == Some(false);
            if (flags.contains(flag) || cannot_wrap())
                && let Some(exact) = self.exact(op, signed, other)
            {
                result = Self::clamped(exact, width, signed).intersection(&result);
            }
        }
        result
    }

    /// Whether an `add`, `sub`, `mul` or `shl` overflows, if that is the same for all members.
    pub fn overflows(&self, op: BinaryOp, signed: bool, other: &Self) -> Option<bool> {
        let (low, high) = self.exact(op, signed, other)?;
        let (min, max) = limits(self.width(), signed);
        if min <= low && high <= max {
            Some(false)
        } else {
            (high < min || low > max).then_some(true)
        }
    }

    /// The result in whole numbers. Only up to 64 bits, which keeps big integers out of it.
    fn exact(&self, op: BinaryOp, signed: bool, other: &Self) -> Option<Interval> {
        let (least, greatest) = self.interval(signed)?;
        let (low, high) = other.interval(signed && op != Shl)?;
        let product = |low: i128, high: i128| {
            let [a, b] = [low, high].map(|factor| least.saturating_mul(factor));
            let [c, d] = [low, high].map(|factor| greatest.saturating_mul(factor));
            (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
        };
        let power = |amount: i128| 1 << amount.min((self.width() - 1).into());
        Some(match op {
            Add => (least + low, greatest + high),
            Sub => (least - high, greatest - low),
            Mul => product(low, high),
            Shl => product(power(low), power(high)),
            _ => return None,
        })
    }

    fn interval(&self, signed: bool) -> Option<Interval> {
        let (low, high) = (self.width() <= 64).then(|| self.bounds(signed))?;
        Some(match signed {
            true => (low.to_i64()?.into(), high.to_i64()?.into()),
            false => (low.to_u64()?.into(), high.to_u64()?.into()),
        })
    }

    fn clamped((low, high): Interval, width: u32, signed: bool) -> Self {
        let (min, max) = limits(width, signed);
        let int = |number: i128| ApInt::new(width, number.clamp(min, max) as u64);
        Self::between(int(low), int(high))
    }

    fn wrapping(&self, op: BinaryOp, other: &Self) -> Option<Self> {
        let width = self.width();
        let (zero, one) = (ApInt::zero(width), ApInt::new(width, 1));
        let (least, greatest) = self.bounds(matches!(op, SDiv | SRem | AShr));
        let (low, high) = other.bounds(op == SDiv);
        let at = |lhs: &ApInt, rhs: &ApInt| scalar::binary(op, lhs, rhs);
        let furthest = || lesser(high.clone(), ApInt::new(width, (width - 1).into()));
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
            Shl => (zero, at(&ApInt::all_ones(width), &low)?),
            UDiv => (at(&least, &high)?, at(&greatest, &low).unwrap_or(greatest.clone())),
            LShr => (at(&least, &high).unwrap_or(zero), at(&greatest, &low)?),
            SDiv if low.is_negative() => return None,
            SDiv | AShr => {
                let (near, far) =
                    if op == SDiv { (greater(low, one), high) } else { (low, furthest()) };
                let low = at(&least, if least.is_negative() { &near } else { &far })?;
                (low, at(&greatest, if greatest.is_negative() { &far } else { &near })?)
            }
            URem if greatest.cmp_unsigned(&low).is_lt() => (least, greatest),
            URem => (zero, lesser(greatest, high.sub(&one))),
            SRem => {
                let most = other.abs(false).bounds(false).1.sub(&one);
                let below = if least.is_negative() { least.neg() } else { zero.clone() };
                let above = if greatest.is_negative() { zero } else { greatest };
                (lesser(below, most.clone()).neg(), lesser(above, most))
            }
            And | Or | Xor => {
                let (a, b) = (self.known_bits(), other.known_bits());
                match op {
                    And => {
                        let bits = a.and(&b);
                        (bits.ones.clone(), lesser(bits.possible(), lesser(greatest, high)))
                    }
                    Or => {
                        let bits = a.or(&b);
                        (greater(bits.ones.clone(), greater(least, low)), bits.possible())
                    }
                    _ if low.is_all_ones() => (self.high.not(), self.low.not()),
                    _ => return Some(Self::of_bits(&a.xor(&b), false)),
                }
            }
            _ => return None,
        };
        Some(Self::between(low, high))
    }
}

fn limits(width: u32, signed: bool) -> Interval {
    if signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}

fn lesser(a: ApInt, b: ApInt) -> ApInt {
    if a.cmp_unsigned(&b).is_le() { a } else { b }
}

fn greater(a: ApInt, b: ApInt) -> ApInt {
    if a.cmp_unsigned(&b).is_le() { b } else { a }
}
