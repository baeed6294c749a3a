//! `reassoc`: two expressions are rewrites of each other if they multiply out to one polynomial.

use irpad_ir::BinaryOp::{FAdd, FMul, FSub};
use irpad_ir::{ApInt, Flags, FloatKind};
use irpad_semantics::Word;
use irpad_semantics::softfloat::{NORMAL, ZERO, arithmetic, from_f64, fused};

use super::{Arithmetic, Computation, Computations, Rewrite, with_consequences};
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::float::Float;
use crate::prove::scalar::Scalar;
use crate::prove::term::Term;

const MAX_OPERATIONS: u32 = 32;
const MAX_MONOMIALS: usize = 32;

/// Monomials in order, each with a coefficient that is a normal float.
type Polynomial = Vec<(Vec<Factor>, ApInt)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Factor {
    leaf: usize,
    is_divisor: bool,
}

/// Multiplies out one expression.
struct Expansion<'a, 't> {
    side: Side,
    computations: &'a Computations<'t>,
    kind: FloatKind,
    /// The source's expression gives them, and the target's may have no others.
    leaves: &'a mut Vec<Term<'t>>,
    operations_left: u32,
    /// The flags that all its operations have.
    common: Flags,
    /// The flags that the source must have for the steps so far.
    needs: Flags,
    poison: Term<'t>,
}

/// What the target computes in place of `root`, or the leaf or constant that `root` comes to.
pub fn reassociated<'t>(
    root: &Computation<'t>,
    source: &Computations<'t>,
    target: &Computations<'t>,
) -> Result<Option<Rewrite<'t>>> {
    let (terms, kind, mut leaves) = (root.operands[0].terms, root.kind, Vec::new());
    let mut own = Expansion::new(Side::Source, source, root, &mut leaves);
    let Some(wanted) = own.operation(root) else { return Ok(None) };
    let flags = own.common;
    if !flags.contains(own.needs) {
        return Ok(None);
    }
    let negated = |bits| Float { bits, kind }.negated();
    let plain = match &wanted[..] {
        [] => Some(root.operands[0].like(0)),
        [(factors, constant)] if factors.is_empty() => Some(terms.constant(constant.clone())),
        [(factors, coefficient)] if coefficient.with_sign(false) == from_f64(kind, 1.0) => {
            match factors[..] {
                [Factor { leaf, is_divisor: false }] if coefficient.is_negative() => {
                    Some(negated(leaves[leaf]))
                }
                [Factor { leaf, is_divisor: false }] => Some(leaves[leaf]),
                _ => None,
            }
        }
        _ => None,
    };
    if let Some(bits) = plain.filter(|_| flags.contains(Flags::NSZ)) {
        return Ok(Some(Rewrite::Cancelled(bits)));
    }
    for candidate in target.all.iter().rev().filter(|it| it.kind == kind) {
        terms.budget.check()?;
        let mut theirs = Expansion::new(Side::Target, target, candidate, &mut leaves);
        let Some(found) = theirs.operation(candidate) else { continue };
        let result = Scalar::defined(candidate.result.bits).poisoned_if(theirs.poison);
        if found == wanted && flags.contains(theirs.needs) {
            return Ok(Some(Rewrite::Computed(result)));
        }
        if negation(found) == wanted && flags.contains(theirs.needs | Flags::NSZ) {
            return Ok(Some(Rewrite::Computed(Scalar { bits: negated(result.bits), ..result })));
        }
    }
    Ok(None)
}

impl<'a, 't> Expansion<'a, 't> {
    fn new(
        side: Side,
        computations: &'a Computations<'t>,
        root: &Computation<'t>,
        leaves: &'a mut Vec<Term<'t>>,
    ) -> Self {
        Self {
            side,
            computations,
            kind: root.kind,
            leaves,
            operations_left: MAX_OPERATIONS,
            common: root.flags,
            needs: Flags::REASSOC,
            poison: root.operands[0].terms.bool(false),
        }
    }

    fn operation(&mut self, it: &Computation<'t>) -> Option<Polynomial> {
        self.poison.terms.budget.spend(10);
        self.operations_left = self.operations_left.checked_sub(1)?;
        self.common &= it.flags;
        if self.side == Side::Target {
            self.needs |= with_consequences(it.flags);
            self.poison |= it.result.poison;
        }
        let x = self.value(it.operands[0])?;
        match it.arithmetic {
            Arithmetic::Binary(op @ (FAdd | FSub)) => {
                let y = self.value(it.operands[1])?;
                self.sum(x, if op == FSub { negation(y) } else { y })
            }
            Arithmetic::Binary(FMul) => {
                self.value(it.operands[1]).and_then(|y| self.product(&x, &y))
            }
            Arithmetic::Binary(_) => {
                self.needs |= Flags::ARCP;
                let reciprocal = self.leaf(it.operands[1], true)?;
                self.product(&x, &reciprocal)
            }
            Arithmetic::MultiplyAdd => {
                self.needs |= Flags::CONTRACT;
                let (y, z) = (self.value(it.operands[1])?, self.value(it.operands[2])?);
                self.product(&x, &y).and_then(|product| self.sum(product, z))
            }
        }
    }

    fn value(&mut self, bits: Term<'t>) -> Option<Polynomial> {
        if let Some(constant) = bits.as_constant().filter(|it| it.is_in(self.kind, NORMAL)) {
            return Some(vec![(Vec::new(), constant)]);
        }
        if self.common.contains(Flags::NSZ)
            && bits.as_constant().is_some_and(|it| it.is_in(self.kind, ZERO))
        {
            self.needs |= Flags::NSZ;
            return Some(Vec::new());
        }
        let opposite = Float { bits, kind: self.kind }.negated();
        for (term, is_negated) in [(bits, false), (opposite, true)] {
            let is_open = |it: &&Computation| {
                self.side == Side::Target
                    || it.flags.contains(Flags::REASSOC) && self.operations_left > 0
            };
            let found = match self.computations.giving(self.kind, term).filter(is_open) {
                _ if self.leaves.contains(&term) => self.leaf(term, false)?,
                Some(computation) => self.operation(computation)?,
                None => continue,
            };
            return Some(if is_negated { negation(found) } else { found });
        }
        self.leaf(bits, false)
    }

    fn leaf(&mut self, bits: Term<'t>, is_divisor: bool) -> Option<Polynomial> {
        if self.side == Side::Source && !self.leaves.contains(&bits) {
            self.leaves.push(bits);
        }
        let leaf = self.leaves.iter().position(|&it| it == bits)?;
        Some(vec![(vec![Factor { leaf, is_divisor }], from_f64(self.kind, 1.0))])
    }

    /// Collecting monomials can change the sign of a zero, which regrouping cannot.
    fn sum(&mut self, mut x: Polynomial, y: Polynomial) -> Option<Polynomial> {
        for (factors, b) in y {
            let place = match x.binary_search_by(|it| it.0.cmp(&factors)) {
                Ok(place) => place,
                Err(place) => {
                    x.insert(place, (factors, b));
                    continue;
                }
            };
            let (kind, a) = (self.kind, &x[place].1);
            let sum = arithmetic(FAdd, kind, a, &b);
            let is_exact =
                arithmetic(FSub, kind, &sum, a) == b && arithmetic(FSub, kind, &sum, &b) == *a;
            if !factors.is_empty() || sum.is_in(kind, ZERO) {
                self.needs |= Flags::NSZ;
            }
            if sum.is_in(kind, ZERO) && self.side == Side::Source {
                x.remove(place);
            } else {
                x[place].1 = self.coefficient(sum, is_exact)?;
            }
        }
        (x.len() <= MAX_MONOMIALS).then_some(x)
    }

    fn product(&mut self, x: &Polynomial, y: &Polynomial) -> Option<Polynomial> {
        if x.len() * y.len() != 1 {
            self.needs |= Flags::NSZ;
        }
        let mut all = Vec::new();
        for ((own, a), (other, b)) in x.iter().flat_map(|x| y.iter().map(move |y| (x, y))) {
            self.poison.terms.budget.spend(4 + (own.len() + other.len()) as u64);
            let mut factors = own.clone();
            for &factor in other {
                factors.insert(factors.partition_point(|&it| it < factor), factor);
            }
            let product = arithmetic(FMul, self.kind, a, b);
            let error = fused(self.kind, a, b, &product.with_sign(!product.is_negative()));
            let coefficient = self.coefficient(product, error.is_in(self.kind, ZERO))?;
            all = self.sum(all, vec![(factors, coefficient)])?;
        }
        Some(all)
    }

    /// Folding constants rounds them. The source may do that, but it cannot undo it.
    fn coefficient(&self, value: ApInt, is_exact: bool) -> Option<ApInt> {
        (value.is_in(self.kind, NORMAL) && (is_exact || self.side == Side::Source)).then_some(value)
    }
}

fn negation(mut polynomial: Polynomial) -> Polynomial {
    for (_, coefficient) in &mut polynomial {
        *coefficient = coefficient.with_sign(!coefficient.is_negative());
    }
    polynomial
}
