//! The intrinsics that only compute with integers, or pass a value on.

use irpad_ir::{ApInt, BinaryOp, Flags, InstData, Intrinsic};

use super::integers::{is_poison, magnitude, overflows, wrapping};
use super::{Encoder, Typed};
use crate::prove::budget::Result;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::term::{Operator, Term};

impl<'t> Encoder<'_, 't> {
    pub(super) fn pure_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        data: InstData,
        arguments: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        use Intrinsic as I;
        match intrinsic {
            I::Donothing => return Ok(Vec::new()),
            I::SsaCopy | I::Expect | I::ExpectWithProbability => {
                return self.with_fast_math(data, arguments[0].lanes.clone());
            }
            I::VectorReverse => {
                return self
                    .with_fast_math(data, arguments[0].lanes.iter().rev().copied().collect());
            }
            I::Bswap | I::Bitreverse => {
                let unit = if intrinsic == I::Bswap { 8 } else { 1 };
                return self
                    .each_lane(arguments, |_, x| Ok(x[0].rearranged(|it| it.reversed(unit))));
            }
            _ => {}
        }
        if let Some((op, signed)) = with_overflow(intrinsic) {
            let mut part = |of: &dyn Fn(Term<'t>, Term<'t>) -> Term<'t>| {
                self.each_lane(arguments, |this, lanes| {
                    this.compute(lanes, |_, x| Ok(Scalar::defined(of(x[0], x[1]))))
                })
            };
            let mut lanes = part(&|x, y| wrapping(op, x, y))?;
            lanes.extend(part(&|x, y| overflows(op, signed, x, y))?);
            return Ok(lanes);
        }
        if let Some(step) = reduction(intrinsic) {
            let reduced = self.compute(&arguments[0].lanes, |this, lanes| {
                let step = |x, &y| this.terms.budget.check().map(|()| step(x, y));
                lanes[1..].iter().try_fold(lanes[0], step).map(Scalar::defined)
            });
            return Ok(vec![reduced?]);
        }
        let Some(operation) = lanewise(intrinsic) else {
            return self.float_intrinsic(intrinsic, data, arguments);
        };
        let width = self.shape(data.ty)?.cells[0].width;
        self.each_lane(arguments, |this, lanes| {
            let result = this.compute(lanes, |_, x| Ok(operation(x)))?;
            Ok(result.rearranged(|term| term.resize_signed(width)))
        })
    }
}

type Step = for<'t> fn(Term<'t>, Term<'t>) -> Term<'t>;
type Lanewise = for<'t> fn(&[Term<'t>]) -> Scalar<'t>;

fn with_overflow(intrinsic: Intrinsic) -> Option<(BinaryOp, bool)> {
    Some(match intrinsic {
        Intrinsic::UaddWithOverflow => (BinaryOp::Add, false),
        Intrinsic::SaddWithOverflow => (BinaryOp::Add, true),
        Intrinsic::UsubWithOverflow => (BinaryOp::Sub, false),
        Intrinsic::SsubWithOverflow => (BinaryOp::Sub, true),
        Intrinsic::UmulWithOverflow => (BinaryOp::Mul, false),
        Intrinsic::SmulWithOverflow => (BinaryOp::Mul, true),
        _ => return None,
    })
}

fn reduction(intrinsic: Intrinsic) -> Option<Step> {
    Some(match intrinsic {
        Intrinsic::VectorReduceAdd => |x, y| x + y,
        Intrinsic::VectorReduceMul => |x, y| x * y,
        Intrinsic::VectorReduceAnd => |x, y| x & y,
        Intrinsic::VectorReduceOr => |x, y| x | y,
        Intrinsic::VectorReduceXor => |x, y| x ^ y,
        Intrinsic::VectorReduceUmin => |x, y| x.below(y).select(x, y),
        Intrinsic::VectorReduceUmax => |x, y| x.below(y).select(y, x),
        Intrinsic::VectorReduceSmin => |x, y| x.less(y).select(x, y),
        Intrinsic::VectorReduceSmax => |x, y| x.less(y).select(y, x),
        _ => return None,
    })
}

/// A three-way comparison gives two bits, which are then sign-extended.
fn lanewise(intrinsic: Intrinsic) -> Option<Lanewise> {
    use BinaryOp::{Add, Shl, Sub};
    Some(match intrinsic {
        Intrinsic::Umin => |x| Scalar::defined(x[0].below(x[1]).select(x[0], x[1])),
        Intrinsic::Umax => |x| Scalar::defined(x[0].below(x[1]).select(x[1], x[0])),
        Intrinsic::Smin => |x| Scalar::defined(x[0].less(x[1]).select(x[0], x[1])),
        Intrinsic::Smax => |x| Scalar::defined(x[0].less(x[1]).select(x[1], x[0])),
        Intrinsic::Ucmp => |x| three_way(x[0].below(x[1]), x[1].below(x[0])),
        Intrinsic::Scmp => |x| three_way(x[0].less(x[1]), x[1].less(x[0])),
        Intrinsic::Abs => {
            |x| Scalar::defined(magnitude(x[0])).poisoned_if(x[1] & x[0].sign_flipped().is_zero())
        }
        Intrinsic::Ctpop => |x| Scalar::defined(population(x[0])),
        Intrinsic::Cttz => |x| trailing_zeros(x[0], x.get(1)),
        Intrinsic::Ctlz => |x| trailing_zeros(x[0].reversed(1), x.get(1)),
        Intrinsic::Fshl => |x| funnel(Operator::Shl, x[0], x[1], x[2]),
        Intrinsic::Fshr => |x| funnel(Operator::LShr, x[0], x[1], x[2]),
        Intrinsic::UaddSat => |x| saturating(Add, false, x[0], x[1]),
        Intrinsic::SaddSat => |x| saturating(Add, true, x[0], x[1]),
        Intrinsic::UsubSat => |x| saturating(Sub, false, x[0], x[1]),
        Intrinsic::SsubSat => |x| saturating(Sub, true, x[0], x[1]),
        Intrinsic::UshlSat => |x| saturating(Shl, false, x[0], x[1]),
        Intrinsic::SshlSat => |x| saturating(Shl, true, x[0], x[1]),
        _ => return None,
    })
}

fn three_way<'t>(is_less: Term<'t>, is_greater: Term<'t>) -> Scalar<'t> {
    Scalar::defined(is_less.terms.join([is_less | is_greater, is_less]))
}

fn population(value: Term<'_>) -> Term<'_> {
    let count_width = value.width().ilog2() + 1;
    let bits = (0..value.width()).map(|index| value.bit(index).resize(count_width));
    bits.fold(value.terms.int(count_width, 0), |count, bit| count + bit).resize(value.width())
}

/// The old form has no second operand, and is defined for zero.
fn trailing_zeros<'t>(value: Term<'t>, zero_is_poison: Option<&Term<'t>>) -> Scalar<'t> {
    let zero_is_poison = zero_is_poison.map_or(value.terms.bool(false), |&flag| flag);
    let number = |count: u32| value.terms.int(value.width().ilog2() + 1, count.into());
    let lowest_set = |count, index| value.bit(index).select(number(index), count);
    let count = (0..value.width()).rev().fold(number(value.width()), lowest_set);
    Scalar::defined(count.resize(value.width())).poisoned_if(zero_is_poison & value.is_zero())
}

fn funnel<'t>(direction: Operator, high: Term<'t>, low: Term<'t>, amount: Term<'t>) -> Scalar<'t> {
    let width = high.width();
    let amount = amount.urem(amount.like(width.into()));
    let shifted = high.terms.join([low, high]).shift(direction, amount);
    Scalar::defined(shifted.extract(if direction == Operator::Shl { width } else { 0 }, width))
}

fn saturating<'t>(op: BinaryOp, signed: bool, x: Term<'t>, y: Term<'t>) -> Scalar<'t> {
    let limit = match (op, signed) {
        (_, true) => {
            let max = x.terms.constant(ApInt::signed_max(x.width()));
            x.sign().select(!max, max)
        }
        (BinaryOp::Sub, false) => x.like(0),
        _ => !x.like(0),
    };
    let result = overflows(op, signed, x, y).select(limit, wrapping(op, x, y));
    Scalar::defined(result).poisoned_if(is_poison(op, Flags::empty(), x, y))
}
