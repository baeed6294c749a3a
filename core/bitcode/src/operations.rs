//! The opcodes and flags that instructions and constant expressions share.

use irpad_ir::{BinaryOp, CastOp, Dialect, Flags, FloatPredicate, IntPredicate, Op, Type};

use crate::fault::{Fault, Outcome, decode, lookup};
use crate::reader::Reader;

const FIRST_INT_PREDICATE: u64 = 32;

impl Reader<'_> {
    /// Floating-point operations share their codes with those on integers.
    pub fn binary(&self, code: u64, operand: Type) -> Outcome<Op> {
        use BinaryOp::*;
        let all = [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor];
        let types = &self.module.types;
        let is_float = types.float_kind(types.scalar(operand)).is_some();
        Ok(Op::Binary(match decode(&all, code, "binary operation")? {
            Add if is_float => FAdd,
            Sub if is_float => FSub,
            Mul if is_float => FMul,
            SDiv if is_float => FDiv,
            SRem if is_float => FRem,
            op => op,
        }))
    }

    pub fn flags(&mut self, op: Op, bits: u64) -> Flags {
        use BinaryOp::{AShr, Add, LShr, Mul, Or, SDiv, Shl, Sub, UDiv};
        use Flags as F;
        if bits == 0 {
            return F::empty();
        }
        let by_bit: &[Flags] = match op {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => &[F::NUW, F::NSW],
            Op::Binary(UDiv | SDiv | LShr | AShr) => &[F::EXACT],
            Op::Binary(Or) => &[F::DISJOINT],
            Op::Cast(CastOp::ZExt | CastOp::UIToFP) => &[F::NNEG],
            Op::ICmp(_) => &[F::SAMESIGN],
            // `inbounds` implies `nusw`, which the model then leaves out as the text does.
            Op::Gep { .. } if bits & 1 == 1 => &[F::INBOUNDS, F::empty(), F::NUW],
            Op::Gep { .. } => &[F::empty(), F::NUSW, F::NUW],
            _ => &[F::FAST, F::NNAN, F::NINF, F::NSZ, F::ARCP, F::CONTRACT, F::AFN, F::REASSOC],
        };
        let set = by_bit.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1);
        let flags = set.map(|(&flag, _)| flag).collect::<Flags>();
        let flags = flags & F::allowed_on(op, Dialect::NEWEST.version);
        while !F::allowed_on(op, self.release).contains(flags) {
            self.needs(self.release + 1);
        }
        flags
    }
}

pub fn unary(code: u64) -> Outcome<Op> {
    decode(&[Op::FNeg], code, "unary operation")
}

pub fn cast(code: u64) -> Outcome<Op> {
    use CastOp::*;
    #[rustfmt::skip]
    let all = [
        Trunc, ZExt, SExt, FPToUI, FPToSI, UIToFP, SIToFP, FPTrunc, FPExt, PtrToInt, IntToPtr,
        Bitcast, AddrSpaceCast, PtrToAddr,
    ];
    decode(&all, code, "cast").map(Op::Cast)
}

pub fn comparison(code: u64) -> Outcome<Op> {
    let found = match code.checked_sub(FIRST_INT_PREDICATE) {
        Some(index) => lookup(IntPredicate::ALL, index).copied().map(Op::ICmp),
        None => lookup(FloatPredicate::ALL, code).copied().map(Op::FCmp),
    };
    found.ok_or_else(|| Fault::unknown("predicate", code))
}
