//! Values as strings of bits, for `bitcast`, and as strings of bytes, for memory.

use super::Provenance;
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bytes<'t> {
    pub bits: Bits<'t>,
    provenances: Term<'t>,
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
    pub fn new(bits: Bits<'t>, provenance: impl Fn(u32) -> Provenance<'t>) -> Self {
        let provenances = (0..bits.value.width() / 8).map(|index| provenance(index).0);
        Self { bits, provenances: bits.value.terms.join(provenances) }
    }

    pub fn undef(terms: &'t Terms, length: u32) -> Self {
        Self::new(Bits::undef(terms, 8 * length), |_| Provenance::none(terms))
    }

    pub fn length(self) -> u32 {
        self.bits.value.width() / 8
    }

    pub fn provenance(self, index: u32) -> Provenance<'t> {
        Provenance(self.slice(index, 1).provenances)
    }

    pub fn slice(self, start: u32, length: u32) -> Self {
        let each = Provenance::WIDTH;
        let provenances = self.provenances.extract(start * each, length * each);
        Self { bits: self.bits.extract(8 * start, 8 * length), provenances }
    }

    pub fn join(parts: &[Self]) -> Self {
        let bits = Bits::join(&parts.iter().map(|part| part.bits).collect::<Vec<_>>());
        Self { bits, provenances: bits.value.terms.join(parts.iter().map(|it| it.provenances)) }
    }

    pub fn select(condition: Term<'t>, x: Self, y: Self) -> Self {
        let bits = Bits {
            value: condition.select(x.bits.value, y.bits.value),
            undef: condition.select(x.bits.undef, y.bits.undef),
            poison: condition.select(x.bits.poison, y.bits.poison),
        };
        Self { bits, provenances: condition.select(x.provenances, y.provenances) }
    }

    /// The byte at `index` of `count` that `byte` gives; any of them if there is none there.
    pub fn pick(index: Term<'t>, count: u32, byte: impl Fn(u32) -> Self) -> Self {
        if let Some(index) = index.as_u64() {
            return byte(index.min(u64::from(count) - 1) as u32);
        }
        let mut level: Vec<Self> = (0..count).map(byte).collect();
        for place in 0..count.next_power_of_two().trailing_zeros().min(index.width()) {
            let pick =
                |pair: &[Self]| Self::select(index.bit(place), pair[pair.len() - 1], pair[0]);
            level = level.chunks(2).map(pick).collect();
        }
        level[0]
    }

    /// For single bytes.
    pub fn is_refined_by(self, target: Self) -> Term<'t> {
        let (old, new) = (self.bits, target.bits);
        if self == target {
            return old.value.terms.bool(true);
        }
        let strays = new.poison | (((old.value ^ new.value) | new.undef) & !old.undef);
        let keeps_provenance = self.provenance(0).is_refined_by(target.provenance(0));
        (strays & !old.poison).is_zero() & (keeps_provenance | !old.poison.is_zero())
    }
}
