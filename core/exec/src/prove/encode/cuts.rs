//! A loop that is cut is run once, from any state that its [`Invariant`] allows. The paths that come
//! to the cut, from outside or from that iteration, are kept so that the invariant can be checked.

use std::rc::Rc;

use irpad_analysis::pointer::decompose;
use irpad_ir::{BinaryOp, Body, Inst, Op};

use super::Encoder;
use super::access::bytes_of;
use super::state::{Arrival, COUNT_WIDTH, State};
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::invariants::{CutId, Derivation, Edge, Fact, Held, Invariant, Slot};
use crate::prove::memory::{Change, Identity, Origins, Place, Provenance, Tag, Writer};
use crate::prove::scalar::Scalar;
use crate::prove::shape::{Cell, Kind};
use crate::prove::term::Term;

/// A cut whose iteration is being run.
pub struct OpenCut<'t> {
    pub id: CutId,
    /// The state at the start of the iteration.
    start: State<'t>,
    /// What is assumed of each slot, with the value that it had before the loop.
    facts: Vec<(Slot, Fact, Held<'t>)>,
}

/// The instructions whose values come to a cut, and whether each belongs to the loop.
pub type Carried<'a> = &'a [(Inst, bool)];

impl<'t> Encoder<'_, 't> {
    /// Turns the paths that enter a loop into the start of any iteration.
    pub(super) fn open_cut(
        &mut self,
        pair: usize,
        body: &Body,
        carried: Carried,
        bounds: &[Scalar<'t>],
        arrival: &mut Arrival<'t>,
    ) -> Result<()> {
        let instance =
            self.behaviour.edges.iter().filter(|it| it.cut.0 == pair && it.is_entry).count();
        let id = (pair, instance);
        self.state = arrival.state.clone();
        let slots = self.slots(id, body, carried, arrival)?;
        let (mut assumed, mut facts) = (self.state.reach, Vec::new());
        for (slot, cell, held) in slots.iter().filter(|it| !matches!(it.0, Slot::Derived(..))) {
            let candidates = self.candidates(id, *slot, held, body);
            facts.extend(candidates.into_iter().map(|fact| (*slot, fact, held.clone())));
            for (index, &bound) in
                bounds.iter().enumerate().filter(|it| it.1.bits.width() == cell.width)
            {
                let open = Fact::within(index)
                    .into_iter()
                    .filter(|&it| !self.invariant(id).is_refuted(*slot, it));
                facts.extend(open.map(|fact| (*slot, fact, Held::Lane(bound))));
            }
        }
        self.add_edge(id, true, &slots, &facts);
        assumed &= self.forget_state(id);
        for (slot, cell, held) in slots {
            let index = |inst| carried.iter().position(|it| it.0 == inst).expect("it is carried");
            if let Slot::Derived(inst, derivation) = slot {
                let class = self.invariant(id).class_of(slot);
                let value = derivation.of(arrival.values[index(inst)][0]);
                let leader = *self.shared.values_at_cuts.entry((id, class)).or_insert(value);
                assumed &= value.is_refined_by(leader);
                continue;
            }
            let Some(value) = self.value_at_cut(id, slot, cell, &held, &facts) else { continue };
            let own = facts.iter().filter(|it| it.0 == slot);
            assumed &= self.terms.all(own.map(|(_, fact, entry)| fact.holds(&value, entry)));
            match (slot, value) {
                (Slot::Lane(_, inst, lane), Held::Lane(value)) => {
                    arrival.values[index(inst)][lane] = value;
                }
                (Slot::Cell { local, offset, .. }, value) => {
                    let bytes = value.into_bytes(|lane| bytes_of(self.module, cell, &[lane]));
                    let change = Change::Write(self.place_of(local, offset), bytes);
                    self.state.memory =
                        self.shared.history.after(self.state.memory, change, Tag::NONE);
                }
                _ => unreachable!("a lane holds a lane"),
            }
        }
        // Where this is false the run ends here, so nothing that is assumed can prove itself.
        self.state.reach = self.named(id, "iteration", 1);
        self.shared.assumptions.push(self.state.reach.implies(assumed));
        arrival.state = self.state.clone();
        self.cuts.push(OpenCut { id, start: self.state.clone(), facts });
        self.shared.choices.region = Some(id);
        Ok(())
    }

    /// Ends the paths that would begin another iteration.
    pub(super) fn reach_cut_again(
        &mut self,
        body: &Body,
        carried: Carried,
        arrival: &Arrival<'t>,
    ) -> Result<()> {
        let OpenCut { id, ref start, ref facts } = *self.cuts.last().expect("the cut is open");
        let (start, facts) = (start.clone(), facts.clone());
        self.state = arrival.state.clone();
        let (side, now) = (self.side as usize, &self.state);
        let invariants = &mut self.shared.invariants;
        invariants.grow(id, |it| &mut it.escapes[side], |it| it.union(now.escapes));
        invariants.grow(id, |it| &mut it.has_events, |it| it || now.events != start.events);
        for (&number, _) in start.lives.iter().filter(|it| now.lives.get(it.0) != Some(it.1)) {
            let local = self.shared.objects.numbered(number).expect("a local").provenance.origins;
            invariants.grow(id, |it| &mut it.changing_lives, |it| it | local);
        }
        let slots = self.slots(id, body, carried, arrival)?;
        self.add_edge(id, false, &slots, &facts);
        Ok(())
    }

    pub(super) fn close_cut(&mut self) {
        self.cuts.pop();
        self.shared.choices.region = self.cuts.last().map(|it| it.id);
    }

    /// Tells the loops around a change of it.
    pub(super) fn note_writer(&mut self, change: &Change<'t>, tag: Tag, stored: Origins) {
        if self.cuts.is_empty() {
            return;
        }
        let range = change.span().and_then(|(to, length)| to.constant_range(length));
        let writer = Writer {
            origins: change.origins(),
            range,
            tag: self.shared.tags.without_scopes(tag),
            stored,
        };
        for cut in &self.cuts {
            self.shared.invariants.add_writer(cut.id, self.side, &writer);
        }
    }

    /// A part of an alloca that only the source has may have become a phi of the target.
    pub(super) fn note_cell(&mut self, place: Place<'t>, cell: Cell) {
        let object = self.shared.objects.find(place.object).filter(|_| self.side == Side::Source);
        if let Some(Identity::Local { is_paired: false, .. }) = object.map(|it| &it.identity)
            && let Some((local, range)) =
                place.constant_range(self.terms.int(64, cell.bytes().into()))
            && cell.lanes == 1
            && cell.width.is_multiple_of(8)
        {
            self.shared.invariants.add_cell(local, range.start, Cell { offset: 0, ..cell });
        }
    }

    fn invariant(&mut self, id: CutId) -> &mut Invariant {
        self.shared.invariants.of(id)
    }

    /// A variable that is the same in both functions.
    fn named(&self, id: CutId, name: impl std::fmt::Debug, width: u32) -> Term<'t> {
        self.terms.apply(&format!("{name:?} at {id:?}"), &[self.terms.bool(false)], width)
    }

    fn place_of(&self, local: usize, offset: u64) -> Place<'t> {
        let object = self.shared.objects.numbered(local).expect("a local");
        Place { object: object.provenance, offset: object.extent.base.like(offset) }
    }

    /// The lanes and the cells that the loop changes, with what they now hold.
    fn slots(
        &mut self,
        id: CutId,
        body: &Body,
        carried: Carried,
        arrival: &Arrival<'t>,
    ) -> Result<Vec<(Slot, Cell, Held<'t>)>> {
        let mut slots = Vec::new();
        for (&(inst, _), lanes) in carried.iter().zip(&arrival.values).filter(|it| it.0.1) {
            let shape = self.shape(body.ty(inst))?;
            let lanes = shape.lanes().zip(lanes).enumerate();
            slots.extend(lanes.map(|(at, (cell, &lane))| {
                (Slot::Lane(self.side, inst, at), cell, Held::Lane(lane))
            }));
        }
        if self.side == Side::Target && self.shared.setting.has_ranges {
            slots.extend(self.derived_slots(body, &slots));
        }
        let cells = if self.side == Side::Source {
            self.shared.invariants.cells_written(id)
        } else {
            Vec::new()
        };
        for (local, offset, cell) in cells {
            if self.state.lives.contains_key(&local) {
                let bytes = self.read(self.place_of(local, offset), cell.bytes(), Tag::NONE)?;
                slots.push((Slot::Cell { local, offset, cell }, cell, Held::Bytes(bytes)));
            }
        }
        for (slot, cell, held) in &slots {
            self.shared.invariants.note_slot(id, *slot, *cell, held.origins());
        }
        Ok(slots)
    }

    /// They come after the slots that they follow from, and so lead a class only where none does.
    fn derived_slots(
        &self,
        body: &Body,
        slots: &[(Slot, Cell, Held<'t>)],
    ) -> Vec<(Slot, Cell, Held<'t>)> {
        let (f, mut derived) = (self.module.view(self.stack[0].function), Vec::new());
        for (slot, cell, held) in slots.iter().filter(|it| it.1.lanes == 1) {
            let (&Slot::Lane(_, inst, 0), &Held::Lane(scalar)) = (slot, held) else { continue };
            let step = |user: Inst| match (body.op(user), body.operands(user)) {
                (Op::Binary(BinaryOp::Add), &[_, step]) => {
                    self.module.as_int(step.as_const()?)?.to_i64()
                }
                (Op::Gep { .. }, _) => Some(decompose(f, user.into()).1),
                _ => None,
            };
            let step =
                body.uses(inst.into()).find_map(|it| step(it.user).filter(|&step| step != 0));
            let steps = step.into_iter().flat_map(|step| [step, step.wrapping_neg()]);
            let is_wide = cell.width == 64 && !matches!(cell.kind, Kind::Pointer { .. });
            for derivation in
                steps.map(Derivation::Plus).chain(is_wide.then_some(Derivation::Truncated(32)))
            {
                let value = derivation.of(scalar);
                let cell = Cell { width: value.bits.width(), ..*cell };
                derived.push((Slot::Derived(inst, derivation), cell, Held::Lane(value)));
            }
        }
        derived
    }

    fn add_edge(
        &mut self,
        cut: CutId,
        is_entry: bool,
        slots: &[(Slot, Cell, Held<'t>)],
        facts: &[(Slot, Fact, Held<'t>)],
    ) {
        let check = |(slot, fact, entry): &(Slot, Fact, Held<'t>)| {
            let now = slots.iter().find(|it| it.0 == *slot)?;
            Some((*slot, *fact, fact.holds(&now.2, entry)))
        };
        let facts = facts.iter().filter_map(check).collect();
        self.behaviour.edges.push(Edge {
            cut,
            is_entry,
            state: self.state.clone(),
            slots: slots.into(),
            facts,
        });
    }

    /// The facts about a slot that have not been refuted.
    fn candidates(&mut self, id: CutId, slot: Slot, held: &Held<'t>, body: &Body) -> Vec<Fact> {
        let (module, class) = (self.module, self.invariant(id).class_of(slot));
        let mut facts = match (self.side, held) {
            (Side::Target, Held::Lane(lane)) => {
                let mut facts = vec![Fact::NotPoison, Fact::NotUndef];
                facts.extend(class.is_pointer.then_some(Fact::SameObject));
                if self.shared.setting.has_ranges {
                    self.terms.budget.spend(body.all_insts().count() as u64);
                    let comparisons =
                        body.all_insts().filter(|&it| matches!(body.op(it), Op::ICmp(_)));
                    let bounds = comparisons
                        .filter_map(|it| module.as_int(body.operands(it)[1].as_const()?));
                    facts.extend(Fact::ranges(
                        class,
                        bounds
                            .filter(|it| it.width() == lane.bits.width())
                            .filter_map(|it| it.to_u64()),
                    ));
                }
                facts
            }
            _ if self.shared.values_at_cuts.contains_key(&(id, class)) => Vec::new(),
            _ => vec![Fact::Unchanged],
        };
        facts.retain(|&fact| !self.invariant(id).is_refuted(slot, fact));
        facts
    }

    /// Forgets what the iterations may have changed. Gives what still holds.
    fn forget_state(&mut self, id: CutId) -> Term<'t> {
        let (side, invariant) = (self.side as usize, self.shared.invariants.of(id));
        let (writers, escapes) = (Rc::from(&invariant.writers[side][..]), invariant.escapes[side]);
        let (has_events, changing_lives) = (invariant.has_events, invariant.changing_lives);
        let key = self.terms.int(32, (id.0 << 16 | id.1) as u64);
        self.state.memory = self.shared.history.after(
            self.state.memory,
            Change::Iterations { key, writers },
            Tag::NONE,
        );
        self.state.escapes = self.state.escapes.union(escapes);
        let locals =
            self.shared.objects.locals().filter(|it| it.provenance.origins.meets(changing_lives));
        for number in locals.filter_map(|it| it.provenance.number()).collect::<Vec<_>>() {
            let is_alive = self.named(id, number, 1);
            Rc::make_mut(&mut self.state.lives).entry(number).and_modify(|it| *it = is_alive);
        }
        if !has_events {
            return self.terms.bool(true);
        }
        // Only the order of the numbers matters, so they can be kept from wrapping.
        let [events, freeing] = ["events", "freeing events"]
            .map(|name| self.named(id, name, COUNT_WIDTH - 1).resize(COUNT_WIDTH));
        let have_grown =
            self.state.events.resize(COUNT_WIDTH - 1).resize(COUNT_WIDTH).at_most(events)
                & freeing.at_most(events);
        (self.state.events, self.state.freeing_events) = (events, freeing);
        have_grown
    }

    /// `None` for a cell of which nothing is known.
    fn value_at_cut(
        &mut self,
        id: CutId,
        slot: Slot,
        cell: Cell,
        entry: &Held<'t>,
        facts: &[(Slot, Fact, Held<'t>)],
    ) -> Option<Held<'t>> {
        let invariant = self.shared.invariants.of(id);
        let (class, origins) = (invariant.class_of(slot), invariant.origins_of(slot));
        let assumed = |wanted| {
            facts
                .iter()
                .find(|it| it.1 == wanted && invariant.class_of(it.0) == class)
                .map(|it| it.2.clone())
        };
        let (is_defined, is_settled, same_object) =
            (assumed(Fact::NotPoison), assumed(Fact::NotUndef), assumed(Fact::SameObject));
        let mut value = match self.shared.values_at_cuts.get(&(id, class)) {
            Some(&value) => value,
            None if facts.iter().any(|it| (it.0, it.1) == (slot, Fact::Unchanged)) => {
                return Some(entry.clone());
            }
            None if matches!(slot, Slot::Cell { .. }) => return None,
            None => {
                let mut value = self.any_value(cell, origins, same_object);
                if is_defined.is_none() {
                    value.poison = self.terms.variable(1);
                }
                if self.side == Side::Target {
                    if is_settled.is_none() {
                        value.undef = self.terms.variable(cell.width);
                    }
                    self.shared.values_at_cuts.insert((id, class), value);
                }
                value
            }
        };
        value.provenance.origins = origins;
        Some(Held::Lane(value))
    }

    fn any_value(
        &mut self,
        cell: Cell,
        origins: Origins,
        same_object: Option<Held<'t>>,
    ) -> Scalar<'t> {
        let bits = self.terms.variable(cell.width);
        let Kind::Pointer { space } = cell.kind else { return Scalar::defined(bits) };
        let object = match same_object {
            Some(Held::Lane(entry)) => Provenance { origins, ..entry.provenance },
            _ => Provenance::any(origins, self.terms.variable(Provenance::WIDTH)),
        };
        Scalar::pointer(self.shared.objects.extent(object, space, cell.width).base + bits, object)
    }
}
