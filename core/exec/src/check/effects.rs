//! What one call of an unknown function may do, by every attribute in sight: its own, its
//! callee's, and those of the functions that it is made from.

use irpad_ir::attributes::{AttrKind, CaptureComponents, CaptureInfo, Location, MemoryEffects};
use irpad_ir::{ConstKind, ModRef, Op, TailKind, Type};
use rustc_hash::FxHashSet;

use super::library;
use super::pair::{Pair, Side};
use super::trial::Trial;
use crate::memory::{Memory, Storage};
use crate::stop::Outcome;
use crate::{Basis, Call, Callee, Machine, ObjectId, Pointer};

pub struct Effects {
    pub memory: MemoryEffects,
    pub may_return: bool,
    pub may_unwind: bool,
    pub may_not_return: bool,
    /// What it may do through each argument, and keep of it.
    pub arguments: Vec<(ModRef, CaptureInfo)>,
    /// The caller's allocas, if `tail` says that the callee leaves them alone.
    pub spared: Vec<ObjectId>,
    /// An optimiser knows more of the callee than its attributes say.
    pub is_library: bool,
}

/// The pointers that unknown functions have kept, each with what they may do through it.
#[derive(Default)]
pub struct Escapes(Vec<(Pointer, ModRef)>);

impl Effects {
    pub fn of(side: &Side, machine: &mut Machine, call: &Call) -> Outcome<Self> {
        let (module, attributes) = (machine.module, call.attributes(machine.module));
        let is_tail = matches!(call.site.tail, Some(TailKind::Tail | TailKind::MustTail));
        // Few intrinsics say that they return, and no optimiser doubts it.
        let is_intrinsic = call.name(module).starts_with(b"llvm.");
        let may_return = !attributes.has(AttrKind::NoReturn);
        let mut effects = Self {
            memory: attributes.memory(),
            may_return,
            may_unwind: !attributes.has(AttrKind::NoUnwind) && !is_intrinsic,
            may_not_return: attributes.may_not_return() && !(is_intrinsic && may_return),
            arguments: Vec::new(),
            spared: if is_tail { call.thread.stack_objects().to_vec() } else { Vec::new() },
            is_library: library::is_known_to_optimisers(module, call),
        };
        if let Callee::InlineAsm(id) = call.callee
            && let ConstKind::InlineAsm(asm) = &module.constants[id].kind
        {
            (effects.may_unwind, effects.may_not_return) = (asm.unwind, !may_return);
            effects.is_library = !asm.side_effect;
            if asm.side_effect {
                effects.memory = effects.memory.with(Location::Inaccessible, ModRef::all());
            }
        }
        if effects.is_library {
            effects.memory = effects.memory.with(Location::Other, ModRef::empty());
            effects.memory = effects.memory.with(Location::Errno, ModRef::empty());
        }
        let mut is_caught = false;
        for (function, inst) in call.thread.calls() {
            machine.spend(4)?;
            let outer = module.attributes_of(function);
            is_caught |=
                module.body(function).is_some_and(|it| matches!(it.op(inst), Op::Invoke(_)));
            effects.memory =
                effects.memory & outer.memory().with(Location::Argument, ModRef::all());
            effects.may_unwind &= is_caught || !outer.has(AttrKind::NoUnwind);
            effects.may_not_return &= outer.may_not_return();
        }
        for (index, argument) in call.arguments.iter().enumerate() {
            let (mut access, mut captures) = (attributes.access(index), attributes.captures(index));
            for pointer in argument.pointers() {
                access &= effects.allowed_through(side, &machine.memory, pointer);
                let own = pointer.basis.index().map(|at| side.attributes.captures(at).other);
                captures.other &= own.unwrap_or(CaptureComponents::all());
            }
            if attributes.param_has(index, AttrKind::ByVal) || argument.objects().next().is_none() {
                (access, captures) = (ModRef::empty(), CaptureInfo::NONE);
            }
            if call.result_type == Type::VOID {
                captures.ret = captures.other;
            }
            effects.arguments.push((access, captures));
        }
        Ok(effects)
    }

    /// Whether it may change memory that no snapshot holds, or keep a pointer there.
    pub fn writes_elsewhere(&self) -> bool {
        (self.memory.other() | self.memory.inaccessible()).writes()
    }

    pub fn reads_elsewhere(&self) -> bool {
        (self.memory.other() | self.memory.inaccessible()).reads()
    }

    /// What the checked function's own attributes let its callees do through a pointer.
    fn allowed_through(&self, side: &Side, memory: &Memory, pointer: Pointer) -> ModRef {
        let id = pointer.object.filter(|id| !self.spared.contains(id));
        let Some(object) = id.and_then(|id| memory.object(id)).filter(|it| it.alive) else {
            return ModRef::empty();
        };
        match (object.storage, pointer.basis.index()) {
            _ if !object.writable => ModRef::READ,
            (Storage::Stack | Storage::Heap, _) => ModRef::all(),
            (_, Some(index)) => side.attributes.access(index),
            (_, None) => side.attributes.memory().other(),
        }
    }
}

impl Escapes {
    /// A pointer to each object that the source's callee may `access`, which is to read or to write.
    pub fn within_reach(
        &self,
        (pair, trial): (&Pair, &Trial),
        memory: &Memory,
        (call, effects): (&Call, &Effects),
        access: ModRef,
    ) -> Vec<Pointer> {
        let given = call.arguments.iter().zip(&effects.arguments);
        let given = given.filter(|(_, allowed)| allowed.0.contains(access));
        let mut pending: Vec<Pointer> = given.flat_map(|(value, _)| value.pointers()).collect();
        let goes_further = effects.memory.other().contains(access);
        if goes_further {
            let is_open = |&id: &ObjectId| {
                let is_exclusive = |at| pair.source.attributes.param_has(at, AttrKind::NoAlias);
                trial.objects[id.index()].is_writable
                    && trial
                        .global(pair, id)
                        .is_none_or(|it| it.source.is_some() && it.target.is_some())
                    && !trial.arguments_into(id).any(is_exclusive)
            };
            pending.extend(self.0.iter().filter(|it| it.1.contains(access)).map(|it| it.0));
            pending.extend(trial.ids().filter(is_open).map(|id| Pointer::new(Some(id), 0)));
        }
        let (mut found, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(&pointer) = pending.get(next) {
            next += 1;
            if effects.allowed_through(&pair.source, memory, pointer).contains(access)
                && let Some(object) =
                    pointer.object.filter(|&id| seen.insert(id)).and_then(|id| memory.object(id))
            {
                found.push(Pointer { address: object.address, ..pointer });
                let held = object.bytes.iter().filter(|it| it.object.is_some() && it.poison == 0);
                let held = held.filter(|_| goes_further).map(|it| (it.object, it.basis));
                let mut held: Vec<(_, Basis)> = held.collect();
                held.dedup();
                pending.extend(held.into_iter().map(|(object, basis)| Pointer {
                    object,
                    address: 0,
                    basis,
                }));
            }
        }
        found
    }

    /// Keeps the arguments that the callee may.
    pub fn add(&mut self, call: &Call, effects: &Effects) {
        let given =
            call.arguments.iter().zip(&effects.arguments).filter(|_| effects.writes_elsewhere());
        for (argument, (_, captures)) in given.filter(|it| it.1.1.other.has_provenance()) {
            let may_write = captures.other.contains(CaptureComponents::PROVENANCE);
            for pointer in argument
                .pointers()
                .into_iter()
                .filter(|it| !it.object.is_some_and(|id| effects.spared.contains(&id)))
            {
                let access = if may_write { ModRef::all() } else { ModRef::READ };
                let entry = (Pointer { address: 0, ..pointer }, access);
                if !self.0.contains(&entry) {
                    self.0.push(entry);
                }
            }
        }
    }
}
