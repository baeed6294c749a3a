//! Interned constants. Each value has one form, so equal constants have equal ids.

use crate::interner::Digest;
use crate::metadata::Metadata;
use crate::{ApInt, CastOp, Flags, GlobalId, Id, Module, Name, Op, Type, TypeKind};

id! {
    /// An entry of a module's constants.
    pub struct Const
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    Int(ApInt),
    /// The bit pattern.
    Float(ApInt),
    /// `null`, `none` or `zeroinitializer`. Integers and floats are never this.
    Zero,
    Undef,
    Poison,
    /// A struct, array or vector that none of the shorter forms fits.
    Aggregate(Box<[Const]>),
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// A vector with this in every lane.
    Splat(Const),
    Global(GlobalId),
    /// `slot` counts in the function's [`addressed_blocks`](crate::Body::addressed_blocks).
    BlockAddress {
        function: GlobalId,
        slot: u32,
    },
    DsoLocalEquivalent(Const),
    NoCfi(Const),
    /// The pointer and key, and any further operands.
    PtrAuth(Box<[Const]>),
    Expr(Box<ConstExpr>),
    InlineAsm(Box<InlineAsm>),
    /// A node or string passed to a call.
    Metadata(Metadata),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    pub op: Op,
    pub flags: Flags,
    pub operands: Box<[Const]>,
    pub in_range: Option<InRange>,
}

/// The `inrange` of a constant `getelementptr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// Up to LLVM 18, it marks this operand.
    Operand(u32),
    /// Byte offsets from the result.
    Offsets(i64, i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub text: Name,
    pub constraints: Name,
    pub side_effect: bool,
    pub align_stack: bool,
    pub intel_dialect: bool,
    pub unwind: bool,
}

impl Constant {
    #[inline]
    pub(crate) fn digest(&self) -> Option<Digest> {
        let (variant, number) = match &self.kind {
            ConstKind::Zero => (0, 0),
            ConstKind::Undef => (1, 0),
            ConstKind::Poison => (2, 0),
            ConstKind::Global(id) => (3, id.index() as u64),
            ConstKind::Splat(element) => (4, element.index() as u64),
            ConstKind::Int(int) if int.width() <= 64 => (100 + int.width(), int.low_word()),
            ConstKind::Float(bits) if bits.width() <= 64 => (200 + bits.width(), bits.low_word()),
            _ => return None,
        };
        Some(Digest::new(variant, Some(self.ty), number))
    }
}

impl ConstKind {
    /// The constants that this one is made of.
    pub fn operands(&self) -> &[Const] {
        match self {
            Self::Aggregate(operands) | Self::PtrAuth(operands) => operands,
            Self::Splat(operand) | Self::DsoLocalEquivalent(operand) | Self::NoCfi(operand) => {
                std::slice::from_ref(operand)
            }
            Self::Expr(expr) => &expr.operands,
            _ => &[],
        }
    }
}

/// Making constants.
impl Module {
    /// Interns `kind` as it is. Zeros and aggregates have constructors that find their one form.
    #[inline]
    pub fn constant(&mut self, ty: Type, kind: ConstKind) -> Const {
        let constant = Constant { ty, kind };
        self.constants.intern_by(constant.digest(), constant)
    }

    pub fn const_int(&mut self, value: ApInt) -> Const {
        let ty = self.types.int(value.width());
        self.constant(ty, ConstKind::Int(value))
    }

    /// `value` as the integer type `ty`, or in each lane of a vector of integers.
    pub fn const_signed(&mut self, ty: Type, value: i64) -> Const {
        let width = self.types.int_width(self.types.scalar(ty)).expect("an integer type");
        self.const_shaped(ty, ApInt::from_i64(width, value))
    }

    /// `value`, in as many lanes as `shape` has.
    pub fn const_shaped(&mut self, shape: Type, value: ApInt) -> Const {
        let scalar = self.const_int(value);
        let ty = self.types.shaped_like(shape, self.constants[scalar].ty);
        if self.types.is_vector(ty) { self.const_splat(ty, scalar) } else { scalar }
    }

    pub fn const_zero(&mut self, ty: Type) -> Const {
        let kind = match self.types[ty] {
            TypeKind::Int(width) => ConstKind::Int(ApInt::zero(width)),
            TypeKind::Float(kind) => ConstKind::Float(ApInt::zero(kind.bits())),
            _ => ConstKind::Zero,
        };
        self.constant(ty, kind)
    }

    /// Whether every release lets `zeroinitializer` have this type.
    pub fn has_zero(&self, ty: Type) -> bool {
        match &self.types[ty] {
            TypeKind::Target { name, .. } => match &self.names[*name] {
                b"spirv.Image" => false,
                b"aarch64.svcount" | b"riscv.vector.tuple" => true,
                name => name.starts_with(b"spirv."),
            },
            kind => *kind != TypeKind::X86Amx,
        }
    }

    pub fn const_poison(&mut self, ty: Type) -> Const {
        self.constant(ty, ConstKind::Poison)
    }

    /// The address of a global.
    pub fn const_global(&mut self, id: GlobalId) -> Const {
        let global = self.global(id);
        let ty = self.pointer_to(global.value_type, global.address_space);
        self.constant(ty, ConstKind::Global(id))
    }

    pub fn const_bytes(&mut self, bytes: &[u8]) -> Const {
        let ty = self.types.array(Type::I8, bytes.len() as u64);
        let all_zero = bytes.iter().all(|&byte| byte == 0);
        self.constant(ty, if all_zero { ConstKind::Zero } else { ConstKind::Bytes(bytes.into()) })
    }

    pub fn const_splat(&mut self, ty: Type, element: Const) -> Const {
        let kind = self.uniform_kind(element).unwrap_or(ConstKind::Splat(element));
        self.constant(ty, kind)
    }

    /// A struct, array or vector of these members.
    pub fn const_aggregate(&mut self, ty: Type, members: &[Const]) -> Const {
        let Some(&first) = members.first() else { return self.constant(ty, ConstKind::Zero) };
        if let Some(kind) = self.uniform_kind(first)
            && members.iter().all(|&member| self.uniform_kind(member).as_ref() == Some(&kind))
        {
            return self.constant(ty, kind);
        }
        let kind = match self.types[ty] {
            TypeKind::Vector { .. } if members.iter().all(|&member| member == first) => {
                Some(ConstKind::Splat(first))
            }
            TypeKind::Array { element: Type::I8, .. } => {
                let byte = |&member| self.as_int(member).map(|int| int.low_word() as u8);
                members.iter().map(byte).collect::<Option<_>>().map(ConstKind::Bytes)
            }
            _ => None,
        };
        self.constant(ty, kind.unwrap_or_else(|| ConstKind::Aggregate(members.into())))
    }

    pub fn const_expr(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Const]) -> Const {
        if op == Op::Cast(CastOp::Bitcast) && self.constants[operands[0]].ty == ty {
            return operands[0];
        }
        let expr = ConstExpr { op, flags, operands: operands.into(), in_range: None };
        self.constant(ty, ConstKind::Expr(Box::new(expr)))
    }

    /// What an aggregate made only of constants like `member` is called, if it has a name.
    fn uniform_kind(&self, member: Const) -> Option<ConstKind> {
        match &self.constants[member].kind {
            kind @ (ConstKind::Undef | ConstKind::Poison) => Some(kind.clone()),
            _ => self.is_zero(member).then_some(ConstKind::Zero),
        }
    }
}

/// Asking about constants.
impl Module {
    pub fn as_int(&self, constant: Const) -> Option<&ApInt> {
        if let ConstKind::Int(int) = &self.constants[constant].kind { Some(int) } else { None }
    }

    /// An integer, or the integer in every lane of a vector.
    pub fn int_or_splat(&self, constant: Const) -> Option<ApInt> {
        let Constant { ty, kind } = &self.constants[constant];
        match kind {
            ConstKind::Int(int) => Some(int.clone()),
            ConstKind::Splat(element) => self.as_int(*element).cloned(),
            ConstKind::Zero => self.types.int_width(self.types.scalar(*ty)).map(ApInt::zero),
            _ => None,
        }
    }

    pub fn as_global(&self, constant: Const) -> Option<GlobalId> {
        if let ConstKind::Global(id) = self.constants[constant].kind { Some(id) } else { None }
    }

    /// Whether every bit is zero.
    pub fn is_zero(&self, constant: Const) -> bool {
        match &self.constants[constant].kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => bits.is_zero(),
            kind => matches!(kind, ConstKind::Zero),
        }
    }

    /// One member of a struct, array or vector; `None` if the constant is an expression.
    pub fn const_member(&mut self, aggregate: Const, index: u64) -> Option<Const> {
        let Constant { ty, kind } = &self.constants[aggregate];
        let member_type = self.types.member(*ty, index)?;
        let place = usize::try_from(index).ok();
        match kind {
            ConstKind::Aggregate(members) => members.get(place?).copied(),
            ConstKind::Splat(element) => Some(*element),
            ConstKind::Bytes(bytes) => {
                let byte = *bytes.get(place?)?;
                Some(self.const_int(ApInt::new(8, byte.into())))
            }
            ConstKind::Zero => Some(self.const_zero(member_type)),
            ConstKind::Undef | ConstKind::Poison => {
                let kind = kind.clone();
                Some(self.constant(member_type, kind))
            }
            _ => None,
        }
    }
}
