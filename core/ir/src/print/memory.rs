//! Most of a module is the same few types, constants and names over again. Each is spelled once,
//! and after that copied from where it stands in the output.

use super::Printer;
use crate::{Const, IdMap, Name, Type};

/// A copy of this fixed length is two moves, where one of any other length is a call.
const SHORT: usize = 32;

/// Where something was printed. Empty until it has been.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    start: u32,
    length: u32,
}

#[derive(Default)]
pub(super) struct Memory {
    pub types: IdMap<Type, Piece>,
    pub constants: IdMap<Const, Piece>,
    pub names: IdMap<Name, Piece>,
    pub numbers: IdMap<Number, Piece>,
}

id! {
    pub(super) struct Number
}

impl Printer<'_> {
    /// Prints what `spell` does, which must be the same each time for the same `piece`.
    #[inline(always)]
    pub(super) fn once(&mut self, piece: impl Fn(&mut Memory) -> &mut Piece, spell: impl FnOnce(&mut Self)) {
        let known = self.memory.as_mut().map(|memory| *piece(memory)).unwrap_or_default();
        if known.length > 0 {
            return self.repeat(known);
        }
        let start = self.out.len();
        spell(self);
        if let (Some(memory), Ok(end)) = (&mut self.memory, u32::try_from(self.out.len())) {
            *piece(memory) = Piece { start: start as u32, length: end - start as u32 };
        }
    }

    #[inline(always)]
    fn repeat(&mut self, piece: Piece) {
        let (start, length, end) = (piece.start as usize, piece.length as usize, self.out.len());
        match self.out[start..].first_chunk::<SHORT>() {
            Some(&chunk) if length <= SHORT => {
                self.out.extend_from_slice(&chunk);
                self.out.truncate(end + length);
            }
            _ => self.repeat_exactly(start, length),
        }
    }

    #[inline(never)]
    fn repeat_exactly(&mut self, start: usize, length: usize) {
        self.out.extend_from_within(start..start + length);
    }
}
