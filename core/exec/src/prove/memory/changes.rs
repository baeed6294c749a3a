//! The changes that lead from one state of memory to another.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Bytes, Origins, Provenance, Tag};
use crate::prove::term::{Term, Terms};

/// A state of memory. Equal changes to equal states give equal states, in either function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Moment(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'t> {
    pub object: Provenance<'t>,
    pub offset: Term<'t>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Change<'t> {
    Write(Place<'t>, Bytes<'t>),
    Fill {
        to: Place<'t>,
        length: Term<'t>,
        byte: Bytes<'t>,
    },
    Copy {
        to: Place<'t>,
        length: Term<'t>,
        from: Place<'t>,
    },
    /// The event with this number writes what it likes, to the objects `given` and to any that are
    /// `reached`. A pointer that it leaves there is among `stored`. It knows those that are `lent` by
    /// their places in that list.
    Call {
        number: Term<'t>,
        given: Vec<Provenance<'t>>,
        reached: Origins,
        stored: Origins,
        lent: Vec<Provenance<'t>>,
    },
    /// Any number of iterations of the loop with this key have run.
    Iterations {
        key: Term<'t>,
        writers: Rc<[Writer]>,
    },
    /// Control came another way if the condition holds.
    Merge(Term<'t>, Moment),
}

/// A change as it is in every iteration of a loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Writer {
    pub origins: Origins,
    /// The number of the object and the bytes of it, where those are constants.
    pub range: Option<(usize, Range<u64>)>,
    pub tag: Tag,
    /// The origins of the pointers that it writes.
    pub stored: Origins,
}

#[derive(Default)]
pub struct Changes<'t> {
    /// Entry `n` leads to moment `n + 1`.
    entries: Vec<(Moment, Change<'t>, Tag)>,
    moments: FxHashMap<(Moment, Change<'t>, Tag), Moment>,
}

impl Moment {
    pub const START: Self = Self(0);

    /// Those that lead to it have lower ones.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'t> Place<'t> {
    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset.plus(bytes), ..self }
    }

    /// How far it is above `start`. Below it, the distance wraps to more than any object's size.
    pub fn distance_from(self, start: Self) -> Term<'t> {
        let width = self.offset.width().max(start.offset.width());
        self.offset.resize(width) - start.offset.resize(width)
    }

    pub fn is_within(self, start: Self, length: Term<'t>) -> Term<'t> {
        let is_same = self.object.is_same_object(start.object);
        if is_same.is_never() {
            return is_same;
        }
        let distance = self.distance_from(start);
        is_same & distance.below(length.resize(distance.width())).as_detail()
    }

    /// As in [`Writer::range`].
    pub fn constant_range(self, length: Term<'t>) -> Option<(usize, Range<u64>)> {
        let (start, is_listed) = (self.offset.as_u64()?, self.object.is_heap().is_never());
        let number = self.object.number().filter(|_| is_listed)?;
        Some((number, start..start.checked_add(length.as_u64()?)?))
    }
}

impl<'t> Change<'t> {
    /// Where it writes and how much, if that is one run of bytes.
    pub fn span(&self) -> Option<(Place<'t>, Term<'t>)> {
        match *self {
            Self::Write(to, ref bytes) => Some((to, to.offset.like(bytes.length().into()))),
            Self::Fill { to, length, .. } | Self::Copy { to, length, .. } => Some((to, length)),
            Self::Call { .. } | Self::Iterations { .. } | Self::Merge(..) => None,
        }
    }

    /// What the pointers that it writes through are based on.
    pub fn origins(&self) -> Origins {
        match self {
            Self::Call { given, reached, .. } => {
                *reached | given.iter().map(|it| it.origins).collect()
            }
            Self::Iterations { writers, .. } => writers.iter().map(|it| it.origins).collect(),
            _ => self.span().map_or(Origins::NONE, |(to, _)| to.object.origins),
        }
    }
}

impl<'t> Changes<'t> {
    pub fn after(&mut self, terms: &Terms, before: Moment, change: Change<'t>, tag: Tag) -> Moment {
        if matches!(change, Change::Merge(_, other) if other == before) {
            return before;
        }
        terms.budget.spend(60);
        *self.moments.entry((before, change, tag)).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            Moment(self.entries.len() as u32)
        })
    }

    /// What leads to the moment with this index. `None` for the start.
    pub fn to(&self, index: usize) -> Option<&(Moment, Change<'t>, Tag)> {
        index.checked_sub(1).map(|index| &self.entries[index])
    }
}
