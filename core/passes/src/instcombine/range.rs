//! Comparisons with constants as exact sets of values, where `analysis::range` only bounds them.

use irpad_ir::{Op, Value};

use super::int::Int;
use super::ops::*;
use super::site::{Site, Term};

/// The values from `start` up to `end` and without it, perhaps wrapping. Never none or all.
#[derive(Clone, Copy)]
pub struct Range {
    start: Int,
    end: Int,
}

impl Range {
    /// The values `x` for which `x comparison bound` holds.
    pub fn of(comparison: Op, bound: Int) -> Option<Self> {
        let least = if is_signed(comparison) { bound.sign_bit() } else { bound.like(0) };
        let (start, end) = match unsigned(comparison) {
            EQ => (bound, bound + 1),
            NE => (bound + 1, bound),
            ULT => (least, bound),
            ULE => (least, bound + 1),
            UGT => (bound + 1, least),
            UGE => (bound, least),
            _ => return None,
        };
        (start != end).then_some(Self { start, end })
    }

    /// The value that `condition` tests, perhaps after adding to it, and where it holds.
    pub fn tested_by(c: &Site, condition: Value) -> Option<(Value, Self)> {
        let (comparison, &[value, bound]) = c.definition(condition)? else { return None };
        let range = Self::of(comparison, c.constant(bound)?)?;
        if let Some((ADD, &[inner, offset])) = c.definition(value)
            && let Some(offset) = c.constant(offset)
        {
            return Some((inner, range.shifted(-offset)));
        }
        Some((value, range))
    }

    pub fn shifted(self, offset: Int) -> Self {
        Self { start: self.start + offset, end: self.end + offset }
    }

    pub fn complement(self) -> Self {
        Self { start: self.end, end: self.start }
    }

    pub fn complement_if(self, condition: bool) -> Self {
        if condition { self.complement() } else { self }
    }

    fn length(self) -> u128 {
        (self.end - self.start).bits
    }

    pub fn contains(self, other: Self) -> bool {
        let room = self.length().checked_sub((other.start - self.start).bits);
        room.is_some_and(|room| other.length() <= room)
    }

    /// Whether every value is in one of the two.
    pub fn completes(self, other: Self) -> bool {
        self.contains(other.complement())
    }

    /// The values of both, if those are a range.
    pub fn union(self, other: Self) -> Option<Self> {
        let extend = |first: Self, second: Self| {
            let end = if first.contains(second) { first.end } else { second.end };
            let touches = (second.start - first.start).bits <= first.length();
            touches.then_some(Self { start: first.start, end })
        };
        extend(self, other).or(extend(other, self)).filter(|_| !self.completes(other))
    }

    /// The canonical comparison that holds for just these values, if one is enough.
    pub fn comparison(self) -> Option<(Op, Int)> {
        let Self { start, end } = self;
        Some(match () {
            () if end == start + 1 => (EQ, start),
            () if start == end + 1 => (NE, end),
            () if start.is_sign_bit() => (SLT, end),
            () if end.is_sign_bit() => (SGT, start - 1),
            () if start == 0 => (ULT, end),
            () if end == 0 => (UGT, start - 1),
            () => return None,
        })
    }

    /// Builds the test of whether `x` is one of these values.
    pub fn test(self, c: &mut Site, x: Value) -> Value {
        match self.comparison() {
            Some((comparison, bound)) => result!(c, (comparison x bound)),
            None => result!(c, (ULT (ADD x [-self.start]) [self.end - self.start])),
        }
    }
}
