//! The objects of a trial. Each buffer has a window of addresses to itself, and grows within it.

use irpad_ir::{Op, Type};

use super::Explorer;
use super::values::Needs;
use crate::bytes::encode;
use crate::check::trial::{TrialObject, free_address, make_input};
use crate::memory::Storage;
use crate::stop::{Outcome, Reason};
use crate::world::Touch;
use crate::{Byte, Machine, ObjectId, Pointer};

const MAX_BUFFERS: usize = 48;
const MAX_OBJECT_SIZE: u64 = 1 << 22;
const MAX_WINDOW: u64 = 1 << 15;

pub struct Buffer {
    id: ObjectId,
    window: std::ops::Range<u64>,
}

impl Explorer<'_> {
    pub(super) fn place_globals(&mut self) -> Outcome<()> {
        let (pair, number) = (self.pair, self.seed.number);
        // Just below a multiple of 2^32, objects show what becomes of an address's upper half.
        let is_high = pair.pointer_bits() == 64 && number % 4 == 0;
        self.next_address =
            if is_high { (6 << 32) - self.window() / 4 - 0x80 } else { self.window() };
        for (index, global) in pair.globals.iter().enumerate() {
            let align = global.align << self.random().among([0, 0, 0, 1, 4]);
            let address = match global.absolute {
                Some((low, high)) => {
                    let least = low.wrapping_add(self.random().below(high.wrapping_sub(low)));
                    free_address(pair, &self.trial.objects, global, least)
                }
                None => self.reserve(global.size + 16, align).map(|start| start.1),
            };
            let address =
                address.filter(|_| global.size <= MAX_OBJECT_SIZE).ok_or(Reason::OutOfMemory)?;
            let mut object = TrialObject::of_global(pair, index, address);
            let variable = global.source.and_then(|id| pair.source.module.global(id).as_variable());
            // A change to an initialiser shows only in a trial that starts from the initialisers.
            if global.is_input
                && !(number % 3 == 0 && variable.is_some_and(|it| it.initializer.is_some()))
            {
                object.bytes = Some(self.pending(global.size));
            }
            self.trial.objects.push(object);
        }
        Ok(())
    }

    /// `None` if there is no room for another.
    pub(super) fn new_buffer(&mut self, space: u32, needs: Needs) -> Option<Pointer> {
        let (window, is_rough) = (self.window(), self.style.is_rough);
        let roomy = self.pair.source.summary.largest_alignment.max(64).min(window / 4);
        let align = if is_rough { self.random().among([1, 2, 4, 8, 16, roomy]) } else { roomy };
        let size = needs.bytes.max(if self.seed.number.is_multiple_of(2) {
            1
        } else {
            32.min(window / 4)
        });
        if self.buffers.len() == MAX_BUFFERS || size > MAX_OBJECT_SIZE {
            return None;
        }
        let start = self.next_address;
        self.next_address += window / 4;
        let (end, origin) = self.reserve((window / 2).max(size) + 2, align.max(needs.align))?;
        self.next_address = end.next_multiple_of(window / 4);
        Some(self.add_buffer(space, origin, size, start..end - 2))
    }

    /// Puts the buffers that are new in the machine.
    pub(super) fn place_new_buffers(&mut self, machine: &mut Machine) -> Outcome<()> {
        machine.memory.has_pending = true;
        for id in self.trial.ids().skip(self.placed) {
            let TrialObject { address, ref bytes, is_writable, .. } =
                self.trial.objects[id.index()];
            machine.memory.place_as(
                id,
                Storage::Input,
                address,
                bytes.clone().unwrap_or_default(),
            )?;
            machine.memory.expose(id);
            machine.memory.object_mut(id).expect("it was just placed").writable = is_writable;
            self.placed += 1;
        }
        Ok(())
    }

    /// Whether the bytes that were missed are now there, and decided.
    pub(super) fn supply(&mut self, machine: &mut Machine, touch: Touch) -> Outcome<bool> {
        if let Some(bytes) =
            machine.memory.peek(touch.pointer, touch.size).filter(|_| touch.size > 0)
        {
            let bytes = self.decide(machine, bytes.to_vec())?;
            let id = machine.memory.provenance(touch.pointer).expect("it was just read");
            let object = machine.memory.object_mut(id).expect("it was just read");
            let start = (touch.pointer.address - object.address) as usize;
            object.bytes[start..][..bytes.len()].copy_from_slice(&bytes);
            return self.place_new_buffers(machine).map(|()| true);
        }
        let (start, end) =
            (touch.pointer.address, touch.pointer.address.saturating_add(touch.size));
        let is_its = |it: &&Buffer| {
            it.window.contains(&start) && touch.pointer.object.is_none_or(|id| id == it.id)
        };
        match self.buffers.iter().find(is_its).map(|it| (it.id, it.window.end)) {
            Some((id, limit)) if end <= limit && machine.memory.object(id).is_some() => {
                self.grow(machine, id, start, end)
            }
            None if touch.pointer.object.is_none() && self.is_vacant(start, touch.size) => {
                self.add_buffer(
                    machine.running_space(),
                    start,
                    touch.size.max(1),
                    start..start + self.window() / 2,
                );
                self.place_new_buffers(machine).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Whether an object reaches up to `end`, or can grow so far.
    pub(super) fn has_room(&self, id: ObjectId, end: u64) -> bool {
        self.buffers.iter().find(|it| it.id == id).is_none_or(|it| end <= it.window.end)
    }

    pub(super) fn pending(&mut self, size: u64) -> Vec<Byte> {
        let first = self.decided.len();
        self.decided.resize(first + size as usize, None);
        (first..self.decided.len()).map(Byte::pending).collect()
    }

    /// Whether it grew.
    fn grow(&mut self, machine: &mut Machine, id: ObjectId, start: u64, end: u64) -> Outcome<bool> {
        let object = &self.trial.objects[id.index()];
        let (address, size) = (object.address, object.size(self.pair));
        let (below, above) = (address.saturating_sub(start), end.saturating_sub(address + size));
        machine.spend((size + below + above) / 16)?;
        let (below, above) = (self.pending(below), self.pending(above));
        machine.memory.extend(id, &below, &above)?;
        let object = &mut self.trial.objects[id.index()];
        object.address -= below.len() as u64;
        object.bytes = object.bytes.take().map(|bytes| [&below[..], &bytes, &above].concat());
        Ok(below.len() + above.len() > 0)
    }

    /// The bytes, with those that are pending chosen to suit the instruction that reads them.
    fn decide(&mut self, machine: &Machine, mut bytes: Vec<Byte>) -> Outcome<Vec<Byte>> {
        let (module, (function, inst)) = (machine.module, machine.running.expect("an instruction"));
        let body = module.body(function).expect("a function that is running");
        let ty = match body.op(inst) {
            Op::Load(_) | Op::AtomicRmw(..) => body.ty(inst),
            Op::CmpXchg { .. } => module.type_of(body, body.operands(inst)[1]),
            _ => Type::VOID,
        };
        let is_open =
            |byte: &Byte| byte.pending_number().is_some_and(|it| self.decided[it].is_none());
        let mut chosen = vec![Byte::default(); bytes.len()];
        if bytes.iter().any(is_open) {
            self.decide_at((function, inst.into()));
            if module.store_size(ty) == Some(bytes.len() as u64) {
                let value = self.value(
                    (function, inst.into()),
                    ty,
                    Needs::of_metadata(module, body, inst),
                )?;
                encode(module, ty, &value, &mut chosen)?;
                chosen.iter_mut().for_each(make_input);
            } else {
                // It is a function of the C library, which mostly reads strings.
                chosen.fill_with(|| self.random().among([0, b'a', b'a', b'1', 0xff]).into());
            }
        }
        for (byte, chosen) in bytes.iter_mut().zip(chosen) {
            if let Some(number) = byte.pending_number() {
                *byte = *self.decided[number].get_or_insert(chosen);
            }
        }
        Ok(bytes)
    }

    fn add_buffer(
        &mut self,
        space: u32,
        origin: u64,
        size: u64,
        window: std::ops::Range<u64>,
    ) -> Pointer {
        let (id, bytes) = (ObjectId::nth(self.trial.objects.len() as u32), self.pending(size));
        self.trial.objects.push(TrialObject::buffer(self.pair, space, origin, bytes));
        self.buffers.push(Buffer { id, window });
        Pointer::new(Some(id), origin)
    }

    fn window(&self) -> u64 {
        (self.pair.stack_start() / 32).clamp(16, MAX_WINDOW)
    }

    /// The end and the start of new room. The start is an odd multiple of `align`, so that an
    /// access which assumes more is caught.
    fn reserve(&mut self, size: u64, align: u64) -> Option<(u64, u64)> {
        let start = self.next_address.next_multiple_of(align) | align;
        self.next_address = start.checked_add(size)?;
        let fits = self.pair.pointer_bits() == 64 || self.next_address < self.pair.stack_start();
        fits.then_some((self.next_address, start))
    }

    /// Whether a buffer can go where a pointer without provenance points: not among the objects
    /// that have been or will be placed or allocated.
    fn is_vacant(&self, start: u64, size: u64) -> bool {
        let (window, stack) = (self.window(), self.pair.stack_start());
        let Some(end) = start.checked_add(window).filter(|_| size < window / 2) else {
            return false;
        };
        let avoids = |from: u64, length: u64| end <= from || start >= from.saturating_add(length);
        let in_use =
            self.trial.objects.iter().map(|it| it.address).min().unwrap_or(self.next_address);
        let is_below = start + window / 2 < in_use.min(self.next_address);
        let fits = self.pair.pointer_bits() == 64 || end >> self.pair.pointer_bits() == 0;
        self.buffers.len() < MAX_BUFFERS
            && self
                .buffers
                .iter()
                .all(|it| is_below || avoids(it.window.start, it.window.end - it.window.start))
            && self
                .trial
                .objects
                .iter()
                .all(|it| is_below || avoids(it.address, it.size(self.pair) + 1))
            && (is_below || avoids(self.next_address, MAX_BUFFERS as u64 * MAX_OBJECT_SIZE))
            && avoids(stack, 1 << 25)
            && avoids(crate::memory::HIGH_START, 1 << 32)
            && fits
    }
}
