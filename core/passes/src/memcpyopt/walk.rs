//! Questions about the instructions before and between others. Each gives up on a long walk.

use irpad_analysis::alias::{AliasResult, Iteration, MemoryLocation};
use irpad_analysis::pointer::{decompose, underlying_object, value_attribute};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Inst, Op, Position, Value};
use rustc_hash::FxHashSet;

use super::Optimiser;

/// What last wrote some memory, on every path to an instruction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writer {
    Caller,
    Inst(Inst),
}

impl Optimiser<'_, '_> {
    /// A walk back from `inst` that also ends at `stop`. `None` if the paths disagree.
    fn walk_back(
        &mut self,
        inst: Inst,
        place: MemoryLocation,
        stop: Option<Inst>,
    ) -> Option<Writer> {
        let (f, aliases, fuel) = (self.f.view(), self.aliases, &mut self.fuel);
        fuel.start_walk();
        let (mut found, mut seen) = (None, FxHashSet::default());
        let mut pending = vec![(inst, Iteration::Same)];
        while let Some((from, iteration)) = pending.pop() {
            let block = f.block_of(from)?;
            let end = (iteration == Iteration::Any).then_some(from);
            let mut writer = (block == f.entry()).then_some(Writer::Caller);
            for earlier in end.into_iter().chain(f.preceding(from)) {
                fuel.step()?;
                let writes = || {
                    f.module.effects(f.body, earlier).writes()
                        && aliases.mod_ref_at(f, earlier, place, iteration).writes()
                };
                if Some(earlier) == stop || writes() {
                    writer = Some(Writer::Inst(earlier));
                    break;
                }
            }
            match writer {
                Some(writer) if *found.get_or_insert(writer) != writer => return None,
                Some(_) => {}
                None => {
                    for above in f.predecessors(block).filter(|&it| seen.insert(it)) {
                        fuel.step()?;
                        pending.push((f.terminator(above)?, Iteration::Any));
                    }
                }
            }
        }
        found
    }

    pub(super) fn writer(&mut self, inst: Inst, place: MemoryLocation) -> Option<Writer> {
        self.walk_back(inst, place, None)
    }

    pub(super) fn writing_inst(&mut self, inst: Inst, place: MemoryLocation) -> Option<Inst> {
        if let Writer::Inst(writer) = self.writer(inst, place)? { Some(writer) } else { None }
    }

    pub(super) fn is_unchanged_between(
        &mut self,
        first: Inst,
        last: Inst,
        place: MemoryLocation,
    ) -> bool {
        self.walk_back(last, place, Some(first)) == Some(Writer::Inst(first))
    }

    /// Whether `place` is in an alloca that nothing has written when `inst` runs.
    pub(super) fn is_uninitialised(&mut self, inst: Inst, place: MemoryLocation) -> bool {
        let object = underlying_object(self.f.view(), place.pointer);
        matches!(self.f.definition(object), Some((Op::Alloca { .. }, _)))
            && self.writer(inst, place).is_some_and(|writer| match writer {
                Writer::Caller => true,
                Writer::Inst(it) => self.starts_lifetime_of(it, object),
            })
    }

    pub(super) fn starts_lifetime_of(&self, inst: Inst, object: Value) -> bool {
        let f = self.f.view();
        f.module.lifetime_marker(f.body, inst).is_some_and(|marker| {
            let whole = irpad_analysis::pointer::object_size(f, object);
            marker.is_start
                && decompose(f, marker.pointer) == (object, 0)
                && (marker.size.is_none() || marker.size >= whole)
        })
    }

    /// The instructions between two of one block.
    pub(super) fn between(&mut self, first: Inst, last: Inst) -> Option<Vec<Inst>> {
        self.fuel.start_walk();
        let mut found = Vec::new();
        for inst in
            self.f.preceding(last).take_while(|_| self.f.block_of(first) == self.f.block_of(last))
        {
            if inst == first {
                return Some(found);
            }
            self.fuel.step()?;
            found.push(inst);
        }
        None
    }

    pub(super) fn touches(&self, inst: Inst, place: MemoryLocation) -> bool {
        !self.aliases.mod_ref(self.f.view(), inst, place).is_empty()
    }

    pub(super) fn may_overlap(&self, a: MemoryLocation, b: MemoryLocation) -> bool {
        self.aliases.alias(self.f.view(), a, b) != AliasResult::No
    }

    /// How far `pointer` lies after `base`, if that is a constant.
    pub(super) fn distance(&self, base: Value, pointer: Value) -> Option<i64> {
        let [(first, from), (second, to)] = [base, pointer].map(|it| decompose(self.f.view(), it));
        to.checked_sub(from).filter(|_| first == second)
    }

    /// Whether the caller could see the memory of `pointer`, should one of `insts` unwind.
    pub(super) fn is_seen_on_unwind(&self, pointer: Value, insts: &[Inst]) -> bool {
        let f = self.f.view();
        let object = underlying_object(f, pointer);
        let is_lost = matches!(f.definition(object), Some((Op::Alloca { .. }, _)))
            || [AttrKind::ByVal, AttrKind::DeadOnUnwind]
                .iter()
                .any(|&it| value_attribute(f, object, it).is_some());
        !is_lost && insts.iter().any(|&it| f.module.effects(f.body, it).may_unwind())
    }

    /// The blocks from whose end a path leads to `inst`.
    pub(super) fn blocks_leading_to(&mut self, inst: Inst) -> Option<FxHashSet<Block>> {
        self.fuel.start_walk();
        let (mut pending, mut found) =
            (vec![self.f.block_at(Position::Before(inst))], FxHashSet::default());
        while let Some(block) = pending.pop() {
            for above in self.f.predecessors(block) {
                self.fuel.step()?;
                pending.extend(found.insert(above).then_some(above));
            }
        }
        Some(found)
    }
}
