//! Runs the source, plays the unknown functions that it calls, and notes all of it.
//!
//! An unknown function follows the trial's script only as far as every attribute in sight allows.
//! Doing less than it may can hide a difference, but never invents one.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ModRef, Module, Type, Value};

use super::carry::is_same;
use super::effects::{Effects, Escapes};
use super::event::{Allocation, Answer, Event, Snapshot, copies};
use super::execute::{Choosing, Launch, Meter, Outside, Run};
use super::library;
use super::pair::Pair;
use super::trial::{CallScript, Destination, Response, Trial};
use crate::bytes::{filled, width};
use crate::stop::{Outcome, undefined, unsupported};
use crate::{Byte, Call, Machine, Pointer, Reason, Reply, Val, World};

/// A callee that may end the program has done so by this call, so that endless loops are compared.
pub const LAST_CALL: usize = 100;

pub struct Record<'m> {
    pub run: Run<'m>,
    pub events: Vec<Event<'m>>,
    /// Why an optimiser may know better than this run.
    pub doubt: Option<String>,
}

pub fn record<'m>(
    pair: &Pair<'m>,
    trial: &Trial,
    choosing: Choosing,
    step_limit: u64,
    meter: &mut Meter,
) -> Record<'m> {
    let is_poisoning = matches!(choosing, Choosing::Poison { .. });
    let (events, escapes, doubt, calls, effects, epoch) = Default::default();
    let mut recorder =
        Recorder { pair, trial, is_poisoning, events, escapes, doubt, calls, effects, epoch };
    let run = Launch::of_source(pair, trial, choosing, step_limit).run(&mut recorder, meter);
    Record { run, events: recorder.events, doubt: recorder.doubt }
}

struct Recorder<'a, 'm> {
    pair: &'a Pair<'m>,
    trial: &'a Trial,
    is_poisoning: bool,
    events: Vec<Event<'m>>,
    escapes: Escapes,
    doubt: Option<String>,
    /// Including those that are no event.
    calls: usize,
    effects: usize,
    epoch: usize,
}

impl Outside for Recorder<'_, '_> {
    fn effects(&self) -> usize {
        self.effects
    }

    fn has_halted(&self) -> bool {
        self.events.last().is_some_and(|event| matches!(event.answer, Answer::Halt))
    }
}

impl World for Recorder<'_, '_> {
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply> {
        let unscripted = CallScript::default();
        let script = self.trial.calls.get(self.calls).unwrap_or(&unscripted);
        self.calls += 1;
        if let Some(result) = library::run(machine, call)? {
            return Ok(Reply::Return(result));
        }
        machine.spend(20 + self.trial.objects.len() as u64 + self.events.len() as u64 / 4)?;
        let mut event = self.observe(machine, call)?;
        event.answer = self.answer(machine, call, &event, &script.response)?;
        self.note_doubts(machine.module, call, &event);
        let is_settled = event.seen.is_empty()
            && event.copies.is_empty()
            && call.arguments.iter().all(Val::is_defined);
        if self.is_poisoning && !event.effects.memory.anywhere().writes() && !is_settled {
            return unsupported("a result that may depend on a choice");
        }
        let repeats = |old: &&Event| {
            (old.callee, &old.arguments, &old.copies, &old.seen)
                == (event.callee, &event.arguments, &event.copies, &event.seen)
                && (old.is_pure() && !event.effects.memory.anywhere().writes())
                && (old.sees_epoch(event.epoch) && old.result_type == event.result_type)
        };
        let repeated = self.events.iter().find(repeats).map(|old| old.answer.clone());
        let answer = repeated.clone().unwrap_or_else(|| event.answer.clone());
        if repeated.is_none() {
            self.write(machine, call, &mut event, script)?;
            self.escapes.add(call, &event.effects);
            self.effects += usize::from(!event.is_pure());
            self.epoch += usize::from(event.effects.writes_elsewhere());
            self.events.push(event);
        }
        Ok(match answer {
            Answer::Value(value) => Reply::Return(value),
            Answer::Argument(index) => Reply::Return(call.arguments[index].clone()),
            Answer::Fresh(pointer, _) => Reply::Return(Val::Pointer(pointer)),
            Answer::Unwind(exception) => Reply::Unwind(exception),
            Answer::Halt => return Err(Reason::Exit(0).into()),
        })
    }
}

impl<'m> Recorder<'_, 'm> {
    /// The event, as yet without an answer.
    fn observe(&self, machine: &mut Machine, call: &Call) -> Outcome<Event<'m>> {
        let module = self.pair.source.module;
        let site = module
            .body(call.caller)
            .and_then(|it| module.call(it, call.inst))
            .expect("a call")
            .site;
        let effects = Effects::of(&self.pair.source, machine, call)?;
        let [readable, writable] =
            [ModRef::READ, ModRef::WRITE].map(|it| self.within_reach(machine, call, &effects, it));
        let frame = call.thread.stack_objects();
        let mut event = Event {
            place: (call.caller, call.inst),
            callee: call.callee,
            site,
            attributes: call.attributes(module),
            effects,
            arguments: call.arguments.to_vec(),
            argument_types: call.argument_types.to_vec(),
            copies: copies(machine, call)?,
            seen: Vec::new(),
            reaches_frame: readable
                .iter()
                .chain(&writable)
                .any(|it| it.object.is_some_and(|id| frame.contains(&id))),
            epoch: self.epoch,
            result_type: call.result_type,
            answer: Answer::Halt,
            writes: Vec::new(),
        };
        let initialised = initialised(machine.module, call);
        for id in readable.into_iter().filter_map(|pointer| pointer.object) {
            let object = machine.memory.object(id).expect("a live object");
            let (address, mut bytes) = (object.address, object.bytes.clone());
            machine.spend(bytes.len() as u64 / 4)?;
            machine.memory.reserve(bytes.len() as u64)?;
            for &(start, size) in initialised.iter().filter(|it| it.0.object == Some(id)) {
                let range = bytes.iter_mut().skip(start.address.wrapping_sub(address) as usize);
                range.take(size as usize).for_each(|byte| *byte = Byte::POISON);
            }
            event.seen.push(Snapshot { id, address, bytes });
        }
        Ok(event)
    }

    fn within_reach(
        &self,
        machine: &Machine,
        call: &Call,
        effects: &Effects,
        access: ModRef,
    ) -> Vec<Pointer> {
        self.escapes.within_reach((self.pair, self.trial), &machine.memory, (call, effects), access)
    }

    fn note_doubts(&mut self, module: &Module, call: &Call, event: &Event) {
        let Some(callee) = call.callee.function() else { return };
        let (name, signature) = (self.pair.source.version.name(callee), module.signature(callee));
        let agree = |(&a, &b): (&Type, &Type)| is_same((module, a), (module, b));
        let fits = agree((&signature.result, &call.result_type))
            && signature.params.iter().zip(call.argument_types).all(agree)
            && (signature.varargs || signature.params.len() == call.arguments.len())
            && module
                .global(callee)
                .as_function()
                .is_some_and(|it| it.convention == call.site.convention);
        if !fits {
            self.doubt.get_or_insert_with(|| format!("the source calls {name} as another type"));
        }
        let is_suspect = |it: &Val| !it.is_defined() || *it == Val::Pointer(Pointer::NULL);
        if event.effects.is_library && call.arguments.iter().any(is_suspect) {
            self.doubt.get_or_insert_with(|| format!("{name} may be undefined on poison or null"));
        }
        let is_used = module.body(call.caller).is_some_and(|it| it.is_used(Value::Inst(call.inst)));
        if event.effects.is_library && is_used && matches!(event.answer, Answer::Value(_)) {
            self.doubt.get_or_insert_with(|| format!("what {name} returns is not modelled"));
        }
    }

    fn answer(
        &self,
        machine: &mut Machine,
        call: &Call,
        event: &Event,
        response: &Response,
    ) -> Outcome<Answer> {
        let (module, ty, effects) = (machine.module, call.result_type, &event.effects);
        // A callee that can read no state of its own may have to end as it did before.
        let is_repeated = !effects.reads_elsewhere()
            && effects.may_return
            && self.events.iter().any(|it| it.callee == event.callee);
        let response = if is_repeated && matches!(response, Response::Halt | Response::Unwind(_)) {
            &Response::Plain
        } else {
            response
        };
        let is_due =
            *response == Response::Halt || self.calls > LAST_CALL && effects.writes_elsewhere();
        match response {
            &Response::Unwind(exception) if effects.may_unwind => {
                return Ok(Answer::Unwind(exception));
            }
            _ if effects.may_not_return
                && (!effects.may_return || is_due && !effects.is_library) =>
            {
                return Ok(Answer::Halt);
            }
            _ if !effects.may_return => {
                return undefined("a noreturn function is called where all must return");
            }
            _ => {}
        }
        let has_type = |&index: &usize| call.argument_types.get(index) == Some(&ty);
        if let Some(index) = event.attributes.param_with(AttrKind::Returned).filter(has_type) {
            return Ok(Answer::Argument(index));
        }
        if let Some(allocation) = Allocation::of(machine, call)
            && *response != Response::Value(Val::Pointer(Pointer::NULL))
        {
            return Ok(Answer::Fresh(allocation.make(machine, ty)?, allocation));
        }
        let zero = filled(module, ty, &mut |ty| match module.types.address_space(ty) {
            Some(_) => Val::Pointer(Pointer::NULL),
            None => Val::int(width(module, ty), 0),
        })?;
        Ok(match response {
            Response::Value(value) if self.is_like(value, &zero) => Answer::Value(value.clone()),
            Response::Argument(index)
                if has_type(index) && may_return_argument(call, effects, *index) =>
            {
                Answer::Argument(*index)
            }
            _ => Answer::Value(zero),
        })
    }

    /// Whether a scripted value has the shape of another, and points only to the trial's objects.
    fn is_like(&self, value: &Val, other: &Val) -> bool {
        match (value, other) {
            (Val::List(a), Val::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| self.is_like(a, b))
            }
            (Val::Bits(a), Val::Bits(b)) => a.width() == b.width(),
            (Val::Pointer(a), Val::Pointer(_)) => {
                a.object.is_none_or(|id| self.trial.object(id).is_some())
            }
            _ => *value == Val::Poison && !matches!(other, Val::List(_)),
        }
    }

    /// Makes those of the script's writes that the callee may, after what `initializes` demands.
    fn write(
        &self,
        machine: &mut Machine,
        call: &Call,
        event: &mut Event,
        script: &CallScript,
    ) -> Outcome<()> {
        let mut writable = match event.answer {
            Answer::Halt => return Ok(()),
            _ if script.writes.is_empty() || event.effects.is_library => Vec::new(),
            _ => self.within_reach(machine, call, &event.effects, ModRef::WRITE),
        };
        if let Answer::Fresh(pointer, _) = event.answer {
            writable.push(pointer);
        }
        if !matches!(event.answer, Answer::Unwind(_)) {
            for (start, size) in initialised(machine.module, call) {
                machine.memory.write(start, size, false)?.fill(Byte::default());
                event.writes.push((start, vec![Byte::default(); size as usize]));
            }
        }
        for (destination, bytes) in &script.writes {
            let start = match *destination {
                Destination::At(pointer) => Some(pointer),
                Destination::Argument(index, offset) => call
                    .arguments
                    .get(index)
                    .and_then(|it| Some(it.pointers().first()?.offset(offset))),
            };
            let way = writable.iter().find(|way| start.is_some_and(|it| it.object == way.object));
            let Some(start) =
                start.zip(way).map(|(it, way)| Pointer { address: it.address, ..*way })
            else {
                continue;
            };
            if machine.memory.is_dereferenceable(start, bytes.len() as u64) {
                machine.spend(bytes.len() as u64 / 8)?;
                machine.memory.write(start, bytes.len() as u64, false)?.copy_from_slice(bytes);
                event.writes.push((start, bytes.clone()));
            }
        }
        Ok(())
    }
}

pub fn may_return_argument(call: &Call, effects: &Effects, index: usize) -> bool {
    let is_spared = call.arguments[index].objects().any(|id| effects.spared.contains(&id));
    effects.arguments[index].1.anywhere().is_all() && !effects.is_library && !is_spared
}

/// The start and the size of each range that the callee `initializes` in its caller's memory.
pub fn initialised(module: &Module, call: &Call) -> Vec<(Pointer, u64)> {
    let (attributes, mut ranges) = (call.attributes(module), Vec::new());
    for (index, argument) in call.arguments.iter().enumerate() {
        if let Val::Pointer(pointer) = argument
            && !attributes.param_has(index, AttrKind::ByVal)
        {
            let range =
                |&(low, high): &(i64, i64)| (pointer.offset(low as u64), high.abs_diff(low));
            ranges.extend(attributes.initializes(index).iter().map(range));
        }
    }
    ranges
}
