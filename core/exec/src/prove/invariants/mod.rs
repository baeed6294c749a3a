//! What is taken to hold at the cuts of the loops. It starts as the most that could, and what a
//! model of the solver contradicts is given up, until the rest is inductive (Houdini).

mod classes;
mod facts;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use irpad_ir::Inst;
use rustc_hash::FxBuildHasher;

use super::choices::Side;
use super::encode::{Escapes, Holdings, State};
use super::memory::{Bytes, Origins, Place, Writer};
use super::scalar::Scalar;
use super::shape::{Cell, Kind};
use super::term::Term;
pub use facts::{COUNTER_WIDTH, Claim, Fact};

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
    /// Where this store wrote before the cut.
    Promoted(Side, Inst),
    /// In an alloca that only the source has.
    Cell {
        local: usize,
        offset: u64,
        cell: Cell,
    },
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
    /// What an iteration was seen to add to it.
    step: Option<i64>,
    refuted: Vec<Fact>,
}

/// A slot, with its type and what it holds.
pub type Member<'t> = (Slot, Cell, Held<'t>);

/// The paths that come to a cut.
pub struct Edge<'t> {
    pub cut: CutId,
    pub is_entry: bool,
    pub state: State<'t>,
    pub slots: Vec<Member<'t>>,
    /// That each fact which was assumed holds here.
    pub facts: Vec<Claim<'t>>,
    /// The bytes that the target keeps in the phis of a class.
    pub promoted: Vec<(Class, Place<'t>, Term<'t>)>,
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
        let assumed = Assumed { class, origins, step: None, refuted: Vec::new() };
        self.of(id).slots.entry(slot).or_insert(assumed);
        self.grow(id, |it| &mut it.slots[&slot].origins, |old| old | origins);
    }

    pub fn note_step(&mut self, id: CutId, slot: Slot, step: Option<i64>) {
        self.grow(id, |it| &mut it.slots[&slot].step, |old| old.or(step));
    }
}

impl Invariant {
    pub fn class_of(&self, slot: Slot) -> Class {
        self.slots[&slot].class
    }

    pub fn origins_of(&self, slot: Slot) -> Origins {
        self.slots[&slot].origins
    }

    pub fn step_of(&self, slot: Slot) -> Option<i64> {
        self.slots[&slot].step.filter(|&step| !self.is_refuted(slot, Fact::Steps(step)))
    }

    pub fn is_refuted(&self, slot: Slot, fact: Fact) -> bool {
        self.slots[&slot].refuted.contains(&fact)
    }

    pub fn written(&self) -> Origins {
        self.writers.iter().flatten().map(|it| it.origins).collect()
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
}
