//! Looks for inputs on which the source is defined and the target fails, whatever the source chooses.
//!
//! The solver cannot say "for all choices", so it is given instances: the condition with each
//! choice replaced by a term. If the instances cannot all hold, there are no such inputs, however
//! the terms were picked. If they can, and some other choice escapes, that is the next instance.

use rustc_hash::FxHashSet;

use super::aliasing::overlaps;
use super::budget::Result;
use super::encode::{Behaviour, Shared};
use super::sat::{LazySolver, Precision, Solver};
use super::term::{Model, Substitution, Term};
use crate::Obstacle;

/// One NaN that has two operands to come from can be any of ten.
const MAX_INSTANCES: usize = 24;

/// Questions about the inputs on which the source is defined, with the choices that were guessed.
pub struct Inquiry<'a, 't> {
    shared: &'a Shared<'t>,
    source: &'a Behaviour<'t>,
    /// What is supposed beside the facts of the world.
    premises: Vec<Term<'t>>,
    /// One of each precision, once it is needed.
    solvers: [Option<LazySolver<'t>>; 2],
    pub choices: Substitution<'t>,
}

pub struct Finding<'a, 't> {
    pub model: Model<'t>,
    pub failure: Term<'t>,
    /// It can be asked for other models.
    pub inquiry: Inquiry<'a, 't>,
}

impl<'a, 't> Inquiry<'a, 't> {
    pub fn new(
        shared: &'a Shared<'t>,
        source: &'a Behaviour<'t>,
        premises: impl IntoIterator<Item = Term<'t>>,
    ) -> Self {
        let choices =
            Substitution::new(shared.choices.open.iter().map(|it| (it.variable, it.guess)));
        let premises = premises.into_iter().chain(source.undefined.iter().map(|&it| !it)).collect();
        Self { shared, source, premises, solvers: [None, None], choices }
    }

    pub fn solve(&mut self, condition: Term<'t>) -> Result<Option<Model<'t>>> {
        self.solve_with(Precision::Exact, condition)
    }

    pub fn solve_with(
        &mut self,
        precision: Precision,
        condition: Term<'t>,
    ) -> Result<Option<Model<'t>>> {
        let condition = self.chosen(condition)?;
        while !condition.is_never()
            && let Some(mut model) = self.solver(precision)?.solve(condition)?
        {
            let (tags, source) = (&self.shared.tags, self.source);
            let found = match precision {
                Precision::Rough => Vec::new(),
                Precision::Exact => {
                    overlaps(tags, source, &mut |term| model.evaluate(self.chosen(term)?))?
                }
            };
            if found.is_empty() {
                return Ok(Some(model));
            }
            for overlap in found {
                self.rule_out(precision, overlap)?;
            }
        }
        Ok(None)
    }

    /// Whether the rough solver soon finds that the condition cannot hold.
    pub fn is_plainly_impossible(&mut self, condition: Term<'t>) -> bool {
        let budget = &self.shared.terms.budget;
        let answer =
            budget.within(budget.left() / 3, || self.solve_with(Precision::Rough, condition));
        if answer.is_err() {
            self.solvers[Precision::Rough as usize] = None;
        }
        matches!(answer, Ok(None))
    }

    /// A model of the first condition that has one. The others are then known not to hold.
    pub fn solve_any(&mut self, conditions: &mut &[Term<'t>]) -> Result<Option<Model<'t>>> {
        while let Some((&condition, rest)) = conditions.split_first() {
            if self.is_plainly_impossible(condition) {
                self.rule_out(Precision::Rough, condition)?;
            } else if let Some(model) = self.solve(condition)? {
                return Ok(Some(model));
            } else {
                self.rule_out(Precision::Exact, condition)?;
            }
            *conditions = rest;
        }
        Ok(None)
    }

    fn rule_out(&mut self, precision: Precision, condition: Term<'t>) -> Result<()> {
        let fact = self.chosen(!condition)?;
        if fact.is_always() { Ok(()) } else { self.solver(precision)?.require(fact) }
    }

    fn solver(&mut self, precision: Precision) -> Result<&mut LazySolver<'t>> {
        if self.solvers[precision as usize].is_none() {
            let mut facts = match precision {
                Precision::Rough => self.shared.assumptions.clone(),
                Precision::Exact => self.shared.facts()?,
            };
            facts.extend(&self.premises);
            let mut solver = LazySolver::new(self.shared.terms, precision);
            for fact in facts {
                solver.suppose([self.chosen(fact)?]);
            }
            self.solvers[precision as usize] = Some(solver);
        }
        Ok(self.solvers[precision as usize].as_mut().expect("it was just made"))
    }

    fn chosen(&mut self, term: Term<'t>) -> Result<Term<'t>> {
        if self.shared.choices.open.is_empty() { Ok(term) } else { self.choices.apply(term) }
    }

    /// `None` if none of the failures can happen.
    pub fn search(mut self, mut failures: &[Term<'t>]) -> Result<Option<Finding<'a, 't>>> {
        let (shared, terms, all) = (self.shared, self.shared.terms, failures);
        let Some(mut model) = self.solve_any(&mut failures)? else { return Ok(None) };
        let (open, failure) = (&shared.choices.open, terms.any(all.iter().copied()));
        // A choice that depends on the state of a later iteration is none that the source can make.
        if open.is_empty() || !self.source.edges.is_empty() {
            return Ok(Some(Finding { model, failure: failures[0], inquiry: self }));
        }
        let (possible, defined) =
            (terms.all(shared.facts()?), !terms.any(self.source.undefined.iter().copied()));
        let mut tried: FxHashSet<_> = open.iter().map(|it| (it.variable, it.guess)).collect();
        for _ in 0..MAX_INSTANCES {
            let free = open.iter().map(|choice| choice.variable).collect();
            let escapes = model.specialise(possible & !(defined & failure), &free)?;
            let Some(mut escape) = Solver::new(terms, Precision::Exact).solve(escapes)? else {
                return Ok(Some(Finding { model, failure, inquiry: self }));
            };
            // Each choice may go wrong at a byte of its own.
            let mut instance: Vec<_> =
                shared.probe_variables.map(|it| (it, terms.variable(it.width()))).into();
            for choice in open {
                let value = escape.evaluate(choice.variable)?;
                let term = generalise(shared, &mut model, value, |term| {
                    tried.contains(&(choice.variable, term))
                })?;
                tried.insert((choice.variable, term));
                instance.push((choice.variable, term));
            }
            let instance = Substitution::new(instance).apply(possible & defined & failure)?;
            self.solver(Precision::Exact)?.require(instance)?;
            let Some(next) = self.solve(failure)? else { return Ok(None) };
            model = next;
        }
        Err(Obstacle::Choices)
    }
}

/// A term with this value in the model: if possible, one that the target computes, which
/// may then do for all inputs. A single bit has only two values to try.
fn generalise<'t>(
    shared: &Shared<'t>,
    model: &mut Model<'t>,
    value: Term<'t>,
    was_tried: impl Fn(Term<'t>) -> bool,
) -> Result<Term<'t>> {
    if value.width() == 1 && !was_tried(value) {
        return Ok(value);
    }
    for &term in shared.choices.target_values.iter().rev() {
        shared.terms.budget.charge(1)?;
        if term.width() == value.width() && !was_tried(term) && model.evaluate(term)? == value {
            return Ok(term);
        }
    }
    Ok(value)
}
