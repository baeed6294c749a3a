//! Runs one side of a pair on a trial.

use irpad_ir::callee::LibFunc;
use irpad_ir::{ApInt, Op, Printer, Type};

use super::observe::Observations;
use super::pair::{Pair, Side};
use super::progress::CycleFinder;
use super::trace::{Trace, Tracer};
use super::trial::Trial;
use crate::machine::Place;
use crate::memory::Storage;
use crate::stop::Outcome;
use crate::{Byte, Choice, Limits, Machine, Progress, Reason, Stop, Thread, Val, World};

const MAX_BYTES: u64 = 1 << 24;
/// What it costs to set a run up, in steps.
const SETUP_STEPS: u64 = 100;

/// The steps that a part of the search may still take.
pub struct Meter {
    pub left: u64,
}

#[derive(Clone, Copy)]
pub enum Choosing<'a> {
    /// Takes these values where there is a choice, and then zeros.
    Script(&'a [ApInt]),
    /// Makes poison of whatever a choice affects. What is still defined at the end is the same for
    /// every choice.
    Poison { spares_nans: bool },
}

/// What stands in for the functions that have no body.
pub trait Outside: World {
    /// How many calls with side effects there have been.
    fn effects(&self) -> usize;
    /// Whether the last call ended the program.
    fn has_halted(&self) -> bool;
    /// Whether it has now put in place the memory that the last instruction missed.
    fn provide(&mut self, _machine: &mut Machine) -> bool {
        false
    }
}

#[derive(Debug)]
pub enum Ending {
    Returned(Val),
    /// An unknown function did not return.
    Halted,
    /// The run came back to a state that it had been in.
    Endless,
    Stopped(Stop),
}

pub struct Run<'m> {
    pub machine: Machine<'m>,
    pub ending: Ending,
    pub observed: Observations,
    pub steps: u64,
    /// Empty unless the pair is traced.
    pub trace: Trace,
}

pub struct Launch<'a, 'm> {
    pub pair: &'a Pair<'m>,
    pub side: &'a Side<'m>,
    pub trial: &'a Trial,
    pub arguments: Vec<Val>,
    pub choosing: Choosing<'a>,
    pub step_limit: u64,
}

impl Meter {
    pub fn spend(&mut self, steps: u64) {
        self.left = self.left.saturating_sub(steps);
    }
}

impl<'a, 'm> Launch<'a, 'm> {
    pub fn of_source(
        pair: &'a Pair<'m>,
        trial: &'a Trial,
        choosing: Choosing<'a>,
        step_limit: u64,
    ) -> Self {
        Self {
            pair,
            side: &pair.source,
            trial,
            arguments: trial.arguments.clone(),
            choosing,
            step_limit,
        }
    }

    pub fn run(self, outside: &mut dyn Outside, meter: &mut Meter) -> Run<'m> {
        let (pair, trial, module) = (self.pair, self.trial, self.side.module);
        // An allocation is made before it is paid for, so memory is bounded by the steps too.
        let given: u64 = trial.objects.iter().map(|it| it.size(pair).min(MAX_BYTES) + 16).sum();
        let bytes = self.step_limit.saturating_mul(16).saturating_add(given).min(MAX_BYTES);
        let mut machine = Machine::new(module, Limits { steps: u64::MAX, bytes });
        machine.memory.allocate_from(pair.stack_start());
        machine.shuffles_undef |= pair.shuffles_undef();
        let placed = self.place_objects(&mut machine);
        // A machine's table of constants is as long as the module's.
        meter.spend(SETUP_STEPS + module.constants.ids().size_hint().0 as u64 / 16);
        meter.spend(u64::MAX - machine.steps_left);
        machine.steps_left = self.step_limit;
        if let Choosing::Script(script) = self.choosing {
            machine.choices.script = script.to_vec();
        }
        let (mut observed, mut trace) = (Observations::default(), Trace::default());
        machine.observed = pair.is_traced;
        machine.memory.log = Some(Vec::new());
        let ending = placed
            .map_err(Stop::from)
            .and_then(|()| machine.start(self.side.function, self.arguments))
            .and_then(|thread| {
                let outside: &mut dyn Outside = if pair.is_traced {
                    let printer = Printer::new(module);
                    &mut Tracer { pair, trial, printer, outside, trace: &mut trace }
                } else {
                    outside
                };
                watch(&mut machine, thread, outside, self.choosing, &mut observed)
            });
        let ending = match ending {
            Err(_) if outside.has_halted() => Ending::Halted,
            ending => ending.unwrap_or_else(Ending::Stopped),
        };
        let ran_out = matches!(&ending, Ending::Stopped(stop) if stop.reason == Reason::OutOfSteps);
        let steps = self.step_limit - if ran_out { 0 } else { machine.steps_left };
        meter.spend(steps);
        Run { machine, ending, observed, steps, trace }
    }

    /// Both sides get the same objects with the same ids, including those that only one names.
    fn place_objects(&self, machine: &mut Machine) -> Outcome<()> {
        let (module, mut initialised) = (self.side.module, None);
        for (object, id) in self.trial.objects.iter().zip(self.trial.ids()) {
            let shared = self.trial.global(self.pair, id);
            let global =
                shared.and_then(|it| if self.side.is_source { it.source } else { it.target });
            let (storage, size) = match global.map(|id| (id, module.global(id))) {
                Some((id, own)) if own.as_function().is_some() => (Storage::Function(id), 0),
                Some((id, own)) => {
                    (Storage::Global(id), module.alloc_size(own.value_type).unwrap_or(0))
                }
                None => (Storage::Input, object.size(self.pair)),
            };
            if size > MAX_BYTES {
                return Err(Reason::OutOfMemory.into());
            }
            machine.spend(4 + size / 8)?;
            let mut bytes = object.bytes.clone().unwrap_or_default();
            bytes.resize(size as usize, Byte::default());
            machine.memory.has_pending |=
                bytes.first().is_some_and(|it| it.pending_number().is_some());
            let pointer = machine.memory.place_as(id, storage, object.address, bytes)?;
            machine.memory.expose(id);
            if let Some(placed) = machine.memory.object_mut(id) {
                placed.writable = object.is_writable;
            }
            match global {
                Some(global) if object.bytes.is_none() => {
                    machine.initialise_later(global, pointer);
                    initialised = Some(global);
                }
                Some(global) => machine.globals[global] = Some(pointer),
                None => {}
            }
        }
        initialised.map_or(Ok(()), |global| machine.global(global).map(drop))
    }
}

impl Run<'_> {
    pub fn stopped_in_a_call(&self) -> bool {
        let Ending::Stopped(stop) = &self.ending else { return false };
        let op = |&(function, inst)| Some(self.machine.module.body(function)?.op(inst));
        stop.stack.first().and_then(op).is_some_and(|op| op.call_site().is_some())
    }

    pub fn reason(&self) -> Option<&Reason> {
        if let Ending::Stopped(stop) = &self.ending { Some(&stop.reason) } else { None }
    }

    /// Whether control went back to the caller, which can then look at memory.
    pub fn came_back(&self) -> bool {
        matches!(self.ending, Ending::Returned(_))
            || matches!(self.reason(), Some(Reason::Unwind(_)))
    }
}

fn watch<'m>(
    machine: &mut Machine<'m>,
    mut thread: Thread<'m>,
    outside: &mut dyn Outside,
    choosing: Choosing,
    observed: &mut Observations,
) -> Result<Ending, Stop> {
    let mut cycles = CycleFinder::default();
    loop {
        let place @ (_, function, inst) = thread.place().expect("a thread that has not returned");
        let effects = outside.effects() + observed.ordered.len();
        if let Some(ending) = cycles.check(machine, &thread, place, effects) {
            return ending;
        }
        let op = machine.module.body(function).expect("a function that is running").op(inst);
        let calls_before = outside.effects();
        machine.memory.missed = None;
        let progress = machine.advance(&mut thread, outside);
        // An address that strays is poison; anything else that misses memory stops where it is.
        let can_repeat = match progress {
            Ok(_) => matches!(op, Op::Gep { .. }),
            Err(_) => {
                op != Op::Ret && thread.place() == Some(place) && outside.effects() == calls_before
            }
        };
        if can_repeat && machine.memory.missed.is_some() && outside.provide(machine) {
            thread.go_back_to(inst);
            continue;
        }
        observed.note(machine, &thread, place, calls_before);
        if let Choosing::Poison { spares_nans } = choosing {
            poison_what_was_chosen(machine, &mut thread, place, spares_nans)?;
        }
        if let Some(Progress::Returned(value)) = progress? {
            return Ok(Ending::Returned(value));
        }
    }
}

/// Fails if the instruction at `place` made a choice that may have affected more than its value.
fn poison_what_was_chosen(
    machine: &mut Machine,
    thread: &mut Thread,
    (_, function, inst): Place,
    spares_nans: bool,
) -> Result<(), Stop> {
    let kinds = std::mem::take(&mut machine.choices.kinds);
    if kinds.iter().all(|&kind| spares_nans && kind == Choice::NanPayload) {
        machine.choices.kinds = kinds;
        return Ok(());
    }
    let module = machine.module;
    let body = module.body(function).expect("a function that is running");
    let has_only_a_value = match body.op(inst) {
        Op::Call(_) => {
            use LibFunc::{Bcmp, Memcmp, Strcmp, Strncmp};
            module.intrinsic_call(body, inst).is_some()
                && module.effects(body, inst).memory().is_empty()
                || matches!(
                    module.view(function).lib_func(inst),
                    Some(Bcmp | Memcmp | Strcmp | Strncmp)
                )
        }
        Op::AtomicRmw(..) | Op::CmpXchg { .. } => false,
        op => !op.is_terminator(),
    };
    if !has_only_a_value || body.ty(inst) == Type::VOID {
        let reason = Reason::Unsupported("a choice with side effects".to_owned());
        return Err(Stop { reason, stack: Vec::new() });
    }
    thread.poison(inst);
    Ok(())
}
