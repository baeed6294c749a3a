//! What is known of a value at one place.

use irpad_ir::attributes::AttrKind;
use irpad_ir::known_bits::MAX_ANALYSED_WIDTH;
use irpad_ir::{
    Const, ConstKind, FunctionView, GlobalKind, IntPredicate, Linkage, Op, Type, Value,
};

use crate::pointer::value_attribute;
use crate::{ConstantRange, declared_range};

/// Holds of a value unless that is poison.
#[derive(Clone, Debug, PartialEq)]
pub enum ValueFact {
    /// No run gets here with a value.
    Unreached,
    /// Of an integer. Never the full range.
    Range(ConstantRange),
    /// Of anything but an integer.
    Constant(Const),
    NonNull,
    Unknown,
}

impl From<ConstantRange> for ValueFact {
    fn from(range: ConstantRange) -> Self {
        if range.is_full() { Self::Unknown } else { Self::Range(range) }
    }
}

impl ValueFact {
    /// What a constant is, or what the attributes and metadata of another value say.
    pub(super) fn declared(f: FunctionView, value: Value) -> Self {
        let ty = f.type_of(value);
        match value.as_const().map(|it| (it, &f.module.constants[it].kind)) {
            Some((_, ConstKind::Poison)) => Self::Unreached,
            Some((_, ConstKind::Undef)) => Self::Unknown,
            _ if range_width(f, ty).is_some() => {
                let literal = f.as_int(value).cloned().map(ConstantRange::only);
                literal.or_else(|| declared_range(f, value)).map_or(Self::Unknown, Self::from)
            }
            _ if f.module.types.address_space(ty).is_none() => Self::Unknown,
            Some((constant, _)) => Self::Constant(constant),
            None if is_declared_non_null(f, value) => Self::NonNull,
            None => Self::Unknown,
        }
    }

    pub fn range(&self, width: u32) -> ConstantRange {
        if let Self::Range(range) = self { range.clone() } else { ConstantRange::full(width) }
    }

    /// Whether nothing more can be learnt.
    pub(super) fn is_exact(&self) -> bool {
        match self {
            Self::Range(range) => range.constant().is_some(),
            fact => matches!(fact, Self::Constant(_) | Self::Unreached),
        }
    }

    /// What holds where one or the other does.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, fact) | (fact, Self::Unreached) => fact,
            (Self::Range(a), Self::Range(b)) => a.union(&b).into(),
            (a, b) if a == b => a,
            _ => Self::Unknown,
        }
    }

    /// What holds where both do.
    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, _) | (_, Self::Unreached) => Self::Unreached,
            (Self::Range(a), Self::Range(b)) if !a.overlaps(&b) => Self::Unreached,
            (Self::Range(a), Self::Range(b)) => a.intersection(&b).into(),
            (Self::Unknown, fact) | (_, fact @ Self::Constant(_)) | (fact, _) => fact,
        }
    }

    /// The outcome of comparing such a value with `bound`, if it is certain.
    pub fn compare(&self, f: FunctionView, predicate: IntPredicate, bound: Const) -> Option<bool> {
        let is_null = match *self {
            Self::Range(ref range) => {
                let bound = ConstantRange::only(f.module.as_int(bound)?.clone());
                return range.compare(predicate, &bound);
            }
            Self::Constant(constant) if f.module.is_zero(constant) => true,
            Self::Constant(constant) if is_declared_non_null(f, constant.into()) => false,
            Self::NonNull => false,
            _ => return None,
        };
        (f.module.is_zero(bound) && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne))
            .then_some(is_null == (predicate == IntPredicate::Eq))
    }
}

/// The width of an integer type whose ranges are followed.
pub(super) fn range_width(f: FunctionView, ty: Type) -> Option<u32> {
    f.module.types.int_width(ty).filter(|&width| width <= MAX_ANALYSED_WIDTH)
}

/// Whether `pointer` is one of a kind that no object has the address null for.
pub(super) fn is_null_invalid(f: FunctionView, pointer: Value) -> bool {
    f.module.types.address_space(f.type_of(pointer)) == Some(0)
        && !f.module.attributes_of(f.function()).null_is_valid()
}

/// Whether `pointer` is an object, or is said not to be null by its attributes or metadata.
pub fn is_declared_non_null(f: FunctionView, pointer: Value) -> bool {
    let module = f.module;
    let has = |kind| value_attribute(f, pointer, kind).is_some();
    let is_object = match (pointer, f.definition(pointer)) {
        (Value::Inst(load), Some((Op::Load(_), _))) => {
            let list = f.attachments(load);
            return module.metadata.attached(&module.names, list, "nonnull").is_some();
        }
        (_, Some((Op::Alloca { .. }, _))) => true,
        (Value::Const(constant), _) => {
            module.as_global(constant).map(|id| module.global(id)).is_some_and(|global| {
                global.linkage != Linkage::ExternWeak
                    && matches!(global.kind, GlobalKind::Variable(_) | GlobalKind::Function(_))
            })
        }
        _ if has(AttrKind::NonNull) => return true,
        _ => has(AttrKind::Dereferenceable) || has(AttrKind::ByVal),
    };
    is_object && is_null_invalid(f, pointer)
}
