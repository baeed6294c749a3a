//! Spends one function's budget: a few tests, then the prover, then exhaustion or more tests.

use irpad_ir::ApInt;
use rustc_hash::FxHashSet;

use super::compare::Mismatch;
use super::execute::{Choosing, Meter};
use super::exhaust::{Exhaustion, exhaust};
use super::explain::counterexample;
use super::generate::generate;
use super::judge::{Finding, Judge};
use super::pair::Pair;
use super::rerun::Refutation;
use super::shrink::{fitted, shrink};
use super::trial::Trial;
use super::verdict::{Method, Verdict};
use crate::prove::{Proof, prove};
use crate::{Reason, Val};

/// Most differences show within these, and the prover is then spared.
const FIRST_TRIALS: u64 = 200;
/// Of the budget, for each further trial.
const STEPS_PER_TRIAL: u64 = 2_000;
/// A run that takes longer is given up, unless none has been shorter.
const SHORT_RUN: u64 = 5_000;
pub const TOO_LONG: &str = "the source ran out of steps or of memory";

pub fn verdict(pair: &Pair, budget: u64) -> (Verdict, Option<Refutation>) {
    let constants = [&pair.source, &pair.target].map(|side| &side.survey.constants[..]).concat();
    let mut search = Search {
        judge: Judge {
            pair,
            meter: Meter { left: budget / 8 },
            step_limit: SHORT_RUN,
            is_thorough: false,
        },
        budget,
        constants,
        next_seed: 0,
        seen: FxHashSet::default(),
        agreed: 0,
        doubt: None,
        hindrance: None,
    };
    match search.run() {
        Ok(verdict) => (verdict, None),
        Err(difference) => {
            let mut judge = search.judge;
            judge.meter.left = budget / 4;
            let (trial, mismatch) = shrink(&mut judge, *difference);
            let record = judge.record(&trial, Choosing::Script(&[]));
            let verdict = Verdict::Differs(counterexample(pair, &trial, &record, &mismatch));
            let step_limit = budget.max(judge.step_limit).saturating_mul(2);
            (verdict, Some(Refutation { trial, mismatch, step_limit }))
        }
    }
}

/// Ends the search.
type Difference = Box<(Trial, Mismatch)>;

struct Search<'a> {
    judge: Judge<'a>,
    budget: u64,
    constants: Vec<ApInt>,
    next_seed: u64,
    /// The arguments that have been counted, where they are the whole input.
    seen: FxHashSet<Vec<Val>>,
    agreed: u64,
    /// Why a mismatch was not taken for a difference.
    doubt: Option<String>,
    /// Why a run showed nothing.
    hindrance: Option<String>,
}

impl Search<'_> {
    fn run(&mut self) -> Result<Verdict, Difference> {
        let pair = self.judge.pair;
        self.test(FIRST_TRIALS)?;
        let [before, after] = [&pair.source, &pair.target].map(|side| (side.module, side.function));
        let proof = match pair.added_calls {
            Some(name) => Proof::Unknown(format!("the pass adds calls of @{name}")),
            None => prove(before, after, self.budget / 2),
        };
        self.judge.meter.left += self.budget / 8 * 3;
        let obstacle = match proof {
            Proof::Proved => return Ok(Verdict::Proved(Method::Solver)),
            Proof::Unknown(why) => why,
            Proof::Suspect(inputs) => {
                if let Some(trial) = Trial::from_inputs(pair, inputs) {
                    self.try_out(trial)?;
                }
                "the solver's counterexample did not hold when it was run".to_owned()
            }
        };
        if let Some(count) = self.exhaust()? {
            return Ok(Verdict::Proved(Method::Exhaustion(count)));
        }
        self.test(self.budget / STEPS_PER_TRIAL)?;
        Ok(match (self.doubt.take(), self.agreed) {
            (Some(why), _) => Verdict::Unknown(why),
            (None, 0) => Verdict::Unknown(self.hindrance.take().unwrap_or_else(|| {
                "the source was undefined on every input that was tried".to_owned()
            })),
            (None, inputs) => Verdict::Tested { inputs, obstacle },
        })
    }

    /// Runs at least one trial, whatever is left of the budget.
    fn test(&mut self, trials: u64) -> Result<(), Difference> {
        let pair = self.judge.pair;
        for done in 0..trials.max(1) {
            if done > 0 && self.judge.meter.left == 0 {
                break;
            }
            let seed = self.next_seed;
            self.next_seed += 1;
            let mut trial = match generate(pair, &self.constants, seed) {
                Ok(trial) => trial,
                Err(reason) => {
                    self.hindrance = Some(match *reason {
                        Reason::Unsupported(what) => format!("the interpreter lacks {what}"),
                        _ => "the inputs need too much memory".to_owned(),
                    });
                    self.judge.meter.spend(self.budget / FIRST_TRIALS);
                    continue;
                }
            };
            self.judge.meter.spend(trial.cost());
            // With no room to spare, any access that only the target makes is undefined.
            if seed % 4 == 3 && !trial.objects.is_empty() {
                let record = self.judge.record(&trial, Choosing::Script(&[]));
                trial = fitted(pair, &trial, &record, seed % 8 == 3);
            }
            self.try_out(trial)?;
        }
        Ok(())
    }

    fn try_out(&mut self, trial: Trial) -> Result<(), Difference> {
        let finding = self.judge.judge(&trial);
        self.tally(trial, finding)
    }

    fn tally(&mut self, trial: Trial, finding: Finding) -> Result<(), Difference> {
        match finding {
            Finding::Differs(mismatch) => return Err((trial, mismatch).into()),
            Finding::Agrees { .. } => {
                let has_more = trial.objects.iter().any(|object| object.bytes.is_some())
                    || self.judge.pair.source.survey.asks_the_world;
                self.agreed += u64::from(has_more || self.seen.insert(trial.arguments));
            }
            Finding::Undefined { .. } => {}
            Finding::TooLong => {
                self.hindrance = Some(TOO_LONG.to_owned());
                if self.agreed == 0 {
                    let longest = (self.judge.meter.left / 2).max(self.judge.step_limit);
                    self.judge.step_limit = self.judge.step_limit.saturating_mul(2).min(longest);
                }
            }
            Finding::Void(why) => self.hindrance = Some(why),
            Finding::Doubt(why) => self.doubt = self.doubt.take().or(Some(why)),
        }
        Ok(())
    }

    /// Leaves a quarter of the steps for testing, in case it does not get to the end.
    fn exhaust(&mut self) -> Result<Option<u64>, Difference> {
        let kept = self.judge.meter.left / 4;
        self.judge.meter.spend(kept);
        self.judge.is_thorough = true;
        let outcome = exhaust(&mut self.judge);
        self.judge.is_thorough = false;
        self.judge.meter.left += kept;
        match outcome {
            Some(Exhaustion::Complete(count)) => Ok(Some(count)),
            Some(Exhaustion::Stopped(trial, finding)) => self.tally(trial, finding).map(|()| None),
            None => Ok(None),
        }
    }
}
