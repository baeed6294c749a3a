//! The floating-point formats. Values are held as bit patterns.

keywords! {
    pub enum FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

const DOUBLE_FRACTION: u32 = 52;
const DOUBLE_BIAS: i32 = 1023;
const DOUBLE_EXPONENT_MASK: u64 = 0x7ff;

impl FloatKind {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }

    /// The bits of the significand that are stored.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Float => 23,
            Self::Double | Self::PpcFp128 => DOUBLE_FRACTION,
            Self::X86Fp80 => 64,
            Self::Fp128 => 112,
        }
    }

    /// The bits of `value` in this format, if it is at most a double and holds it exactly.
    /// NaN payloads are kept, which the hardware's conversions would not promise.
    pub fn from_double_exactly(self, value: f64) -> Option<u64> {
        let bits = value.to_bits();
        match self.bits() {
            64 => return Some(bits),
            65.. => return None,
            _ => {}
        }
        let (fraction_bits, bias) = (self.fraction_bits(), self.bias());
        let dropped = DOUBLE_FRACTION - fraction_bits;
        let fraction = bits & ((1 << DOUBLE_FRACTION) - 1);
        let exponent = (bits >> DOUBLE_FRACTION & DOUBLE_EXPONENT_MASK) as i32 - DOUBLE_BIAS;
        let (field, significand, shift) = if !value.is_finite() {
            (2 * bias + 1, fraction, dropped)
        } else if value == 0.0 {
            (0, 0, 0)
        } else if exponent > bias {
            return None;
        } else if exponent > -bias {
            (exponent + bias, fraction, dropped)
        } else {
            (0, fraction | 1 << DOUBLE_FRACTION, dropped + (1 - bias - exponent) as u32)
        };
        let sign = bits >> 63 << (self.bits() - 1);
        let kept = significand.checked_shr(shift)?;
        (kept << shift == significand).then_some(sign | (field as u64) << fraction_bits | kept)
    }

    /// The value of `bits` in this format, which must be at most a double. Keeps NaN payloads.
    pub fn to_double(self, bits: u64) -> f64 {
        if self == Self::Double {
            return f64::from_bits(bits);
        }
        let (fraction_bits, bias) = (self.fraction_bits(), self.bias());
        let sign = bits >> (self.bits() - 1) << 63;
        let fraction = bits & ((1 << fraction_bits) - 1);
        let field = (bits >> fraction_bits) as i32 & (2 * bias + 1);
        let with_exponent = |field: u64| field << DOUBLE_FRACTION;
        let widened = fraction << (DOUBLE_FRACTION - fraction_bits);
        let magnitude = if field == 0 {
            let unit = with_exponent((DOUBLE_BIAS + 1 - bias - fraction_bits as i32) as u64);
            (fraction as f64 * f64::from_bits(unit)).to_bits()
        } else if field == 2 * bias + 1 {
            with_exponent(DOUBLE_EXPONENT_MASK) | widened
        } else {
            with_exponent((field - bias + DOUBLE_BIAS) as u64) | widened
        };
        f64::from_bits(sign | magnitude)
    }

    /// The exponent field of 1.0, in a format without an explicit integer bit.
    pub fn bias(self) -> i32 {
        (1 << (self.bits() - self.fraction_bits() - 2)) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::FloatKind;

    #[test]
    fn every_16_bit_pattern_survives_a_trip_through_double() {
        for kind in [FloatKind::Half, FloatKind::BFloat] {
            for bits in 0..=0xffff {
                assert_eq!(kind.from_double_exactly(kind.to_double(bits)), Some(bits));
            }
        }
    }

    #[test]
    fn floats_agree_with_the_hardware() {
        for value in [0.0f32, -0.0, 1.5, f32::MAX, f32::MIN_POSITIVE, 1e-45, f32::NEG_INFINITY] {
            let bits = u64::from(value.to_bits());
            assert_eq!(FloatKind::Float.to_double(bits).to_bits(), f64::from(value).to_bits());
            assert_eq!(FloatKind::Float.from_double_exactly(value.into()), Some(bits));
        }
    }

    #[test]
    fn inexact_values_are_refused() {
        for value in [0.1, 1e39, 1e-46, 5e-324] {
            assert_eq!(FloatKind::Float.from_double_exactly(value), None);
        }
    }
}
