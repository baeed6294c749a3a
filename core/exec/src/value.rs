//! What a running program computes with. Poison is per lane, and undef is per bit.

use std::hash::{Hash, Hasher};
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
    pub basis: Basis,
}

/// The argument of the outermost call that a pointer is based on, which is what `noalias`,
/// `readonly` and their kin speak of. It is no part of the value: all bases are equal.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Basis(u8);

/// One byte of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Byte {
    /// Zero where either mask is set.
    pub bits: u8,
    pub undef: u8,
    pub poison: u8,
    /// The provenance of the pointer that it is a part of.
    pub object: Option<ObjectId>,
    pub basis: Basis,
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

    /// Its scalars, in order.
    pub fn scalars(&self) -> Vec<&Self> {
        match self {
            Self::List(members) => members.iter().flat_map(Self::scalars).collect(),
            scalar => vec![scalar],
        }
    }

    /// The value with `change` of each scalar in its place.
    pub fn map_scalars(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(members) => members.iter().map(|it| it.map_scalars(change)).collect(),
            scalar => change(scalar),
        }
    }

    pub fn pointers(&self) -> Vec<Pointer> {
        match self {
            Self::List(members) => members.iter().flat_map(Self::pointers).collect(),
            Self::Pointer(pointer) => vec![*pointer],
            _ => Vec::new(),
        }
    }

    /// The objects that its pointers belong to.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        self.pointers().into_iter().filter_map(|pointer| pointer.object)
    }

    pub fn has_undef(&self) -> bool {
        self.scalars().into_iter().any(|scalar| matches!(scalar, Self::Undef(_)))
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
    pub const NULL: Self = Self::new(None, 0);

    pub const fn new(object: Option<ObjectId>, address: u64) -> Self {
        Self { object, address, basis: Basis::NONE }
    }

    /// Wraps, and checks nothing.
    pub fn offset(self, bytes: u64) -> Self {
        Self { address: self.address.wrapping_add(bytes), ..self }
    }
}

impl Basis {
    pub const NONE: Self = Self(0);
    /// That of a pointer that was made from an integer.
    pub const UNKNOWN: Self = Self(u8::MAX);

    pub fn argument(index: usize) -> Self {
        Self(u8::try_from(index + 1).unwrap_or(u8::MAX))
    }

    pub fn index(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1).filter(|_| self.is_known())
    }

    pub fn is_known(self) -> bool {
        self.0 != u8::MAX
    }
}

impl PartialEq for Basis {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Basis {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Byte {
    const ZERO: Self = Self { bits: 0, undef: 0, poison: 0, object: None, basis: Basis::NONE };
    pub const UNDEF: Self = Self { undef: 0xff, ..Self::ZERO };
    pub const POISON: Self = Self { poison: 0xff, ..Self::ZERO };

    /// A byte of the input that is chosen only once it is read. It keeps its number when copied.
    pub fn pending(number: usize) -> Self {
        Self { undef: 0xff, object: Some(ObjectId::nth(number as u32)), ..Self::POISON }
    }

    pub fn pending_number(self) -> Option<usize> {
        self.object.filter(|_| self.undef & self.poison == 0xff).map(ObjectId::index)
    }
}

impl From<u8> for Byte {
    fn from(bits: u8) -> Self {
        Self { bits, ..Self::default() }
    }
}
