//! One try at a proof, with one treatment of loops and callees.

use super::budget::{Budget, Result};
use super::choices::Side;
use super::encode::{Behaviour, Call, Induction, Setting, Shared};
use super::houdini::Houdini;
use super::invariants::Invariants;
use super::memory::Tags;
use super::pairing::Pairing;
use super::refinement::{self, Arguments};
use super::sat::Precision;
use super::search::Inquiry;
use super::signature::{self, Signature};
use super::sweep::Sweeper;
use super::term::Terms;
use super::witness::Witness;
use super::{Query, aliasing};
use crate::{Inputs, Obstacle};

/// Unrolled further than this, a loop is worth solving only if that can end in a proof.
pub const DEEPEST_SEARCH: u32 = 16;

pub enum Outcome {
    Proved,
    /// No difference shows before a loop goes round more often than it was unrolled.
    Bounded,
    /// In a way that no inputs need show.
    Failed,
    Suspect(Inputs),
    /// No choice of the source gives what the target may do on these inputs.
    Refuted(Inputs),
}

pub struct Encoded<'t> {
    pub shared: Shared<'t>,
    signature: Signature<'t>,
    pub source: Behaviour<'t>,
    pub target: Behaviour<'t>,
}

/// Encodes the two again and again, until the invariants of their loops hold.
pub fn attempt(
    query: Query,
    pairing: &Pairing,
    setting: Setting,
    budget: &Budget,
) -> Result<Outcome> {
    let mut kept = <(Invariants, Tags)>::default();
    // Sweeping waits until the slots have found their classes.
    let mut sweeps = !setting.cuts_loops();
    loop {
        let terms = Terms::new(budget.clone());
        kept.0.has_grown = false;
        let mut shared = Shared::new(&terms, query, setting, pairing, kept);
        if sweeps && !query.has_undef_arguments {
            shared.sweeper = Sweeper::new(&terms, budget.left() / 3);
        }
        let mut encoded = Encoded::new(shared)?;
        if !setting.cuts_loops() {
            return encoded.decide();
        }
        let mut invariants = std::mem::take(&mut encoded.shared.invariants);
        let mut houdini = Houdini::new(&encoded, &mut invariants);
        if !houdini.weaken_by_terms()? {
            let is_swept =
                std::mem::replace(&mut sweeps, true) || !encoded.shared.sweeper.is_needed;
            if !houdini.weaken_facts()? && is_swept && !houdini.split_classes()? {
                encoded.shared.invariants = invariants;
                return encoded.decide();
            } else if houdini.has_given_up {
                return Ok(Outcome::Failed);
            }
        }
        kept = (invariants, encoded.shared.tags);
    }
}

impl<'t> Encoded<'t> {
    pub fn new(mut shared: Shared<'t>) -> Result<Self> {
        let [before, after] = shared.functions;
        let signature = Signature::new(&mut shared, before, after)?;
        shared
            .choices
            .target_values
            .extend(signature.source_arguments.iter().flatten().map(|lane| lane.bits));
        let mut target = shared.encode(Side::Target, &signature.target_arguments)?;
        let source = shared.encode(Side::Source, &signature.source_arguments)?;
        if let (Some(carrier), Some(exit)) = (signature.result, &mut target.returns) {
            exit.values[0] = signature::unpack(carrier, &exit.values[0]);
        }
        Ok(Self { shared, signature, source, target })
    }

    pub fn witness(&self) -> Witness<'_, 't> {
        let Signature { source_arguments: arguments, undef_lanes, .. } = &self.signature;
        let (shared, function) = (&self.shared, self.shared.functions[Side::Source as usize]);
        Witness { shared, function, arguments, undef_lanes, behaviour: &self.source }
    }

    /// Whether the source has choices, and the terms say just what each function may do. They do so
    /// for integers, and calls that are matched by their arguments alone.
    fn has_exact_choices(&self) -> bool {
        let (sides, shared) = ([&self.source, &self.target], &self.shared);
        let is_plain = |call: &Call| {
            let is_alike = |it: &Call| {
                (&it.signature.interface, &it.signature.limits)
                    == (&call.signature.interface, &call.signature.limits)
            };
            call.is_event && sides.iter().all(|side| side.calls.iter().any(is_alike))
        };
        !shared.choices.open.is_empty()
            && !shared.is_approximate
            && !shared.has_floats
            && shared.objects.asked.is_empty()
            && shared.objects.locals().next().is_none()
            && sides.iter().all(|side| side.accesses.is_empty() && side.calls.iter().all(is_plain))
    }

    /// Supposes the invariants, and that each loop which the target lacks is in its last iteration.
    pub fn inquiry(&self) -> Inquiry<'_, 't> {
        let claims = self.shared.claims.iter().map(|it| it.holds);
        let is_finished = self.source.unfinished.iter().map(|&it| !it);
        Inquiry::new(&self.shared, &self.source, claims.chain(is_finished))
    }

    fn decide(&mut self) -> Result<Outcome> {
        let Self { shared, signature, source, target } = self;
        let (terms, setting, [before, after]) = (shared.terms, shared.setting, shared.functions);
        shared.check_alike([source, target])?;
        let arguments = Arguments {
            attributes: shared.source.attributes_of(before),
            lanes: &signature.source_arguments,
        };
        let mut failures = refinement::failures(shared, arguments, source, target)?;
        failures.extend(aliasing::uncovered(
            shared,
            shared.target.attributes_of(after),
            source,
            target,
        )?);
        failures.extend(aliasing::uninitialized(shared, &signature.target_arguments, target));
        failures.retain(|it| !it.is_never());
        if shared.undef.is_enabled {
            let failure =
                shared.undef.again(&mut shared.choices, terms.any(failures.iter().copied()))?;
            failures.push(failure);
        }

        let (shared, is_exact) = (&self.shared, setting.has_witnesses());
        let search = |failures: &[_]| self.inquiry().search(failures);
        if !shared.query.is_ever_defined && search(&[terms.bool(true)])?.is_none() {
            return Err(Obstacle::AlwaysUndefined);
        }
        let runs_on = terms.any(self.source.runs_on.iter().chain(&self.target.runs_on).copied());
        if setting.induction == Induction::Syntactic && !setting.knows_library {
            let mut inquiry = self.inquiry();
            for failure in [runs_on].into_iter().chain(failures) {
                if inquiry.solve_with(Precision::Rough, failure)?.is_some() {
                    return Ok(Outcome::Failed);
                }
            }
            return Ok(Outcome::Proved);
        }
        let is_bounded = search(&[runs_on])?.is_none();
        if is_bounded {
            failures.push(runs_on);
        } else if !is_exact || setting.unrolling > DEEPEST_SEARCH {
            return Ok(Outcome::Bounded);
        } else {
            failures.iter_mut().for_each(|it| *it &= !runs_on);
        }
        Ok(match search(&failures)? {
            None if is_bounded => Outcome::Proved,
            None => Outcome::Bounded,
            Some(_) if !is_exact => Outcome::Failed,
            // The source chooses one NaN and one sign of zero for all reads of an argument.
            Some(_) if shared.undef.is_enabled && shared.has_floats => {
                return Err(Obstacle::Choices);
            }
            Some(finding) if self.has_exact_choices() => {
                Outcome::Refuted(self.witness().as_found(finding)?)
            }
            Some(finding) => Outcome::Suspect(self.witness().tamed(finding)?),
        })
    }
}
