//! The constants that rules compute with: small enough to copy, and with operators.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use irpad_ir::ApInt;

/// An integer of at most 128 bits. Arithmetic wraps, and `>>` shifts zeros in.
#[derive(Clone, Copy, PartialEq)]
pub struct Int {
    pub bits: u128,
    pub width: u32,
}

impl Int {
    pub fn of(int: &ApInt) -> Option<Self> {
        let width = int.width();
        let high = match width {
            ..=64 => 0,
            65..=128 => int.lshr(64).low_word(),
            _ => return None,
        };
        Some(Self { bits: u128::from(high) << 64 | u128::from(int.low_word()), width })
    }

    pub fn to_ap_int(self) -> ApInt {
        match self.width {
            ..=64 => ApInt::new(self.width, self.bits as u64),
            _ => ApInt::from_le_bytes(128, &self.bits.to_le_bytes()).resize(self.width),
        }
    }

    /// `width` ones, unless that is too many.
    pub fn ones(width: u32) -> Option<Self> {
        (1..=128).contains(&width).then(|| Self { bits: u128::MAX >> (128 - width), width })
    }

    fn with(self, bits: u128) -> Self {
        Self { bits: bits & u128::MAX >> (128 - self.width), ..self }
    }

    /// `number` in this width.
    pub fn like(self, number: i128) -> Self {
        self.with(number as u128)
    }

    pub fn signed(self) -> i128 {
        (self.bits as i128) << (128 - self.width) >> (128 - self.width)
    }

    /// The sign bit of this width.
    pub fn sign_bit(self) -> Self {
        self.with(1 << (self.width - 1))
    }

    pub fn is_sign_bit(self) -> bool {
        self == self.sign_bit()
    }

    pub fn is_negative(self) -> bool {
        self.signed() < 0
    }

    /// The exponent of a power of two.
    pub fn log2(self) -> Option<u32> {
        self.bits.is_power_of_two().then(|| self.bits.trailing_zeros())
    }

    /// Whether the set bits are the lowest ones.
    pub fn is_mask(self) -> bool {
        self == self.and_below()
    }

    /// Shifts copies of the sign in.
    pub fn ashr(self, amount: u32) -> Self {
        self.like(self.signed() >> amount)
    }

    /// As a number, unless that is too large.
    pub fn number(self, signed: bool) -> Option<i128> {
        if signed { Some(self.signed()) } else { self.bits.try_into().ok() }
    }

    /// `number` in this width, if it fits.
    pub fn exactly(self, number: i128, signed: bool) -> Option<Self> {
        Some(self.like(number)).filter(|int| int.number(signed) == Some(number))
    }

    pub fn extended(self, width: u32, signed: bool) -> Option<Self> {
        Some(Self::ones(width)?.like(self.number(signed)?))
    }

    /// Whether `other` has every bit that this has.
    pub fn is_within(self, other: Self) -> bool {
        self.bits & !other.bits == 0
    }

    /// The highest set bit and all below it.
    pub fn and_below(self) -> Self {
        self.with(u128::MAX.checked_shr(self.bits.leading_zeros()).unwrap_or(0))
    }

    /// Truncated or zero-extended, unless that is too wide.
    pub fn resize(self, width: u32) -> Option<Self> {
        Some(Self::ones(width)?.with(self.bits))
    }

    /// The narrower integer that extends to this one.
    pub fn narrowed(self, width: u32, signed: bool) -> Option<Self> {
        let narrow = self.resize(width)?;
        let fits = if signed { narrow.signed() == self.signed() } else { narrow.bits == self.bits };
        fits.then_some(narrow)
    }
}

impl PartialEq<i128> for Int {
    fn eq(&self, number: &i128) -> bool {
        *self == self.like(*number)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $wrapping:ident,)*) => {$(
        impl $operator for Int {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.with(self.bits.$wrapping(other.bits))
            }
        }

        impl $operator<i128> for Int {
            type Output = Self;

            fn $method(self, number: i128) -> Self {
                self.$method(self.like(number))
            }
        }
    )*};
}

operators! {
    Add add wrapping_add, Sub sub wrapping_sub, Mul mul wrapping_mul,
    BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor,
}

impl Not for Int {
    type Output = Self;

    fn not(self) -> Self {
        self.with(!self.bits)
    }
}

impl Neg for Int {
    type Output = Self;

    fn neg(self) -> Self {
        self.with(self.bits.wrapping_neg())
    }
}

impl Shl<u32> for Int {
    type Output = Self;

    fn shl(self, amount: u32) -> Self {
        self.with(self.bits << amount)
    }
}

impl Shr<u32> for Int {
    type Output = Self;

    fn shr(self, amount: u32) -> Self {
        self.with(self.bits >> amount)
    }
}
