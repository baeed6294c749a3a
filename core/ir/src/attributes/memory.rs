//! The value of `memory(...)`.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};
use std::str::FromStr;

use super::AttrKind;

bitflags::bitflags! {
    /// What may be done to some memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        const READ = 1;
        const WRITE = 2;
    }
}

/// The words for a [`ModRef`], by its bits.
const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

keywords! {
    /// A kind of memory. `Other` is all that has no keyword.
    pub enum Location {
        Argument = "argmem", Inaccessible = "inaccessiblemem", Errno = "errnomem", Other = "",
        Target0 = "target_mem0", Target1 = "target_mem1",
    }
}

/// A [`ModRef`] for each [`Location`]. The default is `memory(none)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemoryEffects(u16);

impl ModRef {
    pub fn reads(self) -> bool {
        self.contains(Self::READ)
    }

    pub fn writes(self) -> bool {
        self.contains(Self::WRITE)
    }

    /// What `readnone`, `readonly` or `writeonly` allows. Any other attribute allows all.
    pub fn allowed_by(kind: AttrKind) -> Self {
        match kind {
            AttrKind::ReadNone => Self::empty(),
            AttrKind::ReadOnly => Self::READ,
            AttrKind::WriteOnly => Self::WRITE,
            _ => Self::all(),
        }
    }
}

impl MemoryEffects {
    pub const NONE: Self = Self(0);
    pub const UNKNOWN: Self = Self::everywhere(ModRef::all());

    pub const fn everywhere(access: ModRef) -> Self {
        Self(access.bits() as u16 * 0b0101_0101_0101)
    }

    pub const fn only(location: Location, access: ModRef) -> Self {
        Self((access.bits() as u16) << (2 * location as u16))
    }

    /// What one of the function attributes that `memory(...)` replaced allows. Any other allows all.
    pub fn allowed_by(kind: AttrKind) -> Self {
        let arguments = Self::only(Location::Argument, ModRef::all());
        let inaccessible = Self::only(Location::Inaccessible, ModRef::all());
        match kind {
            AttrKind::ArgMemOnly => arguments,
            AttrKind::InaccessibleMemOnly => inaccessible,
            AttrKind::InaccessibleOrArgMemOnly => arguments | inaccessible,
            _ => Self::everywhere(ModRef::allowed_by(kind)),
        }
    }

    /// The `memory(...)` that says what the old attributes among `kinds` say, if there are any.
    pub fn upgraded_from(kinds: &[AttrKind]) -> Option<Self> {
        let old = kinds.iter().copied().filter(|kind| kind.is_old_memory_effect());
        old.map(Self::allowed_by).reduce(BitAnd::bitand)
    }

    pub fn at(self, location: Location) -> ModRef {
        ModRef::from_bits_truncate((self.0 >> (2 * location as u16)) as u8)
    }

    pub fn with(self, location: Location, access: ModRef) -> Self {
        (self - Self::only(location, ModRef::all())) | Self::only(location, access)
    }

    /// Through pointers that are based on an argument.
    pub fn argument(self) -> ModRef {
        self.at(Location::Argument)
    }

    /// To state that no pointer reaches, the target's own included.
    pub fn inaccessible(self) -> ModRef {
        self.at(Location::Inaccessible) | self.at(Location::Target0) | self.at(Location::Target1)
    }

    /// To memory that other pointers reach, which `errno` is.
    pub fn other(self) -> ModRef {
        self.at(Location::Other) | self.at(Location::Errno)
    }

    /// To memory that the module can reach.
    pub fn accessible(self) -> ModRef {
        self.argument() | self.other()
    }

    pub fn anywhere(self) -> ModRef {
        self.accessible() | self.inaccessible()
    }
}

impl BitAnd for MemoryEffects {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for MemoryEffects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for MemoryEffects {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromStr for MemoryEffects {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mut effects, mut has_location) = (Self::NONE, false);
        for item in text.split(',') {
            let (location, access) = item.split_once(':').unwrap_or(("", item));
            let bits = ACCESSES.iter().position(|&word| word == access.trim());
            let access = bits.ok_or("expected 'none', 'read', 'write' or 'readwrite'")?;
            let access = ModRef::from_bits_truncate(access as u8);
            effects = match Location::from_keyword(location.trim().as_bytes()) {
                None => {
                    return Err("expected a kind of memory, such as 'argmem', before the colon");
                }
                Some(Location::Other) if has_location => {
                    return Err("the access to all other memory must come first");
                }
                Some(Location::Other) => Self::everywhere(access),
                Some(location) => {
                    has_location = true;
                    effects.with(location, access)
                }
            };
        }
        Ok(effects)
    }
}

impl fmt::Display for MemoryEffects {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (default, mut separator) = (self.at(Location::Other), "");
        if !default.is_empty() || *self == Self::NONE {
            out.write_str(ACCESSES[usize::from(default.bits())])?;
            separator = ", ";
        }
        for &location in Location::ALL.iter().filter(|&&it| self.at(it) != default) {
            let access = ACCESSES[usize::from(self.at(location).bits())];
            write!(out, "{separator}{}: {access}", location.keyword())?;
            separator = ", ";
        }
        Ok(())
    }
}
