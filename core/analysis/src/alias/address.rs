//! A pointer as a base plus a linear sum, and what the difference of two such sums says.

use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, FunctionView, Op, Value};
use num_integer::gcd;

use super::{AliasResult, Iteration};
use crate::pointer::{MAX_STEPS, Operation, index_bits, same_address, walk_gep, wrap};

const MAX_TERMS: usize = 6;
/// How many operations are taken off one index.
const MAX_PEELED: usize = 6;

/// `base + offset + the terms`, modulo the index width.
#[derive(Clone, Copy)]
pub struct Address {
    pub base: Value,
    offset: i64,
    terms: [VariableIndex; MAX_TERMS],
    count: usize,
    bits: u32,
    /// The sum holds of whole numbers too: nothing in it wraps.
    exact: bool,
}

/// `scale * value`, where the value is read as a signed or an unsigned number.
#[derive(Clone, Copy)]
struct VariableIndex {
    value: Value,
    signed: bool,
    scale: i64,
}

impl Address {
    pub fn of(f: FunctionView, pointer: Value) -> Option<Self> {
        let terms = [VariableIndex { value: pointer, signed: true, scale: 0 }; MAX_TERMS];
        let bits = index_bits(f, pointer)?;
        let start = Self { base: pointer, offset: 0, terms, count: 0, bits, exact: true };
        Some(start.rebased(f, pointer, Iteration::Same))
    }

    pub fn is_constant_offset(&self) -> bool {
        self.count == 0
    }

    /// The same sum on top of `pointer`, which is taken apart in turn. `iteration` says when that is
    /// computed, compared with the terms so far.
    pub fn rebased(mut self, f: FunctionView, pointer: Value, iteration: Iteration) -> Self {
        self.base = pointer;
        for _ in 0..MAX_STEPS {
            if let Some(same) = same_address(f, self.base) {
                self.base = same;
            } else if let Some(next) = self.through_gep(f, iteration) {
                self = next;
            } else {
                break;
            }
        }
        self
    }

    fn through_gep(&self, f: FunctionView, iteration: Iteration) -> Option<Self> {
        let gep = Operation::of(f, self.base).filter(|it| matches!(it.op, Op::Gep { .. }))?;
        let mut next = *self;
        next.exact &= gep.flags.intersects(Flags::INBOUNDS | Flags::NUSW);
        let mut add_index = |index, stride| next.add_index(f, index, stride, iteration);
        let (base, constant) = walk_gep(f, self.base, &mut add_index)?;
        Some(Self { base, offset: next.offset.checked_add(constant)?, ..next })
    }

    fn add_index(
        &mut self,
        f: FunctionView,
        index: Value,
        stride: i64,
        iteration: Iteration,
    ) -> Option<()> {
        let mut term = VariableIndex { value: index, signed: true, scale: stride };
        self.exact &= stride > 0 && width(f, index)? <= self.bits;
        for _ in 0..MAX_PEELED {
            let Some(inner) = self.peel(f, term) else { break };
            term = inner;
        }
        self.add_term(f, term, iteration)
    }

    /// Takes an extension, or arithmetic with a literal, off the term and into the sum.
    fn peel(&mut self, f: FunctionView, term: VariableIndex) -> Option<VariableIndex> {
        let operation = Operation::of(f, term.value)?;
        let inner = VariableIndex { value: operation.operand(0)?, ..term };
        let op = match operation.op {
            Op::Cast(CastOp::SExt) if term.signed => return Some(inner),
            Op::Cast(CastOp::ZExt) => {
                let signed = operation.flags.contains(Flags::NNEG);
                return Some(VariableIndex { signed, ..inner });
            }
            Op::Binary(op) => op,
            _ => return None,
        };
        let no_wrap = if term.signed { Flags::NSW } else { Flags::NUW };
        let is_exact = operation.flags.intersects(no_wrap | Flags::DISJOINT);
        // What wraps at the index width does so as the address does. Anything narrower does not.
        if !is_exact && width(f, term.value)? < self.bits {
            return None;
        }
        let literal = f.as_int(operation.operand(1)?)?;
        let number =
            if term.signed { literal.to_i64()? } else { i64::try_from(literal.to_u64()?).ok()? };
        let (addend, factor) = match op {
            BinaryOp::Add => (number, 1),
            BinaryOp::Or if is_exact => (number, 1),
            BinaryOp::Sub => (number.checked_neg()?, 1),
            BinaryOp::Mul => (0, number),
            BinaryOp::Shl if (0..63).contains(&number) => (0, 1 << number),
            _ => return None,
        };
        let scale = term.scale.checked_mul(factor)?;
        self.offset = self.offset.checked_add(term.scale.checked_mul(addend)?)?;
        self.exact &= is_exact;
        Some(VariableIndex { scale, ..inner })
    }

    fn add_term(
        &mut self,
        f: FunctionView,
        term: VariableIndex,
        iteration: Iteration,
    ) -> Option<()> {
        let is_like =
            |other: &VariableIndex| other.value == term.value && other.signed == term.signed;
        let like = self.terms[..self.count].iter().position(is_like);
        let place = match like.filter(|_| iteration.agrees_on(f, term.value)) {
            Some(place) => {
                self.terms[place].scale = self.terms[place].scale.checked_add(term.scale)?;
                place
            }
            None => {
                *self.terms.get_mut(self.count)? = term;
                self.count += 1;
                self.count - 1
            }
        };
        if self.terms[place].scale == 0 {
            self.count -= 1;
            self.terms.swap(place, self.count);
        }
        Some(())
    }

    /// How far this lies past `other`, which has the same base.
    pub fn minus(mut self, f: FunctionView, other: &Self, iteration: Iteration) -> Option<Self> {
        self.offset = self.offset.checked_sub(other.offset)?;
        self.exact &= other.exact;
        for &term in &other.terms[..other.count] {
            self.add_term(
                f,
                VariableIndex { scale: term.scale.checked_neg()?, ..term },
                iteration,
            )?;
        }
        Some(self)
    }

    /// Of two accesses that lie this far apart: the one that it leads to, and the one at zero.
    pub fn overlap(&self, f: FunctionView, size: u64, other_size: u64) -> AliasResult {
        if size.saturating_add(other_size) > 1 << (self.bits - 1) {
            return AliasResult::May;
        }
        let (size, other_size) = (i128::from(size), i128::from(other_size));
        let is_clear = |low: i128, high: i128| low >= other_size || high <= -size;
        if self.is_constant_offset() {
            return match i128::from(wrap(self.offset, self.bits)) {
                distance if is_clear(distance, distance) => AliasResult::No,
                0 if size == other_size => AliasResult::Must,
                _ => AliasResult::Partial,
            };
        }
        let period = i128::from(self.period());
        let phase = i128::from(self.offset).rem_euclid(period);
        let interleaves = phase >= other_size && phase + size <= period;
        if interleaves || self.bounds(f).is_some_and(|(low, high)| is_clear(low, high)) {
            AliasResult::No
        } else {
            AliasResult::May
        }
    }

    /// A number that divides the sum of the terms. Only a power of two survives wrapping.
    fn period(&self) -> u64 {
        let scales = self.terms[..self.count].iter().map(|term| term.scale.unsigned_abs());
        let divisor = scales.fold(0, gcd);
        if self.exact { divisor } else { 1 << divisor.trailing_zeros().min(self.bits - 1) }
    }

    /// The least and the greatest value of the sum.
    fn bounds(&self, f: FunctionView) -> Option<(i128, i128)> {
        let (mut low, mut high) = (i128::from(self.offset), i128::from(self.offset));
        for term in &self.terms[..self.count] {
            let (least, most) = term.range(f)?;
            let scale = i128::from(term.scale);
            let (a, b) = (least.checked_mul(scale)?, most.checked_mul(scale)?);
            (low, high) = (low.checked_add(a.min(b))?, high.checked_add(a.max(b))?);
        }
        let limit = 1 << (self.bits - 1);
        (self.exact || -limit <= low && high < limit).then_some((low, high))
    }
}

impl VariableIndex {
    fn range(self, f: FunctionView) -> Option<(i128, i128)> {
        let bits = width(f, self.value).filter(|&bits| bits <= 64)?;
        let ceiling = Operation::of(f, self.value).and_then(|operation| {
            let literal = f.as_int(operation.operand(1)?).filter(|it| !it.is_negative());
            match (operation.op, literal.and_then(ApInt::to_u64)?) {
                (Op::Binary(BinaryOp::And), mask) => Some(mask),
                (Op::Binary(BinaryOp::URem), divisor) => divisor.checked_sub(1),
                _ => None,
            }
        });
        Some(match ceiling {
            Some(ceiling) => (0, ceiling.into()),
            None if self.signed => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            None => (0, (1 << bits) - 1),
        })
    }
}

fn width(f: FunctionView, value: Value) -> Option<u32> {
    f.module.types.int_width(f.type_of(value))
}
