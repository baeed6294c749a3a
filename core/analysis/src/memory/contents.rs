//! Walks back from an access, along every path, to what put its bytes there or last read them.

use irpad_ir::attributes::AllocKind;
use irpad_ir::callee::{self, LibFunc};
use irpad_ir::{Block, DomTree, FunctionView, IdMap, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clobbers::{Clobbers, Wanted, is_alloca};
use super::{
    ADDRESS_DEPTH, Fuel, MemorySsa, MemoryState, is_arithmetic, is_fixed_before, is_plain_access,
    source_within,
};
use crate::alias::{AliasAnalysis, AliasResult, MemoryLocation};
use crate::pointer::{decompose, object_size, underlying_object};

/// How many loads of one address in one state are tried, for paths that each have their own.
const LOADS_TRIED: usize = 16;
/// A search for a partial redundancy gives up when more edges than this lack the bytes.
const MAX_MISSING: usize = 2;

/// Where the bytes can be had from on one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A load of just those bytes.
    Load(Inst),
    /// A store, `memset` or copy that covers them, starting `offset` bytes earlier.
    Write { write: Inst, offset: u64 },
    /// Nothing was written since the object came to life.
    Uninitialised,
    /// Nothing was written since this call allocated them, filled with zeros.
    Zeroed(Inst),
    /// No run takes the path.
    Unreached,
    /// Nowhere: they would have to be loaded on the edge from this block into the first join.
    Missing(Block),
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
    /// One entry for each edge.
    pub incoming: Vec<(Held, Block)>,
    address: Value,
}

/// What some bytes hold. The answer is the first join, or without joins the only source.
#[derive(Default)]
pub struct Contents {
    pub sources: Vec<Source>,
    pub joins: Vec<Join>,
}

impl Contents {
    fn add(&mut self, source: Source) -> Held {
        let known = self.sources.iter().rposition(|&known| known == source);
        Held::Source(known.unwrap_or_else(|| {
            self.sources.push(source);
            self.sources.len() - 1
        }))
    }
}

/// Finds an instruction like the given one, but with these operands, by the end of a block.
type Lookup<'a> = &'a dyn Fn(Inst, &[Value], Block) -> Option<Value>;

struct Search<'a> {
    access: Inst,
    size: u64,
    lookup: Lookup<'a>,
    found: Contents,
}

pub struct MemoryDependence<'a> {
    clobbers: Clobbers<'a>,
    states: MemorySsa,
    dominators: &'a DomTree,
    /// The newest of `remembered`, by earliest state, base and offset.
    loads: FxHashMap<(MemoryState, Value, i64), usize>,
    /// Loads, each with the one that was the newest before it.
    remembered: Vec<(Inst, Option<usize>)>,
    is_unreached: IdMap<Block, bool>,
    join_numbers: FxHashMap<Block, usize>,
    fuel: Fuel,
}

impl<'a> MemoryDependence<'a> {
    pub fn new(f: FunctionView, dominators: &'a DomTree, aliases: &'a AliasAnalysis) -> Self {
        let (loads, remembered, is_unreached, join_numbers, fuel) = Default::default();
        let (states, clobbers) = (MemorySsa::of(f), Clobbers::new(aliases));
        Self { clobbers, states, dominators, loads, remembered, is_unreached, join_numbers, fuel }
    }

    /// Offers a plain load as a source to searches from later in its block, or from other blocks.
    pub fn remember(&mut self, f: FunctionView, load: Inst) {
        let (base, offset) = decompose(f, f.operands(load)[0]);
        let state = self.states.earliest(self.states.before(load));
        let older = self.loads.insert((state, base, offset), self.remembered.len());
        self.remembered.push((load, older));
    }

    /// The same for a load that has been put at the end of a block.
    pub fn remember_new(&mut self, f: FunctionView, load: Inst, block: Block) {
        self.states.add_at_end(load, block);
        self.remember(f, load);
    }

    pub fn forget_loads(&mut self) {
        self.loads.clear();
        self.remembered.clear();
    }

    /// From now on, the paths through `block` need no source.
    pub fn set_unreached(&mut self, block: Block) {
        self.is_unreached[block] = true;
    }

    /// What `size` bytes at `address` hold just before `at`, if every path has a source for them.
    /// The metadata of `at` is taken to describe those bytes.
    pub fn contents(
        &mut self,
        f: FunctionView,
        at: Inst,
        address: Value,
        size: u64,
        lookup: Lookup,
    ) -> Option<Contents> {
        self.search(f, Search { access: at, size, lookup, found: Contents::default() }, address, 0)
    }

    /// What a load finds, where a few edges into the first join may have [`Source::Missing`].
    pub fn partial_contents(
        &mut self,
        f: FunctionView,
        load: Inst,
        lookup: Lookup,
    ) -> Option<Contents> {
        let location = MemoryLocation::of(f, load)?;
        let search =
            Search { access: load, size: location.size?, lookup, found: Contents::default() };
        self.search(f, search, location.pointer, MAX_MISSING)
    }

    fn search(
        &mut self,
        f: FunctionView,
        mut search: Search,
        address: Value,
        mut spare: usize,
    ) -> Option<Contents> {
        self.fuel.start_walk();
        self.clobbers.start_walk();
        self.join_numbers.clear();
        let home = f.block_of(search.access).filter(|&it| self.dominators.is_reachable(it))?;
        let state = self.states.before(search.access);
        if self.follow(f, &mut search, state, (home, true), address)? == Held::Source(0) {
            return Some(search.found);
        }
        let block = search.found.joins[0].block;
        for from in f.predecessors(block) {
            let (sources, joins) = (search.found.sources.len(), search.found.joins.len());
            let edges = search.found.joins[0].incoming.len();
            if self.complete_edge(f, &mut search, from).is_none() {
                // Else each round of gvn would move a load out of one more loop of a deep nest.
                self.fuel.step()?;
                spare = spare.checked_sub(1)?;
                let found = &mut search.found;
                found.sources.truncate(sources);
                found.joins.drain(joins..).for_each(|it| _ = self.join_numbers.remove(&it.block));
                found.joins[0].incoming.truncate(edges);
                let held = found.add(Source::Missing(from));
                found.joins[0].incoming.push((held, from));
            }
        }
        self.clobbers.is_walk_valid().then_some(search.found)
    }

    /// Follows an edge into the first join, and then all edges into the joins that this finds.
    fn complete_edge(&mut self, f: FunctionView, search: &mut Search, from: Block) -> Option<()> {
        let mut next = search.found.joins.len();
        self.follow_edge(f, search, 0, from)?;
        while let Some(join) = search.found.joins.get(next) {
            for from in f.predecessors(join.block) {
                self.follow_edge(f, search, next, from)?;
            }
            next += 1;
        }
        Some(())
    }

    fn follow_edge(
        &mut self,
        f: FunctionView,
        search: &mut Search,
        join: usize,
        from: Block,
    ) -> Option<()> {
        let Join { block, address, .. } = search.found.joins[join];
        self.fuel.step()?;
        self.clobbers.has_gone_round |= self.states.is_back_edge(from, block);
        let held =
            if let Some(state) = self.states.at_end(from).filter(|_| !self.is_unreached[from]) {
                let address =
                    self.translate(f, address, (from, block), search.lookup, ADDRESS_DEPTH)?;
                self.follow(f, search, state, (from, false), address)?
            } else {
                search.found.add(Source::Unreached)
            };
        search.found.joins[join].incoming.push((held, from));
        Some(())
    }

    /// Goes up a chain of writes as far as a source or a join. It starts at the end of `block`, or
    /// else at the access.
    fn follow(
        &mut self,
        f: FunctionView,
        search: &mut Search,
        mut state: MemoryState,
        (block, is_at_access): (Block, bool),
        address: Value,
    ) -> Option<Held> {
        let (size, found) = (search.size, &mut search.found);
        let (base, offset) = decompose(f, address);
        let wanted =
            Wanted::new(f, search.access, MemoryLocation { pointer: address, size: Some(size) });
        let fits = |&load: &Inst| {
            let is_above = |home| match is_at_access && home == block {
                true => self.states.is_before(load, search.access),
                false => self.dominators.dominates(home, block),
            };
            load != search.access
                && f.block_of(load).is_some_and(is_above)
                && f.module.store_size(f.ty(load)) == Some(size)
        };
        // Nothing can have used an address before it could be computed. Only a new object is filled then.
        let floor = is_at_access.then(|| source_within(f, address, block, ADDRESS_DEPTH)).flatten();
        let floor = floor.filter(|_| underlying_object(f, base).as_inst().is_none());
        let is_below_floor = |state| {
            floor.is_some_and(|floor| match state {
                MemoryState::After(write) if f.block_of(write) == Some(block) => {
                    self.states.is_before(write, floor)
                }
                MemoryState::After(write) => f.block_of(write).is_some(),
                _ => true,
            })
        };
        let source = loop {
            let newest = self.loads.get(&(self.states.earliest(state), base, offset)).copied();
            let places = std::iter::successors(newest, |&place| self.remembered[place].1);
            let loads = places.map(|place| self.remembered[place].0);
            if let Some(load) = loads.take(LOADS_TRIED).find(fits) {
                break Source::Load(load);
            }
            match state {
                _ if is_below_floor(state) => return None,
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
                MemoryState::After(write)
                    if self.clobbers.may_write(f, &self.states, write, &wanted) =>
                {
                    break self.source_in(f, write, address, size)?;
                }
                MemoryState::After(write) => state = self.states.before(write),
            }
            self.fuel.step()?;
        };
        Some(found.add(source))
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
            _ if underlying_object(f, address) == write.into() => return allocated_by(f, write),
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
            (self.clobbers.aliases.alias(f, a, b) == AliasResult::Must).then_some(0)?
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
            && self.fuel.step().is_some()
            && !self.clobbers.may_feed(f, write, call)
        {
            state = self.states.earliest(self.states.before(write));
        }
        state
    }

    /// Whether nothing between `earlier` and `later`, which it dominates, may write what `later`
    /// accesses. That is a load, a store or a call that only reads.
    pub fn is_unchanged_since(&mut self, f: FunctionView, earlier: Inst, later: Inst) -> bool {
        self.fuel.start_walk();
        self.clobbers.start_walk();
        let wanted = MemoryLocation::of(f, later).map(|it| Wanted::new(f, later, it));
        let ends = [self.states.before(earlier), MemoryState::After(earlier)];
        let (mut pending, mut joins) = (vec![self.states.before(later)], FxHashSet::default());
        while let Some(state) = pending.pop() {
            match state {
                _ if ends.contains(&state) => {}
                _ if self.fuel.step().is_none() => return false,
                MemoryState::Entry => return false,
                MemoryState::Join(block) if !joins.insert(block) => {}
                MemoryState::Join(block) => {
                    for from in f.predecessors(block) {
                        self.clobbers.has_gone_round |= self.states.is_back_edge(from, block);
                        pending.extend(self.states.at_end(from));
                        if self.fuel.step().is_none() {
                            return false;
                        }
                    }
                }
                MemoryState::After(write) => {
                    let is_clobber = match &wanted {
                        Some(wanted) => self.clobbers.may_write(f, &self.states, write, wanted),
                        None => self.clobbers.may_feed(f, write, later),
                    };
                    if is_clobber {
                        return false;
                    }
                    pending.push(self.states.before(write));
                }
            }
        }
        self.clobbers.is_walk_valid()
    }
}

/// What the object holds that `call` allocates.
fn allocated_by(f: FunctionView, call: Inst) -> Option<Source> {
    let kind = f.module.attributes_of(f.module.direct_callee(f.body, call)?).alloc_kind();
    let states = |contents| kind.contains(AllocKind::ALLOC | contents);
    match f.lib_func(call).and_then(LibFunc::allocation).map(|it| it.contents) {
        Some(callee::Contents::Uninitialised) => Some(Source::Uninitialised),
        Some(callee::Contents::Zeroed) => Some(Source::Zeroed(call)),
        None if states(AllocKind::UNINITIALIZED) => Some(Source::Uninitialised),
        None if states(AllocKind::ZEROED) => Some(Source::Zeroed(call)),
        _ => None,
    }
}
