//! Comparisons, and what is chosen by them.

use irpad_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use irpad_ir::Value;

use super::{Arithmetic, Fill, Int};

impl Arithmetic<'_> {
    pub fn compare(&mut self, predicate: IntPredicate, x: &Int, y: &Int) -> Value {
        let fill = Fill::signed_if(predicate.is_signed());
        let (x, y) = (self.filled(x, fill), self.filled(y, fill));
        // Only the top chunk has a sign.
        let top = x.chunks.len() - 1;
        let predicate_at = |index| if index == top { predicate } else { unsigned(predicate) };

        let mut so_far = self.b.icmp(predicate_at(0), x.low(), y.low());
        for index in 1..=top {
            self.label(so_far, "lo");
            so_far =
                self.compare_above(predicate_at(index), x.chunks[index], y.chunks[index], so_far);
        }
        so_far
    }

    /// Extends the outcome for the chunks `below` by one more pair.
    fn compare_above(
        &mut self,
        predicate: IntPredicate,
        x: Value,
        y: Value,
        below: Value,
    ) -> Value {
        if let Some((strict, or_equal)) = orderings(predicate)
            && let Some(tie) = self.b.int_or_splat(below)
        {
            return self.b.icmp(if tie.is_zero() { strict } else { or_equal }, x, y);
        }
        let here = self.b.icmp(predicate, x, y);
        self.label(here, "hi");
        match predicate {
            Eq => self.b.and(below, here),
            Ne => self.b.or(below, here),
            _ => {
                let tie = self.b.icmp_eq(x, y);
                self.label(tie, "tie");
                self.b.select(tie, below, here)
            }
        }
    }

    pub(super) fn is_negative(&mut self, x: &Int) -> Value {
        let top = self.filled(x, Fill::Sign).top();
        if self.b.leading_zeros(top) > 0 {
            return self.flag(x, false);
        }
        let is_negative = self.b.icmp_slt(top, 0);
        self.label(is_negative, "negative")
    }

    /// `x` if it compares to `y` as `predicate` says, else `y`: a minimum or a maximum.
    pub fn extreme(&mut self, predicate: IntPredicate, x: &Int, y: &Int) -> Int {
        let holds = self.compare(predicate, x, y);
        self.select(holds, x, y)
    }

    /// -1, 0 or 1 in `width` bits, as `x` is less than, equal to or greater than `y`.
    pub fn three_way(&mut self, signed: bool, x: &Int, y: &Int, width: u32) -> Int {
        let less = if signed { Slt } else { Ult };
        let (is_less, is_greater) = (self.compare(less, x, y), self.compare(less, y, x));
        let container = self.target.container(width.min(self.target.chunk));
        let (down, up) = (self.b.resize(is_less, container), self.b.resize(is_greater, container));
        let order = self.b.sub(up, down);
        self.resize(&self.single(order), width, Fill::Sign)
    }
}

fn unsigned(predicate: IntPredicate) -> IntPredicate {
    match predicate {
        Slt => Ult,
        Sle => Ule,
        Sgt => Ugt,
        Sge => Uge,
        other => other,
    }
}

/// The strict and the other form of an ordering.
fn orderings(predicate: IntPredicate) -> Option<(IntPredicate, IntPredicate)> {
    let all = [(Ult, Ule), (Ugt, Uge), (Slt, Sle), (Sgt, Sge)];
    all.into_iter().find(|&(strict, or_equal)| predicate == strict || predicate == or_equal)
}
