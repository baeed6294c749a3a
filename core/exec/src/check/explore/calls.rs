//! Decides what each unknown function does, and writes it into the trial's script.

use irpad_ir::attributes::{AttrKind, Position};
use irpad_ir::{ModRef, Op, Type};

use super::Explorer;
use super::values::Needs;
use crate::check::effects::Effects;
use crate::check::event::Allocation;
use crate::check::execute::Outside;
use crate::check::library;
use crate::check::record::{LAST_CALL, initialised, may_return_argument};
use crate::check::trial::{CallScript, Destination, Response};
use crate::stop::{Outcome, undefined};
use crate::world::Exception;
use crate::{Call, Machine, Pointer, Reason, Reply, Val, World};

/// Where the exceptions of unknown functions are. No object is.
const EXCEPTIONS: u64 = 0x40;

impl Outside for Explorer<'_> {
    fn effects(&self) -> usize {
        self.trial.calls.len()
    }

    fn has_halted(&self) -> bool {
        self.trial.calls.last().is_some_and(|call| call.response == Response::Halt)
    }

    fn provide(&mut self, machine: &mut Machine) -> bool {
        machine.missed_memory().is_some_and(|touch| self.supply(machine, touch) == Ok(true))
    }
}

impl World for Explorer<'_> {
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply> {
        if let Some(result) = library::run(machine, call)? {
            self.trial.calls.push(CallScript::default());
            return Ok(Reply::Return(result));
        }
        machine.spend(20 + self.trial.objects.len() as u64 + self.results.len() as u64 / 4)?;
        for (start, size) in initialised(machine.module, call) {
            if !machine.memory.require(start, size) {
                return undefined("the callee initializes memory that is not there");
            }
        }
        let effects = Effects::of(&self.pair.source, machine, call)?;
        let is_constant = effects.memory.anywhere().is_empty();
        let known = self
            .results
            .iter()
            .find(|it| is_constant && (it.0, &it.1[..]) == (call.callee, call.arguments));
        if let Some((.., result)) = known {
            self.trial.calls.push(CallScript::default());
            return Ok(Reply::Return(result.clone()));
        }
        self.decide_at((call.caller, call.inst.into()));
        let mut script =
            CallScript { response: self.respond(machine, call, &effects)?, writes: Vec::new() };
        let mut writable = self.escapes.within_reach(
            (self.pair, &self.trial),
            &machine.memory,
            (call, &effects),
            ModRef::WRITE,
        );
        let reply = match (&script.response, Allocation::of(machine, call)) {
            (Response::Value(value), _) => Some(Reply::Return(value.clone())),
            (&Response::Argument(index), _) => Some(Reply::Return(call.arguments[index].clone())),
            (&Response::Unwind(exception), _) => Some(Reply::Unwind(exception)),
            (Response::Plain, Some(allocation)) => {
                writable.push(allocation.make(machine, call.result_type)?);
                writable.last().map(|&fresh| Reply::Return(Val::Pointer(fresh)))
            }
            _ => None,
        };
        if reply.is_some() && !effects.is_library {
            script.writes = self.overwrite(machine, writable)?;
        }
        if let (true, Some(Reply::Return(result))) = (is_constant, &reply) {
            self.results.push((call.callee, call.arguments.to_vec(), result.clone()));
        }
        if effects.may_not_return && !effects.is_library {
            self.last_exit = Some(self.trial.calls.len());
        }
        self.trial.calls.push(script);
        self.escapes.add(call, &effects);
        self.place_new_buffers(machine)?;
        reply.ok_or_else(|| Reason::Exit(0).into())
    }
}

impl Explorer<'_> {
    fn respond(
        &mut self,
        machine: &mut Machine,
        call: &Call,
        effects: &Effects,
    ) -> Outcome<Response> {
        let (module, attributes) = (machine.module, call.attributes(machine.module));
        let is_invoked =
            module.body(call.caller).is_some_and(|it| matches!(it.op(call.inst), Op::Invoke(_)));
        let is_due = self.trial.calls.len() >= LAST_CALL && effects.writes_elsewhere();
        let rarity = if !effects.may_return {
            2
        } else if is_invoked {
            4
        } else {
            32
        };
        let may_unwind = effects.may_unwind && (is_invoked || !effects.is_library);
        if may_unwind
            && (self.random().one_in(rarity) || !effects.may_return && !effects.may_not_return)
        {
            return Ok(Response::Unwind(self.exception()));
        }
        let stops = !effects.is_library && (is_due || self.random().one_in(48));
        if effects.may_not_return && (stops || !effects.may_return) {
            return Ok(Response::Halt);
        }
        if !effects.may_return {
            return undefined("a noreturn function is called where all must return");
        }
        let has_type = |&index: &usize| call.argument_types.get(index) == Some(&call.result_type);
        if let Some(index) = attributes.param_with(AttrKind::Returned).filter(has_type) {
            return Ok(Response::Argument(index));
        }
        let needs = Needs::of_attributes(module, attributes, Position::Result);
        if Allocation::of(machine, call).is_some() {
            let fails = !needs.not_null && self.random().one_in(6);
            return Ok(if fails {
                Response::Value(Val::Pointer(Pointer::NULL))
            } else {
                Response::Plain
            });
        }
        let index = self.random().below(4 * call.arguments.len() as u64) as usize;
        if has_type(&index) && may_return_argument(call, effects, index) {
            return Ok(Response::Argument(index));
        }
        if call.result_type == Type::VOID {
            return Ok(Response::Value(Val::void()));
        }
        let value = self.value((call.caller, call.inst.into()), call.result_type, needs)?;
        self.place_new_buffers(machine)?;
        for pointer in value.pointers().into_iter().filter(|_| needs.bytes > 0) {
            if !machine.memory.require(pointer, needs.bytes) {
                self.supply(machine, machine.memory.missed.expect("it was just missed"))?;
            }
        }
        Ok(Response::Value(value))
    }

    /// Its type is one of the globals, which a `catch` may name, or none of them.
    fn exception(&mut self) -> Exception {
        let index = self.numbers.random.below(self.pair.globals.len() as u64 + 1) as usize;
        let named = self.trial.objects[..self.pair.globals.len()].get(index);
        let address = EXCEPTIONS + 16 * (self.trial.calls.len() as u64 % 4);
        Exception { address, type_info: named.map_or(1, |object| object.address) }
    }

    /// Makes some of the objects pending again. An alloca is nearly always there to be filled in.
    fn overwrite(
        &mut self,
        machine: &mut Machine,
        objects: Vec<Pointer>,
    ) -> Outcome<Vec<(Destination, Vec<crate::Byte>)>> {
        let mut writes = Vec::new();
        for (pointer, id) in objects.into_iter().filter_map(|it| Some((it, it.object?))) {
            let is_chosen = match self.trial.object(id) {
                Some(_) => self.style.callees_write && self.random().one_in(3),
                None => !self.random().one_in(8),
            };
            if let Some(object) = machine.memory.object_mut(id).filter(|_| is_chosen) {
                let size = object.bytes.len() as u64;
                object.bytes = self.pending(size);
                writes.push((
                    Destination::At(Pointer::new(Some(id), pointer.address)),
                    object.bytes.clone(),
                ));
                machine.spend(size / 8)?;
            }
        }
        Ok(writes)
    }
}
