//! Which LLVM must be able to read a module.

/// How pointer types are spelled. One module uses one spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointers {
    /// `i32 addrspace(1)*`
    Typed,
    /// `ptr addrspace(1)`
    Opaque,
}

/// The LLVM releases that a module may have come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// The oldest. The builder and the printer use nothing that it cannot read.
    pub version: u32,
    pub newest: u32,
    pub pointers: Pointers,
}

/// Syntax that came after LLVM 14, and that passes or the printer might want to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    OpaquePointers,
    MemoryAttribute,
    Splat,
    DebugRecords,
    UndeclaredIntrinsics,
}

impl Feature {
    /// The first release that reads it.
    pub const fn since(self) -> u32 {
        match self {
            Self::OpaquePointers => 15,
            Self::MemoryAttribute => 16,
            Self::Splat => 18,
            Self::DebugRecords | Self::UndeclaredIntrinsics => 19,
        }
    }
}

impl Dialect {
    pub const OLDEST_VERSION: u32 = 14;
    pub const LAST_TYPED_VERSION: u32 = 16;
    pub const NEWEST: Self = Self { version: 22, newest: 22, pointers: Pointers::Opaque };

    pub fn has(self, feature: Feature) -> bool {
        self.version >= feature.since()
    }

    /// Whether an undef lane of a shuffle's mask gives undef. From LLVM 17 on it gives poison.
    pub fn shuffles_undef(self) -> bool {
        self.newest <= 16
    }

    pub fn is_typed(self) -> bool {
        self.pointers == Pointers::Typed
    }
}
