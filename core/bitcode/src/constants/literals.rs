//! Numbers, and arrays and vectors of them.

use irpad_ir::{ApInt, Const, ConstKind, FloatKind, Type, TypeKind};

use super::MISFIT;
use crate::codes::constant as code;
use crate::fault::{Fault, OrDamaged, Outcome};
use crate::reader::Reader;
use crate::record::Record;

impl Reader<'_> {
    /// With the type of a vector, it stands in every lane.
    pub(super) fn number(&mut self, ty: Type, mut record: Record) -> Outcome<Const> {
        let scalar = self.module.types.scalar(ty);
        let kind = match (record.code, &self.module.types[scalar]) {
            (code::INTEGER, &TypeKind::Int(width)) => {
                ConstKind::Int(ApInt::from_i64(width, record.next_signed()?))
            }
            (code::WIDE_INTEGER, &TypeKind::Int(width)) => {
                ConstKind::Int(record.wide_int(width.into(), record.fields.len() as u64)?)
            }
            (code::FLOAT, &TypeKind::Float(kind)) => ConstKind::Float(float_bits(kind, record)?),
            _ => return Err(Fault::damaged(MISFIT)),
        };
        if let ConstKind::Int(int) = &kind {
            self.spend(u64::from(int.width() / 64))?;
        }
        let number = self.module.constant(scalar, kind);
        Ok(if scalar == ty { number } else { self.module.const_splat(ty, number) })
    }

    pub(super) fn sequence(&mut self, ty: Type, record: Record) -> Outcome<Const> {
        let element = self.module.types.member(ty, 0).or_damaged(MISFIT)?;
        if let TypeKind::Array { element: Type::I8, .. } = self.module.types[ty] {
            let mut bytes = record.text();
            bytes.extend((record.code == code::CSTRING).then_some(0));
            return Ok(self.module.const_bytes(&bytes));
        }
        let (kind, width): (fn(ApInt) -> ConstKind, _) = match self.module.types[element] {
            TypeKind::Int(width @ ..=64) => (ConstKind::Int, width),
            TypeKind::Float(kind) if kind.bits() <= 64 => (ConstKind::Float, kind.bits()),
            _ => return Err(Fault::damaged(MISFIT)),
        };
        let member = |&bits| self.module.constant(element, kind(ApInt::new(width, bits)));
        let members: Vec<Const> = record.fields.iter().map(member).collect();
        self.aggregate(ty, &members)
    }
}

fn float_bits(kind: FloatKind, mut record: Record) -> Outcome<ApInt> {
    let first = record.next()?;
    let bits = match kind {
        FloatKind::X86Fp80 => u128::from(first) << 16 | u128::from(record.next()? as u16),
        FloatKind::Fp128 | FloatKind::PpcFp128 => {
            u128::from(record.next()?) << 64 | u128::from(first)
        }
        _ => return Ok(ApInt::new(kind.bits(), first)),
    };
    Ok(ApInt::from_le_bytes(kind.bits(), &bits.to_le_bytes()))
}
