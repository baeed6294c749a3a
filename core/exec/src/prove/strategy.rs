//! Which attempts are made, in what order, and on how much of the budget.

use super::attempt::{DEEPEST_SEARCH, Outcome, attempt};
use super::budget::{Budget, Result};
use super::encode::{Induction, Setting};
use super::pairing::{LoopPair, Pairing};
use super::{Proof, Query};
use crate::Obstacle;

/// How often a loop whose exit depends on the inputs is unrolled, in one attempt after another.
const UNROLLINGS: [u32; 3] = [4, 16, 64];

struct Strategy<'a> {
    query: Query<'a>,
    pairing: Pairing,
    budget: Budget,
}

/// Also gives whether a suspect stands whatever the source chooses.
pub fn decide(query: Query) -> Result<(Proof, bool)> {
    if query.source.0.data_layout().text() != query.target.0.data_layout().text() {
        return Err(Obstacle::Incomparable("the two modules have different data layouts".into()));
    }
    if let Some(name) = query.added_calls {
        return Err(Obstacle::IntendedChange(format!("adds calls of @{name}")));
    }
    let budget = Budget::new(query.budget);
    let pairing = Pairing::new([query.source, query.target], &budget)?;
    let strategy = Strategy { query, pairing, budget };
    if strategy.proves_abstractly() { Ok((Proof::Proved, false)) } else { strategy.unroll() }
}

impl Strategy<'_> {
    fn inductions(&self) -> &'static [Induction] {
        let loops = &self.pairing.loops;
        // A value that comes from an undef argument is a set, which no invariant describes.
        if loops.is_empty() || self.query.has_undef_arguments {
            &[Induction::None]
        } else if loops.iter().any(LoopPair::needs_ranges) {
            &[Induction::Rough, Induction::Exact]
        } else {
            &[Induction::Syntactic, Induction::Rough, Induction::Exact]
        }
    }

    fn most_abstract(&self) -> Setting {
        Setting {
            induction: self.inductions()[0],
            has_opaque_callees: !self.query.opaque.is_empty(),
            knows_library: self.pairing.differs_in_library,
            ..Setting::unrolling(UNROLLINGS[0])
        }
    }

    /// Such a setting can only prove, so it leaves some of the budget to the rest.
    fn proves(&self, setting: Setting) -> Result<bool> {
        let quarters = match setting.induction {
            Induction::Syntactic | Induction::Rough => 3,
            Induction::None => 2,
            Induction::Exact => 1,
        };
        let run = || attempt(self.query, &self.pairing, setting, &self.budget);
        let outcome = self.budget.within(self.budget.left() / 4 * quarters, run)?;
        Ok(matches!(outcome, Outcome::Proved))
    }

    fn proves_abstractly(&self) -> bool {
        let first = self.most_abstract();
        let inlining =
            first.has_opaque_callees.then_some(Setting { has_opaque_callees: false, ..first });
        [first].into_iter().chain(inlining).filter(|it| !it.has_witnesses()).any(|setting| {
            let outcomes = self
                .inductions()
                .iter()
                .map(|&induction| self.proves(Setting { induction, ..setting }));
            outcomes.map_while(Result::ok).any(|is_proved| is_proved)
        })
    }

    /// By the ways in which two calls that are not alike may yet stand for each other.
    fn clears_suspicion(&self) -> bool {
        let (first, pairing) = (self.most_abstract(), &self.pairing);
        let proves = |setting| self.proves(setting) == Ok(true);
        pairing.has_lost_allocas && proves(Setting { lends_locals: true, ..first })
            || pairing.calls_library
                && !first.knows_library
                && proves(Setting { knows_library: true, ..first })
    }

    fn unroll(&self) -> Result<(Proof, bool)> {
        let mut proved_up_to = None;
        for unrolling in UNROLLINGS {
            let outcome =
                attempt(self.query, &self.pairing, Setting::unrolling(unrolling), &self.budget);
            return Ok(match outcome.map_err(|it| proved_up_to.map_or(it, Obstacle::Loop))? {
                Outcome::Proved => (Proof::Proved, false),
                Outcome::Suspect(_) | Outcome::Refuted(_) if self.clears_suspicion() => {
                    (Proof::Proved, false)
                }
                // Calls that only match by what they do would be suspect without undef too.
                Outcome::Suspect(_)
                    if self.query.has_undef_arguments && self.pairing.differs_in_library =>
                {
                    return Err(Obstacle::Choices);
                }
                Outcome::Suspect(inputs) => (Proof::Suspect(inputs), false),
                Outcome::Refuted(inputs) => (Proof::Suspect(inputs), true),
                Outcome::Bounded | Outcome::Failed => {
                    proved_up_to = Some(unrolling.min(DEEPEST_SEARCH));
                    continue;
                }
            });
        }
        Err(Obstacle::Loop(DEEPEST_SEARCH))
    }
}
