//! Which object a pointer, or a byte of one, may access.

use super::Origins;
use crate::prove::budget::Result;
use crate::prove::term::{Term, Terms};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Provenance<'t> {
    /// A number, under one bit for a local and one for a new block of the heap. Zero is no object.
    pub object: Term<'t>,
    pub is_pointer: Term<'t>,
    pub origins: Origins,
}

const NUMBER_BITS: u32 = 16;
const LOCAL_BIT: u32 = NUMBER_BITS;
const HEAP_BIT: u32 = NUMBER_BITS + 1;

impl<'t> Provenance<'t> {
    pub const WIDTH: u32 = NUMBER_BITS + 2;
    pub const MAX_NUMBER: usize = (1 << NUMBER_BITS) - 1;

    /// That of an integer.
    pub fn none(terms: &'t Terms) -> Self {
        Self::null(terms).only_if(terms.bool(false))
    }

    /// That of a pointer that may access nothing.
    pub fn null(terms: &'t Terms) -> Self {
        Self::numbered(terms, Origins::NONE, 0)
    }

    pub fn numbered(terms: &'t Terms, origins: Origins, number: usize) -> Self {
        let class = u64::from(origins.meets(Origins::LOCALS)) << LOCAL_BIT;
        Self::of(terms.int(Self::WIDTH, class | number as u64), origins)
    }

    /// The block that the call with this number allocates.
    pub fn allocated_by(call: Term<'t>) -> Self {
        let object =
            call.terms.join([call.resize(NUMBER_BITS).resize(HEAP_BIT), call.terms.bool(true)]);
        Self::of(object, Origins::HEAP)
    }

    /// Any object of these origins, as picked by [`WIDTH`](Self::WIDTH) unknown bits.
    pub fn any(origins: Origins, unknown: Term<'t>) -> Self {
        let class = |bit, class| unknown.bit(bit) & unknown.terms.bool(origins.meets(class));
        let classes = [class(LOCAL_BIT, Origins::LOCALS), class(HEAP_BIT, Origins::HEAP)];
        Self::of(
            unknown.terms.join([unknown.extract(0, NUMBER_BITS), classes[0], classes[1]]),
            origins,
        )
    }

    fn of(object: Term<'t>, origins: Origins) -> Self {
        Self { object, is_pointer: object.terms.bool(true), origins }
    }

    /// That of an integer, unless `is_pointer`.
    pub fn only_if(self, is_pointer: Term<'t>) -> Self {
        Self { is_pointer, ..self }
    }

    pub fn number(self) -> Option<usize> {
        self.object.extract(0, NUMBER_BITS).as_u64().map(|number| number as usize)
    }

    pub fn is_local(self) -> Term<'t> {
        self.has_class(LOCAL_BIT, Origins::LOCALS)
    }

    pub fn is_heap(self) -> Term<'t> {
        self.has_class(HEAP_BIT, Origins::HEAP)
    }

    fn has_class(self, bit: u32, class: Origins) -> Term<'t> {
        if self.origins.meets(class) { self.object.bit(bit) } else { self.object.terms.bool(false) }
    }

    pub fn is_null(self) -> Term<'t> {
        self.object.is_zero()
    }

    /// Meaningless if both are null.
    pub fn is_same_object(self, other: Self) -> Term<'t> {
        match self.origins.may_alias(other.origins) {
            true => self.object.equals(other.object),
            false => self.object.terms.bool(false),
        }
    }

    pub fn select(condition: Term<'t>, x: Self, y: Self) -> Self {
        match condition.as_u64() {
            _ if x == y => x,
            Some(0) => y,
            Some(_) => x,
            None => Self {
                object: condition.select(x.object, y.object),
                is_pointer: condition.select(x.is_pointer, y.is_pointer),
                origins: x.origins | y.origins,
            },
        }
    }

    pub fn try_map(self, mut change: impl FnMut(Term<'t>) -> Result<Term<'t>>) -> Result<Self> {
        Ok(Self { object: change(self.object)?, is_pointer: change(self.is_pointer)?, ..self })
    }

    pub fn is_refined_by(self, target: Self) -> Term<'t> {
        let is_kept =
            self.is_pointer.implies(target.is_pointer) & self.object.equals(target.object);
        is_kept | !self.is_pointer | self.is_null()
    }
}
