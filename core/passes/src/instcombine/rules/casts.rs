//! Casts, and computing in the width that is wanted.

use super::demanded::without_unused_bits;
use super::resize::{can_resize, is_free_to_resize, resized};
use super::*;

rules! { c;
    TRUNCATION {
        trunc_cast: (TRUNC (op:[TRUNC ZEXT SEXT] x)) => ({c.resizing(op, x)} x);
        trunc_expression: (TRUNC v) if c.may_move(v, c.root.into()) && can_resize(c, v)
            => {resized(c, v)};
        trunc_to_bit_test: (TRUNC (once LSHR x [amount n])) if c.width() == 1
            => (NE (AND x [Int::ones(c.width_of(x))?.like(1) << n]) [0]);
        trunc_shifted_sext: (TRUNC (once LSHR (v @ SEXT x) [amount n]))
            if c.has_root_type(x) && n <= c.width_of(v) - c.width()
            => (ASHR x [n.min(c.width() - 1)]);
        trunc_shifted_left: (TRUNC (once v @ SHL x [amount n]))
            if n < c.width() && c.may_move(v, c.root.into())
            => (SHL (TRUNC x) [n]);
        trunc_unused_bits: (TRUNC x)
            let used = c.ones()?.resize(c.width_of(x))?,
            if c.root_flags().is_empty() => (TRUNC {without_unused_bits(c, x, used)?});
        trunc_operation: (TRUNC (once v @ op:[ADD SUB MUL AND OR XOR] x y))
            if c.may_move(v, c.root.into()) && (is_free_to_resize(c, x) || is_free_to_resize(c, y))
            => (op (TRUNC x) (TRUNC y));
        trunc_without_wrap: (TRUNC x)
            let holds = |flag| only_if(c.lacks(flag) && c.fits(x, c.width(), flag == NSW), flag),
            let flags = holds(NUW) | holds(NSW),
            => {c.add_flags(flags)?};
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
        zext_wider_trunc: (ZEXT (once v @ TRUNC x)) let mask = Int::ones(c.width_of(v))?,
            let mask = mask.resize(c.width())?, if c.width_of(x) > c.width()
            => (AND (TRUNC x) mask);
        zext_narrower_trunc: (ZEXT (once v @ TRUNC x)) let mask = Int::ones(c.width_of(v))?,
            let mask = mask.resize(c.width_of(x))?, if c.width_of(x) < c.width()
            => (ZEXT (AND x mask));
        sext_trunc: (SEXT (once v @ TRUNC x)) let gap = c.width() - c.width_of(v),
            if c.has_root_type(x) => (ASHR (SHL x [gap]) [gap]);
        zext_expression: (ZEXT v) let mask = Int::ones(c.width_of(v))?.resize(c.width())?,
            if is_worth_widening(c, v) => (AND {resized(c, v)} mask);
        sext_expression: (SEXT v) let gap = c.width() - c.width_of(v),
            if is_worth_widening(c, v) => (ASHR (SHL {resized(c, v)} [gap]) [gap]);
        zext_shifted_trunc: (ZEXT (once v @ LSHR (once TRUNC x) [amount n]))
            let mask = Int::ones(c.width_of(v) - n)?.resize(c.width())?,
            if c.has_root_type(x) => (AND (LSHR x [n]) mask);
        extend_sign_test: (op:[ZEXT SEXT] (SLT x [0])) if c.has_root_type(x)
            => ({if op == ZEXT { LSHR } else { ASHR }} x [c.width() - 1]);
        sext_no_sign_test: (SEXT (once SGT x [-1])) if c.has_root_type(x)
            => (XOR (ASHR x [c.width() - 1]) [-1]);
        zext_bit_test: (ZEXT (p:[EQ NE] x [0])) let bit = c.possible(x)?.log2()?,
            if bit + 1 < c.width_of(x) && (c.has_root_type(x) || p == NE || bit == 0)
            => ({c.resizing(ZEXT, x)} (XOR (LSHR.EXACT x [bit]) [p == EQ]));
        sext_non_negative: (SEXT x) if c.is_non_negative(x) => (ZEXT.NNEG x);
        zext_non_negative: (ZEXT x) if c.lacks(NNEG) && c.is_non_negative(x) => {c.add_flags(NNEG)?};
    }

    CONVERSION {
        bitcast_twice: (BITCAST (BITCAST x)) if is_ordinary(c, x) && is_ordinary(c, c.root.into())
            => (BITCAST x);
        fpext_twice: (FPEXT (FPEXT x)) => (FPEXT x);
        convert_extension: (op:[SITOFP UITOFP] (e:[ZEXT SEXT] x)) if e == ZEXT || op == SITOFP
            => ({if e == ZEXT { UITOFP } else { SITOFP }} x);
        convert_non_negative: (SITOFP x) if c.is_non_negative(x) => (UITOFP.NNEG x);
        convert_without_sign: (UITOFP x) if c.is_non_negative(x) => {c.add_flags(NNEG)?};
        convert_back: (op:[FPTOSI FPTOUI] (v @ first:[SITOFP UITOFP] x)) if is_exact(c, x, v)
            => ({c.resizing(if op == FPTOSI && first == SITOFP { SEXT } else { ZEXT }, x)} x);
        convert_exact_number: (_op:[FPEXT FPTRUNC] (v @ first:[SITOFP UITOFP] x))
            if is_exact(c, x, v)
            => (first x);
        address_in_full: (PTRTOINT x)
            let bits = address_bits(c, x)?, if !c.is_gen && bits != c.width()
            => {whole_address(c, x, bits)};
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

/// The width of a scalar pointer that is no more than its address.
fn address_bits(c: &Site, pointer: Value) -> Option<u32> {
    let (space, layout) =
        (c.module.types.address_space(c.type_of(pointer))?, c.module.data_layout());
    let bits = layout.pointer_bits(space);
    (layout.is_integral(space) && layout.index_bits(space) == bits).then_some(bits)
}

pub fn is_whole_address(c: &Site, integer: Value, pointer: Value) -> bool {
    address_bits(c, pointer) == Some(c.width_of(integer))
}

fn whole_address(c: &mut Site, pointer: Value, bits: u32) -> Value {
    let (ty, width) = (c.module.types.int(bits), c.width());
    let address = c.cast(irpad_ir::CastOp::PtrToInt, pointer, ty);
    c.resize(address, width)
}

/// Whether the format of `float` holds every value of `integer`.
fn is_exact(c: &Site, integer: Value, float: Value) -> bool {
    use irpad_ir::FloatKind::{Double, Float};
    let kind = c.module.types.float_kind(c.module.types.scalar(c.type_of(float)));
    matches!((kind, c.width_of(integer)), (Some(Float), ..=24) | (Some(Double), ..=53))
}

/// A cast has rules of its own, and an extension that is only truncated again goes anyway.
fn is_worth_widening(c: &Site, value: Value) -> bool {
    !matches!(c.definition(value), Some((Op::Cast(_), _)))
        && !c.module.types.is_vector(c.ty(c.root))
        && c.may_move(value, c.root.into())
        && !c.uses(c.root.into()).all(|found| c.op(found.user) == TRUNC)
        && can_resize(c, value)
}
