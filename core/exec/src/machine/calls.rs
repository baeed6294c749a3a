//! Calls and returns.

use irpad_ir::attributes::{AttrKind, AttrList, AttrSets, Payload};
use irpad_ir::{Align, CallSite, ConstKind, Flags, GlobalId, Op, Type, Value};

use super::compute::poison_like;
use super::{Frame, Machine, Progress, Thread};
use crate::memory::Storage;
use crate::stop::{Outcome, undefined};
use crate::world::{Call, Callee, Reply, World};
use crate::{Basis, Pointer, Val};

impl<'m> Machine<'m> {
    pub(super) fn call(
        &mut self,
        thread: &mut Thread<'m>,
        world: &mut dyn World,
    ) -> Outcome<Option<Progress>> {
        let frame = thread.frames.last().expect("a caller");
        let (module, caller, body, inst) = (self.module, frame.function, frame.body, frame.inst);
        let call = module.call(body, inst).expect("a call");
        let (site, callee) = (call.site, self.callee(frame, call.callee)?);
        let lists = [&module.attributes[site.attributes], self.own_attributes(callee.function())];
        let argument_types: Vec<Type> =
            call.arguments.iter().map(|&value| module.type_of(body, value)).collect();
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for (index, (&argument, &ty)) in call.arguments.iter().zip(&argument_types).enumerate() {
            let value = self.operand(frame, argument)?;
            arguments.push(self.with_attributes(lists.map(|sets| sets.param(index)), ty, value)?);
        }

        if let Callee::Function(function) = callee {
            if module.body(function).is_some() {
                self.check_agreement(function, site, &argument_types)?;
                return self.enter(thread, function, arguments).map(|()| None);
            }
            if let Some(intrinsic) = self.intrinsic_named(function) {
                if module.global(function).value_type != site.signature {
                    return undefined("the call's type is not that of the intrinsic");
                }
                let given = (&arguments[..], &argument_types[..]);
                if let Some(value) = self.intrinsic(intrinsic, given, &mut thread.frames)? {
                    return self.return_to(thread, Some(function), value, world).map(|()| None);
                }
            }
        }
        let (arguments, argument_types, result_type) = (&arguments, &argument_types, body.ty(inst));
        let call =
            Call { thread, caller, inst, site, callee, arguments, argument_types, result_type };
        match world.call(self, &call)? {
            Reply::Return(value) => self.return_to(thread, callee.function(), value, world)?,
            Reply::Unwind(exception) => self.unwind(thread, exception, world)?,
            Reply::Pause => return Ok(Some(Progress::Paused)),
        }
        Ok(None)
    }

    pub(super) fn enter(
        &mut self,
        thread: &mut Thread<'m>,
        function: GlobalId,
        arguments: Vec<Val>,
    ) -> Outcome<()> {
        let module = self.module;
        let body = module.body(function).expect("a defined function");
        let (block, count) = (body.entry(), body.inst_ids().count());
        self.spend(count as u64 / 64)?;
        let bytes = self.frame_bytes(function, body);
        self.memory.reserve(bytes)?;
        let inst = body.insts(block).next().expect("a terminator");
        let values = vec![Val::Poison; count];
        let is_outermost = thread.frames.is_empty();
        thread.frames.push(Frame {
            function,
            body,
            block,
            inst,
            values,
            arguments,
            stack_objects: Vec::new(),
            argument_areas: Vec::new(),
        });

        let frame = thread.frames.last_mut().expect("the new frame");
        for (index, &ty) in module.signature(function).params.iter().enumerate() {
            let set = self.own_attributes(Some(function)).param(index);
            if is_outermost {
                let value = frame.arguments[index].map_scalars(&mut |scalar| match *scalar {
                    Val::Pointer(it) => {
                        Val::Pointer(Pointer { basis: Basis::argument(index), ..it })
                    }
                    _ => scalar.clone(),
                });
                frame.arguments[index] = self.with_attributes([set], ty, value)?;
            }
            if let Some(Payload::Type(held)) = module.attributes.get(set, AttrKind::ByVal) {
                let align = match module.attributes.get(set, AttrKind::Align) {
                    Some(Payload::Int(bytes)) => Align::new(bytes),
                    _ => module.abi_align(held),
                };
                let size = module.alloc_size(held).unwrap_or(0);
                let copy = self.push_object(frame, ty, size, align.unwrap_or(Align::ONE))?;
                let original = self.address(&frame.arguments[index], Align::ONE)?;
                self.copy(copy, original, size, false)?;
                frame.arguments[index] = Val::Pointer(copy);
            }
        }
        Ok(())
    }

    pub(super) fn leave(
        &mut self,
        thread: &mut Thread<'m>,
        world: &mut dyn World,
    ) -> Outcome<Option<Progress>> {
        let is_outermost = thread.frames.len() == 1;
        let frame = thread.frames.last().expect("a frame to leave");
        let function = frame.function;
        let mut value = match frame.body.operands(frame.inst) {
            &[result] => self.operand(frame, result)?,
            _ => Val::void(),
        };
        self.release(frame);
        if is_outermost {
            let ty = self.module.signature(function).result;
            value = self.returned(Some(function), AttrList::default(), ty, value)?;
            return Ok(Some(Progress::Returned(value)));
        }
        thread.frames.pop();
        self.return_to(thread, Some(function), value, world).map(|()| None)
    }

    /// Frees what a frame holds, as its function is left.
    pub(super) fn release(&mut self, frame: &Frame) {
        let objects = frame.stack_objects.iter().chain(&frame.argument_areas);
        objects.for_each(|&object| self.memory.free(object));
        let bytes = self.frame_bytes(frame.function, frame.body);
        self.memory.release(bytes);
    }

    /// Goes on after the running call, to which `callee` gave `value`.
    fn return_to(
        &mut self,
        thread: &mut Thread,
        callee: Option<GlobalId>,
        mut value: Val,
        world: &mut dyn World,
    ) -> Outcome<()> {
        let Thread { frames, operands, .. } = thread;
        let frame = frames.last_mut().expect("a caller");
        let (body, inst) = (frame.body, frame.inst);
        let call = self.module.call(body, inst).expect("a call");
        let limits = body.flags(inst) & (Flags::NNAN | Flags::NINF);
        for &argument in call.arguments.iter().filter(|_| !limits.is_empty()) {
            let (ty, given) = (self.module.type_of(body, argument), self.operand(frame, argument)?);
            // Lanes of an intrinsic, and lanes that are poison already, are left to the callee.
            if matches!(given, Val::Bits(_))
                && self.with_float_flags(limits, ty, given) == Val::Poison
            {
                value = poison_like(&value);
            }
        }
        let value = self.with_float_flags(body.flags(inst), body.ty(inst), value);
        self.note_accuracy(body, inst);
        let value = self.with_metadata(body, inst, value)?;
        let value = self.returned(callee, call.site.attributes, body.ty(inst), value)?;
        self.finish(frame, value, world);
        match (body.op(inst), call.targets) {
            (Op::Invoke(_), &[Value::Block(normal), _]) => {
                self.jump(frame, normal, operands, world)
            }
            _ => Ok(()),
        }
    }

    fn returned(
        &mut self,
        callee: Option<GlobalId>,
        at_call: AttrList,
        ty: Type,
        value: Val,
    ) -> Outcome<Val> {
        let lists = [&self.module.attributes[at_call], self.own_attributes(callee)];
        if lists.iter().any(|sets| self.module.attributes.has(sets.function, AttrKind::NoReturn)) {
            return undefined("a noreturn function returns");
        }
        self.with_attributes(lists.map(|sets| sets.result), ty, value)
    }

    fn callee(&mut self, frame: &Frame, callee: Value) -> Outcome<Callee> {
        if let Some(constant) = callee.as_const() {
            match self.module.constants[constant].kind {
                ConstKind::InlineAsm(_) => return Ok(Callee::InlineAsm(constant)),
                ConstKind::Global(id) if self.module.global(id).as_function().is_some() => {
                    return Ok(Callee::Function(id));
                }
                _ => {}
            }
        }
        let address = self.operand(frame, callee)?;
        match (self.code_at(&address), address) {
            (Some(Storage::Function(id)), _) => Ok(Callee::Function(id)),
            (_, Val::Pointer(pointer)) if pointer.address != 0 || self.null_is_valid() => {
                Ok(Callee::Address(pointer))
            }
            _ => undefined("it calls null, poison or undef"),
        }
    }

    /// C's calls without a prototype differ from their callees in no more than the `...`.
    fn check_agreement(
        &self,
        callee: GlobalId,
        site: &CallSite,
        argument_types: &[Type],
    ) -> Outcome<()> {
        let (module, types) = (self.module, &self.module.types);
        let (own, assumed) =
            (module.signature(callee), types.signature(site.signature).expect("a function type"));
        let agree = |a: Type, b: Type| {
            a == b
                || types.address_space(a).is_some_and(|space| types.address_space(b) == Some(space))
        };
        let is_count_right = argument_types.len() == own.params.len()
            || own.varargs && argument_types.len() > own.params.len();
        if !is_count_right
            || !agree(own.result, assumed.result)
            || !own.params.iter().zip(argument_types).all(|(&a, &b)| agree(a, b))
        {
            return undefined("the call's type is not that of the function that it calls");
        }
        if module
            .global(callee)
            .as_function()
            .is_some_and(|function| function.convention != site.convention)
        {
            return undefined("the call's convention is not that of the function that it calls");
        }
        Ok(())
    }

    fn own_attributes(&self, function: Option<GlobalId>) -> &'m AttrSets {
        let own = function.and_then(|id| self.module.global(id).as_function());
        &self.module.attributes[own.map(|it| it.attributes).unwrap_or_default()]
    }
}
