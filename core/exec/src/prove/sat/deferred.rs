//! Operations whose circuits are large: floating point, and wide products and quotients.
//!
//! Each starts as free bits, which is enough for most proofs. When a model has a wrong result for
//! one, the solver is told more: first how it relates to others, then lemmas, and last its circuit.

use irpad_ir::ApInt;
use rustc_hash::FxHashMap;

use super::Solver;
use super::gates::Wire;
use crate::prove::budget::Result;
use crate::prove::term::{Node, Operator, Term, circuit, lemmas};

/// Circuits of this width and less are easier than lemmas about them.
const MAX_EAGER_WIDTH: u32 = 8;

#[derive(Clone, Copy)]
pub struct Deferred<'t> {
    term: Term<'t>,
    stage: Stage,
    /// Only a lemma has it, so it can wait until all else is right.
    is_auxiliary: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Free,
    Lemmas,
    Exact,
}

/// An integer operation with its operands, and all three with their values in a model.
struct Sample<'t> {
    operator: Operator,
    terms: [Term<'t>; 3],
    values: [ApInt; 3],
}

pub fn is_deferred(term: Term) -> bool {
    match term.node() {
        Node::Ieee(..) => true,
        Node::Binary(Operator::Mul, _, y) if y.as_constant().is_some() => false,
        Node::Binary(Operator::Mul | Operator::UDiv | Operator::URem, ..) => {
            term.width() > MAX_EAGER_WIDTH
        }
        _ => false,
    }
}

impl<'t> Solver<'t> {
    /// Operands that are the same wires give the same result, however the terms cut them up.
    pub(super) fn defer(&mut self, term: Term<'t>) -> Vec<Wire> {
        let key = match term.node().map(|it| self.words[&it].clone()) {
            Node::Binary(Operator::Mul, x, y) if x > y => Node::Binary(Operator::Mul, y, x),
            key => key,
        };
        self.deferred.push(Deferred { term, stage: Stage::Free, is_auxiliary: self.is_in_lemma });
        let fresh = || (0..term.width()).map(|_| self.circuit.input()).collect();
        self.deferred_words.entry(key).or_insert_with(fresh).clone()
    }

    /// The places of those whose results are wrong.
    pub(super) fn wrong_results(&self, values: &[bool]) -> Result<Vec<usize>> {
        let mut wrong = Vec::new();
        for (place, &Deferred { term, stage, .. }) in self.deferred.iter().enumerate() {
            self.terms.budget.check()?;
            if stage != Stage::Exact
                && term.rebuilt(term.node().map(|it| self.value(it, values)))
                    != self.value(term, values)
            {
                wrong.push(place);
            }
        }
        Ok(wrong)
    }

    /// Says more about the least known of them.
    pub(super) fn refine(&mut self, wrong: &[usize]) -> Result<()> {
        let rank =
            |it: Deferred| (it.is_auxiliary && it.stage != Stage::Free, it.is_auxiliary, it.stage);
        let first = wrong.iter().map(|&place| rank(self.deferred[place])).min();
        for &place in wrong {
            if Some(rank(self.deferred[place])) != first {
                continue;
            }
            let Deferred { term, stage, .. } = self.deferred[place];
            self.deferred[place].stage =
                if stage == Stage::Free { Stage::Lemmas } else { Stage::Exact };
            match term.node() {
                _ if stage == Stage::Free => self.learn(lemmas(term))?,
                Node::Ieee(operation, argument) => {
                    self.assert(term.equals(circuit(operation, argument)))?
                }
                Node::Binary(operator, x, y) => {
                    let exact = self.circuit.operate(operator, &self.words[&x], &self.words[&y])?;
                    let is_exact = self.circuit.equal(&self.words[&term], &exact);
                    self.clauses.require(&self.circuit, is_exact)?;
                }
                _ => unreachable!("nothing else is deferred"),
            }
        }
        Ok(())
    }

    /// Relates the products and quotients that have the same operands in a model, but for their
    /// width, order and signs. Gives whether any had results that did not match.
    pub(super) fn tie_arithmetic(&mut self, values: &[bool]) -> Result<bool> {
        let sample = |deferred: &Deferred<'t>| {
            let Node::Binary(operator, x, y) = deferred.term.node() else { return None };
            let terms = [x, y, deferred.term];
            let value = |term| self.value(term, values).as_constant().expect("a value");
            Some(Sample { operator, terms, values: terms.map(value) })
        };
        let samples: Vec<Sample> = self.deferred.iter().filter_map(sample).collect();
        let (mut groups, mut ties) = (FxHashMap::<_, Vec<&Sample>>::default(), Vec::new());
        for sample in &samples {
            let group = groups.entry(sample.group()).or_default();
            self.terms.budget.charge(1 + 4 * group.len() as u64)?;
            ties.extend(group.iter().find_map(|other| sample.tie(other)));
            group.push(sample);
        }
        for &tie in &ties {
            self.learn(tie)?;
        }
        Ok(!ties.is_empty())
    }

    fn learn(&mut self, lemma: Term<'t>) -> Result<()> {
        self.is_in_lemma = true;
        let outcome = self.assert(lemma);
        self.is_in_lemma = false;
        outcome
    }
}

impl<'t> Sample<'t> {
    /// Two can be tied only if this is the same.
    fn group(&self) -> (Operator, [u8; 2]) {
        let low_byte = |value: &ApInt| (value.low_word() as i8).unsigned_abs();
        let [x, y] = [&self.values[0], &self.values[1]].map(low_byte);
        (self.operator, [x.min(y), x.max(y)])
    }

    /// A lemma about the two that the model breaks.
    fn tie(&self, other: &Self) -> Option<Term<'t>> {
        let widths = [self, other].map(|it| it.terms[0].width());
        let is_product = self.operator == Operator::Mul;
        // A product is settled by the low bits of its factors, and a quotient only by all.
        let width = if is_product { widths[0].min(widths[1]) } else { widths[0].max(widths[1]) };
        let variants = if is_product { 0..8 } else { 0..1 };
        variants.into_iter().find_map(|variant: usize| {
            let places = [variant >> 2, 1 - (variant >> 2), 2];
            let negates =
                [variant & 1 == 1, variant & 2 == 2, (variant & 1 == 1) != (variant & 2 == 2)];
            let agrees = |index: usize| {
                let theirs = other.values[places[index]].resize(width);
                self.values[index].resize(width)
                    == if negates[index] { theirs.neg() } else { theirs }
            };
            let equal = |index: usize| {
                let theirs = other.terms[places[index]].resize(width);
                self.terms[index].resize(width).equals(if negates[index] {
                    -theirs
                } else {
                    theirs
                })
            };
            // The quotient by zero depends on the width.
            let is_exempt = !is_product && widths[0] != widths[1];
            if !agrees(0) || !agrees(1) || agrees(2) || is_exempt && self.values[1].is_zero() {
                return None;
            }
            let exempt = self.terms[1].is_zero() & self.terms[1].terms.bool(is_exempt);
            Some(exempt | (equal(0) & equal(1)).implies(equal(2)))
        })
    }
}
