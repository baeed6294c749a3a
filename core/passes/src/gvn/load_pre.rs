//! Loads a value on the one edge that lacks it, so that a phi can stand for a later load.

use irpad_analysis::alias::MemoryLocation;
use irpad_analysis::memory::{Contents, Source};
use irpad_analysis::pointer::is_dereferenceable;
use irpad_ir::{Block, Editor, Inst, Op, Value};

use super::{Round, copy_to_end, is_critical};
use crate::transform::joins::always_continues;
use crate::transform::merge::{make_speculative, merge_into};

/// How far into another successor an equal load is looked for.
const MAX_DISTANCE: usize = 100;
/// How many instructions of an address are looked through.
const MAX_DEPTH: u32 = 5;

/// How to have an address before an edge is taken.
enum Address {
    Ready(Value),
    Copy(Inst, Vec<Address>),
}

impl Address {
    fn build(self, f: &mut Editor, block: Block) -> Value {
        match self {
            Self::Ready(value) => value,
            Self::Copy(model, operands) => {
                let operands: Vec<Value> =
                    operands.into_iter().map(|it| it.build(f, block)).collect();
                copy_to_end(f, model, &operands, block).into()
            }
        }
    }
}

impl Round<'_, '_> {
    /// A new load for each missing source, with that one's place. `None` if that does not pay.
    pub(super) fn load_where_missing(
        &mut self,
        f: &mut Editor,
        load: Inst,
        contents: &Contents,
    ) -> Option<Vec<(usize, Inst)>> {
        let sources = contents.sources.iter().enumerate();
        let missing = sources.filter_map(|(place, source)| match *source {
            Source::Missing(from) => Some((place, from, self.twin(f, load, from))),
            _ => None,
        });
        let missing: Vec<(usize, Block, Option<Inst>)> = missing.collect();
        if missing.is_empty() {
            return Some(Vec::new());
        }
        let join = &contents.joins[0];
        let lacks = |&from: &Block| missing.iter().any(|it| it.1 == from && it.2.is_none());
        let mut added = join.incoming.iter().map(|edge| edge.1).filter(lacks);
        let (lacking, block) = (added.next(), join.block);
        if self.context.has_option("no-load-pre")
            || added.next().is_some()
            || f.block_of(load) != Some(block)
            || join.incoming.iter().all(|edge| missing.iter().any(|it| it.1 == edge.1))
            || !(self.is_sure_to_run || is_harmless(f, load))
        {
            return None;
        }
        if let Some(from) = lacking.filter(|&from| is_critical(f, from)) {
            let may_split = !self.dominators.dominates(block, from)
                || self.context.has_option("split-backedge-load-pre");
            self.critical_edges.extend(may_split.then_some((from, block)));
            return None;
        }
        let addresses =
            missing.iter().map(|it| self.address(f, f.operands(load)[0], (it.1, block), MAX_DEPTH));
        let addresses: Vec<Address> = addresses.collect::<Option<_>>()?;
        self.context.explain(f, load, "loaded this on the edge that lacked it");
        let insert = |((place, from, twin), address): ((usize, Block, Option<Inst>), Address)| {
            let address = address.build(f, from);
            let copy = copy_to_end(f, load, &[address], from);
            if !self.is_sure_to_run {
                make_speculative(f, copy);
            }
            if let Some(twin) = twin {
                merge_into(f, copy, twin);
                f.replace_all(twin.into(), copy.into());
                self.loaded[twin] = Some(copy.into());
            }
            self.memory.remember_new(f.view(), copy, from);
            (place, copy)
        };
        Some(missing.into_iter().zip(addresses).map(insert).collect())
    }

    /// The same load at the top of the other successor of `from`. One load there does for both.
    fn twin(&self, f: &Editor, load: Inst, from: Block) -> Option<Inst> {
        let (view, end, home) = (f.view(), f.terminator(from)?, f.block_of(load)?);
        let (Op::Br, &[_, yes, no]) = (f.op(end), f.operands(end)) else { return None };
        if self.dominators.dominates(home, from) {
            return None;
        }
        let other = if yes == home.into() { no } else { yes };
        let location = MemoryLocation::of(view, load)?;
        let is_outside = location.pointer.as_inst().is_none_or(|it| f.block_of(it) != Some(home));
        let other = other.as_block().filter(|_| is_outside && f.uses(other).nth(1).is_none())?;
        let is_same = |inst| f.data(inst) == f.data(load) && f.operands(inst) == f.operands(load);
        let is_obstacle = |inst| {
            !always_continues(f, inst) || self.aliases.mod_ref(view, inst, location).writes()
        };
        let first = f.insts(other).take(MAX_DISTANCE).find(|&it| is_same(it) || is_obstacle(it))?;
        (is_same(first) && self.loaded[first].is_none()).then_some(first)
    }

    fn address(
        &self,
        f: &Editor,
        value: Value,
        edge: (Block, Block),
        depth: u32,
    ) -> Option<Address> {
        let Some(inst) = value.as_inst().filter(|&it| f.block_of(it) == Some(edge.1)) else {
            return Some(Address::Ready(value));
        };
        if f.op(inst) == Op::Phi {
            return f.incoming_value(inst, edge.0).map(Address::Ready);
        }
        let depth = depth
            .checked_sub(1)
            .filter(|_| matches!(f.op(inst), Op::Gep { .. } | Op::Cast(_) | Op::Binary(_)))?;
        let operands = f.operands(inst).iter().map(|&it| self.address(f, it, edge, depth));
        let operands: Vec<Address> = operands.collect::<Option<_>>()?;
        let ready = operands
            .iter()
            .map(|it| if let Address::Ready(value) = *it { Some(value) } else { None });
        match ready
            .collect::<Option<Vec<_>>>()
            .and_then(|it| self.leaders.like(f, inst, &it, edge.0))
        {
            Some(found) if f.block_of(found) != Some(edge.1) => Some(Address::Ready(found.into())),
            _ => (!matches!(f.op(inst), Op::Binary(_))).then_some(Address::Copy(inst, operands)),
        }
    }
}

/// Whether `load` may run where it would not have.
fn is_harmless(f: &Editor, load: Inst) -> bool {
    let (location, access) = (MemoryLocation::of(f.view(), load), f.op(load).access());
    location.zip(access).is_some_and(|(location, access)| {
        location
            .size
            .is_some_and(|size| is_dereferenceable(f.view(), location.pointer, size, access.align))
    })
}
