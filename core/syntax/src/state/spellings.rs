//! Array and vector types are spelled out at every use, so most need not be read a second time.

use irpad_ir::{Span, Type};

/// The latest type to have started with each hash of eight bytes, which no such type is short of.
pub struct Spellings(Box<[Option<Spelling>; 256]>);

#[derive(Clone, Copy)]
pub struct Spelling {
    pub span: Span,
    pub token_count: usize,
    pub ty: Type,
}

impl Default for Spellings {
    fn default() -> Self {
        Self(Box::new([None; 256]))
    }
}

impl Spellings {
    /// One that `source` has again from `start` on.
    #[inline]
    pub fn find(&self, source: &[u8], start: u32) -> Option<Spelling> {
        let text = &source[start as usize..];
        self.0[place(text)?].filter(|known| text.starts_with(&source[known.span.range()]))
    }

    pub fn add(&mut self, source: &[u8], spelling: Spelling) {
        if let Some(place) = place(&source[spelling.span.range()]) {
            self.0[place] = Some(spelling);
        }
    }
}

#[inline]
fn place(text: &[u8]) -> Option<usize> {
    let first = u64::from_le_bytes(*text.first_chunk()?);
    Some((first.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize)
}
