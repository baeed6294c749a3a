//! Comparisons of integers, and what one condition says about another.

use irpad_analysis::{ConstantRange, constant_range, is_non_zero, known_bits};
use irpad_ir::BinaryOp::{Add, And, LShr, Or, Sub, UDiv, URem, Xor};
use irpad_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use irpad_ir::known_bits::MAX_ANALYSED_WIDTH;
use irpad_ir::{ApInt, CastOp, Editor, Flags, InstData, Intrinsic, Op, Value, scalar};

use super::patterns::{int, inverse, is_integer, is_undef, is_zero, poison, swapped, undef};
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
            decide(f, predicate, x, y)?
        }
    };
    Some(int(f, data.ty, holds.into()))
}

/// What `other` is where `condition` is as `holds` says. Both have the same type.
pub fn implied(f: &Editor, condition: Value, holds: bool, other: Value) -> Option<bool> {
    if condition == other {
        return Some(holds);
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
    if a != x {
        return None;
    }
    let possible = ConstantRange::satisfying(known, &f.int_or_splat(b)?)?;
    let wanted = ConstantRange::satisfying(asked, &f.int_or_splat(y)?)?;
    if wanted.includes(&possible) {
        Some(true)
    } else {
        (!wanted.overlaps(&possible)).then_some(false)
    }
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
        Some((Op::Cast(CastOp::ZExt), &[source])) => (source, 1),
        Some((Op::Cast(CastOp::SExt), &[source])) => (source, -1),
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
        .or_else(|| {
            // Against a literal, a range that holds every number says no more than the bits did.
            let range = Some(constant_range(f.view(), x))
                .filter(|it| !it.is_full() || f.as_int(y).is_none())?;
            range.compare(predicate, &constant_range(f.view(), y))
        })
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
