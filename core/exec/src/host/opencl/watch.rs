//! A launch for the checker, with notes on what ran.

use irpad_ir::{Align, Block, GlobalId, Inst, Module, Op, Type};
use rustc_hash::FxHashSet;

use super::races::{Accessor, Races};
use super::range::Schedule;
use super::runtime::BUFFER_ALIGN;
use super::work_item::WorkItem;
use crate::bytes::width;
use crate::host::Host;
use crate::machine::{Limits, Machine, Progress, Thread};
use crate::memory::Storage;
use crate::stop::{Outcome, Stop};
use crate::{Byte, Pointer, Val};

/// An explicit argument.
#[derive(Clone)]
pub enum Given {
    Value(Val),
    Buffer(Vec<Byte>),
}

#[derive(Default)]
pub struct Watch {
    /// The calls and terminators that have run, and the blocks that the terminators went to.
    pub coverage: FxHashSet<(GlobalId, Inst, Option<Block>)>,
    /// The bits of each float that was computed.
    pub floats: FxHashSet<u64>,
    pub has_divided_floats: bool,
    pub races: Races,
    /// For each argument, how many bytes of its buffer hold all that was accessed.
    pub extents: Vec<u64>,
    buffers: Vec<Option<Pointer>>,
    /// The last address that was beyond its object. That of a `getelementptr` stops the run later.
    missed: Option<Pointer>,
}

pub struct Launched<'m> {
    /// As the launch left it.
    pub machine: Machine<'m>,
    pub stop: Option<Stop>,
    /// The global id of the work-item that stopped.
    pub work_item: Option<[u64; 3]>,
    pub watch: Watch,
    pub stdout: Vec<u8>,
}

impl Launched<'_> {
    /// Empty unless the argument is a buffer.
    pub fn buffer(&self, index: usize) -> &[Byte] {
        let object =
            self.watch.buffers[index].and_then(|it| self.machine.memory.object(it.object?));
        object.map_or(&[], |it| &it.bytes)
    }

    /// The argument whose buffer the launch stopped beyond, and the offset.
    pub fn overrun(&self) -> Option<(usize, u64)> {
        let missed = self.watch.missed?;
        let starts = self.watch.buffers.iter().enumerate().filter_map(|it| Some((it.0, (*it.1)?)));
        let below = starts.filter(|it| it.1.address <= missed.address);
        let own = below.filter(|it| missed.object.is_none() || missed.object == it.1.object);
        own.map(|(index, start)| (index, missed.address - start.address)).min_by_key(|it| it.1)
    }
}

pub fn launch<'m>(
    module: &'m Module,
    kernel: GlobalId,
    arguments: &[Given],
    schedule: Schedule,
    limits: Limits,
) -> Launched<'m> {
    let mut machine = Machine::new(module, limits);
    (machine.observed, machine.is_whole_program) = (true, true);
    let mut host = Host::new(&machine);
    let params = arguments.iter().zip(&module.signature(kernel).params);
    let values: Outcome<Vec<_>> = params.map(|(it, &ty)| place(&mut machine, it, ty)).collect();
    let mut buffers = vec![None; arguments.len()];
    for (buffer, value) in buffers.iter_mut().zip(values.iter().flatten()) {
        *buffer = value.pointers().pop();
    }
    let extents = vec![0; arguments.len()];
    host.device.watch = Some(Watch { buffers, extents, ..Watch::default() });
    let run = |values| host.run_kernel(&mut machine, kernel, values, schedule);
    let stop = values.map_err(Stop::from).and_then(run).err();
    let (work_item, watch) = (host.work_item.map(WorkItem::global_id), host.device.watch);
    let watch = watch.expect("the watch that was set");
    Launched { machine, stop, work_item, watch, stdout: host.streams.stdout }
}

fn place(machine: &mut Machine, argument: &Given, ty: Type) -> Outcome<Val> {
    let bytes = match argument {
        Given::Value(value) => return Ok(value.clone()),
        Given::Buffer(bytes) => bytes,
    };
    let (size, bits) = (bytes.len() as u64, width(machine.module, ty));
    let start =
        machine.memory.allocate(Storage::Input, size, Align::covering(BUFFER_ALIGN), bits)?;
    machine.memory.write(start, size, false)?.copy_from_slice(bytes);
    Ok(Val::Pointer(start))
}

impl<'m> Host<'m> {
    pub(super) fn run_watched(
        &mut self,
        machine: &mut Machine<'m>,
        item: WorkItem,
        thread: &mut Thread<'m>,
    ) -> Result<Progress, Stop> {
        machine.memory.log.get_or_insert_default();
        loop {
            let (depth, function, inst) = thread.place().expect("a thread that has not returned");
            machine.memory.missed = None;
            let progress = machine.advance(thread, self);
            let body = machine.module.body(function).expect("a function that is running");
            let (op, watch) = (body.op(inst), self.device.watch.as_mut().expect("a watch"));
            watch.missed = machine.memory.missed.map(|it| it.pointer).or(watch.missed);
            let progress = progress?;
            if op.is_terminator() || op.call_site().is_some() {
                watch.coverage.insert((function, inst, None));
            }
            if let Some((now, _, next)) = thread.place().filter(|_| op.is_terminator())
                && now == depth
            {
                watch.coverage.insert((function, inst, body.block_of(next)));
            }
            watch.has_divided_floats |= op == Op::Binary(irpad_ir::BinaryOp::FDiv);
            let is_atomic = std::mem::take(&mut self.device.was_atomic)
                || op.access().is_some_and(|it| it.ordering.is_some());
            let accessor = Accessor { item, place: (function, inst), is_write: false, is_atomic };
            watch.note_accesses(machine, accessor);
            if let Some(progress) = progress {
                return Ok(progress);
            }
        }
    }
}

impl Watch {
    pub fn note_value(&mut self, module: &Module, ty: Type, value: &Val) {
        if module.types.float_kind(module.types.scalar(ty)).is_some() {
            let bits = |it: &Val| if let Val::Bits(it) = it { Some(it.low_word()) } else { None };
            self.floats.extend(value.lanes().iter().filter_map(bits));
        }
    }

    fn note_accesses(&mut self, machine: &mut Machine, accessor: Accessor) {
        let mut log = machine.memory.log.take().unwrap_or_default();
        for touch in log.drain(..) {
            let (pointer, memory) = (touch.pointer, &machine.memory);
            let Some((id, object)) = pointer.object.and_then(|id| Some((id, memory.object(id)?)))
            else {
                continue;
            };
            let is_start = |it: &Option<Pointer>| it.is_some_and(|it| it.object == Some(id));
            if let Some(index) = self.buffers.iter().position(is_start) {
                let end = pointer.address - object.address + touch.size;
                self.extents[index] = self.extents[index].max(end);
            }
            if object.writable && !matches!(object.storage, Storage::Stack | Storage::Private) {
                let bytes = memory.peek(pointer, touch.size).unwrap_or_default();
                let accessor = Accessor { is_write: touch.is_write, ..accessor };
                self.races.note(accessor, id, pointer.address, bytes);
            }
        }
        machine.memory.log = Some(log);
    }
}
