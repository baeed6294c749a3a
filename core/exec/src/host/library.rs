//! The part of the C library that has no effect outside the program's memory.

use irpad_ir::{Align, ApInt};

use crate::bytes::{decode_scalar, width};
use crate::machine::Machine;
use crate::memory::Storage;
use crate::stop::{Outcome, Reason, undefined};
use crate::world::{Call, Choice};
use crate::{Pointer, Val};

const HEAP_ALIGN: u64 = 16;
const NULL: Val = Val::Pointer(Pointer::NULL);

impl Machine<'_> {
    /// `None` if the callee is not such a function.
    pub fn library_call(&mut self, call: &Call) -> Outcome<Option<Val>> {
        let module = self.module;
        let name = std::str::from_utf8(module.global_name(call.callee)).unwrap_or_default();
        let name = self.check_room(name, call)?;
        for family in [
            Self::heap_call,
            Self::bytes_call,
            Self::string_call,
            Self::other_call,
            Self::c_maths_call,
            Self::gla_call,
        ] {
            if let Some(value) = family(self, name, call)? {
                return call.checked(module, value).map(Some);
            }
        }
        Ok(None)
    }

    /// Aborts if a call of `__memcpy_chk` or its kin writes more than its last argument allows.
    /// Gives the name of the function that does the work.
    fn check_room<'n>(&mut self, name: &'n str, call: &Call) -> Outcome<&'n str> {
        let plain = name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
        let (plain, written, room) = match plain {
            Some(plain @ ("memcpy" | "memmove" | "memset" | "strncpy" | "stpncpy")) => {
                (plain, call.number(2)?, call.number(3)?)
            }
            Some(plain @ ("strcpy" | "stpcpy")) => {
                let length = self.c_string(call.pointer(1)?, u64::MAX)?.len() as u64;
                (plain, length + 1, call.number(2)?)
            }
            _ => return Ok(name),
        };
        if written > room { Err(Reason::Abort.into()) } else { Ok(plain) }
    }

    fn heap_call(&mut self, name: &str, call: &Call) -> Outcome<Option<Val>> {
        let pointer = match name {
            "malloc" | "_Znwm" | "_Znam" => self.allocate(call, call.number(0)?, HEAP_ALIGN)?,
            "aligned_alloc" => {
                self.allocate(call, call.number(1)?, call.number(0)?.max(HEAP_ALIGN))?
            }
            "calloc" => {
                let size = call.number(0)?.saturating_mul(call.number(1)?);
                let block = self.allocate(call, size, HEAP_ALIGN)?;
                if block != Pointer::NULL {
                    self.fill(block, &Val::int(8, 0), size, false)?;
                }
                block
            }
            "realloc" => {
                let (old, size) = (call.pointer(0)?, call.number(1)?);
                let kept = self.block_size(old)?.min(size);
                let new = self.allocate(call, size, HEAP_ALIGN)?;
                if new != Pointer::NULL {
                    self.copy(new, old, kept, false)?;
                    self.free(old)?;
                }
                new
            }
            "strdup" => {
                let text = self.c_string(call.pointer(0)?, u64::MAX)?;
                let block = self.allocate(call, text.len() as u64 + 1, HEAP_ALIGN)?;
                self.write_string(block, &text)?;
                block
            }
            "free" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm" => {
                return self.free(call.pointer(0)?).map(|()| Some(Val::void()));
            }
            _ => return Ok(None),
        };
        Ok(Some(Val::Pointer(pointer)))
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

    fn bytes_call(&mut self, name: &str, call: &Call) -> Outcome<Option<Val>> {
        match name {
            "memcpy" => {
                self.copy_apart(call.pointer(0)?, call.pointer(1)?, call.number(2)?, false)?
            }
            "memmove" => self.copy(call.pointer(0)?, call.pointer(1)?, call.number(2)?, false)?,
            "memset" => self.fill(
                call.pointer(0)?,
                &Val::int(8, call.bits(1)?.low_word()),
                call.number(2)?,
                false,
            )?,
            "memcmp" | "bcmp" => return self.compare_bytes(call).map(Some),
            "memchr" => {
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

    fn string_call(&mut self, name: &str, call: &Call) -> Outcome<Option<Val>> {
        let is_bounded = name.starts_with("strn") || name == "stpncpy";
        let most = |index| if is_bounded { call.number(index) } else { Ok(u64::MAX) };
        Ok(Some(match name {
            "strlen" | "strnlen" => {
                let length = self.c_string(call.pointer(0)?, most(1)?)?.len();
                call.giving(self.module, length as i64)
            }
            "strcmp" | "strncmp" => {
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
            "strcpy" | "stpcpy" | "strncpy" | "stpncpy" | "strcat" | "strncat" => {
                let (start, from) = (call.pointer(0)?, call.pointer(1)?);
                let skipped =
                    if name.ends_with("cat") { self.c_string(start, u64::MAX)?.len() } else { 0 };
                let (to, length) =
                    (start.offset(skipped as u64), self.c_string(from, most(2)?)?.len() as u64);
                let zeros = if name.ends_with("ncpy") { most(2)? - length } else { 1 };
                self.copy_apart(to, from, length, false)?;
                self.fill(to.offset(length), &Val::int(8, 0), zeros, false)?;
                Val::Pointer(if name.starts_with("stp") { to.offset(length) } else { start })
            }
            "strchr" | "strrchr" | "strstr" => {
                let mut text = self.c_string(call.pointer(0)?, u64::MAX)?;
                text.push(0);
                let wanted = match name {
                    "strstr" => self.c_string(call.pointer(1)?, u64::MAX)?,
                    _ => vec![call.bits(1)?.low_word() as u8],
                };
                self.spend(text.len() as u64 * wanted.len() as u64 / 64)?;
                let mut places = (0..text.len()).filter(|&at| text[at..].starts_with(&wanted));
                let (start, found) = (
                    call.pointer(0)?,
                    if name == "strrchr" { places.next_back() } else { places.next() },
                );
                found.map_or(NULL, |at| Val::Pointer(start.offset(at as u64)))
            }
            _ => return Ok(None),
        }))
    }

    fn other_call(&mut self, name: &str, call: &Call) -> Outcome<Option<Val>> {
        match name {
            "exit" | "_exit" | "_Exit" => Err(Reason::Exit(call.bits(0)?.low_word() as i32).into()),
            "abort" => Err(Reason::Abort.into()),
            "abs" | "labs" | "llabs" => match call.bits(0)? {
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
