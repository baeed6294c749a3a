//! Spends one function's budget: a few tests, then the prover, then exhaustion or more tests, and
//! last the same for undef arguments.

use irpad_ir::GlobalId;
use rustc_hash::FxHashSet;

use super::Options;
use super::changes::Change;
use super::compare::Mismatch;
use super::execute::{Choosing, Meter};
use super::exhaust::{Exhaustion, exhaust};
use super::explain::counterexample;
use super::explore::Fuzzer;
use super::judge::{Finding, Judge};
use super::pair::Pair;
use super::rerun::Refutation;
use super::shrink::shrink;
use super::trial::Trial;
use super::verdict::{Counterexample, Liberty, Method, Verdict};
use crate::prove::{Proof, Query, Reached};
use crate::{Inputs, Obstacle, Reason, Val};

/// Most differences show within these, and the prover is then spared.
const FIRST_TRIALS: u64 = 100;
/// Of the budget, for each further trial.
const STEPS_PER_TRIAL: u64 = 2_000;
/// A run that takes longer is given up, unless none has been shorter.
const SHORT_RUN: u64 = 5_000;
/// One trial in so many may be this much longer, since some faults wait for a late iteration.
const LONG_RUN_EVERY: u64 = 32;
const MAX_REACH_QUERIES: u64 = 6;

pub struct Outcome {
    pub verdict: Verdict,
    pub leaves_out_undef: bool,
    pub holds_in_any_caller: bool,
    /// One that was let through.
    pub liberty: Option<Counterexample>,
    pub refutation: Option<Refutation>,
}

/// Ends a search.
type Difference = Box<(Trial, Mismatch)>;

struct Search<'a> {
    judge: Judge<'a>,
    fuzzer: Fuzzer<'a>,
    budget: u64,
    /// The arguments that have been counted, where they are the whole input.
    seen: FxHashSet<Vec<Val>>,
    agreed: u64,
    hidden: Vec<GlobalId>,
    /// Why a mismatch was not taken for a difference.
    doubt: Option<Obstacle>,
    /// Why a run showed nothing.
    hindrance: Option<Obstacle>,
}

pub fn check(pair: &Pair, options: Options) -> Outcome {
    let (judge, fuzzer, seen) =
        (Judge::new(pair, SHORT_RUN), Fuzzer::new(pair), FxHashSet::default());
    let mut search = Search {
        judge,
        fuzzer,
        budget: options.budget,
        seen,
        agreed: 0,
        hidden: pair.globals.iter().filter(|it| it.is_hidden).filter_map(|it| it.source).collect(),
        doubt: None,
        hindrance: None,
    };
    // A difference that needs a liberty is set aside, and the search starts again without it.
    let mut set_aside = None;
    let mut verdict = loop {
        match search.run().map_err(|difference| search.refute(*difference)) {
            Ok(verdict) => break verdict,
            Err((example, refutation)) => match example.liberty {
                Some(liberty) => {
                    search.judge.excused.push(liberty);
                    set_aside.get_or_insert((example, refutation));
                }
                None => return Outcome::differs(example, refutation),
            },
        }
    };
    let mut leaves_out_undef = matches!(verdict, Verdict::Proved(_)) && may_be_given_undef(pair);
    if options.undef_input && may_be_given_undef(pair) && set_aside.is_none() {
        match search.try_undef(leaves_out_undef).map_err(|difference| search.refute(*difference)) {
            Ok(Some(Proof::Proved)) => leaves_out_undef = false,
            Ok(Some(Proof::Suspect(_))) if !options.allows_liberties => {
                (verdict, leaves_out_undef) = (Verdict::Unknown(Obstacle::UndefCandidate), false);
            }
            Ok(_) => {}
            Err((example, refutation)) if example.liberty.is_none() => {
                return Outcome::differs(example, refutation);
            }
            Err(found) => set_aside = Some(found),
        }
    }
    match set_aside {
        Some((example, refutation)) if !options.allows_liberties => {
            Outcome::differs(example, refutation)
        }
        _ => {
            let (liberty, refutation) = set_aside.unzip();
            let is_whole_proof =
                matches!(verdict, Verdict::Proved(_)) && !leaves_out_undef && liberty.is_none();
            let holds_in_any_caller = pair.is_called && is_whole_proof && search.adds_no_access();
            Outcome { verdict, leaves_out_undef, holds_in_any_caller, liberty, refutation }
        }
    }
}

impl Outcome {
    fn differs(example: Counterexample, refutation: Refutation) -> Self {
        Self {
            verdict: Verdict::Differs(example),
            leaves_out_undef: false,
            holds_in_any_caller: false,
            liberty: None,
            refutation: Some(refutation),
        }
    }
}

impl Search<'_> {
    fn run(&mut self) -> Result<Verdict, Difference> {
        self.judge.meter = Meter { left: self.budget / 16 };
        self.test(FIRST_TRIALS)?;
        let (proof, is_certain) = self.query(self.budget / 2).decide();
        self.judge.meter.left += self.budget / 16 * 7;
        let obstacle = match proof {
            Proof::Proved => return Ok(Verdict::Proved(Method::Solver)),
            Proof::Unknown(Obstacle::AlwaysUndefined) => {
                return Ok(Verdict::Unknown(Obstacle::AlwaysUndefined));
            }
            Proof::Unknown(obstacle) => obstacle,
            Proof::Suspect(inputs) => {
                self.try_inputs(inputs, is_certain).map(|()| Obstacle::Candidate)?
            }
        };
        if let Some(verdict) = self.exhaust()? {
            return Ok(verdict);
        }
        self.test(self.budget / STEPS_PER_TRIAL)?;
        self.reach_changes()?;
        let pair = self.judge.pair;
        let unrun = || Some(Obstacle::NotRun(self.judge.unrun.first()?.text(pair)));
        let fruitless =
            (self.agreed == 0).then(|| self.hindrance.take().unwrap_or(Obstacle::NeverDefined));
        let unexplained = (obstacle == Obstacle::Candidate).then_some(Obstacle::Candidate);
        let unchecked = || pair.added_claim().map(Obstacle::UncheckedClaim);
        Ok(
            match self.doubt.take().or(fruitless).or_else(unrun).or(unexplained).or_else(unchecked)
            {
                Some(obstacle) => Verdict::Unknown(obstacle),
                None => Verdict::Tested { inputs: self.agreed, obstacle },
            },
        )
    }

    /// Asks the solver for inputs that run the changes which no test has.
    fn reach_changes(&mut self) -> Result<(), Difference> {
        let pair = self.judge.pair;
        let is_own = |it: &Change| {
            it.milestone.0 == if it.is_source { pair.source.function } else { pair.target.function }
        };
        let mut wanted: Vec<Change> = self.judge.unrun.iter().copied().filter(is_own).collect();
        for _ in 0..MAX_REACH_QUERIES {
            let milestones: Vec<_> =
                wanted.iter().map(|it| (it.is_source, (it.milestone.1, it.milestone.2))).collect();
            let answer = (!wanted.is_empty())
                .then(|| self.query(self.budget / 4 / MAX_REACH_QUERIES).reach(&milestones));
            match answer {
                Some(Ok(Reached::By(inputs))) => {
                    self.judge.meter.left += self.budget / 256;
                    self.try_inputs(inputs, false)?;
                }
                Some(Ok(Reached::Never)) => self.judge.unrun.retain(|it| !is_own(it)),
                None | Some(Err(_)) => break,
            }
            let count = wanted.len();
            wanted = self.judge.unrun.iter().copied().filter(is_own).collect();
            if wanted.len() == count {
                break;
            }
        }
        Ok(())
    }

    /// With `has_proof`, also asks whether the proof holds for undef arguments.
    fn try_undef(&mut self, has_proof: bool) -> Result<Option<Proof>, Difference> {
        let answer = has_proof
            .then(|| Query { has_undef_arguments: true, ..self.query(self.budget / 8) }.decide());
        let (proof, is_certain) = answer.unzip();
        self.judge.meter = Meter { left: self.budget / 32 };
        self.fuzzer.has_undef = true;
        match &proof {
            Some(Proof::Proved) => return Ok(proof),
            Some(Proof::Suspect(inputs)) => {
                self.try_inputs(inputs.clone(), is_certain == Some(true))?
            }
            _ => {}
        }
        self.test(FIRST_TRIALS).map(|()| proof)
    }

    /// An access that is harmless in the function alone may break a caller's `noalias`, `memory` or `!tbaa`.
    fn adds_no_access(&self) -> bool {
        let has_undef_arguments = may_be_given_undef(self.judge.pair);
        let query =
            Query { adds_no_access: true, has_undef_arguments, ..self.query(self.budget / 2) };
        query.prove() == Proof::Proved
    }

    fn query(&self, budget: u64) -> Query<'_> {
        let pair = self.judge.pair;
        let [source, target] =
            [&pair.source, &pair.target].map(|side| (side.module, side.function));
        let copies_no_poison = self.judge.excused.contains(&Liberty::PoisonInMemory);
        let is_ever_defined = self.agreed > 0;
        Query {
            added_calls: pair.added_calls,
            copies_no_poison,
            is_ever_defined,
            opaque: &pair.opaque_callees,
            hidden: &self.hidden,
            ..Query::new(source, target, budget)
        }
    }

    fn refute(&mut self, difference: (Trial, Mismatch)) -> (Counterexample, Refutation) {
        let judge = &mut self.judge;
        judge.meter.left = self.budget / 4;
        let (trial, mismatch) = shrink(judge, difference);
        let record = judge.record(&trial, Choosing::Script(&[]));
        let example = counterexample(judge.pair, &trial, &record, &mismatch);
        (
            example,
            Refutation {
                trial,
                mismatch,
                step_limit: self.budget.max(judge.step_limit).saturating_mul(2),
            },
        )
    }

    /// Runs at least one trial, whatever is left of the budget.
    fn test(&mut self, trials: u64) -> Result<(), Difference> {
        for done in 0..trials.max(1) {
            if done > 0 && self.judge.meter.left == 0 {
                break;
            }
            let usual = self.judge.step_limit;
            if done % LONG_RUN_EVERY == LONG_RUN_EVERY - 1 && self.agreed > 0 {
                self.judge.step_limit =
                    usual.saturating_mul(LONG_RUN_EVERY).min(self.judge.meter.left / 4).max(usual);
            }
            let finding = match self
                .fuzzer
                .next(self.judge.step_limit, &mut self.judge.meter)
                .map_err(|it| *it)
            {
                Ok(trial) => Ok((self.judge.judge(&trial), trial)),
                Err(reason) => Err(reason),
            };
            match finding {
                Ok((finding, trial)) => self.tally(trial, finding)?,
                Err(Reason::Unsupported(what)) => {
                    self.hindrance = Some(Obstacle::NotRunnable(what))
                }
                Err(Reason::OutOfSteps | Reason::OutOfMemory) => {
                    self.judge.meter.spend(self.budget / STEPS_PER_TRIAL);
                    self.tally(Trial::default(), Finding::TooLong)?;
                }
                Err(_) => {}
            }
            if self.agreed > 0
                && self.judge.step_limit > usual
                && done % LONG_RUN_EVERY == LONG_RUN_EVERY - 1
            {
                self.judge.step_limit = usual;
            }
        }
        Ok(())
    }

    /// `is_certain` if the solver has ruled out every choice of the source.
    fn try_inputs(&mut self, inputs: Inputs, is_certain: bool) -> Result<(), Difference> {
        let Some(trial) = Trial::from_inputs(self.judge.pair, inputs) else { return Ok(()) };
        self.judge.is_refuted = is_certain;
        let finding = self.judge.thoroughly(|judge| judge.judge(&trial));
        self.judge.is_refuted = false;
        self.tally(trial, finding)
    }

    fn tally(&mut self, trial: Trial, finding: Finding) -> Result<(), Difference> {
        match finding {
            Finding::Differs(mismatch) => return Err((trial, mismatch).into()),
            Finding::Agrees { .. } => {
                let has_more = trial.objects.iter().any(|it| it.bytes.is_some())
                    || self.judge.pair.source.summary.asks_the_world;
                self.agreed += u64::from(has_more || self.seen.insert(trial.arguments));
            }
            Finding::Undefined { .. } => {}
            Finding::TooLong => {
                self.hindrance = Some(Obstacle::TooLong);
                if self.agreed == 0 {
                    let longest = (self.judge.meter.left / 3).max(self.judge.step_limit);
                    self.judge.step_limit = self.judge.step_limit.saturating_mul(2).min(longest);
                }
            }
            Finding::Inconclusive(obstacle) => self.hindrance = Some(obstacle),
            Finding::Doubt(obstacle) => self.doubt = self.doubt.take().or(Some(obstacle)),
        }
        Ok(())
    }

    /// Leaves a quarter of the steps for testing, in case it does not get to the end.
    fn exhaust(&mut self) -> Result<Option<Verdict>, Difference> {
        let kept = self.judge.meter.left / 4;
        self.judge.meter.spend(kept);
        let outcome = self.judge.thoroughly(exhaust);
        self.judge.meter.left += kept;
        Ok(match outcome {
            Some(Exhaustion::Complete(count)) => Some(Verdict::Proved(Method::Exhaustion(count))),
            Some(Exhaustion::AlwaysUndefined) => Some(Verdict::Unknown(Obstacle::AlwaysUndefined)),
            Some(Exhaustion::Stopped(trial, finding)) => {
                self.tally(trial, finding).map(|()| None)?
            }
            None => None,
        })
    }
}

/// Whether an argument that either side uses may be undef.
fn may_be_given_undef(pair: &Pair) -> bool {
    let attributes = pair.source.attributes;
    (0..pair.source.params().len()).any(|index| {
        let is_used = |side: &&super::pair::Side| {
            side.module
                .body(side.function)
                .is_some_and(|it| it.is_used(irpad_ir::Value::Param(index as u32)))
        };
        attributes.may_be_undef(index) && [&pair.source, &pair.target].iter().any(is_used)
    })
}
