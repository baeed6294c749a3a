//! The arguments and the result of a call of a built-in function, whose declaration may have any
//! type at all.

use irpad_ir::{Align, ApInt, Module, Type};

use crate::bytes::{has_members, width};
use crate::machine::Machine;
use crate::stop::{Outcome, undefined, unsupported};
use crate::world::Call;
use crate::{Pointer, Val};

pub fn misdeclared<T>() -> Outcome<T> {
    unsupported("a call of a library function with other types than the library's")
}

impl Call<'_> {
    pub(super) fn argument(&self, index: usize) -> Outcome<(&Val, Type)> {
        match self.arguments.get(index) {
            Some(value) => Ok((value, self.argument_types[index])),
            None => misdeclared(),
        }
    }

    pub(super) fn bits(&self, index: usize) -> Outcome<&ApInt> {
        match self.argument(index)?.0 {
            Val::Bits(bits) => Ok(bits),
            Val::Poison | Val::Undef(_) => not_defined(index),
            _ => misdeclared(),
        }
    }

    pub(super) fn number(&self, index: usize) -> Outcome<u64> {
        Ok(self.bits(index)?.to_u64().unwrap_or(u64::MAX))
    }

    pub(super) fn pointer(&self, index: usize) -> Outcome<Pointer> {
        match self.argument(index)?.0 {
            Val::Pointer(pointer) => Ok(*pointer),
            Val::Poison | Val::Undef(_) => not_defined(index),
            _ => misdeclared(),
        }
    }

    /// A number as the result, at whatever width that is declared with.
    pub(super) fn giving(&self, module: &Module, number: i64) -> Val {
        Val::Bits(ApInt::from_i64(module.types.int_width(self.result_type).unwrap_or(64), number))
    }

    /// `value` if it has the type of the result. A caller may also do without it.
    pub(super) fn checked(&self, module: &Module, value: Val) -> Outcome<Val> {
        match self.result_type {
            Type::VOID => Ok(Val::void()),
            ty if has_type(module, ty, &value) => Ok(value),
            _ => misdeclared(),
        }
    }
}

pub fn not_defined<T>(index: usize) -> Outcome<T> {
    undefined(format!("its argument {} is poison or undef", index + 1))
}

fn has_type(module: &Module, ty: Type, value: &Val) -> bool {
    let types = &module.types;
    match value {
        Val::List(lanes) => {
            types.lanes(ty) == Some(lanes.len() as u32)
                && lanes.iter().all(|lane| has_type(module, types.scalar(ty), lane))
        }
        _ if has_members(module, ty) => false,
        Val::Poison => true,
        Val::Pointer(_) => types.address_space(ty).is_some(),
        Val::Bits(bits) => types.address_space(ty).is_none() && bits.width() == width(module, ty),
        Val::Undef(partial) => partial.bits.width() == width(module, ty),
    }
}

impl Machine<'_> {
    /// A byte that the library is about to branch on.
    pub(super) fn character(&mut self, at: Pointer) -> Outcome<u8> {
        self.spend(1)?;
        match self.memory.read(at, 1, false)?[0] {
            byte if byte.undef | byte.poison == 0 => Ok(byte.bits),
            _ => undefined("it reads a character that is poison or undef"),
        }
    }

    /// The bytes before the first zero, and no more than `most`.
    pub(super) fn c_string(&mut self, start: Pointer, most: u64) -> Outcome<Vec<u8>> {
        let mut text = Vec::new();
        for offset in 0..most {
            match self.character(start.offset(offset))? {
                0 => break,
                byte => text.push(byte),
            }
        }
        Ok(text)
    }

    /// Writes `text` and a zero after it.
    pub(super) fn write_string(&mut self, to: Pointer, text: &[u8]) -> Outcome<()> {
        let bytes = self.memory.write(to, text.len() as u64 + 1, false)?;
        bytes.iter_mut().zip(text.iter().chain(&[0])).for_each(|(byte, &new)| *byte = new.into());
        Ok(())
    }

    /// The alignment that an element of this type has in OpenCL and C.
    pub(super) fn natural_align(&self, ty: Type) -> Align {
        self.module.store_size(ty).and_then(Align::new).unwrap_or(Align::ONE)
    }
}
