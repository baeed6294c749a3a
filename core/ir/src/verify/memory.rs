//! Instructions that allocate or touch memory, atomically or not.

use super::checker::{BodyChecker, Verdict, WithNote};
use super::operations::Operation;
use crate::Ordering::{AcqRel, Acquire, Monotonic, Release, Unordered};
use crate::attributes::AttrKind;
use crate::{Access, Inst, Op, Ordering, RmwOp, Type, TypeKind, Value};

impl BodyChecker<'_, '_> {
    pub fn memory(&self, inst: Inst, it: &Operation) -> Verdict {
        match it.op {
            Op::Alloca { allocated, swifterror, .. } => {
                let count = self.operand_type(it, 0);
                self.has_size(it, allocated)?;
                require!(self.types[allocated] != TypeKind::X86Amx, "x86_amx cannot be allocated");
                self.takes(it, count, "an integer count", self.types.int_width(count).is_some())?;
                self.gives(it, self.is_pointer(it.ty))?;
                self.points_to(it, it.ty, allocated)?;
                if swifterror { self.swifterror_slot(inst, allocated) } else { Ok(()) }
            }
            Op::Load(access) => self.load_or_store(it, access, 0, it.ty, Release),
            Op::Store(access) => {
                self.load_or_store(it, access, 1, self.operand_type(it, 0), Acquire)
            }
            Op::Fence { ordering, .. } => is_none_of(it, ordering, &[Unordered, Monotonic]),
            Op::CmpXchg { access, failure, .. } => {
                let ty = self.common_type(it, 1, 2)?;
                self.accesses(it, 0, ty)?;
                is_none_of(it, access.ordering.unwrap_or(Unordered), &[Unordered])?;
                require!(
                    ![Unordered, Release, AcqRel].contains(&failure),
                    "a 'cmpxchg' that fails only reads, so it cannot then be '{}'",
                    failure.keyword()
                );
                let fits = self.types.int_width(ty).is_some() || self.is_pointer(ty);
                self.takes(it, ty, "an integer or a pointer", fits)?;
                self.has_atomic_size(ty)?;
                self.gives(it, self.types.fields(it.ty) == Some(&[ty, Type::I1]))
            }
            Op::AtomicRmw(op, access) => self.read_modify_write(it, op, access),
            _ => Ok(()),
        }
    }

    fn load_or_store(
        &self,
        it: &Operation,
        access: Access,
        address: usize,
        ty: Type,
        forbidden: Ordering,
    ) -> Verdict {
        self.accesses(it, address, ty)?;
        let Some(ordering) = access.ordering else { return Ok(()) };
        is_none_of(it, ordering, &[forbidden, AcqRel])?;
        let lanes_allowed = !self.types.is_vector(ty) || self.may_be(21);
        require!(
            lanes_allowed
                && (self.holds_ints(ty) || self.holds_floats(ty) || self.holds_pointers(ty)),
            "an atomic '{}' needs an integer, a pointer or a floating-point value, not {}",
            it.op.keyword(),
            self.type_text(ty)
        );
        self.has_atomic_size(ty)
    }

    fn read_modify_write(&self, it: &Operation, op: RmwOp, access: Access) -> Verdict {
        use RmwOp::{FAdd, FMax, FMaximum, FMin, FMinimum, FSub, Xchg};
        let ty = self.operand_type(it, 1);
        self.accesses(it, 0, ty)?;
        is_none_of(it, access.ordering.unwrap_or(Unordered), &[Unordered])?;
        let is_int = self.types.int_width(ty).is_some();
        let is_float = self.types.float_kind(ty).is_some();
        let is_float_vector = self.holds_floats(ty) && self.types.lanes(ty).is_some();
        let (fits, wanted) = match op {
            Xchg => (
                is_int || is_float || self.is_pointer(ty),
                "an integer, a pointer or a floating-point value",
            ),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum => {
                (is_float || is_float_vector && self.may_be(19), "a floating-point value")
            }
            _ => (is_int, "an integer"),
        };
        require!(fits, "'atomicrmw {}' needs {wanted}, not {}", op.keyword(), self.type_text(ty));
        self.has_atomic_size(ty)?;
        self.gives(it, it.ty == ty)
    }

    fn accesses(&self, it: &Operation, address: usize, ty: Type) -> Verdict {
        let pointer = self.operand_type(it, address);
        self.takes(it, pointer, "a pointer as its address", self.is_pointer(pointer))?;
        self.points_to(it, pointer, ty)?;
        self.has_size(it, ty)
    }

    fn has_atomic_size(&self, ty: Type) -> Verdict {
        let bits = self.module.bit_size(ty).unwrap_or(0);
        require!(
            bits >= 8 && bits.is_power_of_two(),
            "{} cannot be accessed atomically: its size is not a power of two in bytes",
            self.type_text(ty)
        );
        Ok(())
    }

    fn swifterror_slot(&self, alloca: Inst, allocated: Type) -> Verdict {
        let count = self.body.operands(alloca)[0].as_const().and_then(|c| self.module.as_int(c));
        require!(
            self.is_pointer(allocated) && count.is_some_and(|count| count.is_one()),
            "a 'swifterror' alloca must hold exactly one pointer"
        );
        self.swifterror_uses(alloca.into())
    }

    pub fn check_swifterror_params(&self) {
        for param in self.body.params().filter(|&param| self.is_swifterror(param)) {
            self.report_at(self.module.global(self.function).span, self.swifterror_uses(param));
        }
    }

    /// Such a value lives in a register, so its address may not get out.
    fn swifterror_uses(&self, value: Value) -> Verdict {
        self.body.uses(value).try_for_each(|usage| {
            let allowed = match (self.body.op(usage.user), usage.index) {
                (Op::Load(_), _) | (Op::Store(_), 1) => true,
                (Op::Call(site) | Op::Invoke(site), 1..) => {
                    let attributes = &self.module.attributes;
                    let list = &attributes[self.module.call_sites[site].attributes];
                    attributes.has(list.param(usage.index - 1), AttrKind::SwiftError)
                }
                _ => false,
            };
            let verdict = || {
                require!(
                    allowed,
                    "{} is 'swifterror', so it can only be loaded from, stored to, or passed as \
                     'swifterror'",
                    self.text(value)
                );
                Ok(())
            };
            verdict().with_note(self.span(usage.user), "it is used otherwise here")
        })
    }
}

fn is_none_of(it: &Operation, ordering: Ordering, forbidden: &[Ordering]) -> Verdict {
    require!(
        !forbidden.contains(&ordering),
        "'{}' cannot be '{}'",
        it.op.keyword(),
        ordering.keyword()
    );
    Ok(())
}
