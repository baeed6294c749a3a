//! Whether two accesses touch the same bytes, and what an instruction does to some bytes.
//!
//! A pass may edit functions between its questions, as long as each value keeps its meaning and
//! no address escapes that did not before.

mod address;
mod basic;
pub mod dyck;
pub(crate) mod escape;
mod metadata;
mod mod_ref;
mod objects;

use std::cell::RefCell;

use irpad_ir::metadata::{AliasTags, Attachments, NodeId};
use irpad_ir::{ConstKind, FunctionView, Inst, Op, Value};
use rustc_hash::FxHashMap;

use crate::pointer::fixed_store_size;
use dyck::Dyck;
use escape::Escapes;
pub use irpad_ir::ModRef;

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryLocation {
    pub pointer: Value,
    /// `None` for any part of the object, before the pointer too.
    pub size: Option<u64>,
}

impl MemoryLocation {
    /// What a load, a store, an `atomicrmw` or a `cmpxchg` accesses.
    pub fn of(f: FunctionView, inst: Inst) -> Option<Self> {
        let (pointer, ty) = match (f.op(inst), f.operands(inst)) {
            (Op::Load(_), &[pointer]) => (pointer, f.ty(inst)),
            (Op::Store(_), &[value, pointer])
            | (Op::AtomicRmw(..) | Op::CmpXchg { .. }, &[pointer, value, ..]) => {
                (pointer, f.type_of(value))
            }
            _ => return None,
        };
        Some(Self { pointer, size: fixed_store_size(f.module, ty) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasResult {
    No,
    May,
    /// They overlap, and are not known to be the same bytes.
    Partial,
    /// The same address and the same known size.
    Must,
}

/// When the two sides of a question are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iteration {
    /// An instruction that both depend on has one value for both. That holds along any path that
    /// does not pass the definition of the location's pointer.
    Same,
    /// A loop may have gone round between them.
    Any,
}

pub struct AliasAnalysis {
    asks_basic: bool,
    asks_types: bool,
    asks_scopes: bool,
    tags: RefCell<FxHashMap<Attachments, AliasTags>>,
    types_apart: RefCell<FxHashMap<(NodeId, NodeId), bool>>,
    escapes: Escapes,
    dyck: Option<Dyck>,
}

impl AliasAnalysis {
    /// Asks basic-aa first, and then dyck-aa. With neither, all pointers may alias.
    pub fn new(asks_basic: bool, dyck: Option<Dyck>) -> Self {
        let (tags, types_apart, escapes) = Default::default();
        Self { asks_basic, asks_types: false, asks_scopes: false, tags, types_apart, escapes, dyck }
    }

    /// basic-aa alone.
    pub fn basic() -> Self {
        Self::new(true, None)
    }

    /// Within one iteration of any loop around them.
    pub fn alias(&self, f: FunctionView, a: MemoryLocation, b: MemoryLocation) -> AliasResult {
        self.alias_at(f, a, b, Iteration::Same)
    }

    pub fn alias_at(
        &self,
        f: FunctionView,
        a: MemoryLocation,
        b: MemoryLocation,
        iteration: Iteration,
    ) -> AliasResult {
        if a.size == Some(0) || b.size == Some(0) {
            return AliasResult::No;
        }
        if a == b && a.size.is_some() && iteration.agrees_on(f, a.pointer) {
            return AliasResult::Must;
        }
        let local = self.asks_basic.then(|| basic::alias(f, &self.escapes, a, b, iteration));
        match (local.unwrap_or(AliasResult::May), &self.dyck) {
            (AliasResult::May, Some(dyck)) => dyck.alias(f, a, b),
            (answer, _) => answer,
        }
    }

    /// Whether nothing in one underlying object aliases anything in the other.
    pub fn are_objects_apart(&self, f: FunctionView, a: Value, b: Value) -> bool {
        self.asks_basic && objects::are_apart(f, &self.escapes, a, b)
    }

    /// Whether a pointer into `object` may reach memory, an integer, a callee that keeps it or the
    /// caller. So it is for anything but an alloca, a `noalias` result and a `noalias` or `byval`
    /// parameter.
    pub fn escapes(&self, f: FunctionView, object: Value) -> bool {
        self.escapes.may_escape(f, object)
    }
}

impl Iteration {
    /// Whether `value` is the same on both sides.
    pub fn agrees_on(self, f: FunctionView, value: Value) -> bool {
        match value {
            Value::Inst(inst) => self == Self::Same || f.block_of(inst) == Some(f.entry()),
            Value::Const(constant) => f.module.constants[constant].kind != ConstKind::Undef,
            _ => true,
        }
    }
}
