//! A call of an unknown function, as the source made it.

use irpad_ir::attributes::{AllocKind, AttrKind, AttrView, Position};
use irpad_ir::{Align, CallSite, GlobalId, Inst, Type};

use super::effects::Effects;
use crate::bytes::width;
use crate::memory::{Memory, Storage};
use crate::stop::{Outcome, unsupported};
use crate::world::Exception;
use crate::{Byte, Call, Callee, Machine, ObjectId, Pointer, Val};

/// Of a new object, where no attribute says how large it is.
const DEFAULT_SIZE: u64 = 256;
const MAX_SIZE: u64 = 1 << 14;

pub struct Event<'m> {
    pub place: (GlobalId, Inst),
    pub callee: Callee,
    pub site: &'m CallSite,
    pub attributes: AttrView<'m>,
    pub effects: Effects,
    pub arguments: Vec<Val>,
    pub argument_types: Vec<Type>,
    /// What each `byval` argument points to.
    pub copies: Vec<(usize, Vec<Byte>)>,
    /// The memory that the callee could read.
    pub seen: Vec<Snapshot>,
    /// Whether it could read or write an alloca of its caller.
    pub reaches_frame: bool,
    /// The calls before it that may have changed memory which no snapshot holds.
    pub epoch: usize,
    pub result_type: Type,
    pub answer: Answer,
    pub writes: Vec<(Pointer, Vec<Byte>)>,
}

#[derive(Clone)]
pub enum Answer {
    Value(Val),
    Argument(usize),
    /// The object that a `noalias` result points to.
    Fresh(Pointer, Allocation),
    Unwind(Exception),
    Halt,
}

#[derive(Clone, Copy)]
pub struct Allocation {
    pub size: u64,
    align: Align,
    pub byte: Byte,
}

#[derive(PartialEq)]
pub struct Snapshot {
    pub id: ObjectId,
    pub address: u64,
    pub bytes: Vec<Byte>,
}

impl Event<'_> {
    /// It may be dropped, repeated or moved.
    pub fn is_pure(&self) -> bool {
        !self.effects.memory.anywhere().writes()
            && matches!(self.answer, Answer::Value(_) | Answer::Argument(_))
    }

    /// No optimiser may drop it, or move it past another such call.
    pub fn is_opaque(&self) -> bool {
        let does_not_return = matches!(self.answer, Answer::Halt | Answer::Unwind(_));
        !self.effects.is_library && (self.effects.memory.inaccessible().is_all() || does_not_return)
    }

    pub fn sees_epoch(&self, epoch: usize) -> bool {
        epoch == self.epoch || !self.effects.reads_elsewhere()
    }
}

impl Allocation {
    /// `None` unless the call's result is `noalias`.
    pub fn of(machine: &Machine, call: &Call) -> Option<Self> {
        let attributes = call.attributes(machine.module);
        machine
            .module
            .types
            .address_space(call.result_type)
            .filter(|_| attributes.result_has(AttrKind::NoAlias))?;
        let number = |index: usize| match call.arguments.get(index) {
            Some(Val::Bits(bits)) => bits.to_u64().unwrap_or(u64::MAX),
            _ => 0,
        };
        let asked = attributes
            .alloc_size()
            .map(|it| it.into_iter().map(number).fold(1, u64::saturating_mul));
        let stated = attributes.dereferenceable_bytes(Position::Result, true);
        let align = attributes.param_with(AttrKind::AllocAlign).map_or(0, number);
        let is_uninitialised = attributes.alloc_kind().contains(AllocKind::UNINITIALIZED);
        Some(Self {
            size: asked.unwrap_or(DEFAULT_SIZE).max(stated),
            align: Align::covering(align.max(64)),
            byte: if is_uninitialised { Byte::UNDEF } else { Byte::default() },
        })
    }

    pub fn make(self, machine: &mut Machine, ty: Type) -> Outcome<Pointer> {
        if self.size > MAX_SIZE {
            return unsupported(format!(
                "unknown functions that allocate more than {MAX_SIZE} bytes"
            ));
        }
        let bits = width(machine.module, ty);
        let pointer = machine.memory.allocate(Storage::Heap, self.size, self.align, bits)?;
        machine.spend(self.size / 16)?;
        if let Some(object) = pointer.object.and_then(|id| machine.memory.object_mut(id)) {
            object.bytes.fill(self.byte);
        }
        Ok(pointer)
    }
}

/// What each `byval` argument of a call points to.
pub fn copies(machine: &mut Machine, call: &Call) -> Outcome<Vec<(usize, Vec<Byte>)>> {
    let (attributes, mut all) = (call.attributes(machine.module), Vec::new());
    for (index, argument) in call.arguments.iter().enumerate() {
        if let (Some(payload), Val::Pointer(pointer)) =
            (attributes.get(Position::Param(index), AttrKind::ByVal), argument)
        {
            let size =
                machine.module.dereferenceable_by(AttrKind::ByVal, payload, false).unwrap_or(0);
            machine.spend(size / 4)?;
            all.push((index, machine.memory.read_to_copy(*pointer, size, false)?));
        }
    }
    Ok(all)
}

/// The live objects among `roots`, and those that pointers in them lead to.
pub fn reachable(memory: &Memory, roots: Vec<ObjectId>) -> Vec<ObjectId> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut is_new =
        |id: &ObjectId| memory.object(*id).is_some_and(|it| it.alive) && seen.insert(*id);
    let (mut found, mut next): (Vec<_>, _) = (roots.into_iter().filter(&mut is_new).collect(), 0);
    while let Some(object) = found.get(next).and_then(|&id| memory.object(id)) {
        found.extend(object.bytes.iter().filter_map(|byte| byte.object).filter(&mut is_new));
        next += 1;
    }
    found
}
