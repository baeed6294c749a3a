//! What a running program computes with. Poison is per lane, and undef is per bit.

use std::num::NonZeroU32;
use std::rc::Rc;

use irpad_ir::ApInt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Val {
    /// One scalar. A vector or aggregate that is poison is a list of these.
    Poison,
    /// An integer, or the bit pattern of a float.
    Bits(ApInt),
    /// A scalar of any type with at least one undef bit.
    Undef(Rc<Partial>),
    Pointer(Pointer),
    /// The lanes of a vector or the members of an aggregate. Empty for void and tokens.
    List(Rc<[Val]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partial {
    /// Zero where `undef` is set.
    pub bits: ApInt,
    pub undef: ApInt,
}

/// Counts the allocations of one run, in order. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// Its provenance. Without one it may reach any object whose address has been exposed.
    pub object: Option<ObjectId>,
    pub address: u64,
}

/// One byte of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Byte {
    /// Zero where either mask is set.
    pub bits: u8,
    pub undef: u8,
    pub poison: u8,
    /// The provenance of the pointer that it is a part of.
    pub object: Option<ObjectId>,
}

impl Val {
    /// `bits`, except that those set in `undef` are undef.
    pub fn partial(bits: ApInt, undef: ApInt) -> Self {
        if undef.is_zero() {
            return Self::Bits(bits);
        }
        Self::Undef(Rc::new(Partial { bits: bits.and(&undef.not()), undef }))
    }

    pub fn undef(width: u32) -> Self {
        Self::partial(ApInt::zero(width), ApInt::all_ones(width))
    }

    pub fn int(width: u32, value: u64) -> Self {
        Self::Bits(ApInt::new(width, value))
    }

    pub fn bool(value: bool) -> Self {
        Self::int(1, value.into())
    }

    pub fn void() -> Self {
        Self::List(Rc::default())
    }

    /// The members of a list; a scalar is its own only lane.
    pub fn lanes(&self) -> &[Val] {
        if let Self::List(lanes) = self { lanes } else { std::slice::from_ref(self) }
    }

    /// Whether no part of it is poison or undef.
    pub fn is_defined(&self) -> bool {
        match self {
            Self::Poison | Self::Undef(_) => false,
            Self::Bits(_) | Self::Pointer(_) => true,
            Self::List(members) => members.iter().all(Self::is_defined),
        }
    }
}

impl FromIterator<Val> for Val {
    fn from_iter<I: IntoIterator<Item = Val>>(members: I) -> Self {
        Self::List(members.into_iter().collect())
    }
}

impl ObjectId {
    /// The object that is allocated after `index` others.
    pub fn nth(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl Pointer {
    pub const NULL: Self = Self { object: None, address: 0 };

    /// Wraps, and checks nothing.
    pub fn offset(self, bytes: u64) -> Self {
        Self { address: self.address.wrapping_add(bytes), ..self }
    }
}

impl Byte {
    pub const UNDEF: Self = Self { bits: 0, undef: 0xff, poison: 0, object: None };
    pub const POISON: Self = Self { bits: 0, undef: 0, poison: 0xff, object: None };
}

impl From<u8> for Byte {
    fn from(bits: u8) -> Self {
        Self { bits, ..Self::default() }
    }
}
