//! Exceptions, as the personalities that use `landingpad` handle them. A clause matches only the
//! very type that it names.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Inst, Op, Value};

use super::{Frame, Machine, Thread};
use crate::bytes::{filled, width};
use crate::stop::{Outcome, Reason, undefined, unsupported};
use crate::world::{Choice, Exception, World};
use crate::{Pointer, Val};

/// The selector of a pad that is entered only to clean up, and of one whose filter is broken.
const CLEANUP: u64 = 0;
const FILTERED: u64 = u64::MAX;

/// What `llvm.eh.typeid.for` gives. It is positive, and the same in any module.
pub fn type_id(type_info: u64) -> u64 {
    type_info % 0x7fff_ffff + 1
}

impl<'m> Machine<'m> {
    /// Passes an exception out of the running call, up to the first pad that takes it.
    pub(super) fn unwind(
        &mut self,
        thread: &mut Thread<'m>,
        exception: Exception,
        world: &mut dyn World,
    ) -> Outcome<()> {
        let module = self.module;
        loop {
            self.spend(1 + thread.exceptions.len() as u64 / 16)?;
            let is_outermost = thread.frames.len() == 1;
            let frame = thread.frames.last_mut().expect("a frame to unwind");
            let (body, inst) = (frame.body, frame.inst);
            if module.call_has(body, inst, AttrKind::NoUnwind) {
                return undefined("a nounwind call unwinds");
            }
            if let (Op::Invoke(_), Some(&Value::Block(pad))) =
                (body.op(inst), body.operands(inst).last())
            {
                let first = body.insts(pad).find(|&it| body.op(it) != Op::Phi).expect("a pad");
                if self.selector(frame, first, exception)?.is_some() {
                    thread.exceptions.retain(|older| older.address != exception.address);
                    thread.exceptions.push(exception);
                    return self.jump(frame, pad, &mut thread.operands, world);
                }
                // Inlining lets a pad get exceptions that it does not name.
                self.choices.note(Choice::Knowledge);
            }
            if module.attributes_of(frame.function).has(AttrKind::NoUnwind) {
                return undefined("a nounwind function unwinds");
            }
            self.release(frame);
            if is_outermost {
                return Err(Reason::Unwind(exception.address).into());
            }
            thread.frames.pop();
        }
    }

    pub(super) fn resume(&mut self, thread: &mut Thread<'m>, world: &mut dyn World) -> Outcome<()> {
        let frame = thread.frames.last().expect("a frame to leave");
        let value = self.operand(frame, frame.body.operands(frame.inst)[0])?;
        let named = value.pointers().first().map(|pointer| pointer.address);
        match thread.exceptions.iter().rfind(|it| Some(it.address) == named) {
            Some(&exception) => self.unwind(thread, exception, world),
            None => unsupported("a 'resume' of anything but an exception that was caught"),
        }
    }

    pub(super) fn landing_pad(
        &mut self,
        frame: &Frame,
        exception: Option<Exception>,
    ) -> Outcome<Val> {
        let (module, exception) = (self.module, exception.expect("only an exception leads here"));
        let selector = self.selector(frame, frame.inst, exception)?.expect("a pad that takes it");
        filled(module, frame.body.ty(frame.inst), &mut |ty| match module.types.address_space(ty) {
            Some(_) => Val::Pointer(Pointer::new(None, exception.address)),
            None => Val::int(width(module, ty), selector),
        })
    }

    /// `None` if the exception passes the pad by.
    fn selector(&mut self, frame: &Frame, pad: Inst, exception: Exception) -> Outcome<Option<u64>> {
        let Op::LandingPad { cleanup } = frame.body.op(pad) else {
            return unsupported(format!("the instruction '{}'", frame.body.op(pad).keyword()));
        };
        let matches = |it: &Pointer| it.address == 0 || it.address == exception.type_info;
        for &clause in frame.body.operands(pad) {
            match self.operand(frame, clause)? {
                Val::Pointer(caught) if matches(&caught) => {
                    return Ok(Some(type_id(caught.address)));
                }
                allowed @ Val::List(_) if !allowed.pointers().iter().any(matches) => {
                    return Ok(Some(FILTERED));
                }
                _ => {}
            }
        }
        Ok(cleanup.then_some(CLEANUP))
    }
}
