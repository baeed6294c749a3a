//! What a C runtime does around `main`.

use irpad_ir::{Access, Align, GlobalId, Type};

use super::Host;
use super::printf_buffer::PrintfBuffer;
use crate::bytes::{encode, width};
use crate::machine::{Machine, Progress};
use crate::memory::Storage;
use crate::stop::{Outcome, Reason, Stop, undefined};
use crate::{Pointer, Val};

impl<'m> Host<'m> {
    pub(super) fn start_program(&mut self, machine: &mut Machine<'m>) -> Result<(), Stop> {
        self.printf_buffer = PrintfBuffer::of(machine)?;
        for variable in declared_variables(machine) {
            self.streams.define(machine, variable)?;
            // C++ passes its address to `__cxa_atexit`, and nothing reads it.
            if machine.module.global_name(variable) == b"__dso_handle" {
                machine.define_variable(variable)?;
            }
        }
        let constructors = structors(machine, "llvm.global_ctors")?;
        constructors.iter().try_for_each(|function| self.run_handler(machine, function, Vec::new()))
    }

    pub(super) fn end_program(&mut self, machine: &mut Machine<'m>) -> Result<(), Stop> {
        while let Some((function, arguments)) = self.at_exit.pop() {
            self.run_handler(machine, &function, arguments)?;
        }
        let destructors = structors(machine, "llvm.global_dtors")?;
        destructors
            .iter()
            .rev()
            .try_for_each(|function| self.run_handler(machine, function, Vec::new()))
    }

    /// Returning from `main` is a call of `exit`.
    pub(super) fn run_main(
        &mut self,
        machine: &mut Machine<'m>,
        main: GlobalId,
        words: &[String],
    ) -> Result<Stop, Stop> {
        let params = &machine.module.signature(main).params;
        let mut arguments = Vec::new();
        for (index, &ty) in params.iter().enumerate() {
            arguments.push(match index {
                0 => Val::int(width(machine.module, ty), words.len() as u64),
                1 => Val::Pointer(string_array(machine, ty, words)?),
                _ => Val::Pointer(string_array(machine, ty, &[])?),
            });
        }
        let mut thread = machine.start(main, arguments)?;
        let reason = loop {
            match machine.run(&mut thread, self)? {
                Progress::Paused => {}
                Progress::Returned(Val::Bits(status)) => {
                    break Reason::Exit(status.low_word() as i32);
                }
                Progress::Returned(Val::List(_)) => break Reason::Exit(0),
                Progress::Returned(_) => {
                    break Reason::Undefined("the exit status is poison or undef".into());
                }
            }
        };
        Ok(thread.stop(reason))
    }

    /// With one thread, a barrier has nobody to wait for.
    pub(super) fn run_function(
        &mut self,
        machine: &mut Machine<'m>,
        function: GlobalId,
        arguments: Vec<Val>,
    ) -> Result<Val, Stop> {
        let mut thread = machine.start(function, arguments)?;
        loop {
            if let Progress::Returned(value) = machine.run(&mut thread, self)? {
                return Ok(value);
            }
        }
    }

    /// Runs a constructor or a destructor, which takes pointers or nothing.
    fn run_handler(
        &mut self,
        machine: &mut Machine<'m>,
        address: &Val,
        mut arguments: Vec<Val>,
    ) -> Result<(), Stop> {
        let module = machine.module;
        let Some(Storage::Function(function)) = machine.code_at(address) else {
            return Ok(undefined("a constructor or destructor is not a function")?);
        };
        let params = &module.signature(function).params;
        arguments.truncate(params.len());
        let suits = |(&ty, value): (&Type, &Val)| {
            module.types.address_space(ty).is_some() && matches!(value, Val::Pointer(_))
        };
        if module.body(function).is_none()
            || params.len() != arguments.len()
            || !params.iter().zip(&arguments).all(suits)
        {
            let what =
                format!("'{}' as a constructor or destructor", self.printer.global_text(function));
            return Err(Box::new(Reason::Unsupported(what)).into());
        }
        self.run_function(machine, function, arguments).map(drop)
    }
}

pub fn declared_variables<'m>(machine: &Machine<'m>) -> impl Iterator<Item = GlobalId> + use<'m> {
    let module = machine.module;
    module
        .globals()
        .filter(|&id| module.global(id).as_variable().is_some_and(|it| it.initializer.is_none()))
}

/// The functions of `llvm.global_ctors` or `llvm.global_dtors`, by rising priority.
fn structors(machine: &mut Machine, name: &str) -> Outcome<Vec<Val>> {
    let module = machine.module;
    let list = module.find_global(name).and_then(|id| module.global(id).as_variable()?.initializer);
    let Some(list) = list else { return Ok(Vec::new()) };
    let entry = |entry: &Val| match entry.lanes() {
        [Val::Bits(priority), Val::Pointer(function), ..] if function.address != 0 => {
            Some((priority.low_word(), *function))
        }
        _ => None,
    };
    let mut entries: Vec<_> = machine.constant(list)?.lanes().iter().filter_map(entry).collect();
    entries.sort_by_key(|&(priority, _)| priority);
    Ok(entries.into_iter().map(|(_, function)| Val::Pointer(function)).collect())
}

/// Pointers of type `ty` to copies of `words`, and then a null one.
fn string_array(machine: &mut Machine, ty: Type, words: &[String]) -> Outcome<Pointer> {
    let (bits, align) = (width(machine.module, ty), Align::covering(16));
    let stride = machine.module.alloc_size(ty).unwrap_or(0);
    let array =
        machine.memory.allocate(Storage::Input, stride * (words.len() as u64 + 1), align, bits)?;
    for (index, word) in (0..).zip(words.iter().map(Some).chain([None])) {
        let mut text = Pointer::NULL;
        if let Some(word) = word {
            text = machine.memory.allocate(Storage::Input, word.len() as u64 + 1, align, bits)?;
            machine.write_string(text, word.as_bytes())?;
        }
        let slot = Val::Pointer(array.offset(index * stride));
        machine.store(ty, &Val::Pointer(text), &slot, Access::plain(Align::ONE))?;
    }
    Ok(array)
}

impl Machine<'_> {
    /// Gives a declared variable a value from outside the program.
    pub(super) fn set_variable(&mut self, variable: GlobalId, value: &Val) -> Outcome<()> {
        let (module, pointer) = (self.module, self.define_variable(variable)?);
        let ty = module.global(variable).value_type;
        // A weak one that was used before it had a value stays null.
        let Some(object) = pointer.object.and_then(|id| self.memory.object_mut(id)) else {
            return Ok(());
        };
        encode(module, ty, value, &mut object.bytes[..module.store_size(ty).unwrap_or(0) as usize])
    }

    fn define_variable(&mut self, variable: GlobalId) -> Outcome<Pointer> {
        let was_whole = std::mem::replace(&mut self.is_whole_program, false);
        let pointer = self.global(variable);
        self.is_whole_program = was_whole;
        pointer
    }
}
