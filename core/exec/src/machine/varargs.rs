//! Variable arguments.
//!
//! Clang reads a `va_list` with ordinary loads, so it has to be laid out as the target does it.
//! On x86-64 it is `{ i32 gp_offset, i32 fp_offset, ptr overflow_area, ptr register_area }`. On
//! most other targets it is one pointer, which walks along the arguments.

use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{Access, Align, Type};

use super::{Frame, Machine};
use crate::bytes::{decode, decode_scalar, encode};
use crate::memory::Storage;
use crate::stop::{Outcome, undefined, unsupported};
use crate::{Byte, Pointer, Val};

const INTEGER_REGISTERS_END: u64 = 48;
const FLOAT_REGISTERS_END: u64 = 176;
const X86_64_LIST_BYTES: u64 = 24;
/// Targets whose lists have yet another form.
const OTHER_FORMS: [&str; 7] = ["aarch64", "powerpc", "ppc", "s390x", "mips", "sparc", "hexagon"];

/// Where the next argument of each class goes. The offsets count from the register area.
struct Cursor {
    integer: u64,
    float: u64,
    stack: u64,
    slot: Align,
}

impl Machine<'_> {
    pub(super) fn start_arguments(&mut self, list: Pointer, frames: &mut [Frame]) -> Outcome<()> {
        let module = self.module;
        let (frame, callers) = frames.split_last_mut().expect("a running frame");
        let has_registers = self.has_register_area(list)?;
        let mut cursor = self.cursor_at_start(has_registers);
        let call = callers.last().and_then(|it| Some((it.body, module.call(it.body, it.inst)?)));
        let named = module.signature(frame.function).params.len();

        let (mut first, mut places) = (None, Vec::new());
        for (index, value) in frame.arguments.iter().enumerate() {
            let Some((body, call)) = call else { break };
            let set = module.attributes[call.site.attributes].param(index);
            let held = match module.attributes.get(set, AttrKind::ByVal) {
                // WebAssembly passes the pointer.
                Some(Payload::Type(held)) if !self.triple().starts_with("wasm") => Some(held),
                _ => None,
            };
            let ty = held.unwrap_or(module.type_of(body, call.arguments[index]));
            if index == named {
                cursor.stack = FLOAT_REGISTERS_END;
                first = Some((cursor.integer, cursor.float));
            }
            let offset = self.place_argument(&mut cursor, ty, held.is_some())?;
            places.extend((index >= named).then_some((offset, ty, held.is_some(), value)));
        }

        let pointer_bits = module.data_layout().pointer_bits(0);
        let area = self.memory.allocate(
            Storage::Stack,
            cursor.stack,
            Align::covering(16),
            pointer_bits,
        )?;
        frame.argument_areas.extend(area.object);
        self.spend(cursor.stack / 16)?;
        for (offset, ty, by_value, value) in places {
            if by_value {
                let from = self.address(value, Align::ONE)?;
                self.copy(area.offset(offset), from, self.size_of(ty)?, false)?;
            } else {
                self.store(
                    ty,
                    value,
                    &Val::Pointer(area.offset(offset)),
                    Access::plain(Align::ONE),
                )?;
            }
        }
        let stack = Val::Pointer(area.offset(FLOAT_REGISTERS_END));
        if !has_registers {
            return self.set_field(list, cursor.slot.bytes(), &stack);
        }
        let (integer, float) = first.unwrap_or((INTEGER_REGISTERS_END, FLOAT_REGISTERS_END));
        self.set_field(list, 4, &Val::int(32, integer))?;
        self.set_field(list.offset(4), 4, &Val::int(32, float))?;
        self.set_field(list.offset(8), 8, &stack)?;
        self.set_field(list.offset(16), 8, &Val::Pointer(area))
    }

    pub(super) fn copy_arguments(&mut self, to: Pointer, from: Pointer) -> Outcome<()> {
        let size =
            if self.has_register_area(from)? { X86_64_LIST_BYTES } else { self.slot().bytes() };
        // A caller's real list is defined, and has all the room that its target needs.
        let object = self.memory.provenance(from).and_then(|id| self.memory.object(id));
        if object.is_some_and(|object| object.storage == Storage::Input)
            && (self.may_be_x86_64() && size < X86_64_LIST_BYTES
                || self.memory.read(from, size, false)?.contains(&Byte::POISON))
        {
            return unsupported("a copy of an argument list that no target would pass");
        }
        self.copy(to, from, size, false)
    }

    /// The `va_arg` instruction.
    pub(super) fn next_argument(&mut self, ty: Type, list: &Val) -> Outcome<Val> {
        let list = self.address(list, Align::ONE)?;
        let has_registers = self.has_register_area(list)?;
        let mut cursor = self.cursor_at_start(has_registers);
        let stack_field = list.offset(if has_registers { 8 } else { 0 });
        let stack = self.pointer_field(stack_field)?;
        cursor.stack = stack.address;
        if has_registers {
            cursor.integer = self.offset_field(list)?;
            cursor.float = self.offset_field(list.offset(4))?;
        }
        let offset = self.place_argument(&mut cursor, ty, false)?;
        let place = if has_registers && cursor.stack == stack.address {
            self.set_field(list, 4, &Val::int(32, cursor.integer))?;
            self.set_field(list.offset(4), 4, &Val::int(32, cursor.float))?;
            self.pointer_field(list.offset(16))?.offset(offset)
        } else {
            let next = Val::Pointer(Pointer { address: cursor.stack, ..stack });
            self.set_field(stack_field, cursor.slot.bytes(), &next)?;
            Pointer { address: offset, ..stack }
        };
        self.load(ty, &Val::Pointer(place), Access::plain(Align::ONE))
    }

    /// Without a triple, the room that the program has made for the list tells its form.
    fn has_register_area(&self, list: Pointer) -> Outcome<bool> {
        let triple = self.triple();
        let is_other = OTHER_FORMS.iter().any(|arch| triple.starts_with(arch));
        if is_other && !triple.contains("apple") || triple.ends_with("x32") {
            return unsupported(format!("variable arguments on '{triple}'"));
        }
        Ok(self.may_be_x86_64() && self.memory.is_dereferenceable(list, X86_64_LIST_BYTES))
    }

    fn may_be_x86_64(&self) -> bool {
        let triple = self.triple();
        self.slot().bytes() == 8
            && (triple.is_empty() || triple.starts_with("x86_64") && !triple.contains("windows"))
    }

    fn slot(&self) -> Align {
        Align::covering(u64::from(self.module.data_layout().pointer_bits(0) / 8))
    }

    fn cursor_at_start(&self, has_registers: bool) -> Cursor {
        let (integer, float) = match has_registers {
            true => (0, INTEGER_REGISTERS_END),
            false => (INTEGER_REGISTERS_END, FLOAT_REGISTERS_END),
        };
        Cursor { integer, float, stack: FLOAT_REGISTERS_END, slot: self.slot() }
    }

    /// Moves the cursor past an argument, and gives its offset.
    fn place_argument(&self, cursor: &mut Cursor, ty: Type, in_memory: bool) -> Outcome<u64> {
        let (types, size) = (&self.module.types, self.size_of(ty)?);
        let is_integer = types.int_width(ty).is_some() || types.address_space(ty).is_some();
        // An `x86_fp80`, of ten bytes, is the one float that goes on the stack.
        let is_float = types.is_vector(ty) || types.float_kind(ty).is_some() && size != 10;
        let slots = cursor.slot.round_up(size);
        let (next, taken) = if in_memory || size > 16 {
            (None, slots)
        } else if is_integer && cursor.integer + slots <= INTEGER_REGISTERS_END {
            (Some(&mut cursor.integer), slots)
        } else if is_float && cursor.float < FLOAT_REGISTERS_END {
            (Some(&mut cursor.float), 16)
        } else {
            (None, slots)
        };
        let next = next.unwrap_or_else(|| {
            let align = self.module.abi_align(ty).unwrap_or(Align::ONE).bytes().min(16);
            cursor.stack = cursor.stack.checked_next_multiple_of(align).unwrap_or(u64::MAX);
            &mut cursor.stack
        });
        Ok(std::mem::replace(next, next.saturating_add(taken)))
    }

    fn set_field(&mut self, field: Pointer, size: u64, value: &Val) -> Outcome<()> {
        encode(self.module, Type::I32, value, self.memory.write(field, size, false)?)
    }

    fn offset_field(&mut self, field: Pointer) -> Outcome<u64> {
        match decode(self.module, Type::I32, self.memory.read(field, 4, false)?)? {
            Val::Bits(offset) => Ok(offset.low_word()),
            _ => undefined("its argument list has not been started"),
        }
    }

    fn pointer_field(&mut self, field: Pointer) -> Outcome<Pointer> {
        let (size, big_endian) = (self.slot().bytes(), self.module.data_layout().big_endian);
        let bytes = self.memory.read(field, size, false)?;
        match decode_scalar(bytes, 8 * size as u32, true, big_endian) {
            Val::Pointer(pointer) => Ok(pointer),
            _ => undefined("its argument list has not been started"),
        }
    }
}
