//! Calls of the intrinsics that only compute.

use irpad_analysis::known_bits;
use irpad_ir::Intrinsic::{self, *};
use irpad_ir::{BinaryOp, Editor, Family, InstData, IntPredicate, Step, TailKind, Type, Value};
use irpad_semantics::Opcode;

use super::compare::decide;
use super::constants::fold;
use super::members::lanes_of;
use super::patterns::{inverse, is_poison, is_zero, poison, swapped, zero};

pub fn call(f: &mut Editor, data: InstData, operands: &[Value]) -> Option<Value> {
    let (intrinsic, arguments) = f.view().called_intrinsic(data.op, operands)?;
    if f.module.call_sites[data.op.call_site()?].tail == Some(TailKind::MustTail) {
        return None;
    }
    if let Some(step) = intrinsic.reduction_step() {
        return reduce(f, data, step, arguments);
    }
    if arguments.iter().any(|&argument| is_poison(f, argument)) && spreads_poison(intrinsic) {
        return Some(poison(f, data.ty));
    }
    fold(f, data, Opcode::Intrinsic(intrinsic), arguments)
        .or_else(|| identity(f, data.ty, intrinsic, arguments))
}

fn spreads_poison(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Abs | Bswap | Bitreverse | Ctpop | Ctlz | Cttz | Ucmp | Scmp)
        || matches!(intrinsic.family(), Some(Family::MinMax(_) | Family::Saturating(_)))
}

/// Of integers. The order in which floats are joined is better left to the target machine.
fn reduce(f: &mut Editor, data: InstData, step: Step, arguments: &[Value]) -> Option<Value> {
    f.module.types.int_width(data.ty)?;
    let mut lanes = lanes_of(f, arguments[0].as_const()?)?.into_iter().map(Value::Const);
    let first = lanes.next()?;
    lanes.try_fold(first, |so_far, lane| fold(f, data, step.into(), &[so_far, lane]))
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
        (_, &[x, y]) => match intrinsic.family()? {
            Family::MinMax(predicate) => extreme(f, inverse(swapped(predicate)), x, y),
            Family::WithOverflow(BinaryOp::Sub) if x == y => Some(zero(f, ty)),
            Family::WithOverflow(BinaryOp::Mul) if is_zero(f, x) || is_zero(f, y) => {
                Some(zero(f, ty))
            }
            _ => None,
        },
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
fn extreme(f: &Editor, wins: IntPredicate, x: Value, y: Value) -> Option<Value> {
    let always_wins =
        |winner, loser| winner == loser || decide(f, wins, winner, loser) == Some(true);
    if always_wins(x, y) { Some(x) } else { always_wins(y, x).then_some(y) }
}
