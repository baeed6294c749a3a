//! What a function leaves open: the value of a `freeze` or of a use of undef, the payload of a NaN.
//!
//! A proof must hold for every choice of the target, and may pick those of the source.
//! The target is encoded first, so that the source can do as it did.

use rustc_hash::FxHashMap;

use super::invariants::CutId;
use super::term::{Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Source,
    Target,
}

/// A choice of the source that the search has yet to make.
#[derive(Clone, Copy)]
pub struct Open<'t> {
    pub variable: Term<'t>,
    pub guess: Term<'t>,
}

type Purpose = (Option<CutId>, String);

#[derive(Default)]
pub struct Choices<'t> {
    by_operands: FxHashMap<(Purpose, u32, Vec<Term<'t>>), Made<'t>>,
    by_purpose: FxHashMap<(Purpose, u32), Made<'t>>,
    pub open: Vec<Open<'t>>,
    /// The loop whose iteration is being run. The source cannot choose before a loop what the
    /// target will in each iteration.
    pub region: Option<CutId>,
    /// What the target computes, from which the search draws better guesses.
    pub target_values: Vec<Term<'t>>,
}

/// The target's choices of one kind, and how many of that kind the source has made.
#[derive(Default)]
struct Made<'t> {
    target: Vec<Term<'t>>,
    source: usize,
}

impl<'t> Made<'t> {
    fn next(&mut self) -> Option<Term<'t>> {
        self.source += 1;
        self.target.get(self.source - 1).copied()
    }
}

impl<'t> Choices<'t> {
    /// Any `width` bits. Where both functions choose for the same operands, they get the same
    /// term, so that all that follows from it is shared too.
    pub fn any(
        &mut self,
        side: Side,
        purpose: &str,
        operands: &[Term<'t>],
        width: u32,
    ) -> Term<'t> {
        let terms: &Terms = operands[0].terms;
        terms.budget.spend(40);
        let exact = self
            .by_operands
            .entry(((self.region, purpose.into()), width, operands.into()))
            .or_default();
        let similar = self.by_purpose.entry(((self.region, purpose.into()), width)).or_default();
        if side == Side::Target {
            let variable = terms.variable(width);
            for list in [&mut exact.target, &mut similar.target, &mut self.target_values] {
                list.push(variable);
            }
            return variable;
        }
        let in_same_place = similar.next();
        exact.next().unwrap_or_else(|| {
            let guess = exact.target.last().copied().or(in_same_place);
            let guess = guess.unwrap_or_else(|| terms.int(width, 0));
            let variable = terms.variable(width);
            self.open.push(Open { variable, guess });
            variable
        })
    }

    /// As [`any`](Self::any), but never a term that the other function has too.
    pub fn own(
        &mut self,
        side: Side,
        purpose: &str,
        operands: &[Term<'t>],
        width: u32,
    ) -> Term<'t> {
        let (open, guess) = (self.open.len(), self.any(side, purpose, operands, width));
        if side == Side::Target || self.open.len() > open {
            return guess;
        }
        let variable = guess.terms.variable(width);
        self.open.push(Open { variable, guess });
        variable
    }
}
