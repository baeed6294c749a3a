//! What each scalar instruction, flag and pure intrinsic means, written once over a [`Domain`].
//!
//! The constant folder is the domain of constants, the interpreter that of a run's values, and the
//! prover that of terms. Each finds the [`Operation`] of an instruction and evaluates it lane by
//! lane. Operands are plain bits: a poison operand makes the result poison, and a use of undef
//! takes some value, which each domain sees to in its own representation.

mod domain;
pub mod floats;
mod ieee;
pub mod integers;
mod intrinsics;
pub mod softfloat;

use irpad_ir::{CastOp, Family, Flags, FloatKind, Intrinsic, Module, Op, Step, Type, TypeKind};

pub use domain::{Condition, Denormals, Domain, Flush, Freedom, Word};
pub use ieee::{Function, Ieee};

/// An instruction or a call of an intrinsic, on one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub opcode: Opcode,
    pub flags: Flags,
    /// The type of the first operand.
    pub operand: Number,
    /// The type of the result, or of the second of two.
    pub result: Number,
    /// The LLVM release whose LangRef applies.
    pub release: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Instruction(Op),
    Intrinsic(Intrinsic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Int(u32),
    Float(FloatKind),
}

/// A result, and the second member of one that is a struct.
pub type Results<W> = (W, Option<W>);

impl Operation {
    /// `None` unless both types are numbers or vectors of them. `ppc_fp128` has no arithmetic here.
    #[inline]
    pub fn new(
        module: &Module,
        opcode: Opcode,
        flags: Flags,
        first: Type,
        result: Type,
    ) -> Option<Self> {
        let types = &module.types;
        let number = |ty| match types[types.scalar(ty)] {
            TypeKind::Int(width) => Some(Number::Int(width)),
            TypeKind::Float(kind) if kind != FloatKind::PpcFp128 => Some(Number::Float(kind)),
            _ => None,
        };
        let operand = number(first)?;
        let result = match result {
            same if same == first => operand,
            _ => number(result).or_else(|| number(*types.fields(result)?.last()?))?,
        };
        Some(Self { opcode, flags, operand, result, release: module.dialect().version })
    }

    /// `None` if it has no definition here, whatever the operands are.
    pub fn evaluate<D: Domain>(&self, d: &mut D, x: &[D::Word]) -> Option<Results<D::Word>> {
        let op = match self.opcode {
            Opcode::Intrinsic(intrinsic) => return intrinsics::evaluate(d, self, intrinsic, x),
            Opcode::Instruction(op) => op,
        };
        let result = match (op, x) {
            (Op::Binary(op), [a, b]) if op.is_float() => floats::binary(d, self, op, a, b),
            (Op::Binary(op), [a, b]) => integers::binary(d, op, self.flags, a, b),
            (Op::ICmp(predicate), [a, b]) => integers::icmp(d, predicate, self.flags, a, b),
            (Op::FCmp(predicate), [a, b]) => floats::fcmp(d, self, predicate, a, b),
            (Op::FNeg, [a]) => floats::fneg(d, self, a),
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), [a]) => {
                integers::cast(d, op, self.flags, a, self.result.width())
            }
            (Op::Cast(op), [a]) => floats::cast(d, self, op, a)?,
            _ => return None,
        };
        Some((result, None))
    }

    /// Whether its second operand is a divisor, for which poison is undefined behaviour.
    pub fn has_divisor(&self) -> bool {
        let op = match self.opcode {
            Opcode::Instruction(Op::Binary(op)) => op,
            Opcode::Intrinsic(intrinsic) => match intrinsic.family() {
                Some(Family::FixedPoint(op) | Family::SaturatingFixedPoint(op)) => op,
                _ => return false,
            },
            Opcode::Instruction(_) => return false,
        };
        integers::is_division(op)
    }

    /// What a reduction does to the result so far and the next lane.
    pub fn reduction_step(&self) -> Option<Self> {
        let Opcode::Intrinsic(intrinsic) = self.opcode else { return None };
        Some(Self { opcode: intrinsic.reduction_step()?.into(), ..*self })
    }
}

impl From<Step> for Opcode {
    fn from(step: Step) -> Self {
        match step {
            Step::Binary(op) => Self::Instruction(Op::Binary(op)),
            Step::Call(intrinsic) => Self::Intrinsic(intrinsic),
        }
    }
}

impl Number {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(kind) => kind.bits(),
        }
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        if let Self::Float(kind) = self { Some(kind) } else { None }
    }
}
