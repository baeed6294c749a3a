//! Standard output and standard error, which are kept in memory.

use irpad_ir::callee::LibFunc::{self, *};
use irpad_ir::{Align, GlobalId};

use super::printf::format;
use crate::machine::Machine;
use crate::memory::Storage;
use crate::stop::{Outcome, Reason, undefined, unsupported};
use crate::world::Call;
use crate::{Pointer, Val};

const OUTPUT: u64 = 1;
const ERROR: u64 = 2;

/// What the program has written. It counts against the run's memory.
#[derive(Default)]
pub struct Streams {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The `FILE`s that the program can name, with their descriptors.
    files: Vec<(Pointer, u64)>,
}

impl Streams {
    /// Defines a declared variable if it is the C library's `stdout` or `stderr`.
    pub fn define(&mut self, machine: &mut Machine, variable: GlobalId) -> Outcome<()> {
        let module = machine.module;
        let descriptor = match module.global_name(variable) {
            b"stdout" | b"__stdoutp" => OUTPUT,
            b"stderr" | b"__stderrp" => ERROR,
            _ => return Ok(()),
        };
        let ty = module.global(variable).value_type;
        let Some(space) = module.types.address_space(ty) else { return Ok(()) };
        let file = machine.memory.allocate(
            Storage::Input,
            0,
            Align::covering(16),
            module.data_layout().pointer_bits(space),
        )?;
        self.files.push((file, descriptor));
        machine.set_variable(variable, &Val::Pointer(file))
    }

    pub fn call(
        &mut self,
        machine: &mut Machine,
        function: LibFunc,
        call: &Call,
    ) -> Outcome<Option<Val>> {
        let character = || call.bits(0).map(|bits| bits.low_word() as u8);
        let (descriptor, text) = match function {
            Printf => (OUTPUT, format(machine, call, 0)?),
            Fprintf => (self.descriptor(call.pointer(0)?)?, format(machine, call, 1)?),
            Puts => (OUTPUT, [machine.c_string(call.pointer(0)?, u64::MAX)?, vec![b'\n']].concat()),
            Fputs => {
                (self.descriptor(call.pointer(1)?)?, machine.c_string(call.pointer(0)?, u64::MAX)?)
            }
            Putchar => (OUTPUT, vec![character()?]),
            Putc | Fputc => (self.descriptor(call.pointer(1)?)?, vec![character()?]),
            Write => (call.number(0)?, characters(machine, call.pointer(1)?, call.number(2)?)?),
            Fwrite => {
                let size = call.number(1)?.saturating_mul(call.number(2)?);
                (self.descriptor(call.pointer(3)?)?, characters(machine, call.pointer(0)?, size)?)
            }
            Fflush => (OUTPUT, Vec::new()),
            Sprintf | Snprintf => {
                return print_to_memory(machine, function == Snprintf, call).map(Some);
            }
            AssertFail => return self.fail_assertion(machine, call),
            _ => return Ok(None),
        };
        self.write(machine, descriptor, &text)?;
        let result = match function {
            Putchar | Putc | Fputc => text[0].into(),
            Fwrite if !text.is_empty() => call.number(2)? as i64,
            _ => text.len() as i64,
        };
        Ok(Some(call.giving(machine.module, result)))
    }

    pub fn print(&mut self, machine: &mut Machine, text: &[u8]) -> Outcome<()> {
        self.write(machine, OUTPUT, text)
    }

    fn write(&mut self, machine: &mut Machine, descriptor: u64, text: &[u8]) -> Outcome<()> {
        machine.memory.reserve(text.len() as u64)?;
        match descriptor {
            OUTPUT => self.stdout.extend(text),
            ERROR => self.stderr.extend(text),
            _ => return unsupported("writing to anything but standard output and standard error"),
        }
        Ok(())
    }

    fn descriptor(&self, file: Pointer) -> Outcome<u64> {
        let found = self.files.iter().find(|(known, _)| known.address == file.address);
        found
            .map_or_else(|| undefined("it writes to something that is not a stream"), |it| Ok(it.1))
    }

    fn fail_assertion<T>(&mut self, machine: &mut Machine, call: &Call) -> Outcome<T> {
        let claim = machine.c_string(call.pointer(0)?, u64::MAX)?;
        let file = machine.c_string(call.pointer(1)?, u64::MAX)?;
        let line = format!(":{}: Assertion `", call.number(2)?);
        self.write(machine, ERROR, &[&file, line.as_bytes(), &claim, b"' failed.\n"].concat())?;
        Err(Reason::Abort.into())
    }
}

fn characters(machine: &mut Machine, start: Pointer, size: u64) -> Outcome<Vec<u8>> {
    (0..size).map(|offset| machine.character(start.offset(offset))).collect()
}

fn print_to_memory(machine: &mut Machine, has_size: bool, call: &Call) -> Outcome<Val> {
    let room = if has_size { call.number(1)? } else { u64::MAX };
    let text = format(machine, call, 1 + usize::from(has_size))?;
    if room > 0 {
        machine
            .write_string(call.pointer(0)?, &text[..(room - 1).min(text.len() as u64) as usize])?;
    }
    Ok(call.giving(machine.module, text.len() as i64))
}
