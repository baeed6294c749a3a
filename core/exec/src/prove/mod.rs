//! Proves that one function refines another, for all inputs. `docs/prover.md` has the model.
//!
//! Both functions are [`encode`]d as [`term`]s over the same inputs. [`refinement`] relates the
//! two, and [`search`] asks the [`sat`] solver for inputs on which that fails.

#![expect(clippy::mutable_key_type, reason = "a term hashes only its index")]

mod budget;
mod choices;
mod encode;
mod float;
mod memory;
mod refinement;
mod rewrites;
mod sat;
mod scalar;
mod search;
mod shape;
mod signature;
mod term;
#[cfg(test)]
mod tests;
mod undef;
mod witness;

use irpad_ir::{GlobalId, Module};

use crate::{Inputs, Obstacle};
use budget::{Budget, Result};
use choices::Side;
use encode::{Shared, null_is_valid};
use search::search;
use signature::Signature;
use term::Terms;
use witness::Witness;

/// How often a loop whose exit depends on the inputs is unrolled, in one attempt after another.
const UNROLLINGS: [u32; 3] = [4, 16, 64];
/// Further than this, it is worth solving only if that can end in a proof.
const DEEPEST_SEARCH: u32 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    Proved,
    /// Inputs on which the two may differ. Only a replay can tell, since the prover knows little
    /// about floating point and nothing about callees.
    Suspect(Inputs),
    Unknown(Obstacle),
}

/// What is to be proved, and of which inputs.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub source: (&'a Module, GlobalId),
    pub target: (&'a Module, GlobalId),
    pub budget: u64,
    /// The target may call this function where the source does not.
    pub added_calls: Option<&'a str>,
    pub has_undef_arguments: bool,
    /// Leaves out the inputs on which the source copies poison, or a pointer, with a `memcpy` so
    /// short that LLVM makes it a load and a store of an integer.
    pub copies_no_poison: bool,
    /// The source is known to be defined on some input.
    pub is_ever_defined: bool,
}

/// Whether the function `after` refines the function `before`, for arguments that are not undef.
/// Both modules must be valid.
///
/// `budget` bounds time and memory. It counts steps, so the answer is the same on every machine.
pub fn prove(before: (&Module, GlobalId), after: (&Module, GlobalId), budget: u64) -> Proof {
    Query::new(before, after, budget).prove()
}

impl<'a> Query<'a> {
    pub fn new(
        source: (&'a Module, GlobalId),
        target: (&'a Module, GlobalId),
        budget: u64,
    ) -> Self {
        let (added_calls, has_undef_arguments, copies_no_poison) = Default::default();
        Self {
            source,
            target,
            budget,
            added_calls,
            has_undef_arguments,
            copies_no_poison,
            is_ever_defined: true,
        }
    }

    pub fn prove(self) -> Proof {
        if self.source.0.data_layout().text() != self.target.0.data_layout().text() {
            return Proof::Unknown(Obstacle::Incomparable(
                "the two modules have different data layouts".into(),
            ));
        }
        if let Some(name) = self.added_calls {
            return Proof::Unknown(Obstacle::IntendedChange(format!("adds calls of @{name}")));
        }
        let (mut budget, mut proved_up_to) = (Budget::new(self.budget), None);
        for unrolling in UNROLLINGS {
            let terms = Terms::new(budget);
            match self.attempt(&terms, unrolling) {
                Ok(Some(proof)) => return proof,
                Ok(None) if unrolling <= DEEPEST_SEARCH => proved_up_to = Some(unrolling),
                Ok(None) => {}
                Err(obstacle) => {
                    return Proof::Unknown(proved_up_to.map_or(obstacle, Obstacle::Loop));
                }
            }
            budget = terms.budget;
        }
        Proof::Unknown(Obstacle::Loop(DEEPEST_SEARCH))
    }

    /// `None` if a loop may go round more often than `unrolling`, and no difference shows before.
    fn attempt(self, terms: &Terms, unrolling: u32) -> Result<Option<Proof>> {
        let (before, after) = (self.source, self.target);
        let mut shared = Shared::new(terms, before.0, after.0, null_is_valid(before.0, before.1));
        shared.undef.is_enabled = self.has_undef_arguments;
        shared.copies_no_poison = self.copies_no_poison;
        let Signature { source_arguments, target_arguments, undef_lanes, result } =
            Signature::new(&mut shared, before.1, after.1)?;
        shared
            .choices
            .target_values
            .extend(source_arguments.iter().flatten().map(|lane| lane.bits));
        let mut target = shared.encode(Side::Target, after.1, target_arguments, unrolling)?;
        let source = shared.encode(Side::Source, before.1, source_arguments.clone(), unrolling)?;
        if let (Some(carrier), Some(exit)) = (result, target.exits.last_mut()) {
            exit.result = signature::unpack(carrier, &exit.result);
        }

        let (facts, is_defined) = (shared.facts()?, !source.undefined);
        if !self.is_ever_defined && search(&shared, facts, is_defined)?.is_none() {
            return Err(Obstacle::AlwaysUndefined);
        }
        let runs_on = source.runs_on | target.runs_on;
        let refines = refinement::refines(&shared, &source, &target)?;
        let refines = refines & shared.undef.again(&mut shared.choices, refines)?;
        // `is_defined` goes with each part, so that it cancels an equal `target.undefined` at once.
        let differs = (is_defined & target.undefined) | (is_defined & !refines);
        let is_bounded = search(&shared, facts, is_defined & runs_on)?.is_none();
        if !is_bounded && unrolling > DEEPEST_SEARCH {
            return Ok(None);
        }
        let failure =
            if is_bounded { differs | (is_defined & runs_on) } else { differs & !runs_on };
        Ok(match search(&shared, facts, failure)? {
            None => is_bounded.then_some(Proof::Proved),
            Some(finding) => {
                let (function, arguments, undef_lanes) =
                    (before.1, &source_arguments[..], &undef_lanes[..]);
                let witness = Witness {
                    shared: &shared,
                    function,
                    arguments,
                    undef_lanes,
                    behaviour: &source,
                };
                Some(Proof::Suspect(witness.inputs(finding)?))
            }
        })
    }
}
