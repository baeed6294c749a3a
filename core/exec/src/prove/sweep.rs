//! Gives a value of the source the target's term, where a small proof shows that the two are equal
//! (SAT sweeping). All that follows from it is then shared, so the cost follows the change.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::budget::Result;
use super::memory::Provenance;
use super::sat::{LazySolver, Precision};
use super::scalar::Scalar;
use super::term::{Samples, Term, Terms};

/// How far from the last match to look, among the target's values.
const WINDOW: usize = 48;
const MAX_CANDIDATES: usize = 2;
const MAX_STEPS_PER_PROOF: u64 = 100_000;

/// A value's bits, and the object that it points to.
type Key<'t> = [Term<'t>; 2];

pub struct Sweeper<'t> {
    terms: &'t Terms,
    /// In the order of the code.
    target_values: IndexSet<Key<'t>, FxBuildHasher>,
    last_match: usize,
    samples: Samples<'t>,
    solver: LazySolver<'t>,
    /// The steps that it may yet take.
    allowance: u64,
    /// The source has a value that the target has not.
    pub is_needed: bool,
}

impl<'t> Sweeper<'t> {
    pub fn new(terms: &'t Terms, allowance: u64) -> Self {
        let (target_values, last_match, samples) = Default::default();
        let solver = LazySolver::new(terms, Precision::Rough);
        Self { terms, target_values, last_match, samples, solver, allowance, is_needed: false }
    }

    pub fn suppose(&mut self, fact: Term<'t>) {
        self.solver.suppose([fact]);
    }

    pub fn note_target_value(&mut self, value: Scalar<'t>) {
        self.target_values.insert(key(value));
    }

    /// `value`, which the source has where `reach` holds. `context` follows from what is supposed
    /// and that, and tells which samples count.
    pub fn merge(&mut self, value: Scalar<'t>, reach: Term<'t>, context: Term<'t>) -> Scalar<'t> {
        let opposite = (value.bits.width() == 1).then(|| [!value.bits, value.provenance.object]);
        let mut forms = [key(value)].into_iter().chain(opposite);
        if value.bits.as_constant().is_some() || !value.undef.is_never() {
            return value;
        } else if let Some(at) = forms.find_map(|it| self.target_values.get_index_of(&it)) {
            self.last_match = at;
            return value;
        }
        self.is_needed = true;
        let (budget, before) = (&self.terms.budget, self.terms.budget.left());
        let equal = budget
            .within(self.allowance, || self.find_equal(value, reach & !value.poison, context));
        self.allowance = self.allowance.saturating_sub(before - budget.left());
        let Ok(Some([bits, object])) = equal else { return value };
        Scalar { bits, provenance: Provenance { object, ..value.provenance }, ..value }
    }

    fn find_equal(
        &mut self,
        value: Scalar<'t>,
        matters: Term<'t>,
        context: Term<'t>,
    ) -> Result<Option<Key<'t>>> {
        let budget = &self.terms.budget;
        budget.check()?;
        for (at, [bits, object]) in self.candidates(value, matters & context)? {
            let is_equal = value.bits.equals(bits) & value.provenance.object.equals(object);
            let answer =
                budget.within(MAX_STEPS_PER_PROOF, || self.solver.solve(matters & !is_equal));
            if matches!(answer, Ok(None)) {
                self.last_match = at;
                return Ok(Some([bits, object]));
            }
        }
        Ok(None)
    }

    /// With their places, those that agree in most samples first.
    fn candidates(&mut self, value: Scalar<'t>, counts: Term<'t>) -> Result<Vec<(usize, Key<'t>)>> {
        let ([own, own_object], near) = (key(value), self.last_match);
        let places = near.saturating_sub(WINDOW)..self.target_values.len().min(near + WINDOW);
        let is_alike = |[bits, object]: &Key| {
            bits.width() == own.width()
                && (*object == own_object
                    || [object, &own_object].iter().all(|it| it.as_constant().is_none()))
        };
        let mut all: Vec<_> = places.map(|at| (at, self.target_values[at])).collect();
        all.retain(|it| is_alike(&it.1) && it.1[0].as_constant().is_none());
        if own.width() == 1 {
            all.push((near, [own.like(0), own_object]));
            all.extend(all.clone().into_iter().map(|(at, [bits, object])| (at, [!bits, object])));
        }
        let (mut ranked, mut constant) = (Vec::new(), None);
        for (at, candidate) in all {
            let Some(agreed) = self.samples.likeness(own, candidate[0], counts)? else { continue };
            if candidate[0].as_constant().is_none() {
                ranked.push(((Reverse(agreed), at.abs_diff(near + 1)), (at, candidate)));
            } else if agreed > Samples::COUNT / 2 {
                constant = Some((at, candidate));
            }
        }
        ranked.sort_by_key(|it| it.0);
        Ok(constant
            .into_iter()
            .chain(ranked.into_iter().map(|it| it.1).take(MAX_CANDIDATES))
            .collect())
    }
}

fn key(value: Scalar<'_>) -> Key<'_> {
    [value.bits, value.provenance.object]
}
