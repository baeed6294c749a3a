//! Does to values what memory would: other types for the same bytes, and parts of vectors.

use std::ops::Range;

use irpad_ir::{ApInt, Builder, CastOp, Const, Op, Type, Value};

use super::partitions::int_of;

/// What a load of `ty` gives after a store of `value`, which has as many bytes.
pub fn reinterpret(b: &mut Builder, value: Value, ty: Type) -> Value {
    let from = b.type_of(value);
    if from == ty {
        return value;
    }
    if value.as_const().is_some_and(|constant| b.module.is_zero(constant)) {
        return b.module.const_zero(ty).into();
    }
    if holds_pointers(b, from) && holds_pointers(b, ty) {
        return b.bitcast(value, ty);
    }
    let (source, target) = (as_whole_bytes(b, from), as_whole_bytes(b, ty));
    let widen = if holds_pointers(b, from) { CastOp::PtrToInt } else { CastOp::ZExt };
    let narrow = if holds_pointers(b, ty) { CastOp::IntToPtr } else { CastOp::Trunc };
    let value = b.cast(widen, value, source);
    let value = b.bitcast(value, target);
    b.cast(narrow, value, ty)
}

fn holds_pointers(b: &Builder, ty: Type) -> bool {
    b.module.types.address_space(b.module.types.scalar(ty)).is_some()
}

/// The type that `bitcast` can take for `ty`.
fn as_whole_bytes(b: &mut Builder, ty: Type) -> Type {
    let lane = b.module.types.scalar(ty);
    if b.module.types.float_kind(lane).is_some() {
        return ty;
    }
    let size = b.module.store_size(lane).unwrap_or(1);
    b.int_type(ty, 8 * size as u32)
}

/// A value of `ty` with `byte` in each of its bytes.
pub fn repeat_byte(b: &mut Builder, byte: Value, ty: Type) -> Value {
    let size = b.module.store_size(ty).unwrap_or(1);
    let whole = int_of(b.module, &(0..size));
    let ones = ApInt::from_le_bytes(8 * size as u32, &vec![1; size as usize]);
    let (wide, ones) = (b.cast(CastOp::ZExt, byte, whole), b.int_shaped(whole, ones));
    let repeated = b.mul(wide, ones);
    reinterpret(b, repeated, ty)
}

/// The type of these lanes of a vector: a scalar if they are one.
pub fn lanes_type(b: &mut Builder, vector: Type, lanes: &Range<u32>) -> Type {
    let lane = b.module.types.scalar(vector);
    if lanes.len() == 1 { lane } else { b.module.types.vector(lane, lanes.len() as u32) }
}

pub fn extract_lanes(b: &mut Builder, vector: Value, lanes: Range<u32>) -> Value {
    if lanes.len() == 1 {
        return b.member(vector, lanes.start);
    }
    shuffle(b, vector, None, lanes.map(Some).collect())
}

/// A `vector` that has `part` in these lanes, and poison in the others.
pub fn spread_lanes(b: &mut Builder, part: Value, vector: Type, lanes: Range<u32>) -> Value {
    if lanes.len() == 1 {
        let (blank, index) = (b.module.const_poison(vector), b.int(Type::I32, lanes.start.into()));
        return b.insert_element(blank.into(), part, index);
    }
    let count = b.module.types.lanes(vector).unwrap_or(0);
    let mask = (0..count).map(|lane| lanes.contains(&lane).then(|| lane - lanes.start));
    shuffle(b, part, None, mask.collect())
}

/// `old` with these lanes taken from `new`.
pub fn blend_lanes(b: &mut Builder, old: Value, new: Value, lanes: Range<u32>) -> Value {
    let count = b.module.types.lanes(b.type_of(old)).unwrap_or(0);
    let mask = (0..count).map(|lane| Some(if lanes.contains(&lane) { count + lane } else { lane }));
    shuffle(b, old, Some(new), mask.collect())
}

/// A lane of the mask that is `None` is never looked at.
fn shuffle(b: &mut Builder, first: Value, second: Option<Value>, mask: Vec<Option<u32>>) -> Value {
    let (source, count) = (b.type_of(first), mask.len() as u32);
    let second = second.unwrap_or_else(|| b.module.const_poison(source).into());
    let index = |lane: Option<u32>| match lane {
        Some(lane) => b.module.const_signed(Type::I32, lane.into()),
        None => b.module.const_poison(Type::I32),
    };
    let indices: Vec<Const> = mask.into_iter().map(index).collect();
    let mask_type = b.module.types.vector(Type::I32, count);
    let mask = b.module.const_aggregate(mask_type, &indices);
    let lane = b.module.types.scalar(source);
    let ty = b.module.types.vector(lane, count);
    b.compute(Op::ShuffleVector, ty, &[first, second, mask.into()])
}
