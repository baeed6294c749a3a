//! Gives up what does not hold at the cuts of one encoding. Each method says whether it did, and
//! so whether the two functions must be encoded again.

use super::attempt::Encoded;
use super::budget::Result;
use super::encode::Induction;
use super::invariants::{Claim, Edge, Fact, Invariants};
use super::sat::Precision;
use super::search::Inquiry;
use super::term::{Samples, Term};

/// A fact that takes long to show is given up.
const MIN_STEPS_PER_FACT: u64 = 200_000;

pub struct Houdini<'a, 't> {
    encoded: &'a Encoded<'t>,
    invariants: &'a mut Invariants,
    /// The source's and the target's, back edges first.
    edges: Vec<[&'a Edge<'t>; 2]>,
    /// What is to be shown, each with the condition under which it must hold.
    claims: Vec<(Term<'t>, Claim<'t>)>,
    /// A stronger search is needed.
    pub has_given_up: bool,
}

impl<'a, 't> Houdini<'a, 't> {
    pub fn new(encoded: &'a Encoded<'t>, invariants: &'a mut Invariants) -> Self {
        let (mut edges, mut claims) = (Vec::new(), Vec::new());
        for old in encoded.source.edges.iter().rev() {
            let new = encoded.target.edge_like(old);
            let reach = new.map_or(old.state.reach, |new| old.state.reach & new.state.reach);
            let facts = old.facts.iter().chain(new.into_iter().flat_map(|it| &it.facts));
            claims.extend(facts.map(|&claim| (reach, claim)));
            edges.extend(new.map(|new| [old, new]));
        }
        Self { encoded, invariants, edges, claims, has_given_up: false }
    }

    /// What needs no solver.
    pub fn weaken_by_terms(&mut self) -> Result<bool> {
        let (shared, mut samples) = (&self.encoded.shared, Samples::default());
        let (induction, mut is_weaker) = (shared.setting.induction, false);
        for (_, claim) in &self.claims {
            let is_unchanged = claim.fact == Fact::Unchanged;
            let must_be_plain =
                induction == Induction::Syntactic || induction == Induction::Rough && is_unchanged;
            if claim.holds.is_never() || must_be_plain && !claim.holds.is_always() {
                self.invariants.refute(claim);
                self.invariants.has_grown |= is_unchanged;
                is_weaker = true;
            }
        }
        // A cell that is yet to be found could not join the classes that are split off.
        let waits = self.invariants.has_grown && shared.pairing.has_lost_allocas;
        for &edges in self.edges.iter().filter(|_| induction != Induction::Exact && !waits) {
            is_weaker |= self.invariants.split_by_samples(shared.source, edges, &mut samples)?;
        }
        Ok(is_weaker || self.invariants.has_grown)
    }

    pub fn weaken_facts(&mut self) -> Result<bool> {
        let Encoded { shared, source, .. } = self.encoded;
        let is_exact = shared.setting.induction == Induction::Exact;
        let precision = if is_exact { Precision::Exact } else { Precision::Rough };
        let (mut inquiry, mut is_weaker) = (Inquiry::new(shared, source, []), false);
        let (terms, budget) = (shared.terms, &shared.terms.budget);
        // So many in a row have been shown, since the last was given up.
        let (mut shown, mut next) = (0, 0);
        self.claims.retain(|it| !it.1.holds.is_always());
        while shown < self.claims.len() {
            let assumed = shared.claims.iter().filter(|it| self.invariants.is_standing(it));
            let assumed = terms.all(assumed.map(|it| it.holds));
            let (reach, claim) = self.claims[next % self.claims.len()];
            let solve = || inquiry.solve_with(precision, assumed & (reach & !claim.holds));
            let steps = (budget.left() / 16).max(MIN_STEPS_PER_FACT);
            match budget.within(steps, solve) {
                Ok(None) => {
                    (shown, next) = (shown + 1, next + 1);
                    continue;
                }
                Ok(Some(mut model)) => {
                    for (reach, claim) in &self.claims {
                        if model
                            .evaluate(inquiry.choices.apply(*reach & !claim.holds)?)?
                            .is_always()
                        {
                            self.invariants.refute(claim);
                        }
                    }
                }
                Err(_) => budget.check()?,
            }
            self.invariants.refute(&claim);
            self.claims.retain(|it| self.invariants.is_standing(&it.1));
            (shown, is_weaker) = (0, true);
        }
        Ok(is_weaker)
    }

    pub fn split_classes(&mut self) -> Result<bool> {
        let Encoded { shared, source, .. } = self.encoded;
        let mut inquiry = Inquiry::new(shared, source, shared.claims.iter().map(|it| it.holds));
        let mut is_weaker = false;
        for &edges in &self.edges {
            loop {
                let violation =
                    shared.terms.any(self.invariants.class_violations(shared.source, edges));
                if inquiry.is_plainly_impossible(violation) {
                    break;
                } else if shared.setting.induction == Induction::Syntactic {
                    self.has_given_up = true;
                    return Ok(true);
                }
                let Some(mut model) = inquiry.solve(violation)? else { break };
                let evaluate = &mut |term| model.evaluate(inquiry.choices.apply(term)?);
                for &edges in &self.edges {
                    self.invariants.split_by_model(shared.source, edges, evaluate)?;
                }
                is_weaker = true;
            }
        }
        Ok(is_weaker)
    }
}
