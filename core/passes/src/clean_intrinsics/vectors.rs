//! Reducing and rearranging vectors of fixed length.

use irpad_ir::Intrinsic::*;
use irpad_ir::{Const, Op, Step, Type, Value};

use super::call::IntrinsicCall;

/// In order, after the start value if there is one.
pub fn reduce(call: &mut IntrinsicCall) -> Value {
    let step = call.intrinsic.reduction_step().expect("a reduction");
    let lanes: Vec<Value> =
        call.arguments.clone().into_iter().flat_map(|it| call.members(it)).collect();
    lanes[1..].iter().fold(lanes[0], |so_far, &lane| {
        let joined = match step {
            Step::Binary(op) => call.binary(op, so_far, lane),
            Step::Call(intrinsic) => call.apply(intrinsic, &[so_far, lane]),
        };
        call.with_flags(joined)
    })
}

/// The intrinsics that are one shuffle.
pub fn rearrange(call: &mut IntrinsicCall) -> Value {
    let (count, ty) = (lane_count(call, call.arguments[0]), call.result);
    let amount = call.immediate(call.arguments.len() - 1);
    let (first, second) = (call.arguments[0], call.arguments.get(1).copied());
    match call.intrinsic {
        VectorReverse => shuffle(call, ty, first, None, &|lane| count - 1 - lane),
        VectorExtract => shuffle(call, ty, first, None, &|lane| lane.saturating_add(amount)),
        VectorSpliceLeft => shuffle(call, ty, first, second, &|lane| lane + amount.min(count)),
        VectorSpliceRight => {
            shuffle(call, ty, first, second, &|lane| lane + count.saturating_sub(amount))
        }
        _ => shuffle(call, ty, first, second, &|lane| lane / 2 + lane % 2 * count),
    }
}

pub fn deinterleave(call: &mut IntrinsicCall) -> Value {
    let vector = call.frozen(0);
    let half = call.module.types.member(call.result, 0).expect("a pair");
    let [even, odd] = [0, 1].map(|odd| shuffle(call, half, vector, None, &|lane| 2 * lane + odd));
    call.pair(even, odd)
}

pub fn insert(call: &mut IntrinsicCall) -> Value {
    let (vector, part, ty) = (call.arguments[0], call.arguments[1], call.result);
    let (count, start) = (lane_count(call, vector), call.immediate(2));
    let replaced = start..start.saturating_add(lane_count(call, part));
    let widened = shuffle(call, ty, part, None, &|lane| lane);
    let source = |lane| if replaced.contains(&lane) { count + lane - start } else { lane };
    shuffle(call, ty, vector, Some(widened), &source)
}

pub fn steps(call: &mut IntrinsicCall) -> Value {
    let ty = call.result;
    counting(call, ty)
}

/// A lane is active if it is below the distance from the base to the end.
pub fn active_lanes(call: &mut IntrinsicCall) -> Value {
    let (base, end, shape) = (call.frozen(0), call.frozen(1), call.result);
    let (distance, is_before) = (call.sub(end, base), call.icmp_ult(base, end));
    let zero = call.int_like(base, 0);
    let left = call.select(is_before, distance, zero);
    let width = call.lane_width(left).max(32);
    let (left, ty) = (call.resize(left, width), call.int_type(shape, width));
    let (empty, first) = (call.module.const_poison(ty).into(), call.int(Type::I32, 0));
    let single = call.insert_element(empty, left, first);
    let (everywhere, steps) = (shuffle(call, ty, single, None, &|_| 0), counting(call, ty));
    call.icmp_ult(steps, everywhere)
}

fn lane_count(call: &IntrinsicCall, vector: Value) -> u64 {
    call.module.types.member_count(call.type_of(vector)).expect("a vector of fixed length")
}

/// `<0, 1, 2, ...>`
fn counting(call: &mut IntrinsicCall, ty: Type) -> Value {
    let module = &mut *call.module;
    let (lane_type, count) = (module.types.scalar(ty), module.types.lanes(ty).unwrap_or(0));
    let lanes: Vec<Const> =
        (0..count).map(|lane| module.const_signed(lane_type, lane.into())).collect();
    module.const_aggregate(ty, &lanes).into()
}

/// A vector of type `ty` whose lanes come from where `source` says; poison if that is nowhere.
fn shuffle(
    call: &mut IntrinsicCall,
    ty: Type,
    first: Value,
    second: Option<Value>,
    source: &dyn Fn(u64) -> u64,
) -> Value {
    let available = lane_count(call, first) * (1 + u64::from(second.is_some()));
    let operand_type = call.type_of(first);
    let module = &mut *call.module;
    let second = second.unwrap_or_else(|| module.const_poison(operand_type).into());
    let mask_type = module.types.shaped_like(ty, Type::I32);
    let lanes = 0..module.types.member_count(ty).unwrap_or(0);
    let index = |lane| match source(lane) {
        index if index < available => module.const_signed(Type::I32, index as i64),
        _ => module.const_poison(Type::I32),
    };
    let indices: Vec<Const> = lanes.map(index).collect();
    let mask = module.const_aggregate(mask_type, &indices).into();
    call.compute(Op::ShuffleVector, ty, &[first, second, mask])
}
