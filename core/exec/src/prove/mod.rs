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
mod term;
#[cfg(test)]
mod tests;
mod undef;
mod witness;

use irpad_ir::{Block, GlobalId, Inst, Module};

use crate::{Inputs, Obstacle};
use attempt::{Encoded, Outcome, attempt};
use budget::{Budget, Result};
use encode::{Setting, Shared};
use pairing::Pairing;
use search::Inquiry;
use term::Terms;

/// How often a loop whose exit depends on the inputs is unrolled, in one attempt after another.
const UNROLLINGS: [u32; 3] = [4, 16, 64];
/// Further than this, it is worth solving only if that can end in a proof.
const DEEPEST_SEARCH: u32 = 16;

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
    /// The source's callees that are the same in the target, with all that they use.
    pub unchanged: &'a [GlobalId],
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
            unchanged: &[],
            hidden: &[],
            is_ever_defined: true,
        }
    }

    pub fn prove(self) -> Proof {
        self.decide().0
    }

    /// Also gives whether a suspect stands whatever the source chooses.
    pub fn decide(self) -> (Proof, bool) {
        self.by_each_means().unwrap_or_else(|obstacle| (Proof::Unknown(obstacle), false))
    }

    fn by_each_means(self) -> Result<(Proof, bool)> {
        if self.source.0.data_layout().text() != self.target.0.data_layout().text() {
            return Err(Obstacle::Incomparable(
                "the two modules have different data layouts".into(),
            ));
        }
        if let Some(name) = self.added_calls {
            return Err(Obstacle::IntendedChange(format!("adds calls of @{name}")));
        }
        let budget = Budget::new(self.budget);
        let pairing = Pairing::new([self.source, self.target], &budget)?;
        // A value that comes from an undef argument is a set, which no invariant describes.
        let cuts_loops = !pairing.loops.is_empty() && !self.has_undef_arguments;
        let is_proved = |setting| {
            budget
                .within_half(|budget| attempt(self, &pairing, setting, budget))
                .map(|it| matches!(it, Outcome::Proved))
        };
        // These can only prove, so each leaves something for the rest.
        let plain = Setting {
            cuts_loops,
            has_opaque_callees: !self.unchanged.is_empty(),
            ..Setting::unrolling(UNROLLINGS[0])
        };
        let inlining = Setting { has_opaque_callees: false, ..plain };
        for setting in [plain, inlining]
            .into_iter()
            .take(1 + usize::from(plain.has_opaque_callees))
            .filter(|it| !it.has_witnesses())
        {
            let first = is_proved(setting);
            if first == Ok(true)
                || first.is_ok()
                    && cuts_loops
                    && is_proved(Setting { has_ranges: true, ..setting }) == Ok(true)
            {
                return Ok((Proof::Proved, false));
            }
        }
        let mut proved_up_to = None;
        for unrolling in UNROLLINGS {
            match attempt(self, &pairing, Setting::unrolling(unrolling), &budget) {
                Ok(Outcome::Proved) => return Ok((Proof::Proved, false)),
                Ok(Outcome::Suspect(_))
                    if pairing.has_lost_allocas
                        && is_proved(Setting { lends_locals: true, ..plain }) == Ok(true) =>
                {
                    return Ok((Proof::Proved, false));
                }
                Ok(Outcome::Suspect(inputs)) => return Ok((Proof::Suspect(inputs), false)),
                Ok(Outcome::Refuted(inputs)) => return Ok((Proof::Suspect(inputs), true)),
                Ok(Outcome::Bounded | Outcome::Failed) => {
                    proved_up_to = Some(unrolling.min(DEEPEST_SEARCH))
                }
                Err(obstacle) => return Err(proved_up_to.map_or(obstacle, Obstacle::Loop)),
            }
        }
        Err(Obstacle::Loop(DEEPEST_SEARCH))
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
        let search =
            |condition| Inquiry::new(&encoded.shared, &encoded.source)?.search(&[condition]);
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
