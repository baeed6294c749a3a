//! The numbers that an expression can be, and whether it wraps.

use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, IntPredicate};

use super::casts::no_wrap_flag;
use super::{AddRec, Comparison, MinMax, ScalarEvolution, Scev, ScevKind};
use crate::{ConstantRange, constant_range, declared_range, known_bits};

fn extended(int: &ApInt, width: u32, signed: bool) -> ApInt {
    if signed { int.resize_signed(width) } else { int.resize(width) }
}

/// `int` in fewer bits, if they hold it.
fn narrowed(int: &ApInt, width: u32, signed: bool) -> Option<ApInt> {
    Some(int.resize(width)).filter(|narrow| extended(narrow, int.width(), signed) == *int)
}

impl ScalarEvolution<'_> {
    /// The least and the greatest value.
    pub fn bounds(&mut self, scev: Scev, signed: bool) -> (ApInt, ApInt) {
        self.range(scev, signed).bounds(signed)
    }

    pub fn is_non_negative(&mut self, scev: Scev) -> bool {
        !self.bounds(scev, true).0.is_negative() || !self.bounds(scev, false).1.is_negative()
    }

    /// Whether `width` bits hold it.
    pub fn fits(&mut self, scev: Scev, width: u32, signed: bool) -> bool {
        let (low, high) = self.bounds(scev, signed);
        narrowed(&low, width, signed).and(narrowed(&high, width, signed)).is_some()
    }

    /// Where there is a choice, one that is tight for signed or for unsigned numbers.
    pub fn range(&mut self, scev: Scev, signed: bool) -> ConstantRange {
        if let Some(int) = self.as_int(scev) {
            return ConstantRange::only(int.clone());
        }
        if let Some(known) = self.memo.ranges.get(&(scev, signed)) {
            return known.clone();
        }
        let range = self.deeper(|it| it.compute_range(scev, signed));
        let range = range.unwrap_or_else(|| ConstantRange::full(self.width(scev)));
        self.memo.ranges.insert((scev, signed), range.clone());
        range
    }

    fn compute_range(&mut self, scev: Scev, signed: bool) -> Option<ConstantRange> {
        let width = self.width(scev);
        let combine = |it: &mut Self, op, flags, operands: &[Scev]| {
            operands
                .iter()
                .map(|&operand| it.range(operand, signed))
                .reduce(|a, b| a.binary(op, flags, &b))
        };
        match self[scev].clone() {
            ScevKind::Unknown(value) if !self.is_pointer(scev) => {
                let by_bits = ConstantRange::of_bits(&known_bits(self.f, value), signed);
                let known = by_bits.intersection(&constant_range(self.f, value));
                Some(
                    declared_range(self.f, value)
                        .map_or(known.clone(), |it| it.intersection(&known)),
                )
            }
            ScevKind::Cast(CastOp::PtrToInt, _) | ScevKind::Unknown(_) | ScevKind::Constant(_) => {
                None
            }
            ScevKind::Cast(op, inner) => {
                Some(self.range(inner, op == CastOp::SExt).cast(op, width))
            }
            ScevKind::Add(mut terms, flags) => {
                terms.reverse();
                combine(self, BinaryOp::Add, flags & no_wrap_flag(signed), &terms)
            }
            ScevKind::Mul(factors) => match (self.as_int(factors[0]), &factors[1..]) {
                (Some(factor), &[rest]) if factor.is_all_ones() => {
                    let zero = ConstantRange::only(ApInt::zero(width));
                    Some(zero.binary(BinaryOp::Sub, Flags::empty(), &self.range(rest, signed)))
                }
                _ => combine(self, BinaryOp::Mul, Flags::empty(), &factors),
            },
            ScevKind::UDiv(a, b) => combine(self, BinaryOp::UDiv, Flags::empty(), &[a, b]),
            ScevKind::MinMax(kind, operands) => {
                let each =
                    operands.into_iter().map(|operand| self.bounds(operand, kind.is_signed()));
                let (low, high) = each.reduce(|a, b| (kind.pick(a.0, b.0), kind.pick(a.1, b.1)))?;
                Some(ConstantRange::between(low, high))
            }
            ScevKind::AddRec(rec) => {
                let reach = self.reach(rec, signed);
                reach
                    .or_else(|| self.one_sided_range(rec, signed))
                    .or_else(|| self.reach(rec, !signed))
            }
        }
    }

    /// A recurrence that is flagged not to wrap stays on one side of its start.
    fn one_sided_range(&mut self, rec: AddRec, signed: bool) -> Option<ConstantRange> {
        rec.flags.contains(no_wrap_flag(signed)).then_some(())?;
        let (least, greatest) = ConstantRange::full(self.width(rec.start)).bounds(signed);
        let ((low, high), (_, most)) =
            (self.bounds(rec.start, signed), self.bounds(rec.step, true));
        if !signed || self.is_non_negative(rec.step) {
            return Some(ConstantRange::between(low, greatest));
        }
        most.is_negative().then(|| ConstantRange::between(least, high))
    }

    /// All that `rec` gets to in the most iterations that its loop can have, if on the way it
    /// passes neither end of the signed or the unsigned numbers. Its step counts as signed.
    pub(super) fn reach(&mut self, rec: AddRec, signed: bool) -> Option<ConstantRange> {
        let count = self.max_backedge_taken_count(rec.in_loop)?;
        let (narrow, (first, last)) = (self.width(rec.start), self.bounds(rec.start, signed));
        let (width, (least, most)) = (narrow + count.width() + 2, self.bounds(rec.step, true));
        let end = |start: &ApInt, step: ApInt, kind: MinMax| {
            let step = kind.pick(step, ApInt::zero(narrow)).resize_signed(width);
            narrowed(
                &extended(start, width, signed).add(&step.mul(&count.resize(width))),
                narrow,
                signed,
            )
        };
        Some(ConstantRange::between(
            end(&first, least, MinMax::SMin)?,
            end(&last, most, MinMax::SMax)?,
        ))
    }

    /// Whether a recurrence could have the flag `nsw` or `nuw`.
    pub fn never_wraps(&mut self, scev: Scev, signed: bool) -> bool {
        let Some(rec) = self.as_add_rec(scev) else { return false };
        if rec.flags.contains(no_wrap_flag(signed)) {
            return true;
        }
        if let Some(&known) = self.memo.no_wrap.get(&(scev, signed)) {
            return known;
        }
        self.memo.no_wrap.insert((scev, signed), false);
        let goes_up = self.is_non_negative(rec.step);
        let proved = goes_up && rec.flags.contains(Flags::NSW) && self.is_non_negative(rec.start)
            || (signed || goes_up)
                && (self.reach(rec, signed).is_some()
                    || self.stops_short(scev, rec, signed, goes_up));
        self.memo.no_wrap.insert((scev, signed), proved);
        proved
    }

    /// Whether the backedge is taken only where there is room for another step.
    fn stops_short(&mut self, scev: Scev, rec: AddRec, signed: bool, goes_up: bool) -> bool {
        use IntPredicate::{Sge, Sle, Ule};
        let (least, greatest) = ConstantRange::full(self.width(scev)).bounds(signed);
        let (predicate, limit) = match self.bounds(rec.step, true) {
            (_, most) if goes_up => (if signed { Sle } else { Ule }, greatest.sub(&most)),
            (longest, most) if most.is_negative() => (Sge, least.sub(&longest)),
            _ => return false,
        };
        let has_room = Comparison { predicate, lhs: scev, rhs: self.constant(limit) };
        self.holds_on_backedge(has_room, rec.in_loop) || self.holds_by_induction(has_room, rec)
    }

    /// Whether the sum or the product of `operands` is exact.
    pub fn cannot_overflow(&mut self, op: BinaryOp, operands: &[Scev], signed: bool) -> bool {
        let narrow = self.width(operands[0]);
        let apply = |a: &ApInt, b: &ApInt| {
            let [a, b] = [a, b].map(|int| extended(int, 2 * narrow + 1, signed));
            let exact = match op {
                BinaryOp::Add => a.add(&b),
                BinaryOp::Sub => a.sub(&b),
                _ => a.mul(&b),
            };
            narrowed(&exact, narrow, signed)
        };
        let first = self.bounds(operands[0], signed);
        let all = operands[1..].iter().try_fold(first, |(a, b), &operand| {
            let (c, d) = self.bounds(operand, signed);
            let corners = [apply(&a, &c)?, apply(&a, &d)?, apply(&b, &c)?, apply(&b, &d)?];
            let extreme = |is_max| {
                corners.clone().into_iter().reduce(|x, y| MinMax::new(is_max, signed).pick(x, y))
            };
            extreme(false).zip(extreme(true))
        });
        all.is_some()
    }

    /// At least so many low bits are zero.
    pub(super) fn trailing_zeros(&self, scev: Scev) -> u32 {
        let each = || self[scev].operands().into_iter().map(|operand| self.trailing_zeros(operand));
        let zeros = match &self[scev] {
            ScevKind::Constant(int) => int.trailing_zeros(),
            ScevKind::Unknown(value) if !self.is_pointer(scev) => {
                known_bits(self.f, *value).trailing_zeros()
            }
            ScevKind::Mul(_) => each().sum(),
            ScevKind::UDiv(..) => 0,
            _ => each().min().unwrap_or(0),
        };
        zeros.min(self.width(scev))
    }
}
