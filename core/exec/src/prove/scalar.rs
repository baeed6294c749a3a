//! Symbolic values, and what it means for one to refine another.

use super::budget::Result;
use super::memory::Provenance;
use super::term::{Term, Terms};

/// An integer, a float or a pointer. A vector or aggregate is a flat list of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scalar<'t> {
    /// Meaningless where `undef` is set. Of a pointer, its address.
    pub bits: Term<'t>,
    /// The bits that may be different at each use. In the source, these bits really are
    /// free; in the target, the others really are fixed. Both err towards a failed proof.
    pub undef: Term<'t>,
    pub poison: Term<'t>,
    pub provenance: Provenance<'t>,
}

pub type Lanes<'t> = Vec<Scalar<'t>>;

impl<'t> Scalar<'t> {
    pub fn defined(bits: Term<'t>) -> Self {
        let (poison, provenance) = (bits.terms.bool(false), Provenance::none(bits.terms));
        Self { bits, undef: bits.like(0), poison, provenance }
    }

    pub fn pointer(address: Term<'t>, provenance: Provenance<'t>) -> Self {
        Self { provenance, ..Self::defined(address) }
    }

    pub fn poison(terms: &'t Terms, width: u32) -> Self {
        Self::defined(terms.int(width, 0)).poisoned_if(terms.bool(true))
    }

    pub fn poisoned_if(self, condition: Term<'t>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    pub fn has_undef(self) -> Term<'t> {
        !self.undef.is_zero()
    }

    /// Whether it breaks `noundef`.
    pub fn is_ill_defined(self) -> Term<'t> {
        self.poison | self.has_undef()
    }

    /// Moves the bits about, and their undefinedness with them.
    pub fn rearranged(self, change: impl Fn(Term<'t>) -> Term<'t>) -> Self {
        Self { bits: change(self.bits), undef: change(self.undef), ..self }
    }

    pub fn parts(self) -> [Term<'t>; 4] {
        [self.bits, self.undef, self.poison, self.provenance.object]
    }

    pub fn try_map(self, mut change: impl FnMut(Term<'t>) -> Result<Term<'t>>) -> Result<Self> {
        let (bits, undef, poison) = (change(self.bits)?, change(self.undef)?, change(self.poison)?);
        Ok(Self { bits, undef, poison, provenance: self.provenance.try_map(change)? })
    }

    pub fn select(condition: Term<'t>, x: Self, y: Self) -> Self {
        Self {
            bits: condition.select(x.bits, y.bits),
            undef: condition.select(x.undef, y.undef),
            poison: condition.select(x.poison, y.poison),
            provenance: Provenance::select(condition, x.provenance, y.provenance),
        }
    }

    pub fn is_refined_by(self, target: Self) -> Term<'t> {
        if self.parts() == target.parts() {
            return self.bits.terms.bool(true);
        }
        let strays = ((self.bits ^ target.bits) | target.undef) & !self.undef;
        let agrees = strays.is_zero() & self.provenance.is_refined_by(target.provenance);
        self.poison | (!target.poison & agrees)
    }

    /// Terms that are equal for two scalars only if nothing can tell those apart.
    pub fn identity(self) -> [Term<'t>; 4] {
        let bits = self.poison.select(self.bits.like(0), self.bits & !self.undef);
        [bits, self.undef, self.poison, self.provenance.object]
    }
}

pub fn select_lanes<'t>(condition: Term<'t>, x: &[Scalar<'t>], y: &[Scalar<'t>]) -> Lanes<'t> {
    let lane = |(&x, &y)| if x == y { x } else { Scalar::select(condition, x, y) };
    x.iter().zip(y).map(lane).collect()
}
