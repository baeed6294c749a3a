//! Finds the text in constants and assembly, and puts filler in its place.
//!
//! A string is not always `c"..."`. A wide one is an array of numbers, and the optimiser turns a
//! short one into an integer or a vector. Nothing marks those as text, so their values decide.

use irpad_ir::{ApInt, Const, ConstKind, Constant, IdMap, InlineAsm, Module, Remap, Type};
use rustc_hash::FxHashSet;

use super::filler::{Filler, before_padding};

/// Fewer characters in an integer or a vector are too likely to be chance.
const MIN_PACKED_CHARACTERS: usize = 6;
/// How clang's names for string literals start, on Windows too.
const LITERAL_PREFIXES: [&[u8]; 2] = [b".str", b"??_C@"];

pub fn replace(modules: &mut [Module]) {
    let [mut strings, mut assembly] = [(); 2].map(|()| Filler::default());
    for module in modules {
        for index in 0..module.header().assembly.len() {
            let old = module.header().assembly[index];
            let new = module.names.intern(assembly.assembly(&module.names[old]));
            if new != old {
                module.header_mut().assembly[index] = new;
            }
        }
        let is_literal =
            |&id: &_| LITERAL_PREFIXES.iter().any(|it| module.global_name(id).starts_with(it));
        let literals = module.globals().filter(is_literal);
        let literals = literals.flat_map(|id| module.global(id).constants()).collect();
        let (strings, assembly) = (&mut strings, &mut assembly);
        Replacement { strings, assembly, literals, done: IdMap::default() }.apply(module);
    }
}

struct Replacement<'a> {
    strings: &'a mut Filler,
    assembly: &'a mut Filler,
    literals: FxHashSet<Const>,
    done: IdMap<Const, Option<Const>>,
}

impl Remap for Replacement<'_> {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Type {
        ty
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        if let Some(known) = self.done[constant] {
            return known;
        }
        let new = self.filled(module, constant).unwrap_or_else(|| self.rebuild(module, constant));
        *self.done[constant].insert(new)
    }
}

impl Replacement<'_> {
    /// `None` if the constant itself is no text.
    fn filled(&mut self, module: &mut Module, constant: Const) -> Option<Const> {
        let Constant { ty, kind } = module.constants[constant].clone();
        match kind {
            ConstKind::InlineAsm(asm) => {
                let text = module.names.intern(self.assembly.assembly(&module.names[asm.text]));
                Some(module.constant(ty, ConstKind::InlineAsm(InlineAsm { text, ..*asm }.into())))
            }
            ConstKind::Bytes(bytes) => {
                let characters = bytes.iter().map(|&byte| byte.into()).collect();
                let filled = self.fill_if(characters, may_hold_text)?;
                Some(module.const_bytes(&Vec::from_iter(filled.into_iter().map(|it| it as u8))))
            }
            ConstKind::Int(int) if matches!(int.width(), 48 | 56 | 64 | 128) => {
                let mut shifts: Vec<u32> = (0..int.width()).step_by(8).collect();
                if module.data_layout().big_endian {
                    shifts.reverse();
                }
                let byte = |&shift: &u32| int.lshr(shift).low_word() as u32 & 0xff;
                let filled = self.fill_if(shifts.iter().map(byte).collect(), is_packed_text)?;
                let placed = filled.into_iter().zip(shifts);
                let placed =
                    placed.map(|(it, shift)| ApInt::new(int.width(), it.into()).shl(shift));
                Some(module.const_int(placed.reduce(|all, byte| all.or(&byte))?))
            }
            ConstKind::Aggregate(members) if module.types.fields(ty).is_none() => {
                let width = module.types.int_width(module.types.member(ty, 0)?)?;
                let is_text: fn(&[u32]) -> bool = match (width, module.types.is_vector(ty)) {
                    (8, true) => is_packed_text,
                    (8, false) => may_hold_text,
                    (16 | 32, false) if self.literals.contains(&constant) => |_| true,
                    (16 | 32, false) => is_wide_text,
                    _ => return None,
                };
                // An undef member, such as padding, counts as a zero and stays.
                let number = |&it: &Const| module.as_int(it).map_or(0, |it| it.low_word() as u32);
                let filled = self.fill_if(members.iter().map(number).collect(), is_text)?;
                let member = |(&old, new): (&Const, u32)| match new {
                    0 => old,
                    _ => module.const_int(ApInt::new(width, new.into())),
                };
                let members: Vec<Const> = members.iter().zip(filled).map(member).collect();
                Some(module.const_aggregate(ty, &members))
            }
            _ => None,
        }
    }

    fn fill_if(
        &mut self,
        mut characters: Vec<u32>,
        is_text: fn(&[u32]) -> bool,
    ) -> Option<Vec<u32>> {
        is_text(&characters).then(|| {
            self.strings.string(&mut characters);
            characters
        })
    }
}

/// Of an array of bytes. A few lone characters are numbers: rustc writes lengths and lines so.
fn may_hold_text(bytes: &[u32]) -> bool {
    let is_character = |byte: &u32| !(*byte as u8).is_ascii_control();
    bytes.windows(2).any(|pair| pair.iter().all(is_character))
        || bytes.iter().filter(|byte| is_character(byte)).count() > 3
}

/// Terminated, with no odd control character, and mostly letters.
fn is_wide_text(characters: &[u32]) -> bool {
    let text = before_padding(characters);
    let is_odd = |&it: &u32| it < 0x20 && !(it as u8).is_ascii_whitespace();
    let letters = text.iter().filter(|&&it| it < 0x80 && (it as u8).is_ascii_alphabetic()).count();
    (3..characters.len()).contains(&text.len())
        && !text.iter().any(is_odd)
        && 2 * letters > text.len()
}

/// Masks such as `0x5555555555555555` are letters too, but repeat them.
fn is_packed_text(bytes: &[u32]) -> bool {
    let text = before_padding(bytes);
    let is_usual =
        |&it: &u32| (it as u8).is_ascii_alphanumeric() || b" _-./:,=%!\n".contains(&(it as u8));
    text.len() >= MIN_PACKED_CHARACTERS
        && text.iter().all(is_usual)
        && text.iter().collect::<FxHashSet<_>>().len() > 3
}
