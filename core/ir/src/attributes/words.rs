//! The values of `captures(...)`, `nofpclass(...)` and `allockind(...)`, which are lists of words.

use std::fmt;
use std::str::FromStr;

use bitflags::Flags;

bitflags::bitflags! {
    /// What a callee may learn or keep of a pointer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CaptureComponents: u8 {
        const ADDRESS_IS_NULL = 1;
        const ADDRESS = 0b11;
        const READ_PROVENANCE = 1 << 2;
        const PROVENANCE = 0b11 << 2;
    }

    /// The classes of `nofpclass` and `llvm.is.fpclass`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct FpClass: u16 {
        const _ = 1023;
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct AllocKind: u8 {
        const ALLOC = 1;
        const REALLOC = 1 << 1;
        const FREE = 1 << 2;
        const UNINITIALIZED = 1 << 3;
        const ZEROED = 1 << 4;
        const ALIGNED = 1 << 5;
    }
}

/// In the order in which LLVM prints them.
type Words<Bits> = &'static [(&'static str, Bits)];

const COMPONENTS: Words<u8> =
    &[("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4)];
#[rustfmt::skip]
const CLASSES: Words<u16> = &[
    ("all", 1023), ("nan", 3), ("snan", 1), ("qnan", 2), ("inf", 516), ("ninf", 4), ("pinf", 512),
    ("zero", 96), ("nzero", 32), ("pzero", 64), ("sub", 144), ("nsub", 16), ("psub", 128),
    ("norm", 264), ("nnorm", 8), ("pnorm", 256),
];
#[rustfmt::skip]
const ALLOC_KINDS: Words<u8> = &[
    ("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32),
];

/// The value of `captures(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CaptureInfo {
    /// In any other way than by being returned.
    pub other: CaptureComponents,
    pub ret: CaptureComponents,
}

impl CaptureInfo {
    pub const NONE: Self = Self::everywhere(CaptureComponents::empty());
    pub const ALL: Self = Self::everywhere(CaptureComponents::all());

    const fn everywhere(components: CaptureComponents) -> Self {
        Self { other: components, ret: components }
    }

    pub fn anywhere(self) -> CaptureComponents {
        self.other | self.ret
    }

    /// What both allow.
    pub fn intersection(self, more: Self) -> Self {
        Self { other: self.other & more.other, ret: self.anywhere() & more.anywhere() }
    }

    /// Whether it allows all that `less` does.
    pub fn contains(self, less: Self) -> bool {
        self.other.contains(less.other) && self.anywhere().contains(less.ret)
    }
}

impl CaptureComponents {
    /// Whether memory can be accessed through what is kept.
    pub fn has_provenance(self) -> bool {
        self.contains(Self::READ_PROVENANCE)
    }
}

impl FromStr for CaptureInfo {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let components = |list: &str| match list.trim_matches([',', ' ']) {
            "" | "none" => Ok(CaptureComponents::empty()),
            list => read(COMPONENTS, list.split(", ")).ok_or("'none' or 'ret:' is out of place"),
        };
        match text.split_once("ret:") {
            Some((other, ret)) => Ok(Self { other: components(other)?, ret: components(ret)? }),
            None => components(text).map(Self::everywhere),
        }
    }
}

impl fmt::Display for CaptureInfo {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [other, ret] = [self.other, self.ret].map(|components| match components.is_empty() {
            true => "none".to_owned(),
            false => spell(COMPONENTS, components, ", "),
        });
        match (self.other == self.ret, self.other.is_empty()) {
            (true, _) => out.write_str(&other),
            (false, true) => write!(out, "ret: {ret}"),
            (false, false) => write!(out, "{other}, ret: {ret}"),
        }
    }
}

impl FromStr for FpClass {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let classes = text.parse().map_or_else(|_| read(CLASSES, text.split(' ')), Self::from_bits);
        classes.filter(|it| !it.is_empty()).ok_or("expected classes, or a mask from 1 to 1023")
    }
}

impl fmt::Display for FpClass {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&spell(CLASSES, *self, " "))
    }
}

impl FromStr for AllocKind {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        read(ALLOC_KINDS, text.trim_matches('"').split(',')).ok_or("it names an unknown kind")
    }
}

impl fmt::Display for AllocKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\"{}\"", spell(ALLOC_KINDS, *self, ","))
    }
}

fn read<'a, F: Flags>(words: Words<F::Bits>, mut list: impl Iterator<Item = &'a str>) -> Option<F> {
    list.try_fold(F::empty(), |all, word| {
        Some(all.union(F::from_bits_retain(words.iter().find(|row| row.0 == word)?.1)))
    })
}

fn spell<F: Flags>(words: Words<F::Bits>, mut left: F, separator: &str) -> String {
    let listed = words.iter().filter(|row| {
        let is_listed = left.contains(F::from_bits_retain(row.1));
        if is_listed {
            left.remove(F::from_bits_retain(row.1));
        }
        is_listed
    });
    listed.map(|row| row.0).collect::<Vec<_>>().join(separator)
}
