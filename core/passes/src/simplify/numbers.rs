//! Integer operations and intrinsics on numbers. A result of `None` is poison.

use irpad_ir::known_bits::MAX_ANALYSED_WIDTH;
use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, Intrinsic, scalar};

/// Undefined behaviour comes out as poison too.
pub fn binary(op: BinaryOp, flags: Flags, a: &ApInt, b: &ApInt) -> Option<ApInt> {
    let result = scalar::binary(op, a, b)?;
    let is_inexact = || match op {
        BinaryOp::UDiv | BinaryOp::SDiv => result.mul(b) != *a,
        _ => result.shl(b.low_word() as u32) != *a,
    };
    let breaks_promise = flags.contains(Flags::NUW) && overflows(op, false, a, b)
        || flags.contains(Flags::NSW) && overflows(op, true, a, b)
        || flags.contains(Flags::EXACT) && is_inexact()
        || flags.contains(Flags::DISJOINT) && !a.and(b).is_zero();
    (!breaks_promise).then_some(result)
}

/// Whether an `add`, a `sub`, a `mul` or a `shl` by less than the width wraps.
pub fn overflows(op: BinaryOp, signed: bool, a: &ApInt, b: &ApInt) -> bool {
    if op == BinaryOp::Shl {
        let (amount, back) = (b.low_word() as u32, if signed { ApInt::ashr } else { ApInt::lshr });
        return back(&a.shl(amount), amount) != *a;
    }
    let resize = if signed { ApInt::resize_signed } else { ApInt::resize };
    let wide = |int: &ApInt| resize(int, 2 * a.width());
    scalar::binary(op, &wide(a), &wide(b))
        .is_some_and(|exact| wide(&exact.resize(a.width())) != exact)
}

/// A `trunc`, `zext` or `sext`.
pub fn cast(op: CastOp, flags: Flags, int: &ApInt, width: u32) -> Option<ApInt> {
    let result = scalar::cast(op, int, width)?;
    let breaks_promise = flags.contains(Flags::NNEG) && int.is_negative()
        || flags.contains(Flags::NUW) && result.resize(int.width()) != *int
        || flags.contains(Flags::NSW) && result.resize_signed(int.width()) != *int;
    (!breaks_promise).then_some(result)
}

/// An intrinsic that gives an integer of `width` bits. The outer `None` is for any other.
pub fn intrinsic(intrinsic: Intrinsic, x: &[ApInt], width: u32) -> Option<Option<ApInt>> {
    use Intrinsic::{Abs, Bitreverse, Bswap, Ctlz, Ctpop, Cttz, Fshl, Fshr, Scmp, Ucmp};
    use Intrinsic::{SaddSat, SshlSat, SsubSat, UaddSat, UshlSat, UsubSat};
    use Intrinsic::{Smax, Smin, Umax, Umin};
    let count = |count: u32| ApInt::new(width, count.into());
    let pick = |first: bool| x[usize::from(!first)].clone();
    let reversed = |each: fn(u8) -> u8| {
        let bytes: Vec<u8> = x[0].to_le_bytes().into_iter().rev().map(each).collect();
        ApInt::from_le_bytes(width.next_multiple_of(8), &bytes)
    };
    Some(Some(match (intrinsic, x) {
        _ if width > MAX_ANALYSED_WIDTH => return None,
        (Abs, [a, poisons]) if poisons.is_one() && *a == ApInt::signed_min(width) => {
            return Some(None);
        }
        (Abs, [a, _]) if a.is_negative() => a.neg(),
        (Abs, [a, _]) => a.clone(),
        (Ctlz | Cttz, [a, poisons]) if poisons.is_one() && a.is_zero() => return Some(None),
        (Ctlz, [a, _]) => count(a.leading_zeros()),
        (Cttz, [a, _]) => count(a.trailing_zeros()),
        (Ctpop, [a]) => count(a.to_le_bytes().iter().map(|byte| byte.count_ones()).sum()),
        (Bswap, [_]) => reversed(|byte| byte),
        (Bitreverse, [_]) => {
            reversed(u8::reverse_bits).extract(width.next_multiple_of(8) - width, width)
        }
        (Fshl | Fshr, [high, low, amount]) => {
            match amount.udiv_rem(&count(width))?.1.low_word() as u32 {
                0 => pick(intrinsic == Fshl),
                left if intrinsic == Fshl => high.shl(left).or(&low.lshr(width - left)),
                right => high.shl(width - right).or(&low.lshr(right)),
            }
        }
        (Umin, [a, b]) => pick(a.cmp_unsigned(b).is_le()),
        (Umax, [a, b]) => pick(a.cmp_unsigned(b).is_ge()),
        (Smin, [a, b]) => pick(a.cmp_signed(b).is_le()),
        (Smax, [a, b]) => pick(a.cmp_signed(b).is_ge()),
        (Ucmp, [a, b]) => ApInt::from_i64(width, a.cmp_unsigned(b) as i64),
        (Scmp, [a, b]) => ApInt::from_i64(width, a.cmp_signed(b) as i64),
        (UaddSat | SaddSat, [a, b]) => {
            return Some(saturating(BinaryOp::Add, intrinsic == SaddSat, a, b));
        }
        (UsubSat | SsubSat, [a, b]) => {
            return Some(saturating(BinaryOp::Sub, intrinsic == SsubSat, a, b));
        }
        (UshlSat | SshlSat, [a, b]) => {
            return Some(saturating(BinaryOp::Shl, intrinsic == SshlSat, a, b));
        }
        _ => return None,
    }))
}

fn saturating(op: BinaryOp, signed: bool, a: &ApInt, b: &ApInt) -> Option<ApInt> {
    let wrapped = scalar::binary(op, a, b)?;
    let limit = match (signed, op) {
        (true, _) if a.is_negative() => ApInt::signed_min,
        (true, _) => ApInt::signed_max,
        (false, BinaryOp::Sub) => ApInt::zero,
        (false, _) => ApInt::all_ones,
    };
    Some(if overflows(op, signed, a, b) { limit(a.width()) } else { wrapped })
}
