//! The floating-point instructions, with their flags.

use irpad_ir::attributes::FpClass;
use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, FloatKind, Op, Type};
use irpad_semantics::Opcode;
use irpad_semantics::floats::fast_math;
pub use irpad_semantics::softfloat::*;

use super::Machine;
use crate::Val;
use crate::stop::{Outcome, unsupported};
use crate::world::Choice;

impl Machine<'_> {
    /// `fneg`, `fcmp` or a binary operation, on scalars of type `ty`.
    pub(super) fn float(
        &mut self,
        op: Op,
        flags: Flags,
        ty: Type,
        operands: &[&Val],
    ) -> Outcome<Val> {
        let operation = self.operation(Opcode::Instruction(op), flags, ty, ty)?;
        if op == Op::Binary(BinaryOp::FRem) {
            // A remainder takes a subtraction for each bit of the quotient.
            self.spend(operation.operand.width().into())?;
        }
        Ok(self.operate(&operation, operands.iter().copied())?.expect("an instruction"))
    }

    pub(super) fn float_cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        from: Type,
        to: Type,
        value: &Val,
    ) -> Outcome<Val> {
        let operation = self.operation(Opcode::Instruction(Op::Cast(op)), flags, from, to)?;
        Ok(self.operate(&operation, [value])?.expect("a cast"))
    }

    #[inline]
    pub fn noting_nan(&mut self, kind: FloatKind, result: ApInt) -> ApInt {
        if is_nan(kind, &result) {
            self.choices.note(Choice::NanPayload);
        }
        result
    }

    /// A result as its instruction's fast-math flags leave it.
    #[inline]
    pub(super) fn with_float_flags(&mut self, flags: Flags, ty: Type, value: Val) -> Val {
        if !flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) {
            return value;
        }
        let types = &self.module.types;
        match (&value, types.float_kind(ty)) {
            (Val::List(members), _) => {
                let member = |(value, index): (&Val, u64)| {
                    self.with_float_flags(
                        flags,
                        types.member(ty, index).unwrap_or(ty),
                        value.clone(),
                    )
                };
                members.iter().zip(0..).map(member).collect()
            }
            (_, Some(kind)) => match self.settle(&value) {
                Some(bits) => self.total(|values| fast_math(values, flags, kind, bits)),
                None => Val::Poison,
            },
            _ => value,
        }
    }
}

pub fn supported(kind: Option<FloatKind>) -> Outcome<FloatKind> {
    kind.filter(|&kind| kind != FloatKind::PpcFp128)
        .map_or_else(|| unsupported("arithmetic on ppc_fp128"), Ok)
}

/// The bits of the classes that `nofpclass(...)` lists.
pub fn class_mask(words: &str) -> u32 {
    words.parse::<FpClass>().map_or(0, |classes| classes.bits().into())
}
