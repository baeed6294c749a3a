//! Floating point. Nothing is worked out for `ppc_fp128`, in a `strictfp` function, or where the
//! function may flush a subnormal that is involved.

use irpad_ir::BinaryOp::{self, FAdd, FDiv, FMul, FSub};
use irpad_ir::attributes::{AttrKind, Attribute, Key, Payload};
use irpad_ir::scalar::float::{self, Extremum, INFINITE, NAN, Round, SIGNALLING, SUBNORMAL, ZERO};
use irpad_ir::{
    ApInt, CastOp, ConstKind, Editor, Flags, FloatKind, FloatPredicate, InstData, Intrinsic, Op,
    Type, Value,
};

use super::patterns::{int, int_or_poison, is_undef, kind, poison, undef, zero};

pub fn binary(f: &mut Editor, data: InstData, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let format = format(f, data.ty)?;
    let (a, b) = (bits(f, x), bits(f, y));
    if is_undef(f, x) || is_undef(f, y) {
        return result(f, data, format, float::from_f64(format, f64::NAN), &[]);
    }
    if let (Some(a), Some(b)) = (&a, &b) {
        return result(f, data, format, float::arithmetic(op, format, a, b), &[a, b]);
    }
    let (x, y, constant) =
        if matches!(op, FAdd | FMul) && a.is_some() { (y, x, a) } else { (x, y, b) };
    let has = |flags| data.flags.contains(flags);
    let Some(constant) = constant else {
        return match op {
            FSub if x == y && has(Flags::NNAN) => Some(zero(f, data.ty)),
            FDiv if x == y && has(Flags::NNAN) => {
                result(f, data, format, float::from_f64(format, 1.0), &[])
            }
            _ => None,
        };
    };
    let class = float::float_class(format, &constant);
    if class & NAN != 0 {
        return result(f, data, format, float::quieted(format, &constant), &[]);
    }
    let is_neutral = match op {
        FAdd | FSub => {
            class & ZERO != 0 && (has(Flags::NSZ) || constant.is_negative() == (op == FAdd))
        }
        FMul if class & ZERO != 0 && has(Flags::NNAN | Flags::NSZ) => {
            return Some(zero(f, data.ty));
        }
        FMul | FDiv => constant == float::from_f64(format, 1.0),
        _ => false,
    };
    (is_neutral && !may_flush(f)).then_some(x)
}

pub fn negate(f: &mut Editor, data: InstData, value: Value) -> Option<Value> {
    if let Some((Op::FNeg, &[source])) = f.definition(value) {
        return Some(source);
    }
    if is_undef(f, value) {
        return Some(undef(f, data.ty));
    }
    let (format, bits) = (format(f, data.ty)?, bits(f, value)?);
    result(f, data, format, bits.xor(&ApInt::signed_min(format.bits())), &[])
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
    let is_nan =
        |value| is_undef(f, value) || bits(f, value).is_some_and(|it| float::is_nan(format, &it));
    let holds = |order| float::holds(predicate, order);
    let outcome = match (bits(f, x), bits(f, y)) {
        _ if is_nan(x) || is_nan(y) => holds(None),
        (Some(a), Some(b)) if is_exact(f, format, &[&a, &b]) => holds(float::order(format, &a, &b)),
        _ => {
            let if_equal = holds(Some(Equal));
            let is_ordered = data.flags.contains(Flags::NNAN) || is_number(f, x) && is_number(f, y);
            let agrees = |order| holds(order) == if_equal;
            let is_sure = (is_ordered || agrees(None))
                && (x == y || agrees(Some(Less)) && agrees(Some(Greater)));
            is_sure.then_some(if_equal)?
        }
    };
    Some(int(f, data.ty, outcome.into()))
}

pub fn cast(f: &mut Editor, data: InstData, op: CastOp, value: Value) -> Option<Value> {
    if let CastOp::UIToFP | CastOp::SIToFP = op {
        let (to, number) = (format(f, data.ty)?, f.as_int(value)?);
        if data.flags.contains(Flags::NNEG) && number.is_negative() {
            return Some(poison(f, data.ty));
        }
        return result(f, data, to, float::from_int(to, number, op == CastOp::SIToFP), &[]);
    }
    let from = format(f, f.type_of(value))?;
    if let (CastOp::FPTrunc, Some((Op::Cast(CastOp::FPExt), &[source]))) = (op, f.definition(value))
    {
        return (f.type_of(source) == data.ty && !may_flush(f)).then_some(source);
    }
    let bits = bits(f, value).filter(|bits| is_exact(f, from, &[bits]))?;
    if let CastOp::FPToUI | CastOp::FPToSI = op {
        let width = f.module.types.int_width(data.ty)?;
        let whole = float::to_int(from, &bits, width, op == CastOp::FPToSI);
        return Some(int_or_poison(f, data.ty, whole));
    }
    let to = format(f, data.ty)?;
    result(f, data, to, float::convert(from, to, &bits), &[])
}

/// The intrinsics whose results IEEE 754 fixes.
pub fn intrinsic(
    f: &mut Editor,
    data: InstData,
    intrinsic: Intrinsic,
    arguments: &[Value],
) -> Option<Value> {
    let format = format(f, data.ty)?;
    let all: Vec<ApInt> = arguments.iter().map(|&value| bits(f, value)).collect::<Option<_>>()?;
    let x: Vec<&ApInt> = all.iter().collect();
    let (sign, magnitude) = (ApInt::signed_min(format.bits()), ApInt::signed_max(format.bits()));
    let whole = |round| float::to_whole(format, x[0], round);
    let extreme = |which| float::extremum(which, format, x[0], x[1]);
    let value = match intrinsic {
        Intrinsic::Fabs => x[0].and(&magnitude),
        Intrinsic::Copysign => x[0].and(&magnitude).or(&x[1].and(&sign)),
        // Releases differ on what some of the others make of a signalling NaN.
        _ if x.iter().any(|bits| float::float_class(format, bits) == SIGNALLING) => return None,
        Intrinsic::Floor => whole(Round::TowardNegative),
        Intrinsic::Ceil => whole(Round::TowardPositive),
        Intrinsic::Trunc => whole(Round::TowardZero),
        Intrinsic::Round => whole(Round::NearestTiesToAway),
        Intrinsic::Rint | Intrinsic::Nearbyint | Intrinsic::Roundeven => {
            whole(Round::NearestTiesToEven)
        }
        Intrinsic::Minnum | Intrinsic::Minimumnum => extreme(Extremum::MinNum),
        Intrinsic::Maxnum | Intrinsic::Maximumnum => extreme(Extremum::MaxNum),
        Intrinsic::Minimum => extreme(Extremum::Minimum),
        Intrinsic::Maximum => extreme(Extremum::Maximum),
        Intrinsic::Fma | Intrinsic::Fmuladd => float::fused(format, x[0], x[1], x[2]),
        // A double has enough digits that rounding its root again does no harm.
        Intrinsic::Sqrt if format.bits() <= 64 => {
            float::from_f64(format, float::to_f64(format, x[0]).sqrt())
        }
        _ => return None,
    };
    result(f, data, format, value, &x)
}

/// The format of a float or of a vector's lanes, if its arithmetic may be done here.
fn format(f: &Editor, ty: Type) -> Option<FloatKind> {
    let format = f.module.types.float_kind(f.module.types.scalar(ty))?;
    let is_strict =
        function_attributes(f).iter().any(|it| it.key == Key::Known(AttrKind::StrictFp));
    (format != FloatKind::PpcFp128 && !is_strict).then_some(format)
}

/// A constant float, or the one in every lane of a vector.
fn bits(f: &Editor, value: Value) -> Option<ApInt> {
    match kind(f, value)? {
        ConstKind::Float(bits) => Some(bits.clone()),
        ConstKind::Splat(lane) => bits(f, (*lane).into()),
        ConstKind::Zero => Some(ApInt::zero(format(f, f.type_of(value))?.bits())),
        _ => None,
    }
}

/// Whether a value that is no constant NaN cannot be one at all.
fn is_number(f: &Editor, value: Value) -> bool {
    matches!(f.definition(value), Some((Op::Cast(CastOp::UIToFP | CastOp::SIToFP), _)))
        || bits(f, value).is_some()
}

/// `value` as a constant, or poison if the flags rule it or one of the `operands` out.
fn result(
    f: &mut Editor,
    data: InstData,
    format: FloatKind,
    value: ApInt,
    operands: &[&ApInt],
) -> Option<Value> {
    if !is_exact(f, format, operands) || !is_exact(f, format, &[&value]) {
        return None;
    }
    let classes = operands.iter().copied().chain([&value]).map(|it| float::float_class(format, it));
    let classes = classes.fold(0, |all, class| all | class);
    if data.flags.contains(Flags::NNAN) && classes & NAN != 0
        || data.flags.contains(Flags::NINF) && classes & INFINITE != 0
    {
        return Some(poison(f, data.ty));
    }
    let lane_type = f.module.types.scalar(data.ty);
    let lane = f.module.constant(lane_type, ConstKind::Float(value));
    Some(if lane_type == data.ty { lane } else { f.module.const_splat(data.ty, lane) }.into())
}

/// Whether the function takes these numbers for what they are.
fn is_exact(f: &Editor, format: FloatKind, numbers: &[&ApInt]) -> bool {
    numbers.iter().all(|bits| float::float_class(format, bits) & SUBNORMAL == 0) || !may_flush(f)
}

fn may_flush(f: &Editor) -> bool {
    let names = &f.module.names;
    function_attributes(f).iter().any(|attribute| match (attribute.key, attribute.payload) {
        (Key::Text(key), Payload::Text(modes)) => {
            names[key].starts_with(b"denormal-fp-math")
                && names[modes].split(|&byte| byte == b',').any(|mode| mode != b"ieee")
        }
        _ => false,
    })
}

fn function_attributes<'f>(f: &'f Editor) -> &'f [Attribute] {
    let attributes = &f.module.attributes;
    let function = f.module.global(f.function()).as_function();
    function.map_or(&[], |function| &attributes[attributes[function.attributes].function])
}
