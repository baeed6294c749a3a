//! Vectors, arrays and structs.

use irpad_analysis::is_never_poison;
use irpad_ir::{ApInt, CastOp, Const, ConstKind, Editor, InstData, Op, Type, Value};

use super::patterns::{is_poison, is_undef, kind, poison};
use super::simplify_operation;

/// The most members that a constant is spelled out to. A run of insertions into one takes time
/// and room by the square of this.
pub const MAX_MEMBERS: u64 = 256;

/// An operation on constant vectors, as that operation on each of their lanes.
pub fn lane_by_lane(f: &mut Editor, data: InstData, operands: &[Value]) -> Option<Value> {
    let (count, scalable) = f.module.types.shape(data.ty)?;
    let is_lane_wise = match data.op {
        Op::Cast(op) => op != CastOp::Bitcast,
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Call(_) => true,
        _ => false,
    };
    let is_vector = |&operand: &Value| f.module.types.is_vector(f.type_of(operand));
    let has_other_shape = |operand: &Value| {
        is_vector(operand) && f.module.types.shape(f.type_of(*operand)) != Some((count, scalable))
    };
    if !is_lane_wise || !operands.iter().any(is_vector) || operands.iter().any(has_other_shape) {
        return None;
    }
    let differ = operands.iter().any(|&it| matches!(kind(f, it), Some(ConstKind::Aggregate(_))));
    let lane_data = InstData { ty: f.module.types.scalar(data.ty), ..data };
    let fold_lane = |lane: u32| {
        let pick = |&operand: &Value| match f.module.types.is_vector(f.type_of(operand)) {
            true => f.module.const_member(operand.as_const()?, lane.into()).map(Value::Const),
            false => Some(operand),
        };
        let scalars: Vec<Value> = operands.iter().map(pick).collect::<Option<_>>()?;
        simplify_operation(f, lane_data, &scalars)?.as_const()
    };
    let lanes: Vec<Const> =
        (0..if differ { count } else { 1 }).map(fold_lane).collect::<Option<_>>()?;
    Some(f.module.const_aggregate(data.ty, &lanes).into())
}

/// The members of a constant, unless it is an expression or has too many.
pub fn lanes_of(f: &mut Editor, whole: Const) -> Option<Vec<Const>> {
    let count = f.module.types.member_count(f.module.constants[whole].ty)?;
    (count <= MAX_MEMBERS).then(|| (0..count).map(|i| f.module.const_member(whole, i)).collect())?
}

/// An extraction, an insertion or a shuffle.
pub fn access(f: &mut Editor, data: InstData, operands: &[Value]) -> Option<Value> {
    match (data.op, operands) {
        (Op::ExtractElement, &[vector, index]) | (Op::InsertElement, &[vector, _, index])
            if is_no_lane(f, vector, index) =>
        {
            Some(poison(f, data.ty))
        }
        (Op::ExtractElement, &[vector, index]) => {
            f.fold(data.op, data.ty, operands).or_else(|| any_lane(f, vector, index))
        }
        (Op::ExtractValue(_), _) => f.fold(data.op, data.ty, operands),
        (Op::InsertElement, &[vector, element, index]) => {
            if f.definition(element) == Some((Op::ExtractElement, &[vector, index]))
                || changes_nothing(f, vector, element)
            {
                return Some(vector);
            }
            let lane = u32::try_from(f.as_int(index)?.to_u64()?).ok()?;
            with_member(f, vector.as_const()?, &[lane], element.as_const()?).map(Value::Const)
        }
        (Op::InsertValue(path), &[whole, member]) => {
            if f.definition(member) == Some((Op::ExtractValue(path), &[whole]))
                || changes_nothing(f, whole, member)
            {
                return Some(whole);
            }
            if let Some((Op::ExtractValue(from), &[source])) = f.definition(member)
                && from == path
                && f.type_of(source) == data.ty
                && (is_poison(f, whole) || is_undef(f, whole) && is_never_poison(f.view(), source))
            {
                return Some(source);
            }
            let (whole, member) = (whole.as_const()?, member.as_const()?);
            let path = f.module.paths[path].clone();
            with_member(f, whole, &path, member).map(Value::Const)
        }
        (Op::ShuffleVector, &[first, second, mask]) => shuffle(f, data.ty, [first, second], mask),
        _ => None,
    }
}

fn is_no_lane(f: &Editor, vector: Value, index: Value) -> bool {
    let (lanes, number) = (f.module.types.lanes(f.type_of(vector)), f.as_int(index));
    let is_past =
        |(lanes, number): (u32, &ApInt)| number.to_u64().is_none_or(|it| it >= lanes.into());
    is_poison(f, index) || lanes.zip(number).is_some_and(is_past)
}

/// Whether inserting `member` may as well leave what is there.
fn changes_nothing(f: &Editor, whole: Value, member: Value) -> bool {
    is_poison(f, member) || is_undef(f, member) && is_never_poison(f.view(), whole)
}

/// A lane that can be found without knowing the index.
fn any_lane(f: &mut Editor, vector: Value, index: Value) -> Option<Value> {
    let is_uniform = |kind: &ConstKind| !matches!(kind, ConstKind::Aggregate(_));
    if kind(f, vector).is_some_and(is_uniform) {
        return f.module.const_member(vector.as_const()?, 0).map(Value::Const);
    }
    match f.definition(vector)? {
        (Op::InsertElement, &[_, element, at]) if at == index => Some(element),
        (Op::ShuffleVector, &[first, _, Value::Const(mask)]) if f.module.is_zero(mask) => {
            let (ty, start) =
                (f.module.types.scalar(f.type_of(first)), f.module.const_zero(Type::I32));
            f.fold(Op::ExtractElement, ty, &[first, start.into()])
        }
        _ => None,
    }
}

fn with_member(f: &mut Editor, whole: Const, path: &[u32], member: Const) -> Option<Const> {
    let Some((&index, rest)) = path.split_first() else { return Some(member) };
    let mut members = lanes_of(f, whole)?;
    let place = members.get_mut(index as usize)?;
    *place = with_member(f, *place, rest, member)?;
    let ty = f.module.constants[whole].ty;
    Some(f.module.const_aggregate(ty, &members))
}

fn shuffle(f: &mut Editor, ty: Type, sources: [Value; 2], mask: Value) -> Option<Value> {
    let length = u64::from(f.module.types.lanes(f.type_of(sources[0]))?);
    let mask = lanes_of(f, mask.as_const()?)?;
    // Each lane's source and its place in that; `None` where the mask leaves it open.
    let pick = |&lane| f.module.as_int(lane).map(|it| it.low_word());
    let picks: Vec<Option<(Value, u64)>> = mask
        .iter()
        .map(|lane| pick(lane).map(|it| (sources[usize::from(it >= length)], it % length)))
        .collect();
    // An open lane is undef up to LLVM 16, so it cannot take a value that may be poison.
    let open_is_poison = f.module.dialect().version >= 17;
    let is_copy_of = |source: Value| {
        let stays = |(pick, lane): (&Option<(Value, u64)>, u64)| {
            pick.map_or(open_is_poison, |pick| pick == (source, lane))
        };
        f.type_of(source) == ty && picks.iter().zip(0..).all(stays)
    };
    if let Some(source) = sources.into_iter().find(|&source| is_copy_of(source)) {
        return Some(source);
    }
    let open = if open_is_poison { ConstKind::Poison } else { ConstKind::Undef };
    let lane_type = f.module.types.scalar(ty);
    let constant = |pick: Option<(Value, u64)>| match pick {
        Some((source, lane)) => f.module.const_member(source.as_const()?, lane),
        None => Some(f.module.constant(lane_type, open.clone())),
    };
    let lanes: Vec<Const> = picks.into_iter().map(constant).collect::<Option<_>>()?;
    Some(f.module.const_aggregate(ty, &lanes).into())
}
