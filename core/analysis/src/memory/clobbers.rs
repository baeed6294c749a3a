//! Which of the writes on a walk back from an access may change its bytes.

use irpad_ir::{FunctionView, IdMap, Inst, Intrinsic, Op, Value};

use super::escapes::EarliestEscapes;
use super::{MemorySsa, is_plain_access};
use crate::alias::{AliasAnalysis, Iteration, MemoryLocation};
use crate::pointer::{decompose, underlying_object};

/// Some bytes, by the offsets from a base at which they start and end.
#[derive(Clone, Copy)]
struct ByteRange {
    base: Value,
    start: i64,
    end: i64,
    /// The object behind the base, if no edit can show it to be another.
    object: Option<Value>,
}

impl ByteRange {
    fn of(f: FunctionView, location: MemoryLocation) -> Option<Self> {
        let (base, start) = decompose(f, location.pointer);
        let object = Some(underlying_object(f, base));
        let object = object.filter(|&it| it.as_inst().is_none() || is_alloca(f, it));
        Some(Self { base, start, end: start.checked_add_unsigned(location.size?)?, object })
    }
}

/// The bytes that a walk is about, with the instruction whose metadata describes them.
#[derive(Clone, Copy)]
pub struct Wanted {
    access: Inst,
    location: MemoryLocation,
    range: Option<ByteRange>,
}

impl Wanted {
    pub fn new(f: FunctionView, access: Inst, location: MemoryLocation) -> Self {
        Self { access, location, range: ByteRange::of(f, location) }
    }
}

pub struct Clobbers<'a> {
    pub aliases: &'a AliasAnalysis,
    /// For each write that has been met, its bytes if it is a store.
    stored: Vec<Option<ByteRange>>,
    places_in_stored: IdMap<Inst, Option<u32>>,
    escapes: EarliestEscapes,
    has_used_scopes: bool,
    has_passed_declaration: bool,
    pub has_gone_round: bool,
}

impl<'a> Clobbers<'a> {
    pub fn new(aliases: &'a AliasAnalysis) -> Self {
        Self {
            aliases,
            stored: Vec::new(),
            places_in_stored: IdMap::default(),
            escapes: EarliestEscapes::default(),
            has_used_scopes: false,
            has_passed_declaration: false,
            has_gone_round: false,
        }
    }

    pub fn start_walk(&mut self) {
        (self.has_used_scopes, self.has_passed_declaration, self.has_gone_round) =
            Default::default();
    }

    /// A scope that a loop declares says nothing of the accesses of two iterations.
    pub fn is_walk_valid(&self) -> bool {
        !(self.has_used_scopes && self.has_passed_declaration && self.has_gone_round)
    }

    /// Most writes on a long walk are stores beside the location or into other objects, which are
    /// told apart without a whole question.
    pub fn may_write(
        &mut self,
        f: FunctionView,
        states: &MemorySsa,
        inst: Inst,
        wanted: &Wanted,
    ) -> bool {
        if self.is_inert(f, inst) {
            return false;
        }
        let place = *self.places_in_stored[inst].get_or_insert_with(|| {
            let written = MemoryLocation::of(f, inst).filter(|_| is_plain_access(f.op(inst)));
            self.stored.push(written.and_then(|written| ByteRange::of(f, written)));
            self.stored.len() as u32 - 1
        });
        let are_apart = |(a, b)| self.aliases.are_objects_apart(f, a, b);
        match self.stored[place as usize].zip(wanted.range) {
            Some((a, b)) if a.base == b.base => a.start < b.end && b.start < a.end,
            Some((a, b)) if a.object.zip(b.object).is_some_and(are_apart) => false,
            _ => {
                self.aliases.mod_ref(f, inst, wanted.location).writes()
                    && !self.escapes.is_out_of_reach(
                        f,
                        states,
                        underlying_object(f, wanted.location.pointer),
                        inst,
                    )
                    && !self.are_tagged_apart(f, wanted.access, inst)
            }
        }
    }

    /// Whether `write` may change what `call` reads.
    pub fn may_feed(&mut self, f: FunctionView, write: Inst, call: Inst) -> bool {
        if self.is_inert(f, write) {
            return false;
        }
        let may_meet = match MemoryLocation::of(f, write).filter(|_| is_plain_access(f.op(write))) {
            Some(written) => self.aliases.mod_ref(f, call, written).reads(),
            None if f.module.effects(f.body, call).other.reads() => true,
            None if f.module.effects(f.body, call).inaccessible.reads() => true,
            None => f.operands(call)[1..].iter().any(|&pointer| {
                let (types, ty) = (&f.module.types, f.type_of(pointer));
                let read = MemoryLocation { pointer, size: None };
                types.address_space(types.scalar(ty)).is_some()
                    && (types.is_vector(ty) || self.aliases.mod_ref(f, write, read).writes())
            }),
        };
        may_meet && !self.are_tagged_apart(f, call, write)
    }

    /// Whether `inst` is gone, or writes only so as to keep its place.
    fn is_inert(&mut self, f: FunctionView, inst: Inst) -> bool {
        if f.block_of(inst).is_none() {
            return true;
        }
        let intrinsic = f.module.intrinsic_call(f.body, inst);
        self.has_passed_declaration |= intrinsic == Some(Intrinsic::NoaliasScopeDecl);
        matches!(intrinsic, Some(Intrinsic::NoaliasScopeDecl | Intrinsic::Assume))
    }

    fn are_tagged_apart(&mut self, f: FunctionView, a: Inst, b: Inst) -> bool {
        let are_apart = self.aliases.are_tagged_apart(f, a, b, Iteration::Same);
        self.has_used_scopes |=
            are_apart && !self.aliases.are_tagged_apart(f, a, b, Iteration::Any);
        are_apart
    }
}

pub fn is_alloca(f: FunctionView, object: Value) -> bool {
    matches!(f.definition(object), Some((Op::Alloca { .. }, _)))
}
