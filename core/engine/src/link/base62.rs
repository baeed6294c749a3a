//! Bytes as letters and digits. Base64 needs two more characters, and each candidate is markup,
//! or is turned into a dash or an ellipsis, in some chat program. This costs 2% more.

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const GROUP_BYTES: usize = 14;
const GROUP_DIGITS: usize = 19;

/// The fewest digits that hold `bytes` bytes, for at most one group.
fn digits_for(bytes: usize) -> usize {
    (bytes * GROUP_DIGITS).div_ceil(GROUP_BYTES)
}

pub fn encode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len().div_ceil(GROUP_BYTES) * GROUP_DIGITS);
    for group in bytes.chunks(GROUP_BYTES) {
        let mut number = group.iter().rfold(0, |number, &byte| number << 8 | u128::from(byte));
        for _ in 0..digits_for(group.len()) {
            text.push(char::from(DIGITS[(number % 62) as usize]));
            number /= 62;
        }
    }
    text
}

/// Returns `None` for text that [`encode`] never writes.
pub fn decode(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    for group in text.chunks(GROUP_DIGITS) {
        let length = (1..=GROUP_BYTES).find(|&length| digits_for(length) == group.len())?;
        let number =
            group.iter().try_rfold(0u128, |number, &digit| Some(number * 62 + value_of(digit)?))?;
        if number >> (8 * length) != 0 {
            return None;
        }
        bytes.extend_from_slice(&number.to_le_bytes()[..length]);
    }
    Some(bytes)
}

fn value_of(digit: u8) -> Option<u128> {
    match digit {
        b'0'..=b'9' => Some(u128::from(digit - b'0')),
        b'A'..=b'Z' => Some(u128::from(digit - b'A') + 10),
        b'a'..=b'z' => Some(u128::from(digit - b'a') + 36),
        _ => None,
    }
}
