//! What a pointer may be based on, as far as that is known without the solver.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A set that errs on the large side. Null, undef and integers have the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origins(u128);

const FIRST_PARAMETER: usize = 1;
const HEAP_BIT: usize = 25;
const FIRST_LOCAL: usize = HEAP_BIT + 1;

impl Origins {
    pub const NONE: Self = Self(0);
    /// A global, or a pointer that other code has left in memory or returned.
    pub const OUTSIDE: Self = Self(1);
    /// `OUTSIDE` and the parameters, any two of which may be the same object.
    pub const CALLER: Self = Self((1 << HEAP_BIT) - 1);
    /// The result of a `noalias` call.
    pub const HEAP: Self = Self(1 << HEAP_BIT);
    pub const LOCALS: Self = Self(u128::MAX << FIRST_LOCAL);

    /// `None` for one that comes too late to be told from `OUTSIDE`.
    pub fn parameter(index: usize) -> Option<Self> {
        (FIRST_PARAMETER + index < HEAP_BIT).then(|| Self(1 << (FIRST_PARAMETER + index)))
    }

    /// Where there are very many, some have the same.
    pub fn local(number: usize) -> Self {
        Self(1 << (FIRST_LOCAL + number % (u128::BITS as usize - FIRST_LOCAL)))
    }

    pub fn parameters(self) -> impl Iterator<Item = usize> {
        (0..HEAP_BIT - FIRST_PARAMETER).filter(move |at| self.0 >> (FIRST_PARAMETER + at) & 1 == 1)
    }

    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn contains(self, other: Self) -> bool {
        other - self == Self::NONE
    }

    /// With all others that may point to the same objects.
    pub fn with_aliases(self) -> Self {
        if self.meets(Self::CALLER) { self | Self::CALLER } else { self }
    }

    pub fn may_alias(self, other: Self) -> bool {
        self.with_aliases().meets(other)
    }

    /// Whether one of the two is surely based on a parameter among `noalias`, and the other not.
    pub fn is_kept_apart(self, other: Self, noalias: Self) -> bool {
        let is_exclusive = |it: Self| noalias.contains(it & Self::CALLER);
        !self.meets(other) && (is_exclusive(self) || is_exclusive(other))
    }
}

impl BitOr for Origins {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Origins {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Origins {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Origins {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Self> for Origins {
    fn from_iter<T: IntoIterator<Item = Self>>(all: T) -> Self {
        all.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
