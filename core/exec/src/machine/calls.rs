//! Calls and returns.

use irpad_ir::attributes::{AttrKind, AttrList, AttrSets, Payload};
use irpad_ir::{Align, CallSite, ConstKind, GlobalId, Op, Type, Value};

use super::{Frame, Machine, Progress, Thread};
use crate::Val;
use crate::memory::Storage;
use crate::stop::{Outcome, undefined, unsupported};
use crate::world::{Call, Reply, World};

impl<'m> Machine<'m> {
    pub(super) fn call(
        &mut self,
        thread: &mut Thread<'m>,
        world: &mut dyn World,
    ) -> Outcome<Option<Progress>> {
        let frame = thread.frames.last_mut().expect("a caller");
        let (module, body, inst) = (self.module, frame.body, frame.inst);
        let call = module.call(body, inst).expect("a call");
        let callee = self.callee(frame, call.callee)?;
        let sets = &module.attributes[call.site.attributes];
        let argument_types: Vec<Type> =
            call.arguments.iter().map(|&value| module.type_of(body, value)).collect();
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for (index, (&argument, &ty)) in call.arguments.iter().zip(&argument_types).enumerate() {
            let value = self.operand(frame, argument)?;
            arguments.push(self.with_attributes(
                [sets.param(index), self.own_attributes(callee).param(index)],
                ty,
                value,
            )?);
        }

        if module.body(callee).is_some() {
            self.check_agreement(callee, call.site, &argument_types)?;
            return self.enter(thread, callee, arguments).map(|()| None);
        }
        let (result_type, signature) = (body.ty(inst), call.site.signature);
        let call = Call {
            caller: frame.function,
            inst,
            callee,
            arguments: &arguments,
            argument_types: &argument_types,
            result_type,
        };
        if let Some(intrinsic) = self.intrinsic_named(callee) {
            if module.global(callee).value_type != signature {
                return undefined("the call's type is not that of the intrinsic");
            }
            if let Some(value) = self.intrinsic(intrinsic, &call, &mut thread.frames)? {
                return self.resume(thread, callee, value, world).map(|()| None);
            }
        }
        let (value, progress) = match world.call(self, &call)? {
            Reply::Return(value) => (value, None),
            Reply::Pause(value) => (value, Some(Progress::Paused)),
        };
        self.resume(thread, callee, value, world)?;
        thread.paused_at = progress.is_some().then_some(inst);
        Ok(progress)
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
            let set = self.own_attributes(function).param(index);
            if is_outermost {
                let value = frame.arguments[index].clone();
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
        frame
            .stack_objects
            .iter()
            .chain(&frame.argument_areas)
            .for_each(|&object| self.memory.free(object));
        let bytes = self.frame_bytes(function, frame.body);
        self.memory.release(bytes);
        if is_outermost {
            let ty = self.module.signature(function).result;
            value = self.returned(function, AttrList::default(), ty, value)?;
            return Ok(Some(Progress::Returned(value)));
        }
        thread.frames.pop();
        self.resume(thread, function, value, world).map(|()| None)
    }

    /// Goes on after the running call, to which `callee` gave `value`.
    fn resume(
        &mut self,
        thread: &mut Thread,
        callee: GlobalId,
        value: Val,
        world: &mut dyn World,
    ) -> Outcome<()> {
        let Thread { frames, operands, .. } = thread;
        let frame = frames.last_mut().expect("a caller");
        let (body, inst) = (frame.body, frame.inst);
        let call = self.module.call(body, inst).expect("a call");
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
        callee: GlobalId,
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

    fn callee(&mut self, frame: &Frame, callee: Value) -> Outcome<GlobalId> {
        match callee.as_const().map(|constant| &self.module.constants[constant].kind) {
            Some(ConstKind::InlineAsm(_)) => return unsupported("inline assembly"),
            Some(&ConstKind::Global(id)) if self.module.global(id).as_function().is_some() => {
                return Ok(id);
            }
            _ => {}
        }
        let address = self.operand(frame, callee)?;
        match self.code_at(&address) {
            Some(Storage::Function(id)) => Ok(id),
            // The caller's own pointer may well be some function.
            Some(Storage::Input) => {
                unsupported("a call through a pointer that the function was given")
            }
            _ => undefined("it calls something that is not a function"),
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

    fn own_attributes(&self, function: GlobalId) -> &'m AttrSets {
        let list = self.module.global(function).as_function().map(|function| function.attributes);
        &self.module.attributes[list.unwrap_or_default()]
    }
}
