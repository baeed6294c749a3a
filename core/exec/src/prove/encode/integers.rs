//! Integer instructions and their flags.

use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, IntPredicate};

use super::Encoder;
use crate::prove::budget::Result;
use crate::prove::scalar::Scalar;
use crate::prove::term::{Operator, Term};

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
            if matches!(op, BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem) {
                this.undefined_if(y.poison | b.is_zero());
            }
            if matches!(op, BinaryOp::SDiv | BinaryOp::SRem) {
                this.undefined_if((x.poison | a.sign_flipped().is_zero()) & (!b).is_zero());
            }
            Ok(Scalar::defined(wrapping(op, a, b)).poisoned_if(is_poison(op, flags, a, b)))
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
        if op == CastOp::SExt {
            return self.compute(&[value], |_, x| Ok(Scalar::defined(x[0].resize_signed(width))));
        }
        let mut result = value.rearranged(|term| term.resize(width));
        if !flags.is_empty() {
            let bits = self.settle(value);
            result.poison |= loses_bits(flags, bits, width);
            result.poison |= bits.sign() & self.terms.bool(flags.contains(Flags::NNEG));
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
        if flags.contains(Flags::SAMESIGN) {
            poison |= self.settle(x).sign() ^ self.settle(y).sign();
        }
        let bits = if is_negated { !may_hold } else { may_hold };
        Ok(Scalar { undef: may_hold & !must_hold, poison, ..Scalar::defined(bits) })
    }
}

/// The result without regard to flags, or to what is undefined.
pub fn wrapping<'t>(op: BinaryOp, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        BinaryOp::Mul => x * y,
        BinaryOp::UDiv => x.udiv(y),
        BinaryOp::URem => x.urem(y),
        BinaryOp::SDiv => negated_if(x.sign() ^ y.sign(), magnitude(x).udiv(magnitude(y))),
        BinaryOp::SRem => negated_if(x.sign(), magnitude(x).urem(magnitude(y))),
        BinaryOp::Shl => x.shift(Operator::Shl, y),
        BinaryOp::LShr => x.shift(Operator::LShr, y),
        BinaryOp::AShr => x.shift(Operator::AShr, y),
        BinaryOp::And => x & y,
        BinaryOp::Or => x | y,
        BinaryOp::Xor => x ^ y,
        _ => unreachable!("not an integer operation"),
    }
}

/// Whether the true result of an `add`, `sub`, `mul` or `shl` does not fit.
pub fn overflows<'t>(op: BinaryOp, signed: bool, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let (x, y) = if matches!(op, BinaryOp::Add | BinaryOp::Mul) { x.ordered(y) } else { (x, y) };
    let (result, width) = (wrapping(op, x, y), x.width());
    match (op, signed) {
        (BinaryOp::Add, false) => result.below(x),
        (BinaryOp::Sub, false) => x.below(y),
        (BinaryOp::Add, true) => !(x.sign() ^ y.sign()) & (result.sign() ^ x.sign()),
        (BinaryOp::Sub, true) => (x.sign() ^ y.sign()) & (result.sign() ^ x.sign()),
        (BinaryOp::Shl, false) => !result.shift(Operator::LShr, y).equals(x),
        (BinaryOp::Shl, true) => !result.shift(Operator::AShr, y).equals(x),
        _ if y.is_never() => x.terms.bool(false),
        // By a constant, bounds on the other factor are far cheaper than a wide product.
        (_, false) if y.as_constant().is_some() => x.terms.ones(width).udiv(y).below(x),
        (_, true) if y.as_constant().is_some_and(|factor| !factor.is_negative()) => {
            let bound = |limit| wrapping(BinaryOp::SDiv, x.terms.constant(limit), y);
            x.less(bound(ApInt::signed_min(width))) | bound(ApInt::signed_max(width)).less(x)
        }
        (_, false) => loses_bits(Flags::NUW, x.resize(2 * width) * y.resize(2 * width), width),
        (_, true) => {
            loses_bits(Flags::NSW, x.resize_signed(2 * width) * y.resize_signed(2 * width), width)
        }
    }
}

/// Whether an operation on values that are not poison gives poison.
pub fn is_poison<'t>(op: BinaryOp, flags: Flags, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
    let is_too_far = is_shift.then(|| y.like(u64::from(x.width()) - 1).below(y));
    let broken = flags.iter().map(|flag| match (flag, op) {
        (Flags::NUW | Flags::NSW, _) => overflows(op, flag == Flags::NSW, x, y),
        (Flags::DISJOINT, _) => !(x & y).is_zero(),
        (_, BinaryOp::UDiv) => !x.urem(y).is_zero(),
        (_, BinaryOp::SDiv) => !wrapping(BinaryOp::SRem, x, y).is_zero(),
        _ => !wrapping(op, x, y).shift(Operator::Shl, y).equals(x),
    });
    x.terms.any(is_too_far.into_iter().chain(broken))
}

/// Whether resizing to `width` breaks the `nuw` or `nsw` among `flags`.
pub fn loses_bits(flags: Flags, value: Term<'_>, width: u32) -> Term<'_> {
    let (kept, full) = (value.resize(width.min(value.width())), value.width());
    let unsigned = flags.contains(Flags::NUW).then(|| kept.resize(full));
    let signed = flags.contains(Flags::NSW).then(|| kept.resize_signed(full));
    value.terms.any(unsigned.into_iter().chain(signed).map(|back| !back.equals(value)))
}

pub fn magnitude(value: Term<'_>) -> Term<'_> {
    negated_if(value.sign(), value)
}

fn negated_if<'t>(condition: Term<'t>, value: Term<'t>) -> Term<'t> {
    condition.select(-value, value)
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
        BinaryOp::Shl | BinaryOp::LShr if y.undef.is_never() => wrapping(op, x.undef, y.bits),
        BinaryOp::Add | BinaryOp::Sub => {
            let is_any = (!x.undef).is_zero() | (!y.undef).is_zero();
            return Scalar { undef: result.undef | is_any.spread(x.bits.width()), ..result };
        }
        _ => return result,
    };
    Scalar { bits: wrapping(op, x.bits, y.bits), undef, ..result }
}
