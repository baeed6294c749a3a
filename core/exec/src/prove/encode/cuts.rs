//! A loop that is cut is run once, from any state that its [`Invariant`] allows. The paths that come
//! to the cut, from outside or from that iteration, are kept so that the invariant can be checked.

use std::rc::Rc;

use irpad_ir::{Body, Inst};

use super::Encoder;
use super::access::bytes_of;
use super::slots::Bound;
use super::state::{Arrival, COUNT_WIDTH, State};
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::invariants::{
    COUNTER_WIDTH, Claim, CutId, Edge, Fact, Held, Invariant, Member, Slot,
};
use crate::prove::memory::{Change, Origins, Tag, Writer};
use crate::prove::scalar::Scalar;
use crate::prove::term::Term;

/// A cut whose iteration is being run.
pub struct OpenCut<'t> {
    pub id: CutId,
    /// All that is assumed in the iteration, and in those of the loops around it.
    pub context: Term<'t>,
    /// The state at the start of the iteration.
    start: State<'t>,
    values: Vec<(Slot, Scalar<'t>)>,
    facts: Vec<Assumption<'t>>,
}

/// A fact about a slot, with the value that it relates to.
pub type Assumption<'t> = (Slot, Fact, Held<'t>);

/// The instructions whose values come to a cut, and whether each belongs to the loop.
pub type Carried<'a> = &'a [(Inst, bool)];

impl<'t> Encoder<'_, 't> {
    /// The cut that this pair of loops would open next.
    pub(super) fn next_cut(&self, pair: usize) -> CutId {
        (pair, self.behaviour.edges.iter().filter(|it| it.cut.0 == pair && it.is_entry).count())
    }

    /// Turns the paths that enter a loop into the start of any iteration.
    pub(super) fn open_cut(
        &mut self,
        id: CutId,
        body: &Body,
        carried: Carried,
        bounds: &[Bound<'t>],
        arrival: &mut Arrival<'t>,
    ) -> Result<()> {
        self.state = arrival.state.clone();
        let (entry, slots) = (self.state.reach, self.slots(id, body, carried, arrival)?);
        let mut facts = self.candidates(id, &slots, body, bounds);
        self.add_edge(id, true, &slots, &facts);
        let assumed = entry & self.forget_state(id);
        let iteration = self.iteration(id);
        let mut values = Vec::new();
        for member @ &(slot, cell, _) in &slots {
            let Some(value) = self.value_at_cut(id, member, &facts) else { continue };
            for (_, fact, other) in facts.iter().filter(|it| it.0 == slot) {
                self.assume_at_cut(id, slot, *fact, fact.holds(&value, other));
            }
            if let (Slot::Lane(_, inst, lane), &Held::Lane(value)) = (slot, &value) {
                let index = carried.iter().position(|it| it.0 == inst).expect("it is carried");
                arrival.values[index][lane] = value;
                values.push((slot, value));
                facts.extend(self.steps(id, member, value));
            } else {
                let bytes = value.into_bytes(|lane| bytes_of(self.module, cell, &[lane]));
                let (place, tag) = self.place_of(slot);
                self.state.memory =
                    self.shared.history.after(self.state.memory, Change::Write(place, bytes), tag);
            }
        }
        if self.shared.pairing.loops[id.0].is_deleted() {
            self.behaviour.unfinished.push(entry & !iteration);
        }
        self.state.reach = iteration;
        self.shared.assumptions.push(iteration.implies(assumed));
        self.shared.sweeper.suppose(iteration.implies(assumed));
        arrival.state = self.state.clone();
        let claims = self.shared.claims.iter().filter(|it| it.cut == id).map(|it| it.holds);
        let context = self.context() & entry & self.terms.all(claims);
        self.cuts.push(OpenCut { id, context, start: self.state.clone(), values, facts });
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
        let OpenCut { id, ref start, ref facts, ref values, .. } =
            *self.cuts.last().expect("the cut is open");
        let (start, facts, values) = (start.clone(), facts.clone(), values.clone());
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
        for (slot, _, held) in slots.iter().filter(|_| self.shared.setting.has_ranges()) {
            if let (Held::Lane(now), Some((_, old))) =
                (held, values.iter().find(|it| it.0 == *slot))
            {
                let step =
                    now.bits.distance_from(old.bits).filter(|it| it.width() <= COUNTER_WIDTH);
                let step = step.and_then(|it| it.to_i64()).filter(|&it| it != 0);
                self.shared.invariants.note_step(id, *slot, step);
            }
        }
        if self.shared.pairing.loops[id.0].is_deleted() {
            self.behaviour.unfinished.push(self.state.reach);
        }
        self.add_edge(id, false, &slots, &facts);
        Ok(())
    }

    /// Where this is false the run ends at the cut, so nothing that is assumed can prove itself.
    fn iteration(&self, id: CutId) -> Term<'t> {
        !self.named(id, "no iteration", 1)
    }

    pub(super) fn assume_at_cut(&mut self, cut: CutId, slot: Slot, fact: Fact, holds: Term<'t>) {
        let holds = self.iteration(cut).implies(holds);
        self.shared.claims.push(Claim { cut, slot, fact, holds });
        self.shared.sweeper.suppose(holds);
    }

    pub(super) fn context(&self) -> Term<'t> {
        self.cuts.last().map_or(self.terms.bool(true), |it| it.context)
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
        let object = range.as_ref().and_then(|it| self.shared.objects.numbered(it.0));
        let writer = Writer {
            origins: object.map_or(change.origins(), |it| it.provenance.origins),
            range: range.filter(|_| object.is_some()),
            tag: self.shared.tags.without_scopes(tag),
            stored,
        };
        for cut in &self.cuts {
            self.shared.invariants.add_writer(cut.id, self.side, &writer);
            // The rest of what a promoted store may hit must be forgotten on both sides alike.
            if !self.shared.pairing.loops[cut.id.0].promoted[Side::Source as usize].is_empty() {
                self.shared.invariants.add_writer(cut.id, Side::Target, &writer);
            }
        }
    }

    pub(super) fn invariant(&mut self, id: CutId) -> &mut Invariant {
        self.shared.invariants.of(id)
    }

    /// A variable that is the same in both functions.
    pub(super) fn named(&self, id: CutId, name: impl std::fmt::Debug, width: u32) -> Term<'t> {
        self.terms.apply(&format!("{name:?} at {id:?}"), &[self.terms.bool(false)], width)
    }

    fn add_edge(
        &mut self,
        cut: CutId,
        is_entry: bool,
        slots: &[Member<'t>],
        facts: &[Assumption<'t>],
    ) {
        let claim = |&(slot, fact, ref other): &Assumption<'t>| {
            let now = slots.iter().find(|it| it.0 == slot)?;
            Some(Claim { cut, slot, fact, holds: fact.holds(&now.2, other) })
        };
        let facts = facts.iter().filter_map(claim).collect();
        let mut promoted = Vec::new();
        for &(slot, cell, _) in slots.iter().filter(|it| matches!(it.0, Slot::Promoted(..))) {
            let class = self.invariant(cut).class_of(slot);
            if self.side == Side::Target || self.leader_of(cut, slot).is_some() {
                let (place, _) = self.place_of(slot);
                promoted.push((class, place, place.offset.like(cell.bytes().into())));
            }
        }
        if self.side == Side::Target {
            self.shared.target_edges.push((cut, is_entry, self.state.reach));
        }
        let (state, slots) = (self.state.clone(), slots.into());
        self.behaviour.edges.push(Edge { cut, is_entry, state, slots, facts, promoted });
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
}
