//! Looks for inputs on which a condition holds whatever the source chooses.
//!
//! The solver cannot say "for all choices", so it is given instances: the condition with each
//! choice replaced by a term. If the instances cannot all hold, there are no such inputs, however
//! the terms were picked. If they can, and some other choice escapes, that is the next instance.

use rustc_hash::FxHashSet;

use super::budget::Result;
use super::encode::Shared;
use super::sat::Solver;
use super::term::{Model, Substitution, Term};
use crate::Obstacle;

/// One NaN that has two operands to come from can be any of ten.
const MAX_INSTANCES: usize = 24;

pub struct Finding<'t> {
    pub model: Model<'t>,
    /// It can be asked for other models.
    pub solver: Solver<'t>,
    /// The first instance's choices.
    pub choices: Substitution<'t>,
}

pub fn search<'t>(
    shared: &Shared<'t>,
    facts: Term<'t>,
    condition: Term<'t>,
) -> Result<Option<Finding<'t>>> {
    if condition.is_never() {
        return Ok(None);
    }
    let (terms, open) = (shared.terms, &shared.choices.open);
    let guesses = || open.iter().map(|choice| (choice.variable, choice.guess));
    let mut tried: FxHashSet<_> = guesses().collect();
    let mut instance: Vec<_> = guesses().collect();
    let mut solver = Solver::new(terms);
    for _ in 0..MAX_INSTANCES {
        let mut substitution = Substitution::new(instance);
        for required in [condition, facts] {
            solver.require(if open.is_empty() {
                required
            } else {
                substitution.apply(required)?
            })?;
        }
        let Some(mut model) = solver.solve(terms.bool(true))? else { return Ok(None) };
        let Some(mut escape) = escape(shared, &model, facts & !condition)? else {
            return Ok(Some(Finding { model, solver, choices: Substitution::new(guesses()) }));
        };
        // Each choice may go wrong at a byte of its own.
        instance = shared.probe_variables.map(|it| (it, terms.variable(it.width()))).into();
        for choice in open {
            let value = escape.evaluate(choice.variable)?;
            let term = generalise(shared, &mut model, value, |term| {
                tried.contains(&(choice.variable, term))
            })?;
            tried.insert((choice.variable, term));
            instance.push((choice.variable, term));
        }
    }
    Err(Obstacle::Choices)
}

/// Choices that satisfy `wanted` on the inputs of `model`.
fn escape<'t>(
    shared: &Shared<'t>,
    model: &Model<'t>,
    wanted: Term<'t>,
) -> Result<Option<Model<'t>>> {
    if shared.choices.open.is_empty() {
        return Ok(None);
    }
    let free = shared.choices.open.iter().map(|choice| choice.variable).collect();
    Solver::new(shared.terms).solve(model.specialise(wanted, &free)?)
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
