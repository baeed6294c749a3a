//! Calls of the intrinsics that only compute.

use irpad_analysis::known_bits;
use irpad_ir::Intrinsic::{self, *};
use irpad_ir::{ApInt, BinaryOp, Editor, InstData, TailKind, Type, Value, scalar};

use super::compare::decide;
use super::members::lanes_of;
use super::patterns::{int_or_poison, is_poison, is_zero, poison, zero};
use super::{floats, numbers};

pub fn call(f: &mut Editor, data: InstData, operands: &[Value]) -> Option<Value> {
    let (intrinsic, arguments) = f.view().called_intrinsic(data.op, operands)?;
    if f.module.call_sites[data.op.call_site()?].tail == Some(TailKind::MustTail) {
        return None;
    }
    if let (Some((op, signed)), &[x, y]) = (checked_operation(intrinsic), arguments) {
        return with_overflow(f, data.ty, op, signed, x, y);
    }
    if let (Some(step), &[vector]) = (reduction(intrinsic), arguments) {
        return reduce(f, step, vector);
    }
    if arguments.iter().any(|&argument| is_poison(f, argument)) && spreads_poison(intrinsic) {
        return Some(poison(f, data.ty));
    }
    if arguments.first()?.as_const().is_some() {
        let Some(width) = f.module.types.int_width(data.ty) else {
            return floats::intrinsic(f, data, intrinsic, arguments);
        };
        let ints: Option<Vec<ApInt>> = arguments.iter().map(|&it| f.as_int(it).cloned()).collect();
        if let Some(result) = ints.and_then(|ints| numbers::intrinsic(intrinsic, &ints, width)) {
            return Some(int_or_poison(f, data.ty, result));
        }
    }
    identity(f, data.ty, intrinsic, arguments)
}

/// The operation of a `with.overflow` intrinsic, and whether it is signed.
pub fn checked_operation(intrinsic: Intrinsic) -> Option<(BinaryOp, bool)> {
    let op = match intrinsic {
        UaddWithOverflow | SaddWithOverflow => BinaryOp::Add,
        UsubWithOverflow | SsubWithOverflow => BinaryOp::Sub,
        UmulWithOverflow | SmulWithOverflow => BinaryOp::Mul,
        _ => return None,
    };
    Some((op, matches!(intrinsic, SaddWithOverflow | SsubWithOverflow | SmulWithOverflow)))
}

fn spreads_poison(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Abs | Bswap | Bitreverse | Ctpop | Ctlz | Cttz | Ucmp | Scmp)
        || matches!(intrinsic, Umin | Umax | Smin | Smax | UaddSat | SaddSat | UsubSat | SsubSat)
}

fn with_overflow(
    f: &mut Editor,
    ty: Type,
    op: BinaryOp,
    signed: bool,
    x: Value,
    y: Value,
) -> Option<Value> {
    if op == BinaryOp::Sub && x == y || op == BinaryOp::Mul && (is_zero(f, x) || is_zero(f, y)) {
        return Some(zero(f, ty));
    }
    let (a, b, shape) = (f.int_or_splat(x)?, f.int_or_splat(y)?, f.type_of(x));
    let wraps = ApInt::new(1, numbers::overflows(op, signed, &a, &b).into());
    let members = [scalar::binary(op, &a, &b)?, wraps].map(|int| f.module.const_shaped(shape, int));
    Some(f.module.const_aggregate(ty, &members).into())
}

type Step = fn(&ApInt, &ApInt) -> ApInt;

fn reduction(intrinsic: Intrinsic) -> Option<Step> {
    Some(match intrinsic {
        VectorReduceAdd => ApInt::add,
        VectorReduceMul => ApInt::mul,
        VectorReduceAnd => ApInt::and,
        VectorReduceOr => ApInt::or,
        VectorReduceXor => ApInt::xor,
        VectorReduceUmin => |a, b| if a.cmp_unsigned(b).is_le() { a } else { b }.clone(),
        VectorReduceUmax => |a, b| if a.cmp_unsigned(b).is_ge() { a } else { b }.clone(),
        VectorReduceSmin => |a, b| if a.cmp_signed(b).is_le() { a } else { b }.clone(),
        VectorReduceSmax => |a, b| if a.cmp_signed(b).is_ge() { a } else { b }.clone(),
        _ => return None,
    })
}

fn reduce(f: &mut Editor, step: Step, vector: Value) -> Option<Value> {
    let lanes = lanes_of(f, vector.as_const()?)?;
    let ints = lanes.iter().map(|&lane| f.module.as_int(lane).cloned());
    let result = ints.reduce(|a, b| Some(step(&a?, &b?)))??;
    Some(f.module.const_int(result).into())
}

fn identity(f: &mut Editor, ty: Type, intrinsic: Intrinsic, arguments: &[Value]) -> Option<Value> {
    match (intrinsic, arguments) {
        (Bswap | Bitreverse, &[x]) => Some(same_call(f, intrinsic, x)?[0]),
        (Fabs | Floor | Ceil | Trunc | Round | Roundeven | Rint | Nearbyint, &[x]) => {
            same_call(f, intrinsic, x).map(|_| x)
        }
        (Abs, &[x, _]) => (same_call(f, Abs, x).is_some()
            || known_bits(f.view(), x).is_non_negative())
        .then_some(x),
        (Ctpop, &[x]) => {
            (known_bits(f.view(), x).leading_zeros() + 1 >= f.lane_width(x)).then_some(x)
        }
        (Fshl, &[x, _, amount]) | (Fshr, &[_, x, amount]) => is_zero(f, amount).then_some(x),
        (UsubSat | SsubSat | Ucmp | Scmp, &[x, y]) if x == y => Some(zero(f, ty)),
        (UaddSat | SaddSat | UsubSat | SsubSat, &[x, y]) if is_zero(f, y) => Some(x),
        (UaddSat | SaddSat, &[x, y]) if is_zero(f, x) => Some(y),
        (UsubSat, &[x, _]) if is_zero(f, x) => Some(x),
        (Umin | Umax | Smin | Smax, &[x, y]) => extreme(f, intrinsic, x, y),
        _ => None,
    }
}

/// The arguments of `value`, if it is a call of `intrinsic` too.
fn same_call<'f>(f: &'f Editor, intrinsic: Intrinsic, value: Value) -> Option<&'f [Value]> {
    let (op, operands) = f.definition(value)?;
    let (called, arguments) = f.view().called_intrinsic(op, operands)?;
    (called == intrinsic).then_some(arguments)
}

/// A minimum or maximum of two values whose order is known.
fn extreme(f: &Editor, intrinsic: Intrinsic, x: Value, y: Value) -> Option<Value> {
    use irpad_ir::IntPredicate::{Sge, Sle, Uge, Ule};
    let wins = match intrinsic {
        Umin => Ule,
        Umax => Uge,
        Smin => Sle,
        _ => Sge,
    };
    let always_wins =
        |winner, loser| winner == loser || decide(f, wins, winner, loser) == Some(true);
    if always_wins(x, y) { Some(x) } else { always_wins(y, x).then_some(y) }
}
