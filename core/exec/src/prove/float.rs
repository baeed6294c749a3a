//! What can be read off the bits of a float: its class, and how it compares.

use irpad_ir::{FloatKind, FloatPredicate};
use irpad_semantics::softfloat::{self, INFINITE, NAN, NORMAL, SUBNORMAL, ZERO};

use super::budget::{Result, unmodelled};
use super::term::Term;

#[derive(Clone, Copy)]
pub struct Float<'t> {
    pub bits: Term<'t>,
    pub kind: FloatKind,
}

impl<'t> Float<'t> {
    pub fn new(bits: Term<'t>, kind: FloatKind) -> Result<Self> {
        match kind {
            FloatKind::X86Fp80 | FloatKind::PpcFp128 => unmodelled(format!("`{}`", kind.keyword())),
            _ => Ok(Self { bits, kind }),
        }
    }

    /// Whether it is in one of the classes that `llvm.is.fpclass` has bits for.
    pub fn is_in(self, classes: u32) -> Term<'t> {
        let (terms, number) = (self.bits.terms, self.number());
        let (is_tiny, sign) = (number.exponent().is_zero(), number.bits.sign());
        let in_group = |group: u32| {
            let is_in_group = match group {
                NAN => number.is_nan(),
                INFINITE => number.is_infinite(),
                NORMAL => !is_tiny & !(!number.exponent()).is_zero(),
                SUBNORMAL => is_tiny & !number.is_zero(),
                _ => number.is_zero(),
            };
            // The lower bit of a group is for its negative or its signalling members.
            let is_lower = if group == NAN { !self.fraction().sign() } else { sign };
            match classes & group {
                both if both == group => is_in_group,
                one if one.trailing_zeros() == group.trailing_zeros() => is_in_group & is_lower,
                _ => is_in_group & !is_lower,
            }
        };
        let groups = [NAN, INFINITE, NORMAL, SUBNORMAL, ZERO].into_iter();
        terms.any(groups.filter(|group| classes & group != 0).map(in_group))
    }

    /// A constant of the same format.
    pub fn constant(self, value: f64) -> Term<'t> {
        self.bits.terms.constant(softfloat::from_f64(self.kind, value))
    }

    pub fn negated(self) -> Term<'t> {
        self.with_sign(!self.bits.sign())
    }

    pub fn absolute(self) -> Term<'t> {
        self.with_sign(self.bits.terms.bool(false))
    }

    pub fn fraction(self) -> Term<'t> {
        self.bits.extract(0, self.kind.fraction_bits())
    }

    pub fn exponent(self) -> Term<'t> {
        let start = self.kind.fraction_bits();
        self.bits.extract(start, self.kind.bits() - 1 - start)
    }

    pub fn magnitude(self) -> Term<'t> {
        self.bits.extract(0, self.kind.bits() - 1)
    }

    pub fn with_sign(self, sign: Term<'t>) -> Term<'t> {
        sign.terms.join([self.magnitude(), sign])
    }

    pub fn is_nan(self) -> Term<'t> {
        let number = self.number();
        (!number.exponent()).is_zero() & !number.fraction().is_zero()
    }

    pub fn is_infinite(self) -> Term<'t> {
        (!self.exponent()).is_zero() & self.fraction().is_zero()
    }

    pub fn is_zero(self) -> Term<'t> {
        self.magnitude().is_zero()
    }

    pub fn compare(self, predicate: FloatPredicate, other: Self) -> Term<'t> {
        let (x, y) = (self.number(), other.number());
        let rank = |x: Self| x.bits.sign().select(!x.bits, x.bits.sign_flipped());
        let is_ordered = !x.is_nan() & !y.is_nan();
        let is_equal = x.bits.equals(y.bits) | (x.is_zero() & y.is_zero());
        let is_less = |x, y| is_ordered & !is_equal & rank(x).below(rank(y));
        if let FloatPredicate::Ord | FloatPredicate::Uno = predicate {
            return if predicate == FloatPredicate::Ord { is_ordered } else { !is_ordered };
        }
        // A predicate's number has a bit for each outcome.
        let outcomes = [is_ordered & is_equal, is_less(y, x), is_less(x, y), !is_ordered];
        let listed =
            outcomes.into_iter().enumerate().filter(|(bit, _)| predicate as u8 >> bit & 1 == 1);
        self.bits.terms.any(listed.map(|outcome| outcome.1))
    }
}
