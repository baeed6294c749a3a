//! `getelementptr`.

use irpad_analysis::pointer::{gep_offsets, index_bits};
use irpad_ir::InstData;

use super::*;

/// The first LLVM whose canonical form for a constant offset counts bytes.
const BYTE_OFFSETS_SINCE: u32 = 19;

rules! { c;
    ADDRESS {
        gep_of_constant_offsets: _ => {add_offsets(c)?};
        gep_in_bytes: _ => {in_bytes(c)?};
        gep_of_gep: _ => {join_indices(c)?};
    }
}

/// The base of a `getelementptr` with opaque pointers, and the bytes that it adds.
fn constant_offset(c: &Site, gep: Value) -> Option<(Value, i64)> {
    require(!c.module.dialect().is_typed())?;
    let offsets = gep_offsets(c.view(), gep).filter(|offsets| offsets.scaled.is_empty())?;
    Some((offsets.base, offsets.constant))
}

/// The flags of one step that stands for two. Without `inbounds`, the sum of offsets may wrap.
fn flags_of_both(first: Flags, second: Flags) -> Flags {
    let both = first & second;
    if both.contains(Flags::INBOUNDS) { both } else { both - Flags::NUSW }
}

/// The index is as wide as the layout has them, unless the root's own are `i32` and that will do.
fn step_bytes(c: &mut Site, base: Value, offset: i64, flags: Flags) -> Option<Value> {
    let widest = c.operands(c.root)[1..].iter().map(|&index| c.width_of(index)).max()?;
    let bits = index_bits(c.view(), base).filter(|bits| matches!(bits, 16 | 32 | 64))?;
    let is_narrow = widest <= 32 && i32::try_from(offset).is_ok();
    let ty = c.module.types.int(if is_narrow { bits.min(32) } else { bits });
    let offset = c.int(ty, offset);
    Some(c.gep(Type::I8, base, &[offset], flags))
}

fn add_offsets(c: &mut Site) -> Option<Value> {
    let inner = c.operands(c.root)[0];
    let (base, first) = constant_offset(c, inner.as_inst()?.into())?;
    let (_, second) = constant_offset(c, c.root.into())?;
    let flags = flags_of_both(c.flags_of(inner), c.root_flags());
    step_bytes(c, base, first.wrapping_add(second), flags)
}

fn in_bytes(c: &mut Site) -> Option<Value> {
    require(c.module.dialect().version >= BYTE_OFFSETS_SINCE)?;
    require(c.op(c.root) != Op::Gep { source: Type::I8 })?;
    let (base, offset) = constant_offset(c, c.root.into())?;
    let flags = c.root_flags();
    step_bytes(c, base, offset, flags)
}

/// `&(&p[i])[0].f` is `&p[i].f`, and `&(&p[0])[i]` is `&p[i]`.
fn join_indices(c: &mut Site) -> Option<Inst> {
    let (Op::Gep { source }, &[inner, first, ref rest @ ..]) = c.definition(c.root.into())? else {
        return None;
    };
    let (op @ Op::Gep { source: outer }, &[base, ref indices @ ..]) =
        c.definition(c.used_once(inner)?)?
    else {
        return None;
    };
    require(!c.module.types.is_vector(c.ty(c.root)))?;
    let (&last, leading) = indices.split_last()?;
    // What the last index picks from, unless it is the first, and what it gives.
    let (mut parent, mut reached) = (None, outer);
    for index in &indices[1..] {
        (parent, reached) = (Some(reached), c.module.indexed_member(reached, index.as_const())?);
    }
    require(reached == source)?;
    let is_zero = |index| c.constant(index).is_some_and(|index| index == 0);
    let is_row = parent.is_none_or(|ty| matches!(c.module.types[ty], TypeKind::Array { .. }));
    let joint = if is_zero(first) { last } else { (is_zero(last) && is_row).then_some(first)? };
    let operands = [&[base], leading, &[joint], rest].concat();
    let flags = flags_of_both(c.flags_of(inner), c.root_flags());
    let data = InstData { op, flags, ty: c.ty(c.root) };
    Some(c.insert(data, &operands))
}
