//! Floating-point arithmetic. Only `log2_of_half` may change a number.

use irpad_ir::attributes::{AttrKind, AttrSets};
use irpad_ir::{ApInt, ConstKind, FloatKind, FloatPredicate};
use irpad_semantics::{Denormals, softfloat};

use super::*;
use crate::transform::merge::change_call;

rules! { c;
    FLOAT {
        fsub_from_negative_zero: (FSUB [float -0.0] x) => (FNEG.{c.root_flags()} x);
        fsub_negation: (FSUB x (FNEG y)) => (FADD.{c.root_flags()} x y);
        fadd_negation: (FADD x (FNEG y)) => (FSUB.{c.root_flags()} x y);
        fmul_by_minus_one: (FMUL x [float -1.0]) => (FNEG.{c.root_flags()} x);
        float_of_negations: (op:[FMUL FDIV] (FNEG x) (FNEG y)) => (op.{c.root_flags()} x y);
        fsub_constant: (FSUB x y) => (FADD.{c.root_flags()} x {negated_constant(c, y)?});
        float_negation_by_constant: (op:[FMUL FDIV] (FNEG x) y)
            => (op.{c.root_flags()} x {negated_constant(c, y)?});
        fsub_difference: (FSUB x (once v @ FSUB y z))
            if number(c, x).is_some_and(|it| !it.1.shl(1).is_zero())
            => (FADD.{c.root_flags()} (FSUB.{c.flags_of(v)} z y) x);
        fdiv_by_power_of_two: (FDIV x y) => (FMUL.{c.root_flags()} x {exact_inverse(c, y)?});
        negate_by_constant: (FNEG (once op:[FMUL FDIV] x y)) => (op x {negated_constant(c, y)?});
        fcmp_with_itself: _ => {compare_with_itself(c)?};
        fcmp_of_extensions: _ => {compare_unextended(c)?};
        log2_of_half: (FMUL.FAST x (once v @ call Log2 (once FMUL.FAST y [float 0.5])))
            if c.flags_of(v).contains(FAST)
            => (FSUB.FAST (FMUL.FAST x {with_argument(c, v.as_inst()?, y)}) x);
    }

    FLOAT_INTRINSIC {
        fabs_of_copied_sign: (call Fabs (call Copysign x _)) => {with_argument(c, c.root, x)};
        fabs_of_negation: (call Fabs (FNEG x)) => {with_argument(c, c.root, x)};
    }
}

/// Gives a call of one argument another, and drops the attributes of the old one.
fn with_argument(c: &mut Site, call: Inst, argument: Value) -> Inst {
    change_call(c, call, |module, site| {
        let function = module.attributes[site.attributes].function;
        site.attributes = module.attributes.list(AttrSets { function, ..AttrSets::default() });
    });
    c.change_operand(call, 1, argument)
}

/// Whether each lane of the root is a float of `value` whose top bit is its sign.
pub fn has_plain_sign(c: &Site, value: Value) -> bool {
    let kind = c.module.types.float_kind(c.module.types.scalar(c.type_of(value)));
    kind.is_some_and(|kind| kind.bits() == c.width() && kind.bits() <= 64)
        && !c.module.attributes_of(c.function()).has(AttrKind::NoImplicitFloat)
}

/// A scalar constant of at most 64 bits that is no NaN.
fn number<'c>(c: &'c Site, value: Value) -> Option<(FloatKind, &'c ApInt)> {
    let constant = &c.module.constants[value.as_const()?];
    let kind = c.module.types.float_kind(constant.ty).filter(|kind| kind.bits() <= 64)?;
    let ConstKind::Float(bits) = &constant.kind else { return None };
    (!softfloat::is_nan(kind, bits)).then_some((kind, bits))
}

fn float_like(c: &mut Site, model: Value, bits: ApInt) -> Value {
    let ty = c.type_of(model);
    c.module.constant(ty, ConstKind::Float(bits)).into()
}

fn negated_constant(c: &mut Site, value: Value) -> Option<Value> {
    let (kind, bits) = number(c, value)?;
    let negated = bits.xor(&ApInt::signed_min(kind.bits()));
    Some(float_like(c, value, negated))
}

/// Of a power of two, if both are normal numbers.
fn exact_inverse(c: &mut Site, value: Value) -> Option<Value> {
    let (kind, bits) = number(c, value)?;
    let divisor = softfloat::to_f64(kind, bits);
    let inverse = softfloat::from_f64(kind, divisor.recip());
    let is_normal = |bits| softfloat::float_class(kind, bits) & softfloat::NORMAL != 0;
    let is_power = divisor.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    require(is_power && is_normal(bits) && is_normal(&inverse))?;
    Some(float_like(c, value, inverse))
}

/// `x == x` only asks whether `x` is a number.
fn compare_with_itself(c: &mut Site) -> Option<Value> {
    use FloatPredicate::{Oeq, Oge, Ole, Ord, Ugt, Ult, Une, Uno};
    let (Op::FCmp(test), &[x, y]) = c.definition(c.root.into())? else { return None };
    let test = match test {
        _ if x != y => return None,
        Oeq | Oge | Ole | Ord => Ord,
        Une | Ugt | Ult | Uno => Uno,
        _ => return None,
    };
    require(x.as_const().is_none())?;
    Some(result!(c, ({Op::FCmp(test)}.{c.root_flags()} x {c.null_like(x)})))
}

fn compare_unextended(c: &mut Site) -> Option<Value> {
    let (op @ Op::FCmp(_), &[a, b]) = c.definition(c.root.into())? else { return None };
    pattern!(c, a, (FPEXT x));
    let narrow = c.module.types.float_kind(c.type_of(x))?;
    let modes = [c.module.types.float_kind(c.type_of(a))?, narrow]
        .map(|it| Denormals::of(c.module, c.function(), it));
    require(modes == [Some(Denormals::IEEE); 2])?;
    let y = match c.definition(b) {
        Some((FPEXT, &[y])) => c.same_type(x, y).then_some(y)?,
        _ => {
            let (wide, bits) = number(c, b)?;
            let rounded = softfloat::convert(wide, narrow, bits);
            require(softfloat::convert(narrow, wide, &rounded) == *bits)?;
            float_like(c, x, rounded)
        }
    };
    Some(result!(c, (op.{c.root_flags()} x y)))
}
