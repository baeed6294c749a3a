//! Interned types.

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use crate::arena::Arena;
use crate::interner::Digest;
use crate::{FloatKind, Id, Interner, Label, Name, Span, StructLayout};

/// How deep types, constants and inline metadata may nest, so that recursing over them is safe.
pub const MAX_NESTING: u32 = 256;
pub const MAX_INT_WIDTH: u32 = 1 << 23;

id! {
    /// An entry of [`Types`]. Equal types have equal ids.
    pub struct Type
}

id! {
    /// The identity of a named struct.
    pub struct StructId
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    X86Mmx,
    Int(u32),
    Float(FloatKind),
    /// The pointee is there in a module with typed pointers. Passes have no need to read it.
    Pointer {
        space: u32,
        pointee: Option<Type>,
    },
    Vector {
        element: Type,
        lanes: u32,
        scalable: bool,
    },
    Array {
        element: Type,
        length: u64,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    Named(StructId),
    Function(Signature),
    Target {
        name: Name,
        types: Box<[Type]>,
        ints: Box<[u32]>,
    },
}

impl TypeKind {
    #[inline]
    fn digest(&self) -> Option<Digest> {
        Some(match *self {
            Self::Int(width) => Digest::new(0, None, width.into()),
            Self::Float(kind) => Digest::new(1, None, kind as u64),
            Self::Pointer { space, pointee } => Digest::new(2, pointee, space.into()),
            Self::Array { element, length } => Digest::new(3, Some(element), length),
            Self::Vector { element, lanes, scalable } => {
                Digest::new(4 + u32::from(scalable), Some(element), lanes.into())
            }
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    pub params: Box<[Type]>,
    pub varargs: bool,
}

/// The types that every module has, in the order of their ids.
const BUILT_IN: [TypeKind; 9] = [
    TypeKind::Void,
    TypeKind::Label,
    TypeKind::Metadata,
    TypeKind::Token,
    TypeKind::Int(1),
    TypeKind::Int(8),
    TypeKind::Int(16),
    TypeKind::Int(32),
    TypeKind::Int(64),
];

impl Type {
    pub const VOID: Self = Self::at(0);
    pub const LABEL: Self = Self::at(1);
    pub const METADATA: Self = Self::at(2);
    pub const TOKEN: Self = Self::at(3);
    pub const I1: Self = Self::at(4);
    pub const I8: Self = Self::at(5);
    pub const I16: Self = Self::at(6);
    pub const I32: Self = Self::at(7);
    pub const I64: Self = Self::at(8);
}

/// All the types of a module.
#[derive(Clone, Debug)]
pub struct Types {
    kinds: Interner<Type, TypeKind>,
    facts: Arc<Arena<Type, Facts>>,
    structs: Arc<Structs>,
}

#[derive(Clone, Debug, Default)]
struct Facts {
    nesting: u32,
    struct_layout: OnceLock<Option<Box<StructLayout>>>,
    alloc_size: OnceLock<u64>,
}

#[derive(Clone, Debug, Default)]
struct Structs {
    all: Arena<StructId, NamedStruct>,
    /// Those that are printed.
    listed: Vec<Type>,
}

#[derive(Clone, Debug)]
struct NamedStruct {
    label: Label,
    span: Span,
    /// A literal struct; `None` while opaque.
    body: Option<Type>,
    /// Its index in [`Structs::listed`].
    place: Option<usize>,
}

impl Default for Types {
    fn default() -> Self {
        let kinds = Interner::with_digest(TypeKind::digest);
        let mut types = Self { kinds, facts: Arc::default(), structs: Arc::default() };
        for kind in BUILT_IN {
            types.intern(kind);
        }
        types
    }
}

impl Index<Type> for Types {
    type Output = TypeKind;

    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty]
    }
}

/// Making types.
impl Types {
    #[inline]
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let ty = self.kinds.intern_by(kind.digest(), kind);
        if ty.index() == self.facts.len() {
            self.add_facts(ty);
        }
        ty
    }

    #[cold]
    fn add_facts(&mut self, ty: Type) {
        let nesting = self.parts(ty).map(|part| self.nesting(part) + 1).max().unwrap_or(0);
        Arc::make_mut(&mut self.facts).push(Facts { nesting, ..Facts::default() });
    }

    #[inline]
    pub fn int(&mut self, width: u32) -> Type {
        match width {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern(TypeKind::Int(width)),
        }
    }

    pub fn float(&mut self, kind: FloatKind) -> Type {
        self.intern(TypeKind::Float(kind))
    }

    pub fn vector(&mut self, element: Type, lanes: u32) -> Type {
        self.intern(TypeKind::Vector { element, lanes, scalable: false })
    }

    pub fn array(&mut self, element: Type, length: u64) -> Type {
        self.intern(TypeKind::Array { element, length })
    }

    pub fn structure(&mut self, fields: &[Type], packed: bool) -> Type {
        self.intern(TypeKind::Struct { fields: fields.into(), packed })
    }

    pub fn function(&mut self, result: Type, params: &[Type], varargs: bool) -> Type {
        self.intern(TypeKind::Function(Signature { result, params: params.into(), varargs }))
    }

    /// `scalar`, or a vector of it with as many lanes as `shape` if that is a vector.
    pub fn shaped_like(&mut self, shape: Type, scalar: Type) -> Type {
        match self[shape] {
            TypeKind::Vector { lanes, scalable, .. } => {
                self.intern(TypeKind::Vector { element: scalar, lanes, scalable })
            }
            _ => scalar,
        }
    }

    /// The same shape of type, made of other parts. Named structs are left as they are.
    pub fn with_parts(&mut self, ty: Type, parts: &[Type]) -> Type {
        let mut kind = self[ty].clone();
        match &mut kind {
            TypeKind::Pointer { pointee: Some(part), .. }
            | TypeKind::Vector { element: part, .. }
            | TypeKind::Array { element: part, .. } => *part = parts[0],
            TypeKind::Struct { fields: all, .. } | TypeKind::Target { types: all, .. } => {
                *all = parts.into();
            }
            TypeKind::Function(signature) => {
                (signature.result, signature.params) = (parts[0], parts[1..].into());
            }
            _ => {}
        }
        self.intern(kind)
    }
}

/// Named structs. A body is given once, before anything is measured; a pass that wants another
/// body makes a [`successor`](Self::successor), so that the old type can still be measured.
impl Types {
    /// A new struct that is opaque, and not printed until it is defined.
    pub fn declare_struct(&mut self, label: Label) -> Type {
        let named = NamedStruct { label, span: Span::default(), body: None, place: None };
        let id = Arc::make_mut(&mut self.structs).all.push(named);
        self.intern(TypeKind::Named(id))
    }

    /// Gives a declared struct its literal body, or none to leave it opaque.
    pub fn define_struct(&mut self, ty: Type, body: Option<Type>, span: Span) {
        let TypeKind::Named(id) = self[ty] else { return };
        let Structs { all, listed } = Arc::make_mut(&mut self.structs);
        (all[id].body, all[id].span) = (body, span);
        all[id].place.get_or_insert_with(|| {
            listed.push(ty);
            listed.len() - 1
        });
    }

    /// A new opaque struct that takes over the name of `id`, and its place in the output.
    pub fn successor(&mut self, id: StructId) -> Type {
        let structs = Arc::make_mut(&mut self.structs);
        let place = structs.all[id].place.take();
        let heir = structs.all.push(NamedStruct { body: None, place, ..structs.all[id] });
        let ty = self.intern(TypeKind::Named(heir));
        if let Some(place) = place {
            Arc::make_mut(&mut self.structs).listed[place] = ty;
        }
        ty
    }

    /// Prints a struct that has a successor again, under another name, because it is still used.
    pub fn reinstate_struct(&mut self, id: StructId, label: Label) {
        let ty = self.intern(TypeKind::Named(id));
        Arc::make_mut(&mut self.structs).all[id].label = label;
        self.define_struct(ty, self.struct_body(id), self.struct_span(id));
    }

    /// The named structs that are printed, in order.
    pub fn named_structs(&self) -> impl Iterator<Item = (Type, StructId)> {
        self.structs.listed.iter().filter_map(|&ty| match self[ty] {
            TypeKind::Named(id) => Some((ty, id)),
            _ => None,
        })
    }

    pub fn struct_label(&self, id: StructId) -> Label {
        self.structs.all[id].label
    }

    pub fn struct_span(&self, id: StructId) -> Span {
        self.structs.all[id].span
    }

    /// The literal struct that a named one stands for, unless it is opaque.
    pub fn struct_body(&self, id: StructId) -> Option<Type> {
        self.structs.all[id].body
    }
}

/// Asking about types.
impl Types {
    /// Every type made so far, parts before the types that they are part of.
    pub fn all(&self) -> impl Iterator<Item = Type> + use<> {
        self.kinds.ids()
    }

    /// The types that `ty` is spelled with. A named struct has none.
    pub fn parts(&self, ty: Type) -> impl Iterator<Item = Type> {
        let (first, rest): (_, &[Type]) = match &self[ty] {
            TypeKind::Pointer { pointee, .. } => (*pointee, &[]),
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => {
                (Some(*element), &[])
            }
            TypeKind::Struct { fields: all, .. } | TypeKind::Target { types: all, .. } => {
                (None, all)
            }
            TypeKind::Function(signature) => (Some(signature.result), &signature.params),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    /// How deep the spelling of `ty` nests.
    pub fn nesting(&self, ty: Type) -> u32 {
        self.facts[ty].nesting
    }

    /// The body of a named struct that has one; any other type itself.
    #[inline]
    pub fn resolve(&self, ty: Type) -> Type {
        match self[ty] {
            TypeKind::Named(id) => self.struct_body(id).unwrap_or(ty),
            _ => ty,
        }
    }

    #[inline]
    pub fn int_width(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Int(width) = self[ty] { Some(width) } else { None }
    }

    #[inline]
    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self[ty] { Some(kind) } else { None }
    }

    /// The address space, if `ty` is a pointer.
    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Pointer { space, .. } = self[ty] { Some(space) } else { None }
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Pointer { pointee, .. } = self[ty] { pointee } else { None }
    }

    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        if let TypeKind::Function(signature) = &self[ty] { Some(signature) } else { None }
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self[ty], TypeKind::Vector { .. })
    }

    /// The number of lanes, if `ty` is a vector of fixed length.
    pub fn lanes(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Vector { lanes, scalable: false, .. } = self[ty] {
            Some(lanes)
        } else {
            None
        }
    }

    /// The lanes of any vector, and whether they are scaled by `vscale`.
    #[inline]
    pub fn shape(&self, ty: Type) -> Option<(u32, bool)> {
        if let TypeKind::Vector { lanes, scalable, .. } = self[ty] {
            Some((lanes, scalable))
        } else {
            None
        }
    }

    /// The element type of a vector; any other type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        if let TypeKind::Vector { element, .. } = self[ty] { element } else { ty }
    }

    /// An array or a struct, opaque or not.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self[ty], TypeKind::Array { .. } | TypeKind::Struct { .. } | TypeKind::Named(_))
    }

    /// The fields of a literal or named struct.
    pub fn fields(&self, ty: Type) -> Option<&[Type]> {
        if let TypeKind::Struct { fields, .. } = &self[self.resolve(ty)] {
            Some(fields)
        } else {
            None
        }
    }

    /// How many members a struct, array or fixed vector has.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match &self[self.resolve(ty)] {
            TypeKind::Struct { fields, .. } => Some(fields.len() as u64),
            TypeKind::Array { length, .. } => Some(*length),
            _ => self.lanes(ty).map(u64::from),
        }
    }

    /// The type of a struct's field, or of any element of an array or vector.
    #[inline]
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match &self[self.resolve(ty)] {
            TypeKind::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }

    pub(crate) fn cached_layout(&self, ty: Type) -> &OnceLock<Option<Box<StructLayout>>> {
        &self.facts[ty].struct_layout
    }

    pub(crate) fn cached_alloc_size(&self, ty: Type) -> &OnceLock<u64> {
        &self.facts[ty].alloc_size
    }

    pub(crate) fn forget_layouts(&mut self) {
        let facts = Arc::make_mut(&mut self.facts);
        for ty in facts.ids() {
            facts[ty] = Facts { nesting: facts[ty].nesting, ..Facts::default() };
        }
    }
}
