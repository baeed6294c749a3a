//! The form in which checks and input are compared.

use std::ops::Range;

/// A text with LF for CR LF and, unless whitespace is strict, one space for each run of blanks.
pub struct Canonical {
    pub text: Vec<u8>,
    /// From each of these offsets on, that many bytes have been dropped.
    dropped: Vec<(usize, usize)>,
}

impl Canonical {
    pub fn new(original: &[u8], is_strict: bool) -> Self {
        let (mut text, mut dropped) = (Vec::with_capacity(original.len()), Vec::new());
        for (at, &byte) in original.iter().enumerate() {
            let is_blank = !is_strict && matches!(byte, b' ' | b'\t');
            if original[at..].starts_with(b"\r\n") || is_blank && text.last() == Some(&b' ') {
                continue;
            }
            if at - text.len() != dropped.last().map_or(0, |&(_, count)| count) {
                dropped.push((text.len(), at - text.len()));
            }
            text.push(if is_blank { b' ' } else { byte });
        }
        Self { text, dropped }
    }

    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let shifted = |offset: usize| {
            let earlier = &self.dropped[..self.dropped.partition_point(|it| it.0 <= offset)];
            offset + earlier.last().map_or(0, |&(_, count)| count)
        };
        let start = shifted(range.start);
        start..if range.is_empty() { start } else { shifted(range.end - 1) + 1 }
    }
}
