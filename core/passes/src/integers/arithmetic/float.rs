//! Conversions to and from floating point. They work on the bits of the float, so they round
//! once, and need no float type that the source did not use.

use irpad_ir::BinaryOp::{And, LShr, Or, Shl};
use irpad_ir::{ApInt, CastOp, FloatKind, IntPredicate, Type, Value};

use super::{Arithmetic, Fill, Int};

impl Arithmetic<'_> {
    /// `sitofp` or `uitofp`.
    pub fn int_to_float(&mut self, op: CastOp, x: &Int, ty: Type) -> Value {
        let signed = op == CastOp::SIToFP;
        if let Some(low) = self.narrowed(x, Fill::signed_if(signed)) {
            return self.b.cast(op, low, ty);
        }
        let negative = if signed { self.is_negative(x) } else { self.flag(x, false) };
        let magnitude = self.negate_if(negative, x);
        let format = self.format(ty);
        let unsigned = self.nearest_float(&magnitude, format);
        let negated = self.with_constant(Or, &unsigned, &ApInt::signed_min(format.bits()));
        let bits = self.select(negative, &negated, &unsigned);
        self.bitcast_to(&bits, ty)
    }

    /// The bits of the float nearest to an unsigned `x`; of two, the even one.
    fn nearest_float(&mut self, x: &Int, format: FloatKind) -> Int {
        let (fraction_bits, bias) = (format.fraction_bits(), format.bias() as u32);
        let precision = fraction_bits + 1;
        let width = self.target.padded(x.width.max(precision + 1));
        let x = self.resize(x, width, Fill::Zeros);
        let zeros = self.count_leading_zeros(&x);
        let normal = self.shift(Shl, &x, zeros);

        let kept = self.shift_by(LShr, &normal, width - precision);
        let mut dropped = self.shift_by(Shl, &normal, precision);
        // An odd significand tips an exact half over.
        let odd = self.b.and(kept.low(), 1);
        dropped.chunks[0] = self.b.or(dropped.low(), odd);
        let half = self.constant_like(&x, &ApInt::signed_min(width));
        let rounds_up = self.compare(IntPredicate::Ugt, &dropped, &half);
        self.label(rounds_up, "roundup");

        // One too small: the leading bit of the significand is added to it, as is any carry.
        let largest = self.b.int_like(zeros, width - 1 + bias - 1);
        let exponent = self.b.sub(largest, zeros);
        self.label(exponent, "exponent");
        let exponent = self.widen(exponent, format.bits());
        let exponent = self.shift_by(Shl, &exponent, fraction_bits);
        let significand = self.resize(&kept, format.bits(), Fill::Zeros);
        let truncated = self.add(&exponent, &significand);
        let increment = self.widen(rounds_up, format.bits());
        let rounded = self.add(&truncated, &increment);

        let overflows = self.b.icmp_ult(zeros, (width - 1).saturating_sub(bias));
        let infinity = ApInt::new(format.bits(), (2 * bias + 1).into()).shl(fraction_bits);
        let infinity = self.constant_like(&x, &infinity);
        let nonzero = self.select(overflows, &infinity, &rounded);
        let (is_zero, zero) = (self.b.icmp_eq(zeros, width), self.zero_like(&nonzero));
        self.select(is_zero, &zero, &nonzero)
    }

    /// `fptosi` or `fptoui`. A float that is out of range gives any value.
    pub fn float_to_int(&mut self, op: CastOp, float: Value, width: u32) -> Int {
        let ty = self.b.type_of(float);
        if width <= self.target.chunk {
            let container = self.b.int_type(ty, self.target.container(width));
            return Int { width, chunks: vec![self.b.cast(op, float, container)] };
        }
        let format = self.format(ty);
        let (fraction_bits, bias) = (format.fraction_bits(), format.bias() as u32);
        let bits_type = self.b.int_type(ty, format.bits());
        let bits = self.bitcast_from(float, bits_type);

        let one = ApInt::new(format.bits(), 1);
        let fraction = self.with_constant(And, &bits, &one.shl(fraction_bits).sub(&one));
        let significand = self.with_constant(Or, &fraction, &one.shl(fraction_bits));
        let above_fraction = self.shift_by(LShr, &bits, fraction_bits).low();
        let exponent = self.b.and(above_fraction, 2 * bias + 1);
        self.label(exponent, "exponent");

        // With this exponent, the significand is the value.
        let b = &mut self.b;
        let whole = b.int_like(exponent, bias + fraction_bits);
        let has_fraction = b.icmp_ult(exponent, whole);
        let lesser = b.select(has_fraction, exponent, whole);
        let (down, up) = (b.sub(whole, lesser), b.sub(exponent, lesser));
        let (below_one, all) = (b.icmp_ult(exponent, bias), b.int_like(down, fraction_bits + 1));
        let down = b.select(below_one, all, down);

        let integer = self.shift(LShr, &significand, down);
        let integer = self.resize(&integer, width, Fill::Zeros);
        let magnitude = self.shift(Shl, &integer, up);
        let negative =
            if op == CastOp::FPToSI { self.is_negative(&bits) } else { self.flag(&bits, false) };
        self.negate_if(negative, &magnitude)
    }

    fn format(&self, ty: Type) -> FloatKind {
        let types = &self.b.module.types;
        types.float_kind(types.scalar(ty)).expect("a float type")
    }
}
