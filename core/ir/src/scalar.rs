//! Integer operations without flags, by their opcodes. `irpad_semantics` builds on these.

use crate::{ApInt, BinaryOp, CastOp, IntPredicate};

/// The result of `op` without flags. `None` where that is poison or undefined behaviour, or `op`
/// is not an integer operation.
pub fn binary(op: BinaryOp, lhs: &ApInt, rhs: &ApInt) -> Option<ApInt> {
    let amount = || rhs.to_u64().filter(|&amount| amount < u64::from(lhs.width()));
    Some(match op {
        BinaryOp::Add => lhs.add(rhs),
        BinaryOp::Sub => lhs.sub(rhs),
        BinaryOp::Mul => lhs.mul(rhs),
        BinaryOp::UDiv => lhs.udiv_rem(rhs)?.0,
        BinaryOp::URem => lhs.udiv_rem(rhs)?.1,
        BinaryOp::SDiv => lhs.sdiv_rem(rhs)?.0,
        BinaryOp::SRem => lhs.sdiv_rem(rhs)?.1,
        BinaryOp::Shl => lhs.shl(amount()? as u32),
        BinaryOp::LShr => lhs.lshr(amount()? as u32),
        BinaryOp::AShr => lhs.ashr(amount()? as u32),
        BinaryOp::And => lhs.and(rhs),
        BinaryOp::Or => lhs.or(rhs),
        BinaryOp::Xor => lhs.xor(rhs),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => {
            return None;
        }
    })
}

pub fn compare(predicate: IntPredicate, lhs: &ApInt, rhs: &ApInt) -> bool {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let order = if predicate.is_signed() { lhs.cmp_signed(rhs) } else { lhs.cmp_unsigned(rhs) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// The result of a cast between integers; `None` for any other cast.
pub fn cast(op: CastOp, value: &ApInt, width: u32) -> Option<ApInt> {
    match op {
        CastOp::Trunc | CastOp::ZExt => Some(value.resize(width)),
        CastOp::SExt => Some(value.resize_signed(width)),
        _ => None,
    }
}
