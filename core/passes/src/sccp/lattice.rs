//! What is known of a value: the lattice that the solver climbs.

use irpad_analysis::{ConstantRange, declared_range, is_declared_non_null, is_never_poison};
use irpad_ir::known_bits::MAX_ANALYSED_WIDTH;
use irpad_ir::{Const, ConstKind, Editor, IntPredicate, Type, Value};

/// The most fields of a struct that are followed one by one.
const MAX_FIELDS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Lattice {
    /// No run has been found yet that computes it.
    #[default]
    Unreached,
    /// With `or_undef`, it is this constant only if we make it so.
    Constant {
        value: Const,
        or_undef: bool,
    },
    /// Neither one number nor all.
    Between(ConstantRange),
    NonNull,
    /// Of each field of a struct.
    Fields(Box<[Lattice]>),
    Varying,
}

impl Lattice {
    pub fn of(value: Const) -> Self {
        Self::Constant { value, or_undef: false }
    }

    pub fn of_range(f: &mut Editor, range: ConstantRange) -> Self {
        match range.constant() {
            Some(int) => Self::of(f.module.const_int(int.clone())),
            None if range.is_full() => Self::Varying,
            None => Self::Between(range),
        }
    }

    /// What attributes and metadata say of a value that is otherwise unknown.
    pub fn declared(f: &mut Editor, value: Value) -> Self {
        let (types, ty) = (&f.module.types, f.type_of(value));
        if types.address_space(ty).is_some() && is_declared_non_null(f.view(), value) {
            return Self::NonNull;
        }
        let range = types.int_width(ty).and_then(|_| declared_range(f.view(), value));
        range.map_or(Self::Varying, |range| Self::of_range(f, range))
    }

    /// What holds of a value that is also known to compare so with `bound`.
    pub fn given(self, f: &mut Editor, ty: Type, predicate: IntPredicate, bound: &Self) -> Self {
        if !matches!(self, Self::Varying | Self::Between(_)) {
            return self;
        }
        if let Some((range, bounds)) = self.range(f, ty).zip(bound.range(f, ty)) {
            let allowed = bounds.allowed_by(predicate);
            return allowed.map_or(self, |it| Self::of_range(f, range.intersection(&it)));
        }
        // Equal pointers may have the right to different objects, but null has the right to none.
        let is_null_invalid = || {
            f.module.types.address_space(ty) == Some(0)
                && !f.module.attributes_of(f.function()).null_is_valid()
        };
        match predicate {
            IntPredicate::Eq if bound.is(f, &ConstKind::Zero) && is_null_invalid() => bound.clone(),
            IntPredicate::Ne if bound.is(f, &ConstKind::Zero) => Self::NonNull,
            _ => self,
        }
    }

    pub fn of_fields(f: &mut Editor, ty: Type, fields: Vec<Self>) -> Self {
        let exactly = |field: &Self| field.constant().filter(|&value| *field == Self::of(value));
        match fields.iter().map(exactly).collect::<Option<Vec<_>>>() {
            Some(values) => Self::of(f.module.const_aggregate(ty, &values)),
            None if fields.iter().all(|field| *field == Self::Varying) => Self::Varying,
            None => Self::Fields(fields.into()),
        }
    }

    pub fn constant(&self) -> Option<Const> {
        if let Self::Constant { value, .. } = self { Some(*value) } else { None }
    }

    /// `None` unless `ty` is an integer.
    pub fn range(&self, f: &Editor, ty: Type) -> Option<ConstantRange> {
        let width = f.module.types.int_width(ty).filter(|&width| width <= MAX_ANALYSED_WIDTH)?;
        Some(match (self, self.constant().and_then(|value| f.module.as_int(value))) {
            (Self::Between(range), _) => range.clone(),
            (_, Some(int)) => ConstantRange::only(int.clone()),
            _ => ConstantRange::full(width),
        })
    }

    /// `None` unless `ty` is a small struct.
    pub fn fields(&self, f: &mut Editor, ty: Type) -> Option<Vec<Self>> {
        let count = f.module.types.fields(ty).map(<[_]>::len).filter(|&it| it <= MAX_FIELDS)?;
        match *self {
            Self::Fields(ref fields) => Some(fields.to_vec()),
            Self::Constant { value, or_undef } => {
                let field = |index| f.module.const_member(value, index);
                let fields = (0..count as u64).map(field);
                fields.map(|value| Some(Self::Constant { value: value?, or_undef })).collect()
            }
            _ => Some(vec![self.clone(); count]),
        }
    }

    pub fn is(&self, f: &Editor, kind: &ConstKind) -> bool {
        self.constant().is_some_and(|value| f.module.constants[value].kind == *kind)
    }

    /// What holds of a value of which one or the other does.
    pub fn join(&self, f: &mut Editor, ty: Type, other: &Self) -> Self {
        for (a, b) in [(self, other), (other, self)] {
            match *a {
                _ if a == b || *b == Self::Unreached => return a.clone(),
                Self::Varying => return Self::Varying,
                Self::Unreached => {}
                _ if b.is(f, &ConstKind::Poison) => return a.clone(),
                Self::Constant { value, .. }
                    if b.constant() == Some(value)
                        || b.is(f, &ConstKind::Undef)
                            && is_never_poison(f.view(), value.into()) =>
                {
                    return Self::Constant { value, or_undef: true };
                }
                _ => {}
            }
        }
        if let (Some(a), Some(b)) = (self.fields(f, ty), other.fields(f, ty)) {
            let types = f.module.types.fields(ty).unwrap_or_default().to_vec();
            let joined = a.iter().zip(&b).zip(types).map(|((a, b), ty)| a.join(f, ty, b)).collect();
            return Self::of_fields(f, ty, joined);
        }
        // A value with a range stays in the function, where an undef could leave that range.
        let range = |fact: &Self| match fact {
            Self::Constant { or_undef: true, .. } => None,
            _ => fact.range(f, ty),
        };
        match range(self).zip(range(other)) {
            Some((a, b)) => Self::of_range(f, a.union(&b)),
            None => Self::Varying,
        }
    }

    /// Gives up the ranges, which a loop could grow one number at a time.
    pub fn widen(&mut self) {
        match self {
            Self::Between(_) => *self = Self::Varying,
            Self::Fields(fields) => fields.iter_mut().for_each(Self::widen),
            _ => {}
        }
    }
}
