//! Prints the records that a `printf` leaves once it is lowered, as a GPU's driver does.
//! docs/reference/passes/printf-parser.md has the layout.

use irpad_ir::{Access, Align, Const, ConstKind, GlobalId, Module, Type};

use super::Host;
use super::printf::format_values;
use crate::machine::Machine;
use crate::memory::Storage;
use crate::stop::{Outcome, Reason, undefined};
use crate::{Pointer, Val};

const BUFFER: &str = "__gen_ocl_printf_buf";
const TABLE: &str = "__gen_ocl_printf_formats";

const WORD_BYTES: u64 = 4;
const PAGE_BYTES: u64 = 4096;

pub struct PrintfBuffer {
    start: Pointer,
    /// The room for records, and how much of it has been printed.
    words: u64,
    printed: u64,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// `None` if each record has its own.
    format: Option<Const>,
    record: Type,
}

impl PrintfBuffer {
    /// `None` unless the module has a buffer and a table of the right shapes.
    pub fn of(machine: &mut Machine) -> Outcome<Option<Self>> {
        let module = machine.module;
        let Some(((variable, words), entries)) = buffer(module).zip(entries(module)) else {
            return Ok(None);
        };
        place_apart(machine, variable)?;
        Ok(Some(Self { start: machine.global(variable)?, words, printed: 0, entries }))
    }

    /// The text of the first record that has not been printed.
    fn next_text(&mut self, machine: &mut Machine) -> Outcome<Option<Vec<u8>>> {
        let number = self.word(machine, 1 + self.printed)?;
        if number == 0 || self.printed >= self.words {
            return Ok(None);
        }
        let Some(&Entry { format, record }) = self.entries.get(number as usize - 1) else {
            return undefined("it has the number of no format");
        };
        let module = machine.module;
        let values =
            machine.load(record, &self.address(1 + self.printed), Access::plain(Align::ONE))?;
        self.printed += module.store_size(record).unwrap_or(0).div_ceil(WORD_BYTES);
        let (values, types) = (values.lanes(), module.types.fields(record).unwrap_or_default());
        // With the number in the place of a fixed format, these are the arguments of the call.
        let (format, first) = match format {
            Some(format) => (Some(machine.constant(format)?), 0),
            None => (values.get(1).cloned(), 1),
        };
        let Some(Val::Pointer(format)) = format else { return undefined("it has no format") };
        format_values(machine, format, &values[first..], &types[first..], 1).map(Some)
    }

    fn word(&self, machine: &mut Machine, index: u64) -> Outcome<u64> {
        match machine.load(Type::I32, &self.address(index), Access::plain(Align::ONE))? {
            Val::Bits(bits) => Ok(bits.low_word()),
            _ => undefined("its number is poison or undef"),
        }
    }

    fn address(&self, word: u64) -> Val {
        Val::Pointer(self.start.offset(word * WORD_BYTES))
    }
}

impl Host<'_> {
    /// Prints the new records. Whatever else prints calls this first, to keep the order.
    pub(super) fn print_records(&mut self, machine: &mut Machine) -> Outcome<()> {
        let Some(buffer) = &mut self.printf_buffer else { return Ok(()) };
        loop {
            match buffer.next_text(machine).map_err(|reason| *reason) {
                Ok(Some(text)) => self.streams.print(machine, &text)?,
                Ok(None) => return Ok(()),
                Err(reason) => {
                    self.printf_buffer = None;
                    let Reason::Undefined(why) = reason else { return Err(reason.into()) };
                    return undefined(format!("a record in the printf buffer is faulty: {why}"));
                }
            }
        }
    }

    /// Prints the last records, and says if some found no room.
    pub(super) fn close_printf_buffer(&mut self, machine: &mut Machine) -> Outcome<()> {
        self.print_records(machine)?;
        let Some(buffer) = self.printf_buffer.take() else { return Ok(()) };
        if buffer.word(machine, 1 + buffer.words)? != 0 {
            let (room, wanted) = (buffer.words * WORD_BYTES, buffer.word(machine, 0)? * WORD_BYTES);
            let message = format!(
                "warning: output was lost: the printf buffer has {room} bytes, and this run needs \
                 printf-parser<bytes={wanted}>\n"
            );
            self.streams.stderr.extend(message.bytes());
        }
        Ok(())
    }
}

/// Gives each string its address now and not at its first use, which a lowered `printf` no longer
/// is. So `%p` prints the same before and after the lowering.
pub fn place_strings(machine: &mut Machine) -> Outcome<()> {
    let module = machine.module;
    // The function under any of its names, or the buffer.
    let is_printf = |name: &[u8]| name.windows(6).any(|word| word == b"printf");
    if !module.globals().any(|id| is_printf(module.global_name(id))) {
        return Ok(());
    }
    let is_string = |&id: &GlobalId| {
        let variable = module.global(id).as_variable().filter(|it| it.constant);
        variable.and_then(|it| it.initializer).is_some_and(|text| {
            let constant = &module.constants[text];
            matches!(constant.kind, ConstKind::Bytes(_) | ConstKind::Zero)
                && module.types.member(constant.ty, 0) == Some(Type::I8)
        })
    };
    module.globals().filter(is_string).try_for_each(|id| machine.global(id).map(drop))
}

/// Puts the buffer at the top of its address space, where it moves no other object.
fn place_apart(machine: &mut Machine, variable: GlobalId) -> Outcome<()> {
    let (module, global) = (machine.module, machine.module.global(variable));
    let size = module.alloc_size(global.value_type).unwrap_or(0);
    let top = 1_u64 << module.data_layout().pointer_bits(global.address_space).min(62);
    let address = top.checked_sub(size.saturating_add(PAGE_BYTES)).ok_or(Reason::OutOfMemory)?;
    // Ask before the bytes are made.
    machine.memory.reserve(size)?;
    machine.memory.release(size);
    let (address, bytes) = (address - address % PAGE_BYTES, vec![0.into(); size as usize]);
    let pointer = machine.memory.place(Storage::Global(variable), address, bytes)?;
    machine.initialise_later(variable, pointer);
    Ok(())
}

/// The buffer, and its room for records.
fn buffer(module: &Module) -> Option<(GlobalId, u64)> {
    let (id, types) = (module.find_global(BUFFER)?, &module.types);
    module.global(id).as_variable()?.initializer?;
    let &[Type::I32, records, spill] = types.fields(module.global(id).value_type)? else {
        return None;
    };
    let words = |ty| types.member_count(ty).filter(|_| types.parts(ty).eq([Type::I32]));
    words(spill).filter(|&words| words > 0)?;
    Some((id, words(records)?))
}

fn entries(module: &Module) -> Option<Vec<Entry>> {
    let table = module.global(module.find_global(TABLE)?).as_variable()?.initializer?;
    let (types, table) = (&module.types, &module.constants[table]);
    let entry = |(index, &ty): (usize, &Type)| {
        let &[_, record] = types.fields(ty)? else { return None };
        types.fields(record)?.first().filter(|&&number| number == Type::I32)?;
        // An entry without a format is all zeros, and so has no members.
        let members = table.kind.operands().get(index).map(|&it| &module.constants[it].kind);
        Some(Entry { format: members.and_then(|it| it.operands().first().copied()), record })
    };
    types.fields(table.ty)?.iter().enumerate().map(entry).collect()
}
