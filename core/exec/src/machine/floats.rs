//! The floating-point instructions, with their flags.

use irpad_ir::attributes::FpClass;
pub use irpad_ir::scalar::float::*;
use irpad_ir::{ApInt, BinaryOp, CastOp, Flags, FloatKind, Op, Type};

use super::Machine;
use crate::Val;
use crate::bytes::width;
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
        let kind = supported(self.module.types.float_kind(ty))?;
        let settled = operands.iter().map(|operand| self.float_operand(flags, kind, operand));
        let Some(operands) = settled.collect::<Option<Vec<_>>>() else { return Ok(Val::Poison) };
        let result = match op {
            Op::FCmp(predicate) => {
                return Ok(Val::bool(holds(predicate, order(kind, &operands[0], &operands[1]))));
            }
            Op::Binary(op) => self.float_binary(op, kind, &operands[0], &operands[1])?,
            _ => operands[0].xor(&ApInt::signed_min(kind.bits())),
        };
        Ok(self.with_float_flags(flags, ty, Val::Bits(result)))
    }

    /// The bits of an operand; `None` if it is poison, or the flags make it so.
    pub fn float_operand(&mut self, flags: Flags, kind: FloatKind, operand: &Val) -> Option<ApInt> {
        self.settle(operand).filter(|bits| self.suits_flags(flags, kind, bits))
    }

    pub fn float_binary(
        &mut self,
        op: BinaryOp,
        kind: FloatKind,
        lhs: &ApInt,
        rhs: &ApInt,
    ) -> Outcome<ApInt> {
        // A remainder takes a subtraction for each bit of the quotient.
        self.spend(if op == BinaryOp::FRem { kind.bits().into() } else { 0 })?;
        let result = arithmetic(op, supported(Some(kind))?, lhs, rhs);
        Ok(self.noting_nan(kind, result))
    }

    pub(super) fn float_cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        from: Type,
        to: Type,
        value: &Val,
    ) -> Outcome<Val> {
        let types = &self.module.types;
        let Some(from) = types.float_kind(from) else {
            let int = self
                .settle(value)
                .filter(|int| !(flags.contains(Flags::NNEG) && int.is_negative()));
            let kind = supported(types.float_kind(to))?;
            return Ok(int
                .map_or(Val::Poison, |int| Val::Bits(from_int(kind, &int, op == CastOp::SIToFP))));
        };
        let Some(bits) = self.float_operand(flags, supported(Some(from))?, value) else {
            return Ok(Val::Poison);
        };
        Ok(match types.float_kind(to) {
            None => to_int(from, &bits, width(self.module, to), op == CastOp::FPToSI)
                .map_or(Val::Poison, Val::Bits),
            Some(kind) => {
                let converted = self.noting_nan(kind, convert(from, supported(Some(kind))?, &bits));
                self.with_float_flags(flags, to, Val::Bits(converted))
            }
        })
    }

    /// A result as its instruction's fast-math flags leave it.
    #[inline]
    pub(super) fn with_float_flags(&mut self, flags: Flags, ty: Type, value: Val) -> Val {
        if !flags.intersects(Flags::FAST) {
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
            (_, Some(kind)) => {
                self.float_operand(flags, kind, &value).map_or(Val::Poison, Val::Bits)
            }
            _ => value,
        }
    }

    pub fn noting_nan(&mut self, kind: FloatKind, result: ApInt) -> ApInt {
        if float_class(kind, &result) & NAN != 0 {
            self.choices.note(Choice::NanPayload);
        }
        result
    }

    fn suits_flags(&mut self, flags: Flags, kind: FloatKind, bits: &ApInt) -> bool {
        if flags.is_empty() {
            return true;
        }
        let class = float_class(kind, bits);
        let may_rewrite =
            flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::CONTRACT | Flags::AFN);
        if may_rewrite || flags.contains(Flags::NSZ) && class & ZERO != 0 {
            self.choices.note(Choice::Rounding);
        }
        !(flags.contains(Flags::NNAN) && class & NAN != 0
            || flags.contains(Flags::NINF) && class & INFINITE != 0)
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
