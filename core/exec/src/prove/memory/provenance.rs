//! Which object a pointer, or a byte of one, may access.

use crate::prove::term::{Term, Terms};

/// The number of an object, under three bits that say what it is. Those are constant in most
/// terms, so that an argument is seen not to alias an `alloca` without asking the solver.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Provenance<'t>(pub Term<'t>);

/// Who can get at an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It is there before and after the function.
    Caller,
    /// An `alloca` whose address may be given away.
    Callees,
    /// An `alloca` whose address never leaves the registers.
    Nobody,
}

const NUMBER_BITS: u32 = 16;
const LOCAL_BIT: u32 = NUMBER_BITS;
const PRIVATE_BIT: u32 = NUMBER_BITS + 1;
const POINTER_BIT: u32 = NUMBER_BITS + 2;

impl<'t> Provenance<'t> {
    pub const WIDTH: u32 = NUMBER_BITS + 3;
    pub const MAX_NUMBER: usize = (1 << NUMBER_BITS) - 1;

    /// That of an integer.
    pub fn none(terms: &'t Terms) -> Self {
        Self(terms.int(Self::WIDTH, 0))
    }

    /// That of a pointer that may access nothing.
    pub fn null(terms: &'t Terms) -> Self {
        Self::numbered(terms, Reach::Caller, 0)
    }

    pub fn numbered(terms: &'t Terms, reach: Reach, number: usize) -> Self {
        let class = match reach {
            Reach::Caller => 0,
            Reach::Callees => 1 << LOCAL_BIT,
            Reach::Nobody => 1 << LOCAL_BIT | 1 << PRIVATE_BIT,
        };
        Self(terms.int(Self::WIDTH, 1 << POINTER_BIT | class | number as u64))
    }

    /// Any object within `reach`, as picked by the bits that `unknown` gives for a width.
    pub fn any(reach: Reach, unknown: impl FnOnce(u32) -> Term<'t>) -> Self {
        let free = unknown(match reach {
            Reach::Caller => LOCAL_BIT,
            Reach::Callees => PRIVATE_BIT,
            Reach::Nobody => POINTER_BIT,
        });
        Self(free.terms.join([free.resize(POINTER_BIT), free.terms.bool(true)]))
    }

    /// That of an integer, unless `is_pointer`.
    pub fn only_if(self, is_pointer: Term<'t>) -> Self {
        Self(self.0.terms.join([self.0.extract(0, POINTER_BIT), is_pointer]))
    }

    pub fn number(self) -> Option<usize> {
        self.0.extract(0, NUMBER_BITS).as_u64().map(|number| number as usize)
    }

    pub fn is_pointer(self) -> Term<'t> {
        self.0.bit(POINTER_BIT)
    }

    pub fn is_local(self) -> Term<'t> {
        self.0.bit(LOCAL_BIT)
    }

    pub fn is_private(self) -> Term<'t> {
        self.0.bit(PRIVATE_BIT)
    }

    pub fn is_null(self) -> Term<'t> {
        self.equals(Self::null(self.0.terms))
    }

    pub fn equals(self, other: Self) -> Term<'t> {
        let class = |this: Self| this.0.extract(NUMBER_BITS, 3).as_u64();
        match (class(self), class(other)) {
            (Some(own), Some(others)) if own != others => self.0.terms.bool(false),
            _ => self.0.equals(other.0),
        }
    }

    pub fn select(condition: Term<'t>, x: Self, y: Self) -> Self {
        Self(condition.select(x.0, y.0))
    }

    pub fn is_refined_by(self, target: Self) -> Term<'t> {
        !self.is_pointer() | self.is_null() | self.equals(target)
    }
}
