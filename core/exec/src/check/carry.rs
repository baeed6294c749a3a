//! Moves values between the types of the two sides, which an integer pass may have changed.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, Const, GlobalId, Module, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::bytes::{decode, encode, filled, has_members};
use crate::carrier::Carrier;
use crate::{Byte, Limits, Machine, Val, show};

pub type Typed<'m> = (&'m Module, Type);

/// Whether the target type can hold the values of the source.
pub fn corresponds(before: Typed, after: Typed) -> bool {
    is_same(before, after) || Carrier::between(before, after).is_some() || is_relaid(before, after)
}

/// The text of an argument of the source as the target takes it, if that is in another type.
pub fn carried_argument(
    [source, target]: [(&Module, GlobalId); 2],
    index: usize,
    argument: Const,
) -> Option<String> {
    let param =
        |(module, function): (&Module, _)| module.signature(function).params.get(index).copied();
    let (before, after) = ((source.0, param(source)?), (target.0, param(target)?));
    let sign_extend = target.0.attributes_of(target.1).param_has(index, AttrKind::SignExt);
    let value = value_to_carry(source.0, argument, before, after)?;
    Some(show(after.0, after.1, &forward(&value, before, after, sign_extend), &|_| None))
}

/// The text of a result of the target as the source would have it, if that is in another type.
pub fn carried_result(sides: [(&Module, GlobalId); 2], result: Const) -> Option<String> {
    let [before, after] =
        sides.map(|(module, function)| (module, module.signature(function).result));
    let value = value_to_carry(after.0, result, before, after)?;
    Some(show(before.0, before.1, &backward(&value, before, after), &|_| None))
}

fn value_to_carry(module: &Module, constant: Const, before: Typed, after: Typed) -> Option<Val> {
    let limits = Limits { steps: 1 << 20, bytes: 1 << 20 };
    let is_carried = !is_same(before, after) && corresponds(before, after);
    is_carried.then(|| Machine::new(module, limits).constant(constant).ok())?
}

/// The value as the target gets it. The types must correspond.
pub fn forward(value: &Val, before: Typed, after: Typed, sign_extend: bool) -> Val {
    let Some(carrier) = Carrier::between(before, after) else {
        return through_memory(value, before, after);
    };
    let count = carrier.chunks_per_lane();
    let split = |lane: &Val| {
        let chunk = |index: u32| {
            let part = |bits: &ApInt| {
                let extend = if sign_extend { ApInt::resize_signed } else { ApInt::resize };
                extend(bits, count * carrier.chunk).extract(index * carrier.chunk, carrier.chunk)
            };
            planes(lane)
                .map_or(Val::Poison, |[bits, undef]| Val::partial(part(&bits), part(&undef)))
        };
        let mut chunks: Vec<Val> = (0..count).map(chunk).collect();
        carrier.reorder(&mut chunks);
        chunks
    };
    shaped(value.lanes().iter().flat_map(split).collect(), after)
}

/// The target's value as the source would have it. The types must correspond.
pub fn backward(value: &Val, before: Typed, after: Typed) -> Val {
    let Some(carrier) = Carrier::between(before, after) else {
        return through_memory(value, after, before);
    };
    let join = |chunks: &[Val]| {
        let Some(mut chunks) = chunks.iter().map(planes).collect::<Option<Vec<_>>>() else {
            return Val::Poison;
        };
        carrier.reorder(&mut chunks);
        let plane = |which: usize| {
            let placed = chunks.iter().zip(0..).map(|(chunk, index): (&[ApInt; 2], u32)| {
                chunk[which].resize(carrier.width).shl(index * carrier.chunk)
            });
            placed.fold(ApInt::zero(carrier.width), |all, one| all.or(&one))
        };
        Val::partial(plane(0), plane(1))
    };
    shaped(value.lanes().chunks(carrier.chunks_per_lane() as usize).map(join).collect(), before)
}

/// The bits of an integer or float, and which of them are undef.
pub fn planes(scalar: &Val) -> Option<[ApInt; 2]> {
    match scalar {
        Val::Bits(bits) => Some([bits.clone(), ApInt::zero(bits.width())]),
        Val::Undef(partial) => Some([partial.bits.clone(), partial.undef.clone()]),
        _ => None,
    }
}

/// Pointee types and the names of structs do not matter.
pub fn is_same((old, before): Typed, (new, after): Typed) -> bool {
    // Types share their parts, so a walk that forgot them could take exponential time.
    let (mut next, mut pending, mut seen) =
        (Some((before, after)), Vec::new(), FxHashSet::default());
    while let Some((before, after)) = next {
        let (before, after) = (old.types.resolve(before), new.types.resolve(after));
        let is_alike = match (&old.types[before], &new.types[after]) {
            (TypeKind::Pointer { space: a, .. }, TypeKind::Pointer { space: b, .. }) => a == b,
            (TypeKind::Struct { packed: a, .. }, TypeKind::Struct { packed: b, .. }) => a == b,
            (TypeKind::Array { .. }, TypeKind::Array { .. }) => true,
            (TypeKind::Vector { .. }, TypeKind::Vector { .. }) => {
                old.types.shape(before) == new.types.shape(after)
            }
            (TypeKind::Target { .. }, TypeKind::Target { .. }) => {
                old.type_text(before) == new.type_text(after)
            }
            (a, b) => a == b,
        };
        if !is_alike || old.types.member_count(before) != new.types.member_count(after) {
            return false;
        }
        if has_members(old, before) {
            let parts = old.types.parts(before).zip(new.types.parts(after));
            pending.extend(parts.filter(|&parts| seen.insert(parts)));
        }
        next = pending.pop();
    }
    true
}

/// An aggregate that holds an illegal integer travels as its type in memory.
fn is_relaid((old, before): Typed, (new, after): Typed) -> bool {
    let mut holds_illegal_integer = false;
    let inspect = &mut |ty| {
        holds_illegal_integer |=
            old.types.int_width(ty).is_some_and(|width| !matches!(width, 1 | 8 | 16 | 32));
        Val::Poison
    };
    old.types.is_aggregate(before)
        && new.types.is_aggregate(after)
        && old.store_size(before).is_some_and(|size| size < 1 << 20)
        && old.store_size(before) == new.store_size(after)
        && filled(new, after, &mut |_| Val::Poison).is_ok()
        && filled(old, before, inspect).is_ok()
        && holds_illegal_integer
}

fn through_memory(value: &Val, from: Typed, to: Typed) -> Val {
    if is_same(from, to) {
        return value.clone();
    }
    let mut bytes = vec![Byte::UNDEF; from.0.store_size(from.1).unwrap_or(0) as usize];
    let moved = encode(from.0, from.1, value, &mut bytes).and_then(|()| decode(to.0, to.1, &bytes));
    moved.expect("aggregates of one size, small enough to be values")
}

fn shaped(mut scalars: Vec<Val>, (module, ty): Typed) -> Val {
    match module.types.int_width(ty) {
        Some(_) => scalars.swap_remove(0),
        None => scalars.into_iter().collect(),
    }
}
