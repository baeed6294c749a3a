//! Which slots hold the same value at a cut.

use std::cmp::Reverse;

use irpad_ir::Module;

use super::{Class, Edge, Held, Invariant, Invariants, Member, Slot};
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::encode::bytes_of;
use crate::prove::memory::Bytes;
use crate::prove::term::{Samples, Term};

impl Invariants {
    /// The conditions under which a slot differs from the first of its class.
    pub fn class_violations<'t>(
        &mut self,
        module: &Module,
        [source, target]: [&Edge<'t>; 2],
    ) -> Vec<Term<'t>> {
        let (invariant, reach) = (self.of(source.cut), source.state.reach & target.state.reach);
        let leader = |class| target.slots.iter().find(|it| invariant.class_of(it.0) == class);
        let relations = target.slots.iter().chain(&source.slots).filter_map(|member| {
            reach.terms.budget.spend(target.slots.len() as u64);
            Some(follows(module, member, &leader(invariant.class_of(member.0))?.2))
        });
        relations.map(|holds| reach & !holds).filter(|it| !it.is_never()).collect()
    }

    /// Parts the slots that differ in one model.
    pub fn split_by_model<'t>(
        &mut self,
        module: &Module,
        [source, target]: [&Edge<'t>; 2],
        evaluate: &mut impl FnMut(Term<'t>) -> Result<Term<'t>>,
    ) -> Result<()> {
        if evaluate(source.state.reach & target.state.reach)?.is_never() {
            return Ok(());
        }
        let mut members = Vec::new();
        for (slot, cell, held) in target.slots.iter().chain(&source.slots) {
            members.push((*slot, *cell, held.evaluated(evaluate)?));
        }
        // Poison and undef would follow any leader.
        let distance = |member: &Member<'t>, (_, _, leader): &Member<'t>| {
            let is_follower = follows(module, member, leader).is_always();
            Ok(is_follower.then(|| member.2.distance_from(leader)))
        };
        self.of(source.cut).split(&members, distance).map(drop)
    }

    /// Parts the target's slots unless they are the same terms, and gives each of the source's to
    /// the one that it is most like. While the invariants grow, only induction variables are
    /// parted, since other values depend on those. Gives whether anything changed.
    pub fn split_by_samples<'t>(
        &mut self,
        module: &Module,
        [source, target]: [&Edge<'t>; 2],
        samples: &mut Samples<'t>,
    ) -> Result<bool> {
        let members: Vec<_> = target.slots.iter().chain(&source.slots).cloned().collect();
        let (has_grown, invariant) = (self.has_grown, &self.cuts[&source.cut]);
        let waits = |slot: &Slot| has_grown && invariant.step_of(*slot).is_none();
        let waiting: Vec<_> = members.iter().map(|it| it.0).filter(waits).collect();
        let distance = |member @ (slot, cell, held): &Member<'t>,
                        (first, _, leader): &Member<'t>| {
            let &Held::Lane(lane) = leader else { unreachable!("a phi leads") };
            if waiting.contains(slot) && waiting.contains(first) {
                return Ok(Some((false, Reverse(0), [false; 3])));
            }
            let (own, its) = match held {
                Held::Lane(own) if slot.can_lead() && own.parts() != lane.parts() => {
                    return Ok(None);
                }
                Held::Lane(own) => (own.bits, lane.bits),
                Held::Bytes(own) => (own.bits.value, bytes_of(module, *cell, &[lane]).bits.value),
            };
            if own == its || follows(module, member, leader).is_always() {
                return Ok(Some((false, Reverse(0), held.distance_from(leader))));
            }
            let counts = source.state.reach & target.state.reach & held.is_well_defined();
            let agreed = samples.likeness(own, its, counts)?;
            Ok(agreed.map(|agreed| (true, Reverse(agreed), held.distance_from(leader))))
        };
        self.of(source.cut).split(&members, distance)
    }
}

impl Invariant {
    /// Each member, the target's first, joins the nearest leader that was in its class.
    fn split<'t, D: Ord>(
        &mut self,
        members: &[Member<'t>],
        mut distance: impl FnMut(&Member<'t>, &Member<'t>) -> Result<Option<D>>,
    ) -> Result<bool> {
        // Each with the class that it was in, and the one that it now leads.
        let mut leaders: Vec<(Class, Class, &Member<'t>)> = Vec::new();
        let mut has_changed = false;
        for member @ (slot, ..) in members {
            let (class, mut peers) = (self.class_of(*slot), Vec::new());
            for &(_, led, leader) in leaders.iter().filter(|it| it.0 == class) {
                peers.push((distance(member, leader)?, led));
            }
            let new = match peers.iter().filter(|it| it.0.is_some()).min_by_key(|it| &it.0) {
                Some(nearest) => nearest.1,
                None if peers.is_empty() => class,
                None => {
                    self.class_count += 1;
                    Class { number: self.class_count, ..class }
                }
            };
            has_changed |= new != class;
            self.slots[slot].class = new;
            if slot.can_lead() && leaders.iter().all(|it| it.1 != new) {
                leaders.push((class, new, member));
            }
        }
        Ok(has_changed)
    }
}

impl Slot {
    fn can_lead(self) -> bool {
        matches!(self, Self::Lane(Side::Target, ..))
    }
}

/// Whether a slot may be in the class that one of the target's leads.
fn follows<'t>(module: &Module, (slot, cell, held): &Member<'t>, leader: &Held<'t>) -> Term<'t> {
    match (held, leader) {
        (&Held::Lane(own), &Held::Lane(leader)) if slot.can_lead() => {
            own.is_refined_by(leader) & leader.is_refined_by(own)
        }
        (Held::Bytes(own), &Held::Lane(leader)) => {
            let leader = bytes_of(module, *cell, &[leader]);
            match slot {
                Slot::Promoted(Side::Target, _) => {
                    own.is_refined_by(&leader) & leader.is_refined_by(own)
                }
                _ => own.is_refined_by(&leader),
            }
        }
        _ => held.is_refined_by(leader),
    }
}

impl<'t> Held<'t> {
    fn evaluated(&self, evaluate: &mut impl FnMut(Term<'t>) -> Result<Term<'t>>) -> Result<Self> {
        Ok(match self {
            Self::Lane(lane) => Self::Lane(lane.try_map(evaluate)?),
            Self::Bytes(bytes) => Self::Bytes(bytes.try_map(evaluate)?),
        })
    }

    fn parts(&self) -> [Term<'t>; 3] {
        match self {
            Self::Lane(lane) => [lane.undef, lane.bits, lane.poison],
            Self::Bytes(Bytes { bits, .. }) => [bits.undef, bits.value, !bits.poison.is_zero()],
        }
    }

    fn is_well_defined(&self) -> Term<'t> {
        let [undef, _, poison] = self.parts();
        undef.is_zero() & !poison
    }

    /// In which of their parts they differ.
    fn distance_from(&self, other: &Self) -> [bool; 3] {
        [0, 1, 2].map(|at| self.parts()[at] != other.parts()[at])
    }
}
