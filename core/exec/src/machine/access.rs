//! Instructions that allocate, read and write memory. There is one thread at a time, so an atomic
//! access is an ordinary one.

use irpad_ir::{
    Access, Align, ApInt, BinaryOp, Body, Flags, Inst, IntPredicate, Intrinsic, Op, RmwOp, Step,
    Type,
};

use super::{Frame, Machine};
use crate::bytes::{decode, encode, has_members, width};
use crate::memory::Storage;
use crate::stop::{Outcome, undefined, unsupported};
use crate::world::Choice;
use crate::{Byte, ObjectId, Pointer, Val};

/// How many bytes are moved for the price of one step.
pub(super) const BYTES_PER_STEP: u64 = 16;

impl Machine<'_> {
    pub fn load(&mut self, ty: Type, address: &Val, access: Access) -> Outcome<Val> {
        let (module, pointer, size) =
            (self.module, self.address(address, access.align)?, self.size_of(ty)?);
        self.spend(size / BYTES_PER_STEP)?;
        if has_members(module, ty) {
            self.pay_for(ty)?;
        }
        let bytes = self.memory.read(pointer, size, access.volatile)?;
        let value = decode(module, ty, bytes)?;
        // Reading a pointer as anything else is a `ptrtoint`.
        if !matches!(value, Val::Pointer(Pointer { object: Some(_), .. }))
            && bytes.iter().any(|byte| byte.object.is_some())
        {
            let mut objects: Vec<ObjectId> = bytes.iter().filter_map(|byte| byte.object).collect();
            objects.retain(|&object| !holds_pointer_to(&value, object));
            objects.into_iter().for_each(|object| self.expose(object));
        }
        Ok(value)
    }

    pub fn store(&mut self, ty: Type, value: &Val, address: &Val, access: Access) -> Outcome<()> {
        let (pointer, size) = (self.address(address, access.align)?, self.size_of(ty)?);
        self.spend(size / BYTES_PER_STEP)?;
        encode(self.module, ty, value, self.memory.write(pointer, size, access.volatile)?)
    }

    /// Copies bytes as they are. The two ranges may overlap.
    pub fn copy(&mut self, to: Pointer, from: Pointer, size: u64, volatile: bool) -> Outcome<()> {
        let bytes = self.memory.read_to_copy(from, size, volatile)?;
        self.has_copied_poison |= bytes.iter().any(|byte| byte.poison != 0);
        self.spend(size / BYTES_PER_STEP)?;
        self.memory.write(to, size, volatile)?.copy_from_slice(&bytes);
        Ok(())
    }

    /// As `memcpy`: the ranges must be the same, or apart.
    pub fn copy_apart(
        &mut self,
        to: Pointer,
        from: Pointer,
        size: u64,
        volatile: bool,
    ) -> Outcome<()> {
        self.copy(to, from, size, volatile)?;
        if (1..size).contains(&to.address.abs_diff(from.address)) {
            return undefined("it copies between ranges that overlap");
        }
        Ok(())
    }

    /// Sets each byte to an `i8`.
    pub fn fill(&mut self, to: Pointer, value: &Val, size: u64, volatile: bool) -> Outcome<()> {
        let mut byte = [Byte::UNDEF];
        encode(self.module, Type::I8, value, &mut byte)?;
        self.memory.write(to, size, volatile)?.fill(byte[0]);
        self.spend(size / BYTES_PER_STEP)
    }

    /// The pointer that an access with this alignment goes through.
    #[inline]
    pub fn address(&mut self, value: &Val, align: Align) -> Outcome<Pointer> {
        match value {
            // An object at zero is there for the other address spaces.
            Val::Pointer(null @ Pointer { object: None, address: 0, .. })
                if self.memory.provenance(*null).is_some() && !self.null_is_valid() =>
            {
                undefined("its address is null")
            }
            Val::Pointer(pointer) if self.passes_as_aligned(*pointer, align.bytes()) => {
                Ok(self.through_window(*pointer))
            }
            Val::Pointer(_) => {
                undefined(format!("its address is not aligned to {} bytes", align.bytes()))
            }
            Val::Poison => undefined("its address is poison"),
            _ => undefined("its address is undef"),
        }
    }

    #[inline]
    pub(super) fn passes_as_aligned(&mut self, pointer: Pointer, bytes: u64) -> bool {
        let is_aligned = pointer.address & bytes.wrapping_sub(1) == 0;
        if !is_aligned && self.forgives_misalignment {
            self.first_misaligned = self.first_misaligned.or(self.running);
        }
        is_aligned || self.forgives_misalignment
    }

    /// Notes that the program has seen where an object is.
    pub fn expose(&mut self, object: ObjectId) {
        self.memory.expose(object);
        if self.is_placed_freely(object) {
            self.choices.note(Choice::Address);
        }
    }

    /// Whether the program, and not its caller, made the object.
    pub(super) fn is_placed_freely(&self, object: ObjectId) -> bool {
        self.memory
            .object(object)
            .is_none_or(|object| matches!(object.storage, Storage::Stack | Storage::Heap))
    }

    pub(super) fn alloca(&mut self, frame: &mut Frame, count: &Val) -> Outcome<Val> {
        let (body, inst) = (frame.body, frame.inst);
        let Op::Alloca { allocated, align, .. } = body.op(inst) else {
            unreachable!("an alloca is running")
        };
        let Some(count) = self.settle(count) else { return undefined("its count is poison") };
        self.size_of(allocated)?;
        let size = self
            .module
            .alloc_size(allocated)
            .unwrap_or(0)
            .saturating_mul(count.to_u64().unwrap_or(u64::MAX));
        let pointer = self.push_object(frame, body.ty(inst), size, align)?;
        if self.waits_for_start(frame) {
            self.mark_lifetime(&Val::Pointer(pointer), false)?;
        }
        Ok(Val::Pointer(pointer))
    }

    /// A new object that lives until the frame is left.
    pub(super) fn push_object(
        &mut self,
        frame: &mut Frame,
        pointer_type: Type,
        size: u64,
        align: Align,
    ) -> Outcome<Pointer> {
        let pointer =
            self.memory.allocate(Storage::Stack, size, align, width(self.module, pointer_type))?;
        self.spend(size / BYTES_PER_STEP)?;
        frame.stack_objects.extend(pointer.object);
        Ok(pointer)
    }

    #[inline]
    pub(super) fn access(&mut self, body: &Body, inst: Inst, operands: &[Val]) -> Outcome<Val> {
        let type_of = |index: usize| self.module.type_of(body, body.operands(inst)[index]);
        match (body.op(inst), operands) {
            (Op::Load(access), [address]) => {
                let value = self.load(body.ty(inst), address, access)?;
                self.with_metadata(body, inst, value)
            }
            (Op::Store(access), [value, address]) => {
                self.store(type_of(0), value, address, access).map(|()| Val::void())
            }
            (Op::CmpXchg { access, weak, .. }, [address, expected, new]) => {
                let ty = type_of(1);
                let old = self.load(ty, address, access)?;
                let Val::Bits(mut equal) =
                    self.compare(IntPredicate::Eq, Flags::empty(), &old, expected)
                else {
                    return unsupported("a 'cmpxchg' of poison or undef");
                };
                if weak && equal.is_one() {
                    equal = self.choices.choose(Choice::Freeze, &equal).not();
                }
                self.store(ty, if equal.is_zero() { &old } else { new }, address, access)?;
                Ok([old, Val::Bits(equal)].into_iter().collect())
            }
            (Op::AtomicRmw(op, access), [address, value]) => {
                self.read_modify_write(op, type_of(1), address, value, access)
            }
            _ => unreachable!("an access has these operands"),
        }
    }

    /// Gives back the old value.
    pub fn read_modify_write(
        &mut self,
        op: RmwOp,
        ty: Type,
        address: &Val,
        value: &Val,
        access: Access,
    ) -> Outcome<Val> {
        let old = self.load(ty, address, access)?;
        let scalar = self.module.types.scalar(ty);
        let new = self.lanewise([&old, value], &|machine, [old, value]| {
            machine.modified(op, scalar, old, value)
        })?;
        self.store(ty, &new, address, access)?;
        Ok(old)
    }

    /// One step of a reduction, on scalars or vectors of type `ty`.
    pub fn combine(&mut self, step: Step, ty: Type, lhs: &Val, rhs: &Val) -> Outcome<Val> {
        let scalar = self.module.types.scalar(ty);
        let operation = self.operation(step.into(), Flags::empty(), scalar, scalar)?;
        self.lanewise([lhs, rhs], &|machine, lanes| {
            Ok(machine.operate(&operation, lanes)?.expect("it has a definition"))
        })
    }

    fn modified(&mut self, op: RmwOp, ty: Type, old: &Val, value: &Val) -> Outcome<Val> {
        if op == RmwOp::Xchg {
            return Ok(value.clone());
        }
        if self.module.types.float_kind(ty).is_some() {
            let step = match op {
                RmwOp::FAdd => Step::Binary(BinaryOp::FAdd),
                RmwOp::FSub => Step::Binary(BinaryOp::FSub),
                RmwOp::FMax => Step::Call(Intrinsic::Maxnum),
                RmwOp::FMin => Step::Call(Intrinsic::Minnum),
                RmwOp::FMaximum => Step::Call(Intrinsic::Maximum),
                _ => Step::Call(Intrinsic::Minimum),
            };
            return self.combine(step, ty, old, value);
        }
        let (Some(old), Some(value)) = (self.settle(old), self.settle(value)) else {
            return Ok(Val::Poison);
        };
        let (zero, one) = (ApInt::zero(old.width()), ApInt::new(old.width(), 1));
        let (signed, unsigned) = (old.cmp_signed(&value), old.cmp_unsigned(&value));
        Ok(Val::Bits(match op {
            RmwOp::Add => old.add(&value),
            RmwOp::And => old.and(&value),
            RmwOp::Nand => old.and(&value).not(),
            RmwOp::Or => old.or(&value),
            RmwOp::Xor => old.xor(&value),
            RmwOp::Max if signed.is_ge() => old,
            RmwOp::Min if signed.is_le() => old,
            RmwOp::UMax if unsigned.is_ge() => old,
            RmwOp::UMin if unsigned.is_le() => old,
            RmwOp::UIncWrap if unsigned.is_lt() => old.add(&one),
            RmwOp::UDecWrap if unsigned.is_le() && !old.is_zero() => old.sub(&one),
            RmwOp::USubCond if unsigned.is_lt() => old,
            RmwOp::USubSat if unsigned.is_lt() => zero,
            RmwOp::UIncWrap => zero,
            RmwOp::Sub | RmwOp::USubCond | RmwOp::USubSat => old.sub(&value),
            _ => value,
        }))
    }

    #[inline]
    pub(super) fn size_of(&self, ty: Type) -> Outcome<u64> {
        let is_scalable = self.module.types.is_vector(ty) && self.module.types.lanes(ty).is_none();
        match self.module.store_size(ty) {
            Some(size) if !is_scalable => Ok(size),
            _ => unsupported(format!("values of type '{}'", self.module.type_text(ty))),
        }
    }
}

fn holds_pointer_to(value: &Val, object: ObjectId) -> bool {
    match value {
        Val::Pointer(pointer) => pointer.object == Some(object),
        Val::List(members) => members.iter().any(|member| holds_pointer_to(member, object)),
        _ => false,
    }
}
