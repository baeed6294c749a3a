//! Whether two accesses touch the same bytes, and what an instruction does to some bytes.
//!
//! A pass may edit functions between its questions, as long as each value keeps its meaning and
//! no address escapes that did not before.

mod address;
mod basic;
pub mod dyck;
mod escape;
mod mod_ref;
mod objects;

use irpad_ir::{ConstKind, Editor, Inst, Module, Op, Value};

use crate::analysis::pointer::fixed_store_size;
use crate::{Context, PassOption};
use dyck::Dyck;
use escape::Escapes;
pub use irpad_ir::ModRef;

/// The options of a pass that asks alias analysis. `-aa-pipeline` sets them.
pub const OPTIONS: &[PassOption] = &[
    PassOption { name: "basic-aa", summary: "Ask basic-aa (the default)" },
    PassOption { name: "dyck-aa", summary: "Ask dyck-aa; name both to ask both" },
    PassOption { name: "no-aa", summary: "Take all pointers to alias" },
];

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub pointer: Value,
    /// `None` for any part of the object, before the pointer too.
    pub size: Option<u64>,
}

impl Location {
    /// What a load, a store, an `atomicrmw` or a `cmpxchg` accesses.
    pub fn of(f: &Editor, inst: Inst) -> Option<Self> {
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
pub enum Alias {
    No,
    May,
    /// They overlap, and are not known to be the same bytes.
    Partial,
    /// The same address and the same known size.
    Must,
}

/// When the two sides of a question are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// An instruction that both depend on has one value for both. That holds along any path that
    /// does not pass the definition of the location's pointer.
    SameIteration,
    /// A loop may have gone round between them.
    AnyIteration,
}

pub struct AliasAnalysis {
    asks_basic: bool,
    escapes: Escapes,
    dyck: Option<Dyck>,
}

impl AliasAnalysis {
    /// The analyses that the [`OPTIONS`] of the running pass name.
    pub fn new(module: &Module, context: &Context) -> Self {
        let asks_dyck = context.has_option("dyck-aa");
        let asks_basic =
            context.has_option("basic-aa") || !(asks_dyck || context.has_option("no-aa"));
        let dyck = asks_dyck.then(|| Dyck::of(module));
        Self { asks_basic, escapes: Escapes::default(), dyck }
    }

    /// basic-aa alone.
    pub fn basic() -> Self {
        Self { asks_basic: true, escapes: Escapes::default(), dyck: None }
    }

    /// Within one iteration of any loop around them.
    pub fn alias(&self, f: &Editor, a: Location, b: Location) -> Alias {
        self.alias_at(f, a, b, Moment::SameIteration)
    }

    pub fn alias_at(&self, f: &Editor, a: Location, b: Location, moment: Moment) -> Alias {
        if a.size == Some(0) || b.size == Some(0) {
            return Alias::No;
        }
        if a == b && a.size.is_some() && moment.agrees_on(f, a.pointer) {
            return Alias::Must;
        }
        let local = self.asks_basic.then(|| basic::alias(f, &self.escapes, a, b, moment));
        match (local.unwrap_or(Alias::May), &self.dyck) {
            (Alias::May, Some(dyck)) => dyck.alias(f, a, b),
            (answer, _) => answer,
        }
    }

    /// Whether nothing in one underlying object aliases anything in the other.
    pub fn are_objects_apart(&self, f: &Editor, a: Value, b: Value) -> bool {
        self.asks_basic && objects::are_apart(f, &self.escapes, a, b)
    }

    /// Whether a pointer into `object` may reach memory, an integer, a callee that keeps it or the
    /// caller. So it is for anything but an alloca, a `noalias` result and a `noalias` or `byval`
    /// parameter.
    pub fn escapes(&self, f: &Editor, object: Value) -> bool {
        self.escapes.may_escape(f, object)
    }
}

impl Moment {
    /// Whether `value` is the same on both sides.
    pub fn agrees_on(self, f: &Editor, value: Value) -> bool {
        match value {
            Value::Inst(inst) => self == Self::SameIteration || f.block_of(inst) == Some(f.entry()),
            Value::Const(constant) => f.module.constants[constant].kind != ConstKind::Undef,
            _ => true,
        }
    }
}
