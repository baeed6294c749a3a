//! The operations of IEEE 754 in integer terms, bit for bit. Each works out the exact result, with
//! one sticky bit for whatever is too small to matter, and then rounds that.

use irpad_ir::{ApInt, BinaryOp, FloatKind};
use irpad_semantics::{Function, Ieee};

use super::ieee::split;
use super::{Operator, Term};
use crate::prove::float::Float;

/// `digits` times two to the power of `exponent`, which is signed.
#[derive(Clone, Copy)]
struct Unpacked<'t> {
    sign: Term<'t>,
    exponent: Term<'t>,
    digits: Term<'t>,
}

/// What a [`Node::Ieee`](super::Node::Ieee) equals.
pub fn circuit<'t>(operation: Ieee, argument: Term<'t>) -> Term<'t> {
    let (terms, kind, operands) = (argument.terms, operation.kind, split(operation, argument));
    let to = operation.result_kind().unwrap_or(kind);
    let range = match operation.function {
        Function::Scale => 20,
        Function::FromInt { .. } => argument.width().ilog2(),
        Function::ToInt { width, .. } | Function::FitsInt { width, .. } => width.ilog2(),
        _ => 0,
    };
    let exponent_width = 4 + range.max(exponent_bits(kind)).max(exponent_bits(to));
    let no = terms.bool(false);
    if let Function::FromInt { signed } = operation.function {
        let (sign, digits) =
            if signed { (argument.sign(), argument.magnitude()) } else { (no, argument) };
        return Unpacked { sign, exponent: terms.int(exponent_width, 0), digits }.round(kind);
    }
    let float = |place: usize| Float { bits: operands[place], kind };
    let unpack = |float| Unpacked::new(float, exponent_width);
    let (x, a) = (float(0), unpack(float(0)));
    let signed = |value, sign| {
        Float { bits: Float { kind: to, ..x }.constant(value), kind: to }.with_sign(sign)
    };
    let is_nan = gives_nan(operation, argument);
    let special = |is_infinite, sign, finite| {
        let number = Term::select(is_infinite, signed(f64::INFINITY, sign), finite);
        is_nan.select(signed(f64::NAN, no), number)
    };
    let unary = |finite| special(x.is_infinite(), a.sign, finite);
    match operation.function {
        Function::Binary(BinaryOp::FAdd) => {
            let (y, b) = (float(1), unpack(float(1)));
            let sign = x.is_infinite().select(a.sign, b.sign);
            special(x.is_infinite() | y.is_infinite(), sign, a.plus(b).round(kind))
        }
        Function::Binary(BinaryOp::FMul) | Function::Fma => {
            let (y, product) = (float(1), a.times(unpack(float(1))));
            let is_infinite = x.is_infinite() | y.is_infinite();
            if operation.function != Function::Fma {
                return special(is_infinite, product.sign, product.round(kind));
            }
            let (z, c) = (float(2), unpack(float(2)));
            let sum = product.normalised().plus(c.normalised().padded(c.digits.width()));
            let sign = is_infinite.select(product.sign, c.sign);
            special(is_infinite | z.is_infinite(), sign, sum.round(kind))
        }
        Function::Binary(BinaryOp::FDiv) => {
            let (y, quotient) = (float(1), a.over(unpack(float(1))));
            let finite = y.is_infinite().select(signed(0.0, quotient.sign), quotient.round(kind));
            special(x.is_infinite() | y.is_zero(), quotient.sign, finite)
        }
        Function::Binary(BinaryOp::FRem) => {
            let y = float(1);
            let rest =
                x.magnitude().below(y.magnitude()).select(x.bits, a.modulo(unpack(y)).round(kind));
            special(no, no, rest)
        }
        Function::Sqrt => special(x.is_infinite(), no, a.root().round(kind)),
        Function::Convert(to) => unary(a.round(to)),
        Function::Scale => unary(
            Unpacked { exponent: a.exponent + operands[1].resize(exponent_width), ..a }.round(kind),
        ),
        Function::Fraction => {
            let exponent = -a.exponent.like(a.digits.width().into());
            unary(Unpacked { exponent, ..a.normalised() }.round(kind))
        }
        Function::Exponent => {
            let exponent = a.normalised().exponent.plus(a.digits.width().into()).resize_signed(32);
            (x.is_nan() | x.is_infinite() | x.is_zero()).select(exponent.like(0), exponent)
        }
        Function::ToInt { width, signed } | Function::FitsInt { width, signed } => {
            let (int, fits) = a.to_int(width, signed);
            let fits = fits & !x.is_nan() & !x.is_infinite();
            if matches!(operation.function, Function::FitsInt { .. }) {
                fits
            } else {
                fits.select(int, int.like(0))
            }
        }
        Function::Floor
        | Function::Ceil
        | Function::Trunc
        | Function::Round
        | Function::RoundEven => {
            unary(a.exponent.sign().select(a.whole(operation.function).round(kind), x.bits))
        }
        Function::Binary(_) | Function::FromInt { .. } => unreachable!("no term has `fsub`"),
    }
}

/// Whether an operation gives a NaN, if it gives a float.
pub fn gives_nan(operation: Ieee, argument: Term<'_>) -> Term<'_> {
    let (terms, kind) = (argument.terms, operation.kind);
    let floats = match operation.function {
        Function::FromInt { .. } => 0,
        Function::Scale => 1,
        _ => 3,
    };
    let operands = split(operation, argument).into_iter().take(floats);
    let x: Vec<Float> = operands.map(|bits| Float { bits, kind }).collect();
    let is_invalid = match (operation.function, &x[..]) {
        (Function::Binary(BinaryOp::FAdd), [a, b]) => {
            a.is_infinite() & b.is_infinite() & (a.bits.sign() ^ b.bits.sign())
        }
        (Function::Binary(BinaryOp::FMul) | Function::Fma, [a, b, addend @ ..]) => {
            let (is_infinite, sign) =
                (a.is_infinite() | b.is_infinite(), a.bits.sign() ^ b.bits.sign());
            let cancels = addend.iter().map(|c| c.is_infinite() & (c.bits.sign() ^ sign));
            is_infinite & (a.is_zero() | b.is_zero() | terms.any(cancels))
        }
        (Function::Binary(BinaryOp::FDiv), [a, b]) => {
            (a.is_zero() & b.is_zero()) | (a.is_infinite() & b.is_infinite())
        }
        (Function::Binary(BinaryOp::FRem), [a, b]) => a.is_infinite() | b.is_zero(),
        (Function::Sqrt, [a]) => a.bits.sign() & !a.is_zero(),
        _ => terms.bool(false),
    };
    is_invalid | terms.any(x.iter().map(|it| it.is_nan()))
}

impl<'t> Unpacked<'t> {
    /// Of a finite float.
    fn new(float: Float<'t>, exponent_width: u32) -> Self {
        let (field, kind) = (float.exponent().resize(exponent_width), float.kind);
        let is_subnormal = float.exponent().is_zero();
        let offset = field.like(bias(kind) + u64::from(kind.fraction_bits()));
        Self {
            sign: float.bits.sign(),
            exponent: is_subnormal.select(field.like(1), field) - offset,
            digits: field.terms.join([float.fraction(), !is_subnormal]),
        }
    }

    /// The nearest float, or the even one of two.
    fn round(self, kind: FloatKind) -> Term<'t> {
        let (terms, precision) = (self.sign.terms, kind.fraction_bits() + 1);
        let Self { sign, exponent, digits } =
            self.normalised().padded((precision + 2).saturating_sub(self.digits.width()));
        let field = exponent.plus(u64::from(digits.width() - 1) + bias(kind));
        let (one, most) = (field.like(1), field.like(2 * bias(kind)));
        let is_subnormal = field.less(one);
        let kept = without_low_bits(digits, digits.width() - precision - 2);
        let kept = is_subnormal.select(shifted_down(kept, one - field), kept);
        let goes_up = kept.bit(1) & (kept.bit(0) | kept.bit(2));
        // A carry out of the fraction goes into the exponent, and from its last value to infinity.
        let stored = is_subnormal.select(field.like(0), field).resize(exponent_bits(kind));
        let magnitude = terms.join([kept.extract(2, precision - 1), stored]);
        let magnitude = magnitude + goes_up.resize(magnitude.width());
        let infinity = terms.join([terms.int(precision - 1, 0), terms.ones(exponent_bits(kind))]);
        let magnitude = most.less(field).select(infinity, magnitude);
        terms.join([self.digits.is_zero().select(magnitude.like(0), magnitude), sign])
    }

    /// With its top digit set, unless it is zero.
    fn normalised(self) -> Self {
        let (terms, width) = (self.sign.terms, self.digits.width());
        let (mut digits, mut distance) = (self.digits, Vec::new());
        for step in (0..width.next_power_of_two().ilog2()).rev().map(|stage| 1 << stage) {
            let moves = digits.extract(width - step, step).is_zero();
            let moved = terms.join([terms.int(step, 0), digits.extract(0, width - step)]);
            digits = moves.select(moved, digits);
            distance.insert(0, moves);
        }
        distance.push(terms.bool(false));
        Self {
            exponent: self.exponent - terms.join(distance).resize(self.exponent.width()),
            digits,
            ..self
        }
    }

    /// With `count` more digits at the low end.
    fn padded(self, count: u32) -> Self {
        if count == 0 {
            return self;
        }
        let digits = self.sign.terms.join([self.sign.terms.int(count, 0), self.digits]);
        Self { exponent: self.exponent - self.exponent.like(count.into()), digits, ..self }
    }

    /// The two have as many digits. One with the higher exponent is normalised, or zero.
    fn plus(self, other: Self) -> Self {
        let terms = self.sign.terms;
        let rank =
            |it: Self| terms.join([it.digits, it.exponent.sign_flipped(), !it.digits.is_zero()]);
        let swaps = rank(self).below(rank(other));
        let pick = |x: Self, y: Self| Self {
            sign: swaps.select(x.sign, y.sign),
            exponent: swaps.select(x.exponent, y.exponent),
            digits: swaps.select(x.digits, y.digits),
        };
        let (large, small) = (pick(other, self).padded(3), pick(self, other).padded(3));
        let width = large.digits.width() + 1;
        let x = large.digits.resize(width);
        let y = shifted_down(small.digits, large.exponent - small.exponent).resize(width);
        let digits = (self.sign ^ other.sign).select(x - y, x + y);
        Self { sign: digits.is_zero().select(self.sign & other.sign, large.sign), digits, ..large }
    }

    fn times(self, other: Self) -> Self {
        let width = 2 * self.digits.width();
        let digits = self.digits.resize(width) * other.digits.resize(width);
        Self { sign: self.sign ^ other.sign, exponent: self.exponent + other.exponent, digits }
    }

    fn over(self, other: Self) -> Self {
        let precision = self.digits.width();
        let (x, y) = (self.normalised().padded(precision + 2), other.normalised());
        let divisor = y.digits.resize(x.digits.width());
        let digits = x.digits.udiv(divisor).resize(precision + 3);
        let quotient = Self { sign: x.sign ^ y.sign, exponent: x.exponent - y.exponent, digits };
        quotient.with_sticky_bit(!x.digits.urem(divisor).is_zero())
    }

    /// By something that is no larger. The power of two between them is reduced as it is squared.
    fn modulo(self, other: Self) -> Self {
        let (x, y, width) = (self.normalised(), other.normalised(), 2 * self.digits.width() + 1);
        let (distance, modulus) = (x.exponent - y.exponent, y.digits.resize(width));
        let power = (0..distance.width() - 3).rev().fold(modulus.like(1), |power, place| {
            let square = power * power;
            distance
                .bit(place)
                .select(square + square, square)
                .urem(modulus)
                .resize(width / 2)
                .resize(width)
        });
        let digits = (x.digits.resize(width) * power).urem(modulus).resize(width / 2);
        Self { sign: x.sign, exponent: y.exponent, digits }
    }

    /// Digit by digit.
    fn root(self) -> Self {
        let (terms, count) = (self.sign.terms, self.digits.width() + 2);
        let Self { sign, exponent, digits } = self.normalised().padded(count + 1);
        let digits = digits.resize(2 * count);
        let radicand = exponent.bit(0).select(digits + digits, digits);
        let (mut root, mut rest) = (terms.bool(false), terms.bool(false));
        for place in (0..count).rev() {
            let trial = terms.join([terms.int(2, 1), root, terms.bool(false)]);
            rest = terms.join([radicand.extract(2 * place, 2), rest]).resize(trial.width());
            let is_enough = trial.at_most(rest);
            rest = is_enough.select(rest - trial, rest);
            root = terms.join([is_enough, root]);
        }
        let exponent = exponent.shift(Operator::AShr, exponent.like(1));
        Self { sign, exponent, digits: root }.with_sticky_bit(!rest.is_zero())
    }

    /// Of a number whose exponent is negative.
    fn whole(self, rounding: Function) -> Self {
        let width = self.digits.width();
        let shifted = shifted_down(self.padded(2).digits, -self.exponent);
        let is_inexact = shifted.bit(0) | shifted.bit(1);
        let grows = match rounding {
            Function::Floor => is_inexact & self.sign,
            Function::Ceil => is_inexact & !self.sign,
            Function::Round => shifted.bit(1),
            Function::RoundEven => shifted.bit(1) & (shifted.bit(0) | shifted.bit(2)),
            _ => self.sign.like(0),
        };
        let digits = shifted.extract(2, width) + grows.resize(width);
        Self { exponent: self.exponent.like(0), digits, ..self }
    }

    /// Towards zero, and whether that fits.
    fn to_int(self, width: u32, signed: bool) -> (Term<'t>, Term<'t>) {
        let point = self.digits.width() - 1;
        let top = self.exponent.plus(point.into());
        let shifted = self.digits.resize(point + width).shift(Operator::Shl, top);
        let magnitude = top.sign().select(top.terms.int(width, 0), shifted.extract(point, width));
        let is_in_range = if signed {
            let lowest = top.terms.constant(ApInt::signed_min(width));
            !magnitude.sign() | (self.sign & magnitude.equals(lowest))
        } else {
            !self.sign | magnitude.is_zero()
        };
        (self.sign.select(-magnitude, magnitude), top.less(top.like(width.into())) & is_in_range)
    }

    fn with_sticky_bit(self, is_inexact: Term<'t>) -> Self {
        Self { digits: is_inexact.terms.join([is_inexact, self.digits]), ..self.padded(1) }
    }
}

/// The lowest bit that is left is set if any of the `count` below it was.
fn without_low_bits(digits: Term<'_>, count: u32) -> Term<'_> {
    let (sticky, left) = (!digits.extract(0, count + 1).is_zero(), digits.width() - count - 1);
    digits
        .terms
        .join([sticky].into_iter().chain((left > 0).then(|| digits.extract(count + 1, left))))
}

/// With a sticky lowest bit. `distance` is unsigned.
fn shifted_down<'t>(digits: Term<'t>, distance: Term<'t>) -> Term<'t> {
    let (width, stages) = (digits.width(), digits.width().next_power_of_two().ilog2());
    let shifted = (0..stages).fold(digits, |digits, stage| {
        distance.bit(stage).select(without_low_bits(digits, 1 << stage).resize(width), digits)
    });
    let is_near = distance.extract(stages, distance.width() - stages).is_zero();
    is_near.select(shifted, (!digits.is_zero()).resize(width))
}

fn exponent_bits(kind: FloatKind) -> u32 {
    kind.bits() - 1 - kind.fraction_bits()
}

fn bias(kind: FloatKind) -> u64 {
    (1 << (exponent_bits(kind) - 1)) - 1
}
