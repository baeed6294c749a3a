//! Bitwise operations, selections and comparisons.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

use irpad_ir::ApInt;

use super::{Node, Operator, Term};

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        match self.node() {
            Node::Constant(value) => self.terms.constant(value.not()),
            Node::Not(inner) => inner,
            _ => self.terms.intern(Node::Not(self), self.width()),
        }
    }
}

impl BitAnd for Term<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let (x, y) = self.ordered(other);
        match (x.as_constant(), y.as_constant()) {
            (Some(x), Some(y)) => return self.terms.constant(x.and(&y)),
            (_, Some(mask)) if mask.is_zero() => return y,
            (_, Some(mask)) if mask.is_all_ones() => return x,
            _ => {}
        }
        for (whole, part) in [(x, y), (y, x)] {
            let factors = whole.factors().unwrap_or([whole; 2]);
            if factors.contains(&part) {
                return whole;
            }
            if factors.iter().any(|factor| factor.is_opposite(part)) {
                return x.like(0);
            }
        }
        x.rejoined(y).map_or_else(|| x.operator(Operator::And, y, x.width()), Not::not)
    }
}

impl BitOr for Term<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for Term<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        let (x, y) = self.ordered(other);
        match (x.as_constant(), y.as_constant()) {
            (Some(x), Some(y)) => self.terms.constant(x.xor(&y)),
            (_, Some(mask)) if mask.is_zero() => x,
            (_, Some(mask)) if mask.is_all_ones() => !x,
            _ if x == y => x.like(0),
            _ => x.operator(Operator::Xor, y, x.width()),
        }
    }
}

impl BitAndAssign for Term<'_> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for Term<'_> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Term<'_> {
    pub fn implies(self, other: Self) -> Self {
        !self | other
    }

    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        let (condition, if_true, if_false) = match self.node() {
            Node::Constant(value) => return if value.is_zero() { if_false } else { if_true },
            Node::Not(condition) => (condition, if_false, if_true),
            _ => (self, if_true, if_false),
        };
        let arm = |term: Self, taken: bool| match term.node() {
            Node::Select(inner, x, y) if inner == condition => [y, x][usize::from(taken)],
            _ => term,
        };
        let (x, y) = (arm(if_true, true), arm(if_false, false));
        if x == y {
            x
        } else if x.width() == 1 && (x.as_constant().is_some() || y.as_constant().is_some()) {
            (condition & x) | (!condition & y)
        } else {
            self.terms.intern(Node::Select(condition, x, y), x.width())
        }
    }

    pub fn equals(self, other: Self) -> Self {
        let (x, y) = self.ordered(other);
        if let (Node::Concat(..), Some(value)) = (x.node(), y.as_constant()) {
            let mut offset = 0;
            return self.terms.all(x.pieces().into_iter().map(|piece| {
                let part = value.extract(offset, piece.width());
                offset += piece.width();
                piece.equals(self.terms.constant(part))
            }));
        }
        if let Some(distance) = x.distance_from(y) {
            return self.terms.bool(distance.is_zero());
        } else if let Some([x, y]) = x.without_common_addends(y) {
            return x.equals(y);
        }
        match (x.node(), y.as_constant()) {
            _ if x.width() == 1 => !(x ^ y),
            (Node::Select(condition, a, b), Some(_)) if a.is_constant() && b.is_constant() => {
                condition.select(self.terms.bool(a == y), self.terms.bool(b == y))
            }
            (Node::Binary(Operator::Xor, a, b), Some(value)) if value.is_zero() => {
                a.operator(Operator::Equal, b, 1)
            }
            _ => x.operator(Operator::Equal, y, 1),
        }
    }

    pub fn is_zero(self) -> Self {
        self.equals(self.like(0))
    }

    /// Unsigned less-than.
    pub fn below(self, other: Self) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(x), Some(y)) => self.terms.bool(x.cmp_unsigned(&y).is_lt()),
            _ if self == other || other.is_never() || self.is_always() => self.terms.bool(false),
            _ => self.operator(Operator::Below, other, 1),
        }
    }

    pub fn at_most(self, other: Self) -> Self {
        !other.below(self)
    }

    /// Signed less-than.
    pub fn less(self, other: Self) -> Self {
        self.sign_flipped().below(other.sign_flipped())
    }

    pub fn sign_flipped(self) -> Self {
        self ^ self.terms.constant(ApInt::signed_min(self.width()))
    }

    pub(super) fn is_constant(self) -> bool {
        self.as_constant().is_some()
    }

    fn factors(self) -> Option<[Self; 2]> {
        if let Node::Binary(Operator::And, x, y) = self.node() { Some([x, y]) } else { None }
    }

    fn is_opposite(self, other: Self) -> bool {
        self.node() == Node::Not(other) || other.node() == Node::Not(self)
    }

    /// `a`, if these are `!(a & b)` and `!(a & !b)`: the two arms of a branch, meeting again.
    fn rejoined(self, other: Self) -> Option<Self> {
        let (Node::Not(x), Node::Not(y)) = (self.node(), other.node()) else { return None };
        let ([a, b], [c, d]) = (x.factors()?, y.factors()?);
        let pairings = [(a, c, b, d), (a, d, b, c), (b, c, a, d), (b, d, a, c)];
        pairings.into_iter().find(|&(a, c, b, d)| a == c && b.is_opposite(d)).map(|found| found.0)
    }
}
