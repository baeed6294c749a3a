//! The digits of floats for `printf`, exactly rounded for every format and precision.

use irpad_ir::{ApInt, FloatKind};
use num_bigint::BigInt;

use crate::machine::floats::convert;

/// A finite float without its sign: `mantissa` times two to the power of `exponent`.
pub struct Magnitude {
    mantissa: BigInt,
    exponent: i64,
}

impl Magnitude {
    /// For an infinity or a NaN, what `printf` calls it.
    pub fn of(kind: FloatKind, bits: &ApInt) -> Result<Self, &'static str> {
        const FRACTION_BITS: u32 = 112;
        const BIAS: i64 = 16383;
        let quad = convert(kind, FloatKind::Fp128, bits);
        let (fraction, field) = (quad.extract(0, FRACTION_BITS), quad.extract(FRACTION_BITS, 15));
        if field.is_all_ones() {
            return Err(if fraction.is_zero() { "inf" } else { "nan" });
        }
        Ok(Self {
            mantissa: fraction.to_unsigned() + (BigInt::from(!field.is_zero()) << FRACTION_BITS),
            exponent: (field.low_word() as i64).max(1) - BIAS - i64::from(FRACTION_BITS),
        })
    }

    /// How many bits the numbers take that its digits are worked out with.
    pub fn span(&self) -> u64 {
        if self.is_zero() { 0 } else { self.exponent.unsigned_abs() }
    }

    /// `%f`
    pub fn fixed(&self, precision: u32, keeps_point: bool) -> String {
        let digits = self.scaled(precision.into(), 0).to_string();
        with_point(&digits, precision, keeps_point)
    }

    /// `%e`
    pub fn scientific(&self, precision: u32, keeps_point: bool) -> String {
        let (digits, exponent) = self.significant(precision);
        format!("{}e{exponent:+03}", with_point(&digits, precision, keeps_point))
    }

    /// `%g`
    pub fn general(&self, precision: u32, keeps_zeros: bool) -> String {
        let after_first = precision.saturating_sub(1);
        let text = match self.significant(after_first).1 {
            exponent @ -4.. if exponent <= after_first.into() => {
                self.fixed((i64::from(after_first) - exponent) as u32, keeps_zeros)
            }
            _ => self.scientific(after_first, keeps_zeros),
        };
        let (number, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
        if keeps_zeros || !number.contains('.') {
            return text;
        }
        number.trim_end_matches('0').trim_end_matches('.').to_owned() + exponent
    }

    /// `%a` without its `0x`, as glibc writes a double.
    pub fn hexadecimal(&self, precision: Option<u32>, keeps_point: bool) -> String {
        let exponent = if self.is_zero() { 0 } else { self.binary_exponent().max(-1022) };
        let places = precision.unwrap_or(13);
        let digits = self.scaled(0, 4 * i64::from(places) - exponent).to_str_radix(16);
        let text = with_point(&digits, places, keeps_point);
        let number = match precision {
            Some(_) => &text,
            None if keeps_point => text.trim_end_matches('0'),
            None => text.trim_end_matches('0').trim_end_matches('.'),
        };
        format!("{number}p{exponent:+}")
    }

    fn is_zero(&self) -> bool {
        self.mantissa.bits() == 0
    }

    fn binary_exponent(&self) -> i64 {
        self.mantissa.bits() as i64 - 1 + self.exponent
    }

    /// The first digit and `precision` more, and the power of ten of the first.
    fn significant(&self, precision: u32) -> (String, i64) {
        if self.is_zero() {
            return ("0".to_owned(), 0);
        }
        // An estimate from below, with 0.30103 for the logarithm of two.
        let mut exponent = (self.binary_exponent() * 30103).div_euclid(100_000) - 1;
        loop {
            let digits = self.scaled(i64::from(precision) - exponent, 0).to_string();
            if digits.len() <= precision as usize + 1 {
                return (digits, exponent);
            }
            exponent += 1;
        }
    }

    /// Times these powers of ten and two, to the nearest integer, with ties to even.
    fn scaled(&self, tens: i64, twos: i64) -> BigInt {
        if self.is_zero() {
            return BigInt::ZERO;
        }
        let twos = twos + self.exponent;
        let power = |tens: i64, twos: i64| BigInt::from(10).pow(tens.max(0) as u32) << twos.max(0);
        let (numerator, denominator) = (&self.mantissa * power(tens, twos), power(-tens, -twos));
        let (quotient, twice_left) = (&numerator / &denominator, (numerator % &denominator) << 1);
        let rounds_up = twice_left > denominator || twice_left == denominator && quotient.bit(0);
        quotient + u8::from(rounds_up)
    }
}

/// Puts a point before the last `places` digits, with zeros in front if there are too few.
fn with_point(digits: &str, places: u32, keeps_point: bool) -> String {
    let mut text = "0".repeat((places as usize + 1).saturating_sub(digits.len())) + digits;
    if places > 0 || keeps_point {
        text.insert(text.len() - places as usize, '.');
    }
    text
}
