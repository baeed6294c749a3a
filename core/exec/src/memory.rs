//! Byte-addressed memory with provenance.
//!
//! All address spaces share one range of addresses, so a cast between them keeps the address. An
//! object is placed at an odd multiple of its alignment, so that an access which assumes more is
//! caught on every run. No address is used twice.

use std::collections::BTreeMap;

use irpad_ir::{Align, Block, GlobalId};
use rustc_hash::FxHashMap;

use crate::stop::{Outcome, Reason, undefined};
use crate::world::Touch;
use crate::{Basis, Byte, ObjectId, Pointer};

/// Where objects go that narrow pointers must reach, and where the others go.
const LOW_START: u64 = 0x1000;
pub const HIGH_START: u64 = 0x7000_0000_0000;
/// Between objects, so that the end of one is not the start of the next.
const GAP: u64 = 16;
/// What an object costs beside its bytes.
const OVERHEAD: u64 = 16;
/// The ids below this are for whoever starts the run to give out.
const FIRST_OWN_ID: u32 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Given by whoever started the run.
    Input,
    Global(GlobalId),
    Stack,
    Heap,
    /// Holds the allocas of several work-items, after a GPU's compiler has lowered them.
    Private,
    Function(GlobalId),
    Block(GlobalId, Block),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub storage: Storage,
    pub address: u64,
    pub bytes: Vec<Byte>,
    pub writable: bool,
    /// False outside the lifetime that markers give a stack object. It then holds poison, and
    /// may be read but not written.
    pub alive: bool,
}

#[derive(Clone, Debug)]
pub struct Memory {
    objects: FxHashMap<ObjectId, Object>,
    /// The objects that a pointer without provenance may reach, by address.
    exposed: BTreeMap<u64, ObjectId>,
    allocations: u32,
    next_low: u64,
    next_high: u64,
    /// The bytes that may still be allocated.
    room: u64,
    /// If set, every access is added to it.
    pub log: Option<Vec<Touch>>,
    /// The last bytes that were wanted and not there. With other inputs they might have been.
    pub missed: Option<Touch>,
    /// Whether there may be [pending](Byte::pending) bytes, which a read misses.
    pub has_pending: bool,
    pub has_read_freed: bool,
}

impl Object {
    /// Whether `address` is in the object or just past it.
    pub fn spans(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) <= self.bytes.len() as u64
    }
}

impl Memory {
    pub fn new(room: u64) -> Self {
        Self {
            objects: FxHashMap::default(),
            exposed: BTreeMap::new(),
            allocations: FIRST_OWN_ID,
            next_low: LOW_START,
            next_high: HIGH_START,
            room,
            log: None,
            missed: None,
            has_pending: false,
            has_read_freed: false,
        }
    }

    /// A new object of undef bytes, which a pointer of `pointer_bits` can reach.
    pub fn allocate(
        &mut self,
        storage: Storage,
        size: u64,
        align: Align,
        pointer_bits: u32,
    ) -> Outcome<Pointer> {
        let is_narrow = pointer_bits < 48;
        let next = if is_narrow { &mut self.next_low } else { &mut self.next_high };
        let address = align.round_up(*next) | align.bytes();
        *next = address.saturating_add(size).saturating_add(GAP);
        if size > self.room || is_narrow && *next >> pointer_bits != 0 {
            return Err(Reason::OutOfMemory.into());
        }
        self.place(storage, address, vec![Byte::UNDEF; size as usize])
    }

    /// A new object at an address that is clear of all others. Later ones go above it.
    pub fn place(&mut self, storage: Storage, address: u64, bytes: Vec<Byte>) -> Outcome<Pointer> {
        let id = ObjectId::nth(self.allocations);
        self.allocations = self.allocations.checked_add(1).ok_or(Reason::OutOfMemory)?;
        self.place_as(id, storage, address, bytes)
    }

    /// As [`place`](Self::place), with an id that counts from zero.
    pub fn place_as(
        &mut self,
        id: ObjectId,
        storage: Storage,
        address: u64,
        bytes: Vec<Byte>,
    ) -> Outcome<Pointer> {
        let size = bytes.len() as u64;
        self.reserve(size + OVERHEAD)?;
        for next in [&mut self.next_low, &mut self.next_high] {
            if (*next..next.saturating_add(1 << 24)).contains(&address.saturating_add(size)) {
                *next = address + size + GAP;
            }
        }
        self.objects.insert(id, Object { storage, address, bytes, writable: true, alive: true });
        Ok(Pointer::new(Some(id), address))
    }

    /// Leaves the addresses below this to objects that are placed.
    pub fn allocate_from(&mut self, address: u64) {
        self.next_low = address;
    }

    /// Adds bytes below and above an exposed object.
    pub fn extend(&mut self, id: ObjectId, below: &[Byte], above: &[Byte]) -> Outcome<()> {
        self.reserve((below.len() + above.len()) as u64)?;
        if let Some(object) = self.objects.get_mut(&id) {
            self.exposed.remove(&object.address);
            object.address -= below.len() as u64;
            object.bytes = [below, &object.bytes, above].concat();
            self.exposed.insert(object.address, id);
        }
        Ok(())
    }

    /// Counts something against the run's memory.
    pub fn reserve(&mut self, bytes: u64) -> Outcome<()> {
        self.room = self.room.checked_sub(bytes).ok_or(Reason::OutOfMemory)?;
        Ok(())
    }

    pub fn release(&mut self, bytes: u64) {
        self.room += bytes;
    }

    pub fn free(&mut self, id: ObjectId) {
        if let Some(object) = self.objects.remove(&id) {
            self.release(object.bytes.len() as u64 + OVERHEAD);
            self.exposed.remove(&object.address);
        }
    }

    /// `None` once it has been freed.
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(&id)
    }

    pub fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.objects.get_mut(&id)
    }

    /// Whether the two have the same objects, with the same contents.
    pub fn holds_the_same(&self, other: &Self) -> bool {
        self.objects == other.objects
    }

    /// Lets pointers made from integers reach the object.
    pub fn expose(&mut self, id: ObjectId) {
        if let Some(object) = self.objects.get(&id) {
            self.exposed.insert(object.address, id);
        }
    }

    /// The object that a pointer may access, whether or not it points into it.
    #[inline]
    pub fn provenance(&self, pointer: Pointer) -> Option<ObjectId> {
        pointer.object.or_else(|| {
            let (_, &id) = self.exposed.range(..=pointer.address).next_back()?;
            self.objects[&id].spans(pointer.address).then_some(id)
        })
    }

    #[inline]
    pub fn read(&mut self, pointer: Pointer, size: u64, volatile: bool) -> Outcome<&[Byte]> {
        let touch = Touch { pointer, size, is_write: false, volatile };
        if self.has_pending && self.peek(pointer, size).is_some_and(holds_pending) {
            self.missed = Some(touch);
            return undefined("it reads bytes that have yet to be chosen");
        }
        self.reach(touch).map(|bytes| &*bytes)
    }

    /// Bytes that are only moved, and may be pending.
    pub fn read_to_copy(
        &mut self,
        pointer: Pointer,
        size: u64,
        volatile: bool,
    ) -> Outcome<Vec<Byte>> {
        self.reach(Touch { pointer, size, is_write: false, volatile }).map(|bytes| bytes.to_vec())
    }

    /// Looks at bytes without an access.
    pub fn peek(&self, pointer: Pointer, size: u64) -> Option<&[Byte]> {
        let object = self.object(self.provenance(pointer)?)?;
        Some(&object.bytes[range_in(object, pointer, size)?])
    }

    /// The bytes to overwrite.
    #[inline]
    pub fn write(&mut self, pointer: Pointer, size: u64, volatile: bool) -> Outcome<&mut [Byte]> {
        self.reach(Touch { pointer, size, is_write: true, volatile })
    }

    /// Whether `size` bytes could be read there.
    pub fn is_dereferenceable(&self, pointer: Pointer, size: u64) -> bool {
        size == 0 || self.peek(pointer, size).is_some()
    }

    /// As [`is_dereferenceable`](Self::is_dereferenceable), where the code counts on it.
    pub fn require(&mut self, pointer: Pointer, size: u64) -> bool {
        let is_there = self.is_dereferenceable(pointer, size);
        if !is_there {
            self.miss(pointer, size);
        }
        is_there
    }

    pub fn miss(&mut self, pointer: Pointer, size: u64) {
        self.missed = Some(Touch { pointer, size, is_write: false, volatile: false });
    }

    #[inline]
    fn reach(&mut self, touch: Touch) -> Outcome<&mut [Byte]> {
        let Touch { pointer, size, is_write, .. } = touch;
        let verb = if is_write { "writes" } else { "reads" };
        if size == 0 {
            return Ok(&mut []);
        }
        let Some(id) = self.provenance(pointer) else {
            self.missed = Some(touch);
            return undefined(match pointer.address {
                0 => format!("it {verb} through a null pointer"),
                address => format!("it {verb} at {address:#x}, which belongs to no object"),
            });
        };
        let Some(object) = self.objects.get_mut(&id).filter(|object| object.alive || !is_write)
        else {
            self.has_read_freed = !is_write;
            return undefined(format!("it {verb} an object outside its lifetime"));
        };
        let Some(range) = range_in(object, pointer, size) else {
            self.missed = Some(touch);
            let (offset, length) =
                (pointer.address.wrapping_sub(object.address) as i64, object.bytes.len());
            return undefined(format!(
                "it {verb} {size} bytes at offset {offset} of an object of {length}"
            ));
        };
        if is_write && !object.writable {
            return undefined("it writes to a constant");
        }
        if let Some(log) = &mut self.log {
            let basis = if pointer.object.is_some() { pointer.basis } else { Basis::UNKNOWN };
            log.push(Touch { pointer: Pointer { object: Some(id), basis, ..pointer }, ..touch });
        }
        Ok(&mut object.bytes[range])
    }
}

fn holds_pending(bytes: &[Byte]) -> bool {
    bytes.iter().any(|byte| byte.pending_number().is_some())
}

#[inline]
fn range_in(object: &Object, pointer: Pointer, size: u64) -> Option<std::ops::Range<usize>> {
    let start = pointer.address.checked_sub(object.address)?;
    let end = start.checked_add(size).filter(|&end| end <= object.bytes.len() as u64)?;
    Some(start as usize..end as usize)
}
