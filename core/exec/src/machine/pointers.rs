//! `getelementptr`, and where null is an address like any other.

use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, Op, Type, scalar};
use irpad_semantics::integers::overflows;

use super::Machine;
use crate::bytes::width;
use crate::stop::{Outcome, unsupported};
use crate::world::{Choice, Touch};
use crate::{Pointer, Val};

/// An address space whose addresses are offsets into one object, as those of a GPU's surface are.
pub struct Window {
    pub space: u32,
    pub start: Pointer,
    pub ignored_bits: u64,
}

impl Machine<'_> {
    /// Where a pointer of the running instruction leads.
    #[inline]
    pub(super) fn through_window(&self, pointer: Pointer) -> Pointer {
        if self.windows.is_empty() || self.memory.provenance(pointer).is_some() {
            return pointer;
        }
        let space = self.running_space();
        let window = self.windows.iter().find(|it| it.space == space);
        window.map_or(pointer, |it| it.start.offset(pointer.address & !it.ignored_bits))
    }

    /// The address space that the running instruction reaches memory through.
    pub fn running_space(&self) -> u32 {
        let Some((function, inst)) = self.running else { return 0 };
        let (module, body) =
            (self.module, self.module.body(function).expect("a function that is running"));
        let addresses = &body.operands(inst)[usize::from(matches!(body.op(inst), Op::Store(_)))..];
        let space = |&it| module.types.address_space(module.types.scalar(module.type_of(body, it)));
        addresses.iter().filter_map(space).max().unwrap_or(0)
    }

    /// Whether the running instruction may use address zero.
    pub fn null_is_valid(&self) -> bool {
        self.running.is_some_and(|(function, inst)| {
            let access = self.module.body(function).and_then(|body| body.op(inst).access());
            access.is_some_and(|it| it.volatile)
                || self.module.null_is_valid(function, self.running_space())
        })
    }

    /// What the running instruction found no memory for, unless there could be none.
    pub fn missed_memory(&self) -> Option<Touch> {
        self.memory
            .missed
            .filter(|it| it.pointer != Pointer::NULL || it.volatile || self.null_is_valid())
    }

    /// `ty` is the type of the result, and the operands are scalars.
    pub(super) fn gep(
        &mut self,
        source: Type,
        flags: Flags,
        ty: Type,
        operands: &[Val],
    ) -> Outcome<Val> {
        let module = self.module;
        let base = match &operands[0] {
            Val::Pointer(pointer) => *pointer,
            other => match self.settle(other) {
                Some(address) => Pointer::new(None, address.low_word()),
                None => return Ok(Val::Poison),
            },
        };
        let bits =
            module.data_layout().index_bits(module.types.address_space(ty).unwrap_or(0)).min(64);
        let signed = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
        let wrap_flags = flags & Flags::NUW | if signed { Flags::NSW } else { Flags::empty() };
        let (mut address, mut total) = (ApInt::new(bits, base.address), ApInt::zero(bits));
        let mut reached = None;
        for index in &operands[1..] {
            let Val::Bits(index) = self.resize(CastOp::SExt, wrap_flags, index, bits) else {
                if matches!(index, Val::Undef(_)) {
                    self.choices.note(Choice::Undef);
                    return Ok(Val::undef(width(module, ty)));
                }
                return Ok(Val::Poison);
            };
            let member =
                reached.map_or(Some(source), |outer| module.types.member(outer, index.low_word()));
            let member = member.expect("indices that fit");
            if module.types.is_vector(member) && module.types.lanes(member).is_none() {
                return unsupported("scalable vectors");
            }
            let stride = reached.map_or(module.alloc_size(source), |it| module.element_stride(it));
            let offset = match reached.and_then(|outer| module.struct_layout(outer)) {
                Some(layout) => Some(ApInt::new(bits, layout.offsets[index.low_word() as usize])),
                None => checked(
                    BinaryOp::Mul,
                    wrap_flags,
                    &index,
                    &ApInt::new(bits, stride.unwrap_or(0)),
                ),
            };
            reached = Some(member);
            let Some((offset, sum)) = offset
                .and_then(|o| checked(BinaryOp::Add, wrap_flags, &total, &o).map(|sum| (o, sum)))
            else {
                return Ok(Val::Poison);
            };
            let next = address.add(&offset);
            let went_down = next.cmp_unsigned(&address).is_lt();
            let wraps = flags.contains(Flags::NUW) && went_down
                || signed && went_down != offset.is_negative();
            let strays = flags.contains(Flags::INBOUNDS)
                && !offset.is_zero()
                && !self.stays_inside(base, &address, &next);
            if wraps || strays {
                return Ok(Val::Poison);
            }
            (address, total) = (next, sum);
        }
        Ok(Val::Pointer(with_low_bits(base, &address)))
    }

    fn stays_inside(&mut self, base: Pointer, from: &ApInt, to: &ApInt) -> bool {
        let ends = [from, to].map(|low| self.through_window(with_low_bits(base, low)));
        let base = self.through_window(base);
        let outside = match self.memory.provenance(base).map(|id| (id, self.memory.object(id))) {
            _ if base == Pointer::NULL && !self.null_is_valid() => return false,
            Some((id, Some(object))) => {
                let outside = ends.into_iter().find(|end| !object.spans(end.address));
                outside.map(|end| Pointer { object: Some(id), ..end })
            }
            // The bounds of a freed object are forgotten, and any access will be caught.
            Some((_, None)) => None,
            None => Some(base),
        };
        outside.inspect(|&end| self.memory.miss(end, 0)).is_none()
    }
}

/// Where the index is narrower than the pointer, the upper bits of the address never change.
fn with_low_bits(pointer: Pointer, low: &ApInt) -> Pointer {
    let upper = u64::MAX.checked_shl(low.width()).unwrap_or(0);
    Pointer { address: pointer.address & upper | low.low_word(), ..pointer }
}

/// An `add` or a `mul`, unless it breaks its flags.
fn checked(op: BinaryOp, flags: Flags, lhs: &ApInt, rhs: &ApInt) -> Option<ApInt> {
    let breaks = |flag| flags.contains(flag) && overflows(op, flag == Flags::NSW, lhs, rhs);
    scalar::binary(op, lhs, rhs).filter(|_| !breaks(Flags::NUW) && !breaks(Flags::NSW))
}
