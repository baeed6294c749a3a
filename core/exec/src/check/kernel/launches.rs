//! Launches both sides on one input after another, and says what that shows.

use irpad_ir::{CastOp, Op};

use super::inputs::{Input, Inputs};
use super::outputs::{Output, mismatches, outputs};
use super::{explain, is_from_igc};
use crate::check::changes::{Change, changes};
use crate::check::pair::{Pair, Side};
use crate::check::verdict::Verdict;
use crate::host::{DIVERGENT_BARRIER, Given, Launched, Schedule, launch};
use crate::memory::Storage;
use crate::{Choice, Limits, Obstacle, Reason};

/// Of the budget, for each launch that is wanted. More are made while changed code has not run.
const STEPS_PER_LAUNCH: u64 = 140_000;
const MIN_LAUNCHES: u64 = 7;
const MAX_BYTES: u64 = 16 << 20;
const GENERIC_SPACE: u32 = 4;

enum Finding {
    Agrees,
    /// The source is undefined, or has a race.
    Undefined,
    Inconclusive(Obstacle),
    /// The two disagree, which may be allowed for this reason.
    Doubt(String),
    /// What each side does, and how much of each buffer that takes.
    Differs([String; 2], Vec<u64>),
}

struct Run<'m> {
    launched: Launched<'m>,
    outputs: Vec<Output>,
}

struct Launcher<'a> {
    pair: &'a Pair<'a>,
    inputs: Inputs<'a>,
    steps_left: u64,
    /// The changes that no agreeing launch has run yet, each with the index of its function's pair.
    unrun: Vec<(usize, Change)>,
}

pub fn run(pair: &Pair, budget: u64) -> Verdict {
    let callees = callee_pairs(pair);
    let pairs: Vec<_> = [pair].into_iter().chain(&callees).collect();
    let changed = |(at, pair): (usize, &&Pair)| changes(pair).into_iter().map(move |it| (at, it));
    let unrun = pairs.iter().enumerate().flat_map(changed).collect();
    let mut launcher = Launcher { pair, inputs: Inputs::new(pair), steps_left: budget, unrun };
    let wanted = (budget / STEPS_PER_LAUNCH).max(MIN_LAUNCHES);
    let (mut agreed, mut doubt, mut hindrance) = (0, None, None);
    for number in 0..4 * wanted {
        if launcher.steps_left == 0 || agreed >= wanted && launcher.unrun.is_empty() {
            break;
        }
        let is_large = number % 8 == 4 && !launcher.unrun.is_empty();
        let input = match launcher.inputs.nth(number, is_large).map_err(|it| *it) {
            Ok(input) => input,
            Err(reason) => return Verdict::Unknown(obstacle(&reason)),
        };
        match launcher.judge(&input) {
            Finding::Agrees => agreed += 1,
            Finding::Undefined => {}
            Finding::Inconclusive(obstacle) => hindrance = Some(obstacle),
            Finding::Doubt(why) => doubt = doubt.or(Some(Obstacle::Mismatch(why))),
            Finding::Differs(texts, extents) => {
                let given = (&launcher.inputs, &input);
                return Verdict::Differs(explain::counterexample(pair, given, &extents, texts));
            }
        }
    }
    let fruitless = (agreed == 0).then(|| hindrance.unwrap_or(Obstacle::NeverDefined));
    let unrun = || launcher.unrun.first().map(|(at, it)| Obstacle::NotRun(it.text(pairs[*at])));
    match doubt.or(fruitless).or_else(unrun) {
        Some(obstacle) => Verdict::Unknown(obstacle),
        None => {
            Verdict::Tested { inputs: agreed, obstacle: Obstacle::NotModelled("a launch".into()) }
        }
    }
}

/// The functions that the kernel calls on both sides.
fn callee_pairs<'a>(Pair { source, target, .. }: &Pair<'a>) -> Vec<Pair<'a>> {
    let pair = |&id: &_| {
        let partner =
            source.version.partner(id).filter(|it| target.summary.reached.contains(it))?;
        source.module.body(id).and(target.module.body(partner))?;
        Some(Pair::of_any_types((source.version, id), (target.version, partner)))
    };
    source.summary.reached[1..].iter().filter_map(pair).collect()
}

fn obstacle(reason: &Reason) -> Obstacle {
    match reason {
        Reason::Unsupported(what) => Obstacle::NotRunnable(what.clone()),
        Reason::OutOfSteps | Reason::OutOfMemory => Obstacle::TooLong,
        _ => Obstacle::NotRunnable("a way for a kernel to end the program".to_owned()),
    }
}

impl<'a> Launcher<'a> {
    fn judge(&mut self, input: &Input) -> Finding {
        let pair = self.pair;
        let source = self.launch(&pair.source, input, self.steps_left / 3);
        match source.launched.stop.as_ref().map(|it| &it.reason) {
            Some(Reason::Undefined(_)) => {
                if let Some((index, offset)) = source.launched.overrun() {
                    self.inputs.grow(index, offset);
                }
                return Finding::Undefined;
            }
            Some(reason) => return Finding::Inconclusive(obstacle(reason)),
            None if source.launched.watch.races.first.is_some() => return Finding::Undefined,
            None => {}
        }
        let mut target = self.launch(&pair.target, input, self.steps_left);
        let mut finding = self.weigh(input, &source, &target);
        // A read that races does harm only if its value is used, and one order may hide that.
        if matches!(finding, Finding::Agrees) && target.launched.watch.races.first.is_some() {
            target = self.launch(&pair.target, &reversed(input), self.steps_left);
            finding = self.weigh(input, &source, &target);
        }
        if matches!(finding, Finding::Agrees) {
            self.unrun.retain(|(_, change)| {
                let run = if change.is_source { &source } else { &target };
                !run.launched.watch.coverage.contains(&change.milestone)
            });
        }
        finding
    }

    fn launch(&mut self, side: &Side<'a>, input: &Input, steps: u64) -> Run<'a> {
        let limits = Limits { steps, bytes: MAX_BYTES };
        let mut launched =
            launch(side.module, side.function, &input.arguments, input.schedule, limits);
        let size = |it: &Given| if let Given::Buffer(bytes) = it { bytes.len() as u64 } else { 1 };
        let spent =
            steps - launched.machine.steps_left + input.arguments.iter().map(size).sum::<u64>() / 4;
        self.steps_left = self.steps_left.saturating_sub(spent.max(1));
        launched.machine.steps_left = MAX_BYTES;
        Run { outputs: outputs(self.pair, &self.inputs, side, &mut launched), launched }
    }

    fn weigh(&mut self, input: &Input, source: &Run, target: &Run) -> Finding {
        let (pair, module) = (self.pair, self.pair.source.module);
        let race = target.launched.watch.races.first;
        let (texts, rests_on_poison) = if let Some(stop) = &target.launched.stop {
            let Reason::Undefined(why) = &stop.reason else {
                return Finding::Inconclusive(obstacle(&stop.reason));
            };
            let place = stop.stack.first().map(|&it| explain::instruction(&pair.target, it));
            let [x, y, z] = target.launched.work_item.unwrap_or_default();
            let text = format!(
                "has undefined behaviour in work-item ({x}, {y}, {z}), at `{}`: {why}",
                place.unwrap_or_default()
            );
            let is_sure = why == DIVERGENT_BARRIER || race.is_some() || misses_its_object(target);
            (["returns".to_owned(), text], !is_sure)
        } else {
            let mut places = mismatches(pair, &source.outputs, &target.outputs);
            if !places.is_empty() {
                // What depends on the order of atomics, or on the address of an alloca, is free.
                let other = self.launch(&pair.source, &reversed(input), self.steps_left);
                if let Some(stop) = &other.launched.stop {
                    return Finding::Doubt(format!("in another order, {}", obstacle(&stop.reason)));
                }
                let free = mismatches(pair, &source.outputs, &other.outputs);
                places.retain(|it| !free.contains(it));
            }
            match places.iter().min_by_key(|it| it.holds_poison(module, &target.outputs)) {
                Some(place) => (
                    [source, target].map(|run| place.text(module, &run.outputs)),
                    place.holds_poison(module, &target.outputs),
                ),
                None if race.is_some_and(|it| it.iter().all(|it| it.is_write)) => {
                    (["has no race".to_owned(), "leaves either value".to_owned()], false)
                }
                None => return Finding::Agrees,
            }
        };
        if let Some(why) = self.excuse(input, source, target, rests_on_poison) {
            return Finding::Doubt(format!("the target {}, but {why}", texts[1]));
        }
        let [old, new] = texts;
        let new = race
            .map_or(new.clone(), |it| format!("{}, and {new}", explain::race(&pair.target, it)));
        let extents = [source, target].map(|run| &run.launched.watch.extents);
        Finding::Differs(
            [old, new],
            extents[0].iter().zip(extents[1]).map(|(a, b)| *a.max(b)).collect(),
        )
    }

    /// Why a mismatch may be allowed.
    fn excuse(
        &self,
        input: &Input,
        source: &Run,
        target: &Run,
        rests_on_poison: bool,
    ) -> Option<&'static str> {
        let (is_igc, (old, new)) = (is_from_igc(self.pair), (&source.launched, &target.launched));
        let chose =
            |kinds: [Choice; 2]| old.machine.choices.kinds.iter().any(|it| kinds.contains(it));
        // A step that computes no new float has left the rounding to the same instructions.
        let has_new_floats = !new.watch.floats.is_subset(&old.watch.floats);
        let may_round = chose([Choice::Rounding, Choice::NanPayload])
            || is_igc && (old.watch.has_divided_floats || !input.is_tame);
        let excuses = [
            (chose([Choice::Undef, Choice::Freeze]), "the outcome depends on undef or `freeze`"),
            (has_new_floats && may_round, "the source's floats may be rounded otherwise"),
            (is_igc && rests_on_poison, "IGC counts on Gen to define much that LangRef does not"),
            (
                is_igc && reads_generic_addresses(&self.pair.target),
                "the tags of generic pointers are not modelled",
            ),
        ];
        excuses.into_iter().find(|it| it.0).map(|it| it.1)
    }
}

fn reversed(input: &Input) -> Input {
    Input { schedule: Schedule { is_reversed: true, ..input.schedule }, ..input.clone() }
}

/// Whether the run stopped at an access beyond a buffer or a variable, whose bounds are known.
fn misses_its_object(run: &Run) -> bool {
    let memory = &run.launched.machine.memory;
    let object = memory.missed.and_then(|it| memory.object(it.pointer.object?));
    object.is_some_and(|it| it.storage != Storage::Private)
}

fn reads_generic_addresses(side: &Side) -> bool {
    let module = side.module;
    side.summary.reached.iter().filter_map(|&id| module.body(id)).any(|body| {
        let space = |value| module.types.address_space(module.type_of(body, value));
        body.all_insts().any(|inst| match body.op(inst) {
            Op::Cast(CastOp::PtrToInt) => space(body.operands(inst)[0]) == Some(GENERIC_SPACE),
            _ => space(inst.into()) == Some(GENERIC_SPACE) && body.op(inst).call_site().is_some(),
        })
    })
}
