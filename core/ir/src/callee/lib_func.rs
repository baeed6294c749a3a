//! The columns of the table of library functions.

use super::table::{LibFunc, ROWS};
use crate::{FloatKind, GlobalId, Intrinsic, Module, Type};

pub struct Row {
    function: LibFunc,
    name: &'static str,
    prototype: &'static str,
    allocation: Option<Allocation>,
    frees: bool,
    writes_destination: bool,
    accessed: Option<Accessed>,
    intrinsic: Option<Intrinsic>,
    unchecked: Option<LibFunc>,
    is_exact: bool,
    prints: bool,
    is_opaque: bool,
}

/// The heap block that a function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    /// The arguments whose product is its size.
    pub size: &'static [usize],
    /// The argument that is its alignment.
    pub align: Option<usize>,
    pub contents: Contents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Uninitialised,
    Zeroed,
    /// Those of the block that is the first argument, which is freed.
    Moved,
}

/// The memory that a function cannot do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accessed {
    /// The arguments that point to at least one byte.
    pub pointers: &'static [usize],
    /// The argument that counts bytes. If it is zero, they need not.
    pub count: Option<usize>,
    /// They point to as many as it says.
    pub is_whole: bool,
}

impl Row {
    pub const fn new(function: LibFunc, name: &'static str, prototype: &'static str) -> Self {
        Self {
            function,
            name,
            prototype,
            allocation: None,
            frees: false,
            writes_destination: false,
            accessed: None,
            intrinsic: None,
            unchecked: None,
            is_exact: false,
            prints: false,
            is_opaque: false,
        }
    }

    pub const fn allocates(self, size: &'static [usize], contents: Contents) -> Self {
        Self { allocation: Some(Allocation { size, align: None, contents }), ..self }
    }

    pub const fn allocates_aligned(self, size: &'static [usize], align: usize) -> Self {
        let (align, contents) = (Some(align), Contents::Uninitialised);
        Self { allocation: Some(Allocation { size, align, contents }), ..self }
    }

    pub const fn frees(self) -> Self {
        Self { frees: true, ..self }
    }

    pub const fn writes_destination(self) -> Self {
        Self { writes_destination: true, ..self }
    }

    pub const fn scans(self, pointers: &'static [usize], count: Option<usize>) -> Self {
        Self { accessed: Some(Accessed { pointers, count, is_whole: false }), ..self }
    }

    pub const fn spans(self, pointers: &'static [usize], count: usize) -> Self {
        Self { accessed: Some(Accessed { pointers, count: Some(count), is_whole: true }), ..self }
    }

    pub const fn like(self, intrinsic: Intrinsic) -> Self {
        Self { intrinsic: Some(intrinsic), ..self }
    }

    pub const fn exactly(self, intrinsic: Intrinsic) -> Self {
        Self { is_exact: true, ..self.like(intrinsic) }
    }

    pub const fn fortifies(self, function: LibFunc) -> Self {
        Self { unchecked: Some(function), ..self }
    }

    pub const fn prints(self) -> Self {
        Self { prints: true, ..self }
    }

    pub const fn opaque(self) -> Self {
        Self { is_opaque: true, ..self }
    }
}

impl LibFunc {
    /// `sinf` and `sinl` are [`Sin`](Self::Sin) too.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let find = |name: &[u8]| ROWS.iter().find(|row| row.name.as_bytes() == name);
        let function = |name| Some(find(name)?.function);
        function(name).or_else(|| match name {
            [stem @ .., b'f' | b'l'] => function(stem).filter(|it| it.is_maths()),
            _ => None,
        })
    }

    /// The function that does what `intrinsic` does.
    pub fn from_intrinsic(intrinsic: Intrinsic) -> Option<Self> {
        Some(ROWS.iter().find(|row| row.intrinsic == Some(intrinsic))?.function)
    }

    /// That of a maths function is the one for `double`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Whether it comes in one version for each of C's floating-point types.
    pub fn is_maths(self) -> bool {
        self.row().prototype.contains('F')
    }

    /// Without any variable arguments.
    pub fn param_count(self) -> usize {
        self.words().skip(1).filter(|&word| word != "...").count()
    }

    pub fn accessed(self) -> Option<Accessed> {
        self.row().accessed
    }

    pub fn allocation(self) -> Option<Allocation> {
        self.row().allocation
    }

    /// Whether it frees its first argument, and does nothing else.
    pub fn frees(self) -> bool {
        self.row().frees
    }

    /// Whether it writes through its first argument, and does nothing else that lasts.
    pub fn writes_destination(self) -> bool {
        self.row().writes_destination
    }

    /// The intrinsic that computes or stores the same. Unlike that, the function may set `errno`.
    pub fn intrinsic(self) -> Option<Intrinsic> {
        self.row().intrinsic
    }

    /// That intrinsic, for a maths function that never sets `errno`.
    pub fn exact_intrinsic(self) -> Option<Intrinsic> {
        self.intrinsic().filter(|_| self.row().is_exact)
    }

    /// For `__memcpy_chk` and its kin, the function that they call if the write fits within their
    /// last argument.
    pub fn unchecked(self) -> Option<Self> {
        self.row().unchecked
    }

    /// Whether it prints its variable arguments to a stream, as a format says.
    pub fn prints(self) -> bool {
        self.row().prints
    }

    /// Whether optimisers leave its calls as they are, and neither fold nor exchange them.
    pub fn is_opaque(self) -> bool {
        self.row().is_opaque
    }

    /// Whether the function `id`, which has this name, has the prototype too.
    pub(super) fn fits(self, module: &Module, id: GlobalId) -> bool {
        use FloatKind::{Double, Float, Fp128, PpcFp128, X86Fp80};
        let (types, signature) = (&module.types, module.signature(id));
        let floats: &[FloatKind] = match &module.global_name(id)[self.name().len()..] {
            b"f" => &[Float],
            b"l" => &[Double, X86Fp80, Fp128, PpcFp128],
            _ => &[Double],
        };
        let actual = || [&signature.result].into_iter().chain(&signature.params).copied();
        let float = actual().find(|&ty| types.float_kind(ty).is_some());
        let matches = |(word, ty): (&str, Type)| match word {
            "void" => ty == Type::VOID,
            "ptr" => types.address_space(ty).is_some(),
            "size" => types.int_width(ty) == Some(module.data_layout().index_bits(0)),
            "int" => matches!(types.int_width(ty), Some(16 | 32)),
            "long" => matches!(types.int_width(ty), Some(32 | 64)),
            "F" => Some(ty) == float && types.float_kind(ty).is_some_and(|it| floats.contains(&it)),
            "real" => types.float_kind(ty).is_some(),
            "any" => true,
            _ => types.int_width(ty).is_some_and(|bits| word[1..].parse() == Ok(bits)),
        };
        signature.varargs == self.row().prototype.ends_with("...)")
            && signature.params.len() == self.param_count()
            && self.words().zip(actual()).all(matches)
    }

    /// The result, and then the parameters.
    fn words(self) -> impl Iterator<Item = &'static str> {
        self.row().prototype.split([' ', '(', ',', ')']).filter(|word| !word.is_empty())
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}
