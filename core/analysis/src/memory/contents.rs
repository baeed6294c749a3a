//! Walks back from an access, along every path, to what put its bytes there or last read them.

use irpad_ir::{Block, DomTree, FunctionView, IdMap, Inst, Op, Value};
use rustc_hash::FxHashMap;

use super::{
    ADDRESS_DEPTH, Fuel, MemorySsa, MemoryState, is_arithmetic, is_fixed_before, is_plain_access,
};
use crate::alias::{AliasAnalysis, AliasResult, MemoryLocation};
use crate::pointer::{decompose, object_size, underlying_object};

/// How many loads of one address in one state are kept, for paths that each have their own.
const LOADS_KEPT: usize = 4;

/// Where the bytes can be had from on one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A load of just those bytes.
    Load(Inst),
    /// A store, `memset` or copy that covers them, starting `offset` bytes earlier.
    Write { write: Inst, offset: u64 },
    /// Nothing was written since the alloca came to life.
    Uninitialised,
}

/// An index into one of the lists of [`Contents`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    Source(usize),
    Join(usize),
}

/// A block in which paths meet that may bring different bytes.
pub struct Join {
    pub block: Block,
    /// One entry for each edge from a reachable block.
    pub incoming: Vec<(Held, Block)>,
    address: Value,
}

/// What some bytes hold. The answer is the first join, or without joins the only source.
#[derive(Default)]
pub struct Contents {
    pub sources: Vec<Source>,
    pub joins: Vec<Join>,
}

/// Finds an instruction like the given one, but with these operands, by the end of a block.
type Lookup<'a> = &'a dyn Fn(Inst, &[Value], Block) -> Option<Value>;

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

pub struct MemoryDependence<'a> {
    aliases: &'a AliasAnalysis,
    states: MemorySsa,
    dominators: &'a DomTree,
    /// By earliest state, base and offset; newest first.
    loads: FxHashMap<(MemoryState, Value, i64), [Option<Inst>; LOADS_KEPT]>,
    /// For each write that has been met, its bytes if it is a store.
    stored: Vec<Option<ByteRange>>,
    places_in_stored: IdMap<Inst, Option<u32>>,
    join_numbers: FxHashMap<Block, usize>,
    fuel: Fuel,
}

impl<'a> MemoryDependence<'a> {
    pub fn new(f: FunctionView, dominators: &'a DomTree, aliases: &'a AliasAnalysis) -> Self {
        let (loads, stored, places_in_stored, join_numbers, fuel) = Default::default();
        let states = MemorySsa::of(f);
        Self { aliases, states, dominators, loads, stored, places_in_stored, join_numbers, fuel }
    }

    /// Offers a plain load as a source to searches from later in its block, or from other blocks.
    pub fn remember(&mut self, f: FunctionView, load: Inst) {
        let (base, offset) = decompose(f, f.operands(load)[0]);
        let state = self.states.earliest(self.states.before(load));
        let loads = self.loads.entry((state, base, offset)).or_default();
        loads.rotate_right(1);
        loads[0] = Some(load);
    }

    pub fn forget_loads(&mut self) {
        self.loads.clear();
    }

    /// What `size` bytes at `address` hold just before `at`, if every path has a source for them.
    pub fn contents(
        &mut self,
        f: FunctionView,
        at: Inst,
        address: Value,
        size: u64,
        lookup: Lookup,
    ) -> Option<Contents> {
        self.fuel.start_walk();
        self.join_numbers.clear();
        let mut found = Contents::default();
        self.follow(f, self.states.before(at), f.block_of(at)?, address, size, &mut found)?;
        let mut next = 0;
        while let Some(&Join { block, address, .. }) = found.joins.get(next) {
            for from in f.predecessors(block) {
                self.fuel.step()?;
                let Some(state) = self.states.at_end(from) else { continue };
                let address = self.translate(f, address, (from, block), lookup, ADDRESS_DEPTH)?;
                let held = self.follow(f, state, from, address, size, &mut found)?;
                found.joins[next].incoming.push((held, from));
            }
            found.joins[next].incoming.first()?;
            next += 1;
        }
        Some(found)
    }

    /// Goes up a chain of writes that ends in `block`, as far as a source or a join.
    fn follow(
        &mut self,
        f: FunctionView,
        mut state: MemoryState,
        block: Block,
        address: Value,
        size: u64,
        found: &mut Contents,
    ) -> Option<Held> {
        let (base, offset) = decompose(f, address);
        let location = MemoryLocation { pointer: address, size: Some(size) };
        let wanted = ByteRange::of(f, location);
        let source = loop {
            let loads = self.loads.get(&(self.states.earliest(state), base, offset));
            let fits = |&load: &Inst| {
                f.block_of(load).is_some_and(|home| self.dominators.dominates(home, block))
                    && f.module.store_size(f.ty(load)) == Some(size)
            };
            if let Some(load) = loads.into_iter().flatten().flatten().copied().find(fits) {
                break Source::Load(load);
            }
            match state {
                MemoryState::Entry if is_alloca(f, underlying_object(f, base)) => {
                    break Source::Uninitialised;
                }
                MemoryState::Entry => return None,
                MemoryState::Join(block) => {
                    let number = *self.join_numbers.entry(block).or_insert(found.joins.len());
                    if number == found.joins.len() {
                        found.joins.push(Join { block, incoming: Vec::new(), address });
                    }
                    // One phi cannot stand for two addresses.
                    return (found.joins[number].address == address).then_some(Held::Join(number));
                }
                MemoryState::After(write) if self.may_write(f, write, location, wanted) => {
                    break self.source_in(f, write, address, size)?;
                }
                MemoryState::After(write) => state = self.states.before(write),
            }
            self.fuel.step()?;
        };
        let known = found.sources.iter().rposition(|&known| known == source);
        Some(Held::Source(known.unwrap_or_else(|| {
            found.sources.push(source);
            found.sources.len() - 1
        })))
    }

    /// Most writes on a long walk are stores beside the location or into other objects, which are
    /// told apart without a whole question.
    fn may_write(
        &mut self,
        f: FunctionView,
        inst: Inst,
        location: MemoryLocation,
        at: Option<ByteRange>,
    ) -> bool {
        if f.block_of(inst).is_none() {
            return false;
        }
        let place = *self.places_in_stored[inst].get_or_insert_with(|| {
            let written = MemoryLocation::of(f, inst).filter(|_| is_plain_access(f.op(inst)));
            self.stored.push(written.and_then(|written| ByteRange::of(f, written)));
            self.stored.len() as u32 - 1
        });
        let are_apart = |(a, b)| self.aliases.are_objects_apart(f, a, b);
        match self.stored[place as usize].zip(at) {
            Some((a, b)) if a.base == b.base => a.start < b.end && b.start < a.end,
            Some((a, b)) if a.object.zip(b.object).is_some_and(are_apart) => false,
            _ => self.aliases.mod_ref(f, inst, location).writes(),
        }
    }

    /// `write` as a source, if it is sure to set all of the bytes.
    fn source_in(&self, f: FunctionView, write: Inst, address: Value, size: u64) -> Option<Source> {
        if let Some(marker) = f.module.lifetime_marker(f.body, write) {
            let (object, start) = decompose(f, marker.pointer);
            let is_whole = marker
                .size
                .is_none_or(|size| object_size(f, object).is_some_and(|whole| size >= whole));
            let is_fresh = marker.is_start && start == 0 && is_whole && is_alloca(f, object);
            return (is_fresh && underlying_object(f, address) == object)
                .then_some(Source::Uninitialised);
        }
        let (pointer, length) = match (f.op(write), f.operands(write)) {
            (op, &[value, pointer]) if is_plain_access(op) => {
                (pointer, f.module.store_size(f.type_of(value))?)
            }
            _ => {
                let call =
                    f.module.memory_intrinsic(f.body, write).filter(|call| !call.volatile)?;
                (call.destination, f.as_int(call.length)?.to_u64()?)
            }
        };
        let ((base, offset), (written_base, start)) =
            (decompose(f, address), decompose(f, pointer));
        let offset = if base == written_base {
            u64::try_from(offset.checked_sub(start)?).ok()?
        } else {
            let [a, b] =
                [address, pointer].map(|pointer| MemoryLocation { pointer, size: Some(size) });
            (self.aliases.alias(f, a, b) == AliasResult::Must).then_some(0)?
        };
        (offset.checked_add(size)? <= length).then_some(Source::Write { write, offset })
    }

    /// The name that `value` has before `edge` is taken.
    fn translate(
        &self,
        f: FunctionView,
        value: Value,
        edge @ (from, to): (Block, Block),
        lookup: Lookup,
        depth: u32,
    ) -> Option<Value> {
        if is_fixed_before(f, self.dominators, value, to) {
            return Some(value);
        }
        let inst = value.as_inst()?;
        match f.op(inst) {
            Op::Phi if f.block_of(inst) == Some(to) => f.incoming_value(inst, from),
            op if is_arithmetic(op) && depth > 0 => {
                let translate = |&operand| self.translate(f, operand, edge, lookup, depth - 1);
                let operands: Option<Vec<Value>> = f.operands(inst).iter().map(translate).collect();
                lookup(inst, &operands?, from)
            }
            _ => None,
        }
    }

    /// The earliest state in which a call that only reads sees the same memory as where it is.
    pub fn state_read_by(&mut self, f: FunctionView, call: Inst) -> MemoryState {
        self.fuel.start_walk();
        let mut state = self.states.earliest(self.states.before(call));
        while let MemoryState::After(write) = state
            && let (op, &[value, pointer]) = (f.op(write), f.operands(write))
            && is_plain_access(op)
            && self.fuel.step().is_some()
        {
            let written = MemoryLocation { pointer, size: f.module.store_size(f.type_of(value)) };
            if self.aliases.mod_ref(f, call, written).reads() {
                break;
            }
            state = self.states.earliest(self.states.before(write));
        }
        state
    }
}

fn is_alloca(f: FunctionView, object: Value) -> bool {
    matches!(f.definition(object), Some((Op::Alloca { .. }, _)))
}
