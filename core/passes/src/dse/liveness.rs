//! Follows the bytes of one write forwards, along every path, until they are read or gone.

use std::ops::Range;

use irpad_analysis::alias::{AliasAnalysis, AliasResult, Iteration, MemoryLocation};
use irpad_analysis::memory::{Fuel, is_fixed_before, is_plain_access};
use irpad_analysis::pointer::value_attribute;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, CastOp, DomTree, Editor, Inst, Op, Use, Value};
use rustc_hash::FxHashMap;

use super::accesses::{Access, Accesses, Extent, Read};

pub struct LiveBytes {
    /// The offsets between which bytes may be read, if any may.
    pub needed: Option<Range<u64>>,
    pub killer: Option<Killer>,
}

#[derive(Clone, Copy)]
pub enum Killer {
    Write(Inst),
    /// A `free` or the end of a lifetime.
    End(Inst),
}

/// A set of the equal parts that a write is cut into: single bytes, unless it is long.
type Parts = u128;

/// The write that is being followed.
struct Candidate {
    inst: Inst,
    extent: Extent,
    part_size: u64,
    all: Parts,
    /// Nobody can read it once the function is left.
    is_local: bool,
}

pub struct Liveness<'a> {
    dominators: &'a DomTree,
    aliases: &'a AliasAnalysis,
    fuel: Fuel,
    is_write_only: FxHashMap<Value, bool>,
    /// The parts that have entered a block, within the write's iteration or not.
    seen: FxHashMap<(Block, bool), Parts>,
    paths: Vec<(Block, Option<usize>, Parts, Iteration)>,
}

impl<'a> Liveness<'a> {
    pub fn new(dominators: &'a DomTree, aliases: &'a AliasAnalysis) -> Self {
        let (fuel, is_write_only, seen, paths) = Default::default();
        Self { dominators, aliases, fuel, is_write_only, seen, paths }
    }

    /// `None` if the write must stay as it is.
    pub fn live_bytes(
        &mut self,
        f: &Editor,
        accesses: &Accesses,
        number: usize,
        extent: Extent,
    ) -> Option<LiveBytes> {
        let candidate = self.candidate(f, accesses[number].inst, extent);
        let object = extent.object;
        let mut is_write_only =
            || *self.is_write_only.entry(object).or_insert_with(|| is_only_written(f, object));
        if extent.location.size == Some(0) || candidate.is_local && is_write_only() {
            return Some(LiveBytes { needed: None, killer: None });
        }
        let (needed, killer) = self.walk(f, accesses, accesses.next(number), &candidate)?;
        // An endless loop overwrites nothing.
        (candidate.is_local || killer.is_some())
            .then(|| LiveBytes { needed: candidate.hull(needed), killer })
    }

    fn candidate(&self, f: &Editor, inst: Inst, extent: Extent) -> Candidate {
        let object = extent.object;
        let is_local = match f.definition(object) {
            Some((Op::Alloca { .. }, _)) => true,
            Some(_) => !self.aliases.escapes(f.view(), object),
            None => value_attribute(f.view(), object, AttrKind::ByVal).is_some(),
        };
        let size = extent.location.size.unwrap_or(1).max(1);
        let part_size = size.div_ceil(Parts::BITS.into()).next_power_of_two();
        Candidate { inst, extent, part_size, all: parts(0..size.div_ceil(part_size)), is_local }
    }

    /// The parts that may be read, and the first thing found to end some of the others.
    fn walk(
        &mut self,
        f: &Editor,
        accesses: &Accesses,
        start: Option<usize>,
        candidate: &Candidate,
    ) -> Option<(Parts, Option<Killer>)> {
        let home = f.block_of(candidate.inst)?;
        let can_shorten = !matches!(f.op(candidate.inst), Op::Store(_));
        let (mut needed, mut killer) = (0, None);
        self.fuel.start_walk();
        self.seen.clear();
        self.paths.clear();
        self.paths.push((home, start, candidate.all, Iteration::Same));
        while let Some((block, mut next, mut live, iteration)) = self.paths.pop() {
            while let Some(number) = next.filter(|_| live & !needed != 0) {
                self.fuel.step()?;
                let access = &accesses[number];
                needed |= live & self.parts_read(f, access, candidate, iteration);
                if needed == candidate.all || needed != 0 && !can_shorten {
                    return None;
                }
                let killed = live & self.parts_killed(f, access, candidate, iteration);
                if killed != 0 && access.inst != candidate.inst {
                    let is_write = access.is_optional;
                    killer.get_or_insert(if is_write { Killer::Write } else { Killer::End }(
                        access.inst,
                    ));
                }
                (live, next) = (live & !killed, accesses.next(number));
            }
            for target in f.successors(block).take_while(|_| live & !needed != 0) {
                self.fuel.step()?;
                let is_same = iteration == Iteration::Same
                    && !(self.dominators.dominates(target, home)
                        && self.moves(f, candidate, target));
                let seen = self.seen.entry((target, is_same)).or_default();
                let iteration = if is_same { Iteration::Same } else { Iteration::Any };
                if live & !*seen != 0 {
                    self.paths.push((target, accesses.first(target), live & !*seen, iteration));
                    *seen |= live;
                }
            }
        }
        Some((needed, killer))
    }

    /// Whether the write's operands may name other bytes once `header` is entered again.
    fn moves(&self, f: &Editor, candidate: &Candidate, header: Block) -> bool {
        let mut operands = candidate.extent.length.into_iter().chain([candidate.extent.base]);
        operands.any(|operand| !is_fixed_before(f.view(), self.dominators, operand, header))
    }

    fn parts_read(
        &self,
        f: &Editor,
        access: &Access,
        candidate: &Candidate,
        iteration: Iteration,
    ) -> Parts {
        let location = candidate.extent.location;
        if f.block_of(access.inst).is_none() || candidate.is_ended_by(f, access, iteration) {
            return 0;
        }
        let is_read = match &access.read {
            _ if access.may_leave && !candidate.is_local => return candidate.all,
            Read::Nothing => false,
            Read::Only(read) => match candidate.overlap(f, read, iteration) {
                Some(bytes) => return candidate.touched_by(bytes),
                None => {
                    self.aliases.alias_at(f.view(), read.location, location, iteration)
                        != AliasResult::No
                }
            },
            Read::Unknown => {
                self.aliases.mod_ref_at(f.view(), access.inst, location, iteration).reads()
            }
        };
        let is_apart =
            || self.aliases.are_tagged_apart(f.view(), access.inst, candidate.inst, Iteration::Any);
        if is_read && !is_apart() { candidate.all } else { 0 }
    }

    fn parts_killed(
        &self,
        f: &Editor,
        access: &Access,
        candidate: &Candidate,
        at: Iteration,
    ) -> Parts {
        if candidate.is_ended_by(f, access, at) {
            return candidate.all;
        }
        let own = &candidate.extent;
        let Some(write) = &access.write else { return 0 };
        if let Some(bytes) = candidate.overlap(f, write, at) {
            return candidate.covered_by(bytes);
        }
        let starts_alike = || {
            let [a, b] = [own, write].map(|it| MemoryLocation { size: Some(1), ..it.location });
            self.aliases.alias_at(f.view(), a, b, at) == AliasResult::Must
        };
        let is_as_long = match own.location.size {
            Some(size) => write.location.size >= Some(size),
            None => own.length.is_some() && own.length == write.length && at == Iteration::Same,
        };
        let covers = write.object == own.object
            && (at.agrees_on(f.view(), own.object) && write.is_whole_object(f)
                || is_as_long && starts_alike());
        if covers { candidate.all } else { 0 }
    }
}

impl Candidate {
    fn is_ended_by(&self, f: &Editor, access: &Access, iteration: Iteration) -> bool {
        access.ends == Some(self.extent.object) && iteration.agrees_on(f.view(), self.extent.object)
    }

    /// Which of its bytes `other` has too, if that is known exactly.
    fn overlap(&self, f: &Editor, other: &Extent, iteration: Iteration) -> Option<Range<u64>> {
        let own = &self.extent;
        if own.base != other.base || !iteration.agrees_on(f.view(), own.base) {
            return None;
        }
        let start = i128::from(other.offset) - i128::from(own.offset);
        let (size, end) = (own.location.size?, start + i128::from(other.location.size?));
        let clamp = |offset: i128| offset.clamp(0, size.into()) as u64;
        Some(clamp(start)..clamp(end))
    }

    fn touched_by(&self, bytes: Range<u64>) -> Parts {
        if bytes.is_empty() {
            return 0;
        }
        parts(bytes.start / self.part_size..bytes.end.div_ceil(self.part_size))
    }

    fn covered_by(&self, bytes: Range<u64>) -> Parts {
        // The last part may be a short one.
        let is_to_end = Some(bytes.end) == self.extent.location.size;
        let end =
            if is_to_end { bytes.end.div_ceil(self.part_size) } else { bytes.end / self.part_size };
        parts(bytes.start.div_ceil(self.part_size)..end)
    }

    fn hull(&self, set: Parts) -> Option<Range<u64>> {
        let offset = |part: u32| self.part_size.saturating_mul(part.into());
        (set != 0).then(|| offset(set.trailing_zeros())..offset(Parts::BITS - set.leading_zeros()))
    }
}

fn parts(range: Range<u64>) -> Parts {
    if range.is_empty() {
        return 0;
    }
    Parts::MAX >> (u64::from(Parts::BITS) - (range.end - range.start)) << range.start
}

/// Whether the address of `object` serves for nothing but writes. This holds at any distance,
/// where a walk would give up.
fn is_only_written(f: &Editor, object: Value) -> bool {
    let mut addresses = vec![object];
    while let Some(address) = addresses.pop() {
        for Use { user, index } in f.uses(address) {
            let is_written = match f.op(user) {
                Op::Gep { .. } | Op::Cast(CastOp::Bitcast) => {
                    addresses.push(user.into());
                    true
                }
                op @ Op::Store(_) => index == 1 && is_plain_access(op),
                _ => {
                    f.module.lifetime_marker(f, user).is_some()
                        || index == 1 && f.module.memory_intrinsic(f, user).is_some()
                }
            };
            if !is_written {
                return false;
            }
        }
    }
    true
}
