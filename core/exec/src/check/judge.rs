//! What one trial shows. A mismatch is a difference only if no choice of the source gives
//! the target outcome.

use irpad_ir::ApInt;

use super::choices::{is_enumerable, next_script, open_bit_count};
use super::compare::Mismatch;
use super::event::Event;
use super::execute::{Choosing, Ending, Meter};
use super::pair::Pair;
use super::promises::{Certainty, accesses_overlap, broken_promise};
use super::random::Random;
use super::record::{Record, record};
use super::replay::{Replay, replay};
use super::survey::Traits;
use super::trial::{Trial, scalars};
use crate::world::Choices;
use crate::{Choice, Reason, Val};

/// The most open bits whose every value is tried.
const ENUMERATED_BITS: u64 = 10;
/// The target may take this many times the source's steps, and these besides: an expansion
/// turns one division into a loop.
const TARGET_FACTOR: u64 = 64;
const TARGET_ALLOWANCE: u64 = 200_000;

#[derive(Debug)]
pub enum Finding {
    /// `is_complete` if that holds for all that the target may do on this input.
    Agrees {
        is_complete: bool,
    },
    /// The source is undefined. `is_sure` unless that may be a misjudgement.
    Undefined {
        is_sure: bool,
    },
    /// The source run did not end within its steps and its memory.
    TooLong,
    /// Nothing was shown, for this reason.
    Void(String),
    /// The runs disagreed, but that may be allowed.
    Doubt(String),
    Differs(Mismatch),
}

pub struct Judge<'a> {
    pub pair: &'a Pair<'a>,
    pub meter: Meter,
    /// For a run of the source.
    pub step_limit: u64,
    /// Try every choice of the target, and not just a few.
    pub is_thorough: bool,
}

impl<'a> Judge<'a> {
    pub fn judge(&mut self, trial: &Trial) -> Finding {
        let source = self.record(trial, Choosing::Script(&[]));
        if let Some(finding) = self.discount(trial, &source) {
            return finding;
        }
        let (mut script, mut tries, mut doubt) = (Vec::new(), 0, None);
        let mut is_complete = true;
        loop {
            let target = self.replay(trial, &source, &script);
            match self.weigh(trial, &source, &target) {
                Finding::Agrees { is_complete: is_exact } => is_complete &= is_exact,
                Finding::Doubt(why) => doubt = doubt.or(Some(why)),
                finding @ Finding::Differs(_) => return finding,
                finding => return doubt.map_or(finding, Finding::Doubt),
            }
            let choices = &target.run.machine.choices;
            is_complete &= is_enumerable(choices);
            tries += 1;
            let most_bits = if self.is_thorough { ENUMERATED_BITS } else { 3 };
            let next = if open_bit_count(choices) <= most_bits && tries <= 1 << most_bits {
                next_script(choices)
            } else {
                is_complete = false;
                sampled_script(trial, &source, choices, tries)
            };
            let Some(next) = next else {
                return doubt.map_or(Finding::Agrees { is_complete }, Finding::Doubt);
            };
            if self.meter.left == 0 {
                return doubt.map_or(Finding::Agrees { is_complete: false }, Finding::Doubt);
            }
            script = next;
        }
    }

    pub fn record(&mut self, trial: &Trial, choosing: Choosing) -> Record<'a> {
        record(self.pair, trial, choosing, self.step_limit, &mut self.meter)
    }

    fn replay(&mut self, trial: &Trial, source: &Record, script: &[ApInt]) -> Replay<'a> {
        let limit = target_limit(source).min(self.meter.left.max(2 * self.step_limit));
        replay(self.pair, trial, source, script, limit, &mut self.meter)
    }

    /// Why nothing can be learnt from this run of the source.
    fn discount(&self, trial: &Trial, source: &Record) -> Option<Finding> {
        let (side, run) = (&self.pair.source, &source.run);
        let is_stuck = matches!(run.ending, Ending::Endless)
            && side.survey.traits.contains(Traits::MUST_PROGRESS);
        match run.reason() {
            Some(Reason::Undefined(_)) => {
                Some(Finding::Undefined { is_sure: is_enumerable(&run.machine.choices) })
            }
            Some(Reason::OutOfSteps | Reason::OutOfMemory) => Some(Finding::TooLong),
            Some(Reason::Unsupported(what)) => {
                Some(Finding::Void(format!("the interpreter lacks {what}")))
            }
            _ if is_stuck
                || broken_promise(self.pair, trial, side, run, Certainty::Possible).is_some() =>
            {
                Some(Finding::Undefined { is_sure: false })
            }
            _ => None,
        }
    }

    fn weigh(&mut self, trial: &Trial, source: &Record, target: &Replay) -> Finding {
        let Some(mismatch) = &target.mismatch else { return agreement(source, target) };
        let spares_nans = !self.pair.source.survey.can_tell_nans_apart();
        let choices = &source.run.machine.choices;
        let choice =
            choices.kinds.iter().find(|&&kind| !(spares_nans && kind == Choice::NanPayload));
        let Some(&choice) = choice else { return self.confirm(source, mismatch.clone()) };

        let script = &target.run.machine.choices.script;
        let blind = self.record(trial, Choosing::Poison { spares_nans });
        if self.discount(trial, &blind).is_none()
            && let Some(sure) = self.replay(trial, &blind, script).mismatch
        {
            // The first run's words are better, as they have values in place of poison.
            let source_text =
                if sure.target == mismatch.target { &mismatch.source } else { &sure.source };
            return self.confirm(source, Mismatch { source: source_text.clone(), ..sure });
        }
        for guess in guesses(trial, choices, target) {
            if let Ok(finding) = self.attempt(trial, &guess, script) {
                return finding;
            }
        }
        match self.enumerate(trial, script) {
            Ok(finding) => finding,
            Err(true) => self.confirm(source, mismatch.clone()),
            Err(false) => Finding::Doubt(format!("the outcome depends on {}", choice_text(choice))),
        }
    }

    /// Tries one script for the source. Fails with its run and the mismatch that remains.
    fn attempt(
        &mut self,
        trial: &Trial,
        own: &[ApInt],
        target: &[ApInt],
    ) -> Result<Finding, Box<(Record<'a>, Option<Mismatch>)>> {
        let source = self.record(trial, Choosing::Script(own));
        match self.discount(trial, &source) {
            Some(finding @ Finding::Undefined { .. }) => return Ok(finding),
            Some(_) => return Err((source, None).into()),
            None => {}
        }
        let target = self.replay(trial, &source, target);
        match target.mismatch {
            None => Ok(agreement(&source, &target)),
            mismatch => Err((source, mismatch).into()),
        }
    }

    /// Tries every script for the source. Fails with whether all were surely refuted.
    fn enumerate(&mut self, trial: &Trial, target: &[ApInt]) -> Result<Finding, bool> {
        let (mut script, mut is_refuted) = (Vec::new(), true);
        for _ in 0..1 << ENUMERATED_BITS {
            let (source, mismatch) = match self.attempt(trial, &script, target) {
                Ok(finding) => return Ok(finding),
                Err(failure) => *failure,
            };
            let choices = &source.run.machine.choices;
            if open_bit_count(choices) > ENUMERATED_BITS || self.meter.left == 0 {
                break;
            }
            // The results of pure calls go by their order, which a choice may change.
            is_refuted &= is_enumerable(choices)
                && !source.events.iter().any(Event::is_pure)
                && mismatch
                    .is_some_and(|it| matches!(self.confirm(&source, it), Finding::Differs(_)));
            script = next_script(choices).ok_or(is_refuted)?;
        }
        Err(false)
    }

    /// A mismatch that no choice explains is a difference, unless something unmodelled allows it.
    fn confirm(&self, source: &Record, mismatch: Mismatch) -> Finding {
        let may_be_separate = self.pair.source.survey.traits.contains(Traits::SEPARATES_ACCESSES)
            && (accesses_overlap(&source.run)
                || source.events.iter().any(|it| !it.fills.is_empty()));
        let aliasing = may_be_separate.then(|| "aliasing metadata is not modelled".to_owned());
        match mismatch
            .doubt
            .as_ref()
            .or(self.pair.doubt.as_ref())
            .or(source.doubt.as_ref())
            .or(aliasing.as_ref())
        {
            Some(why) => Finding::Doubt(why.clone()),
            None => Finding::Differs(mismatch),
        }
    }
}

fn target_limit(source: &Record) -> u64 {
    source.run.steps.saturating_mul(TARGET_FACTOR).saturating_add(TARGET_ALLOWANCE)
}

/// What a replay without a mismatch shows.
fn agreement(source: &Record, target: &Replay) -> Finding {
    match target.run.reason() {
        Some(Reason::OutOfSteps) if target.run.steps > target_limit(source) / 2 => {
            Finding::Doubt("the target did not end where the source did".to_owned())
        }
        Some(Reason::OutOfSteps) => Finding::Void("the budget ran out".to_owned()),
        Some(Reason::OutOfMemory) => Finding::Void("the target needs too much memory".to_owned()),
        Some(Reason::Unsupported(what)) => Finding::Doubt(format!("the interpreter lacks {what}")),
        _ => Finding::Agrees { is_complete: !target.has_excused_nan && source.events.is_empty() },
    }
}

/// All ones, and then random bits unless the source has too many choices to match them.
fn sampled_script(
    trial: &Trial,
    source: &Record,
    target: &Choices,
    tries: u64,
) -> Option<Vec<ApInt>> {
    let mut random = Random::from_words([trial.seed]);
    match tries {
        1 => Some(target.open_bits.clone()),
        2 if open_bit_count(&source.run.machine.choices) <= 3 => {
            Some(target.open_bits.iter().map(|open| random.bits(open.width())).collect())
        }
        _ => None,
    }
}

/// Scripts for the source that are likely to give the target outcome: the target's own,
/// the lanes of its result, and each number in sight throughout.
fn guesses(trial: &Trial, source: &Choices, target: &Replay) -> Vec<Vec<ApInt>> {
    if source.open_bits.is_empty() {
        return Vec::new();
    }
    let numbers = |value: &Val| -> Vec<ApInt> {
        let number = |scalar: &Val| match scalar {
            Val::Bits(bits) => Some(bits.clone()),
            Val::Pointer(pointer) => Some(ApInt::new(64, pointer.address)),
            _ => None,
        };
        scalars(value).into_iter().filter_map(number).collect()
    };
    let result = if let Ending::Returned(result) = &target.run.ending {
        numbers(result)
    } else {
        Vec::new()
    };
    let in_sight = result.iter().cloned().chain(trial.arguments.iter().flat_map(numbers)).take(6);
    let uniform = in_sight.chain([ApInt::new(64, 1)]).map(|it| vec![it; source.open_bits.len()]);
    let own = [target.run.machine.choices.script.clone(), source.open_bits.clone(), result.clone()];
    own.into_iter().filter(|script| !script.is_empty()).chain(uniform).collect()
}

fn choice_text(choice: Choice) -> &'static str {
    match choice {
        Choice::Freeze => "what the source's freeze chooses",
        Choice::Undef => "what the source's undef is taken for",
        Choice::NanPayload => "the payload of a NaN",
        Choice::Address => "where an allocation is placed",
        Choice::Rounding => "a result that need not be exact",
        Choice::Knowledge => "what an optimiser knows of a value",
    }
}
