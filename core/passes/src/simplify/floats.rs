//! Identities of floating point. None is used for `ppc_fp128`, or in a `strictfp` function.

use irpad_ir::BinaryOp::{self, FAdd, FDiv, FMul, FSub};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    ApInt, CastOp, Editor, Flags, FloatKind, FloatPredicate, InstData, Op, Type, Value,
};
use irpad_semantics::softfloat::{self, NAN, ZERO};
use irpad_semantics::{Denormals, Number};

use super::constants::{bits, constant};
use super::patterns::{int, is_undef, poison, undef, zero};

pub fn binary(f: &mut Editor, data: InstData, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let format = format(f, data.ty)?;
    let has = |flags| data.flags.contains(flags);
    let float = |f: &mut Editor, bits| constant(f, data.ty, Number::Float(format), bits);
    let nan = |f: &mut Editor, bits: ApInt| match has(Flags::NNAN) {
        true => poison(f, data.ty),
        false => float(f, softfloat::quieted(format, &bits)),
    };
    if is_undef(f, x) || is_undef(f, y) {
        return Some(nan(f, softfloat::from_f64(format, f64::NAN)));
    }
    let (x, y) = if matches!(op, FAdd | FMul) && bits(f, x).is_some() { (y, x) } else { (x, y) };
    let one = softfloat::from_f64(format, 1.0);
    let Some(constant) = bits(f, y) else {
        return match op {
            FSub if x == y && has(Flags::NNAN) => Some(zero(f, data.ty)),
            FDiv if x == y && has(Flags::NNAN) => Some(float(f, one)),
            _ => None,
        };
    };
    let class = softfloat::float_class(format, &constant);
    if class & NAN != 0 {
        return Some(nan(f, constant));
    }
    let is_neutral = match op {
        FAdd | FSub => {
            class & ZERO != 0 && (has(Flags::NSZ) || constant.is_negative() == (op == FAdd))
        }
        FMul if class & ZERO != 0 && has(Flags::NNAN | Flags::NSZ) => {
            return Some(zero(f, data.ty));
        }
        FMul | FDiv => constant == one,
        _ => false,
    };
    (is_neutral && !may_flush(f, format)).then_some(x)
}

pub fn negate(f: &mut Editor, data: InstData, value: Value) -> Option<Value> {
    if let Some((Op::FNeg, &[source])) = f.definition(value) {
        return Some(source);
    }
    is_undef(f, value).then(|| undef(f, data.ty))
}

pub fn fcmp(
    f: &mut Editor,
    data: InstData,
    predicate: FloatPredicate,
    x: Value,
    y: Value,
) -> Option<Value> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let format = format(f, f.type_of(x))?;
    let is_nan = |value| {
        is_undef(f, value) || bits(f, value).is_some_and(|it| softfloat::is_nan(format, &it))
    };
    let holds = |order| softfloat::holds(predicate, order);
    if is_nan(x) || is_nan(y) {
        return Some(int(f, data.ty, holds(None).into()));
    }
    let if_equal = holds(Some(Equal));
    let is_ordered = data.flags.contains(Flags::NNAN) || is_number(f, x) && is_number(f, y);
    let agrees = |order| holds(order) == if_equal;
    let is_sure =
        (is_ordered || agrees(None)) && (x == y || agrees(Some(Less)) && agrees(Some(Greater)));
    is_sure.then(|| int(f, data.ty, if_equal.into()))
}

/// An `fptrunc` that undoes an `fpext`.
pub fn truncate(f: &Editor, ty: Type, value: Value) -> Option<Value> {
    let (Op::Cast(CastOp::FPExt), &[source]) = f.definition(value)? else { return None };
    let formats = [format(f, ty)?, format(f, f.type_of(value))?];
    (f.type_of(source) == ty && !formats.iter().any(|&it| may_flush(f, it))).then_some(source)
}

pub fn is_strict(f: &Editor) -> bool {
    f.module.attributes_of(f.function()).has(AttrKind::StrictFp)
}

/// The format of a float or of a vector's lanes, if the identities hold for it.
fn format(f: &Editor, ty: Type) -> Option<FloatKind> {
    let format = f.module.types.float_kind(f.module.types.scalar(ty))?;
    (format != FloatKind::PpcFp128 && !is_strict(f)).then_some(format)
}

/// Whether a value that is no constant NaN cannot be one at all.
fn is_number(f: &Editor, value: Value) -> bool {
    matches!(f.definition(value), Some((Op::Cast(CastOp::UIToFP | CastOp::SIToFP), _)))
        || bits(f, value).is_some()
}

fn may_flush(f: &Editor, format: FloatKind) -> bool {
    Denormals::of(f.module, f.function(), format) != Some(Denormals::IEEE)
}
