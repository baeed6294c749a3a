//! What can be read off the bits of a float: its class, and how it compares.

use irpad_ir::{FloatKind, FloatPredicate};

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
        let (is_tiny, is_quiet) = (self.exponent().is_zero(), self.fraction().sign());
        let is_normal = !is_tiny & !(!self.exponent()).is_zero();
        let sizes = [self.is_zero(), is_tiny & !self.is_zero(), is_normal, self.is_infinite()];
        let negative = sizes.into_iter().rev().map(|size| size & self.bits.sign());
        let positive = sizes.into_iter().map(|size| size & !self.bits.sign());
        let nans = [self.is_nan() & !is_quiet, self.is_nan() & is_quiet];
        let all = nans.into_iter().chain(negative).chain(positive).enumerate();
        self.bits.terms.any(all.filter(|(bit, _)| classes >> bit & 1 == 1).map(|class| class.1))
    }

    pub fn fraction(self) -> Term<'t> {
        self.bits.extract(0, self.kind.fraction_bits())
    }

    fn exponent(self) -> Term<'t> {
        let start = self.kind.fraction_bits();
        self.bits.extract(start, self.kind.bits() - 1 - start)
    }

    fn magnitude(self) -> Term<'t> {
        self.bits.extract(0, self.kind.bits() - 1)
    }

    pub fn with_sign(self, sign: Term<'t>) -> Term<'t> {
        sign.terms.join([self.magnitude(), sign])
    }

    pub fn is_nan(self) -> Term<'t> {
        (!self.exponent()).is_zero() & !self.fraction().is_zero()
    }

    pub fn is_infinite(self) -> Term<'t> {
        (!self.exponent()).is_zero() & self.fraction().is_zero()
    }

    pub fn is_zero(self) -> Term<'t> {
        self.magnitude().is_zero()
    }

    pub fn compare(self, predicate: FloatPredicate, other: Self) -> Term<'t> {
        let rank = |x: Self| x.bits.sign().select(!x.bits, x.bits.sign_flipped());
        let is_ordered = !self.is_nan() & !other.is_nan();
        let is_equal = self.bits.equals(other.bits) | (self.is_zero() & other.is_zero());
        let is_less = |x, y| is_ordered & !is_equal & rank(x).below(rank(y));
        // A predicate's number has a bit for each outcome.
        let outcomes =
            [is_ordered & is_equal, is_less(other, self), is_less(self, other), !is_ordered];
        let listed =
            outcomes.into_iter().enumerate().filter(|(bit, _)| predicate as u8 >> bit & 1 == 1);
        self.bits.terms.any(listed.map(|outcome| outcome.1))
    }
}
