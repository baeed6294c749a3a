//! A pointer as a base plus a linear sum, and what the difference of two such sums says.

use irpad_ir::{ApInt, BinaryOp, CastOp, Editor, Flags, Op, Value};

use super::{Alias, Moment};
use crate::analysis::gcd;
use crate::analysis::pointer::{MOST_STEPS, Operation, index_bits, same_address, walk_gep, wrap};

const MOST_TERMS: usize = 6;
/// How many operations are taken off one index.
const MOST_PEELED: usize = 6;

/// `base + offset + the terms`, modulo the index width.
#[derive(Clone, Copy)]
pub struct Address {
    pub base: Value,
    offset: i64,
    terms: [Term; MOST_TERMS],
    count: usize,
    bits: u32,
    /// The sum holds of whole numbers too: nothing in it wraps.
    exact: bool,
}

/// `scale * value`, where the value is read as a signed or an unsigned number.
#[derive(Clone, Copy)]
struct Term {
    value: Value,
    signed: bool,
    scale: i64,
}

impl Address {
    pub fn of(f: &Editor, pointer: Value) -> Option<Self> {
        let terms = [Term { value: pointer, signed: true, scale: 0 }; MOST_TERMS];
        let bits = index_bits(f, pointer)?;
        let start = Self { base: pointer, offset: 0, terms, count: 0, bits, exact: true };
        Some(start.rebased(f, pointer, Moment::SameIteration))
    }

    pub fn is_constant_offset(&self) -> bool {
        self.count == 0
    }

    /// The same sum on top of `pointer`, which is taken apart in turn. `moment` says when that is
    /// computed, compared with the terms so far.
    pub fn rebased(mut self, f: &Editor, pointer: Value, moment: Moment) -> Self {
        self.base = pointer;
        for _ in 0..MOST_STEPS {
            if let Some(same) = same_address(f, self.base) {
                self.base = same;
            } else if let Some(next) = self.through_gep(f, moment) {
                self = next;
            } else {
                break;
            }
        }
        self
    }

    fn through_gep(&self, f: &Editor, moment: Moment) -> Option<Self> {
        let gep = Operation::of(f, self.base).filter(|it| matches!(it.op, Op::Gep { .. }))?;
        let mut next = *self;
        next.exact &= gep.flags.intersects(Flags::INBOUNDS | Flags::NUSW);
        let mut add_index = |index, stride| next.add_index(f, index, stride, moment);
        let (base, constant) = walk_gep(f, self.base, &mut add_index)?;
        Some(Self { base, offset: next.offset.checked_add(constant)?, ..next })
    }

    fn add_index(&mut self, f: &Editor, index: Value, stride: i64, moment: Moment) -> Option<()> {
        let mut term = Term { value: index, signed: true, scale: stride };
        self.exact &= stride > 0 && width(f, index)? <= self.bits;
        for _ in 0..MOST_PEELED {
            let Some(inner) = self.peel(f, term) else { break };
            term = inner;
        }
        self.add_term(f, term, moment)
    }

    /// Takes an extension, or arithmetic with a literal, off the term and into the sum.
    fn peel(&mut self, f: &Editor, term: Term) -> Option<Term> {
        let operation = Operation::of(f, term.value)?;
        let inner = Term { value: operation.operand(0)?, ..term };
        let op = match operation.op {
            Op::Cast(CastOp::SExt) if term.signed => return Some(inner),
            Op::Cast(CastOp::ZExt) => {
                let signed = operation.flags.contains(Flags::NNEG);
                return Some(Term { signed, ..inner });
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
        Some(Term { scale, ..inner })
    }

    fn add_term(&mut self, f: &Editor, term: Term, moment: Moment) -> Option<()> {
        let is_like = |other: &Term| other.value == term.value && other.signed == term.signed;
        let like = self.terms[..self.count].iter().position(is_like);
        let place = match like.filter(|_| moment.agrees_on(f, term.value)) {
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
    pub fn minus(mut self, f: &Editor, other: &Self, moment: Moment) -> Option<Self> {
        self.offset = self.offset.checked_sub(other.offset)?;
        self.exact &= other.exact;
        for &term in &other.terms[..other.count] {
            self.add_term(f, Term { scale: term.scale.checked_neg()?, ..term }, moment)?;
        }
        Some(self)
    }

    /// Of two accesses that lie this far apart: the one that it leads to, and the one at zero.
    pub fn overlap(&self, f: &Editor, size: u64, other_size: u64) -> Alias {
        if size.saturating_add(other_size) > 1 << (self.bits - 1) {
            return Alias::May;
        }
        let (size, other_size) = (i128::from(size), i128::from(other_size));
        let is_clear = |low: i128, high: i128| low >= other_size || high <= -size;
        if self.is_constant_offset() {
            return match i128::from(wrap(self.offset, self.bits)) {
                distance if is_clear(distance, distance) => Alias::No,
                0 if size == other_size => Alias::Must,
                _ => Alias::Partial,
            };
        }
        let period = i128::from(self.period());
        let phase = i128::from(self.offset).rem_euclid(period);
        let interleaves = phase >= other_size && phase + size <= period;
        if interleaves || self.bounds(f).is_some_and(|(low, high)| is_clear(low, high)) {
            Alias::No
        } else {
            Alias::May
        }
    }

    /// A number that divides the sum of the terms. Only a power of two survives wrapping.
    fn period(&self) -> u64 {
        let scales = self.terms[..self.count].iter().map(|term| term.scale.unsigned_abs());
        let divisor = scales.fold(0, gcd);
        if self.exact { divisor } else { 1 << divisor.trailing_zeros().min(self.bits - 1) }
    }

    /// The least and the greatest value of the sum.
    fn bounds(&self, f: &Editor) -> Option<(i128, i128)> {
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

impl Term {
    fn range(self, f: &Editor) -> Option<(i128, i128)> {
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

fn width(f: &Editor, value: Value) -> Option<u32> {
    f.module.types.int_width(f.type_of(value))
}
