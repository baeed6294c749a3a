//! What is taken to hold at the cuts of the loops. It starts as the most that could, and what a
//! model of the solver contradicts is given up, until the rest is inductive (Houdini).

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use irpad_ir::{ApInt, Inst, Module};
use rustc_hash::FxBuildHasher;

use super::budget::Result;
use super::choices::Side;
use super::encode::{Escapes, Holdings, State, bytes_of};
use super::memory::{Bytes, Origins, Writer};
use super::scalar::Scalar;
use super::shape::{Cell, Kind};
use super::term::Term;

const MAX_BOUNDS: usize = 6;

/// A pair of loops, and which time that is run, if a loop around it is unrolled.
pub type CutId = (usize, usize);

#[derive(Default)]
pub struct Invariants {
    cuts: BTreeMap<CutId, Invariant>,
    cells: IndexSet<(usize, u64, Cell), FxBuildHasher>,
    pub holdings: [Holdings; 2],
    /// A loop does more than was assumed when it was entered, so it must be encoded again.
    pub has_grown: bool,
}

#[derive(Default)]
pub struct Invariant {
    pub writers: [Vec<Writer>; 2],
    pub escapes: [Escapes; 2],
    pub has_events: bool,
    pub changing_lives: Origins,
    slots: IndexMap<Slot, Assumed, FxBuildHasher>,
    class_count: usize,
}

/// Where a value waits for the next iteration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Lane(Side, Inst, usize),
    /// What follows from a scalar of the target. It stands for a phi that only the source has.
    Derived(Inst, Derivation),
    /// In an alloca that only the source has.
    Cell {
        local: usize,
        offset: u64,
        cell: Cell,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Derivation {
    /// To this width, of an induction variable that was widened.
    Truncated(u32),
    /// Of one that was moved to the other side of its increment.
    Plus(i64),
}

#[derive(Clone)]
pub enum Held<'t> {
    Lane(Scalar<'t>),
    Bytes(Bytes<'t>),
}

/// The target's slots of one class hold the same value, and that refines the source's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class {
    pub is_pointer: bool,
    width: u32,
    number: usize,
}

struct Assumed {
    class: Class,
    origins: Origins,
    refuted: Vec<Fact>,
}

/// Of a value, some in relation to what it was before the loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    NotPoison,
    NotUndef,
    SameObject,
    Unchanged,
    NonZero,
    AtMost(u64),
    NotSignedMax,
    Rises {
        is_signed: bool,
    },
    Falls,
    SameLowBits(u32),
    SignExtended(u32),
    /// In relation to the nth value that the loop compares with and does not change.
    Within {
        bound: usize,
        is_signed: bool,
        is_strict: bool,
    },
}

/// The paths that come to a cut.
pub struct Edge<'t> {
    pub cut: CutId,
    pub is_entry: bool,
    pub state: State<'t>,
    pub slots: Vec<(Slot, Cell, Held<'t>)>,
    /// That each fact which was assumed holds here.
    pub facts: Vec<(Slot, Fact, Term<'t>)>,
}

impl Invariants {
    pub fn of(&mut self, id: CutId) -> &mut Invariant {
        self.cuts.entry(id).or_default()
    }

    pub fn grow<T: Copy + PartialEq>(
        &mut self,
        id: CutId,
        part: impl FnOnce(&mut Invariant) -> &mut T,
        grown: impl FnOnce(T) -> T,
    ) {
        let part = part(self.cuts.entry(id).or_default());
        let old = std::mem::replace(part, grown(*part));
        self.has_grown |= old != *part;
    }

    pub fn add_writer(&mut self, id: CutId, side: Side, writer: &Writer) {
        let writers = &mut self.cuts.entry(id).or_default().writers[side as usize];
        if !writers.contains(writer) {
            writers.push(writer.clone());
            self.has_grown = true;
        }
    }

    pub fn add_cell(&mut self, local: usize, offset: u64, cell: Cell) {
        self.has_grown |= self.cells.insert((local, offset, cell));
    }

    pub fn cells_written(&mut self, id: CutId) -> Vec<(usize, u64, Cell)> {
        let writers = &self.cuts.entry(id).or_default().writers[Side::Source as usize];
        let is_written = |&(local, offset, cell): &(usize, u64, Cell)| {
            let mut ranges = writers.iter().filter_map(|it| it.range.as_ref());
            ranges.any(|(number, range)| {
                *number == local
                    && range.start < offset + u64::from(cell.bytes())
                    && offset < range.end
            })
        };
        self.cells.iter().copied().filter(is_written).collect()
    }

    pub fn note_slot(&mut self, id: CutId, slot: Slot, cell: Cell, origins: Origins) {
        let class = Class {
            is_pointer: matches!(cell.kind, Kind::Pointer { .. }),
            width: cell.width,
            number: 0,
        };
        self.of(id).slots.entry(slot).or_insert(Assumed { class, origins, refuted: Vec::new() });
        self.grow(id, |it| &mut it.slots[&slot].origins, |old| old | origins);
    }

    /// The conditions under which what is assumed does not hold at a cut.
    pub fn violations<'t>(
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
        let facts =
            target.facts.iter().chain(&source.facts).filter(|it| !invariant.is_refuted(it.0, it.1));
        relations
            .chain(facts.map(|it| it.2))
            .map(|holds| reach & !holds)
            .filter(|it| !it.is_never())
            .collect()
    }

    /// Gives up all that does not hold at a cut in one model.
    pub fn weaken<'t>(
        &mut self,
        module: &Module,
        [source, target]: [&Edge<'t>; 2],
        evaluate: &mut impl FnMut(Term<'t>) -> Result<Term<'t>>,
    ) -> Result<()> {
        if evaluate(source.state.reach & target.state.reach)?.is_never() {
            return Ok(());
        }
        let invariant = self.of(source.cut);
        for &(slot, fact, holds) in target.facts.iter().chain(&source.facts) {
            if !invariant.is_refuted(slot, fact) && evaluate(holds)?.is_never() {
                invariant.slots[&slot].refuted.push(fact);
            }
        }
        // Each with the class that it was in, and the one that it now leads.
        let mut leaders: Vec<(Class, Class, Held<'t>)> = Vec::new();
        for (slot, cell, held) in target.slots.iter().chain(&source.slots) {
            let (member, class) =
                ((*slot, *cell, held.evaluated(evaluate)?), invariant.class_of(*slot));
            let peers = || leaders.iter().filter(|it| it.0 == class);
            let is_target = slot.is_of_target();
            // Poison and undef would follow any of them.
            let followed = peers().filter(|it| follows(module, &member, &it.2).is_always());
            let new = match followed.min_by_key(|it| member.2.distance_from(&it.2)) {
                Some(leader) => leader.1,
                None if peers().next().is_none() => class,
                None => {
                    invariant.class_count += 1;
                    Class { number: invariant.class_count, ..class }
                }
            };
            invariant.slots[slot].class = new;
            if is_target && leaders.iter().all(|it| it.1 != new) {
                leaders.push((class, new, member.2));
            }
        }
        Ok(())
    }
}

impl Slot {
    fn is_of_target(self) -> bool {
        matches!(self, Self::Lane(Side::Target, ..) | Self::Derived(..))
    }
}

impl Derivation {
    pub fn of(self, scalar: Scalar<'_>) -> Scalar<'_> {
        match self {
            Self::Truncated(width) => scalar.rearranged(|bits| bits.extract(0, width)),
            Self::Plus(addend) => {
                let addend =
                    scalar.bits.terms.constant(ApInt::from_i64(scalar.bits.width(), addend));
                let undef = scalar.has_undef().select(!scalar.undef.like(0), scalar.undef);
                Scalar { bits: scalar.bits + addend, undef, ..scalar }
            }
        }
    }
}

impl Invariant {
    pub fn class_of(&self, slot: Slot) -> Class {
        self.slots[&slot].class
    }

    pub fn origins_of(&self, slot: Slot) -> Origins {
        self.slots[&slot].origins
    }

    pub fn is_refuted(&self, slot: Slot, fact: Fact) -> bool {
        self.slots[&slot].refuted.contains(&fact)
    }

    pub fn written(&self) -> Origins {
        self.writers.iter().flatten().map(|it| it.origins).collect()
    }
}

/// Whether a slot may be in the class that one of the target's leads.
fn follows<'t>(
    module: &Module,
    (slot, cell, held): &(Slot, Cell, Held<'t>),
    leader: &Held<'t>,
) -> Term<'t> {
    match (held, leader) {
        (&Held::Lane(own), &Held::Lane(leader)) if slot.is_of_target() => {
            own.is_refined_by(leader) & leader.is_refined_by(own)
        }
        (Held::Bytes(own), &Held::Lane(leader)) => {
            own.is_refined_by(&bytes_of(module, *cell, &[leader]))
        }
        _ => held.is_refined_by(leader),
    }
}

impl<'t> Held<'t> {
    pub fn origins(&self) -> Origins {
        match self {
            Self::Lane(lane) => lane.provenance.origins,
            Self::Bytes(bytes) => bytes.origins(),
        }
    }

    pub fn into_bytes(self, of_lane: impl FnOnce(Scalar<'t>) -> Bytes<'t>) -> Bytes<'t> {
        match self {
            Self::Lane(lane) => of_lane(lane),
            Self::Bytes(bytes) => bytes,
        }
    }

    fn is_refined_by(&self, other: &Self) -> Term<'t> {
        match (self, other) {
            (Self::Lane(own), &Self::Lane(other)) => own.is_refined_by(other),
            (Self::Bytes(own), Self::Bytes(other)) => own.is_refined_by(other),
            _ => unreachable!("a slot holds one or the other"),
        }
    }

    fn evaluated(&self, evaluate: &mut impl FnMut(Term<'t>) -> Result<Term<'t>>) -> Result<Self> {
        Ok(match self {
            Self::Lane(lane) => Self::Lane(lane.try_map(evaluate)?),
            Self::Bytes(bytes) => Self::Bytes(bytes.try_map(evaluate)?),
        })
    }

    /// Of two constants, in which of their parts they differ.
    fn distance_from(&self, other: &Self) -> [bool; 3] {
        let parts = |it: &Self| match it {
            Self::Lane(lane) => [lane.undef, lane.bits, lane.poison],
            Self::Bytes(Bytes { bits, .. }) => [bits.undef, bits.value, !bits.poison.is_zero()],
        };
        [0, 1, 2].map(|at| parts(self)[at] != parts(other)[at])
    }
}

impl Fact {
    /// What LLVM's analyses of known bits and ranges may find, given the constants that the
    /// function compares with.
    pub fn ranges(class: Class, compared: impl Iterator<Item = u64>) -> Vec<Self> {
        let low_bits = (1..=4).filter(|&bits| bits < class.width).map(Self::SameLowBits);
        let mut facts: Vec<_> =
            [Self::NonZero, Self::Rises { is_signed: false }].into_iter().chain(low_bits).collect();
        if !class.is_pointer && class.width <= 64 {
            let max = u64::MAX >> (64 - class.width);
            let compared = compared
                .filter(|&it| it > 0)
                .collect::<IndexSet<_, FxBuildHasher>>()
                .into_iter()
                .take(MAX_BOUNDS);
            facts.extend(
                compared.flat_map(|it| [it - 1, it]).chain([max >> 1, max - 1]).map(Self::AtMost),
            );
            facts.extend([Self::NotSignedMax, Self::Rises { is_signed: true }, Self::Falls]);
            facts.extend((class.width == 64).then_some(Self::SignExtended(32)));
        }
        facts
    }

    pub fn within(bound: usize) -> [Self; 4] {
        [(false, false), (false, true), (true, false), (true, true)]
            .map(|(is_signed, is_strict)| Self::Within { bound, is_signed, is_strict })
    }

    /// For [`Fact::Within`], `entry` is the bound.
    pub fn holds<'t>(self, now: &Held<'t>, entry: &Held<'t>) -> Term<'t> {
        let (&Held::Lane(lane), &Held::Lane(old), false) = (now, entry, self == Self::Unchanged)
        else {
            return now.is_refined_by(entry);
        };
        let (bits, start) = (lane.bits, old.bits);
        let holds = match self {
            Self::NotPoison => return !lane.poison,
            Self::NotUndef | Self::Unchanged => !lane.has_undef(),
            Self::SameObject => lane.provenance.object.equals(old.provenance.object),
            Self::NonZero => !bits.is_zero(),
            Self::AtMost(bound) => bits.at_most(bits.like(bound)),
            Self::NotSignedMax => !(!bits.sign_flipped()).is_zero(),
            Self::Rises { is_signed: true } => !bits.less(start),
            Self::Rises { is_signed: false } => start.at_most(bits),
            Self::SignExtended(width) => {
                bits.extract(0, width).resize_signed(bits.width()).equals(bits)
            }
            Self::Within { is_signed, is_strict, .. } => {
                let less = |a: Term<'t>, b| if is_signed { a.less(b) } else { a.below(b) };
                if is_strict { less(bits, start) } else { !less(start, bits) }
            }
            Self::Falls => bits.at_most(start),
            Self::SameLowBits(count) => bits.extract(0, count).equals(start.extract(0, count)),
        };
        lane.poison | holds
    }
}
