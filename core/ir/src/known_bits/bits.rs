//! An integer of which only some bits are known, and arithmetic on it.

use crate::ApInt;

/// No bit is in both sets, unless the value is poison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zeros: ApInt,
    pub ones: ApInt,
}

/// The lowest `count` bits set, or all of them.
pub fn low_bits(width: u32, count: u32) -> ApInt {
    if count < width { ApInt::all_ones(width).shl(count).not() } else { ApInt::all_ones(width) }
}

/// The highest `count` bits set, or all of them.
pub fn high_bits(width: u32, count: u32) -> ApInt {
    low_bits(width, width.saturating_sub(count)).not()
}

impl KnownBits {
    pub fn unknown(width: u32) -> Self {
        Self { zeros: ApInt::zero(width), ones: ApInt::zero(width) }
    }

    pub fn exactly(int: ApInt) -> Self {
        Self { zeros: int.not(), ones: int }
    }

    pub fn with_zeros(zeros: ApInt) -> Self {
        Self { ones: ApInt::zero(zeros.width()), zeros }
    }

    pub fn width(&self) -> u32 {
        self.zeros.width()
    }

    pub fn is_unknown(&self) -> bool {
        self.zeros.is_zero() && self.ones.is_zero()
    }

    /// The value, if every bit is known.
    pub fn constant(&self) -> Option<&ApInt> {
        self.zeros.xor(&self.ones).is_all_ones().then_some(&self.ones)
    }

    /// The bits that may be set, which is also the greatest unsigned value.
    pub fn possible(&self) -> ApInt {
        self.zeros.not()
    }

    pub fn is_non_negative(&self) -> bool {
        self.zeros.is_negative()
    }

    pub fn is_negative(&self) -> bool {
        self.ones.is_negative()
    }

    pub fn leading_zeros(&self) -> u32 {
        self.possible().leading_zeros()
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.possible().trailing_zeros()
    }

    /// At least this many of the top bits are equal.
    pub fn sign_bits(&self) -> u32 {
        self.leading_zeros().max(self.ones.not().leading_zeros()).max(1)
    }

    /// Whether some bit is set in one and clear in the other.
    pub fn differs_from(&self, other: &Self) -> bool {
        !self.zeros.and(&other.ones).is_zero() || !self.ones.and(&other.zeros).is_zero()
    }

    /// What holds of a value that is one or the other.
    pub fn either(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.and(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    /// What holds of a value of which both are known.
    pub fn both(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.or(&other.zeros), ones: self.ones.or(&other.ones) }
    }

    /// Moves both sets of bits in the same way.
    pub fn map(&self, moved: impl Fn(&ApInt) -> ApInt) -> Self {
        Self { zeros: moved(&self.zeros), ones: moved(&self.ones) }
    }

    pub fn not(&self) -> Self {
        Self { zeros: self.ones.clone(), ones: self.zeros.clone() }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.or(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    pub fn or(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.and(&other.zeros), ones: self.ones.or(&other.ones) }
    }

    pub fn xor(&self, other: &Self) -> Self {
        self.and(&other.not()).or(&self.not().and(other))
    }

    pub fn add(&self, other: &Self) -> Self {
        self.add_with_carry(other, 0)
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.add_with_carry(&other.not(), 1)
    }

    /// Carries only grow with the operands, so one is known where the least and the greatest sum
    /// agree on it.
    fn add_with_carry(&self, other: &Self, carry: u64) -> Self {
        let carry = ApInt::new(self.width(), carry);
        let least = self.ones.add(&other.ones).add(&carry);
        let greatest = self.possible().add(&other.possible()).add(&carry);
        let open = |bits: &Self| bits.zeros.or(&bits.ones).not();
        let known = open(self).or(&open(other)).or(&least.xor(&greatest)).not();
        Self { zeros: least.not().and(&known), ones: least.and(&known) }
    }

    pub fn mul(&self, other: &Self) -> Self {
        let width = self.width();
        let known_run = |bits: &Self| bits.zeros.or(&bits.ones).not().trailing_zeros();
        let run = (known_run(self) + other.trailing_zeros())
            .min(known_run(other) + self.trailing_zeros());
        let (product, low) = (self.ones.mul(&other.ones), low_bits(width, run));
        let top = (self.leading_zeros() + other.leading_zeros()).saturating_sub(width);
        Self { zeros: product.not().and(&low).or(&high_bits(width, top)), ones: product.and(&low) }
    }

    /// Like [`lshr`](Self::lshr), this takes an amount below the width.
    pub fn shl(&self, amount: u32) -> Self {
        Self { zeros: self.possible().shl(amount).not(), ones: self.ones.shl(amount) }
    }

    pub fn lshr(&self, amount: u32) -> Self {
        Self { zeros: self.possible().lshr(amount).not(), ones: self.ones.lshr(amount) }
    }

    /// Truncates or zero-extends.
    pub fn resize(&self, width: u32) -> Self {
        Self { zeros: self.possible().resize(width).not(), ones: self.ones.resize(width) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: u32 = 4;

    /// Every way to know a number, with the numbers that fit it.
    fn cases() -> Vec<(KnownBits, Vec<ApInt>)> {
        let int = |bits| ApInt::new(WIDTH, bits);
        let pairs =
            (0..1 << WIDTH).flat_map(|zeros| (0..1 << WIDTH).map(move |ones| (zeros, ones)));
        let case = |(zeros, ones): (u64, u64)| {
            let fitting = (0..1 << WIDTH).filter(|x| x & zeros == 0 && x & ones == ones);
            (KnownBits { zeros: int(zeros), ones: int(ones) }, fitting.map(int).collect())
        };
        pairs.filter(|(zeros, ones)| zeros & ones == 0).map(case).collect()
    }

    #[test]
    fn arithmetic_claims_nothing_false() {
        type Operation<T> = fn(&T, &T) -> T;
        let operations: [(Operation<KnownBits>, Operation<ApInt>); 4] = [
            (KnownBits::add, ApInt::add),
            (KnownBits::sub, ApInt::sub),
            (KnownBits::mul, ApInt::mul),
            (KnownBits::xor, ApInt::xor),
        ];
        let cases = cases();
        for (partly, exactly) in operations {
            for ((a, xs), (b, ys)) in cases.iter().flat_map(|a| cases.iter().map(move |b| (a, b))) {
                let claim = partly(a, b);
                for result in xs.iter().flat_map(|x| ys.iter().map(move |y| exactly(x, y))) {
                    assert!(!claim.differs_from(&KnownBits::exactly(result)), "{a:?} and {b:?}");
                }
                assert!(xs.len() * ys.len() > 1 || claim.constant().is_some());
            }
        }
    }
}
