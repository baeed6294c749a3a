//! A call of an unknown function, and what it can do to memory.

use irpad_ir::{Align, GlobalId, Type};

use super::effects::{Effects, Rights};
use crate::bytes::width;
use crate::memory::{Memory, Storage};
use crate::stop::Outcome;
use crate::{Byte, Machine, ObjectId, Pointer, Val};

pub struct Event {
    pub callee: GlobalId,
    pub is_library: bool,
    pub effects: Effects,
    /// For each argument.
    pub rights: Vec<Rights>,
    pub arguments: Vec<Val>,
    pub argument_types: Vec<Type>,
    /// The memory that the callee could read.
    pub seen: Vec<Snapshot>,
    /// The calls before it that may have changed memory which no snapshot holds.
    pub epoch: usize,
    pub result_type: Type,
    pub answer: Answer,
    /// Objects that the callee overwrote, each with one byte throughout.
    pub fills: Vec<(ObjectId, u8)>,
}

pub enum Answer {
    Value(Val),
    Argument(usize),
    /// A new object of this size.
    Fresh(Pointer, u64),
    Halt,
}

#[derive(PartialEq)]
pub struct Snapshot {
    pub id: ObjectId,
    pub address: u64,
    pub bytes: Vec<Byte>,
}

impl Event {
    /// It may be dropped, repeated or moved.
    pub fn is_pure(&self) -> bool {
        !self.effects.intersects(Effects::WRITE)
            && !matches!(self.answer, Answer::Halt | Answer::Fresh(..))
    }

    /// No optimiser may drop it, or move it past another such call.
    pub fn is_opaque(&self) -> bool {
        !self.is_library
            && (self.effects.contains(Effects::HIDDEN) || matches!(self.answer, Answer::Halt))
    }

    pub fn starts_epoch(&self) -> bool {
        self.effects.intersects(Effects::WRITE_HIDDEN | Effects::WRITE_OTHER)
    }

    pub fn sees_epoch(&self, epoch: usize) -> bool {
        epoch == self.epoch || !self.effects.intersects(Effects::READ_HIDDEN | Effects::READ_OTHER)
    }
}

/// The live objects among `roots`, and those that pointers in them lead to if `follows` is set.
pub fn reachable(memory: &Memory, roots: Vec<ObjectId>, follows: bool) -> Vec<ObjectId> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut is_new =
        |id: &ObjectId| memory.object(*id).is_some_and(|it| it.alive) && seen.insert(*id);
    let (mut found, mut next): (Vec<_>, _) = (roots.into_iter().filter(&mut is_new).collect(), 0);
    while follows && let Some(object) = found.get(next).and_then(|&id| memory.object(id)) {
        found.extend(object.bytes.iter().filter_map(|byte| byte.object).filter(&mut is_new));
        next += 1;
    }
    found
}

/// The object that a `noalias` result points to.
pub fn fresh_object(machine: &mut Machine, ty: Type, size: u64) -> Outcome<Pointer> {
    let align = Align::new(64).expect("a power of two");
    let pointer = machine.memory.allocate(Storage::Heap, size, align, width(machine.module, ty))?;
    pointer.object.into_iter().try_for_each(|id| fill(machine, id, 0))?;
    Ok(pointer)
}

pub fn fill(machine: &mut Machine, id: ObjectId, byte: u8) -> Outcome<()> {
    let Some(object) = machine.memory.object_mut(id).filter(|it| it.writable) else {
        return Ok(());
    };
    object.bytes.fill(byte.into());
    let size = object.bytes.len() as u64;
    machine.spend(size / 16)
}

/// What a call with these effects may do with any of its pointers.
pub fn rights_under(effects: Effects) -> Rights {
    let mut rights = Rights::all();
    rights.set(Rights::READ, effects.contains(Effects::READ_ARGUMENTS));
    rights.set(Rights::WRITE, effects.contains(Effects::WRITE_ARGUMENTS));
    rights
}
