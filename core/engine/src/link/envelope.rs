//! The outer layer, `v2-LENGTH-DIGITS`. The length shows a cut, and a checksum shows damage.

use super::{Error, base62};
use crate::checksum::CRC32;

const VERSION: u32 = 2;

pub fn seal(mut payload: Vec<u8>) -> String {
    payload.extend(CRC32.checksum(&payload).to_le_bytes());
    let digits = base62::encode(&payload);
    format!("v{VERSION}-{}-{digits}", digits.len())
}

/// Gives the format's version and the payload.
pub fn open(fragment: &str) -> Result<(u32, Vec<u8>), Error> {
    let fragment = without_line_wrapping(fragment);
    let (version, rest) = fragment.strip_prefix('v').and_then(number).ok_or(Error::NotALink)?;
    match version {
        1..=VERSION => {}
        0 => return Err(Error::NotALink),
        _ => return Err(Error::NewerFormat { version }),
    }
    let (length, rest) = number(after_dash(rest)?).ok_or(Error::Damaged)?;
    let digits = after_dash(rest)?.as_bytes();
    // What follows the stated length is the punctuation of a sentence around the link.
    match digits.get(..length as usize) {
        Some(digits) => Ok((version, checked_payload(digits).ok_or(Error::Damaged)?)),
        // All the payload is there, so it is the length that is wrong.
        None if checked_payload(digits).is_some() => Err(Error::Damaged),
        None => Err(Error::Truncated),
    }
}

/// Whether the text starts as a fragment of any format does.
pub fn starts_as_link(fragment: &str) -> bool {
    let after_version = fragment.strip_prefix('v').and_then(number);
    let after_length = after_version.and_then(|(_, rest)| number(rest.strip_prefix('-')?));
    after_length.is_some_and(|(_, rest)| rest.starts_with('-'))
}

/// Mail and terminals wrap long links, and an address bar percent-encodes the breaks.
fn without_line_wrapping(fragment: &str) -> String {
    let unbroken: String = fragment.split_whitespace().collect();
    ["%20", "%0A", "%0D"].iter().fold(unbroken, |text, escape| text.replace(escape, ""))
}

/// Splits a decimal number off the front.
fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

fn after_dash(text: &str) -> Result<&str, Error> {
    match text {
        "" | "-" => Err(Error::Truncated),
        _ => text.strip_prefix('-').ok_or(Error::Damaged),
    }
}

fn checked_payload(digits: &[u8]) -> Option<Vec<u8>> {
    let bytes = base62::decode(digits)?;
    let (payload, checksum) = bytes.split_last_chunk()?;
    (CRC32.checksum(payload) == u32::from_le_bytes(*checksum)).then(|| payload.to_vec())
}
