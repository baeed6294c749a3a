//! The intrinsics that work on memory, the stack and pointers.

use irpad_ir::Intrinsic::{self, *};
use irpad_ir::{Access, Align, Body, CastOp, Op, Value};

use super::Application;
use crate::machine::access::BYTES_PER_STEP;
use crate::machine::{Frame, Machine};
use crate::memory::Storage;
use crate::stop::{Outcome, undefined, unsupported};
use crate::world::Choice;
use crate::{Byte, Pointer, Val};

impl Machine<'_> {
    pub(super) fn memory_intrinsic(
        &mut self,
        application: Application,
        frames: &mut [Frame],
    ) -> Outcome<Option<Val>> {
        let Application { intrinsic, arguments, .. } = application;
        let frame = frames.last_mut().expect("a caller");
        match (intrinsic, arguments) {
            (
                Memcpy
                | MemcpyInline
                | MemcpyElementUnorderedAtomic
                | Memmove
                | MemmoveElementUnorderedAtomic
                | Memset
                | MemsetInline
                | MemsetElementUnorderedAtomic,
                _,
            ) => self.transfer(intrinsic, arguments)?,
            (LifetimeStart, [.., pointer]) => self.mark_lifetime(pointer, true)?,
            (LifetimeEnd, [.., pointer]) => self.mark_lifetime(pointer, false)?,
            (VaStart, [list]) => {
                let list = self.address(list, Align::ONE)?;
                self.start_arguments(list, frames)?;
            }
            (VaCopy, [to, from]) => {
                let (to, from) = (self.address(to, Align::ONE)?, self.address(from, Align::ONE)?);
                self.copy_arguments(to, from)?;
            }
            // The saved state is the number of the frame's objects, made to look like an address.
            (Stacksave, _) => {
                let (module, body) = (self.module, frame.body);
                let restores = |user| module.intrinsic_call(body, user) == Some(Stackrestore);
                if !body.uses(frame.inst.into()).all(|it| restores(it.user)) {
                    self.choices.note(Choice::Address);
                }
                let address = frame.stack_objects.len() as u64 + 1;
                return Ok(Some(Val::Pointer(Pointer::new(None, address))));
            }
            (Stackrestore, [saved]) => {
                let kept = self.address(saved, Align::ONE)?.address.wrapping_sub(1);
                if kept > frame.stack_objects.len() as u64 {
                    return undefined("it restores a state that the stack does not have");
                }
                frame
                    .stack_objects
                    .drain(kept as usize..)
                    .for_each(|object| self.memory.free(object));
            }
            (Ptrmask, [pointers, masks]) => {
                return self
                    .lanewise(
                        [pointers, masks],
                        &|machine, [p, m]| Ok(machine.masked_pointer(p, m)),
                    )
                    .map(Some);
            }
            (
                MaskedLoad | MaskedGather | MaskedExpandload | MaskedStore | MaskedScatter
                | MaskedCompressstore,
                _,
            ) => {
                return self.masked(application).map(Some);
            }
            _ => return Ok(None),
        }
        Ok(Some(Val::void()))
    }

    fn transfer(&mut self, intrinsic: Intrinsic, arguments: &[Val]) -> Outcome<()> {
        let Some(size) = self.settle(&arguments[2]) else {
            return undefined("its length is poison");
        };
        let (size, volatile) =
            (size.to_u64().unwrap_or(u64::MAX), arguments.last() == Some(&Val::bool(true)));
        if size == 0 {
            return Ok(());
        }
        // Before LLVM 7 the alignment was an argument.
        let align = if let [_, _, _, align, _] = arguments { alignment(align) } else { Align::ONE };
        let to = self.address(&arguments[0], align)?;
        if let Memset | MemsetInline | MemsetElementUnorderedAtomic = intrinsic {
            return self.fill(to, &arguments[1], size, volatile);
        }
        let from = self.address(&arguments[1], align)?;
        match intrinsic {
            Memmove | MemmoveElementUnorderedAtomic => self.copy(to, from, size, volatile),
            _ => self.copy_apart(to, from, size, volatile),
        }
    }

    /// Whether the running alloca is dead until a `llvm.lifetime.start`.
    pub(in crate::machine) fn waits_for_start(&mut self, frame: &Frame) -> bool {
        let (module, body) = (self.module, frame.body);
        let users =
            |body: &Body, value: Value| body.uses(value).map(|it| it.user).collect::<Vec<_>>();
        *self.starts_dead.entry((frame.function, frame.inst)).or_insert_with(|| {
            let mut all = users(body, frame.inst.into());
            let casts = all.iter().filter(|&&user| body.op(user) == Op::Cast(CastOp::Bitcast));
            all.extend(casts.flat_map(|&cast| users(body, cast.into())).collect::<Vec<_>>());
            let callees = all.into_iter().filter_map(|user| module.direct_callee(body, user));
            callees.into_iter().any(|callee| module.intrinsic(callee) == Some(LifetimeStart))
        })
    }

    /// Before LLVM 22 a marker could name other memory than a whole alloca, and only spoiled it.
    pub(in crate::machine) fn mark_lifetime(&mut self, pointer: &Val, starts: bool) -> Outcome<()> {
        let Val::Pointer(pointer) = *pointer else { return Ok(()) };
        let object = self.memory.provenance(pointer).and_then(|id| self.memory.object_mut(id));
        let object = object.filter(|it| it.writable && it.storage != Storage::Private);
        let Some(object) = object else { return Ok(()) };
        let is_marked = object.storage == Storage::Stack && object.address == pointer.address;
        if is_marked {
            object.alive = starts;
        }
        object.bytes.fill(if is_marked && starts { Byte::UNDEF } else { Byte::POISON });
        let size = object.bytes.len() as u64;
        self.spend(size / BYTES_PER_STEP)
    }

    fn masked_pointer(&mut self, pointer: &Val, mask: &Val) -> Val {
        let Some(mask) = self.settle(mask) else { return Val::Poison };
        let pointer = match pointer {
            Val::Pointer(pointer) => *pointer,
            other => match self.settle(other) {
                Some(address) => Pointer::new(None, address.low_word()),
                None => return Val::Poison,
            },
        };
        if pointer.object.is_some_and(|object| self.is_placed_freely(object)) {
            self.choices.note(Choice::Address);
        }
        Val::Pointer(Pointer { address: pointer.address & !mask.not().low_word(), ..pointer })
    }

    /// Before LLVM 22 the alignment was an argument, after the pointer.
    fn masked(&mut self, application: Application) -> Outcome<Val> {
        let Application { intrinsic, arguments, first, result, .. } = application;
        let stores = matches!(intrinsic, MaskedStore | MaskedScatter | MaskedCompressstore);
        let (values, vector, rest) = match arguments {
            [values, rest @ ..] if stores => (values, first, rest),
            [rest @ .., defaults] => (defaults, result, rest),
            [] => unreachable!("the verifier has checked the signature"),
        };
        let (pointers, mask) = (&rest[0], rest[rest.len() - 1].lanes());
        let align = if let [_, align, _] = rest { alignment(align) } else { Align::ONE };
        let ty = self.module.types.scalar(vector);
        let (size, access) = (self.size_of(ty)?, Access::plain(Align::ONE));
        if self.module.bit_size(ty) != Some(8 * size) {
            return unsupported("a masked access to lanes that are not whole bytes");
        }
        self.spend(mask.len() as u64)?;
        let (mut lanes, mut active) = (values.lanes().to_vec(), 0);
        for (index, (lane, is_active)) in lanes.iter_mut().zip(mask).enumerate() {
            match self.settle(is_active) {
                Some(bit) if bit.is_zero() => continue,
                Some(_) => {}
                None => return unsupported("a masked access under a mask of poison"),
            }
            let address = Val::Pointer(match intrinsic {
                MaskedGather | MaskedScatter => self.address(&pointers.lanes()[index], align)?,
                MaskedLoad | MaskedStore => {
                    self.address(pointers, align)?.offset(index as u64 * size)
                }
                _ => self.address(pointers, align)?.offset(active * size),
            });
            active += 1;
            if stores {
                self.store(ty, lane, &address, access)?;
            } else {
                *lane = self.load(ty, &address, access)?;
            }
        }
        Ok(if stores { Val::void() } else { lanes.into_iter().collect() })
    }
}

fn alignment(argument: &Val) -> Align {
    let Val::Bits(bytes) = argument else { return Align::ONE };
    Align::new(bytes.low_word()).unwrap_or(Align::ONE)
}
