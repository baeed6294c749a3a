//! The integer instructions with their flags, and the integer intrinsics.

use irpad_ir::BinaryOp::{self, *};
use irpad_ir::IntPredicate::{self, Slt, Uge, Ult};
use irpad_ir::{ApInt, CastOp, Flags};

use crate::{Condition, Domain, Freedom, Word};

#[inline]
pub fn binary<W: Word>(
    d: &mut impl Domain<Word = W>,
    op: BinaryOp,
    flags: Flags,
    a: &W,
    b: &W,
) -> W {
    let result = a.binary(op, b);
    if is_division(op) {
        d.undefined_if(b.is_zero(), "it divides by zero");
    }
    if matches!(op, SDiv | SRem) && !b.is_negative().is_never() {
        let overflows = a.equals(&limit(a, true, true)) & b.equals(&b.like(-1));
        d.undefined_if(overflows, "the signed division overflows");
    }
    if matches!(op, Shl | LShr | AShr) {
        d.poison_if(b.compare(Uge, &b.like(a.width().into())));
    }
    if flags.contains(Flags::NUW) {
        d.poison_if(wraps(op, false, a, b, &result));
    }
    if flags.contains(Flags::NSW) {
        d.poison_if(wraps(op, true, a, b, &result));
    }
    if flags.contains(Flags::EXACT) {
        d.poison_if(match op {
            UDiv => !a.binary(URem, b).is_zero(),
            SDiv => !a.binary(SRem, b).is_zero(),
            _ => !result.binary(Shl, b).equals(a),
        });
    }
    if flags.contains(Flags::DISJOINT) {
        d.poison_if(!a.binary(And, b).is_zero());
    }
    result
}

/// For these a poison operand is undefined behaviour, if any value in its place would be.
pub fn is_division(op: BinaryOp) -> bool {
    matches!(op, UDiv | SDiv | URem | SRem)
}

/// Whether the true result of an `add`, `sub`, `mul` or `shl` does not fit.
pub fn overflows<W: Word>(op: BinaryOp, signed: bool, a: &W, b: &W) -> W::Condition {
    wraps(op, signed, a, b, &a.binary(op, b))
}

#[inline]
fn wraps<W: Word>(op: BinaryOp, signed: bool, a: &W, b: &W, result: &W) -> W::Condition {
    let (a, b) = if op == Add { a.ordered(b) } else { (a, b) };
    let signs_differ = |x: &W, y: &W| x.is_negative() ^ y.is_negative();
    match (op, signed) {
        (Add, false) => result.compare(Ult, a),
        (Sub, false) => a.compare(Ult, b),
        (Add, true) => !signs_differ(a, b) & signs_differ(result, a),
        (Sub, true) => signs_differ(a, b) & signs_differ(result, a),
        (Shl, _) => !result.binary(if signed { AShr } else { LShr }, b).equals(a),
        _ => a.product_overflows(b, signed),
    }
}

#[inline]
pub fn icmp<W: Word>(
    d: &mut impl Domain<Word = W>,
    predicate: IntPredicate,
    flags: Flags,
    a: &W,
    b: &W,
) -> W {
    if flags.contains(Flags::SAMESIGN) {
        d.poison_if(a.is_negative() ^ b.is_negative());
    }
    W::bit(a.compare(predicate, b))
}

/// `trunc`, `zext` or `sext`.
#[inline]
pub fn cast<W: Word>(
    d: &mut impl Domain<Word = W>,
    op: CastOp,
    flags: Flags,
    a: &W,
    width: u32,
) -> W {
    if flags.contains(Flags::NNEG) {
        d.poison_if(a.is_negative());
    }
    if flags.contains(Flags::NUW) {
        d.poison_if(!fits(a, width, false));
    }
    if flags.contains(Flags::NSW) {
        d.poison_if(!fits(a, width, true));
    }
    a.resized(width, op == CastOp::SExt)
}

/// Whether an integer of `width` bits can hold it.
pub fn fits<W: Word>(a: &W, width: u32, signed: bool) -> W::Condition {
    a.resized(width.min(a.width()), signed).resized(a.width(), signed).equals(a)
}

/// The lowest or the highest value of the type of `like`.
fn limit<W: Word>(like: &W, signed: bool, lowest: bool) -> W {
    like.constant(bound(like.width(), signed, lowest))
}

/// The lowest or the highest value of an integer type.
pub fn bound(width: u32, signed: bool, lowest: bool) -> ApInt {
    match (signed, lowest) {
        (true, true) => ApInt::signed_min(width),
        (true, false) => ApInt::signed_max(width),
        (false, true) => ApInt::zero(width),
        (false, false) => ApInt::all_ones(width),
    }
}

/// The limit on the side that `is_below` says.
pub(crate) fn saturated<W: Word>(like: &W, signed: bool, is_below: W::Condition) -> W {
    W::select(is_below, &limit(like, signed, true), &limit(like, signed, false))
}

pub(crate) fn abs<W: Word>(d: &mut impl Domain<Word = W>, a: &W, min_is_poison: &W) -> W {
    d.poison_if(!min_is_poison.is_zero() & a.equals(&limit(a, true, true)));
    W::select(a.is_negative(), &a.like(0).binary(Sub, a), a)
}

/// `ctlz` or `cttz`. Their old forms lack the second argument.
pub(crate) fn count_zeros<W: Word>(
    d: &mut impl Domain<Word = W>,
    count: fn(&W) -> W,
    x: &[W],
) -> W {
    if let [a, zero_is_poison] = x {
        d.poison_if(!zero_is_poison.is_zero() & a.is_zero());
    }
    count(&x[0])
}

pub(crate) fn three_way<W: Word>(signed: bool, a: &W, b: &W, width: u32) -> W {
    let is_less = |a: &W, b| a.compare(if signed { Slt } else { Ult }, b);
    let greater = W::bit(is_less(b, a)).resized(width, false);
    W::select(is_less(a, b), &greater.like(-1), &greater)
}

/// Shifts `high:low`, and takes the half that the shift moves towards.
pub(crate) fn funnel_shift<W: Word>(op: BinaryOp, high: &W, low: &W, amount: &W) -> W {
    let (width, wide) = (high.width(), |it: &W| it.resized(2 * it.width(), false));
    let half = wide(high).like(width.into());
    let amount = wide(&amount.binary(URem, &amount.like(width.into())));
    let shifted = wide(high).binary(Shl, &half).binary(Or, &wide(low)).binary(op, &amount);
    if op == Shl { shifted.binary(LShr, &half) } else { shifted }.resized(width, false)
}

pub(crate) fn carryless_product<W: Word>(a: &W, b: &W) -> W {
    (0..a.width()).fold(a.like(0), |product, place| {
        let place = a.like(place.into());
        let is_set = !b.binary(LShr, &place).resized(1, false).is_zero();
        W::select(is_set, &product.binary(Xor, &a.binary(Shl, &place)), &product)
    })
}

pub(crate) fn saturating<W: Word>(
    d: &mut impl Domain<Word = W>,
    op: BinaryOp,
    signed: bool,
    a: &W,
    b: &W,
) -> W {
    let result = binary(d, op, Flags::empty(), a, b);
    let limit =
        if signed { saturated(a, true, a.is_negative()) } else { limit(a, false, op == Sub) };
    W::select(wraps(op, signed, a, b, &result), &limit, &result)
}

/// The product or quotient of numbers with `scale` bits after the point, rounded either way.
pub(crate) fn fixed_point<W: Word>(
    d: &mut impl Domain<Word = W>,
    op: BinaryOp,
    signed: bool,
    saturates: bool,
    x: &[W],
) -> W {
    let width = x[0].width();
    let [a, b] = [&x[0], &x[1]].map(|it| it.resized(2 * width + 2, signed));
    let scale = x[2].resized(a.width(), false);
    let (rounded_down, is_exact) = if op == Mul {
        let product = a.binary(Mul, &b);
        let rounded_down = product.binary(AShr, &scale);
        let is_exact = rounded_down.binary(Shl, &scale).equals(&product);
        (rounded_down, is_exact)
    } else {
        let dividend = a.binary(Shl, &scale);
        let quotient = binary(d, SDiv, Flags::empty(), &dividend, &b);
        let is_exact = dividend.binary(SRem, &b).is_zero();
        let went_up = !is_exact & (a.is_negative() ^ b.is_negative());
        (W::select(went_up, &quotient.binary(Sub, &a.like(1)), &quotient), is_exact)
    };
    let mut result = rounded_down;
    if !(!is_exact).is_never() {
        let goes_up = !is_exact & !d.choose(Freedom::Rounding, !is_exact, x, 1).is_zero();
        result = W::select(goes_up, &result.binary(Add, &a.like(1)), &result);
    }
    let (fits, narrow) = (fits(&result, width, signed), result.resized(width, false));
    if !saturates {
        d.undefined_if(!fits, "its result does not fit the fixed-point type");
    }
    W::select(fits, &narrow, &saturated(&narrow, signed, result.is_negative()))
}
