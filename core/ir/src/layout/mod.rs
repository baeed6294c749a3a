//! Sizes, alignments and offsets, as a module's `target datalayout` gives them.

mod parse;

use crate::{Module, Type, TypeKind};

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    pub const ONE: Self = Self(0);
    pub const MAX: Self = Self(32);

    pub fn new(bytes: u64) -> Option<Self> {
        let align = Self(bytes.trailing_zeros() as u8);
        (bytes.is_power_of_two() && align <= Self::MAX).then_some(align)
    }

    /// The smallest alignment that is at least `bytes`.
    pub fn covering(bytes: u64) -> Self {
        bytes.checked_next_power_of_two().and_then(Self::new).unwrap_or(Self::MAX)
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    /// What is known of an address `offset` bytes from one with this alignment.
    pub fn at_offset(self, offset: u64) -> Self {
        self.min(Self(offset.trailing_zeros() as u8))
    }

    /// The next multiple of this alignment.
    pub fn round_up(self, size: u64) -> u64 {
        size.saturating_add(self.bytes() - 1) & !(self.bytes() - 1)
    }
}

#[derive(Clone, Debug)]
pub struct DataLayout {
    text: String,
    pub big_endian: bool,
    pub alloca_space: u32,
    pub program_space: u32,
    pub globals_space: u32,
    /// The integer widths that the processor has registers for.
    pub native_widths: Vec<u32>,
    /// Each sorted by bits.
    ints: Vec<(u32, Alignments)>,
    floats: Vec<(u32, Alignments)>,
    vectors: Vec<(u32, Alignments)>,
    /// Sorted by address space; the first is space 0.
    pointers: Vec<(u32, PointerLayout)>,
    aggregate: Alignments,
    /// That of every pointer to a function, and whether the function's own counts too.
    function_pointers: (Align, bool),
}

#[derive(Clone, Copy, Debug)]
struct Alignments {
    abi: Align,
    preferred: Align,
}

#[derive(Clone, Copy, Debug)]
struct PointerLayout {
    bits: u32,
    index_bits: u32,
    alignments: Alignments,
}

#[derive(Clone, Debug)]
pub struct StructLayout {
    pub size: u64,
    /// The largest alignment among the fields.
    pub align: Align,
    pub offsets: Box<[u64]>,
}

impl Alignments {
    fn both(align: Align) -> Self {
        Self { abi: align, preferred: align }
    }
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |bits: u32| (bits, Alignments::both(Align::covering(u64::from(bits) / 8)));
        let i64 = (64, Alignments { abi: Align(2), preferred: Align(3) });
        let pointer = PointerLayout { bits: 64, index_bits: 64, alignments: natural(64).1 };
        Self {
            text: String::new(),
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            globals_space: 0,
            native_widths: Vec::new(),
            ints: vec![natural(1), natural(8), natural(16), natural(32), i64],
            floats: Vec::new(),
            vectors: Vec::new(),
            pointers: vec![(0, pointer)],
            aggregate: Alignments { abi: Align::ONE, preferred: Align(3) },
            function_pointers: (Align::ONE, false),
        }
    }
}

impl DataLayout {
    /// The string that it was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has an item in a form that only old LLVM releases read.
    pub fn has_obsolete_items(&self) -> bool {
        let too_long =
            |item: &str| item.starts_with(['i', 'f', 'v']) && item.split(':').count() > 3;
        self.text.split('-').any(|item| too_long(item) || item.starts_with("s0"))
            || self.int(8).abi != Align::ONE
    }

    /// The address space that `addrspace("name")` stands for.
    pub fn named_space(&self, name: &[u8]) -> Option<u32> {
        match name {
            b"A" => Some(self.alloca_space),
            b"G" => Some(self.globals_space),
            b"P" => Some(self.program_space),
            _ => self.text.split('-').find_map(|item| {
                let (space, rest) = item.strip_prefix('p')?.split_once('(')?;
                let number = space.trim_start_matches(['u', 'e']).parse().unwrap_or(0);
                (rest.split_once(')')?.0.as_bytes() == name).then_some(number)
            }),
        }
    }

    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width in which `getelementptr` computes.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// Of a pointer to a function with the alignment `own`.
    pub(crate) fn function_pointer_align(&self, own: Option<Align>) -> Align {
        let (least, counts_own) = self.function_pointers;
        own.filter(|_| counts_own).map_or(least, |own| own.max(least))
    }

    /// Whether the pointers of a space are just their bits, so that one survives a trip through
    /// an integer.
    pub fn is_integral(&self, space: u32) -> bool {
        let is_space = |number: &str| number.parse().unwrap_or(0) == space;
        !self.text.split('-').any(|item| match item.split_at_checked(2) {
            Some(("ni", spaces)) => spaces.split(':').skip(1).any(is_space),
            Some(("pu" | "pe", rest)) => {
                rest.trim_start_matches(['u', 'e']).split([':', '(']).next().is_some_and(is_space)
            }
            _ => false,
        })
    }

    fn pointer(&self, space: u32) -> PointerLayout {
        if space == 0 {
            return self.pointers[0].1;
        }
        let place = self.pointers.binary_search_by_key(&space, |entry| entry.0);
        self.pointers[place.unwrap_or(0)].1
    }

    /// An integer aligns like the next wider one that is listed, else like the widest.
    fn int(&self, bits: u32) -> Alignments {
        let place = self.ints.partition_point(|entry| entry.0 < bits);
        self.ints[place.min(self.ints.len() - 1)].1
    }
}

/// An entry for exactly this size, else the size rounded up to a power of two.
fn listed_or_natural(listed: &[(u32, Alignments)], bits: u64) -> Alignments {
    match listed.binary_search_by_key(&bits, |entry| entry.0.into()) {
        Ok(place) => listed[place].1,
        Err(_) => Alignments::both(Align::covering(bits.div_ceil(8))),
    }
}

/// Measuring types. Each measure is `None` for a type without a size, and the least possible
/// for a scalable one. Sizes that overflow saturate.
impl Module {
    /// The bits that a value is made of.
    pub fn bit_size(&self, ty: Type) -> Option<u64> {
        Some(match &self.types[ty] {
            TypeKind::Int(bits) => (*bits).into(),
            TypeKind::Float(kind) => kind.bits().into(),
            TypeKind::Pointer { space, .. } => self.data_layout().pointer_bits(*space).into(),
            TypeKind::Vector { element, lanes, .. } => {
                self.bit_size(*element)?.saturating_mul((*lanes).into())
            }
            TypeKind::Array { .. } | TypeKind::Struct { .. } | TypeKind::Named(_) => {
                self.store_size(ty)?.saturating_mul(8)
            }
            TypeKind::X86Mmx => 64,
            TypeKind::X86Amx => 8192,
            // Only the target knows; most are handles.
            TypeKind::Target { .. } => self.data_layout().pointer_bits(0).into(),
            _ => return None,
        })
    }

    /// The bytes that a store may write.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        match &self.types[ty] {
            TypeKind::Array { element, length } => {
                Some(self.alloc_size(*element)?.saturating_mul(*length))
            }
            TypeKind::Struct { .. } | TypeKind::Named(_) => Some(self.struct_layout(ty)?.size),
            _ => Some(self.bit_size(ty)?.div_ceil(8)),
        }
    }

    /// The distance between neighbours in an array.
    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        let cached = self.types.cached_alloc_size(ty);
        cached.get().copied().or_else(|| {
            let size = self.abi_align(ty)?.round_up(self.store_size(ty)?);
            Some(*cached.get_or_init(|| size))
        })
    }

    pub fn abi_align(&self, ty: Type) -> Option<Align> {
        Some(self.alignments(ty)?.abi)
    }

    pub fn preferred_align(&self, ty: Type) -> Option<Align> {
        Some(self.alignments(ty)?.preferred)
    }

    /// `None` unless `ty` is a struct with a size.
    pub fn struct_layout(&self, ty: Type) -> Option<&StructLayout> {
        let ty = self.types.resolve(ty);
        let TypeKind::Struct { fields, packed } = &self.types[ty] else { return None };
        self.types.cached_layout(ty).get_or_init(|| self.lay_out(fields, *packed)).as_deref()
    }

    fn lay_out(&self, fields: &[Type], packed: bool) -> Option<Box<StructLayout>> {
        let (mut size, mut align, mut offsets) = (0, Align::ONE, Vec::new());
        for &field in fields {
            let field_align = if packed { Align::ONE } else { self.abi_align(field)? };
            let offset = field_align.round_up(size);
            offsets.push(offset);
            size = offset.saturating_add(self.alloc_size(field)?);
            align = align.max(field_align);
        }
        Some(Box::new(StructLayout { size: align.round_up(size), align, offsets: offsets.into() }))
    }

    fn alignments(&self, ty: Type) -> Option<Alignments> {
        let layout = self.data_layout();
        Some(match &self.types[self.types.resolve(ty)] {
            TypeKind::Int(bits) => layout.int(*bits),
            TypeKind::Float(kind) => listed_or_natural(&layout.floats, kind.bits().into()),
            TypeKind::Pointer { space, .. } => layout.pointer(*space).alignments,
            TypeKind::Target { .. } => layout.pointer(0).alignments,
            TypeKind::Vector { .. } | TypeKind::X86Mmx => {
                listed_or_natural(&layout.vectors, self.bit_size(ty)?)
            }
            TypeKind::X86Amx => Alignments::both(Align(6)),
            TypeKind::Array { element, .. } => self.alignments(*element)?,
            TypeKind::Struct { packed, .. } => {
                let fields = self.struct_layout(ty)?.align;
                let abi = if *packed { Align::ONE } else { fields.max(layout.aggregate.abi) };
                Alignments { abi, preferred: fields.max(layout.aggregate.preferred) }
            }
            _ => return None,
        })
    }
}
