//! What a loop carries from one iteration to the next, and what that may be at its cut.

use indexmap::IndexSet;
use irpad_ir::{ApInt, Body, Inst, Op, Value};
use rustc_hash::FxBuildHasher;

use super::cuts::{Assumption, Carried};
use super::state::Arrival;
use super::{Access, Encoder};
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::invariants::{COUNTER_WIDTH, CutId, Fact, Held, Member, Slot};
use crate::prove::memory::{Identity, Place, Provenance, Tag};
use crate::prove::scalar::Scalar;
use crate::prove::shape::{Cell, Kind};
use crate::prove::term::Term;

/// Of the constants that the function compares with, so many may bound a value.
const MAX_CONSTANTS: usize = 4;
/// Of the values that a loop compares an induction variable with, so many may bound it.
const MAX_BOUNDS: usize = 2;
const MAX_CHAIN: usize = 32;

/// What a loop does not change, and compares with a value that follows from a phi.
#[derive(PartialEq)]
pub struct Bound<'t> {
    pub phi: Inst,
    pub value: Scalar<'t>,
    pub is_signed: bool,
}

impl<'t> Encoder<'_, 't> {
    /// A part of an alloca that only the source has may have become a phi of the target.
    pub(super) fn note_cell(&mut self, place: Place<'t>, cell: Cell) {
        let object = self.shared.objects.find(place.object).filter(|_| self.side == Side::Source);
        if let Some(Identity::Local { is_paired: false, .. }) = object.map(|it| &it.identity)
            && let Some((local, range)) =
                place.constant_range(self.terms.int(64, cell.bytes().into()))
            && fits_a_phi(cell)
        {
            self.shared.invariants.add_cell(local, range.start, Cell { offset: 0, ..cell });
        }
    }

    /// So may the place of a store that LICM has promoted.
    pub(super) fn note_store(&mut self, store: Inst, access: Access<'t>, cell: Cell) {
        let loops = &self.shared.pairing.loops;
        if self.stack.len() == 1
            && fits_a_phi(cell)
            && let Some(pair) =
                loops.iter().position(|it| it.promoted[self.side as usize].contains(&store))
            && self.cuts.iter().all(|it| it.id.0 != pair)
        {
            let tag = self.shared.tags.without_scopes(access.tag);
            self.promoted.insert(store, (access.start, tag, cell));
        }
    }

    /// Of a slot in memory. A promoted store has run, so its tag holds of those bytes.
    pub(super) fn place_of(&self, slot: Slot) -> (Place<'t>, Tag) {
        match slot {
            Slot::Promoted(_, store) => (self.promoted[&store].0, self.promoted[&store].1),
            Slot::Cell { local, offset, .. } => {
                let object = self.shared.objects.numbered(local).expect("a local");
                let offset = object.extent.base.like(offset);
                (Place { object: object.provenance, offset }, Tag::NONE)
            }
            Slot::Lane(..) => unreachable!("a lane is not in memory"),
        }
    }

    /// The lanes and the bytes that the loop changes, with what they now hold.
    pub(super) fn slots(
        &mut self,
        id: CutId,
        body: &Body,
        carried: Carried,
        arrival: &Arrival<'t>,
    ) -> Result<Vec<Member<'t>>> {
        let mut slots = Vec::new();
        for (&(inst, _), lanes) in carried.iter().zip(&arrival.values).filter(|it| it.0.1) {
            let shape = self.shape(body.ty(inst))?;
            let lanes = shape.lanes().zip(lanes).enumerate();
            slots.extend(lanes.map(|(at, (cell, &lane))| {
                (Slot::Lane(self.side, inst, at), cell, Held::Lane(lane))
            }));
        }
        let mut stored = Vec::new();
        if self.side == Side::Source {
            let cells = self.shared.invariants.cells_written(id).into_iter();
            let cells = cells.filter(|it| self.state.lives.contains_key(&it.0));
            stored.extend(
                cells.map(|(local, offset, cell)| (Slot::Cell { local, offset, cell }, cell)),
            );
        }
        for store in &self.shared.pairing.loops[id.0].promoted[self.side as usize] {
            stored.extend(
                self.promoted.get(store).map(|it| (Slot::Promoted(self.side, *store), it.2)),
            );
        }
        for (slot, cell) in stored {
            let (place, tag) = self.place_of(slot);
            slots.push((slot, cell, Held::Bytes(self.read(place, cell.bytes(), tag)?)));
        }
        for (slot, cell, held) in &slots {
            self.shared.invariants.note_slot(id, *slot, *cell, held.origins());
        }
        Ok(slots)
    }

    /// The value of the target that stands for a slot.
    pub(super) fn leader_of(&mut self, id: CutId, slot: Slot) -> Option<Scalar<'t>> {
        let class = self.invariant(id).class_of(slot);
        self.shared.values_at_cuts.get(&(id, class)).copied()
    }

    /// The facts that have not been refuted, about the slots that no other stands for.
    pub(super) fn candidates(
        &mut self,
        id: CutId,
        slots: &[Member<'t>],
        body: &Body,
        bounds: &[Bound<'t>],
    ) -> Vec<Assumption<'t>> {
        let (mut all, mut led) = (Vec::new(), Vec::new());
        for &(slot, cell, ref held) in slots {
            let class = self.invariant(id).class_of(slot);
            if self.leader_of(id, slot).is_some() || led.contains(&class) {
                continue;
            }
            let mut facts = match slot {
                Slot::Lane(Side::Target, ..) => vec![Fact::NotPoison, Fact::NotUndef],
                Slot::Promoted(..) => continue,
                _ if self.invariant(id).step_of(slot).is_some() => Vec::new(),
                _ => vec![Fact::Unchanged],
            };
            led.extend((self.side == Side::Target).then_some(class));
            if let Held::Lane(_) = held {
                facts.extend(class.is_pointer.then_some(Fact::SameObject));
                facts.extend(self.ranges(id, slot, cell, body, bounds));
            }
            for fact in facts.into_iter().filter(|&it| !self.invariant(id).is_refuted(slot, it)) {
                let other = match fact {
                    Fact::Ordered { bound: Some(at), .. } => Held::Lane(bounds[at].value),
                    _ => held.clone(),
                };
                all.push((slot, fact, other));
            }
        }
        all
    }

    fn ranges(
        &mut self,
        id: CutId,
        slot: Slot,
        cell: Cell,
        body: &Body,
        bounds: &[Bound<'t>],
    ) -> Vec<Fact> {
        if !self.shared.setting.has_ranges() || matches!(cell.kind, Kind::Float(_)) {
            return Vec::new();
        }
        if let (Some(step), Slot::Lane(_, inst, _)) = (self.invariant(id).step_of(slot), slot) {
            let is_own = |it: &Bound| {
                Some(it.phi) == phi_behind(body, inst.into()) && it.value.bits.width() == cell.width
            };
            let bounds = bounds.iter().enumerate().filter(|it| is_own(it.1)).take(MAX_BOUNDS);
            return Fact::of_counter(step, cell.width, bounds.map(|(at, it)| (at, it.is_signed)));
        }
        self.terms.budget.spend(body.all_insts().count() as u64);
        let compared = |inst| match (body.op(inst), body.operands(inst)) {
            (Op::ICmp(_), &[_, bound]) | (Op::Switch, &[.., bound, _]) => bound.as_const(),
            _ => None,
        };
        let constants = (body.all_insts().filter_map(|it| self.module.as_int(compared(it)?)))
            .filter(|it| cell.kind == Kind::Int && it.width() == cell.width && !it.is_zero())
            .filter_map(|it| it.to_u64());
        let constants = constants.collect::<IndexSet<_, FxBuildHasher>>();
        Fact::of_value(cell.width, &Vec::from_iter(constants.into_iter().take(MAX_CONSTANTS)))
    }

    /// `None` for bytes of which nothing is known.
    pub(super) fn value_at_cut(
        &mut self,
        id: CutId,
        &(slot, cell, ref entry): &Member<'t>,
        facts: &[Assumption<'t>],
    ) -> Option<Held<'t>> {
        let is_assumed = |fact| facts.iter().any(|it| (it.0, it.1) == (slot, fact));
        let mut value = match (self.leader_of(id, slot), entry) {
            (Some(value), _) => value,
            _ if is_assumed(Fact::Unchanged) => return Some(entry.clone()),
            (None, Held::Bytes(_)) => return None,
            (None, &Held::Lane(entry)) => {
                let mut value = self.any_value(id, slot, cell, entry, is_assumed(Fact::SameObject));
                if !is_assumed(Fact::NotPoison) {
                    value.poison = self.terms.variable(1).as_detail();
                }
                if self.side == Side::Target {
                    if !is_assumed(Fact::NotUndef) {
                        value.undef = self.terms.variable(cell.width).as_detail();
                    }
                    let class = self.invariant(id).class_of(slot);
                    self.shared.values_at_cuts.insert((id, class), value);
                }
                value
            }
        };
        value.provenance.origins = self.invariant(id).origins_of(slot);
        Some(Held::Lane(value))
    }

    /// What the next iteration must show of an induction variable that now has this `value`.
    pub(super) fn steps(
        &mut self,
        id: CutId,
        &(slot, cell, ref entry): &Member<'t>,
        value: Scalar<'t>,
    ) -> Vec<Assumption<'t>> {
        let (Some(step), Held::Lane(entry)) = (self.invariant(id).step_of(slot), entry) else {
            return Vec::new();
        };
        let (mut facts, exactly) = (vec![Fact::Steps(step)], Fact::StepsWithoutWrap(step));
        if self.leader_of(id, slot).is_none()
            && cell.width < COUNTER_WIDTH
            && !self.invariant(id).is_refuted(slot, exactly)
        {
            let wide = self.counted(id, entry.bits.resize_signed(COUNTER_WIDTH), step);
            let holds = value.poison | value.bits.resize_signed(COUNTER_WIDTH).equals(wide);
            self.assume_at_cut(id, slot, exactly, holds);
            facts.push(exactly);
        }
        facts.into_iter().map(|fact| (slot, fact, Held::Lane(value))).collect()
    }

    fn counted(&self, id: CutId, start: Term<'t>, step: i64) -> Term<'t> {
        let step = self.terms.constant(ApInt::from_i64(start.width(), step));
        start + self.named(id, "counter", COUNTER_WIDTH).resize(start.width()) * step
    }

    fn any_value(
        &mut self,
        id: CutId,
        slot: Slot,
        cell: Cell,
        entry: Scalar<'t>,
        is_same_object: bool,
    ) -> Scalar<'t> {
        let step = self.invariant(id).step_of(slot);
        let counted = step.map(|step| self.counted(id, entry.bits, step));
        let bits = self.terms.variable(cell.width);
        let Kind::Pointer { space } = cell.kind else {
            return Scalar::defined(counted.unwrap_or(bits));
        };
        let origins = self.invariant(id).origins_of(slot);
        let object = match is_same_object {
            true => Provenance { origins, ..entry.provenance },
            false => Provenance::any(origins, self.terms.variable(Provenance::WIDTH)),
        };
        let anywhere = || self.shared.objects.extent(object, space, cell.width).base + bits;
        Scalar::pointer(counted.unwrap_or_else(anywhere), object)
    }
}

fn fits_a_phi(cell: Cell) -> bool {
    cell.lanes == 1 && cell.width.is_multiple_of(8)
}

/// The phi that a value is a constant away from.
pub fn phi_behind(body: &Body, value: Value) -> Option<Inst> {
    let base = |&inst: &Inst| match (body.op(inst), body.operands(inst)) {
        (Op::Binary(_) | Op::Gep { .. }, &[base, Value::Const(_)]) => base.as_inst(),
        _ => None,
    };
    let chain = std::iter::successors(value.as_inst(), base);
    chain.take(MAX_CHAIN).find(|&it| body.op(it) == Op::Phi)
}
