//! Runs one side of a pair on a trial.

use irpad_ir::{ApInt, GlobalId, Op, Printer, Type};

use super::pair::{Pair, SharedGlobal, Side};
use super::trace::{Trace, Tracer};
use super::trial::Trial;
use crate::machine::{Place, ThreadState};
use crate::memory::{Memory, Storage};
use crate::stop::Outcome;
use crate::world::Touch;
use crate::{Byte, Choice, Limits, Machine, Progress, Reason, Stop, Thread, Val, World};

const MEMORY_LIMIT: u64 = 1 << 24;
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
    pub volatile: Vec<VolatileAccess>,
    pub steps: u64,
    /// Empty unless the pair is traced.
    pub trace: Trace,
}

pub struct VolatileAccess {
    pub touch: Touch,
    pub written: Vec<Byte>,
    /// The calls with side effects that came before it.
    pub calls_before: usize,
}

pub struct Launch<'a, 'm> {
    pub pair: &'a Pair<'m>,
    pub side: &'a Side<'m>,
    /// Which of a shared global's ids is this side's.
    pub own_id: fn(&SharedGlobal) -> Option<GlobalId>,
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

impl<'m> Launch<'_, 'm> {
    pub fn run(self, outside: &mut dyn Outside, meter: &mut Meter) -> Run<'m> {
        let module = self.side.module;
        // An allocation is made before it is paid for, so memory is bounded by the steps too.
        let given: u64 =
            self.trial.objects.iter().map(|it| it.size(self.pair).min(MEMORY_LIMIT) + 16).sum();
        let bytes = self.step_limit.saturating_mul(16).saturating_add(given).min(MEMORY_LIMIT);
        let mut machine = Machine::new(module, Limits { steps: u64::MAX, bytes });
        let placed = self.place_objects(&mut machine);
        // A machine's table of constants is as long as the module's.
        meter.spend(SETUP_STEPS + module.constants.ids().size_hint().0 as u64 / 16);
        meter.spend(u64::MAX - machine.steps_left);
        machine.steps_left = self.step_limit;
        if let Choosing::Script(script) = self.choosing {
            machine.choices.script = script.to_vec();
        }
        let (mut volatile, mut trace) = (Vec::new(), Trace::default());
        let (pair, trial, choosing) = (self.pair, self.trial, self.choosing);
        machine.observed = pair.is_traced;
        let ending = placed
            .map_err(|reason| Stop { reason: *reason, stack: Vec::new() })
            .and_then(|()| machine.start(self.side.function, self.arguments))
            .and_then(|thread| {
                let outside: &mut dyn Outside = if pair.is_traced {
                    let printer = Printer::new(module);
                    &mut Tracer { pair, trial, printer, outside, trace: &mut trace }
                } else {
                    outside
                };
                watch(&mut machine, thread, outside, choosing, &mut volatile)
            });
        let ending = match ending {
            Err(_) if outside.has_halted() => Ending::Halted,
            ending => ending.unwrap_or_else(Ending::Stopped),
        };
        let ran_out = matches!(&ending, Ending::Stopped(stop) if stop.reason == Reason::OutOfSteps);
        let steps = self.step_limit - if ran_out { 0 } else { machine.steps_left };
        meter.spend(steps);
        Run { machine, ending, volatile, steps, trace }
    }

    /// Both sides get the same objects with the same ids, including those that only one names.
    fn place_objects(&self, machine: &mut Machine) -> Outcome<()> {
        let (module, mut initialised) = (self.side.module, None);
        for (object, id) in self.trial.objects.iter().zip(self.trial.ids()) {
            let global = self.trial.global(self.pair, id).and_then(self.own_id);
            let (storage, size) = match global.map(|id| (id, module.global(id))) {
                Some((id, own)) if own.as_function().is_some() => (Storage::Function(id), 0),
                Some((id, own)) => {
                    (Storage::Global(id), module.alloc_size(own.value_type).unwrap_or(0))
                }
                None => (Storage::Input, object.size(self.pair)),
            };
            if size > MEMORY_LIMIT {
                return Err(Reason::OutOfMemory.into());
            }
            machine.spend(4 + size / 8)?;
            let mut bytes = object.bytes.clone().unwrap_or_default();
            bytes.resize(size as usize, Byte::default());
            let pointer = machine.memory.place(storage, object.address, bytes)?;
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
    pub fn touches(&self) -> &[Touch] {
        self.machine.memory.log.as_deref().unwrap_or_default()
    }

    pub fn stopped_in_a_call(&self) -> bool {
        let Ending::Stopped(stop) = &self.ending else { return false };
        let op = |&(function, inst)| Some(self.machine.module.body(function)?.op(inst));
        stop.stack.first().and_then(op).is_some_and(|op| op.call_site().is_some())
    }

    pub fn reason(&self) -> Option<&Reason> {
        if let Ending::Stopped(stop) = &self.ending { Some(&stop.reason) } else { None }
    }
}

fn watch<'m>(
    machine: &mut Machine<'m>,
    mut thread: Thread<'m>,
    outside: &mut dyn Outside,
    choosing: Choosing,
    volatile: &mut Vec<VolatileAccess>,
) -> Result<Ending, Stop> {
    machine.memory.log = Some(Vec::new());
    let (mut logged, mut cycles) = (0, CycleFinder::default());
    loop {
        let place = thread.place().expect("a thread that has not returned");
        if cycles.has_returned(machine, &thread, place, outside.effects() + volatile.len()) {
            return Ok(Ending::Endless);
        }
        let progress = machine.advance(&mut thread, outside);
        if let Choosing::Poison { spares_nans } = choosing {
            poison_what_was_chosen(machine, &mut thread, place, spares_nans)?;
        }
        let log = machine.memory.log.as_deref().unwrap_or_default();
        for &touch in log[logged..].iter().filter(|touch| touch.volatile) {
            let written = written_by(&machine.memory, touch).unwrap_or_default();
            volatile.push(VolatileAccess { touch, written, calls_before: outside.effects() });
        }
        logged = log.len();
        if let Some(Progress::Returned(value)) = progress? {
            return Ok(Ending::Returned(value));
        }
    }
}

fn written_by(memory: &Memory, touch: Touch) -> Option<Vec<Byte>> {
    let object = memory.object(touch.pointer.object.filter(|_| touch.is_write)?)?;
    Some(
        object.bytes[(touch.pointer.address - object.address) as usize..][..touch.size as usize]
            .to_vec(),
    )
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
            module.direct_callee(body, inst).and_then(|id| module.intrinsic(id)).is_some()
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

/// Brent's method: the state is saved at ever longer intervals, and compared a few times in each.
#[derive(Default)]
struct CycleFinder {
    steps: u64,
    saved: Option<(Place, usize, ThreadState, Memory)>,
    comparisons_left: u32,
}

impl CycleFinder {
    /// `effects` counts what the world has seen of the run.
    fn has_returned(
        &mut self,
        machine: &Machine,
        thread: &Thread,
        place: Place,
        effects: usize,
    ) -> bool {
        self.steps += 1;
        if self.steps >= 1 << 11 && self.steps.is_power_of_two() {
            self.saved = Some((place, effects, thread.state(), machine.memory.clone()));
            self.comparisons_left = 4;
            return false;
        }
        let Some((old_place, old_effects, state, memory)) = &self.saved else { return false };
        if self.comparisons_left == 0 || (place, effects) != (*old_place, *old_effects) {
            return false;
        }
        self.comparisons_left -= 1;
        *state == thread.state() && memory.holds_the_same(&machine.memory)
    }
}
