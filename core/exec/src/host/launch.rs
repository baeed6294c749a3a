//! One whole run: its arguments going in, and its results coming out.

use irpad_ir::{Access, Align, Const, GlobalId, Inst, Module, Type, Value};

use super::Host;
use super::opencl::{BUFFER_ALIGN, LOCAL_SPACE, Range, SUB_GROUP_SIZE, Schedule};
use super::printf_buffer::place_strings;
use crate::bytes::width;
use crate::machine::{Limits, Machine};
use crate::memory::Storage;
use crate::stop::{Outcome, Reason, Stop};
use crate::{Pointer, Val};

/// How a function is run.
pub enum Entry {
    /// As C's `main`, with this `argv`. Its result is the exit status.
    Main(Vec<String>),
    /// Once, with an argument for each parameter.
    Function(Vec<Argument>),
    /// Once for each work-item, with the arguments that are not implicit.
    Kernel(Vec<Argument>, Range),
}

#[derive(Clone, Copy)]
pub enum Argument {
    /// Of the parameter's type.
    Value(Const),
    /// What the parameter points at.
    Buffer(Const),
}

pub struct Execution {
    /// `None` if the function returned. `main` ends with [`Reason::Exit`].
    pub stop: Option<Stop>,
    /// The global id of the work-item that stopped.
    pub work_item: Option<[u64; 3]>,
    /// Where a program first claimed an alignment that an address lacks, if it was run on.
    pub first_misaligned: Option<(GlobalId, Inst)>,
    /// As an IR constant.
    pub result: Option<String>,
    /// The name of each buffer's parameter, and the contents after the function returned.
    pub buffers: Vec<(String, String)>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub trace: Vec<Traced>,
    pub is_trace_cut: bool,
    pub steps: u64,
}

#[derive(Debug)]
pub struct Traced {
    pub function: GlobalId,
    pub inst: Inst,
    /// As an IR constant.
    pub value: String,
    pub work_item: Option<[u64; 3]>,
}

#[derive(Default)]
struct Results {
    result: Option<String>,
    buffers: Vec<(String, String)>,
}

/// Runs a defined function of a valid module, between the module's constructors and destructors.
pub fn execute(
    module: &Module,
    function: GlobalId,
    entry: &Entry,
    limits: Limits,
    traces: bool,
) -> Execution {
    let mut machine = Machine::new(module, limits);
    (machine.observed, machine.is_whole_program) = (traces, true);
    machine.forgives_misalignment =
        matches!(entry, Entry::Main(_)) && allows_misalignment(&machine.triple());
    let mut host = Host::new(&machine);
    let mut results = Results::default();
    let ending = host.start_program(&mut machine).and_then(|()| {
        results = host.run_entry(&mut machine, function, entry)?;
        Ok(())
    });
    let stop = match ending.err() {
        stop @ (None | Some(Stop { reason: Reason::Exit(_), .. })) if !host.has_quit => {
            host.end_program(&mut machine).err().or(stop)
        }
        stop => stop,
    };
    // What was printed before the budget ran out is still shown.
    let steps = limits.steps - std::mem::replace(&mut machine.steps_left, limits.steps);
    let printing = host.close_printf_buffer(&mut machine).err().map(Stop::from);
    let stop = match stop {
        None | Some(Stop { reason: Reason::Exit(_), .. }) => printing.or(stop),
        stop => stop,
    };
    Execution {
        stop,
        work_item: host.work_item.map(|item| item.global_id()),
        first_misaligned: machine.first_misaligned,
        result: results.result,
        buffers: results.buffers,
        stdout: host.streams.stdout,
        stderr: host.streams.stderr,
        trace: host.trace,
        is_trace_cut: host.is_trace_cut,
        steps,
    }
}

/// C programs for these processors take the addresses of packed members freely, and clang then
/// claims too much for them. To stop there would leave many a working program unrunnable.
fn allows_misalignment(triple: &str) -> bool {
    ["x86_64", "i386", "i686", "aarch64", "arm64"].iter().any(|arch| triple.starts_with(arch))
}

impl<'m> Host<'m> {
    fn run_entry(
        &mut self,
        machine: &mut Machine<'m>,
        function: GlobalId,
        entry: &Entry,
    ) -> Result<Results, Stop> {
        let (arguments, range) = match entry {
            Entry::Main(words) => {
                return Err(self.run_main(machine, function, words).unwrap_or_else(|stop| stop));
            }
            Entry::Function(arguments) => (arguments, None),
            Entry::Kernel(arguments, range) => (arguments, Some(*range)),
        };
        let (module, mut results) = (machine.module, Results::default());
        let signature = module.signature(function);
        let (mut values, mut buffers) = (Vec::new(), Vec::new());
        for ((index, &argument), &ty) in (0..).zip(arguments).zip(&signature.params) {
            values.push(match argument {
                Argument::Value(constant) => machine.constant(constant)?,
                Argument::Buffer(contents) => {
                    let buffer = new_buffer(machine, ty, contents)?;
                    let name = self.printer.value_text(function, Value::Param(index));
                    self.object_names.extend(buffer.object.map(|object| (object, name.clone())));
                    if range.is_none() || module.types.address_space(ty) != Some(LOCAL_SPACE) {
                        buffers.push((name, module.constants[contents].ty, buffer));
                    }
                    Val::Pointer(buffer)
                }
            });
        }
        place_strings(machine)?;
        if let Some(range) = range {
            let sub_group_size = module.required_sub_group_size(function).unwrap_or(SUB_GROUP_SIZE);
            let schedule = Schedule { range, sub_group_size, is_reversed: false };
            self.run_kernel(machine, function, values, schedule)?;
        } else {
            let value = self.run_function(machine, function, values)?;
            results.result = (signature.result != Type::VOID)
                .then(|| self.show(machine, signature.result, &value));
        }
        for (name, ty, buffer) in buffers {
            let contents = machine.load(ty, &Val::Pointer(buffer), Access::plain(Align::ONE))?;
            results.buffers.push((name, self.show(machine, ty, &contents)));
        }
        Ok(results)
    }
}

fn new_buffer(machine: &mut Machine, pointer_type: Type, contents: Const) -> Outcome<Pointer> {
    let module = machine.module;
    let ty = module.constants[contents].ty;
    let size = module.alloc_size(ty).unwrap_or(0);
    let buffer = machine.memory.allocate(
        Storage::Input,
        size,
        Align::covering(BUFFER_ALIGN),
        width(module, pointer_type),
    )?;
    let value = machine.constant(contents)?;
    machine.store(ty, &value, &Val::Pointer(buffer), Access::plain(Align::ONE))?;
    Ok(buffer)
}
