//! Comparisons of integers, and what one condition says about another.

use irpad_analysis::{
    ConstantRange, constant_range, declared_range, is_non_zero, known_bits, logical_operation,
};
use irpad_ir::BinaryOp::{Add, And, LShr, Or, Sub, UDiv, URem, Xor};
use irpad_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use irpad_ir::known_bits::MAX_ANALYSED_WIDTH;
use irpad_ir::{ApInt, CastOp, Editor, Flags, InstData, Intrinsic, Op, Value, scalar};

use super::patterns::{
    complemented, int, inverse, is_integer, is_undef, is_zero, operands_of, poison, swapped, undef,
};
use super::pointers;

pub fn icmp(
    f: &mut Editor,
    data: InstData,
    predicate: IntPredicate,
    x: Value,
    y: Value,
) -> Option<Value> {
    let holds = if let (Some(a), Some(b)) = (f.as_int(x), f.as_int(y)) {
        if data.flags.contains(Flags::SAMESIGN) && a.is_negative() != b.is_negative() {
            return Some(poison(f, data.ty));
        }
        scalar::compare(predicate, a, b)
    } else if is_undef(f, x) || is_undef(f, y) {
        if matches!(predicate, Eq | Ne) {
            return Some(undef(f, data.ty));
        }
        follows(Eq, predicate)?
    } else if x == y {
        follows(Eq, predicate)?
    } else {
        let (predicate, x, y) =
            if x.as_const().is_some() { (swapped(predicate), y, x) } else { (predicate, x, y) };
        if !is_integer(f, f.type_of(x)) {
            pointers::compare(f, predicate, x, y)?
        } else if let Some(condition) = tested_condition(f, predicate, x, y) {
            return Some(condition);
        } else {
            decide(f, predicate, x, y).or_else(|| decide_without_common(f, predicate, x, y))?
        }
    };
    Some(int(f, data.ty, holds.into()))
}

/// What `other` is where `condition` is as `holds` says. Both have the same type.
pub fn implied(f: &Editor, condition: Value, holds: bool, other: Value) -> Option<bool> {
    implied_within(f, condition, holds, other, 3)
}

fn implied_within(
    f: &Editor,
    condition: Value,
    holds: bool,
    other: Value,
    depth: u32,
) -> Option<bool> {
    if condition == other {
        return Some(holds);
    }
    let deeper =
        |condition, holds, other| implied_within(f, condition, holds, other, depth.checked_sub(1)?);
    if let Some(inner) = complemented(f, condition) {
        return deeper(inner, !holds, other);
    }
    if let Some(inner) = complemented(f, other) {
        return deeper(condition, holds, inner).map(|outcome| !outcome);
    }
    if let Some((is_and, a, b)) = logical_operation(f.view(), condition) {
        return (is_and == holds)
            .then(|| deeper(a, holds, other).or_else(|| deeper(b, holds, other)))?;
    }
    if let Some((is_and, a, b)) = logical_operation(f.view(), other) {
        let outcomes = [a, b].map(|part| deeper(condition, holds, part));
        let is_decided = outcomes.contains(&Some(!is_and));
        return if is_decided { Some(!is_and) } else { outcomes[0].and(outcomes[1]) };
    }
    let (known, a, b) = comparison(f, condition)?;
    let (asked, x, y) = comparison(f, other)?;
    let known = if holds { known } else { inverse(known) };
    if (a, b) == (x, y) {
        return follows(known, asked);
    }
    if (a, b) == (y, x) {
        return follows(swapped(known), asked);
    }
    if a == x && is_zero(f, y) && known == Ugt {
        return follows(Ugt, asked);
    }
    let ((a, possible), (x, wanted)) = (region(f, known, a, b)?, region(f, asked, x, y)?);
    if a != x {
        return None;
    }
    if wanted.includes(&possible) {
        Some(true)
    } else {
        (!wanted.overlaps(&possible)).then_some(false)
    }
}

/// The value that is compared with `bound`, perhaps after adding to it, and where the test holds.
fn region(
    f: &Editor,
    predicate: IntPredicate,
    x: Value,
    bound: Value,
) -> Option<(Value, ConstantRange)> {
    let range = ConstantRange::satisfying(predicate, &f.int_or_splat(bound)?)?;
    let sum = operands_of(f, x, Add)
        .and_then(|(inner, offset)| Some((inner, range.subtract(&f.int_or_splat(offset)?))));
    Some(sum.unwrap_or((x, range)))
}

/// An `icmp`, with any constant last.
pub fn comparison(f: &Editor, value: Value) -> Option<(IntPredicate, Value, Value)> {
    let (Op::ICmp(predicate), &[x, y]) = f.definition(value)? else { return None };
    Some(if x.as_const().is_some() { (swapped(predicate), y, x) } else { (predicate, x, y) })
}

/// Whether `asked` holds of two values of which `known` does.
pub fn follows(known: IntPredicate, asked: IntPredicate) -> Option<bool> {
    // A bit for each of less, equal and greater.
    let outcomes = |predicate| match predicate {
        Eq => 0b010,
        Ne => 0b101,
        Ugt | Sgt => 0b001,
        Uge | Sge => 0b011,
        Ult | Slt => 0b100,
        Ule | Sle => 0b110,
    };
    let is_order = |predicate| !matches!(predicate, Eq | Ne);
    if is_order(known) && is_order(asked) && known.is_signed() != asked.is_signed() {
        return None;
    }
    match outcomes(known) & outcomes(asked) {
        0 => Some(false),
        shared => (shared == outcomes(known)).then_some(true),
    }
}

/// The `i1` that `x` is or extends, if the comparison only asks whether that is true.
fn tested_condition(f: &Editor, predicate: IntPredicate, x: Value, y: Value) -> Option<Value> {
    let bound = f.int_or_splat(y)?;
    let (condition, if_true) = match f.definition(x) {
        Some((Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[source])) => {
            match f.definition(source) {
                Some((Op::Cast(CastOp::ZExt), &[inner])) => (inner, 1),
                _ => (source, if op == CastOp::ZExt { 1 } else { -1 }),
            }
        }
        _ => (x, 1),
    };
    let holds =
        |number| scalar::compare(predicate, &ApInt::from_i64(bound.width(), number), &bound);
    (f.lane_width(condition) == 1 && holds(if_true) && !holds(0)).then_some(condition)
}

/// The outcome of a comparison of two different integer values.
pub fn decide(f: &Editor, predicate: IntPredicate, x: Value, y: Value) -> Option<bool> {
    let related = |predicate, x, y| follows(relation(f, x, y, predicate)?, predicate);
    if let Some(holds) = related(predicate, x, y).or_else(|| related(swapped(predicate), y, x)) {
        return Some(holds);
    }
    if f.lane_width(x) > MAX_ANALYSED_WIDTH {
        return None;
    }
    let (a, b, signed) = (known_bits(f.view(), x), known_bits(f.view(), y), predicate.is_signed());
    let differ = a.differs_from(&b) || is_zero(f, y) && is_non_zero(f.view(), x);
    ConstantRange::of_bits(&a, signed)
        .compare(predicate, &ConstantRange::of_bits(&b, signed))
        .or_else(|| {
            follows(if signed || !is_zero(f, y) { Ne } else { Ugt }, predicate).filter(|_| differ)
        })
        .or_else(|| declared_range(f.view(), x)?.compare(predicate, &constant_range(f.view(), y)))
        .or_else(|| {
            // Against a literal, a range that holds every number says no more than the bits did.
            let range = Some(constant_range(f.view(), x))
                .filter(|it| !it.is_full() || f.as_int(y).is_none())?;
            range.compare(predicate, &constant_range(f.view(), y))
        })
}

/// The outcome of a comparison of two values that are extended or added to alike.
fn decide_without_common(f: &Editor, predicate: IntPredicate, x: Value, y: Value) -> Option<bool> {
    let no_wrap = match predicate {
        Eq | Ne => Flags::empty(),
        _ if predicate.is_signed() => Flags::NSW,
        _ => Flags::NUW,
    };
    let keeps_order =
        |value: Value| value.as_inst().is_some_and(|it| f.flags(it).contains(no_wrap));
    let (a, b) = match (f.definition(x)?, f.definition(y)?) {
        ((Op::Binary(Add), &[p, a]), (Op::Binary(Add), &[q, b]))
            if p == q && keeps_order(x) && keeps_order(y) =>
        {
            (a, b)
        }
        ((op @ Op::Cast(CastOp::ZExt | CastOp::SExt), &[a]), (other, &[b]))
            if op == other && a == b =>
        {
            (a, b)
        }
        _ => return None,
    };
    if a == b { follows(Eq, predicate) } else { decide(f, predicate, a, b) }
}

/// How `x` compares with `y` because it is computed from it, in the terms most use to `asked`.
fn relation(f: &Editor, x: Value, y: Value, asked: IntPredicate) -> Option<IntPredicate> {
    let inst = x.as_inst()?;
    let (flags, operands) = (f.flags(inst), f.operands(inst));
    let (Op::Binary(op), &[a, b]) = (f.op(inst), operands) else {
        let (intrinsic, arguments) = f.view().called_intrinsic(f.op(inst), operands)?;
        return match intrinsic {
            _ if !arguments.contains(&y) => None,
            Intrinsic::Umax | Intrinsic::UaddSat => Some(Uge),
            Intrinsic::Umin => Some(Ule),
            Intrinsic::Smax => Some(Sge),
            Intrinsic::Smin => Some(Sle),
            _ => None,
        };
    };
    if a != y && b != y {
        return None;
    }
    let step = f.int_or_splat(if a == y { b } else { a }).filter(|step| !step.is_zero());
    match (op, step) {
        (Or, _) => Some(Uge),
        (And, _) => Some(Ule),
        (URem, _) if b == y => Some(Ult),
        (URem | UDiv | LShr, _) if a == y => Some(Ule),
        (Add, Some(step)) if asked.is_signed() && flags.contains(Flags::NSW) => {
            Some(if step.is_negative() { Slt } else { Sgt })
        }
        (Add, step) if flags.contains(Flags::NUW) => Some(if step.is_some() { Ugt } else { Uge }),
        (Sub, _) if a == y && flags.contains(Flags::NUW) => Some(Ule),
        (Add | Xor, Some(_)) => Some(Ne),
        _ => None,
    }
}
