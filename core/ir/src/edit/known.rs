//! What the instructions just behind an integer say about its top bits.

use super::Editor;
use crate::{ApInt, BinaryOp, Body, CastOp, Op, Value};

/// How many instructions to look through. It also ends the cycles of unreachable code.
const DEPTH: u32 = 4;

impl Editor<'_> {
    /// The width of an integer, or of each lane of a vector of integers.
    #[inline]
    pub fn lane_width(&self, value: Value) -> u32 {
        let types = &self.module.types;
        types.int_width(types.scalar(self.type_of(value))).expect("an integer")
    }

    /// A constant integer, or the one in every lane of a vector.
    pub fn int_or_splat(&self, value: Value) -> Option<ApInt> {
        self.module.int_or_splat(value.as_const()?)
    }

    /// The operation and the operands of the instruction that gives `value`.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        let (body, inst): (&Body, _) = (self, value.as_inst()?);
        Some((body.op(inst), body.operands(inst)))
    }

    /// At least this many of the top bits are zero, unless `value` is poison.
    pub fn leading_zeros(&self, value: Value) -> u32 {
        self.zeros_within(value, DEPTH)
    }

    /// At least this many of the top bits are equal, unless `value` is poison.
    pub fn sign_bits(&self, value: Value) -> u32 {
        self.sign_bits_within(value, DEPTH)
    }

    fn zeros_within(&self, value: Value, depth: u32) -> u32 {
        let width = self.lane_width(value);
        if let Some(int) = self.int_or_splat(value) {
            return int.leading_zeros();
        }
        let zeros = |value| self.zeros_within(value, depth - 1);
        match self.definition(value).filter(|_| depth > 0) {
            Some((Op::Cast(CastOp::ZExt), &[source])) => {
                zeros(source) + width - self.lane_width(source)
            }
            Some((Op::Cast(CastOp::Trunc), &[source])) => {
                zeros(source).saturating_sub(self.lane_width(source) - width)
            }
            Some((Op::Binary(BinaryOp::And | BinaryOp::URem), &[a, b])) => zeros(a).max(zeros(b)),
            Some(
                (Op::Binary(BinaryOp::Or | BinaryOp::Xor), &[a, b]) | (Op::Select, &[_, a, b]),
            ) => zeros(a).min(zeros(b)),
            Some((Op::Binary(BinaryOp::UDiv), &[dividend, _])) => zeros(dividend),
            Some((Op::Binary(BinaryOp::LShr), &[source, amount])) => {
                (zeros(source) + self.shift_amount(amount).unwrap_or(0)).min(width)
            }
            Some((Op::Binary(BinaryOp::Shl), &[source, amount])) => {
                self.shift_amount(amount).map_or(0, |amount| zeros(source).saturating_sub(amount))
            }
            _ => 0,
        }
    }

    fn sign_bits_within(&self, value: Value, depth: u32) -> u32 {
        let width = self.lane_width(value);
        let sign_bits = |value| self.sign_bits_within(value, depth - 1);
        match self.definition(value).filter(|_| depth > 0) {
            Some((Op::Cast(CastOp::SExt), &[source])) => {
                sign_bits(source) + width - self.lane_width(source)
            }
            Some((Op::Binary(BinaryOp::AShr), &[source, amount])) => {
                (sign_bits(source) + self.shift_amount(amount).unwrap_or(0)).min(width)
            }
            _ => self.zeros_within(value, depth).max(1),
        }
    }

    /// A constant amount that a shift is defined for.
    pub fn shift_amount(&self, amount: Value) -> Option<u32> {
        let amount = self.int_or_splat(amount)?;
        amount.to_u64().filter(|&bits| bits < amount.width().into()).map(|bits| bits as u32)
    }
}
