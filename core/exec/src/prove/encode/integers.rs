//! Integer instructions: what becomes of poison operands and undef bits.

use irpad_ir::{BinaryOp, CastOp, Flags, IntPredicate};
use irpad_semantics::{Word, integers};

use super::Encoder;
use crate::prove::budget::Result;
use crate::prove::scalar::Scalar;
use crate::prove::term::Term;

impl<'t> Encoder<'_, 't> {
    pub(super) fn integer_binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        x: Scalar<'t>,
        y: Scalar<'t>,
    ) -> Result<Scalar<'t>> {
        let result = self.compute(&[x, y], |this, bits| {
            let (a, b) = (bits[0], bits[1]);
            if integers::is_division(op) {
                this.undefined_if(y.poison);
            }
            if matches!(op, BinaryOp::SDiv | BinaryOp::SRem) {
                this.undefined_if(x.poison & (!b).is_zero());
            }
            this.scalar(|formulas| integers::binary(formulas, op, flags, &a, &b))
        })?;
        Ok(exact_undef(op, x, y, result))
    }

    pub(super) fn integer_cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        value: Scalar<'t>,
        width: u32,
    ) -> Result<Scalar<'t>> {
        let cast = |this: &mut Self, a| this.scalar(|it| integers::cast(it, op, flags, &a, width));
        if op == CastOp::SExt {
            return self.compute(&[value], |this, x| cast(this, x[0]));
        }
        let mut result = value.rearranged(|term| term.resize(width));
        if !flags.is_empty() {
            let bits = self.settle(value);
            result.poison |= cast(self, bits)?.poison;
        }
        Ok(result)
    }

    /// With undef bits, the result is undef exactly if it can go either way.
    pub(super) fn compare(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        x: Scalar<'t>,
        y: Scalar<'t>,
    ) -> Result<Scalar<'t>> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        self.note_comparison(x, y);
        let (may_hold, must_hold) = match predicate {
            Eq | Ne => {
                let free = x.undef | y.undef;
                let may_equal = (x.bits & !free).equals(y.bits & !free);
                (may_equal, may_equal & free.is_zero())
            }
            Ult | Uge | Slt | Sge => order(predicate.is_signed(), x, y),
            Ugt | Ule | Sgt | Sle => order(predicate.is_signed(), y, x),
        };
        let is_negated = matches!(predicate, Ne | Uge | Sge | Ule | Sle);
        let mut poison = x.poison | y.poison;
        if !flags.is_empty() {
            let (a, b) = (self.settle(x), self.settle(y));
            poison |= self.scalar(|it| integers::icmp(it, predicate, flags, &a, &b))?.poison;
        }
        let bits = if is_negated { !may_hold } else { may_hold };
        Ok(Scalar { undef: may_hold & !must_hold, poison, ..Scalar::defined(bits) })
    }
}

pub fn overflows<'t>(op: BinaryOp, signed: bool, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    integers::overflows(op, signed, &x, &y)
}

/// Whether resizing to `width` breaks the `nuw` or `nsw` among `flags`.
pub fn loses_bits(flags: Flags, value: Term<'_>, width: u32) -> Term<'_> {
    let wraps = (flags & (Flags::NUW | Flags::NSW)).iter();
    value.terms.any(wraps.map(|flag| !integers::fits(&value, width, flag == Flags::NSW)))
}

/// Whether `x` may be less than `y`, and whether it must be.
fn order<'t>(signed: bool, x: Scalar<'t>, y: Scalar<'t>) -> (Term<'t>, Term<'t>) {
    let bounds = |value: Scalar<'t>| {
        let bits = if signed { value.bits.sign_flipped() } else { value.bits };
        (bits & !value.undef, bits | value.undef)
    };
    let ((x_least, x_most), (y_least, y_most)) = (bounds(x), bounds(y));
    (x_least.below(y_most), x_most.below(y_least))
}

/// Improves `result` where it is known exactly which of its bits are undef.
fn exact_undef<'t>(op: BinaryOp, x: Scalar<'t>, y: Scalar<'t>, result: Scalar<'t>) -> Scalar<'t> {
    if x.undef.is_never() && y.undef.is_never() {
        return result;
    }
    let undef = match op {
        BinaryOp::And => (x.undef | y.undef) & (x.undef | x.bits) & (y.undef | y.bits),
        BinaryOp::Or => (x.undef | y.undef) & (x.undef | !x.bits) & (y.undef | !y.bits),
        BinaryOp::Xor => x.undef | y.undef,
        BinaryOp::Shl | BinaryOp::LShr if y.undef.is_never() => x.undef.binary(op, &y.bits),
        BinaryOp::Add | BinaryOp::Sub => {
            let is_any = (!x.undef).is_zero() | (!y.undef).is_zero();
            return Scalar { undef: result.undef | is_any.spread(x.bits.width()), ..result };
        }
        _ => return result,
    };
    Scalar { bits: x.bits.binary(op, &y.bits), undef, ..result }
}
