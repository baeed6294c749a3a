//! Values as strings of bits, for `bitcast`, and as strings of bytes, for memory.

use std::rc::Rc;

use super::{Origins, Provenance};
use crate::prove::budget::Result;
use crate::prove::scalar::Scalar;
use crate::prove::term::{Term, Terms};

/// Bits, each of which may be undef or poison.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bits<'t> {
    pub value: Term<'t>,
    pub undef: Term<'t>,
    pub poison: Term<'t>,
}

/// Bytes in the order of their addresses, each with a provenance.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bytes<'t> {
    pub bits: Bits<'t>,
    pub provenances: Rc<[Provenance<'t>]>,
}

impl<'t> Bits<'t> {
    pub fn undef(terms: &'t Terms, width: u32) -> Self {
        Self { value: terms.int(width, 0), undef: terms.ones(width), poison: terms.int(width, 0) }
    }

    /// The lanes of a vector as one integer. In a big-endian target the first is the highest.
    pub fn of_lanes(lanes: &[Scalar<'t>], big_endian: bool) -> Self {
        let of_lane = |lane: &Scalar<'t>| Self {
            value: lane.bits,
            undef: lane.undef,
            poison: lane.poison.spread(lane.bits.width()),
        };
        let mut parts: Vec<Self> = lanes.iter().map(of_lane).collect();
        if big_endian {
            parts.reverse();
        }
        Self::join(&parts)
    }

    pub fn to_lanes(self, width: u32, big_endian: bool) -> Vec<Scalar<'t>> {
        let lane = |index| {
            let Self { value, undef, poison } = self.extract(index * width, width);
            Scalar { undef, poison: !poison.is_zero(), ..Scalar::defined(value) }
        };
        let indices = 0..self.value.width() / width;
        if big_endian { indices.rev().map(lane).collect() } else { indices.map(lane).collect() }
    }

    pub fn join(parts: &[Self]) -> Self {
        let join = |of: fn(&Self) -> Term<'t>| parts[0].value.terms.join(parts.iter().map(of));
        let (value, undef) = (join(|part| part.value), join(|part| part.undef));
        Self { value, undef, poison: join(|part| part.poison) }
    }

    pub fn extract(self, offset: u32, width: u32) -> Self {
        self.map(|term| term.extract(offset, width))
    }

    /// Turns an integer into its bytes in memory, and back.
    pub fn in_byte_order(self, big_endian: bool) -> Self {
        if big_endian { self.map(|term| term.reversed(8)) } else { self }
    }

    fn map(self, change: impl Fn(Term<'t>) -> Term<'t>) -> Self {
        Self { value: change(self.value), undef: change(self.undef), poison: change(self.poison) }
    }
}

impl<'t> Bytes<'t> {
    /// `provenance` gives that of each byte.
    pub fn new(bits: Bits<'t>, provenance: impl FnMut(u32) -> Provenance<'t>) -> Self {
        bits.value.terms.budget.spend((bits.value.width() / 2).into());
        Self { bits, provenances: (0..bits.value.width() / 8).map(provenance).collect() }
    }

    pub fn undef(terms: &'t Terms, length: u32) -> Self {
        let none = Provenance::none(terms);
        Self::new(Bits::undef(terms, 8 * length), |_| none)
    }

    pub fn length(&self) -> u32 {
        self.provenances.len() as u32
    }

    pub fn origins(&self) -> Origins {
        self.provenances.iter().map(|it| it.origins).collect()
    }

    /// All the terms that it is made of.
    pub fn parts(&self) -> Vec<Term<'t>> {
        let provenances = self.provenances.iter().flat_map(|it| [it.object, it.is_pointer]);
        [self.bits.value, self.bits.undef, self.bits.poison]
            .into_iter()
            .chain(provenances)
            .collect()
    }

    pub fn try_map(&self, mut change: impl FnMut(Term<'t>) -> Result<Term<'t>>) -> Result<Self> {
        let bits = Bits {
            value: change(self.bits.value)?,
            undef: change(self.bits.undef)?,
            poison: change(self.bits.poison)?,
        };
        Ok(Self {
            bits,
            provenances: self
                .provenances
                .iter()
                .map(|it| it.try_map(&mut change))
                .collect::<Result<_>>()?,
        })
    }

    pub fn slice(&self, start: u32, length: u32) -> Self {
        Self::new(self.bits.extract(8 * start, 8 * length), |at| {
            self.provenances[(start + at) as usize]
        })
    }

    pub fn join(parts: &[Self]) -> Self {
        let bits = Bits::join(&parts.iter().map(|part| part.bits).collect::<Vec<_>>());
        Self {
            bits,
            provenances: parts.iter().flat_map(|it| it.provenances.iter().copied()).collect(),
        }
    }

    pub fn select(condition: Term<'t>, x: &Self, y: &Self) -> Self {
        if x == y {
            return x.clone();
        }
        // A value then comes out of memory with the terms that a phi would give it.
        let poison = match x.bits.poison.as_spread().zip(y.bits.poison.as_spread()) {
            Some((x_poison, y_poison)) => {
                condition.select(x_poison, y_poison).spread(8 * x.length())
            }
            None => condition.select(x.bits.poison, y.bits.poison),
        };
        let (value, undef) = (
            condition.select(x.bits.value, y.bits.value),
            condition.select(x.bits.undef, y.bits.undef),
        );
        Self::new(Bits { value, undef, poison }, |at| {
            Provenance::select(condition, x.provenances[at as usize], y.provenances[at as usize])
        })
    }

    /// The byte at `index` of `count` that `byte` gives; any of them if there is none there.
    pub fn pick(index: Term<'t>, count: u32, byte: impl Fn(u32) -> Self) -> Self {
        if let Some(index) = index.as_u64() {
            return byte(index.min(u64::from(count) - 1) as u32);
        }
        let mut level: Vec<Self> = (0..count).map(byte).collect();
        for place in 0..count.next_power_of_two().trailing_zeros().min(index.width()) {
            let pick =
                |pair: &[Self]| Self::select(index.bit(place), &pair[pair.len() - 1], &pair[0]);
            level = level.chunks(2).map(pick).collect();
        }
        level.swap_remove(0)
    }

    pub fn is_refined_by(&self, target: &Self) -> Term<'t> {
        let (old, new, terms) = (self.bits, target.bits, self.bits.value.terms);
        let keeps_provenance = (0..self.length()).map(|at| {
            let is_kept =
                self.provenances[at as usize].is_refined_by(target.provenances[at as usize]);
            is_kept | !old.poison.extract(8 * at, 8).is_zero()
        });
        let strays = new.poison | (((old.value ^ new.value) | new.undef) & !old.undef);
        terms.all(keeps_provenance)
            & if old == new { terms.bool(true) } else { (strays & !old.poison).is_zero() }
    }
}
