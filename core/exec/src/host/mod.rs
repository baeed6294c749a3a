//! The world in which `irpad run` runs a function: a C library, an OpenCL device and a trace.

mod arguments;
mod digits;
mod gla;
mod launch;
mod library;
mod maths;
mod opencl;
mod printf;
mod printf_buffer;
mod program;
mod streams;

use irpad_ir::callee::LibFunc;
use irpad_ir::{GlobalId, Inst, Intrinsic, Op, Printer, Type};
use rustc_hash::FxHashMap;

use crate::machine::Machine;
use crate::memory::Storage;
use crate::stop::{Outcome, Reason, undefined, unsupported};
use crate::world::{Call, Callee, Reply, World};
use crate::{ObjectId, Val, show};
pub use launch::{Argument, Entry, Execution, Traced, execute};
pub use opencl::{
    Accessor, DIVERGENT_BARRIER, Given, LOCAL_SPACE, Launched, Range, SUB_GROUP_SIZE, Schedule,
    launch,
};
use opencl::{Device, WorkItem};
use printf_buffer::PrintfBuffer;
use streams::Streams;

/// Where a trace is cut off.
const MAX_TRACED_VALUES: usize = 100_000;
const MAX_TRACED_BYTES: usize = 1 << 24;

struct Host<'m> {
    streams: Streams,
    printf_buffer: Option<PrintfBuffer>,
    /// The one that is running, if the function is a kernel.
    work_item: Option<WorkItem>,
    device: Device,
    /// What `atexit` has been given, with the arguments for each.
    at_exit: Vec<(Val, Vec<Val>)>,
    /// The program has called `_exit`, so nothing more runs.
    has_quit: bool,
    printer: Printer<'m>,
    /// What the objects of pointer arguments and of traced allocas are called.
    object_names: FxHashMap<ObjectId, String>,
    trace: Vec<Traced>,
    traced_bytes: usize,
    is_trace_cut: bool,
}

impl World for Host<'_> {
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply> {
        let module = machine.module;
        let callee = match call.callee {
            Callee::Function(callee) => callee,
            Callee::InlineAsm(_) => return unsupported("inline assembly"),
            Callee::Address(pointer) => {
                return match pointer.object.and_then(|id| machine.memory.object(id)) {
                    Some(object) if object.storage == Storage::Input => {
                        unsupported("a call through a pointer that the function was given")
                    }
                    _ => undefined("it calls something that is not a function"),
                };
            }
        };
        // Without a debugger to take it, the trap ends the program.
        if module.intrinsic(callee) == Some(Intrinsic::Debugtrap) {
            return Err(Reason::Abort.into());
        }
        let name = std::str::from_utf8(module.global_name(callee)).unwrap_or_default();
        let function = LibFunc::from_name(name.as_bytes());
        self.has_quit = matches!(function, Some(LibFunc::PosixExit | LibFunc::ExitAtOnce));
        if let Some(reply) = self.opencl_call(machine, name, call)? {
            return Ok(reply);
        }
        self.print_records(machine)?;
        let value = if let Some(function) = function
            && let Some(value) = self.streams.call(machine, function, call)?
        {
            value
        } else if let Some(value) = machine.library_call(call)? {
            value
        } else if let Some(LibFunc::Atexit | LibFunc::CxaAtexit) = function {
            machine.memory.reserve(16)?;
            let arguments = call.arguments.iter().skip(1).take(1).cloned().collect();
            self.at_exit.push((call.argument(0)?.0.clone(), arguments));
            call.giving(module, 0)
        } else {
            let name = self.printer.global_text(callee);
            return unsupported(format!(
                "a call of '{name}', which has no body and is not built in"
            ));
        };
        call.checked(module, value).map(Reply::Return)
    }

    fn computed(&mut self, machine: &Machine, function: GlobalId, inst: Inst, value: &Val) {
        if let Some((watch, body)) = self.device.watch.as_mut().zip(machine.module.body(function)) {
            return watch.note_value(machine.module, body.ty(inst), value);
        }
        self.is_trace_cut =
            self.trace.len() >= MAX_TRACED_VALUES || self.traced_bytes >= MAX_TRACED_BYTES;
        if let Some(body) = machine.module.body(function).filter(|_| !self.is_trace_cut) {
            if let (Op::Alloca { .. }, Val::Pointer(pointer)) = (body.op(inst), value) {
                let name = self.printer.value_text(function, inst.into());
                self.object_names.extend(pointer.object.map(|object| (object, name)));
            }
            let value = self.show(machine, body.ty(inst), value);
            self.traced_bytes += value.len();
            let work_item = self.work_item.map(|item| item.global_id());
            self.trace.push(Traced { function, inst, value, work_item });
        }
    }
}

impl<'m> Host<'m> {
    fn new(machine: &Machine<'m>) -> Self {
        Self {
            streams: Streams::default(),
            printf_buffer: None,
            work_item: None,
            device: Device::default(),
            at_exit: Vec::new(),
            has_quit: false,
            printer: Printer::new(machine.module),
            object_names: FxHashMap::default(),
            trace: Vec::new(),
            traced_bytes: 0,
            is_trace_cut: false,
        }
    }

    fn show(&mut self, machine: &Machine, ty: Type, value: &Val) -> String {
        let printer = std::cell::RefCell::new(&mut self.printer);
        show(machine.module, ty, value, &|id| {
            let object = machine.memory.object(id)?;
            let name = match object.storage {
                Storage::Global(global) | Storage::Function(global) => {
                    printer.borrow_mut().global_text(global)
                }
                _ => self.object_names.get(&id)?.clone(),
            };
            Some((name, object.address))
        })
    }
}
