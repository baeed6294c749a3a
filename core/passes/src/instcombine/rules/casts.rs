//! Casts, and computing in the width that is wanted.

use super::demanded::without_unused_bits;
use super::*;

const DEPTH: u32 = 6;

rules! { c;
    TRUNCATION {
        trunc_cast: (TRUNC (op:[TRUNC ZEXT SEXT] x)) => ({c.resizing(op, x)} x);
        trunc_expression: (TRUNC (v @ _op:[ADD SUB MUL UDIV UREM AND OR XOR
                                           SHL LSHR ASHR SELECT] _))
            if c.may_move(v, c.root.into()) && can_narrow(c, v, DEPTH) => {narrow(c, v)};
        trunc_unused_bits: (TRUNC x)
            let used = c.ones()?.resize(c.width_of(x))?,
            if c.root_flags().is_empty() => (TRUNC {without_unused_bits(c, x, used)?});
        trunc_operation: (TRUNC (once v @ op:[ADD SUB MUL AND OR XOR] x y))
            if c.may_move(v, c.root.into()) && (is_free_to_narrow(c, x) || is_free_to_narrow(c, y))
            => (op (TRUNC x) (TRUNC y));
        trunc_without_wrap: (TRUNC x) let width = c.width(),
            => {c.add_flags(
                only_if(c.fits(x, width, false), NUW) | only_if(c.fits(x, width, true), NSW)
            )?};
    }

    EXTENSION {
        extend_twice: (op:[ZEXT SEXT] (v @ inner:[ZEXT SEXT] x)) if inner == ZEXT || op == SEXT
            => (inner.{c.flags_of(v)} x);
        extend_lossless_trunc: (op:[ZEXT SEXT] (v @ TRUNC x))
            if c.flags_of(v).contains(if op == SEXT { NSW } else { NUW })
                || c.fits(x, c.width_of(v), op == SEXT)
            => ({c.resizing(op, x)} x);
        zext_trunc: (ZEXT (v @ TRUNC x)) if c.has_root_type(x)
            => (AND x [Int::ones(c.width_of(v))?.resize(c.width())?]);
        zext_masked_trunc: (ZEXT (once AND (TRUNC x) [k])) if c.has_root_type(x)
            => (AND x [k.resize(c.width())?]);
        zext_shifted_trunc: (ZEXT (once v @ LSHR (once TRUNC x) [amount n]))
            let mask = Int::ones(c.width_of(v) - n)?.resize(c.width())?,
            if c.has_root_type(x) => (AND (LSHR x [n]) mask);
        extend_sign_test: (op:[ZEXT SEXT] (SLT x [0])) if c.has_root_type(x)
            => ({if op == ZEXT { LSHR } else { ASHR }} x [c.width() - 1]);
        zext_bit_test: (ZEXT (once NE x [0])) if c.has_root_type(x)
            => (LSHR.EXACT x [c.possible(x)?.log2()?]);
        sext_non_negative: (SEXT x) if c.is_non_negative(x) => (ZEXT.NNEG x);
        zext_non_negative: (ZEXT x) if c.is_non_negative(x) => {c.add_flags(NNEG)?};
    }

    CONVERSION {
        bitcast_twice: (BITCAST (BITCAST x)) if is_ordinary(c, x) && is_ordinary(c, c.root.into())
            => (BITCAST x);
        fpext_twice: (FPEXT (FPEXT x)) => (FPEXT x);
        convert_extension: (op:[SITOFP UITOFP] (e:[ZEXT SEXT] x)) if e == ZEXT || op == SITOFP
            => ({if e == ZEXT { UITOFP } else { SITOFP }} x);
        address_of_integer: (PTRTOINT (v @ INTTOPTR x)) if holds_all_of(c, v, x)
            => ({c.resizing(ZEXT, x)} x);
    }
}

/// The special types of x86 convert to and from only a few others.
pub fn is_ordinary(c: &Site, value: Value) -> bool {
    !matches!(c.module.types[c.type_of(value)], TypeKind::X86Amx | TypeKind::X86Mmx)
}

fn holds_all_of(c: &Site, pointer: Value, integer: Value) -> bool {
    let (types, layout) = (&c.module.types, c.module.data_layout());
    let space = types.address_space(types.scalar(c.type_of(pointer)));
    space == Some(0) && c.width_of(integer) <= layout.pointer_bits(0)
}

fn is_free_to_narrow(c: &Site, value: Value) -> bool {
    c.constant(value).is_some()
        || matches!(c.definition(value), Some((ZEXT | SEXT, &[source])) if c.has_root_type(source))
}

/// Whether the root's width is enough to compute the low bits of `value` at no extra cost.
fn can_narrow(c: &Site, value: Value, depth: u32) -> bool {
    if is_free_to_narrow(c, value) {
        return true;
    }
    let Some((op, operands)) = c.used_once(value).and_then(|value| c.definition(value)) else {
        return false;
    };
    let width = c.width();
    let can = |operand| depth > 0 && can_narrow(c, operand, depth - 1);
    match (op, operands) {
        (TRUNC | ZEXT | SEXT, _) => true,
        (ADD | SUB | MUL | AND | OR | XOR, &[x, y]) | (SELECT, &[_, x, y]) => can(x) && can(y),
        (SHL | LSHR | ASHR, &[x, amount]) => {
            c.possible(amount).is_some_and(|most| most.bits < width.into())
                && can(x)
                && can(amount)
                && (op == SHL || c.fits(x, width, op == ASHR))
        }
        (UDIV | UREM, &[x, y]) => [x, y].iter().all(|&v| can(v) && c.fits(v, width, false)),
        _ => false,
    }
}

fn narrow(c: &mut Site, value: Value) -> Value {
    match c.definition(value) {
        Some((op @ Op::Cast(_), &[x])) => result!(c, ({c.resizing(op, x)} x)),
        Some((SELECT, &[b, x, y])) => result!(c, (SELECT b {narrow(c, x)} {narrow(c, y)})),
        Some((op, &[x, y])) => result!(c, (op {narrow(c, x)} {narrow(c, y)})),
        _ => result!(c, (TRUNC value)),
    }
}
