//! Proves that one function refines another, for all inputs. `docs/internals/prover.md` has the model.
//!
//! Both functions are [`encode`]d as [`term`]s over the same inputs. [`refinement`] relates the
//! two, and [`search`] asks the [`sat`] solver for inputs on which that fails.

#![expect(clippy::mutable_key_type, reason = "a term hashes only its index")]

mod aliasing;
mod attempt;
mod budget;
mod choices;
mod encode;
mod float;
mod houdini;
mod invariants;
mod memory;
mod pairing;
mod refinement;
mod rewrites;
mod sat;
mod scalar;
mod search;
mod shape;
mod signature;
mod strategy;
mod sweep;
mod term;
#[cfg(test)]
mod tests;
mod undef;
mod witness;

use irpad_ir::{Block, GlobalId, Inst, Module};

use crate::{Inputs, Obstacle};
use attempt::Encoded;
use budget::{Budget, Result};
use encode::{Setting, Shared};
use pairing::Pairing;
use term::Terms;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    Proved,
    /// Inputs on which the two may differ. Only a replay can tell, since the prover knows nothing
    /// about callees.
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
    /// Each byte of its caller's that the target accesses, the source must access too.
    pub adds_no_access: bool,
    /// The source's callees whose targets are known to refine them, and to add no access.
    pub opaque: &'a [GlobalId],
    /// The source's variables that no pointer from outside can point to.
    pub hidden: &'a [GlobalId],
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
            adds_no_access: false,
            opaque: &[],
            hidden: &[],
            is_ever_defined: true,
        }
    }

    pub fn prove(self) -> Proof {
        self.decide().0
    }

    /// Also gives whether a suspect stands whatever the source chooses.
    pub fn decide(self) -> (Proof, bool) {
        strategy::decide(self).unwrap_or_else(|obstacle| (Proof::Unknown(obstacle), false))
    }

    /// Whether any of these milestones, of the source or else the target, is reached where the source
    /// is defined.
    pub fn reach(self, milestones: &[(bool, (Inst, Option<Block>))]) -> Result<Reached> {
        let terms = Terms::new(Budget::new(self.budget));
        let pairing = Pairing::new([self.source, self.target], &terms.budget)?;
        let encoded = Encoded::new(Shared::new(
            &terms,
            self,
            Setting::unrolling(2),
            &pairing,
            Default::default(),
        ))?;
        let reach = |&(is_source, wanted)| {
            let side = if is_source { &encoded.source } else { &encoded.target };
            terms.any(side.milestones.iter().filter(|it| it.0 == wanted).map(|it| it.1))
        };
        let runs_on =
            terms.any(encoded.source.runs_on.iter().chain(&encoded.target.runs_on).copied());
        let search = |condition| encoded.inquiry().search(&[condition]);
        match search(terms.any(milestones.iter().map(reach)) & !runs_on)? {
            Some(finding) => encoded.witness().tamed(finding).map(Reached::By),
            None if search(runs_on)?.is_none() => Ok(Reached::Never),
            None => Err(Obstacle::Loop(2)),
        }
    }
}

pub enum Reached {
    By(Inputs),
    Never,
}
