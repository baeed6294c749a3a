//! Most proofs need few of the facts, so the solver is told of one only when a model breaks it.

use super::{Precision, Solver};
use crate::prove::budget::Result;
use crate::prove::term::{Model, Term, Terms};

pub struct LazySolver<'t> {
    solver: Solver<'t>,
    untold: Vec<Term<'t>>,
}

impl<'t> LazySolver<'t> {
    pub fn new(terms: &'t Terms, precision: Precision) -> Self {
        Self { solver: Solver::new(terms, precision), untold: Vec::new() }
    }

    pub fn suppose(&mut self, facts: impl IntoIterator<Item = Term<'t>>) {
        self.untold.extend(facts);
    }

    /// Tells the solver at once.
    pub fn require(&mut self, fact: Term<'t>) -> Result<()> {
        self.solver.require(fact)
    }

    pub fn solve(&mut self, condition: Term<'t>) -> Result<Option<Model<'t>>> {
        while let Some(mut model) = self.solver.solve(condition)? {
            let mut broken = Vec::new();
            for &fact in &self.untold {
                broken.push(model.evaluate(fact)?.is_never());
            }
            let mut is_broken = broken.into_iter();
            let broken: Vec<_> =
                self.untold.extract_if(.., |_| is_broken.next() == Some(true)).collect();
            if broken.is_empty() {
                return Ok(Some(model));
            }
            broken.into_iter().try_for_each(|fact| self.solver.require(fact))?;
        }
        Ok(None)
    }
}
