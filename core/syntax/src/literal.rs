//! The values of strings and numbers.

use std::borrow::Cow;

use irpad_ir::{ApInt, FloatKind};
use num_bigint::BigInt;

/// Resolves `\\` and `\XX`. Any other backslash stands for itself, as in LLVM.
pub fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr2(b'\\', b'\r', text).is_none() {
        return Cow::Borrowed(text);
    }
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, length) = match *text {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\\', high, low, ..] => hex(&[high, low]).map_or((b'\\', 1), |byte| (byte as u8, 3)),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}

/// Decimal digits, if they fit.
#[inline]
pub fn unsigned(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |value, &byte| {
        let digit = byte.is_ascii_digit().then(|| byte - b'0')?;
        value.checked_mul(10)?.checked_add(digit.into())
    })
}

/// Decimal digits with an optional minus, if they fit 64 bits.
pub fn signed(text: &[u8]) -> Option<i128> {
    match text {
        [b'-', digits @ ..] => unsigned(digits).map(|magnitude| -i128::from(magnitude)),
        digits => unsigned(digits).map(i128::from),
    }
}

/// A decimal number with an optional sign, or `u0x...` or `s0x...`, wrapped to `width` bits.
pub fn integer(text: &[u8], width: u32) -> Option<ApInt> {
    let (negative, digits) = match text {
        [sign @ (b'u' | b's'), b'0', b'x', digits @ ..] => {
            let value = BigInt::parse_bytes(digits, 16)?;
            // LLVM takes the highest bit that is set for the sign.
            let sign_weight =
                BigInt::from(u8::from(*sign == b's' && value.bits() > 0)) << value.bits();
            return Some(ApInt::from_big(width, value - sign_weight));
        }
        [b'-', digits @ ..] => (true, digits),
        _ => (false, text),
    };
    let magnitude = match unsigned(digits) {
        Some(small) => ApInt::new(width, small),
        None => ApInt::from_big(width, big_decimal(digits)?),
    };
    Some(if negative { magnitude.neg() } else { magnitude })
}

/// By halves, since reading digit by digit is quadratic.
fn big_decimal(digits: &[u8]) -> Option<BigInt> {
    if digits.len() < 2000 {
        return digits.iter().all(u8::is_ascii_digit).then(|| BigInt::parse_bytes(digits, 10))?;
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    Some(big_decimal(high)? * BigInt::from(10).pow(low.len() as u32) + big_decimal(low)?)
}

/// The bits of a floating-point literal, or why it is not one of `kind`.
pub fn float(text: &[u8], kind: FloatKind) -> Result<ApInt, String> {
    let name = kind.keyword();
    let marked = [
        (b'H', FloatKind::Half),
        (b'R', FloatKind::BFloat),
        (b'K', FloatKind::X86Fp80),
        (b'L', FloatKind::Fp128),
        (b'M', FloatKind::PpcFp128),
    ];
    let malformed = || format!("this is not a well-formed {name} constant");
    let value = match text {
        [b'0', b'x', mark @ b'G'..=b'Z', digits @ ..] => {
            return match marked.iter().find(|(letter, _)| letter == mark) {
                Some(&(_, own)) if own == kind => marked_bits(digits, kind).ok_or_else(malformed),
                Some((_, own)) => {
                    Err(format!("this is a {} constant, not a {name}", own.keyword()))
                }
                None => Err(malformed()),
            };
        }
        [b'0', b'x', digits @ ..] => hex(digits).filter(|_| !digits.is_empty()).map(f64::from_bits),
        _ => str::from_utf8(text).ok().and_then(|decimal| decimal.parse().ok()),
    };
    let value = value.ok_or_else(malformed)?;
    if let Some(bits) = kind.from_double_exactly(value) {
        return Ok(ApInt::new(kind.bits(), bits));
    }
    Err(match marked.iter().find(|(_, own)| *own == kind) {
        Some(&(mark, _)) => {
            format!("write this {name} as its bits, after '0x{}'", char::from(mark))
        }
        None => {
            let nearest = f64::from(value as f32).to_bits();
            format!("a float cannot hold this value exactly; the nearest is 0x{nearest:016X}")
        }
    })
}

fn marked_bits(digits: &[u8], kind: FloatKind) -> Option<ApInt> {
    let split = |at: usize| digits.split_at(at.min(digits.len()));
    let (high, low) = match kind {
        FloatKind::X86Fp80 => split(4),
        FloatKind::Fp128 | FloatKind::PpcFp128 if digits.len() < 16 => split(16),
        FloatKind::Fp128 | FloatKind::PpcFp128 => (split(16).1, split(16).0),
        _ => split(0),
    };
    let bits = u128::from(hex(high)?) << 64 | u128::from(hex(low)?);
    let fits = !digits.is_empty() && 128 - bits.leading_zeros() <= kind.bits();
    fits.then(|| ApInt::from_big(kind.bits(), bits.into()))
}

fn hex(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |value, &byte| {
        Some(value.checked_mul(16)? | u64::from(char::from(byte).to_digit(16)?))
    })
}
