//! Integer arithmetic: what becomes of poison, undef bits and pointers.
//!
//! Undef bits stay undef through the operations that treat them one by one. Any other operation
//! makes a choice.

use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, IntPredicate, scalar};
use irpad_semantics::integers::{self, is_division};

use super::Machine;
use crate::stop::{Outcome, undefined};
use crate::world::Choice;
use crate::{Pointer, Val};

impl Machine<'_> {
    #[inline]
    pub fn binary(&mut self, op: BinaryOp, flags: Flags, lhs: &Val, rhs: &Val) -> Outcome<Val> {
        let (Val::Bits(lhs), Val::Bits(rhs)) = (lhs, rhs) else {
            return self.unsettled_binary(op, flags, lhs, rhs);
        };
        if lhs.width() > 64 {
            let words = u64::from(lhs.width() / 64);
            self.spend(if op == BinaryOp::Mul || is_division(op) { words * words } else { words })?;
        }
        Ok(self
            .in_domain(|values| integers::binary(values, op, flags, lhs, rhs))?
            .map_or(Val::Poison, Val::Bits))
    }

    #[cold]
    fn unsettled_binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        lhs: &Val,
        rhs: &Val,
    ) -> Outcome<Val> {
        let Some(((a, a_undef), (b, b_undef))) = planes(lhs).zip(planes(rhs)) else {
            // Poison may stand for any value, the smallest among them.
            let may_overflow = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            let is_safe = |bits: &ApInt| !(bits.is_zero() || may_overflow && bits.is_all_ones());
            if is_division(op) && !matches!(rhs, Val::Bits(divisor) if is_safe(divisor)) {
                return undefined("it divides with poison");
            }
            return Ok(Val::Poison);
        };
        let either = a_undef.or(&b_undef);
        let is_wholly_undef = a_undef.is_all_ones() || b_undef.is_all_ones();
        Ok(match op {
            _ if is_division(op) && b.is_zero() => return undefined("it divides by zero or undef"),
            BinaryOp::SDiv | BinaryOp::SRem
                if b.or(&b_undef).is_all_ones()
                    && ApInt::signed_max(a.width()).or(&a_undef).not() == a =>
            {
                return undefined("the signed division overflows for some value of undef");
            }
            BinaryOp::And => {
                Val::partial(a.and(&b), either.and(&a.or(&a_undef)).and(&b.or(&b_undef)))
            }
            BinaryOp::Or if flags.is_empty() => Val::partial(a.or(&b), either.and(&a.or(&b).not())),
            BinaryOp::Xor => Val::partial(a.xor(&b), either),
            BinaryOp::Add | BinaryOp::Sub if flags.is_empty() && is_wholly_undef => {
                Val::undef(a.width())
            }
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr
                if flags.is_empty()
                    && b_undef.is_zero()
                    && !(op == BinaryOp::AShr && a_undef.is_negative()) =>
            {
                let shifted = scalar::binary(op, &a, &b).zip(scalar::binary(op, &a_undef, &b));
                shifted.map_or(Val::Poison, |(bits, undef)| Val::partial(bits, undef))
            }
            _ => {
                let [lhs, rhs] =
                    [lhs, rhs].map(|value| self.settle(value).map_or(Val::Poison, Val::Bits));
                return self.binary(op, flags, &lhs, &rhs);
            }
        })
    }

    #[inline]
    pub fn compare(&mut self, predicate: IntPredicate, flags: Flags, lhs: &Val, rhs: &Val) -> Val {
        match (lhs, rhs) {
            (Val::Bits(a), Val::Bits(b)) => {
                self.total(|values| integers::icmp(values, predicate, flags, a, b))
            }
            (Val::Poison, _) | (_, Val::Poison) => Val::Poison,
            (Val::Pointer(a), Val::Pointer(b)) => {
                if self.order_is_chosen(predicate, *a, *b) {
                    self.choices.note(Choice::Address);
                }
                self.compare(predicate, flags, &Val::int(64, a.address), &Val::int(64, b.address))
            }
            (Val::Pointer(pointer), Val::Undef(other)) => {
                self.compare(predicate, flags, &Val::int(other.bits.width(), pointer.address), rhs)
            }
            (Val::Undef(other), Val::Pointer(pointer)) => {
                self.compare(predicate, flags, lhs, &Val::int(other.bits.width(), pointer.address))
            }
            _ => match planes(lhs).zip(planes(rhs)) {
                Some(((a, a_undef), (b, b_undef)))
                    if is_equality(predicate) && flags.is_empty() =>
                {
                    let may_be_equal = a.xor(&b).and(&a_undef.or(&b_undef).not()).is_zero();
                    if may_be_equal {
                        Val::undef(1)
                    } else {
                        Val::bool(predicate == IntPredicate::Ne)
                    }
                }
                _ => {
                    let [lhs, rhs] =
                        [lhs, rhs].map(|value| self.settle(value).map_or(Val::Poison, Val::Bits));
                    self.compare(predicate, flags, &lhs, &rhs)
                }
            },
        }
    }

    /// Whether the comparison could come out otherwise if objects were placed elsewhere.
    fn order_is_chosen(&self, predicate: IntPredicate, a: Pointer, b: Pointer) -> bool {
        let is_free = |pointer: Pointer| pointer.object.is_some_and(|id| self.is_placed_freely(id));
        // Null and the insides of live objects never coincide.
        let is_distinct = |pointer: Pointer| {
            let object = pointer.object.and_then(|id| self.memory.object(id));
            pointer == Pointer::NULL
                || object.is_some_and(|o| o.alive) && self.memory.is_dereferenceable(pointer, 1)
        };
        a.object != b.object
            && (is_free(a) || is_free(b))
            && !(is_equality(predicate) && is_distinct(a) && is_distinct(b))
    }

    /// `trunc`, `zext` or `sext`.
    pub(super) fn resize(&mut self, op: CastOp, flags: Flags, value: &Val, width: u32) -> Val {
        let resized = |bits: &ApInt| {
            if op == CastOp::SExt { bits.resize_signed(width) } else { bits.resize(width) }
        };
        if let Val::Undef(partial) = value
            && flags.is_empty()
            && !(op == CastOp::SExt && partial.undef.is_negative())
        {
            return Val::partial(resized(&partial.bits), resized(&partial.undef));
        }
        let Some(bits) = self.settle(value) else { return Val::Poison };
        self.total(|values| integers::cast(values, op, flags, &bits, width))
    }
}

/// The bits of a scalar, and which of them are undef.
fn planes(value: &Val) -> Option<(ApInt, ApInt)> {
    match value {
        Val::Bits(bits) => Some((bits.clone(), ApInt::zero(bits.width()))),
        Val::Undef(partial) => Some((partial.bits.clone(), partial.undef.clone())),
        _ => None,
    }
}

fn is_equality(predicate: IntPredicate) -> bool {
    matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
}
