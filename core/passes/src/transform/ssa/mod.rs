//! Promotion of allocas to SSA values.
//!
//! A variable may need a phi in the iterated dominance frontier of its stores, and gets one only
//! where a load, or a phi that a load needs, asks for it. That is pruned SSA without a liveness
//! analysis or a walk over the function, so a variable costs what its own accesses and phis do.

pub mod debug;
mod frontier;
mod phis;
mod reaching;
pub mod web;

use irpad_ir::{Block, CastOp, ConstKind, DomTree, Editor, IdMap, Inst, Op, Type, Use, Value};
use tiny_sort::stable::sort_by_key;

use debug::Declarations;
use frontier::Frontiers;
use reaching::{Definition, Reaching};

/// Whether `alloca` is only loaded and stored whole, apart from lifetime markers.
pub fn is_promotable(f: &Editor, alloca: Inst) -> bool {
    let Op::Alloca { allocated, .. } = f.op(alloca) else { return false };
    f.uses(alloca.into()).all(|Use { user, index }| match f.op(user) {
        Op::Load(access) => !access.volatile && f.ty(user) == allocated,
        Op::Store(access) => {
            index == 1 && !access.volatile && f.type_of(f.operands(user)[0]) == allocated
        }
        Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => only_marks_lifetime(f, user),
        Op::Gep { .. } => {
            let is_zero = |index: &Value| index.as_const().is_some_and(|c| f.module.is_zero(c));
            f.operands(user)[1..].iter().all(is_zero) && only_marks_lifetime(f, user)
        }
        _ => f.module.lifetime_marker(f, user).is_some(),
    })
}

fn only_marks_lifetime(f: &Editor, pointer: Inst) -> bool {
    f.uses(pointer.into()).all(|Use { user, .. }| f.module.lifetime_marker(f, user).is_some())
}

pub fn entry_allocas(f: &Editor) -> Vec<Inst> {
    f.insts(f.entry()).filter(|&inst| matches!(f.op(inst), Op::Alloca { .. })).collect()
}

/// Promotes allocas of one function, for as long as its blocks and edges stay as they are.
pub struct Promoter {
    tree: DomTree,
    frontiers: Frontiers,
    /// The place of each block in the text, by which phis are named.
    positions: IdMap<Block, u32>,
    /// Reachable instructions count from 1, each after those that dominate it.
    ranks: IdMap<Inst, u32>,
    reaching: Reaching,
    /// For each join of the current variable, its number among them.
    join_numbers: IdMap<Block, Option<usize>>,
}

/// The edits that wait until every variable has its phis, since one's stored value may be
/// another's load.
#[derive(Default)]
struct Pending {
    loads: Vec<(Inst, Source)>,
    stores: Vec<Inst>,
    phis: Vec<Inst>,
    declarations: Declarations,
}

#[derive(Clone, Copy)]
enum Source {
    Value(Value),
    Store(Inst),
}

impl Source {
    fn value(self, f: &Editor) -> Value {
        match self {
            Self::Value(value) => value,
            Self::Store(store) => f.operands(store)[0],
        }
    }
}

/// The blocks where one variable may need a phi, and the phis that it has asked for.
struct Joins {
    alloca: Inst,
    ty: Type,
    blocks: Vec<(Block, Option<Inst>)>,
    unfilled: Vec<(Block, Inst)>,
}

impl Joins {
    fn source(&mut self, f: &mut Editor, definition: Definition) -> Source {
        Source::Value(match definition {
            Definition::Store(store) => return Source::Store(store),
            Definition::Uninitialised => f.module.constant(self.ty, ConstKind::Undef).into(),
            Definition::Join(number) => {
                let (block, phi) = &mut self.blocks[number];
                Value::Inst(*phi.get_or_insert_with(|| {
                    let (top, span) = (f.start_of(*block), f.origin(self.alloca).span);
                    let phi = f.at(top, span.into()).phi(self.ty);
                    self.unfilled.push((*block, phi));
                    phi
                }))
            }
        })
    }
}

impl Promoter {
    pub fn new(f: &Editor) -> Self {
        let tree = DomTree::of(f);
        let mut positions = IdMap::default();
        f.blocks().zip(0..).for_each(|(block, position)| positions[block] = position);
        Self {
            frontiers: Frontiers::new(f, &tree),
            tree,
            positions,
            ranks: IdMap::default(),
            reaching: Reaching::default(),
            join_numbers: IdMap::default(),
        }
    }

    /// Replaces allocas of the entry block that are [promotable](is_promotable). Returns the
    /// pointers that were stored in them, which may have stopped escaping.
    pub fn promote(&mut self, f: &mut Editor, allocas: &[Inst]) -> Vec<Value> {
        let mut pending = Pending::default();
        for &alloca in allocas {
            self.connect(f, alloca, &mut pending);
        }
        // In this order a stored value is final before it is passed on, so no use moves twice.
        sort_by_key(&mut pending.loads, |&(load, _)| self.ranks[load]);
        for (load, source) in pending.loads {
            let value = source.value(f);
            f.replace(load, value);
        }
        let mut pointers = Vec::new();
        for store in pending.stores {
            let value = f.operands(store)[0];
            pointers.extend(f.module.types.address_space(f.type_of(value)).map(|_| value));
            f.remove(store);
        }
        allocas.iter().for_each(|&alloca| f.remove(alloca));
        phis::remove_trivial(f, &self.tree, pending.phis);
        pointers
    }

    /// Finds what each load of one variable reads, and makes the phis for that.
    fn connect(&mut self, f: &mut Editor, alloca: Inst, pending: &mut Pending) {
        let Op::Alloca { allocated: ty, .. } = f.op(alloca) else { return };
        let accesses = self.accesses(f, alloca);
        let by_block = || accesses.chunk_by(|a, b| a.0 == b.0);
        // Most variables are loaded only below a store in the same block, or never.
        let is_live_in = by_block().any(|in_block| !is_store(f, in_block[0].1));
        let blocks = if is_live_in { self.joins(f, &accesses) } else { Vec::new() };
        let mut joins = Joins { alloca, ty, blocks, unfilled: Vec::new() };
        pending.declarations.take_from(f, alloca, ty);
        for in_block in by_block() {
            let mut current = None;
            for &(block, access) in in_block {
                if is_store(f, access) {
                    current = Some(Source::Store(access));
                    pending.declarations.describe_store(f, access);
                    pending.stores.push(access);
                } else {
                    let source =
                        current.get_or_insert_with(|| joins.source(f, self.entering(block)));
                    pending.loads.push((access, *source));
                }
            }
        }
        self.fill_phis(f, &mut joins);
        joins.blocks.iter().for_each(|&(block, _)| self.join_numbers[block] = None);
        sort_by_key(&mut joins.blocks, |&(block, _)| self.positions[block]);
        for (version, phi) in joins.blocks.iter().filter_map(|join| join.1).enumerate() {
            let stem = f.name(alloca.into()).unwrap_or_else(|| f.module.names.intern(""));
            let name = f.module.names.with_suffix(stem, &format!(".{version}"));
            f.set_name(phi.into(), Some(name));
            pending.declarations.describe_phi(f, phi);
            pending.phis.push(phi);
        }
    }

    /// The reachable loads and stores by rank. Every other use is deleted.
    fn accesses(&mut self, f: &mut Editor, alloca: Inst) -> Vec<(Block, Inst)> {
        let (mut accesses, mut others) = (Vec::new(), Vec::new());
        for Use { user, .. } in f.uses(alloca.into()) {
            match f.block_of(user).filter(|&block| self.tree.is_reachable(block)) {
                _ if f.op(user).access().is_none() => {
                    others.extend(f.uses(user.into()).map(|marker| marker.user).chain([user]));
                }
                Some(block) => accesses.push((block, user)),
                None => others.push(user),
            }
        }
        others.into_iter().for_each(|inst| f.remove(inst));
        if accesses.iter().any(|&(_, access)| self.ranks[access] == 0) {
            let insts = self.tree.preorder().flat_map(|block| f.insts(block));
            insts.zip(1..).for_each(|(inst, rank)| self.ranks[inst] = rank);
        }
        // Uses come newest first, so this is as a rule all the sorting that they need.
        accesses.reverse();
        if !accesses.is_sorted_by_key(|&(_, access)| self.ranks[access]) {
            sort_by_key(&mut accesses, |&(_, access)| self.ranks[access]);
        }
        accesses
    }

    /// The blocks that may need a phi. Also sets up the answers of `self.reaching`.
    fn joins(&mut self, f: &Editor, accesses: &[(Block, Inst)]) -> Vec<(Block, Option<Inst>)> {
        let stores = || accesses.iter().filter(|&&(_, access)| is_store(f, access));
        // Under a store that dominates every access, the variable is dead outside that subtree.
        let least_depth = match accesses {
            [(home, first), .., (last, _)]
                if is_store(f, *first) && self.tree.dominates(*home, *last) =>
            {
                self.tree.depth(*home) + 1
            }
            _ => 0,
        };
        let mut storing: Vec<Block> = stores().map(|&(block, _)| block).collect();
        storing.dedup();
        let blocks = self.frontiers.iterated(storing, least_depth);
        blocks.iter().zip(0..).for_each(|(&block, number)| self.join_numbers[block] = Some(number));
        let phis = blocks.iter().zip(0..).map(|(&block, number)| (block, Definition::Join(number)));
        let stores = stores().map(|&(block, store)| (block, Definition::Store(store)));
        let placed = |(block, definition)| Some((self.frontiers.place(block)?, definition));
        self.reaching.set(&mut phis.chain(stores).filter_map(placed).collect::<Vec<_>>());
        blocks.into_iter().map(|block| (block, None)).collect()
    }

    fn entering(&self, block: Block) -> Definition {
        let above = self.tree.immediate_dominator(block).and_then(|it| self.frontiers.place(it));
        match (self.join_numbers[block], above) {
            (Some(number), _) => Definition::Join(number),
            (None, Some(place)) => self.reaching.leaving(place),
            (None, None) => Definition::Uninitialised,
        }
    }

    fn fill_phis(&self, f: &mut Editor, joins: &mut Joins) {
        let (mut predecessors, mut operands) = (Vec::new(), Vec::new());
        while let Some((block, phi)) = joins.unfilled.pop() {
            predecessors.extend(f.predecessors(block));
            sort_by_key(&mut predecessors, |&from| self.positions[from]);
            operands.clear();
            for from in predecessors.drain(..) {
                let value = match self.frontiers.place(from) {
                    Some(place) => joins.source(f, self.reaching.leaving(place)).value(f),
                    None => f.module.const_poison(joins.ty).into(),
                };
                operands.extend([value, from.into()]);
            }
            f.set_operands(phi, &operands);
        }
    }
}

fn is_store(f: &Editor, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Store(_))
}
