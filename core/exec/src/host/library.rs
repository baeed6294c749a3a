//! The part of the C library that has no effect outside the program's memory.

use irpad_ir::callee::LibFunc::{self, *};
use irpad_ir::callee::{Allocation, Contents};
use irpad_ir::{Align, ApInt};

use super::maths;
use crate::bytes::{decode_scalar, width};
use crate::machine::Machine;
use crate::memory::Storage;
use crate::stop::{Outcome, Reason, undefined};
use crate::world::{Call, Choice};
use crate::{Pointer, Val};

const HEAP_ALIGN: u64 = 16;
const NULL: Val = Val::Pointer(Pointer::NULL);

impl Machine<'_> {
    /// `None` if the callee is not such a function. Like a linker, this goes by the name alone.
    pub fn library_call(&mut self, call: &Call) -> Outcome<Option<Val>> {
        let (module, name) = (self.module, call.name(self.module));
        let value = match LibFunc::from_name(name) {
            Some(function) => self.c_call(function, call)?,
            None => self.gla_call(str::from_utf8(name).unwrap_or_default(), call)?,
        };
        value.map(|value| call.checked(module, value)).transpose()
    }

    fn c_call(&mut self, function: LibFunc, call: &Call) -> Outcome<Option<Val>> {
        if let Some(unchecked) = function.unchecked() {
            let written = match unchecked {
                Strcpy | Stpcpy => self.c_string(call.pointer(1)?, u64::MAX)?.len() as u64 + 1,
                _ => call.number(2)?,
            };
            if written > call.number(unchecked.param_count())? {
                return Err(Reason::Abort.into());
            }
            return self.c_call(unchecked, call);
        }
        if let Some(maths) = maths::of(function) {
            return self.maths(maths, call).map(Some);
        }
        for family in [Self::heap_call, Self::bytes_call, Self::string_call, Self::other_call] {
            if let Some(value) = family(self, function, call)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn heap_call(&mut self, function: LibFunc, call: &Call) -> Outcome<Option<Val>> {
        if function.frees() {
            return self.free(call.pointer(0)?).map(|()| Some(Val::void()));
        }
        if function == Strdup {
            let text = self.c_string(call.pointer(0)?, u64::MAX)?;
            let block = self.allocate(call, text.len() as u64 + 1, HEAP_ALIGN)?;
            return self.write_string(block, &text).map(|()| Some(Val::Pointer(block)));
        }
        let Some(Allocation { size, align, contents }) = function.allocation() else {
            return Ok(None);
        };
        let mut bytes = 1_u64;
        for &factor in size {
            bytes = bytes.saturating_mul(call.number(factor)?);
        }
        let align = align.map_or(Ok(0), |index| call.number(index))?.max(HEAP_ALIGN);
        let old = (contents == Contents::Moved).then(|| call.pointer(0)).transpose()?;
        let kept = old.map_or(Ok(0), |old| self.block_size(old))?.min(bytes);
        let block = self.allocate(call, bytes, align)?;
        if let Some(old) = old.filter(|_| block != Pointer::NULL) {
            self.copy(block, old, kept, false)?;
            self.free(old)?;
        } else if contents == Contents::Zeroed && block != Pointer::NULL {
            self.fill(block, &Val::int(8, 0), bytes, false)?;
        }
        Ok(Some(Val::Pointer(block)))
    }

    /// Null only where no machine could do it. To run out of our own memory ends the run.
    fn allocate(&mut self, call: &Call, size: u64, align: u64) -> Outcome<Pointer> {
        let bits = width(self.module, call.result_type).clamp(1, 64);
        let Some(align) = Align::new(align).filter(|_| size >> (bits - 1) == 0) else {
            return Ok(Pointer::NULL);
        };
        let block = self.memory.allocate(Storage::Heap, size, align, bits)?;
        self.spend(size / 16)?;
        Ok(block)
    }

    fn block_size(&self, block: Pointer) -> Outcome<u64> {
        match self.memory.provenance(block).map(|id| self.memory.object(id)) {
            None if block.address == 0 => Ok(0),
            Some(Some(object))
                if object.storage == Storage::Heap && object.address == block.address =>
            {
                Ok(object.bytes.len() as u64)
            }
            Some(None) => undefined("it frees an object whose lifetime has ended"),
            _ => undefined("it frees something that is not the start of a heap block"),
        }
    }

    fn free(&mut self, block: Pointer) -> Outcome<()> {
        self.block_size(block)?;
        self.memory.provenance(block).into_iter().for_each(|id| self.memory.free(id));
        Ok(())
    }

    fn bytes_call(&mut self, function: LibFunc, call: &Call) -> Outcome<Option<Val>> {
        match function {
            Memcpy => {
                self.copy_apart(call.pointer(0)?, call.pointer(1)?, call.number(2)?, false)?
            }
            Memmove => self.copy(call.pointer(0)?, call.pointer(1)?, call.number(2)?, false)?,
            Memset => self.fill(
                call.pointer(0)?,
                &Val::int(8, call.bits(1)?.low_word()),
                call.number(2)?,
                false,
            )?,
            Memcmp | Bcmp => return self.compare_bytes(call).map(Some),
            Memchr => {
                let (start, wanted) = (call.pointer(0)?, call.bits(1)?.low_word() as u8);
                for at in (0..call.number(2)?).map(|offset| start.offset(offset)) {
                    if self.character(at)? == wanted {
                        return Ok(Some(Val::Pointer(at)));
                    }
                }
                return Ok(Some(NULL));
            }
            _ => return Ok(None),
        }
        Ok(Some(call.arguments[0].clone()))
    }

    /// Unlike a string, a struct may well have undef bytes in it.
    fn compare_bytes(&mut self, call: &Call) -> Outcome<Val> {
        let size = call.number(2)?;
        let left = self.memory.read(call.pointer(0)?, size, false)?.to_vec();
        let right = self.memory.read(call.pointer(1)?, size, false)?.to_vec();
        self.spend(size)?;
        for (left, right) in left.into_iter().zip(right) {
            left.object.into_iter().chain(right.object).for_each(|object| self.expose(object));
            match [left, right].map(|byte| self.settle(&decode_scalar(&[byte], 8, false, false))) {
                [Some(left), Some(right)] if left == right => {}
                [Some(left), Some(right)] => {
                    return Ok(self.difference(
                        call,
                        left.low_word() as u8,
                        right.low_word() as u8,
                    ));
                }
                _ => return Ok(Val::Poison),
            }
        }
        Ok(call.giving(self.module, 0))
    }

    /// C fixes only the sign.
    fn difference(&mut self, call: &Call, left: u8, right: u8) -> Val {
        self.choices.note(Choice::Knowledge);
        call.giving(self.module, i64::from(left) - i64::from(right))
    }

    fn string_call(&mut self, function: LibFunc, call: &Call) -> Outcome<Option<Val>> {
        let is_bounded = matches!(function, Strnlen | Strncmp | Strncpy | Stpncpy | Strncat);
        let most = |index| if is_bounded { call.number(index) } else { Ok(u64::MAX) };
        Ok(Some(match function {
            Strlen | Strnlen => {
                let length = self.c_string(call.pointer(0)?, most(1)?)?.len();
                call.giving(self.module, length as i64)
            }
            Strcmp | Strncmp => {
                let (left, right) = (call.pointer(0)?, call.pointer(1)?);
                for offset in 0..most(2)? {
                    match (
                        self.character(left.offset(offset))?,
                        self.character(right.offset(offset))?,
                    ) {
                        (0, 0) => break,
                        (left, right) if left == right => {}
                        (left, right) => return Ok(Some(self.difference(call, left, right))),
                    }
                }
                call.giving(self.module, 0)
            }
            Strcpy | Stpcpy | Strncpy | Stpncpy | Strcat | Strncat => {
                let (start, from) = (call.pointer(0)?, call.pointer(1)?);
                let skipped = if matches!(function, Strcat | Strncat) {
                    self.c_string(start, u64::MAX)?.len()
                } else {
                    0
                };
                let (to, length) =
                    (start.offset(skipped as u64), self.c_string(from, most(2)?)?.len() as u64);
                let zeros =
                    if matches!(function, Strncpy | Stpncpy) { most(2)? - length } else { 1 };
                self.copy_apart(to, from, length, false)?;
                self.fill(to.offset(length), &Val::int(8, 0), zeros, false)?;
                Val::Pointer(if matches!(function, Stpcpy | Stpncpy) {
                    to.offset(length)
                } else {
                    start
                })
            }
            Strchr | Strrchr | Strstr => {
                let mut text = self.c_string(call.pointer(0)?, u64::MAX)?;
                text.push(0);
                let wanted = match function {
                    Strstr => self.c_string(call.pointer(1)?, u64::MAX)?,
                    _ => vec![call.bits(1)?.low_word() as u8],
                };
                self.spend(text.len() as u64 * wanted.len() as u64 / 64)?;
                let mut places = (0..text.len()).filter(|&at| text[at..].starts_with(&wanted));
                let (start, found) = (
                    call.pointer(0)?,
                    if function == Strrchr { places.next_back() } else { places.next() },
                );
                found.map_or(NULL, |at| Val::Pointer(start.offset(at as u64)))
            }
            _ => return Ok(None),
        }))
    }

    fn other_call(&mut self, function: LibFunc, call: &Call) -> Outcome<Option<Val>> {
        match function {
            Exit | PosixExit | ExitAtOnce => {
                Err(Reason::Exit(call.bits(0)?.low_word() as i32).into())
            }
            Abort => Err(Reason::Abort.into()),
            Ffs | Ffsl | Ffsll => {
                let number = call.bits(0)?;
                let position = if number.is_zero() { 0 } else { number.trailing_zeros() + 1 };
                Ok(Some(call.giving(self.module, position.into())))
            }
            Abs | Labs | Llabs => match call.bits(0)? {
                number if *number == ApInt::signed_min(number.width()) => Ok(Some(Val::Poison)),
                number => Ok(Some(Val::Bits(if number.is_negative() {
                    number.neg()
                } else {
                    number.clone()
                }))),
            },
            _ => Ok(None),
        }
    }
}
