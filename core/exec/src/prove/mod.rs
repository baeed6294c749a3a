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
mod sat;
mod scalar;
mod search;
mod shape;
mod signature;
mod term;
#[cfg(test)]
mod tests;
mod witness;

use irpad_ir::{GlobalId, Module};

use crate::Inputs;
use budget::{Budget, Reason, Result};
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
    /// With the reason, for users.
    Unknown(String),
}

/// Whether the function `after` refines the function `before`. Both modules must be valid.
///
/// `budget` bounds time and memory. It counts steps, so the answer is the same on every machine.
pub fn prove(before: (&Module, GlobalId), after: (&Module, GlobalId), budget: u64) -> Proof {
    if before.0.data_layout().text() != after.0.data_layout().text() {
        return Proof::Unknown("the two modules have different data layouts".into());
    }
    let (mut budget, mut reasons) = (Budget::new(budget), Vec::new());
    for unrolling in UNROLLINGS {
        let terms = Terms::new(budget);
        match attempt(&terms, before, after, unrolling) {
            Ok(Some(proof)) => return proof,
            Ok(None) => reasons = vec![format!("a loop may go round more than {unrolling} times")],
            Err(Reason(reason)) => {
                reasons.push(reason);
                break;
            }
        }
        budget = terms.budget;
    }
    Proof::Unknown(reasons.join(", and "))
}

/// `None` if a loop may go round more often than `unrolling`, and no difference shows before.
fn attempt(
    terms: &Terms,
    before: (&Module, GlobalId),
    after: (&Module, GlobalId),
    unrolling: u32,
) -> Result<Option<Proof>> {
    let mut shared = Shared::new(terms, before.0, after.0, null_is_valid(before.0, before.1));
    let Signature { source_arguments, target_arguments, result } =
        Signature::new(&mut shared, before.1, after.1)?;
    shared.choices.target_values.extend(source_arguments.iter().flatten().map(|lane| lane.bits));
    let mut target = shared.encode(Side::Target, after.1, target_arguments, unrolling)?;
    let source = shared.encode(Side::Source, before.1, source_arguments.clone(), unrolling)?;
    if let (Some(carrier), Some(exit)) = (result, target.exits.last_mut()) {
        exit.result = signature::unpack(carrier, &exit.result);
    }

    let (facts, is_defined) = (shared.facts()?, !source.undefined);
    let runs_on = source.runs_on | target.runs_on;
    // `is_defined` goes with each part, so that it cancels an equal `target.undefined` at once.
    let differs = (is_defined & target.undefined)
        | (is_defined & !refinement::refines(&shared, &source, &target)?);
    let is_bounded = search(&shared, facts, is_defined & runs_on)?.is_none();
    if !is_bounded && unrolling > DEEPEST_SEARCH {
        return Ok(None);
    }
    let failure = if is_bounded { differs | (is_defined & runs_on) } else { differs & !runs_on };
    Ok(match search(&shared, facts, failure)? {
        None => is_bounded.then_some(Proof::Proved),
        Some(finding) => {
            let (function, arguments) = (before.1, &source_arguments[..]);
            let witness = Witness { shared: &shared, function, arguments, behaviour: &source };
            Some(Proof::Suspect(witness.inputs(finding)?))
        }
    })
}
