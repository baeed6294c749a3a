//! The integer intrinsics.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::{ApInt, BinaryOp, Flags, scalar};
use num_bigint::BigInt;

use super::{Application, pair, unzipped};
use crate::Val;
use crate::bytes::width;
use crate::machine::Machine;
use crate::machine::integers::keeps_flags;
use crate::stop::{Outcome, undefined};
use crate::world::Choice;

/// Takes the arguments and the result's width. `None` is poison.
type Function = fn(&[ApInt], u32) -> Option<ApInt>;

impl Machine<'_> {
    pub(super) fn integer_intrinsic(&mut self, application: Application) -> Outcome<Option<Val>> {
        let Application { intrinsic, arguments, result, .. } = application;
        let value = if let Some(function) = function(intrinsic) {
            let width = width(self.module, self.module.types.scalar(result));
            self.each_lane(arguments, &mut |machine, lanes| {
                let result = machine.integers(lanes)?.and_then(|bits| function(&bits, width));
                Ok(result.map_or(Val::Poison, Val::Bits))
            })?
        } else if let Some((op, flag)) = checked_operation(intrinsic) {
            let pairs = self.each_lane(arguments, &mut |machine, lanes| {
                let Some(bits) = machine.integers(lanes)? else {
                    return Ok(pair(Val::Poison, Val::Poison));
                };
                let (result, overflows) = overflowing(op, flag, &bits[0], &bits[1]);
                Ok(pair(Val::Bits(result), Val::bool(overflows)))
            })?;
            unzipped(pairs, &arguments[0])
        } else if let SmulFix | SmulFixSat | UmulFix | UmulFixSat | SdivFix | SdivFixSat | UdivFix
        | UdivFixSat = intrinsic
        {
            self.each_lane(arguments, &mut |machine, lanes| machine.fixed_point(intrinsic, lanes))?
        } else {
            return Ok(None);
        };
        Ok(Some(value))
    }

    /// The bits of scalars, after paying for work on them; `None` if any is poison.
    pub fn integers(&mut self, scalars: &[Val]) -> Outcome<Option<Vec<ApInt>>> {
        let bits: Option<Vec<_>> = scalars.iter().map(|scalar| self.settle(scalar)).collect();
        let words = bits.iter().flatten().next().map_or(0, |first| u64::from(first.width() / 64));
        self.spend(words * words)?;
        Ok(bits)
    }

    /// Rounds down, where LangRef lets it go either way.
    fn fixed_point(&mut self, intrinsic: Intrinsic, lanes: &[Val]) -> Outcome<Val> {
        let signed = matches!(intrinsic, SmulFix | SmulFixSat | SdivFix | SdivFixSat);
        let divides = matches!(intrinsic, SdivFix | SdivFixSat | UdivFix | UdivFixSat);
        if divides && !matches!(&lanes[1], Val::Bits(divisor) if !divisor.is_zero()) {
            return undefined("it divides by zero, poison or undef");
        }
        let Some(bits) = self.integers(lanes)? else { return Ok(Val::Poison) };
        let (width, scale) = (bits[0].width(), bits[2].low_word() as u32);
        let [a, b] =
            [&bits[0], &bits[1]].map(|it| if signed { it.to_signed() } else { it.to_unsigned() });
        let (numerator, denominator) =
            if divides { (a << scale, b) } else { (a * b, BigInt::from(1) << scale) };
        let mut exact = &numerator / &denominator;
        if &exact * &denominator != numerator {
            self.choices.note(Choice::Rounding);
            exact -= u8::from(numerator.sign() != denominator.sign());
        }
        let result = ApInt::from_big(width, exact.clone());
        if exact == if signed { result.to_signed() } else { result.to_unsigned() } {
            Ok(Val::Bits(result))
        } else if intrinsic.name().ends_with("sat") {
            Ok(Val::Bits(limit(width, signed, exact < 0.into())))
        } else {
            undefined("its result does not fit the fixed-point type")
        }
    }
}

fn function(intrinsic: Intrinsic) -> Option<Function> {
    Some(match intrinsic {
        Abs => |x, width| {
            let is_poison = is_set(x, 1) && x[0] == ApInt::signed_min(width);
            (!is_poison).then(|| if x[0].is_negative() { x[0].neg() } else { x[0].clone() })
        },
        Smax => |x, _| x.iter().max_by(|a, b| a.cmp_signed(b)).cloned(),
        Smin => |x, _| x.iter().min_by(|a, b| a.cmp_signed(b)).cloned(),
        Umax => |x, _| x.iter().max_by(|a, b| a.cmp_unsigned(b)).cloned(),
        Umin => |x, _| x.iter().min_by(|a, b| a.cmp_unsigned(b)).cloned(),
        Scmp => |x, width| Some(ApInt::from_i64(width, x[0].cmp_signed(&x[1]) as i64)),
        Ucmp => |x, width| Some(ApInt::from_i64(width, x[0].cmp_unsigned(&x[1]) as i64)),
        Ctpop => |x, width| {
            let ones = x[0].to_le_bytes().into_iter().map(|byte| u64::from(byte.count_ones()));
            Some(ApInt::new(width, ones.sum()))
        },
        Ctlz => |x, _| zeros(x, ApInt::leading_zeros),
        Cttz => |x, _| zeros(x, ApInt::trailing_zeros),
        Bswap => |x, width| Some(reversed(&x[0], |byte| byte).resize(width)),
        Bitreverse => |x, width| {
            let padded = reversed(&x[0], u8::reverse_bits);
            Some(padded.extract(padded.width() - width, width))
        },
        Fshl => |x, width| Some(funnel(&x[0], &x[1], width - modulo_width(&x[2]))),
        Fshr => |x, _| Some(funnel(&x[0], &x[1], modulo_width(&x[2]))),
        Clmul => |x, width| {
            let set = (0..width).filter(|&bit| x[1].extract(bit, 1).is_one());
            Some(set.fold(ApInt::zero(width), |product, bit| product.xor(&x[0].shl(bit))))
        },
        SaddSat => |x, _| saturating(BinaryOp::Add, true, x, x[0].is_negative()),
        SsubSat => |x, _| saturating(BinaryOp::Sub, true, x, x[0].is_negative()),
        SshlSat => |x, _| saturating(BinaryOp::Shl, true, x, x[0].is_negative()),
        UaddSat => |x, _| saturating(BinaryOp::Add, false, x, false),
        UsubSat => |x, _| saturating(BinaryOp::Sub, false, x, true),
        UshlSat => |x, _| saturating(BinaryOp::Shl, false, x, false),
        _ => return None,
    })
}

/// The operation of a `with.overflow` intrinsic, and the flag that it would break.
fn checked_operation(intrinsic: Intrinsic) -> Option<(BinaryOp, Flags)> {
    Some(match intrinsic {
        SaddWithOverflow => (BinaryOp::Add, Flags::NSW),
        UaddWithOverflow => (BinaryOp::Add, Flags::NUW),
        SsubWithOverflow => (BinaryOp::Sub, Flags::NSW),
        UsubWithOverflow => (BinaryOp::Sub, Flags::NUW),
        SmulWithOverflow => (BinaryOp::Mul, Flags::NSW),
        UmulWithOverflow => (BinaryOp::Mul, Flags::NUW),
        _ => return None,
    })
}

fn overflowing(op: BinaryOp, flag: Flags, lhs: &ApInt, rhs: &ApInt) -> (ApInt, bool) {
    let result = scalar::binary(op, lhs, rhs).expect("add, sub and mul always have a result");
    let overflows = !keeps_flags(op, flag, lhs, rhs, &result);
    (result, overflows)
}

/// `downward` is the direction in which the operation would overflow.
fn saturating(op: BinaryOp, signed: bool, x: &[ApInt], downward: bool) -> Option<ApInt> {
    let result = scalar::binary(op, &x[0], &x[1])?;
    let fits = keeps_flags(op, if signed { Flags::NSW } else { Flags::NUW }, &x[0], &x[1], &result);
    Some(if fits { result } else { limit(result.width(), signed, downward) })
}

/// The lowest or the highest value of an integer type.
pub fn limit(width: u32, signed: bool, lowest: bool) -> ApInt {
    match (signed, lowest) {
        (true, true) => ApInt::signed_min(width),
        (true, false) => ApInt::signed_max(width),
        (false, true) => ApInt::zero(width),
        (false, false) => ApInt::all_ones(width),
    }
}

/// Old forms lack the flag.
fn is_set(arguments: &[ApInt], index: usize) -> bool {
    arguments.get(index).is_some_and(|flag| !flag.is_zero())
}

fn zeros(x: &[ApInt], count: fn(&ApInt) -> u32) -> Option<ApInt> {
    (!(is_set(x, 1) && x[0].is_zero())).then(|| ApInt::new(x[0].width(), count(&x[0]).into()))
}

/// The bytes in the other order, in a whole number of them.
fn reversed(bits: &ApInt, each: fn(u8) -> u8) -> ApInt {
    let bytes: Vec<u8> = bits.to_le_bytes().into_iter().rev().map(each).collect();
    ApInt::from_le_bytes(8 * bytes.len() as u32, &bytes)
}

fn modulo_width(amount: &ApInt) -> u32 {
    let width = ApInt::new(amount.width(), amount.width().into());
    amount.udiv_rem(&width).map_or(0, |(_, remainder)| remainder.low_word() as u32)
}

/// The bits of `high:low` that start at `offset`, which is at most the width.
fn funnel(high: &ApInt, low: &ApInt, offset: u32) -> ApInt {
    match offset {
        0 => low.clone(),
        _ if offset == low.width() => high.clone(),
        _ => low.lshr(offset).or(&high.shl(low.width() - offset)),
    }
}
