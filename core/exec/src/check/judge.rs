//! What one trial shows. A mismatch is a difference only if no choice of the source gives
//! the target outcome.

use irpad_ir::attributes::{AttrKind, Position};
use irpad_ir::{ApInt, CastOp, GlobalId, Inst, Op, Value};
use rustc_hash::FxHashMap;

use super::aliasing::any_overlap;
use super::breaches::Conduct;
use super::changes::{Change, changes};
use super::choices::{is_enumerable, is_scripted, next_script, open_bit_count, uses_values_once};
use super::compare::Mismatch;
use super::event::Event;
use super::execute::{Choosing, Ending, Meter};
use super::pair::{Pair, Side};
use super::random::Random;
use super::record::{Record, record};
use super::replay::{Replay, replay};
use super::summary::Traits;
use super::trial::Trial;
use super::verdict::Liberty;
use crate::world::Choices;
use crate::{Choice, Obstacle, Reason, Val};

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
    Inconclusive(Obstacle),
    /// The runs disagreed, but that may be allowed.
    Doubt(Obstacle),
    Differs(Mismatch),
}

pub struct Judge<'a> {
    pub pair: &'a Pair<'a>,
    pub meter: Meter,
    /// For a run of the source.
    pub step_limit: u64,
    /// Try every choice of the target, and not just a few.
    is_thorough: bool,
    /// The solver has shown that no choice of the source matches the target on the next trial.
    pub is_refuted: bool,
    /// A difference that needs one of these does not count.
    pub excused: Vec<Liberty>,
    /// The changes that no agreeing trial has run yet.
    pub unrun: Vec<Change>,
    /// For each time that the source makes a convergent call at a place, where the target does.
    convergence: FxHashMap<(CallPlace, usize), Option<CallPlace>>,
}

type CallPlace = (GlobalId, Inst);

impl<'a> Judge<'a> {
    pub fn new(pair: &'a Pair<'a>, step_limit: u64) -> Self {
        let (meter, unrun, (excused, convergence)) =
            (Meter { left: 0 }, changes(pair), Default::default());
        Self {
            pair,
            meter,
            step_limit,
            is_thorough: false,
            is_refuted: false,
            excused,
            unrun,
            convergence,
        }
    }

    pub fn thoroughly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.is_thorough = true;
        let result = work(self);
        self.is_thorough = false;
        result
    }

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
        let (pair, run) = (self.pair, &source.run);
        let is_sure = is_enumerable(&run.machine.choices) && !run.observed.has_missed_memory;
        match run.reason() {
            Some(Reason::Undefined(_)) => Some(Finding::Undefined { is_sure }),
            Some(Reason::OutOfSteps | Reason::OutOfMemory) => Some(Finding::TooLong),
            Some(Reason::Unsupported(what)) => {
                Some(Finding::Inconclusive(Obstacle::NotRunnable(what.clone())))
            }
            _ => Conduct { pair, trial, side: &pair.source, run }
                .breach()
                .map(|_| Finding::Undefined { is_sure: false }),
        }
    }

    fn weigh(&mut self, trial: &Trial, source: &Record, target: &Replay) -> Finding {
        let Some(mismatch) = &target.mismatch else {
            let changed = self.changed_nan(trial, source, target);
            return changed.unwrap_or_else(|| self.agreement(source, target));
        };
        let spares_nans = !self.pair.source.summary.can_tell_nans_apart();
        let choices = &source.run.machine.choices;
        let choice =
            choices.kinds.iter().find(|&&kind| !(spares_nans && kind == Choice::NanPayload));
        let Some(&choice) = choice else { return self.confirm(trial, source, mismatch.clone()) };

        let script = &target.run.machine.choices.script;
        let blind = self.record(trial, Choosing::Poison { spares_nans });
        if self.discount(trial, &blind).is_none()
            && let Some(sure) = self.replay(trial, &blind, script).mismatch
        {
            // The first run's words are better, as they have values in place of poison.
            let source_text =
                if sure.target == mismatch.target { &mismatch.source } else { &sure.source };
            return self.confirm(trial, source, Mismatch { source: source_text.clone(), ..sure });
        }
        for guess in guesses(trial, choices, target) {
            if let Ok(finding) = self.attempt(trial, &guess, script) {
                return finding;
            }
        }
        // Several choices together may give what an undef result stands for.
        let gives_undef = matches!(&target.run.ending, Ending::Returned(it) if it.has_undef());
        match self.enumerate(trial, script, !gives_undef && uses_values_once(&self.pair.source)) {
            Ok(finding) => finding,
            Err(true) => self.confirm(trial, source, mismatch.clone()),
            Err(false) if self.is_refuted && is_scripted(choices) => {
                self.confirm(trial, source, mismatch.clone())
            }
            Err(false) => Finding::Doubt(Obstacle::Mismatch(format!(
                "the outcome depends on {}",
                choice_text(choice)
            ))),
        }
    }

    /// That the source made a NaN is no excuse for changing one that it only passed on.
    fn changed_nan(&mut self, trial: &Trial, source: &Record, target: &Replay) -> Option<Finding> {
        let blind = target
            .has_excused_nan
            .then(|| self.record(trial, Choosing::Poison { spares_nans: false }))?;
        if self.discount(trial, &blind).is_some() {
            return None;
        }
        let mismatch = self.replay(trial, &blind, &target.run.machine.choices.script).mismatch?;
        Some(self.confirm(trial, source, mismatch)).filter(|it| matches!(it, Finding::Differs(_)))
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
            None => Ok(self.agreement(&source, &target)),
            mismatch => Err((source, mismatch).into()),
        }
    }

    /// Tries every script for the source. Fails with whether all were surely refuted.
    /// `settles_undef` if one choice for each use of undef stands for all that follows from it.
    fn enumerate(
        &mut self,
        trial: &Trial,
        target: &[ApInt],
        settles_undef: bool,
    ) -> Result<Finding, bool> {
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
            is_refuted &= (is_enumerable(choices) || is_scripted(choices) && settles_undef)
                && !source.events.iter().any(Event::is_pure)
                && mismatch.is_some_and(|it| {
                    matches!(self.confirm(trial, &source, it), Finding::Differs(_))
                });
            script = next_script(choices).ok_or(is_refuted)?;
        }
        Err(false)
    }

    /// A mismatch that no choice explains is a difference, unless something unmodelled allows it.
    fn confirm(&self, trial: &Trial, source: &Record, mismatch: Mismatch) -> Finding {
        let (pair, run) = (self.pair, &source.run);
        let liberty = self.liberty(trial, source, &mismatch);
        if liberty.is_some_and(|it| self.excused.contains(&it)) {
            return Finding::Undefined { is_sure: false };
        }
        let may_be_separate = pair.source.summary.traits.contains(Traits::SEPARATES_ACCESSES)
            && any_overlap(run.observed.touches());
        let has_leaked =
            Conduct { pair, trial, side: &pair.source, run }.leaked_addresses().any(|it| !it.1)
                || converts_uncaptured_argument(&pair.source);
        let doubts = [
            mismatch.doubt.as_deref(),
            pair.doubt.as_deref(),
            source.doubt.as_deref(),
            may_be_separate.then_some("!invariant.group and access groups are not modelled"),
            has_leaked.then_some("the source looks at an address that it says it does not capture"),
        ];
        let doubt = doubts.into_iter().flatten().next().map(str::to_owned);
        match doubt {
            Some(why) => Finding::Doubt(Obstacle::Mismatch(why)),
            None => Finding::Differs(Mismatch { liberty, ..mismatch }),
        }
    }

    fn liberty(&self, trial: &Trial, source: &Record, mismatch: &Mismatch) -> Option<Liberty> {
        let (pair, machine) = (self.pair, &source.run.machine);
        let is_freed = |(index, argument): (usize, &Val)| {
            pair.source.attributes.dereferenceable_bytes(Position::Param(index), true) > 0
                && argument.objects().any(|id| machine.memory.object(id).is_none())
        };
        if trial.arguments.iter().any(Val::has_undef) {
            Some(Liberty::UndefInput)
        } else if machine.has_copied_poison
            && pair.target.summary.copy_count < pair.source.summary.copy_count
        {
            Some(Liberty::PoisonInMemory)
        } else {
            let is_it =
                mismatch.reads_freed_memory && trial.arguments.iter().enumerate().any(is_freed);
            is_it.then_some(Liberty::DereferenceableAfterFree)
        }
    }

    /// What a replay without a mismatch shows.
    fn agreement(&mut self, source: &Record, target: &Replay) -> Finding {
        let doubt = |why: &str| Finding::Doubt(Obstacle::Mismatch(why.to_owned()));
        match target.run.reason() {
            Some(Reason::OutOfSteps) if target.run.steps > target_limit(source) / 2 => {
                return doubt("the target did not end where the source did");
            }
            Some(Reason::OutOfSteps | Reason::OutOfMemory) => {
                return Finding::Inconclusive(Obstacle::TooLong);
            }
            Some(Reason::Unsupported(what)) => {
                return Finding::Doubt(Obstacle::NotRunnable(what.clone()));
            }
            _ if !self.keeps_convergence(source, target) => {
                return doubt(
                    "threads that make a convergent call together in the source may not in the target",
                );
            }
            _ => {}
        }
        let runs = [&target.run, &source.run];
        self.meter.spend(self.unrun.len() as u64 / 4);
        self.unrun.retain(|it| {
            !runs[usize::from(it.is_source)].observed.coverage.contains(&it.milestone)
        });
        let is_complete = !target.has_excused_nan
            && source.events.is_empty()
            && !source.run.observed.has_missed_memory;
        Finding::Agrees { is_complete }
    }

    /// Each trial stands for a thread. Those that meet at one call of the source must all make one
    /// call of the target, or all none.
    fn keeps_convergence(&mut self, source: &Record, target: &Replay) -> bool {
        let mut counts = FxHashMap::<CallPlace, usize>::default();
        let calls = source.events.iter().zip(&target.places);
        let mut convergent = calls.filter(|it| it.0.attributes.has(AttrKind::Convergent));
        // A run that is cut short need not have got to the calls that have no side effects.
        let is_whole = matches!(source.run.ending, Ending::Returned(_));
        convergent.all(|(event, &place)| {
            let count = counts.entry(event.place).or_default();
            *count += 1;
            place.is_none() && !is_whole
                || *self.convergence.entry((event.place, *count)).or_insert(place) == place
        })
    }
}

/// That breaks `captures` whatever the argument is, even poison.
fn converts_uncaptured_argument(side: &Side) -> bool {
    let body = side.module.body(side.function).expect("a defined function");
    let uncaptured =
        side.attributes.params().filter(|&at| side.attributes.captures(at).anywhere().is_empty());
    uncaptured
        .flat_map(|at| body.uses(Value::Param(at as u32)))
        .any(|it| body.op(it.user) == Op::Cast(CastOp::PtrToInt))
}

fn target_limit(source: &Record) -> u64 {
    source.run.steps.saturating_mul(TARGET_FACTOR).saturating_add(TARGET_ALLOWANCE)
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
        // Two reads of undef that differ.
        2 | 3 if target.open_bits.len() > 1 => {
            let turn = |(at, open): (usize, &ApInt)| {
                if (at as u64 + tries).is_multiple_of(2) {
                    open.clone()
                } else {
                    ApInt::zero(open.width())
                }
            };
            Some(target.open_bits.iter().enumerate().map(turn).collect())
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
        value.scalars().into_iter().filter_map(number).collect()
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
        Choice::ZeroSign => "the sign of a zero",
        Choice::NanPayload => "the payload of a NaN",
        Choice::Address => "where an allocation is placed",
        Choice::Rounding => "a result that need not be exact",
        Choice::Knowledge => "what an optimiser knows of a value",
    }
}
