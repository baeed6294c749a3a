//! The lanes of vectors and the members of aggregates.

use irpad_analysis::pointer::is_scalable;
use irpad_ir::{Access, CastOp};

use super::*;

/// The longest vector that is looked at lane by lane.
const MAX_LANES: u32 = 64;

rules! { c;
    EXTRACTION {
        extract_past_insert: _ => {extract_past_insert(c)?};
        extract_from_shuffle: _ => {extract_from_shuffle(c)?};
        extract_from_operation: _ => {extract_from_operation(c)?};
    }

    INSERTION {
        insert_over_insert: _ => {insert_over_insert(c)?};
        insert_own_lanes: _ => {insert_own_lanes(c)?};
    }

    SHUFFLE {
        shuffle_of_shuffle: _ => {shuffle_of_shuffle(c)?};
    }

    AGGREGATE {
        overflow_not_asked: _ => {overflow_not_asked(c)?};
        overflow_decided: _ => {overflow_decided(c)?};
        extract_from_load: _ => {extract_from_load(c)?};
    }
}

fn lane_count(c: &Site, vector: Value) -> Option<u32> {
    c.module.types.lanes(c.type_of(vector))
}

/// A constant index within `vector`.
fn lane(c: &Site, vector: Value, index: Value) -> Option<u32> {
    let lane = u32::try_from(c.constant(index)?.bits).ok()?;
    (lane < lane_count(c, vector)?).then_some(lane)
}

/// The vector and the lane that `value` is taken from.
fn extraction(c: &Site, value: Value) -> Option<(Value, u32)> {
    let (Op::ExtractElement, &[vector, index]) = c.definition(value)? else { return None };
    Some((vector, lane(c, vector, index)?))
}

/// The vector, the element and the lane that `value` is made from.
fn insertion(c: &Site, value: Value) -> Option<(Value, Value, u32)> {
    let (Op::InsertElement, &[vector, element, index]) = c.definition(value)? else { return None };
    Some((vector, element, lane(c, vector, index)?))
}

fn extract_past_insert(c: &mut Site) -> Option<Inst> {
    let (vector, wanted) = extraction(c, c.root.into())?;
    let past = |&vector: &Value| insertion(c, vector).filter(|it| it.2 != wanted).map(|it| it.0);
    let source = std::iter::successors(past(&vector), past).take(MAX_LANES as usize).last()?;
    Some(c.change_operand(c.root, 0, source))
}

fn extract_from_shuffle(c: &mut Site) -> Option<Value> {
    let (shuffle, lane) = extraction(c, c.root.into())?;
    let (Op::ShuffleVector, &[x, y, mask]) = c.definition(shuffle)? else { return None };
    let picked = c.module.const_member(mask.as_const()?, lane.into())?;
    let (picked, count) = (c.constant(picked.into())?.bits as u32, lane_count(c, x)?);
    Some(c.member(if picked < count { x } else { y }, picked % count))
}

/// Only one lane is computed, if that takes no more instructions.
fn extract_from_operation(c: &mut Site) -> Option<Inst> {
    let (vector, lane) = extraction(c, c.root.into())?;
    let operation = c.used_once(vector)?.as_inst()?;
    let is_at_hand = |&operand: &Value| {
        operand.as_const().is_some() || insertion(c, operand).is_some_and(|it| it.2 == lane)
    };
    let operands = match c.definition(vector)? {
        (Op::Cast(op), operands) if op != CastOp::Bitcast => operands,
        (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), both) if both.iter().any(is_at_hand) => both,
        _ => return None,
    };
    let mut operands = operands.to_vec();
    operands.iter_mut().for_each(|operand| *operand = c.member(*operand, lane));
    let data = irpad_ir::InstData { ty: c.ty(c.root), ..c.data(operation) };
    Some(c.insert(data, &operands))
}

fn insert_over_insert(c: &mut Site) -> Option<Inst> {
    let (mut vector, _, lane) = insertion(c, c.root.into())?;
    for _ in 0..MAX_LANES {
        let (rest, _, other) = insertion(c, c.used_once(vector)?)?;
        if other == lane {
            c.replace_other(vector.as_inst()?, rest);
            return Some(c.root);
        }
        vector = rest;
    }
    None
}

/// A vector that is put together from the lanes of another starts out as that one.
fn insert_own_lanes(c: &mut Site) -> Option<Value> {
    let mut base = Value::from(c.root);
    let count = lane_count(c, base).filter(|&count| count <= MAX_LANES)?;
    require(!c.uses(base).all(|found| c.op(found.user) == Op::InsertElement))?;
    let (mut lanes, mut steps) = (vec![None; count as usize], 0);
    while let Some((rest, element, lane)) = insertion(c, base).filter(|_| steps < count) {
        lanes[lane as usize].get_or_insert(element);
        (base, steps) = (rest, steps + 1);
    }
    let own = |c: &Site, lane: u32, element: Value| {
        let (vector, from) = extraction(c, element)?;
        (from == lane && c.has_root_type(vector)).then_some(vector)
    };
    let source = (0..).zip(&lanes).find_map(|(lane, &element)| own(c, lane, element?))?;
    let mut changes = Vec::new();
    for (lane, element) in (0..).zip(lanes) {
        let element = match element {
            Some(element) => element,
            None => c.module.const_member(base.as_const()?, lane.into())?.into(),
        };
        if own(c, lane, element) != Some(source) && !c.is_poison(element) {
            changes.push((lane, element));
        }
    }
    require(changes.len() <= steps as usize)?;
    Some(changes.into_iter().fold(source, |vector, (lane, element)| {
        let index = c.int(Type::I32, lane.into());
        c.insert_element(vector, element, index)
    }))
}

fn shuffle_of_shuffle(c: &mut Site) -> Option<Value> {
    let &[inner, _, Value::Const(outer)] = c.operands(c.root) else { return None };
    let (Op::ShuffleVector, &[x, y, Value::Const(mask)]) = c.definition(c.used_once(inner)?)?
    else {
        return None;
    };
    let count = lane_count(c, outer.into()).filter(|&count| count <= MAX_LANES)?;
    let through_both = |index: u32| {
        let picked = c.module.const_member(outer, index.into())?;
        match c.constant(picked.into()) {
            Some(_) => {
                let picked = lane(c, inner, picked.into())?;
                c.module.const_member(mask, picked.into())
            }
            None => Some(picked),
        }
    };
    let lanes: Vec<_> = (0..count).map(through_both).collect::<Option<_>>()?;
    let (mask_type, ty) = (c.type_of(outer.into()), c.ty(c.root));
    let mask = c.module.const_aggregate(mask_type, &lanes);
    Some(c.compute(Op::ShuffleVector, ty, &[x, y, mask.into()]))
}

fn overflow_not_asked(c: &mut Site) -> Option<Value> {
    let (Op::ExtractValue(path), &[pair]) = c.definition(c.root.into())? else { return None };
    require(*c.module.paths[path] == [0])?;
    let intrinsic = c.module.intrinsic_call(c, c.used_once(pair)?.as_inst()?)?;
    let op = Op::Binary(intrinsic.checked_operation()?);
    let [x, y, _] = c.arguments(pair, intrinsic)?;
    Some(result!(c, (op x y)))
}

/// The overflow bit, if it is never set or is a plain comparison.
fn overflow_decided(c: &mut Site) -> Option<Value> {
    let (Op::ExtractValue(path), &[pair]) = c.definition(c.root.into())? else { return None };
    require(*c.module.paths[path] == [1])?;
    let intrinsic = c.module.intrinsic_call(c, pair.as_inst()?)?;
    let op = Op::Binary(intrinsic.checked_operation()?);
    let ([x, y, _], flag) =
        (c.arguments(pair, intrinsic)?, if intrinsic.is_signed() { NSW } else { NUW });
    if c.never_wraps(op, x, y, flag) == flag {
        return Some(c.null_like(c.root.into()));
    }
    require(flag == NUW && c.used_once(pair).is_some())?;
    match op {
        SUB => Some(result!(c, (ULT x y))),
        ADD => Some(result!(c, (UGT x [!c.constant(y)?]))),
        _ => None,
    }
}

/// Only the field that is wanted is loaded.
fn extract_from_load(c: &mut Site) -> Option<Inst> {
    let (Op::ExtractValue(path), &[whole]) = c.definition(c.root.into())? else { return None };
    let (Op::Load(access), &[address]) = c.definition(c.used_once(whole)?)? else { return None };
    let (&[field], load, source) = (&*c.module.paths[path], whole.as_inst()?, c.type_of(whole))
    else {
        return None;
    };
    let offset = c.module.struct_layout(source)?.offsets[field as usize];
    require(super::memory::is_plain(c, load) && !is_scalable(c.module, source))?;
    c.move_before(load);
    let (indices, ty) = ([c.int(Type::I32, 0), c.int(Type::I32, field.into())], c.ty(c.root));
    let address = c.gep(source, address, &indices, Flags::INBOUNDS);
    Some(c.load(ty, address, Access::plain(access.align.at_offset(offset))))
}
