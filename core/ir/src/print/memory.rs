//! Most of a module is the same few types, constants and names over again. Each is spelled once,
//! and after that copied.

use super::Printer;
use crate::{Const, IdMap, Name, Type};

/// A copy of this fixed length is two moves, where one of any other length is a call.
const SHORT: usize = 32;

/// What is longer seldom comes again.
const LONGEST: usize = 256;

/// A range of [`Memory::text`]. Empty until the thing has been printed.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    start: u32,
    length: u32,
}

#[derive(Default)]
pub(super) struct Memory {
    text: Vec<u8>,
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
    pub(super) fn once(
        &mut self,
        piece: impl Fn(&mut Memory) -> &mut Piece,
        spell: impl FnOnce(&mut Self),
    ) {
        let Some(memory) = &mut self.memory else { return spell(self) };
        let Piece { start, length } = *piece(memory);
        let (text, length, end) = (&memory.text[start as usize..], length as usize, self.out.len());
        match (length, text.first_chunk::<SHORT>()) {
            (1..=SHORT, Some(chunk)) => {
                self.out.extend_from_slice(chunk);
                self.out.truncate(end + length);
            }
            (1.., _) => self.out.extend_from_slice(&text[..length]),
            (0, _) => {
                spell(self);
                if let Some(memory) = &mut self.memory {
                    *piece(memory) = memory.keep(&self.out[end..]);
                }
            }
        }
    }
}

impl Memory {
    #[inline(never)]
    fn keep(&mut self, text: &[u8]) -> Piece {
        let Ok(start) = u32::try_from(self.text.len()) else { return Piece::default() };
        let text = if text.len() <= LONGEST { text } else { &[] };
        self.text.extend_from_slice(text);
        Piece { start, length: text.len() as u32 }
    }
}
