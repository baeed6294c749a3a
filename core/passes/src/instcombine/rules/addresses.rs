//! `getelementptr`.

use irpad_analysis::pointer::{fixed_alloc_size, gep_offsets, index_bits, walk_gep};
use irpad_ir::InstData;

use super::*;

/// The first LLVM whose canonical form for a constant offset counts bytes.
pub const BYTE_OFFSETS_SINCE: u32 = 19;
/// The first whose canonical form has one index in each instruction.
const ONE_INDEX_SINCE: u32 = 22;

rules! { c;
    ADDRESS {
        gep_of_constant_offsets: _ => {add_offsets(c)?};
        gep_in_bytes: _ => {in_bytes(c)?};
        gep_of_gep: _ if !has_one_index(c) => {join_indices(c)?};
        gep_split: _ if has_one_index(c) => {split(c)?};
        gep_index_in_full: _ if !c.is_gen => {widen_index(c)?};
        gep_of_sum: (on ADD SEXT ZEXT) if has_one_index(c) => {split_sum(c)?};
        gep_of_scaled_index: (on SHL MUL LSHR ASHR UDIV SDIV) if has_one_index(c) => {unscale(c)?};
        gep_around_index: _ if has_one_index(c) => {join_outer_offsets(c)?};
        gep_never_back: _ => {never_back(c)?};
    }
}

/// The base of a `getelementptr` with opaque pointers, and the bytes that it adds.
fn constant_offset(c: &Site, gep: Value) -> Option<(Value, i64)> {
    require(!c.module.dialect().is_typed())?;
    walk_gep(c.view(), gep, &mut |_, _| None)
}

/// The flags of one step that stands for two. Without `inbounds`, the sum of offsets may wrap.
fn flags_of_both(first: Flags, second: Flags) -> Flags {
    let both = first & second;
    if both.contains(Flags::INBOUNDS) { both } else { both - Flags::NUSW }
}

/// The index is as wide as the layout has them, unless Gen's own are `i32` and that will do.
fn step_bytes(c: &mut Site, base: Value, offset: i64, flags: Flags) -> Option<Value> {
    let widest = c.operands(c.root)[1..].iter().map(|&index| c.width_of(index)).max()?;
    let bits = index_bits(c.view(), base).filter(|bits| matches!(bits, 16 | 32 | 64))?;
    let is_narrow = c.is_gen && widest <= 32 && i32::try_from(offset).is_ok();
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

/// Whether the canonical form of the root has a single index.
fn has_one_index(c: &Site) -> bool {
    let dialect = c.module.dialect();
    dialect.version >= BYTE_OFFSETS_SINCE
        && dialect.newest >= ONE_INDEX_SINCE
        && !dialect.is_typed()
        && !c.is_gen
        && c.is_pointer(c.root.into())
        && matches!(index_bits(c.view(), c.root.into()), Some(16 | 32 | 64))
}

/// `&p[i].f[j]` is `&(&p[i])[0].f[j]`, and `&p[0][j]` is `&p[j]` with the element's type.
fn split(c: &mut Site) -> Option<Value> {
    let (Op::Gep { source }, &[base, first, second, ref rest @ ..]) =
        c.definition(c.root.into())?
    else {
        return None;
    };
    gep_offsets(c.view(), c.root.into())?;
    let (flags, rest) = (c.root_flags(), rest.to_vec());
    require(!c.module.types.is_vector(source))?;
    let member = c.module.indexed_member(source, second.as_const())?;
    let zero = c.null_like(first);
    let base = if first == zero { base } else { c.gep(source, base, &[first], flags) };
    let (base, second) = match c.module.types.fields(source) {
        Some(_) => (c.gep(source, base, &[zero, second], flags), zero),
        None => (base, second),
    };
    let is_done = second == zero && rest.is_empty();
    Some(if is_done { base } else { c.gep(member, base, &[&[second], &rest[..]].concat(), flags) })
}

/// Extends or truncates the first variable index that is not as wide as the layout has them.
fn widen_index(c: &mut Site) -> Option<Inst> {
    let bits = index_bits(c.view(), c.root.into()).filter(|_| c.is_pointer(c.root.into()))?;
    let mut operands = c.operands(c.root).iter().copied().enumerate().skip(1);
    let (place, index) =
        operands.find(|it| it.1.as_const().is_none() && c.width_of(it.1) != bits)?;
    let index = c.resize_signed(index, bits);
    Some(c.change_operand(c.root, place, index))
}

/// The element type, base and index of a scalar `getelementptr` with one index of full width.
fn single_step(c: &Site, gep: Value) -> Option<(Type, Value, Value)> {
    let (Op::Gep { source }, &[base, index]) = c.definition(gep)? else { return None };
    let is_full = c.is_pointer(gep) && index_bits(c.view(), base) == Some(c.width_of(index));
    (is_full && fixed_alloc_size(c.module, source).is_some()).then_some((source, base, index))
}

/// `&p[x + y]` is `&(&p[x])[y]`, so that a constant part can meet others.
fn split_sum(c: &mut Site) -> Option<Value> {
    let (source, base, index) = single_step(c, c.root.into())?;
    let (x, y) = match c.definition(c.used_once(index)?)? {
        (ADD, &[x, y]) => (x, y),
        (SEXT | ZEXT, _) => {
            pattern!(c, index, (e:[SEXT ZEXT] (ADD.NSW x [k])));
            require(e == SEXT || c.flags_of(index).contains(NNEG))?;
            let k = k.extended(c.width_of(index), true)?;
            (result!(c, (SEXT x index)), c.value(k.into(), index))
        }
        _ => return None,
    };
    let goes_forward =
        c.flags_of(index).contains(NSW) && c.is_non_negative(x) && c.is_non_negative(y);
    let flags = only_if(goes_forward, c.root_flags());
    let first = c.gep(source, base, &[x], flags);
    Some(c.gep(source, first, &[y], flags))
}

/// An index that was scaled, or divided exactly by the stride, counts bytes.
fn unscale(c: &mut Site) -> Option<Value> {
    let (source, base, index) = single_step(c, c.root.into())?;
    let stride = Int::ones(c.width_of(index))?.like(fixed_alloc_size(c.module, source)?.into());
    let (op, &[x, y]) = c.definition(index).filter(|_| stride != 1)? else { return None };
    let (k, is_exact) = (c.constant(y)?, c.flags_of(index).contains(EXACT));
    let bytes = match op {
        ASHR | LSHR if is_exact && stride.log2() == c.shift_amount(y) => x,
        SDIV | UDIV if is_exact && stride == k => x,
        SHL | MUL if c.used_once(index).is_some() => result!(c, (MUL index stride)),
        _ => return None,
    };
    let flags = c.root_flags() - only_if(!matches!(op, SHL | MUL), NUW);
    Some(c.gep(Type::I8, base, &[bytes], flags))
}

/// `p + j + x + k` is `p + x + (j + k)`.
fn join_outer_offsets(c: &mut Site) -> Option<Value> {
    let (middle, last) = constant_offset(c, c.root.into())?;
    let (source, inner, index) = single_step(c, c.used_once(middle)?)?;
    let (base, first) = constant_offset(c, c.used_once(inner)?)?;
    let shared = c.shared_flags(middle) & c.flags_of(inner);
    let flags = only_if(shared.contains(Flags::INBOUNDS | NUW), shared);
    let indexed = c.gep(source, base, &[index], flags);
    step_bytes(c, indexed, first.wrapping_add(last), flags)
}

/// Without signed overflow, offsets that are not negative do not wrap as unsigned numbers either.
fn never_back(c: &mut Site) -> Option<Inst> {
    require(c.root_flags().intersects(Flags::INBOUNDS | Flags::NUSW) && c.lacks(NUW))?;
    let bits = index_bits(c.view(), c.root.into())?;
    require(
        c.operands(c.root)[1..].iter().all(|&it| c.width_of(it) <= bits && c.is_non_negative(it)),
    )?;
    c.add_flags(NUW)
}

/// The difference of two addresses, if one is a single step from the other.
pub fn distance(c: &mut Site, to: Value, from: Value) -> Option<Value> {
    let (source, base, index) = single_step(c, to)?;
    require(
        base == from && c.has_root_type(index) && super::casts::is_whole_address(c, index, base),
    )?;
    let stride = c.ones()?.like(fixed_alloc_size(c.module, source)?.into());
    Some(result!(c, (MUL index stride)))
}

/// Pointers into one object compare as their indices do, and are null only if its start is.
pub fn compare_offsets(c: &mut Site) -> Option<Value> {
    let (test, &[x, y]) = c.definition(c.root.into())? else { return None };
    require(c.is_pointer(x) && !is_signed(test))?;
    let step = |c: &Site, gep| {
        let (source, base, index) = single_step(c, gep)?;
        let has_size = fixed_alloc_size(c.module, source)? > 0;
        (has_size && c.flags_of(gep).contains(Flags::INBOUNDS)).then_some((source, base, index))
    };
    let signed = other_sign(test);
    match (step(c, x), step(c, y)) {
        (Some((_, base, index)), _) if base == y => Some(result!(c, (signed index [0]))),
        (_, Some((_, base, index))) if base == x => Some(result!(c, (signed [0] index))),
        (Some(a), Some(b)) if (a.0, a.1) == (b.0, b.1) => Some(result!(c, (signed {a.2} {b.2}))),
        (Some((_, base, _)), _) if c.is_null(y) && c.null_is_nowhere(y) && c.same_type(base, y) => {
            matches!(test, EQ | NE).then(|| result!(c, (test base y)))
        }
        _ => None,
    }
}
