//! Two's-complement integers of any width.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};

/// An integer of a fixed number of bits. Operations wrap, and take operands of equal width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ApInt {
    width: u32,
    bits: Bits,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Bits {
    /// Up to 64 bits, zero-extended.
    Word(u64),
    /// Held signed, so that `i8388608 -1` takes no more room than its text.
    Big(Arc<BigInt>),
}

use Bits::{Big, Word};

impl ApInt {
    /// `value`, truncated or zero-extended.
    #[inline]
    pub fn new(width: u32, value: u64) -> Self {
        match width {
            ..=64 => Self { width, bits: Word(value & u64::MAX.unbounded_shr(64 - width)) },
            _ => Self::wide(width, value.into()),
        }
    }

    /// `value`, truncated or sign-extended.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Self {
        if width <= 64 { Self::new(width, value as u64) } else { Self::wide(width, value.into()) }
    }

    #[inline(never)]
    fn wide(width: u32, value: i128) -> Self {
        Self::from_big(width, value.into())
    }

    /// `value` modulo two to the power of `width`.
    #[inline(never)]
    pub fn from_big(width: u32, mut value: BigInt) -> Self {
        if width <= 64 {
            return Self::new(width, low_word(&value));
        }
        if value.bits() >= u64::from(width) {
            let modulus = BigInt::from(1) << width;
            value &= &modulus - 1;
            if value.bit(u64::from(width - 1)) {
                value -= modulus;
            }
        }
        Self { width, bits: Big(Arc::new(value)) }
    }

    /// The lowest `width` bits of these bytes.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        Self::from_big(width, BigInt::from_bytes_le(Sign::Plus, bytes))
    }

    /// As many bytes as the width takes.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let (_, mut bytes) = self.to_unsigned().to_bytes_le();
        bytes.resize(self.width.div_ceil(8) as usize, 0);
        bytes
    }

    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    #[inline]
    pub fn all_ones(width: u32) -> Self {
        Self::from_i64(width, -1)
    }

    pub fn signed_min(width: u32) -> Self {
        Self::new(width, 1).shl(width - 1)
    }

    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        match &self.bits {
            Word(word) => *word == 0,
            Big(big) => big.sign() == Sign::NoSign,
        }
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.to_i64() == Some(-1)
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.bits {
            Word(word) => word >> (self.width - 1) == 1,
            Big(big) => big.sign() == Sign::Minus,
        }
    }

    pub fn leading_zeros(&self) -> u32 {
        match &self.bits {
            Word(word) => word.leading_zeros() - (64 - self.width),
            Big(_) if self.is_negative() => 0,
            Big(big) => self.width - big.bits() as u32,
        }
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.bits {
            Word(word) => word.trailing_zeros().min(self.width),
            Big(big) => big.trailing_zeros().map_or(self.width, |zeros| zeros as u32),
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.bits {
            Word(word) => Some(*word),
            Big(big) => u64::try_from(&**big).ok(),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match &self.bits {
            Word(word) => Some((word << (64 - self.width)) as i64 >> (64 - self.width)),
            Big(big) => i64::try_from(&**big).ok(),
        }
    }

    /// The lowest 64 bits.
    #[inline]
    pub fn low_word(&self) -> u64 {
        match &self.bits {
            Word(word) => *word,
            Big(big) => low_word(big),
        }
    }

    pub fn to_signed(&self) -> BigInt {
        match &self.bits {
            Word(_) => self.to_i64().unwrap_or_default().into(),
            Big(big) => (**big).clone(),
        }
    }

    pub fn to_unsigned(&self) -> BigInt {
        match &self.bits {
            Word(word) => (*word).into(),
            Big(big) if self.is_negative() => &**big + (BigInt::from(1) << self.width),
            Big(big) => (**big).clone(),
        }
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Self {
        self.wrapping(other, u64::wrapping_add, |a, b| a + b)
    }

    #[inline]
    pub fn sub(&self, other: &Self) -> Self {
        self.wrapping(other, u64::wrapping_sub, |a, b| a - b)
    }

    pub fn mul(&self, other: &Self) -> Self {
        self.wrapping(other, u64::wrapping_mul, |a, b| a * b)
    }

    #[inline]
    pub fn and(&self, other: &Self) -> Self {
        self.wrapping(other, |a, b| a & b, |a, b| a & b)
    }

    #[inline]
    pub fn or(&self, other: &Self) -> Self {
        self.wrapping(other, |a, b| a | b, |a, b| a | b)
    }

    #[inline]
    pub fn xor(&self, other: &Self) -> Self {
        self.wrapping(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    #[inline]
    pub fn not(&self) -> Self {
        match &self.bits {
            Word(word) => self.with_word(!word),
            Big(big) => Self::from_big(self.width, !&**big),
        }
    }

    pub fn neg(&self) -> Self {
        Self::zero(self.width).sub(self)
    }

    /// Unsigned quotient and remainder; `None` for a zero divisor.
    pub fn udiv_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        let quotient = match (&self.bits, &divisor.bits) {
            (Word(a), Word(b)) => Self::new(self.width, a.checked_div(*b)?),
            _ => {
                Self::from_big(self.width, self.to_unsigned().checked_div(&divisor.to_unsigned())?)
            }
        };
        Some(self.with_remainder(quotient, divisor))
    }

    /// Signed quotient and remainder; `None` for a zero divisor or an overflow.
    pub fn sdiv_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        let quotient = match (self.to_i64(), divisor.to_i64()) {
            (_, Some(-1)) if !self.is_zero() && self.neg() == *self => return None,
            (Some(a), Some(b)) if self.width <= 64 => Self::from_i64(self.width, a.checked_div(b)?),
            _ => Self::from_big(self.width, self.to_signed().checked_div(&divisor.to_signed())?),
        };
        Some(self.with_remainder(quotient, divisor))
    }

    /// Like the two right shifts, this takes an amount below the width.
    pub fn shl(&self, amount: u32) -> Self {
        match &self.bits {
            Word(word) => Self::new(self.width, word << amount),
            Big(big) => Self::from_big(self.width, &**big << amount),
        }
    }

    pub fn lshr(&self, amount: u32) -> Self {
        match &self.bits {
            Word(word) => Self::new(self.width, word >> amount),
            Big(_) => Self::from_big(self.width, self.to_unsigned() >> amount),
        }
    }

    pub fn ashr(&self, amount: u32) -> Self {
        match self.to_i64() {
            Some(small) => Self::from_i64(self.width, small >> amount.min(63)),
            None => Self::from_big(self.width, self.to_signed() >> amount),
        }
    }

    /// Truncates or zero-extends.
    pub fn resize(&self, width: u32) -> Self {
        match &self.bits {
            Word(word) => Self::new(width, *word),
            Big(big) if width <= self.width => Self::from_big(width, (**big).clone()),
            Big(_) => Self::from_big(width, self.to_unsigned()),
        }
    }

    /// Truncates or sign-extends.
    pub fn resize_signed(&self, width: u32) -> Self {
        match self.to_i64() {
            Some(small) => Self::from_i64(width, small),
            None => Self::from_big(width, self.to_signed()),
        }
    }

    /// The `width` bits that start at bit `offset`.
    pub fn extract(&self, offset: u32, width: u32) -> Self {
        self.lshr(offset).resize(width)
    }

    #[inline]
    pub fn cmp_unsigned(&self, other: &Self) -> Ordering {
        match (&self.bits, &other.bits) {
            (Word(a), Word(b)) if self.width == other.width => a.cmp(b),
            _ => self.is_negative().cmp(&other.is_negative()).then_with(|| self.cmp_signed(other)),
        }
    }

    pub fn cmp_signed(&self, other: &Self) -> Ordering {
        match (&self.bits, &other.bits) {
            (Big(a), Big(b)) => a.cmp(b),
            _ => self.to_i64().cmp(&other.to_i64()),
        }
    }

    #[inline]
    fn wrapping(
        &self,
        other: &Self,
        on_words: impl Fn(u64, u64) -> u64,
        on_big: fn(&BigInt, &BigInt) -> BigInt,
    ) -> Self {
        debug_assert_eq!(self.width, other.width);
        match (&self.bits, &other.bits) {
            (Word(a), Word(b)) => self.with_word(on_words(*a, *b)),
            _ => self.wrapping_big(other, on_big),
        }
    }

    #[inline(never)]
    fn wrapping_big(&self, other: &Self, on_big: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        match (&self.bits, &other.bits) {
            (Big(a), Big(b)) => Self::from_big(self.width, on_big(a, b)),
            _ => Self::from_big(self.width, on_big(&self.to_signed(), &other.to_signed())),
        }
    }

    /// Another integer of this width, which is at most 64.
    #[inline]
    fn with_word(&self, word: u64) -> Self {
        let unused = 64 - self.width;
        Self { width: self.width, bits: Word(word & u64::MAX.unbounded_shr(unused)) }
    }

    fn with_remainder(&self, quotient: Self, divisor: &Self) -> (Self, Self) {
        let remainder = self.sub(&quotient.mul(divisor));
        (quotient, remainder)
    }
}

/// Signed decimal, as LLVM prints integers.
impl fmt::Display for ApInt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_i64() {
            Some(small) => small.fmt(formatter),
            None => self.to_signed().fmt(formatter),
        }
    }
}

fn low_word(value: &BigInt) -> u64 {
    let magnitude = value.iter_u64_digits().next().unwrap_or(0);
    if value.sign() == Sign::Minus { magnitude.wrapping_neg() } else { magnitude }
}

#[cfg(test)]
mod tests {
    use super::ApInt;

    const EDGES: [i128; 9] = [0, 1, -1, 7, -1000, 1 << 63, 1 << 64, i128::MAX, i128::MIN];

    fn wide(value: i128) -> ApInt {
        ApInt::from_big(128, value.into())
    }

    #[test]
    fn agrees_with_native_128_bit_arithmetic() {
        for (a, b) in EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b))) {
            let (x, y) = (wide(a), wide(b));
            assert_eq!(x.add(&y), wide(a.wrapping_add(b)));
            assert_eq!(x.mul(&y), wide(a.wrapping_mul(b)));
            assert_eq!(x.xor(&y), wide(a ^ b));
            assert_eq!(x.cmp_unsigned(&y), (a as u128).cmp(&(b as u128)));
            assert_eq!(x.sdiv_rem(&y).map(|(_, r)| r), a.checked_rem(b).map(wide));
            let quotient = (a as u128).checked_div(b as u128);
            assert_eq!(x.udiv_rem(&y).map(|(q, _)| q), quotient.map(|q| wide(q as i128)));
            let amount = b as u32 % 128;
            assert_eq!(x.shl(amount), wide(a << amount));
            assert_eq!(x.lshr(amount), wide((a as u128 >> amount) as i128));
            assert_eq!(x.ashr(amount), wide(a >> amount));
        }
    }

    #[test]
    fn agrees_with_native_8_bit_division() {
        let narrow = |value: i8| ApInt::from_i64(8, value.into());
        for (a, b) in (i8::MIN..=i8::MAX).flat_map(|a| (i8::MIN..=i8::MAX).map(move |b| (a, b))) {
            let expected = a.checked_div(b).map(|quotient| (narrow(quotient), narrow(a % b)));
            assert_eq!(narrow(a).sdiv_rem(&narrow(b)), expected);
        }
    }

    #[test]
    fn resizing_crosses_the_word_boundary() {
        assert_eq!(ApInt::all_ones(64).resize(65).to_u64(), Some(u64::MAX));
        assert_eq!(ApInt::all_ones(3).resize_signed(200), ApInt::all_ones(200));
        assert_eq!(wide(-2).extract(64, 64), ApInt::all_ones(64));
    }
}
