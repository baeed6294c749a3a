//! What the source may do under `reassoc`, `arcp` and `contract`: compute what the target computes,
//! if that is one of the rewrites that its flags name.
//!
//! In the target an operation with such a flag gives any value at all. That is more than it can
//! give, and costs nothing, since the source gives the same.

mod polynomial;

use irpad_ir::BinaryOp::{FAdd, FDiv, FMul, FSub};
use irpad_ir::{BinaryOp, Flags, FloatKind, Intrinsic, Op};
use irpad_semantics::floats::REWRITING;
use irpad_semantics::{Function, Ieee, Opcode, Operation};
use rustc_hash::FxHashMap;

use super::budget::Result;
use super::choices::Side;
use super::float::Float;
use super::scalar::Scalar;
use super::term::Term;

#[derive(Default)]
pub struct Rewrites<'t> {
    source: Computations<'t>,
    target: Computations<'t>,
    /// By what they compute.
    open_results: FxHashMap<String, OpenResults<'t>>,
    /// What each float was before `nsz` let it have another sign.
    unflipped: FxHashMap<Term<'t>, Term<'t>>,
}

pub enum Rewrite<'t> {
    /// The target computes it.
    Computed(Scalar<'t>),
    /// Nothing is left to compute.
    Cancelled(Term<'t>),
}

/// The arithmetic of one side.
#[derive(Default)]
struct Computations<'t> {
    all: Vec<Computation<'t>>,
    by_result: FxHashMap<Term<'t>, usize>,
    by_operands: FxHashMap<(Arithmetic, FloatKind, Vec<Term<'t>>), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Arithmetic {
    Binary(BinaryOp),
    MultiplyAdd,
}

struct Computation<'t> {
    arithmetic: Arithmetic,
    kind: FloatKind,
    flags: Flags,
    operands: Vec<Term<'t>>,
    /// It is poison only by its own flags.
    result: Scalar<'t>,
}

/// The results that the target left open for one kind of operation, in order.
#[derive(Default)]
struct OpenResults<'t> {
    all: Vec<OpenResult<'t>>,
    /// The one that the source should come to next.
    next: usize,
}

pub struct OpenResult<'t> {
    pub opcode: Opcode,
    pub flags: Flags,
    pub operands: Vec<Term<'t>>,
    /// What it gives if nothing is rewritten.
    pub usual: Float<'t>,
    pub value: Term<'t>,
}

impl<'t> Rewrites<'t> {
    pub fn record(
        &mut self,
        side: Side,
        operation: &Operation,
        operands: &[Term<'t>],
        result: Scalar<'t>,
    ) {
        let Some(computation) = Computation::new(operation, operands, result) else { return };
        result.bits.terms.budget.spend(20);
        let results = [result.bits, self.unflipped(result.bits)];
        if side == Side::Target {
            return self.target.add(computation, results);
        }
        // A use of a term that two instructions give may be a use of either.
        for place in results.iter().flat_map(|it| self.source.by_result.get(it)) {
            self.source.all[*place].flags &= computation.flags;
        }
        self.source.add(computation, results);
    }

    pub fn note_flip(&mut self, before: Term<'t>, after: Term<'t>) {
        self.unflipped.insert(after, before);
    }

    /// For an operation to which the sign of a zero is insignificant.
    pub fn unflipped(&self, bits: Term<'t>) -> Term<'t> {
        self.unflipped.get(&bits).copied().unwrap_or(bits)
    }

    /// A result for an operation of the source that the target has rewritten.
    pub fn rewritten(
        &self,
        operation: &Operation,
        operands: &[Term<'t>],
    ) -> Result<Option<Rewrite<'t>>> {
        let root = Computation::new(operation, operands, Scalar::defined(operands[0]));
        let Some(root) = root.filter(|it| it.flags.intersects(REWRITING) && !self.target.has(it))
        else {
            return Ok(None);
        };
        match self.contracted(&root).or_else(|| self.by_reciprocal(&root)) {
            None => polynomial::reassociated(&root, &self.source, &self.target),
            found => Ok(found.map(Rewrite::Computed)),
        }
    }

    pub fn leave_open(&mut self, purpose: String, result: OpenResult<'t>) {
        self.open_results.entry(purpose).or_default().all.push(result);
    }

    /// What the target left open for equal operands, where the source has at least its flags.
    /// Elsewhere it is the value of `own`.
    pub fn follow(
        &mut self,
        purpose: &str,
        operation: &Operation,
        own: OpenResult<'t>,
    ) -> Term<'t> {
        let Some(OpenResults { all, next }) = self.open_results.get_mut(purpose) else {
            return own.value;
        };
        let terms = own.value.terms;
        let is_allowed = |it: &OpenResult| own.flags.contains(it.flags);
        // IEEE 754's own identities take one operation to the other, apart from the sign.
        let magnitude = own.usual.magnitude();
        // Rounding can decide the sign of a sum, but not that of a product.
        let is_sum = matches!(own.opcode, Opcode::Instruction(Op::Binary(FAdd | FSub)));
        let is_same = |it: &OpenResult<'t>| {
            is_allowed(it)
                && if is_sum {
                    it.usual.bits == own.usual.bits
                } else {
                    it.usual.magnitude() == magnitude
                }
        };
        if let Some(place) = (*next..all.len()).chain(0..*next).find(|&it| is_same(&all[it])) {
            *next = place + 1;
            let OpenResult { usual, value, .. } = all[place];
            let sign = value.sign() ^ (usual.bits.sign() ^ own.usual.bits.sign());
            return Float { bits: value, ..usual }.with_sign(sign);
        }
        let root = Computation::new(operation, &own.operands, Scalar::defined(own.value));
        if root.as_ref().is_some_and(|it| self.target.has(it)) {
            return own.value;
        }
        // The operands may be equal without being the same terms.
        let mut swapped = own.operands.clone();
        if root.is_some_and(|it| it.arithmetic.commutes()) {
            swapped.swap(0, 1);
        }
        let are_equal = |x: &[Term<'t>], y: &[Term<'t>]| {
            let is_alike =
                |x: Term, y: Term| x.width() == y.width() && x.as_constant() == y.as_constant();
            terms.all(
                x.iter()
                    .zip(y)
                    .map(|(&x, &y)| if is_alike(x, y) { x.equals(y) } else { terms.bool(false) }),
            )
        };
        let near =
            all[*next..].iter().take(2).filter(|it| it.opcode == own.opcode && is_allowed(it));
        let value = near.fold(own.value, |otherwise, it| {
            let is_same =
                are_equal(&it.operands, &own.operands) | are_equal(&it.operands, &swapped);
            is_same.select(it.value, otherwise)
        });
        *next = all.len().min(*next + 1);
        value
    }

    /// `contract`: a product and the sum that takes it become one `fma`.
    fn contracted(&self, root: &Computation<'t>) -> Option<Scalar<'t>> {
        let Arithmetic::Binary(op @ (FAdd | FSub)) = root.arithmetic else { return None };
        let negated = |bits| Float { bits, kind: root.kind }.negated();
        (0..2).find_map(|place| {
            let product = self.source.binary(FMul, root.kind, root.operands[place])?;
            let (a, b, c) = (product.operands[0], product.operands[1], root.operands[1 - place]);
            let forms = match (op, place) {
                (FAdd, _) => vec![[a, b, c]],
                (_, 0) => vec![[a, b, negated(c)]],
                _ => vec![[negated(a), b, c], [a, negated(b), c]],
            };
            let fused = forms
                .iter()
                .find_map(|it| self.target.find(Arithmetic::MultiplyAdd, root.kind, it))?;
            (root.flags & product.flags)
                .contains(fused.flags | Flags::CONTRACT)
                .then_some(fused.result)
        })
    }

    /// `arcp`: `a / b` is `a * (1 / b)`, and `a / (b / c)` is `a * (c / b)`, in either direction.
    fn by_reciprocal(&self, root: &Computation<'t>) -> Option<Scalar<'t>> {
        let Arithmetic::Binary(op @ (FMul | FDiv)) = root.arithmetic else { return None };
        let (kind, terms) = (root.kind, root.operands[0].terms);
        let one = Float { bits: root.operands[0], kind }.constant(1.0);
        // Whether the target has `a outer (b / c)`, with no flag that the source lacks.
        let rewrite = |flags: Flags, a, outer, b, c: Term<'t>| {
            let (mut needs, mut poison) = (Flags::ARCP, terms.bool(false));
            let quotient = match self.target.find(Arithmetic::Binary(FDiv), kind, &[b, c]) {
                _ if c == one => b,
                Some(inner) => {
                    // Only what is not finite in a factor is sure to reach the result.
                    if outer == FMul {
                        (needs, poison) =
                            (needs | with_consequences(inner.flags), inner.result.poison);
                    }
                    needs |= inner.flags;
                    inner.result.bits
                }
                None if b.as_constant().is_some() && c.as_constant().is_some() => {
                    terms.ieee(Ieee { function: Function::Binary(FDiv), kind }, &[b, c])
                }
                None => return None,
            };
            let outer = self.target.find(Arithmetic::Binary(outer), kind, &[a, quotient])?;
            flags.contains(needs | outer.flags).then(|| outer.result.poisoned_if(poison))
        };
        let nested = |place: usize| {
            let inner = self.source.binary(FDiv, kind, root.operands[place])?;
            let (a, outer) = (root.operands[1 - place], if op == FMul { FDiv } else { FMul });
            rewrite(root.flags & inner.flags, a, outer, inner.operands[1], inner.operands[0])
        };
        nested(1).or_else(|| match op {
            FMul => nested(0),
            _ => rewrite(root.flags, root.operands[0], FMul, one, root.operands[1]),
        })
    }
}

/// What a new intermediate result with these flags needs in the source. If it is an infinity, the
/// final result is an infinity or a NaN.
fn with_consequences(flags: Flags) -> Flags {
    if flags.contains(Flags::NINF) { flags | Flags::NNAN } else { flags }
}

impl Arithmetic {
    /// In its first two operands.
    fn commutes(self) -> bool {
        matches!(self, Self::Binary(FAdd | FMul) | Self::MultiplyAdd)
    }

    fn key<'t>(self, kind: FloatKind, operands: &[Term<'t>]) -> (Self, FloatKind, Vec<Term<'t>>) {
        let mut operands = operands.to_vec();
        if self.commutes() {
            (operands[0], operands[1]) = operands[0].ordered(operands[1]);
        }
        (self, kind, operands)
    }
}

impl<'t> Computation<'t> {
    fn new(operation: &Operation, operands: &[Term<'t>], result: Scalar<'t>) -> Option<Self> {
        let Operation { opcode, flags, .. } = *operation;
        let arithmetic = match opcode {
            Opcode::Instruction(Op::Binary(op @ (FAdd | FSub | FMul | FDiv))) => {
                Arithmetic::Binary(op)
            }
            Opcode::Intrinsic(Intrinsic::Fma | Intrinsic::Fmuladd) => Arithmetic::MultiplyAdd,
            _ => return None,
        };
        Some(Self {
            arithmetic,
            kind: operation.kind(),
            flags,
            operands: operands.to_vec(),
            result,
        })
    }
}

impl<'t> Computations<'t> {
    fn add(&mut self, new: Computation<'t>, results: [Term<'t>; 2]) {
        let place = self.all.len();
        self.by_operands.insert(new.arithmetic.key(new.kind, &new.operands), place);
        for result in results.into_iter().filter(|it| !new.operands.contains(it)) {
            self.by_result.entry(result).or_insert(place);
        }
        self.all.push(new);
    }

    fn has(&self, like: &Computation<'t>) -> bool {
        self.find(like.arithmetic, like.kind, &like.operands).is_some()
    }

    fn find(
        &self,
        arithmetic: Arithmetic,
        kind: FloatKind,
        operands: &[Term<'t>],
    ) -> Option<&Computation<'t>> {
        self.by_operands.get(&arithmetic.key(kind, operands)).map(|&place| &self.all[place])
    }

    fn giving(&self, kind: FloatKind, result: Term<'t>) -> Option<&Computation<'t>> {
        self.by_result.get(&result).map(|&place| &self.all[place]).filter(|it| it.kind == kind)
    }

    fn binary(&self, op: BinaryOp, kind: FloatKind, result: Term<'t>) -> Option<&Computation<'t>> {
        self.giving(kind, result).filter(|it| it.arithmetic == Arithmetic::Binary(op))
    }
}
