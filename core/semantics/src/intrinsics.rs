//! The intrinsics that compute a lane from the same lane of their arguments: a line for each.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::{BinaryOp, Family, FloatKind};

use crate::floats::{self, Nan};
use crate::{Domain, Function, Operation, Results, Word, integers};

pub fn evaluate<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    intrinsic: Intrinsic,
    x: &[W],
) -> Option<Results<W>> {
    let (signed, a) = (intrinsic.is_signed(), x.first()?);
    let b = x.get(1).unwrap_or(a);
    let (a, b) = if intrinsic.is_commutative() { a.ordered(b) } else { (a, b) };
    let result = match intrinsic {
        Abs => integers::abs(d, a, b),
        Bitreverse => a.reversed(1),
        Bswap => a.reversed(8),
        Clmul => integers::carryless_product(a, b),
        Ctlz => integers::count_zeros(d, W::count_leading_zeros, x),
        Ctpop => a.count_ones(),
        Cttz => integers::count_zeros(d, W::count_trailing_zeros, x),
        Fshl => integers::funnel_shift(BinaryOp::Shl, a, b, &x[2]),
        Fshr => integers::funnel_shift(BinaryOp::LShr, a, b, &x[2]),
        Scmp | Ucmp => integers::three_way(signed, a, b, it.result.width()),

        Fabs => floats::fabs(d, it, a),
        Copysign => floats::copysign(d, it, a, b),
        IsFpclass => W::bit(a.is_in(it.kind(), b.as_constant()?.low_word() as u32)),
        Canonicalize => floats::canonicalize(d, it, a),
        Ceil => floats::math(d, it, Function::Ceil, x),
        Floor => floats::math(d, it, Function::Floor, x),
        Trunc => floats::math(d, it, Function::Trunc, x),
        Round => floats::math(d, it, Function::Round, x),
        Nearbyint | Rint | Roundeven => floats::math(d, it, Function::RoundEven, x),
        Sqrt if a.width() <= 64 => floats::math(d, it, Function::Sqrt, x),
        Fma => floats::math(d, it, Function::Fma, &[a, b, &x[2]].map(W::clone)),
        Fmuladd => floats::fmuladd(d, it, &[a, b, &x[2]].map(W::clone)),
        Minimum | Maximum => floats::min_max(d, it, intrinsic == Maximum, Nan::Wins, a, b),
        Minimumnum | Maximumnum => {
            floats::min_max(d, it, intrinsic == Maximumnum, Nan::Loses, a, b)
        }
        Minnum | Maxnum => floats::min_max(d, it, intrinsic == Maxnum, Nan::LosesIfQuiet, a, b),
        ConvertFromFp16 | ConvertToFp16 => floats::math(
            d,
            it,
            Function::Convert(it.result.float_kind().unwrap_or(FloatKind::Half)),
            x,
        ),
        FptosiSat | FptouiSat => floats::to_int_saturating(it.kind(), a, it.result.width(), signed),
        Llrint | Lrint => floats::round_to_int(d, it, Function::RoundEven, a),
        Llround | Lround => floats::round_to_int(d, it, Function::Round, a),
        Ldexp => floats::ldexp(d, it, a, b),
        Frexp => return Some(floats::frexp(d, it, a)),
        Modf => return Some(floats::modf(d, it, a)),
        Acos | Asin | Atan | Atan2 | Cos | Cosh | Exp | Exp10 | Exp2 | Log | Log10 | Log2 | Pow
        | Powi | Sin | Sinh | Sqrt | Tan | Tanh => floats::approximate(d, it, intrinsic, x),
        Sincos => {
            let [sine, cosine] = [Sin, Cos].map(|function| floats::approximate(d, it, function, x));
            return Some((sine, Some(cosine)));
        }

        _ => match intrinsic.family()? {
            Family::MinMax(predicate) => W::select(a.compare(predicate, b), a, b),
            Family::Saturating(op) => integers::saturating(d, op, signed, a, b),
            Family::WithOverflow(op) => {
                return Some((
                    a.binary(op, b),
                    Some(W::bit(integers::overflows(op, signed, a, b))),
                ));
            }
            Family::FixedPoint(op) => integers::fixed_point(d, op, signed, false, x),
            Family::SaturatingFixedPoint(op) => integers::fixed_point(d, op, signed, true, x),
            Family::Reduction(_) => return None,
        },
    };
    Some((result, None))
}
