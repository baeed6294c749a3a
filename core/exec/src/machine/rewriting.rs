//! When `reassoc`, `arcp` and `contract` leave a run no choice.
//!
//! These flags let an expression be regrouped, multiplied out and fused. That changes only where
//! it rounds. So if its leaves have so few digits that no such form of it could round, as with
//! small whole numbers, every rewrite gives the same result.

use irpad_ir::BinaryOp::{FAdd, FDiv, FMul, FSub};
use irpad_ir::{ApInt, Flags, Intrinsic, Op};
use irpad_semantics::softfloat::to_f64;
use irpad_semantics::{Opcode, Operation};

use super::Machine;

const MAX_SPANS: usize = 1 << 12;

/// Every part of every form of an expression is a multiple of `unit`, and at most `magnitude`.
/// One lies between the two, so that no factor makes a product look smaller than another grouping.
#[derive(Clone, Copy)]
pub(super) struct Span {
    magnitude: f64,
    unit: f64,
}

impl Machine<'_> {
    pub(super) fn no_rewrite_changes(
        &mut self,
        operation: &Operation,
        operands: &[ApInt],
        result: &ApInt,
    ) -> bool {
        let (kind, flags) = (operation.kind(), operation.flags);
        let op = match operation.opcode {
            // Whether fusing matters is a question for the product.
            Opcode::Instruction(Op::Binary(FAdd | FSub)) if !flags.contains(Flags::REASSOC) => {
                return true;
            }
            Opcode::Instruction(Op::Binary(op)) => Some(op),
            Opcode::Intrinsic(Intrinsic::Fma | Intrinsic::Fmuladd) => None,
            _ => return false,
        };
        if kind.bits() > 64 || self.spans.len() == MAX_SPANS || self.takes_plain_arithmetic(flags) {
            return false;
        }
        let x: Vec<f64> = operands.iter().map(|bits| to_f64(kind, bits).abs()).collect();
        let result = to_f64(kind, result).abs();
        // The forms differ in the sign of a zero.
        if !x.iter().all(|it| it.is_finite()) || result == 0.0 && !flags.contains(Flags::NSZ) {
            return false;
        }
        let (a, b) = (self.span(x[0]), self.span(x[1]));
        let span = match op {
            Some(FAdd | FSub) => a.plus(b),
            Some(FMul) => a.times(b),
            Some(FDiv) if x[1] != 0.0 && x[1] == lowest_digit(x[1]) => a.times(b.reciprocal()),
            Some(_) => return false,
            None => a.times(b).plus(self.span(x[2])),
        };
        let is_exact = span.magnitude / span.unit <= (2_u64 << kind.fraction_bits()) as f64;
        if is_exact {
            self.spans.insert(result.to_bits(), span.or(self.span(result)));
        }
        is_exact
    }

    /// A value does not say where it came from, so this covers every expression that has given it.
    fn span(&self, value: f64) -> Span {
        let own = || Span { magnitude: value.max(1.0), unit: lowest_digit(value).min(1.0) };
        self.spans.get(&value.to_bits()).copied().unwrap_or_else(own)
    }

    /// LLVM often reassociates into an operand that lacks the flag, and whose leaves are unknown.
    fn takes_plain_arithmetic(&self, flags: Flags) -> bool {
        let Some((function, inst)) = self.running else { return true };
        let body = self.module.body(function).expect("a function that is running");
        let shared = flags & (Flags::REASSOC | Flags::ARCP);
        body.operands(inst).iter().filter_map(|it| it.as_inst()).any(|operand| {
            matches!(body.op(operand), Op::Binary(_) | Op::FNeg | Op::Call(_))
                && !body.flags(operand).contains(shared)
        })
    }
}

impl Span {
    fn plus(self, other: Self) -> Self {
        Self { magnitude: self.magnitude + other.magnitude, unit: self.unit.min(other.unit) }
    }

    fn times(self, other: Self) -> Self {
        Self { magnitude: self.magnitude * other.magnitude, unit: self.unit * other.unit }
    }

    fn or(self, other: Self) -> Self {
        Self { magnitude: self.magnitude.max(other.magnitude), unit: self.unit.min(other.unit) }
    }

    /// Of a power of two.
    fn reciprocal(self) -> Self {
        Self { magnitude: 1.0 / self.unit, unit: 1.0 / highest_digit(self.magnitude) }
    }
}

/// The value of the lowest bit that is set in a number that is not negative; one for zero.
fn lowest_digit(value: f64) -> f64 {
    match value.to_bits() {
        0 => 1.0,
        _ if value == highest_digit(value) => value,
        bits => value - f64::from_bits(bits & (bits - 1)),
    }
}

fn highest_digit(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}
