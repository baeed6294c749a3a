//! The instructions of each block that matter to memory, with what each reads and writes.

use std::ops::Index;

use irpad_analysis::alias::MemoryLocation;
use irpad_analysis::memory::is_plain_access;
use irpad_analysis::pointer::{decompose, object_size, underlying_object};
use irpad_ir::attributes::{AllocKind, AttrKind};
use irpad_ir::callee::LibFunc;
use irpad_ir::{
    ApInt, Block, Editor, IdMap, Inst, Intrinsic, Op, TailKind, Value, reverse_post_order,
};

/// A location, taken apart once.
#[derive(Clone, Copy)]
pub struct Extent {
    pub location: MemoryLocation,
    /// The size, where only the running program knows it.
    pub length: Option<Value>,
    pub base: Value,
    pub offset: i64,
    pub object: Value,
}

impl Extent {
    fn new(f: &Editor, pointer: Value, size: Option<u64>) -> Self {
        let (base, offset) = decompose(f.view(), pointer);
        let object = underlying_object(f.view(), base);
        Self { location: MemoryLocation { pointer, size }, length: None, base, offset, object }
    }

    fn of_length(f: &Editor, pointer: Value, length: Value) -> Self {
        let size = f.as_int(length).and_then(ApInt::to_u64);
        Self { length: size.is_none().then_some(length), ..Self::new(f, pointer, size) }
    }

    pub fn is_whole_object(&self, f: &Editor) -> bool {
        (self.base, self.offset) == (self.object, 0)
            && object_size(f.view(), self.object)
                .is_some_and(|whole| self.location.size >= Some(whole))
    }
}

#[derive(Clone, Copy)]
pub enum Read {
    Nothing,
    Only(Extent),
    /// Alias analysis must be asked about the instruction.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Inst,
    pub read: Read,
    /// Bytes that are sure to be written, after the read.
    pub write: Option<Extent>,
    /// The object whose life it ends.
    pub ends: Option<Value>,
    /// It may unwind or not return, so the caller may observe memory as it is here.
    pub may_leave: bool,
    /// Its write is its only side effect.
    pub is_optional: bool,
    next: Option<usize>,
}

/// Numbered in reverse post-order.
#[derive(Default)]
pub struct Accesses {
    all: Vec<Access>,
    first: IdMap<Block, Option<usize>>,
}

impl Index<usize> for Accesses {
    type Output = Access;

    fn index(&self, number: usize) -> &Access {
        &self.all[number]
    }
}

impl Accesses {
    pub fn of(f: &Editor) -> Self {
        let mut accesses = Self::default();
        for block in reverse_post_order(f) {
            for access in f.insts(block).filter_map(|inst| Access::of(f, inst)) {
                let number = accesses.all.len();
                *accesses.link_to(block, number) = Some(number);
                accesses.all.push(access);
            }
        }
        accesses
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn first(&self, block: Block) -> Option<usize> {
        self.first[block]
    }

    /// The one that follows in the same block.
    pub fn next(&self, number: usize) -> Option<usize> {
        self.all[number].next
    }

    /// Leaves out an access. All earlier ones of its block must still be in.
    pub fn unlink(&mut self, f: &Editor, number: usize) {
        let Access { inst, next, .. } = self.all[number];
        *self.link_to(f.block_of(inst).expect("a placed write"), number) = next;
    }

    /// Looks again at an instruction that was edited.
    pub fn refresh(&mut self, f: &Editor, number: usize) {
        let Access { inst, next, .. } = self.all[number];
        self.all[number] = Access { next, ..Access::of(f, inst).expect("still a write") };
    }

    fn link_to(&mut self, block: Block, number: usize) -> &mut Option<usize> {
        match self.first[block] {
            Some(first) if first < number => &mut self.all[number - 1].next,
            _ => &mut self.first[block],
        }
    }
}

impl Access {
    fn of(f: &Editor, inst: Inst) -> Option<Self> {
        let (op, effects) = (f.op(inst), f.module.effects(f, inst));
        let is_call = op.call_site().is_some();
        let may_leave = effects.may_unwind()
            || is_call && effects.may_not_return()
            || matches!(op, Op::Ret | Op::Unreachable);
        if effects.memory().is_empty() && !may_leave {
            return None;
        }
        let read = if effects.reads() { Read::Unknown } else { Read::Nothing };
        let (write, ends, next) = (None, None, None);
        let mut access = Self { inst, read, write, ends, may_leave, is_optional: false, next };
        if is_plain_access(op) {
            let MemoryLocation { pointer, size } = MemoryLocation::of(f.view(), inst)?;
            match (op, Extent::new(f, pointer, size)) {
                (Op::Load(_), extent) => access.read = Read::Only(extent),
                (_, extent) => (access.write, access.is_optional) = (Some(extent), true),
            }
        } else if matches!(op, Op::Call(_)) {
            access.describe_call(f);
        }
        Some(access)
    }

    fn describe_call(&mut self, f: &Editor) {
        let inst = self.inst;
        let Some(call) = f.module.call(f, inst).filter(|call| call.site.bundles.is_empty()) else {
            return;
        };
        if let Some(call) = f.module.memory_intrinsic(f, inst).filter(|call| !call.volatile) {
            let extent = |pointer| Extent::of_length(f, pointer, call.length);
            self.read = call.source.map_or(Read::Nothing, |source| Read::Only(extent(source)));
            (self.write, self.is_optional) = (Some(extent(call.destination)), true);
        } else if let Some(marker) = f.module.lifetime_marker(f, inst) {
            let extent = Extent::new(f, marker.pointer, marker.size);
            let is_alloca = matches!(f.definition(extent.base), Some((Op::Alloca { .. }, _)));
            self.read = Read::Nothing;
            if !marker.is_start {
                let is_whole = marker.size.is_none() || extent.is_whole_object(f);
                self.write = Some(extent);
                self.ends = (is_alloca && extent.offset == 0 && is_whole).then_some(extent.object);
            }
        } else if let Some(freed) = freed_pointer(f, inst) {
            self.ends = Some(underlying_object(f.view(), freed));
        } else if writes_first_argument(f, inst) {
            self.write = Some(Extent::new(f, call.arguments[0], None));
            self.is_optional = !f.is_used(inst.into());
        }
        self.is_optional &= call.site.tail != Some(TailKind::MustTail);
    }
}

/// It writes an unknown number of bytes there, and does nothing else that lasts.
fn writes_first_argument(f: &Editor, call: Inst) -> bool {
    f.module.intrinsic_call(f, call) == Some(Intrinsic::InitTrampoline)
        || f.view().lib_func(call).is_some_and(LibFunc::writes_destination)
}

fn freed_pointer(f: &Editor, call: Inst) -> Option<Value> {
    if f.view().lib_func(call).is_some_and(LibFunc::frees) {
        return Some(f.module.call(f, call)?.arguments[0]);
    }
    let module = &*f.module;
    let frees =
        module.attributes_of(module.direct_callee(f, call)?).alloc_kind() == AllocKind::FREE;
    let arguments = module.call(f, call).filter(|_| frees)?.arguments;
    let is_freed =
        |&index: &usize| module.argument_attribute(f, call, index, AttrKind::AllocPtr).is_some();
    (0..arguments.len()).find(is_freed).map(|index| arguments[index])
}
